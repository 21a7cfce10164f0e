//! Reads of registers that neither the hardware nor the code has set.

use amdhsa_isa::{Register, RegisterFile};
use amdhsa_schemas::{Feature, Processor, directive_by_short_name};

use super::place;
use crate::Model;
use crate::diagnostic::{Finding, Report, Severity};
use crate::edit::{Edit, Editor};
use crate::model::Descriptor;
use crate::model::code_facts::UnsetRead;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "unset-register",
    severity: Severity::Warning,
    check: Check::Descriptor(check),
    explanation: "An instruction reads a register that the descriptor does not have the hardware fill, and that no path \
        from the entry writes. It holds whatever an earlier wave left there. This is reported only if the result can \
        reach memory, a scalar compare, a branch or EXEC. Often the descriptor leaves an id off, or the code is for \
        another generation: from gfx12 the work-group ids arrive in `ttmp9` and `ttmp7`, and before gfx9 M0 must hold \
        the size of LDS. The assembler does not notice.",
    example: Example {
        replaces: "  s_endpgm\n…\n.end_amdhsa_kernel",
        bad: "  s_cmp_eq_u32 s3, 0\n  s_endpgm\n…\n.end_amdhsa_kernel",
        good: "  s_cmp_eq_u32 s3, 0\n  s_endpgm\n…\n  .amdhsa_system_sgpr_workgroup_id_y 1\n.end_amdhsa_kernel",
    },
};

const WORKGROUP_IDS: [&str; 3] =
    ["system_sgpr_workgroup_id_x", "system_sgpr_workgroup_id_y", "system_sgpr_workgroup_id_z"];
const WORKITEM_ID: &str = "system_vgpr_workitem_id";
const AXES: [char; 3] = ['X', 'Y', 'Z'];

fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    for read in descriptor.code.unset_reads.iter().filter(|_| !descriptor.condition.is_uncalled()) {
        let unnamed = if read.is_named { "" } else { " without being named" };
        let finding = report.at(read.span, format!("`{}` is read{unnamed}, but nothing has set it", read.register));
        match read.register {
            Register { file: RegisterFile::Sgpr, count: 1, first, .. } => {
                explain_sgpr(model, descriptor, read.processor, first.into(), finding)
            }
            Register { file: RegisterFile::Vgpr, count: 1, first: axis @ (1 | 2), .. } => {
                explain_vgpr(model, descriptor, read.processor, axis.into(), finding)
            }
            Register::M0 if read.is_lds_access => explain_m0(model, read, finding),
            _ => None,
        };
    }
}

/// The SGPR may be where a work-group id would arrive.
fn explain_sgpr(
    model: &Model,
    descriptor: &Descriptor,
    processor: Option<&Processor>,
    number: u64,
    finding: &mut Finding,
) -> Option<()> {
    let settings = &descriptor.resolved;
    let place = number.checked_sub(settings.value("user_sgpr_count")?)?;
    let mut earlier = 0;
    for (name, axis) in WORKGROUP_IDS.into_iter().zip(AXES) {
        let is_on = settings.is_on(name)?;
        if earlier == place && processor.is_some_and(|it| it.has(Feature::ArchitectedSgprs)) {
            let trap = directive_by_short_name(name)?.trap_register?;
            let bits = trap.bits.map(|(first, last)| format!("bits {first} to {last} of ")).unwrap_or_default();
            finding.message += &format!("; from gfx12 the work-group id {axis} arrives in {bits}`ttmp{}`", trap.ttmp);
            if trap.bits.is_none() && !finding.at.substituted {
                let edit = Edit::replace(finding.at, format!("ttmp{}", trap.ttmp));
                finding.fix(format!("Read `ttmp{}`", trap.ttmp), [edit]);
            }
            return Some(());
        }
        if earlier == place && !is_on {
            finding.message += &format!("; it would hold the work-group id {axis}, which the descriptor leaves off");
            finding.label(descriptor.span_of(name), format!("`.amdhsa_{name}` is 0"));
            finding.fix(format!("Set `.amdhsa_{name}` to 1"), Editor::new(model).set_directive(descriptor, name, 1));
            return Some(());
        }
        earlier += u64::from(is_on);
    }
    None
}

