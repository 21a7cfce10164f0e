//! Tokens of assembly as it is written, each with the part that it plays.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Spaces and tabs, a byte order mark, or a line end that the C preprocessor joins.
    Space,
    LineEnd,
    Comment,
    Label,
    /// The symbol that the statement sets.
    Assigned,
    /// The first word of a statement, if it starts with a dot. A macro may have such a name too.
    Directive,
    /// Any other first word: an instruction, or a macro that is called.
    Mnemonic,
    /// The name after `.macro` or `.purgem`.
    MacroName,
    /// A parameter where it is declared; or `\name`, `\()`, `\@` or `\+`.
    Parameter,
    /// Part of a name that a macro puts together, such as `tile_` in `tile_\size`.
    Fragment,
    /// A name in an operand. Only the instruction set can tell a register or a flag from a symbol.
    Symbol,
    /// A name right before `(`: a counter, a function, or a macro of the C preprocessor.
    Function,
    /// A name that is surely no symbol, as in `offset:`, `width=`, `@function` and a section's name.
    Keyword,
    /// A field of `.amd_kernel_code_t`.
    Field,
    /// With a character in apostrophes, and a reference to a numbered label.
    Number,
    /// Text in quotes that names no symbol.
    String,
    Punctuation,
    /// `#` and the name of one of the C preprocessor's directives.
    Preprocessor,
    /// The name after `#define`.
    Defined,
    /// What the assembler keeps of a line in a metadata block.
    Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub role: Role,
    pub start: usize,
    /// Exactly as written.
    pub text: &'a str,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// Whether the assembler passes over it.
    pub fn is_trivia(&self) -> bool {
        matches!(self.role, Role::Space | Role::LineEnd | Role::Comment)
    }

    /// The text without its quotes, or a parameter's backslash.
    pub fn name(&self) -> &'a str {
        match self.text.strip_prefix('"') {
            Some(inside) => inside.strip_suffix('"').unwrap_or(inside),
            None => self.text.strip_prefix('\\').unwrap_or(self.text),
        }
    }

    /// Where [`Token::name`] lies.
    pub fn name_range(&self) -> Range<usize> {
        let start = self.start + usize::from(self.text.starts_with(['"', '\\']));
        start..start + self.name().len()
    }
}
