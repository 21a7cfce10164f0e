//! Writes a whole kernel for a signature: code, descriptor and metadata.

use std::fmt::Write;

use amdhsa_schemas::{Feature, Processor, Value, directive, hidden_block_sizes, value_kinds};

use super::entry::{self, ArgumentEntry, KernelEntry};
use super::signature::Signature;
use super::{descriptor, prologue};
use crate::model::descriptor::Settings;
use crate::model::kernarg::HiddenLayout;
use crate::model::target::Target;

/// What HIP's and OpenCL's launches usually stay within.
pub(super) const USUAL_WORKGROUP_SIZE: u64 = 256;
const FIRST_VGPRS: u64 = 4;

/// A kernel that loads its arguments and ends.
pub struct NewKernel<'a> {
    signature: &'a Signature,
    processor: &'static Processor,
    target: Target,
    /// The assembler that must accept it.
    llvm: u8,
    /// `Some` asks for the hidden arguments that describe the grid, and for these as well.
    hidden: Option<&'a [&'static Value]>,
}

impl<'a> NewKernel<'a> {
    pub fn new(signature: &'a Signature, target: Target, llvm: u8) -> Result<Self, String> {
        let processor = target.processor.ok_or("a new kernel needs a processor, such as gfx942")?;
        if let Some(absence) = processor.absence_from(llvm) {
            return Err(absence);
        }
        if target.default_wavefront_size().is_some_and(|lanes| !processor.runs_waves_of(lanes)) {
            return Err(format!("{} does not run waves of 64 lanes", processor.name));
        }
        Ok(NewKernel { signature, processor, target, llvm, hidden: None })
    }

