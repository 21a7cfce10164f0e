//! Tests of reading. `differential` compares it with llvm-mc.

mod differential;

use amdhsa_schemas::instructions::{Candidates, Modifier, Name, Role};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::text::UNKNOWN;

use super::{Reading, place, read, read_register};
use crate::testing::{Symbols, apply, candidate};
use crate::{FaultKind, Instruction, Value, signatures};

/// `…` stands for unknown text, and the processor `any` for all.
fn reading(processor: &str, line: &str) -> Reading {
    let candidates = if processor == "any" { Candidates::ALL } else { candidate(processor).alone() };
    read(&mut Cursor::new(&line.replace('…', &UNKNOWN.to_string()), 0), &Symbols, candidates)
}

#[track_caller]
fn instruction(processor: &str, line: &str) -> Instruction {
    let Reading { instruction, faults, .. } = reading(processor, line);
    assert_eq!(faults, [], "{line}");
    instruction.unwrap()
}

/// The line has one fault, on the text `at`. Its first fix gives `mended`, which has none.
#[track_caller]
fn check_fault(processor: &str, line: &str, at: &str, message: &str, mended: Option<&str>) {
    let reading = reading(processor, line);
    let [fault] = &reading.faults[..] else { panic!("{line}: {:?}", reading.faults) };
    assert_eq!((&line[fault.range.clone()], fault.message.as_str()), (at, message));
    assert_eq!(fault.kind.is_error(), reading.candidates.is_empty());
    if let Some(mended) = mended {
        assert_eq!(apply(line, &fault.fixes[0]), mended);
        instruction(processor, mended);
    }
}

#[test]
fn a_mnemonic_is_corrected_or_placed() {
    let message = "`v_ad_f32_e32` is no instruction; did you mean `v_add_f32_e32`?";
    check_fault("gfx942", "v_ad_f32_e32 v0, v1, v2", "v_ad_f32_e32", message, Some("v_add_f32_e32 v0, v1, v2"));
    let message = "`s_load_b32` does not exist on gfx942, only on gfx11 and later; here it is `s_load_dword`";
    check_fault("gfx942", "s_load_b32 s0, s[0:1], 0", "s_load_b32", message, None);
    let message = "`v_fma_f32` has no `_e32` encoding on gfx942";
    check_fault("gfx942", "v_fma_f32_e32 v0, v1, v2, v3", "v_fma_f32_e32", message, Some("v_fma_f32 v0, v1, v2, v3"));
    assert_eq!(instruction("gfx1100", "S_LOAD_DWORD s0, s[0:1], 0").mnemonic().name(), "s_load_b32");
}

#[test]
fn a_wrong_width_is_mended() {
    let message = "`v0` is one VGPR, but dst of `ds_read_b64` takes 2 VGPRs";
    check_fault("gfx906", "ds_read_b64 v0, v2", "v0", message, Some("ds_read_b64 v[0:1], v2"));
    let (line, mended) = ("ds_read_b128 v[four:four+1], v2", "ds_read_b128 v[four:four+3], v2");
    let message = "`v[four:four+1]` is 2 VGPRs (`v[4:5]`), but dst of `ds_read_b128` takes 4 VGPRs";
    check_fault("gfx906", line, "v[four:four+1]", message, Some(mended));
    let message = "`vcc` has 64 bits, but with waves of 32 lanes, dst of `v_cmp_eq_u32` takes one SGPR; \
        it is written so for waves of 64 lanes";
    check_fault("gfx1100", "v_cmp_eq_u32 vcc, v0, v1", "vcc", message, Some("v_cmp_eq_u32 vcc_lo, v0, v1"));
}

#[test]
fn a_register_must_exist_and_be_aligned() {
    let message = "`s[2:5]` must start at a multiple of 4, since it is 4 SGPRs";
    check_fault(
        "gfx906",
        "s_load_dwordx4 s[2:5], s[8:9], 0",
        "s[2:5]",
        message,
        Some("s_load_dwordx4 s[0:3], s[8:9], 0"),
    );
    let message = "`s[98+four]`, which is `s102`, reaches past `s101`, the last of the SGPRs on gfx906";
    check_fault("gfx906", "s_mov_b32 s[98+four], 0", "s[98+four]", message, None);
    let message = "`v[0:4294967296]` reaches register 4294967296, past the last of the VGPRs";
    check_fault("gfx906", "v_mov_b32 v[0:4294967296], 0", "v[0:4294967296]", message, None);
}

