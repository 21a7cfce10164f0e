//! Registers and their names.

use std::fmt;
use std::ops::Range;

use amdhsa_schemas::instructions::{Candidates, features};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RegisterFile {
    Vgpr,
    Agpr,
    Sgpr,
    Ttmp,
    Vcc,
    Exec,
    FlatScratch,
    XnackMask,
    Tba,
    Tma,
    FlatScratchBase,
    M0,
    Scc,
    /// The `MODE` register, which no operand names.
    Mode,
    Null,
    Vccz,
    Execz,
    LdsDirect,
    SharedBase,
    SharedLimit,
    PrivateBase,
    PrivateLimit,
    PopsExitingWaveId,
    Pc,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Half {
    Low,
    High,
}

/// Neighbouring registers of 32 bits. A special register is a small file: `vcc_hi` is register 1 of `Vcc`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register {
    pub file: RegisterFile,
    pub first: u16,
    pub count: u8,
    /// Set for `v0.l` and `v0.h`.
    pub half: Option<Half>,
}

/// The special registers, by the names that LLVM prints. A name with `src_` may also be written without.
pub const SPECIAL_REGISTERS: [(&str, Register); 32] = {
    use RegisterFile::*;
    [
        ("vcc", Register::new(Vcc, 0, 2)),
        ("vcc_lo", Register::new(Vcc, 0, 1)),
        ("vcc_hi", Register::new(Vcc, 1, 1)),
        ("exec", Register::new(Exec, 0, 2)),
        ("exec_lo", Register::new(Exec, 0, 1)),
        ("exec_hi", Register::new(Exec, 1, 1)),
        ("m0", Register::new(M0, 0, 1)),
        ("null", Register::new(Null, 0, 1)),
        ("src_scc", Register::new(Scc, 0, 1)),
        ("flat_scratch", Register::new(FlatScratch, 0, 2)),
        ("flat_scratch_lo", Register::new(FlatScratch, 0, 1)),
        ("flat_scratch_hi", Register::new(FlatScratch, 1, 1)),
        ("xnack_mask", Register::new(XnackMask, 0, 2)),
        ("xnack_mask_lo", Register::new(XnackMask, 0, 1)),
        ("xnack_mask_hi", Register::new(XnackMask, 1, 1)),
        ("tba", Register::new(Tba, 0, 2)),
        ("tba_lo", Register::new(Tba, 0, 1)),
        ("tba_hi", Register::new(Tba, 1, 1)),
        ("tma", Register::new(Tma, 0, 2)),
        ("tma_lo", Register::new(Tma, 0, 1)),
        ("tma_hi", Register::new(Tma, 1, 1)),
        ("src_flat_scratch_base_lo", Register::new(FlatScratchBase, 0, 1)),
        ("src_flat_scratch_base_hi", Register::new(FlatScratchBase, 1, 1)),
        ("src_vccz", Register::new(Vccz, 0, 1)),
        ("src_execz", Register::new(Execz, 0, 1)),
        ("src_lds_direct", Register::new(LdsDirect, 0, 1)),
        ("src_shared_base", Register::new(SharedBase, 0, 1)),
        ("src_shared_limit", Register::new(SharedLimit, 0, 1)),
        ("src_private_base", Register::new(PrivateBase, 0, 1)),
        ("src_private_limit", Register::new(PrivateLimit, 0, 1)),
        ("src_pops_exiting_wave_id", Register::new(PopsExitingWaveId, 0, 1)),
        ("pc", Register::new(Pc, 0, 1)),
    ]
};

impl RegisterFile {
    pub(crate) const ALL: [RegisterFile; 24] = {
        use RegisterFile::*;
        [
            Vgpr,
            Agpr,
            Sgpr,
            Ttmp,
            Vcc,
            Exec,
            FlatScratch,
            XnackMask,
            Tba,
            Tma,
            FlatScratchBase,
            M0,
            Scc,
            Mode,
            Null,
            Vccz,
            Execz,
            LdsDirect,
            SharedBase,
            SharedLimit,
            PrivateBase,
            PrivateLimit,
            PopsExitingWaveId,
            Pc,
        ]
    };

    /// `v`, `a`, `s` or `ttmp`, if its registers have numbers.
    pub fn prefix(self) -> Option<&'static str> {
        ["v", "a", "s", "ttmp"].get(self as usize).copied()
    }

    /// Its registers in a message.
    pub fn plural(self) -> &'static str {
        ["VGPRs", "AGPRs", "SGPRs", "trap registers"].get(self as usize).unwrap_or(&"special registers")
    }

    /// Whether it holds a value for each lane.
    #[inline]
    pub fn is_vector(self) -> bool {
        matches!(self, RegisterFile::Vgpr | RegisterFile::Agpr)
    }

    /// Its places in a `RegisterSet`. There are none for what holds no state, such as `null`.
    #[inline]
    pub const fn places(self) -> Range<usize> {
        const PAIRS: usize = 640;
        const SINGLES: usize = PAIRS + 2 * (RegisterFile::M0 as usize - RegisterFile::Vcc as usize);
        match self {
            Self::Vgpr => 0..256,
            Self::Agpr => 256..512,
            Self::Sgpr => 512..624,
            Self::Ttmp => 624..PAIRS,
            Self::Vcc
            | Self::Exec
            | Self::FlatScratch
            | Self::XnackMask
            | Self::Tba
            | Self::Tma
            | Self::FlatScratchBase => {
                let start = PAIRS + 2 * (self as usize - Self::Vcc as usize);
                start..start + 2
            }
            Self::M0 | Self::Scc | Self::Mode => {
                let start = SINGLES + (self as usize - Self::M0 as usize);
                start..start + 1
            }
            _ => 0..0,
        }
    }
}

