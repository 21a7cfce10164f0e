//! What the text targets do with an input.

use std::path::Path;

use amdhsa_analysis::{Analysis, FileId, LLVM_VERSIONS, Location, Options, Position, convert, features, upgrade};

/// Analyses the text under one of `names`, and edits it. Its length makes the choices.
pub fn text(names: &[&str], bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (name, llvm) = (names[text.len() % names.len()], LLVM_VERSIONS.cycle().nth(text.len() / 8 % 9));
    let options = Options { llvm, ..Options::default() };
    let mut analysis = Analysis::new(Path::new(name), text.to_string(), &options, &[("self.inc", &*text)]);
    let offset = text.floor_char_boundary(text.len() * (text.len() % 61) / 60);
    ask(&analysis, offset);
    drop(convert::Metadata::of_source(&analysis).into_current());
    if upgrade::is_v2(&analysis) {
        drop(upgrade::upgrade(&analysis).map(|upgrade| upgrade.apply(&text)));
    }
    analysis.apply(FileId::MAIN, offset..text.ceil_char_boundary(offset + 1), &text[..text.floor_char_boundary(2)]);
    ask(&analysis, offset);
}

fn ask(analysis: &Analysis, offset: usize) {
    let diagnostics = analysis.diagnostics();
    // The features cost many times what reading does, so most inputs go without.
    if !offset.is_multiple_of(16) {
        return;
    }
    let (cursor, point) = (Position::in_main(offset), Location { file: FileId::MAIN, start: offset, end: offset });
    drop((features::hover(analysis, cursor), features::completions(analysis, cursor)));
    drop((features::definitions(analysis, cursor), features::references(analysis, cursor)));
    drop((features::signature_help(analysis, cursor), features::highlights(analysis, cursor)));
    if analysis.is_current() {
        drop((
            features::outline(analysis, FileId::MAIN),
            features::folds(analysis, FileId::MAIN),
            features::lenses(analysis, FileId::MAIN),
        ));
        let before = Location { start: 0, ..point };
        drop((features::inlay_hints(analysis, before), features::word_hints(analysis, before)));
        drop((features::register_hints(analysis, before), features::colours(analysis, before)));
        drop((features::kernel_view(analysis, cursor), features::rename(analysis, cursor, "renamed")));
        drop(features::actions(analysis, point, &diagnostics[..diagnostics.len().min(2)]));
    }
}
