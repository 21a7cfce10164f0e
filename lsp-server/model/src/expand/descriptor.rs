//! Reads the body of `.amdhsa_kernel` and of `.amd_kernel_code_t`. Rules judge the directives and values.

use std::sync::Arc;

use amdhsa_schemas::generic::{Action, action_of};
use amdhsa_schemas::top_level_directive;
use amdhsa_syntax::asm::{Cursor, Term, expression};
use amdhsa_syntax::fault::{Fault, FaultKind, Faults, TextEdit};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{MappedText, Span, UNKNOWN, has_unknown, line_around};
use amdhsa_syntax::words::quoted;

use super::block::HASH_COMMENT;
use super::code::{Content, Run};
use super::names::{Names, Reads};
use super::passage::Redo;
use super::preprocess::{Marker, marker_at};
use super::reader::{OpenStatement, Progress, Reader, Stop};
use super::symbols::{Attribute, State};
use super::{Assembly, SymbolKind};
use crate::{Descriptor, Setting};

const END: &str = ".end_amdhsa_kernel";

/// A setting that waits for a later symbol.
#[derive(Clone, Debug)]
pub(super) struct Deferred {
    /// Which of the passage's descriptors, and which of its settings.
    descriptor: usize,
    setting: usize,
    value: Term,
}

/// The settings of one passage that wait, and the names that their values have come to depend on.
#[derive(Clone, Debug)]
pub(super) struct Waiting {
    settings: Arc<[Deferred]>,
    reads: Names,
}

