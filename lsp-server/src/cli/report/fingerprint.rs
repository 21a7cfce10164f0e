//! Names each problem in a way that survives moved lines, a new layout and reworded messages.
//!
//! Baselines store these, so what goes into them must never change.

use std::collections::HashMap;
use std::path::Path;

use amdhsa_analysis::{Analysis, Position};

use super::Problem;
use super::place::{Excerpt, portable};

/// `analysis` is `None` for a binary, whose problems are told apart by their rule and order alone.
pub fn fingerprint(problems: &mut [Problem], analysis: Option<&Analysis>) {
    let (mut paths, mut counts) = (HashMap::new(), HashMap::new());
    for problem in problems {
        let path = paths.entry(problem.identity.clone()).or_insert_with(|| stable_path(&problem.identity));
        let position = Position { file: problem.file_id, offset: problem.offset };
        let owner = analysis.map(|analysis| owner(analysis, position)).unwrap_or_default();
        let line = problem.at.as_ref().map(|at| without_layout(&at.excerpt)).unwrap_or_default();
        let hash = fnv1a([problem.rule.name, path, &line].into_iter().chain(owner.into_iter().flatten()));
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

/// The names of the macro or the kernel that holds `position`, and of the argument.
fn owner(analysis: &Analysis, position: Position) -> [Option<&str>; 2] {
    let holds = |span| analysis.locate(span).holds(position);
    if let Some(definition) = analysis.assembly().macros.iter().find(|definition| holds(definition.span)) {
        [Some(&definition.name), None]
    } else if let Some(kernel) = analysis.kernel_at(position) {
        let argument = kernel.arguments.iter().find(|argument| holds(argument.node.written_span()));
        [kernel.name(), argument.and_then(|argument| argument.name)]
    } else {
        let descriptor = analysis.descriptor_at(position).or_else(|| analysis.descriptor_of_code_at(position));
        [descriptor.map(|descriptor| &*descriptor.name), None]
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
