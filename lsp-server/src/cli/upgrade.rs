//! `upgrade`: a code object V2 source as V5.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use amdhsa_analysis::model::LAST_JUDGE_OF_V2;
use amdhsa_analysis::text::{self, LineCounter};
use amdhsa_analysis::upgrade::{self, Remark};
use amdhsa_analysis::{Analysis, Options, binary};
use anyhow::{Context, bail};

use super::input::{Input, Reader, STANDARD_INPUT};
use super::target::TargetFlags;
use super::{Status, contents, report};
use crate::files;

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly or YAML of code object V2; - is standard input
    file: PathBuf,
    /// Replace the file, and print nothing but remarks
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    target: TargetFlags,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    if arguments.write && arguments.file == Path::new(STANDARD_INPUT) {
        bail!("`--write` needs a file, not standard input");
    }
    let input = Reader::new(arguments.target.settings(), None).read(&arguments.file)?;
    let Some(upgraded) = upgraded(&input)? else {
        report::complain("nothing is upgraded");
        return Ok(Status::Faults);
    };
    if !arguments.write {
        io::stdout().write_all(&upgraded).and_then(|()| io::stdout().flush())?;
    } else if upgraded != input.bytes {
        files::replace(&input.path, &upgraded).with_context(|| format!("cannot write {}", input.path.display()))?;
    }
    Ok(Status::Clean)
}

/// `None` if the input has errors, or cannot be rewritten faithfully.
fn upgraded(input: &Input) -> anyhow::Result<Option<Vec<u8>>> {
    let Input { path, bytes, options, disk } = input;
    if binary::is_binary(bytes) {
        bail!("{} is a binary; `convert` writes its metadata with the keys of V5", path.display());
    }
    let mut old_options = Options { llvm: options.llvm.filter(|&llvm| llvm <= LAST_JUDGE_OF_V2), ..options.clone() };
    // A file and its includes are upgraded one by one, so for a while they mix the formats.
    old_options.rules.insert("code-object-v2".into(), None);
    let text = text::decode(bytes.clone());
    let analysis = Analysis::new(path, text.clone(), &old_options, &**disk);
    let is_v2 = upgrade::is_v2(&analysis) || (analysis.language().is_assembly() && upgrade::is_written_for_v2(&text));
    if !is_v2 && !analysis.is_relevant() {
        bail!(contents::absence(input));
    }
    let errors = report::errors(&analysis);
    report::print_problems(&errors)?;
    if !errors.is_empty() {
        return Ok(None);
    } else if !is_v2 {
        report::note(&format!("{} is not code object V2, so there is nothing to upgrade", path.display()));
        return Ok(Some(bytes.clone()));
    }
    let mut positions = LineCounter::new(&text);
    let mut placed = |it: &Remark| format!("{}:{}: {}", path.display(), positions.at(it.offset).line, it.message);
    let upgrade = match upgrade::upgrade(&analysis) {
        Ok(upgrade) => upgrade,
        Err(refusal) => {
            report::complain(&placed(&refusal));
            return Ok(None);
        }
    };
    upgrade.remarks.iter().for_each(|remark| report::note(&placed(remark)));
    Ok(Some(text::encode(&upgrade.apply(&text)).into_owned()))
}
