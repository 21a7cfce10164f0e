//! One routine's code as instructions. A listing is made when the code is checked or asked about, and then dropped.

mod branches;
mod candidates;
mod data;
mod jumps;
mod known;
mod lookahead;
mod lowering;
mod memory;
mod verdicts;
mod words;

use std::num::NonZeroU32;
use std::ops::Range;

use amdhsa_isa::{Candidates, Instruction, Operand};
use amdhsa_syntax::text::Span;
use known::{Known, KnownId};
pub(crate) use lowering::{Lowered, Setting, lower};
use memory::Loan;
pub(crate) use memory::Memories;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use words::stores_words;

use crate::Condition;
use crate::expand::{Content, Run, SymbolId, Symbols, SymbolsAt};

/// The hardware starts a kernel only at a multiple of this.
pub(crate) const ENTRY_ALIGNMENT: u32 = 256;

/// The code in one section, from the label of a function up to that of the next.
pub struct Listing<'a> {
    /// In the order of assembly. In a function, the first is its label.
    pub items: Vec<Item>,
    /// The processors and wave sizes that suit the flags, the descriptor and all instructions. It is never empty,
    /// and the instructions are read for its preferred one.
    pub candidates: Candidates,
    /// False if a limit was met, so that items are missing.
    pub is_whole: bool,
    runs: Vec<&'a Run>,
    symbols: &'a Symbols,
    /// It holds the instructions.
    loan: Loan,
    /// In a long routine, the one that holds those of this many items at the start.
    earlier_loan: Option<(usize, Loan)>,
    /// Numbered labels, and those in two arms of a condition, stand several times.
    labels: FxHashMap<SymbolId, SmallVec<[u32; 1]>>,
    /// The words of each decoded instruction, beside its item.
    words: Vec<(u32, u32)>,
}

pub struct Item {
    pub kind: ItemKind,
    /// Bytes from the start. Whatever has an unknown size counts for the least that it can have.
    pub address: u32,
    /// How many items before it have an unknown size.
    unsized_before: u32,
    /// One more than the index, which keeps an item to half a cache line.
    target: Option<NonZeroU32>,
    run: u32,
    /// Within the text of the run.
    text: Range<u32>,
}

#[derive(Clone, Copy)]
pub enum ItemKind {
    /// From a statement, or decoded from words.
    Instruction(KnownId),
    Label(SymbolId),
    /// What an alignment adds, which in code is any number of `s_nop`.
    Padding,
    /// It may do anything: a line with a fault, data that encodes nothing known, or text that is out of sight.
    Unknown,
}

impl Item {
    /// The item that a branch goes to, if that is in the listing and certain.
    #[inline]
    pub fn target(&self) -> Option<usize> {
        self.target.map(|target| target.get() as usize - 1)
    }

    fn part(&self, range: Range<usize>) -> Range<usize> {
        self.text().start + range.start..self.text().start + range.end
    }

    fn text(&self) -> Range<usize> {
        self.text.start as usize..self.text.end as usize
    }
}

impl<'a> Listing<'a> {
    /// Its ranges count from its mnemonic.
    #[inline]
    pub fn instruction(&self, index: usize) -> Option<&Instruction> {
        if let ItemKind::Instruction(id) = self.items[index].kind {
            Some(&self.known(index, id).instruction)
        } else {
            None
        }
    }

    /// `id` is that of the item at `index`.
    #[inline]
    pub(crate) fn known(&self, index: usize, id: KnownId) -> &Known {
        let earlier = self.earlier_loan.as_ref().filter(|(items, _)| index < *items);
        &earlier.map_or(&self.loan, |(_, loan)| loan).memory.store[id]
    }

