//! The source or the code objects in one input, for the commands that take either.

use amdhsa_analysis::binary::{self, Binary, OpenedObject};
use amdhsa_analysis::model::target::Target;
use amdhsa_analysis::{Location, Model, Severity};
use anyhow::bail;
use rayon::prelude::*;

use super::input::Input;
use super::report::{self, Problem};

/// What a command has taken from each source or code object.
pub struct Contents<T> {
    pub items: Vec<T>,
    pub errors: Vec<Problem>,
    /// Why the input holds nothing to take, if that is so.
    pub absence: Option<String>,
}

/// `mcpu` picks among the code objects of a binary, and among the parts of a text bundle.
pub fn read<T: Send>(
    input: Input,
    mcpu: Option<&str>,
    of_source: impl Fn(&Model) -> T,
    of_object: impl Fn(&OpenedObject<'_>) -> T + Sync,
) -> Contents<T> {
    if binary::is_binary(&input.bytes) {
        return read_binary(&input, mcpu, of_object);
    }
    let (absence, path) = (absence(&input), input.path.clone());
    let analysis = input.analyse();
    let wanted = Target::resolve(mcpu.filter(|_| analysis.is_bundle()), &[], None);
    let parts: Vec<_> = analysis.parts().filter(|part| fits(part.target(), wanted)).collect();
    let absence = if parts.is_empty() {
        Some(format!("{} has no part for {}", path.display(), mcpu.unwrap_or_default()))
    } else if parts.iter().flat_map(|part| part.blocks()).all(|block| block.condition.is_uncalled()) {
        Some(absence + if analysis.has_metadata() { " outside macros that nothing calls" } else { "" })
    } else {
        None
    };
    Contents { items: parts.into_iter().map(of_source).collect(), errors: report::errors(&analysis), absence }
}

impl<T> Contents<T> {
    /// Prints the errors, and says whether there were any. Fails if the input has neither metadata nor errors.
    pub fn report(&self) -> anyhow::Result<bool> {
        if let Some(absence) = self.absence.as_ref().filter(|_| self.errors.is_empty()) {
            bail!("{absence}");
        }
        report::print_problems(&self.errors)?;
        Ok(!self.errors.is_empty())
    }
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
) -> Contents<T> {
    let nothing = |absence| Contents { items: Vec::new(), errors: Vec::new(), absence: Some(absence) };
    let binary = Binary::read(bytes);
    if let Some(reason) = binary.absence() {
        return nothing(format!("{}: {reason}", path.display()));
    }
    let mut problems = binary.damage(options);
    let wanted = Target::resolve(mcpu, &[], None);
    let objects: Vec<_> = binary.code_objects().filter(|object| fits(object.target(), wanted)).collect();
    if let Some(mcpu) = mcpu.filter(|_| objects.is_empty() && problems.is_empty()) {
        return nothing(format!("{} has no code object for {mcpu}", path.display()));
    }
    let opened = objects.into_par_iter().map(|object| object.open(path, options));
    let (items, found): (Vec<_>, Vec<_>) = opened.map(|object| (take(&object), errors(object.problems()))).unzip();
    problems.extend(found.into_iter().flatten());
    let problems = errors(problems).into_iter().take(amdhsa_analysis::limits::DIAGNOSTICS);
    Contents { items, errors: problems.map(|problem| Problem::in_binary(path, problem)).collect(), absence: None }
}

fn errors(problems: Vec<binary::Problem>) -> Vec<binary::Problem> {
    problems.into_iter().filter(|problem| problem.severity == Severity::Error).collect()
}

/// Whatever either side leaves open fits.
pub fn fits(built: Target, wanted: Target) -> bool {
    fn agree<T: PartialEq>(left: Option<T>, right: Option<T>) -> bool {
        left.zip(right).is_none_or(|(left, right)| left == right)
    }
    agree(built.processor_name(), wanted.processor_name())
        && agree(built.xnack, wanted.xnack)
        && agree(built.sramecc, wanted.sramecc)
}

/// Why a source's metadata is not fully known, with the place and the cure.
pub fn describe_doubt(model: &Model, (at, why): (Location, &str)) -> String {
    let sources = model.sources();
    let line = sources.line_number(at);
    format!("{}:{line}: {why}; pass the build's `--defsym`, `-D`, `-I` or `--mcpu`", sources.path(at.file).display())
}
