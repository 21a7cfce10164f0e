//! Operands and modifiers that spell a number with names, such as `vmcnt(0)`, `hwreg(HW_REG_MODE)` or `row_shl:1`.
//!
//! Each is read to the number that LLVM 22's `AMDGPUAsmParser` gives it, and printed as its disassembler would.

mod counters;
mod formats;
mod graphics;
mod hardware;
mod lanes;
pub mod policy;
mod reader;
#[cfg(test)]
mod tests;

use amdhsa_schemas::instructions::{Candidate, Candidates, Modifier, Opcode, Role};
use amdhsa_schemas::operands::{Wait, operand_names};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::Scope;

use self::reader::{Reader, available, each, name_at};
use crate::fault::{FaultKind, Verdict};
use crate::trial::{self, Outcome};

/// The modifier that starts with this word, if it is one of those that [`read`] reads. The `offset:` of
/// `ds_swizzle_b32` is one too, but only its mnemonic tells.
#[inline]
pub fn modifier_of(word: &str) -> Option<Modifier> {
    Some(match word {
        "mul" | "div" => Modifier::Omod,
        "format" | "dfmt" | "nfmt" => Modifier::Format,
        "dim" => Modifier::Dim,
        "dpp8" => Modifier::Dpp8,
        lanes::QUAD_PERM => Modifier::DppControl,
        _ if policy::begins_with(word) => Modifier::CachePolicy,
        _ if word.starts_with("row_") || word.starts_with("wave_") => {
            return operand_names().dpp_controls.iter().find(|row| row.name == word).map(|_| Modifier::DppControl);
        }
        _ => return CHOICES.into_iter().find(|modifier| modifier.name() == word),
    })
}

/// The modifiers whose value is one of a list of names.
const CHOICES: [Modifier; 10] = {
    use Modifier::*;
    [
        DstSel,
        DstUnused,
        Src0Sel,
        Src1Sel,
        MatrixAFmt,
        MatrixBFmt,
        MatrixAScale,
        MatrixBScale,
        MatrixAScaleFmt,
        MatrixBScaleFmt,
    ]
};

fn choices(modifier: Modifier) -> &'static [String] {
    let names = operand_names();
    match modifier {
        Modifier::DstSel | Modifier::Src0Sel | Modifier::Src1Sel => &names.sdwa_selectors,
        Modifier::DstUnused => &names.sdwa_unused,
        Modifier::MatrixAFmt | Modifier::MatrixBFmt => &names.matrix_formats,
        Modifier::MatrixAScale | Modifier::MatrixBScale => &names.matrix_scales,
        Modifier::MatrixAScaleFmt | Modifier::MatrixBScaleFmt => &names.matrix_scale_formats,
        _ => &[],
    }
}

/// Reads the operand or modifier that starts at the cursor, keyword and all, and drops the candidates that reject it.
///
/// The value is for the likeliest candidate that is left. There is none if it is unknown, or if no candidate is left,
/// and only in that last case does the cursor stay where it was.
pub fn read(
    role: Role,
    cursor: &mut Cursor<'_>,
    scope: &dyn Scope,
    mnemonic: &str,
    verdict: &mut Verdict,
) -> Option<i64> {
    let start = *cursor;
    let kind = if role.modifier().is_some() { FaultKind::Modifier } else { FaultKind::Operand };
    let (value, end, unset) = trial::run(verdict, |trial| {
        let mut reader = Reader { cursor: start, scope, trial, kind, met_unknown: false, unset: None };
        let value = read_role(role, &mut reader, mnemonic)?;
        Ok((Some(value).filter(|_| !reader.met_unknown), reader.cursor.at, reader.unset))
    })?;
    cursor.at = end;
    if let Some(fault) = unset {
        verdict.warn(Candidates::ALL, |_| *fault);
    }
    value
}

fn read_role(role: Role, reader: &mut Reader<'_>, mnemonic: &str) -> Outcome<i64> {
    match role {
        Role::Waitcnt => counters::read_waitcnt(reader),
        Role::Depctr => counters::read_depctr(reader),
        Role::DelayAlu => counters::read_delay(reader),
        Role::Hwreg => hardware::read_hwreg(reader),
        Role::SendMsg => hardware::read_sendmsg(reader),
        Role::GprIdx => hardware::read_index_mode(reader),
        Role::Version => hardware::read_version(reader),
        Role::ExportTarget => graphics::read_export_target(reader),
        Role::InterpSlot => reader.one_of(each(&operand_names().interpolation_slots)),
        Role::InterpAttr => graphics::read_attribute(reader),
        Role::Modifier(Modifier::CachePolicy) => policy::read(reader, mnemonic.starts_with("s_")),
        Role::Modifier(Modifier::DppControl) => lanes::read_dpp_control(reader),
        Role::Modifier(modifier) => {
            let keyword = reader.word();
            reader.expect(b':')?;
            match modifier {
                Modifier::Swizzle => lanes::read_swizzle(reader),
                Modifier::Dpp8 => reader.lanes(8, 3),
                Modifier::Format => formats::read(reader, &keyword),
                Modifier::Dim => graphics::read_dimension(reader),
                Modifier::Omod => graphics::read_output_scale(reader, &keyword),
                _ => reader.choice(choices(modifier)),
            }
        }
        _ => Ok(reader.number()?.value.unwrap_or(0)),
    }
}

