//! The lens above each kernel, and the data of the kernel panel.

use super::context::clamp;
use super::loads::plain;
use super::{ArgumentView, KernelView, Lens, LensCommand, kernels};
use crate::model::{Argument, Kernel};
use crate::text::Position;
use crate::{FileId, Model};

/// One lens for each kernel, on its label or else on its entry.
pub fn lenses(model: &Model, file: FileId) -> Vec<Lens> {
    let mut lenses = Vec::new();
    for kernel in model.kernels() {
        let (title, command) = match summary(&kernel) {
            Some(summary) => (summary, LensCommand::ShowOccupancy),
            None if model.target().processor_name().is_some() => continue,
            None => ("Set a processor to see the occupancy".to_owned(), LensCommand::SetProcessor),
        };
        let label = kernel.descriptor.map(|it| &*it.name).or(kernel.name()).and_then(|it| kernels::label_of(model, it));
        let mut places = label.into_iter().chain([model.locate(kernel.node.first_line_span())]);
        lenses.extend(places.find(|at| at.file == file).map(|at| Lens { at, title, command }));
    }
    // A macro that writes many kernels keeps the lens of the first.
    lenses.sort_by_key(|lens| lens.at);
    lenses.dedup_by_key(|lens| lens.at);
    lenses
}

/// The kernel at or nearest above the cursor.
pub fn kernel_view(model: &Model, cursor: Position) -> Option<KernelView> {
    kernels::near(model, clamp(model, cursor)).map(|kernel| view(&kernel))
}

pub fn kernel_views(model: &Model) -> Vec<KernelView> {
    model.kernels().map(|kernel| view(&kernel)).collect()
}

/// In plain text, for an editor that has no panel.
pub fn occupancy_summary(model: &Model, cursor: Position) -> Option<String> {
    let kernel = kernels::near(model, clamp(model, cursor))?;
    Some(format!("{} on {}: {}", plain(&name_of(&kernel)), model.target().processor?.name, summary(&kernel)?))
}

pub(super) fn summary(kernel: &Kernel<'_>) -> Option<String> {
    let occupancy = kernel.occupancy()?;
    let resources: Vec<_> = kernel.registers().in_words().chain([occupancy.lds_in_words()]).collect();
    let remark = occupancy.remark().map(|remark| format!(" · {remark}")).unwrap_or_default();
    Some(format!("{} · {}{remark}", resources.join(", "), occupancy.headline()))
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
        occupancy: kernel.occupancy(),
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
            title.starts_with("8 VGPRs declared (256 allocated), 22 SGPRs declared (24 allocated), LDS"),
            "{title}"
        );
    }

    #[test]
    fn a_later_processor_has_no_figure_and_needs_no_setting() {
        let analysis = analyse(&SAMPLE.replace("gfx942", "gfx1170"));
        assert_eq!(super::lenses(&analysis, crate::FileId::MAIN), []);
        assert_eq!(super::kernel_views(&analysis)[0].processor, Some("gfx1170"));
    }
}
