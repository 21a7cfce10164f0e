//! Reads the runs of a routine into a listing, and judges each instruction on the way.

use std::ops::Range;

use amdhsa_isa::Candidates;
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::fault::Fault;
use amdhsa_syntax::limits;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::known::Summary;
use super::memory::Memories;
use super::verdicts::{Judge, Line};
use super::words::Word;
use super::{Item, ItemKind, Listing, candidates};
use crate::expand::{Assembly, Content, Excerpt, Reads, Run, SectionId, next_statement_with_a_word};
use crate::{Condition, Descriptor, Workers};

/// What is known of a routine before its code is read.
pub(crate) struct Setting<'a> {
    pub assembly: &'a Assembly,
    pub descriptors: Vec<&'a Descriptor>,
    /// That of its label.
    pub condition: Condition,
    pub reads: &'a Reads,
}

pub(crate) struct Lowered<'a> {
    pub listing: Listing<'a>,
    pub faults: Vec<Fault>,
    /// Those that accept every certain line that any does. Unlike the listing's, this can be empty.
    pub fitting: Candidates,
}

pub(super) struct Lowering<'a, 'setting> {
    pub setting: &'setting Setting<'setting>,
    pub listing: Listing<'a>,
    pub judge: Judge<'setting>,
    allowed: Candidates,
    fitting: Candidates,
    section: Option<SectionId>,
    /// Whether the present run belongs in the listing.
    is_listed: bool,
    /// Those that may still be the start of an instruction.
    pub words: Vec<Word>,
    /// The items that are branches or calls.
    pub branches: Vec<usize>,
    address: u32,
    unsized_items: u32,
}

pub(crate) fn lower<'a>(
    runs: impl Iterator<Item = &'a Run>,
    assembly: &'a Assembly,
    setting: &Setting<'_>,
    memories: &Memories,
    workers: Workers,
) -> Lowered<'a> {
    let allowed = candidates::allowed(assembly.symbols.target, &setting.descriptors);
    let likely = candidates::likely(allowed, &setting.descriptors);
    let runs: Vec<_> = runs.collect();
    let bytes: usize = runs.iter().map(|run| text_length(run)).sum();
    let items = Vec::with_capacity((runs.len() + bytes / USUAL_LINE_BYTES).min(limits::ROUTINE_ITEMS));
    let label_count = runs.iter().filter(|run| matches!(run.content, Content::Label { .. })).count();
    let judge = Judge::new(setting, runs.clone());
    let (symbols, labels) = (&assembly.symbols, FxHashMap::with_capacity_and_hasher(label_count, FxBuildHasher));
    let listing = Listing {
        items,
        candidates: likely,
        is_whole: true,
        runs,
        symbols,
        loan: memories.lend(),
        earlier_loan: None,
        labels,
        words: Vec::new(),
    };
    let mut lowering = Lowering {
        setting,
        listing,
        judge,
        allowed,
        fitting: likely,
        section: None,
        is_listed: false,
        words: Vec::new(),
        branches: Vec::with_capacity(label_count),
        address: 0,
        unsized_items: 0,
    };
    // Another core can only tell how the later lines read if no earlier one can narrow the candidates.
    let workers = if allowed == allowed.preferred().alone() { workers } else { Workers::ONE };
    let (count, half) = (lowering.listing.runs.len(), middle(&lowering.listing.runs, bytes));
    let later = lowering.listing.runs[half..].to_vec();
    let ((), ahead) = workers
        .meanwhile(|| lowering.add_runs(0..half), |deadline| memories.of_runs(&later, symbols, allowed, deadline));
    if let Some(ahead) = ahead {
        let listing = &mut lowering.listing;
        listing.earlier_loan = Some((listing.items.len(), std::mem::replace(&mut listing.loan, ahead)));
    }
    lowering.add_runs(half..count);
    lowering.decode_words();
    lowering.settle_on_one_candidate();
    lowering.resolve_branches();
    Lowered { listing: lowering.listing, faults: lowering.judge.finish(), fitting: lowering.fitting }
}

const USUAL_LINE_BYTES: usize = 32;

/// How many runs lie in the first half of their bytes.
fn middle(runs: &[&Run], bytes: usize) -> usize {
    let mut before = 0;
    let ends_in_first_half = |run: &&&Run| {
        before += text_length(run);
        before <= bytes / 2
    };
    runs.iter().take_while(ends_in_first_half).count()
}

/// It looks at both ends of the text, and the processor fetches those of many runs at once.
fn text_length(run: &Run) -> usize {
    run.statements().map_or(0, |excerpt| excerpt.text().len())
}

impl Lowering<'_, '_> {
    fn add_runs(&mut self, indexes: Range<usize>) {
        for index in indexes {
            if self.judge.is_full() {
                self.listing.is_whole = false;
                break;
            }
            self.add_run(index);
        }
    }

    fn add_run(&mut self, index: usize) {
        let run = self.listing.runs[index];
        if let Some(earlier) = self.words.last().map(|word| self.listing.runs[word.run])
            && !(matches!(run.content, Content::Data(_))
                && (run.section, &run.condition) == (earlier.section, &earlier.condition))
        {
            self.decode_words();
        }
        self.is_listed = run.section.is_code() && *self.section.get_or_insert(run.section) == run.section;
        match &run.content {
            Content::Label { symbol, .. } if self.is_listed && self.listing.items.len() < limits::ROUTINE_ITEMS => {
                self.listing.labels.entry(*symbol).or_default().push(self.listing.items.len() as u32);
                self.add(ItemKind::Label(*symbol), index, 0..0, Some(0));
            }
            Content::Instructions(excerpt) => self.add_instructions(index, excerpt),
            Content::Data(excerpt) if self.is_listed => self.add_data(index, excerpt),
            Content::Unknown(_) => self.add(ItemKind::Unknown, index, 0..0, None),
            Content::Label { .. } if self.is_listed => self.listing.is_whole = false,
            Content::Label { .. } | Content::Data(_) => {}
        }
    }

