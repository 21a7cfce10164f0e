//! Renames a kernel, a symbol or a macro, or says where that would change more than the name.

use amdhsa_schemas::Format;

use super::name::{ENDINGS, Name, NameKind, Occurrence};
use super::{built, unchanged};
use crate::asm::{Role, is_word_byte};
use crate::diagnostic::quoted;
use crate::features::context::{Excerpt, Mention, instruction_named, mentions, register_named, whole_files};
use crate::features::kernels::{self, line_name};
use crate::proof::{Comparison, Difference};
use crate::text::{Position, Span};
use crate::yaml::string;
use crate::{Language, Location, Model, TextEdit};

/// Where the name at the cursor lies, if it can be renamed.
pub fn prepare_rename(model: &Model, cursor: Position) -> Result<Location, String> {
    let (name, occurrences) = find(model, cursor)?;
    // A refusal that holds for any new name should come before one is typed.
    proved_edits(model, &name, &occurrences, &format!("{}_under_another_name", name.stem))?;
    Ok(name.at)
}

pub fn rename(model: &Model, cursor: Position, new_name: &str) -> Result<Vec<TextEdit>, String> {
    let (name, occurrences) = find(model, cursor)?;
    if new_name == name.stem {
        return Ok(Vec::new());
    }
    check_spelling(model, &name, new_name)?;
    check_is_free(model, new_name)?;
    proved_edits(model, &name, &occurrences, new_name)
}

fn proved_edits(
    model: &Model,
    name: &Name,
    occurrences: &[Occurrence],
    new_name: &str,
) -> Result<Vec<TextEdit>, String> {
    let needs_tag = string(new_name).starts_with('!') && model.language() != Language::Json;
    if needs_tag && name.kind != NameKind::Macro && entry_names(model, &name.stem).any(|span| span.substituted) {
        return Err(format!(
            "a macro puts this name in the metadata, where {} would not be a string",
            quoted(new_name)
        ));
    }
    let edit = |occurrence: &Occurrence| match &occurrence.value {
        Some((value, Format::V3)) if needs_tag && !value.is_tagged && value.text == name.stem => {
            TextEdit { at: value.at, text: string(new_name).into_owned() }
        }
        _ => TextEdit { at: occurrence.reference.at, text: new_name.to_owned() },
    };
    let edits: Vec<_> = occurrences.iter().map(edit).collect();
    let comparison = Comparison::new(model, &edits).ok_or("the places of this name overlap")?;
    let is_replaced = occurrences.iter().any(|occurrence| occurrence.is_replaced);
    // The files of the comparison are numbered as they are read, so its own model names the places.
    let read = &comparison.before.model;
    unchanged::check(&comparison, name, new_name, is_replaced).map_err(|it| refusal(read, &name.stem, it))?;
    match built::unseen_builder(&comparison.before, &name.stem) {
        Some(at) => Err(format!(
            "a macro may build the name {} from parts on {}, so it must be renamed by hand",
            quoted(&name.stem),
            line_name(read, at)
        )),
        None => Ok(edits),
    }
}

fn refusal(model: &Model, name: &str, Difference { at, call }: Difference) -> String {
    let (name, place, excerpt) = (quoted(name), line_name(model, at), Excerpt::around(model, at.start_position()));
    let function =
        || excerpt.spot(at.start_position()).statement.with_role(Role::Function).next().map(|it| quoted(it.text));
    let called = call.map(|call| format!("{} on {}", quoted(&model.sources().slice(call)), line_name(model, call)));
    match called.or_else(|| function().filter(|_| model.language() == Language::PreprocessedAssembly)) {
        Some(called) => {
            format!("the macro {called} builds a name from parts, on {place}, so {name} must be renamed by hand")
        }
        None => format!("renaming {name} would change what the assembler reads on {place}, so it must be done by hand"),
    }
}

