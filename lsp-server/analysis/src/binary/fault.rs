//! Why part of a binary cannot be read.

use std::fmt;

use crate::limits;
use crate::rules::Rule;
use crate::rules::binary::malformed_binary;
use crate::rules::reading::limit_exceeded;
use amdhsa_syntax::words::printable;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Fault {
    /// The bytes break their format.
    Malformed(String),
    /// The bytes may be sound, but reading them would pass a stated limit.
    OverLimit(String),
}

impl Fault {
    pub(super) fn malformed(message: impl Into<String>) -> Self {
        Self::Malformed(message.into())
    }

    pub(super) fn too_many_values() -> Self {
        Self::OverLimit(format!("the notes hold more than the limit of {} values", limits::NOTE_VALUES))
    }

    pub(super) fn too_many_notes() -> Self {
        let (count, mebibytes) = (limits::DEFINITIONS, limits::BLOCK_BYTES >> 20);
        Self::OverLimit(format!("the code object passes the limit of {count} notes, or of {mebibytes} MiB in them"))
    }

    /// The same fault, with the archive members and bundle entries around it named first.
    pub(super) fn within(&self, place: &str) -> Self {
        let mut fault = self.clone();
        let (Self::Malformed(message) | Self::OverLimit(message)) = &mut fault;
        *message = printable(&if place.is_empty() { self.to_string() } else { format!("{place}: {self}") });
        fault
    }

    pub(super) fn rule(&self) -> &'static Rule {
        match self {
            Self::Malformed(_) => &malformed_binary::RULE,
            Self::OverLimit(_) => &limit_exceeded::RULE,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Malformed(message) | Self::OverLimit(message)) = self;
        formatter.write_str(message)
    }
}

impl From<object::Error> for Fault {
    fn from(error: object::Error) -> Self {
        Self::Malformed(format!("the file is cut short or damaged ({error})"))
    }
}
