//! Explains a directive, a kernarg load, a kernel's entry state, a symbol or a macro.

use crate::FileId;
use crate::Model;
use crate::asm::{BlockKind, Role, Token};
use crate::features::context::{Excerpt, Spot, WrittenDescriptor, start_of, touches};
use crate::features::markdown::{self, code, number, page};
use crate::features::{Hover, kernels, loads, occupancy};
use crate::model::descriptor::Settings;
use crate::model::expand::{Symbol, SymbolKind};
use crate::model::target::TargetId;
use crate::model::{Descriptor, Kernel};
use crate::text::{Position, UNKNOWN};

const RULE: &str = "\n\n---\n\n";

pub(super) fn hover(spot: &Spot<'_>) -> Option<Hover> {
    let (statement, word) = (&spot.statement, spot.word());
    let first = statement.head().or(statement.code().next())?;
    let whole = first.start..statement.operand_range().end;
    let is_in_statement = (whole.start..=whole.end).contains(&spot.offset());
    let of_word = word.and_then(|word| of_word(spot, word));
    let of_statement = is_in_statement.then(|| of_statement(spot, first)).flatten();
    let at = word.filter(|word| of_word.is_some() || *word == first).map_or(whole, |word| word.name_range());
    let parts: Vec<_> = of_word.into_iter().chain(of_statement).collect();
    (!parts.is_empty()).then(|| Hover { at: spot.locate(at), markdown: parts.join(RULE) })
}

/// A code object shows its descriptors in comments, so only the model can tell their parts.
pub(super) fn in_decoded_descriptor(model: &Model, descriptor: &Descriptor, cursor: Position) -> Option<Hover> {
    let at = model.locate(descriptor.name_span);
    if touches(at, cursor) {
        return Some(Hover { at, markdown: of_descriptor(model, descriptor) });
    }
    descriptor.settings.iter().find_map(|setting| {
        let at = Some(model.locate(setting.name_span.to(setting.value_span))).filter(|at| touches(*at, cursor))?;
        Some(Hover { at, markdown: markdown::directive(setting.directive()?, Some(&descriptor.resolved)) })
    })
}

fn of_statement(spot: &Spot<'_>, first: Token<'_>) -> Option<String> {
    let (model, statement) = (spot.model, &spot.statement);
    let value =
        |value: Option<i64>| value.map(|value| format!("\n- Value: {}", number(value.into()))).unwrap_or_default();
    match statement.block {
        Some(BlockKind::Descriptor) => {
            let (directive, written) = (amdhsa_schemas::directive(first.text)?, WrittenDescriptor::at(spot));
            Some(markdown::directive(directive, Some(&written.settings())) + &value(written.value(first.text)))
        }
        Some(BlockKind::KernelCode) => {
            let field = amdhsa_schemas::kernel_code_field(first.text)?;
            let evaluated =
                model.evaluate(statement.slice(statement.value_after(first)), spot.position_of(first.start));
            Some(markdown::kernel_code_field(field, model.target().processor) + &value(evaluated))
        }
        _ if first.text.starts_with("s_load_") => loads::explain(model, spot.locate(first.range())),
        _ => amdhsa_schemas::top_level_directive(first.text).map(markdown::top_level),
    }
}

fn of_word(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let model = spot.model;
    if spot.statement.is(".amdhsa_kernel") {
        let written = WrittenDescriptor::at(spot);
        let kernel = written.read.and_then(|descriptor| kernels::of_descriptor(model, descriptor));
        return Some(entry_state(written.read.map(|it| &*it.name), &written.settings(), kernel.as_ref()));
    }
    match word.role {
        _ if !model.is_relevant() => None,
        Role::Directive | Role::Mnemonic | Role::MacroName => {
            let at = model.locate(kernels::macro_named(model, word.text, spot.position)?.name_span);
            let excerpt = Excerpt::covering(model, at);
            let definition = excerpt.spot(start_of(at)).statement;
            Some(format!("**{}** · macro", code(definition.slice(definition.operand_range()))))
        }
        Role::String => TargetId::parse(word.name())?.target().processor.map(markdown::processor),
        Role::Label | Role::Assigned | Role::Symbol => {
            let kernel = kernels::descriptor_named(model, word.name()).map(|it| of_descriptor(model, it));
            kernel.or_else(|| symbol(spot, word))
        }
        _ => None,
    }
}

