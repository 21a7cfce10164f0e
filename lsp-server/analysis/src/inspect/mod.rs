//! What `inspect` says about a source or a code object: the same for every generation of the format.

pub mod human;
mod json;
mod kernel;
pub(crate) mod table;

use std::path::Path;

use amdhsa_schemas::Format;
use kernel::FactsByName;
pub use kernel::KernelReport;
use rmpv::Value;

use crate::binary::OpenedObject;
use crate::convert::Metadata;
use crate::convert::document::{as_stored, field, to_yaml};
use crate::convert::v2::Converter;
use crate::yaml::Dialect;
use crate::{CodeObjectInput, FileId, Model, Options};

#[derive(Debug)]
pub struct Inspection {
    pub file: String,
    /// The code object's place in its file. Empty if it is the whole file.
    pub origin: String,
    pub target: Option<String>,
    pub code_object_version: Option<u8>,
    /// The documents of V3 and later, and PAL's.
    pub notes: Vec<Value>,
    pub kernels: Vec<KernelReport>,
}

/// `metadata` is that of `model`.
pub fn of_source(model: &Model, mut metadata: Metadata) -> Inspection {
    metadata.documents.iter_mut().for_each(|(_, document)| *document = as_stored(document));
    inspect(model, metadata, String::new())
}

pub fn of_code_object(opened: &OpenedObject<'_>) -> Inspection {
    inspect(&opened.analysis, opened.metadata(), opened.object.label())
}

/// As [`of_code_object`], but it reads all the code of a large one, to count the instructions of every kernel.
pub fn of_whole_code_object(opened: &OpenedObject<'_>) -> Inspection {
    let (mut inspection, counts) = (of_code_object(opened), opened.later_instruction_counts());
    for kernel in &mut inspection.kernels {
        kernel.facts.instructions = kernel.facts.instructions.or(counts.get(kernel.name()).copied());
    }
    inspection
}

fn inspect(model: &Model, metadata: Metadata, origin: String) -> Inspection {
    let (mut notes, mut kernels) = (Vec::new(), Vec::new());
    let mut facts = FactsByName::of(model);
    let headers = |name: &[u8]| metadata.headers.get(str::from_utf8(name).ok()?);
    for (format, document) in metadata.documents {
        if format != Format::V2 {
            kernels.extend(facts.reports(&document));
            notes.push(document);
        } else if let Ok(converted) = Converter::new(&metadata.target, &headers, false).document(&document) {
            // The headers may have supplied register counts that the V2 document lacks.
            kernels.extend(FactsByName::of(&analyse(&converted, model)).reports(&as_stored(&converted)));
        }
    }
    kernels.extend(model.stages().map(KernelReport::of_stage));
    let stated = || Some(field(notes.first()?, "amdhsa.target")?.as_str()?.to_owned());
    let target = metadata.target_id.or_else(stated);
    let file = model.sources().path(FileId::MAIN).display().to_string();
    Inspection { file, origin, target, code_object_version: metadata.code_object_version, notes, kernels }
}

fn analyse(document: &Value, original: &Model) -> Model {
    let mut input = CodeObjectInput { text: to_yaml(document, Dialect::V3), ..CodeObjectInput::default() };
    input.notes.push((0..input.text.len(), Format::V3));
    Model::of_code_object(Path::new(""), input, &Options { lds: original.options().lds, ..Options::default() })
}

impl Inspection {
    /// The processor, with its features.
    pub fn processor(&self) -> Option<&str> {
        self.target.as_deref().map(|id| id.rsplit_once("--").map_or(id, |(_, name)| name))
    }

    /// The file, and the code object's place in it.
    pub fn place(&self) -> String {
        match self.origin.as_str() {
            "" => self.file.clone(),
            origin => format!("{} ({origin})", self.file),
        }
    }
}
