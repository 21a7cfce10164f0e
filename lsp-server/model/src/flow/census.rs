//! What the code uses, in whatever order it runs: registers, LDS and scratch.

use amdhsa_isa::{Flags, Modifier, RegisterFile, RegisterSet};

use super::graph::Block;
use super::program::{Step, accesses_lds};
use super::solver::{Code, Effects};
use crate::code_facts::{CodeFacts, RegisterCounts, RegisterUse};
use crate::effects::Kind;

const COUNTED_FILES: [RegisterFile; 3] = [RegisterFile::Vgpr, RegisterFile::Agpr, RegisterFile::Sgpr];
/// An access to LDS or scratch has one of these.
const LOCAL_MEMORY: Flags = Flags::DS.union(Flags::SCRATCH).union(Flags::LGKM_COUNTER);

pub(super) fn take(code: &Code<'_>, facts: &mut CodeFacts) {
    facts.instructions = count_instructions(code);
    let has_unknown_registers = code.effects().iter().any(|effects| effects.has_unknown_effects);
    let mut named = RegisterSet::EMPTY;
    let mut surely_named = RegisterSet::EMPTY;
    for (block, effects) in code.graph.blocks.iter().zip(code.effects()) {
        let own = if has_unknown_registers { named_in(code, block) } else { effects.reads | effects.writes };
        named |= own;
        surely_named |= if is_surely_run(block) { own } else { RegisterSet::EMPTY };
        if is_surely_run(block) && effects.flags.intersects(LOCAL_MEMORY) {
            code.program.steps_in(block.items.clone()).for_each(|(index, step)| note_memory(code, index, step, facts));
        }
    }
    let last = |set: &RegisterSet, file| (*set & RegisterSet::of_file(file)).last();
    facts.highest = COUNTED_FILES.map(|file| first_mention(code, file, last(&surely_named, file)?));
    if !has_unknown_registers && !code.graph.jumps_out_of_sight() {
        let count = |file: RegisterFile| last(&named, file).map_or(0, |place| (place - file.places().start + 1) as u32);
        let [vgprs, agprs, sgprs] = COUNTED_FILES.map(count);
        facts.used = Some(RegisterCounts { vgprs, agprs, sgprs });
    }
}

/// The `s_nop`s of an alignment count as they do in a code object: only before another instruction.
fn count_instructions(code: &Code<'_>) -> Option<u32> {
    let (program, mut count, mut padding) = (&code.program, 0, Some(0));
    for (block, effects) in code.graph.blocks.iter().zip(code.effects()) {
        count += block.is_certain.then_some(effects.instructions)?;
        // Most blocks have nothing but instructions, after a label at their start.
        let mut others = block.items.len() - effects.instructions as usize;
        for (index, step) in program.steps_in(block.items.clone()) {
            if others == 0 && padding == Some(0) {
                break;
            }
            others -= usize::from(step.flags.is_empty());
            if step.kind == Kind::Padding {
                padding = padding.zip(program.listing.size(index)).map(|(words, bytes)| words + bytes / 4);
            } else if !step.flags.is_empty() {
                count += padding.replace(0)?;
            } else if step.has_unknown_effects() {
                return None;
            }
        }
    }
    Some(count)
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
    if !step.is(LOCAL_MEMORY) {
        return;
    }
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