/// `v1` and `v2` hold the ids Y and Z on some processors, and only if the descriptor asks.
fn explain_vgpr(
    model: &Model,
    descriptor: &Descriptor,
    processor: Option<&Processor>,
    axis: usize,
    finding: &mut Finding,
) -> Option<()> {
    let (settings, name) = (&descriptor.resolved, AXES.get(axis)?);
    let enabled = settings.value(WORKITEM_ID)?;
    if !processor?.has(Feature::PackedWorkitemId) {
        finding.message += &format!("; it would hold the work-item id {name}, which the descriptor leaves off");
        finding.label(descriptor.span_of(WORKITEM_ID), format!("`.amdhsa_{WORKITEM_ID}` is {enabled}"));
        let edit = Editor::new(model).set_directive(descriptor, WORKITEM_ID, axis as u64);
        finding.fix(format!("Set `.amdhsa_{WORKITEM_ID}` to {axis}"), edit);
    } else if enabled >= axis as u64 {
        finding.message +=
            &format!("; here the work-item id {name} arrives in bits {} to {} of `v0`", 10 * axis, 10 * axis + 9);
    }
    Some(())
}

fn explain_m0(model: &Model, read: &UnsetRead, finding: &mut Finding) -> Option<()> {
    if read.processor?.major() < 9 {
        finding.message += "; before gfx9 it bounds every access to LDS";
        place::offer_insertion(model, read.gap, &["s_mov_b32 m0, -1".to_owned()], finding);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check, check_fixes};
    use super::RULE;

    #[test]
    fn the_cause_is_named_where_it_is_known() {
        check(&RULE, "gfx942", "s_cmp_eq_u32 !s3, 0", &["the work-group id Y, which the descriptor leaves off"]);
        check(&RULE, "gfx1201", "s_cmp_eq_u32 !s2, 0", &["the work-group id X arrives in `ttmp9`"]);
        check(&RULE, "", "s_wait_kmcnt 0 | s_cmp_eq_u32 !s2, 0", &["arrives in `ttmp9`"]);
        check(&RULE, "gfx900", "ds_write_b32 v0, !v1", &["the work-item id Y"]);
        check(&RULE, "gfx803", "!ds_write_b32 v0, v0", &["`m0` is read without being named"]);
        check_fixes(&RULE, "gfx942", "s_cmp_eq_u32 s3, 0", &["workgroup_id_y 1"]);
        check_fixes(&RULE, "gfx1201", "s_cmp_eq_u32 s2, 0", &["s_cmp_eq_u32 ttmp9"]);
        check_fixes(&RULE, "gfx803", "ds_write_b32 v0, v0", &["s_mov_b32 m0, -1 | ds_write"]);
    }

    #[test]
    fn the_result_must_have_an_effect() {
        check(
            &RULE,
            "gfx942",
            "v_add_u32 v1, !v5, v0 | v_mov_b32 v2, v1 | ds_write_b32 v0, v2 | ds_write_b32 v0, v5",
            &["`v5`"],
        );
        check(&RULE, "gfx942", "v_add_u32 v1, v5, v0 | v_mov_b32 v1, 0 | ds_write_b32 v0, v1", &[]);
        check(&RULE, "gfx942", "v_xor_b32 v1, v1, v1 | ds_write_b32 v0, v1", &[]);
        check(&RULE, "gfx942", "!s_cbranch_vccz 1f | 1:", &["`vcc`"]);
    }

    #[test]
    fn a_write_on_any_path_or_to_any_part_counts() {
        check(&RULE, "gfx942", "s_cbranch_execz 1f | v_mov_b32 v1, 0 | 1: | ds_write_b32 v0, v1", &[]);
        check(&RULE, "gfx942", "v_mov_b32 v2, 0 | ds_write_b64 v0, v[2:3]", &[]);
    }

    #[test]
    fn what_is_unknown_sets_only_what_it_may_write() {
        check(&RULE, "gfx942", "v_mov_b32 v[N], 0 | ds_write_b32 v0, v1 | s_cmp_eq_u32 !s9, 0", &["`s9`"]);
        check(&RULE, "gfx942", "s_swappc_b64 s[4:5], s[0:1] | ds_write_b32 v0, v1", &[]);
        check(&RULE, "gfx942", ".if A | v_mov_b32 v1, 0 | .endif | ds_write_b32 v0, v1", &[]);
        check(&RULE, "", "s_cmp_eq_u32 s2, 0 | ds_write_b32 v0, v0", &[]);
    }
}
