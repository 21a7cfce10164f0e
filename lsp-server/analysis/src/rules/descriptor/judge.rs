//! The assembler's verdict on a descriptor's directives and values, which three rules report.
//!
//! With an unknown processor, the descriptor is judged on the one that suits it best. So it has a
//! fault only if every processor rejects it.

use amdhsa_schemas::{Directive, Processor, processors};

use super::{directive_range, missing_directive, unavailable_directive};
use crate::diagnostic::{Report, Severity};
use crate::model::descriptor::{Limit, Settings};
use crate::model::target::Target;
use crate::model::{Descriptor, Setting};
use crate::{Language, Model};

#[derive(Default)]
struct Faults {
    missing: Vec<&'static Directive>,
    unavailable: Vec<&'static Directive>,
    /// With no limit, the value is negative.
    out_of_range: Vec<(&'static Directive, Option<Limit>)>,
}

pub(super) fn check(model: &Model, descriptor: &Descriptor, report: &mut Report) {
    if model.language() == Language::CodeObject {
        return;
    }
    let llvm = model.options().llvm_version();
    let is_any_late = descriptor.settings.iter().any(|setting| setting.deferred);
    let on_the_spot = is_any_late.then(|| on_the_spot(descriptor, llvm));
    let is_seen = |setting: &Setting| !setting.deferred;
    let faults = least_faults(descriptor, on_the_spot.as_ref().unwrap_or(&descriptor.resolved), llvm, is_seen);
    if descriptor.end.is_some() {
        missing_directive::report(model, descriptor, &faults.missing, report);
    }
    for directive in &faults.unavailable {
        unavailable_directive::report(model, descriptor, directive, report);
    }
    let (severity, out_of_range) = match is_any_late && faults.count() == 0 && !needs_a_value_sooner(descriptor, llvm) {
        true => (Severity::Warning, least_faults(descriptor, &descriptor.resolved, llvm, |_| true).out_of_range),
        false => (Severity::Error, faults.out_of_range),
    };
    for (directive, limit) in out_of_range {
        directive_range::report(model, descriptor, directive, limit.as_ref(), severity, report);
    }
}

fn needs_a_value_sooner(descriptor: &Descriptor, llvm: u8) -> bool {
    descriptor.settings.iter().any(|setting| super::unresolved_value::is_too_late(descriptor, setting, llvm))
}

/// The settings as the assembler checks them, before later lines define their symbols.
fn on_the_spot(descriptor: &Descriptor, llvm: u8) -> Settings {
    let value = |setting: &Setting| setting.value.filter(|_| !setting.deferred)?.try_into().ok();
    let written = descriptor.settings.iter().filter_map(|setting| Some((setting.directive()?, value(setting))));
    let settings = Settings::new(descriptor.resolved.target, llvm, written);
    if descriptor.resolved.is_whole() { settings } else { settings.partial() }
}

/// `is_seen` picks the settings whose values count.
fn least_faults(descriptor: &Descriptor, settings: &Settings, llvm: u8, is_seen: fn(&Setting) -> bool) -> Faults {
    let target = settings.target;
    let negative = descriptor.settings.iter().filter(|it| it.value.is_some_and(i64::is_negative) && is_seen(it));
    let negative: Vec<&Directive> = negative.filter_map(Setting::directive).collect();
    let faults_on = |settings: &Settings, processor| Faults::of(settings, &negative, processor, llvm);
    if let Some(processor) = target.processor {
        return faults_on(settings, processor);
    }
    if target.later.is_some() {
        return Faults::on_any_processor(settings, &negative);
    }
    let is_known = |processor: &&Processor| processor.is_known_to(llvm);
    let mut candidates: Vec<_> = settings.possible_processors().filter(is_known).collect();
    if candidates.is_empty() {
        candidates.extend(processors().iter().filter(is_known));
    }
    // A build that names no processor may well set XNACK to suit.
    let xnack = target.xnack.or(settings.is_on("reserve_xnack_mask"));
    let mut least: Option<Faults> = None;
    // The newest come first, since their limits are the widest.
    for processor in candidates.into_iter().rev() {
        let settings = settings.on(Target { processor: Some(processor), xnack, ..target });
        let faults = faults_on(&settings, processor);
        if faults.count() == 0 {
            return faults;
        }
        least.take_if(|least| faults.count() < least.count());
        least.get_or_insert(faults);
    }
    least.unwrap_or_default()
}

impl Faults {
    fn of(settings: &Settings, negative: &[&Directive], processor: &Processor, llvm: u8) -> Faults {
        let mut faults = Faults::default();
        for (directive, value) in settings.written().filter(|(directive, _)| directive.since_llvm <= llvm) {
            if !directive.is_available_on(processor) {
                faults.unavailable.push(directive);
                continue;
            }
            match (value, settings.limit_of(directive)) {
                (Some(value), Some(limit)) if !limit.allows(value) => {
                    faults.out_of_range.push((directive, Some(limit)))
                }
                (None, limit) if negative.contains(&directive) => faults.out_of_range.push((directive, limit)),
                _ => {}
            }
        }
        if settings.is_whole() {
            let required = amdhsa_schemas::directives().iter().filter(|directive| directive.is_required());
            let needed = required.filter(|directive| directive.is_available_on(processor));
            faults.missing.extend(needed.filter(|directive| !settings.is_written(directive.short_name())));
        }
        faults
    }

    /// What is wrong even on a processor whose limits are unknown.
    fn on_any_processor(settings: &Settings, negative: &[&'static Directive]) -> Faults {
        let is_missing = |directive: &&Directive| {
            let is_needed = directive.is_required() && directive.processors == Default::default();
            is_needed && settings.is_whole() && !settings.is_written(directive.short_name())
        };
        Faults {
            missing: amdhsa_schemas::directives().iter().filter(is_missing).collect(),
            unavailable: Vec::new(),
            out_of_range: negative.iter().map(|directive| (*directive, None)).collect(),
        }
    }

    fn count(&self) -> usize {
        self.missing.len() + self.unavailable.len() + self.out_of_range.len()
    }
}
