//! The operands of `.section` (`ELFAsmParser::parseSectionArguments`).

use std::fmt;
use std::ops::Range;

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::cpp::integer;

use super::literals;

const LETTERS: &str = "awxMSGToeR?";
/// The flags that older assemblers take for any processor, and that mean nothing here.
const FOREIGN_LETTERS: &str = "cdsy";
const FLAG_NAMES: [(&str, char); 5] =
    [("alloc", 'a'), ("write", 'w'), ("execinstr", 'x'), ("tls", 'T'), ("exclude", 'e')];
const TYPES: [&str; 7] = ["progbits", "nobits", "note", "init_array", "fini_array", "preinit_array", "unwind"];
/// The flags of a section that has this name, or a name that goes on after it with a dot.
const IMPLIED: [(&str, &str); 13] = [
    (".text", "ax"),
    (".init", "ax"),
    (".fini", "ax"),
    (".rodata", "a"),
    (".rodata1", "a"),
    (".data", "aw"),
    (".data1", "aw"),
    (".bss", "aw"),
    (".init_array", "aw"),
    (".fini_array", "aw"),
    (".preinit_array", "aw"),
    (".tdata", "awT"),
    (".tbss", "awT"),
];

/// A bit for each of `LETTERS`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Flags(u16);

impl Flags {
    fn of(letters: impl IntoIterator<Item = char>) -> Flags {
        Flags(letters.into_iter().filter_map(|letter| LETTERS.find(letter)).fold(0, |bits, bit| bits | 1 << bit))
    }

    pub fn implied_by(name: &str) -> Flags {
        let is_of =
            |prefix: &str| name.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        IMPLIED.iter().find(|(prefix, _)| is_of(prefix)).map_or(Flags(0), |(_, letters)| Flags::of(letters.chars()))
    }

    pub fn with(self, more: Flags) -> Flags {
        Flags(self.0 | more.0)
    }

    fn has_any(self, letters: &str) -> bool {
        self.0 & Flags::of(letters.chars()).0 != 0
    }

    pub fn is_code(self) -> bool {
        self.has_any("x")
    }

    /// Whether they may make another section of the same name.
    pub fn may_be_apart(self) -> bool {
        self.has_any("Go?")
    }

    /// Whether the assembler holds them against those that a section of the same name already has.
    pub fn are_compared(self) -> bool {
        self.0 != 0 && !self.may_be_apart()
    }
}

impl fmt::Display for Flags {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut letters = LETTERS.char_indices().filter(|(bit, _)| self.0 & 1 << bit != 0);
        letters.try_for_each(|(_, letter)| write!(out, "{letter}"))
    }
}

#[derive(Default)]
pub(super) struct SectionOperands {
    pub name: Range<usize>,
    pub flags: Option<(Flags, Range<usize>)>,
}

/// What was expected at the cursor.
type Read<T = ()> = Result<T, &'static str>;

