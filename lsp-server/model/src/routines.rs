//! Divides the code at the label of each kernel and function, and checks each part by itself.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::shared::SharedVec;
use rustc_hash::FxHashMap;

use crate::expand::{Assembly, Content, Names, Reads, Replayed, Run, RunId, SymbolId};
use crate::{CodeFacts, Condition, Descriptor, Host, Workers, flow};

/// Steps for following the code of all kernels together, to which a large file adds.
const SHARED_BUDGET: usize = 10_000_000;
/// The least and the most that one kernel gets.
const KERNEL_BUDGET: (usize, usize) = (500, 5_000_000);
/// With more bytes of code than this to check again, the whole file is better read on a worker.
const MOST_BYTES_FOR_AN_EDIT: usize = 8 << 20;

/// The runs from the label of a function up to the next such label. The first routine has no label.
#[derive(Clone, Debug, Default)]
struct Routine {
    start: RunId,
    label: Option<(SymbolId, Condition)>,
    descriptors: Arc<[usize]>,
    reads: Names,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Routines {
    all: SharedVec<Routine>,
    /// By descriptor.
    entries: Arc<[Option<usize>]>,
    budget: usize,
}

struct Checked {
    reads: Names,
    /// For each of the routine's descriptors.
    facts: Vec<CodeFacts>,
}

impl Routines {
    /// Also gives each descriptor the facts of its code.
    pub fn new(assembly: &mut Assembly, text_bytes: usize, workers: Workers, host: &dyn Host) -> Routines {
        let labelled = (0..assembly.passages.len()).flat_map(|passage| functions_in(assembly, passage));
        let mut all: Vec<_> = [Routine::default()].into_iter().chain(labelled).collect();
        let entries = entries_of(&assembly.descriptors, &all, assembly);
        let mut descriptors = vec![Vec::new(); all.len()];
        for (descriptor, routine) in entries.iter().enumerate() {
            routine.iter().for_each(|routine| descriptors[*routine].push(descriptor));
        }
        all.iter_mut().zip(descriptors).for_each(|(routine, descriptors)| routine.descriptors = descriptors.into());

        let budget = ((SHARED_BUDGET + text_bytes / 4) / entries.len().max(1)).clamp(KERNEL_BUDGET.0, KERNEL_BUDGET.1);
        let indices: Vec<_> = (0..all.len()).collect();
        let mut routines = Routines { all: all.into_iter().collect(), entries, budget };
        let checked = workers.map(&indices, |index| (!host.is_cancelled()).then(|| routines.check(*index, assembly)));
        for (index, checked) in checked.into_iter().flatten().enumerate() {
            routines.store(index, checked, assembly);
        }
        routines
    }

    /// Checks the routines that an edit bears on, and returns their descriptors.
    pub fn update(&mut self, assembly: &mut Assembly, replayed: &Replayed) -> Option<Vec<usize>> {
        let mut due: BTreeSet<usize> = replayed.descriptors.iter().filter_map(|index| self.entries[*index]).collect();
        for &passage in &replayed.passages {
            let starting = self.starting_in(passage);
            let now: Vec<_> = functions_in(assembly, passage).collect();
            if !starting.clone().map(|index| &self.all[index].label).eq(now.iter().map(|routine| &routine.label)) {
                return None;
            }
            starting.clone().zip(now).for_each(|(index, routine)| self.all[index].start = routine.start);
            due.extend(starting.start - 1..starting.end);
        }
        if !replayed.names.is_empty() {
            let readers = self.all.iter().enumerate().filter(|(_, routine)| routine.reads.meets(&replayed.names));
            due.extend(readers.map(|(index, _)| index));
        }
        let mut bytes = 0;
        for run in due.iter().flat_map(|index| self.runs(*index, assembly)) {
            bytes += size_of::<Run>() + run.statements().map_or(0, |text| text.range().len());
            if bytes > MOST_BYTES_FOR_AN_EDIT {
                return None;
            }
        }
        for &index in &due {
            self.store(index, self.check(index, assembly), assembly);
        }
        Some(due.into_iter().flat_map(|index| self.all[index].descriptors.iter().copied()).collect())
    }

    /// The descriptors of the routine in which the assembler stands just before the run `next`.
    pub fn descriptors_before(&self, next: RunId) -> &[usize] {
        let index = self.all.partition_point(|routine| routine.start < next).saturating_sub(1);
        self.all.get(index).map_or(&[], |routine| &routine.descriptors)
    }

    fn starting_in(&self, passage: usize) -> Range<usize> {
        let before = |passage| self.all.partition_point(|routine| routine.start.passage < passage).max(1);
        before(passage)..before(passage + 1)
    }

    fn runs<'a>(&self, index: usize, assembly: &'a Assembly) -> impl Iterator<Item = &'a Run> + use<'a> {
        let end =
            self.all.get(index + 1).map_or(RunId { passage: assembly.passages.len(), index: 0 }, |next| next.start);
        assembly.runs(self.all[index].start, end)
    }

    fn check(&self, index: usize, assembly: &Assembly) -> Checked {
        let (reads, descriptors) = (Reads::default(), &self.all[index].descriptors);
        if descriptors.is_empty() {
            return Checked { reads: Names::default(), facts: Vec::new() };
        }
        let code = flow::summarise(self.runs(index, assembly), &assembly.symbols, &reads);
        let budget = self.budget;
        let facts = descriptors.iter().map(|it| CodeFacts::of(&assembly.descriptors[*it], &code, budget)).collect();
        Checked { reads: reads.take(), facts }
    }

    fn store(&mut self, index: usize, checked: Checked, assembly: &mut Assembly) {
        let routine = &mut self.all[index];
        routine.reads = checked.reads;
        for (descriptor, facts) in routine.descriptors.iter().zip(checked.facts) {
            Arc::make_mut(&mut assembly.descriptors)[*descriptor].code = Arc::new(facts);
        }
    }
}

fn functions_in(assembly: &Assembly, passage: usize) -> impl Iterator<Item = Routine> {
    assembly.passages[passage].code.iter().enumerate().filter_map(move |(index, run)| {
        let Content::Label { symbol, .. } = run.content else { return None };
        let routine = || Routine {
            start: RunId { passage, index },
            label: Some((symbol, run.condition.clone())),
            ..Routine::default()
        };
        assembly.symbols.by_id(symbol).is_function.then(routine)
    })
}

/// For each descriptor, the one routine under its name that can be built along with it.
fn entries_of(descriptors: &[Descriptor], routines: &[Routine], assembly: &Assembly) -> Arc<[Option<usize>]> {
    /// With more labels of one name than this, none is surely the kernel's.
    const MOST_NAMESAKES: usize = 16;
    let mut by_label = FxHashMap::<SymbolId, Vec<(usize, &Condition)>>::default();
    for (index, routine) in routines.iter().enumerate() {
        routine
            .label
            .iter()
            .for_each(|(symbol, condition)| by_label.entry(*symbol).or_default().push((index, condition)));
    }
    let entry = |descriptor: &Descriptor| {
        let namesakes =
            by_label.get(&assembly.symbols.find(&descriptor.name)?).filter(|all| all.len() <= MOST_NAMESAKES)?;
        let mut possible = namesakes.iter().filter(|(_, condition)| !condition.excludes(&descriptor.condition));
        possible.next().filter(|_| possible.next().is_none()).map(|(index, _)| *index)
    };
    descriptors.iter().map(entry).collect()
}
