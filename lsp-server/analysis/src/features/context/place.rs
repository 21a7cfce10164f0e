//! What the scalar at a cursor in metadata is: a key of which table, or the value of which key.

use amdhsa_schemas::{Format, Key, Map, root};

use super::sketch::{Collection, Item, Sketch, Spot};
use super::tokens::Scalar;
use super::{clamp, in_main};
use crate::{FileId, Model};

/// The bytes read on each side of the cursor. More are read only if the kernel's entry is not yet in view.
const REACHES: [usize; 4] = [4 << 10, 16 << 10, 64 << 10, 256 << 10];

pub struct Place<'a> {
    pub model: &'a Model,
    pub format: Format,
    pub sketch: Sketch<'a>,
    /// The map in `sketch` that holds the scalar.
    pub map: usize,
    /// The entry of which it is the key or the value, and its place in the map.
    pub item: Item<'a>,
    pub index: usize,
    pub scalar: Scalar<'a>,
    pub column: usize,
    /// The indented list to which a new item could be added here.
    pub list: Option<usize>,
    is_key: bool,
    cursor: usize,
}

pub enum Subject {
    Key(&'static Map),
    /// The value of `key`, or an item of it. `map` is the collection that holds the key.
    Value {
        key: &'static Key,
        table: &'static Map,
        map: usize,
    },
}

impl<'a> Place<'a> {
    pub fn at(model: &'a Model, format: Format, offset: usize) -> Option<Place<'a>> {
        let mut place = None;
        for reach in REACHES {
            let (start, end) = (window_start(model, offset, reach), offset.saturating_add(reach));
            let sketch = Sketch::of(model, in_main(start..end), Some(offset));
            let Spot { map, item: index, is_key, column, list } = sketch.spot?;
            let item = *sketch.collections.get(map)?.items.get(index)?;
            let scalar = if is_key { item.key } else { item.value? };
            let found = Place { model, format, sketch, map, item, index, scalar, column, list, is_key, cursor: offset };
            if found.is_in_view(end >= model.sources().len(FileId::MAIN)) {
                return Some(found);
            }
            place = Some(found);
        }
        place
    }

    pub fn subject(&self) -> Option<Subject> {
        let value_of = |map: usize, name: &str| {
            let table = self.table(map)?;
            Some(Subject::Value { key: table.key(name)?, table, map })
        };
        if !self.is_key {
            return value_of(self.map, self.item.key.text);
        }
        self.table(self.map).map(Subject::Key).or_else(|| {
            let (map, item) = self.sketch.owner(self.map).filter(|_| !self.item.has_colon)?;
            value_of(map, item.key.text)
        })
    }

    /// The scalar's text before the cursor.
    pub fn typed(&self) -> &'a str {
        self.scalar.text.get(..self.cursor.saturating_sub(self.scalar.text_range().start)).unwrap_or(self.scalar.text)
    }

    pub fn collection(&self, index: usize) -> Option<&Collection<'a>> {
        self.sketch.collections.get(index)
    }

    pub fn table(&self, map: usize) -> Option<&'static Map> {
        self.sketch.table(self.format, map)
    }

    /// What is written in `map` for the key that V3 calls `name`.
    pub fn text(&self, map: usize, name: &str) -> Option<&'a str> {
        let key = self.table(map)?.keys.iter().find(|key| v3_name(key) == name)?;
        Some(self.collection(map)?.items.iter().find(|item| item.key.text == key.name)?.value?.text.trim_end())
    }

    pub fn integer(&self, map: usize, name: &str) -> Option<i128> {
        crate::yaml::scalar::integer(self.text(map, name)?)
    }

    /// The map of the kernel around the cursor.
    pub fn kernel(&self) -> Option<usize> {
        self.sketch.outwards(self.map).find(|map| self.table(*map).is_some_and(|table| table.name == "kernel"))
    }

    /// The maps that `list` holds, each with its place there.
    pub fn maps_in(&self, list: usize) -> impl Iterator<Item = (usize, usize)> {
        let items = self.collection(list).into_iter().flat_map(|list| list.items.iter().enumerate());
        items.filter_map(|(index, item)| Some((index, item.child?)))
    }

    /// Whether all of the root's item that holds the cursor has been read.
    fn is_in_view(&self, reaches_end: bool) -> bool {
        let is_item = |map: &usize| self.table(*map).is_some_and(|it| matches!(it.name.as_str(), "kernel" | "global"));
        match self
            .sketch
            .outwards(self.map)
            .filter(|map| self.collection(*map).is_some_and(|it| !it.is_list))
            .find(is_item)
        {
            Some(item) => {
                let has_start = self.collection(item).is_some_and(|it| it.parent.is_some());
                has_start && (reaches_end || !self.sketch.open.contains(&item))
            }
            None => {
                let outermost = self.sketch.outwards(self.map).last().and_then(|index| self.collection(index));
                let has_root_key = |it: &Collection<'_>| count_keys(it, root(self.format)) > 0;
                outermost.is_some_and(|it| it.is_root || (!it.is_list && it.column == 0) || has_root_key(it))
            }
        }
    }
}

