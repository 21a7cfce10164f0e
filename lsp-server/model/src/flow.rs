//! Follows a kernel's instructions from its label, to learn what they read and which registers they name.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::code_facts::{CodeFacts, HighestRegisters, KernargLoad, WorkItemRead};
use crate::expand::instruction::Summary;
use crate::expand::ops::{Chunk, Code, Load, Op, RegisterSet, V0, sgprs};
use crate::expand::{self, Content, Symbols};
use crate::listing::Listing;
use crate::{Condition, Descriptor};

/// How many copies of the kernarg pointer are followed at once.
const MOST_COPIES: usize = 8;

/// Gives up, and knows nothing, after `budget` steps.
pub(crate) fn facts(listing: &Listing<'_>, descriptor: &Descriptor, budget: usize) -> CodeFacts {
    let mut runs: Vec<_> = (0..listing.items.len()).map(|index| listing.run(index)).collect();
    runs.dedup_by(|one, other| std::ptr::eq(*one, *other));
    CodeFacts::of(descriptor, &summarise(runs.into_iter(), listing.symbols()), budget)
}

/// The code in the section of the first run.
fn summarise<'a>(runs: impl Iterator<Item = &'a expand::Run>, symbols: &Symbols) -> Code {
    let (mut code, mut section) = (Code::default(), None);
    for run in runs.filter(|run| *section.get_or_insert(run.section) == run.section) {
        let mut summary = Summary::default();
        match &run.content {
            Content::Label { symbol, .. } => {
                code.labels.entry(symbols.by_id(*symbol).name.clone()).or_default().push(code.chunks.len() as u32)
            }
            Content::Instructions(text) => {
                let (mut cursor, scope) = (text.cursor(), symbols.at(run.time));
                while cursor.byte().is_some() {
                    let word = cursor.first_word();
                    if !word.is_empty() {
                        summary.instruction(word, &mut cursor, &text.source, &scope);
                    }
                    cursor.next_statement();
                }
            }
            Content::Data(text) if text.each().all(|mut cursor| cursor.word().contains("align")) => {}
            Content::Data(_) | Content::Unknown(_) => summary.opaque(),
        }
        code.chunks.push(Chunk { ops: summary.finish(), condition: run.condition.clone() });
    }
    code
}

impl CodeFacts {
    fn of(descriptor: &Descriptor, code: &Code, budget: usize) -> CodeFacts {
        let (condition, entry) = (&descriptor.condition, 0);
        let mut state = State { intact: V0, low: Vec::new() };
        if let Some(pointer) = descriptor.resolved.kernarg_pointer().filter(|_| descriptor.is_understood()) {
            state.low.push((pointer as u32, 0));
            state.intact |= sgprs(pointer as u32 + 1, 1);
        }
        let mut walk =
            Walk { code, condition, budget, runs: BTreeMap::new(), states: BTreeMap::from([(entry, state)]) };
        let in_dwords =
            descriptor.resolved.target.processor.is_some_and(|processor| processor.hardware.scalar_offset_unit > 1);
        let found = walk.settle(entry).and_then(|()| walk.collect(if in_dwords { 4 } else { 1 }));
        CodeFacts { is_given_up: found.is_none(), ..found.unwrap_or_default() }
    }
}

/// What holds on every path to a point.
#[derive(Clone, Debug, PartialEq)]
struct State {
    /// The SGPRs that hold the low half of the pointer, each with what has been added to it.
    low: Vec<(u32, i64)>,
    /// Those that hold the high half, and [`V0`] while it is as at entry.
    intact: RegisterSet,
}

impl State {
    fn write(&mut self, registers: RegisterSet) {
        self.intact &= !registers;
        let is_lost = |(register, _): &(u32, i64)| sgprs(*register, 1) & registers != 0;
        if self.low.iter().any(is_lost) {
            self.low.retain(|fact| !is_lost(fact));
        }
    }

    fn low_half(&self, register: u32) -> Option<i64> {
        self.low.iter().find(|(holder, _)| *holder == register).map(|(_, added)| *added)
    }

