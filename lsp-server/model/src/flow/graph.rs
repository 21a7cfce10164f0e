//! The control-flow graph. An arm of an undecidable `.if` is a branch that may be taken or not.

use std::ops::Range;

use super::long_jumps;
use super::program::Program;
use crate::Condition;
use crate::effects::Kind;

pub(super) struct Graph {
    /// In the order of the text.
    pub blocks: Vec<Block>,
    pub entries: Vec<usize>,
    /// The blocks that an entry leads to, in reverse postorder.
    pub order: Vec<usize>,
    /// The predecessors of all blocks, sorted by block.
    predecessors: Vec<u32>,
    has_arms: bool,
}

#[derive(Clone, Default)]
pub(super) struct Block {
    pub items: Range<usize>,
    pub next: Option<usize>,
    pub jump: Option<usize>,
    pub exit: Exit,
    /// Whether the kernel is never built without it.
    pub is_certain: bool,
    /// It is empty, and `jump` leads past the arm that `next` enters.
    pub is_fork: bool,
    /// Its place in [`Graph::order`], if it is reached.
    pub rank: Option<usize>,
    predecessors: Range<usize>,
}

/// How a path leaves the graph at a block, besides through `s_endpgm`.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Exit {
    #[default]
    None,
    /// A jump to a place that is not known, or not in the listing.
    OutOfSight,
    PastTheEnd,
}

/// An arm whose end is still to come.
struct Arm<'a> {
    condition: &'a Condition,
    fork: usize,
    /// The ways out of earlier arms of the same `.if`, which lead past this one too.
    passing: Vec<Edge>,
}

#[derive(Clone, Copy)]
enum Edge {
    Next(usize),
    Jump(usize),
}

#[derive(Default)]
struct Builder<'a> {
    blocks: Vec<Block>,
    /// These lead to the block that is added next.
    loose: Vec<Edge>,
    arms: Vec<Arm<'a>>,
}

impl Graph {
    /// `entries` are items.
    pub fn of(program: &Program<'_>, entries: &[usize]) -> Graph {
        let target = |index: usize| match program.steps[index].kind {
            Kind::IndirectJump => long_jumps::target(program, index),
            _ => program.listing.items[index].target(),
        };
        let targets: Vec<_> = program.transfers.iter().map(|index| target(*index)).collect();
        let mut starts: Vec<_> = targets.iter().flatten().chain(entries).copied().collect();
        starts.extend(program.transfers.iter().map(|index| index + 1));
        starts.extend(program.conditions.iter().map(|(index, _)| *index));
        starts.extend([0, program.steps.len()]);
        starts.sort_unstable();
        starts.dedup();

        let (mut builder, mut conditions) = (Builder::default(), program.conditions.iter().peekable());
        for items in starts.windows(2).map(|pair| pair[0]..pair[1]) {
            if let Some((_, condition)) = conditions.next_if(|(index, _)| *index == items.start) {
                builder.enter(*condition, items.start);
            }
            let last = program.steps[items.end - 1].kind;
            let block = builder.add(items, false);
            if !last.ends_block() || last == Kind::Branch {
                builder.loose.push(Edge::Next(block));
            }
        }
        builder.enter(None, program.steps.len());
        let end = builder.add(program.steps.len()..program.steps.len(), false);
        builder.blocks[end].exit = Exit::PastTheEnd;

        let mut graph = Graph {
            blocks: builder.blocks,
            entries: Vec::new(),
            order: Vec::new(),
            predecessors: Vec::new(),
            has_arms: !program.conditions.is_empty(),
        };
        for (&index, target) in program.transfers.iter().zip(targets) {
            let (block, jump) = (graph.block_of(index), target.map(|target| graph.block_of(target)));
            graph.blocks[block].jump = jump;
            graph.blocks[block].exit = match program.steps[index].kind {
                Kind::CodeEnd => Exit::PastTheEnd,
                Kind::End => Exit::None,
                _ if jump.is_some() => Exit::None,
                _ => Exit::OutOfSight,
            };
        }
        graph.entries = entries.iter().map(|entry| graph.block_of(*entry)).collect();
        graph.rank_blocks();
        graph.link_predecessors();
        graph
    }

