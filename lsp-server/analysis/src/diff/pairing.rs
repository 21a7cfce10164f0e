//! Finds each old kernel among the new ones.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::{Build, Pair, Side};
use crate::convert::document::field;

/// What two kernels of one name must share besides.
type Likeness = for<'a> fn(&Side<'a>) -> [Option<&'a str>; 2];

/// The closest first, so that of a name's many builds each finds its own, and a kernel that has
/// moved to another file or processor is still found.
const LIKENESSES: [Likeness; 6] = [
    |side| [Some(side.path), side.inspection.processor()],
    |side| [Some(side.path), bare_processor(side)],
    |side| [None, side.inspection.processor()],
    |side| [None, bare_processor(side)],
    |side| [Some(side.path), None],
    |_| [None, None],
];

/// In the order of the old build, and then the kernels that were added.
pub(super) fn pairs<'a>(old: &'a Build, new: &'a Build) -> Vec<Pair<'a>> {
    let mut pairs: Vec<_> = sides(old).map(|old| (old, None)).collect();
    let mut unpaired: Vec<_> = sides(new).map(Some).collect();
    for likeness in LIKENESSES {
        pair_by(&mut pairs, &mut unpaired, |side| Some((identity(&side), likeness(&side))));
    }
    let pairs = pairs.into_iter().map(|(old, new)| new.map_or(Pair::Removed(old), |new| Pair::Both(old, new)));
    pairs.chain(unpaired.into_iter().flatten().map(Pair::Added)).collect()
}

/// Gives each old item that has no partner yet the first of `unpaired` with the same key.
pub(super) fn pair_by<Item: Copy, Key: Eq + Hash>(
    pairs: &mut [(Item, Option<Item>)],
    unpaired: &mut [Option<Item>],
    key: impl Fn(Item) -> Option<Key>,
) {
    let mut waiting = FxHashMap::<_, VecDeque<_>>::default();
    for slot in unpaired {
        if let Some(key) = slot.and_then(&key) {
            waiting.entry(key).or_default().push_back(slot);
        }
    }
    for (old, new) in pairs.iter_mut().filter(|(_, new)| new.is_none()) {
        *new = key(*old).and_then(|key| waiting.get_mut(&key)?.pop_front()?.take());
    }
}

fn sides(build: &Build) -> impl Iterator<Item = Side<'_>> {
    build.inspections.iter().flat_map(|inspection| {
        let path = inspection.file.strip_prefix(&build.root).unwrap_or_default().trim_start_matches(['/', '\\']);
        inspection.kernels.iter().map(move |kernel| Side { inspection, kernel, path })
    })
}

/// Its name and, in a PAL pipeline, its hardware stage.
fn identity<'a>(side: &Side<'a>) -> (&'a str, Option<&'a str>) {
    (side.kernel.name(), field(&side.kernel.entry, ".stage").and_then(rmpv::Value::as_str))
}

fn bare_processor<'a>(side: &Side<'a>) -> Option<&'a str> {
    side.inspection.processor()?.split(':').next()
}
