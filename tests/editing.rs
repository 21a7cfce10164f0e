//! The edits that the editor features make, judged by the assembler.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use amdhsa_analysis::binary::Binary;
use amdhsa_analysis::features::{self, Action};
use amdhsa_analysis::{Analysis, FileId, Location, Options, Position, Severity};

use crate::support::{Project, applied, assemble, compiler_corpus};

const GFX942: &[&str] = &["-mcpu=gfx942"];

fn analyse(text: &str) -> Analysis {
    Analysis::new(Path::new("k.s"), text.to_owned(), &Options::default(), &[])
}

fn point(offset: usize) -> Location {
    Location { file: FileId::MAIN, start: offset, end: offset }
}

fn layouts_at(analysis: &Analysis, offset: usize) -> Vec<Action> {
    let mut actions = features::actions(analysis, point(offset), &[]);
    actions.retain(|action| action.title.starts_with("Lay out"));
    actions
}

#[derive(Clone)]
struct Argument {
    name: String,
    offset: Option<u64>,
    size: u64,
}

/// As C lays them out. Returns the end.
fn place(arguments: &mut [Argument]) -> u64 {
    arguments
        .iter_mut()
        .fold(0, |end: u64, argument| *argument.offset.insert(end.next_multiple_of(argument.size)) + argument.size)
}

/// The argument that holds a byte, and the byte's place in it.
fn holder(arguments: &[Argument], byte: u64) -> Option<(&str, u64)> {
    arguments.iter().find_map(|it| Some((&*it.name, byte.checked_sub(it.offset?).filter(|inside| *inside < it.size)?)))
}

/// The ways to write a load. The first `PLAIN_STYLES` use the kernarg pointer as it arrives.
const STYLES: [&str; 11] = [
    "{load} s[0:1], {hex} ; {mark}",
    ".set at_{index}, {start} | {load} s[0:1], 0+at_{index} ; {mark}",
    "{load} s[0:1], {start} ; {mark}",
    ".macro take_{index} at | {load} s[0:1], \\at | .endm | take_{index} {start} ; {mark}",
    ".macro take_{index} | {load} s[0:1], {start} | .endm | take_{index} ; {mark}",
    ".set at_{index}, {start} | s_movk_i32 s7, at_{index} | {load} s[0:1], at_{index} ; {mark}",
    ".long 0xbf800000 | {load} s[0:1], {start} ; {mark}",
    ".long {word}, {start} ; {mark}",
    "s_mov_b64 s[34:35], s[0:1] | s_swappc_b64 s[30:31], s[16:17] | {load} s[34:35], {start} ; {mark} | \
     s_mov_b64 s[0:1], s[34:35]",
    "v_writelane_b32 v2, s0, 0 | v_writelane_b32 v2, s1, 1 | v_readlane_b32 s20, v2, 0 | v_readlane_b32 s21, v2, 1 | \
     {load} s[20:21], {start} ; {mark}",
    "s_add_u32 s22, s0, 4 | s_addc_u32 s23, s1, 0 | {load} s[22:23], {start}-4 ; {mark}",
];
const PLAIN_STYLES: usize = 3;
const MARK: &str = "fetch";

