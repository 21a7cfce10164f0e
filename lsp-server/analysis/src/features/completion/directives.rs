//! Offers directives, the lines of a descriptor, and the operands of both.

use std::ops::Range;

use amdhsa_schemas::generic::generic_directives;
use amdhsa_schemas::{Directive, Format, TopLevelDirective, directives, kernel_code_fields, top_level_directives};

use super::snippet::Snippet;
use super::{blocks, values};
use crate::Model;
use crate::asm::{BlockKind, Role, Statement, Statements, Token};
use crate::features::context::{Spot, WrittenDescriptor, instruction_named};
use crate::features::{Completion, CompletionKind, markdown};

/// A directive that takes more values than this has none offered.
const MOST_VALUES: u64 = 4;

/// A statement that is being typed.
struct Typing<'a> {
    model: &'a Model,
    spot: &'a Spot<'a>,
    statement: &'a Statement<'a>,
    /// The word at the cursor, which may be empty.
    word: Token<'a>,
}

pub(super) fn offers(spot: &Spot<'_>) -> Option<Vec<Completion>> {
    let (model, statement) = (spot.model, &spot.statement);
    let is_at_start = statement.code().all(|token| token.role == Role::Label || token.text == ":");
    let blank =
        Token { text: "", start: spot.offset(), role: if is_at_start { Role::Directive } else { Role::Symbol } };
    let typing = Typing { model, spot, statement, word: spot.word().unwrap_or(blank) };
    let is_first = matches!(typing.word.role, Role::Directive | Role::Mnemonic | Role::Field);
    Some(match statement.block {
        None if !model.is_relevant() && !typing.asks_for_amdgpu() => return None,
        None if typing.word.role == Role::Directive => typing.top_level(),
        None => typing.top_level_operands()?,
        Some(BlockKind::Descriptor) if is_first => typing.descriptor_directives(&WrittenDescriptor::at(spot)),
        Some(BlockKind::Descriptor) => typing.descriptor_values(&WrittenDescriptor::at(spot))?,
        Some(BlockKind::KernelCode) if is_first => typing.kernel_code_fields(&WrittenDescriptor::at(spot)),
        Some(BlockKind::Metadata(format)) if typing.may_end_metadata() => vec![typing.end_of(block_name(format))?],
        _ => return None,
    })
}

impl Typing<'_> {
    /// Whether a file that has no AMDGPU directive is getting its first.
    fn asks_for_amdgpu(&self) -> bool {
        let heads = self.spot.excerpt.statements().filter_map(|statement| statement.head());
        let mut instructions = heads.filter(|head| head.role == Role::Mnemonic).map(|head| head.text).peekable();
        self.statement.head().is_some_and(|head| head.text.starts_with(".amd"))
            && (instructions.peek().is_none() || instructions.any(|word| instruction_named(word).is_some()))
    }

    fn may_end_metadata(&self) -> bool {
        self.word.text.starts_with(".e") && Statements::new(self.word.text).at(0).code().count() == 1
    }

    /// Whether nothing follows the word.
    fn is_last(&self) -> bool {
        self.statement.code().all(|token| token.start < self.word.end())
    }

    fn top_level(&self) -> Vec<Completion> {
        let (llvm, is_v2) = (self.model.options().llvm_version(), crate::upgrade::is_v2(self.model));
        let is_usable = |it: &&TopLevelDirective| it.since_llvm <= llvm && (llvm <= it.until_llvm || is_v2);
        let offer = |directive: &TopLevelDirective| {
            let is_alone = self.is_last();
            let (kind, snippet) = match directive.end.as_deref().filter(|_| is_alone) {
                Some(end) => (CompletionKind::Snippet, blocks::block(self.spot, &directive.name, end)),
                None if is_alone => (CompletionKind::Directive, Snippet::of(&format!("{} ", directive.name))),
                None => (CompletionKind::Directive, Snippet::of(&directive.name)),
            };
            let offer = Completion::new(&directive.name, kind, self.spot.locate(self.word.range()), snippet);
            let suggests_next = is_alone && (directive.name == ".amdgcn_target" || !directive.values.is_empty());
            Completion { suggests_next, ..offer.documented(markdown::top_level(directive)) }
        };
        let generic = generic_directives().iter().filter(|it| !it.rare && !it.doc.is_empty() && it.is_known_to(llvm));
        let generic = generic.flat_map(|directive| directive.names.iter().map(move |name| (name, directive)));
        let generic = generic.map(|(name, directive)| {
            Completion::word(self.spot, name, CompletionKind::Directive).documented(markdown::generic(name, directive))
        });
        top_level_directives().iter().filter(is_usable).map(offer).chain(generic).collect()
    }

    fn top_level_operands(&self) -> Option<Vec<Completion>> {
        let head = self.statement.head()?;
        let (directive, range) = (amdhsa_schemas::top_level_directive(head.text)?, self.operands(head)?);
        let offer = |label: &str, kind, text: &str| {
            Completion::new(label, kind, self.spot.locate(range.clone()), Snippet::of(text))
        };
        let quote = if self.statement.slice(range.clone()).starts_with('"') { "\"" } else { "" };
        Some(match head.text {
            ".amdgcn_target" | ".amd_amdgpu_isa" => values::targets(self.model, |id| Completion {
                filter: format!("{quote}{id}"),
                ..offer(id, CompletionKind::Value, &format!("\"{id}\""))
            }),
            ".amdhsa_kernel" => blocks::undescribed_kernel(self.spot)
                .map(|name| offer(name, CompletionKind::Symbol, name))
                .into_iter()
                .collect(),
            _ => {
                let values = directive.values.iter().filter(|(_, since)| *since <= self.model.options().llvm_version());
                values.map(|(value, _)| value.to_string()).map(|it| offer(&it, CompletionKind::Value, &it)).collect()
            }
        })
    }

    /// Where the operands of `head` lie, if the cursor is among them or they are yet to come.
    fn operands(&self, head: Token<'_>) -> Option<Range<usize>> {
        let (written, cursor) = (self.statement.operand_range(), self.spot.offset());
        // A string that is not closed yet takes the lines below it too.
        let line_end = self.model.sources().line_at(self.spot.position.file, cursor).end();
        let range = if written.is_empty() { cursor..cursor } else { written.start..written.end.min(line_end) };
        (head.end() < range.start && (range.start..=range.end).contains(&cursor)).then_some(range)
    }

    fn descriptor_directives(&self, written: &WrittenDescriptor<'_>) -> Vec<Completion> {
        let (settings, llvm) = (written.settings(), self.model.options().llvm_version());
        let is_usable = |directive: &&Directive| {
            directive.since_llvm <= llvm
                && !written.sets(&directive.name)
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
        let offer = |text: &str| {
            Completion::new(text, CompletionKind::Value, self.spot.locate(range.clone()), Snippet::of(text))
        };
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
        let is_set = |name: &String| written.sets(name);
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
        let separator = if self.is_last() { separator } else { "" };
        Completion::new(
            name,
            CompletionKind::Directive,
            self.spot.locate(self.word.range()),
            Snippet::of(&format!("{name}{separator}")),
        )
    }
}

fn block_name(format: Format) -> &'static str {
    match format {
        Format::V2 => ".amd_amdgpu_hsa_metadata",
        Format::V3 => ".amdgpu_metadata",
        Format::Pal => ".amdgpu_pal_metadata",
    }
}
