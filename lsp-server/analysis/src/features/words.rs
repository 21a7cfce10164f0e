//! Shows what `.long` words among instructions encode, as inlay hints and for hover.

use std::collections::BTreeMap;

use super::InlayHint;
use super::context::{in_file, instruction_named};
use super::markdown::{self, code};
use crate::text::Position;
use crate::{Language, Location, Model};

/// Some editors ask for a whole file at once.
const MOST_HINTS: usize = 100_000;

pub fn word_hints(model: &Model, within: Location) -> Vec<InlayHint> {
    // A disassembly has the same in its comments.
    if model.language() == Language::CodeObject {
        return Vec::new();
    }
    let tooltip = || "The instruction that these words encode.".to_owned();
    let hint = |(at, label): (Location, String)| InlayHint { offset: at.end, label, tooltip: tooltip() };
    encoded_in(model, within).map(hint).collect()
}

pub(super) fn explain(model: &Model, position: Position) -> Option<String> {
    let (_, text) = encoded_in(model, in_file(position.file, position.offset..position.offset)).next()?;
    let (name, suffix) = instruction_named(text.split(' ').next()?)?;
    let page =
        markdown::instruction(name, suffix, None, model.candidates_at(position), model.target().processor_name());
    Some(format!("Encodes {}\n\n{page}", code(&text)))
}

/// Words in a macro are left out if they encode something else in another call.
fn encoded_in(model: &Model, within: Location) -> impl Iterator<Item = (Location, String)> {
    let mut found = BTreeMap::new();
    for listing in model.listings_with_words(within) {
        for index in (0..listing.items.len()).filter(|index| listing.is_decoded(*index)) {
            let at = model.locate(listing.span(index));
            if at.file == within.file && at.start <= within.end && within.start <= at.end && found.len() < MOST_HINTS {
                let text = listing.disassembled(index);
                found.entry(at).or_insert_with(|| text.clone()).take_if(|first| Some(&*first) != text.as_ref());
            }
        }
    }
    found.into_iter().filter_map(|(at, text)| Some((at, text?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::context::in_main;
    use crate::features::hover;
    use crate::features::testing::Fixture;

    const TARGET: &str = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n";

    fn hints(text: &str) -> Vec<String> {
        let hints = word_hints(&Fixture::new(text).analysis, in_main(0..text.len()));
        hints.iter().map(|it| format!("{} {}", &text[it.offset - 4..it.offset], it.label)).collect()
    }

    #[test]
    fn words_are_joined_and_parted_as_the_hardware_does() {
        let code = ".long 0xc0060080\n.int 0x0010, 0xbf8cc07f ; two\n.long 0xffffffff, 0xbf810000\n.long unset\n\
            .long 0xbf810000\n.rodata\n.long 0xbf810000\n";
        let expected = ["0010 s_load_dwordx2 s[2:3], s[0:1], 0x10", "c07f s_waitcnt lgkmcnt(0)", "0000 s_endpgm"];
        assert_eq!(hints(&format!("{TARGET}{code}")), expected);
    }

    #[test]
    fn words_that_may_mean_several_things_get_no_hint() {
        assert!(hints(".amdhsa_code_object_version 5\n.long 0xbf810000\n").is_empty());
        assert!(hints(&format!("{TARGET}.irp n, 0, 1\n.long 0xbf800000 + \\n + 0\n.endr\n")).is_empty());
    }

    #[test]
    fn a_document_with_no_code_gets_no_hint() {
        assert!(hints("amdhsa.kernels: []\n").is_empty());
    }

    #[test]
    fn hover_explains_the_instruction() {
        let text = format!("{TARGET}.long 0x7e0002ff, 0x40490fdb\n");
        let shown = hover(&Fixture::new(&text).analysis, Position::in_main(text.len() - 3)).unwrap().markdown;
        assert!(shown.starts_with("Encodes `v_mov_b32_e32 v0, 0x40490fdb`"), "{shown}");
    }
}
