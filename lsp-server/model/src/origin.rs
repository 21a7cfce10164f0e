//! Where each setting came from, so that a message can name the place where a person would change it.

use std::collections::BTreeSet;

pub const CONFIGURATION_FILE: &str = ".amdhsa-lsp.yaml";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origins {
    /// What does not come from the configuration file comes from an editor's settings, and not from flags.
    pub is_in_editor: bool,
    /// The keys whose values are the file's, such as `mcpu` and, for one symbol, `defsyms.NAME`.
    pub from_file: BTreeSet<String>,
}

impl Origins {
    /// The flag, key or setting that gave `key` its value or, if it has none, the nearest way to give it one.
    pub fn name(&self, key: &str) -> String {
        let section = key.split('.').next().unwrap_or(key);
        if self.from_file.contains(key) {
            format!("`{section}` in `{CONFIGURATION_FILE}`")
        } else if self.is_in_editor {
            format!("the setting `amdhsa.{section}`")
        } else {
            match section {
                "defsyms" => "`--defsym`".to_owned(),
                "defines" => "`-D`".to_owned(),
                _ => format!("`--{section}`"),
            }
        }
    }
}
