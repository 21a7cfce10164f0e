//! The values that depend on where the preprocessor is: `__FILE__`, `__LINE__` and `__COUNTER__`.

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub name: String,
    /// An offset of the file, and its line. Counting goes on from there.
    pub counted: (usize, usize),
    /// Unknown once an undecidable arm has used it.
    pub counter: Option<u64>,
    /// Whether any of the three has been asked for since this was last cleared.
    pub is_used: bool,
}

impl Default for Place {
    fn default() -> Place {
        Place { name: String::new(), counted: (0, 1), counter: Some(0), is_used: false }
    }
}

impl Place {
    pub fn file(&mut self) -> String {
        self.is_used = true;
        format!("\"{}\"", self.name)
    }

    pub fn line(&mut self, text: &str, offset: usize) -> usize {
        let (from, line) = self.counted;
        let between = text.as_bytes().get(from.min(offset)..from.max(offset)).unwrap_or_default();
        let count = memchr::memchr_iter(b'\n', between).count();
        self.counted = (offset, if offset < from { line.saturating_sub(count) } else { line.saturating_add(count) });
        self.is_used = true;
        self.counted.1
    }

    pub fn count(&mut self) -> Option<u64> {
        self.is_used = true;
        self.counter.replace(self.counter? + 1)
    }
}
