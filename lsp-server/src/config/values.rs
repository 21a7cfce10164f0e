//! Checks the values of settings, whether they come from a flag, the configuration file or the editor.

use amdhsa_analysis::diagnostic::quoted;
use amdhsa_analysis::model::target::Triple;
use amdhsa_analysis::{LLVM_VERSIONS, Severity, rules, spelling};

/// The features that bear on metadata and descriptors.
const FEATURES: [&str; 7] = ["xnack", "sramecc", "sram-ecc", "wavefrontsize32", "wavefrontsize64", "cumode", "tgsplit"];

pub const LEVELS: [(&str, Option<Severity>); 4] = [
    ("off", None),
    ("hint", Some(Severity::Hint)),
    ("warning", Some(Severity::Warning)),
    ("error", Some(Severity::Error)),
];

pub fn triple(text: &str) -> Result<Triple, String> {
    Triple::parse(text).ok_or_else(|| unknown("triple", text, amdhsa_schemas::Os::ALL.map(amdhsa_schemas::Os::triple)))
}

/// A processor, with features if it is written as clang takes it: `gfx90a:xnack+`.
pub fn processor(text: &str) -> Result<String, String> {
    let mut parts = text.split(':');
    let name = parts.next().unwrap_or_default();
    if amdhsa_schemas::processor(name).is_none() && amdhsa_schemas::later_processor(name).is_none() {
        let names = amdhsa_schemas::processors().iter().map(|processor| processor.name.as_str());
        return Err(unknown("processor", name, names));
    }
    const TARGET_FEATURES: [&str; 4] = ["xnack+", "xnack-", "sramecc+", "sramecc-"];
    match parts.find(|feature| !TARGET_FEATURES.contains(feature)) {
        Some(feature) => Err(unknown("target feature", feature, TARGET_FEATURES)),
        None => Ok(text.to_owned()),
    }
}

/// A list such as `+xnack,-cumode`. LLVM has hundreds of features that mean nothing here, so that
/// a build's flags can be passed as they are, only a near miss of one that matters is refused.
pub fn features(text: &str) -> Result<String, String> {
    for feature in text.split(',').map(str::trim).filter(|feature| !feature.is_empty()) {
        let name = feature.trim_matches(['+', '-']);
        if !feature.starts_with(['+', '-']) || feature.ends_with(['+', '-']) {
            return Err(format!("a feature starts with its sign: write `+{name}` or `-{name}`"));
        }
        if !FEATURES.contains(&name) && spelling::nearest(name, FEATURES).is_some() {
            return Err(unknown("feature", name, FEATURES));
        }
    }
    Ok(text.to_owned())
}

pub fn llvm(text: &str) -> Result<u8, String> {
    text.parse().ok().filter(|version| LLVM_VERSIONS.contains(version)).ok_or_else(|| {
        let (oldest, newest) = LLVM_VERSIONS.into_inner();
        format!("expected a major version of LLVM from {oldest} to {newest}, found {}", quoted(text))
    })
}

/// An integer as `llvm-mc --defsym` reads it: a leading `0` means octal.
pub fn integer(text: &str) -> Result<i64, String> {
    let magnitude = text.strip_prefix('-').unwrap_or(text).to_ascii_lowercase();
    let prefixed = [("0x", 16), ("0b", 2), ("0o", 8), ("0", 8)].into_iter().find_map(|(prefix, radix)| {
        magnitude.strip_prefix(prefix).filter(|digits| !digits.is_empty()).map(|digits| (digits, radix))
    });
    let (digits, radix) = prefixed.unwrap_or((&magnitude, 10));
    let value =
        u64::from_str_radix(digits, radix).map_err(|_| format!("expected an integer, found {}", quoted(text)))?;
    Ok(if text.starts_with('-') { value.cast_signed().wrapping_neg() } else { value.cast_signed() })
}

pub fn bytes(text: &str) -> Result<u32, String> {
    let bytes = integer(text).ok().and_then(|bytes| bytes.try_into().ok());
    bytes.ok_or_else(|| format!("expected a number of bytes, found {}", quoted(text)))
}

pub fn symbol(text: &str) -> Result<String, String> {
    if text.is_empty() || text.contains(|character: char| character.is_whitespace() || character == '=') {
        return Err(format!("expected a name, found {}", quoted(text)));
    }
    Ok(text.to_owned())
}

pub fn boolean(text: &str) -> Result<bool, String> {
    text.to_ascii_lowercase().parse().map_err(|_| format!("expected `true` or `false`, found {}", quoted(text)))
}

pub fn rule(text: &str) -> Result<String, String> {
    let names = || rules::all().map(|rule| rule.name);
    rules::named(text).map(|rule| rule.name.to_owned()).ok_or_else(|| unknown("rule", text, names()))
}

pub fn level(text: &str) -> Result<Option<Severity>, String> {
    let level = LEVELS.iter().find(|(name, _)| *name == text);
    level.map(|(_, severity)| *severity).ok_or_else(|| unknown("level", text, LEVELS.map(|(name, _)| name)))
}

/// Names the nearest of `known` or, when none is near and they are few, all of them.
pub fn unknown<'a>(kind: &str, found: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const FEW: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    let advice = match spelling::nearest(found, known.iter().copied()) {
        Some(nearest) => format!("; did you mean `{nearest}`?"),
        None if known.len() <= FEW => format!("; expected one of `{}`", known.join("`, `")),
        None => String::new(),
    };
    format!("unknown {kind} {}{advice}", quoted(found))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_are_read_as_the_assembler_reads_them() {
        for (text, value) in [("0", 0), ("12", 12), ("-3", -3), ("0x1F", 31), ("010", 8), ("0b11", 3)] {
            assert_eq!(integer(text), Ok(value));
        }
        assert_eq!(integer("0xffffffffffffffff"), Ok(-1));
        for text in ["", "08", "0x", "1.5", "five", "18446744073709551616"] {
            assert!(integer(text).is_err(), "{text}");
        }
    }

    #[test]
    fn only_a_near_miss_of_a_feature_is_refused() {
        assert!(features("+xnack,-cumode,+real-true16,+code-object-v3").is_ok());
        assert_eq!(features("+xnak").unwrap_err(), "unknown feature `xnak`; did you mean `xnack`?");
        assert_eq!(features("xnack+").unwrap_err(), "a feature starts with its sign: write `+xnack` or `-xnack`");
    }
}
