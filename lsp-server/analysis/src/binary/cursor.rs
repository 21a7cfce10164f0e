//! Bounds-checked reading of little-endian fields.

use super::fault::Fault;

/// A read position in a byte string. A read past the end gives `None`.
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Cursor<'a> {
    pub fn at(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        let taken = slice(self.bytes, self.position as u64, length)?;
        self.position += taken.len();
        Some(taken)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Option<u64> {
        self.array().map(u64::from_le_bytes)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.take(N as u64)?.try_into().ok()
    }
}

/// The `length` bytes at `offset`, where both numbers come from the file.
pub(super) fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    let start = usize::try_from(offset).ok()?;
    let end = start.checked_add(usize::try_from(length).ok()?)?;
    bytes.get(start..end)
}

/// Bounds the work on a file whose tables point at the same bytes over and over.
pub(super) struct Allowance(usize);

impl Allowance {
    pub fn for_file(bytes: &[u8]) -> Self {
        Self(bytes.len().saturating_mul(8))
    }

    pub fn charge<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8], Fault> {
        let overlap = || Fault::malformed("the file is damaged: its sections or symbols overlap");
        self.0 = self.0.checked_sub(bytes.len()).ok_or_else(overlap)?;
        Ok(bytes)
    }
}
