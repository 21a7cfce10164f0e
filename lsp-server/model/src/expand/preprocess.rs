//! The C preprocessor, for `.S` files: object-like macros, conditions and includes.
//!
//! The arms of an undecidable condition are all kept, between comment lines that mark them.

use std::ops::Range;

use amdhsa_schemas::Processor;
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::{self, ExpressionError, Scope};
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{MappedText, MappedTextBuilder, Span, UNKNOWN, line_end, next_line_start};
use rustc_hash::FxHashMap;

use super::conditions::Truth;
use super::reader::{Flow, Reader, Stop};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Marker {
    If(Option<bool>),
    Else(Truth),
    EndIf,
}

const MARKERS: [Marker; 8] = [
    Marker::If(None),
    Marker::If(Some(false)),
    Marker::If(Some(true)),
    Marker::Else(Truth::Undecidable(None)),
    Marker::Else(Truth::Undecidable(Some(false))),
    Marker::Else(Truth::Undecidable(Some(true))),
    Marker::Else(Truth::Known(true)),
    Marker::EndIf,
];

#[inline]
pub(super) fn marker_at(cursor: &Cursor<'_>) -> Option<Marker> {
    let number =
        cursor.rest().strip_prefix(b"#")?.strip_prefix(UNKNOWN.encode_utf8(&mut [0; 4]).as_bytes())?.first()?;
    MARKERS.get(usize::from(number.checked_sub(b'0')?)).copied()
}

#[derive(Clone, Debug)]
enum Definition {
    Text(String),
    Function,
    Undefined,
    /// An undecidable arm has changed it.
    Unknown,
}

#[derive(Default)]
struct Open {
    at: Span,
    is_reading: bool,
    is_settled: bool,
    /// The names that its arms have changed, once one of them was undecidable.
    changed: Option<Vec<String>>,
}

struct Preprocessor<'a, 'reader> {
    reader: &'a mut Reader<'reader>,
    definitions: Definitions,
    boundaries: Vec<usize>,
    open: Vec<Open>,
    out: MappedTextBuilder,
}

/// Every definition of each name, with the offset of the preprocessed text from which it holds.
#[derive(Debug, Default)]
struct Definitions {
    by_name: FxHashMap<String, Vec<(usize, Definition)>>,
    header_missing_at: Option<usize>,
}

impl Definitions {
    fn at(&self, name: &str, offset: usize) -> Option<&Definition> {
        let history = self.by_name.get(name)?;
        let (_, definition) = history.get(history.partition_point(|(from, _)| *from <= offset).checked_sub(1)?)?;
        Some(definition)
    }

    fn set(&mut self, name: String, offset: usize, definition: Definition) {
        self.by_name.entry(name).or_default().push((offset, definition));
    }
}

/// What the assembler is given to read.
#[derive(Debug, Default)]
#[allow(dead_code)]
pub(crate) struct Preprocessed {
    pub text: MappedText,
    /// The offsets in `text` at which a directive stood or the file changed, in ascending order.
    pub boundaries: Vec<usize>,
    definitions: Definitions,
}

#[allow(dead_code)]
impl Preprocessed {
    /// Preprocesses whole written lines with the definitions that held at `offset` of the text. `None` if they
    /// hold a directive, or leave a comment, a continued line or a macro call open.
    pub fn again(&self, offset: usize, lines: &MappedText) -> Option<MappedText> {
        let (text, mut out, mut at) = (lines.text.as_str(), MappedTextBuilder::default(), 0);
        let mut expander = Expander { definitions: &self.definitions, offset, spent: 0 };
        while at < text.len() {
            let tokens: Vec<_> = tokens(text, at).collect();
            let end = tokens.last().map_or(at, |(_, range)| range.end);
            let written = text.get(at..end)?;
            let is_call_open = written.matches('(').count() != written.matches(')').count();
            if end == text.len() || is_call_open || written.contains('#') {
                return None;
            }
            expander.line(lines, &tokens, &mut out).ok()?;
            at = next_line_start(text, end);
            out.copy(lines, end..at);
        }
        Some(out.finish())
    }
}

