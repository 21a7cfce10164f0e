//! Sets of processors and wave sizes, for a line whose processor may not be known.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use crate::{NEWEST_LLVM, Processor, processor, processors};

/// Processors whose assemblers accept the same lines.
struct Table {
    version: [u8; 3],
    /// The first gives the table its name.
    processors: &'static [&'static str],
}

include!(concat!(env!("OUT_DIR"), "/processors.rs"));

/// One table of instructions, with one wave size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Candidate(u8);

/// A set of [`Candidate`]s. Table `n` has bit `2n` for waves of 64 lanes, and bit `2n + 1` for waves of 32.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Candidates(pub(super) u64);

impl Candidate {
    /// Without a wave size, or with one that the processor lacks, this takes the assembler's default.
    pub fn of(processor: &Processor, wave_size: Option<u32>) -> Candidate {
        Candidates::of(Some(processor), wave_size).preferred()
    }

    /// The processor after which the table is named.
    pub fn processor(self) -> &'static Processor {
        processor(self.name()).expect("the tests look up every processor of the tables")
    }

    pub const fn name(self) -> &'static str {
        TABLES[self.0 as usize / 2].processors[0]
    }

    /// The ISA version: major, minor, stepping.
    #[inline]
    pub const fn version(self) -> [u8; 3] {
        TABLES[self.0 as usize / 2].version
    }

    #[inline]
    pub const fn major(self) -> u8 {
        self.version()[0]
    }

    #[inline]
    pub const fn wave_size(self) -> u32 {
        if self.0 % 2 == 1 { 32 } else { 64 }
    }

    /// A number below 64, to index a table by.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub const fn alone(self) -> Candidates {
        Candidates(1 << self.0)
    }

    #[inline]
    pub const fn is_in(self, set: Candidates) -> bool {
        set.intersects(self.alone())
    }
}

impl Candidates {
    pub const NONE: Candidates = Candidates(0);
    pub const ALL: Candidates = Candidates(ALL_BITS);
    pub const WAVE64: Candidates = Candidates(ALL_BITS & 0x5555_5555_5555_5555);
    pub const WAVE32: Candidates = Candidates(ALL_BITS & 0xaaaa_aaaa_aaaa_aaaa);

    /// What is left open by a processor and a wave size, of which either may be unknown. A wave size that the
    /// processor lacks is ignored, and a processor that LLVM has dropped counts as the next one.
    pub fn of(processor: Option<&Processor>, wave_size: Option<u32>) -> Candidates {
        let tables = processor.map_or(Candidates::ALL, |processor| {
            let named = TABLES.iter().position(|table| table.processors.contains(&processor.name.as_str()));
            let next = || TABLES.iter().position(|table| table.version > processor.version);
            named.or_else(next).map_or(Candidates::ALL, Candidates::of_table)
        });
        let waves = match wave_size {
            Some(32) => Candidates::WAVE32,
            Some(64) => Candidates::WAVE64,
            _ => Candidates::ALL,
        };
        if tables.intersects(waves) { tables & waves } else { tables }
    }

    const fn of_table(index: usize) -> Candidates {
        Candidates(ALL_BITS & 3 << (2 * index))
    }

    /// The table that this processor uses. It is meant for constants, where a wrong name fails to compile.
    pub const fn table(processor: &str) -> Candidates {
        let mut table = 0;
        loop {
            let (names, mut name) = (TABLES[table].processors, 0);
            while name < names.len() {
                if names[name].eq_ignore_ascii_case(processor) {
                    return Candidates::of_table(table);
                }
                name += 1;
            }
            table += 1;
        }
    }

    /// The processors from this ISA version on: `since(9, 4)` starts with gfx942. It is meant for constants.
    pub const fn since(major: u8, minor: u8) -> Candidates {
        let (mut set, mut table) = (Candidates::NONE, 0);
        while table < TABLES.len() {
            let [its_major, its_minor, _] = TABLES[table].version;
            if its_major > major || (its_major == major && its_minor >= minor) {
                set = set.or(Candidates::of_table(table));
            }
            table += 1;
        }
        set
    }

    pub const fn before(major: u8, minor: u8) -> Candidates {
        Candidates::ALL.without(Candidates::since(major, minor))
    }

    pub const fn major(major: u8) -> Candidates {
        Candidates::since(major, 0).without(Candidates::since(major + 1, 0))
    }

    #[inline]
    pub const fn and(self, other: Candidates) -> Candidates {
        Candidates(self.0 & other.0)
    }

    #[inline]
    pub const fn or(self, other: Candidates) -> Candidates {
        Candidates(self.0 | other.0)
    }

