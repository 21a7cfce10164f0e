//! Writes a descriptor, and derives one from a metadata entry or an entry from one.

use std::ops::Range;

use amdhsa_schemas::{Feature, directive_by_short_name};

use super::entry::{ArgumentEntry, KernelEntry};
use super::kernel::USUAL_WORKGROUP_SIZE;
use crate::model::descriptor::Settings;
use crate::model::target::Target;
use crate::model::{Descriptor, Kernel};

/// Directives without `.amdhsa_`, and their values.
pub(super) type Written = [(&'static str, u64)];

/// A descriptor in its section. It leaves the assembler in `.rodata`.
pub(super) fn text(name: &str, written: &Written) -> String {
    let lines: String = (written.iter()).map(|(directive, value)| format!("  .amdhsa_{directive} {value}\n")).collect();
    format!(".rodata\n.p2align 6\n.amdhsa_kernel {name}\n{lines}.end_amdhsa_kernel\n")
}

pub(super) fn settings(target: Target, llvm: u8, written: &Written) -> Settings {
    let written = (written.iter()).filter_map(|&(name, value)| Some((directive_by_short_name(name)?, Some(value))));
    Settings::new(target, llvm, written)
}

/// An entry that agrees with a descriptor, with no arguments yet. An unknown figure is written as 0.
pub(super) fn entry(
    name: &str,
    settings: &Settings,
    (kernarg_size, kernarg_alignment): (u64, u64),
    workgroup_size: u64,
) -> KernelEntry {
    let value = |name| settings.value(name).unwrap_or_default();
    let vgprs = value("next_free_vgpr");
    let mut figures = vec![
        (".kernarg_segment_size", kernarg_size),
        (".kernarg_segment_align", kernarg_alignment),
        (".group_segment_fixed_size", value("group_segment_fixed_size")),
        (".private_segment_fixed_size", value("private_segment_fixed_size")),
        (".wavefront_size", settings.wavefront_size().unwrap_or(64).into()),
        (".sgpr_count", settings.total_sgprs().unwrap_or(value("next_free_sgpr"))),
        (".vgpr_count", vgprs),
    ];
    if settings.target.has(Feature::Agprs) || settings.is_written("accum_offset") {
        let first_agpr = settings.value("accum_offset").filter(|&offset| offset > 0);
        figures.push((".agpr_count", first_agpr.map_or(0, |first| vgprs.saturating_sub(first))));
    }
    figures.push((".max_flat_workgroup_size", workgroup_size));
    if settings.target.has(Feature::WgpMode) {
        figures.push((".workgroup_processor_mode", value("workgroup_processor_mode")));
    }
    KernelEntry {
        name: name.to_owned(),
        figures,
        required_workgroup_size: None,
        uses_dynamic_stack: value("uses_dynamic_stack") == 1,
        arguments: Vec::new(),
    }
}

/// An entry for a written descriptor. Each run of bytes that the code loads becomes an argument.
pub(super) fn entry_of(descriptor: &Descriptor) -> KernelEntry {
    let settings = &descriptor.resolved;
    let loaded = descriptor.code.loads.iter().filter_map(|load| {
        let start = u64::from(u32::try_from(load.start).ok()?);
        Some(start..start + u64::from(load.bytes))
    });
    let preloaded = settings.entry_registers().into_iter().filter_map(|register| register.preloaded);
    let mut ranges: Vec<Range<u64>> = loaded.chain(preloaded).collect();
    ranges.sort_by_key(|range| (range.start, range.end));
    let read_end = ranges.iter().map(|range| range.end).max().unwrap_or(0);
    let size = settings.value("kernarg_size").filter(|&size| size > 0).unwrap_or(read_end);
    if ranges.is_empty() {
        ranges.push(0..size);
    }
    let mut arguments: Vec<ArgumentEntry> = Vec::new();
    for range in ranges {
        let offset = range.start.max(arguments.last().map_or(0, ArgumentEntry::end));
        if let Some(size @ 1..) = range.end.min(size).checked_sub(offset) {
            arguments.push(ArgumentEntry { offset, size, value_kind: "by_value", ..ArgumentEntry::default() });
        }
    }
    KernelEntry { arguments, ..entry(&descriptor.name, settings, (size, 8), USUAL_WORKGROUP_SIZE) }
}

/// Directives that agree with an entry, and that the assembler takes.
pub(super) fn directives_of(kernel: &Kernel<'_>) -> Vec<(&'static str, u64)> {
    let (target, llvm) = (kernel.target(), kernel.model.options().llvm_version());
    let count = |key| kernel.count(key).unwrap_or(0);
    let (scratch, vgprs) = (count(".private_segment_fixed_size"), count(".vgpr_count"));
    let has_dynamic_stack = kernel.boolean(".uses_dynamic_stack").is_some_and(|flag| flag.value);
    let needs_scratch = (scratch > 0 || has_dynamic_stack).then_some(1);
    let required = kernel.triple(".reqd_workgroup_size").map(|sizes| sizes.value.map(|it| it.try_into().unwrap_or(1)));
    let (ids, last_id) = workitem_ids(required.unwrap_or([1; 3]));
    let reserved = settings(target, llvm, &[]).reserved_sgprs().unwrap_or(0);
    let is_wave32 = count(".wavefront_size") == 32;
    let accum_offset = vgprs.saturating_sub(count(".agpr_count"));
    let wanted = [
        ("group_segment_fixed_size", Some(count(".group_segment_fixed_size"))),
        ("private_segment_fixed_size", Some(scratch)),
        ("kernarg_size", Some(count(".kernarg_segment_size"))),
        ("user_sgpr_kernarg_segment_ptr", (count(".kernarg_segment_size") > 0).then_some(1)),
        ("wavefront_size32", Some(is_wave32.into())),
        ("uses_dynamic_stack", has_dynamic_stack.then_some(1)),
        ("enable_private_segment", needs_scratch),
        ("system_sgpr_private_segment_wavefront_offset", needs_scratch),
        (ids, Some(last_id)),
        ("next_free_vgpr", Some(vgprs)),
        ("next_free_sgpr", Some(count(".sgpr_count").saturating_sub(reserved))),
        ("accum_offset", Some(accum_offset)),
        ("workgroup_processor_mode", kernel.count(".workgroup_processor_mode")),
    ];
    let mut written = Vec::new();
    for (name, value) in wanted {
        let (Some(directive), Some(value)) = (directive_by_short_name(name), value) else { continue };
        let is_available = match target.processor {
            Some(processor) => directive.is_available_on(processor),
            // Waves of 32 lanes alone tell that the processor has the directive.
            None => directive.processors == Default::default() || (is_wave32 && name == "wavefront_size32"),
        };
        if is_available && directive.since_llvm <= llvm {
            let limit = settings(target, llvm, &written).limit_of(directive);
            written.push((name, limit.map_or(value, |limit| limit.nearest(value))));
        }
    }
    written
}

/// The directive that gives a work-group of this shape its work-item ids.
pub(super) fn workitem_ids([_, y, z]: [u64; 3]) -> (&'static str, u64) {
    ("system_vgpr_workitem_id", if z > 1 { 2 } else { u64::from(y > 1) })
}
