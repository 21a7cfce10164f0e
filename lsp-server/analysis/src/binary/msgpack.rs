//! Decodes a MessagePack note, and refuses what LLVM's own reader cannot take.

use rmp::Marker;
use rmpv::Value;
use rmpv::decode::read_value_with_max_depth;

use super::cursor::Cursor;
use super::fault::Fault;
use crate::limits;

/// `allowance` is the number of values that the code object's notes may still hold.
pub(super) fn decode(mut bytes: &[u8], allowance: &mut usize) -> Result<Value, Fault> {
    // A byte can become a value of 40, so the values are counted before any is built.
    count_values(bytes, allowance)?;
    // rmpv counts two steps for each collection and three for a string.
    let document = read_value_with_max_depth(&mut bytes, 2 * limits::NESTING + 3)
        .map_err(|_| Fault::OverLimit(format!("the note is nested beyond the limit of {} levels", limits::NESTING)))?;
    if !document.is_map() {
        return Err(Fault::malformed("the MessagePack note is not a map"));
    }
    if has_collection_as_key(&document) {
        return Err(Fault::malformed("the MessagePack note has a list or a map as a key"));
    }
    Ok(document)
}

fn count_values(bytes: &[u8], allowance: &mut usize) -> Result<(), Fault> {
    let mut cursor = Cursor::at(bytes, 0);
    let mut expected = 1_u64;
    while expected > 0 {
        let start = cursor.position();
        if bytes.get(start).is_some_and(|byte| is_foreign(Marker::from_u8(*byte))) {
            return Err(Fault::Malformed(format!(
                "the MessagePack note has a binary, extension or invalid value at byte offset {start}"
            )));
        }
        let children = skip_value(&mut cursor).ok_or_else(|| {
            Fault::Malformed(format!("the MessagePack note is cut short: a value is missing at byte offset {start}"))
        })?;
        expected = (expected - 1).saturating_add(children);
        *allowance = allowance.checked_sub(1).ok_or_else(Fault::too_many_values)?;
    }
    Ok(())
}

fn is_foreign(marker: Marker) -> bool {
    use Marker::*;
    matches!(marker, Reserved | Bin8 | Bin16 | Bin32 | Ext8 | Ext16 | Ext32)
        || matches!(marker, FixExt1 | FixExt2 | FixExt4 | FixExt8 | FixExt16)
}

/// Steps over a scalar, or over the head of a collection, and returns the number of values inside.
fn skip_value(cursor: &mut Cursor<'_>) -> Option<u64> {
    let marker = Marker::from_u8(cursor.u8()?);
    let mut length = |width: u64| Some(cursor.take(width)?.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)));
    let (payload, children) = match marker {
        Marker::U8 | Marker::I8 => (1, 0),
        Marker::U16 | Marker::I16 => (2, 0),
        Marker::U32 | Marker::I32 | Marker::F32 => (4, 0),
        Marker::U64 | Marker::I64 | Marker::F64 => (8, 0),
        Marker::FixStr(bytes) => (bytes.into(), 0),
        Marker::Str8 => (length(1)?, 0),
        Marker::Str16 => (length(2)?, 0),
        Marker::Str32 => (length(4)?, 0),
        Marker::FixArray(items) => (0, items.into()),
        Marker::Array16 => (0, length(2)?),
        Marker::Array32 => (0, length(4)?),
        Marker::FixMap(entries) => (0, 2 * u64::from(entries)),
        Marker::Map16 => (0, 2 * length(2)?),
        Marker::Map32 => (0, 2 * length(4)?),
        _ => (0, 0),
    };
    cursor.take(payload).map(|_| children)
}

fn has_collection_as_key(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_collection_as_key),
        Value::Map(entries) => {
            entries.iter().any(|(key, value)| key.is_array() || key.is_map() || has_collection_as_key(value))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(bytes: &[u8]) -> String {
        decode(bytes, &mut 1000).unwrap_err().to_string()
    }

    #[test]
    fn every_width_of_every_type_is_counted_exactly() {
        let mut values = vec![Value::Nil, true.into(), 1.5_f32.into(), 1.5_f64.into()];
        values.extend([3, 7, 15, 31, 62].into_iter().flat_map(|bits| [1_i64 << bits, -1 << bits].map(Value::from)));
        for length in [0, 20, 200, 70_000] {
            values.push("x".repeat(length).into());
            values.push(vec![Value::Nil; length].into());
            values.push(Value::Map(vec![(1.into(), 2.into()); length]));
        }
        let document = Value::Map(vec![("k".into(), values.into())]);
        let mut allowance = 3 + 4 + 10 + 12 + 3 * 70_220;
        assert_eq!(decode(&rmp_serde::to_vec(&document).unwrap(), &mut allowance), Ok(document));
        assert_eq!(allowance, 0);
    }

    #[test]
    fn a_false_length_allocates_nothing() {
        assert!(fault(b"\x81\xa1k\xdd\xff\xff\xff\xff").ends_with("missing at byte offset 8"));
        assert!(fault(b"\x81\xa1k\xdb\xff\xff\xff\xff").ends_with("missing at byte offset 3"));
    }

    #[test]
    fn what_llvm_cannot_read_is_refused() {
        assert!(fault(b"\x81\xa1k\xc4\x01x").contains("binary"));
        assert!(fault(b"\x81\x90\x01").contains("as a key"));
        assert!(fault(b"\x90").contains("not a map"));
        assert!(fault(&[[0x91; 900].as_slice(), b"\x01"].concat()).contains("nested beyond"));
        assert!(fault(&[b"\xdc\x07\xd0".as_slice(), &[0; 2000]].concat()).contains("limit"));
    }
}
