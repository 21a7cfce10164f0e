//! Tests of decoding and printing, and a comparison with LLVM on random words.

use amdhsa_schemas::instructions::{Candidate, Candidates, Pattern};
use amdhsa_syntax::asm::Cursor;
use fastrand::Rng;

use super::{Decoded, decode};
use crate::read;
use crate::testing::{Symbols, candidate, run_llvm, setting};

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn printed(decoded: &Decoded) -> (String, bool) {
    let mut text = String::new();
    let is_exact = decoded.print(&mut text);
    (text, is_exact)
}

#[test]
fn a_negated_literal_is_exact_only_where_the_assembler_takes_it() {
    let exact = |words: [u32; 3]| printed(&decode(&bytes_of(&words), candidate("gfx1150")).unwrap());
    assert_eq!(exact([0xd727_0000, 0x2002_00ff, 0x8609]), ("v_add_f64 v[0:1], neg(0x8609), v[0:1]".into(), false));
    assert_eq!(exact([0xd503_0000, 0x2002_00ff, 0x8609]), ("v_add_f32_e64 v0, neg(0x8609), v0".into(), true));
}

#[test]
fn words_give_the_instruction_that_their_text_gives() {
    let cases: [(&str, &[u32], &str); 8] = [
        ("gfx1201", &[0xf400_0041, 0x0800_0000], "s_load_b32 s1, s[2:3], s4 offset:0x0"),
        ("gfx1201", &[0xbe80_4ec1], "s_barrier_signal -1"),
        ("gfx1100", &[0xd45c_0003, 0xff, 0x400], "v_cmp_gt_u64_e64 s3, 0x400, s[0:1]"),
        ("gfx942", &[0xc006_0080, 0x10], "s_load_dwordx2 s[2:3], s[0:1], 0x10"),
        ("gfx942", &[0x7e00_02ff, 0x4049_0fdb], "v_mov_b32_e32 v0, 0x40490fdb"),
        ("gfx942", &[0xdc50_9ff8, 0x017f_0002], "global_load_dword v1, v[2:3], off offset:-8"),
        ("gfx942", &[0xbf8c_c07f], "s_waitcnt lgkmcnt(0)"),
        ("gfx1100", &[0xca10_0080, 0x0000_0102], "v_dual_mov_b32 v0, 0 :: v_dual_mov_b32 v1, v2"),
    ];
    for (processor, words, text) in cases {
        let (bytes, candidate) = (bytes_of(words), candidate(processor));
        let decoded = decode(&bytes, candidate).unwrap();
        assert_eq!((printed(&decoded), decoded.size), ((text.to_owned(), true), bytes.len()));
        let written = read(&mut Cursor::new(text, 0), &Symbols, candidate.alone()).instruction.unwrap();
        assert_eq!(format!("{written:?}"), format!("{:?}", decoded.instruction));
        assert!((0..bytes.len()).all(|cut| decode(&bytes[..cut], candidate).is_none()), "{text}");
    }
}

#[test]
fn a_word_that_the_assembler_would_write_otherwise_is_not_exact() {
    let printed = |words: &[u32]| printed(&decode(&bytes_of(words), candidate("gfx906")).unwrap());
    assert_eq!(printed(&[0xbf8c_c0ff]), ("s_waitcnt lgkmcnt(0)".to_owned(), false));
    assert_eq!(printed(&[0xd101_0000, 0x200]), ("v_add_f32_e64 v0, s0, s1".to_owned(), false));
}

