//! The format of a typed buffer: a data format and a number format, which from gfx10 are numbered as one.

use amdhsa_schemas::instructions::{Candidate, Candidates};
use amdhsa_schemas::operands::{UnifiedFormats, operand_names};

use super::reader::{Reader, Word, available, each, name_at, name_of};
use crate::trial::Outcome;

const UNIFIED: Candidates = Candidates::since(10, 0);
const DATA_PREFIX: &str = "BUF_DATA_FORMAT_";
const NUMBER_PREFIX: &str = "BUF_NUM_FORMAT_";
const UNIFIED_PREFIX: &str = "BUF_FMT_";

/// A data format and a number format.
#[derive(Clone, Copy, PartialEq)]
struct Pair {
    data: i64,
    number: i64,
}

impl Pair {
    const DEFAULT: Pair = Pair { data: 1, number: 0 };

    fn of(data: Option<i64>, number: Option<i64>) -> Pair {
        Pair { data: data.unwrap_or(Pair::DEFAULT.data), number: number.unwrap_or(Pair::DEFAULT.number) }
    }

    fn side_by_side(self) -> i64 {
        self.data | self.number << 4
    }

    fn unified_name(self) -> Option<String> {
        let names = operand_names();
        let data = name_at(&names.data_formats, self.data)?;
        let number = name_of(&names.number_formats, self.number, UNIFIED)?;
        Some(if self.data == 0 {
            format!("{UNIFIED_PREFIX}{data}")
        } else {
            format!("{UNIFIED_PREFIX}{data}_{number}")
        })
    }
}

/// In the order of their unified numbers.
fn pairs(formats: &UnifiedFormats) -> impl Iterator<Item = Pair> {
    let all =
        (0..).zip(&formats.pairs).flat_map(|(data, mask)| (0..8).map(move |number| (Pair { data, number }, mask)));
    all.filter(|(pair, mask)| *mask >> pair.number & 1 == 1).map(|(pair, _)| pair)
}

pub(super) fn read(reader: &mut Reader<'_>, keyword: &Word<'_>) -> Outcome<i64> {
    if keyword.text != "format" {
        return read_numbered_pair(reader, keyword);
    }
    if !reader.eat(b'[') {
        return reader.number_in(0..=127, "a format");
    }
    let word = reader.peek();
    let value = if word.text.starts_with(UNIFIED_PREFIX) { read_unified(reader)? } else { read_named_pair(reader)? };
    reader.expect(b']')?;
    Ok(value)
}

/// `dfmt:` and `nfmt:`, in either order.
fn read_numbered_pair(reader: &mut Reader<'_>, keyword: &Word<'_>) -> Outcome<i64> {
    if reader.trial.is(UNIFIED) {
        return Err(reader.only_on(keyword, Candidates::ALL - UNIFIED));
    }
    let is_data_first = keyword.text == "dfmt";
    let value = |reader: &mut Reader<'_>, is_data: bool| {
        if is_data { reader.number_in(0..=15, "`dfmt`") } else { reader.number_in(0..=7, "`nfmt`") }
    };
    let first = Some(value(reader, is_data_first)?);
    let end = reader.cursor;
    reader.eat(b',');
    let second = if reader.keyword(if is_data_first { "nfmt" } else { "dfmt" }, b':') {
        Some(value(reader, !is_data_first)?)
    } else {
        reader.cursor = end;
        None
    };
    Ok(if is_data_first { Pair::of(first, second) } else { Pair::of(second, first) }.side_by_side())
}

fn unified_on_trial(reader: &Reader<'_>) -> Option<&'static UnifiedFormats> {
    operand_names().unified_formats.iter().find(|formats| reader.trial.is(formats.on))
}

fn read_unified(reader: &mut Reader<'_>) -> Outcome<i64> {
    let Some(formats) = unified_on_trial(reader) else { return Err(reader.only_on(&reader.peek(), UNIFIED)) };
    let names: Vec<String> = pairs(formats).filter_map(Pair::unified_name).collect();
    reader.one_of(each(&names))
}

fn read_named_pair(reader: &mut Reader<'_>) -> Outcome<i64> {
    let (names, start) = (operand_names(), reader.peek().range.start);
    let (mut data, mut number) = (None, None);
    for index in 0..2 {
        if index > 0 && !reader.eat(b',') {
            break;
        }
        let word = reader.required_word("the name of a format")?;
        let as_data =
            word.text.strip_prefix(DATA_PREFIX).and_then(|it| each(&names.data_formats).position(|n| n == it));
        let as_number = word.text.strip_prefix(NUMBER_PREFIX).and_then(|it| {
            names.number_formats.iter().find(|name| name.name == it && reader.trial.is(name.on)).map(|name| name.value)
        });
        let earlier = match (as_data, as_number) {
            (Some(position), _) => data.replace(position as i64),
            (_, Some(value)) => number.replace(value),
            _ => {
                reader.unlisted(&word, each(&format_names(reader.trial.candidate().alone())))?;
                None
            }
        };
        if earlier.is_some() {
            return Err(reader.invalid(&word.range, || "give one data format and one number format".to_owned()));
        }
    }
    let pair = Pair::of(data, number);
    let Some(formats) = unified_on_trial(reader).filter(|_| !reader.met_unknown) else {
        return Ok(pair.side_by_side());
    };
    pairs(formats).position(|it| it == pair).map(|position| position as i64).ok_or_else(|| {
        let message = || format!("these formats do not go together on {}", reader.trial.processors());
        reader.invalid(&(start..reader.cursor.at), message)
    })
}

/// What may stand in `format:[…]`.
pub(super) fn format_names(candidates: Candidates) -> Vec<String> {
    let names = operand_names();
    let unified = names.unified_formats.iter().find(|formats| formats.on.intersects(candidates));
    let data = each(&names.data_formats).map(|name| format!("{DATA_PREFIX}{name}"));
    let numbers = available(&names.number_formats, candidates).map(|name| format!("{NUMBER_PREFIX}{name}"));
    unified.into_iter().flat_map(pairs).filter_map(Pair::unified_name).chain(data).chain(numbers).collect()
}

pub(super) fn print(value: i64, candidate: Candidate) -> String {
    if value == Pair::DEFAULT.side_by_side() {
        return String::new();
    }
    let name = match operand_names().unified_formats.iter().find(|formats| candidate.is_in(formats.on)) {
        Some(formats) => pairs(formats).nth(value as usize).and_then(Pair::unified_name),
        None => print_pair(Pair { data: value & 15, number: value >> 4 }, candidate),
    };
    name.map_or_else(|| format!("format:{value}"), |name| format!("format:[{name}]"))
}

fn print_pair(pair: Pair, candidate: Candidate) -> Option<String> {
    let names = operand_names();
    let data = format!("{DATA_PREFIX}{}", name_at(&names.data_formats, pair.data)?);
    let number = format!("{NUMBER_PREFIX}{}", name_of(&names.number_formats, pair.number, candidate.alone())?);
    Some(match (pair.data == Pair::DEFAULT.data, pair.number == Pair::DEFAULT.number) {
        (true, _) => number,
        (_, true) => data,
        _ => format!("{data},{number}"),
    })
}
