//! Limits on the sources that are not vector registers: literals, the constant bus and `lds_direct`.

use amdhsa_schemas::instructions::{Candidates, Flags, Implicit, NumberType, Opcode, Role, Slot, features};
use smallvec::SmallVec;

use super::subject::{Check, Needs, Subject, is_named};
use crate::constant::{Constant, is_own_literal};
use crate::fault::FaultKind;
use crate::instruction::{Operand, SourceModifiers, Value};
use crate::register::{Register, RegisterFile};
use crate::trial::Outcome;

const VECTOR_ALU: Flags =
    Flags::VOP1.union(Flags::VOP2).union(Flags::VOPC).union(Flags::VOP3).union(Flags::VOP3P).union(Flags::SDWA);

pub(super) fn is_scalar(register: Register) -> bool {
    !register.file.is_vector() && register.file != RegisterFile::LdsDirect
}

pub(super) fn is_number(value: Value) -> bool {
    matches!(value, Value::Integer(_) | Value::Float(_) | Value::UnknownNumber)
}

/// A quick guess, which errs towards yes.
#[inline]
pub(super) fn may_be_literal(operand: &Operand) -> bool {
    let is_usual = match operand.value {
        Value::Integer(integer) => (-16..=64).contains(&integer),
        Value::Float(float) => matches!(float.abs(), 0.5 | 1.0 | 2.0 | 4.0),
        _ => false,
    };
    let is_never_inline = is_own_literal(operand.slot) || operand.slot.number_type == NumberType::PackedF16Literal;
    !is_usual || is_never_inline || !operand.modifiers.is_empty()
}

/// Whether a source is a number that does not fit inline. One that `lit(…)` merely forces does not count.
#[inline]
fn literal(subject: &Subject<'_>, operand: &Operand) -> Option<Constant> {
    let mut plain = *operand;
    plain.modifiers -= SourceModifiers::LIT | SourceModifiers::LIT64;
    subject.instruction.constant(&plain).filter(|constant| !matches!(constant, Constant::Inline(_)))
}

fn is_wide(slot: &Slot) -> bool {
    matches!(slot.number_type, NumberType::I64 | NumberType::F64 | NumberType::Literal64)
}

fn is_relocation(operand: &Operand) -> bool {
    operand.value == Value::Symbol && operand.slot.number_type != NumberType::None
}

pub(super) const LDS_DIRECT: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(VECTOR_ALU),
    needs: Needs::LdsDirect,
    run: |subject| {
        const WITH_LDS_DIRECT: Candidates = Candidates::before(11, 0).without(features::VGPR_ALIGN2);
        let is_direct = |source: &Operand| source.value.register().is_some_and(|it| it.file == RegisterFile::LdsDirect);
        let Some(source) = subject.sources().filter(is_direct).last() else { return Ok(()) };
        let name = subject.name();
        if !subject.is_on(WITH_LDS_DIRECT) {
            subject.fail(&source, || format!("{} has no `lds_direct`", subject.processors()))
        } else if subject.instruction.is(Flags::SDWA) {
            subject.fail(&source, || "`lds_direct` cannot be used with SDWA".to_owned())
        } else if name.contains("rev_") && !name.contains("bfrev") {
            subject.fail(&source, || format!("`{name}` swaps its sources, and so cannot take `lds_direct`"))
        } else if source.role != Role::Src0 {
            subject.fail(&source, || "`lds_direct` can only be the first source".to_owned())
        } else {
            Ok(())
        }
    },
};

