//! Turns a wait into waits for the target's counters, which wait for as much or more.

use std::collections::BTreeMap;

use amdhsa_schemas::instructions::{Candidate, Role};
use amdhsa_schemas::operands::{Counter, Wait};
use amdhsa_schemas::retarget::retargeting;

use super::job::{Job, Rewrite};
use crate::named;

pub(super) fn rewrite(job: &Job<'_>, has_images: bool) -> Option<Rewrite> {
    let instruction = &job.instruction;
    let wait = Wait::named(instruction.mnemonic().name(), instruction.candidate())?;
    let operand = instruction.operands().last()?;
    if wait.after_null && instruction.operands().next()?.value.register() != Some(crate::register::Register::NULL) {
        return None;
    }
    // A symbol may have another value when the line is next expanded, so only 0 will always do.
    let text = job.written(&operand);
    let is_named = |counter: Counter| wait.fields.len() == 1 || !text.contains("cnt") || text.contains(counter.name());
    let is_plain = |word: &str| {
        !word.starts_with(|first: char| !first.is_ascii_digit())
            || wait.fields.iter().any(|it| it.counter.name() == word)
    };
    let old: Vec<(Counter, u32)> = match operand.value.integer() {
        Some(value) if text.split([' ', '\t', '(', ')', '&', ',']).all(is_plain) => wait.counts(value).collect(),
        _ => wait.fields.iter().filter(|field| is_named(field.counter)).map(|field| (field.counter, 0)).collect(),
    };
    let mut counts = BTreeMap::new();
    for (counter, count) in old {
        for (counter, count) in cover(counter, count, job.target, has_images)? {
            counts.entry(counter).and_modify(|least: &mut u32| *least = count.min(*least)).or_insert(count);
        }
    }
    let lines = spell(job, counts)?;
    let mut rewrite = Rewrite::default();
    rewrite.replace(instruction.range(), lines.join("\n"));
    lines.iter().all(|line| job.accepted(line).is_some()).then_some(rewrite)
}

/// gfx1200 still takes `s_waitcnt`, but waits there for everything.
fn waits_of(target: Candidate) -> impl Iterator<Item = &'static Wait> {
    Wait::all(target).filter(move |wait| target.major() < 12 || wait.field(Counter::Vmcnt).is_none())
}

fn cover(counter: Counter, count: u32, target: Candidate, has_images: bool) -> Option<Vec<(Counter, u32)>> {
    let exists = |counter: &&Counter| waits_of(target).any(|wait| wait.field(**counter).is_some());
    if exists(&&counter) {
        return Some(vec![(counter, count)]);
    }
    let mut rows = retargeting().counters.iter().filter(|row| row.counter == counter);
    let row = rows.find(|row| row.same.iter().chain(&row.only_zero).chain(&row.if_zero).all(|it| exists(&it)))?;
    let zeros = row.only_zero.iter().chain(row.if_zero.iter().filter(|_| count == 0));
    let zeros = zeros.chain(row.for_images.iter().filter(|_| has_images).filter(exists));
    Some(row.same.iter().map(|it| (*it, count)).chain(zeros.map(|it| (*it, 0))).collect())
}

/// The fewest instructions that wait for these counts.
fn spell(job: &Job<'_>, mut counts: BTreeMap<Counter, u32>) -> Option<Vec<String>> {
    let mut waits: Vec<&Wait> = waits_of(job.target).collect();
    waits.sort_by_key(|wait| std::cmp::Reverse(wait.fields.len()));
    let mut lines = Vec::new();
    for wait in waits {
        let names_counters = wait.field(Counter::Lgkmcnt).is_some() && !wait.after_null;
        let wanted = wait.fields.iter().filter(|field| counts.contains_key(&field.counter)).count();
        if wanted == 0 || (wanted < wait.fields.len() && !names_counters) {
            continue;
        }
        let immediate = wait.fields.iter().fold(0, |immediate, field| {
            field.encode(immediate, counts.remove(&field.counter).unwrap_or(u32::MAX).min(field.maximum()))
        });
        let operands = match () {
            () if names_counters => named::print(Role::Waitcnt, immediate, job.instruction.opcode(), job.target)?,
            () if wait.after_null => format!("null, {immediate}"),
            () if wait.fields.len() > 1 => format!("{immediate:#x}"),
            () => immediate.to_string(),
        };
        lines.push(format!("{} {operands}", wait.mnemonic));
    }
    Some(lines)
}
