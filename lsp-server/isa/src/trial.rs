//! Runs code that is written for one processor on behalf of many.
//!
//! The code asks [`Trial::is`] wherever processors differ. All candidates that would have had the same answers share
//! its result, so it runs once for each group that it tells apart, and usually just once.

use std::cell::Cell;

use amdhsa_schemas::Processor;
use amdhsa_schemas::instructions::{Candidate, Candidates};

use crate::fault::{Fault, Verdict};

pub(crate) struct Trial {
    candidate: Candidate,
    alike: Cell<Candidates>,
    /// Words cost time, and are wasted while another candidate accepts the line.
    wants_words: bool,
    processor: Option<&'static Processor>,
    fault: Cell<Option<Box<Fault>>>,
}

/// The candidates on trial reject the line.
pub(crate) struct Rejected;

pub(crate) type Outcome<T = ()> = Result<T, Rejected>;

/// Drops the candidates for which `judge` fails, and returns its result for the likeliest of the others.
#[inline]
pub(crate) fn run<T>(verdict: &mut Verdict, judge: impl Fn(&Trial) -> Outcome<T>) -> Option<T> {
    let (mut untried, mut accepting, mut result) = (verdict.candidates(), Candidates::NONE, None);
    while !untried.is_empty() {
        let trial = Trial::new(untried);
        if let Ok(value) = judge(&trial) {
            accepting |= trial.alike.get();
            result.get_or_insert(value);
        }
        untried -= trial.alike.get();
    }
    if accepting != verdict.candidates() {
        let processor = verdict.processor;
        verdict.require(accepting, |rejecting| explain(rejecting, processor, &judge));
    }
    result
}

#[cold]
fn explain<T>(
    rejecting: Candidates,
    processor: Option<&'static Processor>,
    judge: &dyn Fn(&Trial) -> Outcome<T>,
) -> Fault {
    let trial = Trial { wants_words: true, processor, ..Trial::new(rejecting) };
    let _ = judge(&trial);
    *trial.fault.take().expect("a candidate that failed fails again")
}

impl Trial {
    #[inline]
    fn new(candidates: Candidates) -> Trial {
        let (candidate, alike) = (candidates.preferred(), Cell::new(candidates));
        Trial { candidate, alike, wants_words: false, processor: None, fault: Cell::new(None) }
    }

    /// Whether the candidate on trial is one of these. Ask last, so as not to tell candidates apart in vain.
    #[inline]
    pub fn is(&self, set: Candidates) -> bool {
        let is_member = self.candidate.is_in(set);
        self.alike.set(if is_member { self.alike.get() & set } else { self.alike.get() - set });
        is_member
    }

    #[cold]
    pub fn reject(&self, fault: impl FnOnce() -> Fault) -> Rejected {
        if self.wants_words {
            self.fault.set(Some(Box::new(fault())));
        }
        Rejected
    }

    /// For words and fixes only: a result that depends on it would not hold for the whole group.
    pub fn candidate(&self) -> Candidate {
        self.candidate
    }

    /// The processors that a message speaks of.
    pub fn processors(&self) -> String {
        self.processor.map_or_else(|| self.alike.get().description(), |processor| processor.name.clone())
    }
}
