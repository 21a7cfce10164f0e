//! One code object of a binary: decodes its notes and has them analysed.

use std::path::Path;

use amdhsa_schemas::Format;
use rmpv::Value;

use super::fault::Fault;
use super::stored::{StoredNote, StoredObject, SymbolContents};
use super::{Problem, msgpack, place, render, runtime2016};
use crate::convert::Metadata;
use crate::convert::read::Reader;
use crate::convert::v2::HeaderFields;
use crate::model::LAST_JUDGE_OF_V2;
use crate::model::target::Target;
use crate::yaml::Tree;
use crate::{Analysis, Options, limits};
use amdhsa_syntax::words::printable;

#[derive(Clone, Copy, Debug)]
pub struct CodeObject<'a> {
    pub(super) stored: &'a StoredObject,
    /// Its place among the code objects of the file, from 1, if there are several.
    number: Option<usize>,
}

/// A code object with its notes decoded and checked.
pub struct OpenedObject<'a> {
    pub object: CodeObject<'a>,
    pub analysis: Analysis,
    notes: Vec<Note>,
    places: place::Places,
}

pub(super) enum Note {
    /// V3 or later, or PAL.
    Current(Value),
    V2(String),
    /// Under V2's keys.
    Runtime2016(Value),
}

impl<'a> CodeObject<'a> {
    pub(super) fn new(stored: &'a StoredObject, number: Option<usize>) -> Self {
        Self { stored, number }
    }

    /// Tells it from the others in its file. Empty if it is the whole file.
    pub fn label(&self) -> String {
        let processor = || self.target().processor_name().unwrap_or("processor not known");
        match (self.number, printable(&self.stored.origin).as_str()) {
            (None, origin) => origin.to_owned(),
            (Some(number), "") => format!("code object {number}, {}", processor()),
            (Some(number), origin) => format!("code object {number}, {origin}"),
        }
    }

    /// The target that its ELF header states.
    pub fn target(&self) -> Target {
        self.stored.header.as_ref().map(|header| header.target()).unwrap_or_default()
    }

    pub fn open(self, path: &Path, options: &Options) -> OpenedObject<'a> {
        self.open_with(Vec::new(), path, options)
    }

    pub(super) fn open_with(self, mut faults: Vec<Fault>, path: &Path, options: &Options) -> OpenedObject<'a> {
        let (mut notes, mut allowance) = (Vec::new(), limits::NOTE_VALUES);
        let all = &self.stored.notes;
        let bytes: usize = all.iter().map(StoredNote::size).sum();
        let fits = all.len() <= limits::DEFINITIONS && bytes <= limits::BLOCK_BYTES;
        faults.extend((!fits).then(Fault::too_many_notes));
        for stored in all.iter().filter(|_| fits) {
            match decode(stored, &mut allowance) {
                Ok(note) => notes.push(note),
                Err(fault) if faults.len() < limits::DIAGNOSTICS => faults.push(fault),
                Err(_) => break,
            }
        }
        // How the user assembles is of no account once the file is built.
        let options = Options { llvm: None, triple: None, ..options.clone() };
        let render::Page { input, places, report } = render::render(self, &notes, faults);
        let analysis = Analysis::of_code_object(path, input, report.into_findings(), &options);
        OpenedObject { object: self, analysis, notes, places }
    }
}

impl OpenedObject<'_> {
    pub fn problems(&self) -> Vec<Problem> {
        let diagnostics = self.analysis.diagnostics();
        let offsets: Vec<usize> = diagnostics.iter().map(|diagnostic| diagnostic.at.start).collect();
        let label = self.object.label();
        let places = self.places.describe(&self.analysis, &offsets);
        let problem = |(diagnostic, place): (crate::Diagnostic, String)| {
            let parts = [label.as_str(), &place, &diagnostic.message];
            let message = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
            Problem { rule: diagnostic.rule, severity: diagnostic.severity, message }
        };
        diagnostics.into_iter().zip(places).map(problem).collect()
    }

    /// Its notes as values. A V2 note that is not YAML is left out; [`Self::problems`] says why.
    pub fn metadata(&self) -> Metadata {
        let documents = self.notes.iter().filter_map(|note| match note {
            Note::Current(document) => Some((Format::V3, document.clone())),
            Note::Runtime2016(document) => Some((Format::V2, document.clone())),
            Note::V2(text) => Some((
                Format::V2,
                Reader::new(Format::V2, LAST_JUDGE_OF_V2).document(Tree::parse(text, LAST_JUDGE_OF_V2).root()?),
            )),
        });
        let headers = self.object.stored.symbols.iter().flatten().filter_map(|symbol| match &symbol.contents {
            SymbolContents::KernelCode(bytes) => Some((symbol.name.clone(), HeaderFields::decode(bytes))),
            _ => None,
        });
        let header = self.object.stored.header.as_ref();
        Metadata {
            target: self.analysis.target(),
            target_id: self.analysis.target().id(),
            doubt: None,
            code_object_version: header.and_then(|header| header.code_object_version()),
            documents: documents.collect(),
            headers: headers.collect(),
        }
    }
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
