//! Finds out what each of the assembler's unnamed classes of operands accepts.

use std::collections::{BTreeMap, BTreeSet};

use crate::llvm::{Assembler, Outcome, Trial};
use crate::samples::{KINDS, Keyword, Kinds, RETURNING_POLICIES, RETURNING_POLICY, Syntax, keywords, kind};
use crate::tables::Table;

#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Class {
    /// With waves of 64 lanes, and of 32.
    pub kinds: [Kinds; 2],
    /// What it takes inside `abs()`.
    pub modified: Kinds,
    /// `float` or `integer`, if it parses source modifiers.
    pub source_syntax: Option<&'static str>,
    pub keyword: Option<Keyword>,
    pub range: Option<(i64, i64)>,
    pub is_optional: bool,
}

impl Class {
    /// Whether it is punctuation such as `[`, or a modifier that this processor lacks.
    pub fn takes_nothing(&self) -> bool {
        self.kinds == [0, 0]
    }
}

/// The classes of each table, by LLVM's numbers.
pub fn find(tables: &[Table<'_>]) -> Vec<BTreeMap<u16, Class>> {
    let used = |table: &Table<'_>| -> BTreeSet<u16> {
        table.candidates.iter().flat_map(|it| &it.rows).flat_map(|row| row.classes.clone()).collect()
    };
    let mut classes: Vec<_> = tables.iter().map(|table| keyword_classes(table, &used(table))).collect();
    let mut values: BTreeMap<u16, Vec<(usize, Findings)>> = BTreeMap::new();
    for (index, table) in tables.iter().enumerate() {
        let others: Vec<u16> = used(table).into_iter().filter(|id| !classes[index].contains_key(id)).collect();
        for (id, findings) in others.iter().zip(value_findings(table, &others)) {
            values.entry(*id).or_default().push((index, findings));
        }
    }
    for (id, findings) in values {
        for (indices, findings) in pool(findings) {
            for index in indices {
                classes[index].insert(id, findings.class());
            }
        }
    }
    classes
}

/// Tries each text on each class, and gives a list of outcomes for each class.
fn try_all(assembler: &Assembler<'_>, ids: &[u16], trials: impl Fn(u16) -> Vec<Trial>) -> Vec<Vec<Outcome>> {
    let trials: Vec<Vec<Trial>> = ids.iter().map(|id| trials(*id)).collect();
    let counts: Vec<usize> = trials.iter().map(Vec::len).collect();
    let mut outcomes = assembler.try_classes(&Vec::from_iter(trials.into_iter().flatten())).into_iter();
    counts.iter().map(|count| outcomes.by_ref().take(*count).collect()).collect()
}

fn own(id: u16, text: impl Into<String>) -> Trial {
    Trial { parser: id, classes: [id, 0], text: text.into() }
}

fn keyword_classes(table: &Table<'_>, used: &BTreeSet<u16>) -> BTreeMap<u16, Class> {
    let (assembler, keywords) = (&table.candidates[0].assembler, keywords());
    let ids: Vec<u16> = used.iter().copied().collect();
    let trials = |id: u16| {
        // An attribute is two operands, whose classes are neighbours.
        let next = |keyword: &Keyword| if keyword.role == "interp_attr" { id + 1 } else { 0 };
        let examples = keywords.iter().map(|it| Trial { parser: id, classes: [id, next(it)], text: it.example() });
        // What takes any symbol would take most examples for one, and `a16` is also a register.
        examples.chain([own(id, "some_symbol"), own(id, "a0")]).collect()
    };
    let mut named = BTreeMap::new();
    for (id, outcomes) in ids.iter().zip(try_all(assembler, &ids, trials)) {
        let matched = keywords.iter().zip(&outcomes).filter(|(_, outcome)| **outcome == Outcome::Matched);
        if !outcomes[keywords.len()..].contains(&Outcome::Matched) {
            named.insert(*id, matched.map(|(keyword, _)| *keyword).collect::<Vec<_>>());
        }
    }
    named.retain(|_, keywords| !keywords.is_empty());

    let ids: Vec<u16> = named.keys().copied().collect();
    let trials = |id: u16| {
        let role = named[&id][0].role;
        let largest = (1..=40).map(|bits| own(id, format!("{role}:{}", (1i64 << bits) - 1)));
        [own(id, ""), own(id, format!("no{role}")), own(id, format!("{role}:-1"))].into_iter().chain(largest).collect()
    };
    let class = |(id, outcomes): (&u16, Vec<Outcome>)| {
        let accepted: Vec<bool> = outcomes.iter().map(|outcome| *outcome == Outcome::Matched).collect();
        let ([is_optional, can_be_negated, can_be_negative], largest) =
            accepted.split_first_chunk().expect("it was asked");
        let keyword = named[id][0];
        let bits = largest.iter().take_while(|is_accepted| **is_accepted).count();
        let range = match keyword.syntax {
            Syntax::Flag => Some((i64::from(!can_be_negated), 1)),
            Syntax::Integer if *can_be_negative && bits == largest.len() => None,
            Syntax::Integer => Some((0, (1 << bits) - 1)),
            _ => None,
        };
        let is_returning = |it: &Keyword| RETURNING_POLICIES.contains(&it.example().as_str());
        let kinds =
            named[id].iter().fold(0, |all, it| all | if is_returning(it) { RETURNING_POLICY } else { kind("setting") });
        // The parser of a format supplies the default itself.
        let is_optional = *is_optional || keyword.role == "format";
        (*id, Class { kinds: [kinds; 2], keyword: Some(keyword), range, is_optional, ..Class::default() })
    };
    ids.iter().zip(try_all(assembler, &ids, trials)).map(class).collect()
}

