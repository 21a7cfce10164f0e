//! Reads edited passages again, and then those that depend on them. Whenever the result might differ
//! from that of a whole pass, or would take long, it gives up with `None`.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::limits;
use amdhsa_syntax::text::Sources;

use super::code::Excerpt;
use super::conditions::Truth;
use super::history::Time;
use super::names::{NameKey, Names};
use super::passage::{Effects, OpenPassage, Passage, Redo};
use super::reader::Reader;
use super::revision::Revision;
use super::{Assembly, SymbolId, Traced};
use crate::Options;

/// What one edit may cost, in statements and in bytes, before the whole file is better read on a worker.
const MOST_STEPS: usize = 50_000;
const MOST_BYTES: usize = 2 << 20;
/// What each passage counts for, in bytes, besides its text.
const PASSAGE_BYTES: usize = 2 << 10;

/// What an edit has changed.
#[derive(Debug, Default)]
pub(crate) struct Replayed {
    pub passages: Vec<usize>,
    pub descriptors: Vec<usize>,
    /// Those whose value or attributes differ.
    pub symbols: Vec<SymbolId>,
    /// Their names, and those of the macros that were defined again.
    pub names: Names,
    /// Each of those names, with the passages that can see the change.
    pub reaches: Vec<(NameKey, Range<usize>)>,
}

pub(super) struct Replay<'a> {
    assembly: &'a mut Assembly,
    sources: &'a mut Sources,
    options: &'a Options,
    due: BTreeSet<usize>,
    changes_uses: bool,
    done: Replayed,
    steps: usize,
    bytes: usize,
}

impl<'a> Replay<'a> {
    pub fn new(assembly: &'a mut Assembly, sources: &'a mut Sources, options: &'a Options) -> Replay<'a> {
        let (due, done) = Default::default();
        Replay { assembly, sources, options, due, changes_uses: false, done, steps: 0, bytes: 0 }
    }

    /// `edited` are the passages that have been given a new input.
    pub fn run(mut self, edited: impl IntoIterator<Item = usize>) -> Option<Replayed> {
        self.due.extend(edited);
        for (passage, faults) in &self.assembly.faults {
            if faults.iter().flat_map(|fault| fault.spans()).any(|span| self.sources.is_replaced(span)) {
                self.due.insert(*passage);
            }
        }
        while let Some(index) = self.due.pop_first() {
            let passage = self.assembly.passages.get(index)?.clone();
            self.bytes += PASSAGE_BYTES + passage.input.range().len();
            if self.bytes > MOST_BYTES || self.steps + passage.steps > MOST_STEPS {
                return None;
            }
            let is_incomplete = self.assembly.is_incomplete;
            let outcome = match passage.redo {
                Redo::Replay => self.replay(index, &passage),
                Redo::Retest(truth) => self.retest(index, &passage, truth),
                Redo::Skipped | Redo::Never => None,
            };
            // The reader sets it to what it was at the passage.
            self.assembly.is_incomplete = is_incomplete;
            outcome.filter(|()| !self.assembly.needs_whole_pass)?;
        }
        self.done.names = self.done.reaches.iter().map(|(name, _)| *name).collect();
        let settled = self.assembly.settle_again(&self.done.passages, &self.done.names);
        self.done.descriptors.extend(settled);
        if self.changes_uses || !self.done.symbols.is_empty() || !self.assembly.faults_of_uses.is_empty() {
            self.assembly.judge_uses();
        }
        Some(self.done)
    }

    fn reader(&mut self, index: usize, passage: &Passage) -> Reader<'_> {
        let mut reader = Reader::resume(self.sources, self.assembly, self.options, index, passage);
        reader.spent.steps = limits::EXPANSION_STEPS - (MOST_STEPS - self.steps);
        reader.spent.bytes = limits::EXPANSION_BYTES - (MOST_BYTES - self.bytes);
        reader.passage.steps_before = reader.spent.steps;
        reader
    }

    fn retest(&mut self, index: usize, passage: &Passage, truth: Truth) -> Option<()> {
        let had_faults = self.assembly.faults.contains_key(&index);
        let mut reader = self.reader(index, passage);
        let is_same = reader.retest(&passage.input) == Some(truth)
            && reader.passage.effects == passage.effects
            && reader.report.take().is_empty();
        let (reads, uses) = (reader.reads.take(), std::mem::take(&mut reader.passage.uses));
        self.assembly.passages[index].reads = reads;
        self.changes_uses |= self.assembly.store_uses(index, uses);
        (is_same && !had_faults).then_some(())
    }

