//! Finds the other names of instructions. They are code in LLVM, so each must be asked for by name.

use std::collections::{BTreeMap, BTreeSet};

use crate::llvm::Description;
use crate::tables::{Set, Table};

/// The aliases that `guesses` cannot derive. Most came of trying every name one word away from a known one.
const IRREGULAR: &str = "ds_load_b64_tr_b4 ds_load_b64_tr_b8 ds_load_b96_tr_b6 ds_load_b128_tr_b16 ds_load_tr_b64 \
    ds_load_tr_b128 global_load_b64_tr_b4 global_load_b64_tr_b8 global_load_b96_tr_b6 global_load_b128_tr_b16 \
    image_atomic_max_num_flt image_atomic_min_num_flt v_add3_nc_u32 v_fma_mix_f32_f16 v_interp_p2_new_f32 v_xor_add_u32 \
    bvh_intersect_ray bvh8_intersect_ray bvh64_intersect_ray bvh_dual_intersect_ray v_dual_dot2c_f32_f16";

/// The candidates on which each alias stands for each mnemonic.
pub fn find(tables: &[Table<'_>], descriptions: &[Description]) -> BTreeMap<(String, String), Set> {
    let names = tables[0].candidates[0].assembler.aliases_anywhere(guesses(tables, descriptions));
    let mut aliases = BTreeMap::new();
    for (index, table) in tables.iter().enumerate() {
        for candidate in &table.candidates {
            let mnemonics: BTreeSet<&str> = candidate.rows.iter().map(|row| row.mnemonic.as_str()).collect();
            for (name, targets) in names.iter().zip(candidate.assembler.aliases(&names)) {
                if let Some(target) = targets.iter().find(|target| mnemonics.contains(target.as_str())) {
                    *aliases.entry((name.clone(), target.clone())).or_default() |= candidate.bit(index);
                }
            }
        }
    }
    aliases
}

/// Whether only LLVM's own sources use this name.
pub fn is_internal(name: &str) -> bool {
    ["_t16", "_fake16", "_gfx", "_pseudo", "_op_sel", "_e32"].iter().any(|mark| name.contains(mark))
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
        guesses.extend(mnemonic.rsplit_once('_').map(|(stem, last)| format!("{stem}{last}")));
        guesses.insert(mnemonic.replace("_t_", "_tru_").replace("_rsub_", "_subrev_"));
        guesses.insert(mnemonic.replace("_bf8", "bf8").replace("_fp8", "fp8"));
        let words: Vec<&str> = mnemonic.split('_').collect();
        guesses.extend((1..words.len()).map(|at| [&words[..at], &words[at + 1..]].concat().join("_")));
    }
    guesses.extend(IRREGULAR.split_whitespace().map(str::to_owned));
    // Only the disassembler writes a name with two suffixes, and then the first is `_e32`.
    let has_suffix = |name: &String| ["_e64", "_dpp", "_sdwa"].iter().any(|suffix| name.ends_with(suffix));
    guesses.into_iter().filter(|name| !has_suffix(name) && !name.is_empty()).collect()
}
