//! One kernel of 47,000 lines, in the manner of a generated GEMM: named registers, unrolled loops, long epilogues.

use std::fmt::Write;

use crate::workload;

const PROLOGUE: &str = "\
.set vgprAddress, 1
.set vgprValuA, 8
.set vgprValuB, 24
.set vgprStaged, 40
.set vgprValuC, 48
.set sgprCounter, 44
.set sgprMask, 40
.set sgprSrd, 8
  s_load_dwordx4 s[sgprSrd:sgprSrd+3], s[0:1], 0x0
  s_mov_b32 s[sgprCounter], s2                       // loops to go
  v_lshlrev_b32 v[vgprAddress], 4, v0                // byte offset of this lane
  v_mov_b32 v2, 0x7fff
  v_mov_b32 v3, 0x7fff0000
  s_waitcnt lgkmcnt(0)
";

pub fn kernel() -> String {
    let text = workload::assembly(1, "", |text, _| {
        text.push_str(PROLOGUE);
        (0..64).for_each(|index| {
            writeln!(text, "  v_accvgpr_write_b32 acc{index}, 0                       // initC").unwrap()
        });
        (0..12).for_each(|variant| main_loop(text, variant));
        text.push_str("  s_nop 15\n");
        (0..76).for_each(|variant| epilogue(text, variant));
    });
    text.replace("next_free_vgpr 64", "next_free_vgpr 128")
        .replace(".vgpr_count: 64", ".vgpr_count: 128")
        .replace(".agpr_count: 0", ".agpr_count: 64")
        .replace("group_segment_fixed_size 0", "group_segment_fixed_size 16384")
        .replace("group_segment_fixed_size: 0", "group_segment_fixed_size: 16384")
}

fn main_loop(text: &mut String, variant: usize) {
    writeln!(text, "label_LoopBegin_{variant}:").unwrap();
    for unrolled in 0..20 {
        let staged = "v[vgprStaged+0:vgprStaged+0+3]";
        writeln!(
            text,
            "  buffer_load_dwordx4 {staged}, v[vgprAddress], s[sgprSrd:sgprSrd+3], 0 offen offset:{} // G -> Reg",
            unrolled * 16
        )
        .unwrap();
        for (index, matrix) in (0..8).map(|index| (index % 4 * 2, ["A", "B"][index / 4])) {
            let offset = (unrolled * 8 + index) * 8;
            writeln!(text, "  ds_read_b64 v[vgprValu{matrix}+{index}+0:vgprValu{matrix}+{index}+0+1], v[vgprAddress] offset:{offset} // L -> Reg").unwrap();
        }
        text.push_str("  s_waitcnt lgkmcnt(0)                               // wait for local read\n");
        for index in 0..16 {
            let (sum, a, b) = (format!("acc[{}:{}]", index * 4, index * 4 + 3), index % 4 * 2, index / 4 * 2);
            let operands =
                format!("v[vgprValuB+{b}+0+0:vgprValuB+{b}+0+0+1], v[vgprValuA+{a}+0+0:vgprValuA+{a}+0+0+1]");
            writeln!(
                text,
                "/*  mfmaIndex:{index}  */\n  v_mfma_f32_16x16x16_f16 {sum}, {operands}, {sum} // left value = {sum}"
            )
            .unwrap();
        }
        text.push_str("  s_waitcnt vmcnt(0)                                 // wait for global read\n");
        writeln!(text, "  ds_write_b128 v[vgprAddress], {staged} offset:{} // Reg -> L", unrolled * 16).unwrap();
        text.push_str("  s_waitcnt lgkmcnt(0)\n  s_barrier\n");
    }
    text.push_str("  s_sub_u32 s[sgprCounter], s[sgprCounter], 1\n  s_cmp_eq_u32 s[sgprCounter], 0\n");
    writeln!(text, "  s_cbranch_scc0 label_LoopBegin_{variant}").unwrap();
}

fn epilogue(text: &mut String, variant: usize) {
    writeln!(text, "  s_cmp_eq_u32 s2, {variant}\n  s_cbranch_scc0 label_After_{variant}").unwrap();
    for index in 0..67 {
        let value = format!("v[vgprValuC+{}]", index % 16);
        write!(
            text,
            "  v_accvgpr_read_b32 {value}, acc{}             // copy acc to vreg
  v_cmp_u_f32 s[sgprMask:sgprMask+1], {value}, {value} // check Nan
  v_bfe_u32 v4, {value}, 16, 1               // Non-Nan case: store lsb of bf16
  v_add3_u32 v4, {value}, v4, v2             // Non-Nan case: add lsb and the increment for rounding
  v_cndmask_b32 {value}, v4, v3, s[sgprMask:sgprMask+1]
  v_lshrrev_b32 {value}, 16, {value} // convert C to bf16
  buffer_store_short {value}, v[vgprAddress], s[sgprSrd:sgprSrd+3], 0 offen offset:{} // store D
",
            index % 64,
            index * 2
        )
        .unwrap();
    }
    writeln!(text, "label_After_{variant}:").unwrap();
}
