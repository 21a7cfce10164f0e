//! Builds text to insert, both as an LSP snippet and as plain text.

/// The tab stop of a kernel's name, which may stand in several places.
const NAME_STOP: usize = 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Snippet {
    pub snippet: String,
    pub plain: String,
    stops: usize,
}

impl Snippet {
    pub fn of(text: &str) -> Snippet {
        let mut snippet = Snippet::default();
        snippet.text(text);
        snippet
    }

    pub fn text(&mut self, text: &str) -> &mut Snippet {
        self.write(text, &['\\', '$'])
    }

    /// A tab stop that holds `default` until something is typed over it.
    pub fn stop(&mut self, default: &str) -> &mut Snippet {
        self.stops += 1;
        self.numbered(NAME_STOP + self.stops, default)
    }

    pub fn name(&mut self, default: &str) -> &mut Snippet {
        self.numbered(NAME_STOP, default)
    }

    /// Writes `text` with the kernel's name in place of each `mark`.
    pub fn text_with_name(&mut self, text: &str, mark: &str, name: &str) {
        for (index, part) in text.split(mark).enumerate() {
            if index > 0 {
                self.name(name);
            }
            self.text(part);
        }
    }

    /// Where the cursor is left.
    pub fn cursor(&mut self) -> &mut Snippet {
        self.snippet.push_str("$0");
        self
    }

    fn numbered(&mut self, number: usize, default: &str) -> &mut Snippet {
        self.snippet.push_str(&format!("${{{number}:"));
        self.write(default, &['\\', '$', '}']).snippet.push('}');
        self
    }

    fn write(&mut self, text: &str, special: &[char]) -> &mut Snippet {
        self.plain.push_str(text);
        for character in text.chars() {
            self.snippet.extend(special.contains(&character).then_some('\\'));
            self.snippet.push(character);
        }
        self
    }
}
