//! Joins the opcodes of all candidates, and writes the tables.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use crate::aliases::is_internal;
use crate::classes::Class;
use crate::forms::{Access, Form, Opcode, Slot};
use crate::layouts::{Field, Layout, Pattern};
use crate::samples::{Kinds, RETURNING_POLICY, kind, kind_names};
use crate::tables::{Set, Table, set_text};
use crate::witness::register_kind;

/// An opcode, with all the candidates that have it.
struct Line {
    name: String,
    form: Form,
    candidates: Set,
    patterns: Vec<(Set, Pattern)>,
}

/// The lines of each mnemonic.
#[derive(Default)]
pub struct Lines(BTreeMap<String, Vec<Line>>);

impl Lines {
    /// Keeps the order in which each candidate tries the opcodes of a mnemonic.
    pub fn add(&mut self, candidate: Set, opcode: Opcode<'_>, pattern: Option<Pattern>) {
        let Opcode { name, form, row, .. } = opcode;
        let lines = self.0.entry(row.mnemonic.clone()).or_default();
        let from = lines.iter().rposition(|line| line.candidates & candidate != 0).map_or(0, |at| at + 1);
        let is_same = |at: &usize| lines[*at].name == name && lines[*at].form == form;
        let same = (0..lines.len()).filter(is_same).find(|at| *at >= from || lines[*at].candidates & candidate != 0);
        if same.is_none() {
            lines.insert(from, Line { name, form, candidates: 0, patterns: Vec::new() });
        }
        let line = &mut lines[same.unwrap_or(from)];
        // The assembler never reaches a second row with the same operands.
        if line.candidates & candidate == 0
            && let Some(pattern) = pattern
        {
            match line.patterns.iter_mut().find(|(_, known)| *known == pattern) {
                Some((candidates, _)) => *candidates |= candidate,
                None => line.patterns.push((candidate, pattern)),
            }
        }
        line.candidates |= candidate;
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

    let (mut classes, mut forms, mut layouts) = (Classes::default(), Numbered::new('f'), Numbered::new('l'));
    let mut opcode_lines = Vec::new();
    for (mnemonic, lines) in &lines.0 {
        opcode_lines.push(format!("{mnemonic}:"));
        for line in lines {
            let form = forms.name(form_text(&line.form, &mut classes));
            let mut text = format!(" {form}{} {}", &line.name[mnemonic.len()..], set_text(line.candidates, tables));
            for (candidates, Pattern { bits, layout }) in &line.patterns {
                let those =
                    if *candidates == line.candidates { String::new() } else { set_text(*candidates, tables) + ":" };
                text += &format!(" {those}{}:{bits:x}", layouts.name(layout_text(layout)));
            }
            opcode_lines.push(text);
        }
    }
    save(
        "opcodes",
        "mnemonic: then for each opcode its form, its candidates, and [candidates:]layout:bits",
        opcode_lines,
    );
    save("forms", "name, encoding, unit, bytes, traits : operands :: second operands | modifiers", forms.lines);
    save(
        "layouts",
        "name, traits : for each slot its base value, then @bit of the words+width[<<bit of the value]",
        layouts.lines,
    );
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
    text += &(list("flags", &traits.flags) + &list("suffix", traits.suffix.as_slice()));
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
    let text = list(slot.role, &Vec::from_iter([Some(class.as_str()), access, slot.number_type].into_iter().flatten()));
    text.trim_end_matches("=setting").to_owned() + if slot.class.is_optional { "?" } else { "" }
}

fn layout_text(layout: &Layout) -> String {
    let mut text = String::new();
    text += &if layout.suffix.is_empty() { String::new() } else { format!("suffix={} ", layout.suffix) };
    text += &if layout.ignored == 0 { String::new() } else { format!("ignored={:x} ", layout.ignored) };
    text += if layout.is_hexadecimal { "radix=16 :" } else { ":" };
    layout.fields.iter().fold(text, |text, field| text + " " + &field_text(field))
}

/// Runs of bits that are neighbours both in the value and in the words.
fn field_text(field: &Field) -> String {
    let places =
        |(bit, places): (&u32, &u128)| Vec::from_iter((0..128).filter(|at| places >> at & 1 != 0).map(|at| (*bit, at)));
    let pairs: Vec<(u32, u32)> = field.bits.iter().flat_map(places).collect();
    let run_text = |run: &[(u32, u32)]| match run[0] {
        (0, at) => format!("@{at}+{}", run.len()),
        (bit, at) => format!("@{at}+{}<<{bit}", run.len()),
    };
    let runs = pairs.chunk_by(|(bit, at), next| (bit + 1, at + 1) == *next).map(run_text);
    field.base.to_string() + &String::from_iter(runs)
}

/// Lines that are named by a letter and their number.
struct Numbered {
    letter: char,
    names: HashMap<String, String>,
    lines: Vec<String>,
}

impl Numbered {
    fn new(letter: char) -> Numbered {
        Numbered { letter, names: HashMap::new(), lines: Vec::new() }
    }

    fn name(&mut self, text: String) -> &str {
        self.names.entry(text).or_insert_with_key(|text| {
            let name = format!("{}{}", self.letter, self.lines.len());
            self.lines.push(format!("{name} {text}"));
            name
        })
    }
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
        None if kinds & RETURNING_POLICY != 0 => if kinds == RETURNING_POLICY { "returning" } else { "any" }.to_owned(),
        None if registers.is_empty() && kinds & kind("u16") != 0 => "number".to_owned(),
        None if registers.is_empty() => names[0].to_owned(),
        None if kinds & kind("u16") != 0 => registers + "+literal",
        None if kinds & kind("small") != 0 => registers + "+inline",
        None => registers,
    }
}
