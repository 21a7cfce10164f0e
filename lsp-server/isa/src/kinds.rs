//! Sorts operands into the kinds that the tables' classes are made of.

use amdhsa_schemas::instructions::{Candidates, Class, Kinds};
use half::f16;

use crate::constant::Format;
use crate::register::{Register, RegisterFile};
use crate::register_set::RegisterSet;

const fn from_to(first: Kinds, last: Kinds) -> Kinds {
    Kinds::from_bits_retain((last.bits() - first.bits()) | last.bits())
}

pub const VGPRS: Kinds = from_to(Kinds::V1, Kinds::V32);
pub const AGPRS: Kinds = from_to(Kinds::A1, Kinds::A32);
pub const SGPRS: Kinds = from_to(Kinds::S1, Kinds::S16);
pub const TTMPS: Kinds = from_to(Kinds::T1, Kinds::T16);
pub const SPECIALS: Kinds = from_to(Kinds::VCC, Kinds::FLAT_SCRATCH_BASE_HI);
pub const REGISTERS: Kinds = from_to(Kinds::V1, Kinds::FLAT_SCRATCH_BASE_HI);
pub const INTEGERS: Kinds = from_to(Kinds::SMALL, Kinds::F64_BITS);
pub const FLOATS: Kinds = from_to(Kinds::FLOAT_INLINE, Kinds::FLOAT_64);
/// The numbers that are inline for no type.
pub const LITERALS: Kinds = from_to(Kinds::U8, Kinds::I64).union(from_to(Kinds::FLOAT_16, Kinds::FLOAT_64));

/// The kinds that registers of this file can have.
pub fn of_file(file: RegisterFile) -> Kinds {
    match file {
        RegisterFile::Vgpr => VGPRS,
        RegisterFile::Agpr => AGPRS,
        RegisterFile::Sgpr => SGPRS,
        RegisterFile::Ttmp => TTMPS,
        _ => SPECIALS,
    }
}

/// What a class takes with the wave sizes of these candidates.
pub fn taken_by(class: &Class, candidates: Candidates) -> Kinds {
    let of_wave = |kinds: Kinds, wave: Candidates| if candidates.intersects(wave) { kinds } else { Kinds::empty() };
    of_wave(class.wave64, Candidates::WAVE64) | of_wave(class.wave32, Candidates::WAVE32)
}

/// The kinds of a number in `lit()`, which is never inline.
pub(crate) fn of_literal(kinds: Kinds) -> Kinds {
    let inline_16 = Kinds::SMALL_NEGATIVE_16 | Kinds::F16_BITS | Kinds::BF16_BITS;
    let substitutes = [
        (Kinds::SMALL, Kinds::U8),
        (inline_16, Kinds::U16),
        (Kinds::SMALL_NEGATIVE | Kinds::F16_BITS_SIGNED | Kinds::BF16_BITS_SIGNED, Kinds::I16),
        (Kinds::SMALL_NEGATIVE_32 | Kinds::F32_BITS, Kinds::U32),
        (Kinds::F32_BITS_SIGNED, Kinds::I32),
        (Kinds::F64_BITS, Kinds::I64),
        (from_to(Kinds::FLOAT_INLINE, Kinds::FLOAT_INLINE_BF16), Kinds::FLOAT_16),
    ];
    substitutes.iter().find(|(inline, _)| inline.intersects(kinds)).map_or(kinds, |(_, literal)| *literal)
}

/// Every register that an operand of these kinds could name.
pub(crate) fn registers_among(kinds: Kinds) -> RegisterSet {
    let files = RegisterFile::ALL.into_iter().filter(|file| kinds.intersects(of_file(*file)));
    files.fold(RegisterSet::EMPTY, |set, file| set | RegisterSet::of_file(file))
}

/// It is empty for a register that no instruction takes.
#[inline]
pub fn of_register(register: Register) -> Kinds {
    const NO: Kinds = Kinds::empty();
    const fn by_width(widths: &[usize], first: Kinds) -> [Kinds; 33] {
        let (mut kinds, mut at) = ([NO; 33], 0);
        while at < widths.len() {
            kinds[widths[at]] = Kinds::from_bits_retain(first.bits() << at);
            at += 1;
        }
        kinds
    }
    static BY_FILE_AND_WIDTH: [[Kinds; 33]; 4] = [
        by_width(&[2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 16, 32], Kinds::V2),
        by_width(&[1, 2, 3, 4, 5, 6, 8, 16, 32], Kinds::A1),
        by_width(&[1, 2, 3, 4, 8, 16], Kinds::S1),
        by_width(&[1, 2, 4, 8, 16], Kinds::T1),
    ];
    let Register { file, first, count, half } = register;
    match (file, half) {
        (RegisterFile::Vgpr, None) if count == 1 => [Kinds::V1, Kinds::V1_HIGH][usize::from(first >= 128)],
        (RegisterFile::Vgpr, Some(_)) => [Kinds::HALF, Kinds::HALF_HIGH][usize::from(first >= 128)],
        (_, Some(_)) => NO,
        _ => match BY_FILE_AND_WIDTH.get(file as usize) {
            Some(by_width) => by_width.get(usize::from(count)).copied().unwrap_or(NO),
            None => of_special(register),
        },
    }
}

