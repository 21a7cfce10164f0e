//! Turns a V2 metadata document into a V5 one, by the `v3` spellings in the tables.

mod kernel_code;

use amdhsa_schemas::{Format, Key, value_kind};
use rmpv::Value;

pub use kernel_code::{HeaderFields, processor_by_isa};

use super::document::{Map, field, get, items, set};
use crate::diagnostic::quoted;
use crate::model::kernarg::v2_offset;
use crate::model::occupancy::MAX_WORKGROUP_SIZE;
use crate::model::target::Target;

/// Finds the header of the kernel with a given name.
pub type Headers<'a> = &'a dyn Fn(&[u8]) -> Option<&'a HeaderFields>;

pub struct Converter<'a> {
    target: &'a Target,
    headers: Headers<'a>,
    /// Whether to make up what V5 needs and V2 does not say. A mere view leaves it out.
    fills_gaps: bool,
    /// Whether the document stands in a macro, where a backslash in a string starts a parameter.
    pub is_template: bool,
    /// What was dropped or had to be assumed, each with the index of its kernel.
    pub remarks: Vec<(usize, String)>,
}

/// The parts of one kernel's conversion.
struct KernelEntry<'a> {
    entries: Map,
    header: Option<&'a HeaderFields>,
    remarks: Vec<String>,
}

impl<'a> Converter<'a> {
    pub fn new(target: &'a Target, headers: Headers<'a>, fills_gaps: bool) -> Self {
        Self { target, headers, fills_gaps, is_template: false, remarks: Vec::new() }
    }

    /// Fails if gaps are to be filled and an argument's offset cannot be worked out.
    pub fn document(&mut self, v2: &Value) -> Result<Value, String> {
        let kernels = items(v2, "Kernels").iter().enumerate();
        let kernels: Vec<Value> =
            kernels.map(|(index, kernel)| self.kernel(index, kernel)).collect::<Result<_, _>>()?;
        let misfit = kernels.iter().position(|kernel| !fits_v5_hidden_block(kernel));
        if let Some(index) = misfit {
            let remark = "the hidden arguments keep the offsets that the code reads, which V5's \
                layout does not allow, so `amdhsa.version` is 1.1";
            self.remarks.push((index, remark.into()));
        }
        let mut root = Map::new();
        set(&mut root, "amdhsa.version", Value::from_iter([1, 2 - u8::from(misfit.is_some())]));
        if let Some(id) = self.target.id() {
            set(&mut root, "amdhsa.target", id);
        }
        if !items(v2, "Printf").is_empty() {
            set(&mut root, "amdhsa.printf", items(v2, "Printf").to_vec());
        }
        set(&mut root, "amdhsa.kernels", kernels);
        Ok(Value::Map(root))
    }

    fn kernel(&mut self, index: usize, v2: &Value) -> Result<Value, String> {
        let text = |key| field(v2, key).and_then(Value::as_slice).unwrap_or_default();
        // The V2 runtime found a kernel by its name; `SymbolName` is often not even defined.
        let named_symbol = text("SymbolName").strip_suffix(b"@kd").unwrap_or(text("SymbolName"));
        let label = [text("Name"), named_symbol].into_iter().find(|name| (self.headers)(name).is_some());
        let label = label.unwrap_or(text("Name"));
        let mut kernel = KernelEntry { entries: Map::new(), header: (self.headers)(label), remarks: Vec::new() };
        kernel.rename(v2, &["Kernels"], &["amdhsa.kernels"]);
        let is_template = self.is_template && label.contains(&b'\\');
        set(&mut kernel.entries, ".symbol", descriptor_symbol(label, is_template));
        let (arguments, end) = kernel.arguments(items(v2, "Args"));
        let is_whole = |argument: &Value| {
            field(argument, ".offset").is_some_and(Value::is_u64) && field(argument, ".value_kind").is_some()
        };
        if let Some(index) = arguments.iter().position(|argument| self.fills_gaps && !is_whole(argument)) {
            let number = index + 1;
            return Err(format!(
                "argument {number} needs a literal `Size`, `Align` and `ValueKind`, as V5 states offsets"
            ));
        }
        kernel.fill_required(end.unwrap_or(0), self.target, self.fills_gaps);
        if self.fills_gaps {
            kernel.fill_workgroup_limit(self.target);
        }
        if !arguments.is_empty() {
            set(&mut kernel.entries, ".args", arguments);
        } else if self.fills_gaps {
            kernel.fill_arguments();
        }
        self.remarks.extend(kernel.remarks.into_iter().map(|remark| (index, remark)));
        Ok(Value::Map(kernel.entries))
    }
}

