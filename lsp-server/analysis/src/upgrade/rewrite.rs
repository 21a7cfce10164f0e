//! Walks a V2 source and replaces each V2 construct where it stands.

use std::ops::Range;

use amdhsa_schemas::Processor;
use rmpv::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::block::{Origin, WrittenBlock, block_lines};
use super::comments::{Line, weave};
use super::header::{HEADER_BEGIN, HEADER_END, Header, literal};
use super::statements::{Item, METADATA_BEGIN, METADATA_END, Uncommented};
use super::{Context, Remark, Upgrade, descriptor, is_v2_directive};
use crate::convert::v2::{Converter, processor_by_isa};
use crate::edit::Editor;
use crate::model::target::{Target, TargetId};
use crate::text::line_end;
use crate::{FileId, Location};

const VERSION_DIRECTIVE: &str = ".amdhsa_code_object_version 5";
const TARGET_DIRECTIVES: [&str; 3] = [".hsa_code_object_isa", ".amd_amdgpu_isa", ".amdgcn_target"];

/// Symbols that the assembler defines only for V2, and their successors.
pub(super) const SYMBOLS: [(&str, &str); 5] = [
    (".option.machine_version_major", ".amdgcn.gfx_generation_number"),
    (".option.machine_version_minor", ".amdgcn.gfx_generation_minor"),
    (".option.machine_version_stepping", ".amdgcn.gfx_generation_stepping"),
    (".kernel.sgpr_count", ".amdgcn.next_free_sgpr"),
    (".kernel.vgpr_count", ".amdgcn.next_free_vgpr"),
];

pub(super) struct Rewriter<'a> {
    pub text: &'a str,
    pub source: &'a Uncommented,
    pub statements: &'a [Item<'a>],
    pub context: &'a Context<'a>,
    pub upgrade: Upgrade,
}

impl<'a> Rewriter<'a> {
    pub fn assembly(mut self) -> Result<Upgrade, Remark> {
        let target = self.replace_targets();
        let headers = self.replace_headers(&target)?;
        let by_name = headers.iter().rev().map(|header| (header.name.trim_matches('"').as_bytes(), header));
        let by_name: FxHashMap<_, _> = by_name.collect();
        let blocks = self.spans(METADATA_BEGIN, METADATA_END)?;
        for block in &blocks {
            self.replace_metadata(block, &target, &by_name)?;
        }
        if blocks.is_empty() && !self.context.model.has_metadata() {
            self.add_metadata(&headers, &target)?;
        }
        if self.statements.iter().any(|statement| is_v2_directive(statement.word)) {
            self.replace_version();
        }
        self.rename_symbols();
        self.upgrade.edits.sort_by_key(|edit| edit.at);
        Ok(self.upgrade)
    }

    /// A standalone YAML document.
    pub fn document(mut self) -> Result<Upgrade, Remark> {
        let whole = 0..self.text.len();
        let block = WrittenBlock::parse(&self.source.code, whole.clone(), false);
        let lines = self.convert(&block, 0, &self.context.target(None), &FxHashMap::default())?;
        let between_directives = lines.get(1..lines.len() - 1).unwrap_or_default();
        self.replace(whole.clone(), self.weave_yaml(between_directives, &whole, &block) + "\n");
        Ok(self.upgrade)
    }

    /// Leaves one `.amdgcn_target` where the file named a processor, and returns the target.
    fn replace_targets(&mut self) -> Target {
        let mut first = None;
        for statement in self.statements.iter().filter(|it| TARGET_DIRECTIVES.contains(&it.word)) {
            let target = self.context.target(self.named_processor(statement));
            let repeats = first == Some(target) && !statement.is_conditional;
            match target.id().filter(|_| !repeats) {
                Some(id) => self.replace(statement.range.clone(), format!(".amdgcn_target \"{id}\"")),
                // It may be built from a macro's parameter, and V5 takes it.
                None if statement.word == ".amdgcn_target" && !repeats => {}
                None => self.remove(statement),
            }
            first = first.or(target.processor.map(|_| target));
        }
        first.unwrap_or_else(|| self.context.target(None))
    }

