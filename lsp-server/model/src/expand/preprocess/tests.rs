//! Compares the preprocessor with clang's, and a part done again with the whole.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use amdhsa_syntax::text::{FileId, MappedText, Sources};
use fastrand::Rng;

use super::Preprocessed;
use crate::expand::Assembly;
use crate::expand::reader::Reader;
use crate::{Model, Options};

const BLOCK: (&str, &str) = (".amdgpu_metadata\n", ".end_amdgpu_metadata\n");
const PUNCTUATION: &[&str] = &[
    ".", ",", ":", "+", "-", "<", ">", "=", "[", "]", "&", "|", "% ", "!", "\\n", "@", "$", ";", "()", "(a, b)", "<<",
];
const WORDS: &[&str] = &["__LINE__", "a", "v1", "7", "0x1e", "1.5", "\"s A\\\"\"", "'c'", "__COUNTER__"];
const MACROS: [(&str, &[&str]); 7] = [
    ("A", &[]),
    ("B", &[]),
    ("F", &["x"]),
    ("G", &["x", "y"]),
    ("H", &["x"]),
    ("V", &["__VA_ARGS__"]),
    ("W", &["x", "__VA_ARGS__"]),
];

fn preprocessed(text: &str) -> Preprocessed {
    let (options, mut sources) = (Options::default(), Sources::new(Path::new("k.S"), text.to_owned()));
    let mut assembly = Assembly::new(options.target(None), options.llvm_version());
    let main = sources.mapped(FileId::MAIN, Default::default());
    super::run(&mut Reader::new(&mut sources, &mut assembly, &options, &[]), &main)
}

fn written(lines: &str) -> MappedText {
    Sources::new(Path::new("k.S"), lines.to_owned()).mapped(FileId::MAIN, Default::default())
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    random.choice(choices).unwrap()
}

/// A few tokens and calls. `parameters` is given in the body of a macro.
fn phrase(random: &mut Rng, parameters: Option<&[&str]>, depth: usize) -> String {
    let mut text = String::new();
    for index in 0..random.usize(..5 - depth) {
        text += pick(random, &["", "", " ", " ", "  ", "\t", " /* c */"]);
        if parameters.is_some() && depth == 0 && index > 0 && random.u8(..5) == 0 {
            text += pick(random, &["##", " ## "]);
        }
        let (name, wanted) = random.choice(MACROS).unwrap();
        match (random.u8(..10), parameters) {
            (0..4, Some(parameters @ [_, ..])) => {
                text += pick(random, &["", "", "", " #"]);
                text += pick(random, parameters);
            }
            (4, Some([.., "__VA_ARGS__"])) if depth == 0 => {
                text += pick(random, &[",##__VA_ARGS__ a", " a __VA_OPT__(, A)"])
            }
            (0 | 1 | 5, _) if depth < 2 && !wanted.is_empty() => {
                let count = if wanted.contains(&"__VA_ARGS__") { random.usize(1..4) } else { wanted.len() };
                let arguments: Vec<_> = (0..count).map(|_| phrase(random, parameters, depth + 1)).collect();
                // After one call over several lines, clang breaks the line inside the next.
                let may_break = parameters.is_none() && depth == 0 && !text.contains('\n');
                let gap = pick(random, &["", " ", if may_break { "\n " } else { "" }]);
                text += &format!(" {name}{gap}({})", arguments.join(&format!(",{gap}")));
            }
            (2 | 6, _) => text += name,
            (3 | 7, _) => text += pick(random, if depth == 0 { WORDS } else { &WORDS[1..] }),
            _ => text += pick(random, if depth == 0 { PUNCTUATION } else { &PUNCTUATION[2..] }),
        }
    }
    text
}

fn condition(random: &mut Rng, depth: usize) -> String {
    if depth == 0 {
        return pick(random, &["0", "1", "2", "-3", "5u", "0x10", "'a'", "defined A", "!defined(Z)", "Z", "~0"]).into();
    }
    let (left, right) = (condition(random, depth - 1), condition(random, depth - 1));
    let operators =
        ["+", "-", "*", "<", ">=", "==", "!=", "&", "|", "^", "&&", "||", "? 0 :", "/ 2 +", "% 3 -", ">> 1 <"];
    let joined = format!("{left} {} {right}", pick(random, &operators));
    if random.bool() { format!("({joined})") } else { joined }
}

/// Definitions, and lines that use them.
fn sample(random: &mut Rng) -> (String, String) {
    let mut definitions = String::from("#undef Z\n");
    for (name, parameters) in MACROS {
        let list = format!("({})", parameters.join(", ").replace("__VA_ARGS__", "..."));
        let list = if parameters.is_empty() { "" } else { &list };
        definitions += &format!("#undef {name}\n#define {name}{list} {}\n", phrase(random, Some(parameters), 0));
    }
    definitions +=
        &format!("#if {}\nyes\n#elif {}\nmaybe\n#else\nno\n#endif\n", condition(random, 2), condition(random, 1));
    (definitions, (0..4).map(|_| phrase(random, None, 0) + " end\n").collect())
}

/// Without what no reader can tell apart: empty lines, line markers, and the width of a gap after a colon.
fn significant_lines(text: &str, is_exact: bool) -> Vec<String> {
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("# "));
    let tidy = |line: &str| match is_exact {
        true => line
            .trim_end()
            .split(": ")
            .enumerate()
            .map(|(at, it)| if at == 0 { it } else { it.trim_start() })
            .collect::<Vec<_>>()
            .join(": "),
        false => line.replace("/* c */", " ").split_whitespace().collect::<Vec<_>>().join(" "),
    };
    lines.map(tidy).collect()
}

