//! Writes the instructions that load a new kernel's arguments into SGPRs.

use std::fmt::Write;
use std::ops::Range;

use amdhsa_schemas::{Feature, Processor};

use super::entry::ArgumentEntry;
use crate::model::descriptor::Register;

/// The SGPRs that arguments may fill. Every processor has this many beside the reserved ones.
const SGPR_BUDGET: u64 = 88;
const WIDEST_LOAD: u64 = 16;

pub(super) struct Prologue {
    /// Whole lines of assembly.
    pub text: String,
    pub next_free_sgpr: u64,
}

/// One load of whole dwords, and the arguments that it brings in.
struct Load {
    dwords: Range<u64>,
    comment: String,
}

/// Loads each argument by itself, so that a later change of layout can move each load.
/// The kernarg pointer is in `s[0:1]`.
pub(super) fn write(arguments: &[ArgumentEntry], processor: &Processor, first_sgpr: u64) -> Prologue {
    let mut text = String::new();
    if processor.has(Feature::ReplayMode) {
        text.push_str(
            "  s_setreg_imm32_b32 hwreg(HW_REG_WAVE_MODE, 25, 1), 1 ; replay mode, as the compiler sets it\n",
        );
    }
    let mut next_free_sgpr = first_sgpr;
    for Load { dwords, comment } in plan(arguments) {
        let count = dwords.end - dwords.start;
        let first = next_free_sgpr.next_multiple_of(count.min(4));
        if first + count > SGPR_BUDGET {
            let offset = 4 * dwords.start;
            _ = writeln!(text, "  ; No SGPRs are left for the arguments from byte {offset} on.");
            break;
        }
        next_free_sgpr = first + count;
        // gfx6 and gfx7 count the offset in dwords.
        let offset = 4 * dwords.start / u64::from(processor.hardware.scalar_offset_unit);
        let destination = Register::Sgprs(first..next_free_sgpr);
        let load = format!("{} {destination}, s[0:1], {offset:#x}", mnemonic(processor, count));
        _ = writeln!(text, "  {load:<40} ; {comment}");
    }
    if next_free_sgpr > first_sgpr {
        let wait = if processor.major() < 12 { "s_waitcnt lgkmcnt(0)" } else { "s_wait_kmcnt 0" };
        _ = writeln!(text, "  {wait}");
    }
    Prologue { text, next_free_sgpr }
}

fn plan(arguments: &[ArgumentEntry]) -> Vec<Load> {
    let mut loads: Vec<Load> = Vec::new();
    for (index, argument) in arguments.iter().enumerate() {
        let mut name = (argument.name.clone()).unwrap_or_else(|| format!("argument {index}"));
        let first_bit = argument.offset % 4 * 8;
        if first_bit > 0 || argument.size < 4 {
            _ = write!(name, " in bits {first_bit} to {}", first_bit + argument.size * 8 - 1);
        }
        let mut next = argument.offset / 4;
        if let Some(shared) = loads.last_mut().filter(|load| load.dwords.contains(&next)) {
            _ = write!(shared.comment, ", {name}");
            next = shared.dwords.end;
        }
        let end = argument.end().div_ceil(4);
        while next < end {
            let count = (1 << (end - next).ilog2()).min(WIDEST_LOAD);
            let continued = if 4 * next > argument.offset { ", continued" } else { "" };
            loads.push(Load { dwords: next..next + count, comment: format!("{name}{continued}") });
            next += count;
        }
    }
    loads
}

fn mnemonic(processor: &Processor, dwords: u64) -> String {
    match dwords {
        _ if processor.major() >= 11 => format!("s_load_b{}", 32 * dwords),
        1 => "s_load_dword".to_owned(),
        _ => format!("s_load_dwordx{dwords}"),
    }
}
