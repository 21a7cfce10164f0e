#![no_main]

use std::path::Path;

use amdhsa_analysis::binary::Binary;
use amdhsa_analysis::inspect::human::Detail;
use amdhsa_analysis::{Options, convert, inspect};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let binary = Binary::read(bytes);
    for object in binary.code_objects() {
        let opened = object.open(Path::new("k.co"), &Options::default());
        drop((opened.problems(), inspect::human::render(&inspect::of_code_object(&opened), Detail::Full)));
        drop(object.disassemble(None));
        if let Ok((documents, _)) = opened.metadata().into_current() {
            drop(convert::write(&documents, convert::Form::Yaml));
        }
    }
    drop(binary.damage(&Options::default()));
});
