//! `check --fix`: rewrites the files in which a check has found something to fix.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdhsa_analysis::text::{self, LineCounter};
use anyhow::{Context, bail};

use crate::cli::input::Reader;
use crate::cli::report;
use crate::files;
use crate::fixes::{Finding, Fixer};

pub struct Task<'a> {
    pub path: &'a Path,
    /// The checked files whose diagnostics reach into it.
    pub judges: Vec<&'a Path>,
    /// What the baseline hides.
    pub spared: BTreeSet<Finding>,
}

/// Returns how many fixes were applied, and says why any were not.
pub fn rewrite(task: &Task<'_>, reader: &Reader) -> usize {
    let count = try_rewrite(task, reader).with_context(|| format!("{} is left as it is", task.path.display()));
    count.map_err(|error| report::note(&format!("{error:#}"))).unwrap_or(0)
}

fn try_rewrite(Task { path, judges, spared }: &Task<'_>, reader: &Reader) -> anyhow::Result<usize> {
    let text = Arc::new(text::decode(files::read_regular(path)?));
    let judges = judges.iter().map(|judge| Ok((PathBuf::from(judge), reader.options(judge)?)));
    let judges: Vec<_> = judges.collect::<anyhow::Result<_>>()?;
    let fixer = Fixer { identity: &files::identity(path), judges: &judges, host: reader.disk() };
    let mut fixed = fixer.fix_all(&text, spared.clone())?;

    fixed.withheld.sort();
    let mut positions = LineCounter::new(&text);
    for (offset, reason) in fixed.withheld {
        let place = format!("{}:{}", files::without_dots(path).display(), positions.at(offset).line);
        report::note(&format!("{place}: a fix is not applied, since {reason}"));
    }
    if fixed.count > 0 {
        if !files::holds(path, &text::encode(&text))? {
            bail!("it changed while it was being fixed");
        }
        files::replace(path, &text::encode(&fixed.text))?;
    }
    Ok(fixed.count)
}
