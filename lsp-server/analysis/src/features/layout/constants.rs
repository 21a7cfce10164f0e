//! Gives offsets their new values where they are written: in a number, or in the `.set` constant behind it.
//!
//! A constant changes only if nothing uses it but this kernel's offsets and other such constants.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::asm::{Role, Statements, is_word_byte};
use crate::diagnostic::quoted;
use crate::features::context::whole_files;
use crate::features::kernels;
use crate::model::expand::SymbolKind;
use crate::text::Span;
use crate::yaml::scalar::integer;
use crate::{FileId, Language, Location, Model, TextEdit, limits};

/// An expression that holds an offset into the kernarg segment.
pub(super) struct Operand {
    /// What to call it in a note.
    pub subject: &'static str,
    pub statement: Span,
    /// Empty where a load has no offset yet.
    pub span: Span,
    /// Whether this is the only thing that its text stands for.
    pub is_own: bool,
    pub old: i128,
    /// `None` if no value would be right.
    pub new: Option<i128>,
    /// The byte that 0 means, and the bytes in one step.
    pub origin: i128,
    pub unit: i128,
}

#[derive(Default)]
struct Variable<'a> {
    /// The expression of each statement that sets it.
    definitions: Vec<(Location, &'a str)>,
    /// Each with the variable that its statement sets.
    uses: Vec<(Location, Option<&'a str>)>,
}

struct Constants<'a> {
    model: &'a Model,
    variables: BTreeMap<&'a str, Variable<'a>>,
    /// The operands that can be rewritten, in order.
    own: Vec<Location>,
    new_values: BTreeMap<&'a str, i128>,
    /// The constants that should change but may not, each with a place that stands in the way.
    held: BTreeMap<&'a str, Location>,
}

