//! Turns the instruction tables into the arrays that `src/instructions/tables.rs` describes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use crate::hash::{BUCKETS, bucket};
use crate::text::{Distinct, Index, Line, Records, Result, Sets, array, read, read_opcodes, variant};

/// The roles whose operands have a syntax of their own.
const SYMBOLIC: &str =
    "target waitcnt depctr delay_alu hwreg send_msg gpr_idx version export_target interp_slot interp_attr";

pub fn compile(output: &Path) -> Result<()> {
    let (processors, classes, forms) = (read("processors")?, read("classes")?, read("forms")?);
    let sets = Sets::new(&processors);
    fs::write(output.join("processors.rs"), processor_arrays(&processors, &sets)?)?;

    let mut code = array("CLASSES", "Class", &classes.iter().map(class).collect::<Vec<_>>());
    let forms = compile_forms(&forms, &Index::of_lines(&classes), &mut code)?;
    let opcodes = read_opcodes()?;
    let mnemonics: BTreeSet<&str> = opcodes.iter().flat_map(|line| line.0[0].split("::")).collect();
    let gathered = compile_opcodes(&opcodes, &forms, &mnemonics, &sets, output)?;
    code += &crate::patterns::compile(&opcodes, &sets, output)?;
    code += &compile_names(&mnemonics, &gathered, &sets, output)?;
    Ok(fs::write(output.join("instructions.rs"), code)?)
}

fn processor_arrays(processors: &[Line], sets: &Sets<'_>) -> Result<String> {
    let mut code = format!("const ALL_BITS: u64 = {:#x};\nconst TABLES: &[Table] = &[\n", sets.all);
    for line in processors {
        let version = line.value("version").replace('.', ", ");
        code += &format!("Table {{ version: [{version}], processors: &{:?} }},\n", line.list("processors"));
    }
    code += "];\n/// The processors that have each of some features of LLVM's, and each register that not all have.\n";
    code += "pub mod features {\n";
    for line in read("features")? {
        let (name, set) = (line.word(0)?.to_uppercase().replace('-', "_"), sets.parse(line.word(1)?)?);
        code += &format!("pub const {name}: super::Candidates = super::Candidates({set:#x});\n");
    }
    Ok(code + "}\n")
}

fn class(line: &Line) -> String {
    let kinds = |key: &str| line.flags(key, "Kinds");
    let of_wave = |key: &str| format!("{}.union({})", kinds("kinds"), kinds(key));
    let (wave64, wave32) = (of_wave("wave64"), of_wave("wave32"));
    let modified = if line.value("modified") == "all" { wave64.clone() } else { kinds("modified") };
    let syntax = variant(line.list("syntax").first().unwrap_or(&"plain"));
    let (least, most) = line.value("range").split_once("..").unwrap_or(("i64::MIN", "i64::MAX"));
    format!(
        "Class {{ wave64: {wave64}, wave32: {wave32}, modified: {modified}, syntax: SourceSyntax::{syntax}, \
         range: {least}..={most} }}"
    )
}

/// One operand or modifier of a form, such as `src0=v1,f32` or `clamp=0-1?`.
struct SlotText<'a> {
    role: &'a str,
    class: &'a str,
    traits: Vec<&'a str>,
    is_optional: bool,
    is_modifier: bool,
    is_second: bool,
}

/// The operands of a form follow `:`, those of a second instruction `::`, and the modifiers `|`.
fn slots(form: &Line) -> Vec<SlotText<'_>> {
    let (mut slots, mut is_modifier, mut is_second) = (Vec::new(), false, false);
    for word in form.0.iter().skip_while(|word| *word != ":") {
        is_modifier |= word == "|";
        is_second |= word == "::";
        if word.starts_with(char::is_alphabetic) {
            let (text, is_optional) = (word.trim_end_matches('?'), word.ends_with('?'));
            let (role, rest) = text.split_once('=').unwrap_or((text, "setting"));
            let mut traits: Vec<&str> = rest.split(',').collect();
            slots.push(SlotText { role, class: traits.remove(0), traits, is_optional, is_modifier, is_second });
        }
    }
    slots
}

