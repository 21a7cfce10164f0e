//! Allocations that are so much larger than the code needs that fewer waves fit.

use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::occupancy::Usage;
use crate::model::{Descriptor, Kernel};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "unused-registers",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "The descriptor allocates registers above the highest that the code names, and without them more waves \
        would fit on a SIMD. Some kernels do this on purpose, to hold occupancy down. Nothing is reported for code that \
        calls a function, indexes its registers or has parts that are not known.",
    example: Example {
        replaces: "  s_endpgm\n…\n.amdhsa_next_free_vgpr 8",
        bad: "  v_mov_b32 v7, 0\n  s_endpgm\n…\n.amdhsa_next_free_vgpr 128",
        good: "  v_mov_b32 v7, 0\n  s_endpgm\n…\n.amdhsa_next_free_vgpr 8",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    // A code object does not tell whether a compiler was asked to hold the occupancy down.
    if kernel.model.language() != crate::Language::CodeObject {
        report_gain(kernel, report);
    }
}

fn report_gain(kernel: &Kernel<'_>, report: &mut Report) -> Option<()> {
    // Code that names no VGPR is still to be written.
    let is_written = |it: &&Descriptor| it.code.used.is_some_and(|used| used.vgprs > 0) && !it.condition.is_uncalled();
    let descriptor = kernel.descriptor.filter(is_written)?;
    let (settings, needed) = (&descriptor.resolved, descriptor.needed_registers()?);
    let (vgprs, sgprs) = (settings.accepted("next_free_vgpr")?, settings.accepted("next_free_sgpr")?);
    if needed.vgprs > vgprs || needed.sgprs > sgprs || (needed.vgprs, needed.sgprs) == (vgprs, sgprs) {
        return None;
    }
    let usage = kernel.usage()?;
    let waves = |vgprs, sgprs| Usage { vgprs, sgprs, ..usage.clone() }.occupancy().waves_per_simd;
    let (now, possible) =
        (waves(usage.vgprs, usage.sgprs), waves(needed.vgprs, needed.sgprs + settings.reserved_sgprs()?));
    // Where no work-group fits, another rule says so.
    if possible <= now || now == 0 {
        return None;
    }
    let (directive, noun, used, given) = match waves(needed.vgprs, usage.sgprs) > now {
        true => ("next_free_vgpr", "VGPRs", needed.vgprs, vgprs),
        false => ("next_free_sgpr", "SGPRs", needed.sgprs, sgprs),
    };
    let message = format!(
        "the code needs {used} of these {given} {noun}; with no more, {possible} waves would fit on a SIMD instead of {now}"
    );
    let edits = Editor::new(kernel.model).set_register_counts(kernel).unwrap_or_default();
    report.at(descriptor.span_of(directive), message).fix("Set the register counts from the code", edits);
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_sample};

    const CODE: (&str, &str) = ("s_endpgm", "v_mov_b32 v7, 0\n  s_endpgm");
    const MANY: (&str, &str) = ("next_free_vgpr 8", "next_free_vgpr 128");

    #[test]
    fn it_speaks_only_if_more_waves_would_fit() {
        check_sample(
            &[CODE, MANY],
            &[(&RULE, "128", "needs 8 of these 128 VGPRs; with no more, 8 waves would fit on a SIMD instead of 4")],
        );
        check_sample(&[CODE, (MANY.0, "next_free_vgpr 64")], &[]);
    }

    #[test]
    fn code_out_of_sight_may_use_them() {
        check_sample(&[CODE, MANY, ("s_endpgm", "v_mov_b32 v[LAST], 0\n  s_endpgm")], &[]);
        check_sample(&[CODE, MANY, ("s_endpgm", "s_swappc_b64 s[8:9], s[0:1]\n  s_endpgm")], &[]);
    }

    #[test]
    fn the_fix_sets_every_count_on_both_sides() {
        let code = ("s_endpgm", "v_mov_b32 v9, 0\n  v_accvgpr_write_b32 a2, 0\n  s_endpgm");
        let after = [
            code,
            (MANY.0, "next_free_vgpr 15"),
            ("next_free_sgpr 16", "next_free_sgpr 7"),
            ("accum_offset 8", "accum_offset 12"),
            ("sgpr_count: 22", "sgpr_count: 13"),
            ("vgpr_count: 8", "vgpr_count: 15"),
        ];
        check_fix(&RULE, &[code, MANY], 0, false, &after);
    }
}