/// Each load is its first byte, its dwords and its style.
fn kernel(arguments: &[Argument], size: u64, loads: &[(u64, u64, usize)]) -> String {
    let mut code = String::new();
    for (index, (start, dwords, style)) in loads.iter().enumerate() {
        let operands = if *dwords == 1 { " s8".to_owned() } else { format!("x{dwords} s[8:{}]", 7 + dwords) };
        let fillings = [
            ("{load}", format!("s_load_dword{operands},")),
            ("{word}", format!("{:#x}", 0xc002_0200 | dwords.ilog2() << 18)),
            ("{hex}", format!("{start:#x}")),
            ("{start}", start.to_string()),
            ("{index}", index.to_string()),
            ("{mark}", MARK.to_owned()),
        ];
        let load = fillings
            .iter()
            .fold(STYLES[*style].replace(" | ", "\n"), |text, (gap, filling)| text.replace(gap, filling));
        _ = writeln!(code, "{load}\ns_waitcnt lgkmcnt(0)");
    }
    let list = arguments.iter().map(|it| {
        let offset = it.offset.map(|offset| format!(" .offset: {offset},")).unwrap_or_default();
        format!("      - {{ .name: {},{offset} .size: {}, .value_kind: by_value }}\n", it.name, it.size)
    });
    let sample = amdhsa_analysis::rules::SAMPLE.replace("size 16", &format!("size {size}"));
    let sample = sample.replace("size: 16", &format!("size: {size}"));
    let at = |part: &str| sample.find(part).unwrap();
    let (head, middle) = (&sample[..at("  s_load")], &sample[at("  s_endpgm")..at("      - {")]);
    format!("{head}{code}{middle}{}{}", list.collect::<String>(), &sample[at("...")..])
}

/// The first byte of each load, and all other instructions, as the assembler encodes them.
fn assembled(project: &Project, text: &str) -> (Vec<u64>, Vec<String>) {
    project.write("k.o", assemble(22, text, GFX942).unwrap_or_else(|error| panic!("{error}\n{text}")));
    let listing = project.tool("llvm-objdump-22", &["-d", "k.o"]).stdout;
    let lines = listing.lines().filter_map(|line| Some(line.split_once("//")?.0.trim().to_owned()));
    let (loads, others): (Vec<_>, _) = lines.partition(|line| line.starts_with("s_load_"));
    let start = |line: &String| {
        let (before, digits) = line.rsplit_once("0x").unwrap();
        let offset = i64::from_str_radix(digits, 16).unwrap() * if before.ends_with('-') { -1 } else { 1 };
        (offset + if line.contains("s[22:23]") { 4 } else { 0 }) as u64
    };
    (loads.iter().map(start).collect(), others)
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_changed_argument_list_leaves_each_load_right_or_named() {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(42));
    let (mut moved, mut named) = (0, 0);
    for round in 0..240 {
        let mut argument = |name: String| Argument { name, offset: None, size: [4, 4, 8][random.usize(..3)] };
        let (mut old, mut added): (Vec<_>, _) =
            ((0..8).map(|it| argument(format!("old{it}"))).collect(), argument("new".into()));
        let old_size = place(&mut old);
        let widths = old.iter().map(|it| (it.offset.unwrap(), (1 << random.u32(..4)).max(it.size / 4)));
        let loads: Vec<_> = widths.filter(|(start, dwords)| start + 4 * dwords <= old_size).collect();
        let styles = if round < 100 { PLAIN_STYLES } else { STYLES.len() };
        let loads: Vec<_> = loads.into_iter().map(|(start, dwords)| (start, dwords, random.usize(..styles))).collect();

        let (mut typed, position) = (old.clone(), random.usize(1..old.len()));
        added.offset = [None, Some(0), old[position - 1].offset, old[position].offset][random.usize(..4)];
        match round % 4 {
            0 => drop(typed.remove(position)),
            1 => typed.swap(position, position - 1),
            _ => typed.insert(position, added),
        }
        let text = kernel(&typed, old_size, &loads);
        let actions = layouts_at(&analyse(&text), text.find(".args").unwrap());
        let size = place(&mut typed);
        if actions.is_empty() {
            // The hole that was left is now padding.
            assert_eq!(kernel(&typed, size, &loads), text);
            continue;
        }
        // Where two are offered, the first must be safe too, and the person knows which argument is new.
        let action =
            actions.iter().find(|it| actions.len() == 1 || round % 4 == 2 || it.title.contains("`new`")).expect(&text);
        let result = applied(&text, &action.edits);

        let metadata = |text: &str| text[text.find(".rodata").unwrap()..].to_owned();
        assert_eq!(metadata(&result), metadata(&kernel(&typed, size, &[])), "{text}");
        let (new_starts, other_code) = assembled(&project, &result);
        let (_, old_code) = assembled(&project, &kernel(&old, old_size, &loads));
        assert_eq!((other_code, new_starts.len()), (old_code, loads.len()), "{result}");
        let lines = result.lines().zip(1..).filter(|(line, _)| line.contains(MARK));
        for (((start, dwords, _), new_start), (line, number)) in loads.iter().zip(new_starts).zip(lines) {
            // Padding and removed bytes may become padding, or the new argument.
            let is_kept = |byte| {
                let was = holder(&old, start + byte).filter(|(name, _)| typed.iter().any(|it| it.name == *name));
                let is = holder(&typed, new_start + byte);
                is == was || (was.is_none() && is.is_none_or(|(name, _)| name == "new"))
            };
            // The notice lists the first few places, and refers to the comments for the rest.
            let is_told =
                |notice: &String| notice.contains(&format!("line {number},")) || notice.contains("The others");
            let is_named = line.contains("FIXME") && action.notice.as_ref().is_some_and(is_told);
            assert!(is_named || (0..4 * dwords).all(is_kept), "line {number} of:\n{result}");
            (moved, named) = (moved + usize::from(!is_named && new_start != *start), named + usize::from(is_named));
        }
        let is_finished = action.notice.is_none() && styles == PLAIN_STYLES;
        let mut faults = analyse(&result).diagnostics();
        faults.retain(|it| it.severity == Severity::Error || (is_finished && it.severity == Severity::Warning));
        assert!(faults.is_empty(), "{}\n{result}", faults[0].message);
    }
    println!("{moved} loads moved, {named} named");
    assert!(moved > 100 && named > 100);
}

