//! What each producer and consumer of the table of wait states means.

use std::sync::LazyLock;

use amdhsa_isa::{Access, Flags, Instruction, Modifier, RegisterFile, Role};
use amdhsa_schemas::wait_states::{Consumer, Producer, wait_states};

use super::{Kind, MEMORY, Step, Use, VECTOR_MEMORY};

/// A quick sieve, with a bit for each producer or consumer. [`produces`] and [`consumes`] decide.
#[derive(Clone, Copy)]
pub(crate) struct Events {
    pub producers: u32,
    pub consumers: u32,
    /// The consumers that some row puts after one of its producers.
    pub minded_by: u32,
}

/// One instruction of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Party<'a> {
    pub step: &'a Step,
    pub instruction: &'a Instruction,
}

impl Events {
    pub const NONE: Events = Events { producers: 0, consumers: 0, minded_by: 0 };

    pub fn of(step: &Step) -> Events {
        static BY_PRODUCER: LazyLock<[u32; 32]> = LazyLock::new(|| {
            let mut consumers = [0; 32];
            wait_states().pairs.iter().for_each(|row| consumers[row.after as usize] |= 1 << row.before as u32);
            consumers
        });
        let (producers, mut minded_by) = (possible_producers(step), 0);
        let mut left = producers;
        while left != 0 {
            minded_by |= BY_PRODUCER[left.trailing_zeros() as usize];
            left &= left - 1;
        }
        Events { producers, consumers: consumers(step), minded_by }
    }
}

#[inline]
pub(crate) fn is_valu(step: &Step) -> bool {
    step.is(Flags::VALU) && !step.is(MEMORY) && step.kind != Kind::Mfma
}

fn possible_producers(step: &Step) -> u32 {
    let bit_if = |holds: bool, producer: Producer| u32::from(holds) << producer as u32;
    if is_valu(step) {
        let writes_scalar = step.uses.iter().any(|used| used.access.writes() && !used.is_vector());
        return bit_if(true, Producer::ValuWritesVgpr)
            | bit_if(true, Producer::ValuWritesAgpr)
            | bit_if(writes_scalar, Producer::ValuWritesSgpr)
            | bit_if(writes_scalar, Producer::ValuWritesExec)
            | bit_if(step.is(Flags::TRANSCENDENTAL), Producer::Transcendental)
            | bit_if(step.is(Flags::SDWA | Flags::VOP3_OP_SEL), Producer::PartialWrite)
            | bit_if(step.is(Flags::DOT), Producer::Dot)
            | bit_if(step.kind == Kind::Wmma, Producer::Wmma);
    }
    bit_if(
        step.is(Flags::BUFFER | Flags::FLAT) && step.is(Flags::STORES) && step.uses.iter().any(is_wide_data),
        Producer::WideStore,
    ) | bit_if(step.kind == Kind::SetReg, Producer::SetReg)
        | bit_if(
            step.is(Flags::SALU) && step.uses.first().is_some_and(|it| it.is_in(RegisterFile::M0)),
            Producer::SaluWritesM0,
        )
}

fn is_wide_data(used: &Use) -> bool {
    used.role == Some(Role::Data) && used.places.range().len() > 2
}

/// Those that a step is, if it has the registers for it.
fn consumers(step: &Step) -> u32 {
    let bit_if = |holds: bool, consumer: Consumer| u32::from(holds) << consumer as u32;
    let by_kind = match step.kind {
        Kind::ReadLane => {
            bit_if(true, Consumer::LaneSelect) | bit_if(true, Consumer::LaneRead) | bit_if(true, Consumer::LaneAccess)
        }
        Kind::WriteLane => bit_if(true, Consumer::LaneSelect) | bit_if(true, Consumer::LaneAccess),
        Kind::ReadFirstLane => bit_if(true, Consumer::LaneRead) | bit_if(true, Consumer::LaneAccess),
        Kind::DivFmas => bit_if(true, Consumer::DivFmas),
        Kind::PermlaneSwap => bit_if(true, Consumer::PermlaneSwap),
        Kind::Mfma => bit_if(true, Consumer::Mfma),
        Kind::Wmma => bit_if(true, Consumer::WmmaFactor),
        Kind::GetReg | Kind::SetReg => bit_if(true, Consumer::HardwareRegister),
        Kind::SendMessage | Kind::AddThreadId => bit_if(true, Consumer::M0),
        Kind::Relative => bit_if(step.is(Flags::SALU), Consumer::M0),
        _ => 0,
    };
    if is_valu(step) {
        return by_kind
            | bit_if(true, Consumer::ValuData)
            | bit_if(true, Consumer::ValuOverwrite)
            | bit_if(true, Consumer::OtherOperation)
            | bit_if(!step.is(Flags::TRANSCENDENTAL), Consumer::OrdinaryValu)
            | bit_if(step.is(Flags::DPP), Consumer::Dpp);
    }
    by_kind
        | bit_if(step.is(VECTOR_MEMORY), Consumer::VectorMemory)
        | bit_if(step.is(VECTOR_MEMORY | Flags::DS), Consumer::OtherOperation)
        | bit_if(step.is(Flags::GLOBAL | Flags::SCRATCH) && step.is(Flags::LGKM_COUNTER), Consumer::LoadToLds)
}

