//! Joins the opcodes of all candidates, and writes the tables.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use crate::aliases::is_internal;
use crate::classes::Class;
use crate::forms::{Access, Form, Opcode, Slot};
use crate::samples::{Kinds, kind, kind_names};
use crate::tables::{Set, Table, set_text};
use crate::witness::register_kind;

/// An opcode, with all the candidates that have it.
struct Line {
    name: String,
    form: Form,
    candidates: Set,
}

/// The lines of each mnemonic.
#[derive(Default)]
pub struct Lines(BTreeMap<String, Vec<Line>>);

impl Lines {
    /// Keeps the order in which each candidate tries the opcodes of a mnemonic.
    pub fn add(&mut self, candidate: Set, opcodes: Vec<Opcode<'_>>) {
        for Opcode { name, form, row, .. } in opcodes {
            let lines = self.0.entry(row.mnemonic.clone()).or_default();
            let from = lines.iter().rposition(|line| line.candidates & candidate != 0).map_or(0, |at| at + 1);
            let same: Vec<usize> =
                (0..lines.len()).filter(|at| lines[*at].name == name && lines[*at].form == form).collect();
            if same.iter().any(|at| lines[*at].candidates & candidate != 0) {
                continue;
            }
            match same.into_iter().find(|at| *at >= from) {
                Some(at) => lines[at].candidates |= candidate,
                None => lines.insert(from, Line { name, form, candidates: candidate }),
            }
        }
    }
}

