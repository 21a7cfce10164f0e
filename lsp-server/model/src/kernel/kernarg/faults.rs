//! What is wrong with the places of a kernel's arguments.
//!
//! One slip has many effects: a pointer of 4,096 bytes also overlaps its neighbours and leaves the segment. So the
//! searches run from cause to effect, and each passes over the arguments that an earlier one has blamed.

use super::{HiddenBlock, HiddenLayout, POINTER_ALIGNMENT};
use crate::{Argument, ArgumentSlot, Kernel};

/// A scalar load ignores the address bits below this.
const LOAD_ALIGNMENT: i128 = 4;

/// Arguments are named by their place in [`Kernel::arguments`].
#[derive(Clone, Copy, Debug)]
pub enum LayoutFault {
    /// A pointer or a hidden argument, whose kind decides its size.
    Size {
        argument: usize,
        meant: i128,
    },
    HiddenTwice {
        argument: usize,
        first: usize,
    },
    HiddenMisplaced {
        argument: usize,
        meant: i128,
        block: HiddenBlock,
    },
    /// `above` comes first in the list.
    Overlap {
        above: ArgumentSlot,
        below: ArgumentSlot,
    },
    /// Its offset or its size.
    Negative {
        argument: usize,
    },
    NegativeSegment,
    /// `count` arguments end beyond the segment, the furthest at `end`.
    Outside {
        first: ArgumentSlot,
        count: usize,
        end: i128,
    },
    /// A GPU can read it if `is_readable`, but a host's compiler would not put it there.
    PointerAlignment {
        argument: usize,
        is_readable: bool,
    },
    /// The first of `count` hidden arguments that are off their natural alignment.
    HiddenAlignment {
        argument: usize,
        alignment: i128,
        count: usize,
    },
    /// It lies before the argument above it, or is explicit and follows a hidden one.
    Order {
        argument: usize,
    },
}

impl LayoutFault {
    /// False for what is unusual but works.
    pub fn is_harmful(&self) -> bool {
        !matches!(self, LayoutFault::Order { .. } | LayoutFault::PointerAlignment { is_readable: true, .. })
    }
}

impl Kernel<'_> {
    /// One fault for each mistake.
    pub fn layout_faults(&self) -> &[LayoutFault] {
        self.layout_faults.get_or_init(|| {
            let mut search = Search { kernel: self, faults: Vec::new(), is_blamed: vec![false; self.arguments.len()] };
            search.sizes();
            search.hidden_slots();
            search.overlaps();
            search.segment_bounds();
            search.pointer_alignments();
            search.hidden_alignments();
            search.order();
            search.faults
        })
    }
}

struct Search<'a> {
    kernel: &'a Kernel<'a>,
    faults: Vec<LayoutFault>,
    /// By argument.
    is_blamed: Vec<bool>,
}

