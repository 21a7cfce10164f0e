//! Divides the code at the label of each kernel and function, and checks each part by itself.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use amdhsa_isa::Candidates;
use amdhsa_syntax::fault::{Fault, FaultKind};
use amdhsa_syntax::limits;
use amdhsa_syntax::shared::SharedVec;
use amdhsa_syntax::text::{Sources, Span};
use rustc_hash::FxHashMap;

use crate::expand::{Assembly, Content, Names, Reads, Replayed, Run, RunId, SymbolId};
use crate::listing::{self, Listing, Lowered, Memories, Setting};
use crate::{CodeFacts, Condition, Descriptor, Host, Workers, flow};

/// Steps for following the code of all kernels together, to which a large file adds.
const SHARED_BUDGET: usize = 10_000_000;
/// The least and the most that one kernel gets.
const KERNEL_BUDGET: (usize, usize) = (500, 5_000_000);
/// With more bytes of code than this to check again, the whole file is better read on a worker.
const MOST_BYTES_FOR_AN_EDIT: usize = 8 << 20;
/// So it is with more faults than this to put into words again.
const MOST_FAULTS_FOR_AN_EDIT: usize = 200;
/// A shorter routine is read so quickly that an edit needs no memory of its lines.
const SLOW_TO_READ_BYTES: usize = 128 << 10;
/// How much code is checked before its faults are counted against the limit.
const BATCH_BYTES: usize = 2 << 20;

/// The runs from the label of a function up to the next such label. The first routine has no label.
#[derive(Clone, Debug, Default)]
struct Routine {
    start: RunId,
    label: Option<(SymbolId, Condition)>,
    descriptors: Arc<[usize]>,
    reads: Names,
    /// The candidates that do not accept its descriptor and all its code.
    ruled_out: Option<Candidates>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Routines {
    all: SharedVec<Routine>,
    /// By descriptor.
    entries: Arc<[Option<usize>]>,
    /// By routine.
    faults: BTreeMap<usize, Arc<[Fault]>>,
    /// By routine, for those with no descriptor in which following the code has found something.
    functions: BTreeMap<usize, Arc<CodeFacts>>,
    /// Too many faults have left some routines unchecked.
    is_cut_short: bool,
    budget: usize,
    memories: Memories,
}

struct Checked {
    reads: Names,
    faults: Vec<Fault>,
    fitting: Candidates,
    /// For each of the routine's descriptors or, if it has none, for the function.
    facts: Vec<CodeFacts>,
}

impl Routines {
    /// Also gives each descriptor the facts of its code.
    pub fn new(
        assembly: &mut Assembly,
        text_bytes: usize,
        memories: Memories,
        workers: Workers,
        host: &dyn Host,
    ) -> Routines {
        let labelled = (0..assembly.passages.len()).flat_map(|passage| functions_in(assembly, passage));
        let mut all: Vec<_> = [Routine::default()].into_iter().chain(labelled).collect();
        let entries = entries_of(&assembly.descriptors, &all, assembly);
        let mut descriptors = vec![Vec::new(); all.len()];
        for (descriptor, routine) in entries.iter().enumerate() {
            routine.iter().for_each(|routine| descriptors[*routine].push(descriptor));
        }
        all.iter_mut().zip(descriptors).for_each(|(routine, descriptors)| routine.descriptors = descriptors.into());

        let budget = ((SHARED_BUDGET + text_bytes / 4) / all.len()).clamp(KERNEL_BUDGET.0, KERNEL_BUDGET.1);
        let mut routines =
            Routines { all: all.into_iter().collect(), entries, budget, memories, ..Routines::default() };
        let (mut next, mut longest) = (0, 0);
        while next < routines.all.len() && !host.is_cancelled() && !routines.is_cut_short {
            let (mut bytes, mut most) = (0, 0);
            let has_room = |index: &usize| {
                bytes < BATCH_BYTES && {
                    let own = routines.weight(*index, assembly);
                    (bytes, most) = (bytes + own, most.max(own));
                    true
                }
            };
            let batch: Vec<_> = (next..routines.all.len()).take_while(has_room).collect();
            longest = longest.max(most);
            // The cores share either the routines or, if one is nearly all of the batch, the work on that.
            let checked = if most > bytes / 4 * 3 {
                let workers = |index| Workers::new(routines.weight(index, assembly), host);
                batch.iter().map(|index| routines.check(*index, assembly, workers(*index))).collect()
            } else {
                workers.map(&batch, |index| routines.check(*index, assembly, Workers::ONE))
            };
            batch.iter().zip(checked).for_each(|(index, checked)| routines.store(*index, checked, assembly));
            next += batch.len();
            if next < routines.all.len() && routines.faults().count() >= limits::INSTRUCTION_FAULTS {
                routines.give_up_at(next, assembly);
            }
        }
        // Only a program that lives long gains by freeing them now.
        if longest < SLOW_TO_READ_BYTES && !host.lends_all_cores() {
            routines.memories = Memories::default();
        }
        routines
    }

