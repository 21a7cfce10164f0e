//! Generated gfx942 libraries that assemble and raise nothing.

use std::fmt::Write;

const ARGUMENTS: usize = 16;
const ACCUMULATORS: usize = 30;
/// Of ten instructions each, in loops of five.
const STEPS: usize = 50;
const TARGET: &str = "amdgcn-amd-amdhsa--gfx942";

/// Kernels as a compiler writes them: 560 instructions, a descriptor and 16 arguments each.
pub fn library(kernels: usize) -> String {
    assembly(kernels, "", |text, kernel| {
        for argument in 0..ARGUMENTS {
            let first = 8 + 2 * argument;
            writeln!(text, "  s_load_dwordx2 s[{first}:{}], s[0:1], {:#x}", first + 1, 8 * argument).unwrap();
        }
        text.push_str("  v_lshlrev_b32_e32 v1, 2, v0\n");
        (2..ACCUMULATORS + 2).for_each(|register| writeln!(text, "  v_mov_b32_e32 v{register}, 0").unwrap());
        text.push_str("  s_waitcnt lgkmcnt(0)\n  s_mov_b32 s44, 0\n");
        for step in 0..STEPS {
            let (sum, pair, loaded) =
                ((step * 7 + kernel) % ACCUMULATORS + 2, step * 3 % 14 * 2 + 2, 34 + step % 14 * 2);
            let (scalar, offset) = (8 + step % ARGUMENTS * 2, step * 40);
            let base = format!("s[{scalar}:{}]", scalar + 1);
            if step % 5 == 0 {
                writeln!(text, ".Lloop{kernel}_{step}:").unwrap();
            }
            write!(
                text,
                "  global_load_dword v{loaded}, v1, {base} offset:{offset}
  global_load_dword v{0}, v1, {base} offset:{1}
  v_pk_fma_f32 v[{pair}:{2}], v[2:3], v[4:5], v[{pair}:{2}]
  v_add_u32_e32 v1, s44, v1
  s_add_u32 s44, s44, {offset:#x}
  s_waitcnt vmcnt(1)
  v_fma_f32 v{sum}, v{loaded}, s44, v{sum}      ; step {step}
  s_waitcnt vmcnt(0)
  v_fma_f32 v{sum}, v{0}, s44, v{sum}      ; step {step}
  global_store_dword v1, v{sum}, {base} offset:{offset}
",
                loaded + 1,
                offset + 4,
                pair + 1
            )
            .unwrap();
            if step % 5 == 4 {
                writeln!(text, "  s_cbranch_scc1 .Lloop{kernel}_{}", step - 4).unwrap();
            }
        }
    })
}

/// Kernels as people write a GEMM: named registers, macros and repetitions, which expand to about as many instructions.
pub fn macro_library(kernels: usize) -> String {
    const MACROS: &str = r"
.macro allocate name, count
  .set \name, next_vgpr
  .set next_vgpr, next_vgpr + \count
.endm
.macro fma_row c, a, b
  .set column, 0
  .rept 4
    v_fma_f32 v[\c+column], v[\a], v[\b+column], v[\c+column]
    .set column, column + 1
  .endr
.endm
.macro fma_tile c, a, b
  .irp row, 0, 1, 2, 3
    fma_row \c+4*\row, \a+\row, \b
  .endr
.endm
";
    assembly(kernels, MACROS, |text, _| {
        text.push_str(".set next_vgpr, 2\nallocate v_a, 4\nallocate v_b, 4\nallocate v_c, 32\n.set s_args, 8\n");
        for argument in 0..ARGUMENTS {
            writeln!(text, ".set k_arg{argument}, {}", 8 * argument).unwrap();
            writeln!(text, "  s_load_dwordx2 s[s_args+{0}:s_args+{0}+1], s[0:1], 0+k_arg{argument}", 2 * argument)
                .unwrap();
        }
        text.push_str(".set i, v_b\n.rept 36\n  v_mov_b32 v[i], 1.0\n  .set i, i + 1\n.endr\n  s_waitcnt lgkmcnt(0)\n");
        for step in 0..30 {
            writeln!(text, "  global_load_dwordx4 v[v_a:v_a+3], v0, s[s_args:s_args+1] offset:{step}*16").unwrap();
            writeln!(
                text,
                ".if {step} % 2\n  s_setprio 1\n.endif\n  s_waitcnt vmcnt(0)\n  fma_tile v_c+16*({step}%2), v_a, v_b"
            )
            .unwrap();
        }
    })
}

/// The library as a `.S` file, with a macro on every tenth line.
pub fn preprocessed_library(kernels: usize) -> String {
    "#define INDEX v1\n#define NEXT(x) x, s44, x\n".to_owned()
        + &library(kernels).replace("_e32 v1, s44, v1", "_e32 NEXT(INDEX)")
}

/// The library with one fault in each kernel, which `--fix` mends.
pub fn faulty_library(kernels: usize) -> String {
    library(kernels).replace(".amdhsa_ieee_mode 1", ".amdhsa_ieee_mode: 1")
}

pub fn assembly(kernels: usize, preamble: &str, write_code: impl Fn(&mut String, usize)) -> String {
    let mut text = format!(".amdgcn_target \"{TARGET}\"\n{preamble}");
    for kernel in 0..kernels {
        let name = format!("kernel_{kernel}");
        writeln!(text, ".text\n.globl {name}\n.p2align 8\n.type {name},@function\n{name}:").unwrap();
        write_code(&mut text, kernel);
        write!(
            text,
            "  s_endpgm
.rodata
.p2align 6
.amdhsa_kernel {name}
  .amdhsa_group_segment_fixed_size 0
  .amdhsa_private_segment_fixed_size 0
  .amdhsa_kernarg_size 128
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_x 1
  .amdhsa_system_vgpr_workitem_id 0
  .amdhsa_next_free_vgpr 64
  .amdhsa_next_free_sgpr 48
  .amdhsa_accum_offset 64
  .amdhsa_float_denorm_mode_32 3
  .amdhsa_ieee_mode 1
.end_amdhsa_kernel
"
        )
        .unwrap();
    }
    text + ".amdgpu_metadata\n" + &metadata(kernels) + ".end_amdgpu_metadata\n"
}

/// The library's one block, which is also the standalone YAML.
pub fn metadata(kernels: usize) -> String {
    let mut text = format!("---\namdhsa.version: [ 1, 2 ]\namdhsa.target: {TARGET}\namdhsa.kernels:\n");
    for kernel in 0..kernels {
        write!(
            text,
            "  - .name: kernel_{kernel}
    .symbol: kernel_{kernel}.kd
    .kernarg_segment_size: 128
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 0
    .private_segment_fixed_size: 0
    .wavefront_size: 64
    .sgpr_count: 54
    .vgpr_count: 64
    .agpr_count: 0
    .max_flat_workgroup_size: 256
    .args:
"
        )
        .unwrap();
        for argument in 0..ARGUMENTS {
            write!(
                text,
                "      - .name: arg{argument}
        .offset: {}
        .size: 8
        .value_kind: global_buffer
        .address_space: global
",
                8 * argument
            )
            .unwrap();
        }
    }
    text + "...\n"
}
