//! Says why no opcode takes a line, by way of the opcodes that come nearest.

use std::ops::Range;

use amdhsa_schemas::instructions::{Candidates, Flags, Kinds, Modifier, Opcode, Role, Slot, SourceSyntax, Suffixes};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::words::{listed, quoted};

use super::line::{Line, processors_named};
use super::matching::{fit, has_outline, parsing, syntax_needed, taking};
use super::{modifiers, suspicions};
use crate::fault::{Fault, FaultKind, Fix};
use crate::instruction::Value;
use crate::register::{Register, RegisterFile};
use crate::{keywords, kinds, wording};

/// One way in which a line differs from an opcode. Numbers are places among the line's operands.
#[derive(Clone, Copy, PartialEq)]
enum Difference {
    /// The right file, but the wrong number of registers.
    Width(usize, &'static Slot),
    Kind(usize, &'static Slot),
    OutOfRange(usize, &'static Slot),
    ExtraOperand(usize),
    MissingOperand(&'static Slot),
    ForeignModifier(usize),
    MissingModifier(&'static Slot),
    Repeated(usize),
    Order,
}

impl Difference {
    /// How unlikely a slip it is.
    fn cost(self) -> usize {
        match self {
            Difference::Order | Difference::Repeated(_) | Difference::OutOfRange(..) => 1,
            Difference::Width(..) => 2,
            Difference::MissingModifier(_) => 3,
            Difference::Kind(..) => 4,
            Difference::ForeignModifier(_) => 5,
            Difference::ExtraOperand(_) | Difference::MissingOperand(_) => 6,
        }
    }

    fn place(self) -> usize {
        use Difference::*;
        match self {
            Width(at, _) | Kind(at, _) | OutOfRange(at, _) | ExtraOperand(at) | ForeignModifier(at) | Repeated(at) => {
                at
            }
            MissingOperand(_) | MissingModifier(_) | Order => usize::MAX,
        }
    }

    fn slot(self) -> Option<&'static Slot> {
        use Difference::*;
        match self {
            Width(_, slot) | Kind(_, slot) | OutOfRange(_, slot) | MissingOperand(slot) | MissingModifier(slot) => {
                Some(slot)
            }
            _ => None,
        }
    }
}

struct Explainer<'a, 'text> {
    line: &'a Line<'text>,
    scope: &'a dyn Scope,
    candidates: Candidates,
    /// The nearest opcode, and the slots that it and the equally near ones have where the line first differs.
    opcode: Opcode,
    slots: Vec<&'static Slot>,
    /// The other candidates that have an opcode for the line.
    elsewhere: Candidates,
}

#[cold]
#[inline(never)]
pub fn explain(line: &mut Line<'_>, scope: &dyn Scope, candidates: Candidates) -> Fault {
    let all = line.name.opcodes(Candidates::ALL);
    let elsewhere = all.fold(Candidates::NONE, |found, (opcode, those)| found | fit(line, opcode, those));
    let line = &*line;
    let compared = line.name.opcodes(candidates).filter(|(opcode, _)| has_outline(line, *opcode));
    let compared: Vec<_> = compared.map(|(opcode, those)| (opcode, differences(line, opcode, those))).collect();
    let distance = |differences: &[Difference]| {
        let first = differences.first().map_or(0, |it| it.place());
        (differences.iter().map(|it| it.cost()).sum::<usize>(), usize::MAX - first)
    };
    let Some((opcode, nearest)) = compared.iter().min_by_key(|(_, differences)| distance(differences)) else {
        return outline_fault(line, scope, candidates, elsewhere);
    };
    let first = nearest.first().copied().unwrap_or(Difference::Order);
    let is_as_near = |others: &&Vec<Difference>| distance(others) == distance(nearest);
    let slots = compared.iter().map(|(_, it)| it).filter(is_as_near).filter_map(|it| it.first()?.slot()).collect();
    Explainer { line, scope, candidates, opcode: *opcode, slots, elsewhere }.fault(first)
}

fn differences(line: &Line<'_>, opcode: Opcode, candidates: Candidates) -> Vec<Difference> {
    let (slots, mut found) = (opcode.slots(), Vec::new());
    let mut operand_slots = slots.iter().filter(|slot| slot.role.modifier().is_none());
    let (mut filled, mut is_in_order) = (Vec::new(), true);
    for (at, (shape, operand)) in line.shapes.iter().zip(&line.operands).enumerate() {
        let is_taken_by = |slot: &Slot| {
            let parsed = syntax_needed(operand).map_or(Candidates::ALL, |syntax| parsing(line.name, at, syntax));
            (taking(slot, shape, operand) & parsed).intersects(candidates)
        };
        if let Some(role) = shape.role.filter(|role| role.modifier().is_some()) {
            match slots.iter().position(|slot| slot.role == role) {
                None => found.push(Difference::ForeignModifier(at)),
                Some(place) if filled.contains(&place) => found.push(Difference::Repeated(at)),
                Some(place) => {
                    found.extend(
                        Some(Difference::OutOfRange(at, &slots[place])).filter(|_| !is_taken_by(&slots[place])),
                    );
                    is_in_order &= filled.last() < Some(&place);
                    filled.push(place);
                }
            }
            continue;
        }
        is_in_order &= filled.is_empty();
        let file = operand.value().register().map_or(Kinds::empty(), |register| kinds::of_file(register.file));
        match operand_slots.next() {
            None => found.push(Difference::ExtraOperand(at)),
            Some(slot) if is_taken_by(slot) => {}
            Some(slot) if slot.class().kinds().intersects(file) => found.push(Difference::Width(at, slot)),
            Some(slot) => found.push(Difference::Kind(at, slot)),
        }
    }
    found.extend(operand_slots.filter(|slot| !slot.is_optional).map(Difference::MissingOperand));
    let is_missing =
        |(place, slot): &(usize, &Slot)| slot.role.modifier().is_some() && !slot.is_optional && !filled.contains(place);
    found.extend(slots.iter().enumerate().filter(is_missing).map(|(_, slot)| Difference::MissingModifier(slot)));
    found.extend(Some(Difference::Order).filter(|_| !is_in_order));
    // A wrong count shifts the operands, and so explains the other differences.
    let is_count = |it: &Difference| matches!(it, Difference::ExtraOperand(_) | Difference::MissingOperand(_));
    found.sort_by_key(|difference| !is_count(difference));
    if line.operands.iter().any(|operand| operand.value() == Value::Unknown) {
        found.retain(|difference| !matches!(difference, Difference::MissingOperand(_)));
    }
    found
}

/// No opcode has the line's suffix, its second half or its list of addresses.
fn outline_fault(line: &Line<'_>, scope: &dyn Scope, candidates: Candidates, elsewhere: Candidates) -> Fault {
    let (name, here) = (line.name.text(), processors_named(scope, candidates));
    let there = if elsewhere.is_empty() { String::new() } else { format!(", only on {}", elsewhere.description()) };
    let mut opcodes = line.name.opcodes(candidates).map(|(opcode, _)| opcode).peekable();
    if opcodes.peek().is_none() {
        let message = format!("`{name}` can only be the second half of a dual instruction, after `::`");
        return Fault::new(FaultKind::UnsupportedInstruction, line.mnemonic.clone(), message);
    } else if line.suffix != Suffixes::NONE && !opcodes.any(|opcode| opcode.suffixes().contains(line.suffix)) {
        let message = format!("`{name}` has no `{}` encoding on {here}{there}", line.suffix.text());
        return Fault::new(FaultKind::UnsupportedInstruction, line.mnemonic.clone(), message).with_replacement(name);
    }
    match line.second {
        Some(second) => {
            let message = format!("`{}` cannot be the second half of `{name}` on {here}{there}", second.name());
            Fault::new(FaultKind::UnsupportedInstruction, line.second_range.clone(), message)
        }
        None if name.starts_with("v_dual") => Fault::new(
            FaultKind::Operand,
            line.range(),
            format!("`{name}` needs `::` and a second `v_dual_` instruction"),
        ),
        None => {
            let count = line.addresses.max(1);
            Fault::new(
                FaultKind::Operand,
                line.range(),
                format!("`{name}` takes no address in {count} parts on {here}{there}"),
            )
        }
    }
}

impl Explainer<'_, '_> {
    fn fault(&self, difference: Difference) -> Fault {
        let (line, name) = (self.line, self.line.name.text());
        match difference {
            Difference::Width(at, slot) | Difference::Kind(at, slot) => self.operand(at, slot),
            Difference::OutOfRange(at, slot) => {
                let (range, keyword) = (&slot.class().range, self.keyword(at));
                let message = match line.operands[at].value() {
                    _ if slot.role == Role::Modifier(Modifier::CachePolicy) => self.returning(slot),
                    Value::Integer(_) if range.start() == range.end() => format!("`{name}` takes no `{keyword}`"),
                    Value::Integer(value) => {
                        format!("`{keyword}` takes {} to {}, not {value}", range.start(), range.end())
                    }
                    _ => format!("`{name}` does not take this `{keyword}`"),
                };
                Fault::new(FaultKind::Modifier, line.range_of(at), message + &self.elsewhere())
            }
            Difference::ExtraOperand(at) if line.operands[at].value() == Value::Symbol && self.is_word(at) => {
                modifiers::foreign(line, line.range_of(at), self.scope, self.candidates)
            }
            Difference::ExtraOperand(at) => self.extra_operand(at),
            Difference::MissingOperand(slot) => self.missing_operand(slot),
            Difference::ForeignModifier(at) => self.foreign(at),
            Difference::MissingModifier(slot) => self.missing(slot),
            Difference::Repeated(at) => {
                let message = match line.shapes[at].role {
                    Some(Role::Modifier(Modifier::CachePolicy)) => {
                        "the words of a cache policy must stand together, each once".to_owned()
                    }
                    _ => format!("`{}` repeats a modifier that this line already has", self.keyword(at)),
                };
                let fault = Fault::new(FaultKind::Modifier, line.range_of(at), message);
                fault.with_fix(self.reordering().unwrap_or_else(|| self.removal(at)))
            }
            Difference::Order => self.order(),
        }
    }

    fn keyword(&self, at: usize) -> &str {
        Cursor::new(self.line.text, self.line.range_of(at).start).word()
    }

    fn is_word(&self, at: usize) -> bool {
        self.keyword(at) == self.line.text_of(at)
    }

    fn elsewhere(&self) -> String {
        let with_other_waves = self.elsewhere & self.candidates.with_any_wave_size();
        if !with_other_waves.is_empty() {
            format!("; it is written so for waves of {} lanes", with_other_waves.preferred().wave_size())
        } else if !self.elsewhere.is_empty() {
            format!("; it is written so on {}", self.elsewhere.description())
        } else {
            String::new()
        }
    }

    fn extra_operand(&self, at: usize) -> Fault {
        let line = self.line;
        let fault = Fault::new(FaultKind::Operand, line.range_of(at), self.count());
        let offset = Role::Modifier(Modifier::Offset);
        let lacks_offset = self.opcode.slot(offset).is_some() && line.shapes.iter().all(|it| it.role != Some(offset));
        match line.operands[at].value() {
            Value::Integer(_) if lacks_offset && at + 1 == line.shapes.len() => {
                fault.with_replacement(format!("offset:{}", line.text_of(at)))
            }
            _ => fault,
        }
    }

    fn missing_operand(&self, slot: &Slot) -> Fault {
        let line = self.line;
        let fault = Fault::new(FaultKind::Operand, line.range(), self.count());
        let last = (0..line.shapes.len()).rfind(|at| self.place_in_opcode(*at).is_none());
        let lacks_base = self.slots.iter().any(|it| it.role == slot.role && it.class().kinds().contains(Kinds::OFF));
        match last.map(|at| line.range_of(at).end) {
            Some(end) if lacks_base && slot.role == Role::Saddr => {
                fault.with_fix(Fix::replace("Add `off`", end..end, ", off"))
            }
            _ => fault,
        }
    }

    fn count(&self) -> String {
        let operands: Vec<_> = self.opcode.slots().iter().filter(|slot| slot.role.modifier().is_none()).collect();
        let given =
            self.line.shapes.iter().filter(|shape| shape.role.is_none_or(|role| role.modifier().is_none())).count();
        let roles: Vec<_> = operands.iter().map(|slot| slot.role.name()).collect();
        let taken = match roles.len() {
            0 => "no operands".to_owned(),
            1 => format!("one operand ({})", roles.join(", ")),
            count => format!("{count} operands ({})", roles.join(", ")),
        };
        format!("`{}` takes {taken}, not {given}{}", self.line.name.text(), self.elsewhere())
    }

    fn returning(&self, slot: &Slot) -> String {
        let verb = if slot.class().wave64.contains(Kinds::RETURNING_POLICY) { "must" } else { "cannot" };
        format!("with these operands, the cache policy of `{}` {verb} ask for the old value", self.line.name.text())
    }

    fn operand(&self, at: usize, slot: &Slot) -> Fault {
        let (line, name, role) = (self.line, self.line.name.text(), slot.role.name());
        let (operand, shape, text) = (&line.operands[at], &line.shapes[at], line.text_of(at));
        let of_waves = |slot: &&Slot| wording::usable(slot, self.opcode, self.candidates);
        let taken = self.slots.iter().map(of_waves).fold(Kinds::empty(), Kinds::union);
        let fault = |message: String| Fault::new(FaultKind::Operand, line.range_of(at), message);
        if let Some(syntax) = syntax_needed(operand).filter(|_| taken.intersects(shape.kinds)) {
            let modifier = if syntax == SourceSyntax::Integer { "`sext`" } else { "`-` or `abs`" };
            let hint =
                if line.name.takes(Modifier::NegLo) { "; packed sources use `neg_lo:` and `neg_hi:`" } else { "" };
            return fault(format!("{role} of `{name}` takes no {modifier} here{hint}{}", self.elsewhere()));
        }
        let lanes = match slot.class().is_lane_mask() && self.candidates != self.candidates.with_any_wave_size() {
            true => format!("with waves of {} lanes, ", self.candidates.preferred().wave_size()),
            false => String::new(),
        };
        let (found, allowed) = (wording::value(operand.value(), text, taken), wording::slot(slot.role, taken));
        let context = self.context(slot);
        let link = if found.ends_with("range") { ":" } else { ", but" };
        let fault =
            fault(format!("{found}{link} {lanes}{role} of `{name}`{context} takes {allowed}{}", self.elsewhere()));
        let replacement = match operand.value() {
            Value::Register(register) => resized(register, text, taken),
            Value::Symbol => suspicions::register_meant(text),
            Value::Integer(first) => as_register(first, text, taken),
            _ => None,
        };
        match replacement {
            Some(text) => fault.with_replacement(text),
            None => fault,
        }
    }

    /// What in the line decides what the operand takes.
    fn context(&self, slot: &Slot) -> String {
        let deciding =
            [Modifier::Offen, Modifier::Idxen, Modifier::Addr64, Modifier::Tfe, Modifier::DppControl, Modifier::Dpp8];
        let is_deciding =
            |at: &usize| self.line.shapes[*at].role.and_then(Role::modifier).is_some_and(|it| deciding.contains(&it));
        let is_dependent = slot.role == Role::Vaddr || self.opcode.is(Flags::DPP);
        let words: Vec<&str> = (0..self.line.shapes.len()).filter(is_deciding).map(|at| self.keyword(at)).collect();
        match self.line.suffix {
            Suffixes::NONE if is_dependent && !words.is_empty() => format!(" with {}", listed(words, "and")),
            Suffixes::NONE => String::new(),
            suffix => format!(" with `{}`", suffix.text()),
        }
    }

    fn foreign(&self, at: usize) -> Fault {
        let (line, keyword) = (self.line, self.keyword(at));
        let (name, range) = (line.name.text(), line.range_of(at));
        let modifier = line.shapes[at].role.and_then(Role::modifier);
        let fault = if modifier.is_some_and(|it| keywords::taking(line.name, it).intersects(self.candidates)) {
            let message = match line.suffix {
                Suffixes::NONE => format!("`{name}` takes no `{keyword}` together with the rest of this line"),
                suffix => format!("`{name}{}` takes no `{keyword}`", suffix.text()),
            };
            Fault::new(FaultKind::Modifier, range, message + &self.elsewhere())
        } else {
            let fault = modifiers::foreign(line, range.start..range.start + keyword.len(), self.scope, self.candidates);
            Fault { range, ..fault }
        };
        fault.with_fix(self.removal(at))
    }

    fn missing(&self, slot: &Slot) -> Fault {
        let line = self.line;
        if slot.role == Role::Modifier(Modifier::CachePolicy) {
            return Fault::new(FaultKind::Modifier, line.range(), self.returning(slot));
        }
        let mut keywords: Vec<String> = Vec::new();
        for modifier in self.slots.iter().filter_map(|slot| slot.role.modifier()) {
            let first = keywords::of_modifier(modifier, line.name, self.candidates).into_iter().next();
            keywords.extend(first.filter(|keyword| !keywords.contains(keyword)));
        }
        let choice = listed(keywords.iter().map(String::as_str), "or");
        let message = format!("with these operands, `{}` needs {choice}{}", line.name.text(), self.elsewhere());
        let mut fault = Fault::new(FaultKind::Modifier, line.range(), message);
        let follows =
            |at: &usize| self.place_in_opcode(*at) > self.opcode.slots().iter().position(|it| it.role == slot.role);
        let at = (0..line.shapes.len()).find(follows).unwrap_or(line.shapes.len()).checked_sub(1);
        let at = at.map_or(line.mnemonic.end, |at| line.range_of(at).end);
        for flag in keywords.iter().filter(|keyword| !keyword.ends_with(':')) {
            fault = fault.with_fix(Fix::replace(format!("Add `{flag}`"), at..at, format!(" {flag}")));
        }
        fault
    }

    /// For a modifier, its place among the slots of the nearest opcode.
    fn place_in_opcode(&self, at: usize) -> Option<usize> {
        let role = self.line.shapes[at].role.filter(|role| role.modifier().is_some())?;
        self.opcode.slots().iter().position(|slot| slot.role == role)
    }

    fn order(&self) -> Fault {
        let count = self.line.shapes.len();
        let precedes = |early: usize, late: usize| self.place_in_opcode(early) > self.place_in_opcode(late);
        let pair = (1..count).find_map(|late| Some(((0..late).find(|early| precedes(*early, late))?, late)));
        let Some((early, late)) = pair else {
            let message = format!("`{}` does not take these operands", self.line.name.text());
            return Fault::new(FaultKind::Operand, self.line.range(), message);
        };
        let (moved, other) = (quoted(self.line.text_of(late)), quoted(self.line.text_of(early)));
        let message = format!("{moved} must come before {other}: the assembler takes modifiers in one order only");
        let fault = Fault::new(FaultKind::Modifier, self.line.range_of(late), message);
        Fault { fixes: self.reordering().into_iter().collect(), ..fault }
    }

    /// Moves the texts of the modifiers between their places, and leaves what is between them.
    fn reordering(&self) -> Option<Fix> {
        let written: Vec<usize> =
            (0..self.line.shapes.len()).filter(|at| self.place_in_opcode(*at).is_some()).collect();
        let mut sorted = written.clone();
        sorted.sort_by_key(|at| self.place_in_opcode(*at));
        let is_repeated = |pair: &[usize]| {
            let roles = [pair[0], pair[1]].map(|at| self.line.shapes[at].role);
            roles[0] == roles[1] && roles[0] != Some(Role::Modifier(Modifier::CachePolicy))
        };
        if sorted == written || sorted.windows(2).any(is_repeated) {
            return None;
        }
        let moved = written.iter().zip(&sorted).filter(|(place, new)| place != new);
        let edits =
            moved.map(|(place, new)| (self.line.range_of(*place), self.line.text_of(*new).to_owned())).collect();
        Some(Fix { title: "Put the modifiers in order".to_owned(), edits, retargets: false })
    }

    fn removal(&self, at: usize) -> Fix {
        let Range { start, end } = self.line.range_of(at);
        let start = self.line.text.get(..start).map_or(start, |before| before.trim_end_matches([' ', '\t']).len());
        Fix::replace(format!("Remove {}", quoted(self.line.text_of(at))), start..end, "")
    }
}

/// The text of the register with the one width that is taken, or the nearest. A symbolic start is kept.
fn resized(register: Register, text: &str, taken: Kinds) -> Option<String> {
    let first = if register.file.prefix().is_some() { register.first } else { 0 };
    let widths = (1..=32).map(|count| Register { first, count, half: None, ..register });
    let is_whole = |it: &Register| it.file.prefix().is_some() || (it.count <= 2 && it.file.places().len() == 2);
    let fitting = widths.filter(|it| is_whole(it) && kinds::of_register(*it).intersects(taken));
    let new = fitting.min_by_key(|it| it.count.abs_diff(register.count))?;
    if !new.is_aligned() {
        return None;
    } else if text.contains(&register.to_string()) {
        return Some(text.replace(&register.to_string(), &new.to_string()));
    }
    let (before, inside) = text.split_once('[')?;
    let (inside, after) = inside.rsplit_once(']')?;
    let start = inside.split(':').next()?;
    let is_sum = !start.contains(['<', '>', '=', '!']) && !start.contains("&&") && !start.contains("||");
    match new.count {
        1 => Some(format!("{before}[{start}]{after}")),
        count if is_sum && !before.is_empty() => Some(format!("{before}[{start}:{start}+{}]{after}", count - 1)),
        _ => None,
    }
}

/// `v[acc]` for a symbol `acc` that stands where only a register can.
fn as_register(first: i64, text: &str, taken: Kinds) -> Option<String> {
    let is_symbolic = text.starts_with(|first: char| first.is_alphabetic() || first == '_');
    let first = u16::try_from(first).ok().filter(|_| is_symbolic && !taken.intersects(Kinds::SMALL | Kinds::U8))?;
    let width = |file| Some(Register::new(file, first, *wording::widths(file, taken).first()?));
    let register = [RegisterFile::Vgpr, RegisterFile::Sgpr, RegisterFile::Agpr].into_iter().find_map(width)?;
    let prefix = register.file.prefix().filter(|_| register.is_aligned() && !register.candidates().is_empty())?;
    resized(register, &format!("{prefix}[{text}]"), taken)
}
