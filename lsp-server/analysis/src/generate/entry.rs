//! Writes a kernel's metadata entry, and a block to hold it.

use crate::convert::yaml::string;
use crate::edit::NewValue;
use crate::model::target::Target;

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
    let target = target.id().map(|id| format!("amdhsa.target: {id}\n")).unwrap_or_default();
    format!(
        ".amdgpu_metadata\n---\namdhsa.version: [1, {minor}]\n{target}amdhsa.kernels:\n{}...\n.end_amdgpu_metadata\n",
        entry.block_item("  ")
    )
}

/// The second number of `amdhsa.version`.
pub(super) fn minor_version(code_object_version: u8) -> i128 {
    (code_object_version.clamp(3, 5) - 3).into()
}

impl KernelEntry {
    /// An item of a block list whose dashes stand after `indent`. It ends with a line break.
    pub fn block_item(&self, indent: &str) -> String {
        let mut lines: Vec<String> = self.pairs().iter().map(|(key, value)| format!("{key}: {value}")).collect();
        if !self.arguments.is_empty() {
            lines.push(".args:".to_owned());
            lines.extend(self.arguments.iter().map(|argument| {
                let pairs: Vec<String> = argument.pairs().map(|(key, value)| format!("{key}: {value}")).collect();
                format!("  - {{ {} }}", pairs.join(", "))
            }));
        }
        format!("{indent}- {}\n", lines.join(&format!("\n{indent}  ")))
    }

    /// The entry for an editor to spell in the style of its neighbours.
    pub fn value(&self) -> NewValue {
        let spelt = |(key, value)| (key, NewValue::Literal(value));
        let arguments = self.arguments.iter().map(|argument| NewValue::Map(argument.pairs().map(spelt).collect()));
        let arguments = (!self.arguments.is_empty()).then(|| (".args", NewValue::List(arguments.collect())));
        NewValue::Map(self.pairs().into_iter().map(spelt).chain(arguments).collect())
    }

    fn pairs(&self) -> Vec<(&'static str, String)> {
        let symbol = format!("{}.kd", self.name);
        let mut pairs = vec![(".name", string(&self.name).into_owned()), (".symbol", string(&symbol).into_owned())];
        pairs.extend(self.figures.iter().map(|(key, value)| (*key, value.to_string())));
        pairs.extend(self.required_workgroup_size.map(|size| (".reqd_workgroup_size", format!("{size:?}"))));
        pairs.extend(self.uses_dynamic_stack.then(|| (".uses_dynamic_stack", "true".to_owned())));
        pairs
    }
}

impl ArgumentEntry {
    pub fn end(&self) -> u64 {
        self.offset + self.size
    }

    fn pairs(&self) -> impl Iterator<Item = (&'static str, String)> {
        let flag = |is_set: bool| is_set.then(|| "true".to_owned());
        let text = |text| string(text).into_owned();
        [
            (".name", self.name.as_deref().map(text)),
            (".offset", Some(self.offset.to_string())),
            (".size", Some(self.size.to_string())),
            (".value_kind", Some(self.value_kind.to_owned())),
            (".address_space", self.address_space.map(str::to_owned)),
            (".pointee_align", self.pointee_align.map(|align| align.to_string())),
            (".access", self.access.map(str::to_owned)),
            (".type_name", self.type_name.as_deref().map(text)),
            (".is_const", flag(self.is_const)),
            (".is_restrict", flag(self.is_restrict)),
            (".is_volatile", flag(self.is_volatile)),
            (".is_pipe", flag(self.is_pipe)),
        ]
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
    }
}
