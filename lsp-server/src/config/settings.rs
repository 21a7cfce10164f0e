//! One layer of settings, and how it is read from YAML or from an editor's JSON.
//!
//! Each value is checked inside its own visitor, because that is where the YAML library still
//! knows the value's line.

use std::fmt;
use std::path::{Path, PathBuf};

use amdhsa_analysis::model::target::Triple;
use amdhsa_analysis::{Options, Severity};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::values;

pub(super) const KEYS: [&str; 10] =
    ["triple", "mcpu", "mattr", "llvm", "include-dirs", "defsyms", "defines", "lds", "strict", "rules"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub triple: Option<Triple>,
    pub mcpu: Option<String>,
    pub mattr: Vec<String>,
    pub llvm: Option<u8>,
    pub include_dirs: Vec<PathBuf>,
    pub defsyms: Vec<(String, i64)>,
    pub defines: Vec<(String, String)>,
    pub lds: Option<u32>,
    pub strict: Option<bool>,
    pub rules: Vec<(String, Option<Severity>)>,
    /// Only an editor sets it.
    pub register_hints: bool,
}

/// File patterns, and the settings for the files that match.
pub(super) type Override = (Vec<String>, Settings);

impl Settings {
    /// Lays these settings over `options`. Relative folders start at `base`.
    pub(super) fn apply(&self, base: &Path, options: &mut Options) {
        options.triple = self.triple.clone().or(options.triple.take());
        options.mcpu = self.mcpu.clone().or(options.mcpu.take());
        options.mattr.extend_from_slice(&self.mattr);
        options.llvm = self.llvm.or(options.llvm);
        options.include_dirs.splice(0..0, self.include_dirs.iter().map(|folder| base.join(folder)));
        options.defsyms.extend_from_slice(&self.defsyms);
        options.defines.extend_from_slice(&self.defines);
        options.lds = self.lds.or(options.lds);
        options.strict = self.strict.unwrap_or(options.strict);
        options.rules.extend(self.rules.iter().cloned());
    }

    /// Those that it sets, of the keys whose origin a message can name.
    pub(super) fn keys(&self) -> impl Iterator<Item = String> {
        let are_set =
            [("triple", self.triple.is_some()), ("mcpu", self.mcpu.is_some()), ("mattr", !self.mattr.is_empty())];
        let keys = are_set.into_iter().filter(|(_, is_set)| *is_set).map(|(key, _)| key.to_owned());
        keys.chain(self.defsyms.iter().map(|(name, _)| format!("defsyms.{name}")))
            .chain(self.defines.iter().map(|(name, _)| format!("defines.{name}")))
    }

    /// The options where there is no configuration file.
    pub fn alone(&self) -> Options {
        let mut options = Options::default();
        self.apply(Path::new(""), &mut options);
        options
    }

    /// Reads an editor's `amdhsa` section. A setting with a mistake is left out, and described.
    pub fn from_editor(section: &serde_json::Map<String, serde_json::Value>) -> (Settings, Vec<String>) {
        let (mut settings, mut mistakes) = (Settings::default(), Vec::new());
        for (name, value) in section.iter().filter(|(_, value)| !value.is_null() && *value != "") {
            // The section also holds the editor's own settings, such as the server's path.
            let key = if name == "includeDirs" { "include-dirs" } else { name };
            if KEYS.contains(&key)
                && let Err(error) = (Field { key, settings: &mut settings }).deserialize(value)
            {
                mistakes.push(format!("The setting amdhsa.{name} is ignored: {error}"));
            }
        }
        settings.register_hints = section.get("registerHints").is_some_and(|value| *value == true);
        (settings, mistakes)
    }
}

pub(super) fn read_file(text: &str) -> Result<(Settings, Vec<Override>), serde_yaml::Error> {
    let top = Section { own_key: "overrides" }.deserialize(serde_yaml::Deserializer::from_str(text))?;
    Ok((top.settings, top.overrides))
}

/// Lets a visitor of maps and lists serve as a seed.
macro_rules! seed_for_any {
    (<$($parameter:ident),*> $visitor:ty) => {
        impl<'de, $($parameter),*> DeserializeSeed<'de> for $visitor where $visitor: Visitor<'de> {
            type Value = <Self as Visitor<'de>>::Value;

            fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
                deserializer.deserialize_any(self)
            }
        }
    };
}

/// The top level, which also has `overrides`, or an override, which also has `files`.
#[derive(Clone, Copy)]
struct Section {
    own_key: &'static str,
}

#[derive(Default)]
struct Content {
    settings: Settings,
    files: Vec<String>,
    overrides: Vec<Override>,
}

seed_for_any!(<> Section);

