//! Decodes a piece of code into lines, and notes where it branches and which addresses it works out.

use std::fmt::Write;
use std::ops::Range;

use amdhsa_isa::{Candidate, Decoded, Flags, Register, Repeats, Role, decode, likely_size};

use super::pieces::Piece;

const WORD: usize = 4;
/// How many instructions after an `s_getpc_b64` may add to its result.
const LONGEST_SUM: usize = 8;
/// gfx10.1 cannot branch this far, so the assembler would pad a branch to such a label.
const FAULTY_DISTANCE: i64 = 0x3f;

/// A kernel may have another wave size than the file is assembled with.
#[derive(Clone, Copy)]
pub(super) struct Waves {
    pub file: Candidate,
    pub own: Candidate,
}

/// Offsets are those of the section.
#[derive(Default)]
pub(super) struct Code {
    text: String,
    /// Where each line's bytes start, and where its text ends.
    lines: Vec<(usize, usize)>,
    /// After the last line. Filler, or less than a word, may follow.
    pub end: usize,
    /// Where each stands, and where it goes.
    pub branches: Vec<(usize, usize)>,
    pub sums: Vec<Sum>,
    waves: Option<Waves>,
}

/// An address that is worked out from the program counter.
pub(super) struct Sum {
    pub counter: usize,
    pub distance: i64,
    /// One of 8 bytes, or the low half and perhaps the high one.
    pub literals: Vec<Range<usize>>,
}

impl Code {
    pub fn decode(piece: &Piece<'_>, waves: Waves) -> Code {
        let bytes = &piece.bytes[..(piece.bytes.len() - trailing_filler(piece, waves.own)) / WORD * WORD];
        let (text, lines) = (String::with_capacity(8 * bytes.len()), Vec::with_capacity(bytes.len() / WORD));
        let mut code = Code { text, lines, waves: Some(waves), ..Code::default() };
        let (mut rest, mut offset) = (bytes, piece.start.offset);
        let mut repeats = Repeats::default();
        while !rest.is_empty() {
            let size = match repeats.find(rest) {
                Some((size, text)) => {
                    code.text.extend_from_within(Range::clone(text));
                    size
                }
                None => code.add_line(rest, offset, waves, &mut repeats),
            };
            code.lines.push((offset, code.text.len()));
            (rest, offset) = (&rest[size..], offset + size);
        }
        code.end = offset;
        code
    }

    /// The bytes and the text of each line.
    pub fn lines(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        let mut start = 0;
        self.lines.iter().enumerate().map(move |(index, &(offset, end))| {
            let next = self.lines.get(index + 1).map_or(self.end, |(next, _)| *next);
            (offset..next, &self.text[std::mem::replace(&mut start, end)..end])
        })
    }

    pub fn has_line_at(&self, offset: usize) -> bool {
        self.lines.binary_search_by_key(&offset, |(start, _)| *start).is_ok()
    }

    /// The instruction in `bytes`, with an expression for those of `field`, if the assembler takes one there.
    pub fn line_with(&self, bytes: &[u8], field: Range<usize>, expression: &str) -> Option<String> {
        let waves = self.waves.filter(|waves| waves.agree_on(bytes))?;
        let decoded = decode(bytes, waves.own).filter(|decoded| decoded.symbolic_bytes() == Some(field))?;
        let mut text = String::new();
        decoded.print_with(expression, &mut text).then_some(text)
    }

    /// For the instruction at the start of some whole words. Returns its size.
    fn add_line(&mut self, bytes: &[u8], offset: usize, waves: Waves, repeats: &mut Repeats<Range<usize>>) -> usize {
        let start = self.text.len();
        let Some(decoded) = decode(bytes, waves.own) else {
            let size = bytes
                .first_chunk()
                .map_or(WORD, |first| likely_size(u32::from_le_bytes(*first), waves.own))
                .min(bytes.len());
            self.keep_as_words(&bytes[..size], start);
            return size;
        };
        let (own, following) = bytes.split_at(decoded.size);
        let is_exact = decoded.print(&mut self.text) && waves.agree_on(own);
        if !is_exact {
            self.keep_as_words(own, start);
        }
        if !(is_exact && self.note_target(&decoded, offset, following)) {
            repeats.add(own, &decoded, start..self.text.len());
        }
        decoded.size
    }

