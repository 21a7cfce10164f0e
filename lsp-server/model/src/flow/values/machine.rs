//! Runs a block on [`Value`]s, and notes what it does with them.

use std::ops::Range;
use std::rc::Rc;

use amdhsa_isa::{Flags, Instruction, Mnemonic, Modifier, PerMnemonic, Places, RegisterSet, Role};

use super::value::{Lane, List, State, Value};
use crate::code_facts::{Segment, Word};
use crate::effects::Kind;
use crate::flow::graph::Exit;
use crate::flow::program::{MEMORY, Program, Step};
use crate::flow::solver::{Analysis, Code};

/// Further from its start than this, a pointer is no longer taken to be in its segment.
const MOST_ADVANCE: i64 = 1 << 20;
/// How many items back the instruction is looked for that clears a vector load's offset.
const MOST_LOOK_BACK: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Note {
    Load {
        segment: Segment,
        start: i64,
        bytes: u32,
    },
    /// It may load from the kernarg segment, at a place that is not known.
    Unresolved,
    /// It takes the kernarg pointer out of sight.
    Escape,
    Advance(i64),
    WorkItem(u8),
    Scratch,
    Address {
        low: Option<Word>,
        high: Word,
        is_store: bool,
    },
}

pub(super) struct Machine<'a> {
    code: &'a Code<'a>,
    /// The bytes that one step of a scalar load's offset stands for.
    offset_unit: i64,
    /// By place. It is valid only for those in `followed`.
    values: Vec<Value>,
    followed: RegisterSet,
    /// Those two as a list, unless a step has changed them since.
    listed: Option<List<u16>>,
    lanes: Vec<(Lane, Value)>,
    is_stored: bool,
}

/// The step that is being run.
#[derive(Clone, Copy)]
struct Current<'a> {
    index: usize,
    step: &'a Step,
    instruction: &'a Instruction,
    block_start: usize,
}

impl Current<'_> {
    #[inline]
    fn places(self, role: Role) -> Range<usize> {
        self.step.with_role(role).map_or(0..0, |used| used.places.range())
    }
}

impl Analysis for Machine<'_> {
    type State = State;
    type Note = (usize, Note);

    fn transfer(&mut self, block: usize, state: &State, notes: &mut Vec<(usize, Note)>) -> State {
        let (program, block) = (self.program(), &self.code.graph.blocks[block]);
        self.lanes.clear();
        if !self.listed.as_ref().is_some_and(|listed| Rc::ptr_eq(listed, &state.registers)) {
            self.followed = RegisterSet::EMPTY;
            state.registers.iter().for_each(|(place, value)| self.set((*place).into(), *value));
        }
        (self.listed, self.is_stored) = (Some(state.registers.clone()), state.is_stored);
        self.lanes.extend_from_slice(&state.lanes);
        for (index, step) in program.steps_in(block.items.clone()) {
            // Only the first access through an address counts, and most follow one another.
            let mut note = |note| match (note, notes.last()) {
                (Note::Address { .. }, Some((_, last))) if note == *last => {}
                _ => notes.push((index, note)),
            };
            if step.has_unknown_effects() {
                self.run_unknown(index, step, &mut note);
            } else if (self.is_stored || step.touches(&self.followed))
                && let Some(instruction) = program.instruction(index)
            {
                self.run(Current { index, step, instruction, block_start: block.items.start }, &mut note);
            }
        }
        if block.exit == Exit::OutOfSight && self.holds_kernarg() {
            notes.push((block.items.end - 1, Note::Escape));
        }
        let list = || self.followed.places().map(|place| (place as u16, self.values[place])).collect();
        let registers = self.listed.get_or_insert_with(list).clone();
        let lanes = if *self.lanes == *state.lanes { state.lanes.clone() } else { self.lanes.as_slice().into() };
        State { registers, lanes, is_stored: self.is_stored }
    }

    fn join(state: &mut State, other: &State) -> bool {
        state.join(other)
    }

    fn weight(state: &State) -> usize {
        1 + (state.registers.len() + state.lanes.len()) / 16
    }
}

