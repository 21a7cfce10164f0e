//! Decides which of the instruction reader's findings hold for this file, and places them in its text.

use std::cell::OnceCell;

use amdhsa_isa::{Candidates, FaultKind as Found, Reading, Role};
use amdhsa_schemas::NEWEST_LLVM;
use amdhsa_syntax::asm::{Cursor, find_word};
use amdhsa_syntax::fault::{Fault, FaultKind, Fix, TextEdit};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{ExpansionId, Span, has_unknown};
use amdhsa_syntax::words::quoted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lowering::Setting;
use crate::expand::{Content, Excerpt, Reads, Run, Symbol, SymbolsAt, TEMPORARY_PREFIX, undefined};

/// One instruction, as the assembler meets it.
pub(super) struct Line<'a> {
    /// At its mnemonic.
    pub start: Cursor<'a>,
    pub excerpt: &'a Excerpt,
    pub scope: SymbolsAt<'a>,
    /// False under an undecidable condition.
    pub is_certain: bool,
}

pub(super) struct Judge<'a> {
    setting: &'a Setting<'a>,
    faults: Vec<Fault>,
    /// A line in a macro is reported once, however often it is met.
    reported: FxHashSet<Span>,
    rejections: usize,
    runs: Vec<&'a Run>,
    has_images: OnceCell<bool>,
    spellings: FxHashMap<Box<str>, Option<&'a Symbol>>,
}

impl<'a> Judge<'a> {
    pub fn new(setting: &'a Setting<'a>, runs: Vec<&'a Run>) -> Judge<'a> {
        Judge {
            setting,
            faults: Vec::new(),
            reported: FxHashSet::default(),
            rejections: 0,
            runs,
            has_images: OnceCell::new(),
            spellings: FxHashMap::default(),
        }
    }

    /// Finding the words for a fault takes far longer than reading a sound line.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.faults.len() >= limits::INSTRUCTION_FAULTS
            || self.rejections + self.spellings.len() >= limits::REJECTED_LINES
    }

    pub fn finish(self) -> Vec<Fault> {
        self.faults
    }

    pub fn add(&mut self, kind: FaultKind, at: Span, message: String) -> &mut Fault {
        self.faults.push_mut(Fault::new(kind, at, message))
    }

    #[inline]
    pub fn accepted(&mut self, line: &Line<'_>, reading: &Reading) {
        if !reading.faults.is_empty() && line.is_certain {
            reading.faults.iter().for_each(|found| self.report(line, found, reading.candidates));
        }
        if let Some(name) = self.setting.reads.unset.take().filter(|_| line.is_certain) {
            self.check_spelling(line, reading, &name);
        }
    }

    /// For a symbol of the line that has no value there.
    #[cold]
    fn check_spelling(&mut self, line: &Line<'_>, reading: &Reading, name: &str) {
        let scope = self.setting.assembly.final_scope().noting(self.setting.reads);
        let is_branch = reading.instruction.as_ref().is_some_and(|it| it.operand(Role::Target).is_some());
        if is_branch || self.setting.assembly.is_incomplete || self.is_named(name) {
            return;
        }
        let statement = { line.start }.rest_of_statement();
        let text = line.start.slice(&statement);
        let start = find_word(text, name).filter(|_| !text.contains('@'));
        let Some(start) = start.map(|start| statement.start + start) else { return };
        let at = line.excerpt.source.blame(start..start + name.len());
        if !self.reported.insert(at.within(ExpansionId::default())) {
            return;
        }
        let meant = *self.spellings.entry(name.into()).or_insert_with(|| scope.spelt_like(name));
        if name.starts_with(TEMPORARY_PREFIX) {
            self.faults.push(undefined(FaultKind::UndefinedLabel, name, at, meant));
        } else if meant.is_some() {
            self.faults.push(undefined(FaultKind::MisspeltSymbol, name, at, meant));
        }
    }

    /// For a line that the `likely` candidates reject. Returns those that accept it instead.
    #[cold]
    pub fn rejected(
        &mut self,
        line: &Line<'_>,
        reading: Reading,
        likely: Candidates,
        allowed: Candidates,
    ) -> Candidates {
        self.rejections += 1;
        self.setting.reads.unset.take();
        // An arm of a condition may be meant for another processor, or for other values of the symbols.
        let (widest, reads) = (if line.is_certain { allowed } else { Candidates::ALL }, Reads::default());
        let wider = (widest != likely || !line.is_certain)
            .then(|| amdhsa_isa::read(&mut { line.start }, &line.scope.noting(&reads), widest));
        let accepting = wider.as_ref().map_or(Candidates::NONE, |wider| wider.candidates);
        // That the likely processors lack the mnemonic is only a guess, and not what makes the line wrong.
        let is_guess = reading.faults.iter().any(|found| found.kind == Found::UnsupportedInstruction);
        let (reading, likely) = wider.filter(|_| is_guess).map_or((reading, likely), |wider| (wider, widest));
        let names = reads.take();
        names.keys().iter().for_each(|name| self.setting.reads.note(*name));
        let text = line.excerpt.source.span({ line.start }.rest_of_statement());
        let holds_in_every_build = line.is_certain || (names.is_empty() && !text.substituted);
        if accepting.is_empty() && holds_in_every_build && !has_unknown({ line.start }.word()) {
            // An unset symbol in a line that is wrong anyway is most often the same mistake.
            let faults = reading.faults.iter().filter(|found| found.kind != Found::UnsetSymbol);
            faults.for_each(|found| self.report(line, found, likely));
        }
        accepting
    }

