//! Clang's containers for device code: offload bundles, plain and compressed, and offload binaries.

use std::io::Read;

use super::cursor::{Cursor, slice};
use super::fault::Fault;

pub(super) const PLAIN_MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
pub(super) const COMPRESSED_MAGIC: &[u8] = b"CCOB";
pub(super) const OFFLOAD_BINARY_MAGIC: &[u8] = b"\x10\xff\x10\xad";

/// Far above any real entry ID, such as `hipv4-amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-`.
const LONGEST_ID: usize = 256;

pub(super) struct Bundle<'a> {
    pub entries: Vec<Entry<'a>>,
    /// The bytes that the bundle takes up. Another bundle may follow.
    pub size: usize,
}

pub(super) struct Entry<'a> {
    pub id: String,
    pub bytes: &'a [u8],
}

pub(super) fn read_plain(bytes: &[u8]) -> Result<Bundle<'_>, Fault> {
    let cut = || Fault::malformed("the offload bundle's table of entries is cut short or damaged");
    let mut cursor = Cursor::at(bytes, PLAIN_MAGIC.len());
    let count = cursor.u64().ok_or_else(cut)?;
    let mut entries = Vec::new();
    let (mut end, mut total) = (0, 0);
    for _ in 0..count {
        let (offset, size, id) = table_row(&mut cursor).ok_or_else(cut)?;
        let Some(contents) = slice(bytes, offset, size) else {
            return Err(Fault::Malformed(format!(
                "the offload bundle is cut short: `{id}` needs {size} bytes at byte {offset}, \
                 but there are {} in all",
                bytes.len()
            )));
        };
        end = end.max(offset as usize + contents.len());
        total += contents.len();
        if total > end {
            return Err(Fault::malformed("the offload bundle's entries overlap"));
        }
        entries.push(Entry { id: id.to_owned(), bytes: contents });
    }
    Ok(Bundle { entries, size: end.max(cursor.position()) })
}

/// Tells a bundle from the mere magic string, which every program that reads bundles holds.
pub(super) fn starts_plain(bytes: &[u8]) -> bool {
    let mut cursor = Cursor::at(bytes, PLAIN_MAGIC.len());
    cursor.u64().is_some_and(|count| (1..=0xffff).contains(&count)) && table_row(&mut cursor).is_some()
}

fn table_row<'a>(cursor: &mut Cursor<'a>) -> Option<(u64, u64, &'a str)> {
    let (offset, size, id_length) = (cursor.u64()?, cursor.u64()?, cursor.u64()?);
    let id = cursor.take(id_length)?;
    if !(1..=LONGEST_ID).contains(&id.len()) || !id.iter().all(u8::is_ascii_graphic) {
        return None;
    }
    Some((offset, size, str::from_utf8(id).ok()?))
}

/// The header of a compressed bundle.
pub(super) struct Compressed {
    method: Method,
    header_size: usize,
    /// Version 1 does not state it.
    total_size: Option<u64>,
    pub unpacked_size: u64,
}

enum Method {
    Zlib,
    Zstd,
}

impl Compressed {
    pub fn read(bytes: &[u8]) -> Result<Self, Fault> {
        let cut = || Fault::malformed("the compressed bundle's header is cut short");
        let unknown = |what: &str, number: u16| {
            Fault::Malformed(format!("the compressed bundle has the unknown {what} {number}"))
        };
        let mut cursor = Cursor::at(bytes, COMPRESSED_MAGIC.len());
        let version = cursor.u16().ok_or_else(cut)?;
        let method = match cursor.u16().ok_or_else(cut)? {
            0 => Method::Zlib,
            1 => Method::Zstd,
            other => return Err(unknown("compression method", other)),
        };
        let mut size = || match version {
            1 | 2 => cursor.u32().map(u64::from).ok_or_else(cut),
            3 => cursor.u64().ok_or_else(cut),
            other => Err(unknown("format version", other)),
        };
        let total_size = if version == 1 { None } else { Some(size()?) };
        let unpacked_size = size()?;
        let _hash = cursor.u64().ok_or_else(cut)?;
        Ok(Self { method, header_size: cursor.position(), total_size, unpacked_size })
    }

    /// Tells a compressed bundle from four bytes that happen to spell its magic.
    pub fn starts(bytes: &[u8]) -> bool {
        Self::read(bytes).is_ok_and(|header| {
            let stream_magic: &[u8] = match header.method {
                Method::Zlib => b"\x78",
                Method::Zstd => b"\x28\xb5\x2f\xfd",
            };
            bytes[header.header_size..].starts_with(stream_magic)
        })
    }

