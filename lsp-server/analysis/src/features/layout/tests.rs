//! A case is the sample kernel with other arguments and code. An argument is written `name offset size`.

use super::*;
use crate::features::testing::{Fixture, faults, sample_with};

const SAMPLE_LOADS: &str = "  s_load_dwordx2 s[4:5], s[0:1], 0\n  s_load_dword s6, s[0:1], 8\n";

/// An offset of `?` is left out. A name that starts with `p` is a pointer's, and `hidden_` kinds stand for themselves.
fn kernel(arguments: &str, size: u32, code: &str) -> String {
    let argument = |argument: &str| {
        let [name, offset, size] = argument.split(' ').collect::<Vec<_>>()[..] else { panic!("{argument}") };
        let (name, kind) = match name {
            _ if name.starts_with("hidden_") => (String::new(), name),
            _ if name.starts_with('p') => (format!(".name: {name}, "), "global_buffer, .address_space: global"),
            _ => (format!(".name: {name}, "), "by_value"),
        };
        let offset = if offset == "?" { String::new() } else { format!(".offset: {offset}, ") };
        format!("      - {{ {name}{offset}.size: {size}, .value_kind: {kind} }}\n")
    };
    let text = sample_with(&[
        (SAMPLE_LOADS, &format!("{code}\n")),
        ("kernarg_size 16", &format!("kernarg_size {size}")),
        ("segment_size: 16", &format!("segment_size: {size}")),
    ]);
    let (start, end) = (text.find("      - {").unwrap(), text.find("...").unwrap());
    format!("{}{}{}", &text[..start], arguments.split(", ").map(argument).collect::<String>(), &text[end..])
}

/// Loads written `dwords@offset`.
fn loads(loads: &str) -> String {
    let load = |load: &str| match load.split_once('@').unwrap() {
        ("1", offset) => format!("  s_load_dword s8, s[0:1], {offset}"),
        (count, offset) => {
            format!("  s_load_dwordx{count} s[8:{}], s[0:1], {offset}", 7 + count.parse::<u8>().unwrap())
        }
    };
    loads.split(' ').map(load).collect::<Vec<_>>().join("\n  s_waitcnt lgkmcnt(0)\n")
}

fn offered(text: &str) -> Vec<(Action, String)> {
    let fixture = Fixture::new(text);
    let actions = lay_out(&fixture.analysis.kernel(0).unwrap(), &[]);
    actions.into_iter().map(|action| (action.clone(), fixture.edited(&action.edits))).collect()
}

/// Requires that the first action gives `after`, which is sound and needs no more, with no word for a person.
#[track_caller]
fn check(before: &str, after: &str) {
    for ending in ["\n", "\r\n"] {
        let (action, result) = offered(&before.replace('\n', ending)).into_iter().next().expect("no action");
        assert_eq!(result, after.replace('\n', ending));
        assert_eq!(action.notice, None);
    }
    assert_eq!(faults(after), [""; 0]);
    assert!(offered(after).is_empty());
}

/// Requires that the notice and a comment on the line that holds `line` both say `message`.
#[track_caller]
fn check_named(before: &str, line: &str, message: &str) -> String {
    let (action, result) = offered(before).swap_remove(0);
    let (index, found) = result.lines().enumerate().find(|(_, it)| it.contains(line)).expect(&result);
    assert!(found.contains("; FIXME: ") && found.contains(message), "{result}");
    let notice = action.notice.unwrap();
    assert!(notice.contains(&format!("On line {}, ", index + 1)) && notice.contains(message), "{notice}");
    result
}

#[test]
fn a_new_argument_is_found_whatever_offset_it_was_given() {
    let after = kernel("pa 0 8, x 8 4, pb 16 8, b 24 4, c 28 4", 32, &loads("2@0 2@16 2@0x18"));
    for offset in ["?", "0", "8", "4", "16", "20", "24", "100", "-1", "TODO"] {
        check(&kernel(&format!("pa 0 8, x {offset} 4, pb 8 8, b 16 4, c 20 4"), 24, &loads("2@0 2@8 2@0x10")), &after);
    }
}

#[test]
fn a_copied_line_is_told_from_its_original_by_the_code() {
    let code = |offset| format!("  s_load_dword s8, s[0:1], {offset} ; width");
    check(&kernel("depth 0 4, width 0 4", 4, &code(0)), &kernel("depth 0 4, width 4 4", 8, &code(4)));
    check(&kernel("width 0 4, depth 0 4", 4, &code(0)), &kernel("width 0 4, depth 4 4", 8, &code(0)));
}

