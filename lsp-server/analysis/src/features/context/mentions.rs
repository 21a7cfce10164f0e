//! One pass over a stretch of text that finds where symbols are named: in statements, and by the
//! keys of metadata that hold a symbol. Comments, data strings and other keys are passed over.

use amdhsa_schemas::{Format, Key, Map};

use super::{Region, Scalar, Sketch, Statement, lines_beside_code, v3_name};
use crate::{FileId, Location, Model};

pub enum Mention<'a, 'b> {
    Statement(&'b Statement<'a>),
    Value(Scalar<'a>, Format),
}

/// Visits what may name a symbol in `within`, if it holds `wanted`. `within` starts at the start of a line.
pub fn mentions<'a>(model: &'a Model, within: Location, wanted: &str, mut visit: impl FnMut(Mention<'a, '_>)) {
    let finder = memchr::memmem::Finder::new(wanted);
    let mut region = match within.file {
        FileId::MAIN if within.start > 0 || !model.language().is_assembly() => Region::at(model, within.start),
        _ => Region::Code,
    };
    let (mut start, mut is_wanted, mut in_comment) = (within.start, false, false);
    for line in lines_beside_code(model, within, wanted).take_while(|_| model.language().is_assembly()) {
        if let Some(next) = Region::after(line).filter(|_| !in_comment) {
            if is_wanted {
                values(model, region, Location { start, end: line.start, ..within }, &mut visit);
            }
            (region, start, is_wanted) = (next, line.start, false);
        }
        let holds_wanted = finder.find(line.text.as_bytes()).is_some();
        if matches!(region, Region::Metadata(_) | Region::PalMetadata) {
            is_wanted |= holds_wanted;
        } else if holds_wanted || line.text.as_bytes().contains(&b'*') {
            let statement = Statement::continuing(line, in_comment);
            in_comment = statement.leaves_comment_open;
            if holds_wanted {
                visit(Mention::Statement(&statement));
            }
        }
    }
    if is_wanted || !model.language().is_assembly() {
        values(model, region, Location { start, ..within }, &mut visit);
    }
}

/// Each file of the model, whole.
pub fn whole_files(model: &Model) -> impl Iterator<Item = Location> {
    model.sources().files().map(|file| Location { file, start: 0, end: model.sources().len(file) })
}

pub fn names_symbol(table: &Map, key: &Key) -> bool {
    matches!(table.name.as_str(), "kernel" | "attributes" | "global")
        && matches!(v3_name(key), ".name" | ".symbol" | ".device_enqueue_symbol")
}

fn values<'a>(model: &'a Model, region: Region, within: Location, visit: &mut impl FnMut(Mention<'a, '_>)) {
    let Region::Metadata(format) = region else { return };
    let sketch = Sketch::of(model, within, None);
    for (index, map) in sketch.collections.iter().enumerate() {
        let Some(table) = sketch.table(format, index) else { continue };
        let naming =
            map.items.iter().filter(|item| table.key(item.key.text).is_some_and(|key| names_symbol(table, key)));
        // A value on the next line is kept as a bare key.
        let below = |child: Option<usize>| Some(sketch.collections.get(child?)?.items.first()?.key);
        naming
            .filter_map(|item| item.value.or(below(item.child)))
            .for_each(|value| visit(Mention::Value(value, format)));
    }
}
