//! The tables that `inspect` prints for people.

use amdhsa_syntax::words::{counted, printable};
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
    match detail {
        _ if inspection.kernels.is_empty() => {}
        Detail::Summary => summary(&mut out, inspection.kernels.iter().map(|kernel| (kernel, None))),
        Detail::Full => inspection.kernels.iter().for_each(|kernel| details(&mut out, kernel)),
    }
    for note in inspection.notes.iter().filter(|note| is_pal(note) && detail == Detail::Full) {
        out.extend(["\nPAL metadata, as stored:\n", &to_yaml(note, Dialect::V3)]);
    }
    out
}

/// One table for all files of a folder, most of which hold a kernel or two.
pub fn render_together(inspections: &[Inspection]) -> String {
    let kernels = || inspections.iter().flat_map(|it| it.kernels.iter().map(move |kernel| (kernel, Some(it))));
    let files = inspections.chunk_by(|one, next| one.file == next.file).count();
    let mut out = format!("{} in {}\n", counted(kernels().count(), "kernel"), counted(files, "file"));
    summary(&mut out, kernels());
    out
}

fn heading(inspection: &Inspection) -> String {
    let noun = if inspection.notes.iter().any(is_pal) { "hardware stage" } else { "kernel" };
    let facts = [
        Some(inspection.processor().unwrap_or("processor not known").to_owned()),
        inspection.code_object_version.map(|version| format!("code object V{version}")),
        Some(counted(inspection.kernels.len(), noun)),
    ];
    printable(&format!("{}: {}", inspection.place(), listed(facts))) + "\n"
}

/// A kernel comes with its file where the table has several.
fn summary<'a>(out: &mut String, kernels: impl Iterator<Item = (&'a KernelReport, Option<&'a Inspection>)>) {
    let mut leaves_out_lds = false;
    let row = |(kernel, inspection): (&KernelReport, Option<&Inspection>)| {
        let text = |key| text(&kernel.entry, key).unwrap_or_default();
        let registers = |count: RegisterCount, key| match count.allocated {
            Some(allocated) if count.declared != Some(allocated) => format!("{} ({allocated})", text(key)),
            _ => text(key),
        };
        let occupancy = kernel.facts.occupancy.as_ref();
        let is_partial = occupancy.is_some_and(|it| it.caveat().is_some());
        leaves_out_lds |= is_partial;
        let is_stage = field(&kernel.entry, ".stage").is_some();
        [
            text(".stage"),
            if is_stage { String::new() } else { items(&kernel.entry, ".args").len().to_string() },
            text(".kernarg_segment_size"),
            registers(kernel.facts.registers.vgprs, ".vgpr_count"),
            text(".agpr_count"),
            registers(kernel.facts.registers.sgprs, ".sgpr_count"),
            text(".vgpr_spill_count"),
            text(".sgpr_spill_count"),
            text(".group_segment_fixed_size") + if is_partial { "+" } else { "" },
            text(".private_segment_fixed_size"),
            occupancy.map(|it| it.waves_per_simd.to_string()).unwrap_or_default(),
            occupancy.map(|it| it.limited_by.label().to_owned()).unwrap_or_default(),
            printable(inspection.and_then(Inspection::processor).unwrap_or_default()),
            printable(kernel.title()),
            printable(inspection.map_or("", |it| &it.file)),
        ]
    };
    let rows: Vec<_> = kernels.map(row).collect();
    let (left, right) = (|title| (title, Align::Left), |title| (title, Align::Right));
    let columns = [
        left("stage"),
        right("args"),
        right("kernarg"),
        right("VGPRs"),
        right("AGPRs"),
        right("SGPRs"),
        right("V spills"),
        right("S spills"),
        right("LDS"),
        right("scratch"),
        right("waves"),
        left("limited by"),
        left("processor"),
        left("kernel"),
        left("file"),
    ];
    out.push('\n');
    table::write(out, columns, &rows);
    out.push_str("\nRegisters are as declared and, in brackets where that differs, as allocated.\n");
    if leaves_out_lds {
        out.push_str("A `+` marks LDS that the launch adds, which the waves leave out; `--lds` gives its size.\n");
    }
}

fn details(out: &mut String, kernel: &KernelReport) {
    let entry = &kernel.entry;
    let with = |key, before: &str, after: &str| Some(format!("{before}{}{after}", text(entry, key)?));
    let unless_zero = |key, after| with(key, "", after).filter(|_| text(entry, key).as_deref() != Some("0"));
    let registers = [
        kernel.facts.registers.vgprs.in_words("VGPRs", None).or(with(".vgpr_count", "", " VGPRs")),
        unless_zero(".agpr_count", " AGPRs"),
        kernel.facts.registers.sgprs.in_words("SGPRs", None).or(with(".sgpr_count", "", " SGPRs")),
        unless_zero(".vgpr_spill_count", " VGPR spills"),
        unless_zero(".sgpr_spill_count", " SGPR spills"),
    ];
    let memory = [
        (kernel.facts.occupancy.as_ref().map(Occupancy::lds_in_words)).or(with(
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
    out.extend(["\n", &printable(kernel.title()), "\n"]);
    for (title, facts) in [
        ("name", kernel.demangled.as_ref().map(|_| printable(kernel.name())).unwrap_or_default()),
        ("stage", text(entry, ".stage").unwrap_or_default()),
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
    let Some(occupancy) = &kernel.facts.occupancy else { return String::new() };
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

fn text(map: &Value, key: &str) -> Option<String> {
    field(map, key).map(shown)
}

/// A value in words. One that is not known is `?`.
pub(crate) fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => printable(&String::from_utf8_lossy(text.as_bytes())),
        Value::Array(sizes) if !sizes.is_empty() => sizes.iter().map(shown).collect::<Vec<_>>().join(" x "),
        Value::Integer(_) | Value::Boolean(_) | Value::F32(_) | Value::F64(_) => value.to_string(),
        Value::Map(_) => printable(&value.to_string()),
        _ => "?".into(),
    }
}

fn flag(map: &Value, key: &str, word: &str) -> Option<String> {
    field(map, key)?.as_bool()?.then(|| word.to_owned())
}

fn listed<const N: usize>(facts: [Option<String>; N]) -> String {
    facts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
