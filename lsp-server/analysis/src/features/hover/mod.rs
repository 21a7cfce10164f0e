//! Hover: what the key, value, directive, instruction, register or symbol at the cursor means.

mod assembly;
mod instructions;
mod metadata;
mod symbols;

use super::Hover;
use super::context::{Excerpt, Place};
use crate::Model;
use crate::text::Position;

pub fn hover(model: &Model, position: Position) -> Option<Hover> {
    let excerpt = Excerpt::around(model, position);
    let spot = excerpt.spot(position);
    if spot.is_in_assembly() { assembly::hover(&spot) } else { metadata::hover(&Place::at(&spot)?) }
}

#[cfg(test)]
mod tests;
