//! Reads the code, data and relocations of an ELF file.

use object::elf::{self, FileHeader64, Rela64, SectionHeader64};
use object::read::elf::{Rela, SectionHeader, SectionTable, Sym, SymbolTable};
use object::{LittleEndian as LE, SymbolIndex};

use super::cursor::Allowance;
use super::fault::Fault;
use super::stored::{Place, Referent, Relocation, SectionRole, StoredObject, StoredSection};

type Elf = FileHeader64<LE>;

pub(super) fn read(
    object: &mut StoredObject,
    table: &SectionTable<'_, Elf>,
    file: &[u8],
    is_linked: bool,
    allowance: &mut Allowance,
) -> Result<(), Fault> {
    for (index, header) in table.enumerate() {
        let name = String::from_utf8_lossy(allowance.charge(table.section_name(LE, header)?)?).into_owned();
        let (role, flags) = (role(&name, header), header.sh_flags(LE));
        let bytes = if role.is_carried() { allowance.charge(header.data(LE, file)?)?.to_vec() } else { Vec::new() };
        let address = if is_linked { header.sh_addr(LE) } else { 0 };
        let size = usize::try_from(header.sh_size(LE)).unwrap_or(usize::MAX);
        if is_linked && flags.contains(elf::SHF_ALLOC) && size > 0 {
            object.loaded.insert(address, index.0);
        }
        let (kind, alignment) = (header.sh_type(LE), header.sh_addralign(LE));
        object.sections.push(StoredSection { name, role, kind, flags, address, alignment, size, bytes });
    }
    // Those that a linker has applied, and kept only for other tools, are not loaded.
    for header in table.iter().filter(|header| header.sh_flags(LE).contains(elf::SHF_ALLOC) == is_linked) {
        let applies_to = header.info_link(LE).0;
        let is_needed = is_linked || object.sections.get(applies_to).is_some_and(|it| !it.bytes.is_empty());
        let Some((entries, link)) = header.rela(LE, file)?.filter(|_| is_needed) else { continue };
        allowance.charge(header.data(LE, file)?)?;
        // Looking a table up walks all sections.
        allowance.charge(&file[..table.len().min(file.len())])?;
        let symbols = if link.0 == 0 { SymbolTable::default() } else { table.symbol_table_by_index(LE, file, link)? };
        for entry in entries.iter().filter(|entry| entry.r_type(LE, false).0 != 0) {
            let unlinked = || Some(Place { section: applies_to, offset: entry.r_offset(LE).try_into().ok()? });
            let place = if is_linked { object.place_at(entry.r_offset(LE)) } else { unlinked() };
            let relocation = relocation(entry, &symbols, object, allowance)?;
            object.relocations.extend(place.zip(relocation));
        }
    }
    Ok(())
}

fn role(name: &str, header: &SectionHeader64<LE>) -> SectionRole {
    const OF_PROGRAMS: [elf::SectionType; 4] =
        [elf::SHT_PROGBITS, elf::SHT_NOBITS, elf::SHT_INIT_ARRAY, elf::SHT_FINI_ARRAY];
    let flags = header.sh_flags(LE);
    match name {
        _ if !OF_PROGRAMS.contains(&header.sh_type(LE)) => SectionRole::Generated,
        ".got" | ".relro_padding" | ".comment" | ".note.GNU-stack" | ".AMDGPU.runtime_metadata" => {
            SectionRole::Generated
        }
        ".eh_frame" | ".eh_frame_hdr" => SectionRole::Extra,
        _ if flags.contains(elf::SHF_EXECINSTR) && header.sh_type(LE) == elf::SHT_PROGBITS => SectionRole::Code,
        _ if flags.contains(elf::SHF_ALLOC) || name.starts_with(".AMDGPU.") => SectionRole::Data,
        _ => SectionRole::Extra,
    }
}

fn relocation(
    entry: &Rela64<LE>,
    symbols: &SymbolTable<'_, Elf>,
    object: &StoredObject,
    allowance: &mut Allowance,
) -> Result<Option<Relocation>, Fault> {
    let (kind, addend) = (entry.r_type(LE, false).0, entry.r_addend(LE));
    let index = SymbolIndex(entry.r_sym(LE, false) as usize);
    if index.0 == 0 {
        let place = object.place_at(addend.cast_unsigned());
        return Ok(place.map(|place| Relocation { kind, target: Referent::Place(place), addend: 0 }));
    }
    let symbol = symbols.symbol(index)?;
    // Local names can repeat in a file, so only their place tells them apart.
    let section = symbols.symbol_section(LE, symbol, index)?.filter(|_| symbol.is_local());
    let Some((section, stored)) = section.and_then(|section| Some((section.0, object.sections.get(section.0)?))) else {
        let name = String::from_utf8_lossy(allowance.charge(symbols.symbol_name(LE, symbol)?)?).into_owned();
        return Ok(Some(Relocation { kind, target: Referent::Symbol(name), addend }));
    };
    let offset = symbol.st_value(LE).wrapping_sub(stored.address).cast_signed().wrapping_add(addend);
    let inside = usize::try_from(offset).unwrap_or(0).min(stored.size);
    let target = Referent::Place(Place { section, offset: inside });
    Ok(Some(Relocation { kind, target, addend: offset.wrapping_sub(inside as i64) }))
}
