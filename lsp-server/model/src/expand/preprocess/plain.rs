//! Finds the lines that can go to the assembler as they are written, which in most files is nearly all.

use amdhsa_syntax::cpp::is_name_byte;
use amdhsa_syntax::text::next_line_start;

use super::definitions::{Definition, Definitions};

/// The end of each directive that opens or closes a block of YAML.
pub(super) const BLOCK_SUFFIX: &str = "_metadata";

static IS_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = is_name_byte(byte as u8);
        byte += 1;
    }
    table
};

/// Where the first line from `start` on begins that may hold a directive or a macro, or go on below. A line that is
/// passed over is surely plain; the one found may be, too.
pub(super) fn end_of_plain_lines(
    text: &str,
    start: usize,
    definitions: &Definitions,
    offset: usize,
    is_in_block: bool,
) -> usize {
    let bytes = text.as_bytes();
    let (mut line, mut at, mut is_in_comment) = (start, start, false);
    while let Some(rest @ [first, ..]) = bytes.get(at..) {
        if IS_NAME_BYTE[usize::from(*first)] {
            let length = rest.iter().take_while(|byte| IS_NAME_BYTE[usize::from(**byte)]).count();
            let name = || text.get(at..at + length).unwrap_or_default();
            let is_macro = definitions.may_hold(*first, length)
                && !matches!(definitions.at(name(), offset), None | Some(Definition::Undefined));
            if is_macro || (length > BLOCK_SUFFIX.len() && rest[..length].ends_with(BLOCK_SUFFIX.as_bytes())) {
                return line;
            }
            at += length;
            continue;
        }
        match rest {
            [b'\n' | b'\r', ..] => {
                if is_in_comment || (is_in_block && !is_printed_alike(&bytes[line..at])) {
                    return line;
                }
                line = if *first == b'\n' { at + 1 } else { next_line_start(text, at) };
                at = line - 1;
            }
            [b'#', ..] | [b'\\', b'\n' | b'\r' | b' ' | b'\t', ..] | [0x0b | 0x0c, ..] => return line,
            [b'/', b'*', ..] => {
                is_in_comment = true;
                at += 1;
            }
            [b'*', b'/', ..] => is_in_comment = false,
            _ => {}
        }
        at += 1;
    }
    line
}

/// Whether YAML reads the line as it would after clang had printed it, with one space for each gap.
fn is_printed_alike(line: &[u8]) -> bool {
    let has_wide_gap = |three: &[u8]| matches!(three, [before, b' ', b' '] if !b": ".contains(before));
    !line.contains(&b'\t') && !line.windows(2).any(|two| two == b"/*") && !line.windows(3).any(has_wide_gap)
}
