//! One `.amd_kernel_code_t` block as it is written.

use std::ops::Range;

use amdhsa_schemas::Processor;

use super::statements::Item;
use super::{Context, Remark};
use crate::convert::v2::{HeaderFields, processor_by_isa};
use crate::diagnostic::quoted;
use crate::model::target::Target;
use amdhsa_syntax::cpp::integer;

pub(super) const HEADER_BEGIN: &str = ".amd_kernel_code_t";
pub(super) const HEADER_END: &str = ".end_amd_kernel_code_t";

pub(super) struct Header<'a> {
    /// The kernel's label as written, which may hold a macro parameter.
    pub name: &'a str,
    pub range: Range<usize>,
    pub is_conditional: bool,
    /// The processor that the descriptor is written for, which may be a guess.
    pub processor: &'static Processor,
    pub code: HeaderFields,
    /// At most one for each field: the last one wins.
    assignments: Vec<Assignment<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Assignment<'a> {
    field: &'static str,
    pub text: &'a str,
    pub offset: usize,
    /// Before it is cut to the field's width.
    pub value: Option<i64>,
}

impl Assignment<'_> {
    pub fn is_literal(&self) -> bool {
        literal(self.text).is_some()
    }
}

impl<'a> Header<'a> {
    /// `block` runs from the begin directive through the end directive.
    pub fn read(
        name: &'a str,
        block: &[Item<'a>],
        target: &Target,
        context: &Context<'_>,
        remarks: &mut Vec<Remark>,
    ) -> Self {
        let (begin, end) = (&block[0], &block[block.len() - 1]);
        let mut assignments: Vec<Assignment<'_>> = Vec::new();
        for statement in &block[1..block.len() - 1] {
            let offset = statement.range.start;
            let field = amdhsa_schemas::kernel_code_field(statement.word);
            let Some((field, text)) = field.zip(statement.operands.strip_prefix('=')) else {
                let message = format!("{} is dropped: it is not a field", quoted(statement.word));
                remarks.push(Remark { offset, message });
                continue;
            };
            let text = text.trim_start();
            let value = context.field_values.get(&offset).copied().unwrap_or_else(|| literal(text));
            assignments.retain(|earlier| earlier.field != field.name);
            assignments.push(Assignment { field: &field.name, text, offset, value });
        }
        let value = |name: &str| assignments.iter().find(|it| it.field == name)?.value;
        let processor = target.processor.or_else(|| stated_processor(&value)).unwrap_or_else(|| {
            let (name, family) = guess_processor(&value);
            let message = format!(
                "the processor is not known, so the descriptor is written for {family}; \
                 name another with `--mcpu`"
            );
            remarks.push(Remark { offset: begin.range.start, message });
            amdhsa_schemas::processor(name).expect("the table has both guesses")
        });
        // LLVM 16 takes either of these only together with `+wavefrontsize64`.
        let is_wave64 = value("wavefront_size") == Some(6) || value("enable_wavefront_size32") == Some(0);
        let wavefrontsize64 = if is_wave64 { Some(true) } else { target.wavefrontsize64 };
        let mut code = HeaderFields::defaults(&Target { processor: Some(processor), wavefrontsize64, ..*target });
        for assignment in &assignments {
            code.set(assignment.field, assignment.value);
        }
        let range = begin.range.start..end.range.start + HEADER_END.len();
        Self { name, range, is_conditional: begin.is_conditional, processor, code, assignments }
    }

    pub fn assignment(&self, field: &str) -> Option<Assignment<'a>> {
        self.assignments.iter().find(|assignment| assignment.field == field).copied()
    }

    pub fn first_field(&self) -> Option<usize> {
        self.assignments.first().map(|assignment| assignment.offset)
    }
}

pub(super) fn literal(text: &str) -> Option<i64> {
    match text.trim().strip_prefix('-') {
        Some(digits) => integer(digits).map(i64::wrapping_neg),
        None => integer(text.trim()),
    }
}

type FieldValue<'a> = &'a dyn Fn(&str) -> Option<i64>;

fn stated_processor(value: FieldValue<'_>) -> Option<&'static Processor> {
    let part = |name| u32::try_from(value(&format!("amd_machine_version_{name}"))?).ok();
    processor_by_isa([part("major")?, part("minor")?, part("stepping")?])
}

/// A processor, and those that encode a descriptor as it does.
fn guess_processor(value: FieldValue<'_>) -> (&'static str, &'static str) {
    let gfx10_only = ["enable_wavefront_size32", "enable_wgp_mode", "enable_mem_ordered"];
    if gfx10_only.iter().any(|name| value(name) == Some(1)) || value("wavefront_size") == Some(5) {
        ("gfx1010", "gfx10")
    } else {
        ("gfx900", "gfx803 to gfx908")
    }
}
