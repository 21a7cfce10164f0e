//! Stores through an argument that the metadata says is only read.

use rustc_hash::FxHashSet;

use super::loads::is_layout_sound;
use super::shifted::argument_at;
use crate::diagnostic::{Report, Severity};
use crate::edit::{self, Editor, NewValue};
use crate::model::code_facts::{Address, Segment};
use crate::model::{Argument, Kernel};
use crate::rules::{Check, Example, Rule};
use crate::yaml::Entry;

pub(super) const RULE: Rule = Rule {
    name: "store-to-const-arg",
    severity: Severity::Warning,
    check: Check::Kernel(check),
    explanation: "The code writes through a pointer whose argument has `.is_const: true`, or `read_only` for `.access` or \
        `.actual_access`. The runtime then does not mark the buffer as written, and under OpenCL may leave out the \
        barrier before the next kernel, which can see stale data. The assembler does not notice.",
    example: Example {
        replaces: "  s_endpgm\n…\n.address_space: global",
        bad: "  s_waitcnt lgkmcnt(0)\n  global_store_dword v0, v0, s[4:5]\n  s_endpgm\n…\n.address_space: global, .is_const: true",
        good: "  s_waitcnt lgkmcnt(0)\n  global_store_dword v0, v0, s[4:5]\n  s_endpgm\n…\n.address_space: global, .is_const: false",
    },
};

fn check(kernel: &Kernel<'_>, report: &mut Report) {
    let mut seen = FxHashSet::default();
    for address in kernel.code().iter().flat_map(|code| &code.addresses).filter(|address| address.is_store) {
        let Some(argument) = pointer_of(kernel, address).filter(|argument| seen.insert(argument.index)) else {
            continue;
        };
        let claims = claims(argument);
        let Some((first, _)) = claims.first().filter(|_| is_layout_sound(kernel)) else { continue };
        let written = kernel.model.sources().text(first.value.span());
        let message =
            format!("this writes through {}, which has `{}: {written}`", argument.description(), first.name());
        let finding = report.at(address.span, message);
        for (entry, _) in &claims {
            finding.label(entry.value.span(), "this says that it is only read");
        }
        let edits = claims.into_iter().map(|(entry, value)| Editor::new(kernel.model).replace(entry.value, value));
        if !kernel.is_v2() {
            finding.fix(format!("Say that {} is written", argument.description()), edit::all(edits));
        }
    }
}

/// The high half tells, since an offset is added to the low one.
fn pointer_of<'a>(kernel: &'a Kernel<'_>, address: &Address) -> Option<&'a Argument<'a>> {
    let high = Some(i128::from(address.high.offset)).filter(|_| address.high.segment == Segment::Kernarg)?;
    argument_at(kernel, high).filter(|it| it.is_pointer() && it.offset.is_some_and(|offset| offset.value + 4 == high))
}

/// Each key that says that the argument is only read, with the value that would be true.
fn claims<'a>(argument: &Argument<'a>) -> Vec<(Entry<'a>, NewValue)> {
    let constant = argument.entry(".is_const").filter(|entry| entry.value.boolean() == Some(true));
    let accesses = [".access", ".actual_access"].into_iter().filter_map(|key| argument.text(key));
    let accesses =
        accesses.filter(|access| access.value == "read_only").map(|access| (access.entry, "read_write".into()));
    constant.map(|entry| (entry, false.into())).into_iter().chain(accesses).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{check_fix, check_sample};

    const READ_ONLY: (&str, &str) = ("space: global", "space: global, .actual_access: read_only");
    const STORE: &str = "buffer_store_dword v0, v0, s[4:7], 0 offen";

    fn code(between: &str) -> String {
        format!("s_waitcnt lgkmcnt(0)\n  {between}\n  {STORE}\n  buffer_store_dword v0, off, s[4:7], 0\n  s_endpgm")
    }

    #[test]
    fn each_argument_is_reported_once_with_its_key() {
        let code = code("s_add_u32 s4, s4, s6\n  s_addc_u32 s5, s5, 0\n  s_and_b32 s5, s5, 0xffff");
        let stores = ("s_endpgm", code.as_str());
        check_sample(&[stores, READ_ONLY], &[(&RULE, STORE, "`data`, which has `.actual_access: read_only`")]);
        check_fix(&RULE, &[stores, READ_ONLY], 0, false, &[stores, READ_ONLY, ("read_only", "read_write")]);
        check_sample(&[stores], &[]);
    }

    #[test]
    fn a_pointer_that_may_be_another_is_not_reported() {
        for between in ["s_cmp_eq_u32 s2, 0\n  s_cselect_b32 s5, s5, s6", ".if OTHER\n  s_mov_b32 s5, 0\n.endif"] {
            check_sample(&[("s_endpgm", &code(between)), READ_ONLY], &[]);
        }
    }
}