impl<'a> Machine<'a> {
    pub fn new(code: &'a Code<'a>, offset_unit: i64) -> Machine<'a> {
        let values = vec![Value::Other; RegisterSet::CAPACITY];
        Machine {
            code,
            offset_unit,
            values,
            followed: RegisterSet::EMPTY,
            listed: None,
            lanes: Vec::new(),
            is_stored: false,
        }
    }

    fn program(&self) -> &'a Program<'a> {
        &self.code.program
    }

    #[inline]
    fn get(&self, place: usize) -> Value {
        if self.followed.has(place) { self.values[place] } else { Value::Other }
    }

    #[inline]
    fn set(&mut self, place: usize, value: Value) {
        if !self.lanes.is_empty() {
            self.lanes.retain(|((holder, _), _)| usize::from(*holder) != place);
        }
        (self.values[place], self.listed) = (value, None);
        match value {
            Value::Other => self.followed.remove(Places::at(place)),
            _ => self.followed.insert(Places::at(place)),
        }
    }

    /// The first two registers of an operand.
    #[inline(always)]
    fn pair(&self, current: Current<'_>, role: Role) -> [Value; 2] {
        let places = current.places(role);
        let half = |place: usize| if place < places.end { self.get(place) } else { Value::Other };
        [half(places.start), half(places.start + 1)]
    }

    fn holds_kernarg(&self) -> bool {
        self.is_stored || self.followed.places().any(|place| self.values[place].may_be_kernarg())
    }

    fn reads_kernarg(&self, step: &Step, is_wanted: impl Fn(Option<Role>) -> bool) -> bool {
        let read = step.uses.iter().filter(|it| it.access.reads() && self.followed.overlaps(it.places));
        read.filter(|it| is_wanted(it.role)).flat_map(|it| it.places.range()).any(|it| self.get(it).may_be_kernarg())
    }

    /// Gives everything that the step writes this value.
    #[inline]
    fn write_all(&mut self, step: &Step, value: Value) {
        for used in step.uses.iter().filter(|used| used.access.writes()) {
            // A carry or a mask of lanes makes no address.
            let value = if matches!(used.role, None | Some(Role::Sdst)) { Value::Other } else { value };
            if value != Value::Other || self.followed.overlaps(used.places) {
                for place in used.places.range() {
                    let keeps_some = !used.access.overwrites() && self.get(place).may_be_kernarg();
                    self.set(place, if keeps_some { Value::Doubtful } else { value });
                }
            }
        }
    }

    #[cold]
    fn run_unknown(&mut self, index: usize, step: &Step, note: &mut impl FnMut(Note)) {
        let reads_unknown = self.program().instruction(index).is_some_and(|it| !it.unknown_reads().is_empty());
        let may_read = self.reads_kernarg(step, |_| true) || (reads_unknown && self.holds_kernarg());
        let is_load = step.flags.contains(Flags::LOADS) && step.is(Flags::SMEM | Flags::FLAT);
        if step.kind == Kind::Opaque && self.holds_kernarg() {
            note(Note::Escape);
        } else if may_read && (is_load || step.is(Flags::SALU)) {
            note(Note::Unresolved);
        }
        for place in (self.followed & self.program().unknown_writes(index)).places() {
            self.set(place, self.values[place].blurred());
        }
        self.write_all(step, if may_read && !is_load { Value::Doubtful } else { Value::Other });
    }

    fn run(&mut self, current: Current<'_>, note: &mut impl FnMut(Note)) {
        if current.step.is(MEMORY) {
            return self.access_memory(current, note);
        }
        if matches!(current.step.kind, Kind::Field | Kind::Mask)
            && let Some(axis) = self.work_item_axis(current)
        {
            note(Note::WorkItem(axis));
        }
        let lane = || current.instruction.integer(Role::Src1).and_then(|lane| u8::try_from(lane).ok());
        if current.step.kind == Kind::WriteLane
            && let Some(lane) = lane()
        {
            return self.write_lane(current, lane);
        }
        let result = match current.step.kind {
            Kind::ReadLane => lane().map(|lane| [self.read_lane(current, lane), Value::Other]),
            _ => self.result(current, note),
        };
        let is_doubtful =
            result.is_none() && !current.step.is(Flags::VOPC) && self.reads_kernarg(current.step, |_| true);
        self.write_all(current.step, if is_doubtful { Value::Doubtful } else { Value::Other });
        for (place, value) in current.places(Role::Dst).zip(result.into_iter().flatten()) {
            self.set(place, value);
        }
    }

    /// The two halves of the result, if the operation is one that is followed.
    fn result(&self, current: Current<'_>, note: &mut impl FnMut(Note)) -> Option<[Value; 2]> {
        let constant = |role| current.instruction.integer(role).map(|number| i64::from(number as i32));
        let [first, second] = [Role::Src0, Role::Src1].map(|role| self.pair(current, role));
        let sum = |one: [Value; 2], other: [Value; 2]| [one[0].plus(other[0]), one[1].plus(other[1])];
        let mut advance = |value: [Value; 2], bytes: i64| match value[0] {
            Value::Low(segment, added) if (i64::from(added) + bytes).abs() < MOST_ADVANCE => {
                if segment == Segment::Kernarg && bytes != 0 {
                    note(Note::Advance(bytes));
                }
                [Value::Low(segment, added + bytes as i32), value[1].displaced()]
            }
            _ => value.map(Value::displaced),
        };
        Some(match (current.step.kind, constant(Role::Src0), constant(Role::Src1)) {
            (Kind::Copy | Kind::ReadFirstLane, ..) => {
                first.map(|it| if it == Value::Spill { it.blurred() } else { it })
            }
            (Kind::Add, _, Some(bytes)) => advance(first, bytes),
            (Kind::Add, Some(bytes), _) => advance(second, bytes),
            (Kind::Add, ..) => sum(first, second),
            (Kind::Subtract, _, Some(bytes)) => advance(first, -bytes),
            (Kind::Subtract, ..) => {
                sum(first, second.map(|it| if matches!(it, Value::Word(_)) { Value::Mixed } else { it }))
            }
            (Kind::AddToThird, _, Some(0)) if current.instruction.mnemonic().name().contains("lshl") => {
                sum(first, self.pair(current, Role::Src2))
            }
            (Kind::AddToThird, ..) => {
                sum(sum(first.map(Value::blurred), second.map(Value::blurred)), self.pair(current, Role::Src2))
            }
            // An address has 48 bits, and a buffer's resource keeps its stride above them.
            (Kind::Mask, _, Some(mask)) if keeps_address(current, mask) => first.map(Value::displaced),
            (Kind::Mask, Some(mask), _) if keeps_address(current, mask) => second.map(Value::displaced),
            _ => return None,
        })
    }

    /// The axis whose field of the packed work-item id this instruction takes out.
    fn work_item_axis(&self, current: Current<'_>) -> Option<u8> {
        let holds_ids = |role| self.pair(current, role)[0] == Value::WorkItemIds;
        let (source, number) = if holds_ids(Role::Src0) { (Role::Src0, Role::Src1) } else { (Role::Src1, Role::Src0) };
        if !holds_ids(source) {
            return None;
        }
        match (current.instruction.mnemonic().name(), source, current.instruction.integer(number)?) {
            ("v_bfe_u32", Role::Src0, 10) | ("v_lshrrev_b32", Role::Src1, 10) | ("v_and_b32", _, 0xf_fc00) => Some(1),
            ("v_bfe_u32", Role::Src0, 20) | ("v_lshrrev_b32", Role::Src1, 20) | ("v_and_b32", _, 0x3ff0_0000) => {
                Some(2)
            }
            _ => None,
        }
    }

    fn write_lane(&mut self, current: Current<'_>, lane: u8) {
        let ([value, _], Some(place)) = (self.pair(current, Role::Src0), current.places(Role::Dst).next()) else {
            return;
        };
        let mut lanes = std::mem::take(&mut self.lanes);
        lanes.retain(|(other, _)| *other != (place as u16, lane));
        if value.may_be_kernarg() {
            let at = lanes.partition_point(|(other, _)| *other < (place as u16, lane));
            lanes.insert(at, ((place as u16, lane), value));
        }
        let holder = match self.get(place) {
            Value::Spill => Value::Spill,
            old if value.may_be_kernarg() && !old.may_be_kernarg() => Value::Spill,
            old => old.blurred(),
        };
        self.set(place, holder);
        self.lanes = lanes;
    }

    fn read_lane(&self, current: Current<'_>, lane: u8) -> Value {
        let Some(place) = current.places(Role::Src0).next() else { return Value::Other };
        match (self.lanes.iter().find(|(other, _)| *other == (place as u16, lane)), self.get(place)) {
            (Some((_, value)), _) => *value,
            (None, Value::Spill) => Value::Other,
            (None, whole) => whole.displaced(),
        }
    }

    fn access_memory(&mut self, current: Current<'_>, note: &mut impl FnMut(Note)) {
        let step = current.step;
        let is_data = |role| matches!(role, Some(Role::Data | Role::Data1));
        let base = match () {
            () if step.is(Flags::SMEM) => Role::Sbase,
            () if step.is(Flags::BUFFER) => Role::Srsrc,
            () if step.with_role(Role::Saddr).is_some() => Role::Saddr,
            () => Role::Vaddr,
        };
        let has_address = step.is(Flags::SMEM | Flags::BUFFER | Flags::FLAT) && !step.is(Flags::SCRATCH);
        let address = if has_address { self.pair(current, base) } else { [Value::Other; 2] };
        let is_store = step.is(Flags::STORES) && step.with_role(Role::Data).is_some();
        let (mut loaded, mut may_be_reload) = (None, self.is_stored && step.is(Flags::DS | Flags::SCRATCH));
        match address {
            [Value::Low(segment, added), Value::High(same)] if segment == same && !is_store => {
                loaded = self.offset(current, base).map(|offset| (segment, offset.saturating_add(added.into())));
            }
            [low, Value::Word(high)] => {
                let low = if let Value::Word(low) = low { Some(low) } else { None };
                note(Note::Address { low, high, is_store });
            }
            [Value::Scratch, _] => {
                note(Note::Scratch);
                may_be_reload = self.is_stored;
            }
            _ => {}
        }
        let destination = loaded.map_or(0..0, |_| current.places(Role::Dst));
        let bytes = loaded.and_then(|_| narrow_bytes(current.instruction.mnemonic()));
        let bytes = bytes.unwrap_or(4 * destination.len() as u32);
        match loaded {
            Some((segment, start)) if bytes > 0 => note(Note::Load { segment, start, bytes }),
            _ if step.is(Flags::LOADS) && !is_store && address.iter().any(|half| half.may_be_kernarg()) => {
                note(Note::Unresolved);
            }
            _ => {}
        }
        self.is_stored |= is_store && self.reads_kernarg(step, is_data);
        self.write_all(step, if may_be_reload { Value::Doubtful } else { Value::Other });
        if let Some((segment, start)) = loaded.filter(|(_, start)| bytes >= 4 && (0..MOST_ADVANCE).contains(start)) {
            for (place, offset) in destination.zip((start as i32 & !3..).step_by(4)) {
                self.set(place, loaded_from(segment, offset));
            }
        }
    }

    /// What a load adds to its base, if that is a constant.
    fn offset(&self, current: Current<'_>, base: Role) -> Option<i64> {
        let (instruction, added) = (current.instruction, current.instruction.modifier_value(Modifier::Offset)?);
        match (base, instruction.operand(Role::Soffset)) {
            (Role::Sbase, _) if current.places(base).len() != 2 => None,
            (Role::Sbase, Some(offset)) if offset.value.register() != Some(amdhsa_isa::Register::NULL) => {
                offset.value.integer()?.checked_mul(self.offset_unit)?.checked_add(added)
            }
            (Role::Sbase | Role::Vaddr, _) => Some(added),
            (Role::Saddr, _) if self.is_cleared(current, Role::Vaddr) => Some(added),
            _ => None,
        }
    }

    /// Whether the block has just moved 0 into an operand.
    fn is_cleared(&self, current: Current<'_>, role: Role) -> bool {
        let (program, Some(place)) = (self.program(), current.places(role).next()) else { return false };
        let earlier = current.block_start.max(current.index.saturating_sub(MOST_LOOK_BACK))..current.index;
        let writes = |step: &Step| step.uses.iter().any(|it| it.access.writes() && it.places.range().contains(&place));
        let writer = program.steps_in(earlier).rfind(|(_, step)| step.has_unknown_effects() || writes(step));
        writer.is_some_and(|(index, step)| {
            let is_zero = program.instruction(index).is_some_and(|it| it.integer(Role::Src0) == Some(0));
            step.kind == Kind::Copy && !step.is_blurred && is_zero
        })
    }
}

fn keeps_address(current: Current<'_>, mask: i64) -> bool {
    const ADDRESS_BITS: i64 = 0xffff;
    let is_and = current.instruction.mnemonic().name().contains("_and_");
    mask & ADDRESS_BITS == if is_and { ADDRESS_BITS } else { 0 }
}

fn loaded_from(segment: Segment, offset: i32) -> Value {
    match (segment, offset - Segment::KERNARG_ADDRESS_IN_PACKET) {
        (Segment::Dispatch, 0) => Value::Low(Segment::Kernarg, 0),
        (Segment::Dispatch, 4) => Value::High(Segment::Kernarg),
        _ => Value::Word(Word { segment, offset, is_exact: true }),
    }
}

/// The size of a load of less than a dword.
fn narrow_bytes(mnemonic: Mnemonic) -> Option<u32> {
    static BYTES: PerMnemonic<Option<u32>> = PerMnemonic::new(|mnemonic| {
        let has = |parts: &[&str]| parts.iter().any(|part| mnemonic.name().contains(part));
        if has(&["byte", "_u8", "_i8"]) { Some(1) } else { has(&["short", "_u16", "_i16", "_b16"]).then_some(2) }
    });
    *BYTES.get(mnemonic)
}
