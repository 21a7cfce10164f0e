//! Reads instructions into the summary of the code. Their syntax is not ours to judge, so whatever
//! is not understood only makes the summary more cautious.

use std::ops::Range;

use amdhsa_syntax::asm::expression::{self, Scope};
use amdhsa_syntax::asm::{Cursor, is_word_byte};
use amdhsa_syntax::text::MappedText;

use super::ops::{ALL_REGISTERS, Load, Op, RegisterSet, V0};
use super::registers::{Register, any_register, literal_register};
use crate::code_facts::{HighestRegisters, RegisterUse};

/// Gathers the instructions of one chunk.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    ops: Vec<Op>,
    reads: RegisterSet,
    writes: RegisterSet,
    highest: HighestRegisters,
}

/// What an instruction does to `.amdgcn.next_free_vgpr` and `.amdgcn.next_free_sgpr`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RegisterCounts {
    pub counts: [u32; 2],
    pub has_unknown: bool,
}

impl RegisterCounts {
    pub fn include(&mut self, other: RegisterCounts) {
        self.counts = [self.counts[0].max(other.counts[0]), self.counts[1].max(other.counts[1])];
        self.has_unknown |= other.has_unknown;
    }
}

/// Whether `word` looks like a mnemonic, and not like a macro from a file that we could not read.
#[inline(always)]
pub(crate) fn is_mnemonic(word: &str) -> bool {
    const PREFIXES: [&str; 11] =
        ["ds_", "buffer_", "global_", "flat_", "scratch_", "image_", "tbuffer_", "lds_", "tensor_", "cluster_", "exp"];
    matches!(word.as_bytes(), [b'v' | b's' | b'V' | b'S', b'_', ..])
        || PREFIXES.iter().any(|prefix| word.starts_with(prefix))
}

/// Takes the operands of an instruction that is understood in full, one at a time.
struct Operands<'a> {
    cursor: Cursor<'a>,
    scope: &'a dyn Scope,
}

impl Operands<'_> {
    fn register(&mut self) -> Option<Register> {
        let mut ahead = self.cursor;
        ahead.eat(b',');
        ahead.skip_blanks();
        let register = any_register(&mut ahead, self.scope)?;
        self.cursor = ahead;
        Some(register)
    }

    fn number(&mut self) -> Option<i64> {
        self.cursor.eat(b',');
        expression::known(&mut self.cursor, self.scope)
    }

    fn v0(&mut self) -> Option<()> {
        self.register().filter(|register| register.set() == Some(V0)).map(drop)
    }

    fn copy(&mut self, mnemonic: &str) -> Option<Op> {
        let ((to, count), (from, _)) = (self.register()?.sgprs()?, self.register()?.sgprs()?);
        let add = match mnemonic {
            "s_mov_b32" | "s_mov_b64" => 0,
            // Neither changes which object the upper half of a pointer refers to.
            "s_and_b32" => self.number().filter(|mask| *mask == 0xffff).map(|_| 0)?,
            "s_addc_u32" | "s_add_co_ci_u32" => self.number().filter(|carried| *carried == 0)?,
            _ => self.number().filter(|amount| (0..1 << 20).contains(amount))?,
        };
        Some(Op::Copy { to, from, count, add })
    }

    fn load(&mut self, mnemonic: &str, start: usize, source: &MappedText) -> Option<Op> {
        let bytes = match mnemonic.strip_prefix("s_load_")? {
            "dword" => 4,
            width => match width.strip_prefix("dwordx") {
                Some(dwords) => u32::from(dwords.parse::<u8>().ok()?) * 4,
                None => u32::from(width.get(1..)?.parse::<u16>().ok()?) / 8,
            },
        };
        let (destination, (base, _)) = (self.register(), self.register()?.sgprs()?);
        let (offset, offset_range) = self.load_offset();
        let end = self.cursor.at;
        let rest = self.cursor.rest_of_statement();
        let load = Load {
            span: source.span(start..if rest.is_empty() { end } else { rest.end }),
            first_destination: destination.and_then(Register::sgprs).map(|(first, _)| first),
            base,
            bytes,
            offset,
            offset_span: offset_range.map(|range| source.span(range)),
        };
        Some(Op::Load(Box::new(load)))
    }

    fn load_offset(&mut self) -> (Option<i64>, Option<Range<usize>>) {
        if self.register().is_some() {
            return (None, None);
        }
        let mut ahead = self.cursor;
        ahead.eat(b',');
        loop {
            ahead.skip_blanks();
            let start = ahead;
            match ahead.word() {
                "null" => {}
                "offset" if ahead.eat(b':') => {}
                "" if ahead.at_statement_end() => return (Some(0), None),
                "glc" | "dlc" => return (Some(0), None),
                _ => {
                    self.cursor = start;
                    return (self.number(), Some(start.at..self.cursor.at));
                }
            }
        }
    }

    /// The axis whose field of the packed work-item id this instruction takes out of `v0`.
    fn work_item_axis(&mut self, mnemonic: &str) -> Option<u8> {
        self.register()?;
        let shift = match mnemonic.trim_end_matches("_e32").trim_end_matches("_e64") {
            "v_bfe_u32" => self.v0().and_then(|()| self.number())?,
            "v_lshrrev_b32" => self.number().filter(|_| self.v0().is_some())?,
            "v_and_b32" => match self.number().filter(|_| self.v0().is_some())? {
                0xffc00 => 10,
                0x3ff0_0000 => 20,
                _ => return None,
            },
            _ => return None,
        };
        matches!(shift, 10 | 20).then_some((shift / 10) as u8)
    }
}

