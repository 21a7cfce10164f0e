//! Renames each name of generated kernels. The assembler must then make the same of them, unless the rename refuses.

use std::path::Path;

use amdhsa_analysis::{Analysis, Options, Position, features};

use crate::support::{Project, applied, kernel_with};

const NEW: &str = "zq9";

/// Code, with the names in it that are worth renaming. `#` stands for a number that keeps the parts apart.
const PARTS: [(&str, &str); 14] = [
    (".set base#, 20\n.set top#, base# + 1\ns_mov_b64 s[base#:top#], 0", "base# top#"),
    (".set a#_off, 8\n.set a#, 2\n.macro get# n\ns_mov_b32 s9, \\n\\()_off + \\n\n.endm\nget# a#", "a#_off a# get#"),
    (".macro alloc# name, at\n.set \\name, \\at\n.endm\nalloc# data#, 3\nv_mov_b32 v[data#], 0", "data# alloc#"),
    (".macro skip# l\ns_branch \\l\\()_end\n\\l:\n\\l\\()_end:\n.endm\nskip# over#\ns_branch over#", "over# skip#"),
    (".set tile#_1, 1\n.set tile#_2, 2\n.irp n, 1, 2\ns_nop tile#_\\n\n.endr", "tile#_1 tile#_2"),
    (".set i#, 0\n.rept 3\nv_writelane_b32 v1, s[20+i#], i#\n.set i#, i#+1\n.endr\nv_readlane_b32 s4, v1, i#-1", "i#"),
    (".set word#, 0xbf800000\n.long word# + 1 ; word#\n/* word#\n*/", "word#"),
    (
        "s_getpc_b64 s[20:21]\ns_add_u32 s20, s20, callee#@rel32@lo+4\ns_swappc_b64 s[30:31], s[20:21]\ncallee#:",
        "callee#",
    ),
    (".set on#, 1\n.macro test# w\n.ifdef o\\w\ns_nop 1\n.else\ns_nop 2\n.endif\n.endm\ntest# n#", "on# test#"),
    (".macro op#_a\ns_nop 3\n.endm\n.macro pick# w\nop#_\\w\n.endm\npick# a\nop#_a", "op#_a pick#"),
    (".set vmcnt, 1\n.set offset, 4\ns_waitcnt vmcnt(vmcnt)\nds_read_b32 v1, v0 offset:offset", "vmcnt offset"),
    (".set sc0, 1\n.set off, 2\nglobal_load_dword v1, v[2:3], off sc0\ns_nop sc0 + off", "sc0 off"),
    (".altmacro\n.set n#, 5\n.macro two# x\ns_nop \\x\n.endm\ntwo# %n#\n.noaltmacro", "n# two#"),
    (".set arm#, 0\n.IF arm#\ns_nop arm# + 1\n.ELSE\n.Lin#: s_cbranch_scc0 .Lin#\n.ENDIF", "arm# .Lin#"),
];

const PREPROCESSED_PARTS: [(&str, &str); 2] = [
    ("%define CAT#(a, b) a%%b\n.set cell#0, 3\ns_nop CAT#(cell#, 0)", "cell#0 CAT#"),
    ("%define WIDTH# 4\n%define TWICE#(x) (2 * (x))\n%if WIDTH# > 2\ns_nop TWICE#(WIDTH#)\n%endif", "WIDTH# TWICE#"),
];

/// The program with its encodings, as the assembler prints it.
fn listing(name: &str, text: &str) -> String {
    let project = Project::new();
    project.write(name, text);
    if name == "k.S" {
        let preprocessed = project.tool("clang-22", &["-E", "-P", "k.S", "-o", "k.s"]);
        assert_eq!(preprocessed.status, 0, "{}", preprocessed.stderr);
    }
    let flags = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-show-encoding", "k.s"];
    let output = project.tool("llvm-mc-22", &flags);
    assert_eq!(output.status, 0, "{}\n{text}", output.stderr);
    output.stdout
}

#[test]
#[ignore = "needs llvm-mc-22 and clang-22"]
fn a_rename_keeps_the_program_or_names_the_place() {
    let (mut random, mut renamed, mut refused) = (fastrand::Rng::with_seed(10), 0, Vec::new());
    for round in 0..6 {
        let file = if round % 3 == 2 { "k.S" } else { "k.s" };
        let mut parts = PARTS.to_vec();
        random.shuffle(&mut parts);
        parts.truncate(7);
        parts.extend(PREPROCESSED_PARTS.iter().filter(|_| file == "k.S"));
        let (mut code, mut names) = (String::new(), vec!["fill".to_owned()]);
        for (number, (part, own)) in parts.iter().enumerate() {
            let part = part.replace('#', &number.to_string());
            code += &if part.starts_with('%') { part.replace('%', "#") } else { part };
            code.push('\n');
            names.extend(own.replace('#', &number.to_string()).split(' ').map(String::from));
        }
        let text = kernel_with(&[("  s_endpgm", &format!("{code}  s_endpgm"))]);
        let (analysis, before) =
            (Analysis::new(Path::new(file), text.clone(), &Options::default(), &[]), listing(file, &text));
        for name in names {
            let is_whole = |at: &usize| {
                text[..*at].ends_with([' ', '\n']) && text[at + name.len()..].starts_with([',', ':', ' ', '\n', '('])
            };
            let cursor = text.match_indices(&name).map(|(at, _)| at).find(is_whole).unwrap();
            let new = if name.starts_with(".L") { format!(".L{NEW}") } else { NEW.to_owned() };
            match features::rename(&analysis, Position::in_main(cursor), &new) {
                Ok(edits) => {
                    let after = listing(file, &applied(&text, &edits)).replace(&new, &name);
                    assert!(after.split_whitespace().eq(before.split_whitespace()), "{name} in\n{text}\n{after}");
                    renamed += 1;
                }
                Err(why) => {
                    assert!(why.contains(" on line "), "{name}: {why}");
                    refused.push(name.replace(char::is_numeric, ""));
                }
            }
        }
    }
    refused.sort();
    refused.dedup();
    assert_eq!(refused, ["a", "a_off", "cell", "on", "op_a", "tile_"]);
    assert!(renamed > 50, "{renamed}");
}
