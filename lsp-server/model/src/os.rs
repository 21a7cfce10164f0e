//! Which runtime or driver a file is built for.

use amdhsa_schemas::Os;

use crate::Model;

impl Model {
    /// From `--triple`, then the file's target. With neither, PAL metadata means PAL, and all else HSA.
    pub fn os(&self) -> Os {
        let flagged = self.options().triple.as_ref().map(|triple| triple.os);
        flagged.or(self.target().os).unwrap_or_else(|| {
            let directives = || self.assembly().directives.iter().map(|it| it.directive);
            let needs_hsa = !self.descriptors().is_empty() || directives().any(|it| it.only_under == Some(Os::Amdhsa));
            let has_pal_metadata = directives().any(|it| it.name.ends_with("_pal_metadata"));
            if has_pal_metadata && !needs_hsa { Os::Amdpal } else { Os::Amdhsa }
        })
    }
}
