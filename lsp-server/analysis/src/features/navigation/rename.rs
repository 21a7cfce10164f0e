//! Renames a kernel, a symbol or a macro, or says why the file would then not assemble.

use amdhsa_schemas::Format;

use super::name::{ENDINGS, Name, NameKind, Occurrence, is_register};
use crate::asm::{Role, is_word_byte};
use crate::diagnostic::quoted;
use crate::features::context::{Excerpt, Mention, is_amdgpu_instruction, mentions, whole_files};
use crate::features::kernels;
use crate::text::{Position, Span};
use crate::yaml::string;
use crate::{Language, Location, Model, TextEdit};

/// Where the name at the cursor lies, if it can be renamed.
pub fn prepare_rename(model: &Model, cursor: Position) -> Result<Location, String> {
    Ok(find(model, cursor)?.0.at)
}

pub fn rename(model: &Model, cursor: Position, new_name: &str) -> Result<Vec<TextEdit>, String> {
    let (name, occurrences) = find(model, cursor)?;
    if new_name == name.stem {
        return Ok(Vec::new());
    }
    check_spelling(model, &name, new_name)?;
    check_is_free(model, new_name)?;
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
    Ok(occurrences.iter().map(edit).collect())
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
    match pieced_together_at(model, &name, &occurrences) {
        Some(at) => {
            let place = kernels::line_name(model, at);
            Err(format!(
                "a macro builds the name {} from parts on {place}, so it must be renamed by hand",
                quoted(&name.stem)
            ))
        }
        None => Ok((name, occurrences)),
    }
}

/// A place that spells the name in a way that no occurrence stands for.
fn pieced_together_at(model: &Model, name: &Name, occurrences: &[Occurrence]) -> Option<Location> {
    let is_edited = |at: Location| {
        let line = model.sources().line_at(at.file, at.start);
        let next = occurrences.partition_point(|it| it.reference.at < Location { start: line.start, end: 0, ..at });
        occurrences.get(next).is_some_and(|it| it.reference.at.file == at.file && it.reference.at.start <= line.end())
    };
    let is_reached = |span: Span| model.sources().expansions(span).any(|it| is_edited(model.locate(it.call)));
    let label = model.symbols().get(&name.stem).and_then(|symbol| symbol.definition);
    let descriptor = kernels::descriptor_named(model, &name.stem).map(|descriptor| descriptor.name_span);
    let mut built = label.into_iter().chain(descriptor).chain(entry_names(model, &name.stem));
    let unreached =
        built.find(|span| name.kind != NameKind::Macro && span.substituted && span.is_expanded() && !is_reached(*span));
    unreached.map(|span| model.locate(span)).or_else(|| joined_to_parameter(model, &name.stem))
}

/// A word such as `tile_\size`, which some call may turn into `name`.
fn joined_to_parameter(model: &Model, name: &str) -> Option<Location> {
    /// A shorter start, as in `v\number`, is nearly always a register's.
    const SHORTEST_START: usize = 2;
    let mut found = None;
    for file in whole_files(model) {
        mentions(model, file, "\\", |mention| {
            let Mention::Statement(statement) = mention else { return };
            let joined = statement.code().find(|word| {
                (SHORTEST_START..name.len()).contains(&word.text.len())
                    && word.role == Role::Fragment
                    && name.starts_with(word.text)
                    && statement.slice(word.end()..statement.end()).starts_with('\\')
            });
            found = found.or(joined.map(|word| Location { start: word.start, end: word.start, ..file }));
        });
    }
    found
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
    } else if is_register(new_name) {
        "is a register"
    } else if ENDINGS.iter().any(|ending| new_name.ends_with(ending)) {
        "has an ending that marks a descriptor or another symbol of a function"
    } else if name.kind == NameKind::Macro && is_amdgpu_instruction(new_name) && !is_amdgpu_instruction(&name.stem) {
        "may be an instruction"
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
        Some(at) => Err(format!("{} is already in use on {}", quoted(new_name), kernels::line_name(model, at))),
        None if is_defined || model.symbols().get(new_name).is_some() || entry_names(model, new_name).count() > 0 => {
            Err(format!("{} is already in use", quoted(new_name)))
        }
        None => Ok(()),
    }
}
