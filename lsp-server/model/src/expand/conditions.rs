//! `.if` and its kin. When a condition cannot be decided, every arm is read from the same symbols,
//! and those that the arms disagree on become unknown.

use std::collections::BTreeMap;
use std::sync::Arc;

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{Span, UNKNOWN};
use amdhsa_syntax::words::quoted;

use super::code::Excerpt;
use super::history::Time;
use super::preprocess::Marker;
use super::reader::{Flow, Reader, Statement, Stop};
use super::sections::Sections;
use super::symbols::{Assignment, Origin, State, SymbolId};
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
    /// Earlier states of symbols, kept while an undecidable condition is open.
    pub journal: Option<Vec<(SymbolId, State)>>,
    /// How many were open at the start of the passage, and whether it has gone on with one of those.
    inherited: usize,
    has_touched_inherited: bool,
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
    sections: Sections,
    journal_start: usize,
    /// For each symbol that an arm changed: how many arms define it, and the value that they agree on.
    changed: BTreeMap<SymbolId, (u32, Option<i64>)>,
    default_is_taken: bool,
    doubtful_from: Option<Span>,
}

impl Conditions {
    /// For a passage that is read again, and so cannot leave the arm that it is in.
    pub fn under(current: Condition) -> Conditions {
        Conditions { journal: (!current.is_certain()).then(Vec::new), current, ..Conditions::default() }
    }

    pub fn start_passage(&mut self) {
        (self.inherited, self.has_touched_inherited) = (self.open.len(), false);
    }

    pub fn nesting_has_changed(&self) -> bool {
        self.has_touched_inherited || self.open.len() != self.inherited
    }

