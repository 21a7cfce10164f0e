//! Finds the other names of instructions. They are code in LLVM, so each must be asked for by name.

use std::collections::{BTreeMap, BTreeSet};

use crate::llvm::Description;
use crate::tables::{Set, Table};

/// Words that an alias may have in place of another, or more, or less, than a name that LLVM lists.
const WORDS: &str = "";

/// The candidates on which each alias stands for each mnemonic.
pub fn find(tables: &[Table<'_>], descriptions: &[Description]) -> BTreeMap<(String, String), Set> {
    let names = tables[0].candidates[0].assembler.aliases_anywhere(guesses(tables, descriptions));
    let mut aliases = BTreeMap::new();
    for (index, table) in tables.iter().enumerate() {
        for candidate in &table.candidates {
            let mnemonics: BTreeSet<&str> = candidate.rows.iter().map(|row| row.mnemonic.as_str()).collect();
            for (name, targets) in names.iter().zip(candidate.assembler.aliases(&names)) {
                if let Some(target) = targets.iter().find(|target| mnemonics.contains(target.as_str())) {
                    if targets.len() < 6 || targets.iter().any(|it| it != target) {
                        eprintln!("PARTIAL {} {name} {targets:?}", table.name());
                    }
                    *aliases.entry((name.clone(), target.clone())).or_default() |= candidate.bit(index);
                }
            }
        }
    }
    aliases
}

/// Whether only LLVM's own sources use this name.
pub fn is_internal(name: &str) -> bool {
    ["_t16", "_fake16", "_gfx", "_pseudo", "_op_sel"].iter().any(|mark| name.contains(mark))
}

fn guesses(tables: &[Table<'_>], descriptions: &[Description]) -> Vec<String> {
    let rows = tables.iter().flat_map(|table| &table.candidates).flat_map(|candidate| &candidate.rows);
    let mnemonics: BTreeSet<&str> = rows.map(|row| row.mnemonic.as_str()).collect();
    let mut guesses: BTreeSet<String> = mnemonics.iter().map(|name| name.to_string()).collect();
    for description in descriptions {
        let name = description.name.to_lowercase() + "_";
        guesses.extend(name.match_indices('_').map(|(end, _)| name[..end].to_owned()));
    }
    for mnemonic in mnemonics {
        let words: Vec<&str> = mnemonic.split('_').collect();
        for (at, new) in (1..=words.len()).flat_map(|at| WORDS.split_whitespace().chain([""]).map(move |new| (at, new)))
        {
            for rest in [at, at + 1].into_iter().filter_map(|from| words.get(from..)) {
                guesses.insert(
                    [&words[..at], &[new], rest].concat().join("_").replace("__", "_").trim_end_matches('_').to_owned(),
                );
            }
        }
    }
    let has_suffix = |name: &String| ["_e32", "_e64", "_dpp", "_sdwa"].iter().any(|suffix| name.ends_with(suffix));
    guesses.into_iter().filter(|name| !has_suffix(name) && !name.is_empty()).collect()
}
