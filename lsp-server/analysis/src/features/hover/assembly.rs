//! Explains a directive, a kernarg load, or a kernel's entry state, and gathers the other parts of a hover in assembly.

use super::{instructions, symbols};
use crate::Model;
use crate::asm::{BlockKind, Role, Token};
use crate::features::context::{Spot, WrittenDescriptor};
use crate::features::markdown::{self, code, number, page};
use crate::features::{Hover, flow, kernels, loads, occupancy, words};
use crate::model::descriptor::Settings;
use crate::model::listing::stores_words;
use crate::model::target::TargetId;
use crate::model::{Descriptor, Kernel};
use crate::text::has_unknown;

const RULE: &str = "\n\n---\n\n";

pub(super) fn hover(spot: &Spot<'_>) -> Option<Hover> {
    let (statement, word) = (&spot.statement, spot.word());
    let first = statement.head().or(statement.code().next())?;
    let whole = first.start..statement.operand_range().end;
    let is_in_statement = (whole.start..=whole.end).contains(&spot.offset());
    let of_word = word.and_then(|word| of_word(spot, word));
    let of_statement = is_in_statement.then(|| of_statement(spot, first)).flatten();
    let (operand, of_registers) = spot.model.is_relevant().then(|| instructions::of_registers(spot)).flatten().unzip();
    let at = word.filter(|word| of_word.is_some() || *word == first).map(|word| word.name_range());
    let at = at.or(operand).unwrap_or(whole);
    let mut parts: Vec<_> = [of_registers, of_word, of_statement].into_iter().flatten().collect();
    parts.dedup();
    // What this very load or wait does says more than what any does.
    if word == Some(first) && first.role == Role::Mnemonic {
        parts.reverse();
    }
    (!parts.is_empty()).then(|| Hover { at: spot.locate(at), markdown: parts.join(RULE) })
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
        _ if stores_words(first.text) => words::explain(model, spot.position),
        _ if first.text.starts_with("s_load_") => loads::explain(model, spot.locate(first.range())),
        _ if first.text.to_ascii_lowercase().starts_with("s_wait") => {
            flow::explain_wait(model, spot.position_of(first.start))
        }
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
    if !model.is_relevant() {
        return None;
    }
    symbols::of_define(spot, word).or_else(|| by_role(spot, word))
}

fn by_role(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let model = spot.model;
    match word.role {
        Role::Directive | Role::Mnemonic | Role::MacroName => symbols::of_macro(spot, word)
            .or_else(|| instructions::of_word(spot, word))
            .or_else(|| of_generic(spot, word)),
        Role::Parameter => symbols::of_parameter(spot, word),
        Role::Keyword | Role::Function => instructions::of_word(spot, word),
        Role::String => TargetId::parse(word.name())?.target().processor.map(markdown::processor),
        Role::Label | Role::Assigned | Role::Symbol => {
            let kernel = kernels::descriptor_named(model, word.name()).map(|it| of_descriptor(model, it));
            kernel
                .or_else(|| symbols::of_symbol(spot, word))
                .or_else(|| instructions::of_word(spot, word))
                .or_else(|| symbols::of_unset(spot, word))
        }
        _ => None,
    }
}

fn of_generic(spot: &Spot<'_>, word: Token<'_>) -> Option<String> {
    let directive =
        amdhsa_schemas::generic::generic_directive(word.text).filter(|directive| !directive.doc.is_empty())?;
    let expansion = directive.action.opens_repetition().then(|| symbols::expansion(spot)).flatten();
    let parts = [markdown::generic(&word.text.to_ascii_lowercase(), directive)].into_iter().chain(expansion);
    Some(parts.collect::<Vec<_>>().join("\n\n"))
}

fn of_descriptor(model: &Model, descriptor: &Descriptor) -> String {
    entry_state(Some(&descriptor.name), &descriptor.resolved, kernels::of_descriptor(model, descriptor).as_ref())
}

fn entry_state(name: Option<&str>, settings: &Settings, kernel: Option<&Kernel<'_>>) -> String {
    let heading = match name.filter(|name| !has_unknown(name)) {
        Some(name) => format!("**{}** · kernel", code(crate::demangle(name).as_deref().unwrap_or(name))),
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