    fn named_processor(&self, statement: &Item<'_>) -> Option<&'static Processor> {
        if let Some(id) = TargetId::parse(statement.operands.trim_matches('"')) {
            let (major, rest) = id.processor.strip_prefix("gfx")?.split_at_checked(1)?;
            let by_stepping = || processor_by_isa([major.parse().ok()?, 0, u32::from_str_radix(rest, 16).ok()?]);
            return amdhsa_schemas::processor(id.processor).or_else(by_stepping);
        }
        let mut numbers = statement.operands.split(',').map(|operand| u32::try_from(literal(operand)?).ok());
        processor_by_isa([numbers.next()??, numbers.next()??, numbers.next()??])
    }

    fn replace_headers(&mut self, target: &Target) -> Result<Vec<Header<'a>>, Remark> {
        let declared = self.names(&[".amdgpu_hsa_kernel"]);
        let (exported, weak) = (self.names(&[".globl", ".global"]), self.names(&[".weak"]));
        let typed = self.names(&[".type"]);
        for statement in self.statements.iter().filter(|it| it.word == ".amdgpu_hsa_kernel") {
            if typed.contains_key(statement.operands) {
                self.remove(statement);
            } else {
                self.replace(statement.range.clone(), format!(".type {},@function", statement.operands));
            }
        }
        let mut headers = Vec::new();
        let mut aligned = FxHashSet::default();
        let mut searched = 0;
        let mut label = None;
        for span in self.spans(HEADER_BEGIN, HEADER_END)? {
            let between = || (searched..span.start).rev().filter(|&index| self.statements[index].is_label);
            let is_declared = |&index: &usize| declared.contains_key(self.statements[index].word);
            // With no label since the last header, this is another arm of the same condition.
            label = between().find(is_declared).or(between().next()).or(label);
            searched = span.end;
            let begin = &self.statements[span.start];
            let Some(label) = label else {
                let message = format!("no label in this file says which kernel `{HEADER_BEGIN}` belongs to");
                return Err(Remark { offset: begin.range.start, message });
            };
            let name = self.statements[label].word;
            let header = Header::read(name, &self.statements[span], target, self.context, &mut self.upgrade.remarks);
            if aligned.insert(label) && !self.is_aligned(label) {
                let start = self.statements[label].range.start;
                self.replace(start..start, format!(".p2align 8\n{}", self.indent(start)));
            }
            // The descriptor takes the binding that its kernel has at that point.
            let is_exported = weak.contains_key(name) || exported.get(name).is_some_and(|&at| at < begin.range.start);
            self.replace_header(&header, is_exported);
            headers.push(header);
        }
        Ok(headers)
    }

    /// The descriptor stays in place, since its expressions may use symbols that change later.
    fn replace_header(&mut self, header: &Header<'_>, is_exported: bool) {
        let indent = self.indent(header.range.start);
        let line = |text: &str| Line::new(format!("{indent}{text}"), None);
        let mut lines = Vec::new();
        lines.extend((!is_exported).then(|| line(&format!(".globl {}", header.name))));
        lines.extend([line(".pushsection .rodata"), line(".p2align 6")]);
        lines.push(Line { source: Some(header.range.start), ..line(&format!(".amdhsa_kernel {}", header.name)) });
        let inner = header.first_field().map(|offset| self.indent(offset)).filter(|inner| inner.len() > indent.len());
        let inner = inner.map_or(format!("{indent}  "), str::to_owned);
        for directive in descriptor::directive_lines(header, &mut self.upgrade.remarks) {
            lines.push(Line::new(format!("{inner}{}", directive.text), directive.source));
        }
        lines.push(line(".end_amdhsa_kernel"));
        let woven = self.weave(&lines, &header.range);
        self.replace(header.range.clone(), format!("{}\n{indent}.popsection", woven.trim_start()));
    }

    fn replace_metadata(
        &mut self,
        span: &Range<usize>,
        target: &Target,
        headers: &FxHashMap<&[u8], &Header<'_>>,
    ) -> Result<(), Remark> {
        let (begin, end) = (&self.statements[span.start], &self.statements[span.end - 1]);
        let yaml = begin.range.start + METADATA_BEGIN.len()..end.range.start;
        let block = WrittenBlock::parse(&self.source.code, yaml, begin.is_template);
        let mut lines = self.convert(&block, begin.range.start, target, headers)?;
        let range = begin.range.start..end.range.start + METADATA_END.len();
        lines[0].source = Some(range.start);
        // The YAML starts at column 0, and so should the directives around it.
        let start = range.start - self.indent(range.start).len();
        self.replace(start..range.end, self.weave_yaml(&lines, &range, &block));
        Ok(())
    }

