//! Where a symbol is written, and which values it takes.

use std::ops::RangeInclusive;

use super::context::{Excerpt, in_file};
use crate::model::expand::{Definition, Symbol, Time};
use crate::text::{ExpansionKind, Span};
use crate::{Location, Model};

/// Where the name of a definition is spelt out: at the definition or, if a macro puts it there, in the call.
pub(super) fn spelling_of(model: &Model, name: &str, definition: Span) -> Option<Location> {
    let at = model.locate(definition);
    if !definition.substituted {
        return Some(at);
    }
    let calls = model.sources().expansions(definition).filter(|it| it.kind != ExpansionKind::Include);
    [at].into_iter().chain(calls.map(|it| model.locate(it.call))).find_map(|call| {
        let line = model.sources().line_at(call.file, call.start);
        let excerpt = Excerpt::from_statement(model, in_file(call.file, call.start..line.end()));
        let word = excerpt.statements().next()?.code().find(|word| word.name() == name)?;
        Some(in_file(call.file, word.name_range()))
    })
}

/// The definition that holds at `time`.
pub(super) fn in_force(symbol: &Symbol, time: Time) -> Option<Definition> {
    symbol.definitions().rfind(|definition| definition.time <= time)
}

/// The least and the greatest of some values, if there are any and all are known.
pub(super) fn range_of(values: impl Iterator<Item = Option<i64>>) -> Option<RangeInclusive<i64>> {
    let values: Vec<i64> = values.collect::<Option<_>>()?;
    Some(*values.iter().min()?..=*values.iter().max()?)
}
