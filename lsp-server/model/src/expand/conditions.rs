//! `.if` and its kin. When a condition cannot be decided, every arm is read from the same symbols,
//! and those that the arms disagree on become unknown.

use std::collections::BTreeMap;
use std::sync::Arc;

use amdhsa_schemas::generic::{Action, GenericDirective, action_of, generic_directive};
use amdhsa_syntax::asm::{Cursor, Term};
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::Span;
use amdhsa_syntax::words::quoted;

use super::code::Excerpt;
use super::history::Time;
use super::preprocess::Marker;
use super::reader::{OpenStatement, Progress, Reader, Stop};
use super::sections::Sections;
use super::symbols::{Assignment, Origin, State, SymbolId};
use crate::Condition;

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
    else_at: Option<Span>,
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
    optional_from: Option<Span>,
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
            && matches!(action_of(word), Action::Else | Action::ElseIf | Action::EndIf)
    }

    #[inline]
    pub fn is_skipping(&self) -> bool {
        self.open.last().is_some_and(|open| !open.is_reading)
    }

    /// Whether a condition that a directive has opened is still open.
    pub fn is_any_written(&self) -> bool {
        self.open.iter().any(|open| open.written.is_some())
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
    /// `.if`, or another directive of a condition.
    pub(super) fn conditional(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) -> Progress {
        let at = statement.span();
        let flow = match directive.action {
            Action::If(_) if self.conditions.is_skipping() => self.open_condition(Truth::Known(false), at, true),
            Action::If(_) => {
                let truth = self.truth(directive, statement);
                self.open_condition(truth, at, true)
            }
            _ => self.continue_condition(directive, statement, at),
        };
        statement.cursor.next_statement();
        flow
    }

    /// Tests the condition of a passage that holds just one.
    pub(super) fn retest(&mut self, input: &Excerpt) -> Option<Truth> {
        self.passage.now = Time::end_of(self.passage.now.passage as usize);
        // A default can be given below the passage, so the cursor must see that text too.
        let mut statement = OpenStatement::before(&input.source, Cursor::new(&input.source.text, input.range().start));
        statement.word = statement.cursor.first_word();
        Some(self.truth(generic_directive(statement.word)?, &mut statement))
    }

    fn continue_condition(
        &mut self,
        directive: &GenericDirective,
        statement: &mut OpenStatement<'_>,
        at: Span,
    ) -> Progress {
        self.conditions.has_touched_inherited |= self.conditions.open.len() <= self.conditions.inherited;
        if directive.action != Action::ElseIf {
            self.end_of_operands(statement, None);
        }
        let name = || quoted(&statement.word.to_ascii_lowercase());
        let Some(open) = self.conditions.open.last_mut().filter(|open| open.written.is_some()) else {
            if self.is_surely_reached() {
                self.report.add(FaultKind::Statement, at, format!("{} has no `.if` before it", name()));
            }
            return Ok(());
        };
        if directive.action == Action::EndIf {
            self.close_condition(at);
            if self.spent.steps > limits::EXPANSION_STEPS {
                self.step()?;
            }
            return self.continue_after_possible_exit(at);
        }
        if let Some(last_arm) = open.else_at {
            let message = format!("{} comes after the `.else` of its condition", name());
            self.report.add(FaultKind::Statement, at, message).label(last_arm, "this arm is the last");
            self.passage.is_fixed = true;
        } else if directive.action == Action::Else {
            open.else_at = Some(at);
        }
        let needs_test = directive.action == Action::ElseIf && !open.is_settled;
        self.leave_arm(at);
        let truth = if needs_test { self.truth(directive, statement) } else { Truth::Known(true) };
        self.enter_arm(truth, at);
        Ok(())
    }

    pub(super) fn preprocessor_condition(&mut self, marker: Marker, at: Span) -> Progress {
        let is_open = self.conditions.has_unwritten_since(0);
        match marker {
            Marker::If(default) => return self.open_condition(Truth::Undecidable(default), at, false),
            Marker::Else(truth) if is_open => self.next_arm(truth, at),
            Marker::EndIf if is_open => self.close_condition(at),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn open_condition(&mut self, truth: Truth, at: Span, is_written: bool) -> Progress {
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
        let Conditions { current, open, journal, .. } = &mut self.conditions;
        let Some(open) = open.last_mut() else { return };
        open.is_reading = !open.is_settled && truth != Truth::Known(false);
        open.is_settled |= truth == Truth::Known(true);
        if !open.is_reading || (truth == Truth::Known(true) && open.undecided.is_none()) {
            return;
        }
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
        undecided.optional_from =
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
        if let Some(from) = undecided.optional_from.take() {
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
                Assignment { origin: Origin::Merged, state: State { value: Some(value), perhaps_undefined, ..before } },
            );
        }
    }

    pub(super) fn close_conditions_to(&mut self, depth: usize) {
        while self.conditions.open.len() > depth {
            self.close_condition(Span::default());
        }
    }

    pub(super) fn close_all_conditions(&mut self, reached_end: bool) {
        if reached_end {
            self.report_open_condition(0);
        }
        self.close_conditions_to(0);
    }

    /// Reports the innermost condition past `depth` that a directive has opened.
    pub(super) fn report_open_condition(&mut self, depth: usize) {
        if let Some(at) = self.conditions.open.iter().skip(depth).rev().find_map(|open| open.written) {
            self.report.add(FaultKind::Statement, at, "this condition has no `.endif`");
            self.out.is_incomplete = true;
        }
    }
}
