//! Compares each kernel's occupancy with the comment that the compiler writes below it.

use std::path::Path;

use amdhsa_analysis::{Analysis, Options};

use crate::support::{assemble, compiler_corpus};

#[test]
#[ignore = "needs clang-22 and llvm-mc-22"]
fn occupancy_is_the_compilers() {
    let mut compared = 0;
    for path in compiler_corpus() {
        let text = std::fs::read_to_string(path).unwrap();
        let analysis = Analysis::new(Path::new("k.s"), text.clone(), &Options::default(), &[]);
        let mut assertions = String::new();
        for kernel in analysis.kernels() {
            let below = &text[analysis.locate(kernel.descriptor.unwrap().span).end..];
            let theirs = below.split_once("; Occupancy: ").unwrap().1.lines().next().unwrap();
            let (name, ours) = (kernel.name().unwrap(), kernel.occupancy().unwrap().waves_per_simd);
            compared += 1;
            match theirs.parse::<u32>() {
                Ok(theirs) => assert_eq!(ours, theirs, "{name} in {}", path.display()),
                // For a kernel with calls the comment is an expression, which the assembler can work out.
                Err(_) => assertions += &format!(".if {theirs} != {ours}\n.error \"{name}: not {ours}\"\n.endif\n"),
            }
        }
        if !assertions.is_empty() {
            let target = analysis.target();
            let is_wave64 = path.to_string_lossy().contains("-wave64");
            let features =
                [("xnack", target.xnack), ("sramecc", target.sramecc), ("wavefrontsize64", is_wave64.then_some(true))]
                    .into_iter();
            let mattr = features.filter_map(|(name, on)| Some(format!("-mattr={}{name}", if on? { '+' } else { '-' })));
            let flags: Vec<String> = mattr.chain([format!("-mcpu={}", target.processor.unwrap().name)]).collect();
            assemble(22, text + &assertions, &flags.iter().map(String::as_str).collect::<Vec<_>>())
                .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        }
    }
    assert!(compared > 900, "only {compared} kernels");
}
