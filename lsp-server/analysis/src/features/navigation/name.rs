//! The symbol, kernel or macro at a cursor, and the places that name it.

use amdhsa_schemas::Format;

use crate::asm::{Role, Statement, Token, is_word_byte};
use crate::features::context::{
    Mention, Place, Scalar, Spot, Subject, in_file, instruction_named, mentions, names_symbol, register_named,
    starts_register,
};
use crate::features::symbols::spelling_of;
use crate::features::{Reference, kernels};
use crate::{Language, Location, Model};

/// What follows a function's name in the symbols that belong to it: its descriptor, and the compiler's counts.
pub(super) const ENDINGS: [&str; 14] = [
    ".kd",
    "@kd",
    "$local",
    ".num_vgpr",
    ".num_agpr",
    ".numbered_sgpr",
    ".num_named_barrier",
    ".private_seg_size",
    ".uses_vcc",
    ".uses_flat_scratch",
    ".has_dyn_sized_stack",
    ".has_recursion",
    ".has_indirect_call",
    ".runtime_handle",
];

pub(super) struct Name {
    /// As written at the cursor.
    pub word: String,
    /// Without any of [`ENDINGS`], and where that lies.
    pub stem: String,
    pub at: Location,
    pub kind: NameKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NameKind {
    /// Or a macro of the C preprocessor, which only its definition tells from one.
    Symbol,
    Macro,
    /// A word that can only be ours as a macro of the C preprocessor.
    Defined,
}

pub(super) struct Occurrence {
    pub reference: Reference,
    /// In metadata, the value that holds it.
    pub value: Option<(Scalar, Format)>,
    /// Whether the name is a macro of the C preprocessor.
    pub is_replaced: bool,
}

impl Name {
    pub fn at(spot: &Spot<'_>) -> Option<Name> {
        let model = spot.model;
        if !spot.is_in_assembly() {
            let place = Place::at(spot)?;
            let Subject::Value(key, map) = place.subject()? else { return None };
            let (word, start) = (place.scalar.text.trim_end(), place.scalar.text_start());
            let is_name = names_symbol(map.table, key) && !word.is_empty() && !word.contains('\\');
            return is_name.then(|| Name::new(word, spot.locate(start..start), NameKind::Symbol));
        }
        let word = spot.word().filter(|_| model.is_relevant())?;
        let kind = match word.role {
            Role::MacroName => NameKind::Macro,
            Role::Directive | Role::Mnemonic if kernels::macro_named(model, word.text, spot.position).is_some() => {
                NameKind::Macro
            }
            _ if is_symbol(&spot.statement, word) => NameKind::Symbol,
            Role::Defined | Role::Mnemonic | Role::Function if model.language() == Language::PreprocessedAssembly => {
                NameKind::Defined
            }
            _ => return None,
        };
        Some(Name::new(word.name(), spot.locate(word.name_range()), kind))
    }

    fn new(word: &str, at: Location, kind: NameKind) -> Name {
        let (skipped, stem) = if kind == NameKind::Symbol { stem_of(word) } else { (0, word) };
        let at = in_file(at.file, at.start + skipped..at.start + skipped + stem.len());
        Name { word: word.to_owned(), stem: stem.to_owned(), at, kind }
    }

