//! Offers instructions and macros, and in an operand the registers, modifiers and names that fit.

use amdhsa_isa::{Candidates, Kinds, Name, Place, Register, RegisterFile, Suffixes, describe, kinds, named};
use amdhsa_schemas::generic::{OperandKind, generic_directive};

use super::names::{self, Wanted, matches_typed};
use super::snippet::Snippet;
use crate::asm::{BlockKind, Role};
use crate::features::context::{Spot, register_named};
use crate::features::{Completion, CompletionKind, markdown};

/// A longer list goes without the page of each instruction.
const MOST_DESCRIBED: usize = 64;

pub(super) fn offers(spot: &Spot<'_>) -> Option<Vec<Completion>> {
    let (statement, word) = (&spot.statement, spot.word());
    if !spot.model.is_relevant()
        || !spot.is_in_assembly()
        || word.is_some_and(|it| matches!(it.role, Role::Number | Role::String))
    {
        return None;
    }
    let Some(index) = spot.operand_index() else {
        let is_first =
            word.map_or(statement.head().is_none(), |word| matches!(word.role, Role::Mnemonic | Role::Directive));
        return (is_first && statement.block.is_none())
            .then(|| names::macros(spot).into_iter().chain(instructions(spot)).collect());
    };
    if let Some(place) = spot.place_in_instruction() {
        return Some(in_instruction(spot, place));
    }
    let head = statement.head().filter(|head| head.role == Role::Directive);
    let wanted = match head.and_then(|head| generic_directive(head.text)) {
        Some(directive) if index + 1 == directive.operands.len() && !directive.usual.is_empty() => {
            let mut replaces = spot.replaced();
            replaces.start -= usize::from(statement.slice(statement.start..replaces.start).ends_with('@'));
            let offer = |text: &String| Completion::new(text, CompletionKind::Value, replaces, Snippet::of(text));
            return Some(directive.usual.iter().map(offer).collect());
        }
        Some(directive) => match directive.operands.get(if directive.repeats { 0 } else { index })?.1 {
            _ if word.is_some_and(|word| {
                matches!(word.role, Role::Keyword | Role::Parameter | Role::MacroName) && !word.text.starts_with('\\')
            }) =>
            {
                return None;
            }
            OperandKind::String
            | OperandKind::Strings
            | OperandKind::RawString
            | OperandKind::SymbolType
            | OperandKind::Text => return None,
            _ => Wanted::Any,
        },
        None if matches!(statement.block, Some(BlockKind::Descriptor | BlockKind::KernelCode)) => Wanted::Variables,
        None if statement.bounds_block() => return None,
        None => Wanted::Any,
    };
    Some(names::symbols(spot, wanted))
}

fn instructions(spot: &Spot<'_>) -> Vec<Completion> {
    let (typed, candidates) = (spot.typed(), spot.model.candidates_at(spot.position));
    let mut names: Vec<_> = amdhsa_isa::names(candidates).filter(|name| matches_typed(name.text(), typed)).collect();
    let is_alias = |name: &Name| name.mnemonic_on(candidates).is_none_or(|mnemonic| mnemonic.name() != name.text());
    names.sort_by_key(|name| (!name.text().starts_with(typed), is_alias(name)));
    let processor = spot.model.target().processor_name();
    let offer = |(rank, name): (usize, Name)| {
        let offer = Completion::word(spot, name.text(), CompletionKind::Instruction);
        let described = name.mnemonic_on(candidates).filter(|_| rank < MOST_DESCRIBED);
        match described.and_then(|mnemonic| describe::instruction(mnemonic, candidates.preferred())) {
            Some(it) => offer.detailed(it.unit).documented(markdown::instruction(
                name,
                Suffixes::NONE,
                None,
                candidates,
                processor,
            )),
            None => offer,
        }
    };
    names.into_iter().enumerate().map(offer).collect()
}

fn in_instruction(spot: &Spot<'_>, place: Place) -> Vec<Completion> {
    let candidates = spot.model.candidates_at(spot.position);
    let word = |text: &String| {
        let (label, mut snippet) = (text.trim_end_matches([':', '(']), Snippet::of(text));
        if text.ends_with('(') {
            snippet.cursor().text(")");
        }
        let kind = if register_named(text).is_some() { CompletionKind::Register } else { CompletionKind::Modifier };
        Completion {
            documentation: label.split(':').next().and_then(describe::word).map(str::to_owned),
            suggests_next: label != text && !named::values(label, candidates).is_empty(),
            ..Completion::new(label, kind, spot.replaced(), snippet)
        }
    };
    let wanted = match place.role {
        Some(amdhsa_isa::Role::Target) => Wanted::Labels,
        _ if place.kinds.intersects(kinds::INTEGERS) => Wanted::Variables,
        _ => Wanted::Substitutes,
    };
    let offers = registers(spot, place.kinds, candidates).chain(place.words.iter().map(word));
    offers.chain(names::symbols(spot, wanted)).collect()
}

/// One for each file and width, with the first number as a tab stop.
fn registers(spot: &Spot<'_>, taken: Kinds, candidates: Candidates) -> impl Iterator<Item = Completion> {
    let files = [RegisterFile::Vgpr, RegisterFile::Agpr, RegisterFile::Sgpr].into_iter();
    let all = files.flat_map(|file| (1..=32).map(move |count| Register::new(file, 0, count)));
    let replaces = spot.replaced();
    all.filter(move |it| kinds::of_register(*it).intersects(taken) && it.candidates().intersects(candidates)).map(
        move |register| {
            let (prefix, last) = (register.file.prefix().unwrap_or_default(), register.count - 1);
            let label = if last == 0 { format!("{prefix}[N]") } else { format!("{prefix}[N:N+{last}]") };
            let mut snippet = Snippet::default();
            snippet.text_with_name(&label, "N", "0");
            Completion::new(&label, CompletionKind::Register, replaces, snippet)
        },
    )
}
