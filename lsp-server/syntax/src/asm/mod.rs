//! The assembler's language: its lexer and its expressions. Nothing else recognises a comment or a statement.

mod cursor;
pub mod expression;
mod term;

pub use cursor::{Cursor, is_word_byte};
pub use term::{Operator, Term};
