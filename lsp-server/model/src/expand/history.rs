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

    /// As [`History::at`], for times that mostly rise. `hint` keeps the place from one call to the next.
    #[inline]
    pub fn at_near(&self, time: Time, hint: &mut u32) -> Option<&(Time, T)> {
        let is_due = |entry: &(Time, T)| entry.0 <= time;
        let (mut low, mut stride) = (*hint as usize, 1);
        if !self.0.get(low).is_some_and(is_due) {
            low = self.until(time).len().checked_sub(1)?;
        }
        while self.0.get(low + stride).is_some_and(is_due) {
            (low, stride) = (low + stride, 2 * stride);
        }
        low += self.0[low + 1..self.0.len().min(low + stride)].partition_point(is_due);
        *hint = low as u32;
        self.0.get(low)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_hint_changes_what_is_found() {
        let mut history = History::default();
        [1, 2, 2, 4, 5, 6, 6, 6, 9, 10, 12].into_iter().enumerate().for_each(|(index, passage)| {
            history.push(Time::start_of(passage), index);
        });
        for (time, mut hint) in (0..14).map(Time::start_of).flat_map(|time| (0..14).map(move |hint| (time, hint))) {
            assert_eq!(history.at_near(time, &mut hint), history.at(time));
        }
    }
}
