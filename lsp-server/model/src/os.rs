//! Which runtime or driver a file is built for.

use amdhsa_schemas::{Format, Os};

use crate::Model;

impl Model {
    /// From `--triple`, then the file's target. With neither, PAL metadata means PAL, and all else HSA.
    pub fn os(&self) -> Os {
        self.target().os.unwrap_or_else(|| {
            let directives = || self.assembly().directives.iter().map(|it| it.directive);
            let needs_hsa = !self.descriptors().is_empty() || directives().any(|it| it.only_under == Some(Os::Amdhsa));
            let has_pal_metadata = self.blocks().iter().any(|block| block.format == Format::Pal)
                || directives().any(|it| it.only_under == Some(Os::Amdpal));
            if has_pal_metadata && !needs_hsa { Os::Amdpal } else { Os::Amdhsa }
        })
    }
}
