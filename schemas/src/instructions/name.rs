//! Instruction names as they are written, aliases included, and tables indexed by mnemonic.

use std::sync::OnceLock;

use super::candidates::Candidates;
use super::hash::{BUCKETS, bucket};
use super::opcode::Mnemonic;
use super::role::{Modifier, Role};
use super::tables::{MEANINGS, NAME_BUCKETS, NAMES, NameRecord, TEXT};

/// A word that some processor takes for an instruction: a mnemonic, an alias, or both.
#[derive(Clone, Copy)]
pub struct Name(&'static NameRecord);

impl Name {
    /// The word must be in lower case, and without a suffix.
    #[inline]
    pub fn find(word: &str) -> Option<Name> {
        let mut at = bucket(word.as_bytes());
        loop {
            // An empty bucket holds an index past the end.
            let record = NAMES.get(usize::from(NAME_BUCKETS[at]))?;
            if TEXT.as_bytes()[record.text.range()] == *word.as_bytes() {
                return Some(Name(record));
            }
            at = (at + 1) % BUCKETS;
        }
    }

    /// In alphabetical order, without the aliases that only LLVM's own sources use, such as `v_add_f16_t16`.
    pub fn all() -> impl Iterator<Item = Name> + Clone {
        NAMES.iter().filter(|record| !record.is_internal).map(Name)
    }

    #[inline]
    pub fn text(self) -> &'static str {
        &TEXT[self.0.text.range()]
    }

    /// The mnemonics that it stands for, each with the processors on which it does. Its own comes first.
    #[inline]
    pub fn meanings(self) -> impl Iterator<Item = (Mnemonic, Candidates)> + Clone {
        MEANINGS[self.0.meanings.range()].iter().map(|(mnemonic, candidates)| (Mnemonic(*mnemonic), *candidates))
    }

    /// The processors that know it.
    pub fn candidates(self) -> Candidates {
        self.meanings().fold(Candidates::NONE, |all, (_, candidates)| all | candidates)
    }

    /// What it means on the likeliest of these processors that knows it.
    pub fn mnemonic_on(self, candidates: Candidates) -> Option<Mnemonic> {
        let likeliest = (candidates & self.candidates()).preferred().alone() & candidates;
        self.meanings().find(|(_, those)| those.intersects(likeliest)).map(|(mnemonic, _)| mnemonic)
    }

    /// Whether any of its opcodes, on any processor, takes this modifier.
    #[inline]
    pub fn takes(self, modifier: Modifier) -> bool {
        self.0.modifiers & modifier.bit() != 0
    }

    /// The fewest operands that stand before a modifier.
    #[inline]
    pub fn first_modifier(self) -> usize {
        self.0.first_modifier.into()
    }

    /// The role of the operand at this place, if it has a syntax of its own, as the counters of `s_waitcnt` have.
    #[inline]
    pub fn symbolic_role(self, position: usize) -> Option<Role> {
        *self.0.symbolic.get(position)?
    }
}

impl Mnemonic {
    /// The mnemonic with exactly this name.
    pub fn find(name: &str) -> Option<Mnemonic> {
        Name::find(name)?.meanings().map(|(mnemonic, _)| mnemonic).find(|mnemonic| mnemonic.name() == name)
    }
}

/// A value for each mnemonic, worked out when it is first asked for. With it, an analysis sorts mnemonics by their
/// names once, and then pays an index for each instruction.
///
/// ```
/// # use amdhsa_schemas::instructions::{Mnemonic, PerMnemonic};
/// static IS_WAIT: PerMnemonic<bool> = PerMnemonic::new(|mnemonic| mnemonic.name().starts_with("s_wait"));
/// assert!(Mnemonic::all().all(|it| *IS_WAIT.get(it) == it.name().starts_with("s_wait")));
/// ```
pub struct PerMnemonic<T> {
    values: OnceLock<Box<[OnceLock<T>]>>,
    compute: fn(Mnemonic) -> T,
}

impl<T> PerMnemonic<T> {
    pub const fn new(compute: fn(Mnemonic) -> T) -> PerMnemonic<T> {
        PerMnemonic { values: OnceLock::new(), compute }
    }

    #[inline]
    pub fn get(&self, mnemonic: Mnemonic) -> &T {
        let values = self.values.get_or_init(|| Mnemonic::all().map(|_| OnceLock::new()).collect());
        values[mnemonic.index()].get_or_init(|| (self.compute)(mnemonic))
    }
}
