//! Completes and explains the keys and values of the configuration file, from its JSON Schema.

use std::ops::Range;

use amdhsa_analysis::rules;
use amdhsa_analysis::yaml::{Draft, Node};
use serde_json::{Value, json};

/// Stands for the word at the cursor, which may be empty, while the text is parsed.
const PLACEHOLDER: &str = "placeholder";

pub struct Offer {
    pub label: String,
    /// A key brings its colon, unless that is there.
    pub text: String,
    pub is_key: bool,
    /// Markdown.
    pub documentation: Option<String>,
}

/// The word at the cursor, and what could replace it.
pub fn completions(text: &str, cursor: usize) -> Option<(Range<usize>, Vec<Offer>)> {
    let is_in_word = |character: char| character.is_alphanumeric() || "-_".contains(character);
    let (before, after) = text.split_at_checked(cursor).filter(|_| text.len() <= super::MOST_BYTES)?;
    let (before, after) = (before.trim_end_matches(is_in_word), after.trim_start_matches(is_in_word));
    let lead = before.rsplit(['\n', '\r']).next()?.trim_matches([' ', '\u{feff}']);
    let lacks_colon = (lead.is_empty() || lead.ends_with(['-', '{', ','])) && !after.starts_with(':');
    let colon = if lacks_colon { ": " } else { "" };
    let draft = Draft::parse(format!("{before}{PLACEHOLDER}{colon}{after}"), amdhsa_schemas::NEWEST_LLVM)?;

    let schema = super::json_schema();
    let place = Place { whole: &schema, offset: draft.parsed_offset(before.len()), colon };
    Some((before.len()..text.len() - after.len(), place.offers(draft.tree.root()?, &schema)?))
}

/// The word at the cursor, and what it means.
pub fn meaning(text: &str, cursor: usize) -> Option<(Range<usize>, String)> {
    let (word, offers) = completions(text, cursor)?;
    let written = offers.into_iter().find(|offer| Some(offer.label.as_str()) == text.get(word.clone()))?;
    Some((word, written.documentation?))
}

struct Place<'a> {
    whole: &'a Value,
    offset: usize,
    colon: &'a str,
}

impl Place<'_> {
    /// `schema` describes `node`. The schema's few levels bound the recursion.
    fn offers(&self, node: Node<'_>, schema: &Value) -> Option<Vec<Offer>> {
        let schema = self.resolved(schema);
        let holds_cursor = |node: Node<'_>| node.range().contains(&self.offset);
        if node.entries().any(|entry| holds_cursor(entry.key)) {
            let absent = schema.get("properties")?.as_object()?.iter().filter(|(key, _)| node.entry(key).is_none());
            return Some(absent.map(|(key, schema)| self.key(key, schema)).collect());
        }
        if let Some(entry) = node.entries().find(|entry| holds_cursor(entry.value)) {
            return self.offers(entry.value, schema.get("properties")?.get(entry.name())?);
        }
        if let Some(item) = node.items().find(|item| holds_cursor(*item)) {
            return self.offers(item, schema.get("items")?);
        }
        holds_cursor(node).then(|| values(schema).iter().map(value).collect())
    }

    fn key(&self, key: &str, schema: &Value) -> Offer {
        let of_rule = rules::named(key).map(|rule| rule.explanation);
        let documentation = of_rule.or(self.resolved(schema)["description"].as_str()).map(str::to_owned);
        Offer { label: key.to_owned(), text: format!("{key}{}", self.colon), is_key: true, documentation }
    }

    fn resolved<'a>(&'a self, schema: &'a Value) -> &'a Value {
        let target = schema["$ref"].as_str().and_then(|reference| self.whole.pointer(reference.strip_prefix('#')?));
        target.unwrap_or(schema)
    }
}

fn values(schema: &Value) -> Vec<Value> {
    const FEW: u64 = 20;
    if let Some(listed) =
        ["/enum", "/anyOf/0/enum", "/examples"].iter().find_map(|at| schema.pointer(at)).and_then(Value::as_array)
    {
        return listed.clone();
    }
    match (schema["minimum"].as_u64(), schema["maximum"].as_u64()) {
        (Some(least), Some(most)) if most - least <= FEW => (least..=most).rev().map(Value::from).collect(),
        _ if schema["type"] == "boolean" => vec![json!(true), json!(false)],
        _ => Vec::new(),
    }
}

fn value(value: &Value) -> Offer {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let documentation = amdhsa_schemas::processor(&text).map(|processor| processor.description());
    Offer { label: text.clone(), text, is_key: false, documentation }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered(marked: &str) -> Vec<String> {
        let found = completions(&marked.replace('|', ""), marked.find('|').unwrap());
        found.into_iter().flat_map(|(_, offers)| offers).map(|offer| offer.text).collect()
    }

    #[test]
    fn each_place_has_its_keys_or_values() {
        for (marked, wanted, unwanted) in [
            ("|", "mcpu: ", "files: "),
            ("inc|\r\nllvm: 22\r\n", "include-dirs: ", "llvm: "),
            ("mc|: gfx942\n", "mcpu", "mcpu: "),
            ("mcpu: gfx9|\n", "gfx942", "llvm: "),
            ("triple: |\n", "amdgcn-amd-amdpal", "gfx942"),
            ("llvm: |\n", "22", "13"),
            ("rules:\n  arg-order: off\n  arg-|\n", "arg-overlap: ", "arg-order: "),
            ("rules: { arg-order: off, | }\n", "arg-overlap: ", "mcpu: "),
            ("rules: { arg-order: w|\n", "warning", "arg-overlap: "),
            ("overrides:\n  - |\n", "files: ", "overrides: "),
            ("overrides:\n  - files: [a]\n    rules:\n      arg-order: |", "off", "true"),
        ] {
            let offered = offered(marked);
            assert!(
                offered.iter().any(|it| it == wanted) && offered.iter().all(|it| it != unwanted),
                "{marked}: {offered:?}"
            );
        }
        for marked in ["include-dirs: [a, |]", "defsyms:\n  |", "llvm: 22 # a |"] {
            assert_eq!(offered(marked), [] as [&str; 0], "{marked}");
        }
    }
}
