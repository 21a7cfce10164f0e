//! Writes a note as a metadata block.

use std::collections::BTreeSet;

use amdhsa_schemas::Format;
use rmpv::Value;

use crate::binary::note::Note;
use crate::binary::stored::StoredNote;
use crate::convert::document::{field, to_yaml};
use crate::convert::{self, Form, is_pal};
use crate::yaml::Dialect;

pub(super) struct Block {
    /// Without its dot.
    pub directive: &'static str,
    pub format: Format,
    pub yaml: String,
}

impl Block {
    /// With `kernels`, the entries of all others are left out.
    pub fn of(note: &Note, kernels: Option<&BTreeSet<String>>) -> Block {
        const V2: &str = "amd_amdgpu_hsa_metadata";
        let (directive, format, yaml) = match note {
            Note::Current(it) if is_pal(it) => ("amdgpu_pal_metadata", Format::Pal, to_yaml(it, Dialect::V3)),
            Note::Current(document) => {
                let narrowed = kernels.map(|kernels| only(kernels, document));
                ("amdgpu_metadata", Format::V3, to_yaml(narrowed.as_ref().unwrap_or(document), Dialect::V3))
            }
            Note::Runtime2016(document) => (V2, Format::V2, to_yaml(document, Dialect::V2)),
            Note::V2(yaml) => (V2, Format::V2, format!("{yaml}{}", if yaml.ends_with('\n') { "" } else { "\n" })),
        };
        // Text that ended the block would be read as directives.
        let end = format!(".end_{directive}");
        let yaml = if format == Format::V2 { yaml.replace(&end, &end.replace('_', "-")) } else { yaml };
        Block { directive, format, yaml }
    }
}

fn only(kernels: &BTreeSet<String>, document: &Value) -> Value {
    let is_kept = |entry: &&Value| {
        let symbol = field(entry, ".symbol").and_then(Value::as_str);
        symbol.and_then(|symbol| symbol.strip_suffix(".kd")).is_some_and(|kernel| kernels.contains(kernel))
    };
    let Some(entries) = document.as_map() else { return document.clone() };
    let narrow =
        |(key, value): &(Value, Value)| match value.as_array().filter(|_| key.as_str() == Some("amdhsa.kernels")) {
            Some(all) => (key.clone(), all.iter().filter(is_kept).cloned().collect()),
            None => (key.clone(), value.clone()),
        };
    Value::Map(entries.iter().map(narrow).collect())
}

/// Why its block does not assemble to the same bytes, if that is so.
pub(super) fn loss(note: &Note, stored: &StoredNote) -> Option<String> {
    match (note, stored) {
        (Note::Current(document), StoredNote::MessagePack(bytes)) => {
            let documents = std::slice::from_ref(document);
            let is_same = || convert::write(documents, Form::MessagePack).is_ok_and(|written| written == *bytes);
            match convert::check_writable(document, Form::Assembly) {
                Err(reason) => Some(format!("the note changes: {reason}")),
                Ok(()) => (!is_same()).then(|| "the note gets LLVM's order of keys and sizes of numbers".to_owned()),
            }
        }
        (_, StoredNote::PalRegisters(_)) => Some("the old PAL note becomes MessagePack".to_owned()),
        (_, StoredNote::Runtime2016 { .. }) => Some("the metadata of 2016 becomes that of code object V2".to_owned()),
        _ => None,
    }
}
