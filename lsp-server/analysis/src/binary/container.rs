//! Finds the code objects in a file, through archives, bundles and host programs.

use object::Endianness;
use object::elf::FileHeader64;
use object::read::archive::ArchiveFile;
use object::read::elf::{FileHeader, SectionHeader};

use super::bundle::{self, Bundle, Compressed};
use super::cursor::Allowance;
use super::elf;
use super::fault::Fault;
use super::stored::{StoredNote, StoredObject};
use crate::limits;

/// What a binary holds.
#[derive(Debug, Default)]
pub(super) struct Contents {
    pub objects: Vec<StoredObject>,
    /// Each with the place, outermost container first, that could not be read.
    pub faults: Vec<(String, Fault)>,
    /// Some AMDGPU code is LLVM bitcode, which has no metadata until it is compiled.
    pub has_bitcode: bool,
    /// A host file is damaged, so GPU code may have been lost with the rest.
    pub has_damaged_host: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    CodeObject,
    MessagePack,
    Bundle,
    CompressedBundle,
    OffloadBinary,
    Archive,
    HostElf,
    /// A Windows or macOS program, or a Windows object.
    OtherHost,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        // Text can start with the short magics, but has no NUL soon after.
        let has_nul = bytes.iter().take(64).any(|&byte| byte == 0);
        Some(match bytes {
            _ if elf::is_amdgpu(bytes) => Self::CodeObject,
            _ if bytes.starts_with(elf::MAGIC) => Self::HostElf,
            _ if bytes.starts_with(bundle::PLAIN_MAGIC) => Self::Bundle,
            _ if bytes.starts_with(bundle::COMPRESSED_MAGIC) && has_nul => Self::CompressedBundle,
            _ if bytes.starts_with(bundle::OFFLOAD_BINARY_MAGIC) => Self::OffloadBinary,
            _ if bytes.starts_with(&object::archive::MAGIC) => Self::Archive,
            [b'M', b'Z', ..] | [0x64, 0x86, ..] | [0xcf, 0xfa, 0xed, 0xfe, ..] if has_nul => Self::OtherHost,
            // A map. No UTF-8 text starts like this, and none that has metadata in Latin-1.
            [0x80..=0x8f, ..] | [0xde, 0, ..] | [0xdf, 0, 0, ..] => Self::MessagePack,
            _ => return None,
        })
    }
}

pub(super) fn read(bytes: &[u8]) -> Contents {
    let size = (bytes.len() as u64).max(limits::SMALLEST_PACKED_BYTES);
    let mut walk = Walk {
        contents: Contents::default(),
        path: Vec::new(),
        depth: 0,
        unpack_allowance: size.saturating_mul(limits::COMPRESSION_RATIO),
    };
    if Format::of(bytes) != Some(Format::MessagePack) {
        walk.enter("", |walk| walk.file(bytes).map(drop));
    } else if has_metadata_key(bytes) {
        let notes = vec![StoredNote::MessagePack(bytes.to_vec())];
        walk.contents.objects.push(StoredObject { notes, ..StoredObject::default() });
    }
    walk.contents
}

/// Other programs keep MessagePack files too, such as Tensile's `.dat`.
fn has_metadata_key(bytes: &[u8]) -> bool {
    ["amdhsa.", "amdpal."].iter().any(|key| memchr::memmem::find(bytes, key.as_bytes()).is_some())
}

struct Walk {
    contents: Contents,
    /// The names of the archive members and bundle entries around the current place.
    path: Vec<String>,
    depth: usize,
    unpack_allowance: u64,
}

impl Walk {
    /// Reads one part. A fault in it is recorded, and does not hide the parts after it.
    fn enter(&mut self, name: &str, read: impl FnOnce(&mut Self) -> Result<(), Fault>) {
        let outer = self.path.len();
        if !name.is_empty() {
            self.path.push(name.chars().take(256).collect());
        }
        self.depth += 1;
        let result = if self.depth > limits::CONTAINER_DEPTH {
            Err(Fault::OverLimit(format!(
                "archives and bundles are nested beyond the limit of {} levels",
                limits::CONTAINER_DEPTH
            )))
        } else {
            read(self)
        };
        if let Err(fault) = result
            && self.contents.faults.len() < limits::DIAGNOSTICS
        {
            self.contents.faults.push((self.path.join(", "), fault));
        }
        self.depth -= 1;
        self.path.truncate(outer);
    }

    /// Reads bytes that hold one file, or a row of bundles, as `cat` and linkers make them.
    /// Returns whether their format is a known one.
    fn file(&mut self, bytes: &[u8]) -> Result<bool, Fault> {
        match Format::of(bytes) {
            Some(Format::CodeObject) => self.code_object(bytes).map(drop)?,
            Some(Format::Archive) => self.archive(bytes)?,
            Some(Format::HostElf) => self.host_elf(bytes)?,
            Some(Format::OtherHost) => self.search(bytes)?,
            Some(Format::MessagePack) | None => return Ok(false),
            Some(_) => self.row_of_bundles(bytes)?,
        }
        Ok(true)
    }

    /// Steps by each bundle's size, since a magic can occur inside compressed data.
    fn row_of_bundles(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let mut position = 0;
        while let Some(padding) = bytes[position..].iter().position(|&byte| byte != 0) {
            position += padding;
            let Some(size) = self.embedded(&bytes[position..])? else {
                return Err(Fault::Malformed(format!(
                    "expected an offload bundle at byte {position}; the file is cut short or damaged"
                )));
            };
            position += size;
        }
        Ok(())
    }