    fn give_up_at(&mut self, index: usize, assembly: &Assembly) {
        self.is_cut_short = true;
        if let Some(Content::Label { at, .. }) = self.runs(index, assembly).next().map(|run| &run.content) {
            self.faults.insert(index, [too_many_faults(*at)].into());
        }
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.faults.values().flat_map(|faults| faults.iter())
    }

    pub fn functions(&self) -> impl Iterator<Item = &CodeFacts> {
        self.functions.values().map(|facts| &**facts)
    }

    /// The candidates that accept every descriptor and instruction that any does.
    pub fn fitting(&self) -> Candidates {
        self.all.iter().filter_map(|routine| routine.ruled_out).fold(Candidates::ALL, |all, those| all - those)
    }

    /// Checks the routines that an edit bears on, and returns their descriptors.
    pub fn update(&mut self, assembly: &mut Assembly, sources: &Sources, replayed: &Replayed) -> Option<Vec<usize>> {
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
        for (name, reach) in &replayed.reaches {
            let first = self.starting_in(reach.start).start - 1;
            let reached = first..self.all.partition_point(|routine| routine.start.passage < reach.end);
            due.extend(reached.filter(|index| self.all[*index].reads.contains(*name)));
        }
        let is_stale = |faults: &[Fault]| faults.iter().flat_map(Fault::spans).any(|span| sources.is_replaced(span));
        due.extend(self.faults.iter().filter(|(_, faults)| is_stale(faults)).map(|(index, _)| *index));
        let has_moved = |facts: &CodeFacts| facts.timing_spans().any(|span| sources.is_replaced(span));
        due.extend(self.functions.iter().filter(|(_, facts)| has_moved(facts)).map(|(index, _)| *index));
        let faults: usize = due.iter().filter_map(|index| self.faults.get(index)).map(|faults| faults.len()).sum();
        if self.is_cut_short || faults > MOST_FAULTS_FOR_AN_EDIT {
            return None;
        }
        let mut bytes = 0;
        for run in due.iter().flat_map(|index| self.runs(*index, assembly)) {
            bytes += weight(run);
            if bytes > MOST_BYTES_FOR_AN_EDIT {
                return None;
            }
        }
        for &index in &due {
            self.store(index, self.check(index, assembly, Workers::ONE), assembly);
        }
        if self.faults().count() >= limits::INSTRUCTION_FAULTS {
            return None;
        }
        // The end of a routine decides whether the next is aligned.
        let touched: BTreeSet<_> = due.into_iter().flat_map(|index| [index, index + 1]).collect();
        Some(touched.into_iter().flat_map(|index| self.descriptors(index)).copied().collect())
    }

    pub fn fitting_of(&self, index: usize) -> Candidates {
        Candidates::ALL - self.all.get(index).and_then(|routine| routine.ruled_out).unwrap_or(Candidates::NONE)
    }

    /// The routine in which the assembler stands just before the run `next`.
    pub fn before(&self, next: RunId) -> usize {
        self.all.partition_point(|routine| routine.start < next).saturating_sub(1)
    }

    pub fn of_descriptor(&self, descriptor: usize) -> Option<usize> {
        *self.entries.get(descriptor)?
    }

    pub fn descriptors(&self, index: usize) -> &[usize] {
        self.all.get(index).map_or(&[], |routine| &routine.descriptors)
    }

