#![no_main]

use amdhsa_analysis::asm::Cursor;
use amdhsa_analysis::asm::expression::NoSymbols;
use amdhsa_isa::{Candidates, decode, read};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let Some(candidate) = Candidates::since(8, 0).iter().cycle().nth(usize::from(*choice)) else { return };
    let (Some(decoded), mut text) = (decode(bytes, candidate), String::new()) else { return };
    // Otherwise a disassembly would get an error.
    if decoded.print(&mut text) {
        let reading = read(&mut Cursor::new(&text, 0), &NoSymbols, candidate.alone());
        assert!(!reading.candidates.is_empty(), "{candidate:?} {text}: {:?}", reading.faults);
        assert_eq!(reading.instruction.and_then(|it| it.size()), Some(decoded.size as u8), "{candidate:?} {text}");
    }
});
