//! Reads the lines of the instruction tables, and writes pieces of Rust.

use std::collections::HashMap;
use std::error::Error;
use std::fs;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The words of one line of a table.
pub struct Line(pub Vec<String>);

pub fn read(table: &str) -> Result<Vec<Line>> {
    let path = format!("instructions/{table}.txt");
    println!("cargo::rerun-if-changed={path}");
    let text = fs::read_to_string(&path)?;
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(lines.map(|line| Line(line.split_whitespace().map(str::to_owned).collect())).collect())
}

impl Line {
    pub fn word(&self, index: usize) -> Result<&str> {
        Ok(self.0.get(index).ok_or_else(|| format!("`{}` is too short", self.0.join(" ")))?)
    }

    /// What follows `key=`, or nothing.
    pub fn value(&self, key: &str) -> &str {
        self.0.iter().find_map(|word| word.strip_prefix(key)?.strip_prefix('=')).unwrap_or_default()
    }

    pub fn list(&self, key: &str) -> Vec<&str> {
        self.value(key).split(',').filter(|item| !item.is_empty()).collect()
    }

    /// The union of the constants that `key=` lists, such as `Flags::VALU` for `valu`.
    pub fn flags(&self, key: &str, of: &str) -> String {
        let union = |name: &&str| format!(".union({of}::{})", name.to_uppercase());
        format!("{of}::empty(){}", String::from_iter(self.list(key).iter().map(union)))
    }
}

/// The lines of `opcodes.txt`, each with its mnemonic as a first word. A dual instruction has `first::second` there.
pub fn read_opcodes() -> Result<Vec<Line>> {
    let (mut mnemonic, mut lines) = (String::new(), Vec::new());
    for Line(mut words) in read("opcodes")? {
        if let Some(heading) = words[0].strip_suffix(':') {
            mnemonic = heading.to_owned();
            continue;
        }
        let form_length = words[0].find("::").unwrap_or(words[0].len());
        let second = words[0].split_off(form_length);
        words.insert(0, mnemonic.clone() + &second);
        lines.push(Line(words));
    }
    Ok(lines)
}

/// The place of each line, by its first word.
pub struct Index<'a>(HashMap<&'a str, usize>);

impl<'a> Index<'a> {
    pub fn of(names: impl IntoIterator<Item = &'a str>) -> Index<'a> {
        Index(names.into_iter().zip(0..).collect())
    }

    pub fn of_lines(lines: &'a [Line]) -> Index<'a> {
        Index::of(lines.iter().map(|line| line.0[0].as_str()))
    }

    pub fn get(&self, name: &str) -> Result<usize> {
        Ok(*self.0.get(name).ok_or_else(|| format!("the instruction tables do not define `{name}`"))?)
    }
}

/// Reads sets of candidates, such as `600..700,1100/32`, into the bits of `Candidates`.
pub struct Sets<'a> {
    tables: Index<'a>,
    pub all: u64,
}

impl Sets<'_> {
    pub fn new(processors: &[Line]) -> Sets<'_> {
        let waves = |line: &Line| line.list("waves").into_iter().map(wave_bit).sum::<u64>();
        let all = processors.iter().enumerate().map(|(table, line)| waves(line) << (2 * table)).sum();
        Sets { tables: Index::of(processors.iter().map(|line| line.0[0].trim_start_matches("gfx"))), all }
    }

    pub fn parse(&self, text: &str) -> Result<u64> {
        let mut set = 0;
        for run in text.split(',') {
            let (run, waves) = run.split_once('/').map_or((run, 3), |(run, lanes)| (run, wave_bit(lanes)));
            let (first, last) = run.split_once("..").unwrap_or((run, run));
            set |= (self.tables.get(first)?..=self.tables.get(last)?).map(|table| waves << (2 * table)).sum::<u64>();
        }
        Ok(set & self.all)
    }
}

fn wave_bit(lanes: &str) -> u64 {
    if lanes == "32" { 2 } else { 1 }
}

/// `OpSelHi` for `op_sel_hi`.
pub fn variant(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// An array in Rust, which holds each distinct item once.
#[derive(Default)]
pub struct Distinct {
    places: HashMap<String, usize>,
    pub items: Vec<String>,
}

impl Distinct {
    pub fn place(&mut self, item: String) -> usize {
        *self.places.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

pub fn array(name: &str, of: &str, items: &[String]) -> String {
    format!("pub static {name}: [{of}; {}] = [\n{}\n];\n", items.len(), items.join(",\n"))
}

/// An array of records as bytes, which costs the compiler nothing however long it is.
#[derive(Default)]
pub struct Records {
    pub bytes: Vec<u8>,
    pub count: usize,
}

impl Records {
    /// Adds a record: sets of bits take 8 bytes each, and then numbers 2.
    pub fn push(&mut self, sets: &[u64], numbers: &[usize]) -> Result<()> {
        self.bytes.extend(sets.iter().flat_map(|set| set.to_le_bytes()));
        for number in numbers {
            self.bytes.extend(u16::try_from(*number)?.to_le_bytes());
        }
        self.count += 1;
        Ok(())
    }
}
