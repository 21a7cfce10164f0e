//! What `--kernel NAME` takes: the kernel of that name or, if there is none, those whose name contains it.

use amdhsa_analysis::spelling;
use anyhow::bail;

pub struct KernelChoice<'a> {
    wanted: &'a str,
    is_exact: bool,
}

impl<'a> KernelChoice<'a> {
    /// `names` holds each kernel's name, mangled and not.
    pub fn among<'b>(wanted: &'a str, names: impl Iterator<Item = &'b str> + Clone) -> anyhow::Result<Self> {
        if !names.clone().any(|name| name.contains(wanted)) {
            let hint = spelling::nearest(wanted, names).map(|name| format!("; did you mean `{name}`?"));
            bail!("no kernel is called `{wanted}`{}", hint.unwrap_or_default());
        }
        Ok(KernelChoice { wanted, is_exact: { names }.any(|name| name == wanted) })
    }

    pub fn takes(&self, name: &str) -> bool {
        if self.is_exact { name == self.wanted } else { name.contains(self.wanted) }
    }
}
