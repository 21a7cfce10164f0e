//! Syntax faults, and the words for them.

use std::ops::Range;

use amdhsa_schemas::generic::{Action, action_of};

use super::scalar::Tag;
use super::scanner::{Token, TokenKind};
use crate::fault::{Fault, FaultKind, Faults, TextEdit};
use crate::limits;
use crate::text::{MappedText, line_around};
use crate::words::quoted;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Problem {
    Unexpected(TokenKind),
    MissingColon,
    KeyNotScalar,
    ReservedCharacter,
    ForbiddenCharacter,
    TabIndentation,
    ColonInFlowScalar,
    UnclosedQuote,
    BlockScalarIndentation,
    DirectiveWithoutStart,
    TooDeep,
    // Recovery finds these to be the cause of one of the above.
    UnclosedBracket,
    CommaBetweenDashes,
    MissingComma { after: usize },
    ColonInValue,
    OverIndented,
    OutOfLine,
    // These concern one node, and leave the structure clear.
    Alias,
    UnknownEscape,
    UndeclaredTagHandle,
    TagMismatch(Tag),
    PropertyWithoutValue,
    DuplicateKey { first: Range<usize>, merged: bool },
}

#[derive(Clone, Debug)]
pub(super) struct SyntaxError {
    pub problem: Problem,
    pub at: Range<usize>,
}

/// The parser's state when it stopped.
#[derive(Clone, Debug)]
pub(super) struct Context {
    pub flow: Option<FlowContext>,
    pub previous: Token,
    /// The latest key that runs over several lines, which hardly anyone means to write.
    pub multiline_key: Option<usize>,
    pub read_until: usize,
}

/// The innermost open bracket, and the start of its current entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct FlowContext {
    pub opener: usize,
    pub entry: usize,
}

impl SyntaxError {
    pub fn new(problem: Problem, at: Range<usize>) -> SyntaxError {
        SyntaxError { problem, at }
    }

    /// `cut` is the assembler comment, if any, that was removed from the fault's line.
    pub fn report(&self, source: &MappedText, llvm: u8, cut: Option<&str>, report: &mut Faults) {
        let (span, found) = (source.span(self.at.clone()), source.text.get(self.at.clone()).unwrap_or_default());
        let message = self.message(&source.text, found, cut);
        let replace = |text: &str| [TextEdit::replace(span, text)];
        match &self.problem {
            Problem::TooDeep => report.add(FaultKind::Limit, span, message),
            Problem::PropertyWithoutValue => report.add(FaultKind::IgnoredText, span, message),
            Problem::DuplicateKey { first, merged } => {
                let finding = report.add(FaultKind::DuplicateKey, span, message);
                if llvm < FIRST_LLVM_TO_REJECT_DUPLICATES {
                    finding.is_tolerated = true;
                    finding.message += "; the last one wins";
                }
                offer_fix_for_duplicate(source, self.at.start, first.start, *merged, finding);
                finding.label(source.span(first.clone()), "first given here")
            }
            problem => {
                let finding = report.add(FaultKind::Yaml, source.blame(self.at.clone()), message);
                match problem {
                    Problem::MissingComma { after } => finding
                        .fix("Add the comma", [TextEdit::replace(source.span(after - 1..*after).end_point(), ",")]),
                    Problem::CommaBetweenDashes => finding.safe_fix("Remove the comma", replace("")),
                    Problem::Unexpected(TokenKind::Comma) => finding.fix("Remove the comma", replace("")),
                    Problem::TabIndentation => finding.fix("Indent with spaces", replace(&" ".repeat(found.len()))),
                    _ => finding,
                }
            }
        };
    }