    /// The lines that replace the block at `offset`.
    fn convert(
        &mut self,
        block: &WrittenBlock<'_>,
        offset: usize,
        target: &Target,
        headers: &FxHashMap<&[u8], &Header<'_>>,
    ) -> Result<Vec<Line>, Remark> {
        let refuse = |message: String| Remark { offset, message };
        let v2 = block.document().ok_or_else(|| refuse("this metadata is not valid YAML as it is written".into()))?;
        let find = |name: &[u8]| headers.get(name).map(|header| &header.code);
        let mut converter = Converter::new(target, &find, true);
        converter.is_template = block.is_template;
        let v5 = converter.document(&v2).map_err(refuse)?;
        let kernels: Vec<_> = block.root().kernels().map_while(Origin::offset).collect();
        for (kernel, message) in converter.remarks {
            let offset = kernels.get(kernel).copied().unwrap_or(offset);
            self.upgrade.remarks.push(Remark { offset, message });
        }
        Ok(block_lines(&v5, block.root(), block.is_template))
    }

    /// V2 could run a kernel from its header alone; V5 finds kernels only through metadata.
    fn add_metadata(&mut self, headers: &[Header<'_>], target: &Target) -> Result<(), Remark> {
        if let Some(header) = headers.first().filter(|_| self.context.is_include()) {
            let message = "V5 needs a metadata entry for each kernel, and this include has none".into();
            self.upgrade.remarks.push(Remark { offset: header.range.start, message });
            return Ok(());
        }
        let (conditional, plain): (Vec<_>, Vec<_>) = headers.iter().partition(|header| header.is_conditional);
        for header in conditional {
            let block = self.block_for(&[header], target)?;
            self.replace(header.range.end..header.range.end, format!("\n{block}"));
        }
        if !plain.is_empty() {
            let block = self.block_for(&plain, target)?;
            let stop = self.statements.last().filter(|last| last.word == ".end");
            let end = stop.map_or(self.text.len(), |stop| stop.range.start);
            let line_end = if self.text[..end].ends_with(['\n', '\r']) { "" } else { "\n" };
            self.replace(end..end, format!("{line_end}\n{block}\n"));
        }
        Ok(())
    }

    fn block_for(&mut self, headers: &[&Header<'_>], target: &Target) -> Result<String, Remark> {
        let name = |header: &Header<'_>| Value::from(header.name.trim_matches('"'));
        let kernels = headers.iter().map(|header| Value::Map(vec![("Name".into(), name(header))]));
        let v2 = Value::Map(vec![("Kernels".into(), kernels.collect())]);
        let by_name = headers.iter().map(|header| (header.name.trim_matches('"').as_bytes(), &header.code));
        let by_name: FxHashMap<_, _> = by_name.collect();
        let find = |name: &[u8]| by_name.get(name).copied();
        let mut converter = Converter::new(target, &find, true);
        converter.is_template = true;
        let v5 = converter.document(&v2).map_err(|message| Remark { offset: 0, message })?;
        let remarks = converter.remarks.into_iter();
        let remarks = remarks.map(|(kernel, message)| Remark { offset: headers[kernel].range.start, message });
        self.upgrade.remarks.extend(remarks);
        Ok(weave(&block_lines(&v5, Origin::default(), true), self.text, &[]))
    }

    fn replace_version(&mut self) {
        let mut is_stated = false;
        for statement in self.statements {
            if [".hsa_code_object_version", ".amdhsa_code_object_version"].contains(&statement.word) {
                self.replace(statement.range.clone(), VERSION_DIRECTIVE.into());
                is_stated = true;
            }
        }
        if let Some(first) = self.statements.first().filter(|_| !is_stated && !self.context.is_include()) {
            let start = first.range.start - self.indent(first.range.start).len();
            let line = self.editor().replace_at(in_main(start..start), &format!("{VERSION_DIRECTIVE}\n"));
            self.upgrade.edits.insert(0, line);
        }
    }

    fn rename_symbols(&mut self) {
        self.upgrade.edits.sort_by_key(|edit| edit.at);
        let rewritten: Vec<_> = self.upgrade.edits.iter().map(|edit| edit.at.range()).collect();
        for (old, new) in SYMBOLS {
            for edit in &mut self.upgrade.edits {
                edit.text = edit.text.replace(old, new);
            }
            for (index, (offset, _)) in self.source.code.match_indices(old).enumerate() {
                let next = rewritten.partition_point(|range| range.end <= offset);
                if rewritten.get(next).is_none_or(|range| range.start > offset) {
                    self.replace(offset..offset + old.len(), new.into());
                }
                if index == 0 && old.starts_with(".kernel.") {
                    let message = format!("`{old}` becomes `{new}`, which is not reset for each kernel");
                    self.upgrade.remarks.push(Remark { offset, message });
                }
            }
        }
    }

    /// The statements from each `begin` through its `end`, as indices.
    fn spans(&self, begin: &str, end: &str) -> Result<Vec<Range<usize>>, Remark> {
        let (mut spans, mut open) = (Vec::new(), None);
        for (index, statement) in self.statements.iter().enumerate() {
            if statement.word == begin {
                open = open.or(Some(index));
            } else if statement.word == end {
                spans.extend(open.take().map(|start| start..index + 1));
            } else if open.is_some() && statement.word.starts_with('#') {
                let message = format!("a line of the preprocessor has no sure place in what replaces `{begin}`");
                return Err(Remark { offset: statement.range.start, message });
            }
        }
        match open.map(|index| self.statements[index].range.start) {
            Some(offset) => Err(Remark { offset, message: format!("`{begin}` has no `{end}`") }),
            None => Ok(spans),
        }
    }

    /// The symbols that these directives name, each with the offset of its first mention.
    fn names(&self, directives: &[&str]) -> FxHashMap<&'a str, usize> {
        let statements = self.statements.iter().rev().filter(|it| directives.contains(&it.word));
        statements.flat_map(|it| it.operands.split(',').map(|name| (name.trim(), it.range.start))).collect()
    }

    /// Whether a 256-byte alignment is among the directives just before a label.
    fn is_aligned(&self, label: usize) -> bool {
        let before = self.statements[..label].iter().rev();
        let mut directives = before.take_while(|it| !it.is_label && it.word.starts_with('.'));
        directives.any(|statement| {
            let amount = statement.operands.split(',').next().and_then(literal);
            match statement.word {
                ".p2align" | ".p2alignl" | ".p2alignw" => amount >= Some(8),
                ".align" | ".balign" => amount >= Some(256),
                _ => false,
            }
        })
    }

    /// The white space before `offset`, if nothing else precedes it on its line.
    fn indent(&self, offset: usize) -> &'a str {
        self.editor().indent_at(in_main(offset..offset)).unwrap_or_default()
    }

