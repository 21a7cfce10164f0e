//! Brings an analysis up to date after an edit inside one kernel entry, descriptor or run of
//! instructions. Whenever the edit might bear on other text, it gives up and asks for a new analysis.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_schemas::Format;
use amdhsa_syntax::fault::Faults;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{FileId, Location, MappedText, MappedTextBuilder, Span, line_around, lines_from};
use amdhsa_syntax::yaml::{self, Input, Kind, Parsed, Style};

use super::descriptors;
use crate::expand::block;
use crate::parallel::Workers;
use crate::{Language, Model};

/// With more parts patched than this, a new analysis is due.
const MOST_PATCHES: usize = 1_000;

#[derive(Clone, Copy)]
enum Part {
    Entry(usize),
    Descriptor(usize),
    Run(usize),
}

/// The parts of the model that an edit has changed, by index.
#[derive(Debug, Default)]
pub struct Changes {
    pub descriptors: Vec<usize>,
    pub kernels: Vec<usize>,
}

impl Model {
    /// Replaces `range` of the main file, in microseconds, and says what changed. After `None` it is not current.
    pub fn apply(&mut self, range: Range<usize>, text: &str) -> Option<Changes> {
        let part = self.part_holding(&range);
        let cover = part.as_ref().map_or_else(|| self.sources.lines_covering(&range), |(.., now)| now.range());
        let is_clear = part.as_ref().is_some_and(|(part, _, now)| self.forget(*part, *now).is_some());
        let old = part.as_ref().map(|(.., now)| self.sources.slice(*now).into_owned()).unwrap_or_default();
        let fits = self.sources.len(FileId::MAIN) + text.len() <= limits::FILE_BYTES;
        let patch = self.sources.patch(cover, range, text);
        let changes = match (part, patch) {
            (Some((part, first_read, _)), Some((new, replaces))) if is_clear && fits && replaces == first_read => {
                self.reread(part, old, &new).filter(|_| !self.faults.has_dropped_any())
            }
            _ => None,
        };
        self.is_current = changes.is_some();
        changes
    }

    /// The part, its lines as first read, and where they are now.
    fn part_holding(&self, range: &Range<usize>) -> Option<(Part, Range<usize>, Location)> {
        let is_literal = matches!(self.language, Language::Assembly | Language::AssemblyFragment | Language::Yaml);
        let is_ready = self.is_current && self.is_relevant && !self.faults.has_dropped_any();
        (is_literal && is_ready && self.sources.patch_count() < MOST_PATCHES).then_some(())?;
        let (part, lines) = if let Some(index) = self.run_at(range.start) {
            (Part::Run(index), self.assembly.runs.get(index)?.lines.clone())
        } else if let Some(index) = self.entry_at(range.start) {
            (Part::Entry(index), self.links.entries.get(index)?.lines.clone())
        } else {
            let index = self.descriptor_index_at(range.start)?;
            (Part::Descriptor(index), self.descriptors().get(index)?.body.clone()?)
        };
        let now = self.locate(Span::in_main(lines.clone()));
        let follows_line_feed = self.sources.line_at(FileId::MAIN, now.start.checked_sub(1)?).ending.ends_with('\n');
        (follows_line_feed && now.start < now.end && now.start <= range.start && range.end <= now.end)
            .then_some((part, lines, now))
    }

