//! Explains a directive, a kernarg load, a kernel's entry state, a symbol or a macro.

use crate::features::context::{Region, Role, Statement, Word, WrittenDescriptor, in_main};
use crate::features::markdown::{self, code, number, page};
use crate::features::{Hover, kernels, loads, occupancy};
use crate::model::descriptor::Settings;
use crate::model::expand::{Symbol, SymbolKind};
use crate::model::target::TargetId;
use crate::model::{Descriptor, Kernel};
use crate::text::UNKNOWN;
use crate::{FileId, Model};

const RULE: &str = "\n\n---\n\n";

pub(super) fn hover(model: &Model, region: Region, offset: usize) -> Option<Hover> {
    let statement = Statement::of(model.sources().line_at(FileId::MAIN, offset));
    let first = statement.head().or(statement.words.first().copied())?;
    let word = statement.word_at(offset);
    let is_in_statement = (first.start..=statement.end).contains(&offset);
    let of_word = word.and_then(|word| of_word(model, &statement, word));
    let of_statement = is_in_statement.then(|| of_statement(model, region, &statement, first)).flatten();
    let at = match word.filter(|word| of_word.is_some() || word.start == first.start) {
        Some(word) => word.range(),
        None => first.start..statement.end,
    };
    let parts: Vec<_> = of_word.into_iter().chain(of_statement).collect();
    (!parts.is_empty()).then(|| Hover { at: in_main(at), markdown: parts.join(RULE) })
}

/// A code object shows its descriptors in comments, so only the model can tell their parts.
pub(super) fn in_decoded_descriptor(model: &Model, descriptor: &Descriptor, offset: usize) -> Option<Hover> {
    let at = model.locate(descriptor.name_span);
    if at.touches(offset) {
        return Some(Hover { at, markdown: of_descriptor(model, descriptor) });
    }
    descriptor.settings.iter().find_map(|setting| {
        let at = Some(model.locate(setting.name_span.to(setting.value_span))).filter(|at| at.touches(offset))?;
        Some(Hover { at, markdown: markdown::directive(setting.directive()?, Some(&descriptor.resolved)) })
    })
}

fn of_statement(model: &Model, region: Region, statement: &Statement<'_>, first: Word<'_>) -> Option<String> {
    let value = |value: i64| format!("\n- Value: {}", number(value.into()));
    match region {
        Region::Descriptor(start) => {
            let (directive, written) = (amdhsa_schemas::directive(first.text)?, WrittenDescriptor::at(model, start));
            let value = written.value(first.text).map(value).unwrap_or_default();
            Some(markdown::directive(directive, Some(&written.settings())) + &value)
        }
        Region::KernelCode(_) => {
            let field = amdhsa_schemas::kernel_code_field(first.text)?;
            let evaluated = model.evaluate(statement.text(statement.operands_after(first)), first.start);
            Some(
                markdown::kernel_code_field(field, model.target().processor)
                    + &evaluated.map(value).unwrap_or_default(),
            )
        }
        _ if first.text.starts_with("s_load_") => loads::explain(model, statement.line),
        _ => amdhsa_schemas::top_level_directive(first.text).map(markdown::top_level),
    }
}

fn of_word(model: &Model, statement: &Statement<'_>, word: Word<'_>) -> Option<String> {
    if statement.has_head(".amdhsa_kernel") {
        let written = WrittenDescriptor::at(model, statement.line.start);
        let kernel = written.read.and_then(|descriptor| kernels::of_descriptor(model, descriptor));
        return Some(entry_state(written.read.map(|it| &*it.name), &written.settings(), kernel.as_ref()));
    }
    model.is_relevant().then_some(())?;
    match word.role {
        Role::Head | Role::MacroName => {
            let definition = kernels::macro_named(model, word.text, word.start)?;
            let at = model.locate(definition.name_span);
            let line = Statement::of(model.sources().line_at(at.file, at.start));
            Some(format!("**{}** · macro", code(line.text(at.start..line.end))))
        }
        Role::Label | Role::Assigned | Role::Operand => {
            let processor = || TargetId::parse(word.text)?.target().processor.map(markdown::processor);

            let kernel = kernels::descriptor_named(model, word.text).map(|it| of_descriptor(model, it));
            kernel.or_else(processor).or_else(|| symbol(model, statement, word))
        }
        Role::Parameter | Role::Other => None,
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

fn symbol(model: &Model, statement: &Statement<'_>, word: Word<'_>) -> Option<String> {
    let symbol = model.symbols().get(word.text);
    let heading = |kind: &str| format!("**{}** · {kind}", code(word.text));
    let value = |offset: usize| model.evaluate(word.text, offset).map(|value| number(value.into()));
    let (end, before) = (model.sources().len(FileId::MAIN), statement.line.start.saturating_sub(1));
    let shown = |value: String, when: &str| format!("**{}** = {value}{when}", code(word.text));
    let Some(symbol) = symbol else {
        return value(before).filter(|_| word.text.starts_with('.')).map(|value| shown(value, ""));
    };
    Some(match symbol.kind {
        SymbolKind::Variable if kernels::is_in_macro(model, word.start) && !symbol.is_constant() => {
            let last = value(end).map(|value| format!(" At the end of the file it is {value}."));
            format!("{}\n\nIts value here depends on the call.{}", heading("symbol"), last.unwrap_or_default())
        }
        SymbolKind::Variable => {
            let here = value(if word.role == Role::Assigned { word.start } else { before });
            let origin =
                if symbol.definition.is_none() && !word.text.starts_with('.') { ", from `--defsym`" } else { "" };
            let later = || value(end).filter(|_| symbol.is_constant()).map(|value| shown(value, ""));
            let unknown = || format!("{}\n\nIts value here cannot be known from this file.", heading("symbol"));
            here.map(|value| shown(value, origin)).or_else(later).unwrap_or_else(unknown)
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
