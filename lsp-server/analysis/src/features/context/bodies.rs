//! The macros and repetitions around a cursor, and their parameters.

use super::Spot;
use crate::asm::{Construct, Nesting, Role, Statement, Token};

impl<'a> Spot<'a> {
    /// The statements that open them, as far as they are in sight. The outermost comes first.
    pub fn open_bodies(&self) -> Vec<Statement<'a>> {
        let mut open = Vec::new();
        for statement in self.excerpt.statements().directives().take_while(|it| it.start < self.statement.start) {
            match statement.nesting() {
                Some(Nesting::Opens(Construct::Macro | Construct::Repetition)) => open.push(statement),
                Some(Nesting::Closes(Construct::Macro | Construct::Repetition)) => drop(open.pop()),
                _ => {}
            }
        }
        open
    }

    /// The statement that declares the parameter `word`, and the name there.
    pub fn declaration_of(&self, word: Token<'a>) -> Option<(Statement<'a>, Token<'a>)> {
        if declares_parameter(&word) {
            return Some((self.statement.clone(), word));
        }
        // An outer body is expanded first, so its parameter hides an inner one of the same name.
        self.open_bodies().into_iter().find_map(|opening| {
            let name = opening.operands().find(|it| declares_parameter(it) && it.text == word.name())?;
            Some((opening, name))
        })
    }
}

pub fn declares_parameter(token: &Token<'_>) -> bool {
    token.role == Role::Parameter && !token.text.starts_with('\\')
}
