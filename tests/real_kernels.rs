//! Faults that hurt real projects are found, and correct kernels raise nothing.

use serde::Deserialize;

use crate::support::{Project, assemble, compiler_corpus, repository, run, with_changes};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Report {
    name: String,
    rule: String,
    lines: Vec<u64>,
    #[serde(default)]
    sound: Vec<(String, String)>,
    fault: Vec<(String, String)>,
}

#[test]
fn each_reported_fault_is_one_diagnostic_and_its_mended_twin_has_none() {
    let reports: Vec<Report> = serde_yaml::from_str(include_str!("cases/reports.yaml")).unwrap();
    assert!(reports.len() > 10);
    for Report { name, rule, lines, sound, fault } in reports {
        let (project, sound) = (Project::new(), with_changes(include_str!("cases/affine.s"), &sound));
        project.write("broken.s", with_changes(&sound, &fault));
        project.write("sound.s", sound);
        let [found] = &project.check(&[])[..] else { panic!("{name}: {:#?}", project.check(&[])) };
        assert!(found["file"].as_str().unwrap().ends_with("broken.s") && found["rule"] == rule, "{name}: {found}");
        assert!(lines.contains(&found["line"].as_u64().unwrap()), "{name}: {found}");
    }
}

#[test]
#[ignore = "needs clang-22"]
fn the_compiler_corpus_raises_no_error_or_warning() {
    let files: Vec<_> = compiler_corpus().iter().map(|path| path.to_str().unwrap()).collect();
    for strictness in [&[][..], &["--strict"]] {
        let output = run(&[&["check", "--deny-warnings"], strictness, &files].concat());
        assert_eq!(output.status, 0, "{}", output.stdout);
        assert!((output.stdout + &output.stderr).contains("93 files"));
    }
}

#[test]
fn the_examples_show_what_their_comments_say() {
    let rules = |name: &str| -> Vec<String> {
        let found: Vec<serde_json::Value> =
            serde_json::from_str(&run(&["check", "--format", "json", name]).stdout).unwrap();
        found.iter().map(|it| it["rule"].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(rules("examples/saxpy.s"), [""; 0]);
    let expected = ["register-outside-allocation", "group-segment-mismatch", "symbol-not-descriptor"];
    let found = rules("examples/mistakes.s");
    for rule in expected.iter().chain(&["unknown-value", "misspelt-key", "arg-overlap", "boolean-name"]) {
        assert_eq!(found.iter().filter(|found| found == rule).count(), 1, "{rule} in {found:?}");
    }
    assert_eq!(found.len(), 7);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn the_sound_example_assembles_and_the_other_does_not() {
    let verdict =
        |name| assemble(22, std::fs::read(repository().join("examples").join(name)).unwrap(), &["-mcpu=gfx942"]);
    verdict("saxpy.s").unwrap();
    assert!(verdict("mistakes.s").unwrap_err().contains("invalid HSA metadata"));
}
