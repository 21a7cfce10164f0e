//! Offers AMDGPU directives, the lines of a descriptor, and the operands of both.

use std::ops::Range;

use amdhsa_schemas::{Directive, Format, TopLevelDirective, directives, kernel_code_fields, top_level_directives};

use super::snippet::Snippet;
use super::{templates, values};
use crate::features::context::{
    Region, Role, Statement, Word, WrittenDescriptor, head_of, is_amdgpu_instruction, line_ending,
};
use crate::features::{Completion, CompletionKind, markdown};
use crate::{FileId, Model};

/// How far to look for the label of a kernel, and for signs of another architecture.
const NEARBY_LINES: usize = 1_000;
/// A directive that takes more values than this has none offered.
const MOST_VALUES: u64 = 4;

struct Cursor<'a> {
    model: &'a Model,
    offset: usize,
    statement: Statement<'a>,
    /// The word at the cursor, which may be empty.
    word: Word<'a>,
}

pub(super) fn offers(model: &Model, region: Region, offset: usize) -> Option<Vec<Completion>> {
    let statement = Statement::of(model.sources().line_at(FileId::MAIN, offset));
    statement.comment.is_none_or(|comment| offset <= comment).then_some(())?;
    let is_at_start =
        statement.end == statement.line.start || statement.words.last().is_some_and(|it| it.role == Role::Label);
    let blank = Word { text: "", start: offset, role: if is_at_start { Role::Head } else { Role::Operand } };
    let cursor = Cursor { model, offset, word: statement.word_at(offset).unwrap_or(blank), statement };
    let is_first = matches!(cursor.word.role, Role::Head | Role::Assigned);
    Some(match region {
        Region::Code if !model.is_relevant() && !cursor.asks_for_amdgpu() => return None,
        Region::Code if is_first => cursor.top_level()?,
        Region::Code => cursor.top_level_operands()?,
        Region::Descriptor(start) if is_first => cursor.descriptor_directives(&WrittenDescriptor::at(model, start)),
        Region::Descriptor(start) => cursor.descriptor_values(&WrittenDescriptor::at(model, start))?,
        Region::KernelCode(start) if is_first => cursor.kernel_code_fields(&WrittenDescriptor::at(model, start)),
        Region::Metadata(format) if is_first && cursor.word.text.starts_with(".e") => {
            cursor.end_of(block_name(format)).into_iter().collect()
        }
        _ => return None,
    })
}

