//! Adds a folder to `include-dirs`, in the style that the file has.

use std::ops::Range;
use std::path::{Path, PathBuf};

use amdhsa_analysis::text::line_around;
use amdhsa_analysis::yaml::{Draft, Kind, Style};
use serde_json::json;

use super::Config;

const KEY: &str = "include-dirs";

/// The bytes to replace, and their new text. `None` unless the result is the same configuration with one more folder.
pub fn add_include_dir(text: &str, folder: &str) -> Option<(Range<usize>, String)> {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "/._".contains(character);
    let item = if folder.chars().all(is_plain) && folder.contains(char::is_alphabetic) {
        folder.to_owned()
    } else {
        json!(folder).to_string()
    };
    let (range, addition) = addition(text, &item)?;

    let mut edited = text.to_owned();
    edited.replace_range(range.clone(), &addition);
    let settings = |text: &str| Config::parse(Path::new(""), text).ok().map(|config| config.settings);
    let mut expected = settings(text)?;
    expected.include_dirs.push(PathBuf::from(folder));
    (settings(&edited)? == expected).then_some((range, addition))
}

fn addition(text: &str, item: &str) -> Option<(Range<usize>, String)> {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let draft = Draft::parse(text.to_owned(), amdhsa_schemas::NEWEST_LLVM)?;
    let Some(entry) = draft.tree.root().and_then(|root| root.entry(KEY)) else {
        let line_break = if text.is_empty() || text.ends_with('\n') { "" } else { ending };
        return Some((text.len()..text.len(), format!("{line_break}{KEY}: [{item}]{ending}")));
    };
    let (value, written) = (entry.value, entry.value.written_span().range());
    let at = |offset: usize| offset..offset;
    Some(match (value.kind(), value.items().last().map(|last| last.written_span().range())) {
        (Kind::List, Some(last)) if value.style() == Style::Flow => (at(last.end), format!(", {item}")),
        (Kind::List, Some(last)) => {
            let line = line_around(text, last.start);
            (at(line.end()), format!("{ending}{}{item}", text.get(line.start..last.start)?))
        }
        (Kind::List, None) => (written, format!("[{item}]")),
        (Kind::Scalar, _) => (written.clone(), format!("[{}, {item}]", text.get(written)?)),
        _ => (at(entry.key.range().end + ":".len()), format!(" [{item}]")),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_joins_any_form_of_the_list() {
        for (before, after) in [
            ("", "include-dirs: [new]\n"),
            ("llvm: 22\r\n# end", "llvm: 22\r\n# end\r\ninclude-dirs: [new]\r\n"),
            ("include-dirs: [ \"a\" ] # why\n", "include-dirs: [ \"a\", new ] # why\n"),
            ("include-dirs: []\n", "include-dirs: [new]\n"),
            ("include-dirs: a\nllvm: 22\n", "include-dirs: [a, new]\nllvm: 22\n"),
            ("include-dirs:\nllvm: 22\n", "include-dirs: [new]\nllvm: 22\n"),
            ("include-dirs:\n  - a # why\nllvm: 22\n", "include-dirs:\n  - a # why\n  - new\nllvm: 22\n"),
        ] {
            let (range, addition) = add_include_dir(before, "new").unwrap_or_else(|| panic!("{before}"));
            assert_eq!([&before[..range.start], &addition, &before[range.end..]].concat(), after);
        }
        assert_eq!(add_include_dir("", "a, b").unwrap().1, "include-dirs: [\"a, b\"]\n");
        assert_eq!(add_include_dir("{ llvm: 22 }", "new"), None);
    }
}
