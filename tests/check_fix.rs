//! `check --fix` changes what it must, and nothing else.

use std::fs;

use crate::support::{KERNEL, Project, kernel_with};

/// Two slips whose repair cannot change a layout.
fn slips() -> String {
    kernel_with(&[(".symbol: fill.kd", ".symbol: fill"), (".address_space", ".adress_space")])
}

#[test]
fn every_other_byte_stays() {
    let project = Project::new();
    let saved = |text: &str| format!("; ядро \t\n{}", text.trim_end()).replace('\n', "\r\n");
    project.write("k.s", saved(&slips()));
    assert!(project.run(&["check"]).stdout.ends_with("2 can be fixed with --fix.\n"));
    let output = project.run(&["check", "--fix", "--deny-warnings"]);
    assert_eq!((output.status, output.stdout.as_str()), (0, "Checked 1 file: no problems. Fixed 2 problems.\n"));
    assert_eq!(project.read("k.s"), saved(KERNEL));
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 1);
}

#[test]
fn a_layout_is_never_changed() {
    let project = Project::new();
    let overlapping = kernel_with(&[(".offset: 8", ".offset: 4")]);
    project.write("k.s", &overlapping);
    assert!(project.run(&["check", "--fix"]).stdout.contains("arg-overlap"));
    assert_eq!(project.read("k.s"), overlapping);
}

#[test]
fn a_comment_in_another_encoding_survives() {
    let project = Project::new();
    let latin1 = |text: &str| [b"; caf\xe9\n", text.as_bytes()].concat();
    let path = project.write("k.s", latin1(&slips()));
    assert_eq!(project.run(&["check", "--fix", "--deny-warnings"]).status, 0);
    assert_eq!(fs::read(path).unwrap(), latin1(KERNEL));
}

#[test]
fn a_hard_link_is_not_parted() {
    let project = Project::new();
    fs::hard_link(project.write("k.s", slips()), project.path("twin")).unwrap();
    assert!(project.run(&["check", "--fix"]).stderr.contains("k.s is left as it is: it has a hard link"));
    assert_eq!([project.read("k.s"), project.read("twin")], [slips(), slips()]);
}

#[test]
fn an_include_is_fixed_as_its_users_see_it() {
    let project = Project::new();
    let text = slips();
    let (code, metadata) = text.split_at(text.find(".amdgpu_metadata").unwrap());
    project.write("metadata.inc", metadata);
    for user in ["a.s", "b.s"] {
        project.write(user, format!("{code}.include \"metadata.inc\"\n"));
    }
    assert_eq!(project.run(&["check", "--fix"]).stdout, "Checked 3 files: no problems. Fixed 2 problems.\n");
    assert_eq!(code.to_owned() + &project.read("metadata.inc"), KERNEL);
}

#[test]
fn the_arms_of_the_preprocessor_are_not_taken_for_repeats() {
    let pointer = "  .amdhsa_user_sgpr_kernarg_segment_ptr 1\n";
    let text = kernel_with(&[(pointer, &format!("#ifdef BIG\n{pointer}#else\n{pointer}#endif\n"))]);
    for name in ["body.inc", "body.s"] {
        let project = Project::new();
        project.write(name, &text);
        project.write("k.S", format!("#include \"{name}\"\n"));
        for path in [".", name] {
            project.run(&["check", "--fix", path]);
            assert_eq!(project.read(name), text, "{path}");
        }
    }
}

#[test]
fn a_word_that_the_build_may_define_stays() {
    let project = Project::new();
    let defined = ("amdhsa.target: amdgcn-amd-amdhsa--gfx942", "amdhsa.target: TARGET");
    project.write("k.S", kernel_with(&[defined, (".address_space", ".adress_space")]));
    project.run(&["check", "--fix"]);
    assert_eq!(project.read("k.S"), kernel_with(&[defined]));
    assert_eq!(project.check(&[])[0]["fixes"][0]["safe"], false);
}

#[test]
fn a_fix_that_brings_a_new_error_is_withheld_and_the_others_are_made() {
    let project = Project::new();
    // Under its right name, the directive's value is out of range.
    let hiding = (".amdhsa_accum_offset 4", ".amdhsa_ACCUM_offset 5");
    project.write("k.s", kernel_with(&[hiding, (".address_space", ".adress_space")]));
    let output = project.run(&["check", "--fix"]);
    assert!(output.stderr.contains("a fix is not applied, since it would bring a new error"), "{output:?}");
    assert_eq!(project.read("k.s"), kernel_with(&[hiding]));
}

#[test]
fn a_read_only_file_is_left_alone() {
    let project = Project::new();
    let path = project.write("k.s", slips());
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(project.run(&["check", "--fix"]).stderr.contains("k.s is left as it is: it is read-only"));
    assert_eq!(project.read("k.s"), slips());
}

#[test]
fn an_include_is_not_rewritten_for_the_file_that_uses_it() {
    let project = Project::new();
    project.write("body.inc", slips());
    project.write("k.s", ".include \"body.inc\"\n");
    project.run(&["check", "--fix", "k.s"]);
    assert_eq!((project.read("body.inc"), project.read("k.s")), (slips(), ".include \"body.inc\"\n".to_owned()));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_the_mode_is_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = Project::new();
    let real = project.write("real/k.s", slips());
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real/k.s", project.path("link.s")).unwrap();
    project.run(&["check", "--fix", "link.s"]);
    assert!(project.path("link.s").is_symlink());
    assert_eq!(project.read("real/k.s"), KERNEL);
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o750);
}
