//! Writes the `.amdhsa_kernel` block that assembles to the settings of an `.amd_kernel_code_t`.

use amdhsa_schemas::{DefaultValue, Directive, Feature, KernelCodeField, Processor};
use amdhsa_schemas::{directives, kernel_code_fields};

use super::Remark;
use super::comments::Line;
use super::header::Header;
use crate::convert::v2::HeaderFields;

const VGPR_BLOCKS: &str = "granulated_workitem_vgpr_count";
const SGPR_BLOCKS: &str = "granulated_wavefront_sgpr_count";

/// The directives inside the block, unindented.
pub(super) fn directive_lines(header: &Header<'_>, remarks: &mut Vec<Remark>) -> Vec<Line> {
    let mut writer = Writer { header, code: &header.code, processor: header.processor, remarks };
    writer.remark_on_lost_fields();
    directives()
        .iter()
        .filter(|directive| directive.is_available_on(header.processor))
        .filter_map(|directive| {
            let (value, source) = writer.value(directive)?;
            Some(Line::new(format!("{} {value}", directive.name), source))
        })
        .collect()
}

struct Writer<'a> {
    header: &'a Header<'a>,
    code: &'a HeaderFields,
    processor: &'static Processor,
    remarks: &'a mut Vec<Remark>,
}

/// An expression, and the offset of the assignment that it comes from.
type Setting = (String, Option<usize>);