/// The registers of one instruction, by the part that they may play.
#[derive(Default)]
struct Touched {
    first: RegisterSet,
    second: RegisterSet,
    later: RegisterSet,
    operand_count: usize,
    counts: RegisterCounts,
}

impl Summary {
    /// Reads the instruction whose mnemonic the cursor has just passed, up to the end of the statement.
    pub fn instruction(
        &mut self,
        mnemonic: &str,
        cursor: &mut Cursor<'_>,
        source: &MappedText,
        scope: &dyn Scope,
    ) -> RegisterCounts {
        if !is_mnemonic(mnemonic) {
            self.opaque();
            return RegisterCounts { has_unknown: true, ..RegisterCounts::default() };
        }
        let start = cursor.at - mnemonic.len();
        let mut operands = Operands { cursor: *cursor, scope };
        let scalar = mnemonic.strip_prefix("s_");
        if let Some(name) = scalar.filter(|name| *name == "branch" || name.starts_with("cbranch_")) {
            let label = cursor.name();
            self.push_transfer(Op::Branch { label: cursor.slice(&label).into(), conditional: name != "branch" });
            return RegisterCounts::default();
        }
        let touched = self.registers(cursor, source, scope);
        let understood = match scalar {
            Some(
                "mov_b32" | "mov_b64" | "and_b32" | "add_u32" | "addc_u32" | "add_co_u32" | "add_co_ci_u32"
                | "add_nc_u64",
            ) if touched.second != 0 => operands.copy(mnemonic),
            Some(name) if name.starts_with("load_") => operands.load(mnemonic, start, source),
            _ => None,
        };
        if let Some(op) = understood {
            if matches!(op, Op::Load(_)) {
                self.touch(touched.later, 0);
            }
            self.push(op);
            return touched.counts;
        }
        if (touched.second | touched.later) & V0 & !self.writes != 0
            && let Some(axis) = operands.work_item_axis(mnemonic)
        {
            let end = start + cursor.since(start).trim_end().len();
            self.push(Op::WorkItemId { axis, span: source.span(start..end) });
        }
        self.plain_instruction(mnemonic, scalar, &touched);
        touched.counts
    }

