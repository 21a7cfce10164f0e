//! The walk over a kernel's missing wait states, which words each and gives it to the rule of its family.

use amdhsa_schemas::wait_states::{Consumer, Family, Producer};
use amdhsa_syntax::words::counted;

use super::{
    dpp_wait_states, lds_load_wait_states, mfma_wait_states, missing_wait_states, partial_write_wait_states,
    permlane_wait_states, place, readlane_wait_states, sgpr_wait_states, vmem_wait_states,
};
use crate::Model;
use crate::diagnostic::Report;
use crate::model::CodeFacts;
use crate::model::code_facts::{Hazard, HazardCause, MatrixUse};
use crate::rules::Rule;

/// The states of the longest `s_nop`. No shortage on gfx8, where it is 8, is so long.
const LONGEST_NOP: u32 = 16;

pub(super) fn check(model: &Model, code: &CodeFacts, report: &mut Report) {
    let describe = |it: &Hazard| ([it.producer, it.span], it.family as u8);
    let is_worse = |one: &Hazard, other: &Hazard| one.needed - one.present > other.needed - other.present;
    for hazard in place::worst_at_each(model, &code.hazards, describe, is_worse) {
        let Hazard { needed, present, .. } = *hazard;
        let is_vector_only = matches!(hazard.cause, HazardCause::Pair(row) if row.vector_only);
        let unit = if is_vector_only { "vector instruction" } else { "wait state" };
        let (earlier, later) = parties(hazard);
        let there = match present {
            0 => "is none".to_owned(),
            1 => "is 1".to_owned(),
            _ => format!("are {present}"),
        };
        let message =
            format!("the ISA requires {} between {earlier} and {later}, but there {there}", counted(needed, unit));
        let finding = place::report(model, rule_of(hazard.family), [hazard.producer, hazard.span], message, report);
        finding.label(hazard.producer, earlier);
        let missing = needed - present;
        let nops = (0..missing).step_by(LONGEST_NOP as usize).map(|done| (missing - done).min(LONGEST_NOP) - 1);
        let padding: Vec<_> =
            nops.map(|more| if is_vector_only { "v_nop".into() } else { format!("s_nop {more}") }).collect();
        place::offer_insertion(model, hazard.gap, &padding, finding);
    }
}

fn rule_of(family: Family) -> &'static Rule {
    match family {
        Family::General => &missing_wait_states::RULE,
        Family::Mfma => &mfma_wait_states::RULE,
        Family::Dpp => &dpp_wait_states::RULE,
        Family::LdsLoad => &lds_load_wait_states::RULE,
        Family::Sgpr => &sgpr_wait_states::RULE,
        Family::PartialWrite => &partial_write_wait_states::RULE,
        Family::Vmem => &vmem_wait_states::RULE,
        Family::Readlane => &readlane_wait_states::RULE,
        Family::Permlane => &permlane_wait_states::RULE,
    }
}

/// The earlier instruction and the later one, in words.
fn parties(hazard: &Hazard) -> (String, &'static str) {
    let register = hazard.register;
    let row = match hazard.cause {
        HazardCause::Pair(row) => row,
        HazardCause::Matrix { how, passes } => {
            let verb = if how == MatrixUse::AddendOverwritten { "reads" } else { "writes" };
            let later = match how {
                MatrixUse::Read => "a read of it",
                MatrixUse::Overwritten | MatrixUse::AddendOverwritten => "a write to it",
                MatrixUse::Factor => "an MFMA that takes it as A or B",
                MatrixUse::SameAddend => "an MFMA that takes it as C",
                MatrixUse::OverlappingAddend => "an MFMA whose C overlaps the result",
            };
            return (format!("an MFMA of {passes} passes that {verb} `{register}`"), later);
        }
    };
    let earlier = match row.after {
        Producer::ValuWritesVgpr | Producer::ValuWritesAgpr | Producer::ValuWritesSgpr | Producer::ValuWritesExec => {
            format!("a VALU write to `{register}`")
        }
        Producer::SaluWritesM0 => "a write to `m0`".to_owned(),
        Producer::WideStore => format!("a store of `{register}`"),
        Producer::SetReg => "`s_setreg`".to_owned(),
        Producer::Transcendental => format!("a transcendental that writes `{register}`"),
        Producer::PartialWrite => format!("a write to part of `{register}`"),
        Producer::Dot => format!("a dot product that writes `{register}`"),
        Producer::Wmma => format!("a WMMA that writes `{register}`"),
    };
    let later = match row.before {
        Consumer::VectorMemory => "a vector memory instruction that reads it",
        Consumer::LaneSelect => "its use as the number of a lane",
        Consumer::LaneRead => "a read of one of its lanes",
        Consumer::LaneAccess => "an access to one lane",
        Consumer::DivFmas => "`v_div_fmas`",
        Consumer::Dpp => "its use by DPP",
        Consumer::ValuData | Consumer::OrdinaryValu => "a VALU read of it",
        Consumer::ValuOverwrite => "a VALU write to that data",
        Consumer::OtherOperation => "a read by another operation",
        Consumer::HardwareRegister => "the next access to that hardware register",
        Consumer::M0 => "this use of it",
        Consumer::LoadToLds => "a load into LDS",
        Consumer::PermlaneSwap => "its use by a swap of lanes",
        Consumer::Mfma => "its use by an MFMA",
        Consumer::WmmaFactor => "a WMMA that takes it as A or B",
    };
    (earlier, later)
}
