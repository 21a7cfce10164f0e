//! `check` on files, folders and standard input.

use serde_json::{Value, json};

use crate::support::{KERNEL, Project, assemble, kernel_with};

fn misspelt() -> String {
    kernel_with(&[("by_value", "by_valu")])
}

fn files(diagnostics: &[Value]) -> Vec<String> {
    diagnostics.iter().map(|it| it["file"].as_str().unwrap().replace('\\', "/")).collect()
}

fn place(diagnostic: &Value) -> Value {
    json!([diagnostic["line"], diagnostic["column"], diagnostic["end_line"], diagnostic["end_column"]])
}

#[test]
fn the_status_follows_the_worst_diagnostic() {
    let project = Project::new();
    project.write("sound.s", KERNEL);
    project.write("warning.s", kernel_with(&[(".offset: 8", ".offset: 4")]));
    project.write("error.s", misspelt());
    for (arguments, status) in [
        (["sound.s", "--deny-warnings"], 0),
        (["sound.s", "warning.s"], 0),
        (["warning.s", "--deny-warnings"], 1),
        (["warning.s", "error.s"], 1),
        (["absent.s", "error.s"], 2),
    ] {
        assert_eq!(project.run(&[&["check"], &arguments[..]].concat()).status, status, "{arguments:?}");
    }
    assert_eq!(project.run(&["check", "sound.s"]).stdout, "Checked 1 file: no problems.\n");
}

#[test]
fn an_unreadable_file_does_not_stop_the_others() {
    let project = Project::new();
    project.write("k.s", misspelt());
    let output = project.run(&["check", "absent.s", "k.s"]);
    assert_eq!(output.stderr, "error: cannot read absent.s: no such file or folder\n");
    assert!(output.stdout.contains("k.s:54:22"), "{}", output.stdout);
}

#[test]
fn a_named_file_without_metadata_says_so() {
    let project = Project::new();
    project.write("x86.s", "main:\n  ret\n");
    let named = project.run(&["check", "x86.s"]);
    assert_eq!((named.status, named.stderr.as_str()), (0, "note: x86.s holds no AMDGPU metadata\n"));
    assert_eq!(project.run(&["check", "--quiet", "x86.s"]).stderr, "");
    let walked = project.run(&["check"]);
    assert_eq!((walked.stdout.as_str(), walked.stderr.as_str()), ("Found no AMDGPU metadata to check.\n", ""));
}

#[test]
fn code_without_directives_is_checked_unless_it_is_part_of_another_file() {
    let project = Project::new();
    project.write("part.s", "top: s_nop 0\n  helper\n");
    project.write("slip.s", "v_ad_f32 v0, v1, v2\n");
    project.write("x86.s", "s_nop:\n  exp %eax\nv_mov_b32 = 1\n");
    let files = |arguments: &[&str]| Vec::from_iter(project.check(arguments).iter().map(|it| it["file"].clone()));
    assert_eq!(files(&[]), ["part.s"]);
    project.write("k.s", kernel_with(&[("  s_endpgm", ".macro helper\n.endm\n.include \"part.s\"\ns_endpgm")]));
    assert_eq!(files(&[]), [""; 0]);
    assert_eq!(files(&["--mcpu", "gfx942"]), ["slip.s"]);
}

#[test]
fn a_folder_is_walked_by_name_without_what_git_ignores() {
    let project = Project::new();
    for name in ["z.s", "a/b.S", "a/a.asm", "m é.gcn", "t.amdgcn", "build/k.s", ".hidden/k.s", "notes.txt"] {
        project.write(name, misspelt());
    }
    project.write(".gitignore", "build/\n");
    project.write("other.yaml", "jobs: [unclosed\n");
    assert_eq!(files(&project.check(&[])), ["a/a.asm", "a/b.S", "m é.gcn", "t.amdgcn", "z.s"]);
    assert_eq!(files(&project.check(&["z.s", "build/k.s", "a", "./a/b.S"])), ["z.s", "build/k.s", "a/a.asm", "a/b.S"]);
}

#[test]
fn what_is_ignored_above_a_repository_does_not_hide_its_files() {
    let project = Project::new();
    project.write(".gitignore", "*\n");
    project.write("repo/.git/HEAD", "");
    project.write("repo/.gitignore", "generated.s\n");
    project.write("repo/src/k.s", misspelt());
    project.write("repo/src/generated.s", misspelt());
    assert_eq!(files(&project.check(&["repo/src"])), ["repo/src/k.s"]);
}

#[test]
fn standard_input_is_judged_by_its_content_or_by_the_name_it_is_given() {
    let project = Project::new();
    project.write("old/.amdhsa-lsp.yaml", "rules: { unknown-value: hint }\n");
    let check = |input: &str, flags: &[&str]| {
        let output = project.run_with_input(&[&["check", "-", "--format", "json"], flags].concat(), input);
        let first = serde_json::from_str::<Value>(&output.stdout).unwrap()[0].take();
        json!([first["file"], first["severity"], first["rule"]])
    };
    let text = misspelt();
    let yaml = &text[text.find("---").unwrap()..text.find(".end_amdgpu_metadata").unwrap()];
    assert_eq!(check(&text, &[]), json!(["<stdin>", "error", "unknown-value"]));
    assert_eq!(check("v_mov_b32 v0, 0\nv_mov_b23 v1, 0\n", &[]), json!(["<stdin>", "error", "unknown-instruction"]));
    assert_eq!(check(yaml, &[]), json!(["<stdin>", "error", "unknown-value"]));
    assert_eq!(check(&text, &["--stdin-filename", "old/k.s"])[1], "hint");
}

