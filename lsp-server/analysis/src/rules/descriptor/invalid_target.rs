//! An `.amdgcn_target` that differs from the target which the assembler is run for.

use amdhsa_schemas::{Format, Os, processors};

use super::needs_hsa;
use crate::diagnostic::{Report, Severity, TextEdit, quoted};
use crate::model::TopLevelStatement;
use crate::model::target::{Target, TargetId};
use crate::rules::{Check, Example, Rule};
use crate::text::has_unknown;
use crate::{Model, spelling};

pub(super) const RULE: Rule = Rule {
    name: "invalid-target",
    severity: Severity::Error,
    check: Check::File(check),
    explanation: "The assembler builds a target ID from its triple, `-mcpu` and `-mattr`, and rejects an \
        `.amdgcn_target` that is not exactly that string. Two dashes stand before the processor, which goes by its \
        `gfx` name, and `:sramecc` comes before `:xnack`. Each ends in `+` or `-`.\n\n\
        With `--mcpu`, pass the features of your build in `--mattr` too. Only HSA's IDs name features. A \
        processor that came after LLVM 22 is an error only if `--llvm` names a version.",
    example: Example {
        replaces: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"",
        bad: ".amdgcn_target \"amdgcn-amd-amdhsa-gfx942\"",
        good: ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"",
    },
};

const DIRECTIVES: [&str; 2] = [".amdgcn_target", ".amd_amdgpu_isa"];
/// The last that writes code object V3, whose IDs end in `+xnack+sram-ecc`.
const LAST_LLVM_WITH_V3: u8 = 17;
/// The assembler repeats whatever its triple says, but builds use only these.
const VENDORS: [&str; 4] = ["amd", "", "unknown", "mesa"];
const ENVIRONMENTS: [&str; 6] = ["", "unknown", "opencl", "hcc", "amdgiz", "llvm"];

struct Fault {
    message: String,
    /// The ID that was probably meant.
    meant: Option<String>,
}

fn check(model: &Model, report: &mut Report) {
    // Under HSA the second belongs to code object V2, which has other names for the processors.
    let names = if model.os() == Os::Amdhsa { &DIRECTIVES[..1] } else { &DIRECTIVES };
    let statements = model.assembly().directives.iter().filter(|it| names.contains(&it.directive.name.as_str()));
    let mut first: Option<&TopLevelStatement> = None;
    for statement in statements.filter(|it| !has_unknown(&it.operands)) {
        let at = if statement.operands.is_empty() { statement.name_span } else { statement.operands_span };
        let earlier = first.filter(|it| it.condition.coexists_with(&statement.condition));
        let (fault, earlier) = match (fault_of(model, statement), earlier) {
            (Some(fault), _) => (fault, None),
            (None, Some(earlier)) if earlier.operands != statement.operands => {
                let message = "this differs from an earlier target, and only one can match the build".into();
                (Fault { message, meant: earlier.string().map(String::from) }, Some(earlier))
            }
            (None, _) => {
                first = first.filter(|it| it.condition.is_certain()).or(Some(statement));
                continue;
            }
        };
        let finding = report.at(at, fault.message);
        if let Some(earlier) = earlier {
            finding.label(earlier.operands_span, "the earlier one");
        }
        if let Some(meant) = fault.meant.filter(|_| !statement.operands.is_empty()) {
            let (title, edit) =
                (format!("Change to {}", quoted(&meant)), TextEdit::replace(at, format!("\"{meant}\"")));
            let [written, meant] = [&*statement.operands, &meant].map(|id| Target::named_in(id).processor_name());
            if written == meant {
                finding.fix(title, [edit]);
            } else {
                finding.retargeting_fix(title, [edit]);
            }
        }
    }
}

