//! Modifiers: the settings after the operands.

use std::ops::Range;

use amdhsa_schemas::instructions::{Candidates, Kinds, Modifier, Role};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::spelling;
use amdhsa_syntax::words::{listed, quoted};

use super::line::{Line, Parser, processors_named};
use crate::fault::{Fault, FaultKind, Fix};
use crate::instruction::{SourceModifiers, Value};
use crate::keywords::{self, Syntax, modifier_of, syntax_of, taken_by, taking};
use crate::named;

impl Parser<'_> {
    /// Reads the modifier whose keyword, `word`, is at the cursor.
    #[inline]
    pub fn modifier(&mut self, line: &mut Line<'_>, modifier: Modifier, word: &str) -> Option<()> {
        let (start, role) = (self.cursor.at, Role::Modifier(modifier));
        let Some(syntax) = syntax_of(modifier) else { return self.named(line, role) };
        self.cursor.at += word.len();
        let value = if syntax == Syntax::Flag {
            Some(i64::from(!word.starts_with("no")))
        } else {
            self.expect(b':')?;
            if syntax == Syntax::Bits || word == "neg" { self.bits()? } else { self.integer()? }
        };
        // `bound_ctrl:0` is the old spelling of `bound_ctrl:1`.
        let is_old = modifier == Modifier::BoundCtrl && self.verdict.candidates().preferred().major() < 11;
        let value = if is_old && value == Some(0) { Some(1) } else { value };
        let value = value.map_or(Value::UnknownNumber, Value::Integer);
        line.push(value, SourceModifiers::empty(), start..self.cursor.at, Kinds::SETTING, Some(role));
        Some(())
    }

    /// Reads an operand or modifier that has a syntax of its own.
    pub fn named(&mut self, line: &mut Line<'_>, role: Role) -> Option<()> {
        let start = self.cursor.at;
        let value = named::read(role, &mut self.cursor, self.scope, line.name.text(), &mut self.verdict);
        if self.verdict.is_rejected() {
            return None;
        }
        let kinds = match value {
            _ if role != Role::Modifier(Modifier::CachePolicy) => Kinds::SETTING,
            None => Kinds::SETTING | Kinds::RETURNING_POLICY,
            Some(policy) if policy & named::policy::bits::GLC != 0 => Kinds::RETURNING_POLICY,
            Some(_) => Kinds::SETTING,
        };
        line.encoded_for.get_or_insert(self.verdict.candidates().preferred());
        let end = start + self.cursor.since(start).trim_end().len();
        line.push(
            value.map_or(Value::UnknownNumber, Value::Integer),
            SourceModifiers::empty(),
            start..end,
            kinds,
            Some(role),
        );
        Some(())
    }

    /// `[0,1,1]`, with the first element in bit 0.
    fn bits(&mut self) -> Option<Option<i64>> {
        self.expect(b'[')?;
        let mut bits = Some(0);
        for place in 0..4 {
            self.cursor.skip_blanks();
            let start = self.cursor.at;
            let bit = self.integer()?;
            if let Some(other) = bit.filter(|bit| !(0..=1).contains(bit)) {
                let message = format!("an element of this list is 0 or 1, not {other}");
                return self.fail(FaultKind::Modifier, start..self.cursor.at, message);
            }
            bits = bits.zip(bit).map(|(bits, bit)| bits | bit << place);
            if place == 3 || !self.cursor.eat(b',') {
                break;
            }
        }
        self.expect(b']')?;
        Some(bits)
    }

    /// Rejects `word:…`, which the instruction does not take here.
    #[cold]
    pub fn foreign_modifier<T>(&mut self, line: &Line<'_>, word: Range<usize>) -> Option<T> {
        let fault = foreign(line, word, self.scope, self.verdict.candidates());
        self.verdict.fail(fault);
        None
    }
}

/// The fault of a word where a modifier is due, but which the instruction does not take on these candidates.
pub fn foreign(line: &Line<'_>, range: Range<usize>, scope: &dyn Scope, candidates: Candidates) -> Fault {
    let (word, name) = (line.text.get(range.clone()).unwrap_or_default(), line.name.text());
    let fault = |message: String| Fault::new(FaultKind::Modifier, range.clone(), message);
    if let Some(fault) = without_colon(line, range.clone()) {
        return fault;
    } else if let Some(modifier) = taken_by(line.name, word) {
        let there = taking(line.name, modifier);
        return fault(if there.intersects(candidates) {
            format!("`{word}` is a modifier, but an operand of `{name}` is still missing before it")
        } else {
            let here = processors_named(scope, candidates);
            format!("`{name}` takes no `{word}` on {here}, only on {}", there.description())
        });
    }
    let own = keywords::of_name(line.name, candidates);
    let own = || own.iter().map(|keyword| keyword.split([':', '(']).next().unwrap_or_default());
    let is_known = modifier_of(word).is_some();
    match spelling::nearest(word, own()).filter(|_| !is_known) {
        Some(nearest) => {
            fault(format!("{} is no modifier; did you mean `{nearest}`?", quoted(word))).with_replacement(nearest)
        }
        None => {
            let mut names: Vec<&str> = own().collect();
            names.dedup();
            let others = match names.len() {
                0 => ", nor any other modifier".to_owned(),
                1..=10 => format!(", only {}", listed(names, "and")),
                _ => String::new(),
            };
            fault(format!("`{name}` takes no {}{others}", quoted(word)))
        }
    }
}

/// `offset 16`, `offset=16` or `offset16`.
fn without_colon(line: &Line<'_>, word: Range<usize>) -> Option<Fault> {
    let written = line.text.get(word.clone())?;
    let keyword = [written, written.trim_end_matches(|last: char| last.is_ascii_digit())]
        .into_iter()
        .find(|it| taken_by(line.name, it).is_some_and(|modifier| !keywords::stands_alone(modifier, it)))?;
    let gap = word.start + keyword.len();
    let mut value = Cursor::new(line.text, gap);
    value.eat(b'=');
    value.skip_spaces();
    if value.at_statement_end() || matches!(value.byte(), Some(b':' | b',')) {
        return None;
    }
    let fault = Fault::new(FaultKind::Modifier, word, format!("`{keyword}` takes its value after a colon"));
    Some(fault.with_fix(Fix::replace(format!("Write `{keyword}:`"), gap..value.at, ":")))
}
