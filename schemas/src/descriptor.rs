//! The directives inside `.amdhsa_kernel`, from `descriptor.yaml`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use crate::{Processor, ProcessorSet, oldest_llvm};

const PREFIX: &str = ".amdhsa_";

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Directive {
    /// The full name, with `.amdhsa_`.
    pub name: String,
    /// Its place in [`directives`], below 64.
    #[serde(skip)]
    pub index: usize,
    /// The processors on which it may be written.
    #[serde(default)]
    pub processors: ProcessorSet,
    #[serde(default = "oldest_llvm")]
    pub since_llvm: u8,
    #[serde(default)]
    pub default: DefaultValue,
    /// Whether every LLVM needs its value at that line, so that a later symbol will not do.
    #[serde(default)]
    pub known_on_the_spot: bool,
    /// Where it lies in the descriptor. Ask `field_on`, which knows the exceptions.
    field: Option<BitField>,
    /// Processors on which the field is wider, and its width there.
    wider: Option<(ProcessorSet, u8)>,
    /// Whether the field holds a count of blocks, and not the value as written.
    #[serde(default)]
    pub encoded: bool,
    /// The largest value, where that is not the largest that the field holds.
    max: Option<u64>,
    /// The user SGPRs that setting it takes. The table lists them in the order they are filled.
    #[serde(default)]
    pub user_sgprs: u32,
    /// What the registers that it enables hold at entry.
    pub holds: Option<String>,
    /// Where that arrives instead, on processors with architected SGPRs.
    pub trap_register: Option<TrapRegister>,
    /// The field of `amd_kernel_code_t` with the same meaning.
    pub v2_field: Option<String>,
    pub unit: Option<String>,
    /// What it means, in Markdown.
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TrapRegister {
    pub ttmp: u64,
    /// The first and the last bit, if it is not all of the register.
    pub bits: Option<(u8, u8)>,
}

/// The value that a descriptor has when it leaves a directive out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum DefaultValue {
    #[default]
    Zero,
    Fixed(u64),
    /// 1 from this LLVM on, and 0 before it.
    OneSinceLlvm(u8),
    /// None: leaving it out is an error on the processors that have it.
    Required,
    /// The number of user SGPRs that the other directives enable.
    EnabledUserSgprs,
    /// 1 from LLVM 19, unless the target has `+wavefrontsize64`.
    Wave32,
    /// 1 unless the target has `+cumode`.
    WgpMode,
    /// 1 if the target has `+tgsplit`.
    TgSplit,
    /// 1 if the processor has XNACK and the target does not turn it off.
    Xnack,
}

/// A run of bits in a little-endian structure, written `[byte, shift, width]` in the tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "(usize, u8, u8)")]
pub struct BitField {
    /// The offset of the word that holds it.
    pub byte: usize,
    pub shift: u8,
    pub width: u8,
}

/// Every directive, in the order that the compiler writes them.
pub fn directives() -> &'static [Directive] {
    static TABLE: LazyLock<Vec<Directive>> = LazyLock::new(|| {
        let table: Vec<Directive> = table!("descriptor");
        table.into_iter().enumerate().map(|(index, directive)| Directive { index, ..directive }).collect()
    });
    &TABLE
}

/// The descriptor directive with this full name.
pub fn directive(name: &str) -> Option<&'static Directive> {
    directive_by_short_name(name.strip_prefix(PREFIX)?)
}

/// The descriptor directive with this name after `.amdhsa_`.
pub fn directive_by_short_name(name: &str) -> Option<&'static Directive> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Directive>> =
        LazyLock::new(|| directives().iter().map(|directive| (directive.short_name(), directive)).collect());
    BY_NAME.get(name).copied()
}

impl Directive {
    /// The name without `.amdhsa_`.
    pub fn short_name(&self) -> &str {
        self.name.strip_prefix(PREFIX).unwrap_or(&self.name)
    }

    pub fn is_available_on(&self, processor: &Processor) -> bool {
        self.processors.contains(processor)
    }

    pub fn is_required(&self) -> bool {
        self.default == DefaultValue::Required
    }

    /// Where it lies in the 64 bytes of a descriptor. The `reserve_` directives lie nowhere.
    /// For an unknown processor this is the widest that the field gets.
    pub fn field_on(&self, processor: Option<&Processor>) -> Option<BitField> {
        let field = self.field?;
        Some(match self.wider {
            Some((set, width)) if processor.is_none_or(|processor| set.contains(processor)) => {
                BitField { width, ..field }
            }
            _ => field,
        })
    }

    /// The largest value that the directive takes by itself. Register counts have none here,
    /// since theirs depends on the rest of the descriptor.
    pub fn max_on(&self, processor: Option<&Processor>) -> Option<u64> {
        let field = self.field_on(processor).filter(|_| !self.encoded);
        self.max.or(field.map(BitField::max))
    }
}

impl PartialEq for Directive {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl Eq for Directive {}

impl DefaultValue {
    /// The default in words, for when the target is unknown.
    pub fn description(self) -> String {
        match self {
            Self::Zero => "0".to_owned(),
            Self::Fixed(value) => value.to_string(),
            Self::OneSinceLlvm(llvm) => format!("1 from LLVM {llvm}, else 0"),
            Self::Required => "none".to_owned(),
            Self::EnabledUserSgprs => "the number enabled".to_owned(),
            Self::Wave32 => "1, or 0 with `+wavefrontsize64` or before LLVM 19".to_owned(),
            Self::WgpMode => "1, or 0 with `+cumode`".to_owned(),
            Self::TgSplit => "0, or 1 with `+tgsplit`".to_owned(),
            Self::Xnack => "1 if the target may use XNACK".to_owned(),
        }
    }
}

impl BitField {
    /// The largest value that it holds.
    pub fn max(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    /// Its value in a structure, or `None` if that is too short.
    pub fn read(self, structure: &[u8]) -> Option<u64> {
        let length = usize::from(self.shift + self.width).div_ceil(8);
        let bytes = structure.get(self.byte..self.byte + length)?;
        let word = (bytes.iter().rev()).fold(0, |word, &byte| word << 8 | u64::from(byte));
        Some(word >> self.shift & self.max())
    }
}

impl From<(usize, u8, u8)> for BitField {
    fn from((byte, shift, width): (usize, u8, u8)) -> Self {
        Self { byte, shift, width }
    }
}
