//! Replaces the macros in a run of tokens, and scans each replacement again.

use std::borrow::Cow;
use std::ops::Range;

use amdhsa_syntax::cpp::{Kind, Token};
use amdhsa_syntax::limits;
use amdhsa_syntax::text::UNKNOWN;
use amdhsa_syntax::words::{counted, quoted};

use super::definitions::{Definition, Definitions, Flaw, Macro};
use super::place::Place;

/// A token on its way. One from the body of a macro has the range of the outermost call.
#[derive(Clone, Debug)]
pub(super) struct Item<'a> {
    pub token: Token<'a>,
    pub origin: Origin,
    /// It named a macro inside that macro's own replacement, and so is never replaced.
    pub is_final: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    Written,
    Argument,
    Body,
}

impl<'a> Item<'a> {
    pub fn written(token: Token<'a>) -> Item<'a> {
        Item { token, origin: Origin::Written, is_final: false }
    }

    pub fn made(kind: Kind, text: impl Into<Cow<'a, str>>, range: Range<usize>) -> Item<'a> {
        Item { token: Token { kind, text: text.into(), range, has_gap: false }, origin: Origin::Body, is_final: false }
    }

    pub fn unknown(range: Range<usize>) -> Item<'a> {
        Item::made(Kind::Name, UNKNOWN.to_string(), range)
    }
}

/// Why a run of tokens has no replacement.
#[derive(Debug)]
pub(super) enum Halt {
    /// The call whose name stands here goes on past the tokens, with this many parentheses open.
    Unfinished(Range<usize>, usize),
    TooDeep,
    TooLong,
}

enum Entry<'a> {
    Item(Item<'a>),
    /// The end of the innermost replacement, with whether a gap is left over from it.
    End(bool),
}

/// What is still to be read, the next last.
struct Input<'a> {
    entries: Vec<Entry<'a>>,
    has_gap: bool,
    /// Whether `(` comes after all entries.
    ends_before_call: bool,
}

/// The arguments of a call.
pub(super) struct Call<'a> {
    pub arguments: Vec<Vec<Item<'a>>>,
    /// From the name to the closing parenthesis.
    pub range: Range<usize>,
}

pub(super) struct Expander<'a, 'place> {
    definitions: &'a Definitions,
    /// Where in the preprocessed text the result goes, which decides the definitions.
    offset: usize,
    place: &'place mut Place,
    text: &'a str,
    /// The macros whose replacements are being read.
    active: Vec<&'a Macro>,
    argument_depth: usize,
    /// In `#if`, where `defined` is an operator.
    pub is_condition: bool,
    /// Where the outermost token starts that gave the first of the result.
    pub start: usize,
    pub tokens_made: usize,
    pub bytes_made: usize,
    pub flaws: Vec<Flaw>,
}

impl<'a, 'place> Expander<'a, 'place> {
    pub fn new(definitions: &'a Definitions, offset: usize, text: &'a str, place: &'place mut Place) -> Self {
        Expander {
            definitions,
            offset,
            place,
            text,
            active: Vec::new(),
            argument_depth: 0,
            is_condition: false,
            start: 0,
            tokens_made: 0,
            bytes_made: 0,
            flaws: Vec::new(),
        }
    }

