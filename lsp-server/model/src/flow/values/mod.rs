//! Follows the pointers that a kernel is given, and the arguments that it loads through them.

mod machine;
mod value;

use amdhsa_isa::{Flags, Modifier, RegisterFile, Role};
use amdhsa_syntax::limits;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::graph::Exit;
use super::solver::Code;
use super::{liveness, unset};
use crate::Descriptor;
use crate::code_facts::{Address, CodeFacts, KernargLoad, Segment, WorkItemRead};
use machine::{Machine, Note};
use value::State;

pub(super) fn follow(code: &Code<'_>, descriptor: &Descriptor, facts: &mut CodeFacts) -> Option<()> {
    let (program, graph) = (&code.program, &code.graph);
    let unit = descriptor.resolved.target.processor.map_or(1, |it| it.hardware.scalar_offset_unit);
    let notes = code.solve(&mut Machine::new(code, unit.into()), State::at_entry(descriptor))?.notes;
    let load_count = notes.iter().filter(|(_, note)| matches!(note, Note::Load { .. })).count();
    let (mut loads, mut items) = (Vec::with_capacity(load_count), Vec::with_capacity(load_count));
    let mut addresses = FxHashSet::with_capacity_and_hasher(notes.len().min(limits::DIAGNOSTICS), FxBuildHasher);
    facts.loads.reserve_exact(load_count);
    let (mut ids, mut has_escaped) = (Vec::new(), false);
    for (index, note) in notes {
        let (span, is_certain) = (|| program.listing.span(index), || graph.is_certain(index));
        match note {
            Note::Load { segment: Segment::Dispatch, start, bytes } => {
                facts.packet_loads.push(load_at(code, index, start, bytes, is_certain())?);
            }
            Note::Load { segment: Segment::Kernarg, start, bytes } => {
                loads.push(load_at(code, index, start, bytes, is_certain())?);
                items.push(index);
                if !program.steps[index].is(Flags::SMEM) {
                    facts.unresolved_loads.push(span());
                }
            }
            Note::Unresolved => facts.unresolved_loads.push(span()),
            Note::Escape => {
                has_escaped = true;
                facts.unresolved_loads.push(span());
            }
            Note::Advance(bytes) => facts.pointer_advances.push(bytes),
            Note::WorkItem(axis) if is_certain() => ids.push((index, axis)),
            Note::Scratch if facts.scratch_access.is_none() && is_certain() => facts.scratch_access = Some(span()),
            Note::Address { low, high, is_store } => {
                if addresses.len() <= limits::DIAGNOSTICS && is_certain() && addresses.insert((low, high, is_store)) {
                    facts.addresses.push(Address { span: span(), low, high, is_store });
                }
            }
            Note::WorkItem(_) | Note::Scratch => {}
        }
    }
    let effective = unset::with_effect(code, ids.iter().map(|(index, _)| *index).collect())?;
    for (index, axis) in ids {
        // Code that is out of sight may use it.
        let has_effect = facts.used.is_none() || effective.binary_search(&index).is_ok();
        facts.work_item_reads.push(WorkItemRead { axis, span: program.listing.span(index), has_effect });
    }
    if has_escaped {
        // What the pointer went to may be code that nothing here is seen to reach.
        let unreached = graph.blocks.iter().filter(|block| block.rank.is_none() && block.exit != Exit::PastTheEnd);
        let steps = unreached.flat_map(|block| program.steps_in(block.items.clone()));
        let scalar_loads = steps.filter(|(_, step)| step.flags.contains(Flags::SMEM | Flags::LOADS));
        facts.unresolved_loads.extend(scalar_loads.map(|(index, _)| program.listing.span(index)));
    }

    liveness::after_each(code, &items, |place, live| {
        let loaded = program.steps[items[place]].with_role(Role::Dst).map_or(0..0, |it| it.places.range());
        loads[place].read_dwords = loaded.rev().fold(0, |dwords, place| dwords << 1 | u32::from(live.has(place)));
    })?;
    for (load, index) in loads.into_iter().zip(items) {
        let is_scalar = program.steps[index].is(Flags::SMEM);
        if is_scalar { &mut facts.loads } else { &mut facts.vector_loads }.push(load);
    }
    facts.loads.shrink_to_fit();
    facts.addresses.shrink_to_fit();
    Some(())
}

fn load_at(code: &Code<'_>, index: usize, start: i64, bytes: u32, is_certain: bool) -> Option<KernargLoad> {
    let (listing, instruction) = (code.program.listing, code.program.instruction(index)?);
    let plain = instruction.operand(Role::Soffset).filter(|operand| operand.value.integer().is_some());
    let offset = plain.or_else(|| instruction.modifier(Modifier::Offset));
    let span = listing.span(index);
    let offset_span = match offset {
        _ if listing.is_decoded(index) => Some(span.as_substituted()),
        Some(operand) => Some(code.program.value_span(index, &operand)),
        None => None,
    };
    let destination = instruction.register(Role::Dst).filter(|register| register.file == RegisterFile::Sgpr);
    Some(KernargLoad {
        span,
        offset_span,
        written_offset: offset.and_then(|operand| operand.value.integer()).unwrap_or(0),
        start,
        bytes,
        first_destination: destination.map(|register| register.first),
        read_dwords: 0,
        is_certain,
    })
}
