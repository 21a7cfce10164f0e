//! The keys and values of code object metadata, from `metadata.yaml`, `metadata-v2.yaml` and `metadata-pal.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::oldest_llvm;

/// A family of documents that share their keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Format {
    /// Code object V2: `Kernels`, `ValueKind`.
    V2,
    /// Code objects V3 to V6: `amdhsa.kernels`, `.value_kind`.
    #[default]
    V3,
    /// The PAL driver's: `amdpal.pipelines`. No assembler verifies it.
    Pal,
}

/// The keys that one kind of map may hold.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Map {
    /// A noun for messages: `root`, `kernel`, `argument`, `global`, or a V2 group of properties.
    pub name: String,
    /// At most 64, so that a `u64` can hold a set of them.
    #[serde(default)]
    pub keys: Vec<Key>,
    /// What every other key holds, in a map whose keys are symbols or numbers.
    pub any_key: Option<Box<Key>>,
    /// Whether real documents have many keys that are not listed.
    #[serde(default)]
    pub is_partial: bool,
}

/// The type of a key's value or, for a list, of each item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Type {
    String,
    Integer,
    Boolean,
    Map,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Key {
    pub name: String,
    #[serde(rename = "type")]
    pub ty: Type,
    /// Whether the value is a list of `ty`.
    #[serde(default)]
    pub list: bool,
    /// The number of items that LLVM insists on.
    pub length: Option<usize>,
    /// The width of a V2 integer, which is unsigned. Later integers have no range.
    pub bits: Option<u8>,
    /// The keys inside, when `ty` is `Map`.
    pub map: Option<Map>,
    /// The allowed strings; empty when any will do.
    #[serde(default)]
    pub values: Vec<Value>,
    /// Whether leaving it out is an error.
    #[serde(default)]
    pub required: bool,
    /// Whether LLVM's manual requires it although the verifier does not.
    #[serde(default)]
    pub manual_requires: bool,
    /// Whether no LLVM looks at the value.
    #[serde(default)]
    pub unchecked: bool,
    /// The first LLVM that verifies the value, unless it is `unchecked`.
    #[serde(default = "oldest_llvm")]
    pub since_llvm: u8,
    /// Whether it is only proposed for LLVM. Such a key is verified as the proposal says.
    #[serde(default)]
    pub proposed: bool,
    /// Whether new metadata should leave it out.
    #[serde(default)]
    pub deprecated: bool,
    /// The first code object version that defines it, if not the first of its format.
    pub since_code_object: Option<u8>,
    /// The V3+ spelling of a V2 key.
    pub v3: Option<String>,
    pub unit: Option<String>,
    /// A usual value, as YAML, for snippets and fixes.
    pub example: Option<String>,
    /// What it means, in Markdown.
    pub doc: String,
    /// What the ROCm runtime does when it is wrong, in Markdown.
    pub when_wrong: Option<String>,
}

/// One allowed string of a key.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Value {
    pub name: String,
    /// The first LLVM that accepts it.
    #[serde(default = "oldest_llvm")]
    pub since_llvm: u8,
    /// The first code object version that defines it, if not the first of its format.
    pub since_code_object: Option<u8>,
    /// The V3+ spelling of a V2 value.
    pub v3: Option<String>,
    /// The bytes that the runtime writes for an argument of this kind, where that is fixed.
    pub size: Option<u64>,
    /// A hidden argument's offset in the hidden block of code objects V5 and V6.
    pub slot_v5: Option<u64>,
    /// A hidden argument's offset in the hidden block before V5.
    pub slot_v3: Option<u64>,
    /// What it means, in Markdown. A V2 value takes the text of its V3+ twin.
    #[serde(default)]
    pub doc: String,
}

/// The part of the kernarg segment that holds the hidden arguments.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HiddenBlockSizes {
    pub alignment: u64,
    /// Before code object V5.
    pub bytes_v3: u64,
    pub bytes_v5: u64,
}

#[derive(Deserialize)]
struct Table {
    root: Map,
    #[serde(default, rename = "hidden-block")]
    hidden_block: HiddenBlockSizes,
}

static V3: LazyLock<Table> = LazyLock::new(|| table!("metadata"));

static V2: LazyLock<Map> = LazyLock::new(|| {
    let Table { mut root, .. } = table!("metadata-v2");
    root.inherit_value_facts(&V3.root);
    root
});

