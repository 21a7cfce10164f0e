//! Binaries of every generation, from a bare note to a host program.
//!
//! A code object is disassembled, and that text is analysed like any other. So one set of rules serves sources and
//! binaries.

mod bundle;
mod code_object;
mod container;
mod cursor;
mod disassembly;
mod elf;
mod fault;
mod msgpack;
mod note;
mod place;
mod runtime2016;
mod sections;
mod stored;

use std::path::Path;

use rayon::prelude::*;

pub use code_object::{CodeObject, OpenedObject, Source};

use crate::rules::Rule;
use crate::{Analysis, Options, Severity, limits};
use container::Contents;
use fault::Fault;

/// Whether a file that starts with these bytes is for [`Binary::read`]. The first 64 suffice.
pub fn is_binary(bytes: &[u8]) -> bool {
    container::Format::of(bytes).is_some()
}

#[derive(Debug)]
pub struct Binary {
    contents: Contents,
}

/// A diagnostic with no line: its message names the code object, kernel, and key or instruction.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: String,
}

impl Binary {
    /// Never fails: what cannot be read is reported by [`Binary::check`].
    pub fn read(bytes: &[u8]) -> Binary {
        Binary { contents: container::read(bytes) }
    }

    /// Why there is nothing to check, if that is so.
    pub fn absence(&self) -> Option<&'static str> {
        let Contents { objects, faults, has_bitcode, has_damaged_host } = &self.contents;
        if !faults.is_empty() || self.code_objects().next().is_some() {
            None
        } else if *has_bitcode {
            Some("its AMDGPU code is LLVM bitcode, which has no metadata until it is compiled")
        } else if *has_damaged_host {
            Some("it is cut short, damaged or not a 64-bit ELF file, and no AMDGPU code can be found in it")
        } else if objects.is_empty() {
            Some("no AMDGPU code object or metadata is in this binary")
        } else {
            Some("its AMDGPU code has no metadata and no kernels")
        }
    }

    /// Those with metadata or kernels, in file order.
    pub fn code_objects(&self) -> impl Iterator<Item = CodeObject<'_>> {
        let objects = self.contents.objects.iter().filter(|stored| stored.has_kernels_or_notes());
        let is_alone = objects.clone().count() == 1;
        (1..).zip(objects).map(move |(number, stored)| CodeObject::new(stored, (!is_alone).then_some(number)))
    }

    /// Those with only functions, such as a library's.
    pub fn other_code_objects(&self) -> impl Iterator<Item = CodeObject<'_>> {
        let others = self.contents.objects.iter().filter(|stored| !stored.has_kernels_or_notes());
        others.map(|stored| CodeObject::new(stored, None))
    }

    /// A name for each code object.
    pub fn labels(&self) -> Vec<String> {
        self.code_objects().map(|object| object.label()).collect()
    }

    /// Runs every rule on every code object.
    pub fn check(&self, path: &Path, options: &Options) -> Vec<Problem> {
        let objects: Vec<_> = self.code_objects().collect();
        let mut problems = self.damage(options);
        // In batches, so that a file full of faults stops early and always at the same place.
        for batch in objects.chunks(64) {
            if problems.len() > limits::DIAGNOSTICS {
                break;
            }
            problems.par_extend(batch.par_iter().flat_map_iter(|object| object.check(path, options)));
        }
        if problems.len() > limits::DIAGNOSTICS {
            problems.sort_by_key(|problem| problem.severity);
            problems.truncate(limits::DIAGNOSTICS);
            let limit = format!("the limit of {} diagnostics is reached, so the rest is not shown", problems.len());
            problems.extend(Problem::of_fault("", &Fault::OverLimit(limit), options));
        }
        problems
    }

    /// What kept whole code objects from being found or read.
    pub fn damage(&self, options: &Options) -> Vec<Problem> {
        self.contents.faults.iter().filter_map(|(place, fault)| Problem::of_fault(place, fault, options)).collect()
    }

    /// One code object as a document for an editor, or the reason why it cannot be shown.
    pub fn view(&self, index: usize, path: &Path, options: &Options) -> Result<Analysis, String> {
        let mut faults = self.contents.faults.iter().map(|(place, fault)| fault.within(place));
        match self.code_objects().nth(index) {
            Some(object) => Ok(object.view(faults.collect(), path, options)),
            None => Err((faults.next().map(|fault| fault.to_string()))
                .or(self.absence().map(str::to_owned))
                .unwrap_or_else(|| format!("the file has no code object {}", index.saturating_add(1)))),
        }
    }
}

impl Problem {
    fn of_fault(place: &str, fault: &Fault, options: &Options) -> Option<Problem> {
        let rule = fault.rule();
        let severity = rule.severity_under(options)?;
        Some(Problem { rule, severity, message: fault.within(place).to_string() })
    }
}

#[cfg(test)]
mod tests;