/// The fewest registers of a numbered file that these kinds allow, or 0.
#[inline]
pub(crate) fn narrowest(file: RegisterFile, taken: Kinds) -> u8 {
    (1..=32).find(|count| of_register(Register::new(file, 0, *count)).intersects(taken)).unwrap_or(0)
}

fn of_special(register: Register) -> Kinds {
    use RegisterFile::*;
    let part = |whole: Kinds, low: Kinds, high: Kinds| match (register.count, register.first) {
        (2, 0) => whole,
        (1, 0) => low,
        (1, 1) => high,
        _ => Kinds::empty(),
    };
    match register.file {
        Vcc => part(Kinds::VCC, Kinds::VCC_LO, Kinds::VCC_HI),
        Exec => part(Kinds::EXEC, Kinds::EXEC_LO, Kinds::EXEC_HI),
        FlatScratch => part(Kinds::FLAT_SCRATCH, Kinds::FLAT_SCRATCH_HALF, Kinds::FLAT_SCRATCH_HALF),
        XnackMask => part(Kinds::XNACK_MASK, Kinds::XNACK_MASK_HALF, Kinds::XNACK_MASK_HALF),
        Tba | Tma => part(Kinds::TRAP_BASE, Kinds::TRAP_BASE_HALF, Kinds::TRAP_BASE_HALF),
        FlatScratchBase => part(Kinds::empty(), Kinds::FLAT_SCRATCH_BASE_LO, Kinds::FLAT_SCRATCH_BASE_HI),
        M0 => Kinds::M0,
        Null => Kinds::NULL,
        Scc => Kinds::SCC,
        Vccz | Execz => Kinds::IS_ZERO,
        LdsDirect => Kinds::LDS_DIRECT,
        SharedBase | SharedLimit | PrivateBase | PrivateLimit => Kinds::APERTURE,
        PopsExitingWaveId => Kinds::POPS_WAVE_ID,
        Vgpr | Agpr | Sgpr | Ttmp | Mode | Pc => Kinds::empty(),
    }
}

#[inline]
pub fn of_integer(integer: i64, candidates: Candidates) -> Kinds {
    match integer {
        0..=64 => Kinds::SMALL,
        65..=255 => Kinds::U8,
        256..0x3000 => Kinds::U16,
        -16..0 => Kinds::SMALL_NEGATIVE,
        _ => of_large_integer(integer, candidates),
    }
}

fn of_large_integer(integer: i64, candidates: Candidates) -> Kinds {
    let is_inline = |format: Format, bits: u64| format.inline_code(bits, candidates.preferred()).is_some();
    // 2.0 has the same bits in both short formats, and so has two kinds.
    let short = |as_f16: Kinds, as_bf16: Kinds, neither: Kinds| {
        let mut kinds = Kinds::empty();
        kinds.set(as_f16, is_inline(Format::F16, u64::from(integer as u16)));
        kinds.set(as_bf16, is_inline(Format::Bf16, u64::from(integer as u16)));
        if kinds.is_empty() { neither } else { kinds }
    };
    let is_f32 = || is_inline(Format::F32, u64::from(integer as u32));
    match integer {
        0xfff0..=0xffff => Kinds::SMALL_NEGATIVE_16,
        0xffff_fff0..=0xffff_ffff => Kinds::SMALL_NEGATIVE_32,
        0..=0xffff => short(Kinds::F16_BITS, Kinds::BF16_BITS, Kinds::U16),
        -0x8000..0 => short(Kinds::F16_BITS_SIGNED, Kinds::BF16_BITS_SIGNED, Kinds::I16),
        0x10000..=0xffff_ffff => [Kinds::U32, Kinds::F32_BITS][usize::from(is_f32())],
        -0x8000_0000..-0x8000 => [Kinds::I32, Kinds::F32_BITS_SIGNED][usize::from(is_f32())],
        _ if is_inline(Format::F64, integer as u64) => Kinds::F64_BITS,
        _ => Kinds::I64,
    }
}

pub fn of_float(float: f64, candidates: Candidates) -> Kinds {
    let is_inline = |format: Format| format.inline_code(format.bits_of(float), candidates.preferred()).is_some();
    // A format holds a float unless it overflows, or underflows and loses bits.
    let (short, single) = (f16::from_f64(float), float as f32);
    if float.to_bits() == 0 || is_inline(Format::F64) {
        Kinds::FLOAT_INLINE
    } else if is_inline(Format::F32) {
        Kinds::FLOAT_INLINE_32
    } else if is_inline(Format::F16) {
        Kinds::FLOAT_INLINE_16
    } else if is_inline(Format::Bf16) {
        Kinds::FLOAT_INLINE_BF16
    } else if short.is_normal() || short.to_f64() == float {
        Kinds::FLOAT_16
    } else if single.is_normal() || f64::from(single) == float {
        Kinds::FLOAT_32
    } else {
        Kinds::FLOAT_64
    }
}
