//! Ways to move data between lanes: DPP controls and the patterns of `ds_swizzle_b32`.

use amdhsa_schemas::instructions::{Candidate, Candidates};
use amdhsa_schemas::operands::{NumberedName, operand_names};

use super::reader::Reader;
use crate::trial::Outcome;

pub(super) const QUAD_PERM: &str = "quad_perm";

pub(super) fn read_dpp_control(reader: &mut Reader<'_>) -> Outcome<i64> {
    let word = reader.word();
    if word.text == QUAD_PERM {
        reader.expect(b':')?;
        return reader.lanes(4, 2);
    }
    let rows = operand_names().dpp_controls.iter().filter(|row| row.name == word.text);
    let Some(first) = rows.clone().find(|row| reader.trial.is(row.on)) else {
        return Err(reader.only_on(&word, rows.fold(Candidates::NONE, |all, row| all | row.on)));
    };
    let Some((least, most)) = first.numbers else { return Ok(first.value) };
    reader.expect(b':')?;
    let number = reader.number()?;
    if let Some(value) = rows.clone().find_map(|row| value_with(row, number.value.unwrap_or(least))) {
        return Ok(value);
    }
    match rows.filter_map(|row| row.numbers).nth(1) {
        Some((other, _)) => Err(reader.invalid(&number.range, || format!("`{}` takes {least} or {other}", word.text))),
        None => reader.within(&number, least..=most, &format!("`{}`", word.text)),
    }
}

pub(super) fn value_with(row: &NumberedName, number: i64) -> Option<i64> {
    row.numbers.filter(|(least, most)| (*least..=*most).contains(&number)).map(|(least, _)| row.value + number - least)
}

/// The name of a value, with `separator` before its number.
pub(super) fn print_numbered(
    rows: &[NumberedName],
    value: i64,
    candidate: Candidate,
    separator: &str,
) -> Option<String> {
    rows.iter().filter(|row| candidate.is_in(row.on)).find_map(|row| match row.numbers {
        None if value == row.value => Some(row.name.clone()),
        Some((least, most)) if (row.value..=row.value + most - least).contains(&value) => {
            Some(format!("{}{separator}{}", row.name, value - row.value + least))
        }
        _ => None,
    })
}

pub(super) fn print_dpp_control(value: i64, candidate: Candidate) -> Option<String> {
    match value {
        0..=0xff => Some(format!("{QUAD_PERM}:[{}]", print_lanes(value, 4, 2))),
        _ => print_numbered(&operand_names().dpp_controls, value, candidate, ":"),
    }
}

pub(super) fn print_lanes(packed: i64, count: u32, bits: u32) -> String {
    let lane = |index: u32| (packed >> (index * bits) & ((1 << bits) - 1)).to_string();
    (0..count).map(lane).collect::<Vec<_>>().join(",")
}

pub(super) const SWIZZLE_MODES: [&str; 7] =
    ["QUAD_PERM", "BITMASK_PERM", "BROADCAST", "SWAP", "REVERSE", "FFT", "ROTATE"];
const ROTATING: Candidates = Candidates::since(9, 0);
const QUAD_MODE: i64 = 0x8000;
const ROTATE_MODE: i64 = 0xc000;
const FFT_MODE: i64 = 0xe000;
const LANE_BITS: i64 = 31;

/// Each lane reads the lane `((lane & and) | or) ^ xor` of its group of 32.
fn bitmask(and: i64, or: i64, xor: i64) -> i64 {
    and | or << 5 | xor << 10
}

pub(super) fn read_swizzle(reader: &mut Reader<'_>) -> Outcome<i64> {
    if reader.peek().text != "swizzle" {
        return reader.number_in(0..=0xffff, "the offset");
    }
    reader.word();
    reader.expect(b'(')?;
    let word = reader.peek();
    reader.one_of(SWIZZLE_MODES.into_iter())?;
    if matches!(word.text, "FFT" | "ROTATE") && !reader.trial.is(ROTATING) {
        return Err(reader.only_on(&word, ROTATING));
    }
    let value = match word.text {
        "QUAD_PERM" => {
            (0..4).try_fold(QUAD_MODE, |all, lane| Ok(all | argument(reader, 3, "a lane")? << (2 * lane)))?
        }
        "BITMASK_PERM" => read_bitmask(reader)?,
        "BROADCAST" => {
            let size = group_size(reader, 2, 32)?;
            bitmask(32 - size, argument(reader, size - 1, "the lane within its group")?, 0)
        }
        "SWAP" => bitmask(LANE_BITS, 0, group_size(reader, 1, 16)?),
        "REVERSE" => bitmask(LANE_BITS, 0, group_size(reader, 2, 32)? - 1),
        "FFT" => FFT_MODE | argument(reader, LANE_BITS, "the mask")?,
        "ROTATE" => {
            ROTATE_MODE
                | argument(reader, 1, "the direction")? << 10
                | argument(reader, LANE_BITS, "the distance")? << 5
        }
        _ => {
            // The mode is not known, and so neither are its arguments.
            reader.cursor.rest_of_statement();
            return Ok(0);
        }
    };
    reader.expect(b')')?;
    Ok(value)
}

