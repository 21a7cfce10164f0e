//! A large file gives the same diagnostics on all cores as on one, though the others work ahead on guesses.

use std::io;
use std::path::Path;
use std::sync::Arc;

use amdhsa_analysis::model::Workers;
use amdhsa_analysis::{Analysis, Host, Options};

struct OneCore;

impl Host for OneCore {
    fn read(&self, _: &Path) -> io::Result<Arc<String>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn lends_all_cores(&self) -> bool {
        false
    }
}

const TARGET: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n";
const BLOCK: &str = ".amdgpu_metadata\namdhsa.version: [ 1, 2 ]\namdhsa.kernels: []\n.end_amdgpu_metadata\n";

/// One long function. Its lines recur with other values of `i`, and it has the same two faults at three places.
fn code() -> String {
    let round = |round: usize| {
        let faults = "global_load_dword v1, v[2:3], off\nv_mov_b32 v0, v1\nv_mov_b32 v[i + 255], 0\n";
        let faults = if round % 1000 == 499 { faults } else { "" };
        format!(
            ".set i, {}\nv_add_f32 v[i], v4, v5 ; this is the sum of round {round}\nv_pk_mov_b32 v[6:7], v[8:9], v[8:9]\n{faults}",
            10 + round % 200
        )
    };
    let code = format!(".type f,@function\nf:\n{}s_endpgm\n", (0..3000).map(round).collect::<String>());
    assert!(code.len() > Workers::LARGE_FILE_BYTES);
    code
}

/// The rules that report, in order.
fn agreed(text: &str) -> Vec<&'static str> {
    let check =
        |host: &dyn Host| Analysis::new(Path::new("a.s"), text.to_owned(), &Options::default(), host).diagnostics();
    let (on_all, on_one) = (check(&[]), check(&OneCore));
    assert_eq!(format!("{on_all:#?}"), format!("{on_one:#?}"));
    on_all.iter().map(|diagnostic| diagnostic.rule.name).collect()
}

fn count(rules: &[&str], wanted: &str) -> usize {
    rules.iter().filter(|rule| **rule == wanted).count()
}

#[test]
fn faults_are_found_in_both_halves_of_a_long_routine() {
    let rules = agreed(&format!("{TARGET}{}{BLOCK}", code()));
    assert_eq!(
        [count(&rules, "invalid-operand"), count(&rules, "use-before-wait"), rules.len()],
        [3, 3, 6],
        "{rules:?}"
    );
}

#[test]
fn a_fault_in_the_block_is_reported_once() {
    let rules = agreed(&format!("{TARGET}{}{}", code(), BLOCK.replace("2 ]", "2")));
    assert_eq!(count(&rules, "yaml-syntax"), 1, "{rules:?}");
}

#[test]
fn a_block_that_the_assembler_skips_counts_for_nothing() {
    let rules = agreed(&format!("{TARGET}.if 0\n{}.endif\n{}{BLOCK}", BLOCK.replace("2 ]", "2"), code()));
    assert_eq!(rules.len(), 6, "{rules:?}");
}

#[test]
fn lines_are_not_judged_for_a_target_in_a_comment() {
    let code = format!("v_pk_mov_b32 v[6:7], v[8:9], v[8:9]\n{}", "s_nop 0\n".repeat(40_000));
    let rules = agreed(&format!("; {TARGET}{}{code}", TARGET.replace("gfx942", "gfx906")));
    assert_eq!(rules, ["unavailable-instruction"]);
}
