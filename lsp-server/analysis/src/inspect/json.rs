//! The JSON that `inspect` prints for programs.

use rmpv::Value;
use serde_json::{Map, Value as Json, json};

use super::{Inspection, KernelReport};
use crate::convert::document::{field, items};

/// One entry of the top-level array.
pub fn entry(inspection: &Inspection) -> Json {
    json!({
        "file": inspection.file,
        "origin": Some(&inspection.origin).filter(|origin| !origin.is_empty()),
        "target": inspection.target,
        "code_object_version": inspection.code_object_version,
        "notes": inspection.notes.iter().map(value).collect::<Json>(),
        "kernels": inspection.kernels.iter().map(kernel).collect::<Json>(),
    })
}

fn kernel(kernel: &KernelReport) -> Json {
    let mut entry = undotted(&kernel.entry, &[".name"]);
    entry.shift_insert(1, "demangled_name".into(), json!(kernel.demangled));
    let argument = |argument| Json::Object(undotted(argument, &[".name", ".offset", ".size", ".value_kind"]));
    entry.insert("args".into(), items(&kernel.entry, ".args").iter().map(argument).collect());
    let occupancy = kernel.occupancy.as_ref().map(|occupancy| {
        json!({
            "waves_per_simd": occupancy.waves_per_simd,
            "max_waves": occupancy.max_waves,
            "limited_by": occupancy.limited_by.id(),
            "next_step": occupancy.next_step,
        })
    });
    entry.insert("occupancy".into(), json!(occupancy));
    Json::Object(entry)
}

/// A map with the dot taken off each key. The keys in `first` lead, and are null if absent.
fn undotted(map: &Value, first: &[&str]) -> Map<String, Json> {
    let leading = first.iter().map(|&key| (key, field(map, key).map_or(Json::Null, value)));
    let entries = map.as_map().into_iter().flatten().filter_map(|(key, entry)| Some((key.as_str()?, entry)));
    let dotted = entries.filter(|(key, _)| key.starts_with('.')).map(|(key, entry)| (key, value(entry)));
    leading.chain(dotted).filter_map(|(key, json)| Some((key.strip_prefix('.')?.to_owned(), json))).collect()
}

/// What JSON cannot spell, such as an infinite number, becomes null.
pub(crate) fn value(value: &Value) -> Json {
    match value {
        Value::Array(items) => items.iter().map(self::value).collect(),
        Value::Map(entries) => {
            let name = |key: &Value| match key.as_slice() {
                Some(bytes) => String::from_utf8_lossy(bytes).into_owned(),
                None => crate::convert::yaml::flow(key),
            };
            entries.iter().map(|(key, value)| (name(key), self::value(value))).collect()
        }
        Value::String(text) => String::from_utf8_lossy(text.as_bytes()).into(),
        Value::Integer(number) => number.as_u64().map(Json::from).or(number.as_i64().map(Json::from)).into(),
        Value::F32(_) | Value::F64(_) => value.as_f64().into(),
        Value::Boolean(truth) => (*truth).into(),
        Value::Nil | Value::Binary(_) | Value::Ext(..) => Json::Null,
    }
}
