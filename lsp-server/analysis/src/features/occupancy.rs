//! The lens above each kernel, and the data of the kernel panel.

use amdhsa_isa::Candidates;

use super::context::clamp;
use super::loads::plain;
use super::{ArgumentView, KernelView, Lens, LensCommand, flow, kernels};
use crate::model::occupancy::Occupancy;
use crate::model::pal::Stage;
use crate::model::{Argument, Kernel, Registers, UsedRegisters};
use crate::text::{Position, Span};
use crate::{FileId, Model};

/// One lens for each kernel or hardware stage, on its label or else on its entry.
pub fn lenses(model: &Model, file: FileId) -> Vec<Lens> {
    let lens = |summary: Option<String>, label: Option<&str>, entry: Span| {
        let (title, command) = match summary {
            Some(summary) => (summary, LensCommand::ShowOccupancy),
            None if model.target().processor_name().is_some() => return None,
            None => (which_fit(model), LensCommand::SetProcessor),
        };
        let mut places = label.and_then(|it| kernels::label_of(model, it)).into_iter().chain([model.locate(entry)]);
        places.find(|at| at.file == file).map(|at| Lens { at, title, command })
    };
    let of_kernel = |kernel: Kernel<'_>| {
        let label = kernel.descriptor.map(|it| &*it.name).or(kernel.name());
        lens(summary(&kernel), label, kernel.node.first_line_span())
    };
    let of_stage = |stage: Stage<'_>| {
        let summary =
            in_words(stage.registers, None, stage.occupancy.as_ref()).map(|it| format!("{}: {it}", stage.name));
        lens(summary, stage.entry_point, stage.key.span())
    };
    let mut lenses: Vec<_> = model.kernels().filter_map(of_kernel).chain(model.stages().filter_map(of_stage)).collect();
    // Code that has no metadata yet needs a processor too, for its errors.
    if lenses.is_empty() && model.is_relevant() {
        lenses.extend(model.descriptors().first().and_then(|it| lens(None, Some(&it.name), it.name_span)));
    }
    // A macro that writes many kernels keeps the lens of the first.
    lenses.sort_by_key(|lens| lens.at);
    lenses.dedup_by_key(|lens| lens.at);
    lenses
}

fn which_fit(model: &Model) -> String {
    match model.fitting_candidates().with_any_wave_size() {
        Candidates::ALL => "Set a processor to see the occupancy".to_owned(),
        Candidates::NONE => "No one processor fits every line · set one to see which are wrong".to_owned(),
        fitting => format!("Fits {} · set a processor to see the occupancy", fitting.description()),
    }
}

/// The kernel or hardware stage at or nearest above the cursor.
pub fn kernel_view(model: &Model, cursor: Position) -> Option<KernelView> {
    let cursor = clamp(model, cursor);
    kernels::near(model, cursor)
        .map(|kernel| KernelView { live_vgprs: flow::live_vgprs(&kernel).unwrap_or_default(), ..view(&kernel) })
        .or_else(|| Some(stage_view(model, stage_near(model, cursor)?)))
}

pub fn kernel_views(model: &Model) -> Vec<KernelView> {
    model.kernels().map(|kernel| view(&kernel)).chain(model.stages().map(|stage| stage_view(model, stage))).collect()
}

/// In plain text, for an editor that has no panel.
pub fn occupancy_summary(model: &Model, cursor: Position) -> Option<String> {
    let KernelView { name, processor, registers, used, occupancy, .. } = kernel_view(model, cursor)?;
    Some(format!("{} on {}: {}", plain(&name), processor?, in_words(registers, used, occupancy.as_ref())?))
}

pub(super) fn summary(kernel: &Kernel<'_>) -> Option<String> {
    in_words(kernel.registers(), kernel.used_registers(), kernel.occupancy().as_ref())
}

fn in_words(registers: Registers, used: Option<UsedRegisters>, occupancy: Option<&Occupancy>) -> Option<String> {
    let occupancy = occupancy?;
    let resources: Vec<_> = registers.in_words(used).chain([occupancy.lds_in_words()]).collect();
    let remark = occupancy.remark().map(|remark| format!(" · {remark}")).unwrap_or_default();
    Some(format!("{} · {}{remark}", resources.join(", "), occupancy.headline()))
}

/// The one whose label or key is nearest above the cursor or, with none there, the first.
fn stage_near(model: &Model, cursor: Position) -> Option<Stage<'_>> {
    let line_end = model.sources().line_at(cursor.file, cursor.offset).end();
    model.stages().min_by_key(|stage| {
        let label = stage.entry_point.and_then(|name| kernels::label_of(model, name));
        let places = label.into_iter().chain([model.locate(stage.key.span())]).filter(|at| at.file == cursor.file);
        places.filter_map(|at| line_end.checked_sub(at.start)).min().unwrap_or(usize::MAX)
    })
}

fn stage_view(model: &Model, stage: Stage<'_>) -> KernelView {
    KernelView {
        name: stage.entry_point.map_or(stage.name.to_owned(), |symbol| format!("{symbol} ({})", stage.name)),
        at: model.locate(stage.key.span()),
        processor: model.target().processor_name(),
        segment_size: Some(0),
        arguments: Vec::new(),
        registers: stage.registers,
        used: None,
        occupancy: stage.occupancy,
        live_vgprs: Vec::new(),
    }
}

pub(super) fn name_of(kernel: &Kernel<'_>) -> String {
    let name = kernel.name().or(kernel.text(".symbol").map(|symbol| symbol.value));
    name.filter(|name| !name.trim().is_empty()).map_or_else(|| format!("kernel {}", kernel.index + 1), String::from)
}

