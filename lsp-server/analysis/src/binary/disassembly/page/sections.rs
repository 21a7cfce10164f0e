//! Writes the sections and their symbols.

use amdhsa_syntax::words::quoted;
use object::elf;

use super::Writer;
use crate::binary::disassembly::descriptor::Described;
use crate::binary::disassembly::names::spelt;
use crate::binary::disassembly::pieces::{self, Kind, Piece};
use crate::binary::stored::{Home, Place, SectionRole, StoredSection, StoredSymbol, SymbolContents};

impl Writer<'_> {
    pub(super) fn sections(&mut self) {
        let from = self.from;
        let (mut section, mut order) = (None, Vec::from_iter(0..from.pieces.len()));
        // A descriptor takes the binding of its kernel, so the code comes first.
        order.sort_by_key(|index| from.object.sections[from.pieces[*index].start.section].role != SectionRole::Code);
        for index in order {
            let (piece, code) = (&from.pieces[index], &from.code[index]);
            if section.replace(piece.start.section) != Some(piece.start.section) {
                self.section(&from.object.sections[piece.start.section]);
            }
            self.start(piece);
            let later = &from.descriptors[from.descriptors.partition_point(|it| it.start < piece.start)..];
            later.iter().take_while(|it| it.start == piece.start).for_each(|described| self.described(described));
            let text = &mut self.page.input.text;
            match piece.kind {
                Kind::Descriptor => {}
                Kind::Code => self.code(piece, code, from.pieces.get(index + 1)),
                Kind::Data if piece.bytes.is_empty() || self.comments.is_none() => {
                    text.extend((piece.size > 0).then(|| format!("  .zero {}\n", piece.size)));
                }
                Kind::Data => self.data(piece, piece.start.offset),
                Kind::Hidden | Kind::Oversized => self.hidden(piece),
            }
            for symbol in piece.ending.iter().filter(|symbol| !self.is_made_by_directive(symbol)).collect::<Vec<_>>() {
                let name = spelt(&symbol.name);
                self.line(".size ", &format!("{name}, .-{name}"));
            }
        }
        let has_no_piece = |it: &&Described<'_>| from.pieces.binary_search_by_key(&it.start, |it| it.start).is_err();
        from.descriptors.iter().filter(has_no_piece).for_each(|described| self.described(described));
        self.page.places.functions.push((self.page.input.text.len(), String::new()));
    }

    fn section(&mut self, section: &StoredSection) {
        const LETTERS: [(elf::SectionFlags, char); 3] =
            [(elf::SHF_ALLOC, 'a'), (elf::SHF_WRITE, 'w'), (elf::SHF_EXECINSTR, 'x')];
        let flags: String = LETTERS.iter().filter(|(flag, _)| section.flags.contains(*flag)).map(|it| it.1).collect();
        let kind = match section.kind {
            elf::SHT_NOBITS => "nobits",
            elf::SHT_INIT_ARRAY => "init_array",
            elf::SHT_FINI_ARRAY => "fini_array",
            _ => "progbits",
        };
        match (section.name.as_str(), flags.as_str()) {
            (".text", "ax") | (".rodata", "a") | (".data" | ".bss", "aw") => self.line("\n", &section.name),
            (name, flags) => self.line("\n.section ", &format!("{}, \"{flags}\", @{kind}", spelt(name))),
        };
        if section.alignment > 1 {
            self.line(".p2align ", &section.alignment.ilog2().to_string());
        }
    }

    /// The symbols and the label before a piece.
    fn start(&mut self, piece: &Piece<'_>) {
        if piece.start.offset > 0 && piece.starting.iter().any(|it| it.is_function || it.is_object || !it.is_local) {
            self.push("\n");
        }
        if let Some(power) = self.alignment(piece).filter(|_| piece.start.offset > 0) {
            self.line(".p2align ", &power.to_string());
        }
        if let Some(function) = piece.function.filter(|name| piece.starting.iter().any(|it| it.name == *name)) {
            let described = if piece.kernel.is_some() { "kernel" } else { "function" };
            self.page.places.functions.push((self.page.input.text.len(), format!("{described} {}", quoted(function))));
        }
        for symbol in piece.starting.iter().filter(|symbol| !self.is_made_by_directive(symbol)).collect::<Vec<_>>() {
            self.attributes(symbol);
            let name = spelt(&symbol.name);
            if symbol.size > 0 && pieces::end_of(self.from.object, symbol).is_none() {
                self.line(".size ", &format!("{name}, {}", symbol.size));
            }
            self.page.input.text.extend([&name, ":\n"]);
        }
        self.label_at(piece.start);
    }

    /// The power of two that a kernel, descriptor or variable needs, and has.
    pub(super) fn alignment(&self, piece: &Piece<'_>) -> Option<u32> {
        let needed = piece.starting.iter().map(|symbol| match symbol.contents {
            SymbolContents::Descriptor { .. } => 6,
            _ if self.descriptors.contains_key(&*symbol.name) => 8,
            _ if symbol.is_object => symbol.size.max(1).ilog2().min(4),
            _ => 0,
        });
        let section = &self.from.object.sections[piece.start.section];
        let power = needed.max()?.min(piece.start.offset.trailing_zeros()).min(section.alignment.max(1).ilog2());
        Some(power).filter(|power| *power > 0)
    }

    fn is_made_by_directive(&self, symbol: &StoredSymbol) -> bool {
        let described = symbol.described().and_then(|kernel| self.descriptors.get(kernel));
        described.is_some_and(|described| described.is_exact && !described.is_header())
    }

    fn attributes(&mut self, symbol: &StoredSymbol) {
        // A descriptor takes the visibility that its kernel had, which then becomes protected.
        let described = self.descriptors.get(&*symbol.name).filter(|described| described.is_exact);
        let visibility = described.map_or(symbol.visibility, |described| described.symbol.visibility);
        let binding = (!symbol.is_local).then_some(if symbol.is_weak { ".weak" } else { ".globl" });
        let name = spelt(&symbol.name);
        for directive in binding.into_iter().chain(visibility) {
            self.page.input.text.extend([directive, " ", &name, "\n"]);
        }
        if matches!(symbol.contents, SymbolContents::KernelCode(_)) {
            self.line(".amdgpu_hsa_kernel ", &name);
        } else if symbol.is_function || symbol.is_object {
            self.line(".type ", &format!("{name},@{}", if symbol.is_function { "function" } else { "object" }));
        }
    }

    fn label_at(&mut self, place: Place) {
        if let Some(label) = self.from.references.labels.get(&place) {
            self.page.input.text.extend([label, ":\n"]);
        }
    }

    pub(super) fn symbols_without_a_section(&mut self) {
        self.from.object.declared.iter().for_each(|symbol| self.attributes(symbol));
        for symbol in self.from.object.symbols.iter().flatten() {
            let (name, size, address) = (spelt(&symbol.name), symbol.size, symbol.address);
            let statement = match symbol.home {
                Home::Absolute if !symbol.is_local => format!(".set {name}, {address:#x}"),
                Home::Common => format!(".comm {name}, {size}, {address}"),
                Home::Lds => format!(".amdgpu_lds {name}, {size}, {address}"),
                _ => continue,
            };
            self.attributes(symbol);
            self.line("", &statement);
        }
    }
}
