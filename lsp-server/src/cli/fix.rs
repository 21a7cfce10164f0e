//! `check --fix`: rewrites one file with its safe fixes applied.

use amdhsa_analysis::binary;
use anyhow::{Context, bail};

use super::input::Input;
use crate::files::{self, Disk};
use crate::fixes::fix_all;

/// Returns how many fixes were applied. After an error the file is as it was.
pub fn rewrite(input: &Input) -> anyhow::Result<usize> {
    try_rewrite(input).with_context(|| format!("{} is left as it is", input.path.display()))
}

fn try_rewrite(input: &Input) -> anyhow::Result<usize> {
    if binary::is_binary(&input.bytes) {
        return Ok(0);
    }
    let fixed = fix_all(&input.path, String::from_utf8_lossy(&input.bytes).into_owned(), &input.options, &Disk)?;
    if fixed.count == 0 {
        return Ok(0);
    }
    if !input.is_exact() {
        bail!("it is not UTF-8, so writing it would change other bytes; save it as UTF-8 to have it fixed");
    }
    if files::read_regular(&input.path)? != input.bytes {
        bail!("it changed while it was being fixed");
    }
    files::replace(&input.path, fixed.text.as_bytes())?;
    Ok(fixed.count)
}
