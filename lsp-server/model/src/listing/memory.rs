//! Remembers how each line was read. In long kernels nine lines of ten are repeats, and after an edit nearly all are.
//!
//! A line means the same wherever its symbols have the same values, so nothing here is ever out of date.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use amdhsa_isa::{Candidates, Reading, Repeats};
use amdhsa_schemas::Processor;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::asm::{Cursor, Term};
use amdhsa_syntax::text::scan;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::jumps::Jump;
use super::known::{Store, Summary};
use crate::expand::{NameKey, SymbolId, SymbolsAt};

const LONGEST_LINE: usize = 512;

/// One memory for each thread that reads at a time. Copies of a model share them.
#[derive(Clone, Default)]
pub(crate) struct Memories(Arc<Mutex<Vec<Memory>>>);

/// It goes back when this is dropped.
pub(crate) struct Loan {
    pub(super) memory: Memory,
    lender: Memories,
}

#[derive(Default)]
pub(super) struct Memory {
    pub store: Store,
    /// In the order in which they were first met, which is mostly the order in which they come again.
    lines: Vec<Line>,
    /// By the hash of their text.
    places: HashTable<u32>,
    latest: u32,
    jumps: FxHashMap<Jump, Summary>,
    hints: Hints,
    pub words: (Option<Candidates>, Repeats<Summary>),
}

type Names = SmallVec<[(SymbolId, NameKey); 4]>;
/// Where the last search in a symbol's history ended, by [`NameKey::place_among`].
type Hints = [u32; 32];
type Values = SmallVec<[i64; 4]>;

/// It holds its text in place, since a search waits for each piece of memory that it follows.
#[repr(C, align(64))]
struct Line {
    /// The line that last came after it.
    follower: u32,
    /// From its mnemonic to the end of the statement.
    length: u32,
    /// Those that it was read for.
    asked: Candidates,
    meaning: Meaning,
    /// Up to and with what ends it: a line break, or the mark of a comment.
    text: SmallVec<[u8; 80]>,
}

const _: () = assert!(size_of::<Line>() == 128);

enum Meaning {
    Fixed(Summary),
    Symbolic(Box<Symbolic>),
}

/// The readings of a line, by the values of its symbols.
struct Symbolic {
    names: Names,
    first: (Values, Summary),
    others: FxHashMap<Values, Summary>,
}

impl Memories {
    pub fn lend(&self) -> Loan {
        Loan { memory: self.all().pop().unwrap_or_else(Memory::roomy), lender: self.clone() }
    }

    fn all(&self) -> MutexGuard<'_, Vec<Memory>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.memory.store.end_listing();
        if !self.memory.store.is_full() {
            self.lender.all().push(std::mem::take(&mut self.memory));
        }
    }
}

impl fmt::Debug for Memories {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Memories")
    }
}

impl Memory {
    /// Room costs nothing until it is used, while growing copies all into fresh pages.
    fn roomy() -> Memory {
        const LINES: usize = 8 << 10;
        Memory {
            store: Store::with_capacity(LINES),
            lines: Vec::with_capacity(LINES),
            places: HashTable::with_capacity(LINES / 4),
            ..Memory::default()
        }
    }

    /// [`Memory::recall`] or else [`Memory::read_anew`], for those who do not need the statement's length.
    pub fn read(
        &mut self,
        mut cursor: Cursor<'_>,
        scope: SymbolsAt<'_>,
        asked: Candidates,
    ) -> Result<Summary, Box<Reading>> {
        match self.recall(cursor.rest(), scope, asked) {
            Ok((known, _)) => Ok(known),
            Err(place) => self.read_anew(place, &mut cursor, scope, asked),
        }
    }

    /// The instruction with which `rest` starts, and the length of its statement. Otherwise the place of its line, if
    /// that has been met with other values.
    #[inline(always)]
    pub fn recall(
        &mut self,
        rest: &[u8],
        scope: SymbolsAt<'_>,
        asked: Candidates,
    ) -> Result<(Summary, usize), Option<u32>> {
        let is_here = |place: &u32| rest.starts_with(self.lines[*place as usize].text.as_slice());
        let place = match self.lines.get(self.latest as usize) {
            Some(Line { follower, .. }) if is_here(follower) => *follower,
            _ => *through_end(rest)
                .and_then(|text| self.places.find(FxBuildHasher.hash_one(text), is_here))
                .ok_or(None)?,
        };
        self.go_to(place);
        let line = &self.lines[place as usize];
        let known = line.meaning.in_scope(scope, &mut self.hints).filter(|_| line.asked == asked);
        known.map(|known| (*known, line.length as usize)).ok_or(Some(place))
    }

    #[inline]
    fn go_to(&mut self, place: u32) {
        self.lines[std::mem::replace(&mut self.latest, place) as usize].follower = place;
    }

