//! What the rules do not show: the loads that are followed or named, the answers for an editor, and growth.

use std::path::Path;

use amdhsa_isa::{Register, RegisterFile};
use amdhsa_syntax::text::Span;

use super::Flow;
use crate::{CodeFacts, Model, Options};

/// A kernel for gfx942 with the kernarg pointer in `s[0:1]`. Its statements have ` | ` between them.
fn model(code: &str) -> Model {
    let descriptor = ".amdhsa_kernel k\n.amdhsa_user_sgpr_kernarg_segment_ptr 1\n.end_amdhsa_kernel";
    let code = code.replace(" | ", "\n");
    let text = format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\nk:\n{code}\ns_endpgm\n{descriptor}\n");
    Model::new(Path::new("k.s"), text, &Options::default(), &[])
}

fn facts(code: &str) -> CodeFacts {
    CodeFacts::clone(&model(code).descriptors()[0].code)
}

fn starts(code: &str) -> Vec<i64> {
    let facts = facts(code);
    facts.loads.iter().chain(&facts.vector_loads).map(|load| load.start).collect()
}

fn unresolved(code: &str) -> Vec<String> {
    let model = model(code);
    let text = |span: &Span| model.sources().text(*span).to_owned();
    model.descriptors()[0].code.unresolved_loads.iter().map(text).collect()
}

const LOAD: &str = "s_load_dword s6, s[4:5], 8";

#[test]
fn the_pointer_is_followed_through_lanes_vgprs_and_arms() {
    let spill =
        "v_writelane_b32 v2, s0, 0 | v_writelane_b32 v2, s1, 1 | v_writelane_b32 v2, s2, 2 | s_mov_b64 s[0:1], 0";
    assert_eq!(starts(&format!("{spill} | v_readlane_b32 s4, v2, 0 | v_readlane_b32 s5, v2, 1 | {LOAD}")), [8]);
    assert_eq!(starts("v_mov_b64 v[2:3], s[0:1] | flat_load_dword v1, v[2:3] offset:12"), [12]);
    assert_eq!(starts("v_mov_b32 v1, 0 | global_load_ushort v2, v1, s[0:1] offset:6"), [6]);
    assert_eq!(
        starts(".if A | s_load_dwordx2 s[0:1], s[0:1], 0 | .else | s_load_dword s4, s[0:1], 16 | .endif"),
        [0, 16]
    );
}

#[test]
fn every_load_that_may_read_the_segment_is_named() {
    for before in [
        "s_add_u32 s4, s0, s2 | s_addc_u32 s5, s1, 0",
        "s_mov_b64 s[4:5], 0 | s_cbranch_scc1 1f | s_mov_b64 s[4:5], s[0:1] | 1:",
        "s_cselect_b64 s[4:5], s[0:1], 0",
        "v_writelane_b32 v2, s0, m0 | v_readlane_b32 s4, v2, 0",
        "v_mov_b32 v1, s0 | scratch_store_dword off, v1, off | scratch_load_dword v2, off, off | v_readfirstlane_b32 s4, v2",
    ] {
        assert_eq!(unresolved(&format!("{before} | {LOAD}")), [LOAD], "{before}");
    }
    for alone in
        ["s_load_dword s6, s[0:1], s2", "global_load_dword v1, v0, s[0:1]", "s_load_dword s6, s[BASE:BASE+1], 0"]
    {
        assert_eq!(unresolved(alone), [alone]);
    }
    for leaving in ["s_swappc_b64 s[30:31], s[16:17]", "s_setpc_b64 s[16:17]", ".long 0xffffffff"] {
        assert_eq!(unresolved(&format!("s_mov_b64 s[4:5], s[0:1] | {leaving} | {LOAD}")), [leaving, LOAD]);
    }
}

#[test]
fn a_load_from_other_memory_is_not_named() {
    let argument = "s_load_dwordx2 s[4:5], s[0:1], 0";
    assert_eq!(unresolved(&format!("{argument} | {LOAD} | global_load_dword v1, v0, s[4:5]")), [""; 0]);
    assert_eq!(
        unresolved(&format!("{argument} | s_mov_b64 s[0:1], 0 | s_swappc_b64 s[30:31], s[4:5] | {LOAD}")),
        [""; 0]
    );
}

