//! An editor's text may hold half of a surrogate pair. JSON can spell that, but no Rust string holds it.

const ESCAPE: usize = r"\ud83d".len();

/// Writes `\ufffd`, which is as long in bytes and in UTF-16, over each lone half. Returns how many
/// bytes are final: the rest is an escape that needs more input.
pub fn mend(json: &mut [u8]) -> usize {
    let mut at = 0;
    while let Some(found) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += found;
        let rest = &mut json[at..];
        let is_lone = match half(rest) {
            Half::Undecided => return at,
            Half::Neither => false,
            Half::Low => true,
            Half::High => match half(&rest[ESCAPE..]) {
                Half::Undecided => return at,
                Half::Low => {
                    at += ESCAPE;
                    false
                }
                _ => true,
            },
        };
        if is_lone {
            rest[..ESCAPE].copy_from_slice(br"\ufffd");
        }
        at += 2;
    }
    json.len()
}

enum Half {
    High,
    Low,
    Neither,
    Undecided,
}

fn half(json: &[u8]) -> Half {
    match json {
        [] | [b'\\'] => Half::Undecided,
        [b'\\', b'u', digits @ ..] => match digits {
            [b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, ..] => Half::High,
            [b'd' | b'D', b'c'..=b'f' | b'C'..=b'F', _, _, ..] => Half::Low,
            [_, _, _, _, ..] => Half::Neither,
            _ => Half::Undecided,
        },
        _ => Half::Neither,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_halves_change_wherever_the_input_is_cut() {
        let json = r#""\ud83d\ude80 \ud83d\n \ude80 \\ud83d \ud83d\ud83d\ude80 \u00e9 \ud83d""#;
        let mended = r#""\ud83d\ude80 \ufffd\n \ufffd \\ud83d \ufffd\ud83d\ude80 \u00e9 \ufffd""#;
        for cut in 0..json.len() {
            let mut bytes = json.as_bytes().to_vec();
            let done = mend(&mut bytes[..cut]);
            assert_eq!(done + mend(&mut bytes[done..]), json.len());
            assert_eq!(bytes, mended.as_bytes());
        }
    }
}