    pub fn block_of(&self, item: usize) -> usize {
        self.blocks.partition_point(|block| block.items.start <= item).saturating_sub(1)
    }

    /// Whether the kernel is never built without this item.
    #[inline]
    pub fn is_certain(&self, item: usize) -> bool {
        !self.has_arms || self.blocks[self.block_of(item)].is_certain
    }

    /// Those that are reached.
    pub fn predecessors(&self, block: usize) -> impl Iterator<Item = usize> {
        self.predecessors[self.blocks[block].predecessors.clone()].iter().map(|block| *block as usize)
    }

    /// In the order of the text.
    pub fn reached(&self) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(|block| block.rank.is_some())
    }

    pub fn jumps_out_of_sight(&self) -> bool {
        self.reached().any(|block| block.exit == Exit::OutOfSight)
    }

    fn rank_blocks(&mut self) {
        let mut is_seen = vec![false; self.blocks.len()];
        // A block is pushed twice: to be entered, and to be left once its successors are.
        let mut stack: Vec<_> = self.entries.iter().map(|entry| (*entry, false)).collect();
        while let Some((block, is_left)) = stack.pop() {
            if is_left {
                self.order.push(block);
            } else if !std::mem::replace(&mut is_seen[block], true) {
                stack.push((block, true));
                stack.extend(self.blocks[block].successors().map(|successor| (successor, false)));
            }
        }
        self.order.reverse();
        for (rank, block) in self.order.iter().enumerate() {
            self.blocks[*block].rank = Some(rank);
        }
    }

    fn link_predecessors(&mut self) {
        let edges_from = |from: &usize| {
            let from = *from;
            self.blocks[from].successors().map(move |to| (to as u32, from as u32))
        };
        let mut edges: Vec<_> = self.order.iter().flat_map(edges_from).collect();
        edges.sort_unstable();
        for group in edges.chunk_by(|one, other| one.0 == other.0) {
            let start = self.predecessors.len();
            self.predecessors.extend(group.iter().map(|(_, from)| from));
            self.blocks[group[0].0 as usize].predecessors = start..self.predecessors.len();
        }
    }
}

impl Block {
    pub fn successors(&self) -> impl Iterator<Item = usize> + use<> {
        self.next.into_iter().chain(self.jump)
    }
}

impl<'a> Builder<'a> {
    fn add(&mut self, items: Range<usize>, is_fork: bool) -> usize {
        let index = self.blocks.len();
        for edge in self.loose.drain(..) {
            match edge {
                Edge::Next(from) => self.blocks[from].next = Some(index),
                Edge::Jump(from) => self.blocks[from].jump = Some(index),
            }
        }
        self.blocks.push(Block { items, is_certain: self.arms.is_empty(), is_fork, ..Block::default() });
        index
    }

    /// Leaves the arms that the item `at` is not in, and enters its own.
    fn enter(&mut self, condition: Option<&'a Condition>, at: usize) {
        let mut passing = Vec::new();
        while let Some(mut arm) = self.arms.pop_if(|arm| condition.is_none_or(|it| !it.implies(arm.condition))) {
            arm.passing.append(&mut self.loose);
            if condition.is_some_and(|it| it.is_rival_of(arm.condition)) {
                passing = arm.passing;
            } else {
                self.loose = arm.passing;
            }
            self.loose.push(Edge::Jump(arm.fork));
        }
        if let Some(condition) = condition.filter(|it| self.arms.last().is_none_or(|arm| arm.condition != *it)) {
            let fork = self.add(at..at, true);
            self.loose.push(Edge::Next(fork));
            self.arms.push(Arm { condition, fork, passing });
        }
    }
}
