//! Hover: what the key, value, directive, load or symbol at the cursor means.

mod assembly;
mod metadata;

use super::Hover;
use super::context::{self, Place, Region};
use crate::Analysis;

pub fn hover(analysis: &Analysis, offset: usize) -> Option<Hover> {
    let offset = context::clamp(analysis, offset);
    match Region::at(analysis, offset) {
        Region::Metadata(format) => metadata::hover(&Place::at(analysis, format, offset)?),
        Region::Foreign | Region::PalMetadata => None,
        region => assembly::hover(analysis, region, offset),
    }
}

#[cfg(test)]
mod tests;
