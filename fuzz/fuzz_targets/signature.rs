#![no_main]

use amdhsa_analysis::generate::{NewKernel, Signature};
use amdhsa_analysis::model::target::Target;
use amdhsa_schemas::{NEWEST_LLVM, processors};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Signature::parse(text) {
        Ok(signature) => {
            let target = Target::of(&processors()[text.len() % processors().len()]);
            drop(NewKernel::new(&signature, target, NEWEST_LLVM).map(|kernel| kernel.file()));
        }
        Err(error) => assert!(text.get(error.span).is_some()),
    }
});
