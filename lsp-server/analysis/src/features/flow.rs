//! Shows the flow of a kernel: what a wait completes, which writes reach a register, and how many VGPRs are live.

use super::context::Spot;
use super::markdown::code;
use super::{LivePoint, kernels};
use crate::model::flow::{Flow, InFlight, LiveVgprs};
use crate::model::listing::Listing;
use crate::model::{Descriptor, Kernel};
use crate::text::{Position, Span};
use crate::{Location, Model};

/// The rounds of a repetition, or calls of a macro, that are followed.
const MOST_ENCOUNTERS: usize = 32;
/// The operations that a hover names in each of its lists.
const MOST_LISTED: usize = 12;
/// The columns of the chart.
const MOST_POINTS: usize = 200;

/// What the wait at `position` completes, and what it leaves in flight.
pub(super) fn explain_wait(model: &Model, position: Position) -> Option<String> {
    let listing = listing_at(model, position)?;
    let flow = Flow::of(&listing, model.descriptor_of_code_at(position))?;
    let items = items_at(model, &listing, position);
    let (wait, in_flight) = items.iter().find_map(|(item, _)| Some((*item, flow.at_wait(*item)?)))?;
    let entry = |it: &InFlight| {
        let what = it.destination.map_or("a write to LDS".to_owned(), |register| format!("`{register}`"));
        let mnemonic = listing.instruction(it.item).map_or("", |instruction| instruction.mnemonic().name());
        let line = kernels::line_name(model, seen_from(model, listing.span(it.item), listing.span(wait)));
        format!("\n- {what} · {} on {line} · `{}`", code(mnemonic), it.counter.name())
    };
    let list = |title: &str, is_completed: bool| {
        let all: Vec<_> = in_flight.iter().filter(|it| it.is_completed == is_completed).collect();
        let entries: String = all.iter().copied().take(MOST_LISTED).map(entry).collect();
        match all.len() {
            0 => format!("**{title}** no load"),
            1..=MOST_LISTED => format!("**{title}**\n{entries}"),
            count => format!("**{title}**\n{entries}\n- and {} more", count - MOST_LISTED),
        }
    };
    let remark = if items.len() > 1 { "\n\nThe line is expanded several times, and this is the first." } else { "" };
    Some(format!("{}\n\n{}{remark}", list("Completes", true), list("Leaves in flight", false)))
}

/// The writes that reach the register at the cursor. One that the hardware fills leads to the kernel's label.
pub(super) fn writes_reaching(spot: &Spot<'_>) -> Option<Vec<Location>> {
    let (model, position) = (spot.model, spot.position);
    spot.registers()?;
    let listing = listing_at(model, position)?;
    let flow = Flow::of(&listing, model.descriptor_of_code_at(position))?;
    let mut places = Vec::new();
    for (item, offset) in items_at(model, &listing, position) {
        let mut operands = listing.instruction(item).into_iter().flat_map(|it| it.operands());
        let operand = operands.find(|it| (it.range().start..=it.range().end).contains(&offset));
        let Some((operand, register)) = operand.and_then(|it| Some((it, it.value.register()?))) else { continue };
        let here = listing.operand_span(item, &operand);
        if !operand.access.reads() {
            places.push(model.locate(here));
            continue;
        }
        let writes = flow.writes_reaching(item, register);
        let written = |&write: &usize| {
            let mut operands = listing.instruction(write).into_iter().flat_map(|it| it.operands());
            let named =
                operands.find(|it| it.access.writes() && it.value.register().is_some_and(|it| it.overlaps(register)));
            named.map_or_else(|| listing.span(write), |operand| listing.operand_span(write, &operand))
        };
        let spans = writes.items.iter().map(written).chain(writes.reaches_entry.then(|| listing.span(0)));
        places.extend(spans.map(|span| seen_from(model, span, here)));
    }
    places.sort_unstable();
    places.dedup();
    Some(places)
}

/// Each point is the highest of a stretch of instructions, so the peak is always among them.
pub(super) fn live_vgprs(kernel: &Kernel<'_>) -> Option<Vec<LivePoint>> {
    let (model, descriptor) = (kernel.model, kernel.descriptor?);
    let index = model.descriptors().iter().position(|it| std::ptr::eq::<Descriptor>(it, descriptor))?;
    // With code out of sight, the chart would understate.
    let needed = descriptor.needed_registers().filter(|_| model.is_current())?;
    let listing = model.listing_of(index)?;
    let live = Flow::of(&listing, Some(descriptor))?.live_vgprs()?;
    let count =
        |it: &LiveVgprs| if needed.accum_offset.is_some() { it.vgprs + it.agprs } else { it.vgprs.max(it.agprs) };
    let point = |stretch: &[LiveVgprs]| {
        let highest = stretch.iter().rev().max_by_key(|it| count(it))?;
        Some(LivePoint { live: count(highest), at: seen_from(model, listing.span(highest.item), listing.span(0)) })
    };
    live.chunks(live.len().div_ceil(MOST_POINTS).max(1)).map(point).collect()
}

fn listing_at(model: &Model, position: Position) -> Option<Listing<'_>> {
    model.is_current().then(|| model.listing_at(position)).flatten()
}

/// The items that are written at `position`, each with that place in its own text.
fn items_at(model: &Model, listing: &Listing<'_>, position: Position) -> Vec<(usize, usize)> {
    let encounters = model.encounters(position).take(MOST_ENCOUNTERS);
    encounters.filter_map(|met| listing.item_written_at(met.run, met.offset)).collect()
}

