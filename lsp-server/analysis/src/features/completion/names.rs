//! Offers the names that the file defines: symbols, labels, macros and a macro's parameters.

use rustc_hash::FxHashSet;

use crate::asm::{Role, Token};
use crate::features::context::{Spot, declares_parameter, scope_before};
use crate::features::{Completion, CompletionKind, markdown};
use crate::model::expand::{Symbol, SymbolKind};
use crate::text::has_unknown;

/// The editor asks again as the word grows.
const MOST_NAMES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Any,
    Variables,
    Labels,
    /// Only what is replaced by text: parameters, and the preprocessor's macros.
    Substitutes,
}

pub(super) fn macros(spot: &Spot<'_>) -> Vec<Completion> {
    let names = spot.model.assembly().macros.iter().map(|definition| &*definition.name);
    let offer = |name| Completion::word(spot, name, CompletionKind::Macro).detailed("macro");
    narrowed(spot, names).map(offer).chain(defines(spot)).collect()
}

fn defines(spot: &Spot<'_>) -> Vec<Completion> {
    let offer = |name| Completion::word(spot, name, CompletionKind::Macro).detailed("#define");
    narrowed(spot, spot.defines().iter().map(|define| define.name.as_str())).map(offer).collect()
}

pub(super) fn symbols(spot: &Spot<'_>, wanted: Wanted) -> Vec<Completion> {
    let model = spot.model;
    let parameters = spot.open_bodies().into_iter().flat_map(|opening| opening.tokens).filter(declares_parameter);
    let parameters = parameters.map(|parameter| format!("\\{}", parameter.text));
    let mut offers: Vec<_> =
        parameters.map(|it| Completion::word(spot, &it, CompletionKind::Symbol).detailed("parameter")).collect();
    if spot.typed().starts_with('\\') {
        return offers;
    }
    offers.extend(defines(spot));
    let is_wanted = |symbol: &&Symbol| match symbol.kind {
        // The assembler's own start with a dot.
        SymbolKind::Variable if symbol.definition.is_none() && symbol.name.starts_with('.') => {
            spot.typed().starts_with('.')
        }
        SymbolKind::Variable => matches!(wanted, Wanted::Any | Wanted::Variables),
        SymbolKind::Label => matches!(wanted, Wanted::Any | Wanted::Labels),
        SymbolKind::Common | SymbolKind::Descriptor | SymbolKind::Undefined => wanted == Wanted::Any,
    };
    let nearby = spot.excerpt.statements().directives().flat_map(|statement| statement.tokens);
    let nearby = nearby.filter(|token| matches!(token.role, Role::Label | Role::Assigned));
    let likeliest = indexes_of_same_file(spot).into_iter().chain(nearby);
    let symbols = likeliest.filter_map(|token| model.symbols().get(token.name())).chain(model.symbols().iter());
    let scope = scope_before(model, spot.position_of(spot.statement.start));
    offers.extend(narrowed(spot, symbols.filter(is_wanted).map(|symbol| &*symbol.name)).map(|name| {
        let detail = scope.value(name).known().map(|value| format!("= {}", markdown::number(value.into())));
        Completion { detail, ..Completion::word(spot, name, CompletionKind::Symbol) }
    }));
    offers
}

/// Inside `v[` or the like, the symbols that stand first in such brackets nearby.
fn indexes_of_same_file<'a>(spot: &Spot<'a>) -> Vec<Token<'a>> {
    let mut before = spot.statement.operands().rev().skip_while(|token| token.end() > spot.offset());
    let is_inside = before.find(|token| matches!(token.text, "[" | "]")).is_some_and(|token| token.text == "[");
    let Some(prefix) = before.next().filter(|_| is_inside) else { return Vec::new() };
    let tokens: Vec<_> = spot.excerpt.statements().flat_map(|statement| statement.tokens).collect();
    tokens.windows(3).filter(|it| it[0].text == prefix.text && it[1].text == "[").map(|it| it[2]).collect()
}

/// Whether a name holds the typed characters in order, case apart, as an editor's own filter asks.
pub fn matches_typed(name: &str, typed: &str) -> bool {
    let mut rest = name.chars();
    typed.chars().all(|wanted| rest.any(|found| found.eq_ignore_ascii_case(&wanted)))
}

fn narrowed<'a>(spot: &Spot<'_>, names: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let (typed, mut seen) = (spot.typed().to_owned(), FxHashSet::default());
    let is_plain = |name: &str| {
        name.bytes().all(crate::asm::is_word_byte) && !has_unknown(name) && !name.starts_with(char::is_numeric)
    };
    names.filter(move |name| matches_typed(name, &typed) && is_plain(name) && seen.insert(*name)).take(MOST_NAMES)
}
