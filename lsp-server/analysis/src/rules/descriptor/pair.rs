//! A figure that both the metadata and the descriptor state, with a label and a fix for either side.

use std::fmt::Display;

use crate::diagnostic::{Finding, Report};
use crate::edit::{Edit, Editor, NewValue};
use crate::model::{Descriptor, Field, Kernel};

pub(super) struct Pair<'a> {
    kernel: &'a Kernel<'a>,
    pub descriptor: &'a Descriptor,
    /// Without `.amdhsa_`.
    directive: &'static str,
    pub declared: Field<'a, i128>,
    pub described: u64,
}

impl<'a> Pair<'a> {
    /// `None` if either side is unknown.
    pub fn of(kernel: &'a Kernel<'a>, key: &str, directive: &'static str) -> Option<Pair<'a>> {
        let (declared, descriptor) = (kernel.integer(key)?, kernel.descriptor?);
        Some(Pair { kernel, descriptor, directive, declared, described: descriptor.resolved.value(directive)? })
    }

    pub fn differs(&self) -> bool {
        self.declared.value != self.described.into()
    }

    /// Reports two sizes that differ. The larger is the first fix, since it under-allocates nothing.
    pub fn report_sizes(&self, what: &str, report: &mut Report) {
        let (declared, described) = (self.declared.value, self.described);
        let finding = self
            .report(format!("the metadata says {declared} bytes of {what}, and the descriptor {described}"), report);
        self.fix_metadata(described, finding);
        if let Ok(declared) = u64::try_from(declared) {
            self.fix_descriptor(declared, finding);
            if declared > described {
                finding.fixes.reverse();
            }
        }
    }

    /// Reports at the metadata's value, with a label at the descriptor's.
    pub fn report<'r>(&self, message: String, report: &'r mut Report) -> &'r mut Finding {
        label_directive(self.descriptor, self.directive, report.at(self.declared.span(), message))
    }

    pub fn fix_metadata(&self, value: impl Display + Into<NewValue>, finding: &mut Finding) {
        fix_field(self.kernel, &self.declared, value, finding);
    }

    pub fn fix_descriptor(&self, value: u64, finding: &mut Finding) {
        fix_directive(self.kernel, self.directive, value, finding);
    }
}

/// Points at a directive's value or, if it is left out, at the descriptor.
pub(super) fn label_directive<'r>(descriptor: &Descriptor, name: &str, finding: &'r mut Finding) -> &'r mut Finding {
    let message = match (descriptor.resolved.value(name), descriptor.resolved.is_written(name)) {
        (Some(value), true) => format!("`.amdhsa_{name}` is {value}"),
        (Some(value), false) => format!("`.amdhsa_{name}` is left out, which means {value}"),
        (None, _) => "the descriptor".to_owned(),
    };
    finding.label(descriptor.span_of(name), message)
}

pub(super) fn fix_field<T, V: Display + Into<NewValue>>(
    kernel: &Kernel<'_>,
    field: &Field<'_, T>,
    value: V,
    finding: &mut Finding,
) {
    finding.fix(format!("Set `{}` to {value}", field.entry.name()), field_edit(kernel, field, value));
}

pub(super) fn field_edit<T>(kernel: &Kernel<'_>, field: &Field<'_, T>, value: impl Into<NewValue>) -> Option<Edit> {
    Editor::new(kernel.model).replace(field.entry.value, value)
}

/// Offers to set a directive, if the assembler would take the value.
pub(super) fn fix_directive(kernel: &Kernel<'_>, name: &str, value: u64, finding: &mut Finding) {
    finding.fix(format!("Set `.amdhsa_{name}` to {value}"), directive_edit(kernel, name, value));
}

pub(super) fn directive_edit(kernel: &Kernel<'_>, name: &str, value: u64) -> Option<Edit> {
    let (descriptor, directive) = (kernel.descriptor?, amdhsa_schemas::directive_by_short_name(name)?);
    let settings = &descriptor.resolved;
    let is_taken = directive.since_llvm <= kernel.model.options().llvm_version()
        && settings.possible_processors().any(|processor| directive.is_available_on(processor))
        && settings.limit_of(directive).is_none_or(|limit| limit.allows(value));
    Editor::new(kernel.model).set_directive(descriptor, name, value).filter(|_| is_taken)
}
