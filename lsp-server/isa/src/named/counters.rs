//! The operands of `s_waitcnt`, `s_waitcnt_depctr` and `s_delay_alu`.

use amdhsa_schemas::instructions::Candidate;
use amdhsa_schemas::operands::{Name, Wait, operand_names};

use super::reader::{Reader, Word, each, name_at};
use crate::fault::{Fault, FaultKind, Fix};
use crate::trial::Outcome;

const WAITCNT: &str = "s_waitcnt";

pub(super) fn read_waitcnt(reader: &mut Reader<'_>) -> Outcome<i64> {
    let Some(mut word) = reader.word_before(b'(') else {
        return Ok(reader.number()?.value.unwrap_or(0));
    };
    let mut waits = operand_names().waits.iter();
    let Some(wait) = waits.find(|wait| wait.mnemonic == WAITCNT && reader.trial.is(wait.on)) else {
        return Err(reader.invalid(&word.range, || format!("{} has no `{WAITCNT}`", reader.trial.processors())));
    };
    let mut immediate = wait.idle();
    loop {
        immediate = read_count(reader, &word, wait, immediate)?;
        match next_counter(reader)? {
            Some(next) => word = next,
            None => return Ok(immediate),
        }
    }
}

#[inline]
fn read_count(reader: &mut Reader<'_>, word: &Word<'_>, wait: &Wait, immediate: i64) -> Outcome<i64> {
    let (name, saturates) = word.text.strip_suffix("_sat").map_or((word.text, false), |name| (name, true));
    let Some(field) = wait.fields.iter().find(|field| field.counter.name() == name) else {
        reader.unlisted(word, wait.fields.iter().map(|field| field.counter.name()))?;
        return reader.number().map(|_| immediate);
    };
    let (number, most) = (reader.number()?, field.maximum());
    let value = number.value.unwrap_or(0);
    match u32::try_from(value) {
        Ok(count) if count <= most => Ok(field.encode(immediate, count)),
        _ if saturates => Ok(field.encode(immediate, most)),
        _ => Err(reader.trial.reject(|| {
            let message = format!("`{name}` counts from 0 to {most} on {}, not {value}", reader.trial.processors());
            let fault = Fault::new(FaultKind::Operand, number.range, message);
            // A lower count waits for more, so the cut is safe.
            let fix = Fix::replace(
                format!("Cut the count to fit, with `{name}_sat`"),
                word.range.clone(),
                format!("{name}_sat"),
            );
            if value > 0 { fault.with_fix(fix) } else { fault }
        })),
    }
}

/// Closes a counter, and opens the next one if there is one.
#[inline]
fn next_counter<'a>(reader: &mut Reader<'a>) -> Outcome<Option<Word<'a>>> {
    reader.expect(b')')?;
    if reader.at_end() {
        return Ok(None);
    }
    let _ = reader.eat(b'&') || reader.eat(b',');
    reader.word_before(b'(').map(Some).ok_or_else(|| reader.expected(&"a counter with its count in parentheses"))
}

pub(super) fn print_waitcnt(immediate: i64, candidate: Candidate) -> Option<String> {
    let wait = Wait::named(WAITCNT, candidate)?;
    let is_idle = wait.counts(immediate).next().is_none();
    let shown = wait.fields.iter().filter(|field| is_idle || field.decode(immediate) < field.maximum());
    let texts: Vec<String> =
        shown.map(|field| format!("{}({})", field.counter.name(), field.decode(immediate))).collect();
    Some(texts.join(" "))
}

pub(super) fn read_depctr(reader: &mut Reader<'_>) -> Outcome<i64> {
    let counters = &operand_names().dependency_counters;
    let Some(mut word) = reader.word_before(b'(') else {
        return reader.number_in(-0x8000..=0xffff, "the immediate");
    };
    let mut immediate = all_fields(counters.iter().filter(|counter| reader.trial.is(counter.on)));
    let mut given = 0;
    loop {
        if let Some(mask) = reader.look_up(&word, counters)? {
            if given & mask != 0 {
                return Err(reader.repeated(&word));
            }
            given |= mask;
            let shift = mask.trailing_zeros();
            immediate = immediate & !mask | reader.number_in(0..=mask >> shift, "this count")? << shift;
        } else {
            reader.unlisted(&word, reader.available(counters))?;
            reader.number()?;
        }
        match next_counter(reader)? {
            Some(next) => word = next,
            None => return Ok(immediate),
        }
    }
}

fn all_fields<'a>(counters: impl Iterator<Item = &'a Name>) -> i64 {
    counters.fold(0, |all, counter| all | counter.value)
}

pub(super) fn print_depctr(immediate: i64, candidate: Candidate) -> String {
    let immediate = immediate & 0xffff;
    let counters = operand_names().dependency_counters.iter().filter(|counter| candidate.is_in(counter.on));
    let idle = all_fields(counters.clone());
    if immediate & !idle != 0 {
        return format!("{immediate:#x}");
    }
    let shown = counters.filter(|counter| immediate == idle || immediate & counter.value != counter.value);
    let count = |counter: &Name| (immediate & counter.value) >> counter.value.trailing_zeros();
    shown.map(|counter| format!("{}({})", counter.name, count(counter))).collect::<Vec<_>>().join(" ")
}

pub(super) struct DelayField {
    pub name: &'static str,
    shift: u32,
    mask: i64,
    pub values: &'static [String],
}

pub(super) fn delay_fields() -> [DelayField; 3] {
    let names = operand_names();
    [
        DelayField { name: "instid0", shift: 0, mask: 0xf, values: &names.delay_dependencies },
        DelayField { name: "instskip", shift: 4, mask: 0x7, values: &names.delay_skips },
        DelayField { name: "instid1", shift: 7, mask: 0xf, values: &names.delay_dependencies },
    ]
}

pub(super) fn read_delay(reader: &mut Reader<'_>) -> Outcome<i64> {
    let Some(mut word) = reader.word_before(b'(') else {
        return Ok(reader.number()?.value.unwrap_or(0));
    };
    let fields = delay_fields();
    let mut immediate = 0;
    loop {
        if let Some(field) = fields.iter().find(|field| field.name == word.text) {
            immediate |= reader.one_of(each(field.values))? << field.shift;
        } else {
            reader.unlisted(&word, fields.iter().map(|field| field.name))?;
            reader.word();
        }
        reader.expect(b')')?;
        if !reader.eat(b'|') {
            return Ok(immediate);
        }
        word = reader.word_before(b'(').ok_or_else(|| reader.expected(&"a field such as `instid1(VALU_DEP_1)`"))?;
    }
}

pub(super) fn print_delay(immediate: i64) -> Option<String> {
    let mut texts = Vec::new();
    for field in delay_fields() {
        let value = immediate >> field.shift & field.mask;
        if value != 0 {
            texts.push(format!("{}({})", field.name, name_at(field.values, value)?));
        }
    }
    Some(if texts.is_empty() { "0".to_owned() } else { texts.join(" | ") })
}
