//! Hover: what the key, value, directive, load or symbol at the cursor means.

mod assembly;
mod metadata;

use super::Hover;
use super::context::{self, Place, Region};
use crate::{Analysis, Language};

pub fn hover(analysis: &Analysis, offset: usize) -> Option<Hover> {
    let offset = context::clamp(analysis, offset);
    if analysis.language() == Language::CodeObject
        && let Some(descriptor) = analysis.descriptor_at(offset)
    {
        return assembly::in_decoded_descriptor(analysis, descriptor, offset);
    }
    match Region::at(analysis, offset) {
        Region::Metadata(format) => metadata::hover(&Place::at(analysis, format, offset)?),
        Region::Foreign | Region::PalMetadata => None,
        region => assembly::hover(analysis, region, offset),
    }
}

#[cfg(test)]
mod tests;