/// What clang prints, and the lines on which it finds an error.
fn clang(text: &str) -> (String, Vec<usize>) {
    let mut command = Command::new("clang-22");
    command.args([
        "-E",
        "-w",
        "-ferror-limit=0",
        "-x",
        "assembler-with-cpp",
        "--target=amdgcn-amd-amdhsa",
        "-nogpulib",
        "-",
    ]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    let errors = messages.lines().filter(|line| line.contains(": error: "));
    (
        String::from_utf8(output.stdout).unwrap(),
        errors.map(|line| line.split(':').nth(1).unwrap().parse().unwrap()).collect(),
    )
}

#[test]
#[ignore = "needs clang-22"]
fn random_macros_expand_as_in_clang() {
    const SEPARATOR: &str = "next_sample\n";
    let count = std::env::var("SAMPLES").map_or(600, |count| count.parse().unwrap());
    let mut samples: Vec<String> = (0..count)
        .map(|seed: u64| {
            let (definitions, lines) = sample(&mut Rng::with_seed(seed));
            let (open, close) = if seed.is_multiple_of(3) { ("", "") } else { BLOCK };
            format!("#line 1\n{definitions}{open}{lines}{close}{SEPARATOR}")
        })
        .collect();
    // With no `#line`, an error's line tells its sample.
    let (_, errors) = clang(&samples.concat().replace("#line 1", ""));
    let mut first_line = 1;
    samples.retain(|sample| {
        let lines = first_line..first_line + sample.lines().count();
        first_line = lines.end;
        let is_sound = !errors.iter().any(|line| lines.contains(line));
        let model =
            Model::new(Path::new("k.S"), format!("{sample}.amdhsa_code_object_version 5\n"), &Options::default(), &[]);
        let finds_fault = model.faults().any(|fault| fault.message.contains("and is given"));
        assert_eq!(finds_fault, !is_sound, "{sample}");
        is_sound
    });
    assert!(samples.len() as u64 > count / 2);
    let whole = samples.concat();
    let (ours, theirs) = (preprocessed(&whole).text.text, clang(&whole).0);
    assert_eq!(ours.matches(SEPARATOR).count(), theirs.matches(SEPARATOR).count());
    let mut differences = Vec::new();
    for ((sample, ours), theirs) in samples.iter().zip(ours.split(SEPARATOR)).zip(theirs.split(SEPARATOR)) {
        let [ours, theirs] = [ours, theirs].map(|text| significant_lines(text, sample.contains(BLOCK.0)));
        if ours != theirs {
            differences.push(format!("{sample} ours: {ours:?}\nclang: {theirs:?}\n"));
        }
    }
    differences.sort_by_key(String::len);
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(6)].join("\n")
    );
}

#[test]
fn lines_done_again_equal_the_whole() {
    let mut answered = 0;
    for seed in 0..300 {
        let (definitions, lines) = sample(&mut Rng::with_seed(seed));
        let (open, close) = if seed % 2 == 0 { ("", "") } else { BLOCK };
        let whole = preprocessed(&format!("{definitions}{open}from\n{lines}to\n{close}#define A later\n"));
        let text = &*whole.text.text;
        let (start, end) = (text.find("from\n").unwrap() + "from\n".len(), text.rfind("to\n").unwrap());
        if let Some(again) = whole.again(start, &written(&lines)) {
            assert_eq!(&*again.text, &text[start..end], "{definitions}{lines}");
            answered += 1;
        }
    }
    assert!(answered > 60, "{answered}");
}

#[test]
fn lines_that_reach_further_are_not_done_again() {
    let whole = preprocessed("#define F(x) x\n");
    let again = |lines: &str| whole.again(0, &written(lines));
    assert_eq!(&*again("F(\n1) 2\n").unwrap().text, "1 2\n");
    for lines in ["#undef F\n", "a /*\n", "a \\\n", "F(1\n", "F\n", "(1)\n", "F(1, 2)\n", "__LINE__\n"] {
        assert!(again(lines).is_none(), "{lines:?}");
    }
}

#[test]
fn lines_with_no_macro_are_one_part_of_the_map() {
    let lines = "\ts_mov_b32   s0,\ts1 /* a */ ; it's #1\n.macro m x\n  s_nop \\x // b\n.endm\n".repeat(100);
    let text = preprocessed(&format!("#define N 1\n{lines}")).text;
    assert!(text.text.starts_with(&lines));
    assert!(text.weight() <= text.text.len() + 8);
}

#[test]
fn an_argument_is_where_it_is_written_and_a_body_where_it_is_called() {
    let written = "#define ADD(a, b) v_add a, b\n  ADD(v0,\n v1)\n";
    let text = preprocessed(written).text;
    let place = |word: &str| text.text.find(word).map(|at| &written[text.span(at..at + word.len()).range()]);
    assert_eq!((place("v0"), place("v1"), place("v_add")), (Some("v0"), Some("v1"), Some("ADD(v0,\n v1)")));
}

/// Searching on from each one would take many minutes.
#[test]
fn a_condition_may_nest_many_tests_for_a_header() {
    const TESTS: usize = 200_000;
    for closed in [0, TESTS] {
        let text = format!("#if {}{}\n#endif\nlast\n", "__has_include(".repeat(TESTS), ")".repeat(closed));
        assert!(preprocessed(&text).text.text.contains("last"));
    }
}