fn find(model: &Model, cursor: Position) -> Result<(Name, Vec<Occurrence>), String> {
    let nothing = || "there is no kernel, label, symbol or macro here to rename".to_owned();
    let is_source = model.language() != Language::CodeObject;
    let excerpt = Excerpt::around(model, cursor);
    let name = Name::at(&excerpt.spot(cursor)).filter(|_| is_source).ok_or_else(nothing)?;
    let occurrences = name.occurrences(model, whole_files(model));
    occurrences.iter().find(|it| it.reference.at == name.at).ok_or_else(nothing)?;
    let symbol = model.symbols().get(&name.stem).filter(|_| name.kind != NameKind::Macro);
    let is_given = symbol.is_some_and(|symbol| symbol.is_defined() && symbol.definition.is_none());
    let is_defined = occurrences.iter().any(|it| it.reference.is_definition || it.value.is_some())
        || symbol.is_some_and(|symbol| symbol.is_defined())
        || kernels::descriptor_named(model, &name.stem).is_some();
    if is_given || !is_defined {
        return Err(format!("{} is defined outside this file and its includes", quoted(&name.stem)));
    }
    Ok((name, occurrences))
}

/// Where the `.name` of each entry that has this name is written.
fn entry_names<'a>(model: &'a Model, name: &str) -> impl Iterator<Item = Span> + use<'a> {
    let kernels = model.links().kernels_named(name).iter().filter_map(|index| model.kernel(*index));
    kernels.filter_map(|kernel| Some(kernel.entry(".name")?.value.written_span()))
}

fn check_spelling(model: &Model, name: &Name, new_name: &str) -> Result<(), String> {
    let symbol = model.symbols().get(&name.stem).filter(|_| name.kind != NameKind::Macro);
    let is_exported = symbol.is_some_and(|it| !it.is_local()) || entry_names(model, &name.stem).next().is_some();
    let may_have_dot =
        name.kind == NameKind::Macro && name.stem.starts_with('.') || new_name.starts_with(".L") && !is_exported;
    let has_good_start = new_name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        || (may_have_dot && new_name.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphabetic)));
    let fault = if !has_good_start || !new_name.is_ascii() || !new_name.bytes().all(is_word_byte) {
        "is not a name: start with a letter or `_`, and go on with letters, digits, `_`, `.` and `$`"
    } else if register_named(new_name).is_some() {
        "is a register"
    } else if ENDINGS.iter().any(|ending| new_name.ends_with(ending)) {
        "has an ending that marks a descriptor or another symbol of a function"
    } else if name.kind == NameKind::Macro && instruction_named(new_name).is_some() {
        "is an instruction"
    } else {
        return Ok(());
    };
    Err(format!("{} {fault}", quoted(new_name)))
}

/// Any word of any statement counts, since even a macro's parameter could capture the name.
fn check_is_free(model: &Model, new_name: &str) -> Result<(), String> {
    let is_same =
        |word: &str| word.strip_prefix(new_name).is_some_and(|rest| rest.is_empty() || ENDINGS.contains(&rest));
    let mut taken = None;
    for file in whole_files(model) {
        mentions(model, file, new_name, |mention| {
            let start = match mention {
                Mention::Statement(statement) => {
                    statement.code().find(|it| it.role != Role::String && is_same(it.name())).map(|it| it.start)
                }
                Mention::Value(value, _) => is_same(&value.text).then_some(value.at.start),
            };
            taken = taken.or(start.map(|start| Location { start, end: start, ..file }));
        });
    }
    let is_defined = model.options().defines.iter().any(|(name, _)| name == new_name);
    match taken {
        Some(at) => Err(format!("{} is already in use on {}", quoted(new_name), line_name(model, at))),
        None if is_defined || model.symbols().get(new_name).is_some() || entry_names(model, new_name).count() > 0 => {
            Err(format!("{} is already in use", quoted(new_name)))
        }
        None => Ok(()),
    }
}
