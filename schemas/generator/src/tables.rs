//! Groups LLVM's processors into those whose assemblers accept the same lines.

use std::collections::BTreeSet;
use std::path::Path;

use crate::llvm::{Assembler, Outcome, Row, Trial};

/// The features of LLVM's that the checks beyond the tables depend on.
const FEATURES: &str = "64-bit-literals a16 dpp-64bit dpp-src1-sgpr g16 gds int-clamp-insts mfma-inline-literal-bug \
    mimg-r128 nsa-encoding partial-nsa-encoding r128-a16 restricted-soffset sdwa-omod sdwa-scalar unpacked-d16-vmem \
    vgpr-align2 vop3-literal";

/// Registers that only some processors have.
const REGISTERS: [(&str, &str); 11] = [
    ("apertures", "src_shared_base"),
    ("flat-scratch", "flat_scratch"),
    ("flat-scratch-base", "src_flat_scratch_base_lo"),
    ("null", "null"),
    ("pops-wave-id", "src_pops_exiting_wave_id"),
    ("s102", "s102"),
    ("s104", "s104"),
    ("trap-base", "tba"),
    ("ttmp12", "ttmp12"),
    ("vccz", "vccz"),
    ("xnack-mask", "xnack_mask"),
];

pub struct Table<'a> {
    /// The first gives the table its name.
    pub processors: Vec<String>,
    pub version: [u8; 3],
    pub features: BTreeSet<String>,
    pub candidates: Vec<Candidate<'a>>,
}

/// A table with one wave size.
pub struct Candidate<'a> {
    pub assembler: Assembler<'a>,
    pub rows: Vec<Row>,
}

/// A set of candidates, with the bits of `amdhsa_schemas::instructions::Candidates`.
pub type Set = u64;

/// Oldest first.
pub fn find(probe: &Path) -> Vec<Table<'_>> {
    let mut names = Assembler { probe, processor: "gfx900".to_owned(), wave_size: 0 }.processors();
    names.retain(|name| name.starts_with("gfx"));
    names.sort_by_key(|name| (name.ends_with("generic"), version(name)));
    let mut tables: Vec<Table<'_>> = Vec::new();
    for name in names {
        let new = Table::of(probe, name);
        match tables.iter_mut().find(|old| old.accepts_the_same_as(&new)) {
            Some(old) => old.processors.extend(new.processors),
            None => tables.push(new),
        }
    }
    tables.sort_by_key(|table| (table.version, !table.processors[0].ends_with("generic")));
    assert!(tables.len() <= 32, "a set of candidates has two bits for each of 32 tables");
    tables
}

impl Table<'_> {
    fn of(probe: &Path, processor: String) -> Table<'_> {
        let version = version(&processor);
        let wave_sizes: &[u32] = match version {
            [..10, ..] => &[64],
            [12, 5, _] => &[32],
            _ => &[64, 32],
        };
        let candidate = |wave_size: &u32| {
            let assembler = Assembler { probe, processor: processor.clone(), wave_size: *wave_size };
            let mut rows = assembler.rows();
            // The assembler strips a suffix first, so these are out of reach.
            rows.retain(|row| !row.mnemonic.ends_with("_e32"));
            Candidate { assembler, rows }
        };
        let candidates: Vec<_> = wave_sizes.iter().map(candidate).collect();
        Table { features: features(&candidates[0].assembler), processors: vec![processor], version, candidates }
    }

    fn accepts_the_same_as(&self, other: &Table<'_>) -> bool {
        let own_rows = self.candidates.iter().map(|it| &it.rows);
        self.features == other.features && own_rows.eq(other.candidates.iter().map(|it| &it.rows))
    }

    pub fn name(&self) -> &str {
        &self.processors[0]
    }
}

impl Candidate<'_> {
    pub fn is_wave32(&self) -> bool {
        self.assembler.wave_size == 32
    }

    pub fn bit(&self, table: usize) -> Set {
        1 << (2 * table + usize::from(self.is_wave32()))
    }
}

fn features(assembler: &Assembler<'_>) -> BTreeSet<String> {
    let wanted = |feature: &String| FEATURES.split_whitespace().any(|it| it == feature);
    let trials = REGISTERS.map(|(_, text)| Trial { parser: 0, classes: [0, 0], text: text.to_owned() });
    let outcomes = REGISTERS.iter().zip(assembler.try_classes(&trials));
    let registers =
        outcomes.filter(|(_, it)| *it != Outcome::Unparsed).map(|((name, _), _)| format!("register-{name}"));
    let renamed = |feature: String| feature.replace("64-bit-literals", "literals-64-bit");
    assembler.features().into_iter().filter(wanted).map(renamed).chain(registers).collect()
}

/// `gfx90a` is 9.0.10, and `gfx9-4-generic` is 9.4.0.
fn version(name: &str) -> [u8; 3] {
    let name = name.trim_start_matches("gfx");
    let digit = |text: &str, radix| u8::from_str_radix(text, radix).expect("a processor is named after its version");
    if let Some(family) = name.strip_suffix("-generic") {
        let (major, minor) = family.split_once('-').unwrap_or((family, "0"));
        return [digit(major, 10), digit(minor, 10), 0];
    }
    let (major, rest) = name.split_at(name.len() - 2);
    [digit(major, 10), digit(&rest[..1], 16), digit(&rest[1..], 16)]
}

/// Writes a set as runs of tables, such as `600..700,1100/32`.
pub fn set_text(set: Set, tables: &[Table<'_>]) -> String {
    let wave_of = |index: usize| {
        let present = tables[index].candidates.iter().filter(|candidate| set & candidate.bit(index) != 0);
        match present.collect::<Vec<_>>()[..] {
            [] => None,
            [one] if tables[index].candidates.len() > 1 => Some(format!("/{}", one.assembler.wave_size)),
            _ => Some(String::new()),
        }
    };
    let short_name = |index: usize| tables[index].name().trim_start_matches("gfx");
    let indices: Vec<usize> = (0..tables.len()).collect();
    let run_text = |run: &[usize]| {
        let (first, last, wave) = (short_name(run[0]), short_name(run[run.len() - 1]), wave_of(run[0])?);
        Some(if run.len() == 1 { format!("{first}{wave}") } else { format!("{first}..{last}{wave}") })
    };
    indices.chunk_by(|left, right| wave_of(*left) == wave_of(*right)).filter_map(run_text).collect::<Vec<_>>().join(",")
}