    /// Adds the hidden arguments that describe the grid, and those of `kinds`.
    pub fn with_hidden(self, kinds: &'a [&'static Value]) -> Result<Self, String> {
        let version = self.code_object_version();
        let mut slots = Vec::new();
        for kind in kinds {
            match self.slot_of(kind).filter(|_| kind.since_llvm <= self.llvm) {
                None => return Err(format!("code object V{version} from LLVM {} has no `{}`", self.llvm, kind.name)),
                Some(slot) if slots.iter().any(|&(taken, name)| taken == slot && name != &kind.name) => {
                    return Err(format!(
                        "in code object V{version}, `{}` shares its slot with another kind",
                        kind.name
                    ));
                }
                Some(slot) => slots.push((slot, &kind.name)),
            }
        }
        Ok(NewKernel { hidden: Some(kinds), ..self })
    }

    /// The text of a file that holds only this kernel.
    pub fn file(&self) -> String {
        let (code, entry) = self.parts();
        let (target, version) = (self.target, self.code_object_version());
        let mut text = format!(".amdgcn_target \"{}\"\n", target.id().unwrap_or_default());
        if self.can_set_version() {
            _ = writeln!(text, ".amdhsa_code_object_version {version}");
        }
        format!("{text}\n{code}\n{}", entry::block(&entry, &target, entry::minor_version(version)))
    }

    /// The code object version that the kernel is written for.
    fn code_object_version(&self) -> u8 {
        match self.processor.has(Feature::Generic) {
            true => 6,
            false if self.can_set_version() => 5,
            false => 4,
        }
    }

    /// The code with its descriptor, and the metadata entry.
    pub(super) fn parts(&self) -> (String, KernelEntry) {
        let name = &self.signature.name;
        let (arguments, kernarg_size) = self.arguments();
        let mut written = self.entry_directives(kernarg_size);
        let at_entry = descriptor::settings(self.target, self.llvm, &written);
        let first_sgpr = at_entry.entry_sgprs().unwrap_or_default();
        let prologue = prologue::write(&self.signature.arguments, self.processor, first_sgpr);
        written.push(("next_free_vgpr", FIRST_VGPRS));
        written.push(("next_free_sgpr", prologue.next_free_sgpr));
        if self.processor.has(Feature::UnifiedVgprs) {
            written.push(("accum_offset", FIRST_VGPRS));
        }

        let mut code = format!(".text\n.globl {name}\n.p2align 8\n.type {name},@function\n{name}:\n");
        for entry in at_entry.entry_registers() {
            _ = writeln!(code, "  ; {:<7} {}", entry.register, entry.holds);
        }
        _ = write!(
            code,
            "{}\n  ; Write the kernel here. Raise the register counts in the descriptor and the metadata to match.\n\n  \
            s_endpgm\n.L{name}_end:\n.size {name}, .L{name}_end - {name}\n\n{}",
            prologue.text,
            descriptor::text(name, &written),
        );
        let settings = descriptor::settings(self.target, self.llvm, &written);
        (code, self.entry(&settings, arguments, kernarg_size))
    }

    fn entry(&self, settings: &Settings, arguments: Vec<ArgumentEntry>, size: u64) -> KernelEntry {
        let signature = self.signature;
        let required = signature.required_workgroup_size;
        let workgroup_size = (required.map(|size| size.iter().product()))
            .or(signature.max_workgroup_size)
            .unwrap_or(USUAL_WORKGROUP_SIZE);
        let hidden_alignment = self.hidden.map_or(1, |_| hidden_block_sizes().alignment);
        let alignment = signature.alignment.max(hidden_alignment);
        KernelEntry {
            required_workgroup_size: required,
            arguments,
            ..descriptor::entry(&signature.name, settings, (size, alignment), workgroup_size)
        }
    }

    /// The directives that decide what the registers hold at entry.
    fn entry_directives(&self, kernarg_size: u64) -> Vec<(&'static str, u64)> {
        let is_wave32 = self.target.default_wavefront_size() == Some(32);
        let mut written = vec![
            ("group_segment_fixed_size", 0),
            ("private_segment_fixed_size", 0),
            ("kernarg_size", kernarg_size),
            ("user_sgpr_kernarg_segment_ptr", 1),
        ];
        if is_wave32 && self.processor.has(Feature::UserSgprInitBug) {
            // With the work-group id, this makes the 16 SGPRs that the hardware needs.
            written.push(("user_sgpr_count", 15));
        }
        written.push(("system_sgpr_workgroup_id_x", 1));
        written.push(descriptor::workitem_ids(self.signature.required_workgroup_size.unwrap_or([1; 3])));
        if directive(".amdhsa_wavefront_size32").is_some_and(|it| it.is_available_on(self.processor)) {
            written.push(("wavefront_size32", is_wave32.into()));
        }
        if self.processor.has(Feature::WgpMode) {
            written.push(("workgroup_processor_mode", (self.target.cumode != Some(true)).into()));
        }
        // The assembler's default flushes 32-bit denormals, which compiled kernels keep.
        written.push(("float_denorm_mode_32", 3));
        written
    }

    /// All arguments, and the size of the segment that they take.
    fn arguments(&self) -> (Vec<ArgumentEntry>, u64) {
        let mut arguments = self.signature.arguments.clone();
        let Some(extra) = self.hidden else {
            return (arguments, self.signature.end().next_multiple_of(4));
        };
        let start = self.signature.end().next_multiple_of(hidden_block_sizes().alignment);
        let has_dynamic_lds = arguments.iter().any(|argument| argument.value_kind == "dynamic_shared_pointer");
        let is_implied = |kind: &Value| {
            describes_grid(kind)
                || (has_dynamic_lds && kind.name == "hidden_dynamic_lds_size" && kind.since_llvm <= self.llvm)
        };
        let mut hidden: Vec<ArgumentEntry> = (value_kinds().iter())
            .filter(|kind| is_implied(kind) || extra.iter().any(|it| it.name == kind.name))
            .filter_map(|kind| {
                Some(ArgumentEntry {
                    offset: start + self.slot_of(kind)?,
                    size: kind.size?,
                    value_kind: &kind.name,
                    ..ArgumentEntry::default()
                })
            })
            .collect();
        hidden.sort_by_key(|argument| argument.offset);
        arguments.extend(hidden);
        (arguments, start + self.hidden_layout().bytes() as u64)
    }

    fn slot_of(&self, kind: &Value) -> Option<u64> {
        self.hidden_layout().slot(kind)?.try_into().ok()
    }

    fn hidden_layout(&self) -> HiddenLayout {
        HiddenLayout::of_code_object(self.code_object_version())
    }

    fn can_set_version(&self) -> bool {
        amdhsa_schemas::top_level_directive(".amdhsa_code_object_version")
            .is_some_and(|directive| directive.since_llvm <= self.llvm)
    }
}

/// The compiler declares these whenever a kernel has hidden arguments. They come first in the block.
fn describes_grid(kind: &Value) -> bool {
    let last = amdhsa_schemas::value_kind("hidden_grid_dims").and_then(|last| last.slot_v5);
    kind.slot_v5.is_some() && kind.slot_v5 <= last
}
