//! Finds reads of registers that no path has set, where the result has some effect.

use amdhsa_isa::{Candidates, Flags, Register, RegisterFile, RegisterSet, Role};
use amdhsa_schemas::{Feature, Processor};
use amdhsa_syntax::limits;

use super::program::{MEMORY, Step, Use};
use super::solver::{Analysis, Code, unite};
use crate::Descriptor;
use crate::code_facts::UnsetRead;
use crate::descriptor::Settings;
use crate::effects::Kind;
use crate::target::Target;

/// Which registers some path has written.
pub(super) struct Written<'a>(pub &'a Code<'a>);

impl Analysis for Written<'_> {
    type State = RegisterSet;
    type Note = ();

    fn transfer(&mut self, block: usize, before: &RegisterSet, _: &mut Vec<()>) -> RegisterSet {
        *before | self.0.effects()[block].writes
    }

    fn join(state: &mut RegisterSet, other: &RegisterSet) -> bool {
        unite(state, other)
    }
}

/// Which registers hold something that can reach memory, a scalar compare, a branch or EXEC.
struct Needed<'a> {
    code: &'a Code<'a>,
    /// Sorted. Those of them whose result is needed are noted.
    items: Vec<usize>,
}

impl Analysis for Needed<'_> {
    type State = RegisterSet;
    type Note = usize;
    const IS_BACKWARD: bool = true;

    fn transfer(&mut self, block: usize, after: &RegisterSet, notes: &mut Vec<usize>) -> RegisterSet {
        let (program, mut needed) = (&self.code.program, *after);
        for (index, step) in program.steps_in(self.code.graph.blocks[block].items.clone()).rev() {
            if step.has_unknown_effects() {
                needed -= program.unknown_writes(index);
            }
            let uses = &step.uses;
            let is_needed =
                |used: &Use| used.access.writes() && (used.is_in(RegisterFile::Exec) || needed.overlaps(used.places));
            let is_compare = step.is(Flags::SOPC | Flags::SOPK) && step.with_role(Role::Dst).is_none();
            if step.is(MEMORY | Flags::BRANCH) || is_compare || uses.iter().any(is_needed) {
                step.step_back(&mut needed);
                notes.extend(self.items.binary_search(&index).map(|_| index));
            }
        }
        needed
    }

    fn join(state: &mut RegisterSet, other: &RegisterSet) -> bool {
        unite(state, other)
    }
}

/// Those of the items whose result can reach memory, a scalar compare, a branch or EXEC. Both lists are sorted.
pub(super) fn with_effect(code: &Code<'_>, items: Vec<usize>) -> Option<Vec<usize>> {
    if items.is_empty() {
        return Some(items);
    }
    let mut effective = code.solve(&mut Needed { code, items }, RegisterSet::EMPTY)?.notes;
    effective.sort_unstable();
    Some(effective)
}

/// The first read of each register.
pub(super) fn reads(code: &Code<'_>, descriptor: &Descriptor) -> Option<Vec<UnsetRead>> {
    let Some(at_entry) = set_at_entry(descriptor, code.program.listing.candidates) else { return Some(Vec::new()) };
    let suspects = suspects(code, at_entry)?;
    let effective = with_effect(code, suspects.iter().map(|(index, _)| *index).collect())?;
    let (mut reported, mut reads) = (RegisterSet::EMPTY, Vec::new());
    for (index, used) in suspects.iter().filter(|(index, _)| effective.binary_search(index).is_ok()) {
        if !reported.overlaps(used.places) && reads.len() <= limits::DIAGNOSTICS {
            reads.push(UnsetRead {
                span: code.program.span_of(*index, used),
                register: used.places.register()?,
                is_named: used.role.is_some(),
                is_lds_access: code.program.steps[*index].is(Flags::DS),
                processor: common_processor(code.program.listing.candidates),
                gap: code.gap_before(*index),
            });
        }
        reported.insert(used.places);
    }
    Some(reads)
}

