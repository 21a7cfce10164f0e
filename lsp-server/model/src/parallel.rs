//! Spreads the work on a large file over all cores. A small one is done before a thread would start.

use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use crate::Host;

#[derive(Clone, Copy)]
pub struct Workers {
    is_parallel: bool,
}

/// The end of the work that some other work is done beside.
#[derive(Default)]
pub(crate) struct Deadline(AtomicBool);

impl Deadline {
    #[inline]
    pub fn has_come(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Workers {
    pub const LARGE_FILE_BYTES: usize = 256 << 10;
    pub const ONE: Workers = Workers { is_parallel: false };

    pub fn new(bytes: usize, host: &dyn Host) -> Workers {
        Workers { is_parallel: bytes >= Workers::LARGE_FILE_BYTES && host.lends_all_cores() }
    }

    pub fn map<T: Sync, R: Send>(self, items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        // Left to itself, the library hands out long stretches, and one thread ends up waiting for another.
        if self.is_parallel {
            items.par_iter().with_max_len(1).map(work).collect()
        } else {
            items.iter().map(work).collect()
        }
    }

    pub fn for_each<T: Send>(self, items: &mut [T], work: impl Fn(&mut T) + Sync + Send) {
        if self.is_parallel { items.par_iter_mut().for_each(work) } else { items.iter_mut().for_each(work) }
    }

    /// Runs `work` on this thread. `extra` is only worth running if another core can, and should soon end after it.
    pub(crate) fn meanwhile<A, B: Default + Send>(
        self,
        work: impl FnOnce() -> A,
        extra: impl FnOnce(&Deadline) -> B + Send,
    ) -> (A, B) {
        let (deadline, mut result) = (Deadline::default(), B::default());
        if !self.is_parallel {
            return (work(), result);
        }
        let done = rayon::in_place_scope(|scope| {
            scope.spawn(|_| result = extra(&deadline));
            let done = work();
            deadline.0.store(true, Ordering::Relaxed);
            done
        });
        (done, result)
    }

    pub fn join<A: Send, B: Send>(self, first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
        if self.is_parallel { rayon::join(first, second) } else { (first(), second()) }
    }
}
