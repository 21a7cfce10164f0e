//! Writes a descriptor, and derives a metadata entry from one.

use amdhsa_schemas::{Feature, directive};

use super::entry::KernelEntry;
use crate::model::descriptor::Settings;
use crate::model::target::Target;

/// Directives without `.amdhsa_`, and their values.
pub(super) type Written = [(&'static str, u64)];

/// A descriptor in its section. It leaves the assembler in `.rodata`.
pub(super) fn text(name: &str, written: &Written) -> String {
    let lines: String = (written.iter()).map(|(directive, value)| format!("  .amdhsa_{directive} {value}\n")).collect();
    format!(".rodata\n.p2align 6\n.amdhsa_kernel {name}\n{lines}.end_amdhsa_kernel\n")
}

pub(super) fn settings(target: Target, llvm: u8, written: &Written) -> Settings {
    let written =
        (written.iter()).filter_map(|&(name, value)| Some((directive(&format!(".amdhsa_{name}"))?, Some(value))));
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