/// The text of an operand or modifier, keyword and all. It is empty for a modifier that is left out at this value, and
/// there is none for a value that has no spelling or a role that is not read here.
pub fn print(role: Role, value: i64, opcode: Opcode, candidate: Candidate) -> Option<String> {
    let names = operand_names();
    Some(match role {
        Role::Waitcnt => counters::print_waitcnt(value, candidate)?,
        Role::Depctr => counters::print_depctr(value, candidate),
        Role::DelayAlu => counters::print_delay(value)?,
        Role::Hwreg => hardware::print_hwreg(value, candidate),
        Role::SendMsg => hardware::print_sendmsg(value, candidate),
        Role::GprIdx => hardware::print_index_mode(value),
        Role::Version => hardware::print_version(value),
        Role::ExportTarget => lanes::print_numbered(&names.export_targets, value, candidate, "")?,
        Role::InterpSlot => name_at(&names.interpolation_slots, value)?.to_owned(),
        Role::InterpAttr => graphics::print_attribute(value),
        Role::Modifier(Modifier::CachePolicy) => policy::print(value, opcode, candidate),
        Role::Modifier(Modifier::DppControl) => lanes::print_dpp_control(value, candidate)?,
        Role::Modifier(Modifier::Swizzle) => lanes::print_swizzle(value, candidate),
        Role::Modifier(Modifier::Dpp8) => format!("dpp8:[{}]", lanes::print_lanes(value, 8, 3)),
        Role::Modifier(Modifier::Format) => formats::print(value, candidate),
        Role::Modifier(Modifier::Dim) => {
            format!("dim:{}{}", graphics::DIMENSION_PREFIX, names.dimensions.get(usize::try_from(value).ok()?)?.name)
        }
        Role::Modifier(Modifier::Omod) => {
            (*["", "mul:2", "mul:4", "div:2"].get(usize::try_from(value).ok()?)?).to_owned()
        }
        Role::Modifier(modifier) => match name_at(choices(modifier), value)? {
            name if value == 0 && name.starts_with("MATRIX_") => String::new(),
            name => format!("{}:{name}", modifier.name()),
        },
        _ => return None,
    })
}

/// What an operand or modifier may start with on any of these candidates. A keyword that takes a value ends with its
/// `:` or `(`. There are none for a role that is not read here.
pub fn keywords(role: Role, mnemonic: &str, candidates: Candidates) -> Vec<String> {
    let names = operand_names();
    let with = |mark: &str, words: &mut dyn Iterator<Item = &str>| words.map(|word| format!("{word}{mark}")).collect();
    let mut keywords: Vec<String> = match role {
        Role::Waitcnt => {
            let fields = Wait::named("s_waitcnt", candidates.preferred()).into_iter().flat_map(|wait| &wait.fields);
            with("(", &mut fields.map(|field| field.counter.name()))
        }
        Role::Depctr => with("(", &mut available(&names.dependency_counters, candidates)),
        Role::DelayAlu => with("(", &mut counters::delay_fields().iter().map(|field| field.name)),
        Role::Hwreg => vec!["hwreg(".into()],
        Role::SendMsg => vec!["sendmsg(".into()],
        Role::GprIdx => vec!["gpr_idx(".into()],
        Role::Version => {
            with("", &mut available(&names.versions, candidates).chain(available(&names.version_flags, candidates)))
        }
        Role::ExportTarget => graphics::export_targets(candidates),
        Role::InterpSlot => names.interpolation_slots.clone(),
        Role::InterpAttr => (0..4).map(graphics::print_attribute).collect(),
        Role::Modifier(Modifier::CachePolicy) => {
            with("", &mut policy::keywords(candidates, mnemonic.starts_with("s_")).into_iter())
        }
        Role::Modifier(Modifier::DppControl) => {
            let rows = names.dpp_controls.iter().filter(|row| row.on.intersects(candidates));
            let others = rows.map(|row| format!("{}{}", row.name, if row.numbers.is_some() { ":" } else { "" }));
            [format!("{}:", lanes::QUAD_PERM)].into_iter().chain(others).collect()
        }
        Role::Modifier(Modifier::Swizzle) => vec!["offset:swizzle(".into()],
        Role::Modifier(Modifier::Omod) => vec!["mul:2".into(), "mul:4".into(), "div:2".into()],
        Role::Modifier(modifier) if modifier_of(modifier.name()).is_some() => vec![format!("{}:", modifier.name())],
        _ => Vec::new(),
    };
    keywords.dedup();
    keywords
}

/// The names that may follow a keyword, such as `th`, `hwreg` or `instid0`, on any of these candidates.
pub fn values(keyword: &str, candidates: Candidates) -> Vec<String> {
    let names = operand_names();
    let owned = |words: &mut dyn Iterator<Item = &str>| words.map(str::to_owned).collect();
    match keyword {
        "hwreg" => owned(&mut available(&names.hardware_registers, candidates)),
        "sendmsg" => {
            let lists = [&names.messages, &names.stream_operations, &names.system_operations];
            owned(&mut lists.into_iter().flat_map(|list| available(list, candidates)))
        }
        "gpr_idx" => names.index_modes.clone(),
        "swizzle" => owned(&mut lanes::SWIZZLE_MODES.into_iter()),
        "format" => formats::format_names(candidates),
        "dim" => names.dimensions.iter().map(|it| format!("{}{}", graphics::DIMENSION_PREFIX, it.name)).collect(),
        "th" => owned(&mut available(&names.temporal_hints, candidates)),
        "scope" => names.scopes.clone(),
        _ => match counters::delay_fields().into_iter().find(|field| field.name == keyword) {
            Some(field) => field.values.to_vec(),
            None => modifier_of(keyword).map_or(&[][..], choices).to_vec(),
        },
    }
}
