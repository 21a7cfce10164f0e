//! Reads the notes, symbols, kernel descriptors and sections of one AMDGPU ELF file.

use object::LittleEndian as LE;
use object::elf::{self, FileHeader64, Sym64};
use object::read::elf::{FileHeader, NoteIterator, ProgramHeader, SectionHeader, SectionTable, Sym};
use object::{SectionIndex, SymbolIndex};
use rustc_hash::FxHashSet;

use super::cursor::{Allowance, Cursor, slice};
use super::fault::Fault;
use super::sections;
use super::stored::{ENTRY_OFFSET, Header, Home, Place, StoredNote, StoredObject, StoredSymbol, SymbolContents};

pub(super) const MAGIC: &[u8] = b"\x7fELF";
const STT_AMDGPU_HSA_KERNEL: u8 = 10;
const SHN_AMDGPU_LDS: u16 = 0xff00;

type Elf = FileHeader64<LE>;

/// R600 has the same machine number, but 32-bit files and no HSA metadata. A file that ends before
/// that number counts, so that it is reported as cut short.
pub(super) fn is_amdgpu(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
        && bytes.get(4) != Some(&elf::ELFCLASS32.0)
        && Cursor::at(bytes, 18).u16().is_none_or(|machine| machine == elf::EM_AMDGPU.0)
}

/// Tells a whole code object from a header that a host program keeps as a template.
pub(super) fn starts_code_object(bytes: &[u8]) -> bool {
    let has_sections = |header: &Elf| {
        let first = header.section_0(LE, bytes).ok().flatten();
        first.is_some_and(|section| section.sh_type(LE) == elf::SHT_NULL)
    };
    is_amdgpu(bytes) && Elf::parse(bytes).is_ok_and(has_sections)
}

/// The code object that `bytes` start with, and its size.
pub(super) fn read(bytes: &[u8]) -> Result<(StoredObject, usize), Fault> {
    if bytes.len() < size_of::<Elf>() {
        return Err(Fault::malformed("the file is cut short inside its ELF header"));
    }
    let header = Elf::parse(bytes)?;
    header.endian()?;
    let sections = header.sections(LE, bytes)?;
    let size = extent(header, &sections, bytes)?;
    let mut file = File {
        bytes,
        sections,
        is_linked: header.e_type(LE) != elf::ET_REL,
        allowance: Allowance::for_file(&bytes[..size]),
        header: Header {
            os_abi: header.e_ident().os_abi.0,
            abi_version: header.e_ident().abi_version,
            flags: header.e_flags(LE).0,
            ..Header::default()
        },
        notes: Vec::new(),
        other_notes: 0,
    };
    file.read_notes(header)?;
    let (declared, symbols) = file.symbols()?.into_iter().partition(|symbol| symbol.home == Home::Undefined);
    // Without sections there is no symbol table, and so nothing to compare the notes with.
    let symbols = (!sections.is_empty()).then_some(symbols);
    let (header, notes, other_notes) = (Some(file.header), file.notes, file.other_notes);
    let mut object = StoredObject { header, notes, symbols, declared, other_notes, ..StoredObject::default() };
    sections::read(&mut object, &sections, bytes, file.is_linked, &mut file.allowance)?;
    Ok((object, size))
}

/// The end of the last thing that the headers point to, all of which must lie in the file.
fn extent(header: &Elf, sections: &SectionTable<'_, Elf>, bytes: &[u8]) -> Result<usize, Fault> {
    let segments = header.program_headers(LE, bytes)?;
    let tables = [
        (0, size_of::<Elf>() as u64),
        (header.e_phoff(LE), size_of_val(segments) as u64),
        (header.e_shoff(LE), size_of_val(sections.iter().as_slice()) as u64),
    ];
    let parts = (sections.iter().filter_map(|section| section.file_range(LE)))
        .chain(segments.iter().map(|segment| segment.file_range(LE)))
        .chain(tables);
    let ends = parts.filter(|&(_, size)| size > 0).map(|(start, size)| start.saturating_add(size));
    let end = ends.max().unwrap_or(0);
    slice(bytes, 0, end).map(<[u8]>::len).ok_or_else(|| {
        Fault::Malformed(format!(
            "the file is cut short or damaged: its headers reach byte {end}, but it has {} bytes",
            bytes.len()
        ))
    })
}

struct File<'a> {
    bytes: &'a [u8],
    sections: SectionTable<'a, Elf>,
    is_linked: bool,
    allowance: Allowance,
    header: Header,
    notes: Vec<StoredNote>,
    other_notes: usize,
}

impl<'a> File<'a> {
    fn read_notes(&mut self, header: &Elf) -> Result<(), Fault> {
        for section in self.sections.iter() {
            let name = self.allowance.charge(self.sections.section_name(LE, section)?)?;
            if name == b".AMDGPU.runtime_metadata" {
                let stream = self.allowance.charge(section.data(LE, self.bytes)?)?;
                self.notes.push(self.runtime_2016(stream, true));
            } else if section.sh_type(LE) == elf::SHT_NOTE {
                self.read_note_area(section.data(LE, self.bytes)?, section.sh_addralign(LE))?;
            }
        }
        if self.sections.is_empty() {
            for segment in header.program_headers(LE, self.bytes)? {
                if segment.p_type(LE) == elf::PT_NOTE {
                    let area = segment.data(LE, self.bytes).unwrap_or_default();
                    self.read_note_area(area, segment.p_align(LE))?;
                }
            }
        }
        Ok(())
    }