    fn add_instructions(&mut self, index: usize, excerpt: &Excerpt) {
        let run = self.listing.runs[index];
        let scope = self.listing.symbols.at(run.time).noting(self.setting.reads);
        let is_certain = self.is_certain(index);
        let mut cursor = excerpt.cursor();
        while let Some(start) = next_statement_with_a_word(&mut cursor).filter(|_| !self.judge.is_full()) {
            let recalled = self.listing.loan.memory.recall(start.rest(), scope, self.listing.candidates);
            let (known, length) = match recalled {
                Ok((known, length)) => (Some(known), length),
                Err(place) => self.read_anew(
                    place,
                    &Line { start, excerpt, scope, is_certain: run.condition.is_certain() },
                    is_certain,
                ),
            };
            match known {
                Some(known) => {
                    self.narrow(known.candidates, is_certain);
                    self.add_known(known, index, start.at..start.at + usize::from(known.length), is_certain);
                }
                None => self.add(ItemKind::Unknown, index, { start }.rest_of_statement(), None),
            }
            cursor.at += length;
            cursor.next_statement();
        }
    }

    /// Also returns how much text it has read. `narrows` says that the routine is never built without this line.
    #[inline(never)]
    fn read_anew(&mut self, place: Option<u32>, line: &Line<'_>, narrows: bool) -> (Option<Summary>, usize) {
        // The instructions of a processor that is newer than the tables cannot be judged.
        if self.listing.symbols.target.later.is_some() {
            return (None, 0);
        }
        let (mut cursor, candidates) = (line.start, self.listing.candidates);
        let known = match self.listing.loan.memory.read_anew(place, &mut cursor, line.scope, candidates) {
            Ok(known) => Some(known),
            Err(reading) if reading.candidates.is_empty() => {
                let accepting = self.judge.rejected(line, *reading, candidates, self.allowed);
                if narrows && !accepting.is_empty() {
                    self.fitting = Candidates::NONE;
                }
                return (None, 0);
            }
            Err(reading) => {
                self.narrow(reading.candidates, narrows);
                self.judge.accepted(line, &reading);
                self.listing.loan.memory.store.add_reading(*reading)
            }
        };
        (known, cursor.at - line.start.at)
    }

    #[inline]
    fn narrow(&mut self, accepting: Candidates, narrows: bool) {
        if narrows {
            (self.listing.candidates, self.fitting) = (accepting, self.fitting & accepting);
        }
    }

    /// `size` is in bytes.
    pub fn add(&mut self, kind: ItemKind, run: usize, text: Range<usize>, size: Option<u32>) {
        self.push(kind, run, text, size, self.is_certain(run));
    }

    pub fn is_certain(&self, run: usize) -> bool {
        self.setting.condition.implies(&self.listing.runs[run].condition)
    }

    /// `is_certain` says that the routine is never built without it.
    #[inline(always)]
    pub fn add_known(&mut self, known: Summary, run: usize, text: Range<usize>, is_certain: bool) {
        if !self.push(ItemKind::Instruction(known.id), run, text, known.size.map(|size| size.get().into()), is_certain)
        {
            self.listing.loan.memory.store.take_back(known.id);
        } else if known.is_branch {
            self.branches.push(self.listing.items.len() - 1);
        }
    }

    /// Returns whether the listing has taken it.
    #[inline(always)]
    fn push(&mut self, kind: ItemKind, run: usize, text: Range<usize>, size: Option<u32>, is_certain: bool) -> bool {
        if !self.is_listed || self.listing.items.len() == limits::ROUTINE_ITEMS {
            self.listing.is_whole &= !self.is_listed;
            return false;
        }
        let (size, least) = (
            size.filter(|size| is_certain || *size == 0),
            if is_certain && matches!(kind, ItemKind::Instruction(_)) { 4 } else { 0 },
        );
        let (address, unsized_before, text) = (self.address, self.unsized_items, text.start as u32..text.end as u32);
        self.listing.items.push(Item { kind, address, unsized_before, target: None, run: run as u32, text });
        self.address = address.saturating_add(size.unwrap_or(least));
        self.unsized_items += u32::from(size.is_none());
        true
    }

    /// The address of the next item, if that is exact.
    pub fn exact_address(&self) -> Option<u32> {
        (self.unsized_items == 0).then_some(self.address)
    }

    /// Reads those instructions again that were read for a processor which later lines have ruled out.
    fn settle_on_one_candidate(&mut self) {
        let listing = &mut self.listing;
        let preferred = listing.candidates.preferred();
        if self.allowed == preferred.alone() {
            return;
        }
        for index in 0..listing.items.len() {
            let is_for_another = listing.instruction(index).is_some_and(|it| it.candidate() != preferred);
            let run = listing.run(index);
            if let (true, Content::Instructions(excerpt)) = (is_for_another, &run.content) {
                let (item, memory) = (&mut listing.items[index], &mut listing.loan.memory);
                let cursor = Cursor { at: item.text().start, ..excerpt.cursor() };
                let known = memory.read(cursor, listing.symbols.at(run.time), preferred.alone());
                let known = known.map_or_else(|reading| memory.store.add_reading(*reading), Some);
                item.kind = known.map_or(ItemKind::Unknown, |it| ItemKind::Instruction(it.id));
            }
        }
    }
}
