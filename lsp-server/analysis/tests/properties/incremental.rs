//! After any edits, an analysis that says it is current equals a fresh one.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use amdhsa_analysis::text::line_around;
use amdhsa_analysis::{Analysis, Diagnostic, FileId, Host, Options, Position};
use fastrand::Rng;

use crate::mutation::{STATEMENTS, THREE_KERNELS, random_edit, rounds};

const WITH_MACROS: &str = include_str!("with-macros.s");
const INCLUDE: &str = "shared.inc";
const SHARED: &str = "\
.ifndef shared_guard
.set shared_guard, 1
.set tile, 4
.set base, tile * 2
.macro clear first, count=2
  .set i, 0
  .rept \\count
    v_mov_b32 v[\\first + i], 0
    .set i, i + 1
  .endr
.endm
.endif
";

/// Lines that are at home among instructions.
const CODE: &[&str] = &[
    ".set tile, 6\n",
    "base = base + 1\n",
    "later = 3\n",
    ".Ldone:\n",
    ".Lmore:\n",
    "1:\n",
    "s_cbranch_scc0 .Lmore\n",
    "s_branch 1b\n",
    "clear 40\n",
    "s_load_dword s9, s[0:1], base\n",
    "s_waitcnt lgkmcnt(0)\n",
    "global_load_dword v3, v[0:1], off\n",
    "v_add_f32 v[base], v3, s9\n",
    ".long 0xbf800000\n",
    ".globl scale.kd\n",
    ".local scale\n",
    ".rodata\n",
    ".set .amdgcn.next_free_vgpr, 0\n",
    ".ifdef y\ntile = 2\n.endif\n",
    ".rept 2\ns_nop 0\n.endr\n",
];

struct Files {
    name: &'static str,
    main: String,
    include: String,
}

impl Host for Files {
    fn read(&self, path: &Path) -> io::Result<Arc<String>> {
        if path == Path::new(INCLUDE) {
            Ok(Arc::new(self.include.clone()))
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }
}

impl Files {
    fn new(name: &'static str, main: &str) -> Files {
        Files { name, main: main.to_owned(), include: SHARED.to_owned() }
    }

    fn analyse(&self) -> Analysis {
        Analysis::new(Path::new(self.name), self.main.clone(), &Options::default(), self)
    }

    fn text(&mut self, in_include: bool) -> &mut String {
        if in_include { &mut self.include } else { &mut self.main }
    }