    fn message(&self, text: &str, found: &str, cut: Option<&str>) -> String {
        let shown = quoted(found);
        match &self.problem {
            Problem::Unexpected(kind) => unexpected(*kind, found, text, self.at.start),
            Problem::MissingColon => stray_text(found),
            Problem::KeyNotScalar if found.is_empty() => "this `:` has no key before it".into(),
            Problem::KeyNotScalar => "a key must be a plain or quoted word, not a list or a map".into(),
            Problem::ReservedCharacter => format!("a value cannot start with {shown}; put it in double quotes"),
            Problem::ForbiddenCharacter => match found.chars().next() {
                Some(char::REPLACEMENT_CHARACTER) => "this text is not UTF-8; save the file as UTF-8".into(),
                other => format!("YAML does not allow the character U+{:04X}", other.map_or(0, u32::from)),
            },
            Problem::TabIndentation => "a tab cannot indent the line after a plain value; use spaces".into(),
            Problem::ColonInFlowScalar => {
                "before LLVM 18, a `:` inside brackets needs a space after it, or double quotes around its value".into()
            }
            Problem::UnclosedQuote => match cut.filter(|cut| found == "'" && cut.contains('\'')) {
                Some(cut) => {
                    let marker = if cut.starts_with(';') { ";" } else { "//" };
                    format!("the assembler takes `{marker}` for a comment inside single quotes; use double quotes")
                }
                None => format!("this {shown} is never closed"),
            },
            Problem::BlockScalarIndentation => "this line is indented less than the text of its block scalar".into(),
            Problem::DirectiveWithoutStart => format!("{shown} needs a `---` line after it"),
            Problem::TooDeep => format!("the YAML nests deeper than the limit of {} levels", limits::NESTING),
            Problem::UnclosedBracket => {
                format!("this {shown} has no matching `{}`", if found == "[" { ']' } else { '}' })
            }
            Problem::CommaBetweenDashes => "items that start with `-` take no comma between them".into(),
            Problem::MissingComma { .. } => format!("a comma is missing before {shown}"),
            Problem::ColonInValue => {
                "a plain value cannot hold `: `; put it in double quotes, or start a new line".into()
            }
            Problem::OverIndented if found.starts_with("- ") => {
                "this item has no list to belong to, so it joins the value above; is a key such as `.args:` missing?"
                    .into()
            }
            Problem::OverIndented => {
                format!("{shown} is indented more than the key above it, so it joins that key's value")
            }
            Problem::OutOfLine => format!("{shown} does not line up with the lines below it"),
            Problem::Alias => format!("LLVM does not read aliases such as {shown}; write the value out"),
            Problem::UnknownEscape => format!("unknown escape {shown}; write `\\\\` for a backslash"),
            Problem::UndeclaredTagHandle => format!("the handle of the tag {shown} is not declared"),
            Problem::TagMismatch(Tag::Integer) => format!("{shown} is tagged `!int` but is not an integer"),
            Problem::TagMismatch(Tag::Boolean) => format!("{shown} is tagged `!bool` but is not a boolean"),
            Problem::TagMismatch(_) => format!("{shown} is tagged `!float` but is not a number"),
            Problem::PropertyWithoutValue => {
                format!("{shown} has no value after it, so it takes the next line for one, and that key leaves its map")
            }
            Problem::DuplicateKey { merged: true, .. } => {
                format!("{shown} and other keys appear twice in this map; is a `-` missing before a new entry?")
            }
            Problem::DuplicateKey { .. } => format!("{shown} appears twice in this map"),
        }
    }
}

fn unexpected(kind: TokenKind, found: &str, text: &str, at: usize) -> String {
    let line = line_around(text, at);
    let starts_line = at == line.start + line.indent();
    match kind {
        TokenKind::BlockListStart | TokenKind::Dash if starts_line => {
            "this `-` does not line up with the other items of a list".into()
        }
        TokenKind::BlockMapStart | TokenKind::Key | TokenKind::Scalar(_) if starts_line && line.text.contains(':') => {
            format!("{} does not line up with the keys of any map above it", quoted(found))
        }
        TokenKind::Scalar(_) if starts_line => stray_text(found),
        TokenKind::Comma => "a comma belongs only inside `[ ]` or `{ }`".into(),
        TokenKind::FlowListEnd | TokenKind::FlowMapEnd => format!("this {} closes nothing", quoted(found)),
        TokenKind::Abandoned => "a line that starts with `%` ends the YAML before this value".into(),
        _ if found.is_empty() => "the YAML ends too early".into(),
        _ => format!("unexpected {}", quoted(found)),
    }
}

/// Names the likely cause of text that stands where a key should.
pub fn stray_text(found: &str) -> String {
    let word = found.split_whitespace().next().unwrap_or_default();
    // Others, such as `.size`, are likelier a key that lacks its colon.
    let action = action_of(word);
    if action.is_conditional()
        || action.opens_repetition()
        || matches!(action, Action::EndRepeat | Action::Include | Action::Assign)
    {
        format!("the assembler does not act on {} inside a metadata block", quoted(word))
    } else if word.starts_with("/*") {
        "a `/* */` comment is removed only after leading spaces; here it is read as YAML".into()
    } else if word.starts_with(';') || word.starts_with("//") {
        "the closing `'` hides this comment from the assembler; put two spaces before it".into()
    } else if matches!(word, "---" | "...") {
        format!("`{word}` marks a document only at the very start of a line")
    } else if word.trim_end_matches(':').contains(':') {
        format!("{} needs a space after its colon", quoted(word))
    } else {
        format!("{} is not followed by `:` and a value", quoted(found.lines().next().unwrap_or_default().trim_end()))
    }
}

const FIRST_LLVM_TO_REJECT_DUPLICATES: u8 = 17;

/// `at` and `first` are the offsets of the two keys. `merged` says that other keys repeat too.
fn offer_fix_for_duplicate(source: &MappedText, at: usize, first: usize, merged: bool, finding: &mut Fault) {
    let (line, first_line) = (line_around(&source.text, at), line_around(&source.text, first));
    if at != line.start + line.indent() {
        return;
    }
    if merged && line.indent() >= 2 {
        finding.fix("Start a new entry here", [TextEdit::replace(source.span(at - 2..at), "- ")]);
    } else if !merged && !line.text.trim_end().ends_with([':', ',', '[', '{', '|', '>']) {
        let removal = [TextEdit::replace(source.span(line.start..line.next_start()), "")];
        let is_continued = line_around(&source.text, line.next_start()).indent() > line.indent();
        let has_comment = removal[0].at.range().len() != line.next_start() - line.start;
        match source.text.get(first..first_line.end()) == source.text.get(at..line.end()) {
            _ if is_continued => finding,
            true if !has_comment => finding.safe_fix("Remove the repeated line", removal),
            _ => finding.fix("Remove the repeated line", removal),
        };
    }
}