    /// Reads the bundle or code object that `bytes` start with, if any, and returns its size.
    fn embedded(&mut self, bytes: &[u8]) -> Result<Option<usize>, Fault> {
        Ok(Some(match Format::of(bytes) {
            Some(Format::CodeObject) => self.code_object(bytes)?,
            Some(Format::Bundle) => self.bundle(bundle::read_plain(bytes)?),
            Some(Format::OffloadBinary) => self.bundle(bundle::read_offload_binary(bytes)?),
            Some(Format::CompressedBundle) => self.compressed_bundle(bytes)?,
            _ => return Ok(None),
        }))
    }

    fn code_object(&mut self, bytes: &[u8]) -> Result<usize, Fault> {
        if self.contents.objects.len() >= limits::CODE_OBJECTS {
            return Err(Fault::OverLimit(format!(
                "the file holds more than the limit of {} code objects",
                limits::CODE_OBJECTS
            )));
        }
        let (object, size) = elf::read(bytes)?;
        self.contents.objects.push(StoredObject { origin: self.path.join(", "), ..object });
        Ok(size)
    }

    fn bundle(&mut self, bundle: Bundle<'_>) -> usize {
        for entry in bundle.entries {
            self.bundle_entry(&entry.id, entry.bytes);
        }
        bundle.size
    }

    fn bundle_entry(&mut self, id: &str, bytes: &[u8]) {
        self.enter(id, |walk| {
            let is_amdgpu = id.contains("amdgcn-") || id.contains("amdgpu");
            if !is_amdgpu || id.contains("spirv") {
                return walk.file(bytes).map(drop);
            }
            if bytes.starts_with(b"BC\xc0\xde") {
                walk.contents.has_bitcode = true;
            } else if Format::of(bytes) == Some(Format::HostElf) || (!walk.file(bytes)? && bytes.contains(&0)) {
                return Err(Fault::malformed("this entry is not an AMDGPU code object"));
            }
            Ok(())
        });
    }

    fn compressed_bundle(&mut self, bytes: &[u8]) -> Result<usize, Fault> {
        let header = Compressed::read(bytes)?;
        let limit = self.unpack_allowance.min(limits::DECOMPRESSED_BYTES);
        if header.unpacked_size > limit {
            return Err(Fault::OverLimit(format!(
                "a compressed bundle claims to unpack to {} bytes, above the limit of {} MiB for this file",
                header.unpacked_size,
                limit >> 20
            )));
        }
        self.unpack_allowance -= header.unpacked_size;
        let (unpacked, size) = header.unpack(bytes)?;
        self.enter("", |walk| match walk.file(&unpacked)? {
            false if unpacked.contains(&0) => Err(Fault::malformed("the compressed data is not an offload bundle")),
            _ => Ok(()),
        });
        Ok(size)
    }

    fn archive(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        for member in ArchiveFile::parse(bytes)?.members() {
            let member = member?;
            let data = member.data(bytes)?;
            let name = String::from_utf8_lossy(member.name());
            self.enter(&name, |walk| walk.file(data).map(drop));
        }
        Ok(())
    }

    fn host_elf(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let sections = match host_sections(bytes) {
            Ok(sections) if !sections.is_empty() => sections,
            Ok(_) => return self.search(bytes),
            // A damaged host file is our business only if it carries GPU code.
            Err(fault) => {
                self.contents.has_damaged_host = true;
                let found = self.contents.objects.len();
                self.search(bytes)?;
                return if self.contents.objects.len() > found { Err(fault) } else { Ok(()) };
            }
        };
        for (name, data) in sections {
            if let Some(id) = name.strip_prefix(bundle::PLAIN_MAGIC) {
                self.bundle_entry(&String::from_utf8_lossy(id), data);
            } else if name == b".hip_fatbin" {
                self.enter("", |walk| walk.row_of_bundles(data));
            } else {
                self.enter("", |walk| walk.search(data));
            }
        }
        Ok(())
    }

    /// Looks for GPU code at any offset, as in a program that embeds it as an array.
    fn search(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        type Confirm = fn(&[u8]) -> bool;
        let signatures: [(&[u8], Confirm); 4] = [
            (bundle::PLAIN_MAGIC, bundle::starts_plain),
            (bundle::COMPRESSED_MAGIC, Compressed::starts),
            (bundle::OFFLOAD_BINARY_MAGIC, bundle::starts_offload_binary),
            (elf::MAGIC, elf::starts_code_object),
        ];
        let mut starts = Vec::new();
        for (magic, confirm) in signatures {
            let candidates = memchr::memmem::find_iter(bytes, magic);
            starts.extend(candidates.filter(|&start| confirm(&bytes[start..])));
        }
        starts.sort_unstable();
        let mut end = 0;
        for start in starts {
            if start >= end {
                end = start + self.embedded(&bytes[start..])?.unwrap_or(0);
            }
        }
        Ok(())
    }
}

/// A section's name and contents.
type Section<'a> = (&'a [u8], &'a [u8]);

/// The sections of a 64-bit host file. HIP has no 32-bit hosts.
fn host_sections(bytes: &[u8]) -> Result<Vec<Section<'_>>, Fault> {
    let header = FileHeader64::<Endianness>::parse(bytes)?;
    let endian = header.endian()?;
    let table = header.sections(endian, bytes)?;
    let mut allowance = Allowance::for_file(bytes);
    let mut sections = Vec::new();
    for section in table.iter() {
        let name = allowance.charge(table.section_name(endian, section)?)?;
        sections.push((name, allowance.charge(section.data(endian, bytes)?)?));
    }
    Ok(sections)
}
