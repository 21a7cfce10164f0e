//! A code object as a source that assembles to it again. The same text is analysed, and shown in an editor.
//!
//! `pieces` cuts the sections at their symbols, `code` decodes each piece, `references` finds names for what they point
//! at, and `page` writes it all out.

mod code;
mod data;
mod descriptor;
mod names;
mod notes;
mod page;
mod pieces;
mod references;

use std::collections::{BTreeMap, BTreeSet};

use amdhsa_isa::Candidate;
use rayon::prelude::*;

use self::code::{Code, Waves};
use self::descriptor::Described;
pub(super) use self::page::{Comments, Page};
use self::pieces::{Kind, Piece};
use self::references::References;
use super::fault::Fault;
use super::note::Note;
use super::stored::StoredObject;
use crate::convert::document::field;
use crate::limits;
use crate::model::target::Target;

/// Starting threads takes longer than decoding less than this.
const PARALLEL_BYTES: usize = 64 << 10;

/// How much of a code object is written.
#[derive(Clone, Copy)]
pub(super) struct Extent<'a> {
    /// Only these kernels, and what they may use.
    pub kernels: Option<&'a BTreeSet<String>>,
    /// Only this one of the parts into which its code and data are divided, so that any amount can be checked.
    pub part: Option<usize>,
}

pub(super) struct Disassembly<'a> {
    object: &'a StoredObject,
    target: Target,
    kernels: Option<&'a BTreeSet<String>>,
    /// What the assembler must be told. There is none if the code cannot be decoded.
    candidate: Option<Candidate>,
    descriptors: Vec<Described<'a>>,
    pieces: Vec<Piece<'a>>,
    /// By piece.
    code: Vec<Code>,
    references: References,
    pub parts: usize,
}

impl<'a> Disassembly<'a> {
    /// With no code, data or descriptors.
    pub fn of_notes(object: &'a StoredObject) -> Disassembly<'a> {
        let (descriptors, pieces, code, references) = Default::default();
        let (target, kernels, candidate) = (object.target(), None, None);
        Disassembly { object, target, kernels, candidate, descriptors, pieces, code, references, parts: 1 }
    }

    pub fn new(object: &'a StoredObject, notes: &[Note], extent: Extent<'a>) -> Result<Disassembly<'a>, Fault> {
        let symbols = object.symbols.as_deref().unwrap_or_default();
        let described = symbols.iter().filter_map(|symbol| symbol.described()).count();
        if described > limits::STORED_DESCRIPTORS || symbols.len() > limits::SYMBOLS {
            let limit = format!("{} kernel descriptors, or of {} symbols", limits::STORED_DESCRIPTORS, limits::SYMBOLS);
            return Err(Fault::OverLimit(format!("the code object passes the limit of {limit}")));
        }
        let target = object.target();
        let mut descriptors = descriptor::all(object, target);
        let mut pieces = pieces::cut(object, &mut descriptors);
        if let Some(kernels) = extent.kernels {
            descriptors.retain(|described| kernels.contains(described.kernel));
            pieces.retain(|piece| piece.kernel.is_none_or(|kernel| kernels.contains(kernel)));
        }
        let parts = pieces::divide(&mut pieces, extent.part);
        let bytes: usize = pieces.iter().map(Piece::shown_bytes).sum();
        if bytes > limits::DISASSEMBLED_BYTES {
            let limit = limits::DISASSEMBLED_BYTES >> 20;
            return Err(Fault::OverLimit(format!("the code passes the limit of {limit} MiB; choose with `--kernel`")));
        }

        let lanes: BTreeMap<&str, u32> = descriptors.iter().filter_map(|it| Some((it.kernel, it.lanes?))).collect();
        let usual = descriptors.iter().find_map(|it| it.lanes).or_else(|| notes.iter().find_map(lanes_of_stage));
        let decodable = target.processor.filter(|processor| processor.major() >= 8);
        let candidate = decodable.map(|processor| Candidate::of(processor, usual));
        let decode = |piece: &Piece<'_>| match (piece.kind, candidate) {
            (Kind::Code, Some(file)) => {
                let lanes = piece.kernel.and_then(|kernel| lanes.get(kernel));
                let own = lanes.map_or(file, |lanes| Candidate::of(file.processor(), Some(*lanes)));
                Code::decode(piece, Waves { file, own })
            }
            _ => Code::default(),
        };
        let mut code: Vec<Code> = match bytes >= PARALLEL_BYTES && pieces.len() > 1 {
            true => pieces.par_iter().with_max_len(1).map(decode).collect(),
            false => pieces.iter().map(decode).collect(),
        };
        let references = References::find(object, &pieces, &code, &descriptors);
        // Functions and data are of no use to kernels that point at nothing.
        if extent.kernels.is_some() && !references.lead_out_of_kernels {
            (pieces, code) = pieces.into_iter().zip(code).filter(|(piece, _)| piece.kernel.is_some()).unzip();
        }
        Ok(Disassembly {
            object,
            target,
            kernels: extent.kernels,
            candidate,
            descriptors,
            pieces,
            code,
            references,
            parts,
        })
    }
}

/// PAL has no descriptors.
fn lanes_of_stage(note: &Note) -> Option<u32> {
    let Note::Current(document) = note else { return None };
    let stages = field(field(document, "amdpal.pipelines")?.as_array()?.first()?, ".hardware_stages")?.as_map()?;
    stages.iter().find_map(|(_, stage)| field(stage, ".wavefront_size")?.as_u64()?.try_into().ok())
}
