//! Stored values as JSON.

use rmpv::Value;
use serde::ser::{Serialize, Serializer};

use super::document::writable;
use crate::yaml::Dialect;

/// A value as JSON. What that cannot spell, such as an infinite number, becomes null.
pub(crate) struct Json<'a>(pub &'a Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = |key: &Value| match key.as_slice() {
            Some(bytes) => String::from_utf8_lossy(bytes).into_owned(),
            None => writable(key).flow(Dialect::V3),
        };
        match self.0 {
            Value::Array(items) => serializer.collect_seq(items.iter().map(Json)),
            Value::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (name(key), Json(value)))),
            Value::String(text) => serializer.serialize_str(&String::from_utf8_lossy(text.as_bytes())),
            Value::F32(float) => serializer.serialize_f64((*float).into()),
            other => other.serialize(serializer),
        }
    }
}