    fn plain_instruction(&mut self, mnemonic: &str, scalar: Option<&str>, touched: &Touched) {
        let Touched { first, second, later, .. } = *touched;
        let is = |prefixes: &[&str]| scalar.is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)));
        if scalar.is_none() {
            // Taking the first operand for a result errs on the side of silence for stores too.
            let second_is_result = second != 0 && has_second_result(mnemonic, second, touched.operand_count);
            return if second_is_result {
                self.touch(later, first | second)
            } else {
                self.touch(second | later, first)
            };
        }
        if is(&["cmp", "bitcmp"]) && first != ALL_REGISTERS {
            self.touch(first | second | later, 0);
        } else if is(&["endpgm", "setpc", "set_pc", "rfe", "code_end"]) {
            self.push_transfer(Op::End);
        } else if is(&["swappc", "swap_pc", "call", "movreld", "movrelsd"]) {
            self.opaque();
        } else {
            self.touch(second | later, first);
        }
    }

    /// Notes a statement that could do anything.
    pub fn opaque(&mut self) {
        self.writes = ALL_REGISTERS;
    }

    pub fn finish(&mut self) -> Vec<Op> {
        self.flush_registers();
        self.flush_uses();
        std::mem::take(&mut self.ops)
    }

    /// Most of the time for a large file goes here.
    #[inline(always)]
    fn registers(&mut self, cursor: &mut Cursor<'_>, source: &MappedText, scope: &dyn Scope) -> Touched {
        let (mut touched, mut operand, mut depth) = (Touched::default(), 0, 0usize);
        let (text, mut at) = (cursor.text.as_bytes(), cursor.at);
        loop {
            while let Some(window @ [b' ', ..]) = text.get(at..).and_then(<[u8]>::first_chunk::<16>)
                && let Some((register, end)) = literal_register(window, 1)
            {
                self.note(register, operand, at + 1..at + end, source, &mut touched);
                let is_followed = window.get(end) == Some(&b',') && depth == 0;
                (at, operand) = (at + end + usize::from(is_followed), operand + usize::from(is_followed));
            }
            let mut ahead = Cursor::new(cursor.text, at);
            match ahead.rest() {
                [b'\n' | b'\r' | b';', ..] | [b'/', b'/', ..] | [] => break,
                [b' ', b' ', ..] => {
                    ahead.skip_spaces();
                    ahead.at -= 1;
                }
                [b'v' | b's' | b'a', ..] => {
                    if let Some(register) = any_register(&mut ahead, scope) {
                        self.note(register, operand, at..ahead.at, source, &mut touched);
                    }
                }
                [byte, ..] if is_word_byte(*byte) => ahead.skip_word(),
                _ if ahead.at_hidden() => drop(ahead.skip_hidden()),
                rest => {
                    match rest {
                        [b',', ..] => operand += usize::from(depth == 0),
                        [b'[' | b'(', ..] => depth += 1,
                        [b']' | b')', ..] => depth = depth.saturating_sub(1),
                        // The second half of a dual-issue instruction has a result of its own.
                        [b':', b':', ..] => operand = 0,
                        _ => {}
                    }
                    ahead.at += 1;
                }
            }
            at = ahead.at;
        }
        (cursor.at, touched.operand_count) = (at, operand + 1);
        touched
    }

    #[inline(always)]
    fn note(
        &mut self,
        register: Register,
        operand: usize,
        range: Range<usize>,
        source: &MappedText,
        touched: &mut Touched,
    ) {
        match (register.set(), operand) {
            (Some(0), _) => {}
            (set, 0) => touched.first |= set.unwrap_or(ALL_REGISTERS),
            (set, 1) => touched.second |= set.unwrap_or(0),
            (set, _) => touched.later |= set.unwrap_or(0),
        }
        let Some((_, number)) = register.numbers else {
            touched.counts.has_unknown = true;
            return;
        };
        if let Some(count) = touched.counts.counts.get_mut(register.file as usize) {
            *count = (*count).max(number + 1);
        }
        let highest = &mut self.highest[register.file as usize];
        if highest.is_none_or(|highest| highest.number < number) {
            *highest = Some(RegisterUse { number, span: source.span(range) });
        }
    }

    #[inline(always)]
    fn touch(&mut self, reads: RegisterSet, writes: RegisterSet) {
        self.reads |= reads & !self.writes;
        self.writes |= writes;
    }

    fn push(&mut self, op: Op) {
        self.flush_uses();
        self.ops.push(op);
    }

    /// What follows a transfer may be out of the kernel's reach, so its registers are counted apart.
    fn push_transfer(&mut self, op: Op) {
        self.flush_registers();
        self.push(op);
    }

    fn flush_uses(&mut self) {
        if self.reads | self.writes != 0 {
            self.ops.push(Op::Use { reads: std::mem::take(&mut self.reads), writes: std::mem::take(&mut self.writes) });
        }
    }

    fn flush_registers(&mut self) {
        if self.highest.iter().any(Option::is_some) {
            self.ops.push(Op::Registers(Box::new(std::mem::take(&mut self.highest))));
        }
    }
}

/// Whether a vector instruction writes its second operand, as it does a carry.
fn has_second_result(mnemonic: &str, second: RegisterSet, operand_count: usize) -> bool {
    if second == V0 {
        return mnemonic.contains("swap");
    }
    let carries = ["v_add_", "v_addc_", "v_sub", "v_mad_u64", "v_mad_i64", "v_mad_co_", "v_div_scale"];
    operand_count >= 4 && carries.iter().any(|prefix| mnemonic.starts_with(prefix)) && !mnemonic.contains("lshl")
}