fn suspects(code: &Code<'_>, at_entry: RegisterSet) -> Option<Vec<(usize, Use)>> {
    let (program, graph) = (&code.program, &code.graph);
    let written = code.solve(&mut Written(code), at_entry)?.states;
    // A jump that is not followed may come back to any block, but only after the first has run.
    let blocks = if graph.jumps_out_of_sight() { 1 } else { graph.blocks.len() };
    let mut suspects = Vec::new();
    for ((block, effects), written) in graph.blocks.iter().zip(code.effects()).zip(written).take(blocks) {
        let Some(mut written) = written.filter(|it| block.is_certain && !(effects.reads - *it).is_empty()) else {
            continue;
        };
        for (index, step) in program.steps_in(block.items.clone()) {
            let uses = &step.uses;
            let unset = uses.iter().filter(|used| used.access.reads() && !written.overlaps(used.places));
            suspects.extend(unset.filter(|_| !may_ignore_a_source(code, index, step)).map(|used| (index, *used)));
            step.add_writes_to(&mut written);
            if step.has_unknown_effects() {
                written |= program.unknown_writes(index);
            }
        }
    }
    Some(suspects)
}

fn may_ignore_a_source(code: &Code<'_>, index: usize, step: &Step) -> bool {
    let Some(instruction) = code.program.instruction(index) else { return true };
    let name = instruction.mnemonic().name();
    let is_any = |operations: &[&str]| operations.iter().any(|operation| name.contains(operation));
    let sources = [Role::Src0, Role::Src1];
    let [first, second] = sources.map(|role| instruction.register(role));
    matches!(step.kind, Kind::Select | Kind::Swap | Kind::PermlaneSwap | Kind::Opaque)
        || instruction.register(Role::Dst).is_some_and(|result| result.file == RegisterFile::FlatScratch)
        || (first.is_some() && first == second && is_any(&["_xor_", "_sub", "_cmp"]))
        || (sources.iter().any(|role| instruction.integer(*role) == Some(0)) && is_any(&["_and_", "_mul_"]))
}

/// One of the candidates, if all are of one generation and give a wave its ids in the same registers.
fn common_processor(candidates: Candidates) -> Option<&'static Processor> {
    let traits = |it: &Processor| (it.major(), it.has(Feature::ArchitectedSgprs), it.has(Feature::PackedWorkitemId));
    let preferred = candidates.preferred().processor();
    candidates.iter().all(|it| traits(it.processor()) == traits(preferred)).then_some(preferred)
}

/// Whatever the hardware may fill on any of the candidates. `None` if the descriptor does not tell.
pub(super) fn set_at_entry(descriptor: &Descriptor, candidates: Candidates) -> Option<RegisterSet> {
    let settings = Some(&descriptor.resolved).filter(|_| descriptor.is_understood())?;
    let sgprs_of = |settings: &Settings| {
        // At `-O0` clang reads the wave's scratch offset wherever the buffer is on, whether or not that is too.
        let has_offset = settings.is_on("user_sgpr_private_segment_buffer")?
            && !settings.is_on("system_sgpr_private_segment_wavefront_offset")?;
        Some(settings.entry_sgprs()? + u64::from(has_offset))
    };
    let sgprs = match common_processor(candidates).filter(|_| settings.target.processor.is_none()) {
        Some(processor) => sgprs_of(&settings.on(Target { processor: Some(processor), ..settings.target }))?,
        None => sgprs_of(settings)?,
    };
    let last_axis = settings.value("system_vgpr_workitem_id")?;
    let is_packed = || candidates.iter().all(|it| it.processor().has(Feature::PackedWorkitemId));
    let vgprs = if last_axis == 0 || is_packed() { 1 } else { last_axis + 1 };

    use RegisterFile::{Agpr, M0, Scc, Sgpr, Vcc, Vgpr};
    let mut set =
        [Vgpr, Agpr, Sgpr, Vcc, Scc, M0].into_iter().fold(RegisterSet::all(), |set, it| set - RegisterSet::of_file(it));
    set.insert(Register::new(Sgpr, 0, sgprs.try_into().ok()?));
    set.insert(Register::new(Vgpr, 0, vgprs.try_into().ok()?));
    Some(set)
}