impl SectionOperands {
    pub fn read(&mut self, cursor: &mut Cursor<'_>, may_have_subsection: bool) -> Read {
        self.name = name(cursor)?;
        if !cursor.eat(b',') {
            return Ok(());
        }
        cursor.skip_blanks();
        if may_have_subsection && cursor.byte() != Some(b'"') {
            field(cursor, "the number of a subsection")?;
            if !cursor.eat(b',') {
                return Ok(());
            }
            cursor.skip_blanks();
        }
        let start = cursor.at;
        let flags = if cursor.byte() == Some(b'#') { named_flags(cursor)? } else { lettered_flags(cursor)? };
        self.flags = Some((flags, start..cursor.at));
        if !cursor.eat(b',') {
            return if flags.has_any("MG") { Err("`,` and a type, which the flags `M` and `G` need") } else { Ok(()) };
        }
        let has_entries = section_type(cursor)?.starts_with("llvm_");
        let needed =
            [("M", "`,` and the size of an entry"), ("o", "`,` and a symbol"), ("G", "`,` and the name of a group")];
        for (letter, what) in needed.into_iter().filter(|(letter, _)| flags.has_any(letter)) {
            if !cursor.eat(b',') {
                return Err(what);
            }
            cursor.skip_blanks();
            if letter == "M" && cursor.slice(&literals::field(&mut { *cursor })) == "0" {
                return Err("a size above 0");
            }
            field(cursor, what)?;
        }
        while cursor.eat(b',') {
            cursor.skip_blanks();
            let mut ahead = *cursor;
            match ahead.word() {
                "unique" if ahead.eat(b',') => {
                    // That makes another section of the same name.
                    self.flags = self.flags.take().map(|(flags, range)| (flags.with(Flags::of(['?'])), range));
                    *cursor = ahead;
                    field(cursor, "a number")?;
                }
                "comdat" if flags.has_any("G") => *cursor = ahead,
                _ if has_entries => field(cursor, "a number")?,
                _ => return Err("`comdat` after a group, or `unique, NUMBER`"),
            }
        }
        Ok(())
    }
}

/// Any tokens with no blank between them.
fn name(cursor: &mut Cursor<'_>) -> Read<Range<usize>> {
    if let Ok(quoted) = literals::raw_string(cursor) {
        return Ok(quoted);
    }
    let start = cursor.at;
    while !cursor.at_statement_end() && !matches!(cursor.rest(), [b' ' | b'\t' | b',', ..] | [b'/', b'*', ..]) {
        cursor.at += 1;
    }
    if cursor.at == start { Err("the name of a section") } else { Ok(start..cursor.at) }
}

fn field(cursor: &mut Cursor<'_>, what: &'static str) -> Read {
    cursor.skip_blanks();
    if literals::field(cursor).is_empty() { Err(what) } else { Ok(()) }
}

fn lettered_flags(cursor: &mut Cursor<'_>) -> Read<Flags> {
    let range = literals::raw_string(cursor).map_err(|_| "flags in double quotes, such as `\"a\"`")?;
    let letters = cursor.slice(&range);
    if let Some(bits) = integer(letters) {
        let usual = [(1, 'w'), (2, 'a'), (4, 'x'), (0x10, 'M'), (0x200, 'G'), (!7, '?')];
        return Ok(Flags::of(usual.into_iter().filter(|(mask, _)| bits & mask != 0).map(|(_, letter)| letter)));
    }
    if !letters.chars().all(|letter| LETTERS.contains(letter) || FOREIGN_LETTERS.contains(letter)) {
        cursor.at = range.start - 1;
        return Err("flags from among `a`, `w`, `x`, `M`, `S`, `G`, `T`, `o`, `e` and `R`");
    }
    Ok(Flags::of(letters.chars()))
}

fn named_flags(cursor: &mut Cursor<'_>) -> Read<Flags> {
    let mut flags = Flags::default();
    while cursor.eat(b'#') {
        cursor.skip_blanks();
        let word = { *cursor }.word();
        let (_, letter) = FLAG_NAMES.iter().find(|(name, _)| *name == word).ok_or("`alloc`, `write` or `execinstr`")?;
        flags = flags.with(Flags::of([*letter]));
        cursor.at += word.len();
        cursor.eat(b',');
    }
    Ok(flags)
}

fn section_type<'a>(cursor: &mut Cursor<'a>) -> Read<&'a str> {
    const EXPECTED: &str = "a type such as `@progbits`, `@nobits` or `@note`";
    if !(cursor.eat(b'@') || cursor.eat(b'%') || cursor.byte() == Some(b'"')) {
        return Err(EXPECTED);
    }
    let mut ahead = *cursor;
    let range = ahead.name();
    let name = ahead.slice(&range);
    if !(TYPES.contains(&name) || name.starts_with("llvm_") || integer(name).is_some()) {
        return Err(EXPECTED);
    }
    *cursor = ahead;
    Ok(name)
}
