//! Data and alignment among instructions.

use amdhsa_schemas::generic::{OperandKind, generic_directive};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::{self, Scope};

use super::lowering::Lowering;
use super::words::stores_words;
use super::{ENTRY_ALIGNMENT, ItemKind};
use crate::expand::Excerpt;

impl Lowering<'_, '_> {
    pub(super) fn add_data(&mut self, run: usize, excerpt: &Excerpt) {
        let scope = self.listing.symbols.at(self.listing.runs[run].time).noting(self.setting.reads);
        for mut cursor in excerpt.each() {
            let text = { cursor }.rest_of_statement();
            let name = cursor.word();
            if stores_words(name) {
                self.add_words(run, text.start, cursor, &scope);
                continue;
            }
            self.decode_words();
            let Some(directive) = generic_directive(name) else { continue };
            let kinds: Vec<_> = directive.operands.iter().map(|(_, kind)| *kind).collect();
            let values = values(cursor, &scope);
            let count = |index: usize| u32::try_from((*values.get(index)?)?).ok();
            let each = |bytes: u32| u32::try_from(values.len()).ok()?.checked_mul(bytes);
            let (kind, size) = match kinds.as_slice() {
                [OperandKind::Exponent, ..] => {
                    self.padding(count(0).and_then(|power| 1u32.checked_shl(power)), &values)
                }
                [OperandKind::Alignment, ..] => self.padding(count(0), &values),
                [OperandKind::Bits8] => (ItemKind::Unknown, each(1)),
                [OperandKind::Bits16] => (ItemKind::Unknown, each(2)),
                [OperandKind::Bits64] => (ItemKind::Unknown, each(8)),
                [OperandKind::LateSize, ..] => (ItemKind::Unknown, count(0)),
                [OperandKind::LateConstant, _, _] => {
                    let width = if values.len() > 1 { count(1) } else { Some(1) };
                    let is_filler = width == Some(4) && count(2).is_some_and(|word| self.is_filler(word));
                    let kind = if is_filler { ItemKind::Padding } else { ItemKind::Unknown };
                    (kind, count(0).zip(width).map(|(count, width)| count.saturating_mul(width.min(8))))
                }
                _ => (ItemKind::Unknown, None),
            };
            if size != Some(0) {
                self.add(kind, run, text, size);
            }
        }
    }

    fn padding(&self, alignment: Option<u32>, operands: &[Option<i64>]) -> (ItemKind, Option<u32>) {
        let alignment = alignment.filter(|alignment| *alignment <= ENTRY_ALIGNMENT && operands.len() < 3);
        let size = match (alignment, self.exact_address()) {
            // Every instruction is a whole number of words.
            (Some(..=4), None) => Some(0),
            (Some(alignment), Some(address)) => {
                address.checked_next_multiple_of(alignment.max(1)).map(|end| end - address)
            }
            _ => None,
        };
        (ItemKind::Padding, size)
    }
}

/// The operands of a directive, each if it is a known number.
fn values(mut cursor: Cursor<'_>, scope: &dyn Scope) -> Vec<Option<i64>> {
    let mut values = Vec::new();
    cursor.skip_blanks();
    while !cursor.at_statement_end() {
        values.push(expression::known(&mut cursor, scope));
        if !cursor.eat(b',') {
            break;
        }
    }
    values
}
