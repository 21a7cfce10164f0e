//! Hover: what the key, value, directive, load or symbol at the cursor means.

mod assembly;
mod metadata;

use super::Hover;
use super::context::{self, Place, Region};
use crate::{Language, Model};

pub fn hover(model: &Model, offset: usize) -> Option<Hover> {
    let offset = context::clamp(model, offset);
    if model.language() == Language::CodeObject
        && let Some(descriptor) = model.descriptor_at(offset)
    {
        return assembly::in_decoded_descriptor(model, descriptor, offset);
    }
    match Region::at(model, offset) {
        Region::Metadata(format) => metadata::hover(&Place::at(model, format, offset)?),
        Region::Foreign | Region::PalMetadata => None,
        region => assembly::hover(model, region, offset),
    }
}

#[cfg(test)]
mod tests;
