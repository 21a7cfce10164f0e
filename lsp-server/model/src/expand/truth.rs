//! Tests the operands of `.if` and its kin.

use amdhsa_schemas::generic::{Action, GenericDirective, OperandKind, Test, action_of};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::text::has_unknown;

use super::conditions::Truth;
use super::reader::{OpenStatement, Reader};
use super::scope::version_part;
use super::uses::Need;

/// How far into an `.ifndef` arm to look for the statement that gives its symbol a default. One that lies further
/// leaves the condition undecidable, so that the arm is still read.
const DEFAULT_REACH: usize = 32;

impl Reader<'_> {
    pub fn truth(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) -> Truth {
        let test = if let Action::If(test) = directive.action { test } else { Test::NotZero };
        let truth = match test {
            Test::Defined | Test::Undefined => self.is_defined(test == Test::Defined, directive, statement),
            Test::Blank | Test::NotBlank | Test::Same | Test::Different => {
                self.compare_texts(test, directive, statement)
            }
            _ => self.compare_with_zero(test, directive, statement),
        };
        if self.calls.is_empty() {
            self.passage.test = Some(truth);
        }
        truth
    }

    fn compare_with_zero(
        &mut self,
        test: Test,
        directive: &GenericDirective,
        statement: &mut OpenStatement<'_>,
    ) -> Truth {
        let operand = self.operand(OperandKind::Constant, statement, Some(directive));
        let term = operand.filter(|_| self.end_of_operands(statement, Some(directive))).map(|operand| operand.term);
        self.passage.effects.takes_defsyms |= term.as_ref().is_some_and(|term| term.is_deferred());
        let Some(value) = term.and_then(|term| term.known()) else { return Truth::Undecidable(None) };
        Truth::Known(match test {
            Test::Zero => value == 0,
            Test::Positive => value > 0,
            Test::NotNegative => value >= 0,
            Test::Negative => value < 0,
            Test::NotPositive => value <= 0,
            _ => value != 0,
        })
    }

    fn compare_texts(&mut self, test: Test, directive: &GenericDirective, statement: &mut OpenStatement<'_>) -> Truth {
        let (operands, is_sound) = self.operands(directive, statement);
        if !is_sound || has_unknown(statement.cursor.since(statement.start)) {
            return Truth::Undecidable(None);
        }
        let text = |index: usize| operands.get(index).map_or("", |operand| statement.cursor.slice(&operand.range));
        Truth::Known((text(0) == text(1)) == matches!(test, Test::Blank | Test::Same))
    }

    fn is_defined(&mut self, wanted: bool, directive: &GenericDirective, statement: &mut OpenStatement<'_>) -> Truth {
        let (operands, is_sound) = self.operands(directive, statement);
        let Some(operand) = operands.first().filter(|_| is_sound) else { return Truth::Undecidable(None) };
        let (name, mut ahead) = (statement.cursor.slice(&operand.range), statement.cursor);
        let has_default = !wanted && sets_default(name, &mut ahead);
        if !wanted && self.calls.is_empty() {
            self.passage.seen_until = self.passage.seen_until.max(ahead.at);
        }
        match Some(self.scope().state_of(name)).filter(|state| state.value.is_some()) {
            Some(state) if !state.perhaps_undefined => Truth::Known(wanted),
            // The `.option.` spellings are predefined only for code object V2.
            None if name.starts_with(".amdgcn.") && version_part(name).is_some() => Truth::Known(wanted),
            None if has_unknown(name) => Truth::Undecidable(None),
            state => {
                self.note_use(name, statement.span(), Need::MayBeExternal);
                if has_default && state.is_none() { Truth::Known(true) } else { Truth::Undecidable(Some(!wanted)) }
            }
        }
    }
}

/// Whether the arm after `.ifndef name` sets it: a default or an include guard, which a build without flags takes.
fn sets_default(name: &str, cursor: &mut Cursor<'_>) -> bool {
    for _ in 0..DEFAULT_REACH {
        cursor.next_statement();
        let word = cursor.first_word();
        cursor.skip_blanks();
        match action_of(word) {
            Action::Else | Action::ElseIf | Action::EndIf => return false,
            Action::Assign | Action::AssignOnce if cursor.word() == name => return true,
            _ if word == name && (cursor.at_assignment() || cursor.byte() == Some(b':')) => return true,
            _ => {}
        }
    }
    false
}
