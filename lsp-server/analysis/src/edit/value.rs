//! Values to be written, and their spelling in YAML and JSON.

use super::Editor;
use crate::convert::yaml::string;

#[derive(Clone, Debug, PartialEq)]
pub enum NewValue {
    Integer(i128),
    Text(String),
    /// Spelt alike in YAML and JSON, as `true` and `[1, 2]` are.
    Literal(String),
    Map(Vec<(&'static str, NewValue)>),
    List(Vec<NewValue>),
}

impl From<i128> for NewValue {
    fn from(value: i128) -> NewValue {
        NewValue::Integer(value)
    }
}

impl From<u64> for NewValue {
    fn from(value: u64) -> NewValue {
        NewValue::Integer(value.into())
    }
}

impl From<bool> for NewValue {
    fn from(value: bool) -> NewValue {
        NewValue::Literal(value.to_string())
    }
}

impl From<&str> for NewValue {
    fn from(value: &str) -> NewValue {
        NewValue::Text(value.to_owned())
    }
}

impl Editor<'_> {
    /// On one line.
    pub(super) fn spell(self, value: &NewValue) -> String {
        match value {
            NewValue::Integer(number) => number.to_string(),
            NewValue::Literal(text) => text.clone(),
            NewValue::Text(text) => self.spell_text(text),
            NewValue::Map(pairs) => {
                let pairs: Vec<_> = pairs.iter().map(|(key, value)| self.spell_pair(key, value)).collect();
                format!("{{ {} }}", pairs.join(", "))
            }
            NewValue::List(items) => {
                format!("[{}]", items.iter().map(|item| self.spell(item)).collect::<Vec<_>>().join(", "))
            }
        }
    }

    pub(super) fn spell_pair(self, key: &str, value: &NewValue) -> String {
        format!("{}: {}", self.spell_text(key), self.spell(value))
    }

    /// With the radix or the quotes of the text that it replaces.
    pub(super) fn spell_like(self, value: &NewValue, old: &str) -> String {
        let spelt = self.spell(value);
        match (value, old.chars().next()) {
            (NewValue::Integer(number @ 0..), _) if old.starts_with("0x") && !self.is_json() => format!("{number:#x}"),
            (NewValue::Text(text), Some(quote @ ('"' | '\''))) if *text == spelt => format!("{quote}{text}{quote}"),
            (NewValue::Text(text), _) if text == old && spelt.starts_with("!str ") => format!("!str {old}"),
            _ => spelt,
        }
    }

    fn spell_text(self, text: &str) -> String {
        if self.is_json() { serde_json::Value::from(text).to_string() } else { string(text).into_owned() }
    }
}
