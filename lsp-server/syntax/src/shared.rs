//! A vector that snapshots share.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

const CHUNK: usize = 64;

/// A copy costs a pointer for each chunk, and a write copies one chunk if that is shared. Unlike
/// a persistent tree, it is read about as fast as a `Vec`, which the symbol table needs.
#[derive(Clone, Debug)]
pub struct SharedVec<T> {
    chunks: Vec<Arc<Vec<T>>>,
    len: usize,
}

impl<T> Default for SharedVec<T> {
    fn default() -> Self {
        SharedVec { chunks: Vec::new(), len: 0 }
    }
}

impl<T: Clone> SharedVec<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.chunks.get(index / CHUNK)?.get(index % CHUNK)
    }

    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        Arc::make_mut(self.chunks.get_mut(index / CHUNK)?).get_mut(index % CHUNK)
    }

    pub fn push(&mut self, item: T) {
        match self.chunks.last_mut().filter(|last| last.len() < CHUNK) {
            Some(last) => Arc::make_mut(last).push(item),
            None => {
                // Most vectors are short, but one that has filled a chunk will likely fill the next.
                let mut chunk = Vec::with_capacity(self.len.min(CHUNK));
                chunk.push(item);
                self.chunks.push(Arc::new(chunk));
            }
        }
        self.len += 1;
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// As [`slice::partition_point`].
    pub fn partition_point(&self, is_before: impl Fn(&T) -> bool) -> usize {
        let whole = self.chunks.partition_point(|chunk| chunk.last().is_some_and(&is_before));
        self.chunks.get(whole).map_or(self.len, |chunk| whole * CHUNK + chunk.partition_point(is_before))
    }
}

impl<T> Index<usize> for SharedVec<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}

impl<T: Clone> IndexMut<usize> for SharedVec<T> {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut Arc::make_mut(&mut self.chunks[index / CHUNK])[index % CHUNK]
    }
}

impl<T: Clone> FromIterator<T> for SharedVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut all = SharedVec::default();
        items.into_iter().for_each(|item| all.push(item));
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_does_not_reach_a_copy() {
        let mut numbers: SharedVec<usize> = (0..200).collect();
        let copy = numbers.clone();
        numbers[130] = 0;
        numbers.push(200);
        assert!(copy.iter().copied().eq(0..200));
        assert_eq!((numbers[130], numbers.len()), (0, 201));
        for bound in [0, 63, 64, 199, 200] {
            assert_eq!(copy.partition_point(|number| *number < bound), bound);
        }
    }
}
