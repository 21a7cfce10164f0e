//! The one parser of registers, and the checks that a register exists.

use std::ops::Range;

use amdhsa_schemas::instructions::Candidates;
use amdhsa_syntax::asm::expression::{NoSymbols, Scope};
use amdhsa_syntax::asm::{Cursor, is_word_byte};
use amdhsa_syntax::words::quoted;

use super::line::{Parser, UnsetSymbols, processors_named};
use super::numbers::digits;
use crate::fault::{Fault, FaultKind};
use crate::instruction::Value;
use crate::register::{Half, Register, RegisterFile, SPECIAL_REGISTERS};

/// Takes the register at the cursor, under any of its spellings: `v1`, `s[base:base+1]`, `[s0,s1]` or `vcc`.
///
/// The value is `Register` or `UnknownRegister`. There is none, and the cursor stays, if the text names no register.
/// Whether a processor has the register, or takes it so aligned, is not asked.
pub fn read_register(cursor: &mut Cursor<'_>, scope: &dyn Scope) -> Option<Value> {
    let mut parser = Parser::new(*cursor, scope, Candidates::ALL, UnsetSymbols::AreNumbers);
    let value = parser.spelled_register()?;
    cursor.at = parser.cursor.at;
    Some(value)
}

/// The file whose prefix starts the bytes, and the length of the prefix.
#[inline(always)]
fn numbered_file(bytes: &[u8]) -> Option<(RegisterFile, usize)> {
    Some(match bytes {
        [b'v', ..] => (RegisterFile::Vgpr, 1),
        [b's', ..] => (RegisterFile::Sgpr, 1),
        [b'a', b'c', b'c', ..] => (RegisterFile::Agpr, 3),
        [b'a', ..] => (RegisterFile::Agpr, 1),
        [b't', b't', b'm', b'p', ..] => (RegisterFile::Ttmp, 4),
        _ => return None,
    })
}

#[inline]
fn special(word: &str) -> Option<Register> {
    // Most words here are symbols, which this rules out at once.
    if !matches!(
        word.as_bytes(),
        [b'v', b'c', ..]
            | [b'e', b'x', ..]
            | [b'm', b'0']
            | [b'n', b'u', ..]
            | [b'f' | b'x' | b't' | b'l' | b'p', ..]
            | [b's', b'r' | b'c' | b'h', ..]
    ) {
        return None;
    }
    let is_it = |name: &str| name == word || (name.strip_prefix("src_") == Some(word) && !word.starts_with("flat"));
    SPECIAL_REGISTERS.iter().find(|(name, _)| is_it(name)).map(|(_, register)| *register)
}

/// The register that a single word names, such as `v7` or `vcc`.
pub fn register_named(word: &str) -> Option<Register> {
    let mut cursor = Cursor::new(word, 0);
    read_register(&mut cursor, &NoSymbols)?.register().filter(|_| cursor.byte().is_none())
}

/// Whether the assembler takes what is at the cursor for a register, well formed or not.
pub fn is_at_register(cursor: Cursor<'_>, scope: &dyn Scope) -> bool {
    let mut parser = Parser::new(cursor, scope, Candidates::ALL, UnsetSymbols::AreNumbers);
    parser.spelled_register().is_some() || parser.verdict.is_rejected()
}

