//! Makes slips in valid metadata, as a person typing would, and compares each verdict with the real assembler's.

use std::path::Path;

use amdhsa_analysis::{Analysis, Options, Severity};
use fastrand::Rng;
use rayon::prelude::*;

use crate::support::assemble;

/// The environment variable `SLIPS` asks for more.
const SLIPS: u64 = 1_500;

/// As the compiler writes it.
const BLOCK_STYLE: &str = "---
amdhsa.kernels:
  - .agpr_count:     0
    .args:
      - .address_space:  global
        .is_const:       true
        .name:           data
        .offset:         0
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .offset:         8
        .size:           8
        .value_kind:     hidden_global_offset_x
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 16
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           scale
    .private_segment_fixed_size: 0
    .sgpr_count:     22
    .symbol:         scale.kd
    .uses_dynamic_stack: false
    .vgpr_count:     8
    .wavefront_size: 64
amdhsa.printf:
  - '1:1:4:%d left'
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...
";

/// As people write it.
const MIXED_STYLE: &str = r#"amdhsa.version: [ 1, 0 ]
amdhsa.kernels:
- .name: scale ; the host's name for it
  .symbol: "scale.kd"
  .kernarg_segment_size: 0x10
  .kernarg_segment_align: 8
  # No LDS or scratch.
  .group_segment_fixed_size: 0
  .private_segment_fixed_size: 0
  .wavefront_size: 64
  .sgpr_count: 22 // with VCC
  .vgpr_count: 8
  .reqd_workgroup_size: [256, 1, 1]
  .max_flat_workgroup_size: 256
  .args:
  - { .name: data, .offset: 0, .size: 8, .value_kind: global_buffer, .is_const: false }
  - { .name: !str N, .offset: 8, .size: 4, .value_kind: by_value, .value_type: i32 }
"#;

const FLOW_STYLE: &str = r#"---
{ amdhsa.version: [ 1, 0 ],
  amdhsa.kernels: [
    { .name: scale, .symbol: scale.kd, .language: "OpenCL C",
      .kernarg_segment_size: 16, .kernarg_segment_align: 8,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0,
      .wavefront_size: 64, .sgpr_count: 22, .vgpr_count: 8, .max_flat_workgroup_size: 256,
      .args: [
        { .offset: 0, .size: 8, .value_kind: global_buffer, .access: read_only },
        { ".offset": 8, ".size": 4, ".value_kind": "by_value" }
      ]
    }
  ]
}
...
"#;

const V2: &str = "---
Version: [ 1, 0 ]
Kernels:
  - Name: scale
    SymbolName: 'scale@kd'
    LanguageVersion: [ 2, 0 ]
    Attrs: { ReqdWorkGroupSize: [ 256, 1, 1 ] }
    Args:
      - Name: data
        Size: 8
        Align: 8
        ValueKind: GlobalBuffer
        IsConst: true
      - { Size: 8, Align: 8, ValueKind: ByValue, ValueType: I64 }
    CodeProps:
      KernargSegmentSize: 16
      KernargSegmentAlign: 8
      GroupSegmentFixedSize: 0
      PrivateSegmentFixedSize: 0
      WavefrontSize: 64
      NumSGPRs: 22
...
";

const OTHER_VALUES: &[&str] = &[
    "",
    "7",
    "-1",
    "70000",
    "1.5",
    "08",
    "true",
    "True",
    "N",
    "word",
    "\"8\"",
    "''",
    "!str 8",
    "~",
    "[]",
    "[1, 2]",
    "[1, 2, 3]",
    "{}",
    "{ a: 1 }",
    "4+4",
];
const STRAY_CHARACTERS: &[u8] = b" \t:,-.#;'\"[]{}!&*|>%?/x0";

