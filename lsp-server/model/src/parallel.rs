//! Spreads the work on a large file over all cores. A small one is done before a thread would start.

use rayon::prelude::*;

use crate::Host;

#[derive(Clone, Copy)]
pub struct Workers {
    is_parallel: bool,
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

    pub fn join<A: Send, B: Send>(self, first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
        if self.is_parallel { rayon::join(first, second) } else { (first(), second()) }
    }
}
