//! Turns the instruction tables into the arrays that `src/instructions/tables.rs` describes.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use crate::hash::{BUCKETS, bucket};
use crate::text::{Index, Line, Result, Sets, append, array, read, variant};

/// The roles whose operands have a syntax of their own.
const SYMBOLIC: &str =
    "target waitcnt depctr delay_alu hwreg send_msg gpr_idx version export_target interp_slot interp_attr";

pub fn compile(output: &Path) -> Result<()> {
    let (processors, classes, forms) = (read("processors")?, read("classes")?, read("forms")?);
    let sets = Sets::new(&processors);
    fs::write(output.join("processors.rs"), processor_arrays(&processors, &sets)?)?;

    let mut code = array("CLASSES", "Class", &classes.iter().map(class).collect::<Vec<_>>());
    code += &form_arrays(&forms, &Index::of_lines(&classes))?;
    code += &name_arrays(&read("opcodes")?, &read("aliases")?, &forms, &sets)?;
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

/// One operand or modifier of a form, such as `src0=v1,f32` or `clamp=bit,optional`.
pub struct SlotText<'a> {
    pub role: &'a str,
    class: &'a str,
    traits: Vec<&'a str>,
    is_modifier: bool,
    is_second: bool,
}

/// The operands of a form follow `:`, those of a second instruction `::`, and the modifiers `|`.
pub fn slots(form: &Line) -> Vec<SlotText<'_>> {
    let (mut slots, mut is_modifier, mut is_second) = (Vec::new(), false, false);
    for word in form.0.iter().skip_while(|word| *word != ":") {
        is_modifier |= word == "|";
        is_second |= word == "::";
        if let Some((role, rest)) = word.split_once('=') {
            let mut traits: Vec<&str> = rest.split(',').collect();
            slots.push(SlotText { role, class: traits.remove(0), traits, is_modifier, is_second });
        }
    }
    slots
}

fn slot(slot: &SlotText<'_>, classes: &Index<'_>) -> Result<String> {
    let (mut access, mut number_type, mut is_optional) = ("Read", "None".to_owned(), false);
    for name in &slot.traits {
        match *name {
            "w" => access = "Written",
            "rw" => access = "ReadWritten",
            "pw" => access = "PartlyWritten",
            "optional" => is_optional = true,
            _ => number_type = variant(name),
        }
    }
    let role =
        if slot.is_modifier { format!("Modifier(Modifier::{})", variant(slot.role)) } else { variant(slot.role) };
    let (class, is_second) = (classes.get(slot.class)?, slot.is_second);
    Ok(format!(
        "Slot {{ role: Role::{role}, access: Access::{access}, number_type: NumberType::{number_type}, \
         is_optional: {is_optional}, is_second: {is_second}, class: {class} }}"
    ))
}

/// Names each distinct piece of code once, which keeps the arrays quick to compile.
#[derive(Default)]
struct Constants {
    names: HashMap<String, String>,
    code: String,
}

impl Constants {
    fn name(&mut self, of: &str, value: String) -> String {
        let fresh = format!("C{}", self.names.len());
        let name = self.names.entry(value).or_insert_with_key(|value| {
            self.code += &format!("const {fresh}: {of} = {value};\n");
            fresh
        });
        name.clone()
    }
}

fn form_arrays(forms: &[Line], classes: &Index<'_>) -> Result<String> {
    let (mut constants, mut all_slots, mut records) = (Constants::default(), Vec::new(), Vec::new());
    let mut runs = HashMap::new();
    for form in forms {
        let mut own = Vec::new();
        for text in slots(form) {
            own.push(constants.name("Slot", slot(&text, classes)?));
        }
        let run = runs.entry(own).or_insert_with_key(|own| append(&mut all_slots, own.iter().cloned()));
        let traits = format!(
            "Form {{ slots: Run(0, 0), encoding: Encoding::{}, unit: Unit::{}, size: {}, flags: {}, suffixes: {}, \
             reads: {}, writes: {} }}",
            variant(form.word(1)?),
            variant(form.word(2)?),
            form.word(3)?,
            form.flags("flags", "Flags"),
            form.flags("suffixes", "Suffixes"),
            form.flags("reads", "Implicit"),
            form.flags("writes", "Implicit"),
        );
        records.push(format!("Form {{ slots: {run}, ..{} }}", constants.name("Form", traits)));
    }
    Ok(constants.code + &array("SLOTS", "Slot", &all_slots) + &array("FORMS", "Form", &records))
}

/// What is gathered about a mnemonic from its opcodes.
#[derive(Default)]
struct Gathered<'a> {
    candidates: u64,
    opcodes: Vec<String>,
    forms: Vec<&'a Line>,
}