    /// In order.
    pub fn occurrences(&self, model: &Model, within: impl Iterator<Item = Location>) -> Vec<Occurrence> {
        // The preprocessor replaces a word whatever its role, so its occurrences count only once a `#define` is seen.
        let (mut found, mut replaced) = (Vec::new(), Vec::new());
        for within in within {
            let occurrence = |word: &str, start: usize, is_definition: bool, value| {
                let name = Name::new(word, in_file(within.file, start..start), self.kind);
                let reference =
                    Reference { at: name.at, is_definition: is_definition && name.stem == word, is_write: false };
                (name.stem == self.stem).then_some(Occurrence { reference, value, is_replaced: false })
            };
            mentions(model, within, &self.stem, |mention| match mention {
                Mention::Value(value, format) if self.kind == NameKind::Symbol => {
                    found.extend(occurrence(&value.text.clone(), value.text_start(), false, Some((value, format))));
                }
                Mention::Value(..) => {}
                Mention::Statement(statement) => {
                    for word in statement.code().filter(|word| word.text.contains(&self.stem)) {
                        if self.may_be(statement, word) {
                            let defines = matches!(word.role, Role::Label | Role::Assigned)
                                || (word.role == Role::MacroName && statement.is(".macro"));
                            found.extend(occurrence(word.name(), word.name_range().start, defines, None));
                        }
                        let starts = identifiers(word, &self.stem)
                            .filter(|_| model.language() == Language::PreprocessedAssembly);
                        replaced.extend(
                            starts.filter_map(|start| occurrence(&self.stem, start, word.role == Role::Defined, None)),
                        );
                    }
                }
            });
        }
        if replaced.iter().any(|it| it.reference.is_definition) {
            found = replaced.into_iter().map(|it| Occurrence { is_replaced: true, ..it }).collect();
        }
        let first_definition = model.symbols().get(&self.stem).and_then(|symbol| symbol.definition);
        let in_call = first_definition.and_then(|span| spelling_of(model, &self.stem, span));
        found.iter_mut().filter(|it| Some(it.reference.at) == in_call).for_each(|it| it.reference.is_definition = true);
        found.sort_by_key(|occurrence| occurrence.reference);
        found
    }

    fn may_be(&self, statement: &Statement<'_>, word: Token<'_>) -> bool {
        match self.kind {
            NameKind::Symbol => is_symbol(statement, word),
            NameKind::Macro => matches!(word.role, Role::Directive | Role::Mnemonic | Role::MacroName),
            NameKind::Defined => false,
        }
    }
}

/// Where `name` stands in a token as a whole identifier of C, to which a dot does not belong.
fn identifiers(token: Token<'_>, name: &str) -> impl Iterator<Item = usize> {
    let is_apart = |byte: Option<&u8>| byte.is_none_or(|byte| *byte == b'.' || !is_word_byte(*byte));
    let text = if token.role == Role::String || token.text.starts_with('"') { "" } else { token.text };
    let starts = text.match_indices(name).map(|(start, _)| start).filter(move |start| {
        let before = start.checked_sub(1).and_then(|before| text.as_bytes().get(before));
        is_apart(before) && is_apart(text.as_bytes().get(start + name.len()))
    });
    starts.map(move |start| token.start + start)
}

/// The name of the function that `word` belongs to, and where in `word` that starts.
pub(super) fn stem_of(word: &str) -> (usize, &str) {
    let stem = ENDINGS.iter().find_map(|ending| word.strip_suffix(ending));
    match stem.map(|stem| (stem, stem.strip_prefix(".L").unwrap_or(stem))) {
        Some((stem, bare)) if !bare.is_empty() => (stem.len() - bare.len(), bare),
        _ => (0, word),
    }
}

pub(super) fn is_symbol(statement: &Statement<'_>, word: Token<'_>) -> bool {
    let is_other =
        || register_named(word.text).is_some() || starts_register(statement, word) || is_flag(statement, word);
    let is_named = word.name().starts_with(|first: char| !first.is_ascii_digit());
    is_named && (matches!(word.role, Role::Label | Role::Assigned) || (word.role == Role::Symbol && !is_other()))
}

/// Whether an instruction takes the word for its own, as it does `off`, and `glc` after the operands.
fn is_flag(statement: &Statement<'_>, word: Token<'_>) -> bool {
    let before = statement.tokens.iter().take(statement.tokens.partition_point(|token| token.start < word.start));
    let previous = before.rev().find(|it| !it.is_trivia()).filter(|it| it.start >= statement.operand_range().start);
    let follows_operand = previous.is_some_and(|it| it.role != Role::Punctuation || matches!(it.text, "]" | ")"));
    let starts_operand = previous.is_none_or(|it| it.text == ",");
    let is_own = if word.text == "off" {
        starts_operand
    } else {
        follows_operand && amdhsa_isa::modifier_of(word.text).is_some()
    };
    is_own && statement.head().is_some_and(|head| instruction_named(head.text).is_some())
}
