//! Edits to a descriptor. Directives are named without `.amdhsa_`.

use super::{Edit, Editor};
use crate::model::{Descriptor, Setting};

impl Editor<'_> {
    /// Gives a directive this value, adding the directive if it is absent.
    pub fn set_directive(self, descriptor: &Descriptor, name: &str, value: u64) -> Option<Edit> {
        match descriptor.setting(name) {
            Some(setting) => self.replace_setting(setting, value),
            None => self.add_directives(descriptor, &[(name, value)]),
        }
    }

    pub fn replace_setting(self, setting: &Setting, value: u64) -> Option<Edit> {
        (!setting.value_span.range().is_empty()).then(|| Edit::replace(setting.value_span, value.to_string()))
    }

    /// Adds lines after the last directive.
    pub fn add_directives(self, descriptor: &Descriptor, values: &[(&str, u64)]) -> Option<Edit> {
        let end = descriptor.end?;
        let directives = values.iter().map(|(name, value)| format!(".amdhsa_{name} {value}"));
        if self.indent_before(end).is_none() {
            return Some(Edit::replace(end.start_point(), directives.map(|it| it + " ").collect::<String>()));
        }
        let last = descriptor.settings.last().map(|setting| self.line_of(setting.name_span));
        let indent = last.and_then(|line| line.text.get(..line.indent())).unwrap_or("  ");
        let lines: String = directives.map(|directive| format!("{indent}{directive}\n")).collect();
        Some(self.add_lines_above(end, &lines))
    }

    /// Takes out a directive and its value.
    pub fn remove_setting(self, setting: &Setting) -> Edit {
        self.remove_statement(setting.name_span.to(setting.value_span))
    }
}
