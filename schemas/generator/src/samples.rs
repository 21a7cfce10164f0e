//! The operands with which classes are probed.

/// One operand of each of `amdhsa_schemas::instructions::Kinds`, under the kind's name.
#[rustfmt::skip]
pub const KINDS: [(&str, &str); 85] = [
    ("v1", "v2"), ("v1_high", "v200"), ("half", "v2.h"), ("half_high", "v200.h"),
    ("v2", "v[0:1]"), ("v3", "v[0:2]"), ("v4", "v[0:3]"), ("v5", "v[0:4]"), ("v6", "v[0:5]"), ("v7", "v[0:6]"),
    ("v8", "v[0:7]"), ("v9", "v[0:8]"), ("v10", "v[0:9]"), ("v11", "v[0:10]"), ("v12", "v[0:11]"),
    ("v16", "v[0:15]"), ("v32", "v[0:31]"),
    ("a1", "a0"), ("a2", "a[0:1]"), ("a3", "a[0:2]"), ("a4", "a[0:3]"), ("a5", "a[0:4]"), ("a6", "a[0:5]"),
    ("a8", "a[0:7]"), ("a16", "a[0:15]"), ("a32", "a[0:31]"),
    ("s1", "s0"), ("s2", "s[0:1]"), ("s3", "s[0:2]"), ("s4", "s[0:3]"), ("s8", "s[0:7]"), ("s16", "s[0:15]"),
    ("t1", "ttmp0"), ("t2", "ttmp[0:1]"), ("t4", "ttmp[0:3]"), ("t8", "ttmp[0:7]"), ("t16", "ttmp[0:15]"),
    ("vcc", "vcc"), ("vcc_lo", "vcc_lo"), ("vcc_hi", "vcc_hi"), ("exec", "exec"), ("exec_lo", "exec_lo"),
    ("exec_hi", "exec_hi"), ("m0", "m0"), ("null", "null"),
    ("flat_scratch", "flat_scratch"), ("flat_scratch_half", "flat_scratch_lo"),
    ("xnack_mask", "xnack_mask"), ("xnack_mask_half", "xnack_mask_lo"),
    ("trap_base", "tba"), ("trap_base_half", "tba_lo"),
    ("scc", "scc"), ("is_zero", "vccz"), ("lds_direct", "lds_direct"), ("aperture", "shared_base"),
    ("pops_wave_id", "pops_exiting_wave_id"),
    ("flat_scratch_base_lo", "src_flat_scratch_base_lo"), ("flat_scratch_base_hi", "src_flat_scratch_base_hi"),
    ("off", "off"), ("symbol", "some_symbol"),
    ("small", "3"), ("small_negative", "-3"), ("u8", "200"), ("u16", "0x9234"), ("i16", "-200"),
    ("u32", "0x92345678"), ("i32", "-0x12345678"), ("i64", "0x1234567812345678"),
    ("small_negative_16", "0xfffd"), ("small_negative_32", "0xfffffffd"),
    ("f16_bits", "0xbc00"), ("f16_bits_signed", "-0x4400"), ("bf16_bits", "0xbf80"), ("bf16_bits_signed", "-0x4080"),
    ("f32_bits", "0xbf800000"), ("f32_bits_signed", "-0x40800000"), ("f64_bits", "0x3ff0000000000000"),
    ("float_inline", "1.0"), ("float_inline_32", "1.00000001"), ("float_inline_16", "1.0001"),
    ("float_inline_bf16", "1.002"), ("float_16", "1.5"), ("float_32", "1e10"), ("float_64", "1e100"),
    // Modifiers and symbolic operands, which `keywords` lists.
    ("setting", "]"),
];

/// A set of [`KINDS`].
pub type Kinds = u128;

/// The bit after those of [`KINDS`]: a cache policy that makes an atomic return its old value.
pub const RETURNING_POLICY: Kinds = 1 << KINDS.len();

pub fn kind(name: &str) -> Kinds {
    1 << KINDS.iter().position(|(it, _)| *it == name).expect("it is the name of a kind")
}

pub fn kind_names(kinds: Kinds) -> Vec<&'static str> {
    let names = KINDS.iter().map(|(name, _)| *name).chain(["returning_policy"]);
    names.enumerate().filter(|(bit, _)| kinds >> bit & 1 != 0).map(|(_, name)| name).collect()
}

