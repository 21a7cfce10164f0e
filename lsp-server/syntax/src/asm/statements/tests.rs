use super::*;
use crate::asm::{Construct, Nesting};

/// Each token that is neither space nor punctuation, with its role.
#[track_caller]
fn check(text: &str, expected: &str) {
    let tokens = Statements::new(text).preprocessed(text.starts_with('#')).flat_map(|statement| statement.tokens);
    let shown = tokens.filter(|token| !matches!(token.role, Role::Space | Role::LineEnd | Role::Punctuation));
    let shown: Vec<_> = shown.map(|token| format!("{:?}({})", token.role, token.text)).collect();
    assert_eq!(shown.join(" "), expected);
}

#[test]
fn names_get_their_roles() {
    check(
        "a: \"b c\": op v[n:m] offset:k ; x",
        "Label(a) Label(\"b c\") Mnemonic(op) Symbol(v) Symbol(n) Symbol(m) Keyword(offset) Symbol(k) Comment(; x)",
    );
    check("n = 1\n.SET m, n", "Assigned(n) Number(1) Directive(.SET) Assigned(m) Symbol(n)");
    check("s_waitcnt vmcnt(vmcnt)", "Mnemonic(s_waitcnt) Function(vmcnt) Symbol(vmcnt)");
    check(
        ".type \"k\",@function\n.asciz \"k\"",
        "Directive(.type) Symbol(\"k\") Keyword(function) Directive(.asciz) String(\"k\")",
    );
    check(
        ".macro m a:req b=c+d, e",
        "Directive(.macro) MacroName(m) Parameter(a) Keyword(req) Parameter(b) Symbol(c) Symbol(d) Parameter(e)",
    );
    check(
        "\\k\\()_end: v_\\op x",
        "Parameter(\\k) Parameter(\\()) Fragment(_end) Fragment(v_) Parameter(\\op) Symbol(x)",
    );
}

#[test]
fn comments_hide_statements() {
    check(
        "/* a\nb: */ c /**/ d // e\n # f",
        "Comment(/* a\nb: */) Mnemonic(c) Comment(/**/) Symbol(d) Comment(// e) Comment(# f)",
    );
    check("op ';', \"/*\"\n#define x", "Mnemonic(op) Number(';') Symbol(\"/*\") Comment(#define x)");
}

#[test]
fn preprocessor_lines_have_tokens() {
    check(
        "# define F(a) t##a \\\n + n\n# note",
        "Preprocessor(# define) Defined(F) Parameter(a) Fragment(t) Fragment(a) Symbol(n) Comment(# note)",
    );
    check(
        "#include <a/b.h>\n#error it's\nx",
        "Preprocessor(#include) String(<a/b.h>) Preprocessor(#error) String( it's) Mnemonic(x)",
    );
}

#[test]
fn the_name_of_a_header_ends_at_its_bracket_or_its_line() {
    check("#include <a><b\nx>", "Preprocessor(#include) String(<a>) String(<b) Mnemonic(x)");
}

#[test]
fn blocks_have_their_own_words() {
    check(
        ".amdgpu_metadata\n a: b ; c\n.end_amdgpu_metadata\na:",
        "Directive(.amdgpu_metadata) Metadata(a: b) Comment(; c) Directive(.end_amdgpu_metadata) Label(a)",
    );
    check(
        ".amdgpu_metadata\na: 'b'\n.end_amdgpu_metadata",
        "Directive(.amdgpu_metadata) Metadata(a: 'b') Directive(.end_amdgpu_metadata)",
    );
    check(".amd_kernel_code_t\nf = n", "Directive(.amd_kernel_code_t) Field(f) Symbol(n)");
}

#[test]
fn directives_nest_in_either_case() {
    let nestings: Vec<_> = Statements::new("l: .IF 1\n.Else\nx\n.endif").map(|it| it.nesting()).collect();
    let condition = Construct::Condition;
    assert_eq!(
        nestings,
        [Some(Nesting::Opens(condition)), Some(Nesting::Continues(condition)), None, Some(Nesting::Closes(condition))]
    );
}

#[test]
fn nothing_is_lost_and_skipping_agrees_with_reading() {
    let parts: Vec<_> =
        "a|.set| |\n|\n|\r\n|:|;|/*|*/|\"|'|\\|#|#define |é|(|\u{feff}|\u{a0}|.amdgpu_metadata\n|.end_amdgpu_metadata"
            .split('|')
            .collect();
    let mut seed = 1u64;
    for round in 0..4_000 {
        let mut pick = || {
            seed = seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            parts[(seed >> 33) as usize % parts.len()]
        };
        let text: String = (0..16).map(|_| pick()).collect();
        let start = Statements::new(&text).preprocessed(round % 2 == 0);
        let spelt: String = start.flat_map(|statement| statement.tokens).map(|token| token.text).collect();
        assert_eq!(spelt, text);
        for statement in start {
            let mut skipping = start;
            skipping.skip_to(statement.end() - 1);
            assert_eq!(skipping.next().map(|it| it.tokens), Some(statement.tokens), "{text:?}");
        }
    }
}
