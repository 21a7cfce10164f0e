//! Explains a symbol by its value where it stands, a macro by what it expands to, and a macro's parameter.

use crate::asm::expression::Scope;
use crate::asm::{Construct, Nesting, Role, Statements, Token};
use crate::features::context::{Excerpt, MOST_ENCOUNTERS, NEARBY_BYTES, Spot, around, declares_parameter, is_in_macro};
use crate::features::kernels;
use crate::features::markdown::{code, code_block, number, page};
use crate::features::symbols::range_of;
use crate::model::expand::{Definition, Symbol, SymbolKind};
use crate::text::UNKNOWN;
use crate::{FileId, Language, Position};

const MOST_EXPANDED_LINES: usize = 40;
const MOST_COMMENT_LINES: usize = 16;

pub(super) fn of_symbol(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let (model, name) = (spot.model, word.name());
    let heading = |kind: &str| format!("**{}** · {kind}", code(name));
    let value = |position: Position| model.evaluate(word.text, position).map(|value| number(value.into()));
    let shown = |value: String| format!("**{}** = {value}", code(name));
    let before = spot.position_of(spot.statement.start.saturating_sub(1));
    let Some(symbol) = model.symbols().get(name) else {
        return value(before).filter(|_| name.starts_with('.')).map(shown);
    };
    match symbol.kind {
        SymbolKind::Variable => {}
        SymbolKind::Label | SymbolKind::Common => {
            return Some(page(&heading(describe(symbol)), "", [symbol.size.map(|size| format!("Size: {size} bytes"))]));
        }
        SymbolKind::Undefined | SymbolKind::Descriptor => return None,
    }
    let at_end = || value(Position::in_main(model.sources().len(FileId::MAIN)));
    if symbol.is_constant()
        && let Some(value) = at_end()
    {
        let is_given = symbol.definition.is_none() && !name.starts_with('.');
        let source = is_given.then(|| model.options().origins.name(&format!("defsyms.{name}")));
        return Some(shown(value) + &source.map(|source| format!(", from {source}")).unwrap_or_default());
    }
    let values = values_met(spot, word, symbol);
    let unknown = |why: &str| format!("{}\n\nIts value here {why}.", heading("symbol"));
    Some(match range_of(values.iter().copied()) {
        Some(range) if range.start() == range.end() => shown(number((*range.start()).into())),
        Some(range) => {
            let times = if values.len() == MOST_ENCOUNTERS { "first " } else { "" };
            let range = shown(format!("{} to {}", range.start(), range.end()));
            format!("{range}\n\nOver the {times}{} times that the assembler reads this line.", values.len())
        }
        None if values.is_empty() && is_in_macro(model, spot.position) => unknown("depends on the call"),
        None if values.is_empty() && is_in_repetition(spot) => unknown("depends on the round"),
        None => {
            let here = value(if word.role == Role::Assigned { spot.position_of(word.start) } else { before });
            here.filter(|_| values.is_empty()).map_or_else(|| unknown("cannot be known from this file"), shown)
        }
    })
}

pub(super) fn of_unset(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let (model, name) = (spot.model, word.name());
    let is_unset = model.symbols().get(name).is_none_or(|symbol| symbol.kind == SymbolKind::Undefined);
    // Elsewhere it may be a register, a macro's text, or a symbol to link.
    let needs_value =
        matches!(spot.statement.nesting(), Some(Nesting::Opens(Construct::Condition) | Nesting::Continues(_)))
            || spot.statement.with_role(Role::Assigned).next().is_some()
            || spot.statement.block.is_some();
    (is_unset && needs_value && word.role == Role::Symbol).then(|| {
        let source = model.options().origins.name("defsyms");
        format!("**{}** · symbol\n\nNo line that the assembler reads sets it. If your build does, give its value with {source}.", code(name))
    })
}

/// Its value each time that the assembler meets this instruction, data or assignment.
fn values_met(spot: &Spot<'_>, word: Token<'_>, symbol: &Symbol) -> Vec<Option<i64>> {
    let (model, statement) = (spot.model, &spot.statement);
    let is_here = |definition: &Definition| {
        let calls = model.sources().expansions(definition.at).map(|it| it.call);
        calls
            .chain([definition.at])
            .any(|span| spot.locate(statement.start..statement.end() - 1).holds(model.locate(span).start_position()))
    };
    let assigned = statement.with_role(Role::Assigned).next();
    let set_here: Vec<_> = symbol.definitions().filter(is_here).take(MOST_ENCOUNTERS).map(|it| it.value).collect();
    match assigned.filter(|assigned| *assigned != word).and_then(|assigned| model.symbols().get(assigned.name())) {
        _ if !model.is_current() => Vec::new(),
        Some(target) => {
            let all: Vec<_> = symbol.definitions().collect();
            let before = |set: Definition| all.get(all.partition_point(|it| it.time < set.time).checked_sub(1)?)?.value;
            target.definitions().filter(is_here).take(MOST_ENCOUNTERS).map(before).collect()
        }
        None if !set_here.is_empty() && statement.nesting().is_none() => set_here,
        None => {
            let met = model.encounters(spot.position_of(word.start)).take(MOST_ENCOUNTERS);
            met.map(|met| model.symbols().at(met.run.time).value(word.name()).known()).collect()
        }
    }
}

