//! Adds generated text to an open file. Every edit is to the main file.

use amdhsa_schemas::Format;

use super::entry::KernelEntry;
use super::host_struct::HostStruct;
use super::kernel::NewKernel;
use super::signature::Signature;
use super::{descriptor, entry};
use crate::diagnostic::{TextEdit, quoted};
use crate::edit::Editor;
use crate::model::target::Target;
use crate::model::{Block, Descriptor, Kernel};
use crate::text::{ExpansionKind, Span, UNKNOWN, has_unknown};
use crate::yaml::{Dialect, Kind, NewValue, Style};
use crate::{FileId, Language, Model};

/// Adds a kernel after the others, and its entry to the block at `offset` or else to the last one.
pub fn new_kernel(
    model: &Model,
    offset: usize,
    signature: &Signature,
    mcpu: Option<&str>,
) -> Result<Vec<TextEdit>, String> {
    let name = &signature.name;
    if model.symbols().get(name).is_some_and(|it| it.is_defined()) || !model.links().kernels_named(name).is_empty() {
        return Err(format!("{} is already defined in this file", quoted(name)));
    }
    let target = match (model.target(), Target::resolve(mcpu, &model.options().mattr, None)) {
        (own, chosen) if own.processor.is_none() => chosen,
        (own, chosen) if chosen.processor.is_none() || chosen.processor == own.processor => own,
        (own, _) => return Err(format!("this file is for {}", own.name().unwrap_or_default())),
    };
    let kernel = NewKernel::new(signature, target, model.options().llvm_version())?;
    let (editor, is_assembly) = (Editor::new(model), model.language().is_assembly());
    if model.is_bare_code() {
        return Ok(vec![editor.add_lines_at_end(&kernel.file())]);
    }
    let (code, entry) = kernel.parts();
    let usable = || plain_blocks(model).filter(|block| block.condition.is_certain());
    let Some(block) = usable().find(|block| model.locate(block.span).touches(offset)).or_else(|| usable().next())
    else {
        let block = entry::block(&entry, &target, metadata_version(model, &target));
        let text = Some(format!("{code}\n{block}")).filter(|_| is_assembly);
        return Ok(vec![editor.add_lines_at_end(&text.ok_or("this file has no list of kernels to add to")?)]);
    };
    let addition = append_entry(model, block, &entry).ok_or(match model.language() {
        Language::Json => "a kernel can be added to assembly or YAML, not to JSON",
        _ => "`amdhsa.kernels` is missing or cannot be read; mend the metadata first",
    })?;
    let addition = editor.located(addition);
    Ok(match block.begin {
        None => vec![addition],
        Some(begin) if is_last(model, block) => {
            vec![editor.located(editor.add_lines_above(begin, &format!("{code}\n"))), addition]
        }
        Some(_) => vec![addition, editor.add_lines_at_end(&code)],
    })
}

pub fn entry_for_descriptor(model: &Model, descriptor: &Descriptor) -> Option<Vec<TextEdit>> {
    Some(vec![Editor::new(model).located(entry_insertion(model, descriptor)?)])
}

/// Adds an entry that agrees with a descriptor, in a new block if none can take it.
pub fn entry_insertion(model: &Model, descriptor: &Descriptor) -> Option<TextEdit<Span>> {
    if !model.language().is_assembly() || has_unknown(&descriptor.name) || descriptor.condition.is_uncalled() {
        return None;
    }
    let entry = descriptor::entry_of(descriptor);
    let goes_along = |block: &&Block| block.condition.coexists_with(&descriptor.condition);
    match plain_blocks(model).find(goes_along) {
        Some(block) => append_entry(model, block, &entry),
        None => {
            let target = model.target();
            let block = entry::block(&entry, &target, metadata_version(model, &target));
            let is_repeated =
                model.sources().expansions(descriptor.span).any(|it| it.kind == ExpansionKind::Repetition);
            let end = descriptor.end.filter(|_| !is_repeated)?;
            let outermost = model.sources().expansions(end).last().map_or(end, |expansion| expansion.call);
            Some(Editor::new(model).add_lines_below(outermost, &format!("\n{block}")))
        }
    }
}

