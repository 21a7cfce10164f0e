//! Asks `probe.cpp` about LLVM's assembler, many questions at a time.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::thread;

/// LLVM's assembler for one processor and wave size.
#[derive(Clone)]
pub struct Assembler<'a> {
    pub probe: &'a Path,
    pub processor: String,
    pub wave_size: u32,
}

/// A line of the match table.
#[derive(Clone, PartialEq, Eq)]
pub struct Row {
    pub place: Place,
    pub mnemonic: String,
    pub opcode: usize,
    pub classes: Vec<u16>,
}

/// Where a row is. The assembler tries the variants in order: short, VOP3, SDWA, SDWA of gfx9, DPP, VOP3 with DPP.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    pub variant: usize,
    pub index: usize,
}

/// An `MCInstrDesc`.
pub struct Description {
    pub name: String,
    /// How many operands, at the start, are written.
    pub results: usize,
    pub target_flags: u64,
    /// From bit 0: loads, stores, branches, calls, stops.
    pub properties: u64,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub operands: Vec<OperandDescription>,
}

pub struct OperandDescription {
    /// The number of its `OpName`, or 255.
    pub name: u8,
    pub operand_type: u8,
    pub tied_to: Option<usize>,
}

/// Operands to try on a row that has just these classes, with the custom parser of the class `parser`. 0 is no class.
pub struct Trial {
    pub parser: u16,
    pub classes: [u16; 2],
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Unparsed,
    Unmatched,
    Matched,
}

pub struct Assembled {
    pub bytes: Vec<u8>,
    /// The names of registers, and the values of immediates.
    pub operands: Vec<String>,
}

impl Assembler<'_> {
    fn ask(&self, questions: impl Iterator<Item = String>) -> Vec<String> {
        let input: String = questions.map(|question| question + "\n").collect();
        let features = if self.wave_size == 0 { String::new() } else { format!("+wavefrontsize{}", self.wave_size) };
        let mut command = Command::new(self.probe);
        command.args([&self.processor, &features]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().expect("the probe starts");
        let mut pipe = child.stdin.take().expect("its input is piped");
        let output = thread::scope(|scope| {
            let input = &input;
            scope.spawn(move || pipe.write_all(input.as_bytes()));
            child.wait_with_output().expect("the probe ends")
        });
        let answers: Vec<String> = String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect();
        assert_eq!(answers.len(), input.lines().count(), "the probe stopped at {:?}", input.lines().nth(answers.len()));
        answers
    }

    fn ask_one(&self, question: &str) -> String {
        self.ask([question.to_owned()].into_iter()).concat()
    }

    pub fn processors(&self) -> Vec<String> {
        words(&self.ask_one("processors"))
    }

    pub fn features(&self) -> Vec<String> {
        words(&self.ask_one("features"))
    }

    /// The rows that this processor has, in the order in which they are tried.
    pub fn rows(&self) -> Vec<Row> {
        let row = |text: &str| {
            let words = words(text);
            let place = Place { variant: number(&words[0]), index: number(&words[1]) };
            let classes = words[4..].iter().map(|class| number(class)).collect();
            Row { place, mnemonic: words[2].clone(), opcode: number(&words[3]), classes }
        };
        self.ask_one("rows").split_terminator(';').map(row).collect()
    }

    /// By opcode.
    pub fn descriptions(&self) -> Vec<Description> {
        let operand = |text: &&str| {
            let words = words(text);
            OperandDescription {
                name: number(&words[0]),
                operand_type: number(&words[1]),
                tied_to: words[2].parse().ok(),
            }
        };
        let description = |text: &str| {
            let parts: Vec<&str> = text.split('|').collect();
            let head = words(parts[0]);
            Description {
                name: head[0].clone(),
                results: number(&head[2]),
                target_flags: number(&head[3]),
                properties: number(&head[4]),
                reads: words(parts[1]),
                writes: words(parts[2]),
                operands: parts[3..].iter().map(operand).collect(),
            }
        };
        self.ask_one("opcodes").split_terminator(';').map(description).collect()
    }

    pub fn try_classes(&self, trials: &[Trial]) -> Vec<Outcome> {
        let question = |it: &Trial| format!("classes {} {} {} {}", it.parser, it.classes[0], it.classes[1], it.text);
        let outcome = |answer: String| match answer.as_str() {
            "2" => Outcome::Matched,
            "1" => Outcome::Unmatched,
            _ => Outcome::Unparsed,
        };
        self.ask(trials.iter().map(question)).into_iter().map(outcome).collect()
    }

    /// Encodes operands with one row, without the checks that follow a match.
    pub fn assemble(&self, lines: &[(Place, String)]) -> Vec<Option<Assembled>> {
        let question = |(place, text): &(Place, String)| format!("assemble {} {} {text}", place.variant, place.index);
        let assembled = |answer: String| {
            let (hex, operands) = answer.split_once(' ').unwrap_or((&answer, ""));
            let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).ok());
            Some(Assembled { bytes: bytes.collect::<Option<_>>()?, operands: words(operands) })
                .filter(|it| !it.bytes.is_empty())
        };
        self.ask(lines.iter().map(question)).into_iter().map(assembled).collect()
    }

    /// The text of each code that is exactly one instruction.
    pub fn disassemble(&self, codes: &[Vec<u8>]) -> Vec<Option<String>> {
        let hex = |bytes: &Vec<u8>| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
        let text =
            |(answer, code): (String, &Vec<u8>)| Some(answer.strip_prefix(&format!("{} ", code.len()))?.to_owned());
        self.ask(codes.iter().map(|bytes| format!("disassemble {}", hex(bytes))))
            .into_iter()
            .zip(codes)
            .map(text)
            .collect()
    }

    /// Each opcode with 0 for every operand.
    pub fn print(&self, opcodes: &[usize]) -> Vec<String> {
        self.ask(opcodes.iter().map(|opcode| format!("print {opcode}")))
    }

    /// What each name stands for, once for each variant in which it is an alias.
    pub fn aliases(&self, names: &[String]) -> Vec<Vec<String>> {
        self.ask(names.iter().map(|name| format!("alias {name}"))).iter().map(|answer| words(answer)).collect()
    }

    /// Those of the names that are an alias on some processor.
    pub fn aliases_anywhere(&self, names: Vec<String>) -> Vec<String> {
        let answers = self.ask(names.iter().map(|name| format!("alias-anywhere {name}")));
        names.into_iter().zip(answers).filter(|(_, answer)| !answer.is_empty()).map(|(name, _)| name).collect()
    }
}

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}

fn number<T: FromStr>(text: &str) -> T {
    text.parse().unwrap_or_else(|_| panic!("the probe answered {text:?} for a number"))
}