#[test]
fn a_toss_up_is_offered_both_ways() {
    let before = kernel("pa 0 8, pb 0 8, c 8 4", 12, &loads("2@0 1@8"));
    let actions = offered(&before);
    assert_eq!(actions[0].0.title, "Lay out arguments, with `pb` as the new one (1 place to check)");
    check_named(&before, "s[0:1], 0 ;", "taken to read `pa`");
    assert_eq!(actions[1].0.title, "Lay out arguments, with `pa` as the new one");
    assert_eq!(actions[1].1, kernel("pa 0 8, pb 8 8, c 16 4", 20, &loads("2@8 1@16")));
    check_named(&before.replace(".text", "; copies pb\n.text"), "s[0:1], 8 ;", "taken to read `pb`");
}

#[test]
fn a_load_that_also_reads_padding_proves_nothing() {
    check_named(&kernel("a 0 4, wide 0 8, pb 8 8", 16, &loads("2@0")), "s_load", "taken to read");
}

#[test]
fn removed_and_moved_arguments_close_up() {
    check(&kernel("pa 0 8, c 16 4", 20, &loads("2@0 1@16")), &kernel("pa 0 8, c 8 4", 12, &loads("2@0 1@8")));
    check(&kernel("c 8 4, pa 0 8", 12, &loads("2@0 1@8")), &kernel("c 0 4, pa 8 8", 16, &loads("2@8 1@0")));
    check_named(&kernel("pa 0 8, c 16 4", 20, &loads("2@0 2@8 1@16")), "s[8:9], s[0:1], 8", "belongs to no argument");
    check_named(&kernel("a 0 4, c 8 4", 12, &loads("2@0 1@8")), "dwordx2", "byte 4");
}

#[test]
fn a_wide_load_moves_whole_or_is_named() {
    let (before, after) = ("x ? 8, a 0 4, b 4 4, c 8 4, d 12 4", "x 0 8, a 8 4, b 12 4, c 16 4, d 20 4");
    check(&kernel(before, 16, &loads("4@0")), &kernel(after, 24, &loads("4@8")));
    let split = kernel("a 0 4, b 4 4, x ? 4, c 8 4, d 12 4", 16, &loads("4@0 1@12"));
    let result =
        check_named(&split, "dwordx4 s[8:11], s[0:1], 0 ;", "no longer lie together: `a` is at 0, `c` is at 12");
    assert!(result.contains("s_load_dword s8, s[0:1], 16\n"));
    check_named(&kernel("x ? 2, a 0 2, b 2 2", 4, &loads("1@0")), "s_load", "cannot move by 2 bytes");
    check_named(&kernel("a 0 8, b 4 4, c 8 4", 12, &loads("1@0 1@4")), "s[0:1], 0", "has grown");
}

#[test]
fn alignments_follow_sizes_and_old_offsets() {
    let after = kernel("x 0 4, triple 4 12, z 16 2, vector 32 16", 48, &loads("4@32")).replace("align: 8", "align: 16");
    check(
        &kernel("x ? 4, triple 0 12, z 12 2, vector 16 16", 32, &loads("4@16")).replace("align: 8", "align: 16"),
        &after,
    );
    check(&kernel("x 0 4, triple 4 12, z 16 2, vector ? 16", 20, &loads("4@32")), &after);
    assert!(offered(&kernel("a 0 1, bytes 1 4, b 8 4, ints 12 8", 20, "")).is_empty());
}

#[test]
fn hidden_arguments_keep_their_slots() {
    let before = "pa 0 8, x 8 4, hidden_block_count_x 8 4, hidden_group_size_x 20 2, hidden_hostcall_buffer 20 8";
    let after = "pa 0 8, x 8 4, hidden_block_count_x 16 4, hidden_group_size_x 28 2, hidden_hostcall_buffer 96 8";
    check(&kernel(before, 264, &loads("1@20 2@88")), &kernel(after, 272, &loads("1@28 2@96")));
    let old = |arguments, size, code| kernel(arguments, size, &loads(code)).replace("[ 1, 2 ]", "[ 1, 1 ]");
    let before =
        old("pa 0 8, pb ? 8, hidden_global_offset_x 8 8, hidden_none 16 8, hidden_printf_buffer 32 8", 40, "2@32");
    let after =
        old("pa 0 8, pb 8 8, hidden_global_offset_x 16 8, hidden_none 24 8, hidden_printf_buffer 40 8", 48, "2@40");
    check(&before, &after);
}

