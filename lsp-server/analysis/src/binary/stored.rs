//! A code object as its file stores it, before any note is decoded.

use std::collections::BTreeMap;

use amdhsa_schemas::Os;
use object::elf;

use crate::convert::v2::processor_by_isa;
use crate::model::target::Target;

/// Where a descriptor holds the distance to its code.
pub(super) const ENTRY_OFFSET: usize = 16;

const OS_HSA: u8 = 64;
const OS_PAL: u8 = 65;
const OS_MESA: u8 = 66;

#[derive(Debug, Default)]
pub(super) struct StoredObject {
    /// The archive member and bundle entry that hold it. Empty if it is the file itself.
    pub origin: String,
    /// `None` for a bare MessagePack file.
    pub header: Option<Header>,
    pub notes: Vec<StoredNote>,
    /// `None` if the file has no section table.
    pub symbols: Option<Vec<StoredSymbol>>,
    /// Those that it does not define, if they are weak or not visible as usual.
    pub declared: Vec<StoredSymbol>,
    /// By their number in the file.
    pub sections: Vec<StoredSection>,
    pub relocations: BTreeMap<Place, Relocation>,
    /// The sections that are loaded, by address. Empty until the file is linked.
    pub loaded: BTreeMap<u64, usize>,
    /// Notes that hold no metadata.
    pub other_notes: usize,
}

impl StoredObject {
    pub fn has_kernels_or_notes(&self) -> bool {
        let is_kernel = |symbol: &StoredSymbol| !matches!(symbol.contents, SymbolContents::Other);
        !self.notes.is_empty() || self.symbols.iter().flatten().any(is_kernel)
    }

    /// The one that its ELF header states.
    pub fn target(&self) -> Target {
        self.header.as_ref().map(Header::target).unwrap_or_default()
    }

    pub fn placed_symbols(&self) -> impl Iterator<Item = (Place, &StoredSymbol)> {
        self.symbols.iter().flatten().filter_map(|symbol| Some((symbol.place()?, symbol)))
    }

    /// The end of a section belongs to it, unless another starts there.
    pub fn place_at(&self, address: u64) -> Option<Place> {
        let (start, &section) = self.loaded.range(..=address).next_back()?;
        let offset = usize::try_from(address - start).ok()?;
        (offset <= self.sections[section].size).then_some(Place { section, offset })
    }

    /// Until the file is linked, each section starts at 0.
    pub fn address_of(&self, place: Place) -> u64 {
        self.sections[place.section].address.wrapping_add(place.offset as u64)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub section: usize,
    pub offset: usize,
}

impl Place {
    pub fn at(self, offset: usize) -> Place {
        Place { offset, ..self }
    }
}

#[derive(Debug)]
pub(super) struct StoredSection {
    pub name: String,
    pub role: SectionRole,
    pub kind: elf::SectionType,
    pub flags: elf::SectionFlags,
    pub address: u64,
    pub alignment: u64,
    pub size: usize,
    /// Empty unless it is code or data that the file stores.
    pub bytes: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SectionRole {
    Code,
    Data,
    /// The assembler or the linker makes it anew.
    Generated,
    /// It has no bearing on what runs, as debug information has none.
    Extra,
}

impl SectionRole {
    /// Whether a disassembly holds its bytes.
    pub fn is_carried(self) -> bool {
        matches!(self, SectionRole::Code | SectionRole::Data)
    }
}

#[derive(Debug)]
pub(super) struct Relocation {
    pub kind: u32,
    pub target: Referent,
    pub addend: i64,
}

#[derive(Debug)]
pub(super) enum Referent {
    Symbol(String),
    Place(Place),
}

/// What the ELF header, and the notes that stood in for it up to V2, say about the target.
#[derive(Debug, Default)]
pub(super) struct Header {
    pub os_abi: u8,
    pub abi_version: u8,
    pub flags: u32,
    /// Major, minor and stepping.
    pub isa_version: Option<[u32; 3]>,
    /// Whether a note repeats the target, as under PAL and Mesa.
    pub has_isa_name: bool,
}

impl Header {
    /// V2 to V6, for the HSA runtime.
    pub fn code_object_version(&self) -> Option<u8> {
        (self.os_abi == OS_HSA).then(|| self.abi_version.saturating_add(2))
    }

    pub fn target(&self) -> Target {
        let [machine, ..] = self.flags.to_le_bytes();
        let by_machine = amdhsa_schemas::processor_by_machine(machine);
        let later = amdhsa_schemas::later_processors().iter().find(|it| it.machine == machine);
        let processor = by_machine.or_else(|| processor_by_isa(self.isa_version?));
        let bits = |shift: u32, mask: u32| self.flags >> shift & mask;
        let (xnack, sramecc) = if self.code_object_version() >= Some(4) {
            // 0 is "unsupported", 1 "any", 2 "off" and 3 "on".
            let setting = |shift| (bits(shift, 3) >= 2).then(|| bits(shift, 3) == 3);
            (setting(8), setting(10))
        } else {
            // One bit stood for both "on" and "any".
            let setting = |shift| (bits(shift, 1) == 0 && by_machine.is_some()).then_some(false);
            (setting(8), setting(9))
        };
        let os = match self.os_abi {
            OS_PAL => Some(Os::Amdpal),
            OS_MESA => Some(Os::Mesa3d),
            _ => None,
        };
        Target { processor, later, os, xnack, sramecc, ..Target::default() }
    }
}

#[derive(Debug)]
pub(super) enum StoredNote {
    /// V3 and later, or PAL.
    MessagePack(Vec<u8>),
    V2(Vec<u8>),
    /// Old PAL metadata: pairs of 32-bit register and value.
    PalRegisters(Vec<u8>),
    Runtime2016 {
        bytes: Vec<u8>,
        /// Where the bytes start in the code object.
        offset: usize,
        in_section: bool,
    },
}

impl StoredNote {
    pub fn size(&self) -> usize {
        let (Self::MessagePack(bytes) | Self::V2(bytes) | Self::PalRegisters(bytes) | Self::Runtime2016 { bytes, .. }) =
            self;
        bytes.len()
    }
}

#[derive(Debug)]
pub(super) struct StoredSymbol {
    pub name: String,
    pub home: Home,
    pub is_local: bool,
    pub is_weak: bool,
    pub is_function: bool,
    pub is_object: bool,
    /// The directive that gives it, unless it is the default.
    pub visibility: Option<&'static str>,
    pub size: u64,
    pub address: u64,
    /// The largest power of two that is sure to divide the symbol's address once it is loaded.
    pub alignment: u64,
    pub contents: SymbolContents,
}

impl StoredSymbol {
    pub fn place(&self) -> Option<Place> {
        if let Home::At(place) = self.home { Some(place) } else { None }
    }

    /// The kernel that it describes, if it is a descriptor.
    pub fn described(&self) -> Option<&str> {
        match self.contents {
            SymbolContents::Other => None,
            SymbolContents::Descriptor { .. } => self.name.strip_suffix(".kd"),
            SymbolContents::KernelCode(_) => Some(&self.name),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    At(Place),
    /// Its address is a number.
    Absolute,
    /// The linker finds room for it, and its address is the alignment.
    Common,
    Lds,
    Undefined,
    Elsewhere,
}

#[derive(Debug)]
pub(super) enum SymbolContents {
    Other,
    Descriptor {
        bytes: [u8; 64],
        /// Known only after linking; until then a relocation stands for the entry.
        entry_alignment: Option<u64>,
    },
    /// The `amd_kernel_code_t` at the start of a V2 kernel.
    KernelCode(Box<[u8; 256]>),
}