#[test]
fn strict_refuses_what_only_the_assembler_converts() {
    let project = Project::new();
    project.write("k.s", kernel_with(&[(".size: 4", ".size: !str 4")]));
    assert_eq!(project.run(&["check"]).status, 0);
    assert_eq!(project.run(&["check", "--strict"]).status, 1);
}

#[test]
fn a_file_gives_the_same_result_however_it_is_saved() {
    let project = Project::new();
    let text = misspelt();
    let latin1 = [text.as_bytes(), b"; caf\xe9\n"].concat();
    let forms =
        [text.replace('\n', "\r\n").into(), text.trim_end().into(), text.replace("\n  s_", "\n\ts_").into(), latin1];
    for form in forms {
        project.write("k.s", form);
        assert_eq!(project.check(&[]).iter().map(place).collect::<Vec<_>>(), [json!([54, 22, 54, 29])]);
    }
}

#[test]
fn a_file_saved_as_utf16_does_not_pass_in_silence() {
    let project = Project::new();
    project.write("k.s", format!("\u{feff}{KERNEL}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let output = project.run(&["check", "k.s"]);
    assert_ne!(output.status, 0);
    assert!((output.stdout + &output.stderr).contains("UTF-16"));
}

#[test]
fn only_utf16_is_called_so_and_other_yaml_passes() {
    let project = Project::new();
    project.write("coff.obj", b"\x64\xaa\x03\0\0\0\0\0\x8c\x01\0\0\x09\0\0\0");
    for command in ["check", "inspect"] {
        let output = project.run(&[command, "coff.obj"]);
        assert!(
            output.status == 2 && output.stderr.contains("neither text") && !output.stderr.contains("UTF-16"),
            "{output:?}"
        );
    }
    project.write("other.yaml", b"\xff\xfea\0:\0 \x001\0");
    let output = project.run(&["check", "--quiet", "other.yaml"]);
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

#[test]
fn a_hint_that_repeats_in_a_kernel_is_given_once() {
    let project = Project::new();
    project.write(
        "k.s",
        kernel_with(&[(".size: 8", ".size: 8\n        .colour: 1"), (".size: 4", ".size: 4\n        .colour: 2")]),
    );
    let [hint] = &project.check(&[])[..] else { panic!() };
    assert!(hint["message"].as_str().unwrap().ends_with("(and 1 more like it in this kernel)"), "{hint}");
    assert!(hint["related"][0]["line"].as_u64() > hint["line"].as_u64(), "{hint}");
    assert_eq!(project.check(&["--rule", "unknown-key=warning"]).len(), 2);
}

#[test]
fn a_rule_takes_its_level_from_the_flag() {
    let project = Project::new();
    project.write(".amdhsa-lsp.yaml", "rules: { unknown-value: off }\n");
    project.write("k.s", misspelt());
    assert_eq!(project.check(&["--rule", "unknown-value=hint"])[0]["severity"], "hint");
    let output = project.run(&["check", "--rule", "unknown-valu=off"]);
    assert!(output.status == 2 && output.stderr.contains("did you mean `unknown-value`?"), "{output:?}");
}

#[test]
fn a_fault_in_a_shared_include_is_shown_once() {
    let project = Project::new();
    let text = misspelt();
    let (code, metadata) = text.split_at(text.find(".amdgpu_metadata").unwrap());
    project.write("common/metadata.inc", metadata);
    project.write("a.s", format!("{code}.include \"common/metadata.inc\"\n"));
    project.write("sub/b.s", format!("{code}.include \"../common/metadata.inc\"\n"));
    let diagnostics = project.check(&[]);
    assert_eq!(files(&diagnostics), ["common/metadata.inc"]);
    assert_eq!(diagnostics[0]["related"][0]["file"], "a.s");
}

#[cfg(unix)]
#[test]
fn an_include_must_be_a_plain_file_within_the_limit() {
    let project = Project::new();
    project.write("folder/file", "");
    assert_eq!(project.tool("mkfifo", &["pipe"]).status, 0);
    std::fs::File::create(project.path("huge")).unwrap().set_len(1 << 32).unwrap();
    for (include, reason) in
        [("folder", "a folder"), ("pipe", "a pipe"), ("/dev/zero", "a device"), ("huge", "256 MiB")]
    {
        project.write("k.s", format!(".include \"{include}\"\n{KERNEL}"));
        let diagnostics = project.check(&["k.s"]);
        assert!(diagnostics[0]["message"].as_str().unwrap().contains(reason), "{diagnostics:?}");
    }
    let output = project.run(&["check", "huge"]);
    assert_eq!(output.stderr, "error: cannot read huge: it is larger than the limit on file size, 256 MiB\n");
}

#[cfg(unix)]
#[test]
fn a_walk_passes_over_pipes_and_loops_but_follows_a_link_to_a_file() {
    let project = Project::new();
    project.write("outside/k.s", misspelt());
    project.write("tree/sound.s", KERNEL);
    assert_eq!(project.tool("mkfifo", &["tree/pipe.s"]).status, 0);
    for (target, link) in [(".", "tree/loop"), ("nowhere", "tree/broken.s"), ("../outside/k.s", "tree/link.s")] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(files(&project.check(&["tree"])), ["tree/link.s"]);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_binary_goes_by_its_content() {
    let project = Project::new();
    project.write("built", assemble(22, kernel_with(&[(".offset: 8", ".offset: 4")]), &["-mcpu=gfx942"]).unwrap());
    project.write("image.o", b"\x89PNG\r\n\x1a\n\0\0");
    let diagnostics = project.check(&[]);
    assert_eq!(files(&diagnostics), ["built"]);
    assert_eq!(
        (&diagnostics[0]["rule"], place(&diagnostics[0])),
        (&json!("arg-overlap"), json!([null, null, null, null]))
    );
}
