//! The C type and the C name of one argument.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::types::{Numeric, SCALARS};
use crate::model::Argument;

/// Words that cannot name a member in C or C++, with the macros that the headers or GCC define.
const RESERVED: &str = "NDEBUG NULL errno i386 contract_assert alignas alignof and and_eq asm auto bitand bitor bool break case catch char class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype \
    default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline \
    int linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union \
    unix unsigned using virtual void volatile while xor xor_eq";

/// Starts the macro that guards a header.
pub(super) const GUARD_PREFIX: &str = "AMDHSA_";

/// An argument that the host passes.
#[derive(Clone, Debug, Default)]
pub(super) struct Member<'a> {
    pub name: Option<&'a str>,
    pub offset: u64,
    pub size: u64,
    pub value_kind: &'a str,
    pub type_name: Option<&'a str>,
    /// The old `.value_type`, such as `f32`.
    pub value_type: Option<&'a str>,
    pub is_const: bool,
}

/// A type, as the text before and after a member's name.
pub(super) struct Declarator {
    pub before: String,
    pub after: String,
    pub alignment: u64,
}

impl<'a> Member<'a> {
    pub fn of(argument: &Argument<'a>) -> Option<Member<'a>> {
        let text = |key| argument.text(key).map(|field| field.value);
        Some(Member {
            name: argument.name.filter(|name| !name.is_empty()),
            offset: u32::try_from(argument.offset?.value).ok()?.into(),
            size: u32::try_from(argument.size?.value).ok()?.into(),
            value_kind: argument.kind.map_or("", |kind| &kind.value.name),
            type_name: text(".type_name"),
            value_type: text(".value_type"),
            is_const: argument.entry(".is_const").and_then(|entry| entry.value.boolean()) == Some(true),
        })
    }

    pub fn declarator(&self) -> Declarator {
        if self.value_kind == "global_buffer" && self.size == 8 {
            let pointee = self.type_name.and_then(|name| Numeric::named(name.strip_suffix('*')?.trim_end()));
            let pointee = pointee.map_or("void", |numeric| numeric.scalar.host);
            let before = format!("{}{pointee} *", if self.is_const { "const " } else { "" });
            return Declarator { before, after: String::new(), alignment: 8 };
        }
        let (element, size) = self.element();
        let after = if size == self.size { String::new() } else { format!("[{}]", self.size / size) };
        Declarator { before: format!("{element} "), after, alignment: size }
    }

    /// The C type of the member, or of its items, and the size of that type.
    fn element(&self) -> (&'static str, u64) {
        let named = self.type_name.and_then(Numeric::named);
        let named = named.filter(|numeric| [false, true].iter().any(|&is_hip| numeric.layout(is_hip).0 == self.size));
        let whole = |host: String| SCALARS.iter().find(|scalar| scalar.host == host && scalar.size == self.size);
        let from_value_type = || match self.value_type?.split_at_checked(1)? {
            ("f", "32") => whole("float".to_owned()),
            ("f", "64") => whole("double".to_owned()),
            ("i", bits) => whole(format!("int{bits}_t")),
            _ => None,
        };
        let unsigned = || whole(format!("uint{}_t", self.size.checked_mul(8)?));
        let scalar = named.map(|numeric| numeric.scalar).or_else(from_value_type).or_else(unsigned);
        scalar.map_or(("uint8_t", 1), |scalar| (scalar.host, scalar.size))
    }
}

/// A name that does not start with a letter gets `prefix`.
pub(super) fn identifier(name: &str, prefix: &str) -> String {
    let word: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let is_reserved = RESERVED.split(' ').any(|reserved| reserved == word)
        || word.starts_with(GUARD_PREFIX)
        || ["_t", "_MAX", "_MIN", "_WIDTH"].iter().any(|suffix| word.ends_with(suffix));
    match word.starts_with(|first: char| first.is_ascii_alphabetic()) {
        false => format!("{prefix}_{}", word.trim_start_matches('_')),
        true if is_reserved => word + "_",
        true => word,
    }
}

#[derive(Default)]
pub(super) struct Names(FxHashSet<String>);

impl Names {
    /// Metadata may give many arguments one name, such as `pad`.
    pub fn claim(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            _ = write!(name, "_{}", self.0.len());
        }
        name
    }
}
