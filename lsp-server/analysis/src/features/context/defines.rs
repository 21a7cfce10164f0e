//! The C preprocessor's macros, as they are written.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Excerpt, Spot, in_file};
use crate::Language;
use crate::asm::{Role, Statement};

pub struct Define {
    pub name: String,
    /// The name with any parameters, such as `ADD(a, b)`.
    pub heading: String,
    /// In the heading.
    pub parameters: Vec<Range<usize>>,
    /// From the `#` on.
    pub text: String,
}

impl Spot<'_> {
    /// Those at the top of each file and near the cursor, which is where definitions stand.
    pub fn defines(&self) -> Vec<Define> {
        let model = self.model;
        if model.language() != Language::PreprocessedAssembly {
            return Vec::new();
        }
        let tops: Vec<_> = model.sources().files().map(|file| Excerpt::covering(model, in_file(file, 0..0))).collect();
        let lines = tops.iter().chain([self.excerpt]).flat_map(|excerpt| excerpt.statements_holding("define"));
        lines.filter_map(|line| Define::of(&line)).collect()
    }

    /// Arms of `#if` may each have one.
    pub fn defines_named(&self, name: &str) -> Vec<Define> {
        let mut seen = FxHashSet::default();
        self.defines().into_iter().filter(|define| define.name == name && seen.insert(define.text.clone())).collect()
    }
}

impl Define {
    fn of(line: &Statement<'_>) -> Option<Define> {
        let name = line.with_role(Role::Defined).next()?;
        let rest = line.code().filter(|token| token.start >= name.end());
        let has_parameters = rest.clone().next().is_some_and(|it| it.text == "(" && it.start == name.end());
        let closing = rest.clone().find(|token| has_parameters && token.text == ")");
        let end = closing.map_or(name.end(), |closing| closing.end());
        let parameters = rest.filter(|token| token.start < end && !matches!(token.text, "(" | "," | ")"));
        Some(Define {
            name: name.text.to_owned(),
            heading: line.slice(name.start..end).to_owned(),
            parameters: parameters.map(|token| token.start - name.start..token.end() - name.start).collect(),
            text: line.slice(line.head()?.start..line.operand_range().end).to_owned(),
        })
    }
}
