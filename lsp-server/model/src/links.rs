//! Which entry belongs to which descriptor. It is kept up to date edit by edit, so that the rules
//! which compare kernels with one another need no walk over all of them.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::expand::{NameKey, Names};
use amdhsa_schemas::Format;
use amdhsa_syntax::text::{Span, has_unknown};
use rustc_hash::FxHashMap;

use crate::block::v3_entries;
use crate::{Block, Descriptor};

/// More descriptors than this under one name are not told apart.
const MOST_NAMESAKES: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct KernelEntry {
    pub name: Option<Arc<str>>,
    /// Indices into the model's blocks and descriptors.
    pub block: usize,
    pub descriptor: Option<usize>,
    /// The first descriptor with the name that this entry asks for.
    claims: Option<usize>,
    is_linked: bool,
    pub(crate) node: u32,
    /// Its lines, as first read.
    pub lines: Option<Span>,
    /// The symbols that it names.
    pub(crate) mentions: Names,
}

#[derive(Clone, Debug, Default)]
pub struct Links {
    /// In the order of [`crate::Model::kernels`].
    pub entries: Vec<KernelEntry>,
    kernels_by_name: FxHashMap<Arc<str>, Vec<usize>>,
    descriptors_by_name: FxHashMap<Arc<str>, Vec<usize>>,
    /// For the first descriptor of each name, the entries that ask for it.
    claimants: Vec<Vec<usize>>,
    repeated_names: BTreeSet<Arc<str>>,
    unlinked: BTreeSet<usize>,
    orphans: BTreeSet<usize>,
}

impl Links {
    pub(crate) fn new(descriptors: &[Descriptor]) -> Links {
        let mut links = Links { claimants: vec![Vec::new(); descriptors.len()], ..Links::default() };
        for (index, descriptor) in descriptors.iter().enumerate().filter(|(_, it)| !has_unknown(&it.name)) {
            let namesakes = links.descriptors_by_name.entry(descriptor.name.clone()).or_default();
            if namesakes.is_empty() {
                links.orphans.insert(index);
            }
            namesakes.push(index);
        }
        links
    }

    pub fn kernels_named(&self, name: &str) -> &[usize] {
        self.kernels_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn descriptors_named(&self, name: &str) -> &[usize] {
        self.descriptors_by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The entries that ask for a descriptor of this name.
    pub fn kernels_of(&self, descriptor: &Descriptor) -> &[usize] {
        let first = self.descriptors_named(&descriptor.name).first();
        first.and_then(|first| self.claimants.get(*first)).map_or(&[], Vec::as_slice)
    }

    /// The names that several entries have.
    pub fn repeated_names(&self) -> impl Iterator<Item = &str> {
        self.repeated_names.iter().map(|name| &**name)
    }

    /// The entries that name no descriptor of this file, perhaps because their names are unknown.
    pub fn unlinked_kernels(&self) -> impl Iterator<Item = usize> {
        self.unlinked.iter().copied()
    }

    /// The descriptors that no entry names: the first of each name, if that is known.
    pub fn orphan_descriptors(&self) -> impl Iterator<Item = usize> {
        self.orphans.iter().copied()
    }

    /// Reads the names of the entry at `index` again, and links it by them.
    pub(crate) fn relink(self: &mut Arc<Links>, index: usize, block: &Block, descriptors: &[Descriptor]) -> Option<()> {
        let (node, format) = (block.tree.node(self.entries.get(index)?.node)?, block.format);
        let entries = v3_entries(node, format, &["Kernels"]);
        let text = |key: &str| entries.iter().find(|(name, _)| *name == key)?.1.value.text();
        let (name, symbol) = (text(".name"), text(".symbol"));
        let wanted = [symbol.map(|symbol| symbol.strip_suffix(".kd").unwrap_or(symbol)), name].into_iter().flatten();
        let mut namesakes = wanted.filter(|_| format == Format::V3).map(|name| self.descriptors_named(name));
        let namesakes = namesakes.find(|namesakes| !namesakes.is_empty()).unwrap_or_default();
        let (claims, descriptor) = (namesakes.first().copied(), choose(namesakes, block, descriptors));

        let stem = symbol.and_then(|symbol| symbol.strip_suffix(".kd"));
        let mentions =
            [name, symbol, stem, text(".device_enqueue_symbol")].into_iter().flatten().map(NameKey::of).collect();

        let old = self.entries.get(index)?;
        // Most edits leave the names alone, and a snapshot may share these tables.
        if old.is_linked
            && (old.name.as_deref(), old.claims, old.descriptor, &old.mentions) == (name, claims, descriptor, &mentions)
        {
            return Some(());
        }
        let links = Arc::make_mut(self);
        let entry = links.entries.get_mut(index)?;
        (entry.descriptor, entry.mentions, entry.is_linked) = (descriptor, mentions, true);
        let old_name = std::mem::replace(&mut entry.name, name.map(Arc::from));
        let old_claim = std::mem::replace(&mut entry.claims, claims);
        links.rename(index, old_name.as_deref(), name);
        links.reclaim(index, old_claim, claims);
        Some(())
    }

    fn rename(&mut self, index: usize, old: Option<&str>, new: Option<&str>) {
        if let Some(old) = old
            && let Some(kernels) = self.kernels_by_name.get_mut(old)
        {
            kernels.retain(|kernel| *kernel != index);
            match kernels.len() {
                0 => drop(self.kernels_by_name.remove(old)),
                1 => drop(self.repeated_names.remove(old)),
                _ => {}
            }
        }
        if let Some(new) = new {
            let kernels = self.kernels_by_name.entry(new.into()).or_default();
            insert_sorted(kernels, index);
            if kernels.len() == 2 {
                self.repeated_names.insert(new.into());
            }
        }
    }

    fn reclaim(&mut self, index: usize, old: Option<usize>, new: Option<usize>) {
        if let Some(old) = old
            && let Some(kernels) = self.claimants.get_mut(old)
        {
            kernels.retain(|kernel| *kernel != index);
            if kernels.is_empty() {
                self.orphans.insert(old);
            }
        }
        match new.and_then(|new| Some((new, self.claimants.get_mut(new)?))) {
            Some((new, kernels)) => {
                insert_sorted(kernels, index);
                self.orphans.remove(&new);
                self.unlinked.remove(&index);
            }
            None => drop(self.unlinked.insert(index)),
        }
    }
}

impl KernelEntry {
    pub(crate) fn new(block: usize, node: u32, lines: Option<Span>) -> KernelEntry {
        KernelEntry { block, node, lines, ..KernelEntry::default() }
    }
}

fn insert_sorted(indices: &mut Vec<usize>, index: usize) {
    indices.insert(indices.partition_point(|other| *other < index), index);
}

/// The one descriptor that is built whenever the block is, or the only one that can be.
fn choose(namesakes: &[usize], block: &Block, descriptors: &[Descriptor]) -> Option<usize> {
    let conditions =
        namesakes.iter().take(MOST_NAMESAKES).filter_map(|index| Some((*index, &descriptors.get(*index)?.condition)));
    let possible: Vec<_> = conditions.filter(|(_, condition)| !condition.excludes(&block.condition)).collect();
    match possible.as_slice() {
        [(only, _)] => Some(*only),
        all => all.iter().find(|(_, condition)| block.condition.implies(condition)).map(|(index, _)| *index),
    }
}
