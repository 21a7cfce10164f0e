//! A part of a text that others hold too.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub struct SharedText {
    whole: Arc<String>,
    /// `None` for all of it.
    part: Option<Range<u32>>,
}

impl SharedText {
    /// It is empty unless `range` lies between characters.
    pub fn part(&self, range: Range<usize>) -> SharedText {
        let (start, range) =
            (self.part.as_ref().map_or(0, |part| part.start), self.get(range.clone()).map_or(0..0, |_| range));
        SharedText { whole: self.whole.clone(), part: Some(start + range.start as u32..start + range.end as u32) }
    }

    /// As [`str::get`], and quicker than by way of the whole part.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Option<&str> {
        let Some(part) = &self.part else { return self.whole.get(range) };
        let (start, end) = (part.start as usize + range.start, part.start as usize + range.end);
        self.whole.get(start..end).filter(|_| end <= part.end as usize)
    }

    /// Copies the text first, unless it has all of it to itself.
    pub fn to_mut(&mut self) -> &mut String {
        if self.part.is_some() {
            *self = Arc::new(self.to_string()).into();
        }
        Arc::make_mut(&mut self.whole)
    }
}

impl From<Arc<String>> for SharedText {
    fn from(whole: Arc<String>) -> SharedText {
        SharedText { whole, part: None }
    }
}

impl PartialEq for SharedText {
    fn eq(&self, other: &SharedText) -> bool {
        **self == **other
    }
}

impl Eq for SharedText {}

impl Hash for SharedText {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl Deref for SharedText {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.part.as_ref().map_or(&self.whole, |part| &self.whole[part.start as usize..part.end as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_to_a_part_leaves_the_whole_alone() {
        let whole = SharedText::from(Arc::new("one twö three".to_owned()));
        let mut part = whole.part(2..11).part(2..6);
        assert_eq!([&*part, &*part.part(0..3)], ["twö", ""]);
        assert_eq!([part.slice(1..4), part.slice(1..5)], [Some("wö"), None]);
        part.to_mut().push('!');
        assert_eq!([&*part, &*whole], ["twö!", "one twö three"]);
    }
}
