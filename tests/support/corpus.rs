//! Compiles the OpenCL sources in `tests/compiler/` for many targets, to give kernels that are surely correct.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use super::{finish, repository};

/// Each is compiled for code objects V4, V5 and V6.
const PROCESSORS: [&str; 8] = ["gfx803", "gfx900", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];
/// A target, a code object version, the end of the file's name, and further flags.
type Build = (&'static str, u8, &'static str, &'static str);
const VARIANTS: [Build; 7] = [
    ("gfx900", 5, "-O0", "-O0"),
    ("gfx1100", 5, "-wave64", "-mwavefrontsize64"),
    ("gfx1030", 5, "-cumode", "-mcumode"),
    ("gfx90a:sramecc+:xnack-", 5, "-features", "-cl-kernel-arg-info"),
    ("gfx942", 6, "-preload", "-mllvm -amdgpu-kernarg-preload-count=8"),
    ("gfx11-generic", 6, "", ""),
    ("gfx1250", 6, "", ""),
];
const FLAGS: &str = "-target amdgcn-amd-amdhsa -nogpulib -cl-std=CL2.0 -cl-no-stdinc -O2 -w -S -o -";

/// The assembly files, named `SOURCE-PROCESSOR-vVERSION[-VARIANT].s`. It needs `clang-22`.
pub fn compiler_corpus() -> &'static [PathBuf] {
    static FILES: OnceLock<Vec<PathBuf>> = OnceLock::new();
    FILES.get_or_init(|| {
        let plain = PROCESSORS.into_iter().flat_map(|processor| [4, 5, 6].map(|version| (processor, version, "", "")));
        compile_folder("tests/compiler", &plain.chain(VARIANTS).collect::<Vec<_>>())
    })
}

/// Compiles each source in a folder for each build, unless an earlier run has. It needs `clang-22`.
pub fn compile_folder(folder: &str, builds: &[Build]) -> Vec<PathBuf> {
    let folder = fs::read_dir(repository().join(folder)).unwrap();
    let mut sources: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    sources.sort();

    let mut hasher = DefaultHasher::new();
    let compiler = finish(Command::new("clang-22").arg("--version"), b"").stdout;
    (compiler, FLAGS, builds).hash(&mut hasher);
    sources.iter().for_each(|source| fs::read(source).unwrap().hash(&mut hasher));
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("corpus-{:x}", hasher.finish()));
    fs::create_dir_all(&cache).unwrap();
    sources.iter().flat_map(|source| builds.iter().map(|build| compile(source, *build, &cache))).collect()
}

fn compile(source: &Path, (target, version, suffix, flags): Build, cache: &Path) -> PathBuf {
    let (stem, processor) = (source.file_stem().unwrap().display(), target.split(':').next().unwrap());
    let path = cache.join(format!("{stem}-{processor}-v{version}{suffix}.s"));
    if !path.exists() {
        let flags = format!("{FLAGS} -mcpu={target} -mcode-object-version={version} {flags}");
        let output = finish(Command::new("clang-22").args(flags.split_whitespace()).arg(source), b"");
        assert_eq!(output.status, 0, "{}", output.stderr);
        // So that a run which is cut short leaves no half of a file.
        fs::write(path.with_extension("part"), output.bytes).unwrap();
        fs::rename(path.with_extension("part"), &path).unwrap();
    }
    path
}