fn slot(slot: &SlotText<'_>, classes: &Index<'_>) -> Result<String> {
    let (mut access, mut number_type) = ("Read", "None".to_owned());
    for name in &slot.traits {
        match *name {
            "w" => access = "Written",
            "rw" => access = "ReadWritten",
            "pw" => access = "PartlyWritten",
            _ => number_type = variant(name),
        }
    }
    let role =
        if slot.is_modifier { format!("Modifier(Modifier::{})", variant(slot.role)) } else { variant(slot.role) };
    let (class, is_optional, is_second) = (classes.get(slot.class)?, slot.is_optional, slot.is_second);
    Ok(format!(
        "Slot {{ role: Role::{role}, access: Access::{access}, number_type: NumberType::{number_type}, \
         is_optional: {is_optional}, is_second: {is_second}, class: {class} }}"
    ))
}

/// What an opcode's record holds of its form.
struct Form<'a> {
    line: &'a Line,
    first_slot: usize,
    slot_count: usize,
    traits: usize,
}

fn compile_forms<'a>(lines: &'a [Line], classes: &Index<'_>, code: &mut String) -> Result<Vec<Form<'a>>> {
    let (mut distinct_slots, mut distinct_traits) = (Distinct::default(), Distinct::default());
    let (mut all_slots, mut starts, mut forms) = (Vec::new(), HashMap::new(), Vec::new());
    for line in lines {
        let mut own = Vec::new();
        for text in slots(line) {
            own.push(format!("S{}", distinct_slots.place(slot(&text, classes)?)));
        }
        let slot_count = own.len();
        let first_slot = *starts.entry(own).or_insert_with_key(|own| {
            all_slots.extend_from_slice(own);
            all_slots.len() - slot_count
        });
        let traits = distinct_traits.place(format!(
            "Traits {{ unit: Unit::{}, size: {}, flags: {}, suffixes: {}, reads: {}, writes: {} }}",
            variant(line.word(2)?),
            line.word(3)?,
            line.flags("flags", "Flags"),
            line.flags("suffix", "Suffixes") + ".union(Suffixes::NONE)",
            line.flags("reads", "Implicit"),
            line.flags("writes", "Implicit"),
        ));
        forms.push(Form { line, first_slot, slot_count, traits });
    }
    code.extend(distinct_slots.items.iter().enumerate().map(|(at, slot)| format!("const S{at}: Slot = {slot};\n")));
    code.extend([array("SLOTS", "Slot", &all_slots), array("TRAITS", "Traits", &distinct_traits.items)]);
    Ok(forms)
}

/// What is gathered about a mnemonic from its opcodes.
#[derive(Clone, Default)]
struct Gathered<'a> {
    candidates: u64,
    first_opcode: usize,
    forms: Vec<&'a Line>,
}

fn compile_opcodes<'a>(
    lines: &[Line],
    forms: &'a [Form<'a>],
    mnemonics: &BTreeSet<&str>,
    sets: &Sets<'_>,
    output: &Path,
) -> Result<Vec<Gathered<'a>>> {
    let places = Index::of(mnemonics.iter().copied());
    let form_places = Index::of(forms.iter().map(|form| form.line.0[0].as_str()));
    let (mut gathered, mut opcodes) = (vec![Gathered::default(); mnemonics.len()], Records::default());
    for line in lines {
        let (first, second) = line.0[0].split_once("::").unwrap_or((&line.0[0], &line.0[0]));
        let (mnemonic, second) = (places.get(first)?, places.get(second)?);
        let (form, candidates) = (&forms[form_places.get(line.word(1)?)?], sets.parse(line.word(2)?)?);
        gathered[second].candidates |= candidates;
        let own = &mut gathered[mnemonic];
        own.candidates |= candidates;
        own.first_opcode = opcodes.count - own.forms.len();
        own.forms.push(form.line);
        opcodes.push(&[candidates], &[form.first_slot, form.slot_count, form.traits, mnemonic, second])?;
    }
    fs::write(output.join("opcodes.bin"), opcodes.bytes)?;
    Ok(gathered)
}

