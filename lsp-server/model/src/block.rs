//! One metadata document: a block of assembly, a standalone file or a note.

use amdhsa_schemas::{Format, Map};
use amdhsa_syntax::text::Span;
use amdhsa_syntax::yaml::{Entry, Node, Tree};

use crate::Condition;

/// The LLVM that judges code object V2, unless an older one is chosen.
pub const LAST_JUDGE_OF_V2: u8 = 16;
/// Every kernel's rules may look at the root, so that search has a bound, far above any real document.
pub const MOST_KEYS_SEARCHED: usize = 256;

#[derive(Clone, Debug)]
pub struct Block {
    pub format: Format,
    pub tree: Tree,
    /// The LLVM that judges it.
    pub llvm: u8,
    /// All of it, directives included.
    pub span: Span,
    /// The directives around it, in assembly.
    pub begin: Option<Span>,
    pub end: Option<Span>,
    pub condition: Condition,
    /// Text in which lines cannot be read apart from one another, mostly because of a syntax error.
    pub(crate) unread: Vec<Span>,
}

impl Block {
    pub fn root(&self) -> Option<Node<'_>> {
        self.tree.root()
    }

    /// Whether a fault that is already reported may hide kernels, or the whole document.
    pub fn has_unread_text(&self) -> bool {
        !self.unread.is_empty()
    }

    /// The root key that lists the kernels.
    pub fn kernels_key(&self) -> Option<&'static str> {
        match self.format {
            Format::V2 => Some("Kernels"),
            Format::V3 => Some("amdhsa.kernels"),
            Format::Pal => None,
        }
    }

    pub fn kernel_list(&self) -> Option<Node<'_>> {
        self.root()?.get(self.kernels_key()?)
    }

    /// The value of one of the first [`MOST_KEYS_SEARCHED`] root keys.
    pub fn early_value(&self, key: &str) -> Option<Node<'_>> {
        Some(self.root()?.entries().take(MOST_KEYS_SEARCHED).find(|entry| entry.name() == key)?.value)
    }

    /// `amdhsa.version`, or V2's `Version`.
    pub fn version(&self) -> Option<(i128, i128)> {
        let key = if self.format == Format::V2 { "Version" } else { "amdhsa.version" };
        let mut numbers = self.early_value(key)?.items().map(Node::integer);
        let version = (numbers.next()??, numbers.next()??);
        numbers.next().is_none().then_some(version)
    }
}

/// A map's entries under their V3+ names. `v2_path` leads to its table in V2.
pub(crate) fn v3_entries<'a>(node: Node<'a>, format: Format, v2_path: &[&str]) -> Vec<(&'a str, Entry<'a>)> {
    fn add_v2<'a>(node: Node<'a>, map: &'static Map, entries: &mut Vec<(&'a str, Entry<'a>)>) {
        for (entry, key) in node.entries().filter_map(|entry| Some((entry, map.key(entry.name())?))) {
            match (&key.v3, &key.map) {
                (Some(name), _) => entries.push((name, entry)),
                (None, Some(group)) => add_v2(entry.value, group, entries),
                (None, None) => {}
            }
        }
    }
    let mut entries = Vec::with_capacity(24);
    match format {
        Format::V3 | Format::Pal => entries.extend(node.entries().map(|entry| (entry.name(), entry))),
        Format::V2 => {
            let map = amdhsa_schemas::map_at(format, v2_path.iter().copied());
            map.into_iter().for_each(|map| add_v2(node, map, &mut entries));
        }
    }
    entries
}