/// Kinds that were accepted, among those that could be asked: a processor cannot say what it would do with a register
/// that it lacks.
#[derive(Clone, Copy, Default)]
struct Partial {
    accepted: Kinds,
    asked: Kinds,
}

impl Partial {
    fn agrees_with(self, other: Partial) -> bool {
        (self.accepted ^ other.accepted) & self.asked & other.asked == 0
    }

    fn with(self, other: Partial) -> Partial {
        Partial { accepted: self.accepted | other.accepted, asked: self.asked | other.asked }
    }
}

#[derive(Clone, Copy, Default)]
struct Findings {
    /// With waves of 64 lanes, with waves of 32, and inside `abs()`.
    parts: [Partial; 3],
    source_syntax: Option<&'static str>,
    is_optional: bool,
}

impl Findings {
    fn class(self) -> Class {
        let [wave64, wave32, modified] = self.parts;
        let both = wave64.with(wave32).accepted;
        let kinds = if wave64.agrees_with(wave32) { [both; 2] } else { [wave64.accepted, wave32.accepted] };
        let Findings { source_syntax, is_optional, .. } = self;
        Class { kinds, modified: modified.accepted, source_syntax, is_optional, ..Class::default() }
    }
}

fn value_findings(table: &Table<'_>, ids: &[u16]) -> Vec<Findings> {
    let mut findings = vec![Findings::default(); ids.len()];
    let first = &table.candidates[0].assembler;
    let traits = try_all(first, ids, |id| vec![own(id, ""), own(id, "abs(v0)"), own(id, "sext(v0)")]);
    for (findings, outcomes) in findings.iter_mut().zip(&traits) {
        findings.is_optional = outcomes[0] == Outcome::Matched;
        let parsed = outcomes[1..].iter().position(|outcome| *outcome != Outcome::Unparsed);
        findings.source_syntax = parsed.map(|index| ["float", "integer"][index]);
    }
    let bits = |outcomes: &[Outcome], wanted: fn(Outcome) -> bool| {
        outcomes.iter().enumerate().filter(|(_, it)| wanted(**it)).map(|(bit, _)| 1 << bit).sum::<Kinds>()
    };
    let samples = |parser: u16, id: u16, wrap: fn(&str) -> String| {
        KINDS.iter().map(|(_, text)| Trial { parser, classes: [id, 0], text: wrap(text) }).collect()
    };
    let asked = bits(&try_all(first, &[0], |_| samples(0, 0, str::to_owned))[0], |it| it != Outcome::Unparsed);
    let mut record = |part: usize, outcomes: Vec<Vec<Outcome>>| {
        for (findings, outcomes) in findings.iter_mut().zip(outcomes) {
            let mut accepted = bits(&outcomes, |it| it == Outcome::Matched);
            // Where `off` is no keyword, it is a symbol.
            if accepted & kind("symbol") != 0 {
                accepted &= !kind("off");
            }
            findings.parts[part] = Partial { accepted, asked };
        }
    };
    for candidate in &table.candidates {
        record(
            usize::from(candidate.is_wave32()),
            try_all(&candidate.assembler, ids, |id| samples(id, id, str::to_owned)),
        );
    }
    let float_parser = ids[traits.iter().position(|it| it[1] != Outcome::Unparsed).expect("some source takes `abs`")];
    record(2, try_all(first, ids, |id| samples(float_parser, id, |text| format!("abs({text})"))));
    findings
}

/// Joins the findings of tables that do not contradict each other, so that few classes remain.
fn pool(mut findings: Vec<(usize, Findings)>) -> Vec<(Vec<usize>, Findings)> {
    // A table with one wave size would agree with any table that has only the other.
    findings.sort_by_key(|(_, it)| it.parts.iter().any(|part| part.asked == 0));
    let mut pools: Vec<(Vec<usize>, Findings)> = Vec::new();
    for (table, new) in findings {
        let agrees = |old: &Findings| {
            let shares_a_wave = (0..2).any(|wave| old.parts[wave].asked != 0 && new.parts[wave].asked != 0);
            shares_a_wave && old.parts.iter().zip(new.parts).all(|(old, new)| old.agrees_with(new))
        };
        match pools.iter_mut().find(|(_, old)| agrees(old)) {
            Some((tables, old)) => {
                tables.push(table);
                old.parts = [0, 1, 2].map(|part| old.parts[part].with(new.parts[part]));
            }
            None => pools.push((vec![table], new)),
        }
    }
    pools
}
