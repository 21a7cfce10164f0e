//! The cache policy of a memory instruction: flags such as `glc` before gfx12, and `th:` and `scope:` from it.

use amdhsa_schemas::instructions::{Candidate, Candidates, Flags, Opcode};
use amdhsa_schemas::operands::{Name, operand_names};
use amdhsa_syntax::words::{listed, quoted};

use super::reader::{Reader, Word, available, name_at, name_of};
use crate::trial::{Outcome, Rejected};

/// The bits of a policy, as in LLVM's `CPol`.
pub mod bits {
    /// Also `sc0`, and in gfx12's hints for atomics `RETURN`.
    pub const GLC: i64 = 1;
    /// Also `nt`.
    pub const SLC: i64 = 2;
    pub const DLC: i64 = 4;
    /// Also `sc1`.
    pub const SCC: i64 = 16;

    pub const HINT: i64 = 7;
    pub const SCOPE_SHIFT: u32 = 3;
    pub const SCOPE: i64 = 3 << SCOPE_SHIFT;
    pub const SCOPE_DEVICE: i64 = 2 << SCOPE_SHIFT;
    pub const SCOPE_SYSTEM: i64 = 3 << SCOPE_SHIFT;
    pub const NON_VOLATILE: i64 = 1 << 5;
    /// These, up to `BYPASS`, are not encoded: they tell how the hint was spelt.
    pub const FOR_LOADS: i64 = 1 << 7;
    pub const FOR_STORES: i64 = 1 << 8;
    pub const FOR_ATOMICS: i64 = 1 << 9;
    pub const FOR_ANY: i64 = FOR_LOADS | FOR_STORES | FOR_ATOMICS;
    pub const BYPASS: i64 = 1 << 10;
    pub const SCALE_OFFSET: i64 = 1 << 11;

    pub const HINT_NON_TEMPORAL: i64 = 1;
    /// The hint that means `BYPASS` at system scope, and `LU` or `WB` at any other.
    pub const HINT_BYPASS: i64 = 3;
    pub const HINT_CASCADE: i64 = 4;
}

pub(crate) const HINTED: Candidates = Candidates::since(12, 0);
/// Where `sc0`, `sc1` and `nt` have replaced the older flags.
pub(crate) const WITH_SCOPE_BITS: Candidates = Candidates::since(9, 4).and(Candidates::major(9));
const WITH_SCALE_OFFSET: Candidates = Candidates::since(12, 5);

pub(super) fn begins_with(word: &str) -> bool {
    let word = word.strip_prefix("no").unwrap_or(word);
    matches!(word, "glc" | "slc" | "dlc" | "scc" | "sc0" | "sc1" | "nt" | "th" | "scope" | "nv" | "scale_offset")
}

pub(crate) fn flag_names(is_scalar: bool) -> &'static [Name] {
    if is_scalar { &operand_names().scalar_policies } else { &operand_names().vector_policies }
}

pub(super) fn read(reader: &mut Reader<'_>, is_scalar: bool) -> Outcome<i64> {
    let (mut policy, mut given) = (0, 0);
    loop {
        let word = reader.peek();
        if !begins_with(word.text) {
            return Ok(policy);
        }
        reader.cursor.at = word.range.end;
        let (name, is_set) = word.text.strip_prefix("no").map_or((word.text, true), |name| (name, false));
        let (field, value) = match (name, is_set) {
            ("th" | "scope", true) | ("nv" | "scale_offset", _) => read_hinted(reader, &word, name, is_scalar)?,
            _ => {
                let flag = flag_names(is_scalar).iter().find(|flag| flag.name == name && reader.trial.is(flag.on));
                let bit = flag.ok_or_else(|| foreign(reader, &word, is_scalar))?.value;
                (bit, bit)
            }
        };
        if given & field != 0 {
            return Err(reader.repeated(&word));
        }
        given |= field;
        policy |= if is_set { value } else { 0 };
    }
}