pub(super) const LITERAL_ENCODING: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(Flags::VOP3 | Flags::VOP3P) && !opcode.slots().iter().any(is_own_literal),
    needs: Needs::Literal,
    run: |subject| {
        for source in subject.sources().filter(|source| is_relocation(source) || literal(subject, source).is_some()) {
            if !subject.is_on(features::VOP3_LITERAL) {
                return subject.fail(&source, || {
                    format!(
                        "{} needs a literal, which {} allows only as the first source of a 32-bit encoding; \
                         move it to a register, or use -16 to 64, ±0.5, ±1.0, ±2.0 or ±4.0",
                        subject.shown(&source),
                        subject.processors()
                    )
                });
            }
            // A literal of 32 bits is the high half of a double.
            let fits = |it: i64| {
                (-1 << 31..1 << 32).contains(&it) || (source.slot.number_type == NumberType::F64 && it as u32 == 0)
            };
            if source.value.integer().is_some_and(|integer| !fits(integer)) {
                let needs = "needs a literal of 64 bits, which only a 32-bit encoding can have";
                return subject.fail(&source, || format!("{} {needs}", subject.shown(&source)));
            }
        }
        Ok(())
    },
};

pub(super) const ONE_LITERAL: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| opcode.slots().iter().filter(|slot| slot.number_type != NumberType::None).count() > 1,
    needs: Needs::TwoLiterals,
    run: |subject| {
        let counted = subject.instruction.operands().filter(|it| it.role.is_source() || is_own_literal(it.slot));
        let mut literals = counted.filter(|it| is_relocation(it) || literal(subject, it).is_some());
        let Some(first) = literals.next() else { return Ok(()) };
        let is_same = |other: &Operand| {
            !is_relocation(other)
                && (other.value == first.value || identity(subject, other) == identity(subject, &first))
        };
        let Some(second) = literals.find(|other| !is_same(other)) else { return Ok(()) };
        subject.fail(&second, || {
            let (first, second) = (subject.shown(&first), subject.shown(&second));
            format!("{second} needs a second literal after {first}, and an instruction has room for one; move one to a register")
        })
    },
};

/// What tells two literals apart. A vector instruction compares integers as written, so that -100 is not 0xffffff9c.
fn identity(subject: &Subject<'_>, operand: &Operand) -> Option<i64> {
    let is_as_written = !subject.instruction.is(Flags::SALU) && !is_wide(operand.slot) && operand.modifiers.is_empty();
    Some(match (operand.value, literal(subject, operand)?) {
        (Value::Integer(integer), _) if is_as_written => integer,
        (_, Constant::Literal(bits)) => bits.into(),
        (_, Constant::Literal64(bits)) if bits as u32 == 0 => (bits >> 32) as i64,
        (_, Constant::Literal64(bits)) => bits as i64,
        (_, Constant::Inline(_)) => return None,
    })
}

/// The scalar register that an opcode reads over the constant bus whether it names it or not.
fn implied_scalar(opcode: Opcode) -> Option<Register> {
    let names_vcc =
        !opcode.is(Flags::VOP3 | Flags::VOPD3) && opcode.slot(Role::Src2).is_some_and(|it| it.class().is_lane_mask());
    if opcode.implicit_reads().contains(Implicit::VCC) || names_vcc {
        Some(Register::VCC)
    } else if opcode.implicit_reads().contains(Implicit::M0) {
        Some(Register::M0)
    } else {
        None
    }
}

pub(super) const CONSTANT_BUS: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| opcode.is(VECTOR_ALU | Flags::VOPD) && implied_scalar(opcode).is_none(),
    needs: Needs::TwoBusValues,
    run: constant_bus,
};

/// Where a register that the opcode implies takes one place on the bus.
pub(super) const SHARED_CONSTANT_BUS: Check = Check {
    kind: FaultKind::Restriction,
    applies: |opcode| opcode.is(VECTOR_ALU | Flags::VOPD) && implied_scalar(opcode).is_some(),
    needs: Needs::BusValue,
    run: constant_bus,
};

/// One value that goes over the constant bus.
#[derive(Clone, Copy, PartialEq)]
enum BusValue {
    Register(Register),
    /// One literal counts twice if it is read with two widths.
    Literal {
        is_wide: bool,
    },
}