    fn report(&mut self, line: &Line<'_>, found: &amdhsa_isa::Fault, candidates: Candidates) {
        let source = &line.excerpt.source;
        let at = source.blame(found.range.clone());
        let text = source.text.get(found.range.clone()).unwrap_or_default();
        let is_register = found.kind == Found::UnsetSymbol
            && (text == "off" || amdhsa_isa::read_register(&mut Cursor::new(text, 0), &line.scope).is_some());
        let Some(kind) = self.kind_of(found, text, is_register) else { return };
        if !self.reported.insert(at.within(ExpansionId::default())) {
            return;
        }
        let mut fault = Fault::new(kind, at, &found.message);
        if is_register {
            fault.message = format!("a number is needed here, not {}", quoted(text));
        }
        if let Some(doubt) = self.doubt(line).filter(|_| found.kind.is_error() || found.kind == Found::UnsetSymbol) {
            fault.message += &doubt;
            fault.is_tolerated = true;
        }
        let can_retarget = found.kind.is_error() || found.kind == Found::Outdated;
        let respelling =
            can_retarget.then(|| amdhsa_isa::retarget::fix(line.start, &line.scope, candidates, self.has_images()));
        let (respelling, statement) = (respelling.flatten(), { line.start }.rest_of_statement());
        let result = |fix: &amdhsa_isa::Fix| fix.applied_to(&source.text, statement.clone());
        let others = found.fixes.iter().filter(|fix| respelling.as_ref().is_none_or(|it| result(it) != result(fix)));
        for fix in respelling.iter().chain(others) {
            let edits = fix.edits.iter().map(|(range, text)| TextEdit::replace(source.span(range.clone()), text));
            fault
                .fixes
                .extend(Fix::of(fix.title.clone(), false, edits).map(|it| Fix { respells: fix.retargets, ..it }));
        }
        self.faults.push(fault);
    }

    /// `None` if the rest of the file, or what is out of sight, may make the line right.
    fn kind_of(&self, found: &amdhsa_isa::Fault, text: &str, is_register: bool) -> Option<FaultKind> {
        let assembly = self.setting.assembly;
        let is_set_below = |name: &str| {
            assembly.final_scope().noting(self.setting.reads).find(name).is_some_and(|(_, it)| it.is_defined())
        };
        Some(match found.kind {
            // A macro that is out of sight may have the name.
            Found::UnknownInstruction | Found::UnsupportedInstruction if assembly.is_incomplete => return None,
            Found::UnknownInstruction => FaultKind::UnknownInstruction,
            Found::UnsupportedInstruction => FaultKind::UnavailableInstruction,
            Found::Syntax | Found::Operand | Found::Register => FaultKind::InvalidOperand,
            Found::Modifier => FaultKind::InvalidModifier,
            Found::Restriction => FaultKind::OperandConflict,
            Found::Limit => FaultKind::Limit,
            Found::Truncated => FaultKind::TruncatedValue,
            Found::Outdated => FaultKind::OutdatedInstruction,
            Found::SymbolLikeRegister if assembly.is_incomplete || self.is_named(text) => return None,
            Found::SymbolLikeRegister => FaultKind::MisspeltRegister,
            Found::UnsetSymbol if assembly.is_incomplete || assembly.takes_defsyms => return None,
            Found::UnsetSymbol if !is_register && !is_set_below(text) => return None,
            Found::UnsetSymbol => FaultKind::InvalidOperand,
        })
    }

    /// Whether the file defines the symbol, or gives it a binding.
    fn is_named(&self, name: &str) -> bool {
        let symbol = self.setting.assembly.final_scope().noting(self.setting.reads).find(name);
        symbol.is_some_and(|(_, symbol)| symbol.is_defined() || symbol.exported.is_some())
    }

    /// Whether the routine may use image instructions, which need waits of their own.
    fn has_images(&self) -> bool {
        let mentions = |run: &&Run| match &run.content {
            Content::Instructions(excerpt) => excerpt.text().to_ascii_lowercase().contains("image_"),
            content => matches!(content, Content::Unknown(_)),
        };
        *self.has_images.get_or_init(|| self.runs.iter().any(mentions))
    }

    /// Why the user's assembler may accept what the tables do not, as the end of a message.
    fn doubt(&self, line: &Line<'_>) -> Option<String> {
        let (assembly, llvm) = (self.setting.assembly, self.setting.assembly.symbols.llvm);
        if !assembly.kernel_codes.is_empty() {
            Some(format!(" (in LLVM {NEWEST_LLVM}; the older assemblers that read code object V2 may differ)"))
        } else if llvm < NEWEST_LLVM {
            Some(format!(" (in LLVM {NEWEST_LLVM}; LLVM {llvm} may differ)"))
        } else {
            (!line.is_certain).then(|| " (in a build that takes this arm)".to_owned())
        }
    }
}
