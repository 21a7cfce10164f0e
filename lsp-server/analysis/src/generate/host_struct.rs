//! Writes a C struct that has a kernel's argument layout, for the program that launches it.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::types::{Numeric, SCALARS};
use crate::model::{Argument, Kernel};

/// Words that cannot name a member in C or C++, with the macros that the headers or GCC define.
const RESERVED: &str = "NULL alignas alignof and and_eq asm auto bitand bitor bool break case catch char class \
    co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype \
    default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline \
    int linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof typeof_unqual union \
    unix unsigned using virtual void volatile while xor xor_eq";

/// An argument that the host passes.
#[derive(Clone, Debug, Default)]
struct Member<'a> {
    name: Option<&'a str>,
    offset: u64,
    size: u64,
    value_kind: &'a str,
    type_name: Option<&'a str>,
    /// The old `.value_type`, such as `f32`.
    value_type: Option<&'a str>,
    is_const: bool,
}

/// A type, as the text before and after a member's name.
struct Declarator {
    before: String,
    after: String,
    alignment: u64,
}

/// Text that compiles as C11 and as C++11, without the hidden arguments, which the runtime fills in.
/// `None` if there is no argument, the layout is unknown, or two arguments overlap.
pub fn host_struct(kernel: &Kernel<'_>) -> Option<String> {
    let explicit = kernel.arguments.iter().filter(|argument| !argument.is_hidden());
    let members = explicit.map(Member::of).collect::<Option<_>>().filter(|_| kernel.is_layout_known())?;
    write(kernel.name()?, members)
}

fn write(kernel: &str, mut members: Vec<Member>) -> Option<String> {
    members.retain(|member| member.size > 0);
    members.sort_by_key(|member| member.offset);
    let tag = format!("struct {}", identifier(&format!("{kernel}_args")));
    let (mut body, mut assertions) = (String::new(), String::new());
    let mut names = Names::default();
    let (mut end, mut is_packed) = (0, false);
    for (index, member) in members.iter().enumerate() {
        let gap = member.offset.checked_sub(end)?;
        if gap > 0 {
            _ = writeln!(body, "  uint8_t {}[{gap}];", names.claim(format!("padding_at_{end}")));
        }
        let name = names.claim(member.name.map_or_else(|| format!("arg{index}"), identifier));
        let Declarator { before, after, alignment } = member.declarator();
        let note = if member.value_kind == "dynamic_shared_pointer" { " // the bytes of LDS to allocate" } else { "" };
        _ = writeln!(body, "  {before}{name}{after};{note}");
        _ = writeln!(assertions, "static_assert(offsetof({tag}, {name}) == {}, \"offset of {name}\");", member.offset);
        is_packed |= !member.offset.is_multiple_of(alignment);
        end = member.offset.checked_add(member.size)?;
    }
    let (pack, unpack) = if is_packed { ("#pragma pack(push, 1)\n", "#pragma pack(pop)\n") } else { ("", "") };
    let headers = "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n";
    (end > 0).then(|| format!("{headers}\n{pack}{tag} {{\n{body}}};\n{unpack}\n{assertions}"))
}

impl<'a> Member<'a> {
    fn of(argument: &Argument<'a>) -> Option<Member<'a>> {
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

    fn declarator(&self) -> Declarator {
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

fn identifier(name: &str) -> String {
    let word: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let is_reserved = RESERVED.split(' ').any(|reserved| reserved == word)
        || ["_t", "_MAX", "_MIN", "_WIDTH"].iter().any(|suffix| word.ends_with(suffix));
    match word.starts_with(|first: char| first.is_ascii_alphabetic()) {
        false => format!("arg_{}", word.trim_start_matches('_')),
        true if is_reserved => word + "_",
        true => word,
    }
}

#[derive(Default)]
struct Names(FxHashSet<String>);

impl Names {
    /// Metadata may give many arguments one name, such as `pad`.
    fn claim(&mut self, mut name: String) -> String {
        while !self.0.insert(name.clone()) {
            _ = write!(name, "_{}", self.0.len());
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(name: &str, offset: u64, size: u64) -> Member<'_> {
        Member { name: Some(name), offset, size, value_kind: "by_value", ..Member::default() }
    }

    fn body(members: Vec<Member>) -> Vec<String> {
        let text = write("k", members).unwrap();
        text.lines().filter_map(|line| Some(line.strip_prefix("  ")?.to_owned())).collect()
    }

    #[test]
    fn members_take_the_types_that_the_metadata_names() {
        let members = vec![
            Member { value_kind: "global_buffer", type_name: Some("float*"), is_const: true, ..value("x", 8, 8) },
            Member { value_type: Some("f32"), ..value("a", 0, 4) },
            Member { type_name: Some("int3"), ..value("v", 16, 16) },
            Member { type_name: Some("double"), ..value("lies", 32, 3) },
        ];
        let expected = ["float a;", "uint8_t padding_at_4[4];", "const float *x;", "int32_t v[4];", "uint8_t lies[3];"];
        assert_eq!(body(members), expected);
    }

    #[test]
    fn any_name_becomes_a_distinct_identifier() {
        let names = ["pad", "pad", "class", "*/ 1;", ""];
        let members = (0..).zip(names).map(|(offset, name)| value(name, offset, 1)).collect();
        assert_eq!(body(members), ["pad", "pad_1", "class_", "arg_1_", "arg_"].map(|it| format!("uint8_t {it};")));
    }

    #[test]
    fn only_a_misaligned_member_packs_the_struct() {
        assert!(write("k", vec![value("n", 4, 8)]).unwrap().contains("#pragma pack"));
        assert!(!write("k", vec![value("n", 8, 8)]).unwrap().contains("#pragma pack"));
    }

    #[test]
    fn overlapping_arguments_have_no_struct() {
        assert_eq!(write("k", vec![value("a", 0, 8), value("b", 4, 4)]), None);
        assert_eq!(write("k", Vec::new()), None);
    }
}