impl<'a> Sketch<'a> {
    /// The keys that `map` may hold: by the key above it or, if that is out of sight, by those in and beside it.
    pub fn table(&self, format: Format, map: usize) -> Option<&'static Map> {
        let (collection, root) = (self.collections.get(map).filter(|it| !it.is_list)?, root(format));
        if let Some((_, item)) = self.owner(map) {
            let own_root = || (count_keys(collection, root) > 0).then_some(root);
            return key_of_maps(format, item.key.text).and_then(|key| key.map.as_ref()).or_else(own_root);
        }
        let Some((list, index)) = collection.parent else {
            let guess = best_table(format, &[collection]).filter(|_| !collection.is_root);
            return Some(guess.filter(|_| count_keys(collection, root) == 0).unwrap_or(root));
        };
        let neighbours = self.collections.get(list)?.items.iter().skip(index.saturating_sub(1)).take(3);
        best_table(format, &neighbours.filter_map(|item| self.collections.get(item.child?)).collect::<Vec<_>>())
    }

    /// The nearest map above a collection, and its entry that leads there.
    pub fn owner(&self, collection: usize) -> Option<(usize, Item<'a>)> {
        let mut parents = self.outwards(collection).filter_map(|index| self.collections.get(index)?.parent);
        parents.find_map(|(parent, item)| {
            let map = self.collections.get(parent).filter(|it| !it.is_list)?;
            Some((parent, *map.items.get(item)?))
        })
    }

    fn outwards(&self, collection: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(collection), |index| Some(self.collections.get(*index)?.parent?.0))
    }
}

pub fn v3_name(key: &Key) -> &str {
    key.v3.as_deref().unwrap_or(&key.name)
}

/// The keys that hold maps, at any depth. Their names are unique.
fn keys_of_maps(format: Format) -> impl Iterator<Item = &'static Key> {
    let inside = |map: &'static Map| map.keys.iter().filter(|key| key.map.is_some());
    inside(root(format)).flat_map(move |key| std::iter::once(key).chain(key.map.iter().flat_map(inside)))
}

fn key_of_maps(format: Format, name: &str) -> Option<&'static Key> {
    keys_of_maps(format).find(|key| key.name == name)
}

/// The table that knows most of the keys of `maps`, and of two such the smaller.
fn best_table(format: Format, maps: &[&Collection<'_>]) -> Option<&'static Map> {
    let tables = keys_of_maps(format).filter_map(|key| key.map.as_ref());
    let scored = tables.map(|table| (maps.iter().map(|map| count_keys(map, table)).sum::<usize>(), table));
    let best = scored.max_by_key(|(score, table)| (*score, std::cmp::Reverse(table.keys.len())));
    best.filter(|(score, _)| *score > 0).map(|(_, table)| table)
}

fn count_keys(map: &Collection<'_>, table: &Map) -> usize {
    const ENOUGH: usize = 16;
    map.items.iter().take(ENOUGH).filter(|item| table.key(item.key.text).is_some()).count()
}

/// The start of a line or, in one that is very long, of a map.
pub fn window_start(model: &Model, offset: usize, reach: usize) -> usize {
    let Some(start) = offset.checked_sub(reach).map(|start| clamp(model, start)) else { return 0 };
    let before = model.sources().slice(in_main(start..offset));
    let boundary = before.find(['\n', '\r']).map(|ending| ending + 1).or_else(|| before.find('{'));
    start + boundary.unwrap_or(0)
}
