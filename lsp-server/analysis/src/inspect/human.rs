//! The tables that `inspect` prints for people.

use amdhsa_syntax::words::printable;
use rmpv::Value;

use super::table::{self, Align};
use super::{Inspection, KernelReport};
use crate::convert::document::{field, items, to_yaml};
use crate::convert::is_pal;
use crate::model::RegisterCount;
use crate::model::occupancy::Occupancy;
use crate::yaml::Dialect;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// One line for each kernel.
    Summary,
    /// Each kernel's resources and arguments.
    Full,
}

pub fn render(inspection: &Inspection, detail: Detail) -> String {
    let mut out = heading(inspection);
    for note in inspection.notes.iter().filter(|note| is_pal(note)) {
        out.push_str("\nPAL metadata, as stored:\n");
        out.push_str(&to_yaml(note, Dialect::V3));
    }
    match detail {
        _ if inspection.kernels.is_empty() => {}
        Detail::Summary => summary(&mut out, &inspection.kernels),
        Detail::Full => inspection.kernels.iter().for_each(|kernel| details(&mut out, kernel)),
    }
    out
}

fn heading(inspection: &Inspection) -> String {
    let file = &inspection.file;
    let place = match inspection.origin.as_str() {
        "" => file.to_owned(),
        origin => format!("{file} ({origin})"),
    };
    let processor = inspection.target.as_deref().map(|id| id.rsplit_once("--").map_or(id, |(_, name)| name));
    let facts = [
        Some(processor.unwrap_or("processor not known").to_owned()),
        inspection.code_object_version.map(|version| format!("code object V{version}")),
        Some(counted(inspection.kernels.len(), "kernel")),
    ];
    printable(&format!("{place}: {}", listed(facts))) + "\n"
}

fn summary(out: &mut String, kernels: &[KernelReport]) {
    let row = |kernel: &KernelReport| {
        let text = |key| text(&kernel.entry, key).unwrap_or_default();
        let registers = |count: RegisterCount, key| match count.allocated {
            Some(allocated) if count.declared != Some(allocated) => format!("{} ({allocated})", text(key)),
            _ => text(key),
        };
        let occupancy = kernel.occupancy.as_ref();
        [
            items(&kernel.entry, ".args").len().to_string(),
            text(".kernarg_segment_size"),
            registers(kernel.registers.vgprs, ".vgpr_count"),
            text(".agpr_count"),
            registers(kernel.registers.sgprs, ".sgpr_count"),
            text(".group_segment_fixed_size"),
            text(".private_segment_fixed_size"),
            occupancy.map(|it| it.waves_per_simd.to_string()).unwrap_or_default(),
            occupancy.map(|it| it.limited_by.label().to_owned()).unwrap_or_default(),
            printable(kernel.demangled.as_deref().unwrap_or(kernel.name())),
        ]
    };
    let (left, right) = (|title| (title, Align::Left), |title| (title, Align::Right));
    let columns = [
        right("args"),
        right("kernarg"),
        right("VGPRs (allocated)"),
        right("AGPRs"),
        right("SGPRs (allocated)"),
        right("LDS"),
        right("scratch"),
        right("waves"),
        left("limited by"),
        left("kernel"),
    ];
    out.push('\n');
    table::write(out, columns, &kernels.iter().map(row).collect::<Vec<_>>());
}

fn details(out: &mut String, kernel: &KernelReport) {
    let entry = &kernel.entry;
    let with = |key, before: &str, after: &str| Some(format!("{before}{}{after}", text(entry, key)?));
    let unless_zero = |key, after| with(key, "", after).filter(|_| text(entry, key).as_deref() != Some("0"));
    let registers = [
        kernel.registers.vgprs.in_words("VGPRs").or(with(".vgpr_count", "", " VGPRs")),
        unless_zero(".agpr_count", " AGPRs"),
        kernel.registers.sgprs.in_words("SGPRs").or(with(".sgpr_count", "", " SGPRs")),
        unless_zero(".vgpr_spill_count", " VGPR spills"),
        unless_zero(".sgpr_spill_count", " SGPR spills"),
    ];
    let memory = [
        (kernel.occupancy.as_ref().map(Occupancy::lds_in_words)).or(with(
            ".group_segment_fixed_size",
            "LDS ",
            " bytes",
        )),
        with(".private_segment_fixed_size", "scratch ", " bytes"),
        flag(entry, ".uses_dynamic_stack", "dynamic stack"),
    ];
    let launch = [
        with(".wavefront_size", "wave", ""),
        with(".reqd_workgroup_size", "work-group ", "").or(with(".max_flat_workgroup_size", "work-group up to ", "")),
    ];
    let kernarg = [with(".kernarg_segment_size", "", " bytes"), with(".kernarg_segment_align", "aligned to ", "")];
    out.extend(["\n", &printable(kernel.demangled.as_deref().unwrap_or(kernel.name())), "\n"]);
    for (title, facts) in [
        ("name", kernel.demangled.as_ref().map(|_| printable(kernel.name())).unwrap_or_default()),
        ("registers", listed(registers)),
        ("memory", listed(memory)),
        ("launch", listed(launch)),
        ("occupancy", occupancy(kernel)),
        ("kernarg", listed(kernarg)),
    ] {
        if !facts.is_empty() {
            out.push_str(&format!("  {title:<11}{facts}\n"));
        }
    }
    arguments(out, items(entry, ".args"));
}

fn occupancy(kernel: &KernelReport) -> String {
    let Some(occupancy) = &kernel.occupancy else { return String::new() };
    occupancy.headline() + &occupancy.remark().map(|remark| format!("; {remark}")).unwrap_or_default()
}

fn arguments(out: &mut String, arguments: &[Value]) {
    if arguments.is_empty() {
        return;
    }
    let row = |argument: &Value| {
        let text = |key| text(argument, key);
        let qualifiers = [
            text(".address_space"),
            text(".actual_access").or(text(".access")),
            flag(argument, ".is_const", "const"),
            flag(argument, ".is_restrict", "restrict"),
            flag(argument, ".is_volatile", "volatile"),
            flag(argument, ".is_pipe", "pipe"),
            text(".pointee_align").map(|alignment| format!("align {alignment}")),
        ];
        let kind = text(".value_kind");
        let type_name = text(".type_name").or(text(".value_type"));
        let cells = [text(".offset"), text(".size"), text(".name"), kind, type_name, Some(listed(qualifiers))];
        cells.map(Option::unwrap_or_default)
    };
    let columns = [
        ("offset", Align::Right),
        ("size", Align::Right),
        ("name", Align::Left),
        ("kind", Align::Left),
        ("type", Align::Left),
        ("qualifiers", Align::Left),
    ];
    out.push('\n');
    table::write(out, columns, &arguments.iter().map(row).collect::<Vec<_>>());
}

/// A value in words. One that is there but not known is `?`.
fn text(map: &Value, key: &str) -> Option<String> {
    fn shown(value: &Value) -> String {
        match value {
            Value::String(text) => printable(&String::from_utf8_lossy(text.as_bytes())),
            Value::Array(sizes) if !sizes.is_empty() => sizes.iter().map(shown).collect::<Vec<_>>().join(" x "),
            Value::Integer(_) | Value::Boolean(_) | Value::F32(_) | Value::F64(_) => value.to_string(),
            _ => "?".into(),
        }
    }
    field(map, key).map(shown)
}

fn flag(map: &Value, key: &str, word: &str) -> Option<String> {
    field(map, key)?.as_bool()?.then(|| word.to_owned())
}

fn listed<const N: usize>(facts: [Option<String>; N]) -> String {
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
