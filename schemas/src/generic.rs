//! The assembler's directives that are not AMDGPU's own, from `generic.yaml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::{newest_llvm, oldest_llvm};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GenericDirective {
    /// Its spellings, the usual one first.
    pub names: Vec<String>,
    #[serde(default)]
    pub action: Action,
    /// Each has a label for the signature. Commas part them.
    #[serde(default)]
    pub operands: Vec<(String, OperandKind)>,
    /// What is offered for its last operand.
    #[serde(default)]
    pub usual: Vec<String>,
    /// How many of the last operands may be left out.
    #[serde(default)]
    pub optional: usize,
    /// Its one operand may stand any number of times, or not at all.
    #[serde(default)]
    pub repeats: bool,
    /// The assembler knows the others in any case.
    #[serde(default)]
    pub lower_case_only: bool,
    #[serde(default = "oldest_llvm")]
    pub since_llvm: u8,
    /// The last LLVM that knows it.
    #[serde(default = "newest_llvm")]
    pub until_llvm: u8,
    /// It is not offered for completion.
    #[serde(default)]
    pub rare: bool,
    /// What it means, in Markdown. Empty if the table of AMDGPU's directives says so.
    #[serde(default)]
    pub doc: String,
}

/// What a directive does, as far as anything follows it.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    #[default]
    None,
    Assign,
    AssignOnce,
    Export,
    KeepLocal,
    /// Names symbols that another object may define.
    Declare,
    Type,
    Size,
    Common,
    LocalCommon,
    If(Test),
    ElseIf,
    Else,
    EndIf,
    Macro,
    EndMacro,
    ExitMacro,
    PurgeMacro,
    AltMacro,
    NoAltMacro,
    Repeat,
    ForEachValue,
    ForEachCharacter,
    EndRepeat,
    Include,
    Fail,
    End,
    /// Enters the section that has the directive's name.
    StandardSection,
    Section,
    PushSection,
    PopSection,
    PreviousSection,
    /// Stores or aligns bytes.
    Data,
    Unsupported,
}

/// What a condition asks of its operands.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Test {
    NotZero,
    Zero,
    Positive,
    NotNegative,
    Negative,
    NotPositive,
    Defined,
    Undefined,
    Blank,
    NotBlank,
    Same,
    Different,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum OperandKind {
    /// A word or a string.
    Name,
    /// One that does not start with `.L`.
    GlobalName,
    SymbolType,
    /// Any expression.
    Value,
    /// An expression whose symbols have values by this line. So are the kinds down to `Subsection`.
    Constant,
    /// It may be empty if another operand follows.
    Fill,
    Size,
    Positive,
    Exponent,
    Alignment,
    LdsSize,
    LdsAlignment,
    Subsection,
    /// An expression that comes to a number by the end of the file.
    LateConstant,
    LateSize,
    #[serde(rename = "8-bits")]
    Bits8,
    #[serde(rename = "16-bits")]
    Bits16,
    #[serde(rename = "32-bits")]
    Bits32,
    #[serde(rename = "64-bits")]
    Bits64,
    #[serde(rename = "128-bits")]
    Bits128,
    Float,
    String,
    /// Any number of them side by side.
    Strings,
    /// A string in which a backslash may stand before anything.
    RawString,
    /// Anything up to a comma.
    Field,
    /// The rest of the statement.
    Text,
}

impl Action {
    pub fn is_conditional(self) -> bool {
        matches!(self, Action::If(_) | Action::ElseIf | Action::Else | Action::EndIf)
    }

    pub fn opens_repetition(self) -> bool {
        matches!(self, Action::Repeat | Action::ForEachValue | Action::ForEachCharacter)
    }

    /// Whether its first operand is a symbol that it defines.
    pub fn defines_symbol(self) -> bool {
        matches!(self, Action::Assign | Action::AssignOnce | Action::Common | Action::LocalCommon)
    }
}

impl GenericDirective {
    pub fn required(&self) -> usize {
        if self.repeats { 0 } else { self.operands.len() - self.optional }
    }

    pub fn is_known_to(&self, llvm: u8) -> bool {
        self.since_llvm <= llvm && llvm.min(newest_llvm()) <= self.until_llvm
    }

    /// Such as `.fill COUNT[, BYTES[, VALUE]]`.
    pub fn signature(&self, name: &str) -> String {
        let mut text = name.to_owned();
        for (index, (label, _)) in self.operands.iter().enumerate() {
            let is_optional = index >= self.operands.len() - self.optional;
            text += match (index, is_optional) {
                (0, false) => " ",
                (0, true) => " [",
                (_, false) => ", ",
                (_, true) => "[, ",
            };
            text += label;
        }
        text + &"]".repeat(self.optional) + if self.repeats { ", …" } else { "" }
    }
}

pub fn generic_directives() -> &'static [GenericDirective] {
    static TABLE: LazyLock<Vec<GenericDirective>> = LazyLock::new(|| table!("generic"));
    &TABLE
}

/// The directive that the assembler takes `word` for.
pub fn generic_directive(word: &str) -> Option<&'static GenericDirective> {
    type Names = Vec<(&'static str, &'static GenericDirective)>;
    static BY_LENGTH: LazyLock<Vec<Names>> = LazyLock::new(|| {
        let mut by_length = Vec::<Names>::new();
        for directive in generic_directives() {
            for name in &directive.names {
                by_length.resize(by_length.len().max(name.len() + 1), Vec::new());
                by_length[name.len()].push((name, directive));
            }
        }
        by_length
    });
    let second = word.strip_prefix('.')?.bytes().next()?.to_ascii_lowercase();
    let mut names = BY_LENGTH.get(word.len())?.iter().filter(|(name, _)| name.as_bytes().get(1) == Some(&second));
    let found = names.find(|(name, it)| *name == word || (!it.lower_case_only && name.eq_ignore_ascii_case(word)));
    found.map(|(_, directive)| *directive)
}

/// What the statement that starts with `word` does.
pub fn action_of(word: &str) -> Action {
    generic_directive(word).map_or(Action::None, |directive| directive.action)
}