/// Where `span` is written or, if that is in a macro that `viewpoint` is not in, its call.
fn seen_from(model: &Model, span: Span, viewpoint: Span) -> Location {
    model.locate(model.sources().call_without(span, viewpoint).unwrap_or(span))
}

#[cfg(test)]
mod tests {
    use crate::features::testing::{Fixture, sample_with};
    use crate::features::{definitions, hover, kernel_view, lenses};
    use crate::{FileId, Location};

    /// The sample, with this code after its loads.
    fn kernel(code: &str) -> Fixture {
        Fixture::new(&sample_with(&[("s_endpgm", &format!("{}\n  s_endpgm", code.replace(" | ", "\n  ")))]))
    }

    fn line(fixture: &Fixture, at: Location) -> &str {
        crate::text::line_around(&fixture.text, at.start).text.trim()
    }

    fn hover_of(code: &str) -> String {
        let fixture = kernel(code);
        hover(&fixture.analysis, fixture.position()).unwrap().markdown
    }

    #[track_caller]
    fn check_definitions(code: &str, expected: &[&str]) {
        let plain = kernel(code);
        let [foreign, _] = plain.variants();
        for fixture in [plain, foreign] {
            let found = definitions(&fixture.analysis, fixture.position());
            assert_eq!(found.into_iter().map(|at| line(&fixture, at)).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn a_wait_lists_what_it_completes_and_what_it_leaves() {
        let loads = "s_waitcnt 0 | global_load_dword v1, v0, s[4:5] | global_load_dwordx2 v[2:3], v0, s[4:5]";
        for wait in ["s_wait$0cnt vmcnt(1)", "s_waitcnt vm$0cnt(1)"] {
            let shown = hover_of(&format!("{loads} | {wait}"));
            let (completed, left) = shown.split_once("**Leaves in flight**").unwrap();
            assert!(completed.contains("**Completes**\n\n- `v1` · `global_load_dword` on line "), "{shown}");
            assert!(left.contains("- `v[2:3]` · `global_load_dwordx2` on line ") && !completed.contains("v[2:3]"));
        }
        assert!(hover_of("s_waitcnt 0 | s_wait$0cnt 0").contains("**Completes** no load"));
    }

    #[test]
    fn a_long_list_is_cut_and_a_repeated_wait_says_so() {
        let shown = hover_of(
            "i = 0 | .rept 20 | global_load_dword v[1+i], v0, s[0:1] | i = i+1 | .endr | s_wait$0cnt vmcnt(0)",
        );
        assert!(shown.contains("`v12`") && shown.contains("- and 8 more"), "{shown}");
        assert!(hover_of(".rept 2 | s_wait$0cnt 0 | .endr").contains("expanded several times"));
    }

    #[test]
    fn a_register_leads_to_the_writes_that_reach_it() {
        let code =
            "v_mov_b32 v1, 0 | v_mov_b32 v1, 1 | s_cbranch_scc1 1f | v_mov_b32 v1, 2 | 1: | v_add_u32 v2, v1, v0";
        check_definitions(&code.replace("v2, v1", "v2, v$01"), &["v_mov_b32 v1, 1", "v_mov_b32 v1, 2"]);
        check_definitions(&code.replace("v0", "v$00"), &["scale:"]);
        check_definitions(&code.replace("v2", "v$02"), &["v_add_u32 v2, v1, v0"]);
        check_definitions("v_mov_b32 v1, v$05", &[]);
        check_definitions("v_cmp_eq_u32 vcc, 0, v0 | s_mov_b32 s8, vcc$0_lo", &["v_cmp_eq_u32 vcc, 0, v0"]);
    }

    #[test]
    fn a_write_in_a_macro_is_shown_at_its_call() {
        let clear = ".macro clear r | v_mov_b32 \\r, 0 | .endm | x = 3 | clear v2 | clear v3";
        check_definitions(&format!("{clear} | v_mov_b32 v1, $0v[x]"), &["clear v3"]);
        check_definitions(&format!("{clear} | v_mov_b32 v1, v[$0x]"), &["x = 3"]);
    }

    #[test]
    fn the_chart_keeps_the_peak_of_a_long_kernel() {
        let peak = "ds_read_b128 v[4:7], v0";
        let fixture = kernel(&format!(".rept 999 | s_nop 0 | .endr | {peak} | s_waitcnt 0 | ds_write_b128 v0, v[4:7]"));
        let view = kernel_view(&fixture.analysis, fixture.position()).unwrap();
        let highest = view.live_vgprs.iter().rev().max_by_key(|point| point.live).unwrap();
        assert_eq!((highest.live, line(&fixture, highest.at)), (5, peak));
        assert!(view.live_vgprs.len() <= super::MOST_POINTS && view.live_vgprs[0].live == 1);
    }

    #[test]
    fn used_registers_are_shown_only_if_all_code_is_known() {
        let title = |fixture: &Fixture| lenses(&fixture.analysis, FileId::MAIN).remove(0).title;
        let known = title(&kernel("v_mov_b32 v2, 0"));
        assert!(known.starts_with("8 VGPRs (3 used), 22 SGPRs declared (13 used, 24 allocated)"), "{known}");
        let calling = kernel("s_swappc_b64 s[8:9], s[0:1]");
        assert!(!title(&calling).contains("used"));
        assert_eq!(kernel_view(&calling.analysis, calling.position()).unwrap().live_vgprs, []);
    }
}