impl Reader<'_> {
    pub(super) fn descriptor(&mut self, statement: &mut OpenStatement<'_>) -> Progress {
        let (source, range) = (statement.source, statement.cursor.name());
        let (name, name_span) = (statement.cursor.slice(&range), source.span(range.clone()));
        if name.is_empty() {
            self.report.add(FaultKind::Statement, statement.span(), "`.amdhsa_kernel` needs the kernel's name");
        }
        let first_line = line_around(&source.text, statement.cursor.at);
        let is_header_alone = { statement.cursor }.rest_of_statement().is_empty();
        if !is_header_alone || statement.start > first_line.start + first_line.indent() {
            // Each descriptor on a line costs a look at all of it.
            self.charge(first_line.text.len(), name_span).map_err(|_| Stop::End)?;
        }
        let extent = extent(&mut { statement.cursor });
        let cursor =
            Cursor::new(source.text.get(..extent.unwrap_or_else(|stop| stop)).unwrap_or_default(), statement.cursor.at);
        self.count_registers_for(cursor.text.get(cursor.at..).unwrap_or_default());
        let mut faults = std::mem::take(&mut self.report);
        let body = BodyReader::read(source, cursor, self, &mut faults);
        self.report = faults;

        let end = extent.ok().map(|start| start..start + END.len());
        statement.cursor.at = end.as_ref().map_or(cursor.text.len(), |end| end.end);
        let name = if name.is_empty() { &UNKNOWN.to_string() } else { name };
        let mut descriptor =
            Descriptor::new(name, name_span, source.span(statement.start..statement.cursor.at), body.settings);
        (descriptor.condition, descriptor.is_damaged) = (self.conditions.current.clone(), body.is_damaged);
        if let Some(end) = end {
            descriptor.end = Some(source.span(end));
            self.after_end_directive(statement);
        } else {
            let at = source.span(statement.cursor.at - 1..statement.cursor.at).end_point();
            let fix = cursor.text.ends_with('\n').then(|| TextEdit::replace(at, format!("{END}{}", first_line.ending)));
            self.report
                .add(FaultKind::BlockStructure, statement.span(), format!("this descriptor has no `{END}`"))
                .fix(format!("Add `{END}`"), fix);
            (self.has_stray_directives, self.out.needs_whole_pass) = (true, true);
        }
        if self.can_define(name) {
            // The assembler copies the kernel's binding as it stands now.
            let exported = !self.symbol(name).is_local();
            self.describe(name, Attribute::Function);
            let symbol = format!("{name}.kd");
            self.define(&symbol, name_span, SymbolKind::Descriptor, State::of(Term::Unknown));
            self.describe(&symbol, Attribute::Exported(exported));
        }
        let index = self.passage.descriptors.len();
        let deferred = body.deferred.into_iter().map(|(setting, value)| Deferred { descriptor: index, setting, value });
        self.passage.deferred.extend(deferred);
        let weight = descriptor.settings.len() * size_of::<Setting>();
        self.passage.descriptors.push(descriptor);
        if statement.span().is_expanded() { self.charge(weight, name_span) } else { Ok(()) }
    }

    /// The passages from that label on can then no longer be read alone.
    fn last_label(&mut self) -> Option<(Arc<str>, Span)> {
        let label = |runs: &[Run]| {
            runs.iter()
                .rev()
                .find_map(|run| if let Content::Label { symbol, at } = run.content { Some((symbol, at)) } else { None })
        };
        let mut found = label(&self.passage.code);
        for index in (0..self.passage.now.passage as usize).rev() {
            if found.is_some() || self.step().is_err() {
                break;
            }
            found = label(&self.out.passages[index].code);
            self.out.passages[index].redo = Redo::Never;
        }
        found.map(|(symbol, at)| (self.out.symbols.by_id(symbol).name.clone(), at))
    }

    pub(super) fn kernel_code(&mut self, end_directive: &str, statement: &mut OpenStatement<'_>) {
        let (source, mut settings) = (statement.source, Vec::new());
        let (mut cursor, mut is_full) = (statement.cursor, false);
        let end = loop {
            cursor.next_statement();
            self.count_registers_in(cursor);
            let word = cursor.first_word();
            let name_span = source.span(cursor.at - word.len()..cursor.at);
            if word == end_directive {
                statement.cursor = cursor;
                break Some(name_span);
            } else if cursor.byte().is_none() || starts_other_part(word) {
                self.report.add(
                    FaultKind::BlockStructure,
                    statement.span(),
                    format!("this block has no `{end_directive}`"),
                );
                break None;
            } else if settings.len() >= limits::SETTINGS {
                if cursor.eat(b'=') && !std::mem::replace(&mut is_full, true) {
                    self.report.add(FaultKind::Limit, name_span, too_many_settings());
                }
            } else if cursor.eat(b'=') {
                cursor.skip_blanks();
                let (start, value) = (cursor.at, expression::known(&mut cursor, &self.scope()));
                settings.push(Setting::new(word, name_span, value, source.blame(start..cursor.at)));
            }
        };
        let (name, name_span) = self.last_label().unwrap_or_else(|| (UNKNOWN.to_string().into(), statement.span()));
        let header = Descriptor::new(&name, name_span, source.span(statement.start..statement.cursor.at), settings);
        self.out.needs_whole_pass |= end.is_none();
        self.add_code(Content::Unknown(statement.span()));
        Arc::make_mut(&mut self.out.kernel_codes).push(Descriptor {
            end,
            condition: self.conditions.current.clone(),
            ..header
        });
    }
}

impl Assembly {
    pub(super) fn store_deferred(&mut self, passage: usize, settings: Vec<Deferred>) {
        if !settings.is_empty() {
            Arc::make_mut(&mut self.waiting)
                .insert(passage, Waiting { settings: settings.into(), reads: Names::default() });
        } else if self.waiting.contains_key(&passage) {
            Arc::make_mut(&mut self.waiting).remove(&passage);
        }
    }

    pub(super) fn settle_all(&mut self) {
        for passage in self.waiting.keys().copied().collect::<Vec<_>>() {
            self.settle(passage);
        }
    }

    /// Settles the passages that were read again or depend on `names`, and returns their descriptors.
    pub(super) fn settle_again(&mut self, passages: &[usize], names: &Names) -> Vec<usize> {
        let mut due: Vec<_> = passages.iter().copied().filter(|passage| self.waiting.contains_key(passage)).collect();
        if !names.is_empty() {
            due.extend(
                self.waiting.iter().filter(|(_, waiting)| waiting.reads.meets(names)).map(|(passage, _)| *passage),
            );
        }
        for passage in &due {
            self.settle(*passage);
        }
        due.into_iter().flat_map(|passage| self.passages[passage].descriptors.clone()).collect()
    }