impl Writer<'_> {
    /// `None` where the directive's default will do.
    fn value(&mut self, directive: &Directive) -> Option<Setting> {
        match directive.short_name() {
            "next_free_vgpr" => return Some(self.next_free_vgpr()),
            "next_free_sgpr" => return Some(self.next_free_sgpr()),
            "accum_offset" => return Some(self.accum_offset()),
            "user_sgpr_count" if self.user_sgpr_count_is_too_low() => return None,
            _ => {}
        }
        let bits = directive.field_on(Some(self.processor))?;
        let (field, shift) = source_field(directive, self.processor)?;
        let value = self.code.get(&field.name).map(|value| value >> shift & bits.max());
        let is_default = value == Some(0) && directive.default == DefaultValue::Zero;
        let Some(written) = self.header.assignment(&field.name) else {
            return (!is_default).then(|| (value.unwrap_or(0).to_string(), None));
        };
        let is_part = field.field.width > bits.width && directive.v2_field.is_none();
        let fits = |written: i64| u64::try_from(written).is_ok_and(|written| written <= bits.max());
        let expression = match value {
            _ if !is_part && written.value.is_none_or(fits) => written.text.to_owned(),
            // Seven lines that turn no exception on would only be noise.
            Some(0) if written.is_literal() && is_default && bits.width == 1 => return None,
            Some(value) if written.is_literal() => value.to_string(),
            _ if shift == 0 => format!("({}) & {}", written.text, bits.max()),
            _ => format!("(({}) >> {shift}) & {}", written.text, bits.max()),
        };
        Some((expression, Some(written.offset)))
    }

    /// The hardware followed the granulated count, so that is what must come out the same.
    fn next_free_vgpr(&mut self) -> Setting {
        let block = self.code.vgpr_block(Some(self.processor));
        let blocks = self.code.get(VGPR_BLOCKS);
        if let Some(stated) = self.header.assignment("workitem_vgpr_count")
            && let Some((count, blocks)) = self.code.get("workitem_vgpr_count").zip(blocks)
        {
            if count.max(1).div_ceil(block) == blocks + 1 {
                return (stated.text.to_owned(), Some(stated.offset));
            }
            if count > (blocks + 1) * block {
                let allocated = (blocks + 1) * block;
                self.remark(
                    "workitem_vgpr_count",
                    format!(
                        "`workitem_vgpr_count` is {count}, but `{VGPR_BLOCKS}` allocates only \
                         {allocated} VGPRs; the allocation is kept"
                    ),
                );
            }
        }
        let written = self.header.assignment(VGPR_BLOCKS);
        let expression = match written.filter(|written| !written.is_literal()) {
            Some(written) => format!("(({}) + 1) * {block}", written.text),
            None => ((blocks.unwrap_or(0) + 1) * block).to_string(),
        };
        (expression, written.map(|written| written.offset))
    }

    /// V2 counted the reserved SGPRs in; `.amdhsa_next_free_sgpr` does not. With VCC and flat
    /// scratch reserved, as they are by default, their number does not depend on XNACK.
    fn next_free_sgpr(&mut self) -> Setting {
        let stated = self.header.assignment("wavefront_sgpr_count");
        let written = self.header.assignment(SGPR_BLOCKS);
        let source = stated.or(written).map(|written| written.offset);
        let addressable = u64::from(self.processor.hardware.addressable_sgprs);
        if self.processor.major() >= 10 {
            let count = self.code.sgpr_count().unwrap_or(addressable).min(addressable);
            return (count.to_string(), source);
        }
        let reserved = u64::from(self.processor.reserved_sgprs(true, true, false));
        let has_init_bug = self.processor.has(Feature::SgprInitBug);
        // Only there does LLVM count the reserved SGPRs against the limit.
        let most = addressable - if self.processor.major() < 8 || has_init_bug { reserved } else { 0 };
        let Some(blocks) = self.code.get(SGPR_BLOCKS) else {
            let total = format!("(({}) + 1) * 8", written.map_or("0", |written| written.text));
            // A true comparison is -1, so this stops at the last addressable SGPR.
            let excess = format!("({total} - {})", most + reserved);
            return (format!("{total} - {reserved} - ({excess} & ({excess} > 0))"), source);
        };
        let count = self
            .code
            .get("wavefront_sgpr_count")
            .filter(|count| count.div_ceil(8) == blocks + 1 && (reserved..=most + reserved).contains(count));
        let next_free = (count.unwrap_or((blocks + 1) * 8) - reserved).min(most);
        let encoded = if has_init_bug { 11 } else { (next_free + reserved).div_ceil(8) - 1 };
        if encoded != blocks {
            let name = &self.processor.name;
            self.remark(
                SGPR_BLOCKS,
                format!("`{SGPR_BLOCKS} = {blocks}` becomes {encoded}, the nearest that V5 allows on {name}"),
            );
        }
        match stated.filter(|stated| count.is_some() && !stated.is_literal()) {
            Some(stated) => (format!("({}) - {reserved}", stated.text), source),
            None => (next_free.to_string(), source),
        }
    }

    fn accum_offset(&mut self) -> Setting {
        let count = self.code.vgpr_count(Some(self.processor)).unwrap_or(4);
        let offset = count.next_multiple_of(4).min(256);
        let message = format!(
            "V2 does not say where the AGPRs start; `.amdhsa_accum_offset {offset}` puts them \
             after all the VGPRs"
        );
        self.remark(VGPR_BLOCKS, message);
        (offset.to_string(), None)
    }

    fn user_sgpr_count_is_too_low(&mut self) -> bool {
        let enabled = |directive: &Directive| {
            let value = self.code.get(directive.v2_field.as_ref()?)?;
            directive.is_available_on(self.processor).then(|| value * u64::from(directive.user_sgprs))
        };
        let implied: u64 = directives().iter().filter_map(enabled).sum();
        let Some(count) = self.code.get("user_sgpr_count").filter(|&count| count < implied) else {
            return false;
        };
        let message = format!(
            "`user_sgpr_count = {count}` becomes {implied}, the number of user SGPRs that are \
             enabled; the work-group ids move up with it"
        );
        self.remark("user_sgpr_count", message);
        true
    }

    fn remark_on_lost_fields(&mut self) {
        for field in kernel_code_fields() {
            let Some(written) = self.header.assignment(&field.name) else { continue };
            if written.value == Some(field.default_on(Some(self.processor))) {
                continue;
            }
            let is_unavailable = field.directive(None).is_some() && field.directive(Some(self.processor)).is_none();
            let unavailable = format!("{} has no such setting", self.processor.name);
            if let Some(why) = field.lost.as_ref().or(is_unavailable.then_some(&unavailable)) {
                let setting = crate::diagnostic::quoted(&format!("{} = {}", field.name, written.text));
                self.remark(&field.name, format!("{setting} is dropped: {why}"));
            }
        }
    }

    fn remark(&mut self, field: &str, message: String) {
        let written = self.header.assignment(field);
        let offset = written.map_or(self.header.range.start, |written| written.offset);
        self.remarks.push(Remark { offset, message });
    }
}

/// The V2 field that holds a directive's bits, and how far up in it they start.
fn source_field(directive: &Directive, processor: &Processor) -> Option<(&'static KernelCodeField, u8)> {
    if let Some(name) = &directive.v2_field {
        return Some((amdhsa_schemas::kernel_code_field(name)?, 0));
    }
    // Both layouts keep COMPUTE_PGM_RSRC1 and 2 at bytes 48 and 52, where V2 has wider fields.
    let bits = directive.field_on(Some(processor)).filter(|bits| [48, 52].contains(&bits.byte))?;
    kernel_code_fields().iter().find_map(|field| {
        let shift = bits.shift.checked_sub(field.field.shift)?;
        let is_part = field.field.byte == bits.byte && shift + bits.width <= field.field.width;
        (is_part && field.field.width > bits.width).then_some((field, shift))
    })
}
