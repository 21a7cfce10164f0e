//! Inlay hints that give the registers of a symbolic operand.

use super::InlayHint;
use super::context::{Excerpt, register_named, register_operands, registers_at};
use crate::asm::Role;
use crate::{Location, Model};

/// Some editors ask for a whole file at once.
const MOST_HINTS: usize = 10_000;

pub fn register_hints(model: &Model, within: Location) -> Vec<InlayHint> {
    let (excerpt, mut hints) = (Excerpt::covering(model, within), Vec::new());
    let statements = excerpt.statements_in(within.range()).filter(|_| model.is_relevant());
    for statement in
        statements.filter(|it| it.block.is_none() && it.head().is_none_or(|it| it.role != Role::Preprocessor))
    {
        for operand in
            register_operands(&statement).into_iter().filter(|it| register_named(statement.slice(it.clone())).is_none())
        {
            let label = match registers_at(model, within.file, &statement, operand.start)[..] {
                [] => continue,
                [only] => format!("= {only}"),
                [first, second] => format!("= {first}, {second}"),
                [first, .., last] => format!("= {first} … {last}"),
            };
            hints.push(InlayHint {
                offset: operand.end,
                label,
                tooltip: "The registers that this operand names.".to_owned(),
            });
        }
        if hints.len() >= MOST_HINTS {
            break;
        }
    }
    hints
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::context::in_main;
    use crate::features::testing::Fixture;

    #[test]
    fn only_symbolic_operands_get_a_hint() {
        let text = ".amdhsa_code_object_version 5\n.set c, 40\n.set i, 0\n.rept 3\nv_mov_b32 v[c+i], v1\n.set i, i+1\n.endr\n\
            s_mov_b64 s[c:c+1], s[2:3]\ns_mov_b32 s[unset], c\n";
        let hints = register_hints(&Fixture::new(text).analysis, in_main(0..text.len()));
        let shown: Vec<_> =
            hints.iter().map(|it| format!("{} {}", &text[it.offset - 4..it.offset], it.label)).collect();
        assert_eq!(shown, ["c+i] = v40 … v42", "c+1] = s[40:41]"]);
    }
}
