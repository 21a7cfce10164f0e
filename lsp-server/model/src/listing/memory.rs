//! Remembers how each line was read. In long kernels nine lines of ten are repeats, and after an edit nearly all are.
//!
//! A line means the same wherever its symbols have the same values, so nothing here is ever out of date.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use amdhsa_isa::{Candidates, Instruction, Reading, Repeats};
use amdhsa_schemas::Processor;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::asm::{Cursor, Term};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::effects::Effects;
use crate::expand::{NameKey, SymbolId, SymbolsAt};

/// With more readings than this, all are forgotten.
const MOST_READINGS: usize = 1 << 15;
const LONGEST_LINE: usize = 512;

/// An instruction with all that follows from it alone.
pub struct Known {
    pub(crate) instruction: Instruction,
    pub(crate) effects: Effects,
    pub(super) size: Option<u8>,
    /// Those that accept it.
    pub(super) candidates: Candidates,
}

impl Known {
    pub(super) fn new(instruction: Instruction, candidates: Candidates) -> Arc<Known> {
        let (effects, size) = (Effects::of(&instruction, Candidates::ALL, false), instruction.size());
        Arc::new(Known { instruction: instruction.relative(), effects, size, candidates })
    }
}

/// One memory for each thread that reads at a time. Copies of a model share them.
#[derive(Clone, Default)]
pub(crate) struct Memories(Arc<Mutex<Vec<Memory>>>);

#[derive(Default)]
pub(crate) struct Memory {
    /// In the order in which they were first met, which is mostly the order in which they come again.
    lines: Vec<Line>,
    texts: Vec<u8>,
    /// By the hash of their text.
    places: FxHashMap<u64, usize>,
    latest: usize,
    readings: usize,
    hints: Hints,
    pub(super) words: (Option<Candidates>, Repeats<Arc<Known>>),
}

type Names = SmallVec<[(SymbolId, NameKey); 4]>;
/// Where in each symbol's history the last search ended.
type Hints = FxHashMap<SymbolId, u32>;
type Values = SmallVec<[i64; 4]>;

struct Line {
    /// Up to and with what ends it: a line break, or the mark of a comment.
    text: Range<usize>,
    /// The line that last came after it.
    follower: usize,
    /// Those that it was read for.
    asked: Candidates,
    /// From its mnemonic to the end of the statement.
    length: usize,
    names: Names,
    /// By the values of those symbols.
    first: (Values, Arc<Known>),
    others: FxHashMap<Values, Arc<Known>>,
}

impl Memories {
    pub fn lend<T>(&self, work: impl FnOnce(&mut Memory) -> T) -> T {
        let all = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut memory = all().pop().unwrap_or_default();
        let result = work(&mut memory);
        all().push(memory);
        result
    }
}

impl fmt::Debug for Memories {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Memories")
    }
}

impl Memory {
    /// As [`amdhsa_isa::read`]. The reading itself is only given for a line that needs more thought.
    #[inline]
    pub(super) fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        scope: SymbolsAt<'_>,
        asked: Candidates,
    ) -> Result<Arc<Known>, Box<Reading>> {
        let (rest, text_of) = (cursor.rest(), |place: &usize| Some(&self.texts[self.lines.get(*place)?.text.clone()]));
        let is_here = |place: &usize| text_of(place).is_some_and(|text| rest.starts_with(text));
        let by_text = || self.places.get(&FxBuildHasher.hash_one(through_end(rest)?)).copied().filter(is_here);
        let place = self.lines.get(self.latest).map(|latest| latest.follower).filter(is_here).or_else(by_text);
        if let Some(place) = place {
            self.go_to(place);
            let line = &self.lines[place];
            if let Some(known) = line.with_values_in(scope, &mut self.hints).filter(|_| line.asked == asked) {
                cursor.at += line.length;
                return Ok(known.clone());
            }
        }
        self.read_anew(place, cursor, scope, asked)
    }

    #[inline]
    fn go_to(&mut self, place: usize) {
        self.lines[std::mem::replace(&mut self.latest, place)].follower = place;
    }

    #[inline(never)]
    fn read_anew(
        &mut self,
        place: Option<usize>,
        cursor: &mut Cursor<'_>,
        scope: SymbolsAt<'_>,
        asked: Candidates,
    ) -> Result<Arc<Known>, Box<Reading>> {
        let text = through_end(cursor.rest());
        let (start, witness) = (cursor.at, Witness { scope, seen: RefCell::default(), has_doubt: Cell::new(false) });
        let reading = amdhsa_isa::read(cursor, &witness, asked);
        let is_plain = reading.faults.is_empty() && !witness.has_doubt.get();
        let known = match reading {
            Reading { instruction: Some(instruction), candidates, .. } if is_plain => {
                Known::new(instruction, candidates)
            }
            reading => return Err(Box::new(reading)),
        };
        let (length, (names, values)) = (cursor.at - start, witness.seen.into_inner());
        // A string may have hidden what looked like its end.
        let Some(text) = text.filter(|text| length < text.len()) else { return Ok(known) };
        self.readings += 1;
        if self.readings > MOST_READINGS {
            *self = Memory::default();
        } else if let Some(line) = place.map(|place| &mut self.lines[place]) {
            if line.asked == asked && line.names == names {
                line.others.insert(values, known.clone());
            } else {
                (line.asked, line.length, line.names, line.first) = (asked, length, names, (values, known.clone()));
                line.others.clear();
            }
        } else {
            let (place, first, others) = (self.lines.len(), (values, known.clone()), FxHashMap::default());
            self.places.insert(FxBuildHasher.hash_one(text), place);
            let range = self.texts.len()..self.texts.len() + text.len();
            self.texts.extend_from_slice(text);
            self.lines.push(Line { text: range, follower: place, asked, length, names, first, others });
            self.go_to(place);
        }
        Ok(known)
    }
}

impl Line {
    #[inline]
    fn with_values_in(&self, scope: SymbolsAt<'_>, hints: &mut Hints) -> Option<&Arc<Known>> {
        if self.names.is_empty() {
            return Some(&self.first.1);
        }
        let mut values = Values::new();
        for &(id, key) in &self.names {
            values.push(scope.number_again(id, key, hints.entry(id).or_default())?);
        }
        if values.iter().eq(&self.first.0) { Some(&self.first.1) } else { self.others.get(&values) }
    }
}

#[inline]
fn through_end(rest: &[u8]) -> Option<&[u8]> {
    let window = &rest[..rest.len().min(LONGEST_LINE)];
    let mark = memchr::memchr3(b'\n', b';', b'/', window)?;
    Some(match window[mark..] {
        [b'/', b'/', ..] => &window[..mark + 2],
        [b'/', ..] => &window[..=memchr::memchr(b'\n', window)?],
        _ => &window[..=mark],
    })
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