impl Cursor<'_> {
    /// Whether a file that has no AMDGPU directive is getting its first.
    fn asks_for_amdgpu(&self) -> bool {
        let sources = self.model.sources();
        let above = sources.lines_up(FileId::MAIN, self.offset).take(NEARBY_LINES);
        let lines = above.chain(sources.lines_down(FileId::MAIN, self.offset).take(NEARBY_LINES));
        let heads = lines.filter_map(|line| Statement::of(line).head()).map(|head| head.text);
        let mut instructions = heads.filter(|head| head.starts_with(char::is_alphabetic)).peekable();
        self.statement.head().is_some_and(|head| head.text.starts_with(".amd"))
            && (instructions.peek().is_none() || instructions.any(is_amdgpu_instruction))
    }

    fn top_level(&self) -> Option<Vec<Completion>> {
        (self.word.role == Role::Head && self.word.text.bytes().next().is_none_or(|first| first == b'.'))
            .then_some(())?;
        let (llvm, is_v2) = (self.model.options().llvm_version(), crate::upgrade::is_v2(self.model));
        let is_usable = |it: &&TopLevelDirective| it.since_llvm <= llvm && (llvm <= it.until_llvm || is_v2);
        let offer = |directive: &TopLevelDirective| {
            let is_alone = self.statement.end <= self.word.range().end;
            let (kind, snippet) = match directive.end.as_deref().filter(|_| is_alone) {
                Some(end) => (CompletionKind::Snippet, self.block(&directive.name, end)),
                None if is_alone => (CompletionKind::Directive, Snippet::of(&format!("{} ", directive.name))),
                None => (CompletionKind::Directive, Snippet::of(&directive.name)),
            };
            let offer = Completion::new(&directive.name, kind, self.word.range(), snippet);
            let suggests_next = is_alone && (directive.name == ".amdgcn_target" || !directive.values.is_empty());
            Completion { suggests_next, ..offer.documented(markdown::top_level(directive)) }
        };
        Some(top_level_directives().iter().filter(is_usable).map(offer).collect())
    }

    fn block(&self, name: &str, end: &str) -> Snippet {
        let (ending, line) = (line_ending(self.model, self.offset), self.statement.line);
        let own_line = format!("{ending}{}", line.text.get(..line.indent()).unwrap_or_default());
        let mut snippet = Snippet::of(name);
        if let Some(format) = [Format::V3, Format::V2].into_iter().find(|format| block_name(*format) == name) {
            snippet.text(&format!("{ending}---{ending}"));
            templates::document(self.model, format).write(&mut snippet, templates::Style::Block, ending);
            snippet.text(&format!("{ending}..."));
        } else if name == ".amdhsa_kernel" {
            snippet.text(" ").name(self.undescribed_kernel().unwrap_or("kernel"));
            for (directive, value) in directives().iter().filter_map(|it| Some((it, self.first_value(it)?))) {
                snippet.text(&format!("{own_line}  {} ", directive.name)).stop(value);
            }
        } else {
            snippet.text(&own_line).cursor();
        }
        snippet.text(&own_line).text(end);
        snippet
    }

    /// What a new descriptor says for a directive, if anything.
    fn first_value(&self, directive: &Directive) -> Option<&'static str> {
        let target = self.model.target();
        let is_everywhere = directive.processors == Default::default();
        target.processor.map_or(is_everywhere, |processor| directive.is_available_on(processor)).then_some(())?;
        match directive.short_name() {
            "user_sgpr_kernarg_segment_ptr" => Some("1"),
            "wavefront_size32" => Some(if target.default_wavefront_size() == Some(32) { "1" } else { "0" }),
            "next_free_sgpr" => Some("16"),
            _ => directive.is_required().then_some("8"),
        }
    }

    /// The nearest exported name above that has no descriptor.
    fn undescribed_kernel(&self) -> Option<&str> {
        let lines = self.model.sources().lines_up(FileId::MAIN, self.offset).take(NEARBY_LINES);
        let exporting = lines.filter(|line| matches!(head_of(line.text), ".globl" | ".global"));
        let mut names = exporting.filter_map(|line| Some(Statement::of(line).words.last()?.text));
        names.find(|name| self.model.links().descriptors_named(name).is_empty())
    }

    fn top_level_operands(&self) -> Option<Vec<Completion>> {
        let head = self.statement.head()?;
        let (directive, range) = (amdhsa_schemas::top_level_directive(head.text)?, self.operands(head)?);
        let offer = |label: &str, kind, text: &str| Completion::new(label, kind, range.clone(), Snippet::of(text));
        let quote = if self.statement.text(range.clone()).starts_with('"') { "\"" } else { "" };
        Some(match head.text {
            ".amdgcn_target" | ".amd_amdgpu_isa" => values::targets(self.model, |id| Completion {
                filter: format!("{quote}{id}"),
                ..offer(id, CompletionKind::Value, &format!("\"{id}\""))
            }),
            ".amdhsa_kernel" => {
                self.undescribed_kernel().map(|name| offer(name, CompletionKind::Symbol, name)).into_iter().collect()
            }
            _ => {
                let values = directive.values.iter().filter(|(_, since)| *since <= self.model.options().llvm_version());
                values.map(|(value, _)| value.to_string()).map(|it| offer(&it, CompletionKind::Value, &it)).collect()
            }
        })
    }

    /// Where the operands of `head` lie, if the cursor is among them or they are yet to come.
    fn operands(&self, head: Word<'_>) -> Option<Range<usize>> {
        let range = self.statement.operands_after(head);
        let range = if range.is_empty() { self.offset..self.offset } else { range };
        (head.range().end < range.start && (range.start..=range.end).contains(&self.offset)).then_some(range)
    }

    fn descriptor_directives(&self, written: &WrittenDescriptor<'_>) -> Vec<Completion> {
        let (settings, llvm) = (written.settings(), self.model.options().llvm_version());
        let is_usable = |directive: &&Directive| {
            directive.since_llvm <= llvm
                && !written.sets(&directive.name, self.offset)
                && settings.target.processor.is_none_or(|processor| directive.is_available_on(processor))
        };
        let mut absent: Vec<_> = directives().iter().filter(is_usable).collect();
        absent.sort_by_key(|directive| !directive.is_required());
        let offer = |directive: &Directive| {
            let offer =
                self.line_start(&directive.name, " ").documented(markdown::directive(directive, Some(&settings)));
            Completion { detail: directive.is_required().then(|| "required".to_owned()), ..offer }
        };
        absent.into_iter().map(offer).chain(self.end_of(".amdhsa_kernel").filter(|_| !written.has_end)).collect()
    }

    fn descriptor_values(&self, written: &WrittenDescriptor<'_>) -> Option<Vec<Completion>> {
        let head = self.statement.head()?;
        let (directive, range, settings) =
            (amdhsa_schemas::directive(head.text)?, self.operands(head)?, written.settings());
        let offer = |text: &str| Completion::new(text, CompletionKind::Value, range.clone(), Snippet::of(text));
        if let Some(file) = directive.short_name().strip_prefix("next_free_") {
            return Some(vec![offer(&format!(".amdgcn.next_free_{file}")).detailed("as counted by the assembler")]);
        }
        let values =
            settings.range_of(directive).filter(|values| values.end().abs_diff(*values.start()) < MOST_VALUES)?;
        let described = |value: u64| Completion {
            detail: (settings.default_of(directive) == Some(value)).then(|| "the default".to_owned()),
            ..offer(&value.to_string())
        };
        Some(values.map(described).collect())
    }

    fn kernel_code_fields(&self, written: &WrittenDescriptor<'_>) -> Vec<Completion> {
        let processor = self.model.target().processor;
        let is_set = |name: &String| written.sets(name, self.offset);
        let absent =
            kernel_code_fields().iter().filter(|it| !is_set(&it.name) && !it.alias.as_ref().is_some_and(is_set));
        let fields =
            absent.map(|it| self.line_start(&it.name, " = ").documented(markdown::kernel_code_field(it, processor)));
        fields.chain(self.end_of(".amd_kernel_code_t").filter(|_| !written.has_end)).collect()
    }

    fn end_of(&self, begin: &str) -> Option<Completion> {
        Some(self.line_start(amdhsa_schemas::top_level_directive(begin)?.end.as_deref()?, ""))
    }

    /// `separator` is added unless something follows already.
    fn line_start(&self, name: &str, separator: &str) -> Completion {
        let separator = if self.statement.end <= self.word.range().end { separator } else { "" };
        Completion::new(name, CompletionKind::Directive, self.word.range(), Snippet::of(&format!("{name}{separator}")))
    }
}

fn block_name(format: Format) -> &'static str {
    match format {
        Format::V2 => ".amd_amdgpu_hsa_metadata",
        Format::V3 => ".amdgpu_metadata",
    }
}
