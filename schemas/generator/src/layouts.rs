//! Finds where the operands of each opcode lie in its machine words, by changing one operand at a time.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use crate::classes::Class;
use crate::forms::{Form, Opcode, Slot};
use crate::llvm::{Assembled, Assembler, Description, Place};
use crate::values::{HIGH_HALF, Sample, Subject, samples};
use crate::witness::{self, Context, Item};

/// The machine words of an opcode.
#[derive(Clone, PartialEq, Eq)]
pub struct Pattern {
    /// With each field at its base value.
    pub bits: u128,
    pub layout: Layout,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Layout {
    /// One for each slot.
    pub fields: Vec<Field>,
    /// Bits outside the fields that the disassembler does not look at.
    pub ignored: u128,
    /// What the disassembler appends to the mnemonic.
    pub suffix: String,
    /// Whether it prints even a small plain number in hexadecimal.
    pub is_hexadecimal: bool,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Field {
    pub base: u64,
    /// For each bit of the value, the bits of the words that change with it.
    pub bits: BTreeMap<u32, u128>,
}

/// Opcodes that agree in all this have the same fields, so only the first of them is probed.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    form: Form,
    operand_names: Vec<u8>,
    target_flags: u64,
    generation: (u8, bool),
    is_wave32: bool,
    /// gfx90a's have no bit for `scc`.
    is_float_atomic: bool,
}

#[derive(Clone, Default)]
struct Probed {
    layout: Layout,
    /// For each slot, a sample that is accepted. Zeros everywhere would look like special cases to the disassembler.
    typical: Vec<usize>,
}

#[derive(Default)]
pub struct Finder {
    known: HashMap<Key, Probed>,
}

/// The samples of each slot of an opcode.
struct Samples<'a> {
    opcode: &'a Opcode<'a>,
    of_slots: Vec<Rc<[Sample]>>,
}

