//! Export targets, interpolated attributes and the dimensions of images.

use amdhsa_schemas::instructions::Candidates;
use amdhsa_schemas::operands::{NumberedName, operand_names};
use amdhsa_syntax::words::quoted;

use super::lanes::value_with;
use super::reader::{Reader, Word};
use crate::trial::Outcome;

pub(super) fn read_export_target(reader: &mut Reader<'_>) -> Outcome<i64> {
    let word = reader.required_word("an export target such as `mrt0`")?;
    let value_in = |row: &NumberedName| match word.text.strip_prefix(row.name.as_str())? {
        "" if row.numbers.is_none() => Some(row.value),
        digits if digits == "0" || !digits.starts_with('0') => value_with(row, digits.parse().ok()?),
        _ => None,
    };
    match operand_names().export_targets.iter().find_map(|row| Some((value_in(row)?, row.on))) {
        Some((value, on)) if reader.trial.is(on) => Ok(value),
        Some((_, on)) => Err(reader.only_on(&word, on)),
        None => reader.unlisted(&word, export_targets(reader.trial.candidate().alone()).iter().map(String::as_str)),
    }
}

pub(super) fn export_targets(candidates: Candidates) -> Vec<String> {
    let names = |row: &NumberedName| match row.numbers {
        Some((least, most)) => (least..=most).map(|number| format!("{}{number}", row.name)).collect(),
        None => vec![row.name.clone()],
    };
    operand_names().export_targets.iter().filter(|row| row.on.intersects(candidates)).flat_map(names).collect()
}

const CHANNELS: [&str; 4] = ["x", "y", "z", "w"];
const LAST_ATTRIBUTE: i64 = 32;

pub(super) fn read_attribute(reader: &mut Reader<'_>) -> Outcome<i64> {
    let word = reader.required_word("an attribute such as `attr0.x`")?;
    match attribute(word.text) {
        Some(value) => Ok(value),
        None if !word.text.is_ascii() => reader.unlisted(&word, ["attr0.x"].into_iter()),
        None => Err(reader.invalid(&word.range, || {
            let found = quoted(word.text);
            format!("expected an attribute and its channel, from `attr0.x` to `attr{LAST_ATTRIBUTE}.w`, not {found}")
        })),
    }
}

fn attribute(text: &str) -> Option<i64> {
    let (number, channel) = text.strip_prefix("attr")?.split_once('.')?;
    let number: i64 = number.parse().ok().filter(|number| *number <= LAST_ATTRIBUTE)?;
    Some(number << 2 | CHANNELS.iter().position(|it| *it == channel)? as i64)
}

pub(super) fn print_attribute(value: i64) -> String {
    format!("attr{}.{}", value >> 2, CHANNELS[(value & 3) as usize])
}

pub(super) const DIMENSION_PREFIX: &str = "SQ_RSRC_IMG_";

pub(super) fn read_dimension(reader: &mut Reader<'_>) -> Outcome<i64> {
    let word = reader.peek();
    if word.text.len() > DIMENSION_PREFIX.len() && word.text.starts_with(DIMENSION_PREFIX) {
        reader.cursor.at = word.range.start + DIMENSION_PREFIX.len();
    }
    reader.one_of(operand_names().dimensions.iter().map(|dimension| dimension.name.as_str()))
}

pub(super) fn read_output_scale(reader: &mut Reader<'_>, keyword: &Word<'_>) -> Outcome<i64> {
    let number = reader.number()?;
    match (keyword.text, number.value.unwrap_or(1)) {
        (_, 1) => Ok(0),
        ("mul", 2) => Ok(1),
        ("mul", 4) => Ok(2),
        ("div", 2) => Ok(3),
        _ => Err(reader.invalid(&(keyword.range.start..number.range.end), || {
            "a result can only be scaled by `mul:2`, `mul:4` or `div:2`".to_owned()
        })),
    }
}