impl Parser<'_> {
    /// Takes a register that exists. Without one, the line is rejected only if the text was meant for one.
    #[inline(always)]
    pub fn register(&mut self) -> Option<Value> {
        let start = self.cursor.at;
        let value = self.spelled_register()?;
        if let Value::Register(register) = value
            && !is_everywhere(register)
        {
            self.check_register(register, start..self.cursor.at)?;
        }
        Some(value)
    }

    #[inline(always)]
    fn spelled_register(&mut self) -> Option<Value> {
        let rest = self.cursor.rest();
        if let Some((file, prefix)) = numbered_file(rest) {
            let after = rest.get(prefix..)?;
            if let Some((number @ 0..=0xffff, length)) = digits(after)
                && !after.get(length).copied().is_some_and(is_word_byte)
            {
                self.cursor.at += prefix + length;
                return Some(Value::Register(Register::new(file, number as u16, 1)));
            } else if after.first() == Some(&b'[') {
                return self.range(file, self.cursor.at + prefix + 1);
            }
        }
        self.rarer_register()
    }

    fn rarer_register(&mut self) -> Option<Value> {
        let (start, mut ahead) = (self.cursor.at, self.cursor);
        if ahead.byte() == Some(b'[') {
            return self.list();
        }
        let word = ahead.word();
        if let Some(register) = special(word) {
            self.cursor = ahead;
            return Some(Value::Register(register));
        }
        let (file, prefix) = numbered_file(word.as_bytes())?;
        if word.len() == prefix {
            return if ahead.eat(b'[') { self.range(file, ahead.at) } else { None };
        }
        let (number, half) = split_half(word.get(prefix..)?);
        let number: u32 = number.parse().ok()?;
        self.cursor = ahead;
        self.numbered(file, number.into(), number.into(), half, start)
    }

    /// `inside` is the place after the `[`.
    #[inline]
    fn range(&mut self, file: RegisterFile, inside: usize) -> Option<Value> {
        let start = self.cursor.at;
        self.cursor.at = inside;
        let first = self.integer()?;
        let last = if self.cursor.eat(b':') { self.integer()? } else { first };
        if !self.cursor.eat(b']') {
            return self.expected(if first == last { "`:` or `]`" } else { "`]`" });
        }
        let mut half = None;
        if first == last && self.cursor.byte() == Some(b'.') {
            let mut ahead = self.cursor;
            if let ("", written @ Some(_)) = split_half(ahead.word()) {
                (self.cursor, half) = (ahead, written);
            }
        }
        match (first, last) {
            (Some(first), Some(last)) => self.numbered(file, first, last, half, start),
            _ => Some(Value::UnknownRegister(file)),
        }
    }

    #[inline]
    fn numbered(
        &mut self,
        file: RegisterFile,
        first: i64,
        last: i64,
        half: Option<Half>,
        start: usize,
    ) -> Option<Value> {
        let count = last.checked_sub(first).and_then(|more| u8::try_from(more).ok()?.checked_add(1));
        match (u16::try_from(first), count) {
            (Ok(first), Some(count)) => Some(Value::Register(Register { file, first, count, half })),
            _ => self.absurd_range(file, first, last, start),
        }
    }

    #[cold]
    fn absurd_range(&mut self, file: RegisterFile, first: i64, last: i64, start: usize) -> Option<Value> {
        let range = start..self.cursor.at;
        let text = quoted(self.cursor.slice(&range));
        let message = if first < 0 {
            format!("{text} starts at register {first}, and numbers start at 0")
        } else if last < first {
            format!("{text} ends at register {last}, before it starts at {first}")
        } else {
            format!("{text} reaches register {last}, past the last of the {}", file.plural())
        };
        self.fail(FaultKind::Register, range, message)
    }

    /// `[s0, s1]`.
    #[cold]
    fn list(&mut self) -> Option<Value> {
        let mut whole = None;
        self.cursor.at += 1;
        loop {
            let mut depth = 0;
            while depth < 2 && self.cursor.eat(b'[') {
                depth += 1;
            }
            self.cursor.skip_blanks();
            let at = self.cursor.at;
            let next = if self.cursor.byte() == Some(b'[') { None } else { self.spelled_register() };
            let Some(next) = next else { return self.expected("a register") };
            (0..depth).try_for_each(|_| self.expect(b']'))?;
            whole = Some(match (whole, next) {
                (None, Value::Register(one)) if one.count == 1 || one.file.prefix().is_none() => next,
                (Some(Value::Register(so_far)), Value::Register(one))
                    if one == Register::new(so_far.file, so_far.numbers().end, 1) && so_far.count < 32 =>
                {
                    Value::Register(Register { count: so_far.count + 1, ..so_far })
                }
                (Some(unknown @ Value::UnknownRegister(_)), _) | (_, unknown @ Value::UnknownRegister(_)) => unknown,
                _ => {
                    let message =
                        "a list in brackets takes single registers of one kind, whose numbers follow each other";
                    return self.fail(FaultKind::Register, at..self.cursor.at, message);
                }
            });
            if !self.cursor.eat(b',') {
                self.expect(b']')?;
                return whole;
            }
        }
    }

    /// As `getRegularReg` and `subtargetHasRegister` in LLVM 22.
    fn check_register(&mut self, register: Register, range: Range<usize>) -> Option<()> {
        let Register { file, first, count, .. } = register;
        let (text, scope) = (self.cursor.slice(&range), self.scope);
        let named = || match register.to_string() {
            resolved if resolved == text => quoted(text),
            resolved => format!("{}, which is `{resolved}`,", quoted(text)),
        };
        let alignment = register.alignment();
        if first % alignment != 0 {
            let message =
                format!("{} must start at a multiple of {alignment}, since it is {count} {}", named(), file.plural());
            let mut fault = Fault::new(FaultKind::Register, range.clone(), message);
            let neighbours = [first - first % alignment, first.saturating_add(alignment - first % alignment)];
            for aligned in neighbours.map(|first| Register { first, ..register }) {
                // A symbolic register is mended where its symbol is set.
                if register.to_string() == text && aligned.candidates().intersects(self.verdict.candidates()) {
                    fault = fault.with_replacement(aligned.to_string());
                }
            }
            self.verdict.fail(fault);
        } else if !is_a_width(register) {
            let message = format!("{} is {count} registers, and no operand is so many {}", named(), file.plural());
            self.verdict.fail(Fault::new(FaultKind::Register, range, message));
        } else {
            self.verdict.require(register.candidates(), |those| {
                let (here, named) = (processors_named(scope, those), named());
                let message = match last_register(file, those) {
                    Some(last) => format!("{named} reaches past `{last}`, the last of the {} on {here}", file.plural()),
                    None => {
                        format!("{named} does not exist on {here}, only on {}", register.candidates().description())
                    }
                };
                Fault::new(FaultKind::Register, range, message)
            });
        }
        if self.verdict.is_rejected() { None } else { Some(()) }
    }
}

