//! One statement as it is written, with its labels, its comments and its line end.

use std::borrow::Cow;
use std::ops::Range;

use amdhsa_schemas::generic::{Action, action_of};
use amdhsa_schemas::{Format, top_level_directive};

use super::token::{Role, Token};

/// What stands between two AMDGPU directives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    Metadata(Format),
    Descriptor,
    /// `.amd_kernel_code_t`.
    KernelCode,
}

impl BlockKind {
    pub fn opened_by(directive: &str) -> Option<BlockKind> {
        match directive {
            ".amdgpu_metadata" => Some(BlockKind::Metadata(Format::V3)),
            ".amd_amdgpu_hsa_metadata" => Some(BlockKind::Metadata(Format::V2)),
            ".amdgpu_pal_metadata" => Some(BlockKind::Metadata(Format::Pal)),
            ".amdhsa_kernel" => Some(BlockKind::Descriptor),
            ".amd_kernel_code_t" => Some(BlockKind::KernelCode),
            _ => None,
        }
    }

    pub fn holds_yaml(self) -> bool {
        matches!(self, BlockKind::Metadata(_))
    }
}

/// Statements that a pair of directives enclose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Condition,
    PreprocessorCondition,
    Macro,
    /// `.rept`, `.irp` or `.irpc`.
    Repetition,
    Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Opens(Construct),
    /// Starts another arm of a condition.
    Continues(Construct),
    Closes(Construct),
}

/// One line, unless a comment, a string or the preprocessor's backslash joins several.
#[derive(Clone, Debug)]
pub struct Statement<'a> {
    pub start: usize,
    pub text: &'a str,
    /// Together they spell `text`.
    pub tokens: Vec<Token<'a>>,
    /// The block that it lies in. The directives around a block lie outside it.
    pub block: Option<BlockKind>,
    /// The tokens of the first word after the labels. A macro may put it together from several.
    pub(super) head: Range<usize>,
}

impl<'a> Statement<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// The tokens that the assembler reads.
    pub fn code(&self) -> impl DoubleEndedIterator<Item = Token<'a>> + Clone {
        self.tokens.iter().copied().filter(|token| !token.is_trivia())
    }

    pub fn with_role(&self, role: Role) -> impl DoubleEndedIterator<Item = Token<'a>> + Clone {
        self.tokens.iter().copied().filter(move |token| token.role == role)
    }

    /// The first word after the labels, unless a macro puts it together.
    pub fn head(&self) -> Option<Token<'a>> {
        match self.tokens.get(self.head.clone())? {
            [head] if head.role != Role::Parameter => Some(*head),
            _ => None,
        }
    }

    /// In lower case, such as `.if` or `#ifdef`.
    pub fn directive(&self) -> Option<Cow<'a, str>> {
        let head = self.head().filter(|head| matches!(head.role, Role::Directive | Role::Preprocessor))?;
        Some(plain_directive(head.text))
    }

    /// Whether it is the directive `name`, which is given in lower case.
    pub fn is(&self, name: &str) -> bool {
        self.directive().is_some_and(|directive| directive == name)
    }

    /// The tokens that the assembler reads after the first word.
    pub fn operands(&self) -> impl DoubleEndedIterator<Item = Token<'a>> + Clone {
        self.tokens.iter().skip(self.head.end).copied().filter(|token| !token.is_trivia())
    }

    /// Where the operands lie. Without any, the point after the first word.
    pub fn operand_range(&self) -> Range<usize> {
        let end = self.code().next_back().map_or(self.start, |last| last.end());
        self.operands().next().map_or(end, |first| first.start)..end
    }

    /// Where the rest of the statement lies after `token` and a `,` or `=`.
    pub fn value_after(&self, token: Token<'_>) -> Range<usize> {
        let end = self.operand_range().end.max(token.end());
        let first = self.code().find(|it| it.start >= token.end() && !matches!(it.text, "," | "="));
        first.map_or(end, |first| first.start)..end
    }

    pub fn slice(&self, range: Range<usize>) -> &'a str {
        let inside = |offset: usize| offset.saturating_sub(self.start);
        self.text.get(inside(range.start)..inside(range.end)).unwrap_or_default()
    }

    /// The name, number or string that a cursor is in, or at either edge of.
    pub fn word_at(&self, offset: usize) -> Option<Token<'a>> {
        let mut words = self.code().filter(|token| token.role != Role::Punctuation);
        words.rfind(|word| (word.start..=word.end()).contains(&offset))
    }

    /// Whether what is typed at `offset` becomes part of a comment.
    pub fn is_comment_at(&self, offset: usize) -> bool {
        self.with_role(Role::Comment).any(|comment| {
            let is_closed = comment.text.strip_prefix("/*").is_some_and(|rest| rest.ends_with("*/"));
            comment.start < offset && offset + usize::from(is_closed) <= comment.end()
        })
    }

    /// Whether it is one of the AMDGPU directives that stand outside blocks.
    pub fn bounds_block(&self) -> bool {
        self.head().is_some_and(|head| bounds_block(head.text))
    }

    pub fn nesting(&self) -> Option<Nesting> {
        Some(match &*self.directive()? {
            "#else" => Nesting::Continues(Construct::PreprocessorCondition),
            "#endif" => Nesting::Closes(Construct::PreprocessorCondition),
            name if name.starts_with("#if") => Nesting::Opens(Construct::PreprocessorCondition),
            name if name.starts_with("#elif") => Nesting::Continues(Construct::PreprocessorCondition),
            name if name.starts_with(".end_amd") => Nesting::Closes(Construct::Block),
            name if BlockKind::opened_by(name).is_some() => Nesting::Opens(Construct::Block),
            name => match action_of(name) {
                Action::Macro => Nesting::Opens(Construct::Macro),
                Action::EndMacro => Nesting::Closes(Construct::Macro),
                Action::EndRepeat => Nesting::Closes(Construct::Repetition),
                Action::If(_) => Nesting::Opens(Construct::Condition),
                Action::Else | Action::ElseIf => Nesting::Continues(Construct::Condition),
                Action::EndIf => Nesting::Closes(Construct::Condition),
                action if action.opens_repetition() => Nesting::Opens(Construct::Repetition),
                _ => return None,
            },
        })
    }
}

/// Any such directive ends a block, so that one whose end is not typed yet hides little.
pub(super) fn bounds_block(word: &str) -> bool {
    (word.starts_with(".amd") || word.starts_with(".end_amd")) && top_level_directive(word).is_some()
}

/// In lower case, and with no space after a `#`.
pub(super) fn plain_directive(written: &str) -> Cow<'_, str> {
    if written.bytes().any(|byte| byte.is_ascii_uppercase() || byte.is_ascii_whitespace()) {
        written.to_ascii_lowercase().replace([' ', '\t'], "").into()
    } else {
        written.into()
    }
}