/// Whether `used` is the register through which a possible producer is one.
pub(crate) fn produces(producer: Producer, party: Party<'_>, used: &Use) -> bool {
    const WHOLE_REGISTER: i64 = 6;
    const HIGH_RESULT: i64 = 1 << 3;
    let instruction = party.instruction;
    if producer == Producer::WideStore {
        let has_sgpr_offset = party.step.is(Flags::BUFFER) && instruction.integer(Role::Soffset).is_none();
        return is_wide_data(used) && !has_sgpr_offset;
    }
    used.access.writes()
        && match producer {
            Producer::ValuWritesVgpr => used.is_in(RegisterFile::Vgpr),
            Producer::ValuWritesAgpr => used.is_in(RegisterFile::Agpr),
            Producer::ValuWritesSgpr => !used.is_vector() && !used.is_in(RegisterFile::Exec),
            Producer::ValuWritesExec => used.is_in(RegisterFile::Exec),
            Producer::SaluWritesM0 => used.is_in(RegisterFile::M0),
            Producer::SetReg => true,
            Producer::PartialWrite if party.step.is(Flags::SDWA) => {
                used.is_vector()
                    && instruction.integer(Role::Modifier(Modifier::DstSel)).is_some_and(|it| it != WHOLE_REGISTER)
            }
            Producer::PartialWrite => {
                let sources = Role::SOURCES.iter().filter(|it| instruction.operand(**it).is_some()).count();
                used.is_vector()
                    && instruction
                        .modifier_value(Modifier::OpSel)
                        .is_some_and(|it| it << (3 - sources) & HIGH_RESULT != 0)
            }
            Producer::Transcendental | Producer::Dot | Producer::Wmma | Producer::WideStore => used.is_vector(),
        }
}

/// Whether `party` is this consumer of the register that `earlier` has produced.
pub(crate) fn consumes(consumer: Consumer, party: Party<'_>, earlier: Party<'_>, produced: &Use) -> bool {
    const HARDWARE_REGISTER_BITS: i64 = 0x3f;
    let any = |is_wanted: &dyn Fn(&Use) -> bool| {
        party.step.uses.iter().any(|it| it.places.overlaps(produced.places) && is_wanted(it))
    };
    let has_role = |role| any(&|used| used.role == Some(role));
    // Every vector instruction reads EXEC, and these read M0, without naming it.
    if produced.is_in(RegisterFile::Exec) || matches!(consumer, Consumer::M0 | Consumer::LoadToLds) {
        return true;
    }
    match consumer {
        Consumer::HardwareRegister => {
            let [one, other] =
                [party, earlier].map(|it| Some(it.instruction.integer(Role::Hwreg)? & HARDWARE_REGISTER_BITS));
            one.is_some() && one == other
        }
        Consumer::LaneSelect => has_role(Role::Src1),
        Consumer::Dpp | Consumer::LaneRead => has_role(Role::Src0),
        Consumer::WmmaFactor => has_role(Role::Src0) || has_role(Role::Src1),
        Consumer::DivFmas => any(&|used| used.role.is_none()),
        Consumer::PermlaneSwap => any(&|_| true),
        Consumer::ValuOverwrite => any(&|used| used.access.writes()),
        Consumer::ValuData => any(&|used| used.access.reads() && used.role.is_some() && !is_lane_mask(party, used)),
        Consumer::OtherOperation => {
            let is_same = party.instruction.mnemonic() == earlier.instruction.mnemonic();
            let accumulates =
                |used: &Use| is_same && (used.role == Some(Role::Src2) || used.access == Access::ReadWritten);
            any(&|used| used.access.reads() && !accumulates(used))
        }
        _ => any(&|used| used.access.reads() && used.role.is_some()),
    }
}

/// A carry, or the mask of `v_cndmask_b32`, which the hardware forwards.
fn is_lane_mask(party: Party<'_>, used: &Use) -> bool {
    let name = party.instruction.mnemonic().name();
    used.role == Some(Role::Src2) && ["v_cndmask_", "v_addc_", "v_subb"].iter().any(|prefix| name.starts_with(prefix))
}
