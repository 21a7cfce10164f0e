//! Values of another type than their key takes.

use amdhsa_schemas::{Key, Type};

use super::lookalikes;
use super::verifier::{self, Value, Verifier, largest_v2_integer};
use crate::diagnostic::{Finding, Report, Severity, quoted};
use crate::edit::{Edit, NewValue};
use crate::rules::{Check, Example, Rule};
use crate::text::FileId;
use crate::yaml::scalar::{self, LAST_LLVM_WITH_WORD_BOOLEANS};
use crate::yaml::{Kind, Node, Scalar, Style, stray_text};

pub(super) const RULE: Rule = Rule {
    name: "wrong-type",
    severity: Severity::Error,
    check: Check::Kernel(verifier::check_kernel),
    explanation: "A value has another type than its key takes, or a list has another length. LLVM types a scalar by \
        its spelling alone, with or without quotes, so a name such as `7` or `inf` needs the tag `!str`. Symbols and \
        expressions are not evaluated inside a block: pass them to a macro as `%expression` under `.altmacro`. The \
        assembler converts a string that spells an integer or a boolean; `--strict`, like `llvm-readelf`, does not. \
        In PAL's metadata, which nothing verifies, this is a warning.",
    example: Example { replaces: ".vgpr_count: 8", bad: ".vgpr_count: 4+4", good: ".vgpr_count: 8" },
};

/// Why a value is not what it looks like, and what was meant.
#[derive(Default)]
struct Diagnosis {
    reason: Option<String>,
    meant: Option<NewValue>,
    /// `meant` is the same value in another spelling.
    is_respelling: bool,
}

pub(super) fn report(verifier: Verifier<'_>, value: Value<'_>, report: &mut Report) {
    describe(verifier, value, report.by(&RULE, value.span(), "").severity(verifier.severity()));
}

pub(super) fn report_root(verifier: Verifier<'_>, root: Node<'_>, report: &mut Report) {
    let message = match root.text() {
        Some(text) => format!("the metadata must be a map of keys, but {}", stray_text(text)),
        None => "the metadata must be a map of keys, but this is a list".to_owned(),
    };
    report.by(&RULE, root.first_line_span(), message).severity(verifier.severity());
}

/// Gives a finding the message and the fix for a value that does not fit its key.
pub(super) fn describe(verifier: Verifier<'_>, value: Value<'_>, finding: &mut Finding) {
    let Value { key, entry, node, is_item } = value;
    let wanted = match key.ty {
        _ if key.list && !is_item => format!("a {}", key.type_name()),
        Type::Integer if verifier.is_v2() => format!("an integer from 0 to {}", largest_v2_integer(key)),
        Type::Integer => "an integer".into(),
        Type::Boolean => "`true` or `false`".into(),
        Type::String => "a string".into(),
        Type::Map => "a map".into(),
    };
    let found = if entry.has_colon() { found(verifier, node) } else { "has no `:` and no value".into() };
    let texts = node.text().into_iter().chain(node.items().filter_map(Node::text));
    if let Some(character) = texts.filter(|_| key.ty != Type::String).find_map(lookalikes::describe) {
        finding.message = format!("{} must be {wanted}, but holds {character}", value.subject());
        return lookalikes::offer_fix(verifier.model.sources(), node.written_span(), finding);
    }
    let diagnosis = diagnose(verifier, value).unwrap_or_default();
    let reason = diagnosis.reason.map(|reason| format!("; {reason}")).unwrap_or_default();
    finding.message = format!("{} must be {wanted}, but {found}{reason}", value.subject());

    if let Some(meant) = diagnosis.meant {
        let edit = verifier.editor().replace(node, meant);
        let title = format!("Change to {}", quoted(edit.as_ref().map_or("", |edit| edit.text.trim())));
        finding.fix_safe_if(diagnosis.is_respelling, title, edit);
    } else if key.list && key.ty == Type::Map && !is_item {
        finding.fix("Start a list item with `-`", add_dash(verifier, node));
    }
}

fn found(verifier: Verifier<'_>, node: Node<'_>) -> String {
    let text = quoted(node.text().unwrap_or_default());
    let noun = match (node.kind(), node.scalar()) {
        (Kind::Map, _) => return "is a map".into(),
        (Kind::List, _) => return format!("is a list of {}", node.items().count()),
        (_, None) => return "has no value".into(),
        _ if node.text() == Some("") => return "is empty".into(),
        _ if verifier.is_v2() => return format!("is {text}"),
        (_, Some(Scalar::Integer(_))) => "an integer",
        (_, Some(Scalar::Boolean(_))) => "a boolean",
        (_, Some(Scalar::Float(_))) => "a floating-point number",
        (_, Some(Scalar::String(_))) => "a string",
        (_, Some(Scalar::Nil)) => "nil",
    };
    format!("LLVM reads {text} as {noun}")
}

