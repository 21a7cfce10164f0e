//! Writes operands that a row accepts, each different from the others.

use std::collections::BTreeMap;

use crate::classes::Class;
use crate::llvm::Row;
use crate::samples::{RETURNING_POLICY, kind, kind_names};
use crate::tables::Table;

/// One class of a row, with the text that stands for it.
#[derive(Clone)]
pub struct Item {
    pub class: Class,
    /// Empty for what is left out.
    pub text: String,
    /// How the probe shows the operand: the start of a register's name, or a number.
    pub shown_as: String,
}

pub struct Context<'a> {
    pub table: &'a Table<'a>,
    pub classes: &'a BTreeMap<u16, Class>,
    pub is_wave32: bool,
}

/// The operands of a row, in the order in which they are written. Punctuation is an item whose class takes nothing.
pub fn items(row: &Row, second_mnemonic: &str, context: &Context<'_>) -> Vec<Item> {
    let mut next = Next { vector: 4, scalar: 4, number: 1 };
    let mut punctuation =
        if row.mnemonic.starts_with("v_dual") { ["::", second_mnemonic] } else { ["[", "]"] }.into_iter();
    let mut items: Vec<Item> = Vec::new();
    for id in &row.classes {
        let class = context.classes[id].clone();
        let follows_attribute = items.last().and_then(|it| it.class.keyword).is_some_and(|it| it.role == "interp_attr");
        let (text, shown_as) = match class.keyword {
            _ if class.takes_nothing() && (class.is_optional || follows_attribute) => Default::default(),
            _ if class.takes_nothing() => (punctuation.next().expect("it is punctuation").to_owned(), String::new()),
            Some(keyword) if class.is_optional && !["dim", "dpp_control", "dpp8"].contains(&keyword.role) => {
                Default::default()
            }
            Some(_) if class.kinds[0] == RETURNING_POLICY => {
                (policy_text(1, row.mnemonic.starts_with("s_"), context.table.version), String::new())
            }
            Some(keyword) => (keyword.example(), String::new()),
            None => next.operand(&class, context.is_wave32),
        };
        items.push(Item { class, text, shown_as });
    }
    // The table has a buffer's format before its scalar offset, where old sources write it. It is printed after.
    if let Some(at) = items.iter().position(|item| item.class.keyword.is_some_and(|it| it.role == "format")) {
        items.swap(at, at + 1);
    }
    items
}

pub fn line<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let texts: Vec<&str> = texts.into_iter().filter(|text| !text.is_empty()).collect();
    texts.join(", ").replace("[, ", "[").replace(", ]", "]").replace("::, ", ":: ")
}

/// The cache policy with these of LLVM's `CPol` bits. A bit that the processor lacks gives a word that it rejects.
pub fn policy_text(policy: u64, is_scalar: bool, version: [u8; 3]) -> String {
    let hints = ["", "th:TH_LOAD_NT", "th:TH_LOAD_HT", "th:TH_LOAD_LU", "th:TH_LOAD_NT_RT", "th:TH_LOAD_RT_NT"];
    let (hint, flags, words): (_, _, &[(u32, &str)]) = match version {
        [12, ..] => {
            let words = &[(3, "scope:SCOPE_SE"), (4, "scope:SCOPE_DEV"), (5, "nv"), (11, "scale_offset")];
            (hints[policy as usize & 7], policy & !7, words)
        }
        [9, 4 | 5, _] if !is_scalar => ("", policy, &[(0, "sc0"), (1, "nt"), (4, "sc1")]),
        _ => ("", policy, &[(0, "glc"), (1, "slc"), (2, "dlc"), (4, "scc")]),
    };
    let word = |bit: u32| words.iter().find(|(its_bit, _)| *its_bit == bit).map_or("no:such", |(_, word)| word);
    let words: Vec<&str> = [hint].into_iter().chain((0..12).filter(|bit| flags >> bit & 1 != 0).map(word)).collect();
    words.join(" ").trim().to_owned()
}

/// The registers and numbers that no operand has yet.
struct Next {
    vector: usize,
    scalar: usize,
    number: usize,
}

impl Next {
    fn operand(&mut self, class: &Class, is_wave32: bool) -> (String, String) {
        let kinds = class.kinds[usize::from(is_wave32)];
        let name = kind_names(kinds)[0];
        if let Some((file, width)) = register_kind(name) {
            let next = if file == 's' { &mut self.scalar } else { &mut self.vector };
            let first = *next;
            *next = (first + width).next_multiple_of(4);
            let half = if name == "half" { ".l" } else { "" };
            return (register_text(file, first, width) + half, format!("{}GPR{first}", file.to_ascii_uppercase()));
        }
        if kinds & (kind("small") | kind("u16")) == 0 {
            return (name.to_owned(), name.to_uppercase());
        }
        self.number += 2;
        let number = if kinds & kind("small") != 0 { self.number } else { 0x1000 + self.number };
        (number.to_string(), number.to_string())
    }
}

/// The prefix and the width of a kind such as `v4`.
pub fn register_kind(name: &str) -> Option<(char, usize)> {
    let file = name.chars().next().filter(|file| "vas".contains(*file));
    if name == "half" { Some(('v', 1)) } else { file.zip(name[1..].parse().ok()) }
}

pub fn register_text(file: char, first: usize, width: usize) -> String {
    format!("{file}[{first}:{}]", first + width - 1)
}
