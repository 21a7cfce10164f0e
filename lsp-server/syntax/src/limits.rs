//! The bounds that keep any input from exhausting time, memory or the stack. `docs/limits.md` lists them.

/// Bytes in one text file, or in a file and all that it includes.
pub const FILE_BYTES: usize = 256 << 20;
/// Bytes in the metadata blocks or documents of one file.
pub const BLOCK_BYTES: usize = 64 << 20;
/// Levels of YAML or MessagePack.
pub const NESTING: usize = 64;
/// Parentheses and prefix operators inside one another.
pub const EXPRESSION_NESTING: usize = 128;
/// Macro calls inside one another. This one is the assembler's own limit.
pub const MACRO_DEPTH: usize = 20;
/// Parameters of one macro.
pub const MACRO_PARAMETERS: usize = 1_000;
/// Values of one `.irp` or `.irpc`.
pub const REPEATED_VALUES: usize = 200_000;
/// Definitions of one macro, each under another undecidable condition.
pub const MACRO_ALTERNATIVES: usize = 64;
/// Lines in one descriptor or `.amd_kernel_code_t`: several times as many as there are names.
pub const SETTINGS: usize = 256;
/// Different symbols that directives use and nothing sets, for which a near spelling is looked up.
pub const UNSET_SYMBOLS: usize = 20_000;
/// Macros of the C preprocessor inside one another.
pub const PREPROCESSOR_DEPTH: usize = 256;
/// Tokens that the C preprocessor reads in one line, or makes for it.
pub const LINE_TOKENS: usize = 1_000_000;
/// Includes and repetitions inside one another.
pub const INCLUDE_DEPTH: usize = 64;
/// Conditions inside one another.
pub const CONDITION_DEPTH: usize = 256;
/// Statements that macros, repetitions and includes may produce for one file.
pub const EXPANSION_STEPS: usize = 10_000_000;
/// Bytes that they may produce.
pub const EXPANSION_BYTES: usize = 256 << 20;
/// Kernels in one file; and its descriptors, metadata blocks, macros and includes together.
pub const DEFINITIONS: usize = 200_000;
/// Symbols, branches, scalar loads and runs of instructions in one file.
pub const SYMBOLS: usize = 2_000_000;
/// Instructions and labels in one kernel or function.
pub const ROUTINE_ITEMS: usize = 2_000_000;
/// Bytes in one instruction, whose operands' places are kept in 16 bits.
pub const INSTRUCTION_BYTES: usize = 60_000;
/// Faults in instructions after which the rest of the code is given up.
pub const INSTRUCTION_FAULTS: usize = 5_000;
/// How often the lines of one kernel may be rejected. One in a macro counts each time that it is met.
pub const REJECTED_LINES: usize = 50_000;
/// Branches and arms of undecidable conditions in one kernel whose code is followed.
pub const BRANCHES: usize = 200_000;
/// Steps for following a kernel's code, for each instruction, beyond its share of those for the file.
pub const FLOW_STEPS_FOR_AN_ITEM: usize = 64;
/// Syntax errors after which the rest of a metadata block is given up.
pub const SYNTAX_ERRORS: usize = 50;
/// Diagnostics shown for one file.
pub const DIAGNOSTICS: usize = 1_000;
/// Bytes in one binary file.
pub const BINARY_BYTES: u64 = 4 << 30;
/// Bytes of machine code in one function that is checked. A code object is checked in parts of about this size.
pub const FUNCTION_BYTES: usize = 8 << 20;
/// Bytes of code and data that are disassembled at once.
pub const DISASSEMBLED_BYTES: usize = 128 << 20;
/// Kernel descriptors in one code object.
pub const STORED_DESCRIPTORS: usize = 100_000;
/// Code objects in one binary file.
pub const CODE_OBJECTS: usize = 100_000;
/// Archives and bundles inside one another.
pub const CONTAINER_DEPTH: usize = 8;
/// Bytes that one compressed bundle may unpack to.
pub const DECOMPRESSED_BYTES: u64 = 1 << 30;
/// How many times its own size a file may unpack to in all. A small one counts as `SMALLEST_PACKED_BYTES`.
pub const COMPRESSION_RATIO: u64 = 256;
pub const SMALLEST_PACKED_BYTES: u64 = 256 << 10;
/// Keys and values in the notes of one code object.
pub const NOTE_VALUES: usize = 4_000_000;
/// Findings of one severity that are kept for a file.
pub const FINDINGS: usize = 100_000;
/// Bytes in a demangled name. A longer one is shown mangled.
pub const DEMANGLED_BYTES: usize = 16 << 10;
/// The parts for GPUs in one of clang's text bundles.
pub const BUNDLE_PARTS: usize = 64;
