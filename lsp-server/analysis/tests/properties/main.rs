//! Properties that hold for any input.

mod cores;
mod incremental;
mod limits;
mod mutation;
