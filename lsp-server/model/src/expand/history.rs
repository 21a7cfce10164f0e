//! Values over the time of the pass, so that any part of a file can be read again with what held there.

/// A passage, and how many changes it has made so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    pub(super) passage: u32,
    pub(super) step: u32,
}

impl Time {
    pub const END: Time = Time { passage: u32::MAX, step: u32::MAX };

    pub(super) fn start_of(passage: usize) -> Time {
        Time { passage: passage as u32, step: 0 }
    }

    pub(super) fn end_of(passage: usize) -> Time {
        Time { passage: passage as u32, step: u32::MAX }
    }
}

#[derive(Clone, Debug)]
pub(super) struct History<T>(Vec<(Time, T)>);

impl<T> Default for History<T> {
    fn default() -> Self {
        History(Vec::new())
    }
}

impl<T> History<T> {
    /// The last entry that is not later than `time`.
    #[inline]
    pub fn at(&self, time: Time) -> Option<&(Time, T)> {
        let latest = self.0.last().filter(|(set, _)| *set <= time);
        latest.or_else(|| self.until(time).last())
    }

    pub fn until(&self, time: Time) -> &[(Time, T)] {
        self.0.get(..self.0.partition_point(|(set, _)| *set <= time)).unwrap_or_default()
    }

    pub fn entries(&self) -> &[(Time, T)] {
        &self.0
    }

    /// `time` is not before any that it holds.
    pub fn push(&mut self, time: Time, value: T) {
        // Most symbols are set once, and the usual first allocation is for four.
        if self.0.is_empty() {
            self.0.reserve_exact(1);
        }
        self.0.push((time, value));
    }

    /// Takes out what this passage and the later ones did.
    pub fn split_off(&mut self, passage: usize) -> History<T> {
        History(self.0.split_off(self.0.partition_point(|(set, _)| *set < Time::start_of(passage))))
    }

    /// Takes out what this passage did, for good, and returns what the later ones did.
    pub fn reopen(&mut self, passage: usize) -> History<T> {
        let later = self.split_off(passage + 1);
        self.split_off(passage);
        later
    }

    pub fn append(&mut self, mut later: History<T>) {
        self.0.append(&mut later.0);
    }
}
