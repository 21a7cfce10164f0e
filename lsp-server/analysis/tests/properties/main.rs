//! Properties that hold for any input.

mod incremental;
mod limits;
mod mutation;
