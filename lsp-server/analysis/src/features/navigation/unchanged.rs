//! Proves that a rename leaves the expanded program the same but for the name.

use amdhsa_isa::{Candidates, Instruction};
use rustc_hash::FxHashSet;

use super::name::{Name, NameKind, is_symbol, stem_of};
use crate::asm::{BlockKind, Role, Statement, Statements, Token, is_word_byte};
use crate::features::context::{Excerpt, instruction_named, whole_files};
use crate::model::Kernel;
use crate::proof::{Comparison, Difference, Step};

struct Renaming<'a> {
    comparison: &'a Comparison,
    old: &'a str,
    new: &'a str,
    /// False for a macro, of whose name the expanded program holds nothing.
    is_symbol: bool,
    /// The local symbols whose names a macro builds from the old one, as they follow it and as they do not.
    followed: FxHashSet<String>,
    stayed: FxHashSet<String>,
}

pub(super) fn check(comparison: &Comparison, name: &Name, new: &str, is_preprocessors: bool) -> Result<(), Difference> {
    let is_symbol = name.kind == NameKind::Symbol && !is_preprocessors;
    let (followed, stayed) = Default::default();
    let mut renaming = Renaming { comparison, old: &name.stem, new, is_symbol, followed, stayed };
    comparison.check(|before, after| renaming.accounts_for(before, after))?;
    let (before, mut after) = (&comparison.before, comparison.after.model.kernels());
    match before.model.kernels().find(|kernel| !after.next().is_some_and(|after| renaming.keeps_entry(kernel, &after)))
    {
        Some(kernel) => {
            Err(before.difference_at(kernel.entry(".name").map_or(kernel.node, |it| it.value).written_span()))
        }
        None => Ok(()),
    }
}

impl Renaming<'_> {
    fn accounts_for(&mut self, before: Step<'_>, after: Step<'_>) -> bool {
        if !before.text.contains(self.old) && before.text == after.text {
            return true;
        }
        if BlockKind::opened_by(before.traced.statement.cursor().word()).is_some_and(BlockKind::holds_yaml) {
            // Which of its words had to change is judged by the entries, since an argument may have the same name.
            let [old, new] = [before, after].map(|step| words_of_yaml(step.text).collect::<Vec<_>>());
            return old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.is_same_or_renamed(old, new));
        }
        let mut others = Statements::new(after.text);
        let has_same_words =
            Statements::new(before.text).all(|old| others.next().is_some_and(|new| self.matches(&old, &new)));
        has_same_words && others.next().is_none() && self.is_same_instruction(before, after)
    }

    fn is_same_or_renamed(&self, old: &str, new: &str) -> bool {
        old == new
            || old
                .match_indices(self.old)
                .any(|(at, _)| [&old[..at], self.new, &old[at + self.old.len()..]].concat() == new)
    }

    fn matches(&mut self, before: &Statement<'_>, after: &Statement<'_>) -> bool {
        before.code().count() == after.code().count()
            && before.code().zip(after.code()).all(|(old, new)| self.matches_token(before, old, new))
    }

    fn matches_token(&mut self, statement: &Statement<'_>, old: Token<'_>, new: Token<'_>) -> bool {
        if !old.text.contains(self.old) {
            return old.text == new.text;
        }
        match old.role {
            Role::MacroName | Role::String | Role::Keyword => self.is_same_or_renamed(old.text, new.text),
            _ if !self.is_symbol || !is_symbol(statement, old) => old.text == new.text,
            _ if stem_of(old.name()).1 == self.old => stem_of(new.name()).1 == self.new,
            _ if old.text == new.text => {
                self.stayed.insert(old.name().to_owned());
                !self.followed.contains(old.name())
            }
            _ => self.is_same_or_renamed(old.text, new.text) && self.may_follow(old.name(), new.name()),
        }
    }

    /// A label such as `\name\()_end` may change with the name, if it does so everywhere and nothing else can see it.
    fn may_follow(&mut self, old: &str, new: &str) -> bool {
        let model = &self.comparison.before.model;
        let is_written = || {
            let is_in =
                |excerpt: Excerpt<'_>| excerpt.statements_holding(old).any(|it| it.code().any(|it| it.name() == old));
            whole_files(model).any(|file| is_in(Excerpt::covering(model, file)))
        };
        let is_private = model.symbols().get(old).is_some_and(|symbol| symbol.is_defined() && symbol.is_local());
        let is_first = self.followed.insert(old.to_owned());
        !is_first || (is_private && model.symbols().get(new).is_none() && !self.stayed.contains(old) && !is_written())
    }

    /// A word may be a symbol under one name and a keyword under another, which only the instruction set can tell.
    fn is_same_instruction(&self, before: Step<'_>, after: Step<'_>) -> bool {
        let candidates = Candidates::of(self.comparison.before.model.target().processor, None);
        let read = |step: Step<'_>| amdhsa_isa::read(&mut step.traced.statement.cursor(), &step.scope, candidates);
        let meaning = |instruction: Instruction| {
            (
                instruction.opcode(),
                instruction.all_operands().map(|it| (it.role, it.value, it.modifiers)).collect::<Vec<_>>(),
            )
        };
        let is_instruction = instruction_named(before.traced.statement.cursor().word()).is_some();
        !is_instruction || read(before).instruction.map(meaning) == read(after).instruction.map(meaning)
    }

    fn keeps_entry(&self, before: &Kernel<'_>, after: &Kernel<'_>) -> bool {
        let follows = |key: &str| {
            let [old, new] = [before, after].map(|kernel| kernel.text(key).map(|text| stem_of(text.value).1));
            new == if self.is_symbol && old == Some(self.old) { Some(self.new) } else { old }
        };
        follows(".name") && follows(".symbol")
    }
}

/// Without the tag that keeps a name a string.
fn words_of_yaml(text: &str) -> impl Iterator<Item = &str> {
    let words =
        text.split(|character: char| character.is_ascii() && character != '!' && !is_word_byte(character as u8));
    words.filter(|word| !word.is_empty() && *word != "!str")
}