    /// Drops what reading found in the part. `None` if something that would remain points into it.
    fn forget(&mut self, part: Part, now: Location) -> Option<()> {
        let starts_inside = |span: Span| {
            self.sources.locate(span).file == FileId::MAIN && now.range().contains(&self.sources.locate(span).start)
        };
        let points_inside = |span: Span| {
            let at = self.locate(span);
            at.file == FileId::MAIN && [at.start, at.end].iter().any(|offset| (now.start..now.end).contains(offset))
        };
        let is_doubtful = self.assembly.doubtful.iter().any(|arm| self.locate(*arm).touches(now.start));
        if is_doubtful || self.faults.iter().any(|fault| !starts_inside(fault.at) && fault.spans().any(points_inside)) {
            return None;
        }
        if let Part::Entry(index) = part {
            let block = self.blocks.get_mut(self.links.entries.get(index)?.block)?;
            let next_line = self.sources.line_at(FileId::MAIN, now.end);
            let reach = now.end + next_line.indent() + LOOKAHEAD;
            let own_reach = now.start + self.sources.line_at(FileId::MAIN, now.start).indent() + LOOKAHEAD;
            let crosses = |span: &Span| {
                let at = self.sources.locate(*span);
                if at.start < now.start { at.end > own_reach } else { at.start < now.end && at.end > reach }
            };
            (!block.troubled.iter().any(crosses)).then_some(())?;
            block.troubled.retain(|span| !starts_inside(*span));
        }
        self.faults.retain(|fault| !starts_inside(fault.at));
        Some(())
    }

    fn reread(&mut self, part: Part, old: String, new: &MappedText) -> Option<Changes> {
        let is_last = self.locate(new.span(0..new.text.len())).end == self.sources.len(FileId::MAIN);
        (new.text.ends_with('\n') || (is_last && !new.text.is_empty() && matches!(part, Part::Entry(_))))
            .then_some(())?;
        let (mut report, mut changes) = (Faults::default(), Changes::default());
        match part {
            Part::Entry(index) => {
                self.reread_entry(index, old, new, &mut report)?;
                changes.kernels.push(index);
            }
            Part::Descriptor(index) => {
                self.assembly.reread_descriptor(index, new, &mut report)?;
                self.resolve_descriptor(index, &mut changes);
            }
            Part::Run(index) => {
                let chunk = self.assembly.reread_run(index, new)?;
                let reaching =
                    self.descriptors().iter().enumerate().filter(|(_, it)| it.code.chunks.contains(&(chunk as u32)));
                for index in reaching.map(|(index, _)| index).collect::<Vec<_>>() {
                    self.resolve_descriptor(index, &mut changes);
                }
            }
        }
        self.faults.append(report);
        Some(changes)
    }

    fn resolve_descriptor(&mut self, index: usize, changes: &mut Changes) {
        descriptors::resolve(&mut self.assembly, index..index + 1, &self.sources, Workers::ONE, &[]);
        changes.descriptors.push(index);
        let kernels = self.descriptors().get(index).map(|descriptor| self.links.kernels_of(descriptor).to_vec());
        changes.kernels.extend(kernels.into_iter().flatten());
    }

    fn reread_entry(&mut self, index: usize, old: String, new: &MappedText, report: &mut Faults) -> Option<()> {
        let frame = self.frame(index, &old, self.locate(new.span(0..new.text.len())).end)?;
        let old = MappedText::written(Arc::new(old), Span::in_main(0..limits::FILE_BYTES));
        let (before, after) = (frame.parse(&old, &mut Faults::default())?, frame.parse(new, report)?);
        let (old_root, new_root) = (before.tree.root()?, after.tree.root()?);
        (old_root.is_damaged() == new_root.is_damaged()).then_some(())?;
        let node = new_root.entries().next()?.value.items().next()?.index();

        let entry = self.links.entries.get(index)?;
        let block = self.blocks.get_mut(entry.block)?;
        block.troubled.extend(after.troubled.iter().map(|range| after.tree.source.span(range.clone())));
        (block.troubled.len() < yaml::repair_limit(block.tree.source.text.len() + new.text.len())).then_some(())?;
        block.tree.graft(entry.node, after.tree, node);
        self.links.relink(index, block, &self.assembly.descriptors)?;
        Some(())
    }