#[test]
fn instructions_and_lds_accesses_are_found() {
    let found = facts("ds_swizzle_b32 v1, v0 | ds_bpermute_b32 v1, v0, v0 | .p2align 4");
    assert_eq!((found.instructions, found.lds_access), (Some(3), None));
    assert!(facts("ds_read_b32 v1, v0").lds_access.is_some());
    assert_eq!(facts(".if A | s_nop 0 | .endif").instructions, None);
}

#[test]
fn a_wait_completes_some_loads_and_leaves_others() {
    let model =
        model("ds_read_b32 v1, v0 | ds_read_b64 v[2:3], v0 | global_load_dword v4, v0, s[0:1] | s_waitcnt lgkmcnt(1)");
    let listing = model.listing_of(0).unwrap();
    let flow = Flow::of(&listing, model.descriptors().first()).unwrap();
    let found: Vec<_> =
        flow.at_wait(4).unwrap().iter().map(|it| (it.item, it.counter.name(), it.is_completed)).collect();
    assert_eq!(found, [(1, "lgkmcnt", true), (2, "lgkmcnt", false), (3, "vmcnt", false)]);
    assert_eq!(flow.at_wait(3), None);
}

#[test]
fn a_register_leads_to_the_writes_that_reach_it() {
    let model =
        model("v_mov_b32 v1, 0 | v_mov_b32 v1, 1 | 1: | v_add_u32 v1, v1, v0 | s_cbranch_scc1 1b | v_mov_b32 v1, 2");
    let listing = model.listing_of(0).unwrap();
    let flow = Flow::of(&listing, None).unwrap();
    let [of_v0, of_v1] = [0, 1].map(|number| flow.writes_reaching(4, Register::new(RegisterFile::Vgpr, number, 1)));
    assert_eq!((of_v0.items, of_v0.reaches_entry), (vec![], true));
    assert_eq!((of_v1.items, of_v1.reaches_entry), (vec![2, 4], false));
}

#[test]
fn live_vgprs_rise_and_fall() {
    let model =
        model("v_writelane_b32 v9, 0, 0 | ds_read_b64 v[2:3], v0 | v_add3_u32 v1, v2, v3, v9 | ds_write_b32 v0, v1");
    let listing = model.listing_of(0).unwrap();
    let live = Flow::of(&listing, model.descriptors().first()).unwrap().live_vgprs().unwrap();
    assert_eq!(live.iter().map(|it| it.vgprs).collect::<Vec<_>>(), [2, 4, 4, 2, 0]);
}

/// With no shared budget, the steps must stay within a constant for each item.
#[test]
fn the_steps_grow_no_faster_than_the_code() {
    const COUNT: usize = 2_000;
    let each = |pattern: &str| (0..COUNT).map(|index| pattern.replace('#', &index.to_string())).collect::<Vec<_>>();
    let loops = [each("l#: | ds_read_b32 v1, v0"), each("s_waitcnt 0 | s_cbranch_scc1 l#").into_iter().rev().collect()]
        .concat();
    for code in [
        each("s_cbranch_scc1 l# | global_load_dword v1, v0, s[0:1] | l#: | s_waitcnt vmcnt(0) | v_mov_b32 v2, v1"),
        each("s_cbranch_scc1 l# | ds_read_b32 v[1 + # % 200], v0 | l#:"),
        each("s_cbranch_scc1 l# | s_load_dword s[4 + # % 90], s[0:1], 0 | l#:"),
        each("ds_read_b32 v1, v0 | s_cbranch_scc1 l# | l#: | v_mov_b32 v2, v1 | s_waitcnt 0"),
        each(".if A | ds_write_b32 v0, v0 | .endif"),
        loops,
    ] {
        let model = model(&code.join(" | "));
        let facts = super::facts(&model.listing_of(0).unwrap(), model.descriptors().first(), 0, crate::Workers::ONE);
        assert!(facts.is_ok() && model.faults().next().is_none(), "{}", code[0]);
    }
}