fn split_half(text: &str) -> (&str, Option<Half>) {
    let halves = [(".l", Half::Low), (".h", Half::High)];
    halves.iter().find_map(|(suffix, half)| Some((text.strip_suffix(suffix)?, Some(*half)))).unwrap_or((text, None))
}

#[inline(always)]
fn is_a_width(register: Register) -> bool {
    match register.file {
        RegisterFile::Ttmp => matches!(register.count, 1 | 2 | 4 | 8 | 16),
        file => matches!(register.count, 1..=12 | 16) || (register.count == 32 && file.is_vector()),
    }
}

/// The quick test that most registers pass.
#[inline(always)]
fn is_everywhere(register: Register) -> bool {
    let end = register.numbers().end;
    match register.file {
        RegisterFile::Vgpr | RegisterFile::Agpr => end <= 256 && is_a_width(register),
        RegisterFile::Sgpr => end <= 102 && register.is_aligned() && is_a_width(register),
        file => matches!(file, RegisterFile::Vcc | RegisterFile::Exec | RegisterFile::M0),
    }
}

/// The highest register of a numbered file that any of these candidates has.
fn last_register(file: RegisterFile, candidates: Candidates) -> Option<Register> {
    file.prefix()?;
    (0..256)
        .rev()
        .map(|number| Register::new(file, number, 1))
        .find(|register| register.candidates().intersects(candidates))
}
