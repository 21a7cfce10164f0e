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
fn a_file_that_is_not_utf8_is_left_alone() {
    let project = Project::new();
    let latin1 = [b"; caf\xe9\n", slips().as_bytes()].concat();
    let path = project.write("k.s", &latin1);
    let output = project.run(&["check", "--fix", "--deny-warnings"]);
    assert!(output.stderr.contains("k.s is left as it is: it is not UTF-8"), "{}", output.stderr);
    assert_eq!((output.status, fs::read(path).unwrap()), (1, latin1));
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
