//! Why part of a binary cannot be read.

use std::fmt;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// The bytes break their format.
    Malformed(String),
    /// The bytes may be sound, but reading them would pass a stated limit.
    OverLimit(String),
}

impl Fault {
    pub(super) fn malformed(message: impl Into<String>) -> Self {
        Self::Malformed(message.into())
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
