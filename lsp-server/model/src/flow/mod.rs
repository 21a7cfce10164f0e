//! Follows a kernel's instructions from its label, to learn what they read and where they go wrong.
//!
//! `program` lines up the effects of the instructions, `graph` joins them into blocks, and `solver` runs an analysis
//! over those. Every analysis errs towards silence: what is unknown hides whatever depends on it.

mod census;
mod ending;
mod gaps;
mod graph;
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
use crate::{CodeFacts, Descriptor, Workers};
use solver::Code;

/// The limit at which following some code was given up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Branches,
    Steps,
}

/// Without a descriptor the registers at entry are not known, so only waits and wait states are checked.
/// It gives up after `budget` steps more than the code's length accounts for.
pub(crate) fn facts(
    listing: &Listing<'_>,
    descriptor: Option<&Descriptor>,
    budget: usize,
    workers: Workers,
) -> Result<CodeFacts, Limit> {
    let code = Code::of(listing, descriptor, budget).ok_or(Limit::Branches)?;
    let (facts, hazards) = workers.join(|| analyse(&code, descriptor), || wait_states::check(&code));
    Ok(CodeFacts { hazards, ..facts.ok_or(Limit::Steps)? })
}

fn analyse(code: &Code<'_>, descriptor: Option<&Descriptor>) -> Option<CodeFacts> {
    let mut facts = CodeFacts::default();
    waits::check(code, &mut facts)?;
    if let Some(descriptor) = descriptor {
        census::take(code, &mut facts);
        values::follow(code, descriptor, &mut facts)?;
        facts.unset_reads = unset::reads(code, descriptor)?;
        facts.overrun = ending::overrun(code);
    }
    Some(facts)
}