    fn replay(&mut self, index: usize, old: &Passage) -> Option<()> {
        let exit = self.assembly.passages.get(index + 1)?.entry.clone();
        let mut reader = self.reader(index, old);
        let bytes_before = reader.spent.bytes;
        let is_whole = reader.read_again(old) && !reader.report.has_dropped_any() && reader.context() == exit;
        let (mut new, faults, bytes) =
            (reader.close_passage(), reader.report.take(), reader.spent.bytes - bytes_before);
        let OpenPassage { descriptors, macros, deferred, uses, .. } = std::mem::take(&mut reader.passage);
        let differences = reader.revision.take()?.close(self.assembly);

        let assembly = &mut *self.assembly;
        let effects =
            |it: &Passage| Effects { calls: if assembly.numbers_calls { it.effects.calls } else { 0 }, ..it.effects };
        let (old_descriptors, old_macros) =
            (assembly.descriptors.get(old.descriptors.clone())?, assembly.macros.get(old.macros.clone())?);
        let has_same_shape = (new.redo == Redo::Replay || new.input.range().is_empty())
            && effects(&new) == effects(old)
            && descriptors.iter().map(|it| &it.name).eq(old_descriptors.iter().map(|it| &it.name))
            && macros.iter().map(|it| &it.name).eq(old_macros.iter().map(|it| &it.name));
        // The end of an undecidable arm has already taken back what the arm did before the edit.
        let is_merged_later = !old.entry.condition.is_certain() && !differences.symbols.is_empty();
        if !is_whole || !has_same_shape || is_merged_later || differences.changes_functions {
            return None;
        }

        let symbols = differences.symbols.iter().map(|(id, reach)| (assembly.symbols.by_id(*id).key, reach.clone()));
        let reaches: Vec<_> =
            symbols.chain(macros.iter().map(|it| (NameKey::of(&it.name), index..usize::MAX))).collect();
        if !descriptors.is_empty() {
            Arc::make_mut(&mut assembly.descriptors).splice(old.descriptors.clone(), descriptors);
        }
        if !macros.is_empty() {
            Arc::make_mut(&mut assembly.macros).splice(old.macros.clone(), macros);
        }
        assembly.store_faults(index, faults);
        assembly.store_deferred(index, deferred);
        self.changes_uses |= assembly.store_uses(index, uses);
        (new.lines, new.preprocessed_at, new.is_editable) = (old.lines, old.preprocessed_at, old.is_editable);
        (new.descriptors, new.macros, new.redo) = (old.descriptors.clone(), old.macros.clone(), Redo::Replay);
        (self.steps, self.bytes) = (self.steps + new.steps, self.bytes + bytes);
        let moves_counts = !new.code.is_empty() || !old.code.is_empty() || differences.changes_counts;
        assembly.passages[index] = new;

        self.done.passages.push(index);
        self.done.symbols.extend(differences.symbols.iter().map(|(id, _)| *id));
        self.done.descriptors.extend(old.descriptors.clone());
        self.add_readers(index, &reaches, moves_counts)?;
        self.done.reaches.extend(reaches);
        Some(())
    }

    fn add_readers(&mut self, index: usize, reaches: &[(NameKey, Range<usize>)], moves_counts: bool) -> Option<()> {
        let passages = &self.assembly.passages;
        for (name, reach) in reaches {
            let later = index + 1..reach.end.min(passages.len());
            // Looking at a passage takes about as long as reading a byte.
            self.bytes += later.len();
            if self.bytes > MOST_BYTES {
                return None;
            }
            self.due.extend(later.filter(|index| passages[*index].reads.contains(*name)));
        }
        if moves_counts {
            // Each count goes on from the last that was certain.
            let counted = &self.assembly.symbols.counted;
            let earlier = counted.until(Time::end_of(index)).len();
            for (time, count) in counted.entries().iter().skip(earlier) {
                self.due.insert(time.passage as usize);
                if count.is_certain {
                    break;
                }
            }
        }
        Some(())
    }
}

impl Assembly {
    /// Every statement that the assembler reads for one passage.
    pub(super) fn trace_passage(&self, sources: &mut Sources, options: &Options, index: usize) -> Vec<Traced> {
        let (mut assembly, passage) = (self.clone(), &self.passages[index]);
        assembly.trace = Some(Vec::new());
        let mut replay = Replay::new(&mut assembly, sources, options);
        replay.reader(index, passage).read_again(passage);
        assembly.trace.unwrap_or_default()
    }
}

impl Reader<'_> {
    /// Returns whether it ended where a statement does, with no limit met.
    fn read_again(&mut self, passage: &Passage) -> bool {
        let index = self.passage.now.passage as usize;
        self.revision = Some(Revision::open(&mut self.out.symbols, index));
        for id in passage.writes.iter() {
            self.open_symbol(*id);
        }
        self.passage.writes.clear();
        Arc::make_mut(&mut self.out.symbols.unknown_calls).reopen(index);
        let macros = self.out.macros.get(passage.macros.clone()).unwrap_or_default().to_vec();
        macros.iter().for_each(|definition| self.reopen_macro(&definition.name));
        let read = self.statements(&passage.input.source, passage.input.cursor());
        !self.spent.has_met_limit && read.is_ok() && ends_with_statement(&passage.input)
    }
}

/// Whether nothing, such as an open string, reaches into the lines below.
fn ends_with_statement(input: &Excerpt) -> bool {
    let mut cursor = input.cursor();
    if cursor.unclosed_mark().is_some() {
        return false;
    }
    while cursor.byte().is_some() {
        cursor.first_word();
        cursor.rest_of_statement();
        if cursor.byte().is_none() && input.text().ends_with('\n') {
            return false;
        }
        cursor.next_line();
    }
    true
}