impl KernelEntry<'_> {
    /// Adds the entries of a V2 map under their later names. Groups such as `Attrs` are flattened.
    fn rename(&mut self, v2: &Value, v2_path: &[&str], v3_path: &[&str]) {
        let old = amdhsa_schemas::map_at(Format::V2, v2_path.iter().copied());
        let new = amdhsa_schemas::map_at(Format::V3, v3_path.iter().copied());
        for (name, value) in v2.as_map().into_iter().flatten() {
            let name = name.as_str().unwrap_or_default();
            let Some(key) = old.and_then(|map| map.key(name)) else {
                self.remarks.push(format!("{} is dropped: V2 has no such key", quoted(name)));
                continue;
            };
            match key.v3.as_deref().and_then(|name| new?.key(name)) {
                _ if is_blank(value) || ["Args", "Align"].contains(&key.name.as_str()) => {}
                Some(twin) => match renamed_value(key, twin, value) {
                    Ok(Some(value)) => set(&mut self.entries, &twin.name, value),
                    Ok(None) => {}
                    Err(why) => self.remarks.push(format!("`{}` is dropped: {why}", key.name)),
                },
                None if key.map.is_some() && !key.deprecated => {
                    self.rename(value, &[v2_path, &[&key.name]].concat(), v3_path);
                }
                None if value.as_bool() == Some(false) => {}
                None => self.remarks.push(format!("`{}` is dropped: V5 has no such key", key.name)),
            }
        }
    }

    /// The arguments with their offsets, which are nil if not known, and where the last one ends.
    fn arguments(&mut self, v2: &[Value]) -> (Vec<Value>, Option<u64>) {
        let mut end = Some(0_u64);
        let argument = |old: &Value| {
            let number = |key| field(old, key).and_then(Value::as_u64);
            let offset = end.zip(number("Align")).and_then(|(end, align)| v2_offset(end, align));
            end = offset.zip(number("Size")).and_then(|(offset, size)| offset.checked_add(size));
            let mut new = KernelEntry { entries: Map::new(), header: None, remarks: Vec::new() };
            new.rename(old, &["Kernels", "Args"], &["amdhsa.kernels", ".args"]);
            let before_size = new.entries.iter().position(|(key, _)| key.as_str() == Some(".size"));
            new.entries.insert(before_size.unwrap_or(0), (".offset".into(), offset.map_or(Value::Nil, Value::from)));
            self.remarks.append(&mut new.remarks);
            Value::Map(new.entries)
        };
        (v2.iter().map(argument).collect(), end)
    }

    /// V2 lets `CodeProps` be left out, since the header holds the same facts.
    fn fill_required(&mut self, arguments_end: u64, target: &Target, fills_gaps: bool) {
        let header = self.header;
        let from_header = |name| header?.get(name);
        let size = from_header("kernarg_segment_byte_size").max(Some(arguments_end).filter(|&end| end > 0));
        let alignment = from_header("kernarg_segment_alignment").map_or(16, |power| 1 << power.min(32));
        let wavefront_size = header.map(HeaderFields::wavefront_size).or(target.default_wavefront_size());
        let vgprs = header.and_then(|header| header.vgpr_count(target.processor));
        for (key, value) in [
            (".kernarg_segment_size", size.or(header.is_none().then_some(0))),
            (".kernarg_segment_align", Some(alignment)),
            (".group_segment_fixed_size", from_header("workgroup_group_segment_byte_size")),
            (".private_segment_fixed_size", from_header("workitem_private_segment_byte_size")),
            (".wavefront_size", Some(wavefront_size.unwrap_or(64).into())),
            (".sgpr_count", header.and_then(HeaderFields::sgpr_count)),
            (".vgpr_count", vgprs),
        ] {
            if get(&self.entries, key).is_none() && (value.is_some() || fills_gaps) {
                if value.is_none() {
                    self.remarks
                        .push(format!("`{key}` is set to 0, since its value is not known; a `--defsym` may supply it"));
                }
                set(&mut self.entries, key, value.unwrap_or(0));
            }
        }
        if from_header("is_dynamic_callstack") == Some(1) {
            set(&mut self.entries, ".uses_dynamic_stack", true);
        }
    }

    /// V2 had no limit unless it stated one, so take the largest work-group that can run.
    fn fill_workgroup_limit(&mut self, target: &Target) {
        const KEY: &str = ".max_flat_workgroup_size";
        if get(&self.entries, KEY).is_some_and(|limit| limit.as_u64() != Some(0)) {
            return;
        }
        let required = get(&self.entries, ".reqd_workgroup_size").and_then(Value::as_array);
        let product = required
            .and_then(|sizes| sizes.iter().try_fold(1_u64, |product, size| product.checked_mul(size.as_u64()?)));
        let limit = product.filter(|&product| product > 0).unwrap_or_else(|| {
            let file = target.processor.map(|processor| processor.vgpr_file(64));
            let (total, granule) = file.map_or((256, 4), |file| (file.total, file.granule));
            let vgprs = get(&self.entries, ".vgpr_count").and_then(Value::as_u64);
            let allocation = vgprs.unwrap_or(1).clamp(1, 1024).next_multiple_of(granule.into());
            // Four SIMDs run waves of 64 lanes.
            let limit = (4 * 64 * (u64::from(total) / allocation)).clamp(256, MAX_WORKGROUP_SIZE);
            self.remarks.push(format!("`{KEY}` is required but not stated; it is set to {limit}"));
            limit
        });
        set(&mut self.entries, KEY, limit);
    }

    /// From V3 on the runtime passes only declared arguments.
    fn fill_arguments(&mut self) {
        let size = get(&self.entries, ".kernarg_segment_size").and_then(Value::as_u64);
        if let Some(size) = size.filter(|&size| size > 0) {
            let mut whole = Map::new();
            set(&mut whole, ".name", "arguments");
            set(&mut whole, ".offset", 0);
            set(&mut whole, ".size", size);
            set(&mut whole, ".value_kind", "by_value");
            set(&mut self.entries, ".args", vec![Value::Map(whole)]);
            self.remarks.push(format!(
                "no arguments are described, so one argument of {size} bytes stands for them all; \
                 list them singly unless the host passes one packed buffer"
            ));
        }
    }
}