fn compile_names(
    mnemonics: &BTreeSet<&str>,
    gathered: &[Gathered<'_>],
    sets: &Sets<'_>,
    output: &Path,
) -> Result<String> {
    let (aliases, places) = (read("aliases")?, Index::of(mnemonics.iter().copied()));
    let mut all_meanings: BTreeMap<&str, Vec<(usize, u64)>> =
        mnemonics.iter().enumerate().map(|(at, name)| (*name, vec![(at, gathered[at].candidates)])).collect();
    for line in &aliases {
        let (own, candidates) = (all_meanings.entry(line.word(0)?).or_default(), sets.parse(line.word(2)?)?);
        own.iter_mut().for_each(|(_, others)| *others &= !candidates);
        own.push((places.get(line.word(1)?)?, candidates));
    }
    let internal: BTreeSet<&str> = aliases.iter().filter(|line| line.0.len() > 3).map(|line| &*line.0[0]).collect();

    let (mut text, mut buckets, mut syntaxes) = (String::new(), vec![u16::MAX; BUCKETS], Distinct::default());
    let (mut names, mut meanings, mut mnemonics) = (Records::default(), Records::default(), Records::default());
    for (name, own) in &all_meanings {
        // Names are padded to even places, so that half of a place fits a record.
        let half_place = text.len() / 2;
        text += &format!("{name:0$}", name.len().next_multiple_of(2));
        if let Ok(place) = places.get(name) {
            let Gathered { candidates, first_opcode, forms } = &gathered[place];
            mnemonics.push(&[*candidates], &[half_place, name.len(), *first_opcode, forms.len()])?;
        }
        let free = (bucket(name.as_bytes())..).map(|at| at % BUCKETS).find(|at| buckets[*at] == u16::MAX);
        buckets[free.ok_or("no bucket is free")?] = u16::try_from(names.count)?;
        let syntax = syntaxes.place(syntax(own.iter().flat_map(|(place, _)| &gathered[*place].forms).copied()));
        let candidates = own.iter().fold(0, |all, (_, candidates)| all | candidates);
        let is_internal = usize::from(internal.contains(name));
        names.push(&[candidates], &[half_place, name.len(), meanings.count, own.len(), syntax, is_internal])?;
        for (place, candidates) in own {
            meanings.push(&[*candidates], &[*place])?;
        }
    }
    fs::write(output.join("text.txt"), text)?;
    fs::write(output.join("buckets.bin"), Vec::from_iter(buckets.into_iter().flat_map(u16::to_le_bytes)))?;
    for (name, records) in [("names", names), ("meanings", meanings), ("mnemonics", mnemonics)] {
        fs::write(output.join(format!("{name}.bin")), records.bytes)?;
    }
    Ok(array("SYNTAXES", "Syntax", &syntaxes.items))
}

/// What a reader must know of a name before it has chosen an opcode.
fn syntax<'a>(forms: impl Iterator<Item = &'a Line>) -> String {
    let (mut modifiers, mut first_modifier) = (BTreeSet::new(), usize::from(u8::MAX));
    let mut symbolic = ["None".to_owned(), "None".to_owned(), "None".to_owned()];
    for slots in forms.map(slots) {
        let is_required = |slot: &&SlotText<'_>| !slot.is_modifier && !slot.is_optional;
        for (position, slot) in slots.iter().enumerate() {
            if slot.is_modifier {
                modifiers.insert(format!("1 << Modifier::{} as u8", variant(slot.role)));
                first_modifier = first_modifier.min(slots.iter().filter(is_required).count());
            } else if SYMBOLIC.split(' ').any(|role| role == slot.role) {
                symbolic[position] = format!("Some(Role::{})", variant(slot.role));
            }
        }
    }
    let modifiers = if modifiers.is_empty() { "0".to_owned() } else { Vec::from_iter(modifiers).join(" | ") };
    let symbolic = symbolic.join(", ");
    format!("Syntax {{ modifiers: {modifiers}, first_modifier: {first_modifier}, symbolic: [{symbolic}] }}")
}
