//! Paths that run past the end of a kernel's code.

use crate::Model;
use crate::diagnostic::{Report, Severity};
use crate::edit::Editor;
use crate::model::Descriptor;
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "missing-endpgm",
    severity: Severity::Warning,
    check: Check::Descriptor(check),
    explanation: "A path from the kernel's entry passes its last instruction without `s_endpgm`. The wave goes on \
        into the next function, or into whatever bytes follow. The assembler does not notice.",
    example: Example {
        replaces: "  s_endpgm",
        bad: "  s_waitcnt lgkmcnt(0)",
        good: "  s_waitcnt lgkmcnt(0)\n  s_endpgm",
    },
};

fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    let Some(overrun) = descriptor.code.overrun.filter(|_| !descriptor.condition.is_uncalled()) else { return };
    let message = match overrun.is_label {
        true => "a branch leads to this label, and no `s_endpgm` follows it",
        false => "the kernel runs on past this instruction, with no `s_endpgm` after it",
    };
    let (finding, editor) = (report.at(overrun.at, message), Editor::new(model));
    // In a macro or a repetition it would end the other expansions too.
    if !overrun.at.is_expanded() && !overrun.at.substituted {
        let indent = editor.indent_at(model.locate(overrun.at)).filter(|_| !overrun.is_label).unwrap_or("  ");
        finding.fix("Add `s_endpgm`", [editor.add_lines_below(overrun.at, &format!("{indent}s_endpgm"))]);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{check, check_fixes};
    use super::RULE;

    /// The test kernel's own `s_endpgm` is then in the next function.
    const NEXT: &str = ".type next,@function | next:";

    #[test]
    fn a_path_may_end_in_the_next_function_or_in_padding() {
        check(&RULE, "gfx942", &format!("!s_nop 0 | .p2align 8 | {NEXT}"), &["runs on past"]);
        check(&RULE, "gfx1100", "!s_nop 0 | s_code_end", &["runs on past"]);
        check(&RULE, "gfx942", &format!("s_cbranch_execz done | s_endpgm | !done: | {NEXT}"), &["this label"]);
        check_fixes(&RULE, "gfx942", &format!("s_nop 0 | {NEXT}"), &["s_nop 0 | s_endpgm"]);
        check_fixes(
            &RULE,
            "gfx942",
            &format!("s_cbranch_execz done | s_endpgm | done: | {NEXT}"),
            &["done: | s_endpgm"],
        );
    }

    #[test]
    fn a_compiler_leaves_the_end_out_where_nothing_gets_there() {
        for code in ["", "s_swappc_b64 s[4:5], s[0:1]", "s_trap 2", "s_cbranch_execz .LBB0_1 | s_endpgm | .LBB0_1:"] {
            check(&RULE, "gfx942", &format!("{code} | {NEXT}"), &[]);
        }
    }

    #[test]
    fn every_build_may_have_an_end() {
        check(&RULE, "gfx942", &format!("s_nop 0 | .if A | s_endpgm | .else | s_endpgm | .endif | {NEXT}"), &[]);
    }
}
