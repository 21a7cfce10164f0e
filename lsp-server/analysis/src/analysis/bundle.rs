//! Clang's text bundles, which hold the assembly for several GPUs and for the host in one file.
//!
//! Each GPU's part is read as a file of its own. The analysis of a bundle is that of the first, and holds the others.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::Analysis;
use crate::rules::reading::limit_exceeded;
use crate::text::{Position, line_end};
use crate::{Diagnostic, FileId, Host, Location, Model, Options, limits};

const MARKER: &str = "# __CLANG_OFFLOAD_BUNDLE____";

#[derive(Clone, Debug)]
pub(super) struct Bundle {
    later_parts: Vec<(Range<usize>, Analysis)>,
    /// Where the first part beyond the limit starts.
    unread: Option<usize>,
}

impl Analysis {
    /// `None` if the text is no bundle.
    pub(super) fn of_bundle(path: &Path, text: &Arc<String>, options: &Options, host: &dyn Host) -> Option<Analysis> {
        let is_comment = |line: &&str| line.trim().is_empty() || line.starts_with('#');
        if !text.trim_start_matches('\u{feff}').lines().take_while(is_comment).any(|line| line.starts_with(MARKER)) {
            return None;
        }
        // Each part names its own target, so no one set of flags can be that of all.
        let options = Options { triple: None, mcpu: None, mattr: Vec::new(), ..options.clone() };
        let read = |part: Range<usize>| Analysis::of(Model::of_part(path, text.clone(), part, &options, host), host);
        let mut parts = gpu_parts(text);
        let first = read(parts.next().unwrap_or_default());
        let later_parts = parts.by_ref().take(limits::BUNDLE_PARTS - 1).map(|it| (it.clone(), read(it))).collect();
        let bundle = Bundle { later_parts, unread: parts.next().map(|part| part.start) };
        Some(Analysis { bundle: Some(Arc::new(bundle)), ..first })
    }

    pub fn is_bundle(&self) -> bool {
        self.bundle.is_some()
    }

    /// The model of each GPU's part. Any other file has one part.
    pub fn parts(&self) -> impl Iterator<Item = &Model> {
        std::iter::once(&self.model).chain(self.later_parts().map(|(_, part)| &part.model))
    }

    pub fn part_at(&self, position: Position) -> &Analysis {
        let mut parts = self.later_parts().filter(|_| position.file == FileId::MAIN);
        parts.find(|(lines, _)| lines.contains(&position.offset)).map_or(self, |(_, part)| part)
    }

    fn later_parts(&self) -> impl Iterator<Item = &(Range<usize>, Analysis)> {
        self.bundle.iter().flat_map(|bundle| &bundle.later_parts)
    }

    /// The diagnostics of the parts after the first, each of which `diagnose` gives.
    pub(super) fn of_later_parts(&self, diagnose: impl Fn(&Analysis) -> Vec<Diagnostic>) -> Vec<Diagnostic> {
        let point = |offset| Location { file: FileId::MAIN, start: offset, end: offset };
        let mut diagnostics = Vec::new();
        for (lines, part) in self.later_parts() {
            for mut diagnostic in diagnose(part) {
                // A part numbers its includes for itself, so only places in the bundle mean the same to a caller.
                if diagnostic.at.file != FileId::MAIN {
                    let include = part.sources().path(diagnostic.at.file).display();
                    diagnostic.message = format!("in {include}: {}", diagnostic.message);
                    diagnostic.at = point(lines.start);
                }
                diagnostic.labels.retain(|label| label.at.file == FileId::MAIN);
                diagnostic.fixes.retain(|fix| fix.edits.iter().all(|edit| edit.at.file == FileId::MAIN));
                diagnostics.push(diagnostic);
            }
        }
        let rule = &limit_exceeded::RULE;
        let severity = rule.severity_under(self.options());
        if let Some((offset, severity)) = self.bundle.as_ref().and_then(|bundle| bundle.unread).zip(severity) {
            let message =
                format!("the bundle passes the limit of {} parts, so the rest is not read", limits::BUNDLE_PARTS);
            diagnostics.push(Diagnostic::new(rule, severity, point(offset), message));
        }
        diagnostics
    }
}

/// The lines from each marker that starts the part of an AMD GPU, up to the next marker.
fn gpu_parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts_line = |at: &usize| text.get(..*at).is_some_and(|it| it.is_empty() || it.ends_with(['\n', '\u{feff}']));
    let markers: Vec<usize> = memchr::memmem::find_iter(text.as_bytes(), MARKER).filter(starts_line).collect();
    let ends = markers.clone().into_iter().skip(1).chain([text.len()]);
    markers.into_iter().zip(ends).filter_map(|(start, end)| {
        let id = text.get(start + MARKER.len()..line_end(text, start))?.strip_prefix("START__ ")?;
        let is_gpu = (id.contains("-amdgcn-") || id.contains("-amdgpu")) && !id.contains("spirv");
        is_gpu.then_some(start..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::SAMPLE;
    use crate::rules::testing::analyse;

    fn bundle(gpu_parts: &[&str]) -> String {
        let part = |id: &str, text: &str| format!("\n{MARKER}START__ {id}\n{text}\n{MARKER}END__ {id}\n");
        let gpus: String = gpu_parts.iter().map(|text| part("hip-amdgcn-amd-amdhsa--gfx942", text)).collect();
        gpus + &part("host-x86_64-pc-linux-gnu-", "scale:\n  pushq %rbp\n.else")
    }

    #[test]
    fn each_part_is_a_file_of_its_own() {
        for ending in ["\n", "\r\n"] {
            let text = bundle(&[SAMPLE, &SAMPLE.replace("gfx942", "gfx90a")]).replace('\n', ending);
            let analysis = analyse(&text);
            assert_eq!(analysis.diagnostics(), []);
            let processors: Vec<_> = analysis.parts().map(|part| part.target().processor_name()).collect();
            assert_eq!(processors, [Some("gfx942"), Some("gfx90a")]);
            let in_second = Position { file: FileId::MAIN, offset: text.find("gfx90a").unwrap() };
            assert_eq!(analysis.part_at(in_second).target().processor_name(), Some("gfx90a"));
        }
    }

    #[test]
    fn a_fault_in_a_later_part_has_its_place_and_an_edit_outdates_all() {
        let text = bundle(&[SAMPLE, &SAMPLE.replace("by_value", "by_valeu")]);
        let mut analysis = analyse(&text);
        let [found] = &analysis.diagnostics()[..] else { panic!() };
        assert_eq!(&text[found.at.range()], "by_valeu");
        let in_first = text.find("s6").unwrap();
        assert!(!analysis.apply(FileId::MAIN, in_first..in_first + 2, "s10"));
    }

    #[test]
    fn all_diagnostics_are_given_for_a_later_part_too() {
        let count = limits::DIAGNOSTICS + 10;
        let faulty = SAMPLE.replace("  s_endpgm", &("  v_mov_b23 v1, 0\n".repeat(count) + "  s_endpgm"));
        assert_eq!(analyse(&bundle(&[SAMPLE, &faulty])).all_diagnostics().len(), count);
    }

    #[test]
    fn parts_beyond_the_limit_are_reported() {
        let found = analyse(&bundle(&[".amdgpu_lds a, 4"; limits::BUNDLE_PARTS + 1])).diagnostics();
        assert_eq!(found.iter().map(|it| it.rule.name).collect::<Vec<_>>(), ["limit-exceeded"]);
    }
}
