//! The assembler view: one pass that evaluates symbols, conditions, macros and includes as the
//! assembler does, and yields the blocks, descriptors and code that it would meet.

mod amdgpu;
mod arguments;
pub(crate) mod block;
pub mod code;
mod conditions;
pub(crate) mod descriptor;
mod expand;
mod include;
mod instruction;
mod macros;
mod preprocess;
mod reader;
mod registers;
pub mod runs;
mod symbols;
mod top_level;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use reader::read;
use rustc_hash::FxHashSet;
pub(crate) use symbols::REGISTER_COUNT_PREFIX;
pub use symbols::{Symbol, SymbolKind, Symbols};
pub use top_level::TopLevelStatement;

use crate::Descriptor;
use crate::target::Target;
use amdhsa_syntax::asm::{Cursor, expression};
use amdhsa_syntax::text::{FileId, Span};

/// What the assembler meets in a file, besides its metadata.
#[derive(Debug)]
pub struct Assembly {
    pub symbols: Symbols,
    pub descriptors: Vec<Descriptor>,
    /// The `.amd_kernel_code_t` blocks of code object V2, each named after the label above it.
    pub kernel_codes: Vec<Descriptor>,
    pub directives: Vec<TopLevelStatement>,
    pub macros: Vec<MacroDefinition>,
    pub includes: Vec<Include>,
    /// Part of the program is out of sight, as when an include is missing or the file is itself
    /// one. Nothing can then be called undefined.
    pub is_incomplete: bool,
    /// A condition needs a symbol that nothing sets, so the build must pass some.
    pub takes_defsyms: bool,
    /// `.amdgcn.next_free_vgpr` and `_sgpr` are kept up, for which every instruction is read during the pass.
    pub(crate) counts_registers: bool,
    pub code: code::Code,
    pub runs: Vec<runs::Run>,
    /// Arms that a build with no further flags skips. A fault there is no error.
    pub doubtful: Vec<Span>,
    pub(crate) looked_for: Vec<PathBuf>,
    macro_names: FxHashSet<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct MacroDefinition {
    pub name: Arc<str>,
    pub name_span: Span,
    /// From `.macro` to `.endm`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Include {
    /// The file's name, without its quotes.
    pub span: Span,
    pub file: Option<FileId>,
}

impl Assembly {
    pub(crate) fn new(target: Target, llvm: u8) -> Assembly {
        Assembly {
            symbols: Symbols::new(target, llvm),
            descriptors: Vec::new(),
            kernel_codes: Vec::new(),
            directives: Vec::new(),
            macros: Vec::new(),
            includes: Vec::new(),
            is_incomplete: false,
            takes_defsyms: false,
            counts_registers: false,
            code: code::Code::default(),
            runs: Vec::new(),
            doubtful: Vec::new(),
            looked_for: Vec::new(),
            macro_names: FxHashSet::default(),
        }
    }

    /// The value of a whole expression, just after the statement at `offset` of the file as first read.
    pub(crate) fn evaluate(&self, expression: &str, offset: usize) -> Option<i64> {
        let mut cursor = Cursor::new(expression, 0);
        let term = expression::parse(&mut cursor, &self.symbols.at(offset as u32)).ok()?;
        cursor.skip_blanks();
        self.symbols.resolve(&term).known().filter(|_| cursor.at_statement_end())
    }
}
