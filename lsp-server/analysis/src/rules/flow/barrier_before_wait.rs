//! Barriers that a wave reaches while its write to LDS may still be in flight.

use super::{place, waits};
use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::model::CodeFacts;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "barrier-before-wait",
    severity: Severity::Warning,
    check: Check::Code(check),
    explanation: "A barrier does not wait for memory. If a write to LDS is still in flight there, another wave can \
        read the place before it is written. This is reported when LDS is read before the next barrier. Addresses are \
        not compared, so correct kernels that fill one buffer while they read another raise it too, which is why it \
        is off by default.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  ds_write_b32 v0, v0\n  s_barrier\n  ds_read_b32 v1, v0 offset:4\n  s_endpgm",
        good: "  ds_write_b32 v0, v0\n  s_waitcnt lgkmcnt(0)\n  s_barrier\n  ds_read_b32 v1, v0 offset:4\n  s_endpgm",
    },
};

fn check(model: &Model, code: &CodeFacts, report: &mut Report) {
    for missing in waits::distinct(model, &code.early_barriers) {
        let message = format!("a write to LDS may be in flight at this barrier; it needs {}", waits::needed(missing));
        let write =
            if missing.loads == 1 { "the write".to_owned() } else { format!("the first of {} writes", missing.loads) };
        let finding = place::report(model, &RULE, [missing.load, missing.span], message, report);
        waits::mend(model, missing, finding.label(missing.load, write));
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check, check_fixes, kernel};
    use super::RULE;
    use crate::rules::testing::check_rule;

    const EARLY: &str = "ds_write_b32 v0, v0 | !s_barrier | s_waitcnt lgkmcnt(0) | ds_read_b32 v1, v0";

    #[test]
    fn it_reports_only_when_it_is_turned_on() {
        check(&RULE, "gfx900", EARLY, &["needs `s_waitcnt lgkmcnt(0)`"]);
        check_fixes(&RULE, "gfx900", EARLY, &["s_waitcnt lgkmcnt(0) | s_barrier"]);
        check_rule(&RULE, &kernel("gfx900", EARLY));
    }

    #[test]
    fn a_later_barrier_may_publish_the_write() {
        check(
            &RULE,
            "gfx900",
            "ds_write_b32 v0, v0 | s_barrier | s_waitcnt lgkmcnt(0) | s_barrier | ds_read_b32 v1, v0",
            &[],
        );
    }

    #[test]
    fn an_unknown_count_may_suffice() {
        check(&RULE, "gfx900", "ds_write_b32 v0, v0 | s_waitcnt lgkmcnt(N) | s_barrier | ds_read_b32 v1, v0", &[]);
    }
}
