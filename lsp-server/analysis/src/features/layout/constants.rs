//! Gives offsets their new values where they are written: in a number, or in the `.set` constant behind it.
//!
//! A constant changes only if nothing uses it but this kernel's offsets and other such constants, and only if its
//! meaning is shown: it is the whole of an offset, or it has an argument's name and old offset. Any other that looks
//! like an offset keeps its value, and is named.

use std::collections::BTreeMap;

use amdhsa_syntax::cpp::integer;

use super::history::has_name;
use super::notes::{CONSTANT, Note};
use super::plan::Plan;
use super::sums::{base_of, hexadecimal, terms, tokens};
use crate::asm::Role;
use crate::diagnostic::quoted;
use crate::features::context::{Excerpt, in_file, whole_files};
use crate::features::kernels;
use crate::model::Kernel;
use crate::model::expand::SymbolKind;
use crate::text::Span;
use crate::{FileId, Location, Model, Position, TextEdit, limits};

/// An expression that holds an offset into the kernarg segment.
pub(super) struct Operand {
    /// What to call it in a note.
    pub subject: &'static str,
    /// What to end such a note with.
    pub epilogue: String,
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

/// What may be changed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freedom {
    ConstantsToo,
    OperandsOnly,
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
    kernel: &'a Kernel<'a>,
    plan: &'a Plan,
    variables: BTreeMap<&'a str, Variable<'a>>,
    /// The operands that can be rewritten, in order.
    own: Vec<Location>,
    new_values: BTreeMap<&'a str, i128>,
    /// The constants that should change but may not, each with a place that stands in the way.
    held: BTreeMap<&'a str, Location>,
}

/// Returns the edits, and a note on each operand that is left wrong and each constant that may be.
pub(super) fn rewrite(
    kernel: &Kernel<'_>,
    plan: &Plan,
    operands: &[Operand],
    freedom: Freedom,
) -> (Vec<TextEdit>, Vec<Note>) {
    let model = kernel.model;
    let text_of = |operand: &Operand| model.sources().text(operand.span);
    let is_own = |operand: &&Operand| {
        operand.is_own
            && operand.new.is_some()
            && !operand.span.substituted
            && model.locate(operand.span).file == FileId::MAIN
    };
    let mut own: Vec<_> = operands.iter().filter(is_own).map(|operand| model.locate(operand.span)).collect();
    own.sort();
    let is_symbolic = operands.iter().any(|operand| base_of(text_of(operand)).is_some());
    let files = whole_files(model).filter(|_| is_symbolic);
    let excerpts: Vec<_> = files.map(|file| Excerpt::covering(model, file)).collect();
    let variables = variables(model, &excerpts);
    let mut constants =
        Constants { model, kernel, plan, variables, own, new_values: BTreeMap::new(), held: BTreeMap::new() };
    let mut wishes = constants.wishes(operands);
    let table = constants.rest_of_table(operands);
    for (name, old) in &table {
        wishes.extend(
            constants.new_value_by_name(name, *old).filter(|_| !wishes.contains_key(name)).map(|new| (*name, new)),
        );
    }
    wishes.retain(|_, _| freedom == Freedom::ConstantsToo);
    let mut edits = constants.grant(&wishes);
    let is_operand = |name: &str| operands.iter().any(|operand| base_of(text_of(operand)) == Some(name));
    let unexplained = table.iter().filter(|(name, _)| !is_operand(name));
    let mut notes: Vec<_> = unexplained.filter_map(|(name, old)| constants.doubt(name, *old)).collect();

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
            None => {
                let message = format!("{} needs the value {new}{}{}", operand.subject, cause(), operand.epilogue);
                notes.push(Note::on(model, operand.statement, message));
            }
        }
    }
    (edits, notes)
}

