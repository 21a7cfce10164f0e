//! Remembers how each line was read. In long kernels nine lines of ten are repeats, and after an edit nearly all are.
//!
//! A line means the same wherever its symbols have the same values, so nothing here is ever out of date.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use amdhsa_isa::{Candidates, Instruction, Reading, Repeats};
use amdhsa_schemas::Processor;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::asm::{Cursor, Term};
use rustc_hash::FxHashMap;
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
    /// By the text up to any comment.
    lines: FxHashMap<Box<[u8]>, Line>,
    readings: usize,
    pub(super) words: (Option<Candidates>, Repeats<Arc<Known>>),
}

type Names = SmallVec<[(SymbolId, NameKey); 4]>;
type Values = SmallVec<[i64; 4]>;

struct Line {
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
        let text = up_to_comment(cursor.rest());
        if let Some(line) = text.and_then(|text| self.lines.get(text)).filter(|line| line.asked == asked)
            && let Some(known) = line.with_values_in(scope)
        {
            cursor.at += line.length;
            return Ok(known.clone());
        }
        self.read_anew(text, cursor, scope, asked)
    }

    #[inline(never)]
    fn read_anew(
        &mut self,
        text: Option<&[u8]>,
        cursor: &mut Cursor<'_>,
        scope: SymbolsAt<'_>,
        asked: Candidates,
    ) -> Result<Arc<Known>, Box<Reading>> {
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
        let Some(text) = text.filter(|text| length <= text.len()) else { return Ok(known) };
        self.readings = (self.readings + 1) % MOST_READINGS;
        if self.readings == 0 {
            self.lines.clear();
        }
        let earlier = if names.is_empty() { None } else { self.lines.get_mut(text) };
        match earlier.filter(|line| line.asked == asked && line.names == names) {
            Some(line) => drop(line.others.insert(values, known.clone())),
            None => {
                let line = Line { asked, length, names, first: (values, known.clone()), others: FxHashMap::default() };
                self.lines.insert(text.into(), line);
            }
        }
        Ok(known)
    }
}

impl Line {
    #[inline]
    fn with_values_in(&self, scope: SymbolsAt<'_>) -> Option<&Arc<Known>> {
        if self.names.is_empty() {
            return Some(&self.first.1);
        }
        let mut values = Values::new();
        for &(id, key) in &self.names {
            values.push(scope.number_again(id, key)?);
        }
        if values.iter().eq(&self.first.0) { Some(&self.first.1) } else { self.others.get(&values) }
    }
}

#[inline]
fn up_to_comment(rest: &[u8]) -> Option<&[u8]> {
    let window = &rest[..rest.len().min(LONGEST_LINE)];
    let end = match memchr::memchr3(b'\n', b';', b'/', window) {
        Some(slash) if window[slash] == b'/' && window.get(slash + 1) != Some(&b'/') => memchr::memchr(b'\n', window),
        end => end,
    };
    Some(&window[..end?])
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
