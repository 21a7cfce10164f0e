//! The last step of a rewrite: it reads the edited files, and compares what the assembler meets with what it met.

use std::io;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::expand::{SymbolsAt, Traced};
use crate::text::Span;
use crate::{FileId, Host, Location, Model, TextEdit};

/// A file and its includes, with every statement that takes effect.
pub struct Program {
    pub model: Model,
    pub trace: Vec<Traced>,
}

/// A program before and after some edits.
pub struct Comparison {
    pub before: Program,
    pub after: Program,
}

/// One statement as the assembler meets it. A metadata block or a descriptor counts as one.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub text: &'a str,
    pub scope: SymbolsAt<'a>,
    pub traced: &'a Traced,
}

/// The first place at which the edits change more than they should.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    /// In the text before the edits.
    pub at: Location,
    /// The innermost macro call or repetition through which the assembler meets it.
    pub call: Option<Location>,
}

impl Comparison {
    /// Reads only the texts that `model` holds. There is none if the edits overlap.
    pub fn new(model: &Model, edits: &[TextEdit]) -> Option<Comparison> {
        Some(Comparison { before: Program::new(model, &[])?, after: Program::new(model, edits)? })
    }

    /// Requires the same number of statements, under like conditions, and no new fault. `is_expected` judges each
    /// pair of statements, changed or not.
    pub fn check(&self, mut is_expected: impl FnMut(Step<'_>, Step<'_>) -> bool) -> Result<(), Difference> {
        let (before, after) = (&self.before, &self.after);
        for (old, new) in before.trace.iter().zip(&after.trace) {
            if old.condition.is_certain() != new.condition.is_certain()
                || !is_expected(before.step(old), after.step(new))
            {
                return Err(before.difference_at(old.statement.span()));
            }
        }
        let first_unpaired = before.trace.get(after.trace.len()).or(before.trace.last());
        if before.trace.len() != after.trace.len() || after.model.faults().count() > before.model.faults().count() {
            return Err(before.difference_at(first_unpaired.map(|it| it.statement.span()).unwrap_or_default()));
        }
        Ok(())
    }
}

impl Program {
    fn new(model: &Model, edits: &[TextEdit]) -> Option<Program> {
        let sources = model.sources();
        let edited = |file: FileId| {
            let own = edits.iter().filter(|edit| edit.at.file == file);
            Some((sources.path(file), Arc::new(TextEdit::apply_all(own, &sources.whole(file))?)))
        };
        let files = Files(sources.files().map(edited).collect::<Option<_>>()?);
        let main = sources.path(FileId::MAIN);
        let (model, trace) = Model::traced(main, files.0.get(main)?.clone(), model.options(), &files);
        Some(Program { model, trace })
    }

    pub fn step<'a>(&'a self, traced: &'a Traced) -> Step<'a> {
        Step { text: traced.statement.text(), scope: self.model.symbols().at(traced.time), traced }
    }

    pub fn difference_at(&self, span: Span) -> Difference {
        let mut calls =
            self.model.sources().expansions(span).filter(|it| it.kind != crate::text::ExpansionKind::Include);
        Difference { at: self.model.locate(span), call: calls.next().map(|it| self.model.locate(it.call)) }
    }
}

struct Files<'a>(FxHashMap<&'a Path, Arc<String>>);

impl Host for Files<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<String>> {
        self.0.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn lends_all_cores(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    /// The text at the first difference that replacing `old` in the include makes.
    fn difference(old: &str, new: &str) -> Option<String> {
        const INCLUDE: &str = "; note\n.set on, 1\n.macro m\ns_nop 1\n.endm\n";
        let text = ".amdhsa_code_object_version 5\n.include \"a.inc\"\n.if on\nm\n.endif\ns_endpgm\n".to_owned();
        let model = Model::new(Path::new("k.s"), text, &Options::default(), &[("a.inc", INCLUDE)]);
        let (file, start) = (model.sources().files().nth(1).unwrap(), INCLUDE.find(old).unwrap());
        let edit = TextEdit { at: Location { file, start, end: start + old.len() }, text: new.to_owned() };
        let is_expected = |old: Step<'_>, new: Step<'_>| old.text == new.text || old.text.starts_with(".set");
        let found = Comparison::new(&model, &[edit]).unwrap().check(is_expected).err()?;
        Some(model.sources().slice(found.at).trim().to_owned())
    }

    #[test]
    fn only_what_the_assembler_meets_counts() {
        assert_eq!(difference("note", "remark"), None);
        assert_eq!(difference("on, 1", "on, 2"), None);
        for (old, new) in [("nop 1", "nop 2"), ("on, 1", "on, 0"), ("on, 1", "other, 1"), ("macro m", "macro n")] {
            assert_eq!(difference(old, new).as_deref(), Some("s_nop 1"), "{new}");
        }
    }
}
