//! Random documents, full of strings that YAML or the assembler could misread, through every form.

use fastrand::Rng;
use rmpv::Value;

use super::{note, succeeded};
use crate::support::{Project, assemble};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "y", "N", "no", "On", "true", "False", "null", "~", "7", "-1", "0x10", "010", "08", "1e3", ".5", "inf", "nan",
    " ", "  ", "\t", "\n", "\r", "\0", "\x1b", "\x7f", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}", "\u{fffd}", "é", "核", "🦀",
    ";", "//", "/*", "*/", "#", " #", "'", "\"", "\\", "\\n", ":", ": ", "-", "- ", "? ", ",", "[", "]", "{", "}", "&a", "*a",
    "!str", "|", ">", "%", "@", "`", "---", "...", ".end_amdgpu_metadata", ".if 0", "float4*", "std::size_t", "name",
];

fn text(random: &mut Rng) -> String {
    let text: String = (0..random.usize(1..4)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
    text.repeat(if random.u8(..100) == 0 { 600 } else { 1 })
}

/// With sorted keys, as LLVM stores a map.
fn map<K: AsRef<str>>(entries: impl IntoIterator<Item = (K, Value)>) -> Value {
    let entries = entries.into_iter().map(|(key, value)| (key.as_ref().to_owned(), value));
    let sorted: std::collections::BTreeMap<_, _> = entries.collect();
    Value::Map(sorted.into_iter().map(|(key, value)| (key.into(), value)).collect())
}

fn anything(random: &mut Rng, depth: u32) -> Value {
    let length = random.usize(..4);
    match random.u8(..if depth == 0 { 7 } else { 14 }) {
        0 => (random.i64(..) >> random.u32(..64)).into(),
        1 => (random.u64(..) >> random.u32(..64)).into(),
        2 => [Value::Nil, true.into(), false.into()][length % 3].clone(),
        3 => [Value::F32(0.1), Value::F32(-2.0), Value::F64(1e300), Value::F64(0.0)][length].clone(),
        4..7 => text(random).into(),
        7..10 => (0..length).map(|_| anything(random, depth - 1)).collect(),
        // LLVM types a key by its spelling, whatever its tag, so these end in a letter that no number has.
        _ => map((0..length).map(|_| (text(random).replace('\0', "") + "z", anything(random, depth - 1)))),
    }
}

fn kernel(random: &mut Rng) -> Value {
    let argument = |index: u64| {
        let strings = [".name", ".type_name"].map(|key| (key, text(random).into()));
        let rest = [(".offset", (index * 8).into()), (".size", 8.into()), (".value_kind", "by_value".into())];
        map(strings.into_iter().chain(rest).chain([(".is_const", random.bool().into())]))
    };
    let mut entries = vec![(".args", (0..3).map(argument).collect()), ("custom.config", anything(random, 8))];
    entries.extend([".name", ".symbol"].map(|key| (key, text(random).into())));
    let sizes = [".kernarg_segment_size", ".group_segment_fixed_size", ".private_segment_fixed_size"];
    let counts =
        [".kernarg_segment_align", ".wavefront_size", ".sgpr_count", ".vgpr_count", ".max_flat_workgroup_size"];
    entries.extend(sizes.into_iter().chain(counts).map(|key| (key, (random.u64(..) >> random.u32(..64)).into())));
    map(entries)
}

fn stored_document(seed: u64) -> Vec<u8> {
    let random = &mut Rng::with_seed(seed);
    let document = map([
        ("amdhsa.version", Value::from_iter([1, 2])),
        ("amdhsa.printf", (0..random.usize(..20)).map(|_| text(random)).collect()),
        ("amdhsa.kernels", (0..random.usize(..6)).map(|_| kernel(random)).collect()),
    ]);
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &document).unwrap();
    bytes
}

#[test]
fn every_form_keeps_every_value() {
    let project = Project::new();
    for seed in 0..60 {
        let stored = stored_document(seed);
        project.write("0.bin", &stored);
        let chain = ["0.bin", "1.yaml", "2.json", "3.s", "4.bin"];
        for (files, form) in chain.windows(2).zip(["yaml", "json", "asm", "msgpack"]) {
            succeeded(project.run(&["convert", files[0], "--to", form, "-o", files[1]]));
        }
        assert!(std::fs::read(project.path("4.bin")).unwrap() == stored, "seed {seed}:\n{}", project.read("3.s"));
    }
}

#[test]
#[ignore = "needs llvm-mc-22 and llvm-mc-19"]
fn the_assembler_stores_what_we_do() {
    let project = Project::new();
    for seed in 100..200 {
        let stored = stored_document(seed);
        let block = succeeded(project.run_with_input(&["convert", "-", "--to", "asm"], &stored)).stdout;
        let object = assemble(22, &block, &["-mcpu=gfx942"]).unwrap_or_else(|error| panic!("{error}\n{block}"));
        assert!(note(&object) == stored, "seed {seed}:\n{block}");
    }
    let words = map([("amdhsa.version", Value::from_iter([1, 2])), ("amdhsa.kernels", Value::Array(Vec::new()))]);
    let Value::Map(mut entries) = words else { unreachable!() };
    entries.insert(1, ("amdhsa.printf".into(), PIECES.iter().copied().collect()));
    let mut stored = Vec::new();
    rmpv::encode::write_value(&mut stored, &Value::Map(entries)).unwrap();
    let block = succeeded(project.run_with_input(&["convert", "-", "--to", "asm"], &stored)).stdout;
    assert_eq!(note(&assemble(19, block, &["-mcpu=gfx942"]).unwrap()), stored, "an older LLVM has more booleans");
}