#[test]
fn modifiers_are_ordered_spelt_and_supplied() {
    let load = |rest: &str| format!("buffer_load_dword v0, v1, s[0:3], 0{rest}");
    let message = "`offen` must come before `offset:4`: the assembler takes modifiers in one order only";
    check_fault("gfx906", &load(" offset:4 offen"), "offen", message, Some(&load(" offen offset:4")));
    let message = "`ofset` is no modifier; did you mean `offset`?";
    check_fault("gfx906", &load(" offen ofset:4"), "ofset", message, Some(&load(" offen offset:4")));
    let message = "with these operands, `buffer_load_dword` needs `idxen` or `offen`";
    check_fault("gfx906", &load(" offset:4"), &load(" offset:4"), message, Some(&load(" idxen offset:4")));
    check_fault(
        "gfx906",
        "ds_read2_b32 v[0:1], v2 offset1:256",
        "offset1:256",
        "`offset1` takes 0 to 255, not 256",
        None,
    );
}

#[test]
fn a_newcomers_slips_are_named_and_mended() {
    let colon = "`offset` takes its value after a colon";
    let cases = [
        ("ds_read_b32 v0, v1 offset 16", "offset", colon, "ds_read_b32 v0, v1 offset:16"),
        ("ds_read_b32 v0, v1 offset=16", "offset", colon, "ds_read_b32 v0, v1 offset:16"),
        ("ds_read_b32 v0, v1 offset16", "offset16", colon, "ds_read_b32 v0, v1 offset:16"),
        (
            "ds_read_b32 v0, v1, 16",
            "16",
            "`ds_read_b32` takes 2 operands (dst, vaddr), not 3",
            "ds_read_b32 v0, v1, offset:16",
        ),
        ("v_mov v0, v1", "v_mov", "`v_mov` lacks its type, as in `v_mov_b32`", "v_mov_b32 v0, v1"),
        ("s_nop 0 # rest", "#", "`#` starts a comment only at the start of a line; use `;` or `//`", "s_nop 0 ; rest"),
        (
            "ds_read_b64 four, v0",
            "four",
            "`four` is the number 4, but dst of `ds_read_b64` takes 2 VGPRs",
            "ds_read_b64 v[four:four+1], v0",
        ),
    ];
    for (line, at, message, mended) in cases {
        check_fault("gfx906", line, at, message, Some(mended));
    }
    let (line, message) =
        ("global_load_dword v0, v[2:3]", "`global_load_dword` takes 3 operands (dst, vaddr, saddr), not 2");
    check_fault("gfx906", line, line, message, Some("global_load_dword v0, v[2:3], off"));
    let message = "`65536` is out of range: imm of `s_movk_i32` takes a number of 16 bits";
    check_fault("gfx906", "s_movk_i32 s0, 65536", "65536", message, None);
}

#[test]
fn source_modifiers_nest_as_the_assembler_has_them() {
    for source in ["|lit(1.0)|", "lit(|1.0|)", "neg(lit(1.0))", "neg(|v1|)", "-abs(v1)", "neg(-1)"] {
        instruction("gfx1030", &format!("v_add_f32 v0, {source}, v2"));
    }
    for source in ["--1", "--v1", "abs(|v1|)", "lit64(1.0)"] {
        assert!(reading("gfx1030", &format!("v_add_f32 v0, {source}, v2")).candidates.is_empty(), "{source}");
    }
    instruction("gfx1030", "s_mov_b32 s0, --1");
    instruction("gfx1030", "image_sample off, v0, s[0:7], s[8:11] dmask:1 dim:1D");
}

#[test]
fn what_is_accepted_but_changed_is_a_warning() {
    let message = "`offset` holds 0 to 4095, so the assembler silently encodes 4096 as 0";
    check_fault("gfx906", "buffer_load_dword v0, off, s[0:3], 0 offset:4096", "offset:4096", message, None);
    instruction("gfx1201", "buffer_load_b32 v0, off, s[0:3], s4 offset:4096");
    let message = "`vcc_l` is no register, so the assembler takes it for a symbol to link; did you mean `vcc_lo`?";
    check_fault("gfx906", "v_mov_b32 v0, vcc_l", "vcc_l", message, Some("v_mov_b32 v0, vcc_lo"));
    instruction("gfx906", "v_mov_b32 v0, table");
}

