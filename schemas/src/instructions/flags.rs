//! What kind of instruction an opcode is.

use bitflags::bitflags;

bitflags! {
    /// Traits of an opcode, from LLVM's `TSFlags` and `MCInstrDesc`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Flags: u64 {
        const SALU = 1 << 0;
        const VALU = 1 << 1;
        const SOP1 = 1 << 2;
        const SOP2 = 1 << 3;
        const SOPC = 1 << 4;
        const SOPK = 1 << 5;
        const SOPP = 1 << 6;
        const VOP1 = 1 << 7;
        const VOP2 = 1 << 8;
        const VOPC = 1 << 9;
        /// Any long vector encoding, VOP3P included.
        const VOP3 = 1 << 10;
        const VOP3P = 1 << 11;
        const VOPD = 1 << 12;
        const VOPD3 = 1 << 13;
        const VINTRP = 1 << 14;
        const VINTERP = 1 << 15;
        const SDWA = 1 << 16;
        /// DPP of either kind.
        const DPP = 1 << 17;
        const TRANSCENDENTAL = 1 << 18;
        const MUBUF = 1 << 19;
        const MTBUF = 1 << 20;
        const SMEM = 1 << 21;
        /// Images before gfx12.
        const MIMG = 1 << 22;
        const VIMAGE = 1 << 23;
        const VSAMPLE = 1 << 24;
        const EXPORT = 1 << 25;
        /// Flat, global and scratch.
        const FLAT = 1 << 26;
        const GLOBAL = 1 << 27;
        const SCRATCH = 1 << 28;
        const DS = 1 << 29;
        const LDSDIR = 1 << 30;
        const GWS = 1 << 31;
        const VM_COUNTER = 1 << 32;
        const EXPORT_COUNTER = 1 << 33;
        const LGKM_COUNTER = 1 << 34;
        const TENSOR_COUNTER = 1 << 35;
        const ASYNC_COUNTER = 1 << 36;
        const GATHER4 = 1 << 37;
        /// `op_sel` picks halves of operands that are not packed.
        const VOP3_OP_SEL = 1 << 38;
        const INTEGER_CLAMP = 1 << 39;
        const PACKED = 1 << 40;
        /// MFMA, and the moves to and from AGPRs.
        const MAI = 1 << 41;
        const DOT = 1 << 42;
        const WMMA = 1 << 43;
        const SWMMAC = 1 << 44;
        const ATOMIC_NO_RETURN = 1 << 45;
        const ATOMIC_RETURN = 1 << 46;
        const LOADS = 1 << 47;
        const STORES = 1 << 48;
        const BRANCH = 1 << 49;
        const CALL = 1 << 50;
        /// Control never reaches the next instruction.
        const STOPS = 1 << 51;
        const IMAGE = Flags::MIMG.bits() | Flags::VIMAGE.bits() | Flags::VSAMPLE.bits();
        const BUFFER = Flags::MUBUF.bits() | Flags::MTBUF.bits();
        const ATOMIC = Flags::ATOMIC_NO_RETURN.bits() | Flags::ATOMIC_RETURN.bits();
    }

    /// Registers that an opcode uses without naming them.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Implicit: u8 {
        const EXEC = 1 << 0;
        const VCC = 1 << 1;
        const SCC = 1 << 2;
        const M0 = 1 << 3;
        const MODE = 1 << 4;
        const FLAT_SCRATCH = 1 << 5;
    }

    /// Endings of a mnemonic that choose an encoding.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Suffixes: u8 {
        const NONE = 1 << 0;
        const E32 = 1 << 1;
        const E64 = 1 << 2;
        const SDWA = 1 << 3;
        const DPP = 1 << 4;
        const E64_DPP = 1 << 5;
    }
}

impl Suffixes {
    const TEXTS: [(&str, Suffixes); 5] = [
        ("_e32", Suffixes::E32),
        ("_e64", Suffixes::E64),
        ("_e64_dpp", Suffixes::E64_DPP),
        ("_dpp", Suffixes::DPP),
        ("_sdwa", Suffixes::SDWA),
    ];

    /// Splits a mnemonic as written into its name and its suffix.
    #[inline]
    pub fn split(word: &str) -> (&str, Suffixes) {
        let stripped = Suffixes::TEXTS.iter().find_map(|(text, suffix)| Some((word.strip_suffix(text)?, *suffix)));
        stripped.unwrap_or((word, Suffixes::NONE))
    }

    /// The text of the first suffix in the set, with its underscore.
    pub fn text(self) -> &'static str {
        Suffixes::TEXTS.iter().find(|(_, suffix)| self.contains(*suffix)).map_or("", |(text, _)| text)
    }
}

/// The part of the processor that runs an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// Scalar arithmetic, and program control.
    Scalar,
    ScalarMemory,
    Vector,
    /// MFMA, SMFMAC, WMMA and SWMMAC.
    Matrix,
    Lds,
    Buffer,
    Image,
    Flat,
    Global,
    Scratch,
    Export,
}
