//! Edits to a descriptor that keep its indentation, comments and line ends.

use crate::diagnostic::TextEdit;
use crate::model::{Descriptor, Setting};
use crate::text::{Sources, Span, line_around};

/// Gives a directive, named without `.amdhsa_`, this value. One that is left out is added.
pub(crate) fn set_directive(
    sources: &Sources,
    descriptor: &Descriptor,
    name: &str,
    value: u64,
) -> Option<TextEdit<Span>> {
    match descriptor.setting(name) {
        Some(setting) => set_value(setting, value),
        None => add_directives(sources, descriptor, &[(name, value)]),
    }
}

pub(super) fn set_value(setting: &Setting, value: u64) -> Option<TextEdit<Span>> {
    (!setting.value_span.range().is_empty()).then(|| TextEdit::replace(setting.value_span, value.to_string()))
}

/// Adds lines after the last directive.
pub(super) fn add_directives(
    sources: &Sources,
    descriptor: &Descriptor,
    values: &[(&str, u64)],
) -> Option<TextEdit<Span>> {
    let end = descriptor.end?;
    let line_of = |span: Span| line_around(sources.text_around(span), span.range().start);
    let end_line = line_of(end);
    let directives = values.iter().map(|(name, value)| format!(".amdhsa_{name} {value}"));
    if end.range().start != end_line.start + end_line.indent() {
        return Some(TextEdit::replace(end.start_point(), directives.map(|it| it + " ").collect::<String>()));
    }
    let model = descriptor.settings.last().map(|setting| line_of(setting.name_span));
    let indent = model.and_then(|line| line.text.get(..line.indent())).unwrap_or("  ");
    let ending = model.unwrap_or(line_of(descriptor.name_span)).ending;
    let lines: String = directives.map(|directive| format!("{indent}{directive}{ending}")).collect();
    Some(TextEdit::replace(end.with_range(end_line.start..end_line.start), lines))
}

/// Takes out a directive and its value.
pub(super) fn remove(sources: &Sources, setting: &Setting) -> TextEdit<Span> {
    remove_statement(sources, setting.name_span.to(setting.value_span))
}

/// Takes out some text, and its line too if nothing else is on it.
pub(super) fn remove_statement(sources: &Sources, statement: Span) -> TextEdit<Span> {
    let line = line_around(sources.text_around(statement), statement.range().start);
    let is_alone = line.text.trim() == sources.text(statement).trim();
    TextEdit::replace(if is_alone { statement.with_range(line.start..line.next_start()) } else { statement }, "")
}
