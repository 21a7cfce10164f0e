//! Describes a matrix instruction: its shapes, its registers and its time.

use amdhsa_schemas::descriptions::descriptions;
use amdhsa_schemas::instructions::{Candidate, Mnemonic, Role};

use crate::kinds;
use crate::matrix::Matrix;
use crate::register::{Register, RegisterFile};

const CYCLES_IN_A_PASS: u32 = 4;

pub(super) fn describe(matrix: &Matrix, mnemonic: Mnemonic, candidate: Candidate) -> Option<String> {
    let (table, &Matrix { rows, columns, depth, .. }) = (descriptions(), matrix);
    let mut text = table.matrices.get(matrix.family)?.clone();
    if let Some(scale) = matrix.scale {
        text += &format!(" {}", table.matrices.get(scale)?);
    }
    let results = widths(mnemonic, Role::Dst, candidate);
    let registers_in_a_value = if matrix.result == "f64" { 2 } else { 1 };
    let blocks = u32::from(*results.first()?) * candidate.wave_size() / (rows * columns * registers_in_a_value);
    if matrix.family == "mfma" && blocks > 1 {
        text += &format!(" It makes {blocks} such products at once.");
    }
    text += &format!(
        "\n\n| Matrix | Shape | Values | Registers in a wave of {} |\n|---|---|---|---|\n",
        candidate.wave_size()
    );
    let mut add_row = |name: &str, [height, width]: [u32; 2], values: &str, role: Role| {
        let registers: Vec<String> = widths(mnemonic, role, candidate).iter().map(u8::to_string).collect();
        let values = &table.types.get(values)?.many;
        text += &format!("| {name} | {height} × {width} | {values} | {} |\n", registers.join(" or "));
        Some(())
    };
    add_row("A", [rows, depth], matrix.a, Role::Src0)?;
    add_row("B", [depth, columns], matrix.b, Role::Src1)?;
    add_row(if matrix.is_sparse() { "D" } else { "D and C" }, [rows, columns], matrix.result, Role::Dst)?;
    if let Some(row) = matrix.passes(candidate) {
        let (passes, processors) = (row.passes, candidate.alone().description());
        text +=
            &format!("\nOn {processors} it takes {passes} passes, or {} cycles.", u32::from(passes) * CYCLES_IN_A_PASS);
        if let Some(narrow) = row.narrow_passes {
            text += &format!(" It takes {narrow} passes if neither A nor B has 8 bits.");
        }
    }
    Some(text.trim_end().to_owned())
}

/// The numbers of registers that an operand can have.
fn widths(mnemonic: Mnemonic, role: Role, candidate: Candidate) -> Vec<u8> {
    let slots = mnemonic.opcodes().filter(|it| candidate.is_in(it.candidates())).filter_map(|opcode| opcode.slot(role));
    let takes = |count: &u8| {
        let either =
            [RegisterFile::Vgpr, RegisterFile::Agpr].map(|file| kinds::of_register(Register::new(file, 0, *count)));
        slots.clone().any(|slot| slot.class().kinds().intersects(either[0] | either[1]))
    };
    (1..=32).filter(takes).collect()
}
