//! The walk over PAL's metadata. No assembler verifies it, so what would be an error elsewhere is a warning.

use amdhsa_schemas::Format;

use super::verifier::Verifier;
use super::{unknown_key, wrong_type};
use crate::Model;
use crate::diagnostic::{Report, Severity, quoted};
use crate::model::pal::register_number;
use crate::yaml::{Kind, Node};

pub(super) fn check(model: &Model, report: &mut Report) {
    for block in model.blocks().iter().filter(|block| block.format == Format::Pal) {
        let verifier = Verifier { model, block, kernel: None };
        let Some(root) = block.root().filter(|root| !matches!(root.kind(), Kind::Unknown | Kind::Empty)) else {
            continue;
        };
        if root.kind() != Kind::Map {
            wrong_type::report_root(verifier, root, report);
            continue;
        }
        verifier.map(root, amdhsa_schemas::root(Format::Pal), &|| root.first_line_span(), report);
        // The assembler looks at the first pipeline alone (`AMDGPUPALMetadata::setFromString`).
        let first = root.get("amdpal.pipelines").and_then(|pipelines| pipelines.items().next());
        if let Some(registers) = first.and_then(|pipeline| pipeline.get(".registers")) {
            check_register_numbers(model, registers, report);
        }
    }
}

fn check_register_numbers(model: &Model, registers: Node<'_>, report: &mut Report) {
    let severity = if model.language().is_assembly() { Severity::Error } else { Severity::Warning };
    for entry in registers.entries() {
        let is_string = matches!(entry.key.scalar(), Some(crate::yaml::Scalar::String(_)));
        if is_string && register_number(entry.name()).is_none() {
            let message = format!("a register goes by its number, with which {} does not start", quoted(entry.name()));
            report.by(&unknown_key::RULE, entry.key.span(), message).severity(severity);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::testing::{analyse, check_marks};

    #[track_caller]
    fn check(pipeline: &str) {
        let document = format!("amdpal.version: [3, 0]\namdpal.pipelines:\n{pipeline}\n");
        for text in [format!(".amdgpu_pal_metadata\n{document}.end_amdgpu_pal_metadata\n"), document] {
            check_marks(&text, &analyse(&text).diagnostics());
        }
    }

    #[test]
    fn slips_are_warnings() {
        check(
            "- .hardware_stages: { .cs: { .vgpr_cont: 4 } }\n#                            ^ warning: mean `.vgpr_count`",
        );
        check(
            "- .hardware_stages: { .cs: { .lds_size: big } }\n#                                       ^ warning: an integer",
        );
        check("- .shader_functions: { f: { .lds_szie: 0 } }\n#                           ^ warning: mean `.lds_size`");
        check("- .registers: { 0x2e12: on }\n#                       ^ warning: an integer");
        check("- .type: Vsps\n#        ^ warning: mean `VsPs`");
    }

    #[test]
    fn what_drivers_add_passes() {
        check(
            "- { acme.tuning: 1, .graphics_registers: { .vs_so_en: true }, .registers: { '0x2e12 (RSRC1)': 1, 5: 0 } }",
        );
        check("- .hardware_stages: { .cs: { .debug_mode: 0, .wgp_mode: true } }");
    }

    #[test]
    fn the_assembler_rejects_a_register_without_a_number() {
        let text = ".amdgpu_pal_metadata\namdpal.pipelines:\n- .registers: { RSRC1: 1 }\n\
            #               ^ error: by its number\n.end_amdgpu_pal_metadata\n";
        check_marks(text, &analyse(text).diagnostics());
    }

    #[test]
    fn an_unknown_value_is_no_fault() {
        let block = ".amdgpu_pal_metadata\namdpal.pipelines:\n- .user_data_limit: \\n\n.end_amdgpu_pal_metadata";
        assert_eq!(analyse(&format!(".macro notes n\n{block}\n.endm\n")).diagnostics(), []);
    }
}
