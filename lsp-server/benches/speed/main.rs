//! Measures the release binary beside its peers, and prints the tables of `docs/performance.md`.
//! `scripts/benchmark` installs the peers and runs this. The exit status is 1 if a "must" is missed.

mod editing;
mod gemm;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../tests/support/lsp.rs"]
mod lsp;
mod workload;

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::time::{Duration, Instant};

use editing::{Action, Document};

const SERVER: &str = env!("CARGO_BIN_EXE_amdhsa-lsp");

#[derive(Clone, Copy)]
enum Bound {
    AtLeast(f64, f64),
    AtMost(f64, f64),
    None,
}

#[derive(Default)]
struct Table {
    has_missed: bool,
}

fn main() -> ExitCode {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    std::fs::create_dir_all(&folder).unwrap();
    let write = |name: &str, text: String| {
        std::fs::write(folder.join(name), text).unwrap();
        folder.join(name)
    };
    let libraries = [20, 200, 2000].map(|kernels| write(&format!("library-{kernels}.s"), workload::library(kernels)));
    let macros = write("macros-200.s", workload::macro_library(200));
    let gemm = write("gemm.s", gemm::kernel());
    let yaml = write("metadata-200.yaml", workload::metadata(200));
    for path in libraries.iter().chain([&macros, &gemm, &yaml]) {
        println!("{}: {:.2} MB", path.file_name().unwrap().display(), path.metadata().unwrap().len() as f64 / 1e6);
    }

    let mut table = Table::default();
    println!("\n| Measure | First | Second | Ratio | Must | Aim |\n|---|---|---|---|---|---|");
    cold(&mut table, &libraries, &macros, &gemm);
    long_kernel(&mut table, &gemm);
    fixing(&mut table, &folder);
    against_yaml_language_server(&mut table, &yaml);
    by_size(&mut table, &libraries);
    let preprocessed =
        [2000, 20].map(|kernels| write(&format!("library-{kernels}.S"), workload::preprocessed_library(kernels)));
    flat(
        &mut table,
        "Edit in a `.S` file",
        &mut preprocessed.map(|path| Document::open(&path)),
        Action::EditInstruction,
    );
    let mut includes = [2000, 20].map(|kernels| {
        let include = write(&format!("kernels-{kernels}.inc"), workload::library(kernels));
        Document::open_include(
            &write(&format!("main-{kernels}.s"), format!(".include \"kernels-{kernels}.inc\"\n")),
            &include,
        )
    });
    flat(&mut table, "Edit in an include", &mut includes, Action::EditInstruction);
    if table.has_missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn cold(table: &mut Table, [_, medium, large]: &[PathBuf; 3], macros: &Path, gemm: &Path) {
    for (measure, path, bound) in [
        ("`llvm-mc-22` against `check`, N = 200", medium.as_path(), Bound::AtLeast(20.0, 50.0)),
        ("The same with macros", macros, Bound::AtLeast(7.0, 20.0)),
        ("The same, the long kernel", gemm, Bound::AtLeast(10.0, 30.0)),
    ] {
        table.times(measure, side_by_side(21, || assemble(path, Path::new("-")), || check(path)), bound);
    }
    let times = side_by_side(9, || check(large), || check(medium));
    table.times("`check`, N = 2,000 against 200", times, Bound::AtMost(12.0, 10.0));
}

fn long_kernel(table: &mut Table, gemm: &Path) {
    let (mut document, object) = (Document::open(gemm), gemm.with_extension("o"));
    let times = side_by_side(10, || assemble(gemm, &object), || document.time(Action::EditWait));
    table.times("`llvm-mc-22` on the long kernel against an edit to a wait", times, Bound::AtLeast(20.0, 200.0));
    let objdump = || time(Command::new("llvm-objdump-22").arg("-d").arg(&object));
    let times = side_by_side(9, objdump, || time(Command::new(SERVER).arg("disassemble").arg(&object)));
    table.times("`llvm-objdump-22 -d` against `disassemble`, the long kernel", times, Bound::AtLeast(3.0, 20.0));
}

fn fixing(table: &mut Table, folder: &Path) {
    let (path, texts) = (folder.join("faulty.s"), [2000, 200].map(workload::faulty_library));
    let fix = |text: &str| {
        std::fs::write(&path, text).unwrap();
        time(Command::new(SERVER).args(["check", "--fix", "--deny-warnings"]).arg(&path))
    };
    let times = side_by_side(9, || fix(&texts[0]), || fix(&texts[1]));
    table.times("`check --fix` with a fault in each kernel, N = 2,000 against 200", times, Bound::AtMost(12.0, 10.0));
}

fn against_yaml_language_server(table: &mut Table, yaml: &Path) {
    let (mut peer, mut ours) = (Document::in_yaml_language_server(yaml), Document::open(yaml));
    let (mut peers, mut own) = (Vec::new(), Vec::new());
    // The peer's garbage collector runs on after each answer, so the two take turns in batches.
    for _ in 0..3 {
        peers.extend((0..6).map(|_| peer.time(Action::EditValue).saturating_sub(editing::PEER_PAUSE)));
        std::thread::sleep(Duration::from_secs(1));
        own.extend((0..100).map(|_| ours.time(Action::EditValue)));
    }
    let measure = "Edit in YAML, N = 200: yaml-language-server, less its pause, against ours";
    table.times(measure, [median(peers), median(own)], Bound::AtLeast(200.0, 1000.0));
}

fn by_size(table: &mut Table, [small, _, large]: &[PathBuf; 3]) {
    let mut documents = [Document::open(large), Document::open(small)];
    for (name, action) in [
        ("Edit to a value", Action::EditValue),
        ("Edit to a kernel's `.symbol`", Action::EditSymbol),
        ("Edit to an instruction", Action::EditInstruction),
        ("Edit to a label", Action::EditLabel),
        ("Edit to a descriptor", Action::EditDescriptor),
        ("Completion", Action::Complete),
        ("Hover", Action::Hover),
    ] {
        flat(table, name, &mut documents, action);
    }
    let [large, small] = &mut documents;
    let times = side_by_side(40, || large.time_edit_among_requests(), || small.time_edit_among_requests());
    table.times("Edit among VS Code's usual requests, N = 2,000 against 20", times, Bound::AtMost(3.0, 1.5));
    let times = (0..6).map(|_| large.time_edit_to_directive());
    let (hovers, analyses): (Vec<_>, Vec<_>) = times.unzip();
    table.times(
        "Edit to a directive, N = 2,000: its diagnostics against a hover meanwhile",
        [median(analyses), median(hovers)],
        Bound::None,
    );
    #[cfg(target_os = "linux")]
    {
        let sizes = large.peak_memory_and_size();
        let shown = sizes.map(|bytes| format!("{:.0} MB", bytes / 1e6));
        table.row(
            "The server's peak memory against the file, N = 2,000",
            shown,
            sizes[0] / sizes[1],
            Bound::AtMost(5.0, 3.0),
        );
    }
}

fn flat(table: &mut Table, name: &str, [large, small]: &mut [Document; 2], action: Action) {
    let times = side_by_side(400, || large.time(action), || small.time(action));
    table.times(&format!("{name}, N = 2,000 against 20"), times, Bound::AtMost(3.0, 1.5));
}

fn check(path: &Path) -> Duration {
    time(Command::new(SERVER).args(["check", "--deny-warnings"]).arg(path))
}

fn assemble(path: &Path, output: &Path) -> Duration {
    let flags = ["-triple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj", "-o"];
    time(Command::new("llvm-mc-22").args(flags).arg(output).arg(path))
}

fn time(command: &mut Command) -> Duration {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    assert!(status.as_ref().is_ok_and(|status| status.success()), "{command:?}: {status:?}");
    start.elapsed()
}

/// The medians of two measures that take turns, so that a busy moment costs both alike.
fn side_by_side(
    rounds: usize,
    mut first: impl FnMut() -> Duration,
    mut second: impl FnMut() -> Duration,
) -> [Duration; 2] {
    let (firsts, seconds) = (0..rounds).map(|_| (first(), second())).unzip();
    [median(firsts), median(seconds)]
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

impl Table {
    fn times(&mut self, measure: &str, times: [Duration; 2], bound: Bound) {
        let shown = times.map(|time| match time.as_secs_f64() * 1e3 {
            milliseconds @ ..1.0 => format!("{milliseconds:.2} ms"),
            milliseconds @ ..100.0 => format!("{milliseconds:.1} ms"),
            milliseconds => format!("{milliseconds:.0} ms"),
        });
        self.row(measure, shown, times[0].div_duration_f64(times[1]), bound);
    }

    fn row(&mut self, measure: &str, [first, second]: [String; 2], ratio: f64, bound: Bound) {
        let (is_met, targets) = match bound {
            Bound::AtLeast(must, aim) => (ratio >= must, format!("≥ {must} | {aim}")),
            Bound::AtMost(must, aim) => (ratio <= must, format!("≤ {must} | {aim}")),
            Bound::None => (true, "|".into()),
        };
        self.has_missed |= !is_met;
        println!(
            "| {measure} | {first} | {second} | {ratio:.1}{} | {targets} |",
            if is_met { "" } else { " (missed)" }
        );
    }
}
