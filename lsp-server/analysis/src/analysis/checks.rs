//! Runs the rules, and keeps their findings apart by what would have to change to outdate them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Analysis;
use crate::diagnostic::{Finding, Report, Severity};
use crate::model::Changes;
use crate::rules::{self, Check};
use crate::{Host, Options, limits};

/// How many units are checked before their findings are counted against the limit.
const BATCH: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Unit {
    Reading,
    Binary,
    /// The checks of the file and of its blocks.
    File,
    Descriptor(usize),
    Kernel(usize),
    /// The code that has no descriptor.
    Functions,
    Links,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Findings {
    /// Only units that have findings.
    by_unit: BTreeMap<Unit, Arc<[Finding]>>,
    counts: [usize; 3],
    /// Some were not kept, so an edit cannot bring the rest up to date.
    is_saturated: bool,
    /// An edit has come while that was so.
    pub is_outdated: bool,
}

impl Findings {
    pub fn store(&mut self, unit: Unit, mut findings: Vec<Finding>, options: &Options) {
        for old in self.by_unit.remove(&unit).unwrap_or_default().iter() {
            self.counts[old.severity as usize] -= 1;
        }
        findings.retain(|finding| {
            let count = &mut self.counts[finding.severity as usize];
            let is_on = finding.rule.severity_under(options).is_some();
            let is_kept = is_on && *count < limits::FINDINGS;
            self.is_saturated |= is_on && !is_kept;
            *count += usize::from(is_kept);
            is_kept
        });
        if !findings.is_empty() {
            self.by_unit.insert(unit, findings.into());
        }
    }

    pub fn all(&self) -> impl Iterator<Item = (Unit, &Finding)> {
        self.by_unit.iter().flat_map(|(unit, findings)| findings.iter().map(|finding| (*unit, finding)))
    }
}

impl Analysis {
    pub(super) fn check_everything(&mut self, host: &dyn Host) {
        let descriptors = (0..self.descriptors().len()).map(Unit::Descriptor);
        let kernels = (0..self.links().entries.len()).map(Unit::Kernel);
        let units: Vec<_> = [Unit::Reading, Unit::File]
            .into_iter()
            .chain(descriptors)
            .chain(kernels)
            .chain([Unit::Functions, Unit::Links])
            .collect();
        for batch in units.chunks(BATCH) {
            let found = self
                .workers(host)
                .map(batch, |unit| if host.is_cancelled() { Vec::new() } else { self.run_rules(*unit) });
            batch
                .iter()
                .zip(found)
                .for_each(|(unit, findings)| self.findings.store(*unit, findings, self.model.options()));
        }
    }

    pub(super) fn check_again(&mut self, changes: &Changes) {
        let mut due = BTreeSet::from([Unit::Reading, Unit::Functions, Unit::Links]);
        due.extend(changes.has_symbols.then_some(Unit::File));
        due.extend(changes.descriptors.iter().copied().map(Unit::Descriptor));
        due.extend(changes.kernels.iter().copied().map(Unit::Kernel));
        let is_stale = |finding: &Finding| {
            // The fix for a value that LLVM rejects can be that of any symbol.
            (changes.has_symbols && finding.severity == Severity::Error)
                || finding.spans().any(|span| self.sources().is_replaced(span))
        };
        let stale =
            self.findings.by_unit.iter().filter(|(unit, all)| **unit != Unit::Reading && all.iter().any(is_stale));
        due.extend(stale.map(|(unit, _)| *unit));
        due.into_iter().for_each(|unit| self.check(unit));
        self.findings.is_outdated |= self.findings.is_saturated;
    }

    fn check(&mut self, unit: Unit) {
        let findings = self.run_rules(unit);
        self.findings.store(unit, findings, self.model.options());
    }

    fn run_rules(&self, unit: Unit) -> Vec<Finding> {
        if unit == Unit::Reading {
            return self.faults().map(rules::reading::finding).collect();
        }
        let mut report = Report::new(&rules::reading::limit_exceeded::RULE);
        let kernel = if let Unit::Kernel(index) = unit { self.kernel(index) } else { None };
        let descriptor = if let Unit::Descriptor(index) = unit { self.descriptors().get(index) } else { None };
        for rule in rules::all() {
            report.run(rule, |report| match (rule.check, unit, &kernel, descriptor) {
                (Check::File(check), Unit::File, ..) | (Check::Links(check), Unit::Links, ..) => check(self, report),
                (Check::Block(check), Unit::File, ..) => {
                    self.blocks()
                        .iter()
                        .filter(|block| block.format != amdhsa_schemas::Format::Pal)
                        .for_each(|block| check(self, block, report));
                }
                (Check::Kernel(check), _, Some(kernel), _) => check(kernel, report),
                (Check::Descriptor(check), _, _, Some(descriptor)) => check(self, descriptor, report),
                (Check::Code(check), _, _, Some(descriptor)) if !descriptor.condition.is_uncalled() => {
                    check(self, &descriptor.code, report);
                }
                (Check::Code(check), Unit::Functions, ..) => {
                    self.function_facts().for_each(|code| check(self, code, report));
                }
                _ => {}
            });
        }
        report.into_findings()
    }
}
