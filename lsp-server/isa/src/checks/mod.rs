//! What the assembler demands of an instruction once an opcode takes its operands.
//!
//! The facts are those of `AMDGPUAsmParser::validateInstruction` in LLVM 22. To add a check, write it in the file of
//! its family, list it in `CHECKS`, and give it a failing and a passing line in `tests.rs`.

mod dual;
mod images;
mod matrices;
mod memory;
mod outdated;
mod policy;
mod registers;
mod scalars;
mod selectors;
mod subject;
#[cfg(test)]
mod tests;

use std::iter;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use amdhsa_schemas::instructions::Opcode;

pub(crate) use self::outdated::works_on_exec;
use self::subject::{Check, Needs, Subject};
use crate::fault::Verdict;
use crate::instruction::{Instruction, Value};
use crate::register::RegisterFile;
use crate::trial;

/// The first that fails is reported.
const CHECKS: &[Check] = &[
    scalars::LDS_DIRECT,
    scalars::LITERAL_ENCODING,
    scalars::ONE_LITERAL,
    scalars::CONSTANT_BUS,
    scalars::SHARED_CONSTANT_BUS,
    scalars::DPP_SECOND_SOURCE,
    scalars::RELATIVE_SOURCE,
    dual::ABSOLUTE_SOURCE,
    dual::RESULTS,
    dual::BANKS,
    selectors::HALVES,
    selectors::INTEGER_CLAMP,
    selectors::PERMLANE_OP_SEL,
    selectors::DOT_OP_SEL,
    selectors::PACKED_SCALAR,
    selectors::NEGATION,
    selectors::WIDE_DPP,
    selectors::ACCUMULATOR_SELECT,
    selectors::DIV_SCALE_ABS,
    images::D16,
    images::DIMENSION,
    images::TENSOR_R128,
    images::COMPONENTS,
    images::DATA_SIZE,
    images::ADDRESS_SIZE,
    images::RAY_SIZE,
    memory::OFFSET,
    memory::GDS,
    memory::STORE_TFE,
    memory::NULL_WAIT,
    memory::SCC_OFFSET,
    matrices::AGPR_SOURCE,
    matrices::CONSTANT_ACCUMULATOR,
    matrices::FORMAT_WIDTH,
    matrices::OVERLAP,
    matrices::BLGP_OR_NEG,
    policy::SCALE_OFFSET,
    policy::SCALAR_FLAGS,
    policy::ATOMIC_RETURN,
    policy::HINT,
    registers::AGPR_DATA,
    registers::EVEN_TUPLES,
    registers::EVEN_GWS_DATA,
];

/// The two bits that follow those of the checks.
const MAY_BE_OUTDATED: u64 = 1 << CHECKS.len();
const IS_KNOWN: u64 = 1 << (CHECKS.len() + 1);

/// Drops the candidates that reject the instruction. `text` is what its ranges refer to.
#[inline]
pub fn check(instruction: &Instruction, text: &str, verdict: &mut Verdict) {
    let applicable = applicable(instruction.opcode());
    if applicable & MAY_BE_OUTDATED != 0 {
        outdated::check(instruction, verdict);
    }
    let due = applicable & possible(instruction);
    if due == 0 {
        return;
    }
    trial::run(verdict, |trial| {
        let run = |check: &Check| (check.run)(&Subject { instruction, text, trial, kind: check.kind });
        let remaining = iter::successors(Some(due), |due| Some(due & due.wrapping_sub(1))).take_while(|due| *due != 0);
        remaining.map(|due| &CHECKS[due.trailing_zeros() as usize]).try_for_each(run)
    });
}

/// A bit for each check that applies to the opcode, worked out when it is first met.
#[inline]
fn applicable(opcode: Opcode) -> u64 {
    static KNOWN: LazyLock<Vec<AtomicU64>> = LazyLock::new(|| Opcode::all().map(|_| AtomicU64::new(0)).collect());
    let known = &KNOWN[opcode.index()];
    if known.load(Ordering::Relaxed) == 0 {
        let bits = CHECKS.iter().enumerate().map(|(index, check)| u64::from((check.applies)(opcode)) << index);
        let outdated = if outdated::applies(opcode) { MAY_BE_OUTDATED } else { 0 };
        known.store(IS_KNOWN | outdated | bits.sum::<u64>(), Ordering::Relaxed);
    }
    known.load(Ordering::Relaxed)
}

/// A bit for each check that finds among the operands what it needs in order to fail.
#[inline]
fn possible(instruction: &Instruction) -> u64 {
    let (mut possible, mut literals, mut bus_values) = (const { needing(Needs::Nothing) }, 0, 0);
    for operand in instruction.all_operands() {
        possible |= match operand.value {
            _ if operand.role.modifier().is_some() => const { needing(Needs::Modifier) },
            Value::Register(register) => match register.file {
                RegisterFile::Vgpr | RegisterFile::Agpr if register.count == 1 || register.first % 2 == 0 => 0,
                RegisterFile::Vgpr | RegisterFile::Agpr => const { needing(Needs::OddTuple) },
                RegisterFile::LdsDirect => const { needing(Needs::LdsDirect) },
                _ => {
                    bus_values += usize::from(operand.access.reads());
                    const { needing(Needs::Scalar) }
                }
            },
            _ => {
                literals += usize::from(scalars::may_be_literal(&operand));
                const { needing(Needs::Scalar) }
            }
        };
    }
    let by_literals = const { [0, needing(Needs::Literal), needing(Needs::Literal) | needing(Needs::TwoLiterals)] };
    let by_bus_values =
        const { [0, needing(Needs::BusValue), needing(Needs::BusValue) | needing(Needs::TwoBusValues)] };
    possible | by_literals[literals.min(2)] | by_bus_values[(bus_values + literals).min(2)]
}

const fn needing(needs: Needs) -> u64 {
    let (mut bits, mut index) = (0, 0);
    while index < CHECKS.len() {
        if CHECKS[index].needs as u8 == needs as u8 {
            bits |= 1 << index;
        }
        index += 1;
    }
    bits
}