fn view(kernel: &Kernel<'_>) -> KernelView {
    let model = kernel.model;
    let argument = |argument: &Argument<'_>| ArgumentView {
        name: argument.name.map(String::from),
        kind: argument.kind.map(|kind| kind.value.name.as_str()),
        hidden: argument.is_hidden(),
        offset: argument.offset.map(|offset| offset.value),
        size: argument.size.map(|size| size.value),
        at: model.locate(argument.node.written_span()),
    };
    let at = model.locate(kernel.entry(".name").map_or(kernel.node, |name| name.value).first_line_span());
    KernelView {
        name: name_of(kernel),
        at,
        processor: model.target().processor_name(),
        segment_size: kernel.integer(".kernarg_segment_size").map(|size| size.value),
        arguments: kernel.arguments.iter().map(argument).collect(),
        registers: kernel.registers(),
        used: kernel.used_registers(),
        occupancy: kernel.occupancy(),
        live_vgprs: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::SAMPLE;
    use crate::rules::testing::analyse;

    fn waves(text: &str) -> Option<u32> {
        Some(analyse(text).kernel(0)?.occupancy()?.waves_per_simd)
    }

    #[test]
    fn registers_are_the_descriptors_and_lds_is_the_metadatas() {
        assert_eq!(waves(SAMPLE), Some(8));
        assert_eq!(waves(&SAMPLE.replace("next_free_vgpr 8", "next_free_vgpr 200")), Some(2));
        assert_eq!(waves(&SAMPLE.replace("vgpr_count: 8", "vgpr_count: 200")), Some(8));
        assert_eq!(waves(&SAMPLE.replace("group_segment_fixed_size: 0", "group_segment_fixed_size: 32768")), Some(2));
    }

    #[test]
    fn code_that_uses_lds_and_declares_none_has_a_caveat() {
        let has_caveat = |line: &str, bytes: &str| {
            let text = SAMPLE.replace("s_endpgm", &format!("{line}\ns_endpgm"));
            let text = text.replace("group_segment_fixed_size: 0", &format!("group_segment_fixed_size: {bytes}"));
            analyse(&text).kernel(0).unwrap().occupancy().unwrap().caveat().is_some()
        };
        assert!(has_caveat("ds_write_b32 v0, v0", "0"));
        assert!(!has_caveat("ds_write_b32 v0, v0", "256"));
        assert!(!has_caveat("ds_bpermute_b32 v1, v0, v0", "0"));
    }

    #[test]
    fn metadata_alone_will_do_but_not_without_a_processor() {
        let yaml = &SAMPLE[SAMPLE.find("---").unwrap()..SAMPLE.find("...").unwrap()];
        assert_eq!(waves(&yaml.replace("vgpr_count: 8", "vgpr_count: 200")), Some(2));
        assert_eq!(waves(&yaml.replace("amdhsa.target", "#")), None);
    }

    #[test]
    fn the_lens_tells_declared_from_allocated() {
        let analysis = analyse(&SAMPLE.replace("next_free_vgpr 8", "next_free_vgpr 250"));
        let title = &super::lenses(&analysis, crate::FileId::MAIN)[0].title;
        assert!(
            title.starts_with(
                "8 VGPRs declared (1 used, 256 allocated), 22 SGPRs declared (13 used, 24 allocated), LDS"
            ),
            "{title}"
        );
    }

    #[test]
    fn a_kernel_without_metadata_says_which_processors_fit() {
        let text = "k:\n  v_mfma_f32_16x16x32_f16 a[0:3], v[0:3], v[0:3], 0\n.amdhsa_kernel k\n\
            .amdhsa_accum_offset 4\n.end_amdhsa_kernel\n";
        let lenses = super::lenses(&analyse(text), crate::FileId::MAIN);
        assert!(lenses[0].title.starts_with("Fits gfx950 ·"), "{lenses:?}");
    }

    #[test]
    fn a_later_processor_has_no_figure_and_needs_no_setting() {
        let analysis = analyse(&SAMPLE.replace("gfx942", "gfx1170"));
        assert_eq!(super::lenses(&analysis, crate::FileId::MAIN), []);
        assert_eq!(super::kernel_views(&analysis)[0].processor, Some("gfx1170"));
    }

    #[test]
    fn each_hardware_stage_of_pal_has_a_lens() {
        let text = ".amdgcn_target \"amdgcn-amd-amdpal--gfx1030\"\nmain:\n  s_endpgm\n.amdgpu_pal_metadata\namdpal.pipelines:\n\
            - .hardware_stages:\n    .ps: { .vgpr_count: 100 }\n    .cs: { .entry_point_symbol: main, .vgpr_count: 100 }\n  \
            .registers: { 0x2e12: 24, 0x2e13: 0x8000 }\n.end_amdgpu_pal_metadata\n";
        let lenses = super::lenses(&analyse(text), crate::FileId::MAIN);
        let shown: Vec<_> =
            lenses.iter().map(|it| (&text[it.at.range()], it.title.split(", limited").next().unwrap())).collect();
        // The registers leave waves of 32 lanes off for the compute stage, and do not speak of the other.
        let compute = ".cs: 100 VGPRs, LDS 512 bytes (1024 allocated) · 4 of 16 waves per SIMD";
        assert_eq!(shown, [("main", compute), (".ps", ".ps: 100 VGPRs, LDS 0 bytes · 9 of 16 waves per SIMD")]);
    }
}
