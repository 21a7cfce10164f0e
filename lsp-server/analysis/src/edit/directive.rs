//! Edits of descriptors and the statements around them.

use super::{Edit, Editor};
use crate::model::Descriptor;
use crate::source::{Span, line_around};

impl Editor<'_> {
    /// Gives a directive, named without `.amdhsa_`, this value, adding it if it is absent.
    /// An expression is left alone: its symbols are what a person would change.
    pub fn set_directive(self, descriptor: &Descriptor, name: &str, value: u64) -> Option<Edit> {
        if let Some(setting) = descriptor.setting(name) {
            let span = self.editable(setting.value_span)?;
            let old = self.text(span);
            let is_number =
                crate::yaml::scalar::integer(old).is_some() && span.expansion() == setting.name_span.expansion();
            return is_number.then(|| Edit::replace(span, self.spell_like(&value.into(), old)));
        }
        let last = self.editable(descriptor.settings.last().filter(|_| descriptor.is_understood())?.name_span)?;
        let (line, indent) = (line_around(self.around(last), last.range().start), self.indent_before(last)?);
        let rest = line.text.split([';', '#']).next()?;
        let added = format!("{}{indent}.amdhsa_{name} {value}", line.ending);
        let is_clear = !line.ending.is_empty() && !rest.contains(".end_amdhsa_kernel") && !rest.contains("/*");
        is_clear.then(|| Edit::replace(last.with_range(line.end()..line.end()), added))
    }

    /// Adds a statement above the one that starts with `first_word`, if that starts its line.
    pub fn add_statement_above(self, first_word: Span, statement: &str) -> Option<Edit> {
        let start = self.editable(first_word)?.start_point();
        let indent = self.indent_before(start)?;
        Some(Edit::replace(start, format!("{statement}{}{indent}", self.line_ending(start))))
    }
}