    /// What has been printed from `start` on becomes its comment.
    fn keep_as_words(&mut self, bytes: &[u8], start: usize) {
        let meaning = self.text.split_off(start);
        for (place, word) in bytes.as_chunks().0.iter().enumerate() {
            let _ = write!(self.text, "{} {:#010x}", if place == 0 { ".long" } else { "," }, u32::from_le_bytes(*word));
        }
        self.text.extend([" ; ", if meaning.is_empty() { "no known instruction" } else { &meaning }]);
    }

    /// Returns whether its meaning depends on where it stands.
    fn note_target(&mut self, decoded: &Decoded, offset: usize, following: &[u8]) -> bool {
        let (instruction, end) = (&decoded.instruction, offset + decoded.size);
        if instruction.is(Flags::BRANCH | Flags::CALL) {
            let is_padded = |words: &i64| *words == FAULTY_DISTANCE && instruction.candidate().major() == 10;
            let words = instruction.integer(Role::Target).filter(|words| !is_padded(words));
            let target = words.and_then(|words| end.checked_add_signed(words as isize * WORD as isize));
            self.branches.extend(target.map(|target| (offset, target)));
        } else if instruction.is(Flags::SALU) && matches!(instruction.mnemonic().name(), "s_getpc_b64" | "s_get_pc_i64")
        {
            let sum = instruction.register(Role::Dst).map(|pair| sum(pair, end, following, instruction.candidate()));
            self.sums.extend(sum.flatten());
        } else {
            return false;
        }
        true
    }
}

impl Waves {
    #[inline]
    fn agree_on(self, bytes: &[u8]) -> bool {
        let text = |candidate| {
            let mut text = String::new();
            decode(bytes, candidate)?.print(&mut text).then_some(text)
        };
        self.file == self.own || text(self.file) == text(self.own)
    }
}

/// The bytes at its end that only fill up. Within a symbol's size there are none.
fn trailing_filler(piece: &Piece<'_>, candidate: Candidate) -> usize {
    let (words, rest) = piece.bytes.as_chunks::<WORD>();
    let fills = |word: &[u8; WORD]| *word == [0; WORD] || decode(word, candidate).is_some_and(|it| it.is_filler());
    let Some(last) = words.last().filter(|last| rest.is_empty() && piece.ending.is_empty() && fills(last)) else {
        return 0;
    };
    let count = words.iter().rev().take_while(|word| *word == last).count();
    // The first may be the end of a longer instruction.
    let before = &piece.bytes[..(words.len() - count) * WORD];
    let is_clear = |last: &[u8; WORD]| likely_size(u32::from_le_bytes(*last), candidate) == WORD;
    let clear = if before.last_chunk().is_none_or(is_clear) { count } else { count - 1 };
    clear * WORD
}

/// What the instructions in `bytes` add to a program counter in `pair`, if that is a constant with a literal.
fn sum(pair: Register, counter: usize, bytes: &[u8], candidate: Candidate) -> Option<Sum> {
    let [low, high] = [0, 1].map(|half| Register::new(pair.file, pair.first + half, 1));
    let (mut sum, mut at) = (Sum { counter, distance: 0, literals: Vec::new() }, 0);
    for _ in 0..LONGEST_SUM {
        let decoded = decode(bytes.get(at..)?, candidate)?;
        let (instruction, start) = (&decoded.instruction, counter + at);
        at += decoded.size;
        let name = instruction.mnemonic().name();
        let Some(result) = instruction.register(Role::Dst).filter(|it| it.overlaps(pair) && name != "s_sext_i32_i16")
        else {
            continue;
        };
        let addend = instruction.integer(Role::Src1).filter(|_| instruction.register(Role::Src0) == Some(result))?;
        let literal = decoded.symbolic_bytes().map(|bytes| start + bytes.start..start + bytes.end);
        match (name, sum.literals.len()) {
            ("s_add_nc_u64", 0) if result == pair => {
                let literal = literal.filter(|literal| literal.len() == 2 * WORD)?;
                return Some(Sum { distance: addend, literals: vec![literal], ..sum });
            }
            ("s_add_u32" | "s_add_co_u32", 0) if result == low => {
                sum.literals.push(literal?);
                sum.distance = i64::from(addend as u32);
            }
            ("s_addc_u32" | "s_add_co_ci_u32", 1) if result == high => {
                sum.literals.extend(literal);
                return Some(Sum { distance: sum.distance | addend << 32, ..sum });
            }
            _ => return None,
        }
    }
    None
}