pub fn write(folder: &Path, tables: &[Table<'_>], lines: &Lines, aliases: &BTreeMap<(String, String), Set>) {
    let save = |name: &str, legend: &str, lines: Vec<String>| {
        let header =
            "# Written by scripts/generate-instructions; README.md says how to read it. The facts are from LLVM 22.";
        let text = format!("{header}\n# {legend}\n{}\n", lines.join("\n"));
        fs::write(folder.join(format!("{name}.txt")), text).expect("the folder of the tables is writable");
    };
    save("processors", "name, ISA version, wave sizes, processors", tables.iter().map(processor_line).collect());
    save("features", "feature, candidates", feature_lines(tables));
    let alias_line = |((alias, mnemonic), set): (&(String, String), &Set)| {
        format!("{alias} {mnemonic} {}{}", set_text(*set, tables), if is_internal(alias) { " internal" } else { "" })
    };
    save("aliases", "alias, mnemonic, candidates", aliases.iter().map(alias_line).collect());

    let (mut classes, mut forms, mut form_lines) = (Classes::default(), HashMap::new(), Vec::new());
    let mut opcode_lines = Vec::new();
    for line in lines.0.values().flatten() {
        let form = forms.entry(form_text(&line.form, &mut classes)).or_insert_with_key(|text| {
            form_lines.push(format!("f{} {text}", form_lines.len()));
            form_lines.len() - 1
        });
        opcode_lines.push(format!("{} f{form} {}", line.name, set_text(line.candidates, tables)));
    }
    save("opcodes", "mnemonic, form, candidates", opcode_lines);
    save("forms", "name, encoding, unit, bytes, traits : operands :: second operands | modifiers", form_lines);
    save("classes", "name, what it takes", classes.lines());
}

fn processor_line(table: &Table<'_>) -> String {
    let [major, minor, stepping] = table.version;
    let waves: Vec<String> = table.candidates.iter().map(|it| it.assembler.wave_size.to_string()).collect();
    let (waves, processors) = (waves.join(","), table.processors.join(","));
    format!("{} version={major}.{minor}.{stepping} waves={waves} processors={processors}", table.name())
}

fn feature_lines(tables: &[Table<'_>]) -> Vec<String> {
    let features: BTreeSet<&String> = tables.iter().flat_map(|table| &table.features).collect();
    let line = |feature: &String| {
        let having = tables.iter().enumerate().filter(|(_, table)| table.features.contains(feature));
        format!("{feature} {}", set_text(having.map(|(index, _)| 3 << (2 * index)).sum(), tables))
    };
    features.into_iter().map(line).collect()
}

/// ` key=a,b`, or nothing for an empty list.
fn list(key: &str, items: &[&str]) -> String {
    if items.is_empty() { String::new() } else { format!(" {key}={}", items.join(",")) }
}

fn form_text(form: &Form, classes: &mut Classes) -> String {
    let traits = &form.traits;
    let mut text = format!("{} {} {}", traits.encoding, traits.unit, traits.size);
    text += &(list("flags", &traits.flags) + &list("suffixes", &traits.suffixes));
    text += &(list("reads", &traits.reads) + &list("writes", &traits.writes) + " :");
    let (mut in_second, mut in_modifiers) = (false, false);
    for slot in &form.slots {
        let is_modifier = slot.class.keyword.is_some_and(|keyword| keyword.is_modifier());
        assert!(is_modifier || !in_modifiers, "an operand follows a modifier in {text}");
        text += if slot.is_second && !in_second { " ::" } else { "" };
        text += if is_modifier && !in_modifiers { " |" } else { "" };
        (in_second, in_modifiers) = (slot.is_second, is_modifier);
        text += &slot_text(slot, classes);
    }
    text
}

fn slot_text(slot: &Slot, classes: &mut Classes) -> String {
    let access = match slot.access {
        Access::Read => None,
        Access::Written => Some("w"),
        Access::ReadWritten => Some("rw"),
        Access::PartlyWritten => Some("pw"),
    };
    let class = classes.name(&slot.class);
    let optional = if slot.class.is_optional { Some("optional") } else { None };
    list(slot.role, &Vec::from_iter([Some(class.as_str()), access, slot.number_type, optional].into_iter().flatten()))
}

/// The name of each class, by its definition.
#[derive(Default)]
struct Classes(BTreeMap<String, String>);

impl Classes {
    fn name(&mut self, class: &Class) -> String {
        let [wave64, wave32] = class.kinds;
        let mut text = list("kinds", &kind_names(wave64 & wave32));
        text += &(list("wave64", &kind_names(wave64 & !wave32)) + &list("wave32", &kind_names(wave32 & !wave64)));
        let is_all = class.modified == wave64 & !(kind("symbol") | kind("off")) && class.modified != 0;
        text += &list("modified", &if is_all { vec!["all"] } else { kind_names(class.modified) });
        text += &list("syntax", class.source_syntax.as_slice());
        text += &class.range.map_or(String::new(), |(least, most)| format!(" range={least}..{most}"));
        if !self.0.contains_key(&text) {
            let stem = class_stem(class);
            let earlier = self.0.values().filter(|name| name.split('.').next() == Some(&stem)).count();
            self.0.insert(text.clone(), if earlier == 0 { stem } else { format!("{stem}.{}", earlier + 1) });
        }
        self.0[&text].clone()
    }

    fn lines(&self) -> Vec<String> {
        BTreeSet::from_iter(self.0.iter().map(|(text, name)| format!("{name}{text}"))).into_iter().collect()
    }
}

/// A name that hints at what the class takes, such as `v1s1+literal`.
fn class_stem(class: &Class) -> String {
    let kinds: Kinds = class.kinds[0];
    let names = kind_names(kinds);
    let registers = String::from_iter(names.iter().copied().filter(|name| register_kind(name).is_some()));
    match class.range {
        _ if class.kinds[0] != class.kinds[1] => "lanes".to_owned(),
        Some((least, most)) => format!("{least}-{most}"),
        None if registers.is_empty() && kinds & kind("u16") != 0 => "number".to_owned(),
        None if registers.is_empty() => names[0].to_owned(),
        None if kinds & kind("u16") != 0 => registers + "+literal",
        None if kinds & kind("small") != 0 => registers + "+inline",
        None => registers,
    }
}