/// LLVM's disassembler crashes on some words that are no instruction, so it is only shown those that we decode.
#[test]
#[ignore = "needs llvm-mc-22"]
fn random_words_decode_as_llvm_has_them() {
    let (mut wrong, mut decoded_count, mut exact_count) = (Vec::new(), 0, 0);
    for candidate in Candidates::since(8, 0).iter() {
        let mut random = Rng::with_seed(setting("SEED", 1) << 8 | candidate.index() as u64);
        let patterns: Vec<Pattern> = Pattern::all_on(candidate.alone()).collect();
        let mut cases = Vec::new();
        for _ in 0..setting("CASES", 1000) {
            let mut bytes = random_bytes(&patterns[random.usize(..patterns.len())], &mut random);
            let Some(decoded) = decode(&bytes, candidate) else { continue };
            bytes.truncate(decoded.size);
            let (text, is_exact) = printed(&decoded);
            // Selectors with no name are what it crashes on.
            if !text.contains("_sel:0x") && !text.contains("dst_unused:0x") && !text.contains("dpp_control:") {
                cases.push((bytes, text, is_exact));
            }
        }
        let listed =
            |bytes: &[u8]| format!("[{}]", Vec::from_iter(bytes.iter().map(|it| format!("{it:#04x}"))).join(","));
        let theirs = each(candidate, "-disassemble", "[0x34,0x12,0x00,0xb0]", cases.iter().map(|it| listed(&it.0)));
        let exact = || cases.iter().filter(|(.., is_exact)| *is_exact);
        let encoded = each(candidate, "-show-encoding", "s_movk_i32 s0, 0x1234", exact().map(|it| it.1.clone()));
        // What stays a word need only be the same instruction on the same registers, if it is any to LLVM.
        let agrees = |((_, ours, is_exact), theirs): &(&(Vec<u8>, String, bool), String)| match is_exact {
            true => ours.split(' ').eq(without_remarks(theirs).split_whitespace()),
            false => theirs.is_empty() || outline(ours) == outline(&without_remarks(theirs)),
        };
        for ((bytes, ours, _), theirs) in cases.iter().zip(theirs).filter(|case| !agrees(case)) {
            wrong.push(format!("{candidate:?} {}: `{ours}` is `{theirs}`", listed(bytes)));
        }
        for ((bytes, ours, _), theirs) in exact().zip(encoded).filter(|((bytes, ..), it)| !it.ends_with(&listed(bytes)))
        {
            wrong.push(format!("{candidate:?} {}: `{ours}` gives `{theirs}`", listed(bytes)));
        }
        (decoded_count, exact_count) = (decoded_count + cases.len(), exact_count + exact().count());
    }
    assert!(wrong.is_empty(), "{} of {decoded_count}:\n{}", wrong.len(), wrong.join("\n"));
    let tried = Candidates::since(8, 0).iter().count() * setting("CASES", 1000) as usize;
    assert!(exact_count * 2 > tried && exact_count < decoded_count, "{exact_count} of {decoded_count} of {tried}");
}

fn outline(text: &str) -> Vec<&str> {
    let mut words = text.split([' ', ',', '|', '-', '(', ')']);
    let is_register = |word: &&str| crate::register_named(word.trim_start_matches('[')).is_some();
    words.next().into_iter().chain(words.filter(is_register)).collect()
}

/// The disassembler remarks on some registers that the assembler takes.
fn without_remarks(text: &str) -> String {
    text.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest)).collect()
}

/// The pattern with random fields, rarely a stray bit, and then a literal.
fn random_bytes(pattern: &Pattern, random: &mut Rng) -> Vec<u8> {
    let size = u32::from(pattern.opcode.size());
    let mut noise = (0..random.u8(1..4)).fold(u128::MAX, |noise, _| noise & random.u128(..));
    // The code of a literal is all ones, which sparse noise would never give.
    noise |= if random.u8(..6) == 0 { 0xff << random.choice([0, 8, 32, 41, 50]).unwrap() } else { 0 };
    let stray = if random.u8(..10) == 0 { 1 << random.u32(..8 * size) } else { 0 };
    let words = pattern.bits ^ (noise & !pattern.mask & !pattern.ignored) ^ stray;
    let literal = random.choice([0, 1, 0x41, 0x3c00, 0x1234, 0x3f80_0000, 0x4049_0fdb, 0xffff_fff0, 0x1_2345_6789u64]);
    [&words.to_le_bytes()[..size as usize], &literal.unwrap().to_le_bytes()].concat()
}

/// What llvm-mc prints for each line. The marker, `s_movk_i32 s0, 0x1234`, shows where that ends.
fn each(candidate: Candidate, mode: &str, marker: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let input: Vec<String> = lines.map(|line| format!("{line}\n{marker}\n")).collect();
    let (processor, waves) =
        (format!("-mcpu={}", candidate.name()), format!("-mattr=+wavefrontsize{}", candidate.wave_size()));
    let output = run_llvm("llvm-mc-22", &["-triple=amdgcn-amd-amdhsa", &processor, &waves, mode], &input.concat());
    let mut parts = vec![String::new()];
    for line in String::from_utf8_lossy(&output.stdout).lines().map(str::trim).filter(|line| !line.starts_with('.')) {
        match parts.last_mut() {
            Some(part) if !line.starts_with("s_movk_i32 s0, 0x1234") => *part += line,
            _ => parts.push(String::new()),
        }
    }
    assert_eq!(
        parts.len(),
        input.len() + 1,
        "llvm-mc lost its place on {candidate:?} near {:?}",
        input.get(parts.len() - 1)
    );
    parts
}
