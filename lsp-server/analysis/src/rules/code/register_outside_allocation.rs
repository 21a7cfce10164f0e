//! Registers that the code names but the descriptor does not allocate.

use amdhsa_schemas::Feature;

use crate::Model;
use crate::diagnostic::{Report, Severity, rounding};
use crate::edit::Editor;
use crate::model::{Descriptor, RegisterFile, RegisterUse};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "register-outside-allocation",
    severity: Severity::Warning,
    check: Check::Descriptor(check),
    explanation: "A wave owns only the registers that `.amdhsa_next_free_vgpr` and, before gfx10, \
        `.amdhsa_next_free_sgpr` allocate, rounded up to a whole block. Where AGPRs share the file, they start at \
        `.amdhsa_accum_offset`. The assembler does not compare the code with the descriptor. Writing \
        `.amdgcn.next_free_vgpr` as the value keeps it right.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  v_mov_b32 v8, 0\n  s_endpgm",
        good: "  v_mov_b32 v7, 0\n  s_endpgm",
    },
};

/// The VGPRs that each unit of `.amdhsa_shared_vgpr_count` adds.
const SHARED_VGPR_BLOCK: u64 = 8;

/// The highest register that the code names in a file, and the count that it needs.
struct Demand {
    used: RegisterUse,
    name: String,
    count: u64,
}

fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    if !descriptor.condition.is_uncalled() {
        check_vgprs(model, descriptor, report);
        check_sgprs(model, descriptor, report);
    }
}

fn check_vgprs(model: &Model, descriptor: &Descriptor, report: &mut Report) -> Option<()> {
    let (settings, code) = (&descriptor.resolved, &descriptor.code);
    let is_unified = settings.target.has(Feature::UnifiedVgprs) || settings.is_written("accum_offset");
    let first_agpr = if is_unified { settings.accepted("accum_offset") } else { Some(0) };
    let vgpr = code.highest(RegisterFile::Vgpr).map(|used| (used, 0, 'v'));
    let agpr = code.highest(RegisterFile::Agpr).zip(first_agpr).map(|(used, first)| (used, first, 'a'));
    let (used, first, letter) =
        vgpr.into_iter().chain(agpr).max_by_key(|(used, first, _)| first + u64::from(used.number))?;
    let count = first + u64::from(used.number) + 1;
    if count <= settings.accepted("next_free_vgpr")? {
        return None;
    }
    let allocated = settings.allocated_vgprs()? + SHARED_VGPR_BLOCK * settings.value("shared_vgpr_count")?;
    if count <= allocated {
        return None;
    }

    let place = if first > 0 { format!(", which is VGPR {} of the wave,", count - 1) } else { String::new() };
    let demand = Demand { used, name: format!("`{letter}{}`{place}", used.number), count };
    demand.report(model, descriptor, "next_free_vgpr", (allocated, "VGPRs"), report);
    Some(())
}

fn check_sgprs(model: &Model, descriptor: &Descriptor, report: &mut Report) -> Option<()> {
    let (settings, used) = (&descriptor.resolved, descriptor.code.highest(RegisterFile::Sgpr)?);
    let count = u64::from(used.number) + 1;
    if count <= settings.accepted("next_free_sgpr")? || settings.target.processor?.major() >= 10 {
        return None;
    }
    let allocated = settings.granted_sgprs()?;
    if count <= allocated {
        return None;
    }
    let demand = Demand { used, name: format!("`s{}`", used.number), count };
    demand.report(model, descriptor, "next_free_sgpr", (allocated, "SGPRs"), report);
    Some(())
}

impl Demand {
    fn report(
        &self,
        model: &Model,
        descriptor: &Descriptor,
        directive: &str,
        (allocated, unit): (u64, &str),
        report: &mut Report,
    ) {
        let Demand { used, name, count } = self;
        let rounding = rounding(descriptor.resolved.accepted(directive).unwrap_or(allocated), allocated);
        let finding = report.at(
            used.span,
            format!("{name} lies beyond the {allocated} {unit} that the descriptor allocates{rounding}"),
        );
        finding.label(descriptor.span_of(directive), format!("the code needs {count}"));
        let limit = amdhsa_schemas::directive_by_short_name(directive).and_then(|it| descriptor.resolved.limit_of(it));
        if limit.is_none_or(|limit| limit.allows(*count)) {
            let edit = Editor::new(model).set_directive(descriptor, directive, *count);
            finding.fix(format!("Set `.amdhsa_{directive}` to {count}"), edit);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_rule, check_sample, sample_with};

    const LOAD: &str = "s_load_dword s6, s[0:1], 8";

    #[test]
    fn each_file_has_its_edge() {
        let more = ("next_free_vgpr 8", "next_free_vgpr 9");
        check_sample(&[more, (LOAD, "v_mov_b32 v15, s31\n  v_accvgpr_write_b32 a7, 0")], &[]);
        check_sample(
            &[more, (LOAD, "v_mov_b64 v[16:17], 0")],
            &[(&RULE, "v[16:17]", "`v17` lies beyond the 16 VGPRs that the descriptor allocates (9, rounded up")],
        );
        check_sample(
            &[more, (LOAD, "v_accvgpr_write_b32 a8, 0")],
            &[(&RULE, "a8", "`a8`, which is VGPR 16 of the wave,")],
        );
        check_sample(&[(LOAD, "s_mov_b32 s32, 0")], &[(&RULE, "s32", "beyond the 32 SGPRs")]);
    }

    #[test]
    fn the_fix_allocates_what_the_code_needs() {
        let high = (LOAD, "v_mov_b32 v20, 0");
        check_fix(&RULE, &[high], 0, false, &[high, ("next_free_vgpr 8", "next_free_vgpr 21")]);
    }

    #[test]
    fn an_unknown_count_may_suffice() {
        let unknown = ("next_free_vgpr 8", "next_free_vgpr VGPRS");
        check_rule(&RULE, &sample_with(&[unknown, (LOAD, "v_mov_b32 v20, 0")]));
    }
}
