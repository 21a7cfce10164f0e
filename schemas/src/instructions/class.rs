//! What may stand in the place of an operand.

use std::ops::RangeInclusive;

use bitflags::bitflags;

macro_rules! kinds {
    ($($(#[$($doc:tt)*])* $name:ident),* $(,)?) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }

        bitflags! {
            /// Kinds of operand. No class tells two operands of one kind apart, so to match an operand is to test a
            /// bit. The generator asks LLVM about one sample of each kind.
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub struct Kinds: u128 {
                $($(#[$($doc)*])* const $name = 1 << Bit::$name as u32;)*
            }
        }
    };
}

kinds! {
    /// One of `v0` to `v127`.
    V1,
    /// One of `v128` to `v255`.
    V1_HIGH,
    /// A half of one of `v0` to `v127`.
    HALF,
    HALF_HIGH,
    V2, V3, V4, V5, V6, V7, V8, V9, V10, V11, V12, V16, V32,
    A1, A2, A3, A4, A5, A6, A8, A16, A32,
    S1, S2, S3, S4, S8, S16,
    T1, T2, T4, T8, T16,
    VCC, VCC_LO, VCC_HI, EXEC, EXEC_LO, EXEC_HI, M0, NULL,
    FLAT_SCRATCH, FLAT_SCRATCH_HALF, XNACK_MASK, XNACK_MASK_HALF,
    /// `tba` or `tma`.
    TRAP_BASE,
    TRAP_BASE_HALF,
    SCC,
    /// `vccz` or `execz`.
    IS_ZERO,
    LDS_DIRECT,
    /// `shared_base` and the like.
    APERTURE,
    POPS_WAVE_ID, FLAT_SCRATCH_BASE_LO, FLAT_SCRATCH_BASE_HI,
    OFF,
    /// An expression that waits for a symbol, and so becomes a relocation.
    SYMBOL,
    /// 0 to 64.
    SMALL,
    /// -16 to -1.
    SMALL_NEGATIVE,
    /// The integers that no other kind holds, by the first type that they fit.
    U8, U16, I16, U32, I32, I64,
    /// -16 to -1, cut to 16 or 32 bits.
    SMALL_NEGATIVE_16, SMALL_NEGATIVE_32,
    /// The bits of an inline float, as an unsigned or as a negative integer.
    F16_BITS, F16_BITS_SIGNED, BF16_BITS, BF16_BITS_SIGNED, F32_BITS, F32_BITS_SIGNED, F64_BITS,
    /// A float that is inline in every format.
    FLOAT_INLINE,
    /// A float that rounds to an inline one in 32 bits, in 16 bits, or only as a bfloat16.
    FLOAT_INLINE_32, FLOAT_INLINE_16, FLOAT_INLINE_BF16,
    /// The other floats, by the first format whose range holds them.
    FLOAT_16, FLOAT_32, FLOAT_64,
    /// A modifier or a symbolic operand, which its role tells from the others.
    SETTING,
    /// A cache policy that makes an atomic return its old value.
    RETURNING_POLICY,
}

/// How an operand reads the bits of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    /// A register, or a field of the instruction word, which is never a literal.
    None,
    I16,
    F16,
    Bf16,
    I32,
    F32,
    I64,
    F64,
    PackedI16,
    PackedF16,
    PackedBf16,
    /// Two halves, for which no constant is inline.
    PackedF16Literal,
    /// Two floats or integers of 32 bits.
    Packed32,
    /// A constant that always follows the instruction, as in `v_fmaak_f32`.
    Literal16,
    Literal32,
    Literal64,
}

/// The modifiers that may be written around a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceSyntax {
    Plain,
    /// `-x`, `|x|`, `neg(x)` and `abs(x)`.
    Float,
    /// `sext(x)`.
    Integer,
}

/// One of the assembler's classes of operands.
#[derive(Debug, PartialEq, Eq)]
pub struct Class {
    pub wave64: Kinds,
    /// Differs from `wave64` where the operand has a bit for each lane.
    pub wave32: Kinds,
    /// What it takes with a modifier around it.
    pub modified: Kinds,
    pub syntax: SourceSyntax,
    /// The values of a modifier or of a plain field that the assembler accepts.
    pub range: RangeInclusive<i64>,
}

impl Class {
    /// What it takes with either wave size.
    #[inline]
    pub fn kinds(&self) -> Kinds {
        self.wave64.union(self.wave32)
    }

    /// Whether it has a bit for each lane, so that its width depends on the wave size.
    pub fn is_lane_mask(&self) -> bool {
        self.wave64 != self.wave32
    }
}
