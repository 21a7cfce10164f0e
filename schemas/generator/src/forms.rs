//! Turns the rows of a candidate into forms: operands with their roles and effects.

use std::collections::HashMap;

use crate::classes::Class;
use crate::llvm::{Description, Row};
use crate::samples::{Kinds, kind};
use crate::tables::Candidate;
use crate::traits::{self, Traits};
use crate::witness::{self, Context, Item};

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Form {
    pub traits: Traits,
    pub slots: Vec<Slot>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Slot {
    pub role: &'static str,
    pub class: Class,
    pub access: Access,
    pub number_type: Option<&'static str>,
    pub is_second: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Written,
    ReadWritten,
    PartlyWritten,
}

/// An opcode of one candidate.
pub struct Opcode<'a> {
    /// For a dual instruction, both mnemonics with `::` between them.
    pub name: String,
    pub form: Form,
    /// The first of the rows that it stands for.
    pub row: &'a Row,
    pub items: Vec<Item>,
}

impl Opcode<'_> {
    /// Whether it may stand for several rows, which differ in the widths of vector operands.
    pub fn has_joined_widths(&self) -> bool {
        (self.name.starts_with("image_") && !self.name.contains("bvh")) || self.name.ends_with("f8f6f4")
    }
}

/// In the order in which the assembler tries them.
pub fn opcodes<'a>(
    candidate: &'a Candidate<'_>,
    descriptions: &[Description],
    context: &Context<'_>,
) -> Vec<Opcode<'a>> {
    let Candidate { assembler, rows } = candidate;
    let duals: Vec<usize> =
        rows.iter().filter(|row| row.mnemonic.starts_with("v_dual")).map(|row| row.opcode).collect();
    let second = |text: String| Some(text.split_once(":: ")?.1.split(' ').next()?.to_owned());
    let seconds: HashMap<usize, Option<String>> =
        duals.iter().copied().zip(assembler.print(&duals).into_iter().map(second)).collect();
    let second_of =
        |row: &Row| seconds.get(&row.opcode).map(|name| name.as_deref().expect("a dual instruction prints `::`"));

    let items: Vec<_> =
        rows.iter().map(|row| witness::items(row, second_of(row).unwrap_or_default(), context)).collect();
    let line =
        |(row, items): (&Row, &Vec<Item>)| (row.place, witness::line(items.iter().map(|item| item.text.as_str())));
    let lines: Vec<_> = rows.iter().zip(&items).map(line).collect();
    let mut opcodes = Vec::new();
    for (((row, items), assembled), (_, line)) in rows.iter().zip(items).zip(assembler.assemble(&lines)).zip(&lines) {
        let description = &descriptions[row.opcode];
        let Some(assembled) = assembled else {
            // Its mnemonic is an alias here, so the assembler never reaches it.
            let is_alias = !assembler.aliases(std::slice::from_ref(&row.mnemonic)).concat().is_empty();
            assert!(is_alias, "{} rejects `{} {line}` on {}", description.name, row.mnemonic, assembler.processor);
            continue;
        };
        let traits = traits::of(row, description, assembled.bytes.len(), context.table.version);
        let mut slots = slots(&items, &assembled.operands, description, context.is_wave32);
        correct(&row.mnemonic, &traits, &mut slots);
        let name = second_of(row).map_or(row.mnemonic.clone(), |second| format!("{}::{second}", row.mnemonic));
        opcodes.push(Opcode { name, form: Form { traits, slots }, row, items });
    }
    // The assembler vetoes the long encoding of a dual instruction if the short one would do.
    opcodes.sort_by_key(|opcode| opcode.form.traits.flags.contains(&"vopd3"));
    join_widths(opcodes)
}