    pub fn expand(&mut self, items: Vec<Item<'a>>, ends_before_call: bool) -> Result<Vec<Item<'a>>, Halt> {
        let mut out = Vec::with_capacity(items.len());
        let entries = items.into_iter().rev().map(Entry::Item).collect();
        let mut input = Input { entries, has_gap: false, ends_before_call };
        while let Some(item) = self.next(&mut input) {
            if out.is_empty() && item.origin == Origin::Written {
                self.start = item.token.range.start;
            }
            let has_gap = item.token.has_gap;
            if let Some(mut kept) = self.replace(item, &mut input)? {
                kept.token.has_gap = has_gap;
                out.push(kept);
            }
        }
        Ok(out)
    }

    /// An argument is expanded alone, before it takes the place of its parameter.
    pub fn expand_argument(&mut self, argument: &[Item<'a>]) -> Result<Vec<Item<'a>>, Halt> {
        self.spend(argument)?;
        self.argument_depth += 1;
        let (active, expanded) = (self.active.len(), self.expand(argument.to_vec(), false));
        self.active.truncate(active);
        self.argument_depth -= 1;
        match expanded {
            Err(Halt::Unfinished(name, _)) => Ok(vec![self.flawed(name, unclosed_call())]),
            other => other,
        }
    }

    pub fn spend(&mut self, items: &[Item<'_>]) -> Result<(), Halt> {
        self.tokens_made += items.len() + 1;
        self.bytes_made += items.iter().map(|item| item.token.text.len()).sum::<usize>();
        if self.active.len() + self.argument_depth > limits::PREPROCESSOR_DEPTH {
            return Err(Halt::TooDeep);
        }
        if self.tokens_made > limits::LINE_TOKENS || self.bytes_made > limits::EXPANSION_BYTES {
            return Err(Halt::TooLong);
        }
        Ok(())
    }

    fn next(&mut self, input: &mut Input<'a>) -> Option<Item<'a>> {
        loop {
            match input.entries.pop()? {
                Entry::End(has_gap) => {
                    self.active.pop();
                    input.has_gap |= has_gap;
                }
                Entry::Item(mut item) => {
                    item.token.has_gap |= std::mem::take(&mut input.has_gap);
                    if let Some(Definition::Macro(named)) = self.definition(&item) {
                        item.is_final = self.active.iter().any(|active| std::ptr::eq(*active, &**named));
                    }
                    return Some(item);
                }
            }
        }
    }

    fn definition(&self, item: &Item<'_>) -> Option<&'a Definition> {
        let (name, first) = (&item.token.text, item.token.text.bytes().next()?);
        if item.token.kind != Kind::Name || item.is_final || !self.definitions.may_hold(first, name.len()) {
            return None;
        }
        self.definitions.at(name, self.offset)
    }

    /// Returns the token that stands for `item`, or puts a replacement before the input.
    fn replace(&mut self, item: Item<'a>, input: &mut Input<'a>) -> Result<Option<Item<'a>>, Halt> {
        let range = item.token.range.clone();
        if self.is_condition && item.token.is("defined") {
            return Ok(Some(self.defined(range, input)));
        }
        Ok(Some(match self.definition(&item) {
            Some(Definition::Macro(called)) if called.parameters.is_none() || input.is_at_call() => {
                return self.call(called, item, input);
            }
            Some(Definition::Unknown) if input.is_at_call() => {
                Item::unknown(self.arguments(range, usize::MAX, input)?.range)
            }
            Some(Definition::Unknown) => Item::unknown(range),
            Some(Definition::Line) => {
                Item::made(Kind::Number, self.place.line(self.text, range.end).to_string(), range)
            }
            Some(Definition::File) => Item::made(Kind::Quoted, self.place.file(), range),
            Some(Definition::Counter) => self.place.count().map_or_else(
                || Item::unknown(range.clone()),
                |count| Item::made(Kind::Number, count.to_string(), range.clone()),
            ),
            Some(Definition::Undefined) if self.is_condition => Item::made(Kind::Number, "0", range),
            _ => item,
        }))
    }

    fn call(&mut self, called: &'a Macro, name: Item<'a>, input: &mut Input<'a>) -> Result<Option<Item<'a>>, Halt> {
        let mut call = Call { arguments: Vec::new(), range: name.token.range.clone() };
        if let Some(wanted) = called.parameters {
            call = self.arguments(call.range, if called.is_variadic { wanted } else { usize::MAX }, input)?;
            let is_empty = matches!(call.arguments.as_slice(), [only] if only.is_empty());
            if is_empty && wanted == usize::from(called.is_variadic) {
                call.arguments.clear();
            }
            let (given, least) = (call.arguments.len(), wanted - usize::from(called.is_variadic));
            if !(least..=wanted).contains(&given) {
                let bound = if called.is_variadic { "at least " } else { "" };
                let least = counted(least, "argument");
                let message = format!("{} takes {bound}{least}, and is given {given}", quoted(&name.token.text));
                return Ok(Some(self.flawed(call.range, message)));
            }
        }
        let (mut replacement, ends_in_gap) = self.substitute(called, &call)?;
        if let Some(first) = replacement.first_mut() {
            first.token.has_gap = false;
        }
        self.active.push(called);
        input.has_gap = name.token.has_gap;
        input.entries.push(Entry::End(ends_in_gap));
        input.entries.extend(replacement.into_iter().rev().map(Entry::Item));
        Ok(None)
    }

    /// Reads from `(` to its `)`. Commas stop parting arguments once there are `most`.
    fn arguments(&mut self, name: Range<usize>, most: usize, input: &mut Input<'a>) -> Result<Call<'a>, Halt> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(mut item) = self.next(input) {
            depth += usize::from(item.token.is("("));
            match &*item.token.text {
                "(" if depth == 1 => continue,
                ")" if depth == 1 => {
                    arguments.push(current);
                    return Ok(Call { arguments, range: name.start..item.token.range.end.max(name.end) });
                }
                "," if depth == 1 && arguments.len() + 1 < most => {
                    arguments.push(std::mem::take(&mut current));
                    continue;
                }
                ")" => depth -= 1,
                _ => {}
            }
            if item.origin == Origin::Written {
                item.origin = Origin::Argument;
            }
            current.push(item);
        }
        Err(Halt::Unfinished(name, depth))
    }

    /// A name that the file does not define stays a name, which the command line may yet define.
    fn defined(&mut self, range: Range<usize>, input: &mut Input<'a>) -> Item<'a> {
        let has_parentheses = input.is_at_call() && self.next(input).is_some();
        let name = self.next(input).filter(|name| name.token.kind == Kind::Name);
        let is_closed = !has_parentheses || self.next(input).is_some_and(|close| close.token.is(")"));
        let Some(name) = name.filter(|_| is_closed) else {
            return self.flawed(range, "`defined` takes one name".into());
        };
        match self.definitions.at(&name.token.text, self.offset) {
            None if name.token.text.starts_with("__has_") => Item::made(Kind::Number, "1", range),
            None => name,
            Some(Definition::Unknown) => Item::unknown(range),
            Some(Definition::Undefined) => Item::made(Kind::Number, "0", range),
            Some(_) => Item::made(Kind::Number, "1", range),
        }
    }

    fn flawed(&mut self, range: Range<usize>, message: String) -> Item<'a> {
        self.flaws.push((range.clone(), message));
        Item::unknown(range)
    }
}

impl Input<'_> {
    fn is_at_call(&self) -> bool {
        let next = self.entries.iter().rev().find_map(|entry| match entry {
            Entry::Item(item) => Some(item.token.is("(")),
            Entry::End(_) => None,
        });
        next.unwrap_or(self.ends_before_call)
    }
}

pub(super) fn unclosed_call() -> String {
    "this call of a preprocessor macro has no `)`".into()
}
