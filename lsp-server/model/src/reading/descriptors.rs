//! Works out the settings of descriptors on the target, and follows their code.

use std::ops::Range;

use amdhsa_syntax::text::{FileId, Sources};

use crate::CodeFacts;
use crate::Host;
use crate::expand::Assembly;
use crate::parallel::Workers;

/// Steps for following the code of all kernels together, to which a large file adds.
const SHARED_BUDGET: usize = 10_000_000;
/// The least and the most that one kernel gets.
const KERNEL_BUDGET: (usize, usize) = (500, 5_000_000);

pub(super) fn resolve(
    assembly: &mut Assembly,
    indices: Range<usize>,
    sources: &Sources,
    workers: Workers,
    host: &dyn Host,
) {
    let main = sources.mapped(FileId::MAIN, Default::default());
    let mut descriptors = std::mem::take(&mut assembly.descriptors);
    let budget =
        ((SHARED_BUDGET + main.text.len() / 4) / descriptors.len().max(1)).clamp(KERNEL_BUDGET.0, KERNEL_BUDGET.1);
    workers.for_each(descriptors.get_mut(indices).unwrap_or_default(), |descriptor| {
        descriptor.resolve(assembly.symbols.target, assembly.symbols.llvm);
        if !host.is_cancelled() {
            descriptor.code = CodeFacts::of(descriptor, assembly, &main, budget);
        }
    });
    assembly.descriptors = descriptors;
}