impl<'a> Constants<'a> {
    /// The new value of each constant that an operand adds, as far as its meaning is shown.
    fn wishes(&self, operands: &[Operand]) -> BTreeMap<&'a str, i128> {
        let mut wishes = BTreeMap::new();
        for operand in operands {
            for (name, old) in self.added_by(operand) {
                let by_name = || self.new_value_by_name(name, old).filter(|_| operand.origin == 0 && operand.unit == 1);
                if let Some(new) = operand.new.filter(|_| old == operand.old).or_else(by_name) {
                    wishes.entry(name).or_insert(new);
                }
            }
        }
        wishes
    }

    /// The first symbol of an operand, then that of its definition, and so on, each with its value.
    fn added_by(&self, operand: &Operand) -> impl Iterator<Item = (&'a str, i128)> {
        let time = Position::in_main(kernels::outside_macros(self.model, operand.statement).start);
        let first = base_of(self.model.sources().text(operand.span));
        let chain = std::iter::successors(first, |name| base_of(self.definition(name)?.1)).take(limits::NESTING);
        chain.filter_map(move |name| Some((name, self.model.evaluate(name, time)?.into())))
    }

    /// For a constant such as `k_width` that has the old offset of the argument `width`.
    fn new_value_by_name(&self, name: &str, old: i128) -> Option<i128> {
        let moved = self.plan.move_at(old)?;
        let argument = self.kernel.arguments.get(moved.argument)?;
        // The prefix that a whole table shares says nothing, though an argument may be called `k`.
        let is_only_prefix =
            name.split_once('_').is_some_and(|(prefix, rest)| has_name(prefix, argument) && !has_name(rest, argument));
        (has_name(name, argument) && !is_only_prefix).then_some(old + moved.shift)
    }

    /// Offsets are often listed whole, though a wide load uses only the first of several. Such a table is
    /// a run of rising constants with one prefix. Returns those of the tables that the operands draw on.
    fn rest_of_table(&self, operands: &[Operand]) -> Vec<(&'a str, i128)> {
        let in_bytes = operands.iter().filter(|operand| operand.origin == 0 && operand.unit == 1);
        let used: BTreeMap<_, _> = in_bytes.flat_map(|operand| self.added_by(operand)).collect();
        let valued = |(name, at, text)| Some((name, self.evaluate(text, Location::range(at).start)?));
        let constants: Vec<(&str, i128)> = self.in_order().into_iter().filter_map(valued).collect();
        let prefix = |name: &'a str| name.split_once('_').map(|(prefix, _)| prefix);
        let tables = constants
            .chunk_by(|one, next| one.1 < next.1 && prefix(one.0).is_some() && prefix(one.0) == prefix(next.0));
        let drawn_on = tables.filter(|table| table.iter().any(|(name, _)| used.contains_key(name)));
        drawn_on.flatten().copied().collect()
    }

    /// A note on a constant of a table that keeps the offset of something that has moved.
    fn doubt(&self, name: &str, old: i128) -> Option<Note> {
        let old_end = self.kernel.integer(".kernarg_segment_size").map(|size| size.value);
        let was_end = old_end == Some(old) || self.plan.moves.last().is_some_and(|last| last.old.end == old);
        let has_moved = self.plan.move_at(old).map_or(was_end && old != self.plan.segment_size, |it| it.shift != 0);
        let is_kept = self.new_values.get(name).is_none_or(|new| *new == old);
        let (at, _) = self.definition(name).filter(|_| has_moved && is_kept)?;
        Some(Note { at: Some(at), message: format!("{CONSTANT} {old}") })
    }

    fn grant(&mut self, wishes: &BTreeMap<&'a str, i128>) -> Vec<TextEdit> {
        let mut edits = Vec::new();
        for (name, at, text) in self.in_order() {
            let inherits = tokens(text).iter().any(|token| self.new_values.contains_key(token.text));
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
            let old =
                || self.model.evaluate(name, Position::in_main(self.model.sources().len(FileId::MAIN))).map(i128::from);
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
            .into_iter()
            .filter_map(|term| Some((term.range(), term.text, i128::from(integer(term.text)?) + change)))
            .rfind(|(.., new)| *new >= 0);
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
        for (range, value) in
            tokens(expression).iter().filter_map(|it| Some((it.range(), self.new_values.get(it.text)?)))
        {
            substituted.extend([expression.get(copied..range.start)?, &format!("({value})")]);
            copied = range.end;
        }
        self.model.evaluate(&(substituted + expression.get(copied..)?), Position::in_main(time)).map(i128::from)
    }
}

fn variables<'a>(model: &Model, excerpts: &'a [Excerpt<'a>]) -> BTreeMap<&'a str, Variable<'a>> {
    let mut variables = BTreeMap::<&str, Variable<'_>>::new();
    for excerpt in excerpts {
        let file = excerpt.at.file;
        for statement in excerpt.statements() {
            let defined = statement.with_role(Role::Assigned).next().map(|word| word.text);
            let is_variable = |name| model.symbols().get(name).is_some_and(|it| it.kind == SymbolKind::Variable);
            for word in statement.code().filter(|word| is_variable(word.text)) {
                let variable = variables.entry(word.text).or_default();
                if word.role == Role::Assigned {
                    let expression = statement.value_after(word);
                    variable.definitions.push((in_file(file, expression.clone()), statement.slice(expression)));
                } else {
                    variable.uses.push((in_file(file, word.range()), defined));
                }
            }
        }
    }
    variables
}