    pub fn listing<'a>(&self, index: usize, assembly: &'a Assembly) -> Option<Listing<'a>> {
        (index < self.all.len()).then(|| self.lower(index, assembly, &Reads::default(), Workers::ONE).listing)
    }

    fn lower<'a>(&self, index: usize, assembly: &'a Assembly, reads: &Reads, workers: Workers) -> Lowered<'a> {
        let routine = &self.all[index];
        let descriptors = routine.descriptors.iter().map(|descriptor| &assembly.descriptors[*descriptor]).collect();
        let condition = routine.label.as_ref().map(|(_, condition)| condition.clone()).unwrap_or_default();
        let setting = Setting { assembly, descriptors, condition, reads };
        listing::lower(self.runs(index, assembly), assembly, &setting, &self.memories, workers)
    }

    fn weight(&self, index: usize, assembly: &Assembly) -> usize {
        self.runs(index, assembly).map(weight).sum()
    }

    fn starting_in(&self, passage: usize) -> Range<usize> {
        let before = |passage| self.all.partition_point(|routine| routine.start.passage < passage).max(1);
        before(passage)..before(passage + 1)
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn runs<'a>(&self, index: usize, assembly: &'a Assembly) -> impl DoubleEndedIterator<Item = &'a Run> + use<'a> {
        let end = RunId { passage: assembly.passages.len(), index: 0 };
        let start_of = |index| self.all.get(index).map_or(end, |routine| routine.start);
        assembly.runs(start_of(index), start_of(index + 1))
    }

    fn check(&self, index: usize, assembly: &Assembly, workers: Workers) -> Checked {
        let reads = Reads::default();
        let Lowered { listing, mut faults, fitting } = self.lower(index, assembly, &reads, workers);
        let routine = &self.all[index];
        let descriptors = routine.descriptors.iter().map(|descriptor| Some(&assembly.descriptors[*descriptor]));
        let is_function =
            routine.descriptors.is_empty() && routine.label.as_ref().is_some_and(|(_, it)| !it.is_uncalled());
        let follow =
            |descriptor| match listing.is_whole.then(|| flow::facts(&listing, descriptor, self.budget, workers)) {
                Some(Ok(facts)) => facts,
                Some(Err(limit)) => {
                    faults.push(not_followed(listing.span(0), limit));
                    CodeFacts { is_given_up: true, ..CodeFacts::default() }
                }
                None => CodeFacts::default(),
            };
        let facts = descriptors.chain(is_function.then_some(None)).map(follow).collect();
        if !listing.is_whole {
            faults.push(match listing.items.len() {
                limits::ROUTINE_ITEMS => too_long(listing.span(0)),
                _ => too_many_faults(faults.last().map_or_else(Span::default, |last| last.at)),
            });
        }
        Checked { reads: reads.take(), faults, fitting, facts }
    }

    fn store(&mut self, index: usize, checked: Checked, assembly: &mut Assembly) {
        let routine = &mut self.all[index];
        (routine.reads, routine.ruled_out) = (checked.reads, Some(Candidates::ALL - checked.fitting));
        if checked.faults.is_empty() {
            self.faults.remove(&index);
        } else {
            self.faults.insert(index, checked.faults.into());
        }
        let mut facts = checked.facts.into_iter();
        for (descriptor, facts) in routine.descriptors.iter().zip(&mut facts) {
            Arc::make_mut(&mut assembly.descriptors)[*descriptor].code = Arc::new(facts);
        }
        match facts.find(|facts| facts.timing_spans().next().is_some()) {
            Some(facts) => self.functions.insert(index, Arc::new(facts)),
            None => self.functions.remove(&index),
        };
    }
}

fn too_many_faults(at: Span) -> Fault {
    let (faults, lines) = (limits::INSTRUCTION_FAULTS, limits::REJECTED_LINES);
    let message = format!(
        "the limit of {faults} faults in instructions, or {lines} rejected lines in a kernel, is reached, so the code from here on is not checked"
    );
    Fault { is_tolerated: true, ..Fault::new(FaultKind::Limit, at, message) }
}

fn too_long(at: Span) -> Fault {
    let message = format!(
        "this code passes the limit of {} instructions, so its branches, waits and registers are not checked",
        limits::ROUTINE_ITEMS
    );
    Fault { is_tolerated: true, ..Fault::new(FaultKind::Limit, at, message) }
}

fn not_followed(at: Span, limit: flow::Limit) -> Fault {
    let limit = match limit {
        flow::Limit::Branches => format!("of {} branches", limits::BRANCHES),
        flow::Limit::Steps => "on steps for following it".to_owned(),
    };
    let message = format!("this code passes the limit {limit}, so its loads, waits and registers are not checked");
    Fault { is_tolerated: true, ..Fault::new(FaultKind::Limit, at, message) }
}

fn weight(run: &Run) -> usize {
    size_of::<Run>() + run.statements().map_or(0, |text| text.range().len())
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
