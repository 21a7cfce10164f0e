//! Finds where a macro may put a name together in text that the assembler does not meet, so that no proof sees it.

use std::collections::BTreeSet;

use crate::Location;
use crate::asm::{Construct, Nesting, Role, Statement, Token};
use crate::features::context::{Excerpt, in_file, whole_files};
use crate::proof::Program;

/// With fewer fixed letters, as in `v\number`, a word is nearly always a register's.
const FEWEST_LETTERS: usize = 2;

/// A word such as `tile_\size` that may come to `name`, in a skipped arm, or in a macro that has a skipped call or none.
pub(super) fn unseen_builder(program: &Program, name: &str) -> Option<Location> {
    let model = &program.model;
    let excerpts: Vec<_> = whole_files(model).map(|file| Excerpt::covering(model, file)).collect();
    let builders: Vec<_> = excerpts.iter().flat_map(|excerpt| builders(excerpt, name)).collect();
    if builders.is_empty() {
        return None;
    }
    let mut met = BTreeSet::new();
    for traced in program.trace.iter().filter(|traced| !traced.condition.is_uncalled()) {
        let span = traced.statement.span();
        let calls = model.sources().expansions(span).map(|expansion| expansion.call);
        met.extend(calls.chain([span]).map(|span| model.locate(span).start_position()));
    }
    let is_met = |at: Location| {
        met.range(at.start_position()..).next().is_some_and(|it| it.file == at.file && it.offset < at.end)
    };
    let has_skipped_call = |called: &str| {
        excerpts.iter().any(|excerpt| {
            let mut calls =
                excerpt.statements_holding(called).filter(|it| it.head().is_some_and(|it| it.text == called));
            calls.any(|call| !is_met(in_file(excerpt.at.file, call.start..call.end())))
        })
    };
    let mut searched = BTreeSet::new();
    let unseen = builders.iter().find(|builder| {
        !is_met(builder.at) || builder.within.is_some_and(|name| searched.insert(name) && has_skipped_call(name))
    });
    unseen.map(|builder| builder.at)
}

/// A statement with a word that may come to the name.
struct Builder<'a> {
    /// A condition leaves no trace, so the body around it stands in for it.
    at: Location,
    /// The name of the macro that holds it.
    within: Option<&'a str>,
}

fn builders<'a>(excerpt: &'a Excerpt<'a>, name: &str) -> Vec<Builder<'a>> {
    let definitions = &excerpt.model.assembly().macros;
    let building =
        excerpt.statements_holding("\\").filter(|it| it.block.is_none() && words(it).any(|word| may_spell(word, name)));
    let builder = |statement: Statement<'_>| {
        let at = in_file(excerpt.at.file, statement.start..statement.end());
        let mut around = definitions.iter().map(|it| (&*it.name, excerpt.model.locate(it.span)));
        let (within, body) = around.rfind(|(_, body)| body.holds(at.start_position())).unzip();
        let is_test =
            matches!(statement.nesting(), Some(Nesting::Opens(it) | Nesting::Continues(it)) if it != Construct::Macro);
        Builder { at: Location { end: body.filter(|_| is_test).map_or(at.end, |body| body.end), ..at }, within }
    };
    building.map(builder).collect()
}

/// The runs of tokens that a macro joins into one word.
fn words<'a, 'text>(statement: &'a Statement<'text>) -> impl Iterator<Item = &'a [Token<'text>]> {
    statement
        .tokens
        .split(|token| !matches!(token.role, Role::Fragment | Role::Parameter))
        .filter(|word| word.len() > 1)
}

/// Whether some arguments turn `word` into `name`.
fn may_spell(word: &[Token<'_>], name: &str) -> bool {
    let (mut rest, mut is_free, mut letters) = (name, false, 0);
    for (index, part) in word.iter().enumerate().filter(|(_, part)| part.text != "\\()") {
        if part.role == Role::Parameter {
            // `\@` makes a name that only its own call can know.
            if matches!(part.text, "\\@" | "\\+") || rest.is_empty() {
                return false;
            }
            is_free = true;
            continue;
        }
        let found = if index + 1 == word.len() { rest.rfind(part.text) } else { rest.find(part.text) };
        let Some(after) = found.filter(|at| is_free || *at == 0).and_then(|at| rest.get(at + part.text.len()..)) else {
            return false;
        };
        (rest, is_free, letters) = (after, false, letters + part.text.trim_matches(['_', '.']).len());
    }
    letters >= FEWEST_LETTERS && (is_free || rest.is_empty())
}
