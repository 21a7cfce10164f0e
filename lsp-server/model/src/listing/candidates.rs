//! Which processors and wave sizes a routine's instructions may be meant for.

use std::sync::LazyLock;

use amdhsa_isa::Candidates;
use amdhsa_schemas::{Directive, NEWEST_LLVM, Processor, directives, processors};

use crate::Descriptor;
use crate::target::Target;

/// Those that the flags, the file's target and the descriptors' wave size leave. A line that all of them reject is an error.
pub(super) fn allowed(target: Target, descriptors: &[&Descriptor]) -> Candidates {
    let described = |descriptor: &&Descriptor| match descriptor.setting("wavefront_size32") {
        Some(setting) => setting.value.map(|is_32| if is_32 == 0 { 64 } else { 32 }),
        None => target.processor.and(descriptor.resolved.wavefront_size()),
    };
    let agreed = descriptors.iter().map(described).reduce(|one, other| one.filter(|_| one == other)).flatten();
    Candidates::of(target.processor, target.wavefrontsize64.map(|is_64| if is_64 { 64 } else { 32 }).or(agreed))
}

/// Those of `allowed` that also take one of the descriptors, unless none does.
pub(super) fn likely(allowed: Candidates, descriptors: &[&Descriptor]) -> Candidates {
    let described = descriptors.iter().fold(Candidates::NONE, |all, descriptor| all | taking(descriptor));
    if allowed.intersects(described) { allowed & described } else { allowed }
}

fn taking(descriptor: &Descriptor) -> Candidates {
    static HAVING: LazyLock<Vec<Candidates>> = LazyLock::new(|| directives().iter().map(having).collect());
    if descriptor.resolved.target.processor.is_some() {
        return Candidates::ALL;
    }
    let written = descriptor.settings.iter().filter_map(|setting| setting.directive());
    let is_missing = |directive: &&Directive| written.clone().all(|it| it.index != directive.index);
    let missing = directives().iter().filter(|it| it.is_required() && descriptor.is_understood()).filter(is_missing);
    let needing = missing.map(|directive| HAVING[directive.index]).filter(|those| *those != Candidates::ALL);
    let taking = written.clone().fold(Candidates::ALL, |all, directive| all & HAVING[directive.index]);
    needing.fold(taking, |all, those| all - those)
}

fn having(directive: &Directive) -> Candidates {
    let has = |processor: &&Processor| processor.is_known_to(NEWEST_LLVM) && directive.is_available_on(processor);
    processors().iter().filter(has).fold(Candidates::NONE, |all, it| all | Candidates::of(Some(it), None))
}
