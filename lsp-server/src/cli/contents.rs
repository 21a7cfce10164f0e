//! The source or the code objects in one input, for the commands that take either.

use amdhsa_analysis::binary::{self, Binary, OpenedObject};
use amdhsa_analysis::model::target::Target;
use amdhsa_analysis::{Analysis, Location, Severity};
use anyhow::bail;
use rayon::prelude::*;

use super::input::Input;
use super::report::{self, Problem};

/// What a command has taken from each source or code object.
pub struct Contents<T> {
    pub items: Vec<T>,
    /// They are already printed.
    pub has_errors: bool,
}

/// Fails if the input has neither metadata nor errors. `mcpu` picks among the code objects of a binary.
pub fn read<T: Send>(
    input: Input,
    mcpu: Option<&str>,
    of_source: impl FnOnce(&Analysis) -> T,
    of_object: impl Fn(&OpenedObject<'_>) -> T + Sync,
) -> anyhow::Result<Contents<T>> {
    if binary::is_binary(&input.bytes) {
        return read_binary(&input, mcpu, of_object);
    }
    let absence = absence(&input);
    let analysis = input.analyse();
    let has_errors = report::print_errors(&analysis)?;
    if !has_errors && analysis.blocks().iter().all(|block| block.condition.is_uncalled()) {
        let why = if analysis.has_metadata() { " outside macros that nothing calls" } else { "" };
        bail!("{absence}{why}");
    }
    Ok(Contents { items: vec![of_source(&analysis)], has_errors })
}

/// What to say of a source in which nothing is found.
pub fn absence(input: &Input) -> String {
    let why = input.why_not_text().map(|reason| format!("; {reason}")).unwrap_or_default();
    format!("{} holds no AMDGPU metadata{why}", input.path.display())
}

fn read_binary<T: Send>(
    Input { path, bytes, options, .. }: &Input,
    mcpu: Option<&str>,
    take: impl Fn(&OpenedObject<'_>) -> T + Sync,
) -> anyhow::Result<Contents<T>> {
    let binary = Binary::read(bytes);
    if let Some(reason) = binary.absence() {
        bail!("{}: {reason}", path.display());
    }
    let mut problems = binary.damage(options);
    let wanted = Target::resolve(mcpu, &[], None);
    let objects: Vec<_> = binary.code_objects().filter(|object| fits(object.target(), wanted)).collect();
    if let Some(mcpu) = mcpu.filter(|_| objects.is_empty() && problems.is_empty()) {
        bail!("{} has no code object for {mcpu}", path.display());
    }
    let opened = objects.into_par_iter().map(|object| object.open(path, options));
    let (items, found): (Vec<_>, Vec<_>) = opened.map(|object| (take(&object), errors(object.problems()))).unzip();
    problems.extend(found.into_iter().flatten());
    let problems = errors(problems).into_iter().take(amdhsa_analysis::limits::DIAGNOSTICS);
    let problems: Vec<_> = problems.map(|problem| Problem::in_binary(path, problem)).collect();
    report::print_problems(&problems)?;
    Ok(Contents { items, has_errors: !problems.is_empty() })
}

fn errors(problems: Vec<binary::Problem>) -> Vec<binary::Problem> {
    problems.into_iter().filter(|problem| problem.severity == Severity::Error).collect()
}

/// Whatever either side leaves open fits.
fn fits(built: Target, wanted: Target) -> bool {
    fn agree<T: PartialEq>(left: Option<T>, right: Option<T>) -> bool {
        left.zip(right).is_none_or(|(left, right)| left == right)
    }
    agree(built.processor_name(), wanted.processor_name())
        && agree(built.xnack, wanted.xnack)
        && agree(built.sramecc, wanted.sramecc)
}

/// Why a source's metadata is not fully known, with the place and the cure.
pub fn describe_doubt(analysis: &Analysis, (at, why): (Location, &str)) -> String {
    let sources = analysis.sources();
    let line = sources.line_number(at);
    format!("{}:{line}: {why}; pass the build's `--defsym`, `-D`, `-I` or `--mcpu`", sources.path(at.file).display())
}
