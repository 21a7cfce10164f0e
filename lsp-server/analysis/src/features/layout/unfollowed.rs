//! Code that may read arguments in a way that cannot be followed, and so is left to a person.

use std::collections::BTreeSet;

use super::Note;
use super::code::note;
use super::plan::Plan;
use crate::features::context::{Excerpt, in_main, whole_file};
use crate::features::kernels;
use crate::model::Descriptor;
use crate::{FileId, Location, Model};

pub(super) fn notes(model: &Model, descriptor: &Descriptor, plan: &Plan) -> Vec<Note> {
    let code = &descriptor.code;
    let unresolved = code
        .unresolved_loads
        .iter()
        .map(|span| note(model, *span, "this load has an offset that is not a known number".into()));
    let skipped = skipped_loads(model, descriptor).into_iter();
    let skipped = skipped.map(|at| Note {
        at: Some(at),
        message: "this load is not assembled with the present symbols, so it was left alone".into(),
    });

    let first_moved = plan.moves.iter().find(|moved| moved.shift != 0).map_or(0, |moved| moved.old.start);
    let advanced = code.pointer_advances.iter().find(|add| i128::from(**add) >= first_moved);
    let is_preloaded = descriptor.resolved.is_on("user_sgpr_kernarg_preload_length") == Some(true);
    let general = [
        advanced.map(|add| {
            format!("the code adds {add} to the kernarg pointer, and only scalar loads through that sum were moved")
        }),
        (code.loads.is_empty() && code.unresolved_loads.is_empty() && !is_preloaded)
            .then(|| "no load of an argument was found, so none was moved".to_owned()),
        (!model.knows_all_symbols())
            .then(|| "part of the program is out of sight, and loads there were not moved".to_owned()),
    ];
    unresolved.chain(skipped).chain(general.into_iter().flatten().map(|message| Note { at: None, message })).collect()
}

/// The scalar loads under the kernel's label that the assembler never meets, and that look like those of arguments.
fn skipped_loads(model: &Model, descriptor: &Descriptor) -> Vec<Location> {
    let Some(label) = kernels::label_of(model, &descriptor.name).filter(|at| at.file == FileId::MAIN) else {
        return Vec::new();
    };
    let is_end = |head: &str| {
        matches!(head, ".size" | ".type" | ".globl" | ".rodata" | ".section" | ".amdhsa_kernel" | ".amdgpu_metadata")
    };
    let excerpt = Excerpt::covering(model, whole_file(model, FileId::MAIN));
    let statements = excerpt.statements_in(label.start..usize::MAX);
    let statements = statements.take_while(|statement| !statement.head().is_some_and(|head| is_end(head.text)));
    let base_of = |load: &str| load.split(',').nth(1).map(|base| base.replace([' ', '\t'], ""));
    let known = descriptor.code.loads.iter().filter_map(|load| base_of(model.sources().text(load.span)));
    let at_entry = descriptor.resolved.kernarg_pointer().map(|first| format!("s[{first}:{}]", first + 1));
    let bases: BTreeSet<_> = known.chain(at_entry).collect();
    let mut skipped = Vec::new();
    for statement in statements {
        let line = model.sources().line_at(FileId::MAIN, statement.operand_range().start);
        let is_load = statement.head().is_some_and(|head| head.text.starts_with("s_load_"))
            && base_of(line.text).is_some_and(|base| bases.contains(&base));
        let is_met = model.encounters(crate::Position::in_main(line.start + line.indent())).next().is_some();
        skipped.extend((is_load && !is_met).then_some(in_main(line.start..line.end())));
    }
    skipped
}