fn constant_bus(subject: &Subject<'_>) -> Outcome {
    let (instruction, opcode) = (subject.instruction, subject.instruction.opcode());
    let mut values: SmallVec<[(BusValue, Option<Operand>); 4]> = SmallVec::new();
    let implied = implied_scalar(opcode);
    values.extend(implied.map(|register| (BusValue::Register(register), None)));
    for operand in instruction.operands() {
        let is_forced = operand.modifiers.intersects(SourceModifiers::LIT | SourceModifiers::LIT64);
        let value = match operand.value {
            _ if is_own_literal(operand.slot) => BusValue::Literal { is_wide: false },
            _ if !operand.role.is_source() => continue,
            // This is the implied one, in either wave size.
            _ if operand.role == Role::Src2 && !opcode.is(Flags::VOP3 | Flags::VOPD3) => continue,
            Value::Register(register) if is_scalar(register) && register != Register::NULL => {
                BusValue::Register(register)
            }
            _ if is_forced || is_relocation(&operand) || literal(subject, &operand).is_some() => {
                BusValue::Literal { is_wide: is_wide(operand.slot) }
            }
            _ => continue,
        };
        if values.iter().all(|(earlier, _)| *earlier != value) {
            values.push((value, Some(operand)));
        }
    }
    if values.len() < 2 {
        return Ok(());
    }
    let is_right_shift = matches!(subject.name(), "v_lshrrev_b64" | "v_ashrrev_i64");
    let is_long_shift = !opcode.is(Flags::DPP)
        && (subject.name() == "v_lshlrev_b64"
            || (is_right_shift && subject.is_on(const { Candidates::before(12, 5) })));
    let limit = if subject.is_on(const { Candidates::since(10, 0) }) && !is_long_shift { 2 } else { 1 };
    let selects_by_m0 = is_named(opcode, &["v_writelane"]) && instruction.register(Role::Src1) == Some(Register::M0);
    let Some((_, Some(excess))) = values.get(limit).filter(|_| !selects_by_m0) else { return Ok(()) };
    subject.fail(excess, || {
        let show = |(_, operand): &(BusValue, Option<Operand>)| match operand {
            Some(operand) => subject.shown(operand),
            None => format!("`{}`", implied.unwrap_or(Register::VCC)),
        };
        let earlier: Vec<String> = values[..limit].iter().map(show).collect();
        let who = if is_long_shift {
            "a 64-bit shift".to_owned()
        } else {
            format!("a vector instruction on {}", subject.processors())
        };
        let most = if limit == 1 { "one SGPR or literal" } else { "two SGPRs or literals" };
        format!(
            "{who} can read only {most} (the constant bus), and this one already reads {}; copy {} to a VGPR first",
            earlier.join(" and "),
            subject.shown(excess)
        )
    })
}

/// Fails if a source is known not to be a vector register.
fn require_vgpr(subject: &Subject<'_>, role: Role, processors: Candidates, why: &str) -> Outcome {
    match subject.instruction.operand(role) {
        Some(source)
            if (source.value.register().is_some_and(is_scalar) || is_number(source.value))
                && subject.is_on(processors) =>
        {
            subject.fail(&source, || format!("{} must be a VGPR: {why}", subject.shown(&source)))
        }
        _ => Ok(()),
    }
}

pub(super) const DPP_SECOND_SOURCE: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(Flags::DPP),
    needs: Needs::Scalar,
    run: |subject| {
        let why = "before gfx1150, DPP takes no SGPR or constant as its second source";
        require_vgpr(subject, Role::Src1, Candidates::ALL - features::DPP_SRC1_SGPR, why)
    },
};

pub(super) const RELATIVE_SOURCE: Check = Check {
    kind: FaultKind::Operand,
    applies: |opcode| opcode.is(Flags::SDWA) && is_named(opcode, &["v_movrels"]),
    needs: Needs::Scalar,
    run: |subject| require_vgpr(subject, Role::Src0, Candidates::ALL, "M0 is added to its number"),
};
