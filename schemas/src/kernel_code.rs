//! The fields of `.amd_kernel_code_t`, the kernel header of code object V2, from `kernel-code.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{BitField, Directive, Processor, ProcessorSet, directives};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KernelCodeField {
    pub name: String,
    /// Another name that the assembler takes.
    pub alias: Option<String>,
    /// Where it lies in the 256 bytes of the header.
    pub field: BitField,
    #[serde(default)]
    default: i64,
    /// Processors with another default, and the default there.
    default_on: Option<(ProcessorSet, i64)>,
    /// Why `upgrade` cannot carry over another value than the default, if that matters.
    pub lost: Option<String>,
    /// What it means, in Markdown. Ask `doc`, which falls back on the directive's.
    doc: Option<String>,
}

/// Every field, in the order of the structure.
pub fn kernel_code_fields() -> &'static [KernelCodeField] {
    static TABLE: LazyLock<Vec<KernelCodeField>> = LazyLock::new(|| table!("kernel-code"));
    &TABLE
}

/// The field with this name or alias.
pub fn kernel_code_field(name: &str) -> Option<&'static KernelCodeField> {
    kernel_code_fields().iter().find(|field| field.name == name || field.alias.as_deref() == Some(name))
}

impl KernelCodeField {
    /// The value of a field that is left out, when no target feature is set.
    pub fn default_on(&self, processor: Option<&Processor>) -> i64 {
        match (self.default_on, processor) {
            (Some((set, default)), Some(processor)) if set.contains(processor) => default,
            _ => self.default,
        }
    }

    /// The descriptor directive that took its place on this processor.
    pub fn directive(&self, processor: Option<&Processor>) -> Option<&'static Directive> {
        directives().iter().find(|directive| {
            directive.v2_field.as_ref() == Some(&self.name)
                && processor.is_none_or(|processor| directive.is_available_on(processor))
        })
    }

    /// What it means, in Markdown.
    pub fn doc(&self) -> &str {
        let inherited = || Some(self.directive(None)?.doc.as_str());
        self.doc.as_deref().or_else(inherited).unwrap_or_default()
    }
}
