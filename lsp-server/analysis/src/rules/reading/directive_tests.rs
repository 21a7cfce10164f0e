use crate::rules::testing::{analyse, check_marks};

/// Compares the marks with all that is reported.
#[track_caller]
fn check(text: &str) {
    let text = format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n{text}");
    check_marks(&text, &analyse(&text).diagnostics());
}

#[test]
fn an_error_directive_is_reported_with_its_text_where_it_is_surely_reached() {
    check(
        ".set TILE, 48\n.if TILE % 32\n  .error \"not a multiple\"\n# ^^^^^^ error: here: not a multiple\n.end\n.endif\n",
    );
    check(".if TILE % 32\n  .error \"not a multiple\"\n.end\n.endif\n");
    check("# --defsym TILE=48\n.if TILE % 32\n  .err\n# ^^^^ error: fails the build\n.endif\n");
}

#[test]
fn an_unknown_directive_gets_the_nearest_name_and_is_read_as_that() {
    check("  .gobal k\n# ^^^^^^ error: did you mean `.global`?\n");
    check("  .marco m a\n# ^^^^^^ error: did you mean `.macro`?\n.long \\a\n.endm\nm 1\n");
    check(".macro .alloc\n.endm\n  .aloc\n# ^^^^^ error: did you mean `.alloc`?\n");
    check(".include \"absent.inc\"\n#         ^^^^^^^^^^ warning: cannot find\n.from_there\n");
}

#[test]
fn a_directive_of_a_later_llvm_is_an_error_only_if_an_llvm_is_named() {
    check(".amdgpu_info k\n.end_amdgpu_info\n");
    check("# --llvm 19\n  .base64 \"QQ==\"\n# ^^^^^^^ error: came later\n");
}

#[test]
fn a_fault_is_marked_on_its_token() {
    check(".set x 1\n#      ^ error: expected `,`, found `1`; write `.set NAME, VALUE`\n");
    check(".set x, 4 *\n#         ^ error: expected a value after this\n");
    check(".long 4 / (2 - 2)\n#       ^ error: divides by zero\n");
    check(".p2align 256\n#        ^^^ error: for a number of bytes, use `.balign`\n");
    check(".type k,@fucntion\n#        ^^^^^^^^ error: did you mean `function`?\n");
    check(".text # code\n#     ^ error: use `;`\n");
    check(".set x,\u{a0}1\n#      ^ error: U+00A0\n");
}

#[test]
fn a_fault_in_an_argument_is_marked_at_the_call() {
    check(".macro m n\n.byte \\n\n.endm\nm 300\n# ^^^ error: 8 bits\n");
    check(".macro m n\n.endm\nm 1 2\n#   ^ error: a space parts arguments\n");
    check(".macro m count\n.endm\nm cuont=1\n# ^^^^^ error: did you mean `count`?\n");
    check(".macro m n:req\n.long 1 + \\n\n.endm\n  m\n# ^ error: needs a value for `n`\n");
}

#[test]
fn a_second_definition_is_an_error_if_a_build_has_both() {
    check("a:\n  a:\n# ^ error: already defined\n");
    check(".if A\na:\n.else\na:\n.endif\n.if B\nb:\n.endif\n.if C\nb:\n.endif\n");
    check("# --defsym N=1\n.set N, 2\n#    ^ error: by `--defsym`\n");
    check("# --defsym N=1 --llvm 19\n.set N, 2\n");
}

#[test]
fn an_unset_symbol_is_reported_only_if_it_is_nearly_one_that_is_set() {
    check(".set TILE_SIZE, 4\n.set x, TILE_SZIE\n#       ^^^^^^^^^ warning: did you mean `TILE_SIZE`?\n");
    check(".set TILE_SIZE, 4\ns_mov_b32 s0, TILE_SZIE\n#             ^^^^^^^^^ warning: `TILE_SIZE`?\n");
    check(".set first, 4\nv_mov_b32 v[frist], 0\n#           ^^^^^ warning: did you mean `first`?\n");
    check(".set pad_h, 4\n.set x, pad_w + GIVEN\n");
    check(".set stride, 4\n.ifdef strides\n.endif\n.set x, strides\n");
    check(".set rounds, ROUNDS\n.rept ROUNDS\n.endr\n");
}

#[test]
fn a_default_further_down_leaves_room_for_the_command_line() {
    check(".if tile > 4\n.endif\n.ifndef tile\ntile = 8\n.endif\n");
    check(".if tile > 4\n#   ^^^^ error: defined only later\n.endif\ntile = 8\n");
}

#[test]
fn too_many_settings_pass_a_limit() {
    let text = format!(".amdhsa_kernel k\n{}.end_amdhsa_kernel\n", ".amdhsa_next_free_vgpr 1\n".repeat(300));
    assert!(analyse(&text).diagnostics().iter().any(|found| found.message.contains("limit of 256 settings")));
}