    /// The unpacked bytes, and the number of packed bytes that they came from.
    pub fn unpack(&self, bytes: &[u8]) -> Result<(Vec<u8>, usize), Fault> {
        let total_size = self.total_size.unwrap_or(bytes.len() as u64);
        let packed = slice(bytes, 0, total_size).and_then(|whole| whole.get(self.header_size..));
        let Some(packed) = packed else {
            return Err(Fault::Malformed(format!(
                "the compressed bundle is cut short or damaged: its header says {total_size} \
                 bytes, but there are {}",
                bytes.len()
            )));
        };
        let mut rest = packed;
        let unpacked = self
            .decode(&mut rest)
            .map_err(|error| Fault::Malformed(format!("the compressed bundle is damaged ({error})")))?;
        if unpacked.len() as u64 != self.unpacked_size {
            return Err(Fault::Malformed(format!(
                "the compressed bundle is damaged: it does not unpack to the {} bytes that its \
                 header states",
                self.unpacked_size
            )));
        }
        let unread = if self.total_size.is_some() { 0 } else { rest.len() };
        Ok((unpacked, self.header_size + packed.len() - unread))
    }

    /// The output grows as it is produced, so a false size in the header allocates nothing.
    fn decode(&self, packed: &mut &[u8]) -> std::io::Result<Vec<u8>> {
        let decoder: Box<dyn Read> = match self.method {
            Method::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
            Method::Zstd => Box::new(ruzstd::decoding::StreamingDecoder::new(packed).map_err(std::io::Error::other)?),
        };
        let mut unpacked = Vec::new();
        decoder.take(self.unpacked_size.saturating_add(1)).read_to_end(&mut unpacked)?;
        Ok(unpacked)
    }
}

/// Tells an offload binary from four bytes that happen to spell its magic.
pub(super) fn starts_offload_binary(bytes: &[u8]) -> bool {
    offload_binary(bytes).is_some()
}

/// Reads the packaging of clang's new offload driver.
pub(super) fn read_offload_binary(bytes: &[u8]) -> Result<Bundle<'_>, Fault> {
    offload_binary(bytes)
        .ok_or_else(|| Fault::malformed("the offload binary is cut short, damaged or not of format version 1 or 2"))
}

/// Version 1 holds one image. Version 2 counts its entries, and adds a length to each property.
fn offload_binary(bytes: &[u8]) -> Option<Bundle<'_>> {
    let mut header = Cursor::at(bytes, OFFLOAD_BINARY_MAGIC.len());
    let version = header.u32().filter(|version| matches!(version, 1 | 2))?;
    let bytes = slice(bytes, 0, header.u64()?).filter(|whole| whole.len() > header.position())?;
    let mut table = Cursor::at(bytes, header.u64()?.try_into().ok()?);
    let count = if version == 1 { 1 } else { header.u64()? };
    let (mut entries, mut total) = (Vec::new(), 0);
    for _ in 0..count {
        let entry = offload_entry(bytes, &mut table, version)?;
        // Entries that shared an image would have it read over and over.
        total += entry.bytes.len();
        if total > bytes.len() {
            return None;
        }
        entries.push(entry);
    }
    Some(Bundle { entries, size: bytes.len() })
}

fn offload_entry<'a>(bytes: &'a [u8], table: &mut Cursor<'a>, version: u32) -> Option<Entry<'a>> {
    const MOST_PROPERTIES: u64 = 64;
    let _kinds_and_flags = table.u64()?;
    let mut properties = Cursor::at(bytes, table.u64()?.try_into().ok()?);
    let (mut triple, mut arch) = ("", "");
    for _ in 0..table.u64()?.min(MOST_PROPERTIES) {
        let (key, start) = (c_string(bytes, properties.u64()?), properties.u64()?);
        let value = match version {
            1 => c_string(bytes, start),
            _ => slice(bytes, start, properties.u64()?.min(LONGEST_ID as u64)).and_then(|it| str::from_utf8(it).ok()),
        };
        match (key, value) {
            (Some("triple"), Some(value)) => triple = value,
            (Some("arch"), Some(value)) => arch = value,
            _ => {}
        }
    }
    Some(Entry { id: format!("{triple}--{arch}"), bytes: slice(bytes, table.u64()?, table.u64()?)? })
}

fn c_string(bytes: &[u8], offset: u64) -> Option<&str> {
    let rest = bytes.get(usize::try_from(offset).ok()?..)?;
    let length = rest.iter().take(LONGEST_ID).position(|&byte| byte == 0)?;
    str::from_utf8(&rest[..length]).ok()
}
