.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.set ENTRIES, 3
.set SCALE, 0x10
MASK = ~(SCALE - 1) & 0xff

.macro entry name, number, text
  .ifnb \text
    .asciz "\text"
    .balign 4
  .endif
entry_\name:
  .short \number * SCALE
  .byte \number, MASK
.endm

.altmacro
.macro numbered count
  entry %count, %count + 1
  .if \count < ENTRIES
    numbered %count + 1
  .endif
.endm

.section .rodata.table,"a",@progbits
.globl table
.type table,@object
.p2align 3
table:
  numbered 0
.noaltmacro
  entry last, 7, "the end"
  .long .Lstrings - table
  .quad entry_last
  .float 1.5, -2.5e-1
  .zero ENTRIES * 4
.Lstrings:
  .ascii "rows\n", "columns\t"
  .irpc digit, 123
    .byte '0' + \digit
  .endr
.size table, . - table

.pushsection .rodata.words,"aMS",@progbits,1
  .string "word"
.popsection

.data
.weak counter
.hidden counter
.align 8
counter: .int 0, -1
.previous
.comm shared, 16, 8
.lcomm private, SCALE

.ifdef counter
  .set FOUND, 1
.endif
.ifeq FOUND - 1
  .space 2, 0xff
.else
  .err
.endif
.ifeqs "a", "a"
  .ident "tables"
.endif
