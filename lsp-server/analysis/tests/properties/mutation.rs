//! Random edits of the kind that people make, and the quick seeded version of the fuzz targets.

use std::ops::Range;
use std::path::Path;

use amdhsa_analysis::{Analysis, Options};
use fastrand::Rng;

pub const THREE_KERNELS: &str = include_str!("three-kernels.s");

const PIECES: &[&str] = &[
    "",
    "",
    "",
    " ",
    "  ",
    "\t",
    "\n",
    "\r\n",
    "\r",
    "\n    ",
    "\n  - ",
    "\n      - ",
    "- ",
    ":",
    ": ",
    ",",
    "{",
    "}",
    "[",
    "]",
    "\"",
    "'",
    "#",
    " # ",
    ";",
    "//",
    "/*",
    "*/",
    "\\",
    "!str ",
    "&a ",
    "*a",
    "|",
    ">",
    "%",
    "?",
    "...",
    "---",
    "0",
    "1",
    "4",
    "9",
    "64",
    "-1",
    "x",
    "é",
    "😀",
    "\u{2028}",
    ".",
    ".size",
    ".size: 4",
    ".name: fill",
    "fill",
    "scale",
    ".kd",
    "v200",
    "s0",
    "s[0:1]",
    "s_endpgm\n",
    "wait",
    "later",
    "=",
    "(",
    ".amdgcn.next_free_vgpr",
    "s_branch .Ldone\n",
    ".amdhsa_ieee_mode 0\n",
    ".end_amdhsa_kernel",
    ".end_amdgpu_metadata",
];

pub const STATEMENTS: &[&str] = &[
    ".if x\n",
    ".if 0\n",
    ".ifdef y\n",
    ".else\n",
    ".elseif 1\n",
    ".endif\n",
    ".macro m a, b=2, c:vararg\n",
    ".endm\n",
    "m 1 %2, <3>\n",
    ".rept 3\n",
    ".irp a,1,2\n",
    ".irpc a,12\n",
    ".endr\n",
    ".exitm\n",
    ".altmacro\n",
    "\\a",
    "\\@",
    "\\()",
    ".include \"self.inc\"\n",
    "#if X\n",
    "#else\n",
    "#endif\n",
    "#define size (4 + \\\n X)\n",
    "#define f(x) x\n",
    "#include \"self.inc\"\n",
    "max(",
    ".purgem m\n",
];

/// The rounds of a seeded test. `AMDHSA_ROUNDS` asks for more.
pub fn rounds(usual: u64) -> u64 {
    std::env::var("AMDHSA_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}

pub fn random_edit(rng: &mut Rng, text: &str) -> (Range<usize>, String) {
    let start = text.floor_char_boundary(rng.usize(..=text.len()));
    let line = amdhsa_analysis::text::line_around(text, start);
    let piece = rng.choice(PIECES).unwrap().to_string();
    match rng.u8(..10) {
        0 => (line.start..line.next_start(), String::new()),
        1 => (line.start..line.start, format!("{}{}", line.text, line.ending)),
        2 => (line.end()..line.end(), piece),
        3..6 => (start..start, piece),
        _ => (start..text.ceil_char_boundary(start + rng.usize(..4)), piece),
    }
}

#[test]
fn damaged_text_gives_diagnostics_that_lie_in_it() {
    for seed in 0..rounds(1_500) {
        let (mut rng, mut text) = (Rng::with_seed(seed), THREE_KERNELS.to_owned());
        for _ in 0..rng.u8(1..30) {
            let (range, piece) = random_edit(&mut rng, &text);
            let line = amdhsa_analysis::text::line_around(&text, range.start).start;
            match rng.bool() {
                true => text.replace_range(range, &piece),
                false => text.insert_str(line, rng.choice(STATEMENTS).unwrap()),
            }
        }
        let name = rng.choice(["k.s", "k.s", "k.S", "k.amdhsa.yaml"]).unwrap();
        if name.ends_with("yaml") {
            text.drain(..text.find("amdhsa.version").unwrap_or(0));
        }
        let options = Options { llvm: rng.choice([None, Some(14), Some(17), Some(19)]).unwrap(), ..Options::default() };
        let analysis = Analysis::new(Path::new(name), text.clone(), &options, &[("self.inc", ".set x, 1\n.if x\n")]);
        for diagnostic in analysis.diagnostics() {
            let edits = diagnostic.fixes.iter().flat_map(|fix| &fix.edits).map(|edit| edit.at);
            for at in diagnostic.labels.iter().map(|label| label.at).chain(edits).chain([diagnostic.at]) {
                let whole = analysis.sources().slice(amdhsa_analysis::Location { start: 0, end: usize::MAX, ..at });
                assert!(whole.get(at.range()).is_some(), "seed {seed}: {at:?} in {diagnostic:?}");
            }
        }
    }
}
