//! The table of wait states asks for just what `llc` puts between each pair of instructions.

use std::path::Path;
use std::process::Command;

use amdhsa_analysis::model::code_facts::HazardCause;
use amdhsa_analysis::{Analysis, Options};
use amdhsa_schemas::wait_states::wait_states;
use serde::Deserialize;

use crate::support::finish;

#[derive(Deserialize)]
struct Group {
    on: Vec<String>,
    pairs: Vec<[String; 2]>,
}

/// An MFMA in machine IR, the registers of its result and of each factor, and its processors.
const MFMAS: [(&str, u32, u32, &[&str]); 10] = [
    ("F32_4X4X1F32", 4, 1, &["gfx908", "gfx90a", "gfx942", "gfx950"]),
    ("F32_16X16X4F32", 4, 1, &["gfx908", "gfx90a", "gfx942", "gfx950"]),
    ("F32_32X32X2F32", 16, 1, &["gfx908", "gfx90a", "gfx942", "gfx950"]),
    ("F32_4X4X4F16", 4, 2, &["gfx90a", "gfx942", "gfx950"]),
    ("F32_16X16X16F16", 4, 2, &["gfx90a", "gfx942", "gfx950"]),
    ("F32_32X32X8F16", 16, 2, &["gfx90a", "gfx942", "gfx950"]),
    ("F32_32X32X4F16", 32, 2, &["gfx90a", "gfx942", "gfx950"]),
    ("F32_32X32X16_F16", 16, 4, &["gfx950"]),
    ("F64_4X4X4F64", 2, 2, &["gfx90a", "gfx942", "gfx950"]),
    ("F64_16X16X4F64", 8, 2, &["gfx90a", "gfx942", "gfx950"]),
];

#[test]
#[ignore = "needs llc-22"]
fn every_pair_needs_the_states_that_llc_inserts() {
    let groups: Vec<Group> = serde_yaml::from_str(include_str!("cases/wait-states.yaml")).unwrap();
    let mut untried: Vec<_> = wait_states().pairs.iter().collect();
    for group in groups {
        for cause in group.on.iter().flat_map(|processor| compare(processor, &group.pairs)) {
            untried.retain(|row| !matches!(cause, HazardCause::Pair(tried) if std::ptr::eq(tried, *row)));
        }
    }
    assert!(untried.is_empty(), "no pair tries {untried:#?}");
}

#[test]
#[ignore = "needs llc-22"]
fn every_use_of_an_mfma_needs_the_states_that_llc_inserts() {
    for processor in ["gfx908", "gfx90a", "gfx942", "gfx950"] {
        let mut pairs = Vec::new();
        for (name, width, factor, _) in MFMAS.into_iter().filter(|(.., on)| on.contains(&processor)) {
            let mfma = |result: u32, a: &str, c: u32| {
                let [result, c] = [result, c].map(|first| format!("a[{first}:{}]", first + width - 1));
                let (a, b) = (format!("{a}[0:{}]", factor - 1), format!("v[0:{}]", factor - 1));
                format!("{result} = V_MFMA_{name}_e64 {a}, {b}, {c}, 0, 0, 0, implicit $mode, implicit $exec")
            };
            let mut uses = vec![
                "v[8] = V_ACCVGPR_READ_B32_e64 a[0], implicit $exec".to_owned(),
                "a[0] = V_ACCVGPR_WRITE_B32_e64 0, implicit $exec".to_owned(),
                mfma(0, "v", 0),
            ];
            // On gfx908 the next MFMA stalls for longer than the states that LLVM inserts, unless the first is short.
            if processor != "gfx908" || name.contains("4X4") {
                uses.push(mfma(64, "a", 64));
                uses.extend((width > 2).then(|| mfma(64, "v", 2)));
            }
            // gfx908 cannot store an AGPR, and the table does not ask it for states before C is overwritten.
            if processor != "gfx908" {
                uses.push("DS_WRITE_B32_gfx9 v[0], a[0], 0, 0, implicit $exec".to_owned());
                uses.push("a[128] = V_ACCVGPR_WRITE_B32_e64 0, implicit $exec".to_owned());
            }
            pairs.extend(uses.into_iter().map(|later| [mfma(0, "v", 128), later]));
        }
        assert!(!compare(processor, &pairs).is_empty());
    }
}

/// Takes out the states that `llc` has inserted, and requires that as many are asked for. Returns the reasons given.
fn compare(processor: &str, pairs: &[[String; 2]]) -> Vec<HazardCause> {
    let function = |(index, pair): (usize, &[String; 2])| {
        let [earlier, later] = pair.each_ref().map(|it| with_register_names(it));
        let head = format!("---\nname: k{index}\nmachineFunctionInfo: {{ isEntryFunction: true }}\nbody: |\n  bb.0:");
        format!("{head}\n    {earlier}\n    {later}\n    S_ENDPGM 0\n...\n")
    };
    let flags = format!("-x mir -mtriple=amdgcn-amd-amdhsa -mcpu={processor} -start-before=post-RA-hazard-rec -o -");
    let input: String = pairs.iter().enumerate().map(function).collect();
    let output = finish(Command::new("llc-22").args(flags.split(' ')), input.as_bytes());
    assert_eq!(output.status, 0, "{}", output.stderr);

    let (mut causes, mut wrong) = (Vec::new(), Vec::new());
    let bodies: Vec<_> = output.stdout.split("; %bb.0:").skip(1).filter_map(|it| it.split_once("s_endpgm")).collect();
    assert_eq!(bodies.len(), pairs.len());
    for (body, _) in bodies {
        let lines = body.lines().map(str::trim).filter(|line| !line.starts_with("s_delay_alu"));
        let (nops, code): (Vec<_>, Vec<_>) = lines.partition(|line| line.contains("_nop"));
        let inserted: u32 =
            nops.iter().map(|nop| 1 + nop.split(' ').nth(1).map_or(0, |more| more.parse().unwrap())).sum();
        let code = code.join("\n");
        let text = format!(
            ".amdgcn_target \"amdgcn-amd-amdhsa--{processor}\"\nk:\n{code}\n.amdhsa_kernel k\n.end_amdhsa_kernel\n"
        );
        let analysis = Analysis::new(Path::new("pair.s"), text, &Options::default(), &[]);
        let facts = &analysis.descriptors()[0].code;
        assert_eq!(facts.instructions, Some(2), "{code}");
        let needed = facts.hazards.first().map_or(0, |hazard| hazard.needed);
        wrong.extend((needed != inserted).then(|| format!("{processor}: {needed} states, not {inserted}, for{code}")));
        causes.extend(facts.hazards.first().map(|hazard| hazard.cause));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    causes
}

/// Turns each `v[0:1]` into `$vgpr0_vgpr1`.
fn with_register_names(instruction: &str) -> String {
    let respell = |word: &str| {
        let Some((file, rest)) = word.split_once('[') else { return word.to_owned() };
        let (numbers, comma) = rest.split_once(']').unwrap();
        let numbers: Vec<u32> = numbers.split(':').map(|number| number.parse().unwrap()).collect();
        let names: Vec<_> =
            (numbers[0]..=numbers[numbers.len() - 1]).map(|number| format!("{file}gpr{number}")).collect();
        format!("${}{comma}", names.join("_"))
    };
    instruction.split(' ').map(respell).collect::<Vec<_>>().join(" ")
}
