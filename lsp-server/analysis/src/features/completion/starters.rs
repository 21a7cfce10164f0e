//! Offers an empty file a whole kernel, one for each processor.

use amdhsa_isa::Candidates;
use amdhsa_schemas::processors;

use super::snippet::Snippet;
use crate::Language;
use crate::features::context::{Spot, line_ending, whole_file};
use crate::features::{Completion, CompletionKind};
use crate::generate::{NewKernel, Signature};
use crate::model::target::Target;

/// No other text of a new kernel holds this, so each place that does gets the same tab stop.
const NAME: &str = "my_kernel";

pub(super) fn offers(spot: &Spot<'_>) -> Option<Vec<Completion>> {
    let (model, word) = (spot.model, spot.word());
    let is_in_sight = spot.excerpt.at == whole_file(model, spot.position.file);
    let mut code = spot.excerpt.statements().flat_map(|statement| statement.tokens).filter(|it| !it.is_trivia());
    if !is_in_sight || model.language() == Language::AssemblyFragment || code.any(|token| Some(token) != word) {
        return None;
    }
    let (options, llvm) = (model.options(), model.options().llvm_version());
    let signature = Signature::parse(&format!("{NAME}(float* data, int count)")).ok()?;
    let replaces = spot.locate(word.map_or(spot.offset()..spot.offset(), |word| word.range()));
    let keyword = if word.is_some_and(|word| word.text.starts_with('.')) { ".amdhsa_kernel" } else { "kernel" };
    let offer = |target: Target| {
        let (processor, text) = (target.processor?, NewKernel::new(&signature, target, llvm).ok()?.file());
        let mut snippet = Snippet::default();
        snippet.text_with_name(&text.trim_end().replace('\n', line_ending(model, spot.position)), NAME, NAME);
        let offer =
            Completion::new(&format!("kernel for {}", processor.name), CompletionKind::Snippet, replaces, snippet);
        let offer =
            offer.documented(format!("A whole file that assembles and links, for {}.", processor.description()));
        // A longer detail would crowd the processor's name out of the list.
        let offer = offer.detailed(&processor.hardware.architecture);
        Some(Completion { filter: format!("{keyword} {}", processor.name), ..offer })
    };
    if model.target().processor.is_some() {
        return Some(vec![offer(model.target())?]);
    }
    let likeliest = Candidates::ALL.preferred().processor();
    let others = processors().iter().rev().filter(|processor| *processor != likeliest);
    let targets = [likeliest].into_iter().chain(others).map(|it| Target::resolve(Some(&it.name), &options.mattr, None));
    Some(targets.filter_map(offer).collect())
}
