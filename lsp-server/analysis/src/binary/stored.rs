//! A code object as its file stores it, before any note is decoded.

use amdhsa_schemas::Os;

use crate::convert::v2::processor_by_isa;
use crate::model::target::Target;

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
}

impl StoredObject {
    pub fn has_kernels_or_notes(&self) -> bool {
        let is_kernel = |symbol: &StoredSymbol| !matches!(symbol.contents, SymbolContents::Other);
        !self.notes.is_empty() || self.symbols.iter().flatten().any(is_kernel)
    }
}

/// What the ELF header, and the notes that stood in for it up to V2, say about the target.
#[derive(Debug, Default)]
pub(super) struct Header {
    pub os_abi: u8,
    pub abi_version: u8,
    pub flags: u32,
    /// Major, minor and stepping.
    pub isa_version: Option<[u32; 3]>,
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
    pub is_local: bool,
    pub is_function: bool,
    pub size: u64,
    pub address: u64,
    /// The largest power of two that is sure to divide the symbol's address once it is loaded.
    pub alignment: u64,
    pub contents: SymbolContents,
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
