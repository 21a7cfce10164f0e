//! The words of one line of assembly, each with the part that it plays.

use std::ops::Range;

use crate::asm::is_word_byte;
use crate::text::Line;

const ASSIGNING: [&str; 5] = [".set", ".equ", ".equiv", ".comm", ".lcomm"];
/// Directives whose strings are data. Any other string may be a quoted symbol.
const TAKING_TEXT: [&str; 10] =
    [".ascii", ".asciz", ".string", ".file", ".ident", ".error", ".warning", ".print", ".include", ".incbin"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Label,
    /// The symbol that the statement sets.
    Assigned,
    /// An instruction, a directive or a macro that is called.
    Head,
    Operand,
    /// The name after `.macro`.
    MacroName,
    /// A parameter where it is declared, or after a backslash.
    Parameter,
    /// A modifier, a keyword argument or a string that names no symbol.
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Word<'a> {
    /// Without quotes.
    pub text: &'a str,
    pub start: usize,
    pub role: Role,
}

#[derive(Debug)]
pub struct Statement<'a> {
    pub line: Line<'a>,
    pub words: Vec<Word<'a>>,
    /// Where the last thing that is no comment ends.
    pub end: usize,
    /// Where the last comment starts.
    pub comment: Option<usize>,
    /// Whether a `/*` is still open at the end of the line.
    pub leaves_comment_open: bool,
}

impl Word<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

impl<'a> Statement<'a> {
    pub fn of(line: Line<'a>) -> Statement<'a> {
        Statement::continuing(line, false)
    }

    pub fn continuing(line: Line<'a>, in_comment: bool) -> Statement<'a> {
        let mut statement =
            Statement { line, words: Vec::new(), end: line.start, comment: None, leaves_comment_open: false };
        let mut at = if in_comment { statement.skip_comment(0) } else { mark_length(line.text) };
        let (mut head, mut brackets) = (None, 0usize);
        while let Some(rest) = line.text.get(at..).filter(|rest| !rest.is_empty()) {
            let length = match rest.as_bytes() {
                [b' ' | b'\t', ..] => {
                    at += 1;
                    continue;
                }
                [b'/', b'*', ..] => {
                    at = statement.skip_comment(at + 2);
                    continue;
                }
                [b'#', ..] if head.is_none() && is_preprocessor_line(rest) => {
                    let length = 1 + word_length(rest.get(1..).unwrap_or_default());
                    statement.add(at..at + length, at + length, &mut head, false);
                    length
                }
                [b';', ..] | [b'/', b'/', ..] | [b'#', ..] => {
                    statement.comment = Some(line.start + at);
                    break;
                }
                [b'"', ..] => {
                    let (inside, length) = super::tokens::quoted_length(rest);
                    statement.add(at + 1..at + 1 + inside, at + length, &mut head, false);
                    length
                }
                [b'\'', _, b'\'', ..] => 3,
                [byte, ..] if !is_word_byte(*byte) => {
                    brackets = (brackets + usize::from(*byte == b'[')).saturating_sub(usize::from(*byte == b']'));
                    1
                }
                _ => {
                    let length = word_length(rest);
                    statement.add(at..at + length, at + length, &mut head, brackets > 0);
                    length
                }
            };
            at += length;
            statement.end = line.start + at;
        }
        statement
    }

    pub fn head(&self) -> Option<Word<'a>> {
        self.words.iter().copied().find(|word| word.role == Role::Head)
    }

    pub fn has_head(&self, name: &str) -> bool {
        self.head().is_some_and(|head| head.text == name)
    }

    /// The word that the cursor is in, or at either edge of.
    pub fn word_at(&self, offset: usize) -> Option<Word<'a>> {
        self.words.iter().copied().find(|word| (word.start..=word.range().end).contains(&offset))
    }

    /// Where the rest of the statement lies after `word` and a `,` or `=`.
    pub fn operands_after(&self, word: Word<'_>) -> Range<usize> {
        let rest = self.text(word.range().end..self.end);
        self.end - rest.trim_start_matches([' ', '\t', ',', '=']).len()..self.end
    }

    pub fn text(&self, range: Range<usize>) -> &'a str {
        let from_line_start = |offset: usize| offset.saturating_sub(self.line.start);
        self.line.text.get(from_line_start(range.start)..from_line_start(range.end)).unwrap_or_default()
    }

    fn skip_comment(&mut self, from: usize) -> usize {
        let end = self.line.text.get(from..).and_then(|body| body.find("*/"));
        if end.is_none() {
            (self.leaves_comment_open, self.comment) = (true, Some(self.line.start + from));
        }
        end.map_or(self.line.text.len(), |end| from + end + 2)
    }

    /// `end` lies after a closing quote, if there is one.
    fn add(&mut self, range: Range<usize>, end: usize, head: &mut Option<&'a str>, in_brackets: bool) {
        let part = |range| self.line.text.get(range).unwrap_or_default();
        let (before, text) = (part(0..range.start), part(range.clone()));
        let after = part(end..self.line.text.len()).trim_start_matches([' ', '\t']);
        let is_assigned = after.starts_with('=') && !after.starts_with("==");
        let follows_head = self.words.last().is_some_and(|last| last.role == Role::Head);
        let role = match *head {
            _ if before.ends_with('\\') => Role::Parameter,
            _ if before.ends_with('@') || before.ends_with("\\()") => Role::Other,
            None if after.starts_with(':') => Role::Label,
            None if is_assigned => Role::Assigned,
            None => Role::Head,
            Some(".macro") if follows_head => Role::MacroName,
            Some(".macro") if !before.trim_end().ends_with('=') => Role::Parameter,
            Some(".irp" | ".irpc") if follows_head => Role::Parameter,
            Some(head) if follows_head && ASSIGNING.contains(&head) => Role::Assigned,
            Some(head) if before.ends_with('"') && TAKING_TEXT.contains(&head) => Role::Other,
            Some(_) if is_assigned || (after.starts_with(':') && !in_brackets) => Role::Other,
            Some(_) => Role::Operand,
        };
        if head.is_none() && role != Role::Label && !after.starts_with([':', '\\']) {
            *head = Some(if role == Role::Head { text } else { "" });
        }
        self.words.push(Word { text, start: self.line.start + range.start, role });
    }
}

/// The first word of a line after any label, found more quickly than by [`Statement::of`].
pub fn head_of(line: &str) -> &str {
    let mut rest = line.get(mark_length(line)..).unwrap_or_default();
    for _ in 0..2 {
        let trimmed = rest.trim_ascii_start();
        let (word, after) = trimmed.split_at(word_length(trimmed));
        match after.trim_ascii_start().strip_prefix(':') {
            // What follows a key of YAML is no statement.
            Some(after) if after.contains(".amd") => rest = after,
            Some(_) => break,
            None => return word,
        }
    }
    ""
}

fn word_length(text: &str) -> usize {
    text.bytes().take_while(|byte| is_word_byte(*byte)).count()
}

/// The bytes of a byte order mark at the start of `line`.
pub(super) fn mark_length(line: &str) -> usize {
    line.len() - line.strip_prefix('\u{feff}').unwrap_or(line).len()
}

fn is_preprocessor_line(text: &str) -> bool {
    ["#define ", "#define\t", "#include"].iter().any(|directive| text.starts_with(directive))
}