fn argument(reader: &mut Reader<'_>, most: i64, what: &str) -> Outcome<i64> {
    reader.expect(b',')?;
    reader.number_in(0..=most, what)
}

fn group_size(reader: &mut Reader<'_>, least: i64, most: i64) -> Outcome<i64> {
    reader.expect(b',')?;
    let number = reader.number()?;
    match number.value.unwrap_or(most) {
        size if (least..=most).contains(&size) && size.count_ones() == 1 => Ok(size),
        size => Err(reader.invalid(&number.range, || {
            format!("the size of a group must be a power of two from {least} to {most}, not {size}")
        })),
    }
}

fn read_bitmask(reader: &mut Reader<'_>) -> Outcome<i64> {
    reader.expect(b',')?;
    reader.cursor.skip_blanks();
    if reader.cursor.byte() != Some(b'"') {
        return Err(reader.expected(&"a mask in quotes, such as `\"01pip\"`"));
    }
    let range = reader.cursor.name();
    let mask = reader.cursor.slice(&range);
    let bit = |letter: u8| match letter {
        b'0' => Some(0),
        b'1' => Some(bitmask(0, 1, 0)),
        b'p' => Some(bitmask(1, 0, 0)),
        b'i' => Some(bitmask(1, 0, 1)),
        _ => None,
    };
    if !mask.is_ascii() {
        reader.met_unknown = true;
        return Ok(0);
    }
    let value =
        if mask.len() == 5 { mask.bytes().try_fold(0, |all, letter| Some(all << 1 | bit(letter)?)) } else { None };
    value.ok_or_else(|| {
        let message =
            "a mask has five letters, one for each bit of a lane: `0`, `1`, `p` to keep it or `i` to invert it";
        reader.invalid(&(range.start - 1..reader.cursor.at), || message.to_owned())
    })
}

pub(super) fn print_swizzle(value: i64, candidate: Candidate) -> String {
    let value = value & 0xffff;
    let pattern = match value {
        0 => return String::new(),
        FFT_MODE.. if candidate.is_in(ROTATING) => format!("FFT,{}", value & LANE_BITS),
        ROTATE_MODE.. if candidate.is_in(ROTATING) => format!("ROTATE,{},{}", value >> 10 & 1, value >> 5 & LANE_BITS),
        0x8100.. => return format!("offset:{value}"),
        QUAD_MODE.. => format!("QUAD_PERM,{}", print_lanes(value, 4, 2)),
        _ => print_bitmask(value & LANE_BITS, value >> 5 & LANE_BITS, value >> 10),
    };
    format!("offset:swizzle({pattern})")
}

fn print_bitmask(and: i64, or: i64, xor: i64) -> String {
    let (only_inverts, size) = (and == LANE_BITS && or == 0, 32 - and);
    if only_inverts && xor.count_ones() == 1 {
        format!("SWAP,{xor}")
    } else if only_inverts && xor > 0 && (xor + 1).count_ones() == 1 {
        format!("REVERSE,{}", xor + 1)
    } else if size > 1 && size.count_ones() == 1 && or < size && xor == 0 {
        format!("BROADCAST,{size},{or}")
    } else {
        let (of_zero, of_one) = (or ^ xor, (and | or) ^ xor);
        let letter = |bit: u32| match (of_zero >> bit & 1, of_one >> bit & 1) {
            (0, 0) => '0',
            (0, _) => 'p',
            (_, 0) => 'i',
            _ => '1',
        };
        format!("BITMASK_PERM,\"{}\"", (0..5).rev().map(letter).collect::<String>())
    }
}
