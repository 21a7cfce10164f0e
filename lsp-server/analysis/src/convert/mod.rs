//! Metadata as plain values, whatever it came from, and the forms that it can be written in.

pub(crate) mod document;
mod json;
pub(crate) mod read;
pub(crate) mod v2;
mod write;

use amdhsa_schemas::Format;
pub(crate) use json::Json;
use rmpv::Value;
use rustc_hash::FxHashMap;
pub use write::{Form, write};
pub(crate) use write::{check_writable, is_pal};

use crate::model::target::Target;
use crate::{Location, Model};
use read::Reader;
use v2::{Converter, HeaderFields};

/// The metadata of one source or code object.
#[derive(Debug, Default)]
pub struct Metadata {
    pub target: Target,
    pub target_id: Option<String>,
    pub code_object_version: Option<u8>,
    /// The first part whose value is not known, and why. Such values are nil.
    pub doubt: Option<(Location, &'static str)>,
    /// One for each block or note.
    pub(crate) documents: Vec<(Format, Value)>,
    /// The headers of V2 kernels, by name.
    pub(crate) headers: FxHashMap<String, HeaderFields>,
}

impl Metadata {
    /// What the assembler would store. A macro that nothing calls adds nothing.
    pub fn of_source(model: &Model) -> Metadata {
        const CONDITIONAL: &str = "this block is under a condition that cannot be decided";
        const UNKNOWN: &str = "this value is not known";
        let target = model.target();
        let code_object_version = model.code_object_version();
        let mut metadata = Metadata { target, target_id: target.id(), code_object_version, ..Metadata::default() };
        for block in model.blocks().iter().filter(|block| !block.condition.is_uncalled()) {
            let format = block.format;
            let mut reader = Reader::new(format, block.llvm);
            metadata.documents.extend(block.root().map(|root| (format, reader.document(root))));
            let begin = block.begin.unwrap_or(block.span);
            let doubt = ((!block.condition.is_certain()).then_some((begin, CONDITIONAL)))
                .or(reader.unknown.or(block.root().is_none().then_some(begin)).map(|span| (span, UNKNOWN)));
            metadata.doubt = metadata.doubt.or(doubt.map(|(span, why)| (model.locate(span), why)));
        }
        for header in model.assembly().kernel_codes.iter().filter(|header| !header.condition.is_uncalled()) {
            let mut code = HeaderFields::defaults(&target);
            header.settings.iter().for_each(|setting| code.set(&setting.name, setting.value));
            metadata.headers.insert(header.name.to_string(), code);
        }
        if !metadata.documents.is_empty() && metadata.documents.iter().all(|(format, _)| *format == Format::V2) {
            metadata.code_object_version = Some(2);
        }
        metadata
    }

    /// Every document with the keys of V3 and later, and what that dropped or assumed.
    pub fn into_current(self) -> Result<(Vec<Value>, Vec<String>), String> {
        let headers = |name: &[u8]| self.headers.get(str::from_utf8(name).ok()?);
        let (mut documents, mut remarks) = (Vec::new(), Vec::new());
        for (format, document) in self.documents {
            if format != Format::V2 {
                documents.push(document);
                continue;
            }
            let mut converter = Converter::new(&self.target, &headers, true);
            documents.push(converter.document(&document)?);
            let kernels = document::items(&document, "Kernels");
            remarks.extend(converter.remarks.iter().map(|(index, remark)| {
                let name = kernels.get(*index).and_then(|kernel| document::field(kernel, "Name")?.as_str());
                format!("kernel {}: {remark}", crate::diagnostic::quoted(name.unwrap_or_default()))
            }));
        }
        Ok((documents, remarks))
    }
}
