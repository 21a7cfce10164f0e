//! One code object of a binary: has it disassembled and analysed.

use std::collections::BTreeSet;
use std::path::Path;

use amdhsa_schemas::Format;
use amdhsa_syntax::words::printable;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Problem;
use super::disassembly::{Comments, Disassembly, Extent, Page};
use super::fault::Fault;
use super::note::{self, Note};
use super::place::Places;
use super::stored::{StoredObject, StoredSymbol, SymbolContents};
use crate::convert::Metadata;
use crate::convert::read::Reader;
use crate::convert::v2::HeaderFields;
use crate::model::LAST_JUDGE_OF_V2;
use crate::model::target::Target;
use crate::yaml::Tree;
use crate::{Analysis, Diagnostic, FileId, Location, Options, Severity, features, limits};

#[derive(Clone, Copy, Debug)]
pub struct CodeObject<'a> {
    pub(super) stored: &'a StoredObject,
    /// Its place among the code objects of the file, from 1, if there are several.
    number: Option<usize>,
}

/// A code object with its notes decoded, and with those and the first part of its code checked.
pub struct OpenedObject<'a> {
    pub object: CodeObject<'a>,
    pub analysis: Analysis,
    notes: Vec<Note>,
    places: Places,
    parts: usize,
}

/// A code object as assembly.
pub struct Source {
    pub text: String,
    /// What assembling it does not give back.
    pub losses: Vec<String>,
    /// False if the code object has errors.
    pub is_sound: bool,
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
        self.stored.target()
    }

    /// The names of its kernels, by their descriptors.
    pub fn kernels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.stored.symbols.iter().flatten().filter_map(StoredSymbol::described)
    }

    pub fn open(self, path: &Path, options: &Options) -> OpenedObject<'a> {
        let mut faults = Vec::new();
        let notes = note::all(self.stored, &mut faults);
        let disassembly = self.part(0, None, &notes, &mut faults);
        let (analysis, places) = analyse(disassembly.page(&self.label(), &notes, &faults, None), path, options);
        OpenedObject { object: self, analysis, places, parts: disassembly.parts, notes }
    }

    /// Runs every rule on all of it.
    pub fn check(self, path: &Path, options: &Options) -> Vec<Problem> {
        let opened = self.open(path, options);
        let mut problems = opened.problems();
        let mut seen: FxHashSet<_> =
            problems.iter().filter(|_| opened.parts > 1).map(|it| it.message.clone()).collect();
        for (analysis, places) in opened.later_parts(path, options) {
            if problems.len() > limits::DIAGNOSTICS {
                break;
            }
            problems.extend(self.problems(&analysis, &places).into_iter().filter(|it| seen.insert(it.message.clone())));
        }
        problems
    }

    /// All of it, or the `kernels` and what they may use.
    pub fn disassemble(self, kernels: Option<&BTreeSet<String>>) -> Result<Source, String> {
        let mut faults = Vec::new();
        let notes = note::all(self.stored, &mut faults);
        let whole =
            Disassembly::new(self.stored, &notes, Extent { kernels, part: None }).map_err(|it| it.to_string())?;
        let (mut comments, mut errors) = (Comments::new(), BTreeSet::new());
        for part in 0..whole.parts {
            let alone = (whole.parts > 1).then(|| self.part(part, kernels, &notes, &mut Vec::new()));
            let page = alone.as_ref().unwrap_or(&whole).page("", &notes, &[], None);
            let (analysis, places) = analyse(page, Path::new(""), &Options::default());
            comments.extend(loaded_arguments(&analysis, &places));
            let problems = self.problems(&analysis, &places).into_iter();
            errors.extend(problems.filter(|it| it.severity == Severity::Error).map(|it| it.message));
        }
        let Page { input, mut losses, .. } = whole.page(&self.label(), &notes, &faults, Some(&comments));
        let is_sound = faults.is_empty() && errors.is_empty();
        losses.extend(faults.iter().map(|fault| format!("a note is left out: {}", fault.within(""))));
        losses.extend(errors.into_iter().map(|error| format!("the assembler may reject this: {error}")));
        Ok(Source { text: input.text, losses, is_sound })
    }

    /// As [`CodeObject::disassemble`] gives it, up to the first part of its code.
    pub(super) fn view(self, mut faults: Vec<Fault>, path: &Path, options: &Options) -> Analysis {
        let notes = note::all(self.stored, &mut faults);
        let disassembly = self.part(0, None, &notes, &mut faults);
        let (analysis, places) = analyse(disassembly.page("", &notes, &[], None), path, options);
        let comments = loaded_arguments(&analysis, &places);
        analyse(disassembly.page(&self.label(), &notes, &faults, Some(&comments)), path, options).0
    }

    fn part<'b>(
        &'b self,
        part: usize,
        kernels: Option<&'b BTreeSet<String>>,
        notes: &[Note],
        faults: &mut Vec<Fault>,
    ) -> Disassembly<'b> {
        Disassembly::new(self.stored, notes, Extent { kernels, part: Some(part) }).unwrap_or_else(|fault| {
            faults.push(fault);
            Disassembly::of_notes(self.stored)
        })
    }

    fn problems(&self, analysis: &Analysis, places: &Places) -> Vec<Problem> {
        let diagnostics = analysis.diagnostics();
        let offsets: Vec<usize> = diagnostics.iter().map(|diagnostic| diagnostic.at.start).collect();
        let (label, described) = (self.label(), places.describe(self.stored, analysis, &offsets));
        let problem = |(diagnostic, place): (Diagnostic, String)| {
            let parts = [label.as_str(), &place, &diagnostic.message];
            let mut message = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
            for label in &diagnostic.labels {
                let line = places.instruction(self.stored, analysis, label.at.start);
                message.extend(line.map(|line| format!("; {line}: {}", label.message)));
            }
            Problem { rule: diagnostic.rule, severity: diagnostic.severity, message }
        };
        diagnostics.into_iter().zip(described).map(problem).collect()
    }
}