fn fault_of(model: &Model, statement: &TopLevelStatement) -> Option<Fault> {
    let options = model.options();
    let written = statement.string().filter(|text| !text.contains('"'));
    let text = written.unwrap_or(&statement.operands);
    let flagged = options.target(None);
    let fault = |message: String| {
        let target = if flagged.processor_name().is_some() { flagged } else { Target::named_in(text) };
        let meant = match &options.triple {
            Some(triple) => Target { os: Some(triple.os), ..target }.name().map(|name| triple.id_start.clone() + &name),
            None => target.id(),
        };
        let advice = meant.as_ref().map(|meant| format!("; did you mean `\"{meant}\"`?")).unwrap_or_default();
        Some(Fault { message: message + &advice, meant })
    };
    if written.is_none() {
        return fault(format!("`{}` takes one string in double quotes", statement.directive.name));
    }
    let Some(id) = TargetId::parse(text).filter(|id| !id.environment.starts_with("gfx")) else {
        return fault(format!("{} is not a target ID, which has two dashes before the processor", quoted(text)));
    };
    // LLVM after 22 has more names for the architecture, and takes the features from the ID.
    let is_newer = options.llvm.is_none() && (id.architecture.starts_with("amdgpu") || id.environment == "unknown");
    let is_triple = VENDORS.contains(&id.vendor) && ENVIRONMENTS.contains(&id.environment);
    let start = text.strip_suffix(id.features)?.strip_suffix(id.processor)?;
    if let Some(triple) = &options.triple {
        if start != triple.id_start && !(is_newer && id.os == triple.os.name()) {
            let source = options.origins.name("triple");
            return fault(format!("{} does not start with `{}`, as {source} has it", quoted(text), triple.id_start));
        }
    } else if !is_triple || (id.architecture != "amdgcn" && !is_newer) || (id.os != "amdhsa" && needs_hsa(model)) {
        return fault(format!("{} does not start with `amdgcn-amd-amdhsa--`", quoted(text)));
    }
    let spell = |target: Target| Some(format!("{start}{}", Target { os: Os::named(id.os), ..target }.name()?));
    // V2 has other names for the processors.
    if model.blocks().iter().any(|block| block.format == Format::V2) {
        return None;
    }
    let llvm = options.llvm_version();
    let own = id.target();
    if own.processor_name().is_none() {
        let near = spelling::nearest_within(id.processor, 1, processors().iter().map(|it| it.name.as_str()));
        let meant = flagged.processor.or(near.and_then(amdhsa_schemas::processor));
        let message = format!("LLVM {llvm} knows no processor {}", quoted(id.processor));
        return Some(Fault { message, meant: spell(Target { processor: meant, ..own }) });
    }
    if let Some(message) = own.absence_from(options.llvm) {
        return Some(Fault { message, meant: None });
    }
    let is_v3 = llvm <= LAST_LLVM_WITH_V3 && id.features.starts_with('+');
    let built = match flagged.processor_name() {
        // The file may choose among several IDs by what the flags say.
        _ if !statement.condition.is_certain() => own,
        Some(_) if !is_newer => flagged,
        _ => options.target(Some(text)),
    };
    let expected = spell(built)?;
    if text == expected || (is_v3 && built.processor == own.processor) {
        return None;
    }
    let message = match spell(own) {
        Some(proper) if proper == expected => format!("the assembler spells this target `{expected}`"),
        _ => {
            let source = what_gives_the_target(options, built.processor_name() == own.processor_name());
            format!("this is {}, but {source} `{expected}`", quoted(text))
        }
    };
    Some(Fault { message, meant: Some(expected) })
}

