//! Explains a key of metadata, or its value.

use amdhsa_schemas::{Format, Key};

use crate::Location;
use crate::features::Hover;
use crate::features::context::{Fields, Place, Subject};
use crate::features::markdown::{self, code};
use crate::model::PrintfEntry;
use crate::model::kernarg::bytes;
use crate::model::target::TargetId;
use crate::yaml::{Node, Tree};

/// The sizes of a `printf` call's arguments that are listed.
const MOST_SIZES: usize = 32;

pub(super) fn hover(place: &Place<'_>) -> Option<Hover> {
    let (scalar, text) = (&place.scalar, place.scalar.text.trim_end());
    if scalar.at.range().is_empty() {
        return None;
    }
    let markdown = match place.subject()? {
        Subject::Key(map) => markdown::key(map.table.key(text)?, map.table),
        Subject::Value(key, map) => match key.value(text) {
            Some(value) => markdown::value(value, key),
            None => {
                let reading = reading(place, key, map).map(|reading| reading + "\n\n---\n\n");
                reading.unwrap_or_default() + &markdown::key(key, map.table)
            }
        },
    };
    Some(Hover { at: Location { end: scalar.at.end - (scalar.text.len() - text.len()), ..scalar.at }, markdown })
}

/// What this very value says, beyond what its key does.
fn reading(place: &Place<'_>, key: &Key, map: Fields<'_>) -> Option<String> {
    match (map.table.name.as_str(), key.v3_name()) {
        (_, "amdhsa.printf") => printf(&decoded(place)),
        (_, "amdhsa.target") => TargetId::parse(&place.scalar.text)?.target().processor.map(markdown::processor),
        (_, "amdhsa.version") if place.format == Format::V3 => {
            let numbers: Vec<_> = map.node.get(&key.name)?.items().filter_map(Node::text).collect();
            let versions = match numbers.as_slice() {
                ["1", "0"] => "V3",
                ["1", "1"] => "V4",
                ["1", "2"] => "V5 or V6",
                _ => return None,
            };
            Some(format!("The metadata of code object {versions}."))
        }
        ("argument", ".offset" | ".size") => {
            let (start, size) = (map.integer(".offset")?, map.integer(".size")?);
            let name = map.text(".name").map_or("This argument".to_owned(), code);
            Some(format!(
                "{name} takes {} of the kernarg segment, at offset {}.",
                bytes(start, start + size),
                markdown::number(start)
            ))
        }
        _ => {
            let value = crate::yaml::scalar::integer(place.scalar.text.trim_end())?;
            (value.to_string() != place.scalar.text.trim_end()).then(|| format!("This is {value}."))
        }
    }
}

/// The scalar with its escapes undone.
fn decoded(place: &Place<'_>) -> String {
    let written = place.model.sources().slice(place.scalar.at);
    let tree = place.scalar.quote.map(|_| Tree::parse(&written, place.model.options().llvm_version()));
    tree.as_ref().and_then(|tree| tree.root()?.text()).unwrap_or(&place.scalar.text).to_owned()
}

fn printf(entry: &str) -> Option<String> {
    let PrintfEntry { id, sizes, hash, format } = PrintfEntry::parse(entry).ok()?;
    let listed: Vec<_> = sizes.iter().take(MOST_SIZES).map(u32::to_string).collect();
    let arguments = match sizes.len() {
        0 => "No arguments".to_owned(),
        1 => format!("1 argument, of {} bytes", listed.concat()),
        count => {
            format!("{count} arguments, of {}{} bytes", listed.join(", "), if count > MOST_SIZES { ", …" } else { "" })
        }
    };
    let key = hash.map_or(format!("ID {id}"), |hash| format!("hash {}", code(hash)));
    // The compiler writes a colon in the format as an octal escape.
    let format = format!("Format: {}", code(&format.replace("\\72", ":")));
    Some(markdown::page(
        &format!("**`printf` call** with {key}"),
        "",
        [Some(format), hash.is_none().then_some(arguments)],
    ))
}
