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

/// Each load is its first byte and its dwords, and some take their offsets from constants.
fn kernel(arguments: &[Argument], size: u64, loads: &[(u64, u64)]) -> String {
    let mut code = String::new();
    for (index, (start, dwords)) in loads.iter().enumerate() {
        let operands = if *dwords == 1 { " s8".to_owned() } else { format!("x{dwords} s[8:{}]", 7 + dwords) };
        _ = match index % 3 {
            0 => writeln!(code, "  s_load_dword{operands}, s[0:1], {start:#x}"),
            1 => writeln!(code, "  .set at_{index}, {start}\n  s_load_dword{operands}, s[0:1], 0+at_{index}"),
            _ => writeln!(code, "  s_load_dword{operands}, s[0:1], {start}"),
        };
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

/// The offsets as the assembler works them out.
fn assembled_offsets(project: &Project, text: &str) -> Vec<u64> {
    project.write("k.s", text);
    let listing = project.tool("llvm-mc-22", &["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "k.s"]);
    assert_eq!(listing.status, 0, "{}\n{text}", listing.stderr);
    let loads = listing.stdout.lines().filter(|line| line.contains("s_load_"));
    loads.map(|line| u64::from_str_radix(line.rsplit("0x").next().unwrap().trim(), 16).unwrap()).collect()
}

#[test]
#[ignore = "needs llvm-mc-22"]
fn a_changed_argument_list_leaves_each_load_right_or_named() {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(42));
    let (mut moved, mut named) = (0, 0);
    for round in 0..200 {
        let mut argument = |name: String| Argument { name, offset: None, size: [4, 4, 8][random.usize(..3)] };
        let (mut old, mut added): (Vec<_>, _) =
            ((0..8).map(|it| argument(format!("old{it}"))).collect(), argument("new".into()));
        let old_size = place(&mut old);
        let widths = old.iter().map(|it| (it.offset.unwrap(), (1 << random.u32(..4)).max(it.size / 4)));
        let loads: Vec<_> = widths.filter(|(start, dwords)| start + 4 * dwords <= old_size).collect();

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
        let lines = result.lines().zip(1..).filter(|(line, _)| line.contains("s_load_"));
        for (((start, dwords), new_start), (line, number)) in
            loads.iter().zip(assembled_offsets(&project, &result)).zip(lines)
        {
            // Padding and removed bytes may become padding, or the new argument.
            let is_kept = |byte| {
                let was = holder(&old, start + byte).filter(|(name, _)| typed.iter().any(|it| it.name == *name));
                let is = holder(&typed, new_start + byte);
                is == was || (was.is_none() && is.is_none_or(|(name, _)| name == "new"))
            };
            let is_named =
                line.contains("FIXME") && action.notice.as_ref().unwrap().contains(&format!("line {number},"));
            assert!(is_named || (0..4 * dwords).all(is_kept), "line {number} of:\n{result}");
            (moved, named) = (moved + usize::from(!is_named && new_start != *start), named + usize::from(is_named));
        }
        let faults = analyse(&result).diagnostics();
        assert!(
            action.notice.is_some() || faults.iter().all(|it| it.severity == Severity::Hint),
            "{faults:?}\n{result}"
        );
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
