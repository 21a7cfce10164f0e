//! Writes the code or the data of one piece.

use super::Writer;
use crate::binary::disassembly::code::Code;
use crate::binary::disassembly::data;
use crate::binary::disassembly::pieces::{Kind, Piece};
use crate::diagnostic::Severity;
use crate::limits;
use crate::rules::reading::limit_exceeded;

const COMMENT_COLUMN: usize = 60;
const NOP: [u8; 4] = 0xbf80_0000u32.to_le_bytes();

impl Writer<'_> {
    pub(super) fn code(&mut self, piece: &Piece<'_>, code: &Code, next: Option<&Piece<'_>>) {
        let (from, range) = (self.from, piece.start..piece.end());
        let mut labels = from.references.labels.range(range.clone()).filter(|it| *it.0 > piece.start).peekable();
        let mut fields = from.references.fields.range(range.clone()).peekable();
        let mut comments = self.comments.map(|comments| comments.range(range).peekable());
        for (bytes, plain) in code.lines() {
            let (place, text) = (piece.start.at(bytes.start), &mut self.page.input.text);
            text.extend(labels.next_if(|(at, _)| **at == place).into_iter().flat_map(|(_, label)| [label, ":\n"]));
            let (start, own) = (text.len(), &piece.bytes[bytes.start - piece.start.offset..][..bytes.len()]);
            self.page.places.lines.push((start, place));
            let (mut inside, mut symbolic) = (0, None);
            while let Some((at, field)) = fields.next_if(|(at, _)| at.offset < bytes.end) {
                let within = at.offset - bytes.start..at.offset - bytes.start + field.size;
                // Without a specifier, the assembler takes a symbol in a literal as relative.
                let is_absolute = field.size == 4 && !field.expression.contains('@');
                symbolic = code.line_with(own, within, &field.expression).filter(|_| inside == 0 && !is_absolute);
                inside += 1;
            }
            if inside > 0 && symbolic.is_none() {
                self.lost_relocations += data::write(text, own, place, &from.references.fields);
                continue;
            }
            text.extend(["  ", symbolic.as_deref().unwrap_or(plain)]);
            if let Some(comments) = &mut comments {
                let comment = comments.next_if(|(at, _)| **at == place).map(|(_, comment)| comment.as_str());
                end_with_comment(text, start, from.object.address_of(place), comment);
            }
            text.push('\n');
        }
        // The alignment of what follows gives its padding back.
        let end = code.end.max(piece.start.offset);
        let (words, rest) = piece.bytes[end - piece.start.offset..].as_chunks();
        let power = next.filter(|next| next.start == piece.end()).and_then(|next| self.alignment(next));
        let is_aligning = power.is_some_and(|power| words.len() * NOP.len() < 1 << power) && piece.ending.is_empty();
        let is_relocated = from.references.fields.range(piece.start.at(end)..piece.end()).next().is_some();
        if is_relocated || !(is_aligning && rest.is_empty() && words.iter().all(|word| *word == NOP)) {
            self.data(piece, end);
        }
    }

    pub(super) fn data(&mut self, piece: &Piece<'_>, from: usize) {
        let (bytes, fields) = (&piece.bytes[from - piece.start.offset..], &self.from.references.fields);
        self.lost_relocations += data::write(&mut self.page.input.text, bytes, piece.start.at(from), fields);
    }

    pub(super) fn hidden(&mut self, piece: &Piece<'_>) {
        let at = self.line("  ", &format!(".space {} ; not shown: `disassemble` prints it", piece.size));
        if piece.kind == Kind::Oversized && piece.starting.iter().any(|it| Some(&*it.name) == piece.function) {
            let limit = limits::FUNCTION_BYTES >> 20;
            let message = format!("this code passes the limit of {limit} MiB for a function, so it is not checked");
            self.page.report.by(&limit_exceeded::RULE, at, message).severity(Severity::Warning);
        }
    }
}

/// The line begins at `start`.
#[inline]
fn end_with_comment(text: &mut String, start: usize, address: u64, comment: Option<&str>) {
    const SPACES: &str = "                                                            ";
    let padding = COMMENT_COLUMN.saturating_sub(text.len() - start).clamp(1, SPACES.len());
    *text += &SPACES[..padding];
    *text += "; 0x";
    // Formatting would take a tenth of the whole command's time.
    let digits = (0..=address.max(1).ilog2() / 4).rev().map(|place| (address >> (4 * place)) as u32 % 16);
    digits.filter_map(|digit| char::from_digit(digit, 16)).for_each(|digit| text.push(digit));
    text.extend(comment.into_iter().flat_map(|comment| [" loads ", comment]));
}
