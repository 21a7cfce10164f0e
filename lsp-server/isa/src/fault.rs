//! What is wrong with an instruction, and for which processors.

use std::ops::Range;

use amdhsa_schemas::Processor;
use amdhsa_schemas::instructions::Candidates;
use amdhsa_syntax::asm::{Term, find_word};
use amdhsa_syntax::words::quoted;

/// One finding. Its ranges are bytes of the cursor's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: FaultKind,
    pub range: Range<usize>,
    pub message: String,
    /// The best comes first.
    pub fixes: Vec<Fix>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// Text that forms no operand.
    Syntax,
    /// No processor has this mnemonic.
    UnknownInstruction,
    /// Only other processors have this mnemonic, or this encoding of it.
    UnsupportedInstruction,
    /// An operand of the wrong kind, width or value, or too many or too few of them.
    Operand,
    /// A register that does not exist, or is not aligned.
    Register,
    /// A modifier that is unknown, out of order or out of range.
    Modifier,
    /// Operands that are each allowed, but not together, as with the constant bus.
    Restriction,
    /// Past one of this program's limits. The assembler may accept the line.
    Limit,
    /// A warning: the assembler cuts the value to fit its field.
    Truncated,
    /// A warning: a symbol that is not set looks like a register or a modifier, and the assembler takes it for a
    /// relocation. It is void if the symbol is defined later.
    SymbolLikeRegister,
    /// A hint: the line was written for another generation or wave size, and `retarget` can respell it.
    Outdated,
    /// A number is needed here and now, but the range holds a symbol that is not set yet. The assembler rejects that
    /// unless the symbol comes from its command line, which only the caller can judge. The value counts as unknown.
    UnsetSymbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    pub title: String,
    /// Ranges that do not overlap, each with its new text.
    pub edits: Vec<(Range<usize>, String)>,
    /// Whether it only respells, for this processor, what another generation writes differently.
    pub retargets: bool,
}

impl FaultKind {
    /// Whether the assembler is sure to reject the line.
    pub fn is_error(self) -> bool {
        !matches!(self, Self::Limit | Self::Truncated | Self::SymbolLikeRegister | Self::Outdated | Self::UnsetSymbol)
    }
}

impl Fault {
    pub fn new(kind: FaultKind, range: Range<usize>, message: impl Into<String>) -> Fault {
        Fault { kind, range, message: message.into(), fixes: Vec::new() }
    }

    /// On the first symbol that keeps `term`, the expression at `range`, from having a value.
    pub(crate) fn unset(text: &str, range: Range<usize>, term: &Term) -> Fault {
        let written = text.get(range.clone()).unwrap_or_default();
        let name = term.first_missing().unwrap_or(written);
        let range =
            find_word(written, name).map_or(range.clone(), |at| range.start + at..range.start + at + name.len());
        Fault::new(
            FaultKind::UnsetSymbol,
            range,
            format!("{} is not set before this line, which needs its value", quoted(name)),
        )
    }

    pub fn with_fix(mut self, fix: Fix) -> Fault {
        self.fixes.push(fix);
        self
    }

    /// Offers to write this text in place of the fault's range.
    pub fn with_replacement(self, text: impl Into<String>) -> Fault {
        let (range, text) = (self.range.clone(), text.into());
        self.with_fix(Fix::replace(format!("Change to `{text}`"), range, text))
    }
}

impl Fix {
    /// What the fix makes of the part `within` of `text`.
    pub fn applied_to(&self, text: &str, within: Range<usize>) -> String {
        apply_edits(&self.edits, text, within)
    }

    pub fn replace(title: impl Into<String>, range: Range<usize>, text: impl Into<String>) -> Fix {
        Fix { title: title.into(), edits: vec![(range, text.into())], retargets: false }
    }
}

pub(crate) fn apply_edits(edits: &[(Range<usize>, String)], text: &str, within: Range<usize>) -> String {
    let mut edits: Vec<_> = edits.iter().collect();
    edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut copied) = (String::new(), within.start);
    for (range, new) in edits {
        result.extend([text.get(copied..range.start).unwrap_or_default(), new]);
        copied = range.end;
    }
    result + text.get(copied..within.end).unwrap_or_default()
}

/// The candidates that still accept a line, while it is checked.
///
/// Words are costly and rarely needed, so a fault is only built when it leaves no candidate.
#[derive(Debug)]
pub struct Verdict {
    candidates: Candidates,
    /// The one that the user named, for messages.
    pub(crate) processor: Option<&'static Processor>,
    faults: Vec<Fault>,
}

impl Verdict {
    #[inline]
    pub fn new(candidates: Candidates) -> Verdict {
        Verdict { candidates, processor: None, faults: Vec::new() }
    }

    #[inline]
    pub fn candidates(&self) -> Candidates {
        self.candidates
    }

    #[inline]
    pub fn is_rejected(&self) -> bool {
        self.candidates.is_empty()
    }

    /// Drops these candidates. If they were the last, `fault` is called with those that were left.
    #[inline]
    pub fn reject(&mut self, those: Candidates, fault: impl FnOnce(Candidates) -> Fault) {
        let before = self.candidates;
        self.candidates -= those;
        if self.is_rejected() && !before.is_empty() {
            self.add(|| fault(before));
        }
    }

    /// Drops all other candidates, as [`Verdict::reject`] does.
    #[inline]
    pub fn require(&mut self, those: Candidates, fault: impl FnOnce(Candidates) -> Fault) {
        self.reject(Candidates::ALL - those, fault);
    }

    /// Drops every candidate.
    pub fn fail(&mut self, fault: Fault) {
        self.reject(Candidates::ALL, |_| fault);
    }

    /// Adds a fault that is no error, if it holds for every candidate that is left.
    #[inline]
    pub fn warn(&mut self, those: Candidates, fault: impl FnOnce(Candidates) -> Fault) {
        let left = self.candidates;
        if !left.is_empty() && left.is_within(those) {
            self.add(|| fault(left));
        }
    }

    #[cold]
    #[inline(never)]
    fn add(&mut self, fault: impl FnOnce() -> Fault) {
        self.faults.push(fault());
    }

    #[inline]
    pub fn into_faults(self) -> Vec<Fault> {
        self.faults
    }
}
