//! A code object as its file stores it, before any note is decoded.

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

/// What the ELF header, and the notes that stood in for it up to V2, say about the target.
#[derive(Debug, Default)]
pub(super) struct Header {
    pub os_abi: u8,
    pub abi_version: u8,
    pub flags: u32,
    /// Major, minor and stepping.
    pub isa_version: Option<[u32; 3]>,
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

#[derive(Debug)]
pub(super) struct StoredSymbol {
    pub name: String,
    pub is_local: bool,
    pub size: u64,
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