    fn pointer(&self, base: u32) -> Option<i64> {
        self.low_half(base).filter(|_| self.intact & sgprs(base + 1, 1) != 0)
    }

    fn step(&mut self, op: &Op, is_certain: bool) {
        let &Op::Copy { to, from, count, add } = op else {
            return self.write(effect(op).1);
        };
        let low = self.low_half(from).filter(|_| is_certain && self.low.len() < MOST_COPIES);
        let high = count.saturating_sub(1);
        let keeps_high = is_certain && self.intact & sgprs(from + high, 1) != 0 && (high > 0 || add == 0);
        self.write(sgprs(to, count));
        self.low.extend(low.map(|added| (to, added.saturating_add(add))));
        self.intact |= if keeps_high { sgprs(to + high, 1) } else { 0 };
    }

    /// Keeps what `other` also knows, and returns whether anything was lost.
    fn meet(&mut self, other: &State) -> bool {
        let before = (self.intact, self.low.len());
        self.intact &= other.intact;
        self.low.retain(|fact| other.low.contains(fact));
        before != (self.intact, self.low.len())
    }
}

/// The registers that an operation reads, and those that it writes.
fn effect(op: &Op) -> (RegisterSet, RegisterSet) {
    match op {
        Op::Use { reads, writes } => (*reads, *writes),
        Op::Copy { to, from, count, .. } => (sgprs(*from, *count), sgprs(*to, *count)),
        Op::Load(load) => {
            let written = load.first_destination.map_or(!V0, |first| sgprs(first, load.bytes.div_ceil(4)));
            (sgprs(load.base, 2), written)
        }
        _ => (0, 0),
    }
}

struct Walk<'a> {
    code: &'a Code,
    condition: &'a Condition,
    budget: usize,
    runs: BTreeMap<u32, Rc<Run<'a>>>,
    /// At the start of each chunk that is reached.
    states: BTreeMap<u32, State>,
}

/// The part of a chunk that runs.
struct Run<'a> {
    all_ops: &'a [Op],
    length: usize,
    is_certain: bool,
    /// The chunk that it runs on into.
    next: Option<u32>,
}

impl Run<'_> {
    fn ops(&self) -> &[Op] {
        self.all_ops.get(..self.length).unwrap_or_default()
    }
}

