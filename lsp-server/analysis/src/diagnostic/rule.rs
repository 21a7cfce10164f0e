//! What every rule states about itself.

use super::{Report, Severity};
use crate::model::{Block, CodeFacts, Descriptor, Kernel, Model, Options};

/// The kernel in which examples are set. It raises nothing.
pub const SAMPLE: &str = include_str!("../rules/sample.s");

const GAP: &str = "\n…\n";

#[derive(Debug)]
pub struct Rule {
    /// Its code, its file name and its configuration key.
    pub name: &'static str,
    pub severity: Severity,
    pub(crate) check: Check,
    /// What happens, whether the assembler notices, and what to do. Markdown.
    pub explanation: &'static str,
    pub example: Example,
}

/// Text that breaks a rule, and text that does not.
#[derive(Debug)]
pub struct Example {
    /// The text of [`SAMPLE`] that `bad` and `good` stand in for. If it is empty, they are whole files.
    /// A line with only `…` stands for text of the sample that stays.
    pub replaces: &'static str,
    pub bad: &'static str,
    pub good: &'static str,
}

/// What a check is given, which decides when an edit makes it run again.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Check {
    /// Once. It must not look inside kernel entries or at descriptors' settings.
    File(fn(&Model, &mut Report)),
    /// Once for each block but PAL's, on the same terms.
    Block(fn(&Model, &Block, &mut Report)),
    /// When its settings or its code change. It must not look at kernel entries.
    Descriptor(fn(&Model, &Descriptor, &mut Report)),
    /// For the code of each descriptor and each function, when that changes. It must look at nothing else.
    Code(fn(&Model, &CodeFacts, &mut Report)),
    /// When its entry, descriptor or code changes. It must not look at other kernels.
    Kernel(fn(&Kernel<'_>, &mut Report)),
    /// After every edit, to compare kernels. It must use the lists of `Links`, and walk no others.
    Links(fn(&Model, &mut Report)),
    /// Reported while reading, or by the walk of another rule.
    Elsewhere,
}

impl Rule {
    /// Those that are not report only once a setting gives them a level.
    pub fn is_on_by_default(&self) -> bool {
        !matches!(self.name, "missing-target" | "barrier-before-wait")
    }

    /// `None` if it is off.
    pub(crate) fn severity_under(&self, options: &Options) -> Option<Severity> {
        options.rules.get(self.name).copied().unwrap_or(self.is_on_by_default().then_some(self.severity))
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Rule) -> bool {
        self.name == other.name
    }
}

impl Example {
    /// The whole bad file, and the whole good one.
    pub fn files(&self) -> [String; 2] {
        [self.bad, self.good].map(|text| {
            let parts = self.replaces.split(GAP).zip(text.split(GAP));
            let replace = |file: String, (old, new)| file.replacen::<&str>(old, new, 1);
            if self.replaces.is_empty() { text.to_owned() } else { parts.fold(SAMPLE.to_owned(), replace) }
        })
    }

    /// The lines of each file that the example changes. Where it takes lines out, their neighbours show the place.
    pub fn excerpts(&self) -> [String; 2] {
        let context = usize::from(self.bad.is_empty() || self.good.is_empty());
        let excerpt = |(old, new): (&str, &str)| {
            let (before, after) = SAMPLE.split_once(old).filter(|_| !old.is_empty()).unwrap_or_default();
            let start = before.rmatch_indices('\n').nth(context).map_or(0, |(at, _)| at + 1);
            let lines_after = after.split_inclusive('\n').take(context + usize::from(!old.ends_with('\n')));
            let lines = [before.get(start..).unwrap_or_default(), new].into_iter().chain(lines_after);
            lines.collect::<String>().trim_end().to_owned()
        };
        [self.bad, self.good]
            .map(|text| self.replaces.split(GAP).zip(text.split(GAP)).map(excerpt).collect::<Vec<_>>().join(GAP))
    }
}