    /// Returns whether the analysis kept up.
    fn edit(&mut self, analysis: &mut Analysis, in_include: bool, range: Range<usize>, new: &str) -> bool {
        self.text(in_include).replace_range(range.clone(), new);
        let Some(file) = analysis.sources().files().nth(in_include.into()) else { return analysis.is_current() };
        let is_current = analysis.apply(file, range, new);
        assert_eq!(&text_of(analysis, file), self.text(in_include));
        is_current
    }
}

fn text_of(analysis: &Analysis, file: FileId) -> String {
    analysis.sources().pieces(file, 0).map(|(_, piece)| piece).collect()
}

/// The diagnostics, and the parts of the model that features show.
fn summary(analysis: &Analysis) -> Vec<String> {
    let show = |it: Diagnostic| {
        format!("{} {:?} {:?} {} {:?} {:?}", it.rule.name, it.severity, it.at, it.message, it.labels, it.fixes)
    };
    let kernels = analysis.kernels().map(|kernel| {
        let descriptor = kernel.descriptor.map(|descriptor| &descriptor.name);
        format!("{:?} {:?} {descriptor:?}", analysis.locate(kernel.node.span()), kernel.node)
    });
    let descriptors = analysis.descriptors().iter().map(|descriptor| {
        let loads: Vec<_> =
            descriptor.code.loads.iter().map(|it| (analysis.locate(it.span), it.start, it.read_dwords)).collect();
        let settings: Vec<_> =
            descriptor.settings.iter().map(|it| (analysis.locate(it.value_span), it.value)).collect();
        format!("{loads:?} {settings:?}")
    });
    let mut symbols: Vec<_> = (analysis.symbols().iter())
        .map(|symbol| {
            let definitions: Vec<_> = symbol.definitions().map(|it| (analysis.locate(it.at), it.value)).collect();
            format!("{} {:?} {:?} {definitions:?}", symbol.name, symbol.kind, symbol.exported)
        })
        .collect();
    symbols.sort();
    let macros = analysis.assembly().macros.iter().map(|it| format!("{} {:?}", it.name, analysis.locate(it.span)));
    analysis
        .diagnostics()
        .into_iter()
        .map(show)
        .chain(kernels)
        .chain(descriptors)
        .chain(symbols)
        .chain(macros)
        .collect()
}

fn preprocessed(text: &str) -> String {
    let text =
        text.replace(".include", "#include").replace("v_mov_b32 v7", "MOVE v7").replace(".size: 8", ".size: POINTER");
    format!("#define MOVE v_mov_b32\n#define POINTER 8\n{text}")
}

fn files(rng: &mut Rng) -> Files {
    let mut text = rng.choice([THREE_KERNELS, WITH_MACROS]).unwrap().to_owned();
    if rng.u8(..4) == 0 {
        text = text.replace("...\n", rng.choice(["", "amdhsa.printf: []\n"]).unwrap());
    }
    if rng.u8(..4) == 0 {
        text = text.replace("next_free_vgpr 8", "next_free_vgpr .amdgcn.next_free_vgpr");
    }
    let name = rng.choice(["k.s", "k.s", "k.s", "k.S", "k.S", "k.yaml"]).unwrap();
    let mut files = match name {
        "k.yaml" => Files::new(name, &text[text.find("---").unwrap()..text.find(".end_amdgpu").unwrap()]),
        "k.S" => Files::new(name, &preprocessed(&text)),
        _ => Files::new(name, &text),
    };
    if name != "k.yaml" && rng.u8(..6) == 0 {
        files.include += &files.main.split_off(files.main.find(".amdgpu_metadata").unwrap());
        files.main = files.main.replace(".include", ";").replace("#include", "//") + ".include \"shared.inc\"\n";
    }
    let ending = rng.choice(["\n", "\n", "\n", "\n", "\r\n", "\r\n", "\r"]).unwrap();
    Files { main: files.main.replace('\n', ending), include: files.include.replace('\n', ending), ..files }
}

fn any_edit(rng: &mut Rng, text: &str) -> (Range<usize>, String) {
    let line = line_around(text, rng.usize(..=text.len()));
    match rng.u8(..10) {
        0 => (line.start..line.start, rng.choice(STATEMENTS).unwrap().to_string()),
        1..3 => (line.start..line.start, rng.choice(CODE).unwrap().to_string()),
        3 => (line.end()..line_around(text, line.next_start() + rng.usize(..60)).end().max(line.end()), String::new()),
        _ => random_edit(rng, text),
    }
}

#[test]
fn any_edits_give_what_a_fresh_analysis_gives() {
    let (mut incremental, mut all) = (0, 0);
    for seed in 0..rounds(400) {
        let mut rng = Rng::with_seed(seed);
        let mut files = files(&mut rng);
        let (mut analysis, mut undo) = (files.analyse(), Vec::new());
        for step in 0..24 {
            let undone = undo.pop_if(|_| rng.u8(..5) < 2);
            let (in_include, (range, new)) = undone.clone().unwrap_or_else(|| {
                let in_include = analysis.sources().files().count() > 1 && rng.u8(..4) == 0;
                (in_include, any_edit(&mut rng, files.text(in_include)))
            });
            let old = files.text(in_include)[range.clone()].to_owned();
            if undone.is_none() {
                undo.push((in_include, (range.start..range.start + new.len(), old.clone())));
            }
            let snapshot = (step % 8 == 0).then(|| (analysis.clone(), summary(&analysis)));
            let is_current = files.edit(&mut analysis, in_include, range.clone(), &new);
            if is_current {
                let (found, expected) = (summary(&analysis), summary(&files.analyse()));
                let differs = |from: &[String], to: &[String]| {
                    from.iter().filter(|it| !to.contains(it)).cloned().collect::<Vec<_>>()
                };
                let (extra, lacking) = (differs(&found, &expected), differs(&expected, &found));
                let (name, text) = (files.name, files.text(in_include));
                let shown = &text[text.floor_char_boundary(range.start.saturating_sub(300))
                    ..text.floor_char_boundary(range.start + 300)];
                assert!(
                    found == expected,
                    "seed {seed}, step {step}, {name}: {range:?} {old:?} to {new:?}\n{shown}\nextra: {extra:#?}\nlacking: {lacking:#?}"
                );
            } else if rng.u8(..4) > 0 {
                analysis = files.analyse();
            }
            if let Some((snapshot, before)) = snapshot {
                assert!(summary(&snapshot) == before, "seed {seed}, step {step}: the edit reached a snapshot");
            }
            (incremental, all) = (incremental + usize::from(is_current), all + 1);
        }
    }
    assert!(incremental * 5 > all, "only {incremental} of {all} edits were incremental");
}

/// Types a text after the first `after`, a character at a time.
#[track_caller]
fn check_typing(mut files: Files, in_include: bool, after: &str, typed: &str) -> Analysis {
    let mut analysis = files.analyse();
    let start = files.text(in_include).find(after).unwrap() + after.len();
    for (offset, character) in typed.char_indices() {
        let at = start + offset;
        let is_current = files.edit(&mut analysis, in_include, at..at, &character.to_string());
        assert!(is_current, "{}: {after:?} {:?}", files.name, &typed[..=offset]);
    }
    assert_eq!(summary(&analysis), summary(&files.analyse()));
    analysis
}

#[test]
fn typing_in_an_entry_a_descriptor_or_code_needs_no_new_analysis() {
    for (after, typed) in [
        (".sgpr_count: 22", "\n    .language: OpenCL C"),
        (".value_kind: by_value }", "\n      - .name: n\n        .offset: 16"),
        (".offset: 0, .size: 16,", " .name: all,"),
        ("    .name: fill", "_more"),
        ("_size: 64 }", " ; the last"),
        (".amdhsa_accum_offset 8", "\n  .amdhsa_ieee_mode 0"),
        ("v7, s10", "\n  s_load_dword s2, s[0:1], 0x40"),
        ("v7, s10", "\n.Lagain: s_branch .Lagain"),
        ("v7, s10", "\n.set unused, 4 * 5"),
        (".set count_", "at_"),
    ] {
        check_typing(Files::new("k.s", THREE_KERNELS), false, after, typed);
        check_typing(Files::new("k.S", &preprocessed(THREE_KERNELS)), false, after, typed);
    }
}

#[test]
fn an_edit_to_an_include_reaches_those_that_read_it() {
    let end = Position::in_main(WITH_MACROS.len());
    let analysis = check_typing(Files::new("k.s", WITH_MACROS), true, ".set base, tile * 2", "0");
    assert_eq!(analysis.evaluate("top", end), Some(84));
    let analysis = check_typing(Files::new("k.s", WITH_MACROS), true, ".set i, i + 1", "0");
    assert_eq!(analysis.evaluate("i", end), Some(20));
}

#[test]
fn a_change_of_nesting_needs_a_new_analysis() {
    let mut files = Files::new("k.s", WITH_MACROS);
    let (mut analysis, at) = (files.analyse(), WITH_MACROS.find(".set top").unwrap());
    assert!(!files.edit(&mut analysis, false, at..at, ".if 0\n"));
}