/// How an operand with a keyword is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Syntax {
    /// Its name alone.
    Flag,
    /// `name:N`.
    Integer,
    /// `name:[0,1]`.
    Bits,
    /// A modifier with a syntax of its own, and an example.
    Modifier(&'static str),
    /// An operand with a syntax of its own, and an example.
    Operand(&'static str),
}

/// An operand that a class is named after, if the class takes it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Keyword {
    /// Its `Role` or `Modifier` in `amdhsa_schemas`.
    pub role: &'static str,
    pub syntax: Syntax,
}

impl Keyword {
    pub fn example(self) -> String {
        match self.syntax {
            Syntax::Flag => self.role.to_owned(),
            Syntax::Integer => format!("{}:1", self.role),
            Syntax::Bits => format!("{}:[1]", self.role),
            Syntax::Modifier(text) | Syntax::Operand(text) => text.to_owned(),
        }
    }

    pub fn is_modifier(self) -> bool {
        !matches!(self.syntax, Syntax::Operand(_))
    }
}

pub const POLICIES: [&str; 2] = ["slc", "scope:SCOPE_SE"];
pub const RETURNING_POLICIES: [&str; 2] = ["glc", "th:TH_ATOMIC_RETURN"];

/// The first that a class takes names it.
pub fn keywords() -> Vec<Keyword> {
    #[rustfmt::skip]
    const OPERANDS: [(&str, &str); 9] = [
        ("waitcnt", "vmcnt(0)"), ("depctr", "depctr_va_vdst(0)"), ("delay_alu", "instid0(VALU_DEP_1)"),
        ("hwreg", "hwreg(1)"), ("send_msg", "sendmsg(1)"), ("gpr_idx", "gpr_idx(SRC0)"), ("export_target", "mrt0"),
        ("interp_slot", "p10"), ("interp_attr", "attr0.x"),
    ];
    #[rustfmt::skip]
    const MODIFIERS: [(&str, &str); 17] = [
        ("swizzle", "offset:swizzle(SWAP,1)"), ("format", "format:1"), ("format", "dfmt:1"),
        ("dim", "dim:1D"), ("omod", "mul:2"),
        ("dpp_control", "quad_perm:[0,0,0,0]"), ("dpp8", "dpp8:[0,0,0,0,0,0,0,0]"), ("dst_sel", "dst_sel:DWORD"),
        ("dst_unused", "dst_unused:UNUSED_PAD"), ("src0_sel", "src0_sel:DWORD"), ("src1_sel", "src1_sel:DWORD"),
        ("matrix_a_fmt", "matrix_a_fmt:1"), ("matrix_b_fmt", "matrix_b_fmt:1"), ("matrix_a_scale", "matrix_a_scale:1"),
        ("matrix_b_scale", "matrix_b_scale:1"), ("matrix_a_scale_fmt", "matrix_a_scale_fmt:1"),
        ("matrix_b_scale_fmt", "matrix_b_scale_fmt:1"),
    ];
    const FLAGS: &str = "offen idxen addr64 lds gds tfe unorm da r128 a16 lwe d16 done row_en compr vm high clamp \
        matrix_a_reuse matrix_b_reuse";
    const INTEGERS: &str = "offset offset0 offset1 dmask row_mask bank_mask bound_ctrl fi cbsz abid blgp wait_vdst \
        wait_exp wait_va_vdst wait_vm_vsrc byte_sel bitop3 index_key scale_sel";
    let policies = POLICIES.into_iter().chain(RETURNING_POLICIES).map(|text| ("cache_policy", text));
    let plain = |names: &'static str, syntax| names.split_whitespace().map(move |role| Keyword { role, syntax });
    (OPERANDS.into_iter().map(|(role, text)| Keyword { role, syntax: Syntax::Operand(text) }))
        .chain(
            MODIFIERS.into_iter().chain(policies).map(|(role, text)| Keyword { role, syntax: Syntax::Modifier(text) }),
        )
        .chain(plain(FLAGS, Syntax::Flag))
        .chain(plain(INTEGERS, Syntax::Integer))
        .chain(plain("op_sel op_sel_hi neg_lo neg_hi", Syntax::Bits))
        .collect()
}
