//! The language of the C preprocessor, as clang reads it in a `.S` file: its tokens, and the expression of `#if`.

pub mod condition;
mod tokens;

pub use tokens::{Kind, Lexer, Token, integer, is_name_byte, needs_gap};

/// A line that starts with `#` and any other word is a comment for the assembler.
pub const DIRECTIVES: [&str; 20] = [
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "elifdef",
    "elifndef",
    "else",
    "endif",
    "define",
    "undef",
    "include",
    "include_next",
    "import",
    "embed",
    "error",
    "warning",
    "pragma",
    "line",
    "ident",
    "sccs",
];
