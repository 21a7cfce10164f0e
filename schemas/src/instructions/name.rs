//! Instruction names as they are written, aliases included, and tables indexed by mnemonic.

use std::sync::OnceLock;

use super::candidates::Candidates;
use super::hash::{BUCKETS, bucket};
use super::opcode::{Mnemonic, Opcode};
use super::role::{Modifier, Role};
use super::tables::{Fields, MEANINGS, NAME_BUCKETS, NAMES, NameRecord, SYNTAXES, Syntax};

/// A word that some processor takes for an instruction: a mnemonic, an alias, or both.
#[derive(Clone, Copy)]
pub struct Name {
    record: &'static [u8; 20],
    syntax: &'static Syntax,
}

impl Name {
    #[inline(always)]
    fn of(record: &'static [u8; 20]) -> Name {
        Name { record, syntax: &SYNTAXES[NameRecord::of(record).syntax] }
    }

    /// The word must be in lower case, and without a suffix.
    #[inline]
    pub fn find(word: &str) -> Option<Name> {
        let mut at = bucket(word.as_bytes());
        loop {
            // An empty bucket holds an index past the end.
            let record = NAMES.get(usize::from(u16::from_le_bytes(NAME_BUCKETS[at])))?;
            if NameRecord::of(record).text == word {
                return Some(Name::of(record));
            }
            at = (at + 1) % BUCKETS;
        }
    }

    /// In alphabetical order, without the aliases that only LLVM's own sources use, such as `v_add_f16_t16`.
    pub fn all() -> impl Iterator<Item = Name> + Clone {
        NAMES.iter().filter(|record| !NameRecord::of(record).is_internal).map(Name::of)
    }

    #[inline]
    pub fn text(self) -> &'static str {
        NameRecord::of(self.record).text
    }

    /// The mnemonics that it stands for, each with the processors on which it does. Its own comes first.
    #[inline]
    pub fn meanings(self) -> impl Iterator<Item = (Mnemonic, Candidates)> + Clone {
        MEANINGS[NameRecord::of(self.record).meanings].iter().map(|record| {
            let mut fields = Fields(record);
            let candidates = Candidates(fields.bits());
            (Mnemonic(fields.number()), candidates)
        })
    }

    /// Its opcodes on these candidates, in the assembler's order, each with those that have it.
    #[inline]
    pub fn opcodes(self, candidates: Candidates) -> impl Iterator<Item = (Opcode, Candidates)> + Clone {
        let of = move |(mnemonic, meant): (Mnemonic, Candidates)| {
            mnemonic.opcodes().map(move |opcode| (opcode, opcode.candidates() & meant & candidates))
        };
        self.meanings().flat_map(of).filter(|(_, those)| !those.is_empty())
    }

    /// The processors that know it.
    #[inline]
    pub fn candidates(self) -> Candidates {
        NameRecord::of(self.record).candidates
    }

    /// What it means on the likeliest of these processors that knows it.
    pub fn mnemonic_on(self, candidates: Candidates) -> Option<Mnemonic> {
        let likeliest = (candidates & self.candidates()).preferred().alone() & candidates;
        self.meanings().find(|(_, those)| those.intersects(likeliest)).map(|(mnemonic, _)| mnemonic)
    }

    /// Whether any of its opcodes, on any processor, takes this modifier.
    #[inline]
    pub fn takes(self, modifier: Modifier) -> bool {
        self.syntax.modifiers & modifier.bit() != 0
    }

    /// The fewest operands that stand before a modifier.
    #[inline]
    pub fn first_modifier(self) -> usize {
        self.syntax.first_modifier.into()
    }

    /// The role of the operand at this place, if it has a syntax of its own, as the counters of `s_waitcnt` have.
    #[inline]
    pub fn symbolic_role(self, position: usize) -> Option<Role> {
        *self.syntax.symbolic.get(position)?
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_found_and_every_opcode_belongs_to_its_mnemonic() {
        for name in Name::all() {
            assert_eq!(Name::find(name.text()).map(Name::text), Some(name.text()));
        }
        for mnemonic in Mnemonic::all() {
            assert_eq!(Mnemonic::find(mnemonic.name()), Some(mnemonic));
            assert!(mnemonic.opcodes().all(|opcode| opcode.mnemonic() == mnemonic), "{mnemonic:?}");
        }
        assert_eq!(Mnemonic::all().flat_map(Mnemonic::opcodes).count(), Opcode::all().len());
        assert!(Name::find("v_add_f33").is_none() && Name::find("").is_none());
    }

    #[test]
    fn an_alias_holds_only_where_the_assembler_has_it() {
        let meaning = |name, processor| Name::find(name)?.mnemonic_on(Candidates::table(processor)).map(Mnemonic::name);
        assert_eq!(meaning("s_load_dword", "gfx942"), Some("s_load_dword"));
        assert_eq!(meaning("s_load_dword", "gfx1100"), Some("s_load_b32"));
        assert_eq!(meaning("s_load_b32", "gfx942"), None);
    }
}