fn diagnose(verifier: Verifier<'_>, Value { key, node, is_item, .. }: Value<'_>) -> Option<Diagnosis> {
    if key.list && !is_item {
        return diagnose_list(key, node);
    }
    if key.ty == Type::String && node.kind() == Kind::Map && node.style() == Style::Block {
        let reason = Some("a `: ` starts a map, unless the text is in double quotes".into());
        return Some(Diagnosis { reason, ..Diagnosis::default() });
    }
    let text = node.text()?;
    if key.ty == Type::String {
        let reason = (node.style() != Style::Plain).then(|| "quotes do not make a string here, but `!str` does".into());
        return (node.scalar() != Some(Scalar::Nil)).then(|| Diagnosis::respelt(reason, text.into()));
    }
    let read = |text: &str| match key.ty {
        Type::Integer => scalar::integer(text).map(NewValue::from),
        Type::Boolean => scalar::boolean(text, LAST_LLVM_WITH_WORD_BOOLEANS).map(NewValue::from),
        _ => None,
    };
    if let Some(meant) = read(text).filter(|_| !verifier.is_v2()) {
        let is_old_word = key.ty == Type::Boolean && scalar::boolean(text, verifier.block.llvm).is_none();
        return Some(Diagnosis::respelt(is_old_word.then(|| "LLVM 22 dropped the other spellings".into()), meant));
    }
    let written = verifier.model.sources().text(node.written_span());
    let reason = match text.trim_end() {
        _ if node.style() == Style::Plain && written.contains(['\n', '\r']) => {
            "the line below is indented further, so it is part of the value"
        }
        bare if bare.ends_with(',') => {
            let reason = Some("a comma belongs only inside `[ ]` or `{ }`".into());
            return Some(Diagnosis { reason, meant: read(bare.trim_end_matches(',')), is_respelling: true });
        }
        _ if text.contains('#') => "a `#` comment needs a space before it",
        _ if text.contains("/*") => "a `/* */` comment after a value stays in it; use `;`",
        _ if text.contains('\\') => "no macro parameter of this name is substituted here",
        _ if key.ty == Type::Integer => return diagnose_integer(verifier, key, node, text),
        _ if key.ty == Type::Boolean => {
            let number = scalar::integer(text).filter(|number| matches!(number, 0 | 1))?;
            return Some(Diagnosis::respelt(None, (number == 1).into()));
        }
        _ => return None,
    };
    Some(Diagnosis { reason: Some(reason.into()), ..Diagnosis::default() })
}

fn diagnose_integer(verifier: Verifier<'_>, key: &Key, node: Node<'_>, text: &str) -> Option<Diagnosis> {
    const EXACT_IN_A_FLOAT: f64 = (1u64 << 53) as f64;
    match scalar::infer(text, LAST_LLVM_WITH_WORD_BOOLEANS) {
        // A flag such as `.workgroup_processor_mode`, which LLVM's manual calls a boolean.
        Scalar::Boolean(value) if text.len() > 1 && key.unit.is_none() => {
            Some(Diagnosis::respelt(None, i128::from(value).into()))
        }
        Scalar::Float(value) if value.fract() == 0.0 && value.abs() < EXACT_IN_A_FLOAT && !text.is_empty() => {
            let is_octal = text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
            let reason = is_octal.then(|| "a leading `0` makes an integer octal".into());
            Some(Diagnosis { reason, meant: Some((value as i128).into()), is_respelling: false })
        }
        Scalar::String(_) | Scalar::Boolean(_) if verifier.model.language().is_assembly() => {
            let model = verifier.model;
            let begin = model.locate(verifier.block.begin?);
            let is_in_place = begin.file == FileId::MAIN && !node.written_span().is_expanded();
            let meant = model
                .evaluate(text, begin.start_position())
                .filter(|_| is_in_place)
                .map(|value| i128::from(value).into());
            let is_symbolic = meant.is_some()
                || model.symbols().get(text).is_some()
                || text.contains(['+', '*', '(', '<', '>', '%', '/', '|', '&', '_']);
            let reason = "the assembler does not evaluate symbols or expressions inside a metadata block";
            is_symbolic.then(|| Diagnosis { reason: Some(reason.into()), meant, is_respelling: false })
        }
        _ => None,
    }
}

fn diagnose_list(key: &Key, node: Node<'_>) -> Option<Diagnosis> {
    let reason = match (node.kind(), key.ty) {
        (Kind::Map, Type::Map) => "each item of a list starts with `-`",
        (Kind::Scalar, Type::Map) if matches!(node.text()?, "~" | "null") => {
            return Some(Diagnosis::respelt(Some("an empty list is `[]`".into()), NewValue::List(Vec::new())));
        }
        (Kind::Scalar, Type::String) => {
            return Some(Diagnosis::respelt(None, NewValue::List(vec![node.text()?.into()])));
        }
        (_, Type::Integer) => {
            // `1.2`, `[1 2]` and `256, 1, 1` all show the numbers that were meant.
            let texts = node.text().into_iter().chain(node.items().filter_map(Node::text));
            let parts = texts.flat_map(|text| text.split([' ', ',', '.'])).filter(|part| !part.is_empty());
            let mut numbers: Vec<_> = parts.take(8).map(scalar::integer).collect::<Option<_>>()?;
            let is_whole = key.length.is_none_or(|length| numbers.len() == length);
            if key.length == Some(3) && matches!(numbers.len(), 1 | 2) {
                numbers.resize(3, 1);
            }
            let reason = (is_whole && node.kind() == Kind::List).then(|| "commas separate the items".into());
            let fits = key.length.is_none_or(|length| numbers.len() == length);
            let meant = fits.then(|| NewValue::List(numbers.into_iter().map(NewValue::from).collect()));
            return Some(Diagnosis { reason, meant, is_respelling: false });
        }
        _ => return None,
    };
    Some(Diagnosis { reason: Some(reason.into()), ..Diagnosis::default() })
}

