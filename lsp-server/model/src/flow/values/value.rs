//! What a register is known to hold.

use std::rc::Rc;

use amdhsa_isa::{Register, RegisterFile};

use crate::Descriptor;
use crate::code_facts::{Segment, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Value {
    /// Nothing that is followed, and surely no part of the kernarg pointer.
    #[default]
    Other,
    /// The low half of a pointer, with this many bytes added.
    Low(Segment, i32),
    High(Segment),
    /// It may have been made from the kernarg pointer.
    Doubtful,
    /// A VGPR into whose lanes the kernarg pointer is spilt.
    Spill,
    Word(Word),
    /// The sum or difference of two words, which must not pass for an offset from either.
    Mixed,
    /// The first register of the scratch buffer's resource.
    Scratch,
    /// `v0` as it is at entry.
    WorkItemIds,
}

/// A register's place, and a lane of it.
pub(super) type Lane = (u16, u8);

/// It is sorted, and leaves out [`Value::Other`]. Most blocks hand on the list that they were given.
pub(super) type List<Key> = Rc<[(Key, Value)]>;

#[derive(Clone, Default)]
pub(super) struct State {
    pub registers: List<u16>,
    pub lanes: List<Lane>,
    /// The kernarg pointer may have been stored, so that a load may bring it back.
    pub is_stored: bool,
}

impl Value {
    #[inline]
    pub fn may_be_kernarg(self) -> bool {
        matches!(self, Value::Low(Segment::Kernarg, _) | Value::High(Segment::Kernarg) | Value::Doubtful | Value::Spill)
    }

    /// What is left of it after an operation that is not followed.
    pub fn blurred(self) -> Value {
        if self.may_be_kernarg() { Value::Doubtful } else { Value::Other }
    }

    /// With something added that is not known.
    pub fn displaced(self) -> Value {
        match self {
            Value::Word(word) => Value::Word(Word { is_exact: false, ..word }),
            Value::High(_) | Value::Mixed | Value::Scratch => self,
            _ => self.blurred(),
        }
    }

    pub fn plus(self, other: Value) -> Value {
        match (self, other) {
            (value, Value::Other) | (Value::Other, value) => value.displaced(),
            _ if self.may_be_kernarg() || other.may_be_kernarg() => Value::Doubtful,
            _ => Value::Mixed,
        }
    }

    fn join(self, other: Value) -> Value {
        match (self, other) {
            _ if self == other => self,
            (Value::Spill, Value::Other) | (Value::Other, Value::Spill) => Value::Spill,
            _ if self.may_be_kernarg() || other.may_be_kernarg() => Value::Doubtful,
            (Value::Mixed, _) | (_, Value::Mixed) => Value::Mixed,
            (Value::Word(_), Value::Word(_)) if self.displaced() == other.displaced() => self.displaced(),
            _ => Value::Other,
        }
    }
}

impl State {
    pub fn at_entry(descriptor: &Descriptor) -> State {
        let mut registers = vec![(Register::new(RegisterFile::Vgpr, 0, 1).places().start as u16, Value::WorkItemIds)];
        let settings = &descriptor.resolved;
        let mut fill = |directive: &str, values: &mut dyn Iterator<Item = Value>| {
            let first = settings.first_user_sgpr(directive).filter(|_| descriptor.is_understood());
            let places = RegisterFile::Sgpr.places().skip(first.map_or(usize::MAX, |first| first as usize));
            registers.extend(places.map(|place| place as u16).zip(values));
        };
        let pointer = |segment| [Value::Low(segment, 0), Value::High(segment)].into_iter();
        fill("user_sgpr_private_segment_buffer", &mut [Value::Scratch].into_iter());
        fill("user_sgpr_dispatch_ptr", &mut pointer(Segment::Dispatch));
        fill("user_sgpr_kernarg_segment_ptr", &mut pointer(Segment::Kernarg));
        if let Some(length @ 1..) = settings.value("user_sgpr_kernarg_preload_length")
            && let Some(first) = settings.value("user_sgpr_kernarg_preload_offset")
        {
            let word = |dword: u64| Word { segment: Segment::Kernarg, offset: 4 * dword as i32, is_exact: true };
            fill("user_sgpr_kernarg_preload_length", &mut (first..first + length).map(word).map(Value::Word));
        }
        State { registers: registers.into(), ..State::default() }
    }

    /// Returns whether anything changed.
    pub fn join(&mut self, other: &State) -> bool {
        let is_newly_stored = other.is_stored && !self.is_stored;
        self.is_stored |= other.is_stored;
        is_newly_stored | join_lists(&mut self.registers, &other.registers) | join_lists(&mut self.lanes, &other.lanes)
    }
}

fn join_lists<Key: Copy + Ord>(list: &mut List<Key>, other: &List<Key>) -> bool {
    if Rc::ptr_eq(list, other) || list == other {
        return false;
    }
    let (mut joined, mut theirs) = (Vec::with_capacity(list.len()), other.iter().peekable());
    for &(key, value) in list.iter() {
        while let Some(&(earlier, value)) = theirs.next_if(|(their_key, _)| *their_key < key) {
            joined.push((earlier, value.join(Value::Other)));
        }
        let their_value = theirs.next_if(|(their_key, _)| *their_key == key).map_or(Value::Other, |(_, value)| *value);
        joined.push((key, value.join(their_value)));
    }
    joined.extend(theirs.map(|&(key, value)| (key, value.join(Value::Other))));
    joined.retain(|(_, value)| *value != Value::Other);
    std::mem::replace(list, joined.into()) != *list
}