#[test]
fn constants_move_with_their_arguments() {
    let code = |[b, c, d, end]: [u32; 4]| {
        let table = format!(
            ".set k_a, 0\n.set k_b, {b}\n.set k_c, {c}\nk_d = k_a + {d} ; d\n.set k_end, {end}\n.set k_tile, 8"
        );
        format!("{table}\n{}", loads("2@0+k_a 2@0+k_b 1@k_d 1@(k_b+4)"))
    };
    let sized = |text: String, size| text.replace(&format!("kernarg_size {size}"), "kernarg_size k_end");
    let before = sized(kernel("pa 0 8, px ? 8, b 8 4, c 12 4, d 16 4", 20, &code([8, 12, 16, 20])), 20);
    check(&before, &sized(kernel("pa 0 8, px 8 8, b 16 4, c 20 4, d 24 4", 28, &code([16, 20, 24, 28])), 28));
    let chained = |first, step| format!(".set at_a, {first}\n.set second, at_a + {step}\n{}", loads("1@second"));
    check(
        &kernel("x ? 4, a 0 4, z ? 4, b 4 4", 8, &chained(0, 4)),
        &kernel("x 0 4, a 4 4, z 8 4, b 12 4", 16, &chained(4, 8)),
    );
    check(&kernel("x ? 4, a 0 4, b 4 4", 8, &loads("1@1*4")), &kernel("x 0 4, a 4 4, b 8 4", 12, &loads("1@1*4+4")));
}

#[test]
fn a_constant_whose_meaning_is_not_shown_keeps_its_value() {
    let code = |step| format!(".set base, 0\n{}", loads(&format!("1@base+{step}")));
    check(&kernel("x ? 4, a 0 4, b 4 4", 8, &code(4)), &kernel("x 0 4, a 4 4, b 8 4", 12, &code(8)));
    // The new argument has the offset that completion gives it, which is the old end of the segment.
    let table = format!(".set k_a, 0\n.set k_k, 4\n.set k_stride, 8\n.set k_end, 12\n{}", loads("1@k_a"));
    for (offset, size) in [("12", 16), ("?", 12)] {
        let before = kernel(&format!("a 0 4, x {offset} 4, k 4 4, ld 8 4"), size, &table);
        let result = check_named(&before, ".set k_end, 12 ;", "was left at 12");
        assert!(result.contains(".set k_k, 8\n.set k_stride, 8 ; FIXME"), "{result}");
        let mended = result.replace("k_stride, 8", "k_stride, 12").replace("k_end, 12", "k_end, 16");
        assert!(!offered(&mended)[0].1.contains("FIXME"));
    }
}

#[test]
fn a_fixme_goes_once_the_load_is_mended_or_the_argument_is_taken_out_again() {
    let sound = kernel("a 0 4, b 4 4, c 8 4, d 12 4", 16, &(loads("4@0") + " ; FIXME: this load is slow."));
    let new = "      - { .name: x, .offset: 8, .size: 4, .value_kind: by_value }\n";
    let split = sound.replace("      - { .name: c", &(new.replace(" .offset: 8,", "") + "      - { .name: c"));
    let named = check_named(&split, "s_load", "(it reads bytes 0 to 15, and expects `a` at 0, `c` at 8, `d` at 12)");
    assert!(offered(&named).is_empty());
    check(&named.replace(new, ""), &sound);
    let mended = named.replace("dwordx4 s[8:11]", "dwordx2 s[8:9]");
    assert!(offered(&mended)[0].1.contains("s[0:1], 0 ; FIXME: this load is slow.\n"));
}

#[test]
fn a_load_that_is_still_wrong_keeps_its_one_fixme_and_its_offset() {
    let named = check_named(&kernel("a 0 4, x ? 4, b 4 4", 8, &loads("2@0 1@s9")), "dwordx2", "no longer lie together");
    let again = named.replace(".args:\n", ".args:\n      - { .name: y, .size: 8, .value_kind: by_value }\n");
    let result = check_named(&again, "dwordx2 s[8:9], s[0:1], 0 ;", "expects `a` at 0, `b` at 4");
    assert_eq!(result.matches("FIXME").count(), 2, "{result}");
}

#[test]
fn it_is_a_quick_fix_only_for_a_fault_of_the_layout() {
    let kind = |arguments, marked: &str| {
        let text = kernel(arguments, 16, &loads("2@0")).replace(".sgpr_count: 22", ".sgpr_cuont: 22");
        let (analysis, at) = (Fixture::new(&text).analysis, text.find(marked).unwrap());
        let mut diagnostics = analysis.diagnostics();
        diagnostics.retain(|it| it.at.start <= at + marked.len() && at <= it.at.end);
        assert!(!diagnostics.is_empty());
        lay_out(&analysis.kernel(0).unwrap(), &diagnostics)[0].kind
    };
    assert_eq!(kind("pa 0 8, x ? 4, b 8 4", "{ .name: x"), ActionKind::QuickFix);
    assert_eq!(kind("pa 0 8, x 4 4, b 8 4", "x, .offset: 4"), ActionKind::QuickFix);
    assert_eq!(kind("pa 0 8, x ? 4, b 8 4", ".sgpr_cuont"), ActionKind::Rewrite);
}