#[test]
fn what_is_unknown_silences_only_what_depends_on_it() {
    for line in ["v_add_f32 v[unknown], unknown, v1", "v_add_f32 v0, …, v1", "ds_read_b32 v0, v1 offset:unknown"] {
        instruction("gfx942", line);
    }
    for line in ["v_add_f32 v0, …", "v_… v0", "buffer_load_dword v0, v1, s[0:3], 0 …", "v_mov_b32 …[0:1]"] {
        let reading = reading("gfx942", line);
        assert!(reading.faults.is_empty() && reading.instruction.is_none() && !reading.candidates.is_empty(), "{line}");
    }
    for line in ["v_add_f32 s0, …", "v_add_f32 v[…], v0, v[0:1]", "v_add_f32 s[unknown], v0, v1", "v_ad_f32 …"] {
        assert!(reading("gfx942", line).candidates.is_empty(), "{line}");
    }
    for line in ["ds_read_b32 v0, v1 offset:later", "v_fma_f32 v0, v1, v2, later", "v_mov_b32 v[later], 0"] {
        let kinds: Vec<_> = reading("gfx942", line).faults.iter().map(|fault| fault.kind).collect();
        assert_eq!(kinds, [FaultKind::UnsetSymbol], "{line}");
    }
}

#[test]
fn with_no_processor_a_line_narrows_the_candidates() {
    let accepting = |line| reading("any", line).candidates;
    assert_eq!(accepting("s_endpgm"), Candidates::ALL);
    assert_eq!(accepting("v_cmp_eq_u32 vcc_lo, v0, v1"), Candidates::WAVE32);
    assert_eq!(accepting("global_load_dword v0, v[0:1], off sc0"), Candidates::since(9, 4) & Candidates::major(9));
    assert_eq!(accepting("v_fma_f32 v0, v1, v2, 1234"), Candidates::since(10, 0));
    assert!(accepting("image_load v0, [v1, v2], s[0:7] dmask:1").intersects(Candidates::major(8)));
    assert_eq!(accepting("v_add_f32 v0, v1"), Candidates::NONE);
}

#[test]
fn effects_include_what_is_not_named() {
    let effects = |processor, line| {
        let it = instruction(processor, line);
        format!("{:?} -> {:?}, whole {:?}", it.reads(), it.writes(), it.overwrites())
            .replace("exec_lo, exec_hi", "exec")
    };
    assert_eq!(effects("gfx942", "s_addc_u32 s0, s1, 4"), "{s1, scc} -> {s0, scc}, whole {s0, scc}");
    assert_eq!(effects("gfx942", "s_bitset1_b32 s0, 3"), "{s0} -> {s0}, whole {s0}");
    assert_eq!(effects("gfx942", "s_cmov_b32 s0, s1"), "{s1, scc} -> {s0}, whole {}");
    assert_eq!(effects("gfx942", "s_cmpk_eq_u32 s0, 1"), "{s0} -> {scc}, whole {scc}");
    assert_eq!(effects("gfx942", "ds_read_b32 v0, v1"), "{v1, exec} -> {v0}, whole {v0}");
    assert_eq!(effects("gfx803", "ds_read_b32 v0, v1"), "{v1, exec, m0} -> {v0}, whole {v0}");
    assert_eq!(effects("gfx942", "ds_read_u16_d16_hi v0, v1"), "{v1, exec} -> {v0}, whole {}");
    assert_eq!(effects("gfx942", "v_fmac_f32 v0, v1, v2"), "{v0, v1, v2, exec, mode} -> {v0}, whole {v0}");
    assert_eq!(effects("gfx942", "v_swap_b32 v0, v1"), "{v0, v1, exec} -> {v0, v1}, whole {v0, v1}");
    assert_eq!(effects("gfx942", "v_mov_b32 v0, v1 dst_sel:WORD_1"), "{v1, exec} -> {v0}, whole {}");
    assert_eq!(effects("gfx1100", "v_cmp_eq_u32 vcc_lo, 0, v1"), "{v1, exec_lo} -> {vcc_lo}, whole {vcc_lo}");
    let atomic = "{v0, s0, s1, s2, s3, exec}";
    assert_eq!(effects("gfx906", "buffer_atomic_add v0, off, s[0:3], 0"), format!("{atomic} -> {{}}, whole {{}}"));
    assert_eq!(
        effects("gfx906", "buffer_atomic_add v0, off, s[0:3], 0 glc"),
        format!("{atomic} -> {{v0}}, whole {{v0}}")
    );
}

