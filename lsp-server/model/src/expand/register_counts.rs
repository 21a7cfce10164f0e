//! `.amdgcn.next_free_vgpr` and `.amdgcn.next_free_sgpr`. The pass does not read operands, so these are
//! worked out from the code above when a statement asks for one.

use std::sync::Arc;

use amdhsa_isa::{RegisterFile, Value, read_register};
use amdhsa_syntax::asm::{Cursor, Term, is_word_byte};
use amdhsa_syntax::text::has_unknown;

use super::code::{Content, Run, next_statement_with_a_word};
use super::history::Time;
use super::reader::Reader;
use super::symbols::{Counted, Origin, REGISTER_COUNTS, SymbolId};

const PREFIX: &str = ".amdgcn.next_free_";
/// How many bytes of instructions are read for the price of one step.
const BYTES_A_STEP: usize = 64;

/// What some instructions raise the two counts to.
#[derive(Default)]
struct RegisterCounts {
    counts: [u32; 2],
    has_unknown: bool,
}

impl RegisterCounts {
    fn note(&mut self, operand: Value) {
        match operand {
            Value::Register(register) => {
                let file = [RegisterFile::Vgpr, RegisterFile::Sgpr].iter().position(|file| *file == register.file);
                file.into_iter()
                    .for_each(|file| self.counts[file] = self.counts[file].max(register.numbers().end.into()));
            }
            _ => self.has_unknown = true,
        }
    }
}

impl Reader<'_> {
    /// Brings the counts up to date, if `text` may read them.
    #[inline]
    pub fn count_registers_for(&mut self, text: &str) {
        if text.len() >= PREFIX.len() && text.contains(PREFIX) {
            self.count_registers();
        }
    }

    /// As [`Reader::count_registers_for`], for the rest of a statement. Returns where that ends.
    #[inline]
    pub fn count_registers_in(&mut self, mut cursor: Cursor<'_>) -> usize {
        let rest = cursor.rest_of_statement();
        self.count_registers_for(cursor.slice(&rest));
        rest.end
    }

    fn count_registers(&mut self) {
        let starts = [0, 1].map(|index| self.last_known_count(index, REGISTER_COUNTS[index].0));
        let mut values = starts.map(|start| start.map(|(_, value)| value));
        let mut possible = [0; 2];
        let since = starts.iter().flatten().map(|(time, _)| *time).min().unwrap_or(Time::END);
        let (current, mut bytes) = (&self.conditions.current, 0);
        for run in self.runs_since(since).filter(|run| !run.condition.excludes(current)) {
            bytes += BYTES_A_STEP + run.statements().map_or(0, |statements| statements.range().len());
            let found = self.counts_of(run);
            for index in (0..2).filter(|index| starts[*index].is_some_and(|(time, _)| time <= run.time)) {
                let count = i64::from(found.counts[index]);
                match current.implies(&run.condition) {
                    _ if found.has_unknown => values[index] = None,
                    true => values[index] = values[index].map(|value| value.max(count)),
                    false => possible[index] = count.max(possible[index]),
                }
            }
        }
        let values =
            [0, 1].map(|index| values[index].filter(|value| *value >= possible[index] || possible[index] == 0));
        let counted = Counted { values, is_certain: current.is_certain() };
        self.spent.steps += bytes / BYTES_A_STEP;
        let time = self.tick();
        Arc::make_mut(&mut self.out.symbols.counted).push(time, counted);
        self.passage.counts_registers = true;
    }

    /// When a count was last set or worked out, and its value then.
    fn last_known_count(&self, index: usize, id: SymbolId) -> Option<(Time, i64)> {
        let (symbols, now) = (&self.out.symbols, self.passage.now);
        self.reads.note(symbols.by_id(id).key);
        let (set, assignment) = symbols.by_id(id).assignments.at(now)?;
        let counted = symbols.counted.at(now).filter(|(time, counted)| time > set && counted.is_certain);
        let (time, value) = match counted {
            Some((time, counted)) => (*time, counted.values[index]?),
            None if assignment.origin == Origin::Merged => return None,
            None => (*set, assignment.state.value.as_ref().and_then(Term::known)?),
        };
        symbols.unknown_calls.at(now).is_none_or(|(call, ())| *call < time).then_some((time, value))
    }

    fn runs_since(&self, time: Time) -> impl Iterator<Item = &Run> {
        let earlier = time.passage as usize..self.passage.now.passage as usize;
        let earlier = earlier.map(|index| &*self.out.passages[index].code).chain([self.passage.code.as_slice()]);
        earlier.flat_map(move |runs| runs.get(runs.partition_point(|run| run.time < time)..).unwrap_or_default())
    }

    fn counts_of(&self, run: &Run) -> RegisterCounts {
        let mut counts = RegisterCounts::default();
        let Content::Instructions(statements) = &run.content else { return counts };
        let scope = self.out.symbols.at(run.time).noting(&self.reads);
        let mut cursor = statements.cursor();
        while next_statement_with_a_word(&mut cursor).is_some() {
            counts.has_unknown |= has_unknown(cursor.word());
            while !cursor.at_statement_end() {
                if cursor.at_hidden() {
                    cursor.skip_hidden();
                } else if !cursor.byte().is_some_and(is_word_byte) {
                    cursor.at += 1;
                } else if let Some(register) = read_register(&mut cursor, &scope) {
                    counts.note(register);
                } else {
                    counts.has_unknown |= has_unknown(cursor.word());
                }
            }
        }
        counts
    }
}
