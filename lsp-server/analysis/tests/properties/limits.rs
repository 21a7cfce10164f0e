//! Hostile input ends with a message that names the limit.

use std::path::Path;

use amdhsa_analysis::{Analysis, Options, Severity, limits};

const HEADER: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n";

#[track_caller]
fn check_limit(name: &str, text: &str, words: &str) {
    let analysis = Analysis::new(Path::new(name), text.to_owned(), &Options::default(), &[("self.s", text)]);
    let diagnostics = analysis.diagnostics();
    let messages: Vec<_> = diagnostics.iter().take(5).map(|it| &it.message).collect();
    let is_limit = |it: &amdhsa_analysis::Diagnostic| {
        it.rule.name == "limit-exceeded" && it.severity == Severity::Error && it.message.contains(words)
    };
    assert!(diagnostics.iter().any(is_limit), "{messages:?}");
}

#[test]
fn nested_brackets() {
    for opener in ["[", "{a: ", "- ", "? "] {
        let nest = opener.repeat(200_000);
        check_limit("k.yaml", &format!("amdhsa.kernels:\n  {nest}\n"), "64 levels");
        check_limit(
            "k.s",
            &format!(".amdgpu_metadata\namdhsa.kernels:\n  {nest}\n.end_amdgpu_metadata\n"),
            "64 levels",
        );
    }
    check_limit("k.json", &format!("{{\"amdhsa.kernels\": {}", "[".repeat(200_000)), "64 levels");
}

#[test]
fn nested_parentheses() {
    for opener in ["(", "-", "max("] {
        let nest = opener.repeat(200_000);
        check_limit("k.s", &format!("{HEADER}.set x, {nest}1\n"), "128 levels");
        check_limit(
            "k.s",
            &format!(".amdhsa_kernel k\n.amdhsa_next_free_vgpr {nest}1\n.end_amdhsa_kernel\n"),
            "128 levels",
        );
    }
    check_limit("k.S", &format!("{HEADER}#if {}1\n#endif\n", "(".repeat(100_000)), "128 levels");
}

#[test]
fn nested_conditions() {
    check_limit("k.s", &format!("{HEADER}{}", ".if x\n".repeat(100_000)), "limit of 256");
    check_limit("k.S", &format!("{HEADER}{}", "#if x\n".repeat(100_000)), "limit of 256");
}

#[test]
fn a_macro_that_calls_itself() {
    check_limit("k.s", &format!("{HEADER}.macro m\nm\nm\n.endm\nm\n"), "limit of 20");
}

#[test]
fn a_macro_that_multiplies_its_argument() {
    check_limit("k.s", &format!("{HEADER}.macro m a\nm {}\n.endm\nm x\n", "\\a".repeat(20_000)), "256 MiB");
}

#[test]
fn preprocessor_macros_that_nest_or_multiply() {
    let nested = format!("{}1{}", "F(".repeat(300), ")".repeat(300));
    check_limit("k.S", &format!("{HEADER}#define F(x) x\n{nested}\n"), "limit of 256");
    let doubled = format!("{}1{}", "F(".repeat(40), ")".repeat(40));
    check_limit("k.S", &format!("{HEADER}#define F(x) x x\n{doubled}\n"), "1000000 tokens");
}

#[test]
fn nested_repetitions() {
    for body in ["", "s_nop 0\n"] {
        check_limit("k.s", &format!("{HEADER}.rept 2000000000\n.rept 2000000000\n{body}.endr\n.endr\n"), "256 MiB");
    }
}

#[test]
fn a_file_that_includes_itself() {
    check_limit("self.s", &format!("{HEADER}.include \"self.s\"\n.include \"self.s\"\n"), "limit of 64");
    check_limit("k.S", &format!("{HEADER}#include \"self.s\"\n"), "limit of 64");
}

#[test]
fn a_recursion_is_labelled_only_where_it_starts() {
    let text = format!("{HEADER}.macro m\nm\n.endm\nm\n");
    let diagnostics = Analysis::new(Path::new("k.s"), text.clone(), &Options::default(), &[]).diagnostics();
    assert_eq!(diagnostics[0].labels.iter().map(|label| label.at.start).collect::<Vec<_>>(), [text.len() - 2]);
}

#[test]
fn conditions_nested_around_many_symbols() {
    let symbols: String = (0..20_000).map(|index| format!("x{index} = 1\n")).collect();
    check_limit("k.s", &format!("{HEADER}{}{symbols}{}", ".if u\n".repeat(250), ".endif\n".repeat(250)), "statements");
}

#[test]
fn many_descriptors_on_one_line() {
    check_limit("k.s", &".amdhsa_kernel k .end_amdhsa_kernel ".repeat(20_000), "256 MiB");
}

#[test]
fn many_macro_parameters() {
    let parameters: String = (0..=limits::MACRO_PARAMETERS).map(|index| format!(" p{index}")).collect();
    check_limit("k.s", &format!("{HEADER}.macro m{parameters}\n.endm\n"), "1000 parameters");
}

#[track_caller]
fn check_code_limit(code: &str, words: &str) {
    let settings = ".amdhsa_next_free_vgpr 64\n.amdhsa_next_free_sgpr 4\n.amdhsa_accum_offset 64";
    let descriptor =
        format!(".amdhsa_kernel k\n{settings}\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel\n");
    let text = format!("{HEADER}k:\n{code}s_endpgm\n{descriptor}");
    let diagnostics = Analysis::new(Path::new("k.inc"), text, &Options::default(), &[]).diagnostics();
    let limits: Vec<_> = diagnostics.iter().filter(|it| it.message.contains(words)).collect();
    assert!(matches!(limits.as_slice(), [only] if only.severity == Severity::Warning), "{diagnostics:?}");
}

#[test]
fn code_that_takes_too_many_steps_to_follow() {
    let spill = |index| format!("v_writelane_b32 v{}, s0, {}\n", 1 + index / 64, index % 64);
    let spills: String = (0..2_000).map(spill).collect();
    check_code_limit(&(spills + &"s_cbranch_execz 0\n".repeat(10_000)), "limit on steps");
}

#[test]
fn many_branches() {
    check_code_limit(&"s_cbranch_execz 0\n".repeat(limits::BRANCHES), "limit of 200000 branches");
}

#[test]
fn many_syntax_errors() {
    check_limit("k.yaml", &format!("amdhsa.kernels:\n{}", "  - .name: a: b\n".repeat(100)), "50 syntax errors");
}

#[test]
fn many_diagnostics() {
    let text = format!("{HEADER}{}", ".endif\n".repeat(5_000));
    check_limit("k.s", &text, "1000 diagnostics");
    assert_eq!(
        Analysis::new(Path::new("k.s"), text, &Options::default(), &[]).diagnostics().len(),
        limits::DIAGNOSTICS + 1
    );
}

#[test]
fn what_follows_an_endless_macro_is_still_checked() {
    let text = ".macro m\nm\n.endm\nm\n.amdgpu_metadata\na: [\n.end_amdgpu_metadata\n";
    let diagnostics = Analysis::new(Path::new("k.s"), text.to_owned(), &Options::default(), &[]).diagnostics();
    assert!(diagnostics.iter().any(|it| it.rule.name == "yaml-syntax"));
}

#[test]
fn a_line_of_very_many_words() {
    let text = format!("{HEADER}.long 0{}\n", ",0".repeat(limits::ROUTINE_ITEMS));
    let diagnostics = Analysis::new(Path::new("k.s"), text, &Options::default(), &[]).diagnostics();
    assert!(matches!(&diagnostics[..], [only] if only.message.contains("2000000 instructions")), "{diagnostics:?}");
}
