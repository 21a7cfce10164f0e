//! A descriptor as it is written.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use amdhsa_schemas::{Directive, NEWEST_LLVM};
use amdhsa_syntax::text::Span;

use super::Settings;
use crate::target::Target;
use crate::{CodeFacts, Condition};

/// An `.amdhsa_kernel` block, or the `.amd_kernel_code_t` of code object V2.
#[derive(Clone, Debug)]
pub struct Descriptor {
    /// The kernel's label, without `.kd`. It holds [`amdhsa_syntax::text::UNKNOWN`] if it cannot be known.
    pub name: Arc<str>,
    pub name_span: Span,
    /// All of it, directives included.
    pub span: Span,
    /// The end directive.
    pub end: Option<Span>,
    pub settings: Arc<[Setting]>,
    pub condition: Condition,
    /// Part of it could not be read, so nothing can be called missing or repeated.
    pub is_damaged: bool,
    /// The settings on the file's target, with defaults.
    pub resolved: Arc<Settings>,
    /// What the instructions at its label do.
    pub code: Arc<CodeFacts>,
}

#[derive(Clone, Debug)]
pub struct Setting {
    /// As written, which may be no directive at all.
    pub name: Cow<'static, str>,
    directive: Option<&'static Directive>,
    pub name_span: Span,
    /// `None` if it is unknown or malformed.
    pub value: Option<i64>,
    pub value_span: Span,
    /// The value needs a symbol that only a later line defines.
    pub deferred: bool,
    /// A symbol that the value needs, and that nothing can be defining.
    pub undefined: Option<Arc<str>>,
}

impl Descriptor {
    pub fn new(name: &str, name_span: Span, span: Span, settings: Vec<Setting>) -> Descriptor {
        static UNRESOLVED: LazyLock<(Arc<Settings>, Arc<CodeFacts>)> =
            LazyLock::new(|| (Settings::new(Target::default(), NEWEST_LLVM, []).into(), Arc::default()));
        let (resolved, code) = UNRESOLVED.clone();
        Descriptor {
            name: name.into(),
            name_span,
            span,
            end: None,
            settings: settings.into(),
            condition: Condition::default(),
            is_damaged: false,
            resolved,
            code,
        }
    }

    /// The setting of a directive, which is named without `.amdhsa_`.
    pub fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name.strip_prefix(".amdhsa_") == Some(name))
    }

    /// Where a directive's value is written or, if it is left out, the descriptor's name.
    pub fn span_of(&self, name: &str) -> Span {
        self.setting(name).map_or(self.name_span, |setting| setting.value_span)
    }

    /// Whether every line was understood, so that a directive which is absent was really left out.
    pub fn is_understood(&self) -> bool {
        !self.is_damaged && self.settings.iter().all(|setting| setting.directive().is_some())
    }

    pub(crate) fn resolve(&mut self, target: Target, llvm: u8) {
        let known = |setting: &Setting| Some((setting.directive()?, setting.value.and_then(|it| it.try_into().ok())));
        let settings = Settings::new(target, llvm, self.settings.iter().filter_map(known));
        let is_whole = !self.is_damaged && (settings.written().count() == self.settings.len() || self.is_understood());
        self.resolved = Arc::new(if is_whole { settings } else { settings.partial() });
    }
}

impl Setting {
    pub fn new(name: &str, name_span: Span, value: Option<i64>, value_span: Span) -> Setting {
        let directive = amdhsa_schemas::directive(name);
        let name = directive.map_or_else(|| name.to_owned().into(), |directive| directive.name.as_str().into());
        Setting { name, directive, name_span, value, value_span, deferred: false, undefined: None }
    }

    pub fn directive(&self) -> Option<&'static Directive> {
        self.directive
    }
}
