//! The symbol, kernel or macro at a cursor, and the places that name it.

use amdhsa_schemas::Format;

use crate::features::context::{
    Mention, Place, Region, Role, Scalar, Statement, Subject, Word, in_main, mentions, names_symbol,
};
use crate::features::{Reference, kernels};
use crate::{FileId, Location, Model};

/// What follows a function's name in the symbols that belong to it: its descriptor, and the compiler's counts.
pub(super) const ENDINGS: [&str; 14] = [
    ".kd",
    "@kd",
    "$local",
    ".num_vgpr",
    ".num_agpr",
    ".numbered_sgpr",
    ".num_named_barrier",
    ".private_seg_size",
    ".uses_vcc",
    ".uses_flat_scratch",
    ".has_dyn_sized_stack",
    ".has_recursion",
    ".has_indirect_call",
    ".runtime_handle",
];

const NUMBERED_REGISTERS: [&str; 5] = ["v", "s", "a", "acc", "ttmp"];
const NAMED_REGISTERS: [&str; 19] = [
    "vcc",
    "vccz",
    "exec",
    "execz",
    "scc",
    "m0",
    "pc",
    "null",
    "tba",
    "tma",
    "flat_scratch",
    "flat_scratch_base",
    "xnack_mask",
    "lds_direct",
    "shared_base",
    "shared_limit",
    "private_base",
    "private_limit",
    "pops_exiting_wave_id",
];

pub(super) struct Name<'a> {
    /// As written at the cursor.
    pub word: &'a str,
    /// Without any of [`ENDINGS`], and where that lies.
    pub stem: &'a str,
    pub at: Location,
    pub is_macro: bool,
}

pub(super) struct Occurrence<'a> {
    pub reference: Reference,
    /// In metadata, the value that holds it.
    pub value: Option<(Scalar<'a>, Format)>,
}

impl<'a> Name<'a> {
    pub fn at(model: &'a Model, offset: usize) -> Option<Name<'a>> {
        match Region::at(model, offset) {
            Region::Metadata(format) => {
                let place = Place::at(model, format, offset)?;
                let Subject::Value { key, table, .. } = place.subject()? else { return None };
                let word = place.scalar.text.trim_end();
                (names_symbol(table, key) && !word.is_empty() && !word.contains('\\')).then_some(())?;
                Some(Name::of_symbol(word, place.scalar.text_range().start))
            }
            Region::Foreign | Region::PalMetadata => None,
            region => {
                let statement = Statement::of(model.sources().line_at(FileId::MAIN, offset));
                let word = statement.word_at(offset).filter(|_| model.is_relevant())?;
                let is_field = matches!(region, Region::KernelCode(_)) && word.role == Role::Assigned;
                let is_call = || word.role == Role::Head && kernels::macro_named(model, word.text, offset).is_some();
                if word.role == Role::MacroName || is_purged(&statement, word) || is_call() {
                    return Some(Name { word: word.text, stem: word.text, at: in_main(word.range()), is_macro: true });
                }
                let is_name = word.text.starts_with(|first: char| !first.is_ascii_digit()) && !is_register(word.text);
                (is_symbol(&statement, word) && is_name && !is_field).then(|| Name::of_symbol(word.text, word.start))
            }
        }
    }

    fn of_symbol(word: &'a str, start: usize) -> Name<'a> {
        let (skipped, stem) = stem_of(word);
        Name { word, stem, at: in_main(start + skipped..start + skipped + stem.len()), is_macro: false }
    }

    pub fn occurrences(&self, model: &'a Model, within: Location) -> Vec<Occurrence<'a>> {
        let mut found = Vec::new();
        let mut add = |word: &str, start: usize, is_definition: bool, value| {
            let (skipped, stem) = if self.is_macro { (0, word) } else { stem_of(word) };
            let at = Location { file: within.file, start: start + skipped, end: start + skipped + stem.len() };
            let reference = Reference { at, is_definition: is_definition && stem == word };
            found.extend((stem == self.stem).then_some(Occurrence { reference, value }));
        };
        mentions(model, within, self.stem, |mention| match mention {
            Mention::Value(_, _) if self.is_macro => {}
            Mention::Value(value, format) => add(value.text, value.text_range().start, false, Some((value, format))),
            Mention::Statement(statement) => {
                for word in statement.words.iter().copied().filter(|word| word.text.contains(self.stem)) {
                    let is_macro = matches!(word.role, Role::Head | Role::MacroName) || is_purged(statement, word);
                    if if self.is_macro { is_macro } else { is_symbol(statement, word) } {
                        add(word.text, word.start, !matches!(word.role, Role::Head | Role::Operand), None);
                    }
                }
            }
        });
        found.sort_by_key(|occurrence| occurrence.reference);
        found
    }
}

/// Whether the assembler reads `name` as a register in an operand.
pub(super) fn is_register(name: &str) -> bool {
    let whole = ["_lo", "_hi", ".l", ".h"].iter().find_map(|half| name.strip_suffix(half)).unwrap_or(name);
    let is_numbered = |file: &&str| whole.strip_prefix(file).is_some_and(|number| number.parse::<u32>().is_ok());
    NAMED_REGISTERS.contains(&whole.strip_prefix("src_").unwrap_or(whole))
        || (NUMBERED_REGISTERS.iter().any(is_numbered) && !name.contains('_'))
}

/// The name of the function that `word` belongs to, and where in `word` that starts.
fn stem_of(word: &str) -> (usize, &str) {
    let stem = ENDINGS.iter().find_map(|ending| word.strip_suffix(ending));
    match stem.map(|stem| (stem, stem.strip_prefix(".L").unwrap_or(stem))) {
        Some((stem, bare)) if !bare.is_empty() => (stem.len() - bare.len(), bare),
        _ => (0, word),
    }
}

fn is_symbol(statement: &Statement<'_>, word: Word<'_>) -> bool {
    let is_register_file = || {
        NUMBERED_REGISTERS.contains(&word.text)
            && statement.text(word.range().end..statement.end).starts_with(['[', '\\'])
    };
    matches!(word.role, Role::Label | Role::Assigned | Role::Operand)
        && !is_purged(statement, word)
        && !is_register_file()
}

fn is_purged(statement: &Statement<'_>, word: Word<'_>) -> bool {
    word.role == Role::Operand && statement.words.first().is_some_and(|first| first.text == ".purgem")
}
