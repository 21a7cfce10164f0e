//! What kind of text a file holds.

use std::path::Path;

use amdhsa_schemas::instructions::{Name, Suffixes};
use amdhsa_schemas::top_level_directive;
use amdhsa_syntax::asm::Cursor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Assembly,
    /// A `.S` file.
    PreprocessedAssembly,
    /// A file that others include.
    AssemblyFragment,
    Yaml,
    Json,
    CodeObject,
}

impl Language {
    /// By the file's name or, if that does not tell, by its content.
    pub fn of(path: &Path, text: &str) -> Language {
        let extension = path.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
        match extension.to_ascii_lowercase().as_str() {
            _ if extension == "S" => Language::PreprocessedAssembly,
            "s" | "asm" | "gcn" | "amdgcn" => Language::Assembly,
            "inc" | "h" => Language::AssemblyFragment,
            "yaml" | "yml" => Language::Yaml,
            "json" => Language::Json,
            _ if has_amdgpu_directive(text) => Language::Assembly,
            _ if text.trim_start().starts_with('{') => Language::Json,
            _ if extension.is_empty() && has_amdgpu_instruction(text, false) => Language::Assembly,
            _ => Language::Yaml,
        }
    }

    /// Whether its text is statements, as a code object's disassembly is too.
    pub fn has_statements(self) -> bool {
        self.is_assembly() || self == Language::CodeObject
    }

    pub fn is_assembly(self) -> bool {
        matches!(self, Language::Assembly | Language::PreprocessedAssembly | Language::AssemblyFragment)
    }
}

/// Whether a statement of `text` starts with an AMDGPU directive, in either case.
pub(crate) fn has_amdgpu_directive(text: &str) -> bool {
    let is_directive = |start: usize| {
        let before = text.get(..start).unwrap_or_default().trim_end_matches([' ', '\t']);
        let word = || Cursor::new(text, start).word().to_ascii_lowercase();
        let is_known = |word: String| word.starts_with(".amdhsa_") || top_level_directive(&word).is_some();
        (before.is_empty() || before.ends_with(['\n', '\r', ':', '/', '\u{feff}']))
            && !before.ends_with("//")
            && is_known(word())
    };
    let mut prefixes = [".amd", ".end_amd", ".hsa_code", ".AMD"].into_iter();
    prefixes.any(|prefix| memchr::memmem::find_iter(text.as_bytes(), prefix).any(is_directive))
}

/// Whether a statement of `text` starts with a mnemonic. Where a processor is given, a slip for one counts too.
pub(crate) fn has_amdgpu_instruction(text: &str, has_processor: bool) -> bool {
    const UNITS: [&str; 8] = ["s_", "v_", "ds_", "buffer_", "flat_", "global_", "scratch_", "image_"];
    let mut cursor = Cursor::new(text, 0);
    while cursor.byte().is_some() {
        let word = cursor.first_word();
        if cursor.eat(b':') {
            continue;
        }
        // `exp` is too common a word.
        let is_known = word.contains('_') && Name::find(Suffixes::split(word).0).is_some();
        let is_slip = has_processor && UNITS.iter().any(|unit| word.starts_with(unit));
        if (is_known || is_slip) && !cursor.at_assignment() {
            return true;
        }
        cursor.next_statement();
    }
    false
}
