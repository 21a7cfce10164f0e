//! What each operand and modifier of an instruction is for.

/// The part that an operand plays. The names follow AMD's manuals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The result: `vdst`, or `sdst` of a scalar instruction or a compare.
    Dst,
    /// A second, scalar result, such as a carry.
    Sdst,
    Src0,
    Src1,
    /// The third source. A carry-in and the mask of `v_cndmask_b32` are this too.
    Src2,
    Src3,
    /// The index of a sparse matrix.
    Index,
    Scale0,
    Scale1,
    /// What a memory instruction stores or combines. What it only loads is `Dst`.
    Data,
    /// The second value of an LDS instruction.
    Data1,
    /// An address in VGPRs, for LDS too. An image can have several.
    Vaddr,
    Saddr,
    Srsrc,
    Ssamp,
    /// A scalar offset: a register or a constant.
    Soffset,
    Sbase,
    /// A number in the instruction word, or a literal that the opcode always has.
    Immediate,
    /// Where a branch goes: a label, or a number of words.
    Target,
    Waitcnt,
    Depctr,
    DelayAlu,
    Hwreg,
    SendMsg,
    GprIdx,
    /// The operand of `s_version`.
    Version,
    ExportTarget,
    InterpSlot,
    /// The attribute times four, plus the channel.
    InterpAttr,
    Modifier(Modifier),
}

impl Role {
    pub const SOURCES: [Role; 3] = [Role::Src0, Role::Src1, Role::Src2];

    /// The name in a signature.
    pub fn name(self) -> &'static str {
        match self {
            Role::Dst => "dst",
            Role::Sdst => "sdst",
            Role::Src0 => "src0",
            Role::Src1 => "src1",
            Role::Src2 => "src2",
            Role::Src3 => "src3",
            Role::Index => "index",
            Role::Scale0 => "scale0",
            Role::Scale1 => "scale1",
            Role::Data => "data",
            Role::Data1 => "data1",
            Role::Vaddr => "vaddr",
            Role::Saddr => "saddr",
            Role::Srsrc => "srsrc",
            Role::Ssamp => "ssamp",
            Role::Soffset => "soffset",
            Role::Sbase => "sbase",
            Role::Immediate => "imm",
            Role::Target => "label",
            Role::Waitcnt => "counters",
            Role::Depctr => "dependencies",
            Role::DelayAlu => "delay",
            Role::Hwreg => "hwreg",
            Role::SendMsg => "message",
            Role::GprIdx => "mode",
            Role::Version => "version",
            Role::ExportTarget => "target",
            Role::InterpSlot => "slot",
            Role::InterpAttr => "attr",
            Role::Modifier(modifier) => modifier.name(),
        }
    }

    /// Whether it is one of [`Role::SOURCES`].
    #[inline]
    pub fn is_source(self) -> bool {
        matches!(self, Role::Src0 | Role::Src1 | Role::Src2)
    }

    #[inline]
    pub fn modifier(self) -> Option<Modifier> {
        if let Role::Modifier(modifier) = self { Some(modifier) } else { None }
    }
}

macro_rules! modifiers {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A setting that follows the operands and starts with a keyword.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Modifier {
            $($(#[$doc])* $variant,)*
        }

        impl Modifier {
            pub const ALL: &[Modifier] = &[$(Modifier::$variant),*];

            /// Its keyword, or a name for all of them if it has several.
            pub fn name(self) -> &'static str {
                match self {
                    $(Modifier::$variant => $name,)*
                }
            }

            /// The modifier whose [`Modifier::name`] this is.
            #[inline]
            pub fn named(name: &str) -> Option<Modifier> {
                match name {
                    $($name => Some(Modifier::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

modifiers! {
    Offen = "offen",
    Idxen = "idxen",
    Addr64 = "addr64",
    Lds = "lds",
    Gds = "gds",
    Tfe = "tfe",
    Offset = "offset",
    Offset0 = "offset0",
    Offset1 = "offset1",
    /// The `offset:` of `ds_swizzle_b32`.
    Swizzle = "swizzle",
    /// `glc`, `sc0`, `th:`, `scope:` and their like, together in LLVM's `CPol` bits.
    CachePolicy = "cache_policy",
    Format = "format",
    Dmask = "dmask",
    Dim = "dim",
    Unorm = "unorm",
    Da = "da",
    R128 = "r128",
    A16 = "a16",
    Lwe = "lwe",
    D16 = "d16",
    Done = "done",
    RowEn = "row_en",
    Compr = "compr",
    Vm = "vm",
    High = "high",
    Clamp = "clamp",
    /// `mul:2` is 1, `mul:4` is 2 and `div:2` is 3.
    Omod = "omod",
    /// Like the other lists of bits, it has the first element in bit 0.
    OpSel = "op_sel",
    OpSelHi = "op_sel_hi",
    NegLo = "neg_lo",
    NegHi = "neg_hi",
    /// `quad_perm:`, `row_shl:` and their like.
    DppControl = "dpp_control",
    Dpp8 = "dpp8",
    RowMask = "row_mask",
    BankMask = "bank_mask",
    BoundCtrl = "bound_ctrl",
    Fi = "fi",
    DstSel = "dst_sel",
    DstUnused = "dst_unused",
    Src0Sel = "src0_sel",
    Src1Sel = "src1_sel",
    Cbsz = "cbsz",
    Abid = "abid",
    /// Also written `neg:[a,b,c]`.
    Blgp = "blgp",
    WaitVdst = "wait_vdst",
    WaitExp = "wait_exp",
    WaitVaVdst = "wait_va_vdst",
    WaitVmVsrc = "wait_vm_vsrc",
    ByteSel = "byte_sel",
    Bitop3 = "bitop3",
    IndexKey = "index_key",
    ScaleSel = "scale_sel",
    MatrixAFmt = "matrix_a_fmt",
    MatrixBFmt = "matrix_b_fmt",
    MatrixAScale = "matrix_a_scale",
    MatrixBScale = "matrix_b_scale",
    MatrixAScaleFmt = "matrix_a_scale_fmt",
    MatrixBScaleFmt = "matrix_b_scale_fmt",
    MatrixAReuse = "matrix_a_reuse",
    MatrixBReuse = "matrix_b_reuse",
}

impl Modifier {
    /// Its bit in a set of modifiers.
    #[inline]
    pub const fn bit(self) -> u64 {
        1 << self as u32
    }
}