    fn read_note_area(&mut self, area: &'a [u8], alignment: u64) -> Result<(), Fault> {
        let mut notes = NoteIterator::<Elf>::new(LE, alignment, self.allowance.charge(area)?)?;
        while let Some(note) = notes.next()? {
            let body = note.desc();
            self.notes.push(match (note.name(), note.n_type(LE).0) {
                (b"AMDGPU", 32) => StoredNote::MessagePack(body.to_vec()),
                (b"AMD", 10) => StoredNote::V2(body.to_vec()),
                (b"AMD", 12) => StoredNote::PalRegisters(body.to_vec()),
                (b"AMD", 7) => self.runtime_2016(body, false),
                (b"AMD", 3) => {
                    self.header.isa_version = isa_version(body);
                    continue;
                }
                (b"AMD", 11) => {
                    self.header.has_isa_name = true;
                    continue;
                }
                // The version of a V2 code object.
                (b"AMD", 1) => continue,
                _ => {
                    self.other_notes += 1;
                    continue;
                }
            });
        }
        Ok(())
    }

    fn runtime_2016(&self, stream: &[u8], in_section: bool) -> StoredNote {
        let offset = stream.as_ptr().addr().saturating_sub(self.bytes.as_ptr().addr());
        StoredNote::Runtime2016 { bytes: stream.to_vec(), offset, in_section }
    }

    /// The loader reads `.dynsym`, so that table has the first word.
    fn symbols(&mut self) -> Result<Vec<StoredSymbol>, Fault> {
        let mut symbols = Vec::new();
        let mut exported = FxHashSet::default();
        for kind in [elf::SHT_DYNSYM, elf::SHT_SYMTAB] {
            let table = self.sections.symbols(LE, self.bytes, kind)?;
            // Local symbols come first in a table, and must not hide a global of the same name.
            for (index, symbol) in table.symbols().iter().enumerate().rev() {
                let is_plain = !symbol.is_weak() && symbol.st_visibility() == elf::STV_DEFAULT;
                if (symbol.is_undefined(LE) && is_plain) || symbol.st_type() == elf::STT_FILE {
                    continue;
                }
                let name = self.allowance.charge(table.symbol_name(LE, symbol)?)?;
                if !name.is_empty() && exported.insert(name) {
                    let section = table.symbol_section(LE, symbol, SymbolIndex(index))?;
                    symbols.push((symbol.st_value(LE), self.symbol(name, symbol, section)?));
                }
            }
        }
        symbols.sort_by_key(|&(address, _)| address);
        Ok(symbols.into_iter().map(|(_, symbol)| symbol).collect())
    }

    fn symbol(&self, name: &[u8], symbol: &Sym64<LE>, section: Option<SectionIndex>) -> Result<StoredSymbol, Fault> {
        let name = String::from_utf8_lossy(name).into_owned();
        let address = symbol.st_value(LE);
        let mut alignment = alignment_of(address);
        let mut contents = SymbolContents::Other;
        let mut home = match symbol.st_shndx(LE) {
            elf::SHN_UNDEF => Home::Undefined,
            elf::SHN_ABS => Home::Absolute,
            elf::SHN_COMMON => Home::Common,
            other if other.0 == SHN_AMDGPU_LDS => Home::Lds,
            _ => Home::Elsewhere,
        };
        if let Some(index) = section {
            let section = self.sections.section(index)?;
            if !self.is_linked {
                alignment = alignment.min(section.sh_addralign(LE).max(1));
            }
            let base = if self.is_linked { section.sh_addr(LE) } else { 0 };
            let data = section.data(LE, self.bytes)?;
            let start = address.checked_sub(base).and_then(|start| usize::try_from(start).ok());
            if let Some(offset) = start.filter(|start| *start as u64 <= section.sh_size(LE)) {
                home = Home::At(Place { section: index.0, offset });
            }
            let data = start.and_then(|start| data.get(start..)).unwrap_or_default();
            let outside = || Fault::Malformed(format!("the kernel descriptor `{name}` lies outside its section"));
            // A file of debug information keeps the symbols but not their bytes.
            if section.sh_type(LE) == elf::SHT_NOBITS {
            } else if symbol.st_type().0 == STT_AMDGPU_HSA_KERNEL {
                if let Some(bytes) = data.first_chunk() {
                    contents = SymbolContents::KernelCode(Box::new(*bytes));
                }
            } else if name.ends_with(".kd") && symbol.st_type() != elf::STT_FUNC {
                let bytes = *data.first_chunk().ok_or_else(outside)?;
                let entry_offset = Cursor::at(data, ENTRY_OFFSET).u64().filter(|_| self.is_linked);
                let entry_alignment = entry_offset.map(|offset| alignment_of(address.wrapping_add(offset)));
                contents = SymbolContents::Descriptor { bytes, entry_alignment };
            }
        }
        let visibility = match symbol.st_visibility() {
            elf::STV_HIDDEN => Some(".hidden"),
            elf::STV_PROTECTED => Some(".protected"),
            elf::STV_INTERNAL => Some(".internal"),
            _ => None,
        };
        Ok(StoredSymbol {
            name,
            home,
            is_local: symbol.is_local(),
            is_weak: symbol.is_weak(),
            is_function: symbol.st_type() == elf::STT_FUNC,
            is_object: symbol.st_type() == elf::STT_OBJECT,
            visibility,
            size: symbol.st_size(LE),
            address,
            alignment,
            contents,
        })
    }
}

fn alignment_of(address: u64) -> u64 {
    1 << address.trailing_zeros().min(32)
}

fn isa_version(note: &[u8]) -> Option<[u32; 3]> {
    let mut cursor = Cursor::at(note, 4);
    Some([cursor.u32()?, cursor.u32()?, cursor.u32()?])
}
