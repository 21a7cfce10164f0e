//! An `.sgpr_count` above what the descriptor allocates.

use super::pair::Pair;
use crate::diagnostic::{Report, Severity};
use crate::model::{Kernel, RegisterFile};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "sgpr-count",
    severity: Severity::Hint,
    check: Check::Kernel(check),
    explanation: "Before gfx10 a wave gets `.amdhsa_next_free_sgpr` and the reserved SGPRs, rounded up to 16. \
        `.sgpr_count` only feeds occupancy queries. A count above the allocation is stale, or else the descriptor is.",
    example: Example { replaces: ".sgpr_count: 22", bad: ".sgpr_count: 54", good: ".sgpr_count: 22" },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(pair) = Pair::of(kernel, ".sgpr_count", "next_free_sgpr") else { return };
    let (settings, count) = (&pair.descriptor.resolved, pair.declared.value);
    if count <= pair.described.into() {
        return;
    }
    let total = settings.total_sgprs().or_else(|| Some(pair.described + settings.most_reserved_sgprs()?));
    let highest = pair.descriptor.code.highest(RegisterFile::Sgpr);
    if let Some(total) = total
        && let Some(allocated) = settings.granted_sgprs()
        && count > allocated.into()
        // Otherwise the descriptor is at fault, and `register-outside-allocation` says so.
        && highest.is_none_or(|highest| u64::from(highest.number) < allocated)
    {
        let rounding = format!(
            " ({} and {} reserved, rounded up to whole blocks)",
            pair.described,
            total.saturating_sub(pair.described)
        );
        let finding = pair
            .report(format!("`.sgpr_count` is {count}, but the descriptor allocates {allocated}{rounding}"), report);
        pair.fix_metadata(total, finding);
        let reserved = i128::from(total) - i128::from(pair.described);
        pair.fix_descriptor((count - reserved).try_into().unwrap_or(u64::MAX), finding);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{NO_ACCUM_OFFSET, NO_PROCESSOR, UNKNOWN, check};

    const STALE: (&str, &str) = ("sgpr_count: 22", "sgpr_count: 33");

    #[test]
    fn the_count_may_reach_the_rounded_allocation() {
        check(&[(STALE.0, "sgpr_count: 32")], "");
        check(&[STALE], "hint sgpr-count: allocates 32");
    }

    #[test]
    fn from_gfx10_every_wave_has_all_sgprs() {
        check(&[STALE, NO_ACCUM_OFFSET, ("gfx942", "gfx1030"), ("size: 64", "size: 32")], "");
        check(&[&NO_PROCESSOR[..], &[STALE, NO_ACCUM_OFFSET]].concat(), "");
    }

    #[test]
    fn an_unknown_allocation_may_be_enough() {
        check(&[UNKNOWN, STALE, ("next_free_sgpr 16", "next_free_sgpr UNKNOWN")], "");
    }
}