#[test]
fn operands_have_roles_ranges_and_sizes() {
    let line = "global_store_dword v[2:3], v1, off /* c */ offset:-8 ; comment";
    let store = instruction("gfx942", line);
    let parts: Vec<_> = store.all_operands().map(|it| (it.role.name(), &line[it.range()])).collect();
    assert_eq!(parts, [("vaddr", "v[2:3]"), ("data", "v1"), ("saddr", "off"), ("offset", "offset:-8")]);
    assert_eq!(store.modifier_value(Modifier::Offset), Some(-8));
    let size = |line| instruction("gfx942", line).size();
    let lines = ["v_mov_b32 v0, 1.0", "v_mov_b32 v0, 65", "v_fmaak_f32 v0, 65, v1, 65", "s_mov_b32 s0, unknown"];
    assert_eq!(lines.map(size), [Some(4), Some(8), Some(8), None]);
    assert_eq!(instruction("gfx942", "s_branch .Lloop").operand(Role::Target).unwrap().value, Value::Symbol);
    assert_eq!(std::mem::size_of::<Instruction>(), 120);
}

#[test]
fn a_register_is_read_under_each_spelling() {
    let register = |text| Some(read_register(&mut Cursor::new(text, 0), &Symbols)?.register()?.to_string());
    let spellings = [("acc3", "a3"), ("s [ four : 7 ]", "s[4:7]"), ("[exec_lo,exec_hi]", "exec"), ("v[1].h", "v1.h")];
    for (text, expected) in spellings {
        assert_eq!(register(text).as_deref(), Some(expected));
    }
    assert_eq!(["v1x", "value", "[v0,v2]", "v[2:1]"].map(register), [None, None, None, None]);
}

#[test]
fn an_editor_learns_what_fits() {
    let at_end = |line: &str| place(Cursor::new(line, 0), line.len(), &Symbols, candidate("gfx942").alone()).unwrap();
    let active = |line: &str| {
        let place = at_end(line);
        let signature = &place.signatures[place.signature];
        signature.label[signature.parameters[place.parameter.unwrap()].range.clone()].to_owned()
    };
    assert_eq!(active("v_add_f32 "), "dst:v");
    assert_eq!(active("v_add_f32 v0, v[four + "), "src0:v|s|imm");
    assert_eq!(active("v_add_f32 v0, v[9:1], "), "src1:v");
    assert_eq!(active("ds_read2_b32 v[0:1], v2 offset1:"), "[offset1:N]");
    assert_eq!(at_end("ds_read2_b32 v[0:1], v2 offset0:1 o").words, ["offset1:", "gds"]);
    assert!(at_end("global_load_dword v0, v[0:1], ").words.contains(&"off".to_owned()));
    assert!(at_end("s_getreg_b32 s0, hwreg(HW").words.contains(&"HW_REG_MODE".to_owned()));
    let labels = signatures(Name::find("s_load_dwordx2").unwrap(), Candidates::table("gfx803"));
    assert_eq!(labels[0].label, "s_load_dwordx2 dst:s[2], sbase:s[2], soffset:s [glc]");
}

#[test]
fn a_line_past_a_limit_is_neither_right_nor_wrong() {
    let long = format!("v_mov_b32 v0, {}1", "1+".repeat(40_000));
    let deep = format!("v_mov_b32 v0, {}1", "(".repeat(1_000));
    for line in [long, deep] {
        let reading = reading("gfx942", &line);
        assert_eq!((reading.faults[0].kind, reading.candidates.is_empty()), (FaultKind::Limit, false));
    }
}
