#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| amdhsa_fuzz::text(&["k.s"], bytes));
