//! The lines of an `.amdhsa_kernel` or `.amd_kernel_code_t` block, as they stand in the text now.

use std::borrow::Cow;

use super::{Region, Statement, Word};
use crate::model::Descriptor;
use crate::model::descriptor::Settings;
use crate::{FileId, Model};

/// Several times the length of a block that sets everything.
const MOST_LINES: usize = 500;

pub struct WrittenDescriptor<'a> {
    model: &'a Model,
    /// Each directive or field, and the text of its value.
    pub lines: Vec<(Word<'a>, &'a str)>,
    pub has_end: bool,
    /// The model's, unless that is out of date or the assembler skips this text.
    pub read: Option<&'a Descriptor>,
}

impl<'a> WrittenDescriptor<'a> {
    /// `start` is that of the line which opens the block.
    pub fn at(model: &'a Model, start: usize) -> WrittenDescriptor<'a> {
        let mut written = WrittenDescriptor { model, lines: Vec::new(), has_end: false, read: None };
        let mut lines = model.sources().lines_down(FileId::MAIN, start).take(MOST_LINES);
        if let Some(first) = lines.next().filter(|_| model.is_current()) {
            written.read = model.descriptor_at(first.end());
        }
        for line in lines {
            let statement = Statement::of(line);
            let Some(&name) = statement.words.first() else { continue };
            if Region::after(line).is_some() {
                written.has_end = name.text.starts_with(".end_");
                break;
            }
            written.lines.push((name, statement.text(statement.operands_after(name))));
        }
        written
    }

    /// Whether a line other than the cursor's sets `name`.
    pub fn sets(&self, name: &str, cursor: usize) -> bool {
        self.lines.iter().any(|(word, _)| word.text == name && !(word.start..=word.range().end).contains(&cursor))
    }

    pub fn value(&self, name: &str) -> Option<i64> {
        if let Some(read) = self.read {
            return read.settings.iter().find(|setting| *setting.name == *name)?.value;
        }
        let (word, expression) = self.lines.iter().find(|(word, _)| word.text == name)?;
        self.model.evaluate(expression, word.start)
    }

    pub fn settings(&self) -> Cow<'a, Settings> {
        if let Some(read) = self.read {
            return Cow::Borrowed(&read.resolved);
        }
        let written = self.lines.iter().filter_map(|(word, _)| {
            let directive = amdhsa_schemas::directive(word.text)?;
            Some((directive, self.value(word.text).and_then(|value| value.try_into().ok())))
        });
        Cow::Owned(Settings::new(self.model.target(), self.model.options().llvm_version(), written))
    }
}
