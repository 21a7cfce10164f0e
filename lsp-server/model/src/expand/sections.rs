//! Which section the assembler is filling.

use std::sync::Arc;

use amdhsa_schemas::generic::{Action, GenericDirective};
use amdhsa_syntax::words::quoted;
use rustc_hash::FxHashMap;

use super::reader::{OpenStatement, Reader};
use super::section_operands::{Flags, SectionOperands};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SectionId {
    /// That of `.text` is 0.
    number: u32,
    holds_data: bool,
}

impl SectionId {
    pub fn is_code(self) -> bool {
        !self.holds_data
    }
}

/// The sections that a file has named.
#[derive(Clone, Debug)]
pub(super) struct SectionNames(Arc<FxHashMap<Box<str>, Section>>);

#[derive(Clone, Copy, Debug)]
struct Section {
    id: SectionId,
    /// Unknown if its first mention may not be reached.
    flags: Option<Flags>,
    first_passage: Option<u32>,
}

impl Default for SectionNames {
    fn default() -> SectionNames {
        let standard = (0..).zip([".text", ".rodata", ".data", ".bss"]).map(|(number, name)| {
            let id = SectionId { number, holds_data: number > 0 };
            (name.into(), Section { id, flags: Some(Flags::implied_by(name)), first_passage: None })
        });
        SectionNames(Arc::new(standard.collect()))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Sections {
    pub current: SectionId,
    pub previous: Option<SectionId>,
    /// What `.pushsection` has put aside.
    pub pushed: Arc<Vec<(SectionId, Option<SectionId>)>>,
}

impl Reader<'_> {
    /// `.section` and `.pushsection`.
    pub fn named_section(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        if directive.action == Action::PushSection {
            let saved = (self.sections.current, self.sections.previous);
            // A passage keeps the stack that it started with, so each push can cost a copy.
            self.spent.steps += self.sections.pushed.len();
            Arc::make_mut(&mut self.sections.pushed).push(saved);
        }
        let mut operands = SectionOperands::default();
        match operands.read(&mut statement.cursor, directive.action == Action::PushSection) {
            Ok(()) => drop(self.end_of_operands(statement, Some(directive))),
            Err(what) => self.expected(statement, what, Some(directive)),
        }
        let name = statement.cursor.slice(&operands.name);
        let flags = operands.flags.as_ref().map(|(flags, _)| Flags::implied_by(name).with(*flags));
        let earlier = self.enter_section(name, flags);
        if let (Some(earlier), Some(flags), Some((written, range))) = (earlier, flags, operands.flags)
            && earlier != flags
            && written.are_compared()
            && self.is_surely_reached()
        {
            self.reject(statement, range, format!("{} already has the flags `\"{earlier}\"`", quoted(name)));
        }
    }

    /// Returns the flags that the section had before, if they are known.
    pub fn enter_section(&mut self, name: &str, flags: Option<Flags>) -> Option<Flags> {
        let (passage, flags) = (self.passage.now.passage, flags.unwrap_or(Flags::implied_by(name)));
        let is_certain = self.conditions.current.is_certain() && !flags.may_be_apart();
        let names = &mut self.out.sections.0;
        let earlier = names.get(name).copied();
        let section = earlier.unwrap_or_else(|| {
            let id = SectionId { number: names.len() as u32, holds_data: !flags.is_code() && name != ".hsatext" };
            let section = Section { id, flags: is_certain.then_some(flags), first_passage: Some(passage) };
            Arc::make_mut(names).insert(name.into(), section);
            section
        });
        // Later statements take the flags from the first.
        self.passage.is_fixed |= section.first_passage >= Some(passage);
        self.sections.previous = Some(std::mem::replace(&mut self.sections.current, section.id));
        earlier?.flags
    }

    /// Returns false if there is no earlier section.
    pub fn previous_section(&mut self) -> bool {
        let Sections { current, previous: Some(previous), .. } = &mut self.sections else { return false };
        std::mem::swap(current, previous);
        true
    }

    /// Returns false if no section was pushed.
    pub fn pop_section(&mut self) -> bool {
        let Some(saved) = Arc::make_mut(&mut self.sections.pushed).pop() else { return false };
        (self.sections.current, self.sections.previous) = saved;
        true
    }
}
