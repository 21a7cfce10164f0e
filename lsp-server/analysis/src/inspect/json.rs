//! The JSON that `inspect` prints for programs. It is written as it is walked, with no second tree in memory.

use rmpv::Value;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Inspection, KernelReport};
use crate::convert::Json;
use crate::convert::document::{field, items};

impl Serialize for Inspection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("file", &self.file)?;
        map.serialize_entry("origin", &Some(&self.origin).filter(|origin| !origin.is_empty()))?;
        map.serialize_entry("target", &self.target)?;
        map.serialize_entry("code_object_version", &self.code_object_version)?;
        map.serialize_entry("notes", &self.notes.iter().map(Json).collect::<Vec<_>>())?;
        map.serialize_entry("kernels", &self.kernels)?;
        map.end()
    }
}

impl Serialize for KernelReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        undotted(&mut map, &self.entry, &[".name"])?;
        map.serialize_entry("demangled_name", &self.demangled)?;
        map.serialize_entry("args", &items(&self.entry, ".args").iter().map(Argument).collect::<Vec<_>>())?;
        map.serialize_entry("allocated_vgprs", &self.facts.registers.vgprs.allocated)?;
        map.serialize_entry("allocated_sgprs", &self.facts.registers.sgprs.allocated)?;
        let descriptor = self.facts.descriptor.iter().map(|(directive, value)| (directive.short_name(), *value));
        let descriptor: serde_json::Value = descriptor.collect();
        map.serialize_entry("descriptor", &Some(descriptor).filter(|_| !self.facts.descriptor.is_empty()))?;
        let occupancy = self.facts.occupancy.as_ref().map(|occupancy| {
            serde_json::json!({
                "waves_per_simd": occupancy.waves_per_simd,
                "max_waves": occupancy.max_waves,
                "limited_by": occupancy.limited_by.id(),
                "next_step": occupancy.next_step,
                "leaves_out_launch_lds": occupancy.caveat().is_some(),
            })
        });
        map.serialize_entry("occupancy", &occupancy)?;
        map.end()
    }
}

struct Argument<'a>(&'a Value);

impl Serialize for Argument<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        undotted(&mut map, self.0, &[".name", ".offset", ".size", ".value_kind"])?;
        map.end()
    }
}

/// Writes the entries of `map` without their dots. The keys in `first` lead, and are null if absent.
fn undotted<M: SerializeMap>(out: &mut M, map: &Value, first: &[&str]) -> Result<(), M::Error> {
    const WRITTEN_APART: [&str; 6] =
        [".args", ".descriptor", ".demangled_name", ".allocated_vgprs", ".allocated_sgprs", ".occupancy"];
    let leading = first.iter().map(|&key| (key, field(map, key).unwrap_or(&Value::Nil)));
    let entries = map.as_map().into_iter().flatten().filter_map(|(key, value)| Some((key.as_str()?, value)));
    let rest = entries.filter(|(key, _)| !first.contains(key) && !WRITTEN_APART.contains(key));
    let mut dotted = leading.chain(rest).filter_map(|(key, value)| Some((key.strip_prefix('.')?, value)));
    dotted.try_for_each(|(key, value)| out.serialize_entry(key, &Json(value)))
}