/// Turns an indented map into a list of it, where there is room for the dash.
fn add_dash(verifier: Verifier<'_>, map: Node<'_>) -> Option<Edit> {
    let first = map.entries().next().filter(|_| map.style() == Style::Block)?.key.written_span();
    let start = first.range().start;
    let before = verifier.model.sources().text_around(first).get(..start)?;
    before.ends_with("  ").then(|| Edit::replace(first.with_range(start - 2..start), "- "))
}

impl Diagnosis {
    fn respelt(reason: Option<String>, meant: NewValue) -> Diagnosis {
        Diagnosis { reason, meant: Some(meant), is_respelling: true }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{analyse, check_fix, check_rule, check_sample};

    #[test]
    fn messages_name_the_cause() {
        for (text, message) in [
            ("eight", "`.vgpr_count` must be an integer, but LLVM reads `eight` as a string"),
            ("08", "a leading `0` makes an integer octal"),
            ("8,", "a comma belongs only inside"),
            ("8#eight", "a `#` comment needs a space"),
            ("8 /* c */", "stays in it"),
            ("\\count", "no macro parameter"),
            ("scale", "does not evaluate symbols"),
            ("[8]", "is a list of 1"),
        ] {
            check_sample(&[(".vgpr_count: 8", &format!(".vgpr_count: {text}"))], &[(&RULE, text, message)]);
        }
        check_sample(&[(".vgpr_count: 8", ".vgpr_count:")], &[(&RULE, ".vgpr_count", "has no value")]);
    }

    #[test]
    fn fixes_write_what_was_meant() {
        for (old, new, is_safe) in [
            (".vgpr_count: 8", ".vgpr_count: 8,", true),
            (".vgpr_count: 8", ".vgpr_count: 8.0", false),
            (".vgpr_count: 8", ".vgpr_count: 2*4", false),
            ("  - .name: scale", "    .name: scale", false),
        ] {
            check_fix(&RULE, &[(old, new)], 0, is_safe, &[]);
        }
        check_fix(&RULE, &[("[ 1, 2 ]", "1.2")], 0, false, &[]);
        check_fix(&RULE, &[("[ 1, 2 ]", "[ 1 2 ]")], 0, false, &[]);
        check_fix(&RULE, &[(".name: data", ".name: !!str 'inf'")], 0, true, &[(".name: data", ".name: !str inf")]);
        check_fix(&RULE, &[(".name: data", ".is_const: True")], 0, true, &[(".name: data", ".is_const: true")]);
    }

    #[test]
    fn a_boolean_becomes_a_flag_but_never_a_size() {
        let fixes = |pair: &str| {
            let found = analyse(&format!("amdhsa.kernels:\n- {pair}\n")).diagnostics();
            found
                .into_iter()
                .filter(|it| *it.rule == RULE)
                .flat_map(|it| it.fixes)
                .map(|it| it.title)
                .collect::<Vec<_>>()
        };
        assert_eq!(fixes(".workgroup_processor_mode: true"), ["Change to `1`"]);
        assert_eq!(fixes(".kernarg_segment_size: true"), [""; 0]);
    }

    #[test]
    fn only_strict_checks_refuse_a_string_that_spells_the_value() {
        let kernel = "amdhsa.kernels:\n  - .vgpr_count: !str 8\n";
        check_rule(&RULE, kernel);
        check_rule(&RULE, &format!("# --strict\n{kernel}#                     ^ error: reads `8` as a string\n"));
    }

    #[test]
    fn items_and_the_root() {
        check_rule(&RULE, "amdhsa.kernels:\n  - scale\n#   ^^^^^ error: an item of `amdhsa.kernels` must be a map\n");
        check_rule(&RULE, ".amdgpu_metadata\n  - a\n# ^^^ error: must be a map of keys\n.end_amdgpu_metadata\n");
    }

    #[test]
    fn v2_reads_a_scalar_by_its_key() {
        check_rule(
            &RULE,
            r"
Version: [1]
Printf: ~
Kernels:
  - Name: 7
    CodeProps: { IsXNACKEnabled: Yes, NumSGPRs: 65535, NumVGPRs: 65536 }
#                                                                ^^^^^ error: an integer from 0 to 65535
",
        );
    }

    #[test]
    fn unknown_values_pass() {
        check_rule(
            &RULE,
            ".macro m n\n.amdgpu_metadata\namdhsa.version: [\\n]\namdhsa.kernels:\n- .vgpr_count: \\n\n.end_amdgpu_metadata\n.endm\n",
        );
    }
}