pub(super) fn run(reader: &mut Reader<'_>, main: &MappedText) -> Preprocessed {
    let processor =
        reader.out.symbols.target.processor.map(|processor| format!("__{}__", processor.name.replace('-', "_")));
    let predefined = ["__ASSEMBLER__", "__AMDGCN__", "__AMDGPU__"].map(String::from).into_iter().chain(processor);
    let given = predefined.map(|name| (name, "1".to_owned())).chain(reader.options.defines.iter().cloned());
    let mut definitions = Definitions::default();
    for (name, text) in given {
        definitions.set(name, 0, Definition::Text(text));
    }
    let mut preprocessor = Preprocessor {
        reader,
        definitions,
        boundaries: Vec::new(),
        open: Vec::new(),
        out: MappedTextBuilder::default(),
    };
    if preprocessor.file(main).is_err() {
        return Preprocessed::default();
    }
    if let Some(open) = preprocessor.open.last() {
        let message = "the C preprocessor takes this for a condition, and finds no `#endif`";
        preprocessor.reader.report.add(FaultKind::Statement, open.at, message);
        preprocessor.reader.out.is_incomplete = true;
        return Preprocessed::default();
    }
    let Preprocessor { out, mut boundaries, definitions, .. } = preprocessor;
    boundaries.dedup();
    Preprocessed { text: out.finish(), boundaries, definitions }
}

impl Preprocessor<'_, '_> {
    fn file(&mut self, source: &MappedText) -> Flow {
        let text = source.text.as_str();
        let mut at = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        while at < text.len() {
            let tokens: Vec<_> = tokens(text, at).collect();
            let (end, size) = (tokens.last().map_or(at, |(_, range)| range.end), self.out.weight());
            let offset = self.out.text().len();
            self.boundaries.push(offset);
            if self.directive(source, &tokens)? {
                self.boundaries.push(self.out.text().len());
            } else if self.boundaries.pop().is_some() && self.is_reading() {
                self.expanding(source.span(at..end), |expander, out| expander.line(source, &tokens, out))?;
                self.out.copy(source, end..next_line_start(text, end));
            }
            self.reader.charge((self.out.weight() - size).saturating_sub(end - at), source.span(at..end))?;
            at = next_line_start(text, end);
        }
        Ok(())
    }

    fn is_reading(&self) -> bool {
        self.open.last().is_none_or(|open| open.is_reading)
    }