pub fn descriptor_for_entry(model: &Model, kernel: &Kernel<'_>) -> Option<Vec<TextEdit>> {
    Some(vec![Editor::new(model).located(descriptor_insertion(kernel)?)])
}

/// Adds a descriptor that agrees with an entry, above the entry's block.
pub fn descriptor_insertion(kernel: &Kernel<'_>) -> Option<TextEdit<Span>> {
    let begin = kernel.block.begin.filter(|begin| !begin.is_expanded() && !kernel.is_v2())?;
    let symbol = kernel.text(".symbol").and_then(|symbol| symbol.value.strip_suffix(".kd"));
    let name = symbol_text(symbol.or(kernel.name())?)?;
    let text = descriptor::text(&name, &descriptor::directives_of(kernel));
    let lines = match is_last(kernel.model, kernel.block) {
        true => format!("{text}\n"),
        false => format!(".pushsection {text}.popsection\n\n"),
    };
    Some(Editor::new(kernel.model).add_lines_above(begin, &lines))
}

/// Puts the host's struct in a comment above the kernel's block, from where it can be copied.
pub fn host_struct_comment(model: &Model, kernel: &Kernel<'_>) -> Option<Vec<TextEdit>> {
    let text = HostStruct::of(kernel).ok().filter(|_| !kernel.block.span.is_expanded())?.alone();
    let editor = Editor::new(model);
    let edit = match model.language() {
        Language::Yaml => {
            let lines: String = text.lines().map(|line| format!("# {line}").trim_end().to_owned() + "\n").collect();
            editor.add_lines_above(kernel.block.span, &lines)
        }
        _ => editor.add_lines_above(kernel.block.begin?, &format!("/*\n{text}*/\n")),
    };
    Some(vec![editor.located(edit)])
}

/// The V3+ blocks that are written out in the main file, the last first.
fn plain_blocks(model: &Model) -> impl Iterator<Item = &Block> {
    model.blocks().iter().rev().filter(|block| block.format == Format::V3 && !block.span.is_expanded())
}

/// Adds an entry after the last of a block's kernels.
fn append_entry(model: &Model, block: &Block, entry: &KernelEntry) -> Option<TextEdit<Span>> {
    let root = block.root().filter(|_| !block.has_unread_text() && model.language() != Language::Json)?;
    let (editor, kernels) = (Editor::new(model), root.entry(block.kernels_key()?)?);
    if root.style() == Style::Block && kernels.value.kind() == Kind::Empty {
        let indent = editor.indent_at(model.locate(kernels.key.span())).unwrap_or_default();
        let list = NewValue::list([entry.value()]).block(Dialect::V3, NewValue::LEVELS_BY_HAND - 1);
        let lines: String = list.lines().map(|line| format!("{indent}  {line}\n")).collect();
        return Some(editor.add_lines_below(kernels.key.span(), &lines));
    }
    editor.add_items(kernels, None, &[entry.value()])
}

/// Whether only blank lines follow, so that text above the block may leave another section open.
fn is_last(model: &Model, block: &Block) -> bool {
    let mut following = model.sources().lines_down(FileId::MAIN, model.locate(block.span).end).skip(1);
    following.all(|line| line.text.trim().is_empty())
}

/// The minor version for a new block. The runtime drops a block whose version differs from the first's.
fn metadata_version(model: &Model, target: &Target) -> i128 {
    let existing = model.blocks().iter().find_map(|block| Some(block.version()?.1));
    // Version 1.0 is the one that needs no target.
    let chosen = target.processor.map_or(0, |_| entry::minor_version(model.code_object_version().unwrap_or(5)));
    existing.unwrap_or(chosen)
}

/// A symbol as the assembler reads it. `None` if no spelling gives it.
fn symbol_text(name: &str) -> Option<String> {
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_.$".contains(character);
    if name.chars().all(is_plain) && name.starts_with(|first: char| !first.is_ascii_digit()) {
        return Some(name.to_owned());
    }
    let is_quotable = |character: char| !character.is_control() && !['"', '\\', UNKNOWN].contains(&character);
    (!name.is_empty() && name.chars().all(is_quotable)).then(|| format!("\"{name}\""))
}
