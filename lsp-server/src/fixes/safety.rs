//! Which fixes may be applied unasked. A rule calls a fix safe for the text that it saw, but the C
//! preprocessor, with flags that we were not given, may show the assembler another.

use std::collections::HashMap;

use amdhsa_analysis::{Analysis, Diagnostic, FileId, Fix, Language, TextEdit, spelling};

/// The safe fix that lies in the same file as its diagnostic.
pub fn automatic_fix(diagnostic: &Diagnostic) -> Option<&Fix> {
    diagnostic.fixes.iter().find(|fix| fix.safe && fix.edits.iter().all(|edit| edit.at.file == diagnostic.at.file))
}

/// Leaves to a person the fixes that depend on what the preprocessor does.
pub fn withdraw_unsafe(analysis: &Analysis, mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let (sources, language) = (analysis.sources(), analysis.language());
    let may_have_macros = matches!(language, Language::PreprocessedAssembly | Language::AssemblyFragment);
    let mut misread_files = HashMap::new();
    let mut is_misread = |file: FileId| {
        let is_written_for_preprocessor = || sources.pieces(file, 0).any(|(_, piece)| has_preprocessor_line(piece));
        language != Language::PreprocessedAssembly
            && *misread_files.entry(file).or_insert_with(is_written_for_preprocessor)
    };
    for fix in diagnostics.iter_mut().flat_map(|diagnostic| &mut diagnostic.fixes).filter(|fix| fix.safe) {
        let is_doubtful = |edit: &TextEdit| {
            is_misread(edit.at.file) || (may_have_macros && drops_a_name(&sources.slice(edit.at), &edit.text))
        };
        fix.safe = !fix.edits.iter().any(is_doubtful);
    }
    diagnostics
}

/// To the assembler such a line is a comment, so both arms of a condition were read.
fn has_preprocessor_line(text: &str) -> bool {
    memchr::memchr_iter(b'#', text.as_bytes()).any(|at| {
        let (before, after) = text.split_at(at + 1);
        let starts_line = || {
            let above = before.strip_suffix('#').unwrap_or(before).trim_end_matches([' ', '\t']);
            above.is_empty() || above.ends_with(['\n', '\r'])
        };
        let is_directive = after.trim_start_matches([' ', '\t']).starts_with("endif")
            || ["define ", "define\t", "include"].iter().any(|word| after.starts_with(word));
        is_directive && starts_line()
    })
}

/// Whether `old` has a word that `-D` may define, and that `new` neither keeps nor spells right.
fn drops_a_name(old: &str, new: &str) -> bool {
    words(old).filter(|word| !words(new).any(|kept| kept == *word)).any(|word| {
        let is_like_a_macro = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
        let is_key = word.starts_with('.');
        // One processor is a near spelling of the next.
        let is_slip = !word.contains(char::is_numeric) && spelling::nearest(word, words(new)).is_some();
        is_like_a_macro || !(is_key || is_slip)
    })
}

/// The identifiers, each with the dots in and before it.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let all = text.split(|character: char| !character.is_alphanumeric() && !"_.$".contains(character));
    let names = all.filter(|word| !word.starts_with(char::is_numeric) && word.contains(char::is_alphabetic));
    names.map(|word| word.strip_suffix(".kd").unwrap_or(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_may_be_a_macro_is_not_dropped() {
        let target = "amdgcn-amd-amdhsa--gfx942";
        for old in ["TARGET", "target", "amdgcn-amd-amdhsa--ARCH", "amdgcn-amd-amdhsa--gfx940"] {
            assert!(drops_a_name(old, target), "{old}");
        }
        assert!(drops_a_name("BY_VALUE", "by_value") && drops_a_name("  .size: width\n", ""));
        for (old, new) in [("by_valu", "by_value"), ("NAME", "NAME.kd"), ("True", "true"), ("  .size: 0x10\n", "")] {
            assert!(!drops_a_name(old, new), "{old}");
        }
    }

    #[test]
    fn a_comment_is_no_preprocessor_line() {
        assert!(has_preprocessor_line("#if A\n  # endif\n") && has_preprocessor_line("#define A 1"));
        assert!(!has_preprocessor_line("# define the kernel\n# include these\n; #endif\n"));
    }
}