fn analyse(Page { input, places, report, .. }: Page, path: &Path, options: &Options) -> (Analysis, Places) {
    // How the user assembles is of no account once the file is built.
    let options = Options { llvm: None, triple: None, ..options.clone() };
    (Analysis::of_code_object(path, input, report.into_findings(), &options), places)
}

fn loaded_arguments(analysis: &Analysis, places: &Places) -> Comments {
    let loads = analysis.descriptors().iter().flat_map(|descriptor| &descriptor.code.loads);
    let end = loads.map(|load| analysis.locate(load.span).end).max().unwrap_or(0);
    let hints = features::inlay_hints(analysis, Location { file: FileId::MAIN, start: 0, end });
    hints.into_iter().filter_map(|hint| Some((places.line_at(hint.offset)?.1, printable(&hint.label)))).collect()
}

impl OpenedObject<'_> {
    pub fn problems(&self) -> Vec<Problem> {
        self.object.problems(&self.analysis, &self.places)
    }

    /// The code that is too much for [`OpenedObject::analysis`], a part at a time.
    fn later_parts(&self, path: &Path, options: &Options) -> impl Iterator<Item = (Analysis, Places)> {
        (1..self.parts).map(move |part| {
            let disassembly = self.object.part(part, None, &self.notes, &mut Vec::new());
            analyse(disassembly.page("", &self.notes, &[], None), path, options)
        })
    }

    /// By name, for the kernels whose code lies in those parts.
    pub(crate) fn later_instruction_counts(&self) -> FxHashMap<String, u32> {
        let mut counts = FxHashMap::default();
        for (analysis, _) in self.later_parts(Path::new(""), self.analysis.options()) {
            counts.extend(analysis.kernels().filter_map(|it| Some((it.name()?.to_owned(), it.code()?.instructions?))));
        }
        counts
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