impl Finder {
    /// There is no pattern for an opcode that the disassembler prints as another, or that has more than four words,
    /// as gfx10's images with ten or more addresses do.
    pub fn patterns(
        &mut self,
        assembler: &Assembler<'_>,
        opcodes: &[Opcode<'_>],
        descriptions: &[Description],
        context: &Context<'_>,
    ) -> Vec<Option<Pattern>> {
        let is_decoded = |opcode: &&Opcode<'_>| context.table.version[0] >= 8 && opcode.form.traits.size <= 16;
        let decoded: Vec<&Opcode<'_>> = opcodes.iter().filter(is_decoded).collect();
        let mut patterns = self.patterns_of(assembler, &decoded, descriptions, context).into_iter();
        opcodes.iter().map(|opcode| if is_decoded(&opcode) { patterns.next()? } else { None }).collect()
    }

    fn patterns_of(
        &mut self,
        assembler: &Assembler<'_>,
        opcodes: &[&Opcode<'_>],
        descriptions: &[Description],
        context: &Context<'_>,
    ) -> Vec<Option<Pattern>> {
        let key = |opcode: &Opcode<'_>| Key {
            form: opcode.form.clone(),
            operand_names: descriptions[opcode.row.opcode].operands.iter().map(|operand| operand.name).collect(),
            target_flags: descriptions[opcode.row.opcode].target_flags,
            generation: (context.table.version[0], context.table.features.contains("vgpr-align2")),
            is_wave32: context.is_wave32,
            is_float_atomic: opcode.name.contains("_atomic_") && opcode.name.contains("_f"),
        };
        let mut of_classes = HashMap::new();
        let all: Vec<Samples<'_>> =
            opcodes.iter().map(|opcode| Samples::of(opcode, context, &mut of_classes)).collect();
        let mut seen = HashSet::new();
        let new: Vec<_> =
            all.iter().filter(|it| !self.known.contains_key(&key(it.opcode)) && seen.insert(key(it.opcode))).collect();
        self.known.extend(new.iter().map(|it| key(it.opcode)).zip(probe(assembler, &new)));

        let probed: Vec<&Probed> = opcodes.iter().map(|opcode| &self.known[&key(opcode)]).collect();
        let lines: Vec<_> = all.iter().zip(&probed).map(|(it, probed)| it.line(|slot| probed.typical[slot])).collect();
        let words: Vec<Vec<u8>> =
            assembler.assemble(&lines).into_iter().map(|it| it.map_or(Vec::new(), |it| it.bytes)).collect();
        let texts: Vec<String> = assembler.disassemble(&words).into_iter().map(Option::unwrap_or_default).collect();
        let operands = |text: &String| text.split_once(' ').map_or(String::new(), |(_, rest)| rest.to_owned());
        let again =
            assembler.assemble(&Vec::from_iter(opcodes.iter().map(|it| it.row.place).zip(texts.iter().map(operands))));

        let pattern = |at: usize| {
            let (opcode, text) = (&opcodes[at], &texts[at]);
            let suffix = text.split(' ').next()?.strip_prefix(&opcode.row.mnemonic)?;
            let is_suffix = suffix.split('_').all(|word| ["", "e32", "e64", "dpp", "sdwa"].contains(&word));
            // Where widths were joined, the disassembler may have chosen another row of the same opcode.
            let is_same = opcode.has_joined_widths() || again[at].as_ref().is_some_and(|it| it.bytes == words[at]);
            // Rows that leave out `vcc` share their opcode with one that has it, which the assembler falls back on.
            // A ray test's `a16` is part of the opcode, though the assembler does not ask for it.
            let fixed_words = |text: &str| {
                text.split([' ', ',']).filter(|word| ["vcc", "vcc_lo", "off", "a16"].contains(word)).count()
            };
            if !is_suffix || !is_same || fixed_words(text) != fixed_words(&lines[at].1) {
                return None;
            }
            let Probed { layout, typical } = probed[at];
            let changes = layout
                .fields
                .iter()
                .enumerate()
                .map(|(slot, field)| field.change(all[at].of_slots[slot][typical[slot]].1));
            let has = |wanted: &str| text.split([' ', ',']).any(|word| word == wanted);
            let is_hexadecimal = has("0x1") && !has("1");
            let layout = Layout { suffix: suffix.to_owned(), is_hexadecimal, ..layout.clone() };
            Some(Pattern { bits: number(&words[at]) ^ changes.fold(0, |all, change| all | change), layout })
        };
        (0..opcodes.len()).map(pattern).collect()
    }
}

impl<'a> Samples<'a> {
    fn of(
        opcode: &'a Opcode<'a>,
        context: &Context<'_>,
        known: &mut HashMap<(&'a Class, Subject), Rc<[Sample]>>,
    ) -> Samples<'a> {
        let is_sdwa_compare = ["sdwa", "vopc"].iter().all(|flag| opcode.form.traits.flags.contains(flag));
        let items = opcode.items.iter().filter(|item| !item.class.takes_nothing());
        let of_slot = |(item, slot): (&'a Item, &Slot)| {
            let implies_vcc = is_sdwa_compare && slot.role == "dst";
            let (is_scalar, version) = (opcode.name.starts_with("s_"), context.table.version);
            let subject = Subject { is_scalar, version, is_wave32: context.is_wave32, implies_vcc };
            known.entry((&item.class, subject)).or_insert_with(|| samples(&item.class, subject).into()).clone()
        };
        Samples { opcode, of_slots: items.zip(&opcode.form.slots).map(of_slot).collect() }
    }

    fn line(&self, sample_of: impl Fn(usize) -> usize) -> (Place, String) {
        let mut texts = self.of_slots.iter().enumerate().map(|(slot, samples)| samples[sample_of(slot)].0.as_str());
        let text = |item: &'a Item| if item.class.takes_nothing() { Some(item.text.as_str()) } else { None };
        let texts = self.opcode.items.iter().filter_map(|item| text(item).or_else(|| texts.next()));
        (self.opcode.row.place, witness::line(texts))
    }
}

fn probe(assembler: &Assembler<'_>, all: &[&Samples<'_>]) -> Vec<Probed> {
    let mut lines = Vec::new();
    for samples in all {
        for (slot, own) in samples.of_slots.iter().enumerate() {
            lines.extend((0..own.len()).map(|sample| samples.line(|other| if other == slot { sample } else { 0 })));
        }
    }
    let mut answers = assembler.assemble(&lines).into_iter();
    let mut probed: Vec<Probed> = all.iter().map(|samples| solve(samples, &mut answers)).collect();

    let lines: Vec<_> = all.iter().zip(&probed).map(|(it, probed)| it.line(|slot| probed.typical[slot])).collect();
    let words: Vec<Vec<u8>> =
        assembler.assemble(&lines).into_iter().map(|it| it.map_or(Vec::new(), |it| it.bytes)).collect();
    let fixed_bits = |at: usize| {
        let used =
            probed[at].layout.fields.iter().flat_map(|field| field.bits.values()).fold(0, |all, bits| all | bits);
        Vec::from_iter((0..8 * words[at].len()).filter(|bit| used >> bit & 1 == 0))
    };
    let fixed: Vec<Vec<usize>> = (0..all.len()).map(fixed_bits).collect();
    let mut codes = Vec::new();
    for (word, bits) in words.iter().zip(&fixed) {
        codes.push(word.clone());
        codes.extend(bits.iter().map(|bit| (number(word) ^ 1 << bit).to_le_bytes()[..word.len()].to_vec()));
    }
    let mut texts = assembler.disassemble(&codes).into_iter();
    for (probed, bits) in probed.iter_mut().zip(fixed) {
        let plain = texts.next().flatten();
        let same = bits.into_iter().zip(texts.by_ref()).filter(|(_, text)| text.is_some() && *text == plain);
        probed.layout.ignored = same.map(|(bit, _)| 1 << bit).sum();
    }
    probed
}