fn of_descriptor(model: &Model, descriptor: &Descriptor) -> String {
    entry_state(Some(&descriptor.name), &descriptor.resolved, kernels::of_descriptor(model, descriptor).as_ref())
}

fn entry_state(name: Option<&str>, settings: &Settings, kernel: Option<&Kernel<'_>>) -> String {
    let heading = match name.filter(|name| !name.contains(UNKNOWN)) {
        Some(name) => format!("**{}** · kernel", code(name)),
        None => "**Kernel**".to_owned(),
    };
    let registers = settings.entry_registers().into_iter().map(|entry| {
        let preloaded = entry.preloaded.zip(kernel).map(|(bytes, kernel)| {
            let names = loads::arguments_in(kernel, bytes.start.into()..bytes.end.into());
            format!(": {}", names.map(|(argument, _)| code(&loads::name_of(argument))).collect::<Vec<_>>().join(", "))
        });
        Some(format!(
            "`{}` {}{}",
            entry.register,
            entry.holds,
            preloaded.unwrap_or_default().trim_end_matches([':', ' '])
        ))
    });
    let occupancy = kernel.and_then(occupancy::summary).map(|summary| format!("\n\n{summary}"));
    page(&heading, "At entry:", registers) + &occupancy.unwrap_or_default()
}

fn symbol(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let (model, name) = (spot.model, word.name());
    let symbol = model.symbols().get(name);
    let heading = |kind: &str| format!("**{}** · {kind}", code(name));
    let value = |position: Position| model.evaluate(word.text, position).map(|value| number(value.into()));
    let end = Position::in_main(model.sources().len(FileId::MAIN));
    let before = spot.position_of(spot.statement.start.saturating_sub(1));
    let shown = |value: String, when: &str| format!("**{}** = {value}{when}", code(name));
    let Some(symbol) = symbol else {
        return value(before).filter(|_| word.text.starts_with('.')).map(|value| shown(value, ""));
    };
    Some(match symbol.kind {
        SymbolKind::Variable if kernels::is_in_macro(model, spot.position) && !symbol.is_constant() => {
            let last = value(end).map(|value| format!(" At the end of the file it is {value}."));
            format!("{}\n\nIts value here depends on the call.{}", heading("symbol"), last.unwrap_or_default())
        }
        SymbolKind::Variable => {
            let here = value(if word.role == Role::Assigned { spot.position_of(word.start) } else { before });
            let is_given = symbol.definition.is_none() && !word.text.starts_with('.');
            let source = is_given.then(|| model.options().origins.name(&format!("defsyms.{}", symbol.name)));
            let origin = source.map(|source| format!(", from {source}")).unwrap_or_default();
            let later = || value(end).filter(|_| symbol.is_constant()).map(|value| shown(value, ""));
            let unknown = || format!("{}\n\nIts value here cannot be known from this file.", heading("symbol"));
            here.map(|value| shown(value, &origin)).or_else(later).unwrap_or_else(unknown)
        }
        SymbolKind::Label | SymbolKind::Common => {
            page(&heading(describe(symbol)), "", [symbol.size.map(|size| format!("Size: {size} bytes"))])
        }
        SymbolKind::Undefined | SymbolKind::Descriptor => return None,
    })
}

fn describe(symbol: &Symbol) -> &'static str {
    match (symbol.is_function, symbol.is_local()) {
        (true, true) => "local function",
        (true, false) => "global function",
        (false, true) => "local label",
        (false, false) => "global symbol",
    }
}
