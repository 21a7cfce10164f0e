//! Semantic tokens: what a grammar cannot know, such as an instruction's unit, a macro's name or a skipped arm.

use amdhsa_isa::{Name, RegisterFile, Unit, describe};
use rustc_hash::FxHashSet;

use super::context::{Excerpt, in_file, instruction_named, register_named, starts_register};
use super::{Colour, ColourKind};
use crate::asm::{Nesting, Role, Statement, Token};
use crate::model::expand::SymbolKind;
use crate::text::lines_from;
use crate::{Location, Model, Position};

/// In order, each within one line.
pub fn colours(model: &Model, within: Location) -> Vec<Colour> {
    let (excerpt, mut colours) = (Excerpt::covering(model, within), Vec::new());
    let macros: FxHashSet<&str> = model.assembly().macros.iter().map(|definition| &*definition.name).collect();
    let is_skipped = |offset| model.is_current() && model.is_skipped(Position { file: within.file, offset });
    for statement in excerpt.statements_in(within.range()).filter(|_| model.is_relevant()) {
        let Some(first) = statement.code().next() else { continue };
        let mut add = |range, kind| colours.push(Colour { at: in_file(within.file, range), kind });
        // The directive that ends a skipped arm is read.
        let is_edge = || {
            let goes_on = statement.end() < model.sources().len(within.file) && is_skipped(statement.end());
            matches!(statement.nesting(), Some(Nesting::Continues(_) | Nesting::Closes(_))) && !goes_on
        };
        if is_skipped(first.start) && first.role != Role::Preprocessor && !is_edge() {
            for line in lines_from(statement.text, 0).filter(|line| line.indent() < line.text.len()) {
                add(statement.start + line.start + line.indent()..statement.start + line.end(), ColourKind::Skipped);
            }
            continue;
        }
        let is_instruction =
            statement.head().is_some_and(|it| !macros.contains(it.text) && instruction_named(it.text).is_some());
        for token in statement.code().filter(|token| !token.text.contains(['\n', '\r'])) {
            let is_call = matches!(token.role, Role::Directive | Role::Mnemonic) && macros.contains(token.text);
            if let Some(kind) =
                if is_call { Some(ColourKind::Macro) } else { kind_of(model, &statement, token, is_instruction) }
            {
                add(token.range(), kind);
            }
        }
    }
    colours
}

fn kind_of(model: &Model, statement: &Statement<'_>, token: Token<'_>, is_instruction: bool) -> Option<ColourKind> {
    let modifier = || (is_instruction && describe::word(token.text).is_some()).then_some(ColourKind::Modifier);
    match token.role {
        Role::MacroName | Role::Defined => Some(ColourKind::Macro),
        Role::Parameter => Some(ColourKind::Parameter),
        Role::Label => Some(ColourKind::Label),
        Role::Assigned => Some(ColourKind::Variable),
        Role::Mnemonic => instruction_named(token.text).map(|(name, _)| of_instruction(name)),
        Role::Keyword | Role::Function => modifier(),
        Role::Symbol if is_instruction && token.text.starts_with("v_dual_") => Some(ColourKind::VectorInstruction),
        Role::Symbol => {
            let is_prefix = starts_register(statement, token);
            let register =
                if is_prefix { register_named(&format!("{}0", token.text)) } else { register_named(token.text) };
            let symbol = || match model.symbols().get(token.name())?.kind {
                SymbolKind::Variable => Some(ColourKind::Variable),
                SymbolKind::Undefined => None,
                _ => Some(ColourKind::Label),
            };
            register.map(|register| of_register(register.file)).or_else(symbol).or_else(modifier)
        }
        _ => None,
    }
}

fn of_instruction(name: Name) -> ColourKind {
    let opcode = name.meanings().find_map(|(mnemonic, _)| mnemonic.opcodes().next());
    match opcode.map_or(Unit::Vector, |opcode| opcode.unit()) {
        Unit::Scalar => ColourKind::ScalarInstruction,
        Unit::Vector => ColourKind::VectorInstruction,
        Unit::Matrix => ColourKind::MatrixInstruction,
        Unit::Lds => ColourKind::LdsInstruction,
        Unit::ScalarMemory | Unit::Buffer | Unit::Image | Unit::Flat | Unit::Global | Unit::Scratch | Unit::Export => {
            ColourKind::MemoryInstruction
        }
    }
}

fn of_register(file: RegisterFile) -> ColourKind {
    match file {
        RegisterFile::Vgpr => ColourKind::Vgpr,
        RegisterFile::Agpr => ColourKind::Agpr,
        RegisterFile::Sgpr => ColourKind::Sgpr,
        _ => ColourKind::SpecialRegister,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::context::in_main;
    use crate::features::testing::Fixture;

    #[track_caller]
    fn check(name: &str, code: &str, expected: &str) {
        let start = ".amdhsa_code_object_version 5\n.macro m a\n.endm\nn = 1\n";
        let fixture = Fixture::named(name, &format!("{start}{code}"));
        let found = colours(&fixture.analysis, in_main(start.len()..fixture.text.len()));
        let shown: Vec<_> = found.iter().map(|it| format!("{:?}({})", it.kind, &fixture.text[it.at.range()])).collect();
        assert_eq!(shown.join(" "), expected);
    }

    #[test]
    fn units_registers_and_macros_differ() {
        let expected = "Label(l) LdsInstruction(ds_read_b32) Agpr(a) Variable(n) Vgpr(v1) Modifier(offset) Macro(m) SpecialRegister(vcc)";
        check("k.s", "l: ds_read_b32 a[n], v1 offset:4 ; v2\nm vcc\n/*\ns_nop 0 */", expected);
    }

    #[test]
    fn skipped_arms_have_one_colour() {
        let expected = "Skipped(.if 1) Skipped(s_nop 1) Skipped(.endif) ScalarInstruction(s_nop)";
        check("k.s", ".if 0\n.if 1\n  s_nop 1\n.endif\n.else\ns_nop 2\n.endif\n", expected);
        check("k.S", "#if 0\ns_nop 1\n#else\ns_nop 2\n#endif\n", "Skipped(s_nop 1) ScalarInstruction(s_nop)");
        check("k.s", ".if unset\ns_nop 1\n.endif\n", "ScalarInstruction(s_nop)");
    }
}