fn slots(items: &[Item], assembled: &[String], description: &Description, is_wave32: bool) -> Vec<Slot> {
    let (mut slots, mut is_second) = (Vec::<Slot>::new(), false);
    let last_operand = items.iter().rposition(|item| item.class.keyword.is_none() && !item.class.takes_nothing());
    for (index, item) in items.iter().enumerate() {
        is_second |= item.text == "::";
        if item.class.takes_nothing() {
            continue;
        }
        let mut slot = Slot { role: "", class: item.class.clone(), access: Access::Read, number_type: None, is_second };
        let is_it = |shown: &String| shown.split('_').next() == Some(&item.shown_as) || *shown == item.shown_as;
        let places: Vec<usize> =
            (0..description.operands.len()).filter(|at| assembled.get(*at).is_some_and(is_it)).collect();
        let has = |role: &str| slots.iter().any(|slot| slot.role == role && slot.is_second == is_second);
        match (item.class.keyword, item.text.as_str()) {
            (Some(keyword), _) => slot.role = keyword.role,
            (_, "off") if index == 0 && description.name.starts_with("IMAGE") => slot.role = "dst",
            (_, "off") => slot.role = if Some(index) == last_operand { "saddr" } else { "vaddr" },
            (_, "vcc" | "vcc_lo") => {
                (slot.role, slot.access) = match (has("src0"), has("dst")) {
                    (true, _) => ("src2", Access::Read),
                    (_, true) => ("sdst", Access::Written),
                    _ => ("dst", Access::Written),
                };
                if is_wave32 == (item.text == "vcc_lo") {
                    slot.class.kinds = [kind("vcc"), kind("vcc_lo")];
                }
            }
            (_, "m0") => slot.role = "src0",
            _ if places.is_empty() => slot.role = "immediate",
            _ => describe(&mut slot, &places, description, has("dst")),
        }
        // The assembler takes the bits of a float for such a number, which then fail its check of the range.
        if ["soffset", "target"].contains(&slot.role) && slot.number_type.is_none() {
            slot.class.kinds = slot.class.kinds.map(|kinds| kinds & (kind("float_inline") - 1));
        }
        slots.push(slot);
    }
    slots
}

/// The numbers of `OpName` in LLVM 22, for the operands that can be written.
fn role_named(name: u8) -> Option<&'static str> {
    Some(match name {
        0 | 48 | 121 | 122 => "dst",
        1 | 124 | 128 | 138 => "src0",
        24 | 126 | 130 => "src1",
        25 | 131 | 132 | 134 | 135 => "src2",
        26 => "src3",
        2 | 8 | 12 | 50 => "data",
        15 => "data1",
        3 | 11 | 14 | 55..=58 | 107..=116 => "vaddr",
        4 | 99 => "srsrc",
        5 | 6 => "soffset",
        10 => "saddr",
        44 => "index",
        51 => "sbase",
        82 => "scale0",
        83 => "scale1",
        117 | 119 => "ssamp",
        49 | 53 | 136 => "immediate",
        _ => return None,
    })
}

/// `vdst_in` and `old`: the value that the bits or lanes keep which are not written.
const KEPT_VALUES: [u8; 2] = [22, 60];
const BRANCH_TARGET: u8 = 4;

/// `places` are the operands of the `MCInst` that the slot's witness reached.
fn describe(slot: &mut Slot, places: &[usize], description: &Description, has_dst: bool) {
    let operands = &description.operands;
    let is_tied = |at: &usize| operands[*at].tied_to.is_some_and(|to| places.contains(&to));
    let tied_results = places.iter().filter_map(|at| operands[*at].tied_to);
    let all: Vec<usize> =
        (0..operands.len()).filter(|at| places.contains(at) || is_tied(at)).chain(tied_results).collect();
    let (results, inputs): (Vec<usize>, Vec<usize>) = all.iter().partition(|at| **at < description.results);
    let read = inputs.iter().find(|at| !KEPT_VALUES.contains(&operands[**at].name));
    slot.access = match (results.is_empty(), read, inputs.is_empty()) {
        (true, ..) => Access::Read,
        (_, Some(_), _) => Access::ReadWritten,
        (_, _, true) => Access::Written,
        _ => Access::PartlyWritten,
    };
    let input = read.map(|at| &operands[*at]);
    let input_role = input.and_then(|operand| role_named(operand.name));
    slot.role = match (slot.access, input_role) {
        _ if input.is_some_and(|operand| operand.operand_type == BRANCH_TARGET) => "target",
        (Access::ReadWritten, Some("data")) => "data",
        (Access::Read, Some("dst")) => "src0",
        (Access::Read, Some(role)) => role,
        (Access::Read, None) if slot.class.kinds[0] & kind("s1") == 0 && slot.class.kinds[0] & kind("u16") != 0 => {
            "immediate"
        }
        (Access::Read, None) => {
            panic!("{} has an operand with no known name: {:?}", description.name, input.map(|it| it.name))
        }
        (Access::ReadWritten, Some(role)) if has_dst => role,
        _ if has_dst => "sdst",
        _ => "dst",
    };
    if slot.role != "dst" && slot.class.kinds[0] & kind("small") != 0 {
        slot.number_type = input.and_then(|operand| number_type(operand.operand_type));
    }
}

