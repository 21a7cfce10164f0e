//! What another core does for a large file, while the pass is on its way through it.
//!
//! It has to guess where the metadata is and what the target is. Its work is only used if the pass comes to the same.

use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::fault::Faults;
use amdhsa_syntax::text::MappedText;
use amdhsa_syntax::yaml::{self, Input, Parsed};
use memchr::memmem;

use crate::Options;
use crate::expand::block;
use crate::listing::Memories;
use crate::parallel::Deadline;
use crate::target::Target;

#[derive(Default)]
pub(super) struct Foresight {
    pub block: Option<ForeseenBlock>,
    pub lines: ForeseenLines,
}

pub(super) struct ForeseenBlock {
    input: Input,
    llvm: u8,
    parsed: Parsed,
    faults: Faults,
}

#[derive(Default)]
pub(super) struct ForeseenLines(Target, Memories);

impl Foresight {
    pub fn of(main: &MappedText, options: &Options, deadline: &Deadline) -> Foresight {
        let (text, llvm) = (&*main.text, options.llvm_version());
        let block = ForeseenBlock::of(main, llvm);
        let id = after(text, ".amdgcn_target").and_then(|mut cursor| text.get(cursor.name()));
        let target = options.target(id);
        Foresight { block, lines: ForeseenLines(target, Memories::of_text(text, target, llvm, deadline)) }
    }
}

impl ForeseenBlock {
    fn of(main: &MappedText, llvm: u8) -> Option<ForeseenBlock> {
        let start = after(&main.text, ".amdgpu_metadata")?.at;
        let collected = block::collect(main, start..main.text.len(), ".end_amdgpu_metadata", None);
        let (input, mut faults) = (collected.end.map(|_| collected.input)?, Faults::default());
        Some(ForeseenBlock { parsed: yaml::parse(&input, llvm, &mut faults), input, llvm, faults })
    }

    /// As [`yaml::parse`], which it spares if that is what has been foreseen.
    pub fn parse(foreseen: &mut Option<ForeseenBlock>, input: &Input, llvm: u8, report: &mut Faults) -> Parsed {
        match foreseen.take_if(|it| it.llvm == llvm && it.input == *input) {
            Some(ForeseenBlock { parsed, faults, .. }) => {
                report.append(faults);
                parsed
            }
            None => yaml::parse(input, llvm, report),
        }
    }
}

impl ForeseenLines {
    pub fn on(&self, target: Target) -> Memories {
        if self.0 == target { self.1.clone() } else { Memories::default() }
    }
}

fn after<'a>(text: &'a str, directive: &str) -> Option<Cursor<'a>> {
    Some(Cursor::new(text, memmem::find(text.as_bytes(), directive.as_bytes())? + directive.len()))
}