#[test]
fn a_constant_that_other_code_needs_stays() {
    for other in ["s_mov_b32 s9, at", ".set twice, 2 * at\ns_nop twice", ".if 0\n.set at, 12\n.endif"] {
        let code = format!(".set at, 4\n{}\n{other}", loads("1@at"));
        let result = check_named(
            &kernel("a 0 4, x ? 4, b 4 4", 8, &code),
            "s_load",
            "needs the value 8, but `at` is also needed on line",
        );
        assert!(result.contains(".set at, 4\n"));
    }
}

#[test]
fn a_constant_whose_name_a_macro_builds_stays_and_the_load_moves_without_it() {
    let code = |offset| format!(".set at_b, 4\n.macro use n\ns_nop at_\\n\n.endm\nuse b\n{}", loads(offset));
    check(&kernel("a 0 4, x ? 4, b 4 4", 8, &code("1@at_b")), &kernel("a 0 4, x 4 4, b 8 4", 12, &code("1@at_b+4")));
}

#[test]
fn a_macro_is_changed_only_if_it_stands_for_one_load() {
    let code =
        |offset: &str, calls: &str| format!(".macro get at=0\n{}\n.endm\n{calls}", loads(&format!("1@{offset}")));
    check(&kernel("x ? 4, a 0 4", 4, &code("0", "get")), &kernel("x 0 4, a 4 4", 8, &code("4", "get")));
    check_named(
        &kernel("a 0 4, x ? 4, b 4 4", 8, &code("\\at", "get 0\nget 4")),
        "get 4",
        "needs the value 8, but a macro",
    );
}

#[test]
fn a_segment_size_from_a_macro_is_named_at_the_call() {
    let text = kernel("x ? 4, a 0 4", 4, &loads("1@0")).replace("segment_size: 4", "segment_size: \\bytes");
    let text = text.replace(".amdgpu_metadata", ".macro entry bytes\n.amdgpu_metadata") + ".endm\nentry 4\n";
    check_named(&text, "entry 4", "`.kernarg_segment_size` needs the value 8");
}

#[test]
fn what_cannot_be_followed_is_named() {
    let with = |code: &str| kernel("x ? 4, a 0 4", 4, code);
    check_named(&with(&loads("1@s9")), "s_load", "could not be followed");
    check_named(&with(&format!(".if 0\n{}\n.endif", loads("1@0"))), "s_load", "not assembled");
    let in_macro = format!(".macro get\n.if 0\n{}\n.endif\n.endm\nget", loads("1@0"));
    check_named(&with(&in_macro), "s_load", "not assembled");
    let preloaded = with("").replace("ptr 1", "ptr 1\n.amdhsa_user_sgpr_kernarg_preload_length 1");
    check_named(&preloaded, "preload_length", "hold other arguments: `a` is at 4");
    assert!(offered(&with(""))[0].0.notice.as_ref().unwrap().contains("no load of an argument was found"));
}

#[test]
fn old_processors_count_offsets_in_dwords() {
    let on_gfx700 = |text: String| text.replace("gfx942", "gfx700").replace("  .amdhsa_accum_offset 8\n", "");
    check(
        &on_gfx700(kernel("px ? 8, a 0 4, b 4 4", 8, &loads("1@1"))),
        &on_gfx700(kernel("px 0 8, a 8 4, b 12 4", 16, &loads("1@3"))),
    );
}

#[test]
fn the_style_of_the_metadata_is_kept() {
    let yaml = |size: u32, new: &str, offset: &str| {
        format!(
            "amdhsa.kernels:\n- .kernarg_segment_size: {size:#x}\n  .args:\n  - .name: x # größe\n{new}    .size: 8\n  - {{ .offset:{offset}, .size: 4 }}\n"
        )
    };
    assert_eq!(offered(&yaml(4, "", "  0"))[0].1, yaml(12, "    .offset: 0\n", "  8"));
    let json =
        r#"{"amdhsa.kernels": [{".kernarg_segment_size": 4, ".args": [{".size": 8}, {".offset": 0, ".size": 4}]}]}"#;
    let laid_out: serde_json::Value = serde_json::from_str(&offered(json)[0].1).unwrap();
    assert_eq!(laid_out["amdhsa.kernels"][0][".args"][1][".offset"], 8);
    assert!(offered(&kernel("x ? TODO, a 0 4", 4, "")).is_empty());
}
