//! `.amdhsa-lsp.yaml` on the command line.

use crate::support::{Project, kernel_with};

const CONFIG: &str = ".amdhsa-lsp.yaml";

/// The severity of the one diagnostic in each of `files`, or `off`.
fn severities(project: &Project, files: &[&str]) -> Vec<String> {
    let severity = |file: &&str| {
        project.write(file, kernel_with(&[(".offset: 8", ".offset: 4")]));
        let diagnostics = project.check(&[file]);
        let overlap = diagnostics.iter().find(|it| it["rule"] == "arg-overlap");
        overlap.map_or("off", |it| it["severity"].as_str().unwrap()).to_owned()
    };
    files.iter().map(severity).collect()
}

#[test]
fn only_the_nearest_file_applies() {
    let project = Project::new();
    project.write(CONFIG, "rules: { arg-overlap: error }\n");
    project.write("vendor/.amdhsa-lsp.yaml", "# nothing is set\n");
    assert_eq!(
        severities(&project, &["k.s", "a/b/k.s", "vendor/k.s", "vendor/../c.s"]),
        ["error", "error", "warning", "error"]
    );
}

#[test]
fn overrides_apply_in_order_and_match_as_gitignore_does() {
    let project = Project::new();
    let config = "\u{feff}rules: { arg-overlap: error }\r
overrides:\r
  - files: [\"./rdna/**\", \"*.gen.s\", \"!rdna/keep.s\"]\r
    rules: { arg-overlap: off }\r
  - files: rdna/late/\r
    rules: { arg-overlap: hint }\r
";
    project.write(CONFIG, config);
    let files = ["k.s", "rdna/a/k.s", "x/y.gen.s", "rdna/keep.s", "rdna/late/k.s", "x/rdna/k.s"];
    assert_eq!(severities(&project, &files), ["error", "off", "off", "error", "hint", "error"]);
}

#[test]
fn folders_start_at_the_file_and_flags_win() {
    let project = Project::new();
    project.write("repo/.amdhsa-lsp.yaml", "include-dirs: [include]\ndefsyms: { BASE: 0x3 }\nllvm: 19\n");
    project.write("repo/include/registers.inc", ".set registers, BASE + 1\n");
    project.write("other/registers.inc", ".set registers, 9000\n");
    let kernel = kernel_with(&[("next_free_vgpr 4", "next_free_vgpr registers")]);
    project.write("repo/src/k.s", format!(".include \"registers.inc\"\n{kernel}"));
    let status = |flags: &[&str]| project.run(&[&["check", "--deny-warnings", "repo/src"], flags].concat()).status;
    assert_eq!([status(&[]), status(&["--defsym", "BASE=9000"]), status(&["-I", "other"])], [0, 1, 1]);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let project = Project::new();
    project.write("a.s", kernel_with(&[]));
    project.write("b.s", kernel_with(&[]));
    for (config, place, message) in [
        ("llvm: 19\nmpcu: gfx942\n", "2:1", "unknown key `mpcu`; did you mean `mcpu`?"),
        ("include_dirs: [a]\n", "1:1", "did you mean `include-dirs`?"),
        ("llvm: 19\nmcpu: gfx9422\n", "2:7", "did you mean `gfx942`?"),
        ("\nllvm: 12\n", "2:7", "from 14 to 22"),
        ("rules:\n  arg-overlap: off\n  arg-overlp: off\n", "3:3", "did you mean `arg-overlap`?"),
        ("rules:\n  arg-overlap: warnin\n", "2:16", "did you mean `warning`?"),
        ("defsyms:\n  WIDTH: wide\n", "2:10", "expected an integer, found `wide`"),
        ("defsyms: [A=1]\n", "1:10", "expected a map"),
        ("strict: maybe\n", "1:9", "expected `true` or `false`"),
        ("llvm: 19\nllvm: 20\n", "2:1", "`llvm` is set twice"),
        ("overrides:\n  - mcpu: gfx900\n", "2:5", "an override needs `files`"),
        ("overrides:\n  - files: [a, \"[b\"]\n", "2:16", "unclosed"),
        ("overrides:\n  - files: [a]\n    overrides: []\n", "3:5", "unknown key `overrides`"),
        ("rules:\n\targ-overlap: off\n", "2:1", "this is a tab"),
        ("mcpu gfx942\n", "1:1", "expected a map of settings"),
        (&"[".repeat(200_000), "1:1", "limits"),
    ] {
        project.write(CONFIG, config);
        let output = project.run(&["check"]);
        assert_eq!((output.status, output.stderr.lines().count()), (2, 1), "{config}: {output:?}");
        let is_named = output.stderr.contains(&format!("{CONFIG}:{place}: ")) && output.stderr.contains(message);
        assert!(is_named, "{config}: {}", output.stderr);
    }
}

#[test]
fn an_allow_comment_silences_a_rule() {
    let project = Project::new();
    project.write("k.s", kernel_with(&[(".offset: 8", ".offset: 4 # amdhsa-lsp: allow(arg-overlap)")]));
    assert!(project.check(&[]).iter().all(|diagnostic| diagnostic["rule"] != "arg-overlap"));
}
