//! Sets a kernel's register counts, in its descriptor and its metadata, to what its code needs.

use super::{Edit, Editor};
use crate::model::Kernel;

impl Editor<'_> {
    /// `None` unless every count that differs can be changed. A key that is absent stays so.
    pub fn set_register_counts(self, kernel: &Kernel<'_>) -> Option<Vec<Edit>> {
        let descriptor = kernel.descriptor?;
        let (settings, needed) = (&descriptor.resolved, descriptor.needed_registers()?);
        let directives = [
            ("next_free_vgpr", Some(needed.vgprs)),
            ("next_free_sgpr", Some(needed.sgprs)),
            ("accum_offset", needed.accum_offset),
        ];
        let keys = [
            (".vgpr_count", needed.vgprs),
            (".sgpr_count", needed.sgprs + settings.most_reserved_sgprs()?),
            (".agpr_count", needed.agprs),
        ];
        let mut edits = Vec::new();
        for (name, count) in directives {
            let (Some(count), Some(setting)) = (count, descriptor.setting(name)) else { continue };
            if setting.value != i64::try_from(count).ok() {
                // A line of a macro may serve other kernels too.
                self.editable(setting.value_span).filter(|span| !span.is_expanded())?;
                edits.push(self.replace_setting(setting, count)?);
            }
        }
        for (key, count) in keys {
            if let Some(entry) = kernel.entry(key).filter(|_| kernel.count(key) != Some(count)) {
                edits.push(self.replace(entry.value, count).filter(|edit| !edit.at.is_expanded())?);
            }
        }
        Some(edits)
    }
}
