//! What instructions, modifiers, counters and special registers do, in Markdown.

mod matrices;
mod parts;

use amdhsa_schemas::descriptions::descriptions;
use amdhsa_schemas::instructions::{Candidate, Mnemonic, Role};

use self::parts::Parts;
use crate::matrix::Matrix;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    /// The part of the processor, such as `Vector ALU` or `LDS`.
    pub unit: &'static str,
    /// Paragraphs, which call operands by the names of their roles.
    pub text: String,
}

impl Description {
    /// The first sentence, for a list.
    pub fn summary(&self) -> &str {
        let end = [". ", ".\n"].into_iter().filter_map(|stop| self.text.find(stop)).min();
        end.map_or(&self.text, |end| &self.text[..=end])
    }
}

/// What a mnemonic does on this candidate or, if that lacks it, on the likeliest one that has it.
pub fn instruction(mnemonic: Mnemonic, candidate: Candidate) -> Option<Description> {
    let candidate = if candidate.is_in(mnemonic.candidates()) { candidate } else { mnemonic.candidates().preferred() };
    if let Some(matrix) = Matrix::of(mnemonic) {
        return Some(Description { unit: "Matrix core", text: matrices::describe(matrix, mnemonic, candidate)? });
    }
    let (name, table) = (mnemonic.name(), descriptions());
    let parts = table.units.iter().find_map(|unit| Parts::of(name, unit))?;
    let exception =
        table.exceptions.iter().find(|it| candidate.is_in(it.on) && it.mnemonics.iter().any(|it| it == name));
    let mut text = exception.map_or_else(|| parts.text(), |exception| exception.text.clone());
    let roles = [Role::Vaddr, Role::Srsrc, Role::Sbase];
    let has_address = mnemonic.opcodes().any(|opcode| opcode.slots().iter().any(|slot| roles.contains(&slot.role)));
    if let Some(note) = parts.unit.note.as_ref().filter(|_| has_address) {
        text = format!("{text}\n\n{note}");
    }
    Some(Description { unit: &parts.unit.title, text })
}

/// What a modifier, a counter, a name within an operand or a special register means. The word is as written, without
/// any `:` or `(`.
pub fn word(word: &str) -> Option<&'static str> {
    let find = |word: &str| words().find(|(it, _)| *it == word).map(|(_, text)| text);
    let family = || match word {
        _ if word.starts_with("ttmp") => Some("ttmp"),
        _ if word.starts_with("TH_") => Some("th"),
        _ => word.strip_prefix("src_"),
    };
    find(word).or_else(|| find(family()?))
}

/// Each word that has a description of its own, with that description, in no order.
pub fn words() -> impl Iterator<Item = (&'static str, &'static str)> {
    descriptions().words.iter().flat_map(|(words, text)| words.split(' ').map(move |word| (word, text.as_str())))
}

#[cfg(test)]
mod tests {
    use amdhsa_schemas::instructions::{Candidates, Modifier, Name};
    use amdhsa_schemas::operands::operand_names;

    use super::*;
    use crate::testing::candidate;
    use crate::{SPECIAL_REGISTERS, named};

    fn text(name: &str, processor: &str) -> String {
        let mnemonic = Name::find(name).unwrap().mnemonic_on(candidate(processor).alone()).unwrap();
        instruction(mnemonic, candidate(processor)).unwrap().text
    }

    #[test]
    fn every_mnemonic_has_a_whole_description() {
        let is_whole = |it: Description| it.summary().ends_with('.') && !it.text.contains(['{', '}']);
        let is_described = |it: &Mnemonic| instruction(*it, it.candidates().preferred()).is_some_and(is_whole);
        assert_eq!(Mnemonic::all().filter(|it| !is_described(it)).collect::<Vec<_>>(), []);
    }

    #[test]
    fn every_modifier_counter_and_special_register_has_a_description() {
        let roles =
            Modifier::ALL.iter().map(|it| Role::Modifier(*it)).chain([Role::Depctr, Role::DelayAlu, Role::Hwreg]);
        let keywords: Vec<String> = roles.flat_map(|role| named::keywords(role, "", Candidates::ALL)).collect();
        let keywords = keywords.iter().filter_map(|keyword| keyword.split([':', '(']).next());
        let counters = operand_names().waits.iter().flat_map(|wait| &wait.fields).map(|field| field.counter.name());
        let modifiers = Modifier::ALL.iter().map(|modifier| modifier.name());
        let all = keywords.chain(counters).chain(modifiers).chain(SPECIAL_REGISTERS.map(|(name, _)| name));
        assert_eq!(all.filter(|it| word(it).is_none()).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn a_description_is_made_of_the_parts_of_its_mnemonic() {
        let expected = "Atomically raises an unsigned 32-bit integer in LDS to `data`, if that is larger. It returns the old value.";
        assert_eq!(text("ds_max_rtn_u32", "gfx942"), expected);
        assert!(
            text("v_cmpx_nlt_f64", "gfx942").contains("64-bit floats, and keeps a lane active if `src0 >= src1` or")
        );
        assert!(
            text("ds_read_i8_d16", "gfx942").contains("its sign")
                && !text("ds_read_u16_d16", "gfx942").contains("zeros")
        );
        assert!(text("s_cmp_lg_u32", "gfx942").contains("SCC if `src0 != src1`."));
        assert!(text("s_atomic_add", "gfx942").contains("With `glc` it returns"));
        assert!(text("v_cvt_f16_u16", "gfx942").starts_with("Converts an unsigned 16-bit integer to a 16-bit float."));
    }

    #[test]
    fn a_description_follows_the_processor() {
        assert!(text("v_add_u32", "gfx803").contains("carry"));
        assert!(!text("v_add_u32", "gfx900").contains("carry"));
        let matrix = text("v_mfma_f32_16x16x4f16", "gfx90a");
        assert!(matrix.contains("| A | 16 × 4 | 16-bit floats | 2 |\n"), "{matrix}");
        assert!(matrix.contains("4 such products") && matrix.contains("8 passes"), "{matrix}");
        assert!(text("v_wmma_f32_16x16x16_f16", "gfx1100").contains("| A | 16 × 16 | 16-bit floats | 8 |\n"));
        assert!(text("v_wmma_f32_16x16x16_f16", "gfx1100").ends_with("32 cycles."));
        assert!(text("v_wmma_f32_16x16x16_fp8_fp8", "gfx1201").ends_with("2 passes, or 8 cycles."));
        assert!(text("v_wmma_f32_16x16x16_f16", "gfx1201").contains("| A | 16 × 16 | 16-bit floats | 4 |\n"));
    }
}
