//! Reads the operands of a generic directive by the kinds that its table gives, and judges them.

use std::ops::Range;

use amdhsa_schemas::generic::{Action, GenericDirective, OperandKind};
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::{self, ExpressionError, Notes};
use amdhsa_syntax::fault::TextEdit;
use amdhsa_syntax::spelling;
use amdhsa_syntax::words::quoted;

use super::literals;
use super::ranges;
use super::reader::{OpenStatement, Reader};
use super::uses::{Need, TEMPORARY_PREFIX};

/// What `.type` takes. The first of each row is the usual spelling.
const SYMBOL_TYPES: [[&str; 2]; 7] = [
    ["function", "STT_FUNC"],
    ["object", "STT_OBJECT"],
    ["notype", "STT_NOTYPE"],
    ["common", "STT_COMMON"],
    ["tls_object", "STT_TLS"],
    ["gnu_indirect_function", "STT_GNU_IFUNC"],
    ["gnu_unique_object"; 2],
];

pub(super) struct Operand {
    /// Without quotes.
    pub range: Range<usize>,
    /// Unknown unless it is an expression.
    pub term: Term,
}

pub(super) fn is_function_type(name: &str) -> bool {
    SYMBOL_TYPES[0].contains(&name)
}

impl Reader<'_> {
    /// The operands up to the first that is malformed, and whether there is none such. Data is judged but not kept.
    pub fn operands(
        &mut self,
        directive: &GenericDirective,
        statement: &mut OpenStatement<'_>,
    ) -> (Vec<Operand>, bool) {
        let mut operands = Vec::new();
        let count = if directive.repeats { usize::MAX } else { directive.operands.len() };
        for (index, (_, kind)) in directive.operands.iter().cycle().take(count).enumerate() {
            statement.cursor.skip_blanks();
            if statement.cursor.at_statement_end() && index >= directive.required() {
                break;
            }
            let has_comma = index == 0 || statement.cursor.eat(b',') || *kind == OperandKind::SymbolType;
            if !has_comma {
                self.expected(statement, "`,`", Some(directive));
                return (operands, false);
            }
            let Some(operand) = self.operand(*kind, statement, Some(directive)) else { return (operands, false) };
            if directive.action != Action::Data {
                operands.push(operand);
            }
        }
        (operands, self.end_of_operands(statement, Some(directive)))
    }

    pub fn end_of_operands(&mut self, statement: &mut OpenStatement<'_>, directive: Option<&GenericDirective>) -> bool {
        statement.cursor.skip_blanks();
        let is_at_end = statement.cursor.at_statement_end();
        if !is_at_end {
            self.expected(statement, "the end of the line", directive);
        }
        is_at_end
    }

    /// `None` if it is malformed.
    pub fn operand(
        &mut self,
        kind: OperandKind,
        statement: &mut OpenStatement<'_>,
        directive: Option<&GenericDirective>,
    ) -> Option<Operand> {
        let cursor = &mut statement.cursor;
        cursor.skip_blanks();
        let start = cursor.at;
        let range = match kind {
            OperandKind::Name | OperandKind::GlobalName => literals::name(cursor),
            OperandKind::SymbolType => {
                let _has_mark = cursor.eat(b'@') || cursor.eat(b'%') || cursor.eat(b'#');
                literals::name(cursor).map_err(|_| "a type such as `@function`")
            }
            OperandKind::Bits128 => literals::wide_integer(cursor),
            OperandKind::Float => literals::float(cursor),
            OperandKind::String => literals::string(cursor),
            OperandKind::Strings => literals::strings(cursor),
            OperandKind::RawString => literals::raw_string(cursor),
            OperandKind::Field => Ok(literals::field(cursor)),
            OperandKind::Text if cursor.at_statement_end() && directive.is_some_and(needs_text) => Err("an operand"),
            OperandKind::Text => Ok(cursor.rest_of_statement()),
            OperandKind::Fill if cursor.byte() == Some(b',') => Ok(start..start),
            _ => return self.number(kind, statement, directive),
        };
        let range = range.map_err(|what| self.expected(statement, what, directive)).ok()?;
        self.judge_word(kind, statement, range.clone());
        Some(Operand { range, term: Term::Unknown })
    }

    fn judge_word(&mut self, kind: OperandKind, statement: &OpenStatement<'_>, range: Range<usize>) {
        let word = statement.cursor.slice(&range);
        if kind == OperandKind::GlobalName && word.starts_with(TEMPORARY_PREFIX) {
            let message =
                format!("a name that starts with `{TEMPORARY_PREFIX}` stays in the assembler, and cannot be global");
            self.reject(statement, range, message);
        } else if kind == OperandKind::SymbolType && !SYMBOL_TYPES.as_flattened().contains(&word) {
            let meant = spelling::nearest(word, SYMBOL_TYPES.as_flattened().iter().copied());
            let advice = meant.map_or("write `@function` or `@object`".into(), |it| format!("did you mean `{it}`?"));
            let at = statement.source.span(range.clone());
            let fault = self.reject(statement, range, format!("{} is no type of symbol; {advice}", quoted(word)));
            if let (Some(fault), Some(meant)) = (fault, meant) {
                fault.fix(format!("Change to `{meant}`"), [TextEdit::replace(at, meant)]);
            }
        }
    }

    fn number(
        &mut self,
        kind: OperandKind,
        statement: &mut OpenStatement<'_>,
        directive: Option<&GenericDirective>,
    ) -> Option<Operand> {
        let need = ranges::need(kind);
        let (operand, notes) = self.expression(statement, need, directive)?;
        // Under an undecidable condition, values from above it may be those of a build that does not get here.
        if !self.conditions.current.is_certain() {
            return Some(operand);
        }
        if let Some(at) = notes.division_by_zero.filter(|_| need != Need::Nothing) {
            self.reject(statement, at..at + 1, "this divides by zero");
        } else if let Some(demand) =
            operand.term.known().and_then(|value| ranges::broken_by(kind, value, &self.scope()))
        {
            self.reject(statement, operand.range.clone(), demand);
        } else if need == Need::ValueNow && self.is_label(statement.cursor.slice(&operand.range)) {
            self.reject(
                statement,
                operand.range.clone(),
                "a number is needed here, and the address of a label is not known yet",
            );
        }
        Some(operand)
    }

    /// `None` if it is malformed.
    #[inline]
    pub fn expression(
        &mut self,
        statement: &mut OpenStatement<'_>,
        need: Need,
        directive: Option<&GenericDirective>,
    ) -> Option<(Operand, Notes)> {
        statement.cursor.skip_blanks();
        // Once for all operands, of which there may be millions.
        if statement.cursor.at >= statement.counted_until {
            statement.counted_until = self.count_registers_in(statement.cursor);
        }
        let (start, mut notes) = (statement.cursor.at, Notes::default());
        match expression::parse_with_notes(&mut statement.cursor, &self.scope(), &mut notes) {
            Ok(term) => {
                let operand = Operand { range: start..statement.cursor.at, term };
                if !notes.unset.is_empty() || operand.term.is_deferred() {
                    self.note_unset_symbols(statement, &operand, &notes, need);
                }
                return Some((operand, notes));
            }
            Err(ExpressionError::Expected(what, at)) => {
                self.expected(&statement.at(at), what, directive);
                statement.cursor.at = start;
            }
            Err(error) => error.report(statement.source, &mut self.report),
        }
        None
    }
}

/// Conditions and `.irp` take an empty text too.
fn needs_text(directive: &GenericDirective) -> bool {
    directive.action == Action::None
}
