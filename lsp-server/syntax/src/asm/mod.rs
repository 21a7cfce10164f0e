//! The assembler's language: its lexer and its expressions. Nothing else recognises a comment or a statement.

mod cursor;
pub mod expression;
mod statement;
mod statements;
mod term;
mod token;

pub use cursor::{Cursor, find_word, is_word_byte};
pub use statement::{BlockKind, Construct, Nesting, Statement};
pub use statements::Statements;
pub use term::{Operator, Term};
pub use token::{Role, Token};