#[test]
#[ignore = "needs clang-22"]
fn what_the_compiler_laid_out_is_left_alone() {
    for path in compiler_corpus() {
        let analysis = analyse(&fs::read_to_string(path).unwrap());
        for view in features::kernel_views(&analysis) {
            assert_eq!(layouts_at(&analysis, view.at.start), [], "{} of {}", view.name, path.display());
        }
    }
}

#[test]
#[ignore = "needs clang-22 and llvm-mc-22"]
fn a_compiled_kernel_assembles_after_a_rename() {
    let mut renamed = 0;
    for path in compiler_corpus().iter().filter(|path| path.to_string_lossy().ends_with("gfx942-v5.s")) {
        let text = fs::read_to_string(path).unwrap();
        let analysis = analyse(&text);
        for (view, name) in
            features::kernel_views(&analysis).iter().zip(["N", "inf", "plain", "with.dot$"].iter().cycle())
        {
            let result = applied(&text, &features::rename(&analysis, Position::in_main(view.at.end), name).unwrap());
            assemble(22, &result, GFX942).unwrap_or_else(|error| panic!("{}: {error}", view.name));
            let after = analyse(&result);
            assert!(after.diagnostics().iter().all(|it| it.severity == Severity::Hint), "{}", view.name);
            assert!(after.symbols().get(&view.name).is_none() && after.links().kernels_named(name).len() == 1);
            renamed += 1;
        }
    }
    assert!(renamed > 20);
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_code_object_has_hover_but_takes_no_edit() {
    let object = assemble(22, amdhsa_analysis::rules::SAMPLE, GFX942).unwrap();
    let view = Binary::read(&object).view(0, Path::new("k.o"), &Options::default()).unwrap();
    let text: String = view.sources().pieces(FileId::MAIN, 0).map(|(_, piece)| piece).collect();
    let after = |part: &str| Position::in_main(text.find(part).unwrap() + part.len());
    for (part, shown) in [(".siz", "argument key"), (".amdhsa_accum", "Range on gfx942"), ("_kernel s", "At entry")] {
        assert!(features::hover(&view, after(part)).unwrap().markdown.contains(shown), "{part}");
    }
    assert!(features::rename(&view, after(".symbol: s"), "other").is_err());
    assert_eq!(features::actions(&view, point(after(".siz").offset), &[]), []);
}