impl<'a> Walk<'a> {
    fn run(&mut self, index: u32) -> Option<Rc<Run<'a>>> {
        if !self.runs.contains_key(&index) {
            let run = self.read(index)?;
            self.runs.insert(index, Rc::new(run));
        }
        let run = self.runs.get(&index)?.clone();
        self.budget = self.budget.checked_sub(1 + run.length)?;
        Some(run)
    }

    fn read(&mut self, index: u32) -> Option<Run<'a>> {
        let chunks = &self.code.chunks;
        let chunk = chunks.get(index as usize)?;
        let is_certain = self.condition.implies(&chunk.condition);
        let is_excluded = !is_certain && chunk.condition.excludes(self.condition);
        let all_ops = if is_excluded { &[] } else { chunk.ops.as_slice() };
        let leaves = |op: &Op| is_certain && matches!(op, Op::End | Op::Branch { conditional: false, .. });
        let last = all_ops.iter().position(leaves);
        let runs_on = last.is_none() && index as usize + 1 < chunks.len();
        Some(Run {
            length: last.map_or(all_ops.len(), |last| last + 1),
            all_ops,
            is_certain,
            next: runs_on.then_some(index + 1),
        })
    }

    fn target(&self, op: &Op, from: u32) -> Option<u32> {
        let Op::Branch { label, .. } = op else { return None };
        self.code.branch_target(label, from)
    }

    fn settle(&mut self, entry: u32) -> Option<()> {
        let mut pending = vec![entry];
        while let Some(index) = pending.pop() {
            let (run, mut state) = (self.run(index)?, self.states.get(&index)?.clone());
            for op in run.ops() {
                state.step(op, run.is_certain);
                pending.extend(self.target(op, index).filter(|target| self.reach(*target, &state)));
            }
            pending.extend(run.next.filter(|next| self.reach(*next, &state)));
        }
        Some(())
    }

    /// Returns whether the chunk must be walked (again).
    fn reach(&mut self, chunk: u32, state: &State) -> bool {
        match self.states.get_mut(&chunk) {
            Some(known) => known.meet(state),
            None => self.states.insert(chunk, state.clone()).is_none(),
        }
    }

    /// The registers that are read before they are written, from the start of each chunk.
    fn liveness(&mut self) -> Option<BTreeMap<u32, RegisterSet>> {
        let chunks: Vec<u32> = self.states.keys().rev().copied().collect();
        let mut live = BTreeMap::new();
        loop {
            let mut changed = false;
            for &index in &chunks {
                let run = self.run(index)?;
                let at_start = self.walk_back(index, &run, &live, |_| {});
                changed |= live.insert(index, at_start) != Some(at_start);
            }
            if !changed {
                return Some(live);
            }
        }
    }

    /// Tells `after_load` what is live after each load, the last first, and returns what is live at the start.
    fn walk_back(
        &self,
        index: u32,
        run: &Run<'_>,
        live: &BTreeMap<u32, RegisterSet>,
        mut after_load: impl FnMut(RegisterSet),
    ) -> RegisterSet {
        let live_at = |chunk: Option<u32>| chunk.and_then(|chunk| live.get(&chunk)).copied().unwrap_or(0);
        run.ops().iter().rev().fold(live_at(run.next), |after, op| {
            if matches!(op, Op::Load(_)) {
                after_load(after);
            }
            let (reads, writes) = effect(op);
            (after & !writes) | live_at(self.target(op, index)) | if run.is_certain { reads } else { 0 }
        })
    }

    fn collect(&mut self, offset_unit: i64) -> Option<CodeFacts> {
        let (live, mut found) = (self.liveness()?, CodeFacts::default());
        for (index, mut state) in self.states.clone() {
            let (run, mut live_after_loads) = (self.run(index)?, Vec::new());
            self.walk_back(index, &run, &live, |after| live_after_loads.push(after));
            for op in run.ops() {
                match op {
                    Op::Load(load) => {
                        let live = live_after_loads.pop()?;
                        if let Some(added) = state.pointer(load.base) {
                            found.add_load(load, added, offset_unit, live, run.is_certain);
                        }
                    }
                    &Op::Copy { from, add, .. } if add != 0 && state.low_half(from).is_some() => {
                        found.pointer_advances.push(add)
                    }
                    Op::Registers(registers) if run.is_certain => found.add_registers(registers),
                    &Op::WorkItemId { axis, span } if run.is_certain && state.intact & V0 != 0 => {
                        found.work_item_reads.push(WorkItemRead { axis, span });
                    }
                    _ => {}
                }
                state.step(op, run.is_certain);
            }
        }
        found.loads.shrink_to_fit();
        Some(found)
    }
}

impl CodeFacts {
    fn add_load(&mut self, load: &Load, added: i64, offset_unit: i64, live: RegisterSet, is_certain: bool) {
        let Some(written_offset) = load.offset else {
            return self.unresolved_loads.push(load.span);
        };
        let Load { span, offset_span, bytes, first_destination, .. } = *load;
        let read = |first: u32| (live & sgprs(first, bytes.div_ceil(4))).checked_shr(first);
        let read_dwords = first_destination.and_then(read).unwrap_or(0) as u32;
        let start = added.saturating_add(written_offset.saturating_mul(offset_unit));
        self.loads.push(KernargLoad {
            span,
            offset_span,
            written_offset,
            start,
            bytes,
            first_destination,
            read_dwords,
            is_certain,
        });
    }

    fn add_registers(&mut self, registers: &HighestRegisters) {
        for (highest, used) in self.highest.iter_mut().zip(registers) {
            if used.map(|used| used.number) > highest.map(|highest| highest.number) {
                *highest = *used;
            }
        }
    }
}
