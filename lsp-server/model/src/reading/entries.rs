//! Parses one kernel entry again after an edit, and grafts it into its block.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_schemas::Format;
use amdhsa_syntax::fault::Faults;
use amdhsa_syntax::text::{
    ExpansionKind, Line, Location, MappedText, MappedTextBuilder, Span, line_around, lines_from,
};
use amdhsa_syntax::yaml::{self, Input, Kind, Parsed, Style};

use crate::expand::block;
use crate::{Block, Model};

/// How far into the next line the parser may read to find a fault: over its `- `.
const LOOKAHEAD: usize = 2;

/// What must be known of an entry before its text changes.
pub(super) struct EntryPlan {
    pub index: usize,
    pub lines: Location,
    old: MappedText,
    preprocessed_at: Option<usize>,
}

impl Model {
    /// Also drops the faults of the entry. `None` if something that would remain points into it.
    pub(super) fn plan_entry(&mut self, edited: Location) -> Option<EntryPlan> {
        let index = self.entry_at(edited.start_position())?;
        let entry = self.links.entries.get(index)?;
        let (block, lines) = (self.blocks.get(entry.block)?, self.locate(entry.lines?));
        let follows_line_feed = self.sources.line_at(lines.file, lines.start.checked_sub(1)?).ending.ends_with('\n');
        if !follows_line_feed
            || edited.start < lines.start
            || edited.end > lines.end
            || self.unread_text_crosses(block, lines)
        {
            return None;
        }
        let is_inside = |at: Location, offset: usize| at.file == lines.file && lines.range().contains(&offset);
        let starts_inside = |span: Span| is_inside(self.sources.locate(span), self.sources.locate(span).start);
        let points_inside = |span: Span| starts_inside(span) || is_inside(self.locate(span), self.locate(span).end);
        let others = self.faults.iter().filter(|fault| !starts_inside(fault.at)).chain(self.assembly.faults());
        if others.flat_map(|fault| fault.spans()).any(points_inside) {
            return None;
        }
        let preprocessed_at = match block.begin {
            Some(_) => self.assembly.block_reading(&self.sources, lines.start_position())?,
            None => None,
        };
        let old = self.assembly.input_of(&self.sources, preprocessed_at, self.sources.span_of(lines))?;

        if self.faults.iter().any(|fault| starts_inside(fault.at)) {
            Arc::make_mut(&mut self.faults).retain(|fault| !starts_inside(fault.at));
        }
        Arc::make_mut(&mut self.blocks).get_mut(entry.block)?.unread.retain(|span| !starts_inside(*span));
        Some(EntryPlan { index, lines, old, preprocessed_at })
    }

    /// Whether the repair of a syntax error took in text both inside and outside the entry.
    fn unread_text_crosses(&self, block: &Block, lines: Location) -> bool {
        let reach = |offset: usize| offset + self.sources.line_at(lines.file, offset).indent() + LOOKAHEAD;
        block.unread.iter().map(|span| self.locate(*span)).any(|at| {
            let crosses_end = at.start < lines.end && at.end > reach(lines.end);
            at.file != lines.file || if at.start < lines.start { at.end > reach(lines.start) } else { crosses_end }
        })
    }

    pub(super) fn read_entry_again(&mut self, plan: EntryPlan, patch: Span) -> Option<()> {
        let (entry, now) = (self.links.entries.get(plan.index)?, self.locate(patch));
        let new =
            self.assembly.input_of(&self.sources, plan.preprocessed_at, patch.within(entry.lines?.expansion()))?;
        let is_last = now.end == self.sources.len(now.file) && !new.text.is_empty();
        if !new.text.ends_with('\n') && !is_last {
            return None;
        }
        let (frame, mut faults) = (self.frame(self.blocks.get(entry.block)?, &plan.old.text, now)?, Faults::default());
        let (before, after) = (frame.parse(&plan.old, &mut Faults::default())?, frame.parse(&new, &mut faults)?);
        let (old_root, new_root) = (before.tree.root()?, after.tree.root()?);
        let node = new_root.entries().next()?.value.items().next()?.index();

        let block = Arc::make_mut(&mut self.blocks).get_mut(entry.block)?;
        block.unread.extend(after.unread.iter().map(|range| after.tree.source.span(range.clone())));
        let has_room = block.unread.len() < yaml::repair_limit(block.tree.source.text.len() + new.text.len());
        if old_root.is_damaged() != new_root.is_damaged() || !has_room {
            return None;
        }
        block.tree.graft(entry.node, after.tree, node);
        if faults.iter().next().is_some() {
            Arc::make_mut(&mut self.faults).append(faults);
        }
        self.links.relink(plan.index, block, &self.assembly.descriptors)
    }

