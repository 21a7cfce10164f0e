//! What the editor's snippets write must assemble and link as it stands.

use std::path::Path;

use amdhsa_analysis::{Analysis, Options, Position, features};

use crate::support::{Project, assemble};

fn analyse(text: &str) -> Analysis {
    Analysis::new(Path::new("k.s"), text.to_owned(), &Options::default(), &[])
}

#[track_caller]
fn check_links(text: &str, mcpu: &str) {
    let project = Project::new();
    project.write(
        "k.o",
        assemble(22, text, &[&format!("-mcpu={mcpu}")]).unwrap_or_else(|error| panic!("{error}\n{text}")),
    );
    let linked = project.tool("ld.lld-22", &["-shared", "--no-undefined", "k.o", "-o", "k.co"]);
    assert_eq!(linked.status, 0, "{}\n{text}", linked.stderr);
    assert_eq!(analyse(text).diagnostics(), [], "{text}");
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn each_kernel_for_an_empty_file_links() {
    let offers = features::completions(&analyse(""), Position::default());
    assert_eq!(offers[0].label, "kernel for gfx942");
    offers.iter().for_each(|offer| check_links(&offer.text, offer.label.strip_prefix("kernel for ").unwrap()));
}

#[test]
#[ignore = "needs llvm-mc-22 and ld.lld-22"]
fn a_descriptor_and_a_block_bring_what_the_file_lacks() {
    let targeted = ["gfx900", "gfx942", "gfx1100", "gfx1200"].map(|mcpu| {
        (
            mcpu,
            format!(
                ".amdgcn_target \"amdgcn-amd-amdhsa--{mcpu}\"\n.globl mine\n.p2align 8\nmine:\n  s_endpgm\n.rodata\n"
            ),
        )
    });
    let bare = ["", ".globl mine\n", ".p2align 8\nmine:\n  s_endpgm\n"].map(|start| ("gfx942", start.to_owned()));
    for (mcpu, mut text) in targeted.into_iter().chain(bare) {
        for label in [".amdhsa_kernel", ".amdgpu_metadata"] {
            let typed = format!("{text}.amd");
            let offers = features::completions(&analyse(&typed), Position::in_main(typed.len()));
            text = format!("{text}{}\n", offers.iter().find(|offer| offer.label == label).unwrap().text);
        }
        check_links(&text, mcpu);
    }
}
