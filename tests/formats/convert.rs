//! `convert`: what it refuses, and its agreement with the assembler.

use serde_json::{Value, json};

use super::{V2_KERNEL, assert_refused, note, succeeded};
use crate::support::{KERNEL, Output, Project, assemble, kernel_with};

fn convert(source: &str, flags: &[&str]) -> Output {
    Project::new().run_with_input(&[&["convert", "-", "--to"], flags].concat(), source)
}

fn as_json(source: &str, flags: &[&str]) -> Value {
    serde_json::from_str(&succeeded(convert(source, &[&["json"], flags].concat())).stdout).unwrap()
}

fn block() -> &'static str {
    &KERNEL[KERNEL.find(".amdgpu_metadata").unwrap()..]
}

#[test]
fn input_with_errors_leaves_the_output_file_whole() {
    let project = Project::new();
    project.write("k.s", kernel_with(&[(".size: 4", ".size: four")]));
    project.write("out.yaml", "precious");
    assert_refused(&project.run(&["convert", "k.s", "--to", "yaml", "-o", "out.yaml"]), 1, "four");
    assert_eq!(project.read("out.yaml"), "precious");
}

#[test]
fn an_undecided_block_is_refused_until_a_symbol_decides_it() {
    let source = format!(".if VERSION == 5\n{}.endif\n", block());
    assert_refused(&convert(&source, &["yaml"]), 2, "<stdin>:2: this block is under a condition");
    assert_eq!(as_json(&source, &["--defsym", "VERSION=5"]), as_json(KERNEL, &[]));
}

#[test]
fn macros_are_expanded_and_their_blocks_joined() {
    let body = block().replace(".name: fill", r".name: \name");
    let source = format!(".macro describe name\n{body}.endm\ndescribe a\ndescribe b\n");
    assert_eq!(as_json(&source, &[])["amdhsa.kernels"][1][".name"], "b");
    assert_eq!(as_json(&source, &["--note", "2"])["amdhsa.kernels"][0][".name"], "b");
    assert_eq!(succeeded(convert(&source, &["asm"])).stdout.matches(".end_amdgpu_metadata").count(), 2);
    assert_refused(&convert(&source, &["yaml", "--note", "3"]), 2, "the input has 2");
}

#[test]
fn blocks_that_disagree_are_not_joined() {
    let source = block().to_owned() + &block().replace("[ 1, 2 ]", "[ 1, 1 ]");
    assert_refused(&convert(&source, &["yaml"]), 2, "differ in `amdhsa.version`");
}

#[test]
fn a_value_that_a_form_cannot_hold_is_refused() {
    assert_refused(&convert(&kernel_with(&[("...", "custom.limit: inf\n...")]), &["json"]), 2, "JSON has no spelling");
}

#[test]
fn v2_comes_out_with_later_keys() {
    let argument = &as_json(V2_KERNEL, &[])["amdhsa.kernels"][0][".args"][1];
    let expected =
        json!({".name": "data", ".offset": 8, ".size": 8, ".value_kind": "global_buffer", ".address_space": "global"});
    assert_eq!(*argument, expected);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn odd_spellings_are_stored_as_the_assembler_stores_them() {
    let extras = "\
custom.numbers: [ 010, 0x1f, -0, -129, 18446744073709551615, 08, 1e-40, 0.1, '', -inf, nan ]
custom.tags: [ !str 8, !!str 8, !bool yes, !nil x, !float 1, null, y ]
custom.keys: { b: 1, 10: 2, -3: 3, 9: 4, true: 5, 1.5: 6, ab: 7, B: 8, é: 9 }
custom.empty:
custom.text: >
  folded
  text
...";
    let source =
        kernel_with(&[("...", extras), (".size: 4", ".size: !str 4"), (".agpr_count: 0", ".agpr_count: !str 0")]);
    let object = assemble(22, &source, &["-mcpu=gfx942"]).unwrap();
    assert_eq!(succeeded(convert(&source, &["msgpack"])).bytes, note(&object));
}
