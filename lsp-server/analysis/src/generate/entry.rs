//! Writes a kernel's metadata entry, and a block to hold it.

use crate::model::target::Target;
use crate::yaml::NewValue;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct ArgumentEntry {
    pub name: Option<String>,
    pub type_name: Option<String>,
    pub offset: u64,
    pub size: u64,
    pub value_kind: &'static str,
    pub address_space: Option<&'static str>,
    pub pointee_align: Option<u64>,
    pub access: Option<&'static str>,
    pub is_const: bool,
    pub is_restrict: bool,
    pub is_volatile: bool,
    pub is_pipe: bool,
}

#[derive(Debug)]
pub(super) struct KernelEntry {
    pub name: String,
    /// The integer keys, in the order to write them.
    pub figures: Vec<(&'static str, u64)>,
    pub required_workgroup_size: Option<[u64; 3]>,
    pub uses_dynamic_stack: bool,
    pub arguments: Vec<ArgumentEntry>,
}

/// A whole `.amdgpu_metadata` block with one kernel.
pub(super) fn block(entry: &KernelEntry, target: &Target, minor: i128) -> String {
    let root = [
        ("amdhsa.version", Some(NewValue::list([1, minor]))),
        ("amdhsa.target", target.id().map(NewValue::Text)),
        ("amdhsa.kernels", Some(NewValue::list([entry.value()]))),
    ];
    map_of_present(root).in_directives("amdgpu_metadata", NewValue::LEVELS_BY_HAND)
}

/// The second number of `amdhsa.version`.
pub(super) fn minor_version(code_object_version: u8) -> i128 {
    (code_object_version.clamp(3, 5) - 3).into()
}

impl KernelEntry {
    pub fn value(&self) -> NewValue {
        let mut entries =
            vec![(".name", self.name.as_str().into()), (".symbol", NewValue::Text(format!("{}.kd", self.name)))];
        entries.extend(self.figures.iter().map(|(key, value)| (*key, NewValue::from(*value))));
        entries.extend(self.required_workgroup_size.map(|size| (".reqd_workgroup_size", NewValue::list(size))));
        entries.extend(self.uses_dynamic_stack.then(|| (".uses_dynamic_stack", true.into())));
        if !self.arguments.is_empty() {
            entries.push((".args", NewValue::list(self.arguments.iter().map(ArgumentEntry::value))));
        }
        NewValue::map(entries)
    }
}

impl ArgumentEntry {
    pub fn end(&self) -> u64 {
        self.offset + self.size
    }

    fn value(&self) -> NewValue {
        let flag = |is_set: bool| is_set.then(|| true.into());
        map_of_present([
            (".name", self.name.clone().map(NewValue::Text)),
            (".offset", Some(self.offset.into())),
            (".size", Some(self.size.into())),
            (".value_kind", Some(self.value_kind.into())),
            (".address_space", self.address_space.map(NewValue::from)),
            (".pointee_align", self.pointee_align.map(NewValue::from)),
            (".access", self.access.map(NewValue::from)),
            (".type_name", self.type_name.clone().map(NewValue::Text)),
            (".is_const", flag(self.is_const)),
            (".is_restrict", flag(self.is_restrict)),
            (".is_volatile", flag(self.is_volatile)),
            (".is_pipe", flag(self.is_pipe)),
        ])
    }
}

fn map_of_present<const N: usize>(entries: [(&str, Option<NewValue>); N]) -> NewValue {
    NewValue::map(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}
