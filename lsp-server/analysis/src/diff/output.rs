//! Differences as text for people, and as JSON.

use amdhsa_syntax::words::{counted, printable};
use rmpv::Value;
use serde::ser::{Serialize, SerializeMap, Serializer};

use super::{Change, Difference, Impact, Pair, Side};
use crate::convert::Json;
use crate::inspect::human::shown;
use crate::inspect::table::{self, Align};

/// Empty if there are none.
pub fn render(differences: &[Difference<'_>]) -> String {
    let mut out = String::new();
    for difference in differences {
        let Side { inspection, kernel, .. } = difference.latest();
        let heading = format!("{} {}, in {}", difference.status(), kernel.title(), inspection.place());
        out.extend([&printable(&heading), "\n"]);
        if !difference.changes.is_empty() {
            let columns = [("impact", Align::Left), ("what", Align::Left), ("old", Align::Left), ("new", Align::Left)];
            table::write(&mut out, columns, &difference.changes.iter().map(row).collect::<Vec<_>>());
            out.push('\n');
        }
    }
    if differences.last().is_some_and(|last| last.changes.is_empty()) {
        out.push('\n');
    }
    if !differences.is_empty() {
        let breaking = differences.iter().filter(|it| it.impact() == Impact::Breaking).count();
        out += &format!("Differences in {}; {breaking} can break callers.\n", counted(differences.len(), "kernel"));
    }
    out
}

fn row(change: &Change) -> [String; 4] {
    let what = match (&change.argument, change.what.as_str()) {
        (Some(argument), "argument") => argument.clone(),
        (Some(argument), what) => format!("{what} of {argument}"),
        (None, "waves_per_simd") => "occupancy, in waves per SIMD".to_owned(),
        (None, "allocated_vgprs") => "allocated VGPRs".to_owned(),
        (None, "allocated_sgprs") => "allocated SGPRs".to_owned(),
        (None, "code_object_version") => "code object version".to_owned(),
        (None, what) => what.to_owned(),
    };
    let side = |value: &Option<Value>| value.as_ref().map_or("absent".to_owned(), shown);
    [change.impact.name().to_owned(), printable(&what), side(&change.old), side(&change.new)]
}

impl Serialize for Difference<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (old, new) = match self.pair {
            Pair::Removed(old) => (Some(old), None),
            Pair::Added(new) => (None, Some(new)),
            Pair::Both(old, new) => (Some(old), Some(new)),
        };
        let place = |Side { inspection, .. }| {
            let origin = Some(&inspection.origin).filter(|origin| !origin.is_empty());
            serde_json::json!({ "file": inspection.file, "origin": origin, "target": inspection.target })
        };
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("kernel", self.latest().kernel.name())?;
        map.serialize_entry("demangled_name", &self.latest().kernel.demangled)?;
        map.serialize_entry("status", self.status())?;
        map.serialize_entry("impact", self.impact().name())?;
        map.serialize_entry("old", &old.map(place))?;
        map.serialize_entry("new", &new.map(place))?;
        map.serialize_entry("changes", &self.changes)?;
        map.end()
    }
}

impl Serialize for Change {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("impact", self.impact.name())?;
        map.serialize_entry("argument", &self.argument.as_ref().map(|it| it.trim_matches('`')))?;
        map.serialize_entry("what", &self.what)?;
        map.serialize_entry("old", &self.old.as_ref().map(Json))?;
        map.serialize_entry("new", &self.new.as_ref().map(Json))?;
        map.end()
    }
}

impl Difference<'_> {
    fn latest(&self) -> Side<'_> {
        let (Pair::Removed(side) | Pair::Added(side) | Pair::Both(_, side)) = self.pair;
        side
    }

    fn status(&self) -> &'static str {
        match self.pair {
            Pair::Removed(_) => "removed",
            Pair::Added(_) => "added",
            Pair::Both(..) => "changed",
        }
    }
}

impl Impact {
    fn name(self) -> &'static str {
        match self {
            Impact::Breaking => "breaking",
            Impact::Worse => "worse",
            Impact::Changed => "changed",
            Impact::Better => "better",
        }
    }
}
