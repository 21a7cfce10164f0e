//! The likeliest value of a required key, from the descriptor and the arguments.

use amdhsa_schemas::{Key, Map, Type};

use super::verifier::Verifier;
use crate::edit::NewValue;
use crate::model::kernarg::{natural_alignment, round_up};
use crate::model::{Argument, Kernel};
use crate::yaml::Node;

/// `node` is the map that lacks the key.
pub(super) fn of(verifier: Verifier<'_>, node: Node<'_>, table: &Map, key: &Key) -> Option<NewValue> {
    let name = key.v3_name();
    let derived = match (verifier.kernel, table.name.as_str()) {
        (Some(kernel), "argument") => {
            let index = kernel.arguments.binary_search_by_key(&node.index(), |argument| argument.node.index()).ok()?;
            of_argument(kernel, kernel.arguments.get(index)?, key, name)
        }
        (Some(kernel), _) => of_kernel(kernel, name),
        (None, _) => of_root(verifier, node, name),
    };
    let example = || match key.ty {
        Type::String => key.example.as_deref().map(NewValue::from),
        _ => key.example.clone().map(NewValue::Raw),
    };
    derived.or_else(example)
}

fn of_root(verifier: Verifier<'_>, node: Node<'_>, key: &str) -> Option<NewValue> {
    match key {
        "amdhsa.kernels" => Some(NewValue::List(Vec::new())),
        "amdhsa.version" if verifier.is_v2() || verifier.model.code_object_version() == Some(4) => {
            Some(NewValue::list([1, u64::from(!verifier.is_v2())]))
        }
        ".size" => verifier.model.symbols().get(node.get(".name")?.text()?)?.size.map(NewValue::from),
        _ => None,
    }
}

fn of_kernel(kernel: &Kernel<'_>, key: &str) -> Option<NewValue> {
    let settings = kernel.descriptor.map(|descriptor| &descriptor.resolved);
    let setting = |name| settings?.value(name).map(i128::from);
    let number = match key {
        ".name" | ".symbol" => {
            let symbol = || Some(kernel.text(".symbol")?.value.trim_end_matches(".kd").trim_end_matches("@kd"));
            let only = || Some(kernel.model.descriptors()).filter(|all| all.len() == 1)?.first();
            let name = kernel.name().or_else(symbol).or_else(|| only().map(|descriptor| &*descriptor.name))?;
            let suffix = if kernel.is_v2() { "@kd" } else { ".kd" };
            return Some(NewValue::Text(format!("{name}{}", if key == ".symbol" { suffix } else { "" })));
        }
        ".kernarg_segment_size" => setting("kernarg_size").filter(|size| *size > 0).or_else(|| {
            let end = kernel.slots_by_offset().iter().map(|slot| slot.end).max()?;
            Some(round_up(end, segment_alignment(kernel)))
        }),
        ".kernarg_segment_align" => Some(segment_alignment(kernel)),
        ".group_segment_fixed_size" | ".private_segment_fixed_size" => setting(key.trim_start_matches('.')),
        ".wavefront_size" => {
            settings.and_then(|it| it.wavefront_size()).or(kernel.target().default_wavefront_size()).map(i128::from)
        }
        ".sgpr_count" => settings?.total_sgprs().map(i128::from).or(setting("next_free_sgpr")),
        ".vgpr_count" => setting("next_free_vgpr"),
        ".max_flat_workgroup_size" => {
            let sizes = kernel.triple(".reqd_workgroup_size")?.value;
            sizes.into_iter().try_fold(1, i128::checked_mul).filter(|size| *size > 0)
        }
        _ => None,
    };
    number.map(NewValue::from)
}

fn of_argument(kernel: &Kernel<'_>, argument: &Argument<'_>, key: &Key, name: &str) -> Option<NewValue> {
    let kind = match argument.text(".address_space").map(|space| space.value) {
        Some("local") => "dynamic_shared_pointer",
        Some(_) => "global_buffer",
        None => "by_value",
    };
    let natural_size = argument.kind.map(|kind| kind.value).or(amdhsa_schemas::value_kind(kind))?.size;
    let room = || {
        let next = kernel.arguments.get(argument.index + 1)?.offset?.value;
        Some(next - argument.offset?.value).filter(|room| *room > 0)
    };
    let size = argument.size.map(|size| size.value).or(natural_size.map(i128::from)).or_else(room).unwrap_or(4);
    match name {
        ".size" => Some(size.into()),
        "Align" => Some(natural_alignment(size).into()),
        ".offset" => kernel.next_offset(argument.index, size).map(NewValue::from),
        _ => key.values.iter().find(|value| value.v3_name() == kind).map(|it| it.name.as_str().into()),
    }
}

fn segment_alignment(kernel: &Kernel<'_>) -> i128 {
    let alignments = kernel.slots_by_offset().iter().map(|slot| natural_alignment(slot.end - slot.start));
    alignments.fold(4, i128::max)
}
