//! Follows a kernel's instructions from its label, to learn what they read and where they go wrong.
//!
//! `program` works out each instruction's effects once, `graph` joins them into blocks, and `solver` runs an analysis
//! over those. Every analysis errs towards silence: what is unknown hides whatever depends on it.

mod census;
mod ending;
mod gaps;
mod graph;
mod kind;
mod liveness;
mod long_jumps;
mod program;
mod solver;
#[cfg(test)]
mod tests;
mod unset;
mod values;
mod view;
mod wait_states;
mod waits;

pub use view::{Flow, InFlight, LiveVgprs, Writes};

use crate::listing::Listing;
use crate::{CodeFacts, Descriptor};
use solver::Code;

/// Gives up, and knows nothing, after `budget` steps more than the code's length accounts for.
pub(crate) fn facts(listing: &Listing<'_>, descriptor: &Descriptor, budget: usize) -> CodeFacts {
    let found = Code::of(listing, Some(descriptor), budget).and_then(|code| analyse(&code, descriptor));
    found.unwrap_or(CodeFacts { is_given_up: true, ..CodeFacts::default() })
}

fn analyse(code: &Code<'_>, descriptor: &Descriptor) -> Option<CodeFacts> {
    let mut facts = CodeFacts::default();
    census::take(code, &mut facts);
    values::follow(code, descriptor, &mut facts)?;
    waits::check(code, &mut facts)?;
    facts.hazards = wait_states::check(code);
    facts.unset_reads = unset::reads(code, descriptor)?;
    facts.overrun = ending::overrun(code);
    Some(facts)
}
