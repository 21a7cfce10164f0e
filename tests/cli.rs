//! The frame of the command line: help, flags, exit statuses and pipes.

use std::process::Stdio;

use crate::support::{KERNEL, PROGRAM, Project, kernel_with, run};

#[test]
fn version_names_the_program() {
    assert_eq!(run(&["--version"]).stdout, format!("amdhsa-lsp {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn bad_usage_exits_with_2_and_says_what_was_meant() {
    for (arguments, advice) in [
        ("chek", "'check'"),
        ("check --mcpu gfx9422", "unknown processor `gfx9422`; did you mean `gfx942`?"),
        ("check --mcpu gfx90a:xnack", "did you mean `xnack"),
        ("check --mattr +xnak", "did you mean `xnack`?"),
        ("check --mattr xnack", "write `+xnack` or `-xnack`"),
        ("check --llvm 13", "from 14 to 22"),
        ("check --defsym WIDTH", "expected NAME=VALUE"),
        ("check --defsym WIDTH=wide", "expected an integer, found `wide`"),
        ("check --format jsn", "'json'"),
        ("check --fix -", "cannot take standard input"),
    ] {
        let output = run(&arguments.split(' ').collect::<Vec<_>>());
        assert_eq!((output.status, output.stdout.as_str()), (2, ""), "{arguments}");
        assert!(output.stderr.contains(advice), "{arguments}: {}", output.stderr);
    }
}

#[test]
fn target_flags_are_spelt_as_llvm_spells_them() {
    let project = Project::new();
    project.write("include/registers.inc", ".set registers, BASE + 1\n");
    let kernel = kernel_with(&[("next_free_vgpr 4", "next_free_vgpr registers")]);
    project.write("k.s", format!(".include \"registers.inc\"\n{kernel}"));
    for (flags, status) in [
        ("--mcpu gfx942 --mattr -cumode -I include --defsym BASE=3", 0),
        ("-mcpu=gfx942 -mattr=-cumode -Iinclude -defsym=BASE=0x3", 0),
        ("-Iinclude -defsym BASE=3 -defsym BASE=9000", 1),
    ] {
        let arguments: Vec<_> = ["check", "--deny-warnings", "k.s"].into_iter().chain(flags.split(' ')).collect();
        let output = project.run(&arguments);
        assert_eq!(output.status, status, "{flags}: {output:?}");
    }
}

#[test]
fn defines_reach_a_preprocessed_file() {
    let project = Project::new();
    project.write("k.S", format!("#if BROKEN\n{}#else\n{KERNEL}#endif\n", kernel_with(&[("by_value", "by_valu")])));
    assert_eq!(project.run(&["check", "k.S", "-DBROKEN"]).status, 1);
    assert_eq!(project.run(&["check", "k.S", "-D", "BROKEN=0"]).status, 0);
}

#[test]
fn each_shell_gets_completions() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(run(&["completions", shell]).stdout.contains("deny-warnings"), "{shell}");
    }
}

#[test]
fn colour_can_be_forced_and_no_color_wins() {
    let project = Project::new();
    project.write("k.s", kernel_with(&[("by_value", "by_valu")]));
    let is_coloured = |variables: &[&str]| {
        let mut command = project.command(PROGRAM);
        command.arg("check").envs(variables.iter().map(|name| (name, "1"))).output().unwrap().stdout.contains(&0x1b)
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn a_closed_pipe_ends_the_output_quietly_and_keeps_the_status() {
    let project = Project::new();
    project.write("k.s", kernel_with(&[("by_value", "by_valu")]));
    let formats = ["human", "json", "sarif", "github"].map(|format| (vec!["check", "--format", format], 1));
    for (arguments, status) in formats.into_iter().chain([(vec!["completions", "bash"], 0)]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = project.command(PROGRAM).args(&arguments).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments:?}");
        assert!(!String::from_utf8_lossy(&output.stderr).contains("pipe"), "{output:?}");
    }
}

#[test]
fn an_output_never_replaces_an_input() {
    let project = Project::new();
    let files = [("k.s", ".include \"sub/body.inc\"\n"), ("sub/body.inc", KERNEL), (".amdhsa-lsp.yaml", "llvm: 22\n")];
    for (name, text) in files {
        project.write(name, text);
    }
    std::fs::hard_link(project.path("k.s"), project.path("twin")).unwrap();
    for output in ["k.s", "sub/../k.s", "twin", "./sub/body.inc", ".amdhsa-lsp.yaml"] {
        let refusal = project.run(&["convert", "k.s", "--to", "asm", "-o", output]);
        assert!(refusal.status == 2 && refusal.stderr.contains("is an input of this command"), "{refusal:?}");
    }
    let mut redirected = project.command(PROGRAM);
    redirected.args(["convert", "-", "--to", "asm", "-o", "sub/body.inc"]);
    let source = std::fs::File::open(project.path("sub/body.inc")).unwrap();
    assert_eq!(redirected.stdin(source).output().unwrap().status.code(), Some(2));
    assert!(files.iter().all(|(name, text)| project.read(name) == *text));
}

#[test]
fn convert_changes_no_character_of_a_string() {
    let project = Project::new();
    let convert = |string: &[u8]| {
        let start = br#"{ "amdhsa.version": [1, 2], "amdhsa.kernels": [], "amdhsa.printf": ["1:0:"#;
        project.write("k.json", [start.as_slice(), string, br#""] }"#].concat());
        project.run(&["convert", "k.json", "--to", "json"])
    };
    assert!(convert(br"\ud83d\ude80").stdout.contains("\"1:0:🚀\""));
    for broken in [br"\ud83d!".as_slice(), b"caf\xe9"] {
        let refusal = convert(broken);
        assert!(refusal.status == 2 && refusal.stderr.contains("not valid Unicode"), "{refusal:?}");
    }
}
