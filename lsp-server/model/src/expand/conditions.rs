//! `.if` and its kin. When a condition cannot be decided, every arm is read from the same symbols,
//! and those that the arms disagree on become unknown.

use std::collections::BTreeMap;

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{Span, UNKNOWN};
use amdhsa_syntax::words::quoted;

use super::preprocess::Marker;
use super::reader::{Flow, Reader, Statement, Stop};
use super::symbols::{State, SymbolId};
use crate::Condition;

/// How far into an `.ifndef` arm to look for the statement that gives its symbol a default.
const DEFAULT_REACH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Truth {
    Known(bool),
    /// With what a build that passes no further flags finds, if that is known.
    Undecidable(Option<bool>),
    /// The body of a macro that nothing calls.
    Uncalled,
}

#[derive(Debug, Default)]
pub(super) struct Conditions {
    pub current: Condition,
    open: Vec<Open>,
    count: u32,
}

#[derive(Debug, Default)]
struct Open {
    /// The directive, unless we opened the condition ourselves.
    written: Option<Span>,
    is_reading: bool,
    /// No later arm can be taken.
    is_settled: bool,
    undecided: Option<Undecided>,
}

#[derive(Debug, Default)]
struct Undecided {
    id: u32,
    arms: u32,
    outer: Condition,
    journal_start: usize,
    /// For each symbol that an arm changed: how many arms define it, and the value that they agree on.
    changed: BTreeMap<SymbolId, (u32, Option<i64>)>,
    default_is_taken: bool,
    doubtful_from: Option<Span>,
}

impl Conditions {
    #[inline]
    pub fn is_skipping(&self) -> bool {
        self.open.last().is_some_and(|open| !open.is_reading)
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    /// Whether an undecidable condition has been opened since there were `depth`.
    pub fn is_undecided_since(&self, depth: usize) -> bool {
        self.open.iter().skip(depth).any(|open| open.undecided.is_some())
    }

    /// Whether the innermost condition lies past `depth`, and no directive opened it.
    pub fn has_unwritten_since(&self, depth: usize) -> bool {
        self.open.len() > depth && self.open.last().is_some_and(|open| open.written.is_none())
    }
}

impl Reader<'_> {
    /// Returns `None` if the statement is no conditional directive.
    #[inline]
    pub(super) fn conditional(&mut self, statement: &mut Statement<'_>) -> Option<Flow> {
        let [_, b'i' | b'I' | b'e' | b'E', b'f' | b'F' | b'l' | b'L' | b'n' | b'N', ..] = statement.word.as_bytes()
        else {
            return None;
        };
        let mut buffer = [0; 9];
        let name = buffer.get_mut(..statement.word.len())?;
        name.copy_from_slice(statement.word.as_bytes());
        name.make_ascii_lowercase();
        let (name, at) = (std::str::from_utf8(name).ok()?, statement.span());
        if let ".else" | ".elseif" | ".endif" = name {
            self.end_run();
            return Some(self.continue_condition(name, statement));
        }
        let test = Test::named(name.strip_prefix(".if")?)?;
        self.end_run();
        let truth = if self.conditions.is_skipping() { Truth::Known(false) } else { self.truth(test, statement) };
        Some(self.open_condition(truth, at, true))
    }

    fn continue_condition(&mut self, name: &str, statement: &mut Statement<'_>) -> Flow {
        let at = statement.span();
        let Some(open) = self.conditions.open.last().filter(|open| open.written.is_some()) else {
            if self.conditions.current.is_certain() && !self.out.is_incomplete {
                self.report.add(FaultKind::Statement, at, format!("{} has no `.if` before it", quoted(name)));
            }
            return Ok(());
        };
        if name == ".endif" {
            self.close_condition(at);
            if self.steps > limits::EXPANSION_STEPS {
                self.step()?;
            }
            return self.continue_after_possible_exit(at);
        }
        let needs_test = name == ".elseif" && !open.is_settled;
        self.leave_arm(at);
        let truth =
            if needs_test { self.truth(Test::Number(|value| value != 0), statement) } else { Truth::Known(true) };
        self.enter_arm(truth, at);
        Ok(())
    }

