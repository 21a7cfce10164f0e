//! What a check is, and what it is given.

use std::ops::Range;

use amdhsa_schemas::instructions::{Candidates, Modifier, Opcode, Role};
use amdhsa_syntax::words::quoted;

use crate::fault::{Fault, FaultKind, Fix};
use crate::instruction::{Instruction, Operand};
use crate::register::Register;
use crate::trial::{Outcome, Trial};

pub(super) struct Check {
    pub kind: FaultKind,
    /// It is asked once for each opcode, so it may be slow.
    pub applies: fn(Opcode) -> bool,
    pub needs: Needs,
    pub run: fn(&Subject<'_>) -> Outcome,
}

/// What an instruction must have among its operands for a check to fail. Without it, the check is not run.
#[derive(Clone, Copy)]
pub(super) enum Needs {
    Nothing,
    Modifier,
    /// An operand that is not a vector register.
    Scalar,
    Literal,
    TwoLiterals,
    /// A scalar register that is read, or a literal.
    BusValue,
    TwoBusValues,
    /// Several vector registers that start at an odd one.
    OddTuple,
    LdsDirect,
}

pub(super) struct Subject<'a> {
    pub instruction: &'a Instruction,
    pub text: &'a str,
    pub trial: &'a Trial,
    pub kind: FaultKind,
}

pub(super) fn takes(opcode: Opcode, modifier: Modifier) -> bool {
    opcode.slot(Role::Modifier(modifier)).is_some()
}

pub(super) fn is_named(opcode: Opcode, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| opcode.mnemonic().name().starts_with(prefix))
}

impl Subject<'_> {
    #[inline]
    pub fn is_on(&self, processors: Candidates) -> bool {
        self.trial.is(processors)
    }

    pub fn processors(&self) -> String {
        self.trial.processors()
    }

    pub fn name(&self) -> &'static str {
        self.instruction.mnemonic().name()
    }

    /// The sources of both halves of a dual instruction, or of an ordinary one.
    #[inline]
    pub fn sources(&self) -> impl Iterator<Item = Operand> + Clone {
        self.instruction.operands().filter(|operand| operand.role.is_source())
    }

    /// A modifier that is written and whose value is known, with that value.
    #[inline]
    pub fn setting(&self, modifier: Modifier) -> Option<(Operand, i64)> {
        let operand = self.instruction.modifier(modifier)?;
        Some((operand, operand.value.integer()?))
    }

    /// A flag such as `clamp`, if it is set.
    #[inline]
    pub fn flag(&self, modifier: Modifier) -> Option<Operand> {
        self.setting(modifier).filter(|(_, value)| *value != 0).map(|(operand, _)| operand)
    }

    pub fn written(&self, operand: &Operand) -> &str {
        self.text.get(operand.range()).unwrap_or_default()
    }

    /// An operand for a message, with its registers if it does not show them.
    pub fn shown(&self, operand: &Operand) -> String {
        let text = self.written(operand);
        match operand.value.register().filter(|register| register.file.prefix().is_some()) {
            Some(register) if !text.contains(&register.to_string()) => format!("{} (`{register}`)", quoted(text)),
            _ => quoted(text),
        }
    }

    #[inline]
    pub fn fail(&self, operand: &Operand, message: impl FnOnce() -> String) -> Outcome {
        self.fail_at(operand.range(), message, Vec::new)
    }

    #[inline]
    pub fn fail_at(
        &self,
        range: Range<usize>,
        message: impl FnOnce() -> String,
        fixes: impl FnOnce() -> Vec<Fix>,
    ) -> Outcome {
        Err(self.trial.reject(|| Fault { fixes: fixes(), ..Fault::new(self.kind, range, message()) }))
    }

    /// Blames a modifier, and offers to remove it.
    pub fn refuse(&self, modifier: &Operand, message: impl FnOnce() -> String) -> Outcome {
        self.fail_at(modifier.range(), message, || {
            let start =
                self.text.get(..modifier.range().start).unwrap_or_default().trim_end_matches([' ', '\t', ',']).len();
            vec![Fix::replace(format!("Remove {}", self.shown(modifier)), start..modifier.range().end, "")]
        })
    }

    /// Blames some registers, and offers others in their place if they are written as plain numbers.
    pub fn fail_with_registers(
        &self,
        operand: &Operand,
        others: &[Register],
        message: impl FnOnce() -> String,
    ) -> Outcome {
        self.fail_at(operand.range(), message, || {
            let plain = operand.value.register().map(|register| register.to_string());
            let Some(plain) = plain.filter(|plain| self.written(operand).contains(plain)) else { return Vec::new() };
            let existing = others.iter().filter(|other| other.places().len() == usize::from(other.count));
            let texts = existing.map(|other| self.written(operand).replace(&plain, &other.to_string()));
            texts.map(|text| Fix::replace(format!("Change to `{text}`"), operand.range(), text)).collect()
        })
    }
}
