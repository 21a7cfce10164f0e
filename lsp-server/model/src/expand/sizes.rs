//! `.size`, whose value may be worked out from addresses but must not be one.

use amdhsa_schemas::Processor;
use amdhsa_schemas::generic::GenericDirective;
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::{self, Notes, Scope};

use super::operands::Operand;
use super::reader::{OpenStatement, Reader};
use super::uses::{Need, TEMPORARY_PREFIX};

impl Reader<'_> {
    pub fn set_size(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        let uses = self.passage.uses.len();
        let (operands, _) = self.operands(directive, statement);
        let Some(name) = operands.first().map(|name| statement.cursor.slice(&name.range)) else { return };
        if !self.can_define(name) {
            return;
        }
        // The assembler works out only the size of a symbol that reaches the object.
        let symbol = self.symbol(name);
        if name.starts_with(TEMPORARY_PREFIX) || !(symbol.is_defined() || symbol.exported.is_some()) {
            self.passage.uses.truncate(uses);
        } else if let Some(size) = operands.get(1).filter(|size| size.term.known().is_none())
            && self.conditions.current.is_certain()
        {
            self.judge_addresses(statement, size, uses);
        }
        self.describe_size(name, operands.get(1));
    }

    /// Addresses must cancel out, as in `end - start`. If they do not, a symbol that is unset so far must be a label.
    /// `uses` counts those of the passage before the statement.
    fn judge_addresses(&mut self, statement: &OpenStatement<'_>, size: &Operand, uses: usize) {
        let value_at = |address: i64| {
            expression::known(&mut statement.at(size.range.start).cursor, &Placed { reader: self, address })
        };
        if value_at(0).zip(value_at(1 << 20)).is_none_or(|(low, high)| low == high) {
            return;
        }
        let mut notes = Notes::default();
        expression::parse_with_notes(&mut statement.at(size.range.start).cursor, &self.scope(), &mut notes).ok();
        match notes.unset.as_slice() {
            [] => {
                self.reject(statement, size.range.clone(), "this is an address; a size is the difference of two");
            }
            [label] => {
                self.passage.uses.truncate(uses);
                self.note_use(statement.cursor.slice(label), statement.source.blame(label.clone()), Need::Address);
            }
            _ => {}
        }
    }
}

/// The symbols as they would be with every label at one address, and 1 for whatever is unset.
struct Placed<'a> {
    reader: &'a Reader<'a>,
    address: i64,
}

impl Scope for Placed<'_> {
    fn value(&self, name: &str) -> Term {
        match self.reader.scope().value(name) {
            Term::Missing(unset) if *unset == *name => Term::Known(1),
            Term::Unknown if self.reader.is_label(name) => self.address(),
            other => other,
        }
    }

    fn address(&self) -> Term {
        Term::Known(self.address)
    }

    fn processor(&self) -> Option<&'static Processor> {
        self.reader.scope().processor()
    }

    fn llvm(&self) -> u8 {
        self.reader.out.symbols.llvm
    }
}
