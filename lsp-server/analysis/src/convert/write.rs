//! Writes metadata documents in each output form.

use rmpv::Value;

use super::Json;
use super::document::{as_stored, get_mut, to_yaml, writable};
use crate::diagnostic::quoted;
use crate::yaml::scalar::{Scalar, infer};
use crate::yaml::{Dialect, NewValue};

/// Keeps the search for a key short while notes are joined.
const MOST_ROOT_KEYS: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Yaml,
    Json,
    /// The body of the note, as `llvm-mc` 22 writes it.
    MessagePack,
    /// A block for an assembly file.
    Assembly,
}

/// Assembly has a block for each document. The other forms hold one, so several are joined.
pub fn write(documents: &[Value], form: Form) -> Result<Vec<u8>, String> {
    documents.iter().try_for_each(|document| check_writable(document, form))?;
    let text = match form {
        Form::Assembly => documents.iter().map(block).collect(),
        Form::Yaml => to_yaml(&join(documents)?, Dialect::V3),
        Form::Json => serde_json::to_string_pretty(&Json(&join(documents)?)).map_err(|error| error.to_string())? + "\n",
        Form::MessagePack => {
            return rmp_serde::to_vec(&as_stored(&join(documents)?)).map_err(|error| error.to_string());
        }
    };
    Ok(text.into_bytes())
}

pub fn is_pal(document: &Value) -> bool {
    let has_key = |prefix| {
        let mut keys = document.as_map().into_iter().flatten();
        keys.any(|(key, _)| key.as_str().is_some_and(|key| key.starts_with(prefix)))
    };
    has_key("amdpal.") && !has_key("amdhsa.kernels")
}

fn block(document: &Value) -> String {
    let name = if is_pal(document) { "amdgpu_pal_metadata" } else { "amdgpu_metadata" };
    writable(document).in_directives(name, NewValue::ALL_LEVELS)
}

/// Joins lists of kernels, as the runtime does with the notes of one code object.
fn join(documents: &[Value]) -> Result<Value, String> {
    let [first, later @ ..] = documents else { return Err("there is no metadata".into()) };
    let mut joined = first.as_map().cloned().unwrap_or_default();
    let conflict = |key: &str| {
        format!(
            "the {} notes cannot be joined, as they differ in {}; choose one with `--note N`, \
             or keep them all with `--to asm`",
            documents.len(),
            quoted(key)
        )
    };
    for (key, value) in later.iter().filter_map(Value::as_map).flatten() {
        let name = key.as_str().unwrap_or_default();
        let has_room = joined.len() < MOST_ROOT_KEYS;
        match (get_mut(&mut joined, name), value) {
            (Some(Value::Array(all)), Value::Array(more)) if ["amdhsa.kernels", "amdhsa.globals"].contains(&name) => {
                all.extend_from_slice(more);
            }
            (Some(earlier), _) if earlier == value => {}
            (None, _) if key.is_str() && has_room => {
                joined.push((key.clone(), value.clone()));
            }
            _ => return Err(conflict(name)),
        }
    }
    Ok(Value::Map(joined))
}

/// Refuses what a form would silently turn into something else.
pub fn check_writable(value: &Value, form: Form) -> Result<(), String> {
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| check_writable(item, form)),
        Value::Map(entries) => entries.iter().try_for_each(|(key, value)| {
            let is_misread =
                |key: &str| infer(key, amdhsa_schemas::NEWEST_LLVM) != Scalar::String(key) || key.contains('\0');
            if form != Form::MessagePack && (key.is_nil() || key.as_str().is_some_and(is_misread)) {
                let key = quoted(key.as_str().unwrap_or("nil"));
                return Err(format!("the key {key} has no spelling that LLVM reads back unchanged"));
            }
            check_writable(key, form).and_then(|()| check_writable(value, form))
        }),
        Value::String(text) if !text.is_str() => {
            let text = quoted(&String::from_utf8_lossy(text.as_bytes()));
            Err(format!("the string {text} is not valid UTF-8"))
        }
        _ if form == Form::Json && value.as_f64().is_some_and(|number| !number.is_finite()) => {
            Err(format!("JSON has no spelling for the number {value}"))
        }
        _ => Ok(()),
    }
}
