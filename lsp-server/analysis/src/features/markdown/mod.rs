//! The tables' facts as Markdown: a heading line, what the thing means, and a list of facts.

mod instructions;

use amdhsa_schemas::generic::GenericDirective;
use amdhsa_schemas::{Directive, KernelCodeField, Key, Map, OLDEST_LLVM, Processor, TopLevelDirective, Value};
pub use instructions::{instruction, operand_word};

use crate::diagnostic::quoted;
use crate::model::descriptor::Settings;

/// A longer list of values is left to completion.
const MOST_VALUES_LISTED: usize = 12;

pub fn key(key: &Key, map: &Map) -> String {
    let need = match () {
        _ if key.required => "required",
        _ if key.deprecated => "deprecated",
        _ => "optional",
    };
    let unit = key.unit.as_ref().map(|unit| format!(", in {unit}")).unwrap_or_default();
    let what = map.name.strip_prefix("map of ").map_or(format!("{} key", map.name), |it| format!("key of the {it}"));
    let heading = format!("**`{}`** · {need} {what} · {}{unit}", key.name, key.type_name());
    let mut values: Vec<_> = key.values.iter().map(|value| format!("`{}`", value.name)).collect();
    if values.len() > MOST_VALUES_LISTED {
        let ordinary = key.values.iter().filter(|value| !value.is_hidden()).count();
        values.truncate(ordinary);
        values.push(format!("and {} hidden kinds", key.values.len() - ordinary));
    }
    let facts = [
        (!values.is_empty()).then(|| format!("Values: {}", values.join(", "))),
        key.when_wrong.as_ref().map(|consequence| format!("When it is wrong: {consequence}")),
        key.since_code_object.map(|version| format!("From code object V{version}")),
        (key.since_llvm > OLDEST_LLVM).then(|| format!("Checked from LLVM {}", key.since_llvm)),
        key.unchecked.then(|| "The assembler does not check it".to_owned()),
        key.v3.as_ref().map(|name| format!("Spelt `{name}` from code object V3")),
    ];
    page(&heading, &key.doc, facts)
}

pub fn value(value: &Value, key: &Key) -> String {
    let facts = [
        value.size.map(|size| format!("Size: {size} bytes")),
        value.slot_v5.map(|slot| format!("At byte {slot} of the hidden arguments in code objects V5 and V6")),
        value.slot_v3.map(|slot| format!("At byte {slot} of the hidden arguments before V5")),
        value.since_code_object.map(|version| format!("From code object V{version}")),
        since_llvm(value.since_llvm),
        value.v3.as_ref().map(|name| format!("Spelt `{name}` from code object V3")),
    ];
    page(&format!("**`{}`** · value of `{}`", value.name, key.name), &value.doc, facts)
}

/// With `settings`, the range and the default are those of one descriptor on its processor.
pub fn directive(directive: &Directive, settings: Option<&Settings>) -> String {
    let processor = settings.and_then(|settings| settings.target.processor);
    let unit = directive.unit.as_ref().map(|unit| format!(" · in {unit}")).unwrap_or_default();
    let heading = format!("**`{}`** · descriptor directive{unit}", directive.name);
    let processors = format!("Processors: {}", directive.processors.description());
    if let Some(processor) = processor.filter(|processor| !directive.is_available_on(processor)) {
        return page(&heading, &directive.doc, [Some(format!("Not on {}", processor.name)), Some(processors)]);
    }
    let on = processor.map(|processor| format!(" on {}", processor.name)).unwrap_or_default();
    let range = match settings.and_then(|settings| settings.limit_of(directive)) {
        Some(limit) => Some(limit.reason.map_or(limit.to_string(), |reason| format!("{limit} ({reason})"))),
        None => directive.max_on(processor).map(|most| format!("from 0 to {most}")),
    };
    let default = match processor.and(settings).and_then(|settings| settings.default_of(directive)) {
        _ if directive.is_required() => "Required".to_owned(),
        Some(value) => format!("Default{on}: {value}"),
        None => format!("Default: {}", directive.default.description()),
    };
    let facts = [
        range.map(|range| format!("Range{on}: {range}")),
        Some(default),
        (directive.processors != Default::default()).then_some(processors),
        since_llvm(directive.since_llvm),
    ];
    page(&heading, &directive.doc, facts)
}

