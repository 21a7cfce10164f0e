//! Takes a mnemonic apart into its stem, types, comparison and qualifiers, and puts their words together.

use amdhsa_schemas::descriptions::{Group, TypeWords, UnitWords, descriptions};

/// The type of a mnemonic that names none, such as `buffer_atomic_add`.
const UNNAMED_TYPE: &str = "b32";

pub(super) struct Parts {
    pub unit: &'static UnitWords,
    stem: &'static str,
    first_type: &'static TypeWords,
    last_type: &'static TypeWords,
    comparison: &'static str,
    /// Whether a load leaves a value as wide as it is.
    keeps_width: bool,
    qualifiers: Vec<&'static str>,
}

impl Parts {
    /// There are none if the mnemonic is not of this unit.
    pub fn of(mnemonic: &str, unit: &'static UnitWords) -> Option<Parts> {
        let table = descriptions();
        let rest =
            if unit.prefix.is_empty() { mnemonic } else { mnemonic.strip_prefix(&unit.prefix)?.strip_prefix('_')? };
        let (mut words, mut types, mut comparison) = (Vec::new(), Vec::new(), "");
        for word in rest.split('_') {
            match (words.last_mut(), table.types.get(word), table.comparisons.get(word)) {
                (Some(_), Some(found), _) => types.push(found),
                (Some(&mut last), _, Some(found)) if str::starts_with(last, "cmp") => comparison = found,
                (Some(last @ &mut "d16"), ..) if word == "hi" => *last = "d16_hi",
                _ => words.push(word),
            }
        }
        let groups: Vec<&'static Group> = unit.groups.iter().filter_map(|name| table.groups.get(name)).collect();
        let (stem, qualifiers) = match find_stem(&groups, rest) {
            Some(stem) => (stem, Vec::new()),
            None => split_stem(&groups, &words)?,
        };
        let first_type = types.first().copied().or(table.types.get(UNNAMED_TYPE))?;
        let last_type = types.last().copied().unwrap_or(first_type);
        // Only floats can be unordered.
        if rest.contains("_lg_i") || rest.contains("_lg_u") {
            comparison = table.comparisons.get("ne")?;
        }
        let keeps_width = rest.contains("d16") && !rest.contains('8') && !rest.contains("byte");
        Some(Parts { unit, stem, first_type, last_type, comparison, keeps_width, qualifiers })
    }

    pub fn text(&self) -> String {
        let widened = self.first_type.widened.iter().filter(|_| !self.keeps_width).map(|text| format!(" {text}"));
        let widened: String = widened.collect();
        let fillings = [
            ("{type}", self.first_type.one.as_str()),
            ("{types}", &self.first_type.many),
            ("{source}", &self.last_type.one),
            ("{sources}", &self.last_type.many),
            ("{widened}", &widened),
            ("{holds}", self.comparison),
            ("{memory}", &self.unit.memory),
        ];
        let stem = fillings.iter().fold(self.stem.to_owned(), |text, (gap, filling)| text.replace(gap, filling));
        self.qualifiers.iter().fold(stem, |text, qualifier| format!("{text} {qualifier}"))
    }
}

fn find_stem(groups: &[&'static Group], key: &str) -> Option<&'static str> {
    groups.iter().find_map(|group| group.stems.get(key)).map(String::as_str)
}

/// The longest stem that some of the words make, if all the others are qualifiers. Returns the texts of both.
fn split_stem(groups: &[&'static Group], words: &[&str]) -> Option<(&'static str, Vec<&'static str>)> {
    let qualifier = |word: &str| groups.iter().find_map(|group| group.qualifiers.get(word)).map(String::as_str);
    let mut choices: Vec<u32> = (0..1 << words.len()).collect();
    choices.sort_by_key(|dropped| dropped.count_ones());
    choices.into_iter().find_map(|dropped| {
        let those =
            |bit: u32| (0..).zip(words).filter(move |(index, _)| dropped >> index & 1 == bit).map(|(_, it)| *it);
        let qualifiers = those(1).map(qualifier).collect::<Option<_>>()?;
        Some((find_stem(groups, &those(0).collect::<Vec<_>>().join("_"))?, qualifiers))
    })
}
