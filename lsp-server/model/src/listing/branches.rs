//! Finds where each branch goes, and reports those that cannot get there.

use std::num::NonZeroU32;

use amdhsa_isa::{Operand, Role, Value};
use amdhsa_syntax::asm::{Cursor, expression, is_word_byte};
use amdhsa_syntax::fault::{FaultKind, TextEdit};
use amdhsa_syntax::spelling;
use amdhsa_syntax::text::has_unknown;
use amdhsa_syntax::words::quoted;

use super::lowering::Lowering;
use crate::expand::SymbolKind;

/// A branch counts words from its own end, in 16 bits with a sign.
const WORD: i64 = 4;
/// With more labels than this, no spelling is suggested.
const MOST_CANDIDATES: usize = 4_096;

impl Lowering<'_, '_> {
    pub(super) fn resolve_branches(&mut self) {
        for index in std::mem::take(&mut self.branches) {
            let branch = self.listing.instruction(index);
            let Some(operand) = branch.and_then(|branch| branch.operand(Role::Target)) else { continue };
            let target = match operand.value {
                Value::Integer(words) => self.listing.item_at(index, (i64::from(words as i16) + 1) * WORD),
                _ => self.labelled_target(index, &operand),
            };
            self.listing.items[index].target = target.and_then(|target| NonZeroU32::new(target as u32 + 1));
        }
    }

    fn labelled_target(&mut self, index: usize, operand: &Operand) -> Option<usize> {
        let (listing, at) = (&self.listing, self.listing.operand_span(index, operand));
        let written = listing.operand_text(index, operand);
        let name = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let Some(name) = name.or(written.bytes().all(is_word_byte).then_some(written)) else {
            self.check_is_no_sum(index, operand);
            return None;
        };
        let Some(target) = listing.label(name, index) else {
            self.check_is_defined(index, name, operand);
            return None;
        };
        let words = (i64::from(listing.items[target].address) - i64::from(listing.items[index].address)) / WORD - 1;
        let is_certain = listing.condition(index).is_certain() && listing.condition(target).is_certain();
        if i16::try_from(words).is_err() && is_certain {
            let is_exact = listing.items[target].unsized_before == listing.items[index].unsized_before;
            let (least, way) = (if is_exact { "" } else { "at least " }, if words < 0 { "back" } else { "ahead" });
            let reach = if words < 0 { -i64::from(i16::MIN) } else { i16::MAX.into() };
            let message = format!(
                "{} lies {least}{} words {way}, and a branch reaches {reach}; jump with `s_getpc_b64` and `s_setpc_b64`",
                quoted(name),
                words.abs()
            );
            self.judge.add(FaultKind::BranchOutOfRange, at, message).label(listing.span(target), "the label");
        }
        Some(target)
    }

    /// `loop+4` or `.-8`.
    fn check_is_no_sum(&mut self, index: usize, operand: &Operand) {
        let (listing, reads) = (&self.listing, self.setting.reads);
        let mut cursor = Cursor::new(listing.operand_text(index, operand), 0);
        let base = cursor.word();
        let symbol = self.setting.assembly.final_scope().noting(reads).find(base);
        let is_address = base == "." || symbol.is_some_and(|(_, symbol)| symbol.kind == SymbolKind::Label);
        let adds_number = (cursor.eat(b'+') || cursor.eat(b'-'))
            && expression::known(&mut cursor, &listing.scope(index).noting(reads)).is_some();
        if is_address && adds_number && listing.condition(index).is_certain() {
            let message = "a branch takes a label alone, or a number of words from the next instruction";
            self.judge.add(FaultKind::InvalidOperand, listing.operand_span(index, operand), message.to_owned());
        }
    }

    fn check_is_defined(&mut self, index: usize, name: &str, operand: &Operand) {
        let (listing, assembly) = (&self.listing, self.setting.assembly);
        let number = name.strip_suffix(['f', 'b']).filter(|_| name.starts_with(|first: char| first.is_ascii_digit()));
        let found = assembly.final_scope().noting(self.setting.reads).find(number.unwrap_or(name));
        let is_defined = found.is_some_and(|(_, symbol)| match number {
            Some(_) => symbol.definitions().any(|it| (it.time > listing.run(index).time) == name.ends_with('f')),
            None => symbol.is_defined(),
        });
        let is_unknown = assembly.is_incomplete || name == "." || has_unknown(name);
        if is_defined || is_unknown || !listing.condition(index).is_certain() || self.judge.is_full() {
            return;
        }
        let mut labels: Vec<_> = listing.labels.keys().map(|id| &*listing.symbols.by_id(*id).name).collect();
        labels.retain(|_| listing.labels.len() <= MOST_CANDIDATES && number.is_none());
        labels.sort_unstable();
        let at = listing.operand_span(index, operand);
        let fault = self.judge.add(FaultKind::UndefinedLabel, at, format!("there is no label {}", quoted(name)));
        if let Some(meant) = spelling::nearest(name, labels) {
            fault.message += &format!("; did you mean {}?", quoted(meant));
            fault.fix(format!("Change to {}", quoted(meant)), [TextEdit::replace(at, meant)]);
        }
    }
}
