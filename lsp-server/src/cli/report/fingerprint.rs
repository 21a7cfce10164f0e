//! Names each problem in a way that survives moved lines, a new layout and reworded messages.
//!
//! Baselines store these, so what goes into them must never change.

use std::collections::HashMap;
use std::path::Path;

use amdhsa_analysis::Analysis;
use amdhsa_analysis::features::{self, OutlineItem};

use super::Problem;
use super::place::{Excerpt, portable};

/// `analysis` is `None` for a binary, whose problems are told apart by their rule and order alone.
pub fn fingerprint(problems: &mut [Problem], analysis: Option<&Analysis>) {
    let mut outlines = HashMap::new();
    let (mut paths, mut counts) = (HashMap::new(), HashMap::new());
    for problem in problems {
        let path = paths.entry(problem.identity.clone()).or_insert_with(|| stable_path(&problem.identity));
        let outline = || analysis.map(|analysis| features::outline(analysis, problem.file_id)).unwrap_or_default();
        let owner = owner(outlines.entry(problem.file_id).or_insert_with(outline), problem.offset);
        let line = problem.at.as_ref().map(|at| without_layout(&at.excerpt)).unwrap_or_default();
        let hash = fnv1a([problem.rule.name, path, &line].into_iter().chain(owner));
        let count = counts.entry(hash).or_insert(0);
        *count += 1;
        problem.fingerprint = format!("{hash:016x}:{count}");
    }
}

/// From the root of its repository, so that it does not matter where that lies or where the command runs.
fn stable_path(identity: &Path) -> String {
    let root = identity.ancestors().find(|folder| folder.join(".git").exists());
    portable(identity, root)
}

/// The names of the kernel, descriptor or macro that holds `offset`, and of the argument.
fn owner(items: &[OutlineItem], offset: usize) -> Vec<&str> {
    let begun = items.partition_point(|item| item.whole.start <= offset);
    let last = begun.checked_sub(1).and_then(|index| items.get(index));
    match last.filter(|item| offset <= item.whole.end) {
        Some(item) => [vec![item.name.as_str()], owner(&item.children, offset)].concat(),
        None => Vec::new(),
    }
}

/// The line without spaces, and only as far as a comment could begin.
fn without_layout(Excerpt { before, marked, after }: &Excerpt) -> String {
    let until_comment = |text: &'_ str| text.split([';', '#', '/']).next().unwrap_or_default().to_owned();
    let line = format!("{before}^{}", until_comment(&format!("{marked}{after}")));
    line.split_whitespace().collect()
}

/// The standard library's hashes may change between releases.
fn fnv1a<'a>(parts: impl Iterator<Item = &'a str>) -> u64 {
    let bytes = parts.flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
