//! The lines of an `.amdhsa_kernel` or `.amd_kernel_code_t` block, as they stand in the text now.

use std::borrow::Cow;

use super::Spot;
use crate::asm::Token;
use crate::model::Descriptor;
use crate::model::descriptor::Settings;

pub struct WrittenDescriptor<'a> {
    spot: &'a Spot<'a>,
    /// Each directive or field, and the text of its value.
    lines: Vec<(Token<'a>, &'a str)>,
    pub has_end: bool,
    /// The model's, unless that is out of date or the assembler skips this text.
    pub read: Option<&'a Descriptor>,
}

impl<'a> WrittenDescriptor<'a> {
    /// The block that the cursor is in, or on the first line of.
    pub fn at(spot: &'a Spot<'a>) -> WrittenDescriptor<'a> {
        let (model, excerpt) = (spot.model, spot.excerpt);
        let (opening, closing) = excerpt.block_around(spot.offset());
        let inside = opening.as_ref().map_or(excerpt.at.start, |it| it.end())
            ..closing.as_ref().map_or(excerpt.at.end, |it| it.start);
        let lines = excerpt.statements_in(inside).filter_map(|statement| {
            let name = statement.head()?;
            Some((name, statement.slice(statement.value_after(name))))
        });
        let name = opening.filter(|_| model.is_current()).map(|opening| opening.operand_range().start);
        WrittenDescriptor {
            spot,
            lines: lines.collect(),
            has_end: closing.and_then(|closing| closing.head()).is_some_and(|head| head.text.starts_with(".end_")),
            read: name.and_then(|name| model.descriptor_at(spot.position_of(name))),
        }
    }

    /// Whether a line other than the cursor's sets `name`.
    pub fn sets(&self, name: &str) -> bool {
        self.lines.iter().any(|(word, _)| word.text == name && !(word.start..=word.end()).contains(&self.spot.offset()))
    }

    pub fn value(&self, name: &str) -> Option<i64> {
        if let Some(read) = self.read {
            return read.settings.iter().find(|setting| *setting.name == *name)?.value;
        }
        let (word, expression) = self.lines.iter().find(|(word, _)| word.text == name)?;
        self.spot.model.evaluate(expression, self.spot.position_of(word.start))
    }

    pub fn settings(&self) -> Cow<'a, Settings> {
        if let Some(read) = self.read {
            return Cow::Borrowed(&read.resolved);
        }
        let written = self.lines.iter().filter_map(|(word, _)| {
            let directive = amdhsa_schemas::directive(word.text)?;
            Some((directive, self.value(word.text).and_then(|value| value.try_into().ok())))
        });
        let model = self.spot.model;
        Cow::Owned(Settings::new(model.target(), model.options().llvm_version(), written))
    }
}