/// `Ok(None)` for a value that later versions express by leaving the key out.
fn renamed_value(key: &Key, twin: &Key, value: &Value) -> Result<Option<Value>, String> {
    let shown = || quoted(&String::from_utf8_lossy(value.as_slice().unwrap_or_default()));
    if !key.values.is_empty() {
        let known = value.as_str().and_then(|name| key.value(name));
        let known = known.ok_or_else(|| format!("V5 spells the values of {} otherwise", shown()))?;
        return Ok(known.v3.as_deref().map(Value::from));
    }
    if !twin.values.is_empty() && value.as_str().is_some_and(|text| twin.value(text).is_none() && !text.contains('\\'))
    {
        return Err(format!("V5 does not know {}", shown()));
    }
    match (twin.length, value.as_array()) {
        (Some(length), Some(items)) if items.len() != length => {
            Err(format!("V5 needs {length} numbers, and it has {}", items.len()))
        }
        _ => Ok(Some(value.clone())),
    }
}

fn is_blank(value: &Value) -> bool {
    value.as_array().is_some_and(Vec::is_empty) || value.as_map().is_some_and(Vec::is_empty)
}

fn descriptor_symbol(label: &[u8], is_template: bool) -> Value {
    // Without `\()` the suffix would be read as part of the parameter's name.
    let separator = if is_template { r"\()" } else { "" };
    format!("{}{separator}.kd", String::from_utf8_lossy(label)).into()
}

/// Whether one start of the hidden block puts every hidden argument in its V5 slot.
fn fits_v5_hidden_block(kernel: &Value) -> bool {
    let mut starts = items(kernel, ".args").iter().filter_map(|argument| {
        let slot = value_kind(field(argument, ".value_kind")?.as_str()?)?.slot_v5?;
        Some(field(argument, ".offset")?.as_u64()?.wrapping_sub(slot))
    });
    let first = starts.next();
    starts.all(|start| Some(start) == first)
}
