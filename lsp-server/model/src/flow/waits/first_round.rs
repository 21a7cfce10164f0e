//! Finds uses in the first round of a loop that come before the loop's own wait.
//!
//! Later rounds find such a load done, which outweighs the first when the paths are joined. So the top of each loop is
//! run once more with only what comes from outside, for as long as the first round has no other way through the loop.

use super::pending::{Clash, Flight, State};
use crate::flow::graph::Graph;
use crate::flow::solver::Analysis;

/// How far into a loop it looks, which keeps nested loops from costing the square of their depth.
const MOST_BLOCKS: usize = 8;

/// `states` are those that the solver has found.
pub(super) fn add_clashes(graph: &Graph, flight: &mut Flight<'_>, states: &[Option<State>], clashes: &mut Vec<Clash>) {
    let rank = |block: usize| graph.blocks[block].rank;
    let ways_in = |block: usize| graph.predecessors(block).filter(move |from| rank(*from) < rank(block));
    for &top in &graph.order {
        let end_of_loop = graph.predecessors(top).map(rank).max().flatten();
        if end_of_loop < rank(top) || states[top].as_ref().is_none_or(State::is_empty) {
            continue;
        }
        let arriving =
            ways_in(top).filter_map(|from| Some(flight.transfer(from, states[from].as_ref()?, &mut Vec::new())));
        let joined = arriving.reduce(|mut all, state| {
            Flight::join(&mut all, &state);
            all
        });
        let Some(mut state) = joined else { continue };
        let sure_next = |&block: &usize| {
            let (next, jump) = (graph.blocks[block].next?, graph.blocks[block].jump);
            (jump.is_none_or(|jump| rank(jump) > end_of_loop) && ways_in(next).all(|from| from == block))
                .then_some(next)
        };
        for block in std::iter::successors(Some(top), sure_next).take(MOST_BLOCKS) {
            if state.is_idle() {
                break;
            }
            state = flight.transfer(block, &state, clashes);
        }
    }
}