    /// As [`amdhsa_isa::read`]. The reading itself is only given for a line that needs more thought.
    pub fn read_anew(
        &mut self,
        place: Option<u32>,
        cursor: &mut Cursor<'_>,
        scope: SymbolsAt<'_>,
        asked: Candidates,
    ) -> Result<Summary, Box<Reading>> {
        let mut after = *cursor;
        let jump = Jump::take(&mut after, scope, asked);
        if let Some(known) = jump.as_ref().and_then(|jump| self.jumps.get(jump)) {
            *cursor = after;
            return Ok(*known);
        }
        let text = through_end(cursor.rest());
        let (start, witness) = (cursor.at, Witness { scope, seen: RefCell::default(), has_doubt: Cell::new(false) });
        let reading = amdhsa_isa::read(cursor, &witness, asked);
        let is_plain = reading.faults.is_empty() && !witness.has_doubt.get();
        let (length, (names, values)) = (cursor.at - start, witness.seen.into_inner());
        // A string may have hidden what looked like its end.
        let text = text.filter(|text| length < text.len());
        let known = match reading {
            Reading { instruction: Some(instruction), candidates, .. } if is_plain => {
                self.store.add(instruction, candidates, text.is_some())
            }
            reading => {
                if let (Some(jump), Some(instruction), []) = (jump, &reading.instruction, reading.faults.as_slice())
                    && !self.store.is_full()
                {
                    self.jumps.insert(jump, self.store.add(instruction.clone(), reading.candidates, true));
                }
                return Err(Box::new(reading));
            }
        };
        let Some(text) = text.filter(|_| known.id.is_kept()) else { return Ok(known) };
        if let Some(line) = place.map(|place| &mut self.lines[place as usize]) {
            match &mut line.meaning {
                Meaning::Symbolic(symbolic) if line.asked == asked && symbolic.names == names => {
                    symbolic.others.insert(values, known);
                }
                _ => {
                    (line.asked, line.length, line.meaning) = (asked, length as u32, Meaning::of(names, values, known))
                }
            }
        } else {
            let place = self.lines.len() as u32;
            let hash_at = |place: &u32| FxBuildHasher.hash_one(self.lines[*place as usize].text.as_slice());
            self.places.insert_unique(FxBuildHasher.hash_one(text), place, hash_at);
            let (text, meaning) = (SmallVec::from_slice(text), Meaning::of(names, values, known));
            self.lines.push(Line { text, follower: place, length: length as u32, asked, meaning });
            self.go_to(place);
        }
        Ok(known)
    }
}

impl Meaning {
    fn of(names: Names, values: Values, known: Summary) -> Meaning {
        if names.is_empty() {
            return Meaning::Fixed(known);
        }
        Meaning::Symbolic(Box::new(Symbolic { names, first: (values, known), others: FxHashMap::default() }))
    }

    #[inline(always)]
    fn in_scope(&self, scope: SymbolsAt<'_>, hints: &mut Hints) -> Option<&Summary> {
        match self {
            Meaning::Fixed(known) => Some(known),
            Meaning::Symbolic(symbolic) => symbolic.in_scope(scope, hints),
        }
    }
}

impl Symbolic {
    fn in_scope(&self, scope: SymbolsAt<'_>, hints: &mut Hints) -> Option<&Summary> {
        let mut values = Values::new();
        for &(id, key) in &self.names {
            values.push(scope.number_again(id, key, &mut hints[key.place_among(hints.len())])?);
        }
        if values.iter().eq(&self.first.0) { Some(&self.first.1) } else { self.others.get(&values) }
    }
}

#[inline(always)]
fn through_end(rest: &[u8]) -> Option<&[u8]> {
    let window = &rest[..rest.len().min(LONGEST_LINE)];
    let mark = scan::first_of(window, 0, *b"\n;/");
    match window[mark..] {
        [b'/', b'/', ..] => window.get(..mark + 2),
        [b'/', ..] => window.get(..=scan::first_of(window, mark, *b"\n")),
        _ => window.get(..=mark),
    }
}

/// Notes the symbols that a reading depends on.
struct Witness<'a> {
    scope: SymbolsAt<'a>,
    seen: RefCell<(Names, Values)>,
    /// One of them is not simply a number.
    has_doubt: Cell<bool>,
}

impl Scope for Witness<'_> {
    fn value(&self, name: &str) -> Term {
        let Some((id, key, number)) = self.scope.number(name) else {
            self.has_doubt.set(true);
            return self.scope.value(name);
        };
        let (names, values) = &mut *self.seen.borrow_mut();
        // A line can name a symbol any number of times, and only the last few are worth a search.
        if !names.iter().rev().take(8).any(|(earlier, _)| *earlier == id) {
            names.push((id, key));
            values.push(number);
        }
        Term::Known(number)
    }

    fn processor(&self) -> Option<&'static Processor> {
        self.scope.processor()
    }

    fn llvm(&self) -> u8 {
        self.scope.llvm()
    }
}
