//! An error means that LLVM rejects the file: one case for each behaviour of the assembler.

use std::path::Path;

use amdhsa_analysis::rules::SAMPLE;
use amdhsa_analysis::{Analysis, Diagnostic, Options, Severity};
use rayon::prelude::*;
use serde::Deserialize;

use crate::support::{assemble, line_of, with_changes};

/// The cases start from the sample with no loads, which suits every processor, and with an argument in each style.
const BASE: &[(&str, &str)] = &[
    ("  s_load_dwordx2 s[4:5], s[0:1], 0\n  s_load_dword s6, s[0:1], 8\n  s_endpgm\n\n", "  s_endpgm\n"),
    ("\n\n.amdgpu_metadata", "\n.amdgpu_metadata"),
    ("    .kernarg_segment_align", "    .agpr_count: 0\n    .kernarg_segment_align"),
    (
        "{ .name: data, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }",
        ".name: data\n        .offset: 0\n        .size: 8\n        .value_kind: global_buffer\n        .address_space: global",
    ),
    (".size: 4", ".size: 8"),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    mcpu: Option<String>,
    #[serde(default)]
    accepts: Vec<u8>,
    #[serde(default)]
    rejects: Vec<u8>,
    line: Option<usize>,
    #[serde(default)]
    edits: Vec<(String, String)>,
}

impl Case {
    fn all() -> Vec<Case> {
        let cases: Vec<Case> = serde_yaml::from_str(include_str!("cases/llvm.yaml")).unwrap();
        assert!(cases.len() > 200);
        cases
    }

    fn is_v2(&self) -> bool {
        self.name.starts_with("v2-")
    }

    fn mcpu(&self) -> &str {
        self.mcpu.as_deref().unwrap_or("gfx942")
    }

    fn text(&self) -> String {
        let base = if self.is_v2() { include_str!("cases/scale-v2.s").to_owned() } else { with_changes(SAMPLE, BASE) };
        with_changes(&base, &self.edits)
    }

    /// Each LLVM that was run, and whether it accepts the case.
    fn verdicts(&self) -> impl Iterator<Item = (u8, bool)> {
        self.accepts.iter().map(|llvm| (*llvm, true)).chain(self.rejects.iter().map(|llvm| (*llvm, false)))
    }

    fn errors(&self, text: &str, llvm: Option<u8>) -> Vec<Diagnostic> {
        let options = Options { llvm, mcpu: Some(self.mcpu().into()), ..Options::default() };
        let diagnostics = Analysis::new(Path::new("case.s"), text.to_owned(), &options, &[]).diagnostics();
        diagnostics.into_iter().filter(|diagnostic| diagnostic.severity == Severity::Error).collect()
    }
}

#[test]
fn errors_stand_on_the_faulty_line_of_just_what_llvm_rejects() {
    let mut wrong = Vec::new();
    for case in Case::all() {
        for (llvm, is_accepted) in case.verdicts() {
            // The newest LLVM is the default, and for V2 that is LLVM 16.
            let flags = [Some(llvm), None].into_iter().take(if llvm == 19 { 1 } else { 2 });
            for (flag, text) in flags.flat_map(|flag| [(flag, case.text()), (flag, case.text().replace('\n', "\r\n"))])
            {
                // One more byte at each line end changes what an apostrophe hides.
                if text.contains("'\r") {
                    continue;
                }
                let errors = case.errors(&text, flag);
                let lines: Vec<_> = errors.iter().map(|error| line_of(&text, error.at.start)).collect();
                if !(if is_accepted { lines.is_empty() } else { lines.contains(&case.line.unwrap()) }) {
                    wrong.push(format!("{} with {flag:?}: errors on lines {lines:?}", case.name));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "needs llvm-mc-22, llvm-mc-19 and llvm-mc-16"]
fn the_stored_verdicts_are_those_of_the_real_assemblers() {
    Case::all().par_iter().for_each(|case| {
        let mcpu = format!("-mcpu={}", case.mcpu());
        let flags: &[&str] = if case.is_v2() { &[&mcpu, "--amdhsa-code-object-version=2"] } else { &[&mcpu] };
        for (llvm, is_accepted) in case.verdicts() {
            assert_eq!(assemble(llvm, case.text(), flags).is_ok(), is_accepted, "{} with LLVM {llvm}", case.name);
        }
    });
}
