//! One model of kernels for every format, which is all that rules and features read.

mod block;
mod condition;
pub mod descriptor;
mod flow;
mod kernel;
mod links;
pub mod occupancy;
mod printf;
pub mod segment;
pub mod target;
mod usage;
mod written;

pub use block::{Block, LAST_JUDGE_OF_V2, MOST_KEYS_SEARCHED};
pub use condition::Condition;
pub use flow::{KernargLoad, KernelCode, WorkItemRead};
pub use kernel::{Argument, ArgumentSlot, Field, Kernel};
pub use links::{KernelEntry, Links};
pub use printf::PrintfEntry;
pub use written::{Descriptor, Setting, TopLevelStatement};
