//! What an opcode is, apart from its operands, in the words of `amdhsa_schemas::instructions`.

use crate::llvm::{Description, Row};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Traits {
    pub encoding: &'static str,
    pub unit: &'static str,
    pub size: usize,
    pub flags: Vec<&'static str>,
    /// The one with which it may be written.
    pub suffix: Option<&'static str>,
    pub reads: Vec<&'static str>,
    pub writes: Vec<&'static str>,
}

/// The bits of `TSFlags`, from `SIInstrFlags` in LLVM 22.
#[rustfmt::skip]
const TARGET_FLAGS: [(u32, &str); 46] = [
    (0, "salu"), (1, "valu"), (2, "sop1"), (3, "sop2"), (4, "sopc"), (5, "sopk"), (6, "sopp"), (7, "vop1"), (8, "vop2"),
    (9, "vopc"), (10, "vop3"), (12, "vop3p"), (13, "vintrp"), (14, "sdwa"), (15, "dpp"), (16, "transcendental"),
    (17, "mubuf"), (18, "mtbuf"), (19, "smem"), (20, "mimg"), (21, "vimage"), (22, "vsample"), (23, "export"),
    (24, "flat"), (25, "ds"), (28, "ldsdir"), (29, "vinterp"), (30, "vopd3"), (32, "vm_counter"),
    (33, "export_counter"), (34, "lgkm_counter"), (37, "gather4"), (38, "tensor_counter"), (41, "async_counter"),
    (42, "vop3_op_sel"), (46, "integer_clamp"), (49, "packed"), (51, "global"), (54, "mai"), (55, "dot"),
    (56, "scratch"), (57, "atomic_no_return"), (58, "atomic_return"), (59, "wmma"), (62, "gws"), (63, "swmmac"),
];
const PROPERTIES: [(u32, &str); 5] = [(0, "loads"), (1, "stores"), (2, "branch"), (3, "call"), (4, "stops")];

/// The first flag that an opcode has gives its encoding and its unit.
#[rustfmt::skip]
const ENCODINGS: [(&str, &str, &str); 25] = [
    ("sop1", "sop1", "scalar"), ("sop2", "sop2", "scalar"), ("sopc", "sopc", "scalar"), ("sopk", "sopk", "scalar"),
    ("sopp", "sopp", "scalar"), ("smem", "smem", "scalar_memory"), ("vopd", "vopd", "vector"),
    ("vop3p", "vop3p", "vector"), ("vop3", "vop3", "vector"), ("vopc", "vopc", "vector"), ("vop2", "vop2", "vector"),
    ("vop1", "vop1", "vector"), ("vintrp", "interpolation", "vector"), ("vinterp", "interpolation", "vector"),
    ("ldsdir", "lds_direct", "lds"), ("ds", "ds", "lds"), ("mubuf", "mubuf", "buffer"), ("mtbuf", "mtbuf", "buffer"),
    ("mimg", "image", "image"), ("vimage", "image", "image"), ("vsample", "image", "image"),
    ("global", "global", "global"), ("scratch", "scratch", "scratch"), ("flat", "flat", "flat"),
    ("export", "export", "export"),
];

/// The size is that of a witness, since the description's lacks the further addresses of an image.
pub fn of(row: &Row, description: &Description, size: usize, version: [u8; 3]) -> Traits {
    let named = |table: &[(u32, &'static str)], bits: u64| -> Vec<&'static str> {
        table.iter().filter(|(bit, _)| bits >> bit & 1 != 0).map(|(_, name)| *name).collect()
    };
    let mnemonic = row.mnemonic.as_str();
    let mut flags = named(&TARGET_FLAGS, description.target_flags);
    flags.extend(named(&PROPERTIES, description.properties));
    if mnemonic.starts_with("v_dual") {
        flags.push("vopd");
    } else if mnemonic == "v_illegal" {
        flags.extend(["valu", "vop2"]);
    }
    // The final opcodes with SDWA or DPP have lost the flag of the encoding that they extend.
    if flags.contains(&"valu") && !ENCODINGS.iter().any(|(flag, ..)| flags.contains(flag)) {
        const SRC1: u8 = 24;
        let has_two_sources = description.operands.iter().any(|operand| operand.name == SRC1);
        flags.push(if mnemonic.starts_with("v_cmp") {
            "vopc"
        } else if has_two_sources {
            "vop2"
        } else {
            "vop1"
        });
    }
    let found = ENCODINGS.iter().find(|(flag, ..)| flags.contains(flag));
    let (_, encoding, mut unit) = *found.unwrap_or_else(|| panic!("{} has no encoding: {flags:?}", description.name));
    if unit != "vector" {
        flags.retain(|flag| *flag != "valu");
    }
    if ["v_mfma", "v_smfmac", "v_wmma", "v_swmmac"].iter().any(|it| mnemonic.starts_with(it))
        && !mnemonic.contains("_ld_")
    {
        unit = "matrix";
    }
    let mut reads = implicit(&description.reads);
    let always_reads_m0 =
        ["gws", "addtid", "append", "consume", "ordered_count"].iter().any(|it| mnemonic.contains(it));
    if encoding == "ds" && version[0] >= 9 && !always_reads_m0 {
        reads.retain(|register| *register != "m0");
    }
    let suffix = suffix(row.place.variant, &flags);
    Traits { encoding, unit, size, flags, suffix, reads, writes: implicit(&description.writes) }
}

/// As `getMatchedVariants` and `checkTargetMatchPredicate` in LLVM 22.
fn suffix(variant: usize, flags: &[&str]) -> Option<&'static str> {
    let (is_long, is_dpp) = (flags.contains(&"vop3"), flags.contains(&"dpp"));
    match variant {
        0 if !is_long => Some("e32"),
        1 if is_long => Some("e64"),
        2 | 3 if flags.contains(&"sdwa") => Some("sdwa"),
        4 if is_dpp => Some("dpp"),
        5 if is_dpp && is_long => Some("e64_dpp"),
        _ => None,
    }
}

fn implicit(registers: &[String]) -> Vec<&'static str> {
    let known = [
        ("EXEC", "exec"),
        ("VCC", "vcc"),
        ("SCC", "scc"),
        ("M0", "m0"),
        ("MODE", "mode"),
        ("FLAT_SCR", "flat_scratch"),
    ];
    known.iter().filter(|(name, _)| registers.iter().any(|it| it == name)).map(|(_, name)| *name).collect()
}
