//! Builds the model of a code object from its disassembly.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use amdhsa_schemas::Format;
use amdhsa_syntax::fault::Faults;
use amdhsa_syntax::text::FileId;

use super::check_code;
use crate::expand::{self, Symbol};
use crate::target::Target;
use crate::{Descriptor, Language, Model, Options};

/// A code object, shown as assembly so that its parts have spans. Only the code is read from that text: the notes,
/// descriptors and symbols may hold what no assembler would take.
#[derive(Debug, Default)]
pub struct CodeObjectInput {
    pub text: String,
    /// The YAML document of each note.
    pub notes: Vec<(Range<usize>, Format)>,
    pub descriptors: Vec<Descriptor>,
    /// `None` if there is no symbol table, as for a bare note.
    pub symbols: Option<Vec<Symbol>>,
    pub target_id: Option<String>,
    pub code_object_version: Option<u8>,
}

impl Model {
    pub fn of_code_object(path: &Path, input: CodeObjectInput, options: &Options) -> Model {
        let (bytes, mut report) = (input.text.len(), Faults::default());
        let mut model = Model::empty(path, input.text.into(), Language::CodeObject, options);
        for (range, format) in input.notes {
            let block = model.parse_document(range, format, &mut report);
            Arc::make_mut(&mut model.blocks).push(block);
        }
        model.is_relevant = true;
        model.code_object_version = input.code_object_version;
        model.target = match input.target_id {
            Some(id) => Target::resolve(None, &[], Some(&id)),
            None => model.find_target(),
        };
        model.assembly.symbols.target = model.target;
        if input.symbols.is_some() {
            let text = model.sources.mapped(FileId::MAIN, Default::default());
            expand::read(&mut model.sources, &mut model.assembly, text, model.language, &Options::default(), &[]);
            model.assembly.keep_only_code();
        }
        model.assembly.descriptors = input.descriptors.into();
        model.assembly.is_incomplete = input.symbols.is_none();
        input.symbols.into_iter().flatten().for_each(|symbol| model.assembly.symbols.add_stored(symbol));
        let workers = model.workers(&[]);
        model.routines = check_code(&mut model.assembly, bytes, Default::default(), workers, &[]);
        model.finish(report)
    }
}