impl<'de> Visitor<'de> for Section {
    type Value = Content;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map of settings, such as `mcpu: gfx942`")
    }

    fn visit_unit<E: Error>(self) -> Result<Content, E> {
        Ok(Content::default())
    }

    fn visit_none<E: Error>(self) -> Result<Content, E> {
        self.visit_unit()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Content, A::Error> {
        let (mut content, mut seen) = (Content::default(), Vec::new());
        while let Some(key) = map.next_key_seed(Scalar(|text: &str| self.new_key(text, &seen)))? {
            seen.push(key);
            match key {
                "files" => content.files = map.next_value_seed(List(Scalar(pattern)))?,
                "overrides" => {
                    let sections = map.next_value_seed(List(Section { own_key: "files" }))?;
                    content.overrides = sections.into_iter().map(|section| (section.files, section.settings)).collect();
                }
                _ => map.next_value_seed(Field { key, settings: &mut content.settings })?,
            }
        }
        if self.own_key == "files" && content.files.is_empty() {
            return Err(Error::custom("an override needs `files`, the patterns that it applies to"));
        }
        Ok(content)
    }
}

impl Section {
    fn new_key(self, text: &str, seen: &[&str]) -> Result<&'static str, String> {
        let keys = || KEYS.into_iter().chain([self.own_key]);
        if seen.contains(&text) {
            return Err(format!("`{text}` is set twice"));
        }
        keys().find(|key| *key == text).ok_or_else(|| values::unknown("key", text, keys()))
    }
}

fn pattern(text: &str) -> Result<String, String> {
    super::matcher(&[text.to_owned()]).map(|_| text.to_owned())
}

/// The value of one of [`KEYS`].
struct Field<'a> {
    key: &'a str,
    settings: &'a mut Settings,
}

impl<'de> DeserializeSeed<'de> for Field<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        let Field { key, settings } = self;
        let folder = |text: &str| Ok(PathBuf::from(text));
        let any_text = |text: &str| Ok(text.to_owned());
        match key {
            "triple" => settings.triple = Some(Scalar(values::triple).deserialize(value)?),
            "mcpu" => settings.mcpu = Some(Scalar(values::processor).deserialize(value)?),
            "mattr" => settings.mattr = List(Scalar(values::features)).deserialize(value)?,
            "llvm" => settings.llvm = Some(Scalar(values::llvm).deserialize(value)?),
            "include-dirs" => settings.include_dirs = List(Scalar(folder)).deserialize(value)?,
            "defsyms" => settings.defsyms = Pairs(values::symbol, values::integer).deserialize(value)?,
            "defines" => settings.defines = Pairs(values::symbol, any_text).deserialize(value)?,
            "lds" => settings.lds = Some(Scalar(values::bytes).deserialize(value)?),
            "strict" => settings.strict = Some(Scalar(values::boolean).deserialize(value)?),
            "rules" => settings.rules = Pairs(values::rule, values::level).deserialize(value)?,
            _ => return Err(Error::custom(values::unknown("key", key, KEYS))),
        }
        Ok(())
    }
}

/// A single value, handed as text to the function that checks it.
#[derive(Clone, Copy)]
struct Scalar<Check>(Check);

seed_for_any!(<Check> Scalar<Check>);

impl<T, Check: Fn(&str) -> Result<T, String>> Visitor<'_> for Scalar<Check> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a single value")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<T, E> {
        self.0(text).map_err(E::custom)
    }

    fn visit_unit<E: Error>(self) -> Result<T, E> {
        self.visit_str("")
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<T, E> {
        self.visit_str(&value.to_string())
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<T, E> {
        self.visit_str(&format!("{value:?}"))
    }
}

/// A list, for which one string or nothing at all may stand.
struct List<Item>(Item);

seed_for_any!(<Item> List<Item>);

impl<'de, Item: DeserializeSeed<'de> + Copy> Visitor<'de> for List<Item> {
    type Value = Vec<Item::Value>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(vec![self.0.deserialize(serde::de::value::StrDeserializer::new(text))?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| list.next_element_seed(self.0).transpose()).collect()
    }
}

/// A map, with a function that checks its keys and one that checks its values.
struct Pairs<Key, Value>(Key, Value);

seed_for_any!(<Key, Value> Pairs<Key, Value>);

impl<'de, T, Key, Value> Visitor<'de> for Pairs<Key, Value>
where
    Key: Fn(&str) -> Result<String, String>,
    Value: Fn(&str) -> Result<T, String>,
{
    type Value = Vec<(String, T)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a map, such as `{ name: value }`")
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Vec::new())
    }

    /// Editors that are set up in Lua or Lisp cannot tell an empty map from an empty list.
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self::Value, A::Error> {
        match list.next_element::<serde::de::IgnoredAny>()? {
            Some(_) => Err(Error::invalid_type(serde::de::Unexpected::Seq, &self)),
            None => Ok(Vec::new()),
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry_seed(Scalar(&self.0), Scalar(&self.1)).transpose()).collect()
    }
}
