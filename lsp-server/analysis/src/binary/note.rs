//! The notes of a code object, decoded.

use rmpv::Value;

use super::fault::Fault;
use super::stored::{StoredNote, StoredObject};
use super::{msgpack, runtime2016};
use crate::limits;

pub(super) enum Note {
    /// V3 or later, or PAL.
    Current(Value),
    V2(String),
    /// Under V2's keys.
    Runtime2016(Value),
}

/// Those that can be decoded. Why the others cannot is added to `faults`.
pub(super) fn all(object: &StoredObject, faults: &mut Vec<Fault>) -> Vec<Note> {
    let (mut notes, mut allowance) = (Vec::new(), limits::NOTE_VALUES);
    let bytes: usize = object.notes.iter().map(StoredNote::size).sum();
    let fits = object.notes.len() <= limits::DEFINITIONS && bytes <= limits::BLOCK_BYTES;
    faults.extend((!fits).then(Fault::too_many_notes));
    for stored in object.notes.iter().filter(|_| fits) {
        match decode(stored, &mut allowance) {
            Ok(note) => notes.push(note),
            Err(fault) if faults.len() < limits::DIAGNOSTICS => faults.push(fault),
            Err(_) => break,
        }
    }
    notes
}

fn decode(note: &StoredNote, allowance: &mut usize) -> Result<Note, Fault> {
    Ok(match note {
        StoredNote::MessagePack(bytes) => Note::Current(msgpack::decode(bytes, allowance)?),
        StoredNote::V2(bytes) => Note::V2(String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()),
        StoredNote::PalRegisters(bytes) => Note::Current(pal_registers(bytes, allowance)?),
        StoredNote::Runtime2016 { bytes, offset, in_section } => {
            Note::Runtime2016(runtime2016::decode(bytes, *offset, *in_section, allowance)?)
        }
    })
}

/// The document that LLVM makes of old PAL metadata (`setFromLegacyBlob`).
fn pal_registers(bytes: &[u8], allowance: &mut usize) -> Result<Value, Fault> {
    let (words, rest) = bytes.as_chunks();
    let (pairs, odd) = words.as_chunks();
    if !rest.is_empty() || !odd.is_empty() {
        return Err(Fault::malformed("the PAL note is cut short inside a register"));
    }
    *allowance = allowance.checked_sub(words.len()).ok_or_else(Fault::too_many_values)?;
    let number = |word| Value::from(u32::from_le_bytes(word));
    let registers = pairs.iter().map(|&[register, value]| (number(register), number(value))).collect();
    let pipeline = Value::Map(vec![(".registers".into(), Value::Map(registers))]);
    Ok(Value::Map(vec![("amdpal.pipelines".into(), vec![pipeline].into())]))
}