fn with_slip(metadata: &str, random: &mut Rng) -> String {
    let mut lines: Vec<String> = metadata.lines().map(String::from).collect();
    let index = random.usize(..lines.len());
    let line = &mut lines[index];
    let column = random.usize(..line.len().max(1));
    match random.u8(..11) {
        0 => drop(lines.remove(index)),
        1 => lines.insert(index, lines[index].clone()),
        2 => line.insert_str(0, &" ".repeat(random.usize(1..=4))),
        3 => drop(line.drain(..random.usize(1..=4).min(line.len() - line.trim_start().len()))),
        4 => drop(line.drain(column..line.len().min(column + 1))),
        5 => {
            let marks = line.match_indices(|it: char| !it.is_alphanumeric() && it != '_').map(|(at, _)| at);
            let marks: Vec<_> = marks.filter(|at| *at >= line.len() - line.trim_start().len()).collect();
            random.choice(marks).map(|at| line.remove(at));
        }
        6 => line.insert(random.usize(..=line.len()), char::from(*random.choice(STRAY_CHARACTERS).unwrap())),
        7 => line.truncate(column),
        8 if index > 0 => lines.swap(index - 1, index),
        _ => {
            let starts: Vec<_> = line.match_indices(": ").map(|(at, _)| at + 2).collect();
            let start = random.choice(starts).unwrap_or(line.len());
            let is_in_braces = line[..start].contains('{') || line.ends_with(',');
            let length = line[start..].find([',', '}']).filter(|_| is_in_braces).unwrap_or(line.len() - start);
            line.replace_range(start..start + length, random.choice(OTHER_VALUES).unwrap());
        }
    }
    lines.join("\n") + "\n"
}

fn compare(llvm: u8, directive: &str, flags: &[&str], documents: &[&str], slips: u64) {
    let file = |metadata: &str| format!(".{directive}\n{metadata}.end_{directive}\n");
    for document in documents {
        assemble(llvm, file(document), flags).unwrap();
    }
    let judge = |seed: u64| {
        let mut random = Rng::with_seed(seed);
        let sound = *random.choice(documents).unwrap();
        let slipped =
            std::iter::repeat_with(|| with_slip(sound, &mut random)).find(|slipped| slipped != sound).unwrap();
        // A third of the files get a second slip, and a fifth have the line ends of Windows.
        let text = file(&if seed.is_multiple_of(3) { with_slip(&slipped, &mut random) } else { slipped });
        let text = if seed.is_multiple_of(5) { text.replace('\n', "\r\n") } else { text };

        let options = Options { llvm: Some(llvm), ..Options::default() };
        let diagnostics = Analysis::new(Path::new("slip.s"), text.clone(), &options, &[]).diagnostics();
        let error = diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        let refusal = assemble(llvm, &text, flags).err();
        let changed: Vec<_> = text.lines().filter(|line| !file(sound).lines().any(|old| old == *line)).collect();
        let ours = error.map(|error| error.message);
        let disagreement = (ours.is_some() != refusal.is_some())
            .then(|| format!("slip {seed}, {changed:?}: we say {ours:?}, and LLVM {refusal:?}\n{text}"));
        (refusal.is_some(), disagreement)
    };
    let verdicts: Vec<_> = (0..slips).into_par_iter().map(judge).collect();
    let rejected = verdicts.iter().filter(|(is_rejected, _)| *is_rejected).count() as u64;
    assert!((slips / 4..slips * 19 / 20).contains(&rejected), "the slips must try both verdicts");
    let disagreements: Vec<_> = verdicts.into_iter().filter_map(|(_, disagreement)| disagreement).collect();
    assert!(disagreements.is_empty(), "{} disagreements:\n{}", disagreements.len(), disagreements.join("\n"));
}

fn slips() -> u64 {
    std::env::var("SLIPS").map_or(SLIPS, |count| count.parse().unwrap())
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn every_verdict_is_that_of_llvm_22() {
    compare(22, "amdgpu_metadata", &["-mcpu=gfx942"], &[BLOCK_STYLE, MIXED_STYLE, FLOW_STYLE], slips());
}

#[test]
#[ignore = "needs llvm-mc-19"]
fn every_verdict_is_that_of_llvm_19() {
    compare(19, "amdgpu_metadata", &["-mcpu=gfx942"], &[BLOCK_STYLE, MIXED_STYLE, FLOW_STYLE], slips() / 5);
}

#[test]
#[ignore = "needs llvm-mc-16"]
fn every_verdict_on_v2_is_that_of_llvm_16() {
    compare(16, "amd_amdgpu_hsa_metadata", &["-mcpu=gfx900", "--amdhsa-code-object-version=2"], &[V2], slips() / 3);
}