    #[inline]
    pub const fn without(self, other: Candidates) -> Candidates {
        Candidates(self.0 & !other.0)
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub const fn intersects(self, other: Candidates) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub const fn is_within(self, other: Candidates) -> bool {
        self.0 & !other.0 == 0
    }

    /// The same tables, with every wave size that they have.
    pub const fn with_any_wave_size(self) -> Candidates {
        let tables = (self.0 | self.0 >> 1) & 0x5555_5555_5555_5555;
        Candidates(ALL_BITS & (tables * 3))
    }

    /// The one that hand-written code is most likely for, with its default wave size. An empty set gives gfx942.
    #[inline]
    pub fn preferred(self) -> Candidate {
        const LIKELIEST: Candidates = Candidates::table("gfx942");
        const TIERS: [Candidates; 4] = [LIKELIEST, Candidates::major(9), Candidates::before(12, 5), Candidates::ALL];
        let best = TIERS.iter().map(|tier| self & *tier).find(|set| !set.is_empty()).unwrap_or(LIKELIEST);
        Candidate(best.0.ilog2() as u8)
    }

    /// Oldest first.
    pub fn iter(self) -> impl Iterator<Item = Candidate> + Clone {
        (0..u64::BITS as u8).map(Candidate).filter(move |candidate| candidate.is_in(self))
    }

    /// The processors of the newest LLVM that have a table here, oldest first.
    pub fn processors(self) -> impl Iterator<Item = &'static Processor> {
        current_processors().filter(move |processor| self.intersects(Candidates::of(Some(processor), None)))
    }

    /// The processors in few words, such as `gfx942`, `gfx90a to gfx950` or `gfx11 and later`.
    pub fn description(self) -> String {
        let has = |table: &usize| self.intersects(Candidates::of_table(*table));
        let specific = |table: &usize| !TABLES[*table].processors[0].ends_with("generic");
        let tables: Vec<usize> = (0..TABLES.len()).filter(specific).collect();
        let runs: Vec<String> =
            tables.split(|table| !has(table)).filter_map(|run| describe_run(run, &tables)).collect();
        if runs.is_empty() {
            return (0..TABLES.len()).find(has).map_or("no processor", |table| TABLES[table].processors[0]).to_owned();
        }
        runs.join(", ")
    }
}

fn current_processors() -> impl Iterator<Item = &'static Processor> {
    processors().iter().filter(|processor| processor.is_known_to(NEWEST_LLVM))
}

/// Describes neighbouring tables. An end of the run that is also that of a generation is named after the generation.
fn describe_run(run: &[usize], all: &[usize]) -> Option<String> {
    let (first, last) = (*run.first()?, *run.last()?);
    let major = |table: usize| TABLES[table].version[0];
    let specific = |table: usize| TABLES[table].processors.iter().filter(|name| !name.ends_with("generic"));
    let opens_generation = !all.iter().any(|other| *other < first && major(*other) == major(first));
    let closes_generation = !all.iter().any(|other| *other > last && major(*other) == major(last));
    let within_one = major(first) == major(last) && !(opens_generation && closes_generation);
    let name = |table: usize, is_whole: bool, processor: &str| {
        if is_whole && !within_one { format!("gfx{}", major(table)) } else { processor.to_owned() }
    };
    let from = name(first, opens_generation, specific(first).min()?);
    let to = name(last, closes_generation, specific(last).max()?);
    Some(match (all.first() == Some(&first), all.last() == Some(&last)) {
        (true, true) => "all processors".to_owned(),
        _ if from == to => from,
        (false, true) => format!("{from} and later"),
        _ => format!("{from} to {to}"),
    })
}

macro_rules! set_operator {
    ($operator:ident, $method:ident, $assigning:ident, $assign:ident, $function:ident) => {
        impl $operator for Candidates {
            type Output = Candidates;
            #[inline]
            fn $method(self, other: Candidates) -> Candidates {
                self.$function(other)
            }
        }

        impl $assigning for Candidates {
            #[inline]
            fn $assign(&mut self, other: Candidates) {
                *self = self.$function(other);
            }
        }
    };
}

set_operator!(BitAnd, bitand, BitAndAssign, bitand_assign, and);
set_operator!(BitOr, bitor, BitOrAssign, bitor_assign, or);
set_operator!(Sub, sub, SubAssign, sub_assign, without);

impl fmt::Debug for Candidate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.name(), self.wave_size())
    }
}

impl fmt::Debug for Candidates {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_processor_has_one_table_with_its_wave_sizes() {
        for processor in processors() {
            let candidates = Candidates::of(Some(processor), None);
            assert_eq!(candidates, candidates.preferred().alone().with_any_wave_size(), "{}", processor.name);
            assert_eq!(candidates.preferred().processor().major(), processor.major());
            assert_eq!(candidates.intersects(Candidates::WAVE32), processor.runs_waves_of(32), "{}", processor.name);
            assert_eq!(candidates.intersects(Candidates::WAVE64), processor.runs_waves_of(64), "{}", processor.name);
        }
        assert_eq!(Candidates::of(processor("gfx940"), None), Candidates::table("gfx942"));
    }

    #[test]
    fn sets_are_described_in_few_words() {
        assert_eq!(Candidates::table("gfx942").description(), "gfx942");
        assert_eq!(Candidates::table("gfx1030").description(), "gfx1030 to gfx1036");
        assert_eq!(Candidates::since(11, 0).description(), "gfx11 and later");
        assert_eq!(Candidates::before(10, 0).description(), "gfx6 to gfx9");
        assert_eq!((Candidates::major(8) | Candidates::table("gfx950")).description(), "gfx8, gfx950");
        assert_eq!(Candidates::ALL.description(), "all processors");
    }
}
