use std::path::Path;

use crate::Options;
use crate::rules::reading;
use crate::rules::testing::Analysis;
use crate::rules::testing::{check_marks, options_in, sample_with};

const TARGET: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n";

fn analyse(text: &str) -> Analysis {
    let headers = [("once.h", "#pragma once\nx = x + 1"), ("sys/size.h", "#define SIZE 5\n"), ("open.h", "#if 1\n")];
    let options = Options { defines: vec![("GIVEN(n)".into(), "n * 3".into())], ..options_in(text) };
    Analysis::new(Path::new("k.S"), text.to_owned(), &options, &headers)
}

/// The value of `x` at the end.
fn x(text: &str) -> Option<i64> {
    let text = format!("{text}\n{TARGET}");
    analyse(&text).evaluate("x", crate::Position::in_main(text.len()))
}

#[track_caller]
fn check(text: &str) {
    let text = format!("{TARGET}{text}");
    let mut diagnostics = analyse(&text).diagnostics();
    diagnostics.retain(|diagnostic| reading::RULES.contains(&diagnostic.rule));
    check_marks(&text, &diagnostics);
}

#[test]
fn macros_take_arguments() {
    assert_eq!(x("#define JOIN(a, b) a ## b\nJOIN(, x) = JOIN(1,\r\n  2) + GIVEN(2)"), Some(18));
    assert_eq!(x("#define MOST(a, ...) max(a, ## __VA_ARGS__)\nx = MOST(1) + MOST(1, 7, 3)"), Some(8));
    assert_eq!(x("#define F(a, b) a + b\nx = F(1,\n#if 0\n2\n#else\n3\n#endif\n)"), Some(4));
    assert_eq!(x("#define F(a, b) a + b\nx = F(1,\n#if UNSET\n2\n#else\n3\n#endif\n)"), None);
    assert_eq!(x("\nx = __LINE__ * 10 + __COUNTER__ + __COUNTER__"), Some(21));
}

#[test]
fn macros_may_write_any_part_of_a_kernel() {
    let text =
        sample_with(&[(".amdhsa_kernel scale", "BEGIN(scale)"), (".wavefront_size: 64", "KEY(wavefront_size, 64)")]);
    let text = format!("#define BEGIN(name) .amdhsa_kernel name\n#define KEY(key, value) .key: value\n{text}");
    assert_eq!(analyse(&text).diagnostics().len(), 0);
    check(
        "#define SET(value) .amdhsa_next_free_vgpr value\n.amdhsa_kernel k\nSET(1 + *)\n#       ^ error: expected a value\n.end_amdhsa_kernel\n",
    );
}

#[test]
fn headers_are_found_by_any_spelling() {
    assert_eq!(x("x = 0\n#include \"once.h\"\n#include <once.h>"), Some(1));
    assert_eq!(x("#define TEXT(a) #a\n#define HEADER(a) TEXT(sys/a.h)\n#include HEADER(size)\nx = SIZE"), Some(5));
    assert_eq!(x("#if __has_include(<sys/size.h>)\nx = 1\n#else\nx = 2\n#endif"), Some(1));
    assert_eq!(x("#if __has_include(\"elsewhere.h\")\nx = 1\n#else\nx = 2\n#endif"), None);
}

#[test]
fn the_processor_decides_conditions() {
    let text = "#if defined(__gfx90a__) || __GFX11__\nx = 1\n#elifdef __GFX9__\nx = 2\n#endif";
    assert_eq!((x(&format!("# --mcpu gfx942\n{text}")), x(text)), (Some(2), None));
}

#[test]
fn a_definition_can_be_saved() {
    assert_eq!(x("#define N 1\n#pragma push_macro(\"N\")\n#undef N\n#pragma pop_macro(\"N\")\nx = N"), Some(1));
}

#[test]
fn an_error_counts_where_it_is_surely_reached() {
    check("#if 2 > 1\n  #error too  wide\n# ^^^^^^ error: too wide\n#endif\n");
    check("#ifndef TILE\n#error pass -DTILE\n#endif\n#if 0\n#error never\n#endif\n");
}

#[test]
fn malformed_directives_and_calls_are_errors() {
    check("#define F(a, b) a\n  F(1)\n# ^^^^ error: takes 2 arguments, and is given 1\n");
    check("#define F(a, b) a\n  F(1,\n# ^ error: has no\n");
    check("#define F(a, a) a\n#            ^ error: two parameters\n");
    check("#define F a ##\n#           ^^ error: each side\n");
    check("#define 1\n#       ^ error: name of a macro\n");
    check("#if 1 2\n#     ^ error: an operator\n#endif\n");
    check("#if 1 / 0\n#     ^ error: divides by zero\n#endif\n#if 0 && 1 / 0\n#endif\n");
    check("#if 1\n#else\n#else\n#< error: after the `#else`\n#endif\n");
    let open = analyse(&format!("{TARGET}#include \"open.h\"\n#endif\n")).diagnostics();
    assert!(open.iter().any(|found| found.message.contains("no `#endif`")));
}
