//! Reads the tokens of one statement, and gives each its role.

use std::borrow::Cow;
use std::ops::Range;

use amdhsa_schemas::generic::{Action, action_of, generic_directive};
use amdhsa_schemas::top_level_directive;

use crate::asm::cursor::{Cursor, is_word_byte};
use crate::asm::statement::{BlockKind, Statement, bounds_block, plain_directive};
use crate::asm::token::{Role, Token};
use crate::text::{line_end, scan};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub(super) struct Lexer<'a> {
    cursor: Cursor<'a>,
    base: usize,
    is_preprocessed: bool,
    block: Option<BlockKind>,
    tokens: Vec<Token<'a>>,
    head: Option<Range<usize>>,
    /// The first word, if it is a directive.
    directive: Cow<'a, str>,
    /// The last token that is no trivia.
    previous: Option<Token<'a>>,
    operands: usize,
    open_brackets: usize,
    in_parameter_list: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(cursor: Cursor<'a>, base: usize, is_preprocessed: bool, block: Option<BlockKind>) -> Lexer<'a> {
        Lexer {
            cursor,
            base,
            is_preprocessed,
            block,
            tokens: Vec::with_capacity(16),
            head: None,
            directive: "".into(),
            previous: None,
            operands: 0,
            open_brackets: 0,
            in_parameter_list: false,
        }
    }

    pub fn statement(mut self) -> Statement<'a> {
        let start = self.cursor.at;
        self.tokens();
        let head = self.head.unwrap_or(self.tokens.len()..self.tokens.len());
        let text = self.cursor.since(start);
        Statement { start: self.base + start, text, tokens: self.tokens, block: self.block, head }
    }

    fn tokens(&mut self) {
        if self.cursor.rest().starts_with(BYTE_ORDER_MARK.as_bytes()) {
            self.take(Role::Space, BYTE_ORDER_MARK.len());
        }
        loop {
            let (start, mut ahead) = (self.cursor.at, self.cursor);
            let role = match self.cursor.rest() {
                [] => return,
                [b'\r', b'\n', ..] => return self.take(Role::LineEnd, 2),
                [b'\n' | b'\r', ..] => return self.take(Role::LineEnd, 1),
                [b' ' | b'\t', ..] => {
                    ahead.skip_spaces();
                    Role::Space
                }
                [b'\\', b'\n' | b'\r', ..] if self.is_preprocessed => {
                    ahead.next_line();
                    Role::Space
                }
                [b'/', b'*', ..] => {
                    ahead.skip_hidden();
                    Role::Comment
                }
                [b'#', ..] if self.previous.is_none() && self.preprocessor_directive() => continue,
                // In a `#define`, the text after a `;` may be joined to further lines.
                [b';', ..] if self.directive == "#define" => {
                    ahead.at = line_end(ahead.text, start);
                    ahead.at -= usize::from(ahead.since(start).ends_with('\\'));
                    Role::Comment
                }
                [first @ (b';' | b'#'), ..] | [first @ b'/', b'/', ..] if *first != b'#' || self.head.is_none() => {
                    ahead.at = line_end(ahead.text, start);
                    Role::Comment
                }
                _ if self.previous.is_none() && self.is_yaml() => {
                    skip_yaml(&mut ahead);
                    ahead.at = start + ahead.since(start).trim_end_matches([' ', '\t']).len();
                    self.head = Some(0..0);
                    Role::Metadata
                }
                [b'\'', ..] => {
                    ahead.skip_hidden();
                    Role::Number
                }
                [b'<', ..] if self.directive == "#include" => {
                    ahead.at = scan::first_of(ahead.text.as_bytes(), start, *b">\n\r");
                    ahead.at += usize::from(ahead.byte() == Some(b'>'));
                    Role::String
                }
                _ if self.name() => continue,
                _ => {
                    ahead.at += 1;
                    Role::Punctuation
                }
            };
            self.take(role, ahead.at - start);
        }
    }

    fn take(&mut self, role: Role, length: usize) {
        let start = self.cursor.at;
        self.cursor.at += length;
        let token = Token { role, start: self.base + start, text: self.cursor.since(start) };
        self.tokens.push(token);
        if token.is_trivia() {
            return;
        }
        match token.text {
            "[" => self.open_brackets += 1,
            "]" => self.open_brackets = self.open_brackets.saturating_sub(1),
            "(" if self.previous.is_some_and(|it| it.role == Role::Defined && it.end() == token.start) => {
                self.in_parameter_list = true
            }
            ")" => self.in_parameter_list = false,
            _ => {}
        }
        if self.head.is_none() && matches!(role, Role::Punctuation | Role::Number) && token.text != ":" {
            self.head = Some(self.tokens.len() - 1..self.tokens.len() - 1);
        }
        self.previous = Some(token);
    }

    fn is_yaml(&self) -> bool {
        let mut ahead = self.cursor;
        self.block.is_some_and(BlockKind::holds_yaml) && !bounds_block(ahead.word())
    }

    /// Takes `#` and a name, if the C preprocessor acts on them.
    fn preprocessor_directive(&mut self) -> bool {
        let mut ahead = Cursor::new(self.cursor.text, self.cursor.at + 1);
        ahead.skip_spaces();
        let is_known = crate::cpp::DIRECTIVES.contains(&ahead.word());
        if !(self.is_preprocessed && is_known) {
            return false;
        }
        self.directive = plain_directive(ahead.since(self.cursor.at));
        self.take(Role::Preprocessor, ahead.at - self.cursor.at);
        self.head = Some(self.tokens.len() - 1..self.tokens.len());
        if matches!(&*self.directive, "#error" | "#warning" | "#pragma") && !self.cursor.at_statement_end() {
            self.take(Role::String, line_end(ahead.text, ahead.at) - ahead.at);
        }
        true
    }

    /// Takes a name, a number or a string, if one starts here.
    fn name(&mut self) -> bool {
        let (start, first) = (self.cursor.at, self.tokens.len());
        let mut after = self.cursor;
        let is_quoted = after.byte() == Some(b'"');
        if is_quoted {
            after.skip_hidden();
        } else {
            while skip_part(&mut after).is_some() {}
        }
        if after.at == start {
            return false;
        }
        let text = after.since(start);
        let role = if self.head.is_none() { self.leading_role(text, after) } else { self.operand_role(text, after) };
        if is_quoted || !text.contains('\\') {
            self.take(role, text.len());
        }
        while self.cursor.at < after.at {
            let mut ahead = self.cursor;
            let Some(part) = skip_part(&mut ahead) else { break };
            self.take(part, ahead.at - self.cursor.at);
        }
        if self.head.is_some() {
            self.operands += 1;
        } else if role != Role::Label {
            self.head = Some(first..self.tokens.len());
            if role == Role::Directive {
                self.directive = plain_directive(text);
            }
        }
        true
    }

    fn leading_role(&self, text: &str, mut after: Cursor<'_>) -> Role {
        after.skip_blanks();
        match self.block {
            _ if after.byte() == Some(b':') => Role::Label,
            Some(BlockKind::KernelCode) if !text.starts_with('.') => Role::Field,
            _ if after.at_assignment() => Role::Assigned,
            _ if text.starts_with('.') => Role::Directive,
            _ if text.starts_with('"') => Role::String,
            _ => Role::Mnemonic,
        }
    }

    fn operand_role(&self, text: &str, after: Cursor<'_>) -> Role {
        let (is_first, previous) = (self.operands == 0, self.previous.map_or("", |token| token.text));
        let mut next = after;
        next.skip_blanks();
        let action = action_of(&self.directive);
        match &*self.directive {
            _ if is_first && matches!(action, Action::Macro | Action::PurgeMacro) => Role::MacroName,
            _ if action == Action::Macro && previous == ":" => Role::Keyword,
            _ if action == Action::Macro && !self.is_in_value() => Role::Parameter,
            _ if is_first && matches!(action, Action::ForEachValue | Action::ForEachCharacter) => Role::Parameter,
            _ if is_first && action.defines_symbol() => Role::Assigned,
            "#define" if is_first => Role::Defined,
            "#define" if self.in_parameter_list => Role::Parameter,
            "#define" if previous == "#" || next.rest().starts_with(b"##") => Role::Fragment,
            "#if" | "#elif" if text == "defined" => Role::Keyword,
            directive if text.starts_with('"') && takes_text(directive) => Role::String,
            _ if is_first && matches!(action, Action::Section | Action::PushSection) => Role::Keyword,
            _ if matches!(text.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => Role::Number,
            _ if previous == "@" || next.at_assignment() => Role::Keyword,
            // In `#if`, a colon is half of `?:`.
            "" if next.byte() == Some(b':') && self.open_brackets == 0 => Role::Keyword,
            _ if after.byte() == Some(b'(') => Role::Function,
            _ => Role::Symbol,
        }
    }

    /// Whether a name here is part of a parameter's default value.
    fn is_in_value(&self) -> bool {
        self.previous.is_some_and(|token| token.role == Role::Punctuation && !matches!(token.text, "," | ")" | "]"))
    }
}

