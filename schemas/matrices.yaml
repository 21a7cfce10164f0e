# How many passes of four cycles a matrix instruction takes: on CDNA as in LLVM 22's scheduling model, and on RDNA as in
# AMD's matrix instruction calculator. The first row that fits counts. src/matrices.rs explains each field.

processors:
  - &cdna1-2 { before: [9, 4], with: agprs }
  - &cdna2-3 { before: [9, 5], with: unified-vgprs }
  - &cdna2-on { with: unified-vgprs }
  - &cdna3-on { from: [9, 4], before: [10, 0] }
  - &cdna4 { from: [9, 5], before: [10, 0] }
  - &rdna3 { from: [11, 0], before: [12, 0] }
  - &rdna4 { from: [12, 0], before: [12, 5] }

passes:
  - { on: *cdna2-on, rows: 4, input: f64, passes: 4 }
  - { on: *cdna2-3, rows: 16, input: f64, passes: 8 }
  - { on: *cdna4, rows: 16, input: f64, passes: 16 }
  - { on: *cdna1-2, rows: 4, passes: 2 }
  - { on: *cdna1-2, rows: 16, passes: 8 }
  - { on: *cdna1-2, rows: 32, passes: 16 }
  - { on: *cdna4, rows: 16, input: f8f6f4, passes: 8, narrow_passes: 4 }
  - { on: *cdna4, rows: 32, input: f8f6f4, passes: 16, narrow_passes: 8 }
  - { on: *cdna3-on, rows: 4, passes: 2 }
  - { on: *cdna3-on, rows: 16, most_depth: 4, passes: 8 }
  - { on: *cdna3-on, rows: 16, passes: 4 }
  - { on: *cdna3-on, rows: 32, input: xf32, passes: 8 }
  - { on: *cdna3-on, rows: 32, most_depth: 4, passes: 16 }
  - { on: *cdna3-on, rows: 32, passes: 8 }
  - { on: *rdna3, rows: 16, input: iu4, passes: 4 }
  - { on: *rdna3, rows: 16, passes: 8 }
  - { on: *rdna4, rows: 16, input: f16, passes: 4 }
  - { on: *rdna4, rows: 16, input: bf16, passes: 4 }
  - { on: *rdna4, rows: 16, passes: 2 }