impl Register {
    pub const VCC: Register = Register::new(RegisterFile::Vcc, 0, 2);
    pub const EXEC: Register = Register::new(RegisterFile::Exec, 0, 2);
    pub const M0: Register = Register::new(RegisterFile::M0, 0, 1);
    pub const SCC: Register = Register::new(RegisterFile::Scc, 0, 1);
    pub const MODE: Register = Register::new(RegisterFile::Mode, 0, 1);
    pub const NULL: Register = Register::new(RegisterFile::Null, 0, 1);
    pub const FLAT_SCRATCH: Register = Register::new(RegisterFile::FlatScratch, 0, 2);

    #[inline]
    pub const fn new(file: RegisterFile, first: u16, count: u8) -> Register {
        Register { file, first, count, half: None }
    }

    /// Their numbers in their file.
    #[inline]
    pub fn numbers(self) -> Range<u16> {
        self.first..self.first.saturating_add(self.count.into())
    }

    /// Their places in a `RegisterSet`, which also suit as indices of an array of `RegisterSet::CAPACITY`.
    #[inline]
    pub fn places(self) -> Range<usize> {
        let file = self.file.places();
        let start = (file.start + usize::from(self.first)).min(file.end);
        start..(start + usize::from(self.count)).min(file.end)
    }

    /// The one register at this place of a `RegisterSet`.
    pub fn at(place: usize) -> Option<Register> {
        let file = RegisterFile::ALL.into_iter().find(|file| file.places().contains(&place))?;
        Some(Register::new(file, (place - file.places().start) as u16, 1))
    }

    /// The processors that have it, if it is well formed.
    pub fn candidates(self) -> Candidates {
        use RegisterFile::*;
        match (self.file, self.numbers().end) {
            (Vgpr, 257..) if self.first < 256 => const { Candidates::since(12, 5) },
            (Vgpr | Agpr, 257..) | (Sgpr, 107..) | (Ttmp, 17..) => Candidates::NONE,
            (Sgpr, 105..) => features::REGISTER_S104,
            (Sgpr, 103..) => features::REGISTER_S102,
            (Ttmp, 13..) => features::REGISTER_TTMP12,
            (FlatScratch, _) => features::REGISTER_FLAT_SCRATCH,
            (FlatScratchBase, _) => features::REGISTER_FLAT_SCRATCH_BASE,
            (XnackMask, _) => features::REGISTER_XNACK_MASK,
            (Tba | Tma, _) => features::REGISTER_TRAP_BASE,
            (Null, _) => features::REGISTER_NULL,
            (Vccz | Execz, _) => features::REGISTER_VCCZ,
            (SharedBase | SharedLimit | PrivateBase | PrivateLimit, _) => features::REGISTER_APERTURES,
            (PopsExitingWaveId, _) => features::REGISTER_POPS_WAVE_ID,
            _ => Candidates::ALL,
        }
    }

    /// What its first number must be a multiple of, on every processor.
    #[inline(always)]
    pub fn alignment(self) -> u16 {
        match (self.file, self.count) {
            (RegisterFile::Sgpr | RegisterFile::Ttmp, 2) => 2,
            (RegisterFile::Sgpr | RegisterFile::Ttmp, 3..) => 4,
            _ => 1,
        }
    }

    #[inline(always)]
    pub fn is_aligned(self) -> bool {
        self.first & (self.alignment() - 1) == 0
    }

    /// Appends its name as LLVM prints it, but `scc` without its `src_`.
    pub(crate) fn print(self, text: &mut String) {
        let Some(prefix) = self.file.prefix() else {
            let name =
                SPECIAL_REGISTERS.iter().find(|(_, register)| *register == self).map_or("mode", |(name, _)| name);
            return *text += if self == Register::SCC { "scc" } else { name };
        };
        let (mut first, mut last) = (itoa::Buffer::new(), itoa::Buffer::new());
        let first = first.format(self.first);
        match (self.count, self.half) {
            (1, None) => text.extend([prefix, first]),
            (_, Some(half)) => text.extend([prefix, first, if half == Half::Low { ".l" } else { ".h" }]),
            _ => text.extend([prefix, "[", first, ":", last.format(self.numbers().end.saturating_sub(1)), "]"]),
        }
    }

    /// Whether they share a register, whichever halves they name.
    #[inline]
    pub fn overlaps(self, other: Register) -> bool {
        self.file == other.file && self.first < other.numbers().end && other.first < self.numbers().end
    }
}

impl fmt::Display for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.print(&mut text);
        formatter.write_str(&text)
    }
}

impl fmt::Debug for Register {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
