//! Operands whose encodings show where a slot's bits lie, each with the value that the decoder should get from them.

use crate::classes::Class;
use crate::samples::{RETURNING_POLICY, Syntax, kind, kind_names};
use crate::witness::{policy_text, register_kind, register_text};

/// The bits of an operand's code above its number, as `amdhsa_schemas::instructions::code` has them.
const VECTOR: u64 = 1 << 8;
const AGPR: u64 = 1 << 9;
pub const HIGH_HALF: u64 = 1 << 10;
const NEG: u64 = 1 << 11;
const ABS: u64 = 1 << 12;
const SEXT: u64 = 1 << 13;
const OFF: u64 = 1 << 14;
const IMPLIED_VCC: u64 = 1 << 15;

const VCC: u64 = 106;
const ZERO: u64 = 128;

/// A text and its value. In a list of them, the first is sure to be accepted, and each other has at most one bit that
/// none before it has.
pub type Sample = (String, u64);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Subject {
    pub is_scalar: bool,
    pub version: [u8; 3],
    pub is_wave32: bool,
    /// Whether the slot is the result of a compare with SDWA, where `vcc` has a bit of its own.
    pub implies_vcc: bool,
}

pub fn samples(class: &Class, subject: Subject) -> Vec<Sample> {
    let Some(keyword) = class.keyword else { return operands(class, subject) };
    let role = keyword.role;
    let spelt = |bits, text: &dyn Fn(u64) -> String| powers(bits).map(|value| (text(value), value)).collect::<Vec<_>>();
    let listed = |prefix: &str, names: &[(&str, u64)]| {
        names.iter().map(|(name, value)| (format!("{prefix}{name}"), *value)).collect()
    };
    let lanes = |value: u64, count: u64, bits: u64| {
        (0..count).map(|lane| (value >> (lane * bits) & ((1 << bits) - 1)).to_string()).collect::<Vec<_>>().join(",")
    };
    match (keyword.syntax, role) {
        (Syntax::Flag, _) if !class.is_optional => vec![(role.to_owned(), 1)],
        (Syntax::Flag, _) => listed("", &[("", 0), (role, 1)]),
        (_, "bound_ctrl") => listed("", &[("", 0), ("bound_ctrl:1", 1)]),
        (_, "omod") => listed("", &[("", 0), ("mul:2", 1), ("mul:4", 2)]),
        (Syntax::Bits, _) => spelt(4, &|value| format!("{role}:[{}]", lanes(value, 4, 1))),
        (_, "dpp8") => spelt(24, &|value| format!("dpp8:[{}]", lanes(value, 8, 3))),
        (_, "dpp_control") => {
            let permutations = spelt(8, &|value| format!("quad_perm:[{}]", lanes(value, 4, 2)));
            [permutations, listed("", &[("row_shl:1", 0x101)])].concat()
        }
        (_, "dst_sel" | "src0_sel" | "src1_sel") => {
            listed(&format!("{role}:"), &[("BYTE_0", 0), ("BYTE_1", 1), ("BYTE_2", 2), ("WORD_0", 4)])
        }
        (_, "dst_unused") => listed("dst_unused:UNUSED_", &[("PAD", 0), ("SEXT", 1), ("PRESERVE", 2)]),
        (_, "dim") => listed("dim:", &[("1D", 0), ("2D", 1), ("3D", 2), ("1D_ARRAY", 4)]),
        (_, "interp_slot") => listed("", &[("p10", 0), ("p20", 1), ("p0", 2)]),
        (_, "interp_attr") => spelt(8, &|value| format!("attr{}.{}", value >> 2, ["x", "y", "z"][value as usize & 3])),
        (_, "export_target") => listed(
            "",
            &[
                ("mrt0", 0),
                ("mrt1", 1),
                ("mrt2", 2),
                ("mrt4", 4),
                ("mrtz", 8),
                ("prim", 20),
                ("param0", 32),
                ("param16", 48),
            ],
        ),
        (_, "cache_policy") => {
            let always = u64::from(class.kinds[0] == RETURNING_POLICY);
            powers(12)
                .map(|value| (policy_text(value | always, subject.is_scalar, subject.version), value | always))
                .collect()
        }
        (_, "swizzle") => spelt(16, &|value| format!("offset:{value}")),
        (Syntax::Operand(_), _) => spelt(16, &|value| value.to_string()),
        _ => spelt(if role == "offset" { 24 } else { 8 }, &|value| format!("{role}:{value}")),
    }
}

/// Zero, and each of so many bits alone.
fn powers(bits: u32) -> impl Iterator<Item = u64> {
    [0].into_iter().chain((0..bits).map(|bit| 1 << bit))
}

fn operands(class: &Class, subject: Subject) -> Vec<Sample> {
    let kinds = class.kinds[usize::from(subject.is_wave32)];
    let names = kind_names(kinds);
    let has = |name: &str| names.contains(&name);
    let (m0, null) = if subject.version[0] >= 11 { (125, 124) } else { (124, 125) };
    let half = if has("half") { ".l" } else { "" };
    let mut samples: Vec<Sample> = Vec::new();
    // An operand that takes AGPRs and no VGPRs has no bit for that, and its constants must not seem to clear one.
    let mut always = 0;
    for (file, flags, bits) in [('v', VECTOR, 8), ('a', VECTOR | AGPR, 8), ('s', 0, 7)] {
        let Some((_, width)) = names.iter().filter_map(|name| register_kind(name)).find(|(its, _)| *its == file) else {
            continue;
        };
        always |= if samples.is_empty() { flags & AGPR } else { 0 };
        let half = if file == 'v' { half } else { "" };
        samples.extend(powers(bits).map(|first| (register_text(file, first as usize, width) + half, first | flags)));
    }
    let Some((base, code)) = samples.first().cloned() else {
        return match names[0] {
            "off" => vec![("off".to_owned(), OFF)],
            "m0" => vec![("m0".to_owned(), m0)],
            name @ ("vcc" | "vcc_lo") => vec![(name.to_owned(), VCC)],
            // The number of a barrier is an inline constant.
            "null" => powers(7).map(|value| (value.to_string(), ZERO + value)).collect(),
            _ => powers(32).map(|value| (value.to_string(), value)).collect(),
        };
    };
    if kinds & kind("small") != 0 {
        samples.extend(powers(7).map(|value| (value.to_string(), (ZERO + value) | always)));
    }
    let vcc = if subject.is_wave32 { "vcc_lo" } else { "vcc" };
    let others = [
        (has("half"), base.replace(".l", ".h"), code | HIGH_HALF),
        (has("null") && samples.iter().any(|(text, _)| text.starts_with('s')), "null".to_owned(), null),
        (has("off"), "off".to_owned(), code | OFF),
        (subject.implies_vcc, vcc.to_owned(), IMPLIED_VCC),
        (class.source_syntax == Some("float"), format!("-{base}"), code | NEG),
        (class.source_syntax == Some("float"), format!("|{base}|"), code | ABS),
        (class.source_syntax == Some("integer"), format!("sext({base})"), code | SEXT),
    ];
    samples.extend(others.into_iter().filter(|(applies, ..)| *applies).map(|(_, text, code)| (text, code)));
    samples
}