    pub(super) fn preprocessor_condition(&mut self, marker: Marker, at: Span) -> Flow {
        let is_open = self.conditions.has_unwritten_since(0);
        match marker {
            Marker::If(default) => return self.open_condition(Truth::Undecidable(default), at, false),
            Marker::Else(truth) if is_open => self.next_arm(truth, at),
            Marker::EndIf if is_open => self.close_condition(at),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn open_condition(&mut self, truth: Truth, at: Span, is_written: bool) -> Flow {
        if self.conditions.open.len() >= limits::CONDITION_DEPTH {
            self.limit(at, format!("conditions nest deeper than the limit of {}", limits::CONDITION_DEPTH));
            return Err(if self.calls.is_empty() { Stop::End } else { Stop::Abandon });
        }
        let is_settled = self.conditions.is_skipping();
        self.conditions.open.push(Open { written: is_written.then_some(at), is_settled, ..Open::default() });
        self.enter_arm(truth, at);
        Ok(())
    }

    pub(super) fn next_arm(&mut self, truth: Truth, at: Span) {
        self.leave_arm(at);
        self.enter_arm(truth, at);
    }

    fn enter_arm(&mut self, truth: Truth, at: Span) {
        let Some(open) = self.conditions.open.last_mut() else { return };
        open.is_reading = !open.is_settled && truth != Truth::Known(false);
        open.is_settled |= truth == Truth::Known(true);
        if !open.is_reading || (truth == Truth::Known(true) && open.undecided.is_none()) {
            return;
        }
        self.cut_chunk(None);
        let Conditions { current, open, count } = &mut self.conditions;
        let Some(open) = open.last_mut() else { return };
        let undecided = open.undecided.get_or_insert_with(|| {
            *count += 1;
            let journal_start = self.out.symbols.journal.get_or_insert_default().len();
            Undecided { id: *count, outer: current.clone(), journal_start, ..Undecided::default() }
        });
        undecided.arms += 1;
        undecided.doubtful_from =
            (undecided.default_is_taken || truth == Truth::Undecidable(Some(false))).then_some(at);
        undecided.default_is_taken |= truth == Truth::Undecidable(Some(true));
        *current = undecided.outer.arm((undecided.id, undecided.arms), truth == Truth::Uncalled);
    }

    /// Takes back what an undecidable arm did to the symbols.
    fn leave_arm(&mut self, at: Span) {
        if !self.conditions.open.last().is_some_and(|open| open.is_reading && open.undecided.is_some()) {
            return;
        }
        self.cut_chunk(None);
        let Some(Open { is_reading, undecided: Some(undecided), .. }) = self.conditions.open.last_mut() else { return };
        *is_reading = false;
        self.conditions.current = undecided.outer.clone();
        self.out.doubtful.extend(undecided.doubtful_from.take().map(|from| from.to(at)));
        let symbols = &mut self.out.symbols;
        let mut changes =
            symbols.journal.as_mut().map(|journal| journal.split_off(undecided.journal_start)).unwrap_or_default();
        changes.sort_by_key(|(id, _)| *id);
        changes.dedup_by_key(|(id, _)| *id);
        // Each level of conditions goes over the changes again. Past the limit, the file is given up anyway.
        self.steps += changes.len() * 4;
        if self.steps > limits::EXPANSION_STEPS {
            changes.clear();
        }
        for (id, before) in changes {
            let after = symbols.restore(id, before);
            let value = after.value.as_ref().and_then(Term::known);
            let (definitions, agreed) = undecided.changed.entry(id).or_insert((0, value));
            *definitions += u32::from(!after.perhaps_undefined);
            *agreed = agreed.filter(|_| *agreed == value);
        }
    }

    pub(super) fn close_condition(&mut self, at: Span) {
        let is_uncalled = self.conditions.current.is_uncalled();
        self.leave_arm(at);
        let Some(Open { is_settled, undecided: Some(undecided), .. }) = self.conditions.open.pop() else { return };
        let symbols = &mut self.out.symbols;
        if undecided.outer.is_certain() {
            symbols.journal = None;
        }
        if is_uncalled && !undecided.outer.is_uncalled() {
            return;
        }
        for (id, (definitions, agreed)) in undecided.changed {
            let (before, is_always_set) = (symbols.state(id), is_settled && definitions == undecided.arms);
            let keeps = |value: &i64| is_always_set || before.value.as_ref().and_then(Term::known) == Some(*value);
            let value = agreed.filter(keeps).map_or(Term::Unknown, Term::Known);
            let perhaps_undefined = !is_always_set && (before.value.is_none() || before.perhaps_undefined);
            symbols.change(id, State { value: Some(value), perhaps_undefined });
        }
    }

    pub(super) fn close_conditions_to(&mut self, depth: usize) {
        while self.conditions.open.len() > depth {
            self.close_condition(Span::default());
        }
    }

    pub(super) fn close_all_conditions(&mut self, reached_end: bool) {
        let unclosed = self.conditions.open.iter().rev().find_map(|open| open.written);
        if let Some(at) = unclosed.filter(|_| reached_end) {
            self.report.add(FaultKind::Statement, at, "this condition has no `.endif`");
            self.out.is_incomplete = true;
        }
        self.close_conditions_to(0);
    }

    fn truth(&mut self, test: Test, statement: &mut Statement<'_>) -> Truth {
        let holds = match test {
            Test::Defined(wanted) => return self.is_defined(wanted, statement.cursor),
            Test::Number(holds) => {
                let term = self.expression(statement);
                self.out.takes_defsyms |= term.as_ref().is_some_and(Term::is_deferred);
                term.and_then(|term| term.known()).map(holds)
            }
            Test::Blank(wanted) => operands(statement).map(|text| text.is_empty() == wanted),
            Test::Same(wanted) => {
                let pair = operands(statement).and_then(|text| match text.strip_prefix('"') {
                    Some(quoted) => Some(text.split_at(quoted.find('"')? + 2)),
                    None => Some(text.split_at(text.find(',')?)),
                });
                let is_same = |(left, right): (&str, &str)| Some(left.trim() == right.trim().strip_prefix(',')?.trim());
                pair.and_then(is_same).map(|is_same| is_same == wanted)
            }
        };
        holds.map_or(Truth::Undecidable(None), Truth::Known)
    }

    fn is_defined(&self, wanted: bool, mut cursor: Cursor<'_>) -> Truth {
        let name = cursor.name();
        let name = cursor.slice(&name);
        match self.out.symbols.state_of(name).filter(|state| state.value.is_some()) {
            Some(state) if !state.perhaps_undefined => Truth::Known(wanted),
            // The `.option.` spellings are predefined only for code object V2.
            None if name.starts_with(".amdgcn.") && super::symbols::version_part(name).is_some() => {
                Truth::Known(wanted)
            }
            None if name.contains(UNKNOWN) => Truth::Undecidable(None),
            None if !wanted && sets_default(name, cursor) => Truth::Known(true),
            _ => Truth::Undecidable(Some(!wanted)),
        }
    }
}

#[derive(Clone, Copy)]
enum Test {
    Number(fn(i64) -> bool),
    Defined(bool),
    Blank(bool),
    Same(bool),
}

impl Test {
    fn named(suffix: &str) -> Option<Test> {
        Some(match suffix {
            "" | "ne" => Test::Number(|value| value != 0),
            "eq" => Test::Number(|value| value == 0),
            "gt" => Test::Number(|value| value > 0),
            "ge" => Test::Number(|value| value >= 0),
            "lt" => Test::Number(|value| value < 0),
            "le" => Test::Number(|value| value <= 0),
            "def" | "ndef" | "notdef" => Test::Defined(suffix == "def"),
            "b" | "nb" => Test::Blank(suffix == "b"),
            "c" | "eqs" => Test::Same(true),
            "nc" | "nes" => Test::Same(false),
            _ => return None,
        })
    }
}

fn operands<'a>(statement: &mut Statement<'a>) -> Option<&'a str> {
    let range = statement.cursor.rest_of_statement();
    Some(statement.cursor.slice(&range)).filter(|text| !text.contains(UNKNOWN))
}

/// Whether the arm after `.ifndef name` sets it: a default or an include guard, which a build without flags takes.
fn sets_default(name: &str, mut cursor: Cursor<'_>) -> bool {
    for _ in 0..DEFAULT_REACH {
        cursor.next_statement();
        let word = cursor.first_word();
        cursor.skip_blanks();
        match word {
            ".else" | ".elseif" | ".endif" => return false,
            ".set" | ".equ" | ".equiv" if cursor.word() == name => return true,
            _ if word == name && (cursor.at_assignment() || cursor.byte() == Some(b':')) => return true,
            _ => {}
        }
    }
    false
}
