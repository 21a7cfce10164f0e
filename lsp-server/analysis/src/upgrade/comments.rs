//! Puts the comments of a replaced block back beside the lines that took over from theirs.

use std::ops::Range;

/// A line of a new block, with the offset of the text that it replaces, if any.
pub(super) struct Line {
    pub text: String,
    pub source: Option<usize>,
}

impl Line {
    pub fn new(text: impl Into<String>, source: Option<usize>) -> Self {
        Self { text: text.into(), source }
    }
}

/// Joins `lines`, the last of which ends the block, with the `comments` of `text` among them.
pub(super) fn weave(lines: &[Line], text: &str, comments: &[Range<usize>]) -> String {
    let sources = lines.iter().enumerate().filter_map(|(index, line)| Some((line.source?, index)));
    let mut sources: Vec<(usize, usize)> = sources.collect();
    sources.sort_unstable();
    sources.dedup_by_key(|&mut (source, _)| source);
    let mut above = vec![Vec::new(); lines.len()];
    let mut beside = vec![None; lines.len()];
    for range in comments {
        let comment = text[range.clone()].trim_end();
        let before = text[..range.start].trim_end_matches([' ', '\t']);
        let next = sources.partition_point(|&(source, _)| source < range.start);
        let owner = next.checked_sub(1).filter(|_| !before.ends_with(['\n', '\r']));
        match owner.map(|previous| sources[previous].1) {
            // After other text, `/* */` would become part of a YAML value.
            Some(index) if beside[index].is_none() && !comment.starts_with("/*") => {
                beside[index] = Some(comment);
            }
            Some(index) => above[index].push(comment),
            None => above[sources.get(next).map_or(lines.len() - 1, |&(_, index)| index)].push(comment),
        }
    }
    let mut woven = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let indent = &line.text[..line.text.len() - line.text.trim_start().len()];
        // At column 0 the assembler would leave a `/* */` comment in the YAML.
        let indent = if indent.is_empty() { "  " } else { indent };
        woven.extend(above[index].iter().map(|comment| format!("{indent}{comment}")));
        woven.push(match beside[index] {
            Some(comment) => format!("{}  {comment}", line.text),
            None => line.text.clone(),
        });
    }
    woven.join("\n")
}
