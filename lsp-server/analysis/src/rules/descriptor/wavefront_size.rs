//! A wave size that the processor lacks, or that the descriptor does not share.

use super::pair::{directive_edit, field_edit, fix_field, label_directive};
use crate::Language;
use crate::diagnostic::{Report, Severity};
use crate::edit;
use crate::model::descriptor::FIRST_LLVM_WITH_WAVE32_DEFAULT;
use crate::model::{Descriptor, Field, Kernel};
use crate::rules::{Check, Example, Rule};

pub(super) const RULE: Rule = Rule {
    name: "wavefront-size",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "Waves have 64 lanes before gfx10, 32 on gfx1250, and either on the others. The hardware follows \
        the descriptor's `.amdhsa_wavefront_size32`, and the assembler does not compare it with the metadata. Code \
        that runs with the wrong size computes garbage or hangs the GPU.\n\n\
        Write the directive out. Left out, it means 32 lanes from LLVM 19, unless the build has \
        `+wavefrontsize64`. Before that it means 64 lanes, with only half of the VGPRs allocated.",
    example: Example { replaces: ".wavefront_size: 64", bad: ".wavefront_size: 32", good: ".wavefront_size: 64" },
};

const WAVE32: &str = "wavefront_size32";
/// Early V2 metadata gives the size as a power of two.
const V2_EXPONENT: i128 = 6;

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let Some(declared) = kernel.integer(".wavefront_size") else { return };
    let described = kernel.descriptor.and_then(|descriptor| Some((descriptor, descriptor.resolved.wavefront_size()?)));
    let runs = |lanes: u32| super::processors_of(kernel).any(|processor| processor.runs_waves_of(lanes));
    match u32::try_from(declared.value) {
        _ if kernel.is_v2() && declared.value == V2_EXPONENT => {}
        Ok(lanes @ (32 | 64)) if runs(lanes) => {
            if let Some((descriptor, described)) = described {
                compare(kernel, &declared, descriptor, (described, runs(described)), report);
            }
        }
        // No processor has all of the descriptor's directives, which is an error already.
        Ok(32 | 64) if !runs(32) && !runs(64) => {}
        Ok(lanes @ (32 | 64)) => report_unsupported(kernel, &declared, if lanes == 32 { 64 } else { 32 }, report),
        _ => {
            let finding = report.at(declared.span(), format!("a wave has 32 or 64 lanes, not {}", declared.value));
            let likely = |lanes: &u32| runs(*lanes) && described.is_none_or(|(_, described)| described == *lanes);
            [64, 32]
                .into_iter()
                .filter(likely)
                .for_each(|lanes| fix_field(kernel, &declared, u64::from(lanes), finding));
        }
    }
}

fn report_unsupported(kernel: &Kernel<'_>, declared: &Field<'_, i128>, only: u32, report: &mut Report) {
    let processor = kernel.target().processor.map_or("a processor that suits this descriptor", |it| &it.name);
    let finding = report.at(declared.span(), format!("{processor} runs only waves of {only} lanes"));
    super::label_processor(kernel.model, finding);
    let disagrees = kernel.descriptor.is_some_and(|it| it.resolved.wavefront_size().is_some_and(|lanes| lanes != only));
    let in_descriptor = disagrees.then(|| directive_edit(kernel, WAVE32, (only == 32).into()));
    let edits = edit::all(in_descriptor.into_iter().chain([field_edit(kernel, declared, u64::from(only))]));
    finding.fix(format!("Use waves of {only} lanes"), edits);
}

fn compare(
    kernel: &Kernel<'_>,
    declared: &Field<'_, i128>,
    descriptor: &Descriptor,
    (described, is_supported): (u32, bool),
    report: &mut Report,
) {
    let (lanes, llvm) = (declared.value, kernel.model.options().llvm_version());
    let is_miscounted = llvm < FIRST_LLVM_WITH_WAVE32_DEFAULT
        && kernel.target().default_wavefront_size() == Some(32)
        && !descriptor.resolved.is_written(WAVE32)
        && kernel.model.language() != Language::CodeObject;
    let differs = lanes != described.into();
    let message = match differs {
        true => format!("the metadata says waves of {lanes} lanes, but the descriptor runs {described}"),
        false if is_miscounted => format!("without `.amdhsa_{WAVE32} 0`, LLVM {llvm} allocates half of the VGPRs"),
        false => return,
    };
    let finding = label_directive(descriptor, WAVE32, report.at(declared.span(), message));
    // The assembler reads the instructions by its flags, whatever the descriptor says.
    let needs_flag = lanes == 64 && kernel.target().default_wavefront_size() == Some(32);
    let remark = if needs_flag { ", for a build with `+wavefrontsize64`" } else { "" };
    let value = u64::from(lanes == 32);
    finding.fix(format!("Set `.amdhsa_{WAVE32}` to {value}{remark}"), directive_edit(kernel, WAVE32, value));
    if differs && is_supported && !is_miscounted {
        fix_field(kernel, declared, u64::from(described), finding);
    }
}

#[cfg(test)]
mod tests {
    use super::super::testing::{END, NO_ACCUM_OFFSET, NO_PROCESSOR, UNKNOWN, check};

    const RDNA: (&str, &str) = ("gfx942", "gfx1030");
    const DECLARE_32: (&str, &str) = ("wavefront_size: 64", "wavefront_size: 32");
    const DESCRIBE_64: (&str, &str) = (END, ".amdhsa_wavefront_size32 0\n.end_amdhsa_kernel");

    #[test]
    fn the_processor_must_have_the_size() {
        check(&[("size: 64", "size: 48")], "warning wavefront-size: not 48");
        check(&[DECLARE_32], "warning wavefront-size: gfx942 runs only waves of 64");
        check(&[("gfx942", "gfx1250"), NO_ACCUM_OFFSET, DESCRIBE_64], "warning wavefront-size: only waves of 32");
    }

    #[test]
    fn an_omitted_directive_means_32_lanes_on_rdna() {
        check(&[RDNA, NO_ACCUM_OFFSET], "warning wavefront-size: the descriptor runs 32");
        check(&[RDNA, NO_ACCUM_OFFSET, DECLARE_32], "");
        check(&[RDNA, NO_ACCUM_OFFSET, DESCRIBE_64], "");
        check(&[RDNA, NO_ACCUM_OFFSET, (".text", "# --mattr +wavefrontsize64\n.text")], "");
    }

    #[test]
    fn old_assemblers_get_an_omitted_directive_wrong_either_way() {
        let old = (".text", "# --llvm 18\n.text");
        check(&[RDNA, NO_ACCUM_OFFSET, old], "warning wavefront-size: half of the VGPRs");
        check(&[RDNA, NO_ACCUM_OFFSET, old, DECLARE_32], "warning wavefront-size: the descriptor runs 64");
    }

    #[test]
    fn an_unknown_processor_or_value_has_no_default() {
        let unknown = [&NO_PROCESSOR[..], &[NO_ACCUM_OFFSET]].concat();
        check(&unknown, "");
        check(&[&unknown[..], &[DECLARE_32]].concat(), "");
        check(&[&unknown[..], &[DECLARE_32, DESCRIBE_64]].concat(), "warning wavefront-size: runs 64");
        check(&[RDNA, NO_ACCUM_OFFSET, UNKNOWN, DESCRIBE_64, ("size32 0", "size32 UNKNOWN")], "");
    }
}