fn is_in_repetition(spot: &Spot<'_>) -> bool {
    spot.open_bodies().iter().any(|opening| opening.nesting() == Some(Nesting::Opens(Construct::Repetition)))
}

fn describe(symbol: &Symbol) -> &'static str {
    match (symbol.is_function, symbol.is_local()) {
        (true, true) => "local function",
        (true, false) => "global function",
        (false, true) => "local label",
        (false, false) => "global symbol",
    }
}

pub(super) fn of_macro(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let at = spot.model.locate(kernels::macro_named(spot.model, word.text, spot.position)?.name_span);
    let excerpt = Excerpt::covering(spot.model, at);
    let definition = excerpt.spot(at.start_position()).statement;
    let heading = format!("**{}** · macro", code(definition.slice(definition.operand_range())));
    let expansion = if word.role == Role::MacroName { None } else { expansion(spot) };
    let parts: Vec<_> = comment_above(&excerpt, definition.start).into_iter().chain(expansion).collect();
    Some(page(&heading, &parts.join("\n\n"), []))
}

pub(super) fn of_parameter(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let excerpt = Excerpt::covering(spot.model, around(spot.model, spot.position, NEARBY_BYTES));
    let (opening, name) = excerpt.spot(spot.position).declaration_of(word)?;
    let owner = match opening.with_role(Role::MacroName).next() {
        Some(owner) => format!("the macro {}", code(owner.text)),
        None => code(opening.slice(opening.head()?.start..opening.operand_range().end)),
    };
    let rest = opening.operands().filter(|it| it.start > name.start && opening.is(".macro"));
    let rest: Vec<_> = rest.take_while(|it| !declares_parameter(it)).collect();
    let qualifier = match rest.get(1).filter(|_| rest.first().is_some_and(|it| it.text == ":")).map(|it| it.text) {
        Some("req") => Some("Required".to_owned()),
        Some("vararg") => Some("Takes all the remaining arguments".to_owned()),
        _ => None,
    };
    let value: Vec<_> = rest.iter().skip_while(|it| it.text != "=").skip(1).filter(|it| it.text != ",").collect();
    let default = value.first().zip(value.last()).map(|(first, last)| opening.slice(first.start..last.end()));
    let default = default.map(|default| format!("Default: {}", code(default)));
    Some(page(&format!("**{}** · parameter of {owner}", code(name.text)), "", [qualifier, default]))
}

fn comment_above(excerpt: &Excerpt<'_>, start: usize) -> Option<String> {
    let mut lines = Vec::new();
    for statement in excerpt.statements().take_while(|statement| statement.start < start) {
        match statement.code().next().is_none() && statement.with_role(Role::Comment).next().is_some() {
            true => lines.extend(statement.text.trim().lines().map(str::to_owned)),
            false => lines.clear(),
        }
    }
    // A longer one is most likely the file's licence.
    (1..=MOST_COMMENT_LINES).contains(&lines.len()).then(|| code_block(&lines))
}

pub(super) fn of_define(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let (model, name) = (spot.model, word.text);
    let defines = spot.defines_named(name);
    let Some(define) = defines.last() else {
        let given = model.options().defines.iter().rfind(|(defined, _)| defined == name);
        let (_, text) = given.filter(|_| model.language() == Language::PreprocessedAssembly)?;
        let source = model.options().origins.name(&format!("defines.{name}"));
        return Some(format!("**{}** = {}, from {source}", code(name), code(text)));
    };
    let lines: Vec<_> =
        defines.iter().flat_map(|it| it.text.lines()).take(MOST_EXPANDED_LINES).map(str::to_owned).collect();
    let expansion = (defines.len() > 1 || !define.parameters.is_empty()).then(|| expansion(spot)).flatten();
    let parts: Vec<_> = [code_block(&lines)].into_iter().chain(expansion).collect();
    Some(page(&format!("**{}** · macro of the preprocessor", code(&define.heading)), &parts.join("\n\n"), []))
}

/// What the call or the repetition at the cursor leads to.
pub(super) fn expansion(spot: &Spot<'_>) -> Option<String> {
    let trace = spot.model.is_current().then(|| spot.model.expansion_at(spot.position))?;
    let statements = trace.iter().flat_map(|traced| Statements::new(traced.statement.text()));
    let mut lines = statements.filter_map(|statement| {
        let written = statement.code().next()?.start..statement.operand_range().end;
        Some(statement.slice(written).replace(UNKNOWN, "…"))
    });
    let shown: Vec<_> = lines.by_ref().take(MOST_EXPANDED_LINES).collect();
    let rest = if lines.next().is_some() { "\n\nOnly the first lines are shown." } else { "" };
    (!shown.is_empty()).then(|| format!("Expands to:\n\n{}{rest}", code_block(&shown)))
}
