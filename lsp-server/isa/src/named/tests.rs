//! Compares each symbolic operand with llvm-mc: its verdict, and the text that it prints back.

use amdhsa_schemas::instructions::{Mnemonic, Name};

use super::*;
use crate::fault::{Fault, FaultKind};
use crate::testing::{Symbols, assemble, candidate};

const PROCESSORS: [&str; 11] =
    ["gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx1010", "gfx1030", "gfx1100", "gfx1201", "gfx1250"];

struct Reading {
    value: Option<i64>,
    left: Candidates,
    faults: Vec<Fault>,
    is_whole: bool,
}

fn read_text(role: Role, mnemonic: &str, text: &str, candidates: Candidates) -> Reading {
    let (mut cursor, mut verdict) = (Cursor::new(text, 0), Verdict::new(candidates));
    let value = read(role, &mut cursor, &Symbols, mnemonic, &mut verdict);
    Reading { value, left: verdict.candidates(), faults: verdict.into_faults(), is_whole: cursor.at == text.len() }
}

/// Each text with each name of each keyword in place of `@`, and each of some numbers in place of `#`.
fn variants(texts: &str, keywords: &[&str]) -> Vec<String> {
    const NUMBERS: [i64; 20] = [-1, 0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 33, 63, 64, 127, 128, 65535, 65536];
    let sets = [Candidates::ALL, Candidates::since(11, 0)];
    let mut names: Vec<String> = keywords.iter().flat_map(|it| sets.map(|set| values(it, set))).flatten().collect();
    names.sort();
    names.dedup();
    let fill = |text: String, mark: char, fillings: &[String]| match text.contains(mark) {
        true => fillings.iter().map(|filling| text.replace(mark, filling)).collect(),
        false => vec![text],
    };
    let named = texts.split(';').flat_map(|text| fill(text.trim().to_owned(), '@', &names));
    named.flat_map(|text| fill(text, '#', &NUMBERS.map(|number| number.to_string()))).collect()
}

/// A spread of 16-bit values, which reaches every value of every field.
fn sweep(prefix: &str) -> impl Iterator<Item = String> {
    (0..0x10000).step_by(251).chain(0..64).map(move |value| format!("{prefix}{value}"))
}

/// Tries the operands in the first of the templates that a processor accepts with the first operand.
fn compare(role: Role, templates: &[&str], operands: impl IntoIterator<Item = String>) {
    let operands: Vec<String> = operands.into_iter().collect();
    let (mut differences, mut compared) = (Vec::new(), 0);
    for processor in PROCESSORS {
        let lines: Vec<String> = templates.iter().map(|template| template.replace('@', &operands[0])).collect();
        let Some(position) = assemble(processor, &lines).iter().position(Result::is_ok) else { continue };
        let (template, candidate) = (templates[position], candidate(processor));
        let word = amdhsa_schemas::instructions::Suffixes::split(template.split(' ').next().unwrap()).0;
        let mnemonic = Name::find(word).and_then(|name| name.mnemonic_on(candidate.alone())).unwrap();
        let opcode = Mnemonic::opcodes(mnemonic).find(|opcode| candidate.is_in(opcode.candidates())).unwrap();
        let lines: Vec<String> = operands.iter().map(|operand| template.replace('@', operand)).collect();
        for ((operand, line), theirs) in operands.iter().zip(&lines).zip(assemble(processor, &lines)) {
            let reading = read_text(role, word, operand, candidate.alone());
            let ours = reading.value.filter(|_| reading.is_whole).map(|value| print(role, value, opcode, candidate));
            let agrees = match (&ours, &theirs) {
                (Some(Some(text)), Ok(printed)) => is_printed_in(text, printed, template),
                (Some(None), Ok(printed)) => printed.contains("/*"),
                (ours, theirs) => ours.is_some() == theirs.is_ok(),
            };
            compared += 1;
            if !agrees {
                differences.push(format!("{processor}: {line}: {theirs:?}, but {ours:?} {:?}", reading.faults));
            }
        }
    }
    assert!(compared >= operands.len(), "no processor accepts {templates:?}");
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(20)].join("\n")
    );
}