    /// Runs `work` with the definitions that hold now, and accounts for what it spends.
    fn expanding(
        &mut self,
        at: Span,
        work: impl FnOnce(&mut Expander<'_>, &mut MappedTextBuilder) -> Result<(), Excess>,
    ) -> Flow {
        let mut expander = Expander { definitions: &self.definitions, offset: self.out.text().len(), spent: 0 };
        let result = work(&mut expander, &mut self.out);
        self.reader.charge(expander.spent, at)?;
        result.map_err(|_| self.reader.limit(at, format!("macros nest deeper than the limit of {}", limits::NESTING)))
    }

    /// Returns whether the line is a directive. Any other line that starts with `#` is the assembler's.
    fn directive(&mut self, source: &MappedText, tokens: &[(Token, Range<usize>)]) -> Result<bool, Stop> {
        let text = |(token, range): &(Token, Range<usize>)| {
            if *token == Token::Gap { " " } else { source.text.get(range.clone()).unwrap_or_default() }
        };
        let mut words = tokens.iter().filter(|(token, _)| *token != Token::Gap);
        let (Some(hash), Some(name)) = (words.next().filter(|hash| text(hash) == "#"), words.next()) else {
            return Ok(false);
        };
        let (at, operands) =
            (source.span(hash.1.start..name.1.end), words.next().map_or(name.1.end, |first| first.1.start));
        let rest: String = tokens.iter().filter(|(_, range)| range.start >= operands).map(text).collect();
        let (subject, after) =
            rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len()));
        match text(name) {
            "if" | "ifdef" | "ifndef" => {
                self.open.push(Open { at, is_settled: !self.is_reading(), ..Open::default() });
                if self.open.len() > limits::CONDITION_DEPTH {
                    return Err(self
                        .reader
                        .limit(at, format!("conditions nest deeper than the limit of {}", limits::CONDITION_DEPTH)));
                }
                match text(name) {
                    "if" => self.next_arm(&rest, at)?,
                    "ifdef" => self.next_arm(&format!("defined {subject}"), at)?,
                    _ if !self.definitions.by_name.contains_key(subject)
                        && sets_default(subject, &source.text, operands) =>
                    {
                        self.next_arm("1", at)?
                    }
                    _ => self.next_arm(&format!("!defined {subject}"), at)?,
                }
            }
            "elif" => self.next_arm(&rest, at)?,
            "else" => self.next_arm("1", at)?,
            "endif" => {
                self.next_arm("0", at)?;
                if self.open.pop().is_some_and(|open| open.changed.is_some()) {
                    self.mark(Marker::EndIf, at);
                }
            }
            _ if !self.is_reading() => {}
            "define" if after.starts_with('(') => self.define(subject, Definition::Function),
            "define" => self.define(subject, Definition::Text(after.trim().to_owned())),
            "undef" => self.define(subject, Definition::Undefined),
            "include" => {
                let name = rest.trim().strip_prefix(['"', '<']).and_then(|name| name.strip_suffix(['"', '>']));
                let at = name.map_or(at, |name| source.span(operands + 1..operands + 1 + name.len()));
                if let Some(header) = self.reader.enter_include(name.unwrap_or(&UNKNOWN.to_string()), at)? {
                    self.file(&header)?;
                    self.reader.includes.depth -= 1;
                    if !self.out.text().is_empty() && !self.out.text().ends_with('\n') {
                        self.out.substitute("\n", at, None);
                    }
                } else {
                    self.definitions.header_missing_at.get_or_insert(self.out.text().len());
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn define(&mut self, name: &str, definition: Definition) {
        self.definitions.set(name.to_owned(), self.out.text().len(), definition);
        if let Some(changed) = self.open.iter_mut().rev().find_map(|open| open.changed.as_mut()) {
            changed.push(name.to_owned());
        }
    }

    fn next_arm(&mut self, condition: &str, at: Span) -> Flow {
        let Some(open) = self.open.last_mut() else {
            self.reader.report.add(
                FaultKind::Statement,
                at,
                "the C preprocessor takes this for a directive, and finds no `#if` before it",
            );
            return Ok(());
        };
        let (is_settled, was_undecided) = (open.is_settled, open.changed.is_some());
        for name in open.changed.as_mut().map(std::mem::take).unwrap_or_default() {
            self.definitions.set(name, self.out.text().len(), Definition::Unknown);
        }
        let truth = if is_settled { Truth::Known(false) } else { self.truth(condition, at)? };
        let Some(open) = self.open.last_mut() else { return Ok(()) };
        (open.is_reading, open.is_settled) = (truth != Truth::Known(false), is_settled || truth == Truth::Known(true));
        match truth {
            Truth::Undecidable(default) if !was_undecided => {
                open.changed = Some(Vec::new());
                self.mark(Marker::If(default), at);
            }
            _ if was_undecided && open.is_reading => self.mark(Marker::Else(truth), at),
            _ => {}
        }
        Ok(())
    }

    fn mark(&mut self, marker: Marker, at: Span) {
        let number = MARKERS.iter().position(|known| *known == marker).unwrap_or_default();
        self.out.substitute(&format!("#{UNKNOWN}{number}\n"), at, None);
    }

    fn truth(&mut self, condition: &str, at: Span) -> Result<Truth, Stop> {
        let (mut tested, mut expanded, mut after_defined) = (String::new(), String::new(), false);
        for (token, range) in tokens(condition, 0) {
            match condition.get(range).unwrap_or_default() {
                "defined" => after_defined = true,
                name if token == Token::Name && std::mem::take(&mut after_defined) => {
                    match self.definitions.at(name, usize::MAX) {
                        None => tested.push_str("undefined_"),
                        Some(Definition::Unknown) => tested.push(UNKNOWN),
                        Some(definition) => {
                            tested.push(if matches!(definition, Definition::Undefined) { '0' } else { '1' })
                        }
                    }
                }
                other => tested.push_str(other),
            }
        }
        self.expanding(at, |expander, _| expander.expand(&tested, &mut Vec::new(), &mut expanded))?;
        let holds = |undefined: Term| {
            let mut cursor = Cursor::new(&expanded, 0);
            let value = expression::parse(&mut cursor, &Undefined(undefined))?.known();
            cursor.skip_blanks();
            Ok(value.filter(|_| cursor.at_statement_end()).map(|value| value != 0))
        };
        match (holds(Term::Unknown), holds(Term::Known(0))) {
            (Err(ExpressionError::TooDeep(_)), _) => Err(self.reader.limit(at, expression::too_deep())),
            (Ok(Some(holds)), _) => Ok(Truth::Known(holds)),
            (_, default) => Ok(Truth::Undecidable(default.ok().flatten())),
        }
    }
}

/// Replaces macros by the definitions that hold at one offset of the preprocessed text.
struct Expander<'a> {
    definitions: &'a Definitions,
    offset: usize,
    spent: usize,
}

/// Macros nest too deep, or make too much text.
struct Excess;

impl Expander<'_> {
    /// As clang prints a line: indented with spaces, and with one space for any other gap.
    fn line(
        &mut self,
        source: &MappedText,
        tokens: &[(Token, Range<usize>)],
        out: &mut MappedTextBuilder,
    ) -> Result<(), Excess> {
        let mut skip_to = 0;
        for (index, (token, range)) in tokens.iter().enumerate() {
            let (text, span) = (source.text.get(range.clone()).unwrap_or_default(), || source.span(range.clone()));
            match token {
                _ if index < skip_to => {}
                Token::Gap if index + 1 == tokens.len() || text.starts_with('\\') && text.trim().len() == 1 => {}
                Token::Gap if text == " " || (index == 0 && text.bytes().all(|byte| byte == b' ')) => {
                    out.copy(source, range.clone())
                }
                Token::Gap => {
                    let width = if index == 0 { text.rsplit(['\n', '\r']).next().map_or(0, str::len) } else { 1 };
                    out.substitute(&" ".repeat(width), span(), None);
                }
                Token::Name if self.is_replaced(text) => {
                    let mut expanded = String::new();
                    self.expand(text, &mut Vec::new(), &mut expanded)?;
                    if expanded.ends_with(UNKNOWN) {
                        skip_to = index + 1 + call_length(&source.text, tokens.get(index + 1..).unwrap_or_default());
                    }
                    out.substitute(&expanded, span(), None);
                }
                _ => out.copy(source, range.clone()),
            }
        }
        Ok(())
    }

    /// After a header is found missing, any name in capitals may be one of its macros.
    fn is_replaced(&self, name: &str) -> bool {
        match self.definitions.at(name, self.offset) {
            Some(definition) => !matches!(definition, Definition::Undefined),
            None => {
                self.definitions.header_missing_at.is_some_and(|at| at <= self.offset)
                    && name.len() > 1
                    && !name.contains(char::is_lowercase)
            }
        }
    }

    fn expand(&mut self, text: &str, active: &mut Vec<String>, out: &mut String) -> Result<(), Excess> {
        self.spent += text.len() + 64;
        if active.len() > limits::NESTING || self.spent > limits::EXPANSION_BYTES {
            return Err(Excess);
        }
        let tokens: Vec<_> = tokens(text, 0).collect();
        let mut rest = tokens.as_slice();
        while let Some(((token, range), later)) = rest.split_first() {
            let word = text.get(range.clone()).unwrap_or_default();
            rest = later;
            match self.definitions.at(word, self.offset).cloned() {
                _ if *token != Token::Name || !self.is_replaced(word) || active.iter().any(|name| name == word) => {
                    out.push_str(word)
                }
                Some(Definition::Text(body)) => {
                    active.push(word.to_owned());
                    self.expand(&body, active, out)?;
                    active.pop();
                }
                _ => {
                    rest = rest.get(call_length(text, rest)..).unwrap_or_default();
                    out.push(UNKNOWN);
                }
            }
        }
        Ok(())
    }
}

/// The value of a name that is no macro.
struct Undefined(Term);

impl Scope for Undefined {
    fn value(&self, _: &str) -> Term {
        self.0.clone()
    }

