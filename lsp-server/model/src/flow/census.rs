//! What the code uses, in whatever order it runs: registers, LDS and scratch.

use amdhsa_isa::{Flags, Modifier, RegisterFile, RegisterSet};

use super::graph::Block;
use super::program::{Step, accesses_lds};
use super::solver::{Code, Effects};
use crate::code_facts::{CodeFacts, RegisterCounts, RegisterUse};
use crate::effects::Kind;

const COUNTED_FILES: [RegisterFile; 3] = [RegisterFile::Vgpr, RegisterFile::Agpr, RegisterFile::Sgpr];

pub(super) fn take(code: &Code<'_>, facts: &mut CodeFacts) {
    let program = &code.program;
    let (mut instructions, mut is_known, mut has_unknown_registers) = (0, true, false);
    // The `s_nop`s of an alignment count as they do in a code object: only before another instruction.
    let mut padding = Some(0);
    for block in &code.graph.blocks {
        is_known &= block.is_certain;
        for (index, step) in program.steps_in(block.items.clone()) {
            if step.kind == Kind::Padding {
                padding = padding.zip(program.listing.size(index)).map(|(words, bytes)| words + bytes / 4);
            } else if !step.flags.is_empty() {
                instructions += 1;
                if padding != Some(0) {
                    is_known &= padding.is_some();
                    instructions += padding.replace(0).unwrap_or(0);
                }
            }
            if step.has_unknown_effects() {
                is_known &= !step.flags.is_empty();
                has_unknown_registers = true;
            }
            if step.is(Flags::DS | Flags::SCRATCH | Flags::LGKM_COUNTER) && is_surely_run(block) {
                note_memory(code, index, step, facts);
            }
        }
    }
    facts.instructions = Some(instructions).filter(|_| is_known);

    let mut named = RegisterSet::EMPTY;
    let mut surely_named = RegisterSet::EMPTY;
    for (block, effects) in code.graph.blocks.iter().zip(code.effects()) {
        let own = if has_unknown_registers { named_in(code, block) } else { effects.reads | effects.writes };
        named |= own;
        surely_named |= if is_surely_run(block) { own } else { RegisterSet::EMPTY };
    }
    let last = |set: &RegisterSet, file| (*set & RegisterSet::of_file(file)).last();
    facts.highest = COUNTED_FILES.map(|file| first_mention(code, file, last(&surely_named, file)?));
    if !has_unknown_registers && !code.graph.jumps_out_of_sight() {
        let count = |file: RegisterFile| last(&named, file).map_or(0, |place| (place - file.places().start + 1) as u32);
        let [vgprs, agprs, sgprs] = COUNTED_FILES.map(count);
        facts.used = Some(RegisterCounts { vgprs, agprs, sgprs });
    }
}

fn is_surely_run(block: &Block) -> bool {
    block.is_certain && block.rank.is_some()
}

fn named_in(code: &Code<'_>, block: &Block) -> RegisterSet {
    let mut named = RegisterSet::EMPTY;
    let uses = code.program.steps_in(block.items.clone()).flat_map(|(_, step)| &step.uses);
    uses.for_each(|used| named.insert(used.places));
    named
}

fn first_mention(code: &Code<'_>, file: RegisterFile, place: usize) -> Option<RegisterUse> {
    let may_name =
        |(block, effects): &(&Block, &Effects)| is_surely_run(block) && (effects.reads | effects.writes).has(place);
    let blocks = code.graph.blocks.iter().zip(code.effects()).filter(may_name);
    blocks.flat_map(|(block, _)| code.program.steps_in(block.items.clone())).find_map(|(index, step)| {
        let used = step.uses.iter().find(|used| used.places.range().contains(&place))?;
        Some(RegisterUse { number: (place - file.places().start) as u32, span: code.program.span_of(index, used) })
    })
}

fn note_memory(code: &Code<'_>, index: usize, step: &Step, facts: &mut CodeFacts) {
    let span = || Some(code.program.listing.span(index));
    if step.is(Flags::SCRATCH) && facts.scratch_access.is_none() {
        facts.scratch_access = span();
    }
    if facts.lds_access.is_none() {
        let is_gds = || code.program.instruction(index).is_some_and(|it| it.has(Modifier::Gds));
        let loads_into_lds = step.is(Flags::BUFFER | Flags::GLOBAL | Flags::SCRATCH) && step.is(Flags::LGKM_COUNTER);
        if loads_into_lds || (accesses_lds(step.flags) && !is_gds()) {
            facts.lds_access = span();
        }
    }
}
