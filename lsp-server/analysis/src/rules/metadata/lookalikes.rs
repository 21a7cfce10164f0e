//! Characters from web pages and word processors that look like YAML's punctuation, but are plain text to it.

use crate::diagnostic::Finding;
use crate::edit::Edit;
use crate::text::{Sources, Span};

/// Names the first such character of a text.
pub(super) fn describe(text: &str) -> Option<String> {
    let (character, (name, _)) = text.chars().find_map(|character| Some((character, lookalike(character)?)))?;
    Some(format!("{name} (U+{:04X}), which YAML takes for a letter", u32::from(character)))
}

/// The text as it was meant.
pub(super) fn mended(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    for character in text.chars() {
        match lookalike(character) {
            Some((_, meant)) => mended.push_str(meant),
            None => mended.push(character),
        }
    }
    mended
}

pub(super) fn offer_fix(sources: &Sources, written: Span, finding: &mut Finding) {
    let (old, new) = (sources.text(written), mended(sources.text(written)));
    finding.fix("Use the plain characters", (old != new).then(|| Edit::replace(written, new)));
}

fn lookalike(character: char) -> Option<(&'static str, &'static str)> {
    Some(match character {
        '\u{a0}' | '\u{202f}' => ("a no-break space", " "),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => ("an invisible character", ""),
        '\u{2018}' | '\u{2019}' => ("a curly quote", "'"),
        '\u{201c}' | '\u{201d}' => ("a curly quote", "\""),
        '\u{2010}'..='\u{2014}' | '\u{2212}' => ("a typographic dash", "-"),
        '\u{ff1a}' => ("a full-width colon", ": "),
        '\u{ff0c}' => ("a full-width comma", ", "),
        _ if character.is_whitespace() && !character.is_ascii() => ("a typographic space", " "),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::super::{junk_key, missing_key, unknown_value, wrong_type};
    use crate::rules::testing::{check_fix, check_sample};

    #[test]
    fn each_is_named_in_a_key_or_a_value() {
        for (old, new, rule, marked, name) in [
            (
                "target: amd",
                "target:\u{a0}amd",
                &junk_key::RULE,
                "amdhsa.target:\u{a0}amdgcn-amd-amdhsa--gfx942",
                "U+00A0",
            ),
            (".vgpr_count: 8", ".vgpr_count：8", &missing_key::RULE, ".vgpr_count：8", "a full-width colon"),
            (".vgpr_count", ".vgpr_count\u{200b}", &missing_key::RULE, ".vgpr_count\u{200b}", "an invisible character"),
            (".vgpr_count: 8", ".vgpr_count: 8\u{200b}", &wrong_type::RULE, "8\u{200b}", "an invisible character"),
            ("by_value", "by_value\u{2060}", &unknown_value::RULE, "by_value\u{2060}", "U+2060"),
        ] {
            check_sample(&[(old, new)], &[(rule, marked, name)]);
            check_fix(rule, &[(old, new)], 0, false, &[]);
        }
    }

    #[test]
    fn a_name_may_hold_any_of_them() {
        check_sample(&[(".name: data", ".name: “数据”，a\u{a0}b")], &[]);
    }
}
