//! Decodes a MessagePack note, and refuses what LLVM's own reader cannot take.

use rmpv::Value;
use rmpv::decode::{Error, read_value_with_max_depth};

use super::fault::Fault;
use crate::limits;

pub(super) fn decode(bytes: &[u8]) -> Result<Value, Fault> {
    if bytes.len() > limits::NOTE_BYTES {
        return Err(Fault::OverLimit(format!(
            "a note of {} bytes is above the limit of {} MiB",
            bytes.len(),
            limits::NOTE_BYTES >> 20
        )));
    }
    let mut rest = bytes;
    // rmpv counts two steps for each collection and three for a string.
    let result = read_value_with_max_depth(&mut rest, 2 * limits::NOTE_DEPTH + 3);
    let position = bytes.len() - rest.len();
    let document = result.map_err(|error| match error {
        Error::DepthLimitExceeded => Fault::OverLimit(format!(
            "the note is nested beyond the limit of {} levels, at byte {position}",
            limits::NOTE_DEPTH
        )),
        _ => Fault::Malformed(format!("the MessagePack note is cut short: it ends at byte {position}, inside a value")),
    })?;
    if !document.is_map() {
        return Err(Fault::malformed("the MessagePack note is not a map"));
    }
    let mut allowance = limits::NOTE_VALUES;
    check_values(&document, &mut allowance)?;
    Ok(document)
}

fn check_values(value: &Value, allowance: &mut usize) -> Result<(), Fault> {
    *allowance = allowance.checked_sub(1).ok_or_else(|| {
        let limit = limits::NOTE_VALUES;
        Fault::OverLimit(format!("the note holds more than the limit of {limit} values"))
    })?;
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| check_values(item, allowance)),
        Value::Map(entries) => entries.iter().try_for_each(|(key, value)| {
            if key.is_array() || key.is_map() {
                return Err(Fault::malformed("the note has a list or a map as a key"));
            }
            check_values(key, allowance)?;
            check_values(value, allowance)
        }),
        Value::Binary(_) | Value::Ext(..) => {
            Err(Fault::malformed("the note holds a MessagePack binary or extension value, which metadata cannot have"))
        }
        _ => Ok(()),
    }
}