    /// Gives the waiting settings of a passage the values that their symbols went on to get.
    fn settle(&mut self, passage: usize) -> Option<()> {
        let end = self.final_time();
        let (waiting, reads) = (Arc::make_mut(&mut self.waiting).get_mut(&passage)?, Reads::default());
        let scope = self.symbols.at(end).noting(&reads);
        let descriptors = Arc::make_mut(&mut self.descriptors).get_mut(self.passages[passage].descriptors.clone())?;
        for deferred in waiting.settings.iter() {
            let descriptor = descriptors.get_mut(deferred.descriptor)?;
            let is_sure = descriptor.condition.is_certain() && !self.is_incomplete && !self.takes_defsyms;
            let setting = Arc::make_mut(&mut descriptor.settings).get_mut(deferred.setting)?;
            (setting.value, setting.deferred, setting.undefined) = match scope.resolve(&deferred.value) {
                Term::Missing(name) => (None, false, is_sure.then_some(name)),
                value => (value.known(), value.known().is_some() || is_sure, None),
            };
        }
        waiting.reads = reads.take();
        Some(())
    }
}

/// Whether a statement that starts with `word` is surely outside the block above it.
pub(super) fn starts_other_part(word: &str) -> bool {
    matches!(action_of(word), Action::StandardSection | Action::Section | Action::Export | Action::Data)
        || top_level_directive(word).is_some()
}

fn too_many_settings() -> String {
    format!("this block passes the limit of {} settings, so those from here on are not checked", limits::SETTINGS)
}

/// Where the end directive starts or, if another block or the end of the text comes first, where the
/// descriptor's own directives end. The cursor is left where the search stopped.
fn extent(cursor: &mut Cursor<'_>) -> Result<usize, usize> {
    let mut last = None;
    while cursor.byte().is_some() {
        let word = cursor.first_word();
        if word == END {
            return Ok(cursor.at - word.len());
        } else if word.starts_with('.') && top_level_directive(word).is_some() {
            break;
        }
        let rest = cursor.rest_of_statement();
        if let Some(before) = cursor.slice(&rest).strip_suffix(END) {
            return Ok(rest.start + before.len());
        }
        cursor.next_line();
        if word.starts_with(".amdhsa_") || last.is_none() {
            last = Some(cursor.at);
        }
    }
    Err(last.unwrap_or(cursor.at))
}

#[derive(Default)]
struct Body {
    settings: Vec<Setting>,
    deferred: Vec<(usize, Term)>,
    is_damaged: bool,
}

struct BodyReader<'a> {
    source: &'a MappedText,
    cursor: Cursor<'a>,
    outer: &'a Reader<'a>,
    report: &'a mut Faults,
    body: Body,
    has_reported_statement: bool,
}

impl<'a> BodyReader<'a> {
    fn read(source: &'a MappedText, cursor: Cursor<'a>, outer: &'a Reader<'a>, report: &'a mut Faults) -> Body {
        let mut reader =
            BodyReader { source, cursor, outer, report, body: Body::default(), has_reported_statement: false };
        let mut undecided = 0usize;
        while reader.cursor.byte().is_some() {
            reader.cursor.skip_blanks();
            match marker_at(&reader.cursor) {
                Some(Marker::If(_)) => (undecided, reader.body.is_damaged) = (undecided + 1, true),
                Some(Marker::EndIf) => undecided = undecided.saturating_sub(1),
                _ => {}
            }
            if reader.cursor.byte() != Some(b'#') {
                while !reader.cursor.at_statement_end() && reader.pair(undecided == 0).is_some() {
                    reader.cursor.skip_blanks();
                }
                reader.cursor.rest_of_statement();
            }
            reader.cursor.next_line();
        }
        reader.body
    }