pub fn hidden_block_sizes() -> &'static HiddenBlockSizes {
    &V3.hidden_block
}

static PAL: LazyLock<Map> = LazyLock::new(|| {
    let Table { root, .. } = table!("metadata-pal");
    root
});

/// The keys at the top of a document.
pub fn root(format: Format) -> &'static Map {
    match format {
        Format::V2 => &V2,
        Format::V3 => &V3.root,
        Format::Pal => &PAL,
    }
}

/// The table for the map under these keys, outermost first. List items add nothing to a path,
/// so `["amdhsa.kernels", ".args"]` gives the keys of an argument.
pub fn map_at<'a>(format: Format, path: impl IntoIterator<Item = &'a str>) -> Option<&'static Map> {
    path.into_iter().try_fold(root(format), |map, name| map.key(name)?.map.as_ref())
}

/// Every table of a format, outermost first.
pub fn maps(format: Format) -> Vec<&'static Map> {
    let (mut maps, mut next) = (vec![root(format)], 0);
    while let Some(map) = maps.get(next).copied() {
        for inner in map.all_keys().filter_map(|key| key.map.as_ref()) {
            // Several keys may hold the same kind of map.
            if maps.iter().all(|known| known.name != inner.name) {
                maps.push(inner);
            }
        }
        next += 1;
    }
    maps
}

/// Every V3+ `.value_kind`, with the sizes and slots of the hidden ones.
pub fn value_kinds() -> &'static [Value] {
    static KINDS: LazyLock<&[Value]> = LazyLock::new(|| {
        map_at(Format::V3, ["amdhsa.kernels", ".args"])
            .and_then(|argument| argument.key(".value_kind"))
            .map_or(&[], |key| &key.values)
    });
    &KINDS
}

/// The V3+ `.value_kind` of this name.
pub fn value_kind(name: &str) -> Option<&'static Value> {
    value_kinds().iter().find(|kind| kind.name == name)
}

impl Map {
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name).or(self.any_key.as_deref())
    }

    /// The listed keys, and the one that stands for any other.
    pub fn all_keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().chain(self.any_key.as_deref())
    }

    /// The index of a key in `keys`.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.keys.iter().position(|key| key.name == name)
    }

    /// Gives each V2 value the size, slot and text of its twin, so that they are written once.
    fn inherit_value_facts(&mut self, v3: &Map) {
        for key in &mut self.keys {
            let twin = key.v3.as_deref().and_then(|name| v3.key(name));
            if let Some(map) = &mut key.map {
                // V2 groups such as `Attrs` have no twin: their keys lie in the V3 kernel itself.
                map.inherit_value_facts(twin.and_then(|twin| twin.map.as_ref()).unwrap_or(v3));
            }
            for value in &mut key.values {
                if let Some(twin) = twin.and_then(|twin| twin.value(value.v3.as_deref()?)) {
                    value.size = twin.size;
                    value.slot_v3 = twin.slot_v3;
                    value.doc.clone_from(&twin.doc);
                }
            }
        }
    }
}

impl Key {
    /// Its name from code object V3 on.
    pub fn v3_name(&self) -> &str {
        self.v3.as_ref().unwrap_or(&self.name)
    }

    pub fn value(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|value| value.name == name)
    }

    /// Whether a malformed value is an error when this LLVM assembles it.
    pub fn is_checked_by(&self, llvm: u8) -> bool {
        !self.unchecked && self.since_llvm <= llvm
    }

    /// The type in words, such as `list of 3 integers`.
    pub fn type_name(&self) -> String {
        let item = match self.ty {
            Type::String => "string",
            Type::Integer => "integer",
            Type::Boolean => "boolean",
            Type::Map => "map",
        };
        match (self.list, self.length) {
            (false, _) => item.to_owned(),
            (true, None) => format!("list of {item}s"),
            (true, Some(length)) => format!("list of {length} {item}s"),
        }
    }
}

impl Value {
    /// Its name from code object V3 on.
    pub fn v3_name(&self) -> &str {
        self.v3.as_ref().unwrap_or(&self.name)
    }

    /// Whether this is a kind of argument that the runtime fills in.
    pub fn is_hidden(&self) -> bool {
        self.v3_name().starts_with("hidden_")
    }
}
