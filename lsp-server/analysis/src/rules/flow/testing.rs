//! Runs a rule on a few instructions, with ` | ` between them, in a kernel that is otherwise sound.

use crate::rules::Rule;
use crate::rules::testing::{analyse_as, apply, render};
use crate::{Diagnostic, Options, Severity};

/// The kernarg pointer is in `s[0:1]`. An empty `processor` names none. A `!` in the code is left out.
pub fn kernel(processor: &str, code: &str) -> String {
    marked_kernel(processor, code).replace('!', "")
}

fn marked_kernel(processor: &str, code: &str) -> String {
    let target =
        if processor.is_empty() { String::new() } else { format!(".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"") };
    let has_offset =
        matches!(processor, "gfx90a" | "gfx942" | "gfx950") || (processor.is_empty() && code.contains("acc"));
    let offset = if has_offset { ".amdhsa_accum_offset 32" } else { "" };
    let descriptor = ".amdhsa_user_sgpr_kernarg_segment_ptr 1\n.amdhsa_next_free_vgpr 64\n.amdhsa_next_free_sgpr 32";
    let code = code.replace(" | ", "\n  ");
    format!(
        "{target}\n.p2align 8\nk:\n  {code}\n  s_endpgm\n.rodata\n.amdhsa_kernel k\n{descriptor}\n{offset}\n.end_amdhsa_kernel\n"
    )
}

/// What the rule reports when it is on, and every error.
fn diagnostics(rule: &Rule, text: &str) -> Vec<Diagnostic> {
    let mut options = Options::default();
    options.rules.insert(rule.name.into(), Some(rule.severity));
    let mut found = analyse_as("test.s", text, &options, &[]).diagnostics();
    found.retain(|diagnostic| diagnostic.rule == rule || diagnostic.severity == Severity::Error);
    found
}

/// Requires a diagnostic at each `!` and nowhere else, each with its part of a message.
#[track_caller]
pub fn check(rule: &Rule, processor: &str, code: &str, messages: &[&str]) {
    let (marked, text) = (marked_kernel(processor, code), kernel(processor, code));
    let marks: Vec<_> = marked.match_indices('!').enumerate().map(|(earlier, (at, _))| at - earlier).collect();
    assert_eq!(marks.len(), messages.len(), "each mark needs a message");
    let found = diagnostics(rule, &text);
    let agree = found.iter().map(|it| it.at.start).eq(marks)
        && found.iter().zip(messages).all(|(found, message)| found.rule == rule && found.message.contains(message));
    assert!(agree, "`{code}` on `{processor}` gives:\n{}", render(&text, &found));
}

/// Requires one diagnostic, with a fix for each of `results` that gives that text and leaves nothing to report.
#[track_caller]
pub fn check_fixes(rule: &Rule, processor: &str, code: &str, results: &[&str]) {
    let text = kernel(processor, code);
    let found = diagnostics(rule, &text);
    assert!(found.len() == 1 && found[0].fixes.len() == results.len(), "`{code}` gives {found:#?}");
    for (fix, result) in found[0].fixes.iter().zip(results) {
        let fixed = apply(&text, fix);
        let lines: Vec<_> = fixed.lines().map(str::trim).collect();
        assert!(lines.join(" | ").contains(result), "`{}` gives:\n{fixed}", fix.title);
        assert_eq!(render(&fixed, &diagnostics(rule, &fixed)), "", "after `{}`", fix.title);
    }
}
