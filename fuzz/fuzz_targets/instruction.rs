#![no_main]

use amdhsa_analysis::asm::Cursor;
use amdhsa_analysis::asm::expression::NoSymbols;
use amdhsa_isa::{Candidates, read, retarget};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let chosen = Candidates::ALL.iter().nth(text.len() % 48);
    let (start, candidates) = (Cursor::new(text, 0), chosen.map_or(Candidates::ALL, |it| it.alone()));
    let reading = read(&mut { start }, &NoSymbols, candidates);
    assert_eq!(reading.candidates.is_empty(), reading.faults.iter().any(|fault| fault.kind.is_error()));
    let respelling = retarget::fix(start, &NoSymbols, candidates, false);
    let fixes = reading.faults.iter().flat_map(|fault| &fault.fixes).chain(&respelling);
    assert!(fixes.flat_map(|fix| &fix.edits).all(|(range, _)| text.get(range.clone()).is_some()));
});
