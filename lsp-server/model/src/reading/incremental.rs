//! Brings a model up to date after an edit. Whenever that might give another result than reading
//! the file anew, it gives up.

use std::sync::Arc;

use amdhsa_syntax::limits;
use amdhsa_syntax::text::Location;

use crate::expand::Replayed;
use crate::{Language, Model};

/// With more parts patched than this, it is time to read the file anew.
const MOST_PATCHES: usize = 1_000;

/// The parts of the model that an edit has changed, by index.
#[derive(Debug, Default)]
pub struct Changes {
    pub descriptors: Vec<usize>,
    pub kernels: Vec<usize>,
    /// Whether the value or the attributes of any symbol differ.
    pub has_symbols: bool,
}

impl Model {
    /// Puts `text` at `edited`, which may be in any of the model's files, and says what changed. After `None`
    /// the text is up to date, but the model is not.
    pub fn apply(&mut self, edited: Location, text: &str) -> Option<Changes> {
        let is_ready = self.is_current
            && self.is_relevant
            && !matches!(self.language, Language::Json | Language::CodeObject)
            && !self.faults.has_dropped_any()
            && self.sources.patch_count() < MOST_PATCHES
            && self.sources.len(edited.file) + text.len() <= limits::FILE_BYTES;
        let changes = if is_ready { self.follow(edited, text) } else { self.only_patch(edited, text) };
        self.is_current = changes.is_some();
        changes
    }

    fn follow(&mut self, edited: Location, text: &str) -> Option<Changes> {
        if let Some(plan) = self.assembly.plan(&self.sources, edited) {
            let patch = self.sources.patch(plan.cover.clone(), edited, text)?;
            let replayed = self.assembly.follow(&mut self.sources, &self.options, plan, patch)?;
            return self.take_in(&replayed);
        }
        let Some(plan) = self.plan_entry(edited) else { return self.only_patch(edited, text) };
        let (index, patch) = (plan.index, self.sources.patch(plan.lines.range(), edited, text)?);
        self.read_entry_again(plan, patch)?;
        Some(Changes { kernels: vec![index], ..Changes::default() })
    }

    fn only_patch(&mut self, edited: Location, text: &str) -> Option<Changes> {
        self.sources.patch(self.sources.lines_covering(edited), edited, text);
        None
    }

    fn take_in(&mut self, replayed: &Replayed) -> Option<Changes> {
        let llvm = self.options.llvm_version();
        for &index in &replayed.descriptors {
            Arc::make_mut(&mut self.assembly.descriptors)[index].resolve(self.target, llvm);
        }
        let mut descriptors = self.routines.update(&mut self.assembly, &self.sources, replayed)?;
        descriptors.extend(&replayed.descriptors);
        for name in replayed.symbols.iter().map(|id| &self.symbols().by_id(*id).name) {
            descriptors.extend(self.links.descriptors_named(name.strip_suffix(".kd").unwrap_or(name)));
        }
        let described = descriptors.iter().flat_map(|index| self.links.kernels_of(&self.descriptors()[*index]));
        let mut kernels: Vec<usize> = described.copied().collect();
        if !replayed.symbols.is_empty() {
            let entries = self.links.entries.iter().enumerate();
            kernels.extend(entries.filter(|(_, entry)| entry.mentions.meets(&replayed.names)).map(|(index, _)| index));
        }
        for indices in [&mut descriptors, &mut kernels] {
            indices.sort_unstable();
            indices.dedup();
        }
        Some(Changes { descriptors, kernels, has_symbols: !replayed.symbols.is_empty() })
    }
}