/// Whether the line is the template with this text, whatever its mnemonic has become.
fn is_printed_in(text: &str, line: &str, template: &str) -> bool {
    let expected = template.replace('@', text);
    line.split_whitespace().skip(1).eq(expected.split_whitespace().skip(1))
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn counters_agree_with_llvm() {
    let waits = "vmcnt(0); vmcnt(#); expcnt(#); lgkmcnt(#); vmcnt_sat(#); lgkmcnt_sat(#); vmcnt(1) & lgkmcnt(2); #;
        vmcnt(1), expcnt(2) lgkmcnt (1+2); vmcnt(1) vmcnt(2); vmcnt(0) &; vmcnt(0),; vmcnt(0) && expcnt(0); vmcnt(0;
        vmcnt(); vscnt(0); VMCNT(0); vmcnt(0) | expcnt(0); vmcnt(0) 1; vmcnt(later); max(1, 2); vmcnt";
    compare(Role::Waitcnt, &["s_waitcnt @"], variants(waits, &[]).into_iter().chain(sweep("")));
    let counters = keywords(Role::Depctr, "", Candidates::ALL).into_iter().map(|keyword| keyword + "#);");
    let dependencies = format!(
        "0; {} #; -32768; -32769; depctr_va_vdst(1) & depctr_vm_vsrc(2), depctr_sa_sdst(0); depctr_va_vdst(1) &;
        depctr_va_vcc(0) depctr_va_vcc(0); depctr_va(0)",
        counters.collect::<String>()
    );
    compare(Role::Depctr, &["s_waitcnt_depctr @"], variants(&dependencies, &[]).into_iter().chain(sweep("")));
    let delays = "0; instid0(@); instskip(@); instid1(@) | instid0(VALU_DEP_2); instid0(1); instid2(NO_DEP); #;
        instid0(NO_DEP) |; instid0(NO_DEP) instid1(NO_DEP); instid0(VALU_DEP_1) | instid0(VALU_DEP_2)";
    compare(
        Role::DelayAlu,
        &["s_delay_alu @"],
        variants(delays, &["instid0", "instskip"]).into_iter().chain(sweep("")),
    );
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn registers_and_messages_agree_with_llvm() {
    let registers = "0; #; hwreg(@); hwreg(#); hwreg(1, #, 4); hwreg(HW_REG_MODE, 4, #); hwreg(1, 2); hwreg(HW_REG_MOD);
        hwreg(); {}; {id: #}; {size: #, offset: 3, id: 2}; {id: 1, id: 2}; {id: 1,}; {id 1}; {ids: 1}; {id: HW_REG_MODE}";
    compare(Role::Hwreg, &["s_getreg_b32 s0, @"], variants(registers, &["hwreg"]).into_iter().chain(sweep("")));
    let messages = "0; #; sendmsg(@); sendmsg(#); sendmsg(@, 0); sendmsg(@, 1); sendmsg(@, 2, 1); sendmsg(MSG_GS, @);
        sendmsg(MSG_GS_DONE, @, 0); sendmsg(MSG_SYSMSG, @); sendmsg(15, @); sendmsg(1, @); sendmsg(MSG_SYSMSG, #);
        sendmsg(MSG_GS, #); sendmsg(1, #); sendmsg(1, 1, #); sendmsg(MSG_GS, GS_OP_CUT, #); sendmsg(1,); sendmsg(1, 1, 1, 1)";
    let low = (0..0x400).map(|value| value.to_string());
    compare(Role::SendMsg, &["s_sendmsg @"], variants(messages, &["sendmsg"]).into_iter().chain(low));
    let modes = "0; #; gpr_idx(); gpr_idx(@); gpr_idx(DST,@); gpr_idx(DST,); gpr_idx(1); gpr_idx(DST SRC0)";
    compare(Role::Hwreg, &["s_getreg_b32 s0, @"], variants("0; 0.5; 0.0; hwreg(1.0)", &[]));
    compare(Role::GprIdx, &["s_set_gpr_idx_mode @"], variants(modes, &["gpr_idx"]));
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn lane_patterns_agree_with_llvm() {
    let patterns = r#"offset:0; offset:#; offset:swizzle(@,#); offset:swizzle(@,1,#); offset:swizzle(BROADCAST,8,#);
        offset:swizzle(QUAD_PERM,0,1,#,3); offset:swizzle(QUAD_PERM,0,1,2); offset:swizzle(BITMASK_PERM,"01pip");
        offset:swizzle(BITMASK_PERM,"01pi"); offset:swizzle(BITMASK_PERM,"01pix"); offset:swizzle; offset:swizzle(SWOP,1)"#;
    let patterns = variants(patterns, &["swizzle"]).into_iter().chain(sweep("offset:"));
    compare(Role::Modifier(Modifier::Swizzle), &["ds_swizzle_b32 v0, v1 @"], patterns);
    let role = Role::Modifier(Modifier::DppControl);
    let controls = keywords(role, "", Candidates::ALL).join(";").replace(':', ":#");
    let controls = format!("row_shl:1; {controls}; quad_perm:[0,#,2,3]; quad_perm:[0,1,2]; row_shl; row_mirror:1");
    compare(role, &["v_mov_b32_dpp v0, v1 @ row_mask:0xf bank_mask:0xf"], variants(&controls, &[]));
    let lanes = "dpp8:[7,6,5,4,3,2,1,0]; dpp8:[0,1,2,#,4,5,6,7]; dpp8:[0,1]; dpp8:[0,0,0,0,0,0,0,0,0]; dpp8:1";
    compare(Role::Modifier(Modifier::Dpp8), &["v_mov_b32_dpp v0, v1 @"], variants(lanes, &[]));
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn choices_and_graphics_agree_with_llvm() {
    let choice = |modifier: Modifier, template: &str| {
        let texts = "KEY:0; KEY:@; KEY:#; KEY:(1); KEY:byte_0; KEY".replace("KEY", modifier.name());
        compare(Role::Modifier(modifier), &[template], variants(&texts, &[modifier.name()]));
    };
    choice(Modifier::DstSel, "v_mov_b32_sdwa v0, v1 @ dst_unused:UNUSED_PAD src0_sel:DWORD");
    choice(Modifier::DstUnused, "v_mov_b32_sdwa v0, v1 dst_sel:DWORD @ src0_sel:DWORD");
    let scaled = "v_wmma_scale_f32_16x16x128_f8f6f4 v[0:7], v[8:23], v[24:39], v[0:7], v1, v2 @";
    choice(Modifier::MatrixAScale, scaled);
    choice(Modifier::MatrixBScaleFmt, scaled);
    compare(Role::Modifier(Modifier::Omod), &["v_add_f32_e64 v0, v1, v2 @"], variants("mul:2; mul:#; div:#", &[]));
    let targets = graphics::export_targets(Candidates::ALL).join(";") + "; mrt#; mrt01; mrt; mrtz0; pos#; param#; 0";
    compare(Role::ExportTarget, &["exp @ v0, v0, v0, v0", "exp @, v0, v0, v0, v0"], variants(&targets, &[]));
    compare(Role::InterpSlot, &["v_interp_mov_f32 v0, @, attr0.x"], variants("p0; p10; p20; p30; 0", &[]));
    let attributes = variants("attr0.x; attr#.y; attr07.w; attr0; attr0.q; attr.x; att0.x", &[]);
    compare(Role::InterpAttr, &["v_interp_p1_f32 v0, v1, @"], attributes);
    let dimensions = variants("dim:1D; dim:@; dim:2D_ARRAY; dim:CUBE; dim:4D; dim:1; dim:SQ_RSRC_IMG_", &["dim"]);
    compare(Role::Modifier(Modifier::Dim), &["image_get_resinfo v0, v0, s[0:7] dmask:0x1 @"], dimensions);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn formats_and_policies_agree_with_llvm() {
    let formats =
        "format:1; format:#; format:[@]; format:[BUF_DATA_FORMAT_32,@]; format:[@,BUF_NUM_FORMAT_UINT]; format:[]";
    let formats = variants(formats, &["format"]).into_iter().chain((0..128).map(|value| format!("format:{value}")));
    compare(Role::Modifier(Modifier::Format), &["tbuffer_load_format_x v0, off, s[0:3], s4 @"], formats);
    let flags = [
        "glc",
        "slc",
        "dlc",
        "scc",
        "sc0",
        "sc1",
        "nt",
        "noglc",
        "nont",
        "nv",
        "nonv",
        "scope:SCOPE_SE",
        "th:TH_LOAD_NT",
    ];
    let pairs = flags.iter().flat_map(|first| flags.map(|second| format!("{first} {second}")));
    let hints = operand_names().temporal_hints.iter().filter(|hint| hint.value & policy::bits::FOR_LOADS != 0);
    let hints = hints.map(|hint| match hint.name.ends_with("BYPASS") {
        true => format!("scope:SCOPE_SYS th:{}", hint.name),
        false => format!("th:{}", hint.name),
    });
    let others = variants("; scope:@; scope:#; th:TH_DEFAULT; th:1; th:TH_LOAD_WB; th:TH_LOAD; th", &["scope"]);
    let policies = others.into_iter().chain(flags.map(str::to_owned)).chain(pairs).chain(hints);
    compare(Role::Modifier(Modifier::CachePolicy), &["buffer_load_dword v0, off, s[0:3], s4 @"], policies);
}

#[test]
fn a_version_is_printed_with_the_names_that_it_is_read_from() {
    let text = "(UC_VERSION_GFX11|UC_VERSION_W64_BIT)|UC_VERSION_MDP_BIT";
    assert_eq!(read_text(Role::Version, "s_version", text, Candidates::ALL).value, Some(0xa006));
    assert_eq!([0xa006, 0x106].map(hardware::print_version), [text, "0x106"]);
}

#[test]
fn a_line_keeps_the_candidates_that_accept_it() {
    let reading = read_text(Role::Waitcnt, "s_waitcnt", "lgkmcnt(16)", Candidates::before(12, 0));
    assert_eq!((reading.left, reading.faults), (Candidates::major(10) | Candidates::major(11), vec![]));
    let reading = read_text(Role::Modifier(Modifier::CachePolicy), "global_load_dword", "sc0 nt", Candidates::ALL);
    assert_eq!((reading.value, reading.left), (Some(3), Candidates::since(9, 4) & Candidates::major(9)));
}

#[test]
fn a_fault_names_what_this_processor_allows() {
    let check = |role: Role, text: &str, blamed: &str, message: &str, fixed: Option<&str>| {
        let faults = read_text(role, "global_load_dword", text, Candidates::table("gfx942")).faults;
        assert_eq!((&text[faults[0].range.clone()], faults[0].message.as_str()), (blamed, message));
        assert_eq!(faults[0].fixes.first().map(|fix| fix.edits[0].1.as_str()), fixed);
    };
    check(Role::Waitcnt, "lgkmcnt(16)", "16", "`lgkmcnt` counts from 0 to 15 on gfx942, not 16", Some("lgkmcnt_sat"));
    check(Role::Waitcnt, "lkgmcnt(0)", "lkgmcnt", "unknown name `lkgmcnt`; did you mean `lgkmcnt`?", Some("lgkmcnt"));
    check(Role::Waitcnt, "vmcnt(0", "0", "expected `)` after this", None);
    let message = "`HW_REG_HW_ID1` does not exist on gfx942; it is for gfx10 and later";
    check(Role::Hwreg, "hwreg(HW_REG_HW_ID1)", "HW_REG_HW_ID1", message, None);
    let message = "`glc` is not a cache policy on gfx942; use `sc0`, `nt` or `sc1`";
    check(Role::Modifier(Modifier::CachePolicy), "nt glc", "glc", message, None);
}

#[test]
fn an_unknown_value_silences_only_itself() {
    let gfx942 = Candidates::table("gfx942");
    let reading = read_text(Role::Waitcnt, "s_waitcnt", "vmcnt(unknown + 99)", gfx942);
    assert_eq!((reading.value, reading.left, reading.is_whole), (None, gfx942, true));
    assert!(read_text(Role::Waitcnt, "s_waitcnt", "vmcnt(unknown) expcnt(8)", gfx942).left.is_empty());
    let reading = read_text(Role::Waitcnt, "s_waitcnt", "vmcnt(later)", gfx942);
    assert_eq!((reading.left, reading.faults[0].kind), (gfx942, FaultKind::UnsetSymbol));
}