fn what_gives_the_target(options: &crate::Options, only_features_differ: bool) -> String {
    let [mcpu, mattr] = ["mcpu", "mattr"].map(|key| options.origins.name(key));
    match (&options.mcpu, options.mattr.is_empty()) {
        (None, _) => format!("{mattr} gives"),
        (Some(_), true) if only_features_differ => format!("{mcpu}, with nothing from {mattr}, gives"),
        (Some(_), true) => format!("{mcpu} gives"),
        (Some(_), false) => format!("{mcpu} and {mattr} give"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    #[track_caller]
    fn check_id(flags: &str, id: &str, error: &str) {
        let mark = if error.is_empty() { String::new() } else { format!("#{:14}^ error: {error}", "") };
        check_rule(&RULE, &format!("# {flags}\n.amdgcn_target {}\n{mark}\n", id.replace("HSA", "amdgcn-amd-amdhsa")));
    }

    #[test]
    fn must_be_spelt_as_the_assembler_spells_it() {
        check_id("", r#""HSA--gfx90a:sramecc+:xnack-""#, "");
        check_id("", r#""HSA-gfx942""#, r#"did you mean `"amdgcn-amd-amdhsa--gfx942"`?"#);
        check_id("", r#""HSA-gfx942:xnack-""#, "two dashes");
        check_id("", r#""HSA-gfx9-generic""#, "two dashes");
        check_id("", r#""HSA--gfx942" /* MI300 */"#, "");
        check_id("", r#""amdgcn-adm-amdhsa--gfx942""#, "does not start with");
        check_id("", "HSA--gfx942", "double quotes");
        check_id("", r#""HSA--gfx90a:xnack-:sramecc+""#, "--gfx90a:sramecc+:xnack-`");
        check_id("", r#""HSA--gfx1030:xnack-""#, "--gfx1030`");
        check_id("", r#""HSA--fiji""#, "--gfx803`");
        check_id("", r#""HSA--gfx999""#, "no processor `gfx999`");
        check_id("", r#""r600-amd-amdhsa--gfx900""#, "does not start with");
    }

    #[test]
    fn must_match_the_flags() {
        check_id("--mcpu gfx942 --mattr -xnack", r#""HSA--gfx942:xnack-""#, "");
        check_id("--mcpu gfx90a", r#""HSA--gfx942""#, "`--mcpu` gives `amdgcn-amd-amdhsa--gfx90a`");
        check_id("--mcpu gfx942", r#""HSA--gfx942:xnack-""#, "`--mattr`");
        check_id("--mattr +xnack", r#""HSA--gfx942""#, "gfx942:xnack+`");
    }

    #[test]
    fn each_assembler_has_its_own_spellings() {
        check_id("--llvm 16", r#""HSA--gfx906+xnack+sram-ecc""#, "");
        check_id("", r#""HSA--gfx906+xnack""#, "--gfx906:xnack+`");
        check_id("--llvm 19", r#""HSA--gfx950""#, "came with LLVM 20");
        check_id("", r#""HSA--gfx940""#, "ended with LLVM 20; pass `--llvm 20`");
        check_id("--mcpu gfx90a", r#""amdgpu9.0a-amd-amdhsa-unknown-gfx90a:sramecc-:xnack+""#, "");
        check_id("--llvm 22", r#""amdgpu-amd-amdhsa-unknown-gfx900""#, "does not start with");
    }

    #[test]
    fn two_must_agree_unless_a_condition_parts_them() {
        let [a, b] = ["gfx900", "gfx906"].map(|it| format!(".amdgcn_target \"amdgcn-amd-amdhsa--{it}\"\n"));
        check_rule(&RULE, &format!("{a}{a}{b}#              ^ error: differs from an earlier\n"));
        check_rule(&RULE, &format!("# --mcpu gfx900\n.if OLD\n{a}.else\n{b}.endif\n"));
    }

    #[test]
    fn a_later_processor_is_an_error_only_for_a_chosen_llvm() {
        check_id("", r#""amdgpu11.70-amd-amdhsa-unknown-gfx1170""#, "");
        check_id("--mcpu gfx12-5-generic", r#""HSA--gfx12-5-generic""#, "");
        check_id("", r#""HSA--gfx1310:xnack-""#, "");
        check_id("--llvm 22", r#""HSA--gfx1154""#, "came after LLVM 22");
        check_id("--mcpu gfx1171", r#""HSA--gfx1170""#, "`--mcpu` gives `amdgcn-amd-amdhsa--gfx1171`");
    }

    #[test]
    fn must_match_the_triple() {
        check_id("--triple amdgcn--amdpal", r#""amdgcn-unknown-amdpal--gfx900""#, "");
        check_id("--triple amdgcn--amdpal --mcpu gfx900 --mattr +xnack", r#""amdgcn-unknown-amdpal--gfx900""#, "");
        check_id("--triple amdgcn--amdpal", r#""HSA--gfx900""#, r#"mean `"amdgcn-unknown-amdpal--gfx900"`"#);
        check_id("", r#""amdgcn-amd-amdpal--gfx900:xnack+""#, "spells this target `amdgcn-amd-amdpal--gfx900`");
    }

    #[test]
    fn a_fix_tells_whether_it_changes_the_processor() {
        let retargets = |id: &str| {
            let found = crate::rules::testing::analyse(&format!(".amdgcn_target \"amdgcn-amd-amdhsa{id}\"\n"));
            found.diagnostics()[0].fixes[0].retargets
        };
        assert_eq!(["-gfx942", "--gfx1104"].map(retargets), [false, true]);
    }
}