    /// The run that an item is part of. Neighbours mostly share one.
    #[inline]
    pub fn run(&self, index: usize) -> &'a Run {
        self.runs[self.items[index].run as usize]
    }

    /// All items in order, those of one run together.
    pub(crate) fn by_run(&self) -> impl Iterator<Item = (&'a Run, &[Item])> {
        self.items.chunk_by(|one, next| one.run == next.run).map(|items| (self.runs[items[0].run as usize], items))
    }

    #[inline]
    pub fn condition(&self, index: usize) -> &'a Condition {
        &self.run(index).condition
    }

    pub fn symbols(&self) -> &'a Symbols {
        self.symbols
    }

    /// The symbols as an item sees them. What is looked up here is not noted, so keep to names in its own text.
    pub fn scope(&self, index: usize) -> SymbolsAt<'a> {
        self.symbols.at(self.run(index).time)
    }

    /// Whether an instruction is written as `.long` words, so that its operands have no text of their own.
    pub fn is_decoded(&self, index: usize) -> bool {
        matches!(self.run(index).content, Content::Data(_))
    }

    /// In bytes, unless that is not known or the item is the last.
    pub fn size(&self, index: usize) -> Option<u32> {
        let (item, next) = (&self.items[index], self.items.get(index + 1)?);
        (item.unsized_before == next.unsized_before).then(|| next.address - item.address)
    }

    pub fn span(&self, index: usize) -> Span {
        match &self.run(index).content {
            Content::Instructions(excerpt) | Content::Data(excerpt) => excerpt.source.span(self.items[index].text()),
            Content::Label { at, .. } | Content::Unknown(at) => *at,
        }
    }

    pub fn operand_span(&self, index: usize, operand: &Operand) -> Span {
        self.part_span(index, operand.range())
    }

    /// For one of an instruction's ranges. Of a decoded one this is the whole, marked as text that no edit may rely on.
    pub fn part_span(&self, index: usize, range: Range<usize>) -> Span {
        match &self.run(index).content {
            Content::Instructions(excerpt) => excerpt.source.span(self.items[index].part(range)),
            _ => self.span(index).as_substituted(),
        }
    }

    /// After substitution. It is empty for a decoded instruction.
    pub fn operand_text(&self, index: usize, operand: &Operand) -> &'a str {
        match &self.run(index).content {
            Content::Instructions(excerpt) => {
                excerpt.source.text.get(self.items[index].part(operand.range())).unwrap_or_default()
            }
            _ => "",
        }
    }

    /// The item of the label that `name` means when the item `from` uses it, as in `loop` or `1b`.
    pub fn label(&self, name: &str, from: usize) -> Option<usize> {
        let number = name.strip_suffix(['f', 'b']).filter(|_| name.starts_with(|first: char| first.is_ascii_digit()));
        let all = self.labels.get(&self.symbols.find(number.unwrap_or(name))?)?;
        let after = all.partition_point(|label| *label as usize <= from);
        let found = match number {
            Some(_) if name.ends_with('f') => all.get(after),
            Some(_) => all.get(after.checked_sub(1)?),
            // Arms of a condition can each have the label. Then it is the nearest, if that is sure to be there.
            None if all.len() > 1 => {
                let nearest = [after.checked_sub(1).and_then(|before| all.get(before)), all.get(after)];
                nearest
                    .into_iter()
                    .flatten()
                    .find(|label| self.condition(from).implies(self.condition(**label as usize)))
            }
            None => all.first(),
        };
        found.map(|label| *label as usize)
    }

    /// The first item that lies exactly `bytes` from the start of the item `from`.
    pub fn item_at(&self, from: usize, bytes: i64) -> Option<usize> {
        let from = &self.items[from];
        let address = u32::try_from(i64::from(from.address).checked_add(bytes)?).ok()?;
        let index =
            self.items.partition_point(|item| (item.address, item.unsized_before) < (address, from.unsized_before));
        let found = self.items.get(index)?;
        ((found.address, found.unsized_before) == (address, from.unsized_before)).then_some(index)
    }

    /// The item that is written at `offset` of a run's text, and that offset as its ranges count.
    pub fn item_written_at(&self, run: &Run, offset: usize) -> Option<(usize, usize)> {
        let run = self.runs.iter().position(|other| std::ptr::eq(*other, run))? as u32;
        let index = self.items.partition_point(|item| (item.run, item.text().end) < (run, offset));
        Some((index, offset.checked_sub(self.items.get(index).filter(|item| item.run == run)?.text().start)?))
    }
}
