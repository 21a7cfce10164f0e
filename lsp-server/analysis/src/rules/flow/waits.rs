//! The labels and fixes of a missing wait.

use amdhsa_schemas::operands::Counter;

use super::place;
use crate::Model;
use crate::diagnostic::Finding;
use crate::edit::{Edit, in_radix_of, is_plain_number};
use crate::model::code_facts::{MissingWait, ShortWait};

/// One for each place and counter.
pub(super) fn distinct<'a>(model: &Model, all: &'a [MissingWait]) -> Vec<&'a MissingWait> {
    place::worst_at_each(model, all, |it| ([it.load, it.span], it.counter.name()), |one, other| one.count < other.count)
}

/// The wait that suffices, as a message names it.
pub(super) fn needed(missing: &MissingWait) -> String {
    format!("`{}`", statements(missing).join("` and `"))
}

/// Labels the wait that falls short, and offers to tighten it or to add another.
pub(super) fn mend(model: &Model, missing: &MissingWait, finding: &mut Finding) {
    let name = missing.counter.name();
    if let Some(short) = &missing.short_wait {
        let label = match short.count {
            Some(count) if missing.is_scalar => format!("scalar loads finish in any order, so {count} is not enough"),
            Some(count) => format!("this leaves {count} on `{name}`, and would have to leave {}", short.needed),
            None => format!("this does not wait for `{name}`"),
        };
        finding.label(short.span, label);
    }
    let tighten = |finding: &mut Finding, is_near: bool| {
        if let Some(short) = missing.short_wait.filter(|short| short.is_near == is_near) {
            let title = format!("Make the wait above leave {} on `{name}`", short.needed);
            finding.fix(title, tightening(model, &short, name));
        }
    };
    tighten(finding, true);
    place::offer_insertion(model, missing.gap, &statements(missing), finding);
    tighten(finding, false);
}

fn statements(missing: &MissingWait) -> Vec<String> {
    let counts =
        [(missing.counter, missing.count)].into_iter().chain(missing.second_counter.map(|counter| (counter, 0)));
    if matches!(missing.counter, Counter::Vmcnt | Counter::Lgkmcnt) {
        let operands: String = counts.map(|(counter, count)| format!(" {}({count})", counter.name())).collect();
        return vec![format!("s_waitcnt{operands}")];
    }
    counts.map(|(counter, count)| format!("s_wait_{} {count}", counter.name())).collect()
}

/// A count that symbols work out is left alone, since it may be right where the line is met again.
fn tightening(model: &Model, short: &ShortWait, name: &str) -> Option<Edit> {
    let (immediate, at) = (short.tightened?, short.operand);
    if at.substituted {
        return None;
    }
    let text = model.sources().text(at);
    if is_plain_number(text) {
        return Some(Edit::replace(at, in_radix_of(text, immediate)));
    }
    let Some((before, rest)) = text.split_once(&format!("{name}(")) else {
        let has_other_counters = text.contains("cnt(") && !text.contains(name);
        return has_other_counters.then(|| Edit::replace(at.end_point(), format!(" {name}({})", short.needed)));
    };
    let count = rest.split_once(')').map(|(count, _)| count).filter(|count| is_plain_number(count.trim()))?;
    let start = at.range().start + before.len() + name.len() + 1;
    Some(Edit::replace(at.with_range(start..start + count.len()), short.needed.to_string()))
}