/// By the numbers of `AMDGPU::OperandType` in LLVM 22.
fn number_type(operand_type: u8) -> Option<&'static str> {
    Some(match operand_type {
        13 | 28 | 37 | 41 => "i32",
        14 | 29 => "i64",
        15 | 27 => "i16",
        16 | 32 | 42 => "f32",
        17 | 33 | 43 => "f64",
        18 | 30 => "bf16",
        19 | 31 => "f16",
        20 | 35 => "packed_bf16",
        21 | 22 | 36 => "packed_f16",
        23 | 34 => "packed_i16",
        24 => "packed_f16_literal",
        25 | 26 => "packed32",
        38 => "literal32",
        39 => "literal16",
        40 => "literal64",
        _ => return None,
    })
}

/// Mends what LLVM's descriptions of the final opcodes leave out.
fn correct(mnemonic: &str, traits: &Traits, slots: &mut [Slot]) {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| mnemonic.starts_with(prefix));
    let is_vector_load = ["buffer", "flat", "global", "scratch", "lds"].contains(&traits.unit);
    let Some(first) = slots.first_mut() else { return };
    if mnemonic == "s_version" {
        first.role = "version";
        first.class.kinds = [kind("setting"); 2];
    } else if starts(&["s_bitset"]) {
        first.access = Access::ReadWritten;
    } else if starts(&[
        "s_cmov",
        "v_movreld",
        "v_movrelsd",
        "s_movreld",
        "s_movrelsd",
        "v_writelane",
        "v_fma_mixlo",
        "v_fma_mixhi",
        "v_mad_mixlo",
        "v_mad_mixhi",
    ]) || (is_vector_load
        && !traits.flags.contains(&"stores")
        && first.access == Access::ReadWritten
        && first.role == "data")
    {
        (first.role, first.access) = ("dst", Access::PartlyWritten);
    }
    if starts(&["v_cmp"]) {
        slots.iter_mut().filter(|slot| slot.role == "sdst").for_each(|slot| slot.role = "dst");
    }
}

/// Joins opcodes that differ only in the width of one vector operand. Images have thousands of those.
fn join_widths(mut opcodes: Vec<Opcode<'_>>) -> Vec<Opcode<'_>> {
    let vector_kinds: Kinds = kind("s1") - 1;
    let longest = opcodes.iter().map(|opcode| opcode.form.slots.len()).max().unwrap_or(0);
    for position in 0..longest {
        let mut joined: Vec<Opcode<'_>> = Vec::new();
        let mut places: HashMap<(String, Form), usize> = HashMap::new();
        for opcode in opcodes {
            let kinds = opcode.form.slots.get(position).map_or([0; 2], |slot| slot.class.kinds);
            if opcode.has_joined_widths() && kinds[0] != 0 && kinds[0] & !vector_kinds == 0 {
                let mut rest = opcode.form.clone();
                rest.slots[position].class.kinds = [0; 2];
                let place = *places.entry((opcode.name.clone(), rest)).or_insert(joined.len());
                if let Some(earlier) = joined.get_mut(place) {
                    let own = &mut earlier.form.slots[position].class.kinds;
                    *own = [own[0] | kinds[0], own[1] | kinds[1]];
                    continue;
                }
            }
            joined.push(opcode);
        }
        opcodes = joined;
    }
    // It passes over a long dual encoding if the short one would do, but for a dot product.
    opcodes.sort_by_key(|opcode| opcode.form.traits.flags.contains(&"vopd3") && !opcode.name.contains("dot2acc"));
    opcodes
}
