//! Remembers how each line was read. In long kernels nine lines of ten are repeats, and after an edit nearly all are.
//!
//! A line means the same wherever its symbols have the same values, so nothing here is ever out of date.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use amdhsa_isa::{Candidates, Instruction, Reading, Repeats};
use amdhsa_schemas::Processor;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::asm::{Cursor, Term};
use amdhsa_syntax::text::scan;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::effects::Step;
use crate::expand::{NameKey, SymbolId, SymbolsAt};

/// With more readings than this, all are forgotten.
const MOST_READINGS: usize = 1 << 15;
const LONGEST_LINE: usize = 512;

/// An instruction with all that follows from it alone.
pub struct Known {
    pub(crate) instruction: Instruction,
    pub(crate) step: Step,
    /// The other results of [`Known::step_if`].
    unusual_steps: OnceLock<Box<[Step; 3]>>,
    pub(super) size: Option<u8>,
    /// Those that accept it.
    pub(super) candidates: Candidates,
}

impl Known {
    pub(super) fn new(instruction: Instruction, candidates: Candidates) -> Arc<Known> {
        let (step, size) = (Step::of(&instruction, false, false), instruction.size());
        Arc::new(Known { instruction: instruction.relative(), step, unusual_steps: OnceLock::new(), size, candidates })
    }

    /// As [`Step::of`].
    #[inline]
    pub(crate) fn step_if(&self, hides_vgprs: bool, m0_bounds_lds: bool) -> &Step {
        let Some(index) = (usize::from(hides_vgprs) + 2 * usize::from(m0_bounds_lds)).checked_sub(1) else {
            return &self.step;
        };
        let cases = [(true, false), (false, true), (true, true)];
        &self
            .unusual_steps
            .get_or_init(|| cases.map(|(hides, bounds)| Step::of(&self.instruction, hides, bounds)).into())[index]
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
    places: FxHashMap<u64, u32>,
    latest: u32,
    readings: usize,
    hints: Hints,
    pub(super) words: (Option<Candidates>, Repeats<Arc<Known>>),
}

type Names = SmallVec<[(SymbolId, NameKey); 4]>;
/// Where the last search in a symbol's history ended, by [`NameKey::place_among`].
type Hints = [u32; 32];
type Values = SmallVec<[i64; 4]>;

/// It is small, so that those of a long kernel stay in the processor's cache.
struct Line {
    /// Up to and with what ends it: a line break, or the mark of a comment.
    text: Range<u32>,
    /// The line that last came after it.
    follower: u32,
    /// From its mnemonic to the end of the statement.
    length: u32,
    /// Those that it was read for.
    asked: Candidates,
    meaning: Meaning,
}

enum Meaning {
    Fixed(Arc<Known>),
    Symbolic(Box<Symbolic>),
}

/// The readings of a line, by the values of its symbols.
struct Symbolic {
    names: Names,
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
    #[inline(always)]
    pub(super) fn read(
        &mut self,
        cursor: &mut Cursor<'_>,
        scope: SymbolsAt<'_>,
        asked: Candidates,
    ) -> Result<Arc<Known>, Box<Reading>> {
        let rest = cursor.rest();
        let is_here = |place: &u32| {
            let text = &self.lines[*place as usize].text;
            rest.starts_with(&self.texts[text.start as usize..text.end as usize])
        };
        let by_text = || self.places.get(&FxBuildHasher.hash_one(through_end(rest)?)).copied().filter(is_here);
        let place = self.lines.get(self.latest as usize).map(|latest| latest.follower).filter(is_here).or_else(by_text);
        if let Some(place) = place {
            self.go_to(place);
            let line = &self.lines[place as usize];
            if let Some(known) = line.meaning.in_scope(scope, &mut self.hints).filter(|_| line.asked == asked) {
                cursor.at += line.length as usize;
                return Ok(known.clone());
            }
        }
        self.read_anew(place, cursor, scope, asked)
    }

    #[inline]
    fn go_to(&mut self, place: u32) {
        self.lines[std::mem::replace(&mut self.latest, place) as usize].follower = place;
    }

    #[inline(never)]
    fn read_anew(
        &mut self,
        place: Option<u32>,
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
        } else if let Some(line) = place.map(|place| &mut self.lines[place as usize]) {
            match &mut line.meaning {
                Meaning::Symbolic(symbolic) if line.asked == asked && symbolic.names == names => {
                    symbolic.others.insert(values, known.clone());
                }
                _ => {
                    (line.asked, line.length, line.meaning) = (asked, length as u32, Meaning::of(names, values, &known))
                }
            }
        } else {
            let (place, start) = (self.lines.len() as u32, self.texts.len() as u32);
            self.places.insert(FxBuildHasher.hash_one(text), place);
            self.texts.extend_from_slice(text);
            let (text, meaning) = (start..self.texts.len() as u32, Meaning::of(names, values, &known));
            self.lines.push(Line { text, follower: place, length: length as u32, asked, meaning });
            self.go_to(place);
        }
        Ok(known)
    }
}

impl Meaning {
    fn of(names: Names, values: Values, known: &Arc<Known>) -> Meaning {
        if names.is_empty() {
            return Meaning::Fixed(known.clone());
        }
        Meaning::Symbolic(Box::new(Symbolic { names, first: (values, known.clone()), others: FxHashMap::default() }))
    }

    #[inline(always)]
    fn in_scope(&self, scope: SymbolsAt<'_>, hints: &mut Hints) -> Option<&Arc<Known>> {
        match self {
            Meaning::Fixed(known) => Some(known),
            Meaning::Symbolic(symbolic) => symbolic.in_scope(scope, hints),
        }
    }
}

impl Symbolic {
    fn in_scope(&self, scope: SymbolsAt<'_>, hints: &mut Hints) -> Option<&Arc<Known>> {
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
    let mark = scan::length_before(window, *b"\n;/");
    match window[mark..] {
        [b'/', b'/', ..] => window.get(..mark + 2),
        [b'/', ..] => window.get(..=scan::length_before(window, *b"\n")),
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
