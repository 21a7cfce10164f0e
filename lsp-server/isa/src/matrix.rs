//! The shape of a matrix instruction, and the time that it takes.

use amdhsa_schemas::instructions::{Candidate, Mnemonic, Modifier, PerMnemonic};
use amdhsa_schemas::matrices::{MatrixPasses, matrix_passes};

use crate::instruction::Instruction;

/// What the name of an MFMA, SMFMAC, WMMA or SWMMAC says. Types are spelt as in the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matrix {
    /// `mfma`, `smfmac`, `wmma` or `swmmac`.
    pub family: &'static str,
    /// `scale` or `scale16`.
    pub scale: Option<&'static str>,
    /// M: the rows of A and of the result.
    pub rows: u32,
    /// N: the columns of B and of the result.
    pub columns: u32,
    /// K: the columns of A, and the rows of B.
    pub depth: u32,
    pub a: &'static str,
    pub b: &'static str,
    pub result: &'static str,
}

impl Matrix {
    #[inline]
    pub fn of(mnemonic: Mnemonic) -> Option<&'static Matrix> {
        static MATRICES: PerMnemonic<Option<Box<Matrix>>> =
            PerMnemonic::new(|it| Matrix::parse(it.name()).map(Box::new));
        MATRICES.get(mnemonic).as_deref()
    }

    /// Names run like `v_mfma_f32_4x4x4_16b_f16`, and before gfx942 like `v_mfma_f32_4x4x4bf16_1k`.
    fn parse(name: &'static str) -> Option<Matrix> {
        let mut words = name.strip_prefix("v_")?.split('_').peekable();
        let family = words.next().filter(|word| matches!(*word, "mfma" | "smfmac" | "wmma" | "swmmac"))?;
        let scale = words.next_if(|word| word.starts_with("scale"));
        let result = words.next()?;
        let mut sizes = words.next()?.splitn(3, 'x');
        let (rows, columns, last) = (sizes.next()?.parse().ok()?, sizes.next()?.parse().ok()?, sizes.next()?);
        let (depth, joined_type) = last.split_at(last.bytes().take_while(u8::is_ascii_digit).count());
        let mut types = [joined_type].into_iter().chain(words).filter(|word| word.starts_with(char::is_alphabetic));
        let a = types.next()?;
        Some(Matrix {
            family,
            scale,
            rows,
            columns,
            depth: depth.parse().ok()?,
            a,
            b: types.next().unwrap_or(a),
            result,
        })
    }

    pub fn is_sparse(&self) -> bool {
        self.family.starts_with('s')
    }

    /// There is none from gfx1250.
    pub fn passes(&self, candidate: Candidate) -> Option<&'static MatrixPasses> {
        matrix_passes().iter().find(|row| {
            row.rows == self.rows
                && candidate.is_in(row.on)
                && row.most_depth.is_none_or(|most| self.depth <= most)
                && row.input.as_ref().is_none_or(|input| input == self.a)
        })
    }
}

/// The bits of a value in the format that `cbsz`, `blgp` or `matrix_a_fmt` chooses.
pub(crate) fn format_bits(format: i64) -> u8 {
    match format {
        2 | 3 => 6,
        4 => 4,
        _ => 8,
    }
}

impl Instruction {
    /// The passes of four cycles that a matrix instruction takes on this candidate. There are none for other instructions,
    /// or if they depend on a format that is not known.
    pub fn passes(&self, candidate: Candidate) -> Option<u8> {
        let row = Matrix::of(self.mnemonic())?.passes(candidate)?;
        let Some(narrow_passes) = row.narrow_passes else { return Some(row.passes) };
        let (a, b) = (self.modifier_value(Modifier::Cbsz)?, self.modifier_value(Modifier::Blgp)?);
        Some(if format_bits(a) < 8 && format_bits(b) < 8 { narrow_passes } else { row.passes })
    }
}

#[cfg(test)]
mod tests {
    use amdhsa_schemas::instructions::{Flags, Opcode, Role};
    use amdhsa_syntax::asm::Cursor;

    use crate::register::{Register, RegisterFile};
    use crate::testing::{Symbols, candidate, run_llvm};
    use crate::{Matrix, kinds, read};

    /// The opcode with its widest operands, each at the start of its file.
    fn line(opcode: Opcode) -> String {
        let slots = opcode.slots().iter().filter(|slot| !matches!(slot.role, Role::Modifier(_)));
        let operands = slots.filter_map(|slot| {
            let files = [RegisterFile::Vgpr, RegisterFile::Agpr].into_iter();
            let mut registers = files.flat_map(|file| (1..=32).rev().map(move |count| Register::new(file, 0, count)));
            registers.find(|it| kinds::of_register(*it).intersects(slot.class().kinds())).map(|it| it.to_string())
        });
        format!("{} {}", opcode.mnemonic().name(), operands.collect::<Vec<_>>().join(", "))
    }

    #[test]
    #[ignore = "needs llvm-mca-22"]
    fn passes_are_those_of_the_scheduling_model() {
        for processor in ["gfx908", "gfx90a", "gfx942", "gfx950"] {
            let candidate = candidate(processor);
            let opcodes = Opcode::all().filter(|it| candidate.is_in(it.candidates()) && it.is(Flags::MAI));
            let opcodes: Vec<Opcode> = opcodes.filter(|it| Matrix::of(it.mnemonic()).is_some()).collect();
            let lines: Vec<String> = opcodes.iter().map(|opcode| line(*opcode)).collect();
            let flags =
                ["-mtriple=amdgcn", &format!("-mcpu={processor}"), "-instruction-tables", "-resource-pressure=false"];
            let report = String::from_utf8(run_llvm("llvm-mca-22", &flags, &lines.join("\n")).stdout).unwrap();
            // The third column is the reciprocal throughput: the passes for which the matrix core is busy.
            let rows = report.lines().filter(|row| row.contains(" v_"));
            let theirs: Vec<f32> = rows.map(|row| row.split_whitespace().nth(2).unwrap().parse().unwrap()).collect();
            assert_eq!(theirs.len(), opcodes.len());
            for (opcode, theirs) in opcodes.iter().zip(theirs) {
                // llvm-mca does not look at formats, and takes them for narrow.
                let row = Matrix::of(opcode.mnemonic()).unwrap().passes(candidate).unwrap();
                assert_eq!(f32::from(row.narrow_passes.unwrap_or(row.passes)), theirs, "{processor} {opcode:?}");
            }
        }
    }

    #[test]
    fn a_format_of_8_bits_doubles_the_passes() {
        let gfx950 = candidate("gfx950");
        let passes = |operands: &str| {
            let line = format!("v_mfma_f32_16x16x128_f8f6f4 v[0:3], {operands}");
            read(&mut Cursor::new(&line, 0), &Symbols, gfx950.alone()).instruction.unwrap().passes(gfx950)
        };
        assert_eq!(passes("v[0:5], v[0:3], 0 cbsz:2 blgp:4"), Some(4));
        assert_eq!(passes("v[0:5], v[0:7], 0 cbsz:2"), Some(8));
        assert_eq!(passes("v[0:5], v[0:7], 0 cbsz:unknown"), None);
    }
}