/// The assembler lets an apostrophe hide a line end, and with it the end of the block. Here the block is meant to end.
fn skip_yaml(cursor: &mut Cursor<'_>) {
    while !cursor.at_statement_end() {
        let before = *cursor;
        if cursor.at_hidden() {
            cursor.skip_hidden();
        }
        if cursor.at == before.at || (before.byte() == Some(b'\'') && cursor.since(before.at).contains(['\n', '\r'])) {
            cursor.at = before.at + 1;
        }
        cursor.skip_ordinary();
    }
}

/// Moves over a word, or over what a macro replaces.
fn skip_part(cursor: &mut Cursor<'_>) -> Option<Role> {
    match cursor.rest() {
        [b'\\', b'(', b')', ..] => cursor.at += 3,
        [b'\\', b'@' | b'+', ..] => cursor.at += 2,
        [b'\\', next, ..] if is_word_byte(*next) => {
            cursor.at += 1;
            cursor.skip_word();
        }
        _ if cursor.word().is_empty() => return None,
        _ => return Some(Role::Fragment),
    }
    Some(Role::Parameter)
}

/// Whether the strings of a directive are data. Any other string is a symbol's name in quotes.
fn takes_text(directive: &str) -> bool {
    let Some(generic) = generic_directive(directive) else {
        return directive == "#include" || top_level_directive(directive).is_some_and(|it| it.operands.contains('"'));
    };
    generic.action == Action::Fail || generic.operands.iter().any(|(label, _)| label.contains('"'))
}
