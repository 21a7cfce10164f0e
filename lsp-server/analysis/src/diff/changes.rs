//! What differs between two builds of one kernel, and how much it matters.

use rmpv::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Change, Impact, Side, arguments};
use crate::convert::document::items;

/// They restate `allocated_vgprs` and `allocated_sgprs`.
const REGISTER_DIRECTIVES: [&str; 2] = ["next_free_vgpr", "next_free_sgpr"];

/// The worst first.
pub(super) fn between(old: Side<'_>, new: Side<'_>) -> Vec<Change> {
    let mut changes = Vec::new();
    let mut figure = |what: &str, read: &dyn Fn(Side<'_>) -> Option<Value>| {
        if let (Some(old), Some(new)) = (read(old), read(new)) {
            changes.extend(Change::of(what, Some(&old), Some(&new), impact_on_kernel));
        }
    };
    figure("target", &|side| side.inspection.processor().map(Value::from));
    figure("code_object_version", &|side| side.inspection.code_object_version.map(Value::from));
    figure("waves_per_simd", &|side| side.kernel.facts.occupancy.as_ref().map(|it| it.waves_per_simd.into()));
    figure("allocated_vgprs", &|side| side.kernel.facts.registers.vgprs.allocated.map(Value::from));
    figure("allocated_sgprs", &|side| side.kernel.facts.registers.sgprs.allocated.map(Value::from));
    figure("instructions", &|side| side.kernel.facts.instructions.map(Value::from));
    for (directive, _) in &old.kernel.facts.descriptor {
        if !REGISTER_DIRECTIVES.contains(&directive.short_name()) {
            let value = |side: Side<'_>| side.kernel.facts.descriptor.iter().find(|(it, _)| it == directive)?.1;
            figure(&directive.name, &|side| value(side).map(Value::from));
        }
    }
    let (old, new) = (&old.kernel.entry, &new.kernel.entry);
    changes.extend(arguments::changes(items(old, ".args"), items(new, ".args")));
    changes.extend(of_keys(old, new, impact_on_kernel));
    changes.sort_by_key(|change| change.impact);
    changes
}

/// Judges a change, given what has changed and its two values.
type Judge = fn(&str, Option<&Value>, Option<&Value>) -> Impact;

/// A change for each key that two maps do not share, or share with other values. Arguments are left out.
pub(super) fn of_keys<'a>(old: &'a Value, new: &'a Value, judge: Judge) -> impl Iterator<Item = Change> {
    let entries = |map: &'a Value| map.as_map().into_iter().flatten().filter_map(|(key, it)| Some((key.as_str()?, it)));
    let [old_values, new_values] = [old, new].map(|map| entries(map).collect::<FxHashMap<_, _>>());
    let mut seen = FxHashSet::default();
    let keys =
        entries(old).chain(entries(new)).map(|(key, _)| key).filter(move |key| *key != ".args" && seen.insert(*key));
    keys.filter_map(move |key| Change::of(key, old_values.get(key).copied(), new_values.get(key).copied(), judge))
}

impl Change {
    fn of(what: &str, old: Option<&Value>, new: Option<&Value>, judge: Judge) -> Option<Change> {
        let is_unknown = [old, new].into_iter().flatten().any(is_unknown);
        // A count of spills that is left out, like a flag, is 0.
        let is_left_out_zero = old.xor(new).is_some_and(is_zero);
        if old == new || is_unknown || is_left_out_zero {
            return None;
        }
        let impact = judge(what, old, new);
        Some(Change { impact, argument: None, what: what.to_owned(), old: old.cloned(), new: new.cloned() })
    }
}

/// A NaN equals nothing, not even itself.
fn is_unknown(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_unknown),
        Value::Map(entries) => entries.iter().any(|(key, value)| is_unknown(key) || is_unknown(value)),
        _ => value.is_nil() || value.as_f64().is_some_and(f64::is_nan),
    }
}

fn is_zero(value: &Value) -> bool {
    let is_one_zero = |value: &Value| value.as_u64() == Some(0) || value.as_bool() == Some(false);
    value.as_array().map_or(is_one_zero(value), |items| items.iter().all(is_one_zero))
}

fn impact_on_kernel(what: &str, old: Option<&Value>, new: Option<&Value>) -> Impact {
    let has_grown = new.and_then(Value::as_u64) > old.and_then(Value::as_u64);
    let is_demanded = new.is_some_and(|new| !is_zero(new));
    match what {
        "target" => Impact::Breaking,
        ".reqd_workgroup_size" | ".uniform_work_group_size" | ".cluster_dims" if is_demanded => Impact::Breaking,
        ".max_flat_workgroup_size" if !has_grown => Impact::Breaking,
        "waves_per_simd" if has_grown => Impact::Better,
        "waves_per_simd" => Impact::Worse,
        ".vgpr_spill_count" | ".sgpr_spill_count" | ".private_segment_fixed_size" if has_grown => Impact::Worse,
        ".vgpr_spill_count" | ".sgpr_spill_count" | ".private_segment_fixed_size" => Impact::Better,
        _ => Impact::Changed,
    }
}
