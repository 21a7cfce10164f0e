//! An `.amdhsa_code_object_version` that the assembler does not take.

use crate::Model;
use crate::asm::expression::is_float;
use crate::diagnostic::{Report, Severity, TextEdit, quoted};
use crate::edit::Editor;
use crate::model::TopLevelStatement;
use crate::rules::{Check, Example, Rule};
use crate::text::has_unknown;

pub(super) const RULE: Rule = Rule {
    name: "code-object-version",
    severity: Severity::Error,
    check: Check::File(check),
    explanation: "`.amdhsa_code_object_version` came with LLVM 18, and takes 4, 5 or, from LLVM 19, 6. With another \
        number the assembler stops with a fatal error that names no line. The value starts with a number or a \
        symbol, not with a sign or a parenthesis.",
    example: Example {
        replaces: ".text",
        bad: ".amdhsa_code_object_version 3\n.text",
        good: ".amdhsa_code_object_version 5\n.text",
    },
};

const DIRECTIVE: &str = ".amdhsa_code_object_version";

fn check(model: &Model, report: &mut Report) {
    let llvm = model.options().llvm_version();
    let mut is_overridden = false;
    for statement in model.assembly().directives.iter().rev().filter(|it| it.directive.name == DIRECTIVE) {
        if llvm < statement.directive.since_llvm {
            report_too_new(model, statement, report);
        } else if is_readable(model, statement, report) && !is_overridden {
            check_number(statement, llvm, report);
        }
        is_overridden |= !statement.condition.is_uncalled();
    }
}

fn report_too_new(model: &Model, statement: &TopLevelStatement, report: &mut Report) {
    let (llvm, since) = (model.options().llvm_version(), statement.directive.since_llvm);
    let removal = Editor::new(model).remove_statement(statement.name_span.to(statement.operands_span));
    let message = format!("LLVM {llvm} does not know `{DIRECTIVE}`, which came with LLVM {since}");
    report.at(statement.name_span, message).fix("Remove the directive", [removal]);
}

fn is_readable(model: &Model, statement: &TopLevelStatement, report: &mut Report) -> bool {
    let operands = &*statement.operands;
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_.$".contains(c);
    let message = if has_unknown(operands) {
        return false;
    } else if !operands.starts_with(is_word) {
        format!("`{DIRECTIVE}` needs a value that starts with a number or a symbol")
    } else if let Some(rest) = text_after_value(operands, is_word) {
        format!("unexpected {} after the version", quoted(rest))
    } else if statement.deferred && is_all_in_sight(model, statement) {
        format!("{} needs a symbol that is not defined above", quoted(operands))
    } else if (statement.value.is_none() || is_float(operands))
        && operands.starts_with(|first: char| first.is_ascii_digit())
        && operands.chars().all(is_word)
    {
        format!("{} is not an integer", quoted(operands))
    } else {
        return true;
    };
    let at = if operands.is_empty() { statement.name_span } else { statement.operands_span };
    let bare = statement.value.filter(|_| !is_float(operands)).map(|value| value.unsigned_abs().to_string());
    let finding = report.at(at, message);
    if let Some(bare) = bare {
        finding.fix(format!("Change to {bare}"), [TextEdit::replace(at, bare)]);
    }
    false
}

/// What follows a value of one word, unless an operator or a comment does.
fn text_after_value(operands: &str, is_word: impl Fn(char) -> bool + Copy) -> Option<&str> {
    let rest = operands.trim_start_matches(is_word).trim_start();
    rest.starts_with(|c| is_word(c) || ",#\"".contains(c)).then_some(rest)
}

fn is_all_in_sight(model: &Model, statement: &TopLevelStatement) -> bool {
    statement.condition.is_certain() && model.knows_all_symbols() && !model.assembly().takes_defsyms
}

fn check_number(statement: &TopLevelStatement, llvm: u8, report: &mut Report) {
    let versions = statement.directive.values.iter().filter(|(_, since)| *since <= llvm).map(|(version, _)| *version);
    let (Some(value), Some(first), Some(last)) = (statement.value, versions.clone().min(), versions.max()) else {
        return;
    };
    let nearest = value.clamp(first, last);
    if nearest != value {
        let at = statement.operands_span;
        report
            .at(at, format!("LLVM {llvm} writes code object versions {first} to {last}, not {value}"))
            .fix(format!("Change to {nearest}"), [TextEdit::replace(at, nearest.to_string())]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[track_caller]
    fn check_operand(operand: &str, llvm: u8, error: &str) {
        let mark = if error.is_empty() { String::new() } else { format!("#{:27}^ error: {error}", "") };
        check_rule(&RULE, &format!("# --llvm {llvm}\n.set FIVE, 5\n{DIRECTIVE} {operand}\n{mark}\n.set LATER, 5\n"));
    }

    #[test]
    fn takes_what_the_assembler_writes() {
        for operand in ["4", "6", "2+3", "FIVE", "5 ; five", "5 /* five */"] {
            check_operand(operand, 22, "");
        }
        check_operand("3", 22, "versions 4 to 6, not 3");
        check_operand("6", 18, "versions 4 to 5, not 6");
        check_operand("(5)", 22, "starts with a number");
        check_operand("5, 0", 22, "unexpected `, 0`");
        check_operand("5.0", 22, "not an integer");
        check_operand("LATER + 0", 22, "defined above");
        check_rule(&RULE, &format!("# --llvm 17\n{DIRECTIVE} 5\n#< error: came with LLVM 18\n"));
    }

    #[test]
    fn only_the_last_number_counts() {
        check_rule(&RULE, &format!("{DIRECTIVE} 3\n{DIRECTIVE} 5\n"));
    }

    #[test]
    fn a_missing_include_may_define_the_symbol() {
        check_rule(&RULE, &format!(".include \"version.inc\"\n{DIRECTIVE} VERSION\n"));
    }
}