impl Search<'_> {
    fn sizes(&mut self) {
        for argument in self.kernel.arguments.iter().filter(|it| it.is_pointer() || it.is_hidden()) {
            let (Some(kind), Some(size)) = (argument.kind, argument.size) else { continue };
            let meant = match kind.value.size.map(i128::from) {
                Some(fixed) if size.value != fixed => fixed,
                None if argument.is_pointer() && !matches!(size.value, 4 | 8) => 4,
                _ => continue,
            };
            self.add(LayoutFault::Size { argument: argument.index, meant }, &[argument.index]);
        }
    }

    fn hidden_slots(&mut self) {
        let kernel = self.kernel;
        let with_slots = kernel.arguments.iter().filter_map(|it| Some((it, it.kind?.value)));
        let with_slots = with_slots.filter(|(_, kind)| kind.slot_v5.is_some());
        if with_slots.clone().nth(1).is_none() {
            return;
        }
        let block = HiddenBlock::of(kernel);
        let (mut seen, mut last_distance) = (Vec::new(), None);
        for (argument, kind) in with_slots {
            if let Some(&(first, _)) = seen.iter().find(|(_, earlier)| std::ptr::eq(*earlier, kind)) {
                self.add(LayoutFault::HiddenTwice { argument: argument.index, first }, &[]);
                continue;
            }
            seen.push((argument.index, kind));
            let distance = block.distance_of(argument).filter(|distance| *distance != 0);
            let (Some(meant), Some(distance)) = (block.offset_of(kind), distance) else { continue };
            // A slot that is left out or added shifts all that follow by the same distance.
            if last_distance.replace(distance) != Some(distance) && !is_slot_shared(kernel, &block, meant) {
                self.add(LayoutFault::HiddenMisplaced { argument: argument.index, meant, block }, &[argument.index]);
            }
        }
    }

    fn overlaps(&mut self) {
        let (mut furthest, mut last_pair): (Option<ArgumentSlot>, _) = (None, None);
        for slot in self.kernel.slots_by_offset().iter().copied().filter(|slot| slot.start < slot.end) {
            if let Some(other) = furthest.filter(|other| slot.start < other.end) {
                let (above, below) = if other.argument < slot.argument { (other, slot) } else { (slot, other) };
                // One argument that is too large, or misplaced, may overlap several.
                let is_echo =
                    last_pair.is_some_and(|(first, second)| first == above.argument || second == below.argument);
                last_pair = Some((above.argument, below.argument));
                if !is_echo && !self.is_blamed(above.argument) && !self.is_blamed(below.argument) {
                    self.add(LayoutFault::Overlap { above, below }, &[above.argument, below.argument]);
                }
            }
            if furthest.is_none_or(|other| slot.end > other.end) {
                furthest = Some(slot);
            }
        }
    }

    fn segment_bounds(&mut self) {
        for argument in &self.kernel.arguments {
            if argument.negative_field().is_some() && !self.is_blamed(argument.index) {
                self.add(LayoutFault::Negative { argument: argument.index }, &[argument.index]);
            }
        }
        let Some(size) = self.kernel.integer(".kernarg_segment_size").map(|size| size.value) else { return };
        if size < 0 {
            return self.add(LayoutFault::NegativeSegment, &[]);
        }
        let slots = self.kernel.arguments.iter().filter_map(Argument::slot);
        let outside: Vec<_> = slots.filter(|slot| slot.end > size && !self.is_blamed(slot.argument)).collect();
        if let (Some(&first), Some(end)) = (outside.first(), outside.iter().map(|slot| slot.end).max()) {
            self.add(LayoutFault::Outside { first, count: outside.len(), end }, &[first.argument]);
        }
    }

    fn pointer_alignments(&mut self) {
        for argument in self.kernel.arguments.iter().filter(|argument| argument.is_pointer()) {
            let Some(offset) = argument.offset.filter(|_| !self.is_blamed(argument.index)) else { continue };
            let is_wide = argument.size.is_some_and(|size| size.value == POINTER_ALIGNMENT);
            let is_readable = offset.value % LOAD_ALIGNMENT == 0;
            if !is_readable || (is_wide && offset.value % POINTER_ALIGNMENT != 0) {
                self.add(LayoutFault::PointerAlignment { argument: argument.index, is_readable }, &[argument.index]);
            }
        }
    }

    fn hidden_alignments(&mut self) {
        let hidden = self.kernel.arguments.iter().filter(|argument| argument.is_hidden());
        // A fault of one moves the rest.
        if hidden.clone().any(|argument| self.is_blamed(argument.index)) {
            return;
        }
        let mut misaligned = hidden.filter_map(|argument| {
            let alignment = i128::from(argument.kind?.value.size?);
            Some((argument.index, alignment)).filter(|_| argument.offset.is_some_and(|it| it.value % alignment != 0))
        });
        if let Some((argument, alignment)) = misaligned.next() {
            self.add(LayoutFault::HiddenAlignment { argument, alignment, count: 1 + misaligned.count() }, &[argument]);
        }
    }

    fn order(&mut self) {
        let is_out_of_order = |[above, below]: &&[Argument<'_>; 2]| {
            let follows_hidden = above.is_hidden() && below.kind.is_some() && !below.is_hidden();
            (below.lies_before(above) || follows_hidden) && !self.is_blamed(above.index) && !self.is_blamed(below.index)
        };
        if let Some([_, below]) = self.kernel.arguments.array_windows().find(is_out_of_order) {
            self.add(LayoutFault::Order { argument: below.index }, &[]);
        }
    }

    fn add(&mut self, fault: LayoutFault, culprits: &[usize]) {
        for index in culprits {
            if let Some(is_blamed) = self.is_blamed.get_mut(*index) {
                *is_blamed |= fault.is_harmful();
            }
        }
        self.faults.push(fault);
    }

    fn is_blamed(&self, argument: usize) -> bool {
        self.is_blamed.get(argument) == Some(&true)
    }
}

/// Whether another kind has rightly taken the slot at `offset`, as the old layout allows.
fn is_slot_shared(kernel: &Kernel<'_>, block: &HiddenBlock, offset: i128) -> bool {
    let is_there = |other: &Argument<'_>| {
        other.offset.is_some_and(|own| own.value == offset) && block.distance_of(other) == Some(0)
    };
    block.layout == HiddenLayout::BeforeV5 && kernel.arguments.iter().any(is_there)
}
