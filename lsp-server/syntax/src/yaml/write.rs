//! Writes YAML that every LLVM reads back as the same values, in an assembly block or alone.

use std::borrow::Cow;
use std::fmt::Write;

use super::NewValue;
use super::scalar::{LAST_LLVM_WITH_WORD_BOOLEANS, Scalar, infer};
use crate::words::is_invisible;

/// LLVM's scanner gives up on a key after 1,024 bytes, unless `?` announces it.
const LONGEST_SIMPLE_KEY: usize = 1000;
const INDENT: usize = 2;

/// How strings are spelt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// A scalar's spelling decides its type.
    V3,
    /// Its key does.
    V2,
    /// Only for flow style.
    Json,
}

/// A string as a V3+ value. Quotes do not make a string for LLVM; only a tag does.
pub fn string(text: &str) -> Cow<'_, str> {
    match infer(text, LAST_LLVM_WITH_WORD_BOOLEANS) {
        Scalar::String(_) => untagged(text),
        _ => format!("!str {}", untagged(text)).into(),
    }
}

impl NewValue {
    /// The levels of block style that give each key of a kernel a line, and each argument one, as people do.
    pub const LEVELS_BY_HAND: usize = 4;
    /// Enough for all that a compiler writes. A bound keeps indentation from multiplying a document's size.
    pub const ALL_LEVELS: usize = 7;

    /// On one line.
    pub fn flow(&self, dialect: Dialect) -> String {
        let mut writer = Writer { out: String::new(), dialect, levels: 0 };
        writer.flow(self);
        writer.out
    }

    /// Whole lines. Collections are in block style down to the depth of `levels`, and in flow style below.
    pub fn block(&self, dialect: Dialect, levels: usize) -> String {
        let mut writer = Writer { out: String::new(), dialect, levels };
        writer.node(self, 0);
        writer.out
    }

    /// As [`NewValue::block`], between the lines `---` and `...`.
    pub fn document(&self, dialect: Dialect, levels: usize) -> String {
        format!("---\n{}...\n", self.block(dialect, levels))
    }

    /// A V3+ document between the directives that hold it in assembly, such as `.amdgpu_metadata`.
    pub fn in_directives(&self, name: &str, levels: usize) -> String {
        format!(".{name}\n{}.end_{name}\n", self.document(Dialect::V3, levels))
    }

    /// The entries of a map in flow style, without its brackets. A long map gets a line for each.
    pub fn flow_entries(&self, dialect: Dialect) -> String {
        let mut writer = Writer { out: String::new(), dialect, levels: 0 };
        writer.spread_entries(self, 0);
        writer.out
    }

    /// A key and this value, for a map in brackets.
    pub fn flow_entry(&self, key: &str, dialect: Dialect) -> String {
        let mut writer = Writer { out: String::new(), dialect, levels: 0 };
        writer.flow_entry(&key.into(), self);
        writer.out
    }
}

struct Writer {
    out: String,
    dialect: Dialect,
    levels: usize,
}

