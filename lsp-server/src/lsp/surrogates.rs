//! An editor's text may hold half of a surrogate pair. JSON can spell that, but no Rust string holds it.

const ESCAPE: usize = r"\ud83d".len();

/// Writes `\ufffd`, which is as long in bytes and in UTF-16, over each lone half.
pub fn mend(json: &mut [u8]) {
    let mut at = 0;
    while let Some(found) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        let rest = &mut json[at..];
        match half(rest) {
            Some(Half::High) if half(&rest[ESCAPE..]) == Some(Half::Low) => at += ESCAPE,
            Some(_) => rest[..ESCAPE].copy_from_slice(br"\ufffd"),
            None => {}
        }
        at += 2;
    }
}

#[derive(PartialEq)]
enum Half {
    High,
    Low,
}

fn half(json: &[u8]) -> Option<Half> {
    match json {
        [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, ..] => Some(Half::High),
        [b'\\', b'u', b'd' | b'D', b'c'..=b'f' | b'C'..=b'F', _, _, ..] => Some(Half::Low),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_halves_change() {
        let mut json = br#""\ud83d\ude80 \ud83d\n \ude80 \\ud83d \ud83d\ud83d\ude80 \u00e9 \ud83d""#.to_vec();
        super::mend(&mut json);
        assert_eq!(json, br#""\ud83d\ude80 \ufffd\n \ufffd \\ud83d \ufffd\ud83d\ude80 \u00e9 \ufffd""#);
    }
}
