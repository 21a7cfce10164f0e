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
use crate::{CodeObjectInput, FileId, Model, Options, limits};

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

pub fn demangle(name: &str) -> Option<String> {
    /// Substitutions let a short name stand for a text of any length.
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if self.0.len() > limits::DEMANGLED_BYTES { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    let mangled = Some(name).filter(|name| name.starts_with("_Z") && name.len() <= limits::DEMANGLED_BYTES)?;
    let mut demangled = Bounded(String::new());
    let symbol = cpp_demangle::Symbol::new(mangled).ok()?;
    symbol.structured_demangle(&mut demangled, &Default::default()).ok()?;
    Some(demangled.0)
}

#[cfg(test)]
mod tests {
    use super::demangle;

    #[test]
    fn only_mangled_names_are_demangled() {
        assert_eq!(demangle("_ZN2ns5scaleEPfi").as_deref(), Some("ns::scale(float*, int)"));
        assert_eq!([demangle("f"), demangle("_Z"), demangle("_Z99x")], [None, None, None]);
    }

    #[test]
    fn names_that_explode_or_nest_without_end_stay_mangled() {
        let doubling: String = ('0'..='9').chain('A'..='Z').map(|last| format!("S_IS{last}_S{last}_E")).collect();
        assert_eq!(demangle(&format!("_Z1f1AIiiE{doubling}")), None);
        assert_eq!(demangle(&format!("_Z1f{}i", "P".repeat(10_000))), None);
    }
}
