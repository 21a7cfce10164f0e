//! Writes C structs that have the argument layouts of kernels, for the program that launches them.

use std::fmt::Write;
use std::path::Path;

use rmpv::Value;
use rustc_hash::FxHashSet;

use super::host_member::{Declarator, GUARD_PREFIX, Member, Names, identifier};
use crate::convert::document::to_yaml;
use crate::diagnostic::quoted;
use crate::model::Kernel;
use crate::yaml::Dialect;
use crate::{Model, Options};

const HEADING: &str = "// Kernel arguments, without the hidden ones. Written by `amdhsa-lsp convert --to c`.";
const INCLUDES: &str = "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n";

/// A header that compiles as C11 and as C++11, with a struct for each kernel of some V3+ documents.
/// `remark` is told of each kernel that gets none.
pub fn host_header(documents: &[Value], mut remark: impl FnMut(&str)) -> Result<String, String> {
    let mut header = HostHeader::default();
    for document in documents {
        let model = Model::new(Path::new("note.yaml"), to_yaml(document, Dialect::V3), &Options::default(), &[]);
        for kernel in model.kernels() {
            match HostStruct::of(&kernel) {
                Ok(host) => header.add(&host),
                Err(why) => remark(&format!("kernel {} has no struct: {why}", quoted(kernel.name().unwrap_or("")))),
            }
        }
    }
    header.text().ok_or_else(|| "no kernel has arguments that make a struct".to_owned())
}

#[derive(Default)]
struct HostHeader {
    tags: Names,
    /// The name of each kernel, with the members of its struct.
    written: FxHashSet<(String, String)>,
    guard: Option<String>,
    structs: String,
}

/// The explicit arguments of a kernel. The runtime fills in the hidden ones.
#[derive(Clone, Debug)]
pub(super) struct HostStruct {
    kernel: String,
    /// A line for each member and each gap.
    body: String,
    offsets: Vec<(String, u64)>,
    size: u64,
    /// The alignment to which members must be cut for the offsets and the size to come out, if any.
    packing: Option<u64>,
}

impl HostHeader {
    /// A kernel that was added before with the same members, as for another processor, is passed over.
    fn add(&mut self, host: &HostStruct) {
        if self.written.insert((host.kernel.clone(), host.body.clone())) {
            let tag = self.tags.claim(host.tag());
            self.guard.get_or_insert_with(|| format!("{GUARD_PREFIX}{}_H", tag.to_ascii_uppercase()));
            self.structs.extend(["\n", &host.text(&tag)]);
        }
    }

    /// `None` if it has no struct.
    fn text(&self) -> Option<String> {
        let (guard, structs) = (self.guard.as_ref()?, &self.structs);
        Some(format!("{HEADING}\n#ifndef {guard}\n#define {guard}\n\n{INCLUDES}{structs}\n#endif\n"))
    }
}

