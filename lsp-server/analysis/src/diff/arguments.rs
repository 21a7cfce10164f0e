//! Compares the arguments of two builds of one kernel.

use rmpv::Value;

use super::changes::of_keys;
use super::pairing::pair_by;
use super::{Change, Impact};
use crate::convert::document::field;
use crate::diagnostic::quoted;

#[derive(Clone, Copy)]
struct Argument<'a> {
    map: &'a Value,
    /// From 1, among those that the host passes. `None` for a hidden one.
    position: Option<usize>,
}

/// Arguments correspond by name or hidden kind, and those that are left by position.
pub(super) fn changes(old: &[Value], new: &[Value]) -> Vec<Change> {
    let mut pairs: Vec<_> = arguments(old).map(|old| (old, None)).collect();
    let mut added: Vec<_> = arguments(new).map(Some).collect();
    pair_by(&mut pairs, &mut added, Argument::name);
    pair_by(&mut pairs, &mut added, |argument| argument.position);

    let mut changes = Vec::new();
    for (old, new) in pairs {
        match new {
            Some(new) => changes.extend(between(old, new)),
            None => changes.push(Change { old: Some(old.in_words()), ..old.change("argument") }),
        }
    }
    let added = added.into_iter().flatten();
    changes.extend(added.map(|new| Change { new: Some(new.in_words()), ..new.change("argument") }));
    changes
}

fn between(old: Argument<'_>, new: Argument<'_>) -> Vec<Change> {
    let impact = |key: &str, old: Option<&Value>, new: Option<&Value>| match key {
        ".offset" | ".size" | ".value_kind" => Impact::Breaking,
        ".address_space" if [old, new].into_iter().flatten().any(|it| it.as_str() == Some("local")) => Impact::Breaking,
        _ => Impact::Changed,
    };
    let mut changes: Vec<_> = of_keys(old.map, new.map, impact).collect();
    // The host passes arguments in the order of the list, wherever they then go.
    if old.position != new.position && changes.iter().all(|change| change.what != ".offset") {
        let [old_position, new_position] = [old, new].map(|it| it.position.map(Value::from));
        changes.push(Change { old: old_position, new: new_position, ..old.change("position") });
    }
    for change in &mut changes {
        change.argument = Some(old.description());
        change.impact = change.impact.max(old.worst_impact().min(new.worst_impact()));
    }
    changes
}

fn arguments(list: &[Value]) -> impl Iterator<Item = Argument<'_>> {
    let mut positions = 1..;
    list.iter().map(move |map| {
        let is_hidden = kind_of(map).starts_with("hidden_");
        Argument { map, position: if is_hidden { None } else { positions.next() } }
    })
}

fn kind_of(map: &Value) -> &str {
    field(map, ".value_kind").and_then(Value::as_str).unwrap_or("?")
}

impl<'a> Argument<'a> {
    fn name(self) -> Option<&'a str> {
        match self.position {
            Some(_) => field(self.map, ".name")?.as_str(),
            None => Some(kind_of(self.map)),
        }
    }

    fn description(self) -> String {
        self.name().map_or_else(|| format!("argument {}", self.position.unwrap_or_default()), quoted)
    }

    fn in_words(self) -> Value {
        let number = |key| field(self.map, key).and_then(Value::as_u64).map_or("?".to_owned(), |it| it.to_string());
        format!("{}, {} bytes at offset {}", kind_of(self.map), number(".size"), number(".offset")).into()
    }

    /// The runtime fills in a hidden argument, so no caller sees it change.
    fn worst_impact(self) -> Impact {
        if self.position.is_some() { Impact::Breaking } else { Impact::Changed }
    }

    fn change(self, what: &str) -> Change {
        Change {
            impact: self.worst_impact(),
            argument: Some(self.description()),
            what: what.into(),
            old: None,
            new: None,
        }
    }
}
