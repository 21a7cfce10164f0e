//! Descriptors that no metadata entry names.

use amdhsa_schemas::Format;

use crate::diagnostic::{Report, Severity, quoted};
use crate::generate::entry_insertion;
use crate::model::{Block, Descriptor};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Kind;
use crate::{Model, limits};

pub(super) const RULE: Rule = Rule {
    name: "missing-kernel-metadata",
    severity: Severity::Warning,
    check: Check::Links(check),
    explanation: "HIP and OpenCL find kernels through the metadata, so the host cannot launch one whose descriptor no \
        entry names in `.symbol`. The assembler does not notice. In the editor, an action writes the entry from the \
        descriptor.",
    example: Example {
        replaces: ".amdgpu_metadata\n",
        bad: ".text\n.globl shift\n.p2align 8\nshift:\n  s_endpgm\n.rodata\n\
            .amdhsa_kernel shift\n  .amdhsa_next_free_vgpr 8\n  .amdhsa_next_free_sgpr 16\n  .amdhsa_accum_offset 8\n\
            .end_amdhsa_kernel\n.amdgpu_metadata\n",
        good: ".amdgpu_metadata\n",
    },
};

const FIX_TITLE: &str = "Write the metadata entry from this descriptor";
/// This rule runs on every keystroke, so it writes only so many entries in advance.
const MOST_FIXES: usize = 16;

fn check(model: &Model, report: &mut Report) {
    let links = model.links();
    let orphans = links.orphan_descriptors().filter_map(|index| model.descriptors().get(index));
    let mut orphans = orphans.filter(|it| !it.condition.is_uncalled()).take(limits::DIAGNOSTICS + 1).peekable();
    if orphans.peek().is_none() || !model.knows_all_symbols() {
        return;
    }
    let mut blocks =
        model.blocks().iter().filter(|it| it.format != Format::Pal && !it.condition.is_uncalled()).peekable();
    if blocks.peek().is_none() {
        return report_no_block(model, orphans, report);
    }
    // An entry that names no descriptor is reported, or cannot be read, and may be meant for one of these.
    let is_built = |index: &usize| {
        let block = links.entries.get(*index).and_then(|entry| model.blocks().get(entry.block));
        block.is_some_and(|block| !block.condition.is_uncalled())
    };
    let orphans: Vec<_> = orphans.collect();
    let unlinked = links.unlinked_kernels().filter(is_built).take(orphans.len()).count();
    if unlinked == orphans.len() || !blocks.all(lists_all_its_kernels) {
        return;
    }
    for (position, descriptor) in orphans.into_iter().enumerate() {
        let symbol = quoted(&format!("{}.kd", descriptor.name));
        let message = format!("no metadata entry has the symbol {symbol}, so the host cannot find this kernel");
        let finding = report.at(descriptor.name_span, message);
        let namesake = links.kernels_named(&descriptor.name).first().and_then(|index| model.kernel(*index));
        if let Some(symbol) = namesake.and_then(|kernel| kernel.text(".symbol")) {
            finding.label(symbol.span(), "the entry of this name has another symbol");
        } else if position < MOST_FIXES {
            finding.fix(FIX_TITLE, entry_insertion(model, descriptor));
        }
    }
}

fn report_no_block<'a>(model: &Model, mut orphans: impl Iterator<Item = &'a Descriptor>, report: &mut Report) {
    let Some(first) = orphans.next() else { return };
    let lacking = if model.language().is_assembly() { "`.amdgpu_metadata` block" } else { "metadata note" };
    let others = if orphans.next().is_some() { " or the other kernels" } else { "" };
    let message = format!("the file has no {lacking}, so the host cannot find {}{others}", quoted(&first.name));
    report.at(first.name_span, message).fix(FIX_TITLE, entry_insertion(model, first));
}

fn lists_all_its_kernels(block: &Block) -> bool {
    let is_whole = |list: crate::yaml::Node<'_>| {
        matches!(list.kind(), Kind::List | Kind::Empty)
            && !list.is_damaged()
            && list.items().all(|it| it.kind() == Kind::Map)
    };
    block.format == Format::V3 && !block.has_unread_text() && block.kernel_list().is_some_and(is_whole)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::check_rule;

    const KERNELS: &str = ".amdhsa_kernel a\n.end_amdhsa_kernel\n.amdhsa_kernel b\n";

    fn file(mark: &str, entries: &str) -> String {
        format!(
            "{KERNELS}{mark}.end_amdhsa_kernel\n.amdgpu_metadata\namdhsa.kernels: {entries}\n.end_amdgpu_metadata\n"
        )
    }

    #[test]
    fn a_descriptor_without_an_entry() {
        check_rule(&RULE, &file("#              ^ warning: has the symbol `b.kd`\n", "[{ .symbol: a.kd }]"));
        check_rule(&RULE, &file("", "[{ .symbol: a.kd }, { .symbol: b.kd }]"));
    }

    #[test]
    fn a_missing_block_is_one_mistake() {
        let text = format!("{KERNELS}.end_amdhsa_kernel\n");
        check_rule(&RULE, &text.replacen('\n', "\n#              ^ warning: `a` or the other kernels\n", 1));
        check_rule(&RULE, &format!(".include \"absent.inc\"\n{text}"));
        check_rule(&RULE, &format!(".macro unused\n{text}.endm\n"));
    }

    #[test]
    fn an_entry_that_is_unlinked_or_broken_may_be_the_one() {
        for entries in ["[{ .symbol: a.kd }, { .symbol: c.kd }]", "[{ .symbol: a.kd }, b]", "{ .symbol: a.kd }"] {
            check_rule(&RULE, &file("", entries));
        }
    }
}
