//! Snippets for a descriptor or a metadata block, with whatever the file lacks for it to assemble and link.

use amdhsa_schemas::{Directive, Format, directives};

use super::snippet::Snippet;
use super::templates;
use crate::asm::{BlockKind, Role};
use crate::features::context::{Spot, line_ending};
use crate::model::target::Target;

pub(super) fn block(spot: &Spot<'_>, begin: &str, end: &str) -> Snippet {
    let ending = line_ending(spot.model, spot.position);
    let line = spot.model.sources().line_at(spot.position.file, spot.offset());
    let next_line = format!("{ending}{}", line.text.get(..line.indent()).unwrap_or_default());
    let mut snippet = Snippet::default();
    match BlockKind::opened_by(begin) {
        Some(BlockKind::Metadata(format)) => metadata(spot, format, ending, snippet.text(begin)),
        Some(BlockKind::Descriptor) => descriptor(spot, &next_line, &mut snippet),
        _ => drop(snippet.text(begin).text(&next_line).cursor()),
    }
    snippet.text(&next_line).text(end);
    snippet
}

/// The nearest exported name above that has no descriptor.
pub(super) fn undescribed_kernel<'a>(spot: &Spot<'a>) -> Option<&'a str> {
    let above = spot.excerpt.statements_holding(".glob").take_while(|statement| statement.start < spot.offset());
    let exporting = above.filter(|statement| statement.is(".globl") || statement.is(".global"));
    let names = exporting.filter_map(|statement| Some(statement.with_role(Role::Symbol).next_back()?.name()));
    names.filter(|name| spot.model.links().descriptors_named(name).is_empty()).last()
}

fn metadata(spot: &Spot<'_>, format: Format, ending: &str, snippet: &mut Snippet) {
    snippet.text(&format!("{ending}---{ending}"));
    templates::document(spot.model, format).write(snippet, templates::Style::Block, ending);
    snippet.text(&format!("{ending}..."));
}

fn descriptor(spot: &Spot<'_>, next_line: &str, snippet: &mut Snippet) {
    let (model, mut target) = (spot.model, spot.model.target());
    // What a descriptor must say depends on the processor, so the first one has to settle that.
    if target.processor_name().is_none() && model.descriptors().is_empty() {
        target = Target::resolve(Some(model.fitting_candidates().preferred().name()), &model.options().mattr, None);
        snippet.text(&format!(".amdgcn_target \"{}\"{next_line}", target.id().unwrap_or_default()));
    }
    let exported = undescribed_kernel(spot);
    // In a file with no descriptor, the first label is likely the kernel's.
    let first_label = || labels(spot).find(|name| !name.starts_with(|it: char| it == '.' || it.is_ascii_digit()));
    let name = exported.or_else(|| first_label().filter(|_| model.descriptors().is_empty()));
    let is_defined = |name| model.symbols().get(name).is_some_and(|it| it.is_defined());
    let has_label = name.is_some_and(|name| is_defined(name) || labels(spot).any(|label| label == name));
    let above = spot.excerpt.statements().directives().take_while(|statement| statement.end() <= spot.offset()).last();
    let follows = |directive: &str| has_label && above.as_ref().is_some_and(|above| above.is(directive));
    let lines = [
        (!has_label, ".text"),
        (exported.is_none(), ".globl NAME"),
        (!has_label, ".p2align 8\n.type NAME,@function\nNAME:\n  s_endpgm\n.size NAME, . - NAME"),
        (!follows(".rodata") && !follows(".section") && !follows(".p2align"), ".rodata"),
        (!follows(".p2align"), ".p2align 6"),
        (true, ".amdhsa_kernel NAME"),
    ];
    let text = lines.iter().filter(|(is_needed, _)| *is_needed).map(|(_, line)| *line).collect::<Vec<_>>().join("\n");
    snippet.text_with_name(&text.replace('\n', next_line), "NAME", name.unwrap_or("kernel"));
    for (directive, value) in directives().iter().filter_map(|it| Some((it, first_value(it, target)?))) {
        snippet.text(&format!("{next_line}  {} ", directive.name)).stop(value);
    }
}

fn labels<'a>(spot: &Spot<'a>) -> impl Iterator<Item = &'a str> {
    let tokens = spot.excerpt.statements().directives().flat_map(|statement| statement.tokens);
    tokens.filter(|token| token.role == Role::Label).map(|label| label.name())
}

/// What a new descriptor says for a directive, if anything.
fn first_value(directive: &Directive, target: Target) -> Option<&'static str> {
    let is_everywhere = directive.processors == Default::default();
    match directive.short_name() {
        _ if !target.processor.map_or(is_everywhere, |processor| directive.is_available_on(processor)) => None,
        "user_sgpr_kernarg_segment_ptr" => Some("1"),
        "wavefront_size32" => Some(if target.default_wavefront_size() == Some(32) { "1" } else { "0" }),
        "next_free_sgpr" => Some("16"),
        _ => directive.is_required().then_some("8"),
    }
}
