//! Finds a path that runs past the kernel's last instruction.

use super::graph::Exit;
use super::solver::Code;
use crate::code_facts::Overrun;
use crate::effects::Kind;
use crate::listing::ItemKind;

pub(super) fn overrun(code: &Code<'_>) -> Option<Overrun> {
    let program = &code.program;
    let end = code.graph.blocks[block_past_the_end(code)?].items.end;
    let is_code = |index: &usize| !matches!(program.steps[*index].kind, Kind::Nothing | Kind::Padding | Kind::CodeEnd);
    let mut earlier = (0..end).rev().filter(is_code);
    // A compiler leaves a body empty, or ends it with a call, where it knows that nothing gets further.
    let last = earlier.next()?;
    let at = match program.steps[last].kind {
        Kind::Opaque => return None,
        // Two conditions may leave no third case.
        Kind::Branch if earlier.next().is_some_and(|before| program.steps[before].kind == Kind::Branch) => return None,
        Kind::End | Kind::Jump | Kind::IndirectJump => label_of_writer(code, last + 1..end)?,
        _ => last,
    };
    Some(Overrun { at: program.listing.span(at), is_label: at != last })
}

/// It takes every arm of an undecidable condition, since the graph cannot tell whether a build may have none.
fn block_past_the_end(code: &Code<'_>) -> Option<usize> {
    let blocks = &code.graph.blocks;
    if code.graph.reached().all(|block| block.exit != Exit::PastTheEnd) {
        return None;
    }
    let (mut is_seen, mut stack) = (vec![false; blocks.len()], code.graph.entries.clone());
    while let Some(index) = stack.pop() {
        let block = &blocks[index];
        if block.exit == Exit::PastTheEnd {
            return Some(index);
        }
        if !std::mem::replace(&mut is_seen[index], true) {
            stack.extend(block.successors().take(if block.is_fork { 1 } else { 2 }));
        }
    }
    None
}

/// The label among `items` that a branch leads to. One of a compiler's marks a path that is never taken.
fn label_of_writer(code: &Code<'_>, mut items: std::ops::Range<usize>) -> Option<usize> {
    let listing = code.program.listing;
    let label = items.find(|index| code.graph.blocks[code.graph.block_of(*index)].rank.is_some())?;
    let ItemKind::Label(symbol) = listing.items[label].kind else { return None };
    Some(label).filter(|_| !listing.symbols().by_id(symbol).name.starts_with(".LBB"))
}