    fn weave(&self, lines: &[Line], replaced: &Range<usize>) -> String {
        weave(lines, self.text, self.comments_in(replaced))
    }

    fn weave_yaml(&self, lines: &[Line], replaced: &Range<usize>, block: &WrittenBlock<'_>) -> String {
        let mut comments = self.comments_in(replaced).to_vec();
        comments.extend(block.comments().map(|start| start..line_end(self.text, start)));
        comments.sort_by_key(|comment| comment.start);
        // A YAML comment takes the rest of its line, with any comment of the assembler's.
        comments.dedup_by(|later, earlier| later.start < earlier.end);
        weave(lines, self.text, &comments)
    }

    fn comments_in(&self, range: &Range<usize>) -> &[Range<usize>] {
        let comments = &self.source.comments;
        let first_from = |offset| comments.partition_point(|comment| comment.start < offset);
        comments.get(first_from(range.start)..first_from(range.end)).unwrap_or_default()
    }

    fn replace(&mut self, range: Range<usize>, text: String) {
        self.upgrade.edits.push(self.editor().replace_at(in_main(range), &text));
    }

    fn remove(&mut self, statement: &Item<'_>) {
        self.upgrade.edits.push(self.editor().remove_statement_at(in_main(statement.range.clone())));
    }

    fn editor(&self) -> Editor<'a> {
        Editor::new(self.context.model)
    }
}

pub(super) fn in_main(range: Range<usize>) -> Location {
    Location { file: FileId::MAIN, start: range.start, end: range.end }
}