impl HostStruct {
    /// Fails with a clause that says why the kernel has none.
    pub fn of(kernel: &Kernel<'_>) -> Result<HostStruct, &'static str> {
        let explicit = kernel.arguments.iter().filter(|argument| !argument.is_hidden());
        let members = explicit.map(Member::of).collect::<Option<_>>().filter(|_| kernel.is_layout_known());
        let members = members.ok_or("the offset or the size of an argument is not known")?;
        let hidden = kernel.arguments.iter().filter(|argument| argument.is_hidden());
        let size = hidden.filter_map(|argument| Some(argument.offset?.value)).min();
        let size = size.or(kernel.integer(".kernarg_segment_size").map(|size| size.value));
        let size = size.and_then(|size| u32::try_from(size).ok()).unwrap_or(0);
        HostStruct::new(kernel.name().unwrap_or_default(), members, size.into())
    }

    /// By itself, with the headers that it needs.
    pub fn alone(&self) -> String {
        format!("{INCLUDES}\n{}", self.text(&self.tag()))
    }

    /// It is filled up to `least_size`.
    fn new(kernel: &str, mut members: Vec<Member>, least_size: u64) -> Result<HostStruct, &'static str> {
        members.retain(|member| member.size > 0);
        members.sort_by_key(|member| member.offset);
        let (mut body, mut offsets, mut names) = (String::new(), Vec::new(), Names::default());
        let (mut end, mut widest, mut allowed) = (0, 1, u64::MAX);
        let fill = |body: &mut String, names: &mut Names, start: u64, end: u64| {
            if start < end {
                _ = writeln!(body, "  uint8_t {}[{}];", names.claim(format!("padding_at_{start}")), end - start);
            }
        };
        for (index, member) in members.iter().enumerate() {
            if member.offset < end {
                return Err("two of its arguments overlap");
            }
            fill(&mut body, &mut names, end, member.offset);
            let name = names.claim(member.name.map_or_else(|| format!("arg{index}"), |name| identifier(name, "arg")));
            let Declarator { before, after, alignment } = member.declarator();
            let is_shared = member.value_kind == "dynamic_shared_pointer";
            let note = if is_shared { " // the bytes of LDS to allocate" } else { "" };
            _ = writeln!(body, "  {before}{name}{after};{note}");
            offsets.push((name, member.offset));
            widest = widest.max(alignment);
            if !member.offset.is_multiple_of(alignment) {
                allowed = allowed.min(1 << member.offset.trailing_zeros());
            }
            end = member.offset + member.size;
        }
        if offsets.is_empty() {
            return Err("it takes no arguments");
        }
        let size = end.max(least_size);
        fill(&mut body, &mut names, end, size);
        let packing = Some(allowed.min(1 << size.trailing_zeros())).filter(|packing| *packing < widest);
        Ok(HostStruct { kernel: kernel.to_owned(), body, offsets, size, packing })
    }

    fn tag(&self) -> String {
        identifier(&format!("{}_args", self.kernel), "kernel")
    }

    fn text(&self, tag: &str) -> String {
        let mut text = format!("struct {tag} {{\n{}}};\n", self.body);
        if let Some(packing) = self.packing {
            text = format!("#pragma pack(push, {packing})\n{text}#pragma pack(pop)\n");
        }
        for (name, offset) in &self.offsets {
            _ = writeln!(text, "static_assert(offsetof(struct {tag}, {name}) == {offset}, \"offset of {name}\");");
        }
        _ = writeln!(text, "static_assert(sizeof(struct {tag}) == {}, \"size of {tag}\");", self.size);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(name: &str, offset: u64, size: u64) -> Member<'_> {
        Member { name: Some(name), offset, size, value_kind: "by_value", ..Member::default() }
    }

    fn body(members: Vec<Member>) -> Vec<String> {
        let text = HostStruct::new("k", members, 0).unwrap().alone();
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
    fn a_struct_is_packed_only_as_far_as_its_offsets_and_size_need() {
        let packing = |offset, size| HostStruct::new("k", vec![value("n", offset, 8)], size).unwrap().packing;
        assert_eq!([packing(8, 16), packing(4, 16), packing(0, 12), packing(1, 16)], [None, Some(4), Some(4), Some(1)]);
    }

    #[test]
    fn a_struct_fills_its_segment() {
        let text = HostStruct::new("k", vec![value("n", 0, 4)], 16).unwrap().alone();
        assert!(text.contains("padding_at_4[12];") && text.contains("sizeof(struct k_args) == 16"), "{text}");
    }

    #[test]
    fn overlapping_arguments_have_no_struct() {
        assert!(HostStruct::new("k", vec![value("a", 0, 8), value("b", 4, 4)], 0).is_err());
        assert!(HostStruct::new("k", Vec::new(), 8).is_err());
    }

    #[test]
    fn a_header_has_each_layout_once_under_a_tag_of_its_own() {
        let mut header = HostHeader::default();
        for (kernel, size) in [("a.b", 4), ("a.b", 4), ("a_b", 4), ("a.b", 8)] {
            header.add(&HostStruct::new(kernel, vec![value("n", 0, size)], 0).unwrap());
        }
        let text = header.text().unwrap();
        let tags: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("struct ")).collect();
        assert_eq!(tags, ["a_b_args {", "a_b_args_1 {", "a_b_args_2 {"]);
    }
}
