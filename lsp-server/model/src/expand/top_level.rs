//! An AMDGPU directive outside any block, as it is written.

use amdhsa_schemas::TopLevelDirective;
use amdhsa_syntax::text::Span;

use crate::Condition;
use crate::target::Target;

/// A directive that stands outside any block, or opens one. `.amdhsa_kernel` and `.amdgpu_lds` are left out.
#[derive(Clone, Debug)]
pub struct TopLevelStatement {
    pub directive: &'static TopLevelDirective,
    pub name_span: Span,
    /// The rest of the statement after substitution, quotes included.
    pub operands: Box<str>,
    pub operands_span: Span,
    /// The first operand, if it is a known number.
    pub value: Option<i64>,
    /// The first operand needs a symbol that no earlier line defines.
    pub deferred: bool,
    pub condition: Condition,
}

impl TopLevelStatement {
    /// The target that it names, if it is one of the directives that do.
    pub fn target_id(&self) -> Option<String> {
        match self.directive.name.as_str() {
            ".amdgcn_target" | ".amd_amdgpu_isa" => self.string().map(String::from),
            ".hsa_code_object_isa" => {
                let version: Vec<u8> = self.operands.split(',').map_while(|part| part.trim().parse().ok()).collect();
                let processor = amdhsa_schemas::processors().iter().find(|it| it.version.as_slice() == version)?;
                Target::of(processor).id()
            }
            _ => None,
        }
    }

    /// The operand's text, if it is one string.
    pub fn string(&self) -> Option<&str> {
        self.operands.strip_prefix('"')?.strip_suffix('"')
    }
}
