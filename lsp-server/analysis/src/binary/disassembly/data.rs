//! Writes bytes as data directives.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::references::Field;
use crate::binary::stored::Place;

const WORD: usize = 4;
const LINE_BYTES: usize = 16;
const SHORTEST_STRING: usize = 4;

/// The bytes lie at `start`. Returns how many relocations among them no directive can hold.
pub(super) fn write(text: &mut String, bytes: &[u8], start: Place, fields: &BTreeMap<Place, Field>) -> usize {
    let (mut done, mut lost) = (0, 0);
    for (place, field) in fields.range(start..start.at(start.offset + bytes.len())) {
        let at = place.offset - start.offset;
        if at < done || at + field.size > bytes.len() || field.size < WORD {
            lost += usize::from(field.is_relocated);
            continue;
        }
        write_plain(text, &bytes[done..at], start.offset + done);
        text.extend([if field.size == WORD { "  .long " } else { "  .quad " }, &field.expression, "\n"]);
        done = at + field.size;
    }
    write_plain(text, &bytes[done..], start.offset + done);
    lost
}

fn write_plain(text: &mut String, mut bytes: &[u8], mut offset: usize) {
    // Looking for the end of a string again on each of its lines would take time by the square.
    let mut no_string_before = offset;
    while !bytes.is_empty() {
        let is_text = |byte: &&u8| byte.is_ascii_graphic() || matches!(byte, b' ' | b'\n' | b'\t');
        let letters = if offset < no_string_before { 0 } else { bytes.iter().take_while(is_text).count() };
        no_string_before = no_string_before.max(offset + letters);
        let words = if offset.is_multiple_of(WORD) { bytes.as_chunks::<WORD>().0 } else { &[] };
        let repeats = words.iter().take_while(|word| **word == words[0]).count();
        let size = if letters >= SHORTEST_STRING && bytes.get(letters) == Some(&0) {
            let escaped = bytes[..letters].escape_ascii().to_string().replace("\\'", "'");
            text.extend(["  .asciz \"", &escaped, "\"\n"]);
            letters + 1
        } else if repeats * WORD >= LINE_BYTES {
            let _ = match u32::from_le_bytes(words[0]) {
                0 => writeln!(text, "  .zero {}", repeats * WORD),
                word => writeln!(text, "  .fill {repeats}, 4, {word:#010x}"),
            };
            repeats * WORD
        } else if words.is_empty() {
            let size = bytes.len().min(WORD - offset % WORD);
            write_list(text, ".byte", bytes[..size].iter().map(|byte| format!("{byte:#04x}")));
            size
        } else {
            let line = &words[..words.len().min(LINE_BYTES / WORD)];
            write_list(text, ".long", line.iter().map(|word| format!("{:#010x}", u32::from_le_bytes(*word))));
            line.len() * WORD
        };
        (bytes, offset) = (&bytes[size..], offset + size);
    }
}

fn write_list(text: &mut String, directive: &str, values: impl Iterator<Item = String>) {
    let _ = writeln!(text, "  {directive} {}", values.collect::<Vec<_>>().join(", "));
}
