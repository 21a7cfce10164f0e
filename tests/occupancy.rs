//! Compares each kernel's occupancy with the comment that the compiler writes below it.

use std::path::Path;

use amdhsa_analysis::{Analysis, Options};

use crate::support::compiler_corpus;

#[test]
#[ignore = "needs clang-22"]
fn occupancy_is_the_compilers() {
    let (mut compared, mut differences) = (0, Vec::new());
    for path in compiler_corpus() {
        let text = std::fs::read_to_string(&path).unwrap();
        let analysis = Analysis::new(Path::new("k.s"), text.clone(), &Options::default(), &[]);
        for kernel in analysis.kernels() {
            let below = &text[analysis.locate(kernel.descriptor.unwrap().span).end..];
            let comment = below.split_once("; Occupancy: ").unwrap().1.lines().next().unwrap();
            let ours = kernel.occupancy().unwrap().waves_per_simd;
            compared += 1;
            if comment != ours.to_string() {
                differences.push(format!("{} {}: {ours}, not {comment}", path.display(), kernel.name().unwrap()));
            }
        }
    }
    assert!(compared > 900, "only {compared} kernels");
    assert!(differences.is_empty(), "{} of {compared}: {differences:#?}", differences.len());
}