impl Writer {
    /// Writes from the current column, which is that of `level`, through the node's last line end.
    fn node(&mut self, value: &NewValue, level: usize) {
        match value {
            NewValue::List(items) if self.is_block(value, level) => {
                for (index, item) in items.iter().enumerate() {
                    self.indent(if index == 0 { 0 } else { level });
                    self.out.push_str("- ");
                    self.node(item, level + 1);
                }
            }
            NewValue::Map(entries) if self.is_block(value, level) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.indent(if index == 0 { 0 } else { level });
                    self.entry(key, value, level);
                }
            }
            _ => {
                self.flow(value);
                self.out.push('\n');
            }
        }
    }

    /// Scalars, empty collections and lists of numbers take one line.
    fn is_block(&self, value: &NewValue, level: usize) -> bool {
        let is_number = |item: &NewValue| matches!(item, NewValue::Integer(_) | NewValue::Float(_));
        match value {
            _ if level >= self.levels => false,
            NewValue::List(items) => !items.iter().all(is_number),
            NewValue::Map(entries) => !entries.is_empty(),
            _ => false,
        }
    }

    fn entry(&mut self, key: &NewValue, value: &NewValue, level: usize) {
        if self.key(key) {
            self.out.push('\n');
            self.indent(level);
        }
        if self.is_block(value, level + 1) {
            self.out.push_str(":\n");
            self.indent(level + 1);
        } else {
            self.out.push_str(": ");
        }
        self.node(value, level + 1);
    }

    fn spread_entries(&mut self, map: &NewValue, level: usize) {
        /// More than an argument has, and fewer than a kernel.
        const MOST_ON_ONE_LINE: usize = 7;
        let NewValue::Map(entries) = map else { return self.flow(map) };
        let is_long = entries.len() > MOST_ON_ONE_LINE || entries.iter().any(|(_, value)| only_map(value).is_some());
        for (index, (key, value)) in entries.iter().enumerate() {
            if index > 0 {
                self.out.push_str(if is_long { ",\n" } else { ", " });
                self.indent(if is_long { level } else { 0 });
            }
            let Some(inner) = only_map(value) else {
                self.flow_entry(key, value);
                continue;
            };
            let is_in_list = matches!(value, NewValue::List(_));
            self.key(key);
            self.out.push_str(if is_in_list { ": [\n" } else { ":\n" });
            self.indent(level + 1);
            self.out.push_str("{ ");
            self.spread_entries(inner, level + 2);
            self.out.push_str(if is_in_list { " } ]" } else { " }" });
        }
    }

    fn flow_entry(&mut self, key: &NewValue, value: &NewValue) {
        let colon = if self.key(key) { "\n : " } else { ": " };
        self.out.push_str(colon);
        self.flow(value);
    }

    /// Returns whether the key is so long that it had to be announced. Its colon then needs a new line.
    fn key(&mut self, key: &NewValue) -> bool {
        let start = self.out.len();
        match key {
            // LLVM ignores a tag on a key.
            NewValue::Text(text) if self.dialect == Dialect::V3 => self.out.push_str(&untagged(text)),
            _ => self.flow(key),
        }
        let is_long = self.out.len() - start > LONGEST_SIMPLE_KEY && self.dialect != Dialect::Json;
        if is_long {
            self.out.insert_str(start, "? ");
        }
        is_long
    }

    fn flow(&mut self, value: &NewValue) {
        match value {
            NewValue::Nil => self.out.push_str(if self.dialect == Dialect::Json { "null" } else { "!nil \"\"" }),
            NewValue::Map(entries) if entries.is_empty() => self.out.push_str("{}"),
            NewValue::Map(entries) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.out.push_str(if index == 0 { "{ " } else { ", " });
                    self.flow_entry(key, value);
                }
                self.out.push_str(" }");
            }
            NewValue::List(items) if items.is_empty() => self.out.push_str("[]"),
            NewValue::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.out.push_str(if index == 0 { "[ " } else { ", " });
                    self.flow(item);
                }
                self.out.push_str(" ]");
            }
            NewValue::Float(number) => self.out.push_str(&float(*number)),
            NewValue::Boolean(truth) => _ = write!(self.out, "{truth}"),
            NewValue::Integer(number) => _ = write!(self.out, "{number}"),
            NewValue::Raw(text) => self.out.push_str(text),
            NewValue::Text(text) => self.out.push_str(&match self.dialect {
                Dialect::V3 => string(text),
                Dialect::V2 => untagged(text),
                Dialect::Json => in_quotes(text).into(),
            }),
        }
    }

    fn indent(&mut self, level: usize) {
        self.out.extend(std::iter::repeat_n(' ', INDENT * level));
    }
}

/// The value if it is a map, or its one item if that is.
fn only_map(value: &NewValue) -> Option<&NewValue> {
    match value {
        NewValue::List(items) if items.len() == 1 => items.first().filter(|item| matches!(item, NewValue::Map(_))),
        _ => Some(value).filter(|value| matches!(value, NewValue::Map(_))),
    }
}

/// The shortest spelling that `strtod` reads back exactly, and that is not an integer.
fn float(value: f64) -> String {
    match value.is_nan() {
        true if value.is_sign_negative() => "-nan".into(),
        true => "nan".into(),
        false => format!("{value:?}"),
    }
}

fn untagged(text: &str) -> Cow<'_, str> {
    if is_plain(text) { text.into() } else { in_quotes(text).into() }
}

/// Double quotes are the one style that hides `;`, `//` and `#` from the assembler's lexer. JSON reads them too.
fn in_quotes(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if is_invisible(character) => drop(write!(quoted, "\\u{:04X}", u32::from(character))),
            _ => quoted.push(character),
        }
    }
    quoted.push('"');
    quoted
}

/// Names and type names: safe unquoted in block and flow style, for other YAML readers too.
fn is_plain(text: &str) -> bool {
    const SPECIAL: [&str; 11] = ["null", "true", "false", "y", "n", "yes", "no", "on", "off", ".inf", ".nan"];
    let word = text.strip_prefix('.').unwrap_or(text);
    word.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.-+*@$ ".contains(&byte))
        && !text.ends_with(' ')
        && !text.contains("  ")
        && !text.starts_with(".end_")
        && !SPECIAL.iter().any(|special| text.eq_ignore_ascii_case(special))
}