/// `shift_at` tells how far the thing moves that started at a byte. Returns the edits, and the operands left wrong.
pub(super) fn rewrite<'o>(
    model: &Model,
    operands: &'o [Operand],
    shift_at: &dyn Fn(i128) -> Option<i128>,
) -> (Vec<TextEdit>, Vec<(&'o Operand, String)>) {
    let text_of = |operand: &Operand| model.sources().text(operand.span);
    let is_own = |operand: &&Operand| {
        operand.is_own && !operand.span.substituted && model.locate(operand.span).file == FileId::MAIN
    };
    let mut own: Vec<_> = operands.iter().filter(is_own).map(|operand| model.locate(operand.span)).collect();
    own.sort();
    let is_symbolic = operands.iter().any(|operand| base_of(text_of(operand)).is_some());
    let variables = if is_symbolic { variables(model) } else { BTreeMap::new() };
    let mut constants = Constants { model, variables, own, new_values: BTreeMap::new(), held: BTreeMap::new() };
    let wishes = constants.wishes(operands, shift_at);
    let (mut edits, mut failures) = (constants.grant(&wishes), Vec::new());

    for (operand, new) in operands.iter().filter_map(|operand| Some((operand, operand.new?))) {
        let (at, text) = (model.locate(operand.span), text_of(operand));
        let time = kernels::outside_macros(model, operand.statement).start;
        let held = base_of(text).and_then(|base| constants.held.get_key_value(base)).filter(|_| new != operand.old);
        let mended = match text {
            _ if !is_own(&operand) => (new == operand.old).then_some(None),
            _ if held.is_some() || new < 0 => None,
            "" => Some((new != 0).then(|| TextEdit { at, text: format!(", {new}") })),
            _ => constants.mend((at, text), time, new),
        };
        let cause = held
            .map(|(name, at)| format!(", but {} is also needed on {}", quoted(name), kernels::line_name(model, *at)));
        let cause =
            || cause.unwrap_or(if is_own(&operand) { "" } else { ", but a macro or an include writes it" }.to_owned());
        match mended {
            Some(edit) => edits.extend(edit),
            None => failures.push((operand, format!("{} needs the value {new}{}", operand.subject, cause()))),
        }
    }
    (edits, failures)
}

impl<'a> Constants<'a> {
    /// The new value of each constant that stands for an argument's offset.
    fn wishes(&self, operands: &[Operand], shift_at: &dyn Fn(i128) -> Option<i128>) -> BTreeMap<&'a str, i128> {
        let mut wishes = BTreeMap::new();
        for operand in operands {
            let time = kernels::outside_macros(self.model, operand.statement).start;
            let first = base_of(self.model.sources().text(operand.span));
            let chain = std::iter::successors(first, |name| base_of(self.definition(name)?.1)).take(limits::NESTING);
            for name in chain {
                let old = self.model.evaluate(name, crate::Position::in_main(time)).map(i128::from);
                let new = old.and_then(|old| Some(old + shift_at(operand.origin + old * operand.unit)? / operand.unit));
                if let Some(new) = new {
                    wishes.entry(name).or_insert(new);
                }
            }
        }
        if operands.iter().all(|operand| operand.origin == 0 && operand.unit == 1) {
            self.add_rest_of_table(&mut wishes, shift_at);
        }
        wishes
    }

    /// Offsets are often listed whole, though a wide load uses only the first of several. Such a table is
    /// a run of rising constants with one prefix.
    fn add_rest_of_table(&self, wishes: &mut BTreeMap<&'a str, i128>, shift_at: &dyn Fn(i128) -> Option<i128>) {
        let valued = |(name, at, text)| Some((name, self.evaluate(text, Location::range(at).start)?));
        let constants: Vec<(&str, i128)> = self.in_order().into_iter().filter_map(valued).collect();
        let prefix = |name: &'a str| name.split_once('_').map(|(prefix, _)| prefix);
        for table in
            constants.chunk_by(|one, next| one.1 < next.1 && prefix(one.0).is_some() && prefix(one.0) == prefix(next.0))
        {
            if table.iter().any(|(name, _)| wishes.contains_key(name)) {
                let unused = table.iter().filter(|(name, _)| self.obstacle(name, &mut 0).is_none());
                let moved: Vec<_> = unused.filter_map(|(name, old)| Some((*name, old + shift_at(*old)?))).collect();
                moved.into_iter().for_each(|(name, new)| _ = wishes.entry(name).or_insert(new));
            }
        }
    }

    fn grant(&mut self, wishes: &BTreeMap<&'a str, i128>) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        for (name, at, text) in self.in_order() {
            let inherits = words(text).any(|(_, word)| self.new_values.contains_key(word));
            let wish = wishes.get(name).copied();
            let Some(inherited) = (inherits || wish.is_some()).then(|| self.evaluate(text, at.start)).flatten() else {
                continue;
            };
            let granted = wish
                .filter(|_| self.obstacle(name, &mut 0).is_none())
                .and_then(|new| Some((new, self.mend((at, text), at.start, new)?)));
            let (new, edit) = granted.unwrap_or((inherited, None));
            edits.extend(edit);
            self.new_values.insert(name, new);
        }
        for (name, wish) in wishes {
            let old = || {
                self.model
                    .evaluate(name, crate::Position::in_main(self.model.sources().len(FileId::MAIN)))
                    .map(i128::from)
            };
            if self.new_values.get(name).copied().or_else(old) != Some(*wish) {
                self.held.extend(self.obstacle(name, &mut 0).map(|at| (*name, at)));
            }
        }
        edits
    }

    /// A place that a change to `name` would disturb.
    fn obstacle(&self, name: &str, steps: &mut usize) -> Option<Location> {
        const MOST_STEPS: usize = 1_000;
        let variable = self.variables.get(name)?;
        *steps += 1;
        if self.definition(name).is_none() || *steps > MOST_STEPS {
            return variable.definitions.last().map(|(at, _)| *at).or(variable.uses.first().map(|(at, _)| *at));
        }
        let is_own = |at: Location| {
            let before = self.own.partition_point(|own| (own.file, own.start) <= (at.file, at.start));
            before
                .checked_sub(1)
                .and_then(|index| self.own.get(index))
                .is_some_and(|own| own.file == at.file && at.end <= own.end)
        };
        variable.uses.iter().find_map(|(at, defined)| match defined {
            Some(defined) if self.variables.contains_key(defined) => self.obstacle(defined, steps),
            _ => (!is_own(*at)).then_some(*at),
        })
    }

    /// The expression that sets `name` once and for all, in the main file.
    fn definition(&self, name: &str) -> Option<(Location, &'a str)> {
        let symbol = self.model.symbols().get(name).filter(|symbol| symbol.is_constant())?;
        symbol.definition.filter(|span| !span.is_expanded() && !span.substituted)?;
        match self.variables.get(name)?.definitions.as_slice() {
            [only] => Some(*only),
            _ => None,
        }
    }

    fn in_order(&self) -> Vec<(&'a str, Location, &'a str)> {
        let defined =
            self.variables.keys().filter_map(|name| self.definition(name).map(|(at, text)| (*name, at, text)));
        let mut constants: Vec<_> = defined.collect();
        constants.sort_by_key(|(_, at, _)| *at);
        constants
    }

    /// The edit, if one is needed, after which an expression has the value `new`. `None` if there is no such edit.
    fn mend(&self, (at, text): (Location, &str), time: usize, new: i128) -> Option<Option<TextEdit>> {
        let change = new - self.evaluate(text, time)?;
        if change == 0 {
            return Some(None);
        }
        let number = terms(text)
            .filter_map(|(range, term)| Some((range, term, integer(term)? + change)))
            .filter(|it| it.2 >= 0)
            .last();
        let (range, replacement) = match number {
            Some((range, old, new)) if old.starts_with("0x") || old.starts_with("0X") => (range, hexadecimal(old, new)),
            Some((range, _, new)) => (range, new.to_string()),
            None => (text.len()..text.len(), format!("{change:+}")),
        };
        let mended = [text.get(..range.start)?, &replacement, text.get(range.end..)?].concat();
        let at = Location { start: at.start + range.start, end: at.start + range.end, ..at };
        (self.evaluate(&mended, time) == Some(new)).then_some(Some(TextEdit { at, text: replacement }))
    }

    /// With the new values of the constants, as the statement at offset `time` sees the rest.
    fn evaluate(&self, expression: &str, time: usize) -> Option<i128> {
        let (mut substituted, mut copied) = (String::new(), 0);
        for (range, value) in words(expression).filter_map(|(range, word)| Some((range, self.new_values.get(word)?))) {
            substituted.extend([expression.get(copied..range.start)?, &format!("({value})")]);
            copied = range.end;
        }
        self.model.evaluate(&(substituted + expression.get(copied..)?), crate::Position::in_main(time)).map(i128::from)
    }
}