    /// Whether a statement that starts with `word` belongs to the condition that makes the assembler skip.
    pub fn may_end_skipping(&self, word: &str) -> bool {
        self.open.iter().rev().nth(1).is_none_or(|outer| outer.is_reading)
            && matches!(Conditional::named(word), Some(Conditional::Else | Conditional::ElseIf | Conditional::EndIf))
    }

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
        let (directive, at) = (Conditional::named(statement.word)?, statement.span());
        let Conditional::If(test) = directive else {
            return Some(self.continue_condition(directive, statement));
        };
        let truth = if self.conditions.is_skipping() { Truth::Known(false) } else { self.truth(test, statement) };
        Some(self.open_condition(truth, at, true))
    }

    /// Tests the condition of a passage that holds just one.
    pub(super) fn retest(&mut self, input: &Excerpt) -> Option<Truth> {
        self.passage.now = Time::end_of(self.passage.now.passage as usize);
        // A default can be given below the passage, so the cursor must see that text too.
        let mut statement = Statement::before(&input.source, Cursor::new(&input.source.text, input.range().start));
        statement.word = statement.cursor.first_word();
        let test = if let Conditional::If(test) = Conditional::named(statement.word)? { test } else { Test::NOT_ZERO };
        Some(self.truth(test, &mut statement))
    }

    fn continue_condition(&mut self, directive: Conditional, statement: &mut Statement<'_>) -> Flow {
        let at = statement.span();
        self.conditions.has_touched_inherited |= self.conditions.open.len() <= self.conditions.inherited;
        let Some(open) = self.conditions.open.last().filter(|open| open.written.is_some()) else {
            if self.conditions.current.is_certain() && !self.out.is_incomplete {
                let message = format!("{} has no `.if` before it", quoted(&statement.word.to_ascii_lowercase()));
                self.report.add(FaultKind::Statement, at, message);
            }
            return Ok(());
        };
        if matches!(directive, Conditional::EndIf) {
            self.close_condition(at);
            if self.spent.steps > limits::EXPANSION_STEPS {
                self.step()?;
            }
            return self.continue_after_possible_exit(at);
        }
        let needs_test = matches!(directive, Conditional::ElseIf) && !open.is_settled;
        self.leave_arm(at);
        let truth = if needs_test { self.truth(Test::NOT_ZERO, statement) } else { Truth::Known(true) };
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
        let Conditions { current, open, journal, .. } = &mut self.conditions;
        let Some(open) = open.last_mut() else { return };
        let undecided = open.undecided.get_or_insert_with(|| {
            self.out.undecidable_conditions += 1;
            let (id, journal_start) = (self.out.undecidable_conditions, journal.get_or_insert_default().len());
            Undecided {
                id,
                outer: current.clone(),
                sections: self.sections.clone(),
                journal_start,
                ..Undecided::default()
            }
        });
        self.sections = undecided.sections.clone();
        undecided.arms += 1;
        undecided.doubtful_from =
            (undecided.default_is_taken || truth == Truth::Undecidable(Some(false))).then_some(at);
        undecided.default_is_taken |= truth == Truth::Undecidable(Some(true));
        *current = undecided.outer.arm((undecided.id, undecided.arms), truth == Truth::Uncalled);
    }

    /// Takes back what an undecidable arm did to the symbols.
    fn leave_arm(&mut self, at: Span) {
        let Some(Open { is_reading: is_reading @ true, undecided: Some(undecided), .. }) =
            self.conditions.open.last_mut()
        else {
            return;
        };
        *is_reading = false;
        self.conditions.current = undecided.outer.clone();
        if let Some(from) = undecided.doubtful_from.take() {
            // An arm in a file's own lines would outlive the passage that it was typed in.
            self.passage.is_fixed |= self.calls.is_empty();
            Arc::make_mut(&mut self.out.optional_arms).add(from.to(at));
        }
        let journal = self.conditions.journal.as_mut();
        let mut changes = journal.map(|journal| journal.split_off(undecided.journal_start)).unwrap_or_default();
        let mut changed = std::mem::take(&mut undecided.changed);
        changes.sort_by_key(|(id, _)| *id);
        changes.dedup_by_key(|(id, _)| *id);
        // Each level of conditions goes over the changes again. Past the limit, the file is given up anyway.
        self.spent.steps += changes.len() * 4;
        if self.spent.steps > limits::EXPANSION_STEPS {
            changes.clear();
        }
        for (id, before) in changes {
            let after = self.state(id);
            self.record_assignment(id, Assignment { origin: Origin::Merged, state: before });
            let value = after.value.as_ref().and_then(Term::known);
            let (definitions, agreed) = changed.entry(id).or_insert((0, value));
            *definitions += u32::from(!after.perhaps_undefined);
            *agreed = agreed.filter(|_| *agreed == value);
        }
        if let Some(Open { undecided: Some(undecided), .. }) = self.conditions.open.last_mut() {
            undecided.changed = changed;
        }
    }

    pub(super) fn close_condition(&mut self, at: Span) {
        let is_uncalled = self.conditions.current.is_uncalled();
        self.leave_arm(at);
        let Some(Open { is_settled, undecided: Some(undecided), .. }) = self.conditions.open.pop() else { return };
        if undecided.outer.is_certain() {
            self.conditions.journal = None;
        }
        if is_uncalled && !undecided.outer.is_uncalled() {
            return;
        }
        for (id, (definitions, agreed)) in undecided.changed {
            let (before, is_always_set) = (self.state(id), is_settled && definitions == undecided.arms);
            let keeps = |value: &i64| is_always_set || before.value.as_ref().and_then(Term::known) == Some(*value);
            let value = agreed.filter(keeps).map_or(Term::Unknown, Term::Known);
            let perhaps_undefined = !is_always_set && (before.value.is_none() || before.perhaps_undefined);
            self.change(
                id,
                Assignment { origin: Origin::Merged, state: State { value: Some(value), perhaps_undefined } },
            );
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
        let truth = self.evaluate_test(test, statement);
        if self.calls.is_empty() {
            self.passage.test = Some(truth);
        }
        truth
    }

    fn evaluate_test(&mut self, test: Test, statement: &mut Statement<'_>) -> Truth {
        let holds = match test {
            Test::Defined(wanted) => return self.is_defined(wanted, statement.cursor),
            Test::Number(holds) => {
                let term = self.expression(statement);
                self.passage.effects.takes_defsyms |= term.as_ref().is_some_and(Term::is_deferred);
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

    fn is_defined(&mut self, wanted: bool, mut cursor: Cursor<'_>) -> Truth {
        let name = cursor.name();
        let name = cursor.slice(&name);
        let has_default = !wanted && sets_default(name, &mut cursor);
        if !wanted && self.calls.is_empty() {
            self.passage.seen_until = self.passage.seen_until.max(cursor.at);
        }
        match Some(self.scope().state_of(name)).filter(|state| state.value.is_some()) {
            Some(state) if !state.perhaps_undefined => Truth::Known(wanted),
            // The `.option.` spellings are predefined only for code object V2.
            None if name.starts_with(".amdgcn.") && super::scope::version_part(name).is_some() => Truth::Known(wanted),
            None if name.contains(UNKNOWN) => Truth::Undecidable(None),
            None if has_default => Truth::Known(true),
            _ => Truth::Undecidable(Some(!wanted)),
        }
    }
}

#[derive(Clone, Copy)]
enum Conditional {
    If(Test),
    ElseIf,
    Else,
    EndIf,
}

pub(super) fn is_conditional(word: &str) -> bool {
    Conditional::named(word).is_some()
}

impl Conditional {
    #[inline]
    fn named(word: &str) -> Option<Conditional> {
        let [b'.', b'i' | b'I' | b'e' | b'E', b'f' | b'F' | b'l' | b'L' | b'n' | b'N', ..] = word.as_bytes() else {
            return None;
        };
        let mut buffer = [0; 9];
        let name = buffer.get_mut(..word.len())?;
        name.copy_from_slice(word.as_bytes());
        name.make_ascii_lowercase();
        Some(match std::str::from_utf8(name).ok()? {
            ".elseif" => Conditional::ElseIf,
            ".else" => Conditional::Else,
            ".endif" => Conditional::EndIf,
            name => Conditional::If(Test::named(name.strip_prefix(".if")?)?),
        })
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
    const NOT_ZERO: Test = Test::Number(|value| value != 0);

    fn named(suffix: &str) -> Option<Test> {
        Some(match suffix {
            "" | "ne" => Test::NOT_ZERO,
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
fn sets_default(name: &str, cursor: &mut Cursor<'_>) -> bool {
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
