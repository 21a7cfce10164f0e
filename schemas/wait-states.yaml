# The instructions that must stand between two others, where the hardware does not wait by itself. The figures are from
# AMD's ISA manuals and LLVM 22's hazard recogniser. src/wait_states.rs explains each field.

processors:
  - &gfx8-9 { from: [8, 0], before: [10, 0] }
  - &gfx9 { from: [9, 0], before: [10, 0] }
  - &cdna { with: agprs }
  - &cdna1 { with: agprs, without: unified-vgprs }
  - &cdna2 { before: [9, 4], with: unified-vgprs }
  - &cdna2-3 { before: [9, 5], with: unified-vgprs }
  - &cdna2-on { with: unified-vgprs }
  - &cdna3 { from: [9, 4], before: [9, 5] }
  - &cdna3-on { from: [9, 4], before: [10, 0] }
  - &cdna4 { from: [9, 5], before: [10, 0] }
  - &gfx11-120 { from: [11, 0], before: [12, 5] }

# Of several rows for one pair, the one with the most states counts.
pairs:
  - { after: valu-writes-sgpr, before: vector-memory, states: 5, on: *gfx8-9, family: vmem }
  - { after: valu-writes-sgpr, before: lane-select, states: 4, on: *gfx8-9 }
  - { after: valu-writes-sgpr, before: div-fmas, states: 4, on: *gfx8-9 }
  - { after: valu-writes-vgpr, before: dpp, states: 2, on: *gfx8-9, family: dpp }
  - { after: valu-writes-exec, before: dpp, states: 5, on: *gfx8-9, family: dpp }
  - { after: wide-store, before: valu-overwrite, states: 1, on: *gfx8-9 }
  - { after: wide-store, before: valu-overwrite, states: 2, on: *cdna3-on }
  - { after: set-reg, before: hardware-register, states: 2, on: *gfx8-9 }
  - { after: salu-writes-m0, before: m0, states: 1, on: *gfx9 }
  - { after: salu-writes-m0, before: load-to-lds, states: 1, on: *cdna3-on, family: lds-load }
  - { after: valu-writes-sgpr, before: valu-data, states: 2, on: *cdna3-on, family: sgpr }
  - { after: valu-writes-exec, before: lane-access, states: 4, on: *cdna3-on }
  - { after: valu-writes-vgpr, before: lane-read, states: 1, on: *cdna3-on, family: readlane }
  - { after: transcendental, before: ordinary-valu, states: 1, on: *cdna3-on }
  - { after: partial-write, before: valu-data, states: 1, on: *cdna3-on, family: partial-write }
  - { after: valu-writes-vgpr, before: permlane-swap, states: 2, on: *cdna4, family: permlane }
  - { after: valu-writes-exec, before: permlane-swap, states: 4, on: *cdna4, family: permlane }
  - { after: dot, before: other-operation, states: 3, on: *cdna2-on }
  - { after: valu-writes-vgpr, before: mfma, states: 2, on: *cdna, family: mfma }
  - { after: valu-writes-agpr, before: mfma, states: 1, on: *cdna1, family: mfma }
  - { after: valu-writes-agpr, before: mfma, states: 2, on: *cdna2-on, family: mfma }
  - { after: valu-writes-exec, before: mfma, states: 4, on: *cdna, family: mfma }
  - { after: wmma, before: wmma-factor, states: 1, on: *gfx11-120, vector_only: true }

# The first row that fits counts. The numbers are the passes, and then the states before its result is read, stored,
# overwritten, taken as A or B, as the same C and as an overlapping C, and before its own C is overwritten.
matrices:
  - [*cdna2-on, f64, 4, 6, 9, 6, 6, 4, 4, 0]
  - [*cdna2-3, f64, 8, 11, 18, 11, 11, 0, 9, 0]
  - [*cdna4, f64, 16, 19, 18, 11, 19, 0, 17, 0]
  - [*cdna3-on, f32, 2, 4, 4, 4, 4, 2, 2, 0]
  - [*cdna3-on, f32, 8, 10, 10, 10, 10, 0, 8, 0]
  - [*cdna3-on, f32, 16, 18, 18, 18, 18, 0, 16, 0]
  - [*cdna1, xdl, 2, 4, 4, 1, 4, 0, 2, 0]
  - [*cdna1, xdl, 8, 10, 10, 7, 4, 0, 2, 0]
  - [*cdna1, xdl, 16, 18, 18, 15, 4, 0, 2, 0]
  - [*cdna2, xdl, 2, 5, 5, 5, 5, 0, 2, 1]
  - [*cdna2, xdl, 8, 11, 11, 11, 11, 0, 8, 7]
  - [*cdna2, xdl, 16, 19, 19, 19, 19, 0, 16, 15]
  - [*cdna3, xdl, 2, 5, 5, 5, 5, 2, 3, 1]
  - [*cdna3, xdl, 4, 7, 7, 7, 7, 0, 5, 3]
  - [*cdna3, xdl, 8, 11, 11, 11, 11, 0, 9, 7]
  - [*cdna3, xdl, 16, 19, 19, 19, 19, 0, 17, 15]
  - [*cdna4, xdl, 2, 5, 5, 5, 5, 2, 4, 1]
  - [*cdna4, xdl, 4, 8, 8, 8, 8, 0, 6, 3]
  - [*cdna4, xdl, 8, 12, 12, 12, 12, 0, 10, 7]
  - [*cdna4, xdl, 16, 20, 20, 20, 20, 0, 18, 15]