fn variables(model: &Model) -> BTreeMap<&str, Variable<'_>> {
    let mut variables = BTreeMap::<&str, Variable<'_>>::new();
    for file in whole_files(model) {
        let start = Statements::new("").preprocessed(model.language() == Language::PreprocessedAssembly);
        for statement in model.sources().pieces(file.file, 0).flat_map(|(at, text)| start.continued_by(at, text)) {
            let place = |range: Range<usize>| Location { start: range.start, end: range.end, ..file };
            let defined = statement.code().find(|word| word.role == Role::Assigned).map(|word| word.text);
            let is_variable = |name| model.symbols().get(name).is_some_and(|it| it.kind == SymbolKind::Variable);
            for word in statement.code().filter(|word| is_variable(word.text)) {
                let (variable, expression) = (variables.entry(word.text).or_default(), statement.value_after(word));
                match word.role {
                    Role::Assigned => {
                        variable.definitions.push((place(expression.clone()), statement.slice(expression)))
                    }
                    Role::Symbol => variable.uses.push((place(word.range()), defined)),
                    _ => {}
                }
            }
        }
    }
    variables
}

/// The first symbol that an expression adds.
fn base_of(expression: &str) -> Option<&str> {
    let is_symbol =
        |term: &&str| term.bytes().all(is_word_byte) && term.starts_with(|first: char| !first.is_ascii_digit());
    terms(expression).map(|(_, term)| term).find(is_symbol)
}

/// What lies between the plus signs, without blanks or the brackets of a group that it opens or closes.
fn terms(expression: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    parts(expression, |byte| byte != b'+').map(|(range, part)| {
        let from_start = part.trim_start_matches([' ', '\t', '(']);
        let (start, term) = (range.end - from_start.len(), from_start.trim_end_matches([' ', '\t', ')']));
        (start..start + term.len(), term)
    })
}

fn words(expression: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    parts(expression, is_word_byte)
}

/// The runs of bytes that `belongs` takes.
fn parts(text: &str, belongs: fn(u8) -> bool) -> impl Iterator<Item = (Range<usize>, &str)> {
    let runs = text.as_bytes().split(move |byte| !belongs(*byte));
    let ranges = runs.scan(0, |start, run| {
        Some(std::mem::replace(start, *start + run.len() + 1)).map(|start| start..start + run.len())
    });
    ranges.filter(|range| !range.is_empty()).filter_map(|range| Some((range.clone(), text.get(range)?)))
}

/// With the digits and the case of `old`.
fn hexadecimal(old: &str, new: i128) -> String {
    let width = if old.get(2..3) == Some("0") && old.len() > 3 { old.len() } else { 0 };
    if old.contains(|digit| matches!(digit, 'A'..='F')) {
        format!("{new:#0width$X}")
    } else {
        format!("{new:#0width$x}")
    }
}
