//! Which section the assembler is filling.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::reader::{Reader, Statement};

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
pub(super) struct SectionNames(Arc<FxHashMap<Box<str>, SectionId>>);

impl Default for SectionNames {
    fn default() -> SectionNames {
        let standard = (0..).zip([".text", ".rodata", ".data", ".bss"]);
        SectionNames(Arc::new(
            standard.map(|(number, name)| (name.into(), SectionId { number, holds_data: number > 0 })).collect(),
        ))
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
    pub fn named_section(&mut self, statement: &mut Statement<'_>, pushes: bool) {
        if pushes {
            let saved = (self.sections.current, self.sections.previous);
            // A passage keeps the stack that it started with, so each push can cost a copy.
            self.spent.steps += self.sections.pushed.len();
            Arc::make_mut(&mut self.sections.pushed).push(saved);
        }
        let operands = statement.cursor.rest_of_statement();
        let mut operands = statement.cursor.slice(&operands).split(',').map(|it| it.trim().trim_matches('"'));
        let name = operands.next().unwrap_or_default();
        let is_executable = operands.next().is_some_and(|flags| flags.contains('x'));
        self.enter_section(name, is_executable);
    }

    pub fn enter_section(&mut self, name: &str, is_executable: bool) {
        let names = &mut self.out.sections.0;
        let section = names.get(name).copied().unwrap_or_else(|| {
            let is_code = is_executable || name.starts_with(".text.") || name == ".hsatext";
            let section = SectionId { number: names.len() as u32, holds_data: !is_code };
            Arc::make_mut(names).insert(name.into(), section);
            // Later statements take the flags from this one.
            self.passage.is_fixed = true;
            section
        });
        self.sections.previous = Some(std::mem::replace(&mut self.sections.current, section));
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