    /// `end` is where the entry ends now.
    fn frame(&self, index: usize, old: &str, end: usize) -> Option<Frame> {
        let block = self.blocks.get(self.links.entries.get(index)?.block)?;
        let (root, list) = (block.root()?, block.kernel_list()?);
        let is_plain = block.format == Some(Format::V3)
            && !block.span.is_expanded()
            && [root, list].iter().all(|it| it.style() == Style::Block);
        let start = root.range().start;
        let margin = " ".repeat(start - line_around(&block.tree.source.text, start).start);
        let dash = " ".repeat(old.find('-')?) + "- ";
        let next = self.sources.line_at(FileId::MAIN, end);
        let is_end = block.end.is_some_and(|directive| self.locate(directive).start == end + next.indent());
        let follower = match next.text.get(next.indent()..)? {
            _ if end == self.sources.len(FileId::MAIN) => String::new(),
            _ if is_end => next.text.get(..next.indent())?.to_owned(),
            _ if next.text.starts_with(&dash) => format!("{dash}x: 0\n"),
            _ if next.text.trim_end() == "..." => "...\n".into(),
            key if key.starts_with("amdhsa.")
                && key.contains(':')
                && next.text.len() - key.len() == margin.len()
                && next.text.starts_with(&margin) =>
            {
                format!("{margin}x: 0\n")
            }
            _ => return None,
        };
        let header = format!("{margin}{}:\n", block.kernels_key()?);
        is_plain.then_some(Frame { header, dash, follower, in_assembly: block.begin.is_some(), llvm: block.llvm })
    }
}

/// How far into the next line the parser may read to find a fault: over its `- `.
const LOOKAHEAD: usize = 2;

/// Stands in for the text around an entry, so that it parses alone just as it does in its block.
struct Frame {
    header: String,
    /// How the entry's first line starts.
    dash: String,
    follower: String,
    in_assembly: bool,
    llvm: u8,
}

impl Frame {
    /// `None` unless the text is one entry, and its faults end with it.
    fn parse(&self, entry: &MappedText, report: &mut Faults) -> Option<Parsed> {
        let whole = 0..entry.text.len();
        let (mut framed, edges) = (MappedTextBuilder::default(), entry.span(whole.clone()));
        framed.substitute(&self.header, edges.start_point(), None);
        framed.copy(entry, whole);
        framed.substitute(&self.follower, edges.end_point(), None);
        let mut input = Input { source: framed.finish(), ..Input::default() };
        if self.in_assembly {
            let collected = block::collect(&input.source, 0..input.source.text.len(), ".end_amdgpu_metadata", None);
            let is_harmless = |hidden: &Range<usize>| {
                self.follower.ends_with('\n') && input.source.text.as_bytes().get(hidden.start) == Some(&b'\'')
            };
            (collected.end.is_none() && collected.hidden.iter().all(is_harmless)).then_some(())?;
            input = collected.input;
        }
        let end = input.source.text.len() - self.follower.len();
        let text = input.source.text.get(self.header.len()..end)?;
        let stays_inside = |line: amdhsa_syntax::text::Line<'_>| {
            let is_marker = line.text.trim_end().ends_with("---") || line.text.trim() == "...";
            !is_marker && (!yaml::has_content(line) || line.indent() > self.dash.len() - 2)
        };
        let has_key_after_dash = text.strip_prefix(&self.dash)?.trim_start_matches(' ').starts_with(['.', '{']);
        (has_key_after_dash && lines_from(text, 0).skip(1).all(stays_inside)).then_some(())?;

        let parsed = yaml::parse(&input, self.llvm, report);
        let reach = end + line_around(&self.follower, 0).indent() + LOOKAHEAD;
        let own_start = self.header.len() + self.dash.len() - 2;
        parsed
            .troubled
            .iter()
            .all(|range| own_start <= range.start && range.start < end && range.end <= reach)
            .then_some(())?;
        let list = parsed.tree.root()?.entries().next()?.value;
        let item = list.items().next().filter(|item| item.kind() == Kind::Map && item.range().end <= end)?;
        let starts_first_line = item.range().start < self.header.len() + line_around(text, 0).end();
        (starts_first_line && list.items().count() == 1 + usize::from(self.follower.starts_with(&self.dash)))
            .then_some(parsed)
    }
}
