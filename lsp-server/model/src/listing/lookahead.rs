//! Has an idle core read lines before a listing needs them. All that comes of it is a memory of those lines.

use amdhsa_isa::Candidates;
use amdhsa_syntax::asm::Cursor;

use super::memory::{Loan, Memories, Memory};
use crate::expand::{Content, Run, Symbols, SymbolsAt, Time, is_mnemonic, next_statement_with_a_word};
use crate::parallel::Deadline;
use crate::target::Target;

impl Memories {
    /// With the lines of a text that need no symbols, as they read on this target with its usual wave size.
    pub fn of_text(text: &str, target: Target, llvm: u8, deadline: &Deadline) -> Memories {
        let (memories, symbols) = (Memories::default(), Symbols::new(target, llvm));
        let asked = Candidates::of(target.processor, target.default_wavefront_size());
        if target.processor.is_some() && target.later.is_none() {
            read_lines(&mut memories.lend().memory, Cursor::new(text, 0), symbols.at(Time::END), asked, deadline);
        }
        memories
    }

    /// One that holds the lines of these runs, or of the first few. `None` if there was time for none.
    pub(super) fn of_runs(
        &self,
        runs: &[&Run],
        symbols: &Symbols,
        asked: Candidates,
        deadline: &Deadline,
    ) -> Option<Loan> {
        if deadline.has_come() || symbols.target.later.is_some() {
            return None;
        }
        let mut loan = self.lend();
        for run in runs.iter().take_while(|_| !deadline.has_come()) {
            if let Content::Instructions(excerpt) = &run.content {
                read_lines(&mut loan.memory, excerpt.cursor(), symbols.at(run.time), asked, deadline);
            }
        }
        Some(loan)
    }
}

fn read_lines(
    memory: &mut Memory,
    mut cursor: Cursor<'_>,
    scope: SymbolsAt<'_>,
    asked: Candidates,
    deadline: &Deadline,
) {
    while !deadline.has_come()
        && !memory.store.is_full()
        && let Some(line) = next_statement_with_a_word(&mut cursor)
    {
        if is_mnemonic({ line }.word()) {
            // A fault is for the listing to report, when it comes to that line.
            drop(memory.read(line, scope, asked));
            memory.store.end_listing();
        }
        cursor.next_statement();
    }
}
