//! Reads sources, binaries and folders for `inspect` and `diff`.

use std::path::PathBuf;

use amdhsa_analysis::Model;
use amdhsa_analysis::binary::OpenedObject;
use amdhsa_analysis::convert::Metadata;
use amdhsa_analysis::inspect::{self, Inspection};
use rayon::prelude::*;

use super::contents::{self, Contents};
use super::input::Reader;
use super::target::TargetFlags;
use super::walk::{self, Candidate};
use super::{Status, report};
use crate::files;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    /// Tables, for a terminal
    Human,
    /// One array, for programs
    Json,
}

/// An inspection, and why some of its values are not known.
type Item = (Inspection, Option<String>);

type OfObject = fn(&OpenedObject<'_>) -> Inspection;

/// Whatever could be read, in a stable order. Errors and failures are printed, and set the status.
pub fn read(paths: &[PathBuf], target: &TargetFlags, of_object: OfObject) -> anyhow::Result<(Vec<Inspection>, Status)> {
    let settings = target.settings();
    let (mcpu, reader) = (settings.mcpu.clone(), Reader::new(settings, None));
    let (candidates, failures) = walk::candidates(paths);
    failures.iter().for_each(|failure| report::complain(failure));
    let mut status = if failures.is_empty() { Status::Clean } else { Status::Failed };
    let read = |candidate| read_file(candidate, &reader, mcpu.as_deref(), of_object).transpose();
    let workers = rayon::ThreadPoolBuilder::new().stack_size(crate::STACK_BYTES).build()?;
    let results: Vec<_> = workers.install(|| candidates.par_iter().with_max_len(1).filter_map(read).collect());

    let mut inspections = Vec::new();
    for result in results {
        match result.and_then(|contents| Ok((contents.report()?, contents.items))) {
            Ok((has_errors, items)) => {
                status = status.max(if has_errors { Status::Faults } else { Status::Clean });
                for (inspection, doubt) in items {
                    doubt.iter().for_each(|doubt| report::note(doubt));
                    inspections.push(inspection);
                }
            }
            Err(error) => {
                report::complain(&format!("{error:#}"));
                status = Status::Failed;
            }
        }
    }
    Ok((inspections, status))
}

/// `None` for a file of a folder that holds no kernels of its own.
fn read_file(
    candidate: &Candidate,
    reader: &Reader,
    mcpu: Option<&str>,
    of_object: OfObject,
) -> anyhow::Result<Option<Contents<Item>>> {
    let is_fragment = files::has_extension(&candidate.path, &["inc"]);
    if !candidate.named && (is_fragment || !candidate.is_worth_reading()) {
        return Ok(None);
    }
    let of_source = |model: &Model| {
        let metadata = Metadata::of_source(model);
        let doubt = metadata.doubt.filter(|_| model.blocks().iter().all(|block| !block.has_unread_text()));
        (inspect::of_source(model, metadata), doubt.map(|doubt| contents::describe_doubt(model, doubt)))
    };
    let input = reader.read(&candidate.path)?;
    let contents = contents::read(input, mcpu, of_source, |object| (of_object(object), None));
    Ok(Some(contents).filter(|contents| candidate.named || contents.absence.is_none()))
}