fn name_arrays(opcodes: &[Line], aliases: &[Line], forms: &[Line], sets: &Sets<'_>) -> Result<String> {
    let names: BTreeSet<&str> = opcodes.iter().flat_map(|line| line.0[0].split("::")).collect();
    let (places, form_places) = (Index::of(names.iter().copied()), Index::of_lines(forms));
    let mut mnemonics: Vec<Gathered<'_>> = names.iter().map(|_| Gathered::default()).collect();
    for line in opcodes {
        let (first, second) = line.0[0].split_once("::").unwrap_or((&line.0[0], &line.0[0]));
        let (mnemonic, second) = (places.get(first)?, places.get(second)?);
        let (form, candidates) = (form_places.get(line.word(1)?)?, sets.parse(line.word(2)?)?);
        mnemonics[second].candidates |= candidates;
        let gathered = &mut mnemonics[mnemonic];
        gathered.candidates |= candidates;
        gathered.forms.push(&forms[form]);
        gathered.opcodes.push(format!("OpcodeRecord::new({candidates:#x}, {mnemonic}, {second}, {form})"));
    }

    let mut meanings: BTreeMap<&str, Vec<(usize, u64)>> =
        names.iter().zip(&mnemonics).enumerate().map(|(at, (name, it))| (*name, vec![(at, it.candidates)])).collect();
    for line in aliases {
        let (own, candidates) = (meanings.entry(line.word(0)?).or_default(), sets.parse(line.word(2)?)?);
        own.iter_mut().for_each(|(_, others)| *others &= !candidates);
        own.push((places.get(line.word(1)?)?, candidates));
    }
    let internal: BTreeSet<&str> = aliases.iter().filter(|line| line.0.len() > 3).map(|line| &*line.0[0]).collect();

    let (mut text, mut buckets) = (String::new(), vec![u16::MAX; BUCKETS]);
    let (mut name_records, mut meaning_records) = (Vec::new(), Vec::new());
    let (mut mnemonic_records, mut opcode_records) = (Vec::new(), Vec::new());
    for (name, meanings) in &meanings {
        let run = format!("Run({}, {})", text.len(), name.len());
        text += name;
        if let Ok(place) = places.get(name) {
            let Gathered { candidates, opcodes, .. } = &mnemonics[place];
            let opcodes = append(&mut opcode_records, opcodes.iter().cloned());
            mnemonic_records.push(format!(
                "MnemonicRecord {{ text: {run}, opcodes: {opcodes}, candidates: Candidates({candidates:#x}) }}"
            ));
        }
        let free = (bucket(name.as_bytes())..).map(|at| at % BUCKETS).find(|at| buckets[*at] == u16::MAX);
        buckets[free.ok_or("no bucket is free")?] = u16::try_from(name_records.len())?;
        let syntax = syntax_fields(meanings.iter().flat_map(|(place, _)| &mnemonics[*place].forms).copied());
        let meanings = meanings.iter().map(|(place, candidates)| format!("({place}, Candidates({candidates:#x}))"));
        let (meanings, is_internal) = (append(&mut meaning_records, meanings), internal.contains(name));
        name_records
            .push(format!("NameRecord {{ text: {run}, meanings: {meanings}, {syntax}, is_internal: {is_internal} }}"));
    }
    Ok(format!("pub static TEXT: &str = {text:?};\npub static NAME_BUCKETS: [u16; {BUCKETS}] = {buckets:?};\n")
        + &array("NAMES", "NameRecord", &name_records)
        + &array("MEANINGS", "(u16, Candidates)", &meaning_records)
        + &array("MNEMONICS", "MnemonicRecord", &mnemonic_records)
        + &array("OPCODES", "OpcodeRecord", &opcode_records))
}

/// What a reader must know of a name before it has chosen an opcode.
fn syntax_fields<'a>(forms: impl Iterator<Item = &'a Line>) -> String {
    let (mut modifiers, mut first_modifier) = (BTreeSet::new(), usize::from(u8::MAX));
    let mut symbolic = ["None".to_owned(), "None".to_owned(), "None".to_owned()];
    for (position, slot) in forms.flat_map(|form| slots(form).into_iter().enumerate()) {
        if slot.is_modifier {
            modifiers.insert(format!("|1<<Modifier::{} as u8", variant(slot.role)));
            first_modifier = first_modifier.min(position);
        } else if SYMBOLIC.split(' ').any(|role| role == slot.role) {
            symbolic[position] = format!("Some(Role::{})", variant(slot.role));
        }
    }
    let (modifiers, symbolic) = (String::from_iter(modifiers), symbolic.join(", "));
    format!("modifiers: 0{modifiers}, first_modifier: {first_modifier}, symbolic: [{symbolic}]")
}