/// Takes the answers to the samples of one opcode.
fn solve(samples: &Samples<'_>, answers: &mut impl Iterator<Item = Option<Assembled>>) -> Probed {
    let (form, mut probed) = (&samples.opcode.form, Probed::default());
    for (slot, own) in form.slots.iter().zip(&samples.of_slots) {
        let words: Vec<Option<Vec<u8>>> = answers.take(own.len()).map(|it| it.map(|it| it.bytes)).collect();
        let name = &samples.opcode.name;
        let first = words[0].as_ref().unwrap_or_else(|| panic!("{name} rejects `{}`", samples.line(|_| 0).1));
        let mut field = Field { base: own[0].1, bits: BTreeMap::new() };
        let literal_bits = slot.number_type.and_then(|it| it.strip_prefix("literal")?.parse::<u32>().ok());
        if let Some(count) = literal_bits {
            let start = 8 * first.len() as u32 - count.max(32);
            field.bits = (0..count).map(|bit| (bit, 1 << (start + bit))).collect();
        }
        let accepted = |at: &usize| words[*at].as_ref().is_some_and(|word| word.len() == first.len());
        for at in (1..own.len()).filter(accepted).filter(|_| literal_bits.is_none()) {
            let (text, value) = &own[at];
            let change = number(words[at].as_deref().unwrap_or_default()) ^ number(first) ^ field.change(*value);
            match (0..64).find(|bit| (value ^ field.base) >> bit & 1 != 0 && !field.bits.contains_key(bit)) {
                Some(bit) => drop(field.bits.insert(bit, change)),
                None if change == 0 => {}
                None => eprintln!("{name}: `{text}` does not fit the field of {}", slot.role),
            }
        }
        // `fi:2` is encoded as `fi:1` is.
        field.bits.retain(|bit, bits| *bits != 0 && (slot.role != "fi" || *bit == 0));
        let is_plain = slot.class.keyword.is_none() && literal_bits != Some(64);
        probed.typical.push((1..own.len()).find(accepted).filter(|_| is_plain).unwrap_or(0));
        probed.layout.fields.push(field);
    }
    add_halves_to_op_sel(form, &mut probed.layout.fields);
    probed
}

/// The assembler takes the half of a VGPR from its name, and ignores `op_sel`. The disassembler prints both.
fn add_halves_to_op_sel(form: &Form, fields: &mut [Field]) {
    let place = |role: &str| form.slots.iter().position(|slot| slot.role == role);
    let Some(op_sel) = place("op_sel") else { return };
    for (bit, slot) in (0..).zip(["src0", "src1", "src2", "dst"].into_iter().filter_map(place)) {
        if let Some(bits) = fields[slot].bits.get(&HIGH_HALF.ilog2()).copied() {
            fields[op_sel].bits.insert(bit, bits);
        }
    }
}

impl Field {
    /// The bits of the words that differ between the base and this value.
    fn change(&self, value: u64) -> u128 {
        self.bits.iter().filter(|(bit, _)| (value ^ self.base) >> **bit & 1 != 0).fold(0, |all, (_, bits)| all ^ bits)
    }
}

fn number(bytes: &[u8]) -> u128 {
    bytes.iter().rev().fold(0, |number, byte| number << 8 | u128::from(*byte))
}