/// Reads one part of a policy of gfx12. Returns its field and its value.
fn read_hinted(reader: &mut Reader<'_>, word: &Word<'_>, name: &str, is_scalar: bool) -> Outcome<(i64, i64)> {
    if !reader.trial.is(HINTED) {
        return Err(foreign(reader, word, is_scalar));
    }
    let names = operand_names();
    match name {
        "th" => {
            reader.expect(b':')?;
            let position = reader.one_of(names.temporal_hints.iter().map(|hint| hint.name.as_str()))?;
            Ok((bits::HINT, names.temporal_hints[position as usize].value))
        }
        "scope" => {
            reader.expect(b':')?;
            Ok((bits::SCOPE, reader.choice(&names.scopes)? << bits::SCOPE_SHIFT))
        }
        _ if name == word.text && !reader.trial.is(WITH_SCALE_OFFSET) => Err(reader.only_on(word, WITH_SCALE_OFFSET)),
        "nv" => Ok((bits::NON_VOLATILE, bits::NON_VOLATILE)),
        _ => Ok((bits::SCALE_OFFSET, bits::SCALE_OFFSET)),
    }
}

#[cold]
fn foreign(reader: &Reader<'_>, word: &Word<'_>, is_scalar: bool) -> Rejected {
    reader.invalid(&word.range, || {
        let own = keywords(reader.trial.candidate().alone(), is_scalar);
        let (found, here) = (quoted(word.text), reader.trial.candidate().alone().description());
        let whose = if is_scalar { " for scalar memory" } else { "" };
        format!("{found} is not a cache policy{whose} on {here}; use {}", listed(own, "or"))
    })
}

pub(super) fn keywords(candidates: Candidates, is_scalar: bool) -> Vec<&'static str> {
    let flags = available(flag_names(is_scalar), candidates);
    let mut keywords: Vec<&str> = flags.filter(|name| !is_scalar || matches!(*name, "glc" | "dlc")).collect();
    keywords.dedup();
    if candidates.intersects(HINTED) {
        keywords.extend(["th:", "scope:"]);
    }
    if candidates.intersects(WITH_SCALE_OFFSET) {
        keywords.extend(["nv", "scale_offset"]);
    }
    keywords
}

/// Which hints an opcode takes: `FOR_LOADS`, `FOR_STORES` or `FOR_ATOMICS`. As LLVM's `getTemporalHintType`.
pub(crate) fn hint_kind(opcode: Opcode) -> i64 {
    let name = opcode.mnemonic().name();
    if opcode.is(Flags::ATOMIC) {
        bits::FOR_ATOMICS
    } else if opcode.is(Flags::STORES) && (!opcode.is(Flags::LOADS) || name.contains("_from_lds")) {
        bits::FOR_STORES
    } else {
        bits::FOR_LOADS
    }
}

pub(super) fn print(policy: i64, opcode: Opcode, candidate: Candidate) -> String {
    if !candidate.is_in(HINTED) {
        let set =
            flag_names(opcode.is(Flags::SMEM)).iter().filter(|it| policy & it.value != 0 && candidate.is_in(it.on));
        return set.map(|flag| flag.name.as_str()).collect::<Vec<_>>().join(" ");
    }
    let mut parts = Vec::new();
    if policy & bits::SCALE_OFFSET != 0 {
        parts.push("scale_offset".to_owned());
    }
    if policy & bits::HINT != 0 {
        let name = hint_name(policy, hint_kind(opcode));
        parts.push(name.map_or_else(|| format!("th:{:#x}", policy & bits::HINT), |name| format!("th:{name}")));
    }
    if policy & bits::SCOPE != 0 {
        let scope = name_at(&operand_names().scopes, (policy & bits::SCOPE) >> bits::SCOPE_SHIFT);
        parts.extend(scope.map(|scope| format!("scope:{scope}")));
    }
    if policy & bits::NON_VOLATILE != 0 {
        parts.push("nv".to_owned());
    }
    parts.join(" ")
}

pub(crate) fn hint_name(policy: i64, kind: i64) -> Option<&'static str> {
    let (mut hint, scope) = (policy & bits::HINT, policy & bits::SCOPE);
    if kind == bits::FOR_ATOMICS && hint & bits::HINT_CASCADE != 0 {
        if scope < bits::SCOPE_DEVICE {
            return None;
        }
        hint &= !bits::GLC;
    } else if kind != bits::FOR_ATOMICS && hint == bits::HINT_BYPASS && scope == bits::SCOPE_SYSTEM {
        hint |= bits::BYPASS;
    }
    name_of(&operand_names().temporal_hints, kind | hint, HINTED)
}
