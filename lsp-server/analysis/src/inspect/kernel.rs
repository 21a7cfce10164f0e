//! One kernel of an inspection: its entry, and what the model knows beyond that.

use std::collections::VecDeque;

use amdhsa_schemas::Directive;
use rmpv::Value;
use rustc_hash::FxHashMap;

use crate::convert::document::{field, items};
use crate::demangle;
use crate::model::occupancy::Occupancy;
use crate::model::pal::Stage;
use crate::model::{Kernel, Registers};
use crate::{Model, limits};

#[derive(Debug)]
pub struct KernelReport {
    /// With the keys of V3 and later.
    pub(crate) entry: Value,
    pub demangled: Option<String>,
    pub(crate) facts: Facts,
}

#[derive(Debug, Default)]
pub(crate) struct Facts {
    pub registers: Registers,
    pub occupancy: Option<Occupancy>,
    /// As it is stored. Empty if there is none, or the processor is not known.
    pub descriptor: Vec<(&'static Directive, Option<u64>)>,
    pub instructions: Option<u32>,
}

impl KernelReport {
    fn new(entry: Value, facts: Facts) -> KernelReport {
        let demangled = field(&entry, ".name").and_then(Value::as_str).and_then(demangle);
        KernelReport { entry, demangled, facts }
    }

    /// A hardware stage of PAL, under the keys that a kernel has for the same figures.
    pub(super) fn of_stage(stage: Stage<'_>) -> KernelReport {
        let figures = [
            (".name", Some(stage.entry_point.unwrap_or(stage.name).into())),
            (".stage", Some(stage.name.into())),
            (".vgpr_count", stage.registers.vgprs.declared.map(Value::from)),
            (".agpr_count", stage.agprs.map(Value::from)),
            (".sgpr_count", stage.registers.sgprs.declared.map(Value::from)),
            (".group_segment_fixed_size", stage.lds_bytes.map(Value::from)),
            (".private_segment_fixed_size", stage.scratch_bytes.map(Value::from)),
            (".wavefront_size", stage.wavefront_size.map(Value::from)),
            (".reqd_workgroup_size", stage.workgroup_size.map(Value::from_iter)),
        ];
        let entry = Value::Map(figures.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect());
        KernelReport::new(entry, Facts { registers: stage.registers, occupancy: stage.occupancy, ..Facts::default() })
    }

    /// `?` if it is not known.
    pub fn name(&self) -> &str {
        field(&self.entry, ".name").and_then(Value::as_str).unwrap_or("?")
    }

    /// What to call it for people.
    pub fn title(&self) -> &str {
        self.demangled.as_deref().unwrap_or(self.name())
    }
}

impl Facts {
    fn of(kernel: &Kernel<'_>) -> Facts {
        Facts {
            registers: kernel.registers(),
            occupancy: kernel.occupancy(),
            descriptor: kernel.descriptor.map(|descriptor| descriptor.resolved.stored()).unwrap_or_default(),
            instructions: kernel.code().and_then(|code| code.instructions),
        }
    }
}

/// In order where names repeat.
pub(super) struct FactsByName<'a>(FxHashMap<&'a str, VecDeque<Facts>>);

impl<'a> FactsByName<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut by_name = FxHashMap::<_, VecDeque<_>>::default();
        for kernel in model.kernels().filter(|kernel| !kernel.is_v2() && !kernel.block.condition.is_uncalled()) {
            by_name.entry(kernel.name().unwrap_or_default()).or_default().push_back(Facts::of(&kernel));
        }
        Self(by_name)
    }

    pub fn reports(&mut self, document: &Value) -> Vec<KernelReport> {
        let report = |entry: &Value| {
            let name = field(entry, ".name").and_then(Value::as_str).unwrap_or_default();
            KernelReport::new(entry.clone(), self.0.get_mut(name).and_then(VecDeque::pop_front).unwrap_or_default())
        };
        let entries = items(document, "amdhsa.kernels").iter().filter(|entry| entry.is_map());
        entries.take(limits::DEFINITIONS).map(report).collect()
    }
}
