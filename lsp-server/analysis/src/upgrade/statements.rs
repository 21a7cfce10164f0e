//! Splits a source, as it is written, into statements and comments.
//!
//! The assembler view shows what macros expand to. A rewrite needs the opposite: each directive
//! once, where it stands, in every arm of a condition.

use std::ops::Range;

pub(super) const METADATA_BEGIN: &str = ".amd_amdgpu_hsa_metadata";
pub(super) const METADATA_END: &str = ".end_amd_amdgpu_hsa_metadata";

#[derive(Debug, Clone)]
pub(super) struct Statement<'a> {
    pub range: Range<usize>,
    /// The directive, instruction, field or label name.
    pub word: &'a str,
    pub operands: &'a str,
    pub is_label: bool,
    /// Inside `.macro`, `.irp` or `.irpc`, where a backslash starts a parameter.
    pub is_template: bool,
    pub is_conditional: bool,
}

/// A source with its comments overwritten by spaces, so that offsets hold for both.
pub(super) struct Uncommented {
    pub code: String,
    pub comments: Vec<Range<usize>>,
}

pub(super) fn uncomment(text: &str, is_assembly: bool) -> Uncommented {
    let mut found = Uncommented { code: String::with_capacity(text.len()), comments: Vec::new() };
    let (mut position, mut line_start, mut in_metadata) = (0, 0, !is_assembly);
    let mut line_is_blank = true;
    while let Some(rest) = text.get(position..).filter(|rest| !rest.is_empty()) {
        let line_length = || rest.find(['\n', '\r']).unwrap_or(rest.len());
        let after_blank = text[line_start..position].ends_with([' ', '\t']);
        let (length, is_comment) = match rest.as_bytes() {
            [b';', ..] | [b'/', b'/', ..] if is_assembly => (line_length(), true),
            [b'#', ..] if line_is_blank || (in_metadata && after_blank) => (line_length(), true),
            [b'/', b'*', ..] if is_assembly && (line_is_blank || !in_metadata) => {
                (rest[2..].find("*/").map_or(rest.len(), |end| end + 4), true)
            }
            [quote @ (b'"' | b'\''), ..] => (quoted_length(rest, *quote), false),
            _ => (rest.chars().next().map_or(1, char::len_utf8), false),
        };
        let token = &rest[..length];
        if is_comment {
            found.comments.push(position..position + length);
            let blank = |byte| if matches!(byte, b'\n' | b'\r') { char::from(byte) } else { ' ' };
            found.code.extend(token.bytes().map(blank));
        } else {
            in_metadata = rest.starts_with(METADATA_BEGIN) || (in_metadata && !rest.starts_with(METADATA_END));
            found.code.push_str(token);
            if matches!(token, "\n" | "\r") {
                (line_start, line_is_blank) = (position + 1, true);
            } else if !matches!(token, " " | "\t") {
                line_is_blank = false;
            }
        }
        position += length;
    }
    found
}

/// The length of a string. An open `"` takes the rest of its line, and an open `'` only itself.
fn quoted_length(text: &str, quote: u8) -> usize {
    let mut is_escaped = false;
    let mut end = text.len();
    for (index, byte) in text.bytes().enumerate().skip(1) {
        if matches!(byte, b'\n' | b'\r') {
            end = index;
            break;
        }
        if byte == quote && !is_escaped {
            return index + 1;
        }
        is_escaped = quote == b'"' && byte == b'\\' && !is_escaped;
    }
    if quote == b'"' { end } else { 1 }
}

/// The statements of uncommented code, up to `.end`. The lines inside a metadata block are left out.
pub(super) fn statements(code: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    // For each open `.macro` or repetition, whether it has parameters.
    let mut bodies: Vec<bool> = Vec::new();
    let (mut conditions, mut in_metadata, mut line_start) = (0_usize, false, 0);
    for line in code.split_inclusive(['\n', '\r']) {
        let end = line_start + line.trim_end().len();
        line_start += line.len();
        let mut rest = line.trim();
        while !rest.is_empty() && (!in_metadata || rest.starts_with(METADATA_END)) {
            let start = end - rest.len();
            let word = &rest[..word_length(rest)];
            let after = rest[word.len()..].trim_start();
            let after_label = after.strip_prefix(':');
            let (operands, stop) = match after_label {
                Some(after_label) => ("", end - after_label.len()),
                None => (after, end),
            };
            let is_template = bodies.last() == Some(&true);
            let is_conditional = conditions > 0 || !bodies.is_empty();
            let is_label = after_label.is_some();
            statements.push(Statement { range: start..stop, word, operands, is_label, is_template, is_conditional });
            rest = after_label.unwrap_or_default().trim_start();
            match word {
                _ if is_label => {}
                ".macro" | ".irp" | ".irpc" => bodies.push(true),
                ".rept" => bodies.push(is_template),
                ".endm" | ".endmacro" | ".endr" => drop(bodies.pop()),
                ".endif" => conditions = conditions.saturating_sub(1),
                ".end" if !is_conditional => return statements,
                _ if word.starts_with(".if") => conditions += 1,
                _ => in_metadata = word == METADATA_BEGIN,
            }
        }
    }
    statements
}

fn word_length(statement: &str) -> usize {
    if statement.starts_with('"') {
        return quoted_length(statement, b'"');
    }
    let ends_word = |character: char| character.is_whitespace() || matches!(character, ':' | '=');
    statement.find(ends_word).unwrap_or(statement.len())
}
