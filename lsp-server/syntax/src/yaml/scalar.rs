//! The types that LLVM gives scalars (`ScalarDocNode::fromString`). Quotes play no part.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    /// From -2^63 to 2^64 - 1.
    Integer(i128),
    Boolean(bool),
    Float(f64),
    String(&'a str),
    Nil,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tag {
    #[default]
    None,
    /// `!!str` or a bare `!`, which LLVM treats like no tag.
    Inferred,
    /// `!str`, and every tag that LLVM does not know.
    String,
    Integer,
    Boolean,
    Float,
    Nil,
}

impl Tag {
    pub(super) fn named(name: &str) -> Tag {
        match name {
            "!" | "!!str" => Tag::Inferred,
            "!int" => Tag::Integer,
            "!bool" => Tag::Boolean,
            "!float" => Tag::Float,
            "!nil" => Tag::Nil,
            _ => Tag::String,
        }
    }
}

/// The last LLVM that takes `y`, `No`, `ON` and the like for booleans.
pub const LAST_LLVM_WITH_WORD_BOOLEANS: u8 = 21;

/// The type of an untagged scalar.
pub fn infer(text: &str, llvm: u8) -> Scalar<'_> {
    let number = || integer(text).map(Scalar::Integer);
    number()
        .or_else(|| boolean(text, llvm).map(Scalar::Boolean))
        .or_else(|| float(text).map(Scalar::Float))
        .unwrap_or(Scalar::String(text))
}

/// `None` if the text does not fit the tag.
pub(super) fn typed(text: &str, tag: Tag, llvm: u8) -> Option<Scalar<'_>> {
    match tag {
        Tag::None | Tag::Inferred => Some(infer(text, llvm)),
        Tag::String => Some(Scalar::String(text)),
        Tag::Integer => integer(text).map(Scalar::Integer),
        Tag::Boolean => boolean(text, LAST_LLVM_WITH_WORD_BOOLEANS).map(Scalar::Boolean),
        Tag::Float => float(text).map(Scalar::Float),
        Tag::Nil => Some(Scalar::Nil),
    }
}

pub fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (radix, prefix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, 2),
        [b'0', b'b' | b'B', ..] => (2, 2),
        [b'0', b'o', ..] => (8, 2),
        [b'0', b'0'..=b'9', ..] => (8, 1),
        [b'0'..=b'9', ..] => (10, 0),
        _ => return None,
    };
    let digits = unsigned.get(prefix..).filter(|digits| !digits.starts_with('+'))?;
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    if unsigned.len() == text.len() {
        return Some(magnitude);
    }
    Some(-magnitude).filter(|value| *value >= i128::from(i64::MIN))
}

pub fn boolean(text: &str, llvm: u8) -> Option<bool> {
    match text {
        "true" => Some(true),
        "false" => Some(false),
        _ if llvm > LAST_LLVM_WITH_WORD_BOOLEANS => None,
        "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// What C's `strtod` reads in full. It reads the empty string, and stops at a NUL.
fn float(text: &str) -> Option<f64> {
    match text.bytes().next() {
        None | Some(0) => return Some(0.0),
        Some(b'0'..=b'9' | b'+' | b'-' | b'.' | b'i' | b'I' | b'n' | b'N' | b' ' | b'\t'..=b'\r') => {}
        Some(_) => return None,
    }
    let text = text.split('\0').next()?.trim_start_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r']);
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    if let Some(digits) = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        return hexadecimal_float(digits).map(|value| sign * value);
    }
    if let Some((name, payload)) = unsigned.strip_suffix(')').and_then(|call| call.split_once('(')) {
        let is_word = payload.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        return (name.eq_ignore_ascii_case("nan") && is_word).then_some(f64::NAN);
    }
    text.parse().ok()
}

fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent_digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    if whole.len() + fraction.len() == 0 || !exponent_digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let mut digits = whole.chars().chain(fraction.chars());
    let value = digits.try_fold(0.0, |value, digit| Some(value * 16.0 + f64::from(digit.to_digit(16)?)))?;
    Some(value * (exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64).exp2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_take_every_radix_and_both_64_bit_ranges() {
        for (text, value) in [("010", 8), ("0o17", 15), ("0X1f", 31), ("-0b11", -3), ("0", 0)] {
            assert_eq!(infer(text, 22), Scalar::Integer(value), "{text}");
        }
        assert_eq!(integer("18446744073709551615"), Some(u64::MAX.into()));
        assert_eq!(integer("-9223372036854775808"), Some(i64::MIN.into()));
        assert_eq!(integer("-9223372036854775809"), None);
    }

    #[test]
    fn whatever_strtod_reads_is_a_float() {
        for text in
            ["", "1.", ".5", "+1", "08", " 8", "1e3", "Inf", "infinity", "nAn", "nan(1)", "18446744073709551616"]
        {
            assert!(matches!(infer(text, 22), Scalar::Float(_)), "{text:?}");
        }
        assert_eq!(infer("0x1.8p3", 22), Scalar::Float(12.0));
    }

    #[test]
    fn the_rest_are_strings() {
        for text in ["null", "~", ".inf", "1_000", "0O17", "4+4", "8 ", " ", "0x", "1e", "-", "0x+1", "info"] {
            assert_eq!(infer(text, 22), Scalar::String(text));
        }
    }

    #[test]
    fn words_are_booleans_up_to_llvm_21() {
        assert_eq!(infer("N", 21), Scalar::Boolean(false));
        assert_eq!(infer("N", 22), Scalar::String("N"));
        assert_eq!(typed("yes", Tag::Boolean, 22), Some(Scalar::Boolean(true)));
    }
}
