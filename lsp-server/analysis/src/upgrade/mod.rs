//! Rewrites a code object V2 source as V5, and leaves its instructions and comments alone.

mod block;
mod comments;
mod descriptor;
mod header;
mod rewrite;
mod statements;
mod verify;

use amdhsa_schemas::{Format, Processor, top_level_directive};
use rustc_hash::FxHashMap;

use crate::asm::Statements;
use crate::edit::Editor;
use crate::model::target::Target;
use crate::{FileId, Language, Model, TextEdit};
use rewrite::Rewriter;

#[derive(Debug, Default)]
pub struct Upgrade {
    /// Of the main file: sorted, disjoint, and with its line ends.
    pub edits: Vec<TextEdit>,
    /// What could not be carried over, or had to be assumed.
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub offset: usize,
    pub message: String,
}

/// Whether the assembler meets anything of V2 in the file or its includes.
pub fn is_v2(model: &Model) -> bool {
    let assembly = model.assembly();
    model.language() != Language::CodeObject
        && (model.blocks().iter().any(|block| block.format == Format::V2)
            || !assembly.kernel_codes.is_empty()
            || assembly.directives.iter().any(|it| it.directive.v2))
}

/// Fails, with the place and the reason, where no faithful rewrite exists.
pub fn upgrade(model: &Model) -> Result<Upgrade, Remark> {
    let text = &*model.sources().whole(FileId::MAIN);
    let is_assembly = model.language().is_assembly();
    if model.language() == Language::Json {
        return Err(Remark { offset: 0, message: "use `convert --to json` to give JSON the keys of V5".into() });
    }
    if model.os() != amdhsa_schemas::Os::Amdhsa {
        let message = format!("this file is for `{}`, and only `amdhsa` has a code object V5", model.os().name());
        return Err(Remark { offset: 0, message });
    }
    let (source, statements);
    if is_assembly {
        let written = Statements::new(text).preprocessed(model.language() == Language::PreprocessedAssembly);
        source = statements::uncomment(written);
        statements = statements::items(written, &source.code);
    } else {
        (source, statements) = (statements::Uncommented { code: text.to_owned(), comments: Vec::new() }, Vec::new());
    }
    let context = Context::new(model);
    let rewriter =
        Rewriter { text, source: &source, statements: &statements, context: &context, upgrade: <_>::default() };
    let mut upgrade = if is_assembly { rewriter.assembly() } else { rewriter.document() }?;
    if let Some([_, inner]) = upgrade.edits.array_windows().find(|[one, next]| one.at.end > next.at.start) {
        return Err(Remark { offset: inner.at.start, message: "this lies inside a block that is not ended".into() });
    }
    verify::verify(model, &upgrade.edits)?;
    upgrade.remarks.extend(context.remarks_on_includes());
    upgrade.remarks.sort_by_key(|remark| remark.offset);
    upgrade.remarks.dedup();
    Ok(upgrade)
}

/// Whether an assembly text has anything of V2, even where the assembler would pass over it.
pub fn is_written_for_v2(text: &str) -> bool {
    let is_of_v2 = |word: &str| is_v2_directive(word) || rewrite::SYMBOLS.iter().any(|(old, _)| *old == word);
    Statements::new(text).any(|statement| statement.code().any(|token| is_of_v2(token.text)))
}

fn is_v2_directive(word: &str) -> bool {
    top_level_directive(word).is_some_and(|directive| directive.v2)
}

impl Upgrade {
    /// The new text, given the one that was analysed.
    pub fn apply(&self, text: &str) -> String {
        TextEdit::apply_all(&self.edits, text).unwrap_or_else(|| text.to_owned())
    }

    /// For an editor, which has no other place for the remarks than the top of the file.
    pub fn with_remarks_as_comments(mut self, model: &Model) -> Vec<TextEdit> {
        let mark = if model.language().is_assembly() { "//" } else { "#" };
        let text: String = self.remarks.iter().map(|it| format!("{mark} Upgrade: {}.\n", it.message)).collect();
        let comments = Editor::new(model).replace_at(rewrite::in_main(0..0), &text);
        match self.edits.first_mut() {
            Some(first) if first.at.start == 0 => first.text.insert_str(0, &comments.text),
            _ if text.is_empty() => {}
            _ => self.edits.insert(0, comments),
        }
        self.edits
    }
}

/// What the assembler's view adds to the text as written.
struct Context<'a> {
    model: &'a Model,
    /// The value of the header field at each offset, if every expansion gives it the same.
    field_values: FxHashMap<usize, Option<i64>>,
}

impl<'a> Context<'a> {
    fn new(model: &'a Model) -> Self {
        let mut field_values = FxHashMap::default();
        for setting in model.assembly().kernel_codes.iter().flat_map(|header| header.settings.iter()) {
            let at = model.locate(setting.name_span);
            if at.file == FileId::MAIN {
                field_values.entry(at.start).or_insert(setting.value).take_if(|value| Some(*value) != setting.value);
            }
        }
        Self { model, field_values }
    }

    /// The target where the file names `processor`. The flags win.
    fn target(&self, processor: Option<&'static Processor>) -> Target {
        let options = self.model.options();
        let flagged = Target::resolve(options.mcpu.as_deref(), &options.mattr, None);
        Target { processor: flagged.processor.or(processor).or(self.model.target().processor), ..flagged }
    }

    fn is_include(&self) -> bool {
        self.model.language() == Language::AssemblyFragment
    }

    fn remarks_on_includes(&self) -> Vec<Remark> {
        let (model, assembly) = (self.model, self.model.assembly());
        let remark = |file: FileId| {
            let include = assembly.includes.iter().find(|include| include.file == Some(file));
            let at = include.map(|include| model.locate(include.span)).filter(|at| at.file == FileId::MAIN);
            let name = crate::diagnostic::quoted(&model.sources().path(file).to_string_lossy());
            Remark {
                offset: at.map_or(0, |at| at.start),
                message: format!("the include {name} is still V2; upgrade it too"),
            }
        };
        let sources = model.sources();
        sources.files().skip(1).filter(|&file| is_written_for_v2(&sources.whole(file))).map(remark).collect()
    }
}

#[cfg(test)]
mod tests;
