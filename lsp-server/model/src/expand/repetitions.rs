//! `.rept`, `.irp` and `.irpc`.

use std::sync::Arc;

use amdhsa_schemas::generic::{Action, GenericDirective, OperandKind};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{ExpansionKind, has_unknown};

use super::arguments::{Argument, Parameter};
use super::conditions::Truth;
use super::reader::{OpenStatement, Progress, Reader};
use super::substitution::Counters;

impl Reader<'_> {
    pub fn repeat(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) -> Progress {
        let (at, source) = (statement.span(), statement.source);
        let (mut parameters, mut values) = (Vec::new(), Vec::new());
        let count = if directive.action == Action::Repeat {
            let (operands, is_sound) = self.operands(directive, statement);
            let count = operands.first().filter(|_| is_sound).and_then(|count| count.term.known());
            count.map(|count| usize::try_from(count).unwrap_or(0))
        } else if let Some((parameter, list)) = self.parameter_and_values(directive, statement) {
            (parameters, values) = (vec![parameter], list);
            Some(values.len()).filter(|_| !values.iter().any(|value| has_unknown(&value.text)))
        } else {
            Some(0)
        };
        let (body, _) = self.body(statement, Action::EndRepeat)?;
        if self.calls.len() >= limits::INCLUDE_DEPTH {
            return Err(self.limit(at, format!("repetitions nest deeper than the limit of {}", limits::INCLUDE_DEPTH)));
        }
        if values.len() > limits::REPEATED_VALUES {
            return Err(self.limit(at, format!("this passes the limit of {} values", limits::REPEATED_VALUES)));
        }
        let rounds = count.unwrap_or(values.len().max(1));
        self.charge(rounds.saturating_mul(body.len().max(1)), at)?;
        let varies = !values.is_empty() || statement.cursor.slice(&body).contains("\\+");
        self.passage.effects.numbers_calls |= statement.cursor.slice(&body).contains("\\@");
        let all = (!values.is_empty()).then_some(self.calls_made);
        self.inside_call(at, None, |reader| {
            if count.is_none() {
                reader.open_condition(Truth::Undecidable(None), at, false)?;
            }
            let mut text = Arc::default();
            for round in 0..rounds {
                if round == 0 || varies {
                    let (value, counters) =
                        (values.get(round..=round).unwrap_or_default(), Counters { all, own: round as u64 });
                    text = reader.expand(
                        (source, body.clone()),
                        (&parameters, value),
                        counters,
                        ExpansionKind::Repetition,
                        at,
                    )?;
                }
                reader.expanded(&text)?;
            }
            Ok(())
        })
    }

    fn parameter_and_values(
        &mut self,
        directive: &GenericDirective,
        statement: &mut OpenStatement<'_>,
    ) -> Option<(Parameter, Vec<Argument>)> {
        let name = self.operand(OperandKind::Name, statement, Some(directive))?;
        if !statement.cursor.eat(b',') {
            self.expected(statement, "`,`", Some(directive));
        }
        let at = statement.span();
        let values = match directive.action {
            Action::ForEachCharacter => self.read_arguments(statement, |reader| reader.characters(at)),
            _ => self.read_arguments(statement, |reader| reader.list()),
        };
        Some((Parameter::named(statement.cursor.slice(&name.range)), values))
    }
}