pub fn top_level(directive: &TopLevelDirective) -> String {
    let signature = format!("{} {}", directive.name, directive.operands);
    let facts = [
        directive.end.as_ref().map(|end| format!("Ends with `{end}`")),
        since_llvm(directive.since_llvm),
        directive.only_under.map(|os| format!("Only under `{}`", os.name())),
        directive.v2.then(|| {
            let under = if directive.lasts_outside_hsa { " under `amdhsa`" } else { "" };
            format!("Up to LLVM {}{under}", directive.until_llvm)
        }),
    ];
    page(&format!("**`{}`** · directive", signature.trim_end()), &directive.doc, facts)
}

pub fn generic(name: &str, directive: &GenericDirective) -> String {
    let others: Vec<_> =
        directive.names.iter().filter(|it| !it.eq_ignore_ascii_case(name)).map(|it| format!("`{it}`")).collect();
    let facts = [
        (!others.is_empty()).then(|| format!("Also spelt {}", others.join(", "))),
        since_llvm(directive.since_llvm),
        (directive.until_llvm < amdhsa_schemas::NEWEST_LLVM).then(|| format!("Up to LLVM {}", directive.until_llvm)),
    ];
    page(&format!("**`{}`** · directive", directive.signature(name)), &directive.doc, facts)
}

pub fn kernel_code_field(field: &KernelCodeField, processor: Option<&Processor>) -> String {
    let facts = [
        Some(format!("Bits: {}", field.field.width)),
        Some(format!("Default: {}", field.default_on(processor))),
        field.directive(processor).map(|directive| format!("`{}` from code object V3", directive.name)),
    ];
    page(&format!("**`{}`** · field of `.amd_kernel_code_t`", field.name), field.doc(), facts)
}

pub fn processor(processor: &Processor) -> String {
    let hardware = &processor.hardware;
    let lanes: Vec<_> = processor.wave_sizes().map(|lanes| lanes.to_string()).collect();
    let facts = [
        Some(format!("Lanes in a wave: {}", lanes.join(" or "))),
        Some(format!("At most {} waves per SIMD", hardware.max_waves)),
        Some(format!(
            "At most {} bytes of LDS for a work-group, in granules of {}",
            hardware.lds_bytes, hardware.lds_granule
        )),
        since_llvm(processor.since_llvm),
    ];
    page(&format!("**`{}`** · processor", processor.name), &processor.description(), facts)
}

pub fn later_processor(processor: &amdhsa_schemas::LaterProcessor) -> String {
    let newest = amdhsa_schemas::NEWEST_LLVM;
    let body = format!("It came after LLVM {newest}. Its limits, occupancy and instructions are not checked.");
    page(&format!("**`{}`** · processor", processor.name), &body, [])
}

pub(super) fn page(heading: &str, body: &str, facts: impl IntoIterator<Item = Option<String>>) -> String {
    let facts: Vec<_> = facts.into_iter().flatten().map(|fact| format!("- {fact}")).collect();
    let parts = [heading, body, &facts.join("\n")];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// A user's text as a code span, out of which nothing can break.
pub(super) fn code(text: &str) -> String {
    let shown = quoted(text);
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let inside = shown.get(1..shown.len() - 1).unwrap_or_default();
    if longest_run == 0 && !inside.is_empty() {
        return shown;
    }
    let fence = "`".repeat(longest_run.min(inside.len()) + 1);
    format!("{fence} {inside} {fence}")
}

/// Lines of assembly in a fence that none of them can close.
pub(super) fn code_block(lines: &[String]) -> String {
    const LONGEST: usize = 400;
    let lines: Vec<_> =
        lines.iter().map(|line| line.get(..line.floor_char_boundary(LONGEST)).unwrap_or_default()).collect();
    let text = lines.join("\n");
    let fence = "`".repeat(text.split(|character| character != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}amdgpu\n{text}\n{fence}")
}

/// In decimal and, where that differs, in hexadecimal.
pub(super) fn number(value: i128) -> String {
    if value > 9 { format!("{value} ({value:#x})") } else { value.to_string() }
}

fn since_llvm(llvm: u8) -> Option<String> {
    (llvm > OLDEST_LLVM).then(|| format!("Needs LLVM {llvm} or later"))
}

#[cfg(test)]
mod tests {
    use super::code;

    #[test]
    fn text_cannot_leave_its_code_span() {
        assert_eq!(code("*a* <b>"), "`*a* <b>`");
        assert_eq!(code("a`` [x](y) `"), "``` a`` [x](y) ` ```");
        assert_eq!(code("a\n\n# b"), r"`a\n\n# b`");
        assert_eq!(code(""), "`  `");
    }
}