    fn processor(&self) -> Option<&'static Processor> {
        None
    }

    fn llvm(&self) -> u8 {
        amdhsa_schemas::NEWEST_LLVM
    }

    fn is_preprocessor(&self) -> bool {
        true
    }
}

/// Whether one of the next few lines defines `name`, as a default or an include guard does.
fn sets_default(name: &str, text: &str, at: usize) -> bool {
    let mut directives = amdhsa_syntax::text::lines_from(text, at)
        .skip(1)
        .take(8)
        .filter_map(|line| line.text.trim_start().strip_prefix('#'));
    directives.next().is_some_and(|line| line.split_whitespace().take(2).eq(["define", name]))
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Token {
    /// Spaces, comments and joined lines.
    Gap,
    Name,
    Other,
}

/// The tokens of the logical line that starts at `at`.
fn tokens(text: &str, mut at: usize) -> impl Iterator<Item = (Token, Range<usize>)> {
    let is_name_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    std::iter::from_fn(move || {
        let (start, mut cursor) = (at, Cursor::new(text, at));
        loop {
            cursor.skip_blanks();
            match cursor.rest() {
                [b'\\', b'\n' | b'\r', ..] => cursor.next_line(),
                [b'/', b'/', ..] => cursor.at = line_end(text, cursor.at),
                _ => break,
            }
        }
        let (token, length) = match cursor.rest() {
            _ if cursor.at > start => (Token::Gap, 0),
            [] | [b'\n' | b'\r', ..] => return None,
            rest @ [first, ..] if is_name_byte(&first) => (
                if first.is_ascii_digit() { Token::Other } else { Token::Name },
                rest.iter().take_while(is_name_byte).count(),
            ),
            [quote @ (b'"' | b'\''), rest @ ..] => {
                let end = rest.iter().position(|byte| [*quote, b'\n', b'\r'].contains(byte));
                (Token::Other, 1 + end.filter(|end| rest.get(*end) == Some(quote)).map_or(0, |end| end + 1))
            }
            _ => (Token::Other, 1),
        };
        at = text.ceil_char_boundary(cursor.at + length);
        Some((token, start..at))
    })
    .take(limits::DEFINITIONS)
}

/// How many of `tokens` make up the arguments of a call, parentheses included.
fn call_length(text: &str, tokens: &[(Token, Range<usize>)]) -> usize {
    let mut depth = 0usize;
    for (index, (token, range)) in tokens.iter().enumerate() {
        match text.get(range.clone()) {
            Some("(") => depth += 1,
            Some(")") if depth == 1 => return index + 1,
            _ if depth == 0 && *token != Token::Gap => return 0,
            Some(")") => depth -= 1,
            _ => {}
        }
    }
    if depth > 0 { tokens.len() } else { 0 }
}
