//! Writes YAML that every LLVM reads back as the same values, in an assembly block or alone.

use std::borrow::Cow;
use std::fmt::Write;

use rmpv::Value;

use crate::yaml::scalar::{LAST_LLVM_WITH_WORD_BOOLEANS, Scalar, infer};

/// LLVM's scanner gives up on a key after 1,024 bytes, unless `?` announces it.
const LONGEST_SIMPLE_KEY: usize = 1000;

/// Deeper collections are written in flow style, so that indentation cannot multiply a document's size.
const DEEPEST_INDENT: usize = 12;

/// Whether a scalar's spelling decides its type, as from V3 on, or its key does, as in V2.
#[derive(Clone, Copy, PartialEq)]
pub enum Typing {
    BySpelling,
    ByKey,
}

/// Appends one document, with its `---` and `...` lines.
pub fn write_document(out: &mut String, document: &Value, typing: Typing) {
    out.push_str("---\n");
    Writer { out, typing }.node(document, 0);
    out.push_str("...\n");
}

/// A V3+ value on one line. A `Value::Binary` is text to be written as it stands.
pub fn flow(value: &Value) -> String {
    let mut out = String::new();
    Writer { out: &mut out, typing: Typing::BySpelling }.inline(value);
    out
}

/// A string as a V3+ value. Quotes do not make a string for LLVM; only a tag does.
pub fn string(text: &str) -> Cow<'_, str> {
    match infer(text, LAST_LLVM_WITH_WORD_BOOLEANS) {
        Scalar::String(_) => untagged(text),
        _ => format!("!str {}", untagged(text)).into(),
    }
}

struct Writer<'a> {
    out: &'a mut String,
    typing: Typing,
}

impl Writer<'_> {
    /// Writes from the current column, which is `indent`, through the node's last line end.
    fn node(&mut self, value: &Value, indent: usize) {
        match value {
            Value::Array(items) if !is_inline(value, indent) => {
                for (index, item) in items.iter().enumerate() {
                    self.indent(if index == 0 { 0 } else { indent });
                    self.out.push_str("- ");
                    self.node(item, indent + 2);
                }
            }
            Value::Map(entries) if !is_inline(value, indent) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.indent(if index == 0 { 0 } else { indent });
                    self.entry(key, value, indent);
                }
            }
            _ => {
                self.inline(value);
                self.out.push('\n');
            }
        }
    }

    fn entry(&mut self, key: &Value, value: &Value, indent: usize) {
        if self.key(key) {
            self.out.push('\n');
            self.indent(indent);
        }
        if is_inline(value, indent + 2) {
            self.out.push_str(": ");
        } else {
            self.out.push_str(":\n");
            self.indent(indent + 2);
        }
        self.node(value, indent + 2);
    }

    /// Returns whether the key is so long that it had to be announced. Its colon then needs a new line.
    fn key(&mut self, key: &Value) -> bool {
        let start = self.out.len();
        // LLVM ignores a tag on a key.
        match key.as_slice() {
            Some(bytes) => self.out.push_str(&untagged(&String::from_utf8_lossy(bytes))),
            None => self.inline(key),
        }
        let is_long = self.out.len() - start > LONGEST_SIMPLE_KEY;
        if is_long {
            self.out.insert_str(start, "? ");
        }
        is_long
    }

    fn inline(&mut self, value: &Value) {
        match value {
            Value::Nil => self.out.push_str("!nil \"\""),
            Value::Map(entries) if entries.is_empty() => self.out.push_str("{}"),
            Value::Map(entries) => {
                for (index, (key, value)) in entries.iter().enumerate() {
                    self.out.push_str(if index == 0 { "{ " } else { ", " });
                    let colon = if self.key(key) { "\n : " } else { ": " };
                    self.out.push_str(colon);
                    self.inline(value);
                }
                self.out.push_str(" }");
            }
            Value::Array(items) if items.is_empty() => self.out.push_str("[]"),
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.out.push_str(if index == 0 { "[ " } else { ", " });
                    self.inline(item);
                }
                self.out.push_str(" ]");
            }
            Value::F32(float) => self.out.push_str(&self::float(f64::from(*float))),
            Value::F64(float) => self.out.push_str(&self::float(*float)),
            Value::Boolean(_) | Value::Integer(_) => drop(write!(self.out, "{value}")),
            Value::Binary(text) | Value::Ext(_, text) => self.out.push_str(&String::from_utf8_lossy(text)),
            Value::String(text) => {
                let text = String::from_utf8_lossy(text.as_bytes());
                self.out.push_str(&match self.typing {
                    Typing::BySpelling => string(&text),
                    Typing::ByKey => untagged(&text),
                });
            }
        }
    }

    fn indent(&mut self, columns: usize) {
        self.out.extend(std::iter::repeat_n(' ', columns));
    }
}

/// Scalars, empty collections and lists of numbers take one line.
fn is_inline(value: &Value, indent: usize) -> bool {
    match value {
        _ if indent > DEEPEST_INDENT => true,
        Value::Array(items) => items.iter().all(Value::is_number),
        Value::Map(entries) => entries.is_empty(),
        _ => true,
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

/// Double quotes are the one style that hides `;`, `//` and `#` from the assembler's lexer.
fn untagged(text: &str) -> Cow<'_, str> {
    if is_plain(text) {
        return text.into();
    }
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
    quoted.into()
}

/// Controls, line separators, marks that reorder text, the byte order mark, the sign of invalid UTF-8 and
/// non-characters.
pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{fffd}'..='\u{ffff}'
        )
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
