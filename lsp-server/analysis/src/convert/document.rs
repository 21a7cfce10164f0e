//! A metadata document as plain values, and the form in which LLVM stores one.

use std::cmp::Ordering;

use rmpv::Value;

use crate::yaml::{Dialect, NewValue};

/// The entries of a map, in order. Keys need not be strings.
pub type Map = Vec<(Value, Value)>;

pub fn get<'a>(map: &'a [(Value, Value)], key: &str) -> Option<&'a Value> {
    map.iter().find(|(name, _)| name.as_str() == Some(key)).map(|(_, value)| value)
}

pub fn get_mut<'a>(map: &'a mut [(Value, Value)], key: &str) -> Option<&'a mut Value> {
    map.iter_mut().find(|(name, _)| name.as_str() == Some(key)).map(|(_, value)| value)
}

pub fn set(map: &mut Map, key: &str, value: impl Into<Value>) {
    match get_mut(map, key) {
        Some(old) => *old = value.into(),
        None => map.push((key.into(), value.into())),
    }
}

/// The value under `key`, if `map` is a map that has it.
pub fn field<'a>(map: &'a Value, key: &str) -> Option<&'a Value> {
    get(map.as_map()?, key)
}

/// The items of the list under `key`; none if there is no such list.
pub fn items<'a>(map: &'a Value, key: &str) -> &'a [Value] {
    field(map, key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// One document with its `---` and `...` lines, laid out as a compiler does.
pub fn to_yaml(document: &Value, dialect: Dialect) -> String {
    writable(document).document(dialect, NewValue::ALL_LEVELS)
}

pub fn writable(value: &Value) -> NewValue {
    writable_with(value, &|text| text.into())
}

/// `string` decides how each string is written.
pub fn writable_with(value: &Value, string: &dyn Fn(&str) -> NewValue) -> NewValue {
    let inner = |value| writable_with(value, string);
    match value {
        Value::Nil => NewValue::Nil,
        Value::Boolean(truth) => NewValue::Boolean(*truth),
        Value::Integer(_) => integer(value).map_or(NewValue::Nil, NewValue::Integer),
        Value::F32(number) => NewValue::Float((*number).into()),
        Value::F64(number) => NewValue::Float(*number),
        Value::String(text) => string(&String::from_utf8_lossy(text.as_bytes())),
        Value::Binary(bytes) | Value::Ext(_, bytes) => string(&String::from_utf8_lossy(bytes)),
        Value::Array(items) => NewValue::list(items.iter().map(inner)),
        Value::Map(entries) => NewValue::Map(entries.iter().map(|(key, value)| (inner(key), inner(value))).collect()),
    }
}

fn integer(value: &Value) -> Option<i128> {
    value.as_i64().map(i128::from).or(value.as_u64().map(i128::from))
}

/// What LLVM 22 puts in a note: maps are sorted, and floats lose precision where they fit 32 bits.
pub fn as_stored(value: &Value) -> Value {
    const NARROW: std::ops::RangeInclusive<f64> = f32::MIN_POSITIVE as f64..=f32::MAX as f64;
    match value {
        Value::Array(items) => items.iter().map(as_stored).collect(),
        Value::Map(entries) => {
            let mut sorted: Vec<_> = entries.iter().collect();
            sorted.sort_by(|(left, _), (right, _)| key_order(left, right));
            Value::Map(sorted.iter().map(|(key, value)| (as_stored(key), as_stored(value))).collect())
        }
        Value::F32(_) | Value::F64(_) => match value.as_f64().unwrap_or_default() {
            float if NARROW.contains(&float.abs()) => Value::F32(float as f32),
            float => Value::F64(float),
        },
        other => other.clone(),
    }
}

/// `operator<` of LLVM's `msgpack::DocNode`: by type, then by value.
fn key_order(left: &Value, right: &Value) -> Ordering {
    let rank = |key: &Value| match key {
        Value::Integer(_) => 0,
        Value::Nil => 1,
        Value::Boolean(_) => 2,
        Value::F32(_) | Value::F64(_) => 3,
        _ => 4,
    };
    let float = |key: &Value| key.as_f64().unwrap_or_default();
    (rank(left).cmp(&rank(right)))
        .then_with(|| left.as_slice().cmp(&right.as_slice()))
        .then_with(|| integer(left).cmp(&integer(right)))
        .then_with(|| left.as_bool().cmp(&right.as_bool()))
        .then_with(|| float(left).total_cmp(&float(right)))
}