    /// `old` is the entry's text before the edit, and `now` where it lies after.
    fn frame(&self, block: &Block, old: &str, now: Location) -> Option<Frame> {
        let (root, list) = (block.root()?, block.kernel_list()?);
        let is_plain = block.format == Format::V3
            && self.sources.expansions(block.span).all(|expansion| expansion.kind == ExpansionKind::Include)
            && [root, list].iter().all(|it| it.style() == Style::Block);
        let start = root.range().start;
        let margin = " ".repeat(start - line_around(&block.tree.source.text, start).start);
        let dash = " ".repeat(old.find('-')?) + "- ";
        let next = self.sources.line_at(now.file, now.end);
        let is_end = block.end.is_some_and(|directive| self.locate(directive).start == now.end + next.indent());
        let is_root_key =
            |key: &str| key.starts_with("amdhsa.") && key.contains(':') && next.text.strip_suffix(key) == Some(&margin);
        let follower = match next.text.get(next.indent()..)? {
            _ if now.end == self.sources.len(now.file) => String::new(),
            _ if is_end => next.text.get(..next.indent())?.to_owned(),
            _ if next.text.starts_with(&dash) => format!("{dash}x: 0\n"),
            _ if next.text.trim_end() == "..." => "...\n".into(),
            key if is_root_key(key) => format!("{margin}x: 0\n"),
            _ => return None,
        };
        let header = format!("{margin}{}:\n", block.kernels_key()?);
        is_plain.then_some(Frame { header, dash, follower, in_assembly: block.begin.is_some(), llvm: block.llvm })
    }
}

/// Stands in for the text around an entry, so that it parses alone just as it does in its block:
///
/// ```text
/// amdhsa.kernels:     the header, in place of all that is above
///   - .name: scale    the entry, whose dash is `  - `
///     .symbol: "
///   - x: 0            the follower, shaped like the line below, which shows that the open quote runs on
/// ```
struct Frame {
    header: String,
    dash: String,
    follower: String,
    in_assembly: bool,
    llvm: u8,
}

impl Frame {
    /// `None` unless the text is one entry, and its faults end with it.
    fn parse(&self, entry: &MappedText, faults: &mut Faults) -> Option<Parsed> {
        let input = self.around(entry)?;
        let end = input.source.text.len() - self.follower.len();
        let text = input.source.text.get(self.header.len()..end)?;
        let stays_inside = |line: Line<'_>| {
            let is_marker = line.text.trim_end().ends_with("---") || line.text.trim() == "...";
            !is_marker && (!yaml::has_content(line) || line.indent() > self.dash.len() - 2)
        };
        let has_key_after_dash = text.strip_prefix(&self.dash)?.trim_start_matches(' ').starts_with(['.', '{']);
        if !has_key_after_dash || !lines_from(text, 0).skip(1).all(stays_inside) {
            return None;
        }

        let parsed = yaml::parse(&input, self.llvm, faults);
        let own = self.header.len() + self.dash.len() - 2..end;
        let reach = end + line_around(&self.follower, 0).indent() + LOOKAHEAD;
        let keeps_to_itself = parsed.unread.iter().all(|range| own.contains(&range.start) && range.end <= reach);
        let list = parsed.tree.root()?.entries().next()?.value;
        let item = list.items().next().filter(|item| item.kind() == Kind::Map && item.range().end <= end)?;
        let starts_first_line = item.range().start < self.header.len() + line_around(text, 0).end();
        let is_one = list.items().count() == 1 + usize::from(self.follower.starts_with(&self.dash));
        (keeps_to_itself && starts_first_line && is_one).then_some(parsed)
    }

    /// The framed entry, as it reaches the YAML parser.
    fn around(&self, entry: &MappedText) -> Option<Input> {
        let whole = 0..entry.text.len();
        let (mut framed, edges) = (MappedTextBuilder::default(), entry.span(whole.clone()));
        framed.substitute(&self.header, edges.start_point(), None);
        framed.copy(entry, whole);
        framed.substitute(&self.follower, edges.end_point(), None);
        let source = framed.finish();
        if !self.in_assembly {
            return Some(Input { source, ..Input::default() });
        }
        let collected = block::collect(&source, 0..source.text.len(), ".end_amdgpu_metadata", None);
        let is_harmless = |hidden: &Range<usize>| {
            self.follower.ends_with('\n') && source.text.as_bytes().get(hidden.start) == Some(&b'\'')
        };
        (collected.end.is_none() && collected.hidden.iter().all(is_harmless)).then_some(collected.input)
    }
}