    /// Reads a directive and its value. After `None`, the rest of the line is passed over.
    fn pair(&mut self, is_certain: bool) -> Option<()> {
        let start = self.cursor.at;
        let name = self.cursor.word();
        self.cursor.skip_blanks();
        if !name.contains("amdhsa_") && !self.is_misspelt_directive(name) {
            return self.stray(start, name);
        }
        let name_span = self.source.span(start..start + name.len());
        if self.body.settings.len() == limits::SETTINGS {
            self.report.add(FaultKind::Limit, name_span, too_many_settings());
            self.cursor.at = self.cursor.text.len();
        }
        if has_unknown(name) || self.body.settings.len() == limits::SETTINGS {
            self.body.is_damaged = true;
            return None;
        }
        if let Some(mark @ (b':' | b'=' | b',')) = self.cursor.byte() {
            let (at, gap) = (self.cursor.at, start + name.len());
            self.cursor.at += 1;
            self.cursor.skip_spaces();
            let fix = [TextEdit::replace(self.source.span(gap..self.cursor.at), " ")];
            let message = format!("the value follows its directive with no `{}`", char::from(mark));
            self.fault(at..at + 1, message).safe_fix(format!("Remove the `{}`", char::from(mark)), fix);
        }
        let value_start = self.cursor.at;
        let parsed = if self.cursor.at_statement_end() {
            None
        } else {
            Some(expression::parse(&mut self.cursor, &self.outer.scope()))
        };
        let mut setting = Setting::new(name, name_span, None, self.source.blame(value_start..self.cursor.at));
        match &parsed {
            Some(Ok(term)) if is_certain && term.is_deferred() => {
                self.body.deferred.push((self.body.settings.len(), term.clone()))
            }
            // The bits of a float are never what was meant, so a rule of its own speaks for it.
            Some(Ok(Term::Known(1..))) if expression::is_float(self.cursor.since(value_start)) => {}
            Some(Ok(term)) => setting.value = term.known().filter(|_| is_certain),
            // The rule for unknown directives speaks for a line that is still being typed.
            _ if setting.directive().is_none() => {}
            Some(Err(error)) => error.report(self.source, self.report),
            None => {
                let at = self.source.blame_blank(start + name.len()..value_start).unwrap_or(name_span);
                self.report.add(FaultKind::Statement, at, format!("{} needs a value", quoted(name)));
            }
        }
        self.body.settings.push(setting);
        parsed?.ok().map(drop)
    }

    fn is_misspelt_directive(&self, word: &str) -> bool {
        let lower_case = word.to_ascii_lowercase();
        (lower_case.starts_with(".a") && lower_case.contains('_')) && !self.outer.is_macro(word)
    }

    fn stray(&mut self, start: usize, word: &str) -> Option<()> {
        if word.is_empty() && self.cursor.byte() == Some(b'#') {
            let fix = [TextEdit::replace(self.source.span(start..start + 1), ";")];
            self.fault(start..start + 1, HASH_COMMENT.into()).safe_fix("Start the comment with `;`", fix);
            self.cursor.at = line_around(self.cursor.text, start).end();
            return None;
        }
        self.body.is_damaged = true;
        let end = if word.is_empty() { self.cursor.text.ceil_char_boundary(start + 1) } else { start + word.len() };
        let is_statement = word.starts_with('.') || self.cursor.at_assignment() || self.outer.is_macro(word);
        if has_unknown(word) || (is_statement && std::mem::replace(&mut self.has_reported_statement, true)) {
            return None;
        }
        let found = quoted(self.cursor.slice(&(start..end)));
        let message = match is_statement {
            true => format!(
                "the assembler does not act on {found} inside a descriptor; work the value out above it, in a symbol"
            ),
            false => format!("expected an `.amdhsa_` directive or `{END}`, found {found}"),
        };
        self.fault(start..end, message);
        None
    }

    fn fault(&mut self, range: std::ops::Range<usize>, message: String) -> &mut Fault {
        self.report.add(FaultKind::Statement, self.source.blame(range), message)
    }
}
