//! Generated gfx942 libraries that assemble and raise nothing.

use std::fmt::Write;

const ARGUMENTS: usize = 16;
const INSTRUCTIONS: usize = 560;
const TARGET: &str = "amdgcn-amd-amdhsa--gfx942";

/// Kernels as a compiler writes them: 560 instructions, a descriptor and 16 arguments each.
pub fn library(kernels: usize) -> String {
    assembly(kernels, "", |text, kernel| {
        for argument in 0..ARGUMENTS {
            let first = 8 + 2 * argument;
            writeln!(text, "  s_load_dwordx2 s[{first}:{}], s[0:1], {:#x}", first + 1, 8 * argument).unwrap();
        }
        for index in ARGUMENTS..INSTRUCTIONS - 1 {
            let (to, from, scalar) = ((index * 7 + kernel) % 60 + 2, (index * 13) % 30 * 2, 8 + index % 16 * 2);
            match index % 8 {
                0 if index % 64 == 0 => writeln!(text, ".Lloop{kernel}_{index}:\n  s_waitcnt vmcnt(0) lgkmcnt(0)"),
                7 if index % 64 == 63 && index > 64 => writeln!(text, "  s_cbranch_scc1 .Lloop{kernel}_{}", index - 63),
                0 | 4 => writeln!(
                    text,
                    "  global_load_dword v{to}, v{from}, s[{scalar}:{}] offset:{}",
                    scalar + 1,
                    index * 4
                ),
                1 | 5 => writeln!(text, "  v_fma_f32 v{to}, v{from}, s{scalar}, v{to}      ; step {index}"),
                2 => writeln!(text, "  v_pk_fma_f32 v[{from}:{}], v[2:3], v[4:5], v[{from}:{0}]", from + 1),
                3 => writeln!(text, "  v_add_u32_e32 v{to}, s{scalar}, v{from}"),
                6 => writeln!(
                    text,
                    "  global_store_dword v{from}, v{to}, s[{scalar}:{}] offset:{}",
                    scalar + 1,
                    index * 4
                ),
                _ => writeln!(text, "  s_add_u32 s44, s{scalar}, {index:#x}"),
            }
            .unwrap();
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
        for step in 0..30 {
            writeln!(text, "  global_load_dwordx4 v[v_a:v_a+3], v0, s[s_args:s_args+1] offset:{step}*16").unwrap();
            writeln!(text, ".if {step} % 2\n  s_waitcnt vmcnt(0)\n.endif\n  fma_tile v_c+16*({step}%2), v_a, v_b")
                .unwrap();
        }
    })
}

fn assembly(kernels: usize, preamble: &str, write_code: impl Fn(&mut String, usize)) -> String {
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
