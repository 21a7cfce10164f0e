//! Asks the editor to report changes to configuration files and includes, wherever they lie.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tower_lsp::lsp_types::notification::{DidChangeWatchedFiles, Notification};
use tower_lsp::lsp_types::{Registration, Url};

use super::server::Server;
use crate::{config, files};

/// Each takes one of the watches that the system rations.
const MOST_FOLDERS: usize = 500;

#[derive(Default)]
pub struct Watches {
    folders: HashSet<PathBuf>,
    unregistered: Vec<PathBuf>,
}

impl Watches {
    /// Watches whole folders, since a name could be taken for a pattern and few folders hold all the includes.
    pub fn want(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        for file in files {
            let folder = files::absolute(file.parent().unwrap_or(&file));
            if self.folders.len() < MOST_FOLDERS && self.folders.insert(folder.clone()) {
                self.unregistered.push(folder);
            }
        }
    }
}

pub async fn register_forever(server: Server) {
    let mut patterns = vec![json!(format!("**/{}", config::FILE_NAME))];
    for number in 0_u64.. {
        let watchers: Value = patterns.iter().map(|pattern| json!({ "globPattern": pattern })).collect();
        let registration = Registration {
            id: format!("amdhsa-files-{number}"),
            method: DidChangeWatchedFiles::METHOD.to_owned(),
            register_options: Some(json!({ "watchers": watchers })),
        };
        // An editor that refuses still tells us of the files that it saves.
        let _ = server.client.register_capability(vec![registration]).await;
        patterns = server
            .when(|workspace| {
                let relative = workspace.abilities.relative_patterns;
                let folders = workspace.watches.unregistered.drain(..);
                Some(folders.filter_map(|folder| pattern(&folder, relative)).collect::<Vec<_>>())
                    .filter(|it| !it.is_empty())
            })
            .await;
    }
}

fn pattern(folder: &Path, relative: bool) -> Option<Value> {
    Some(match relative {
        true => json!({ "baseUri": Url::from_file_path(folder).ok()?, "pattern": "*" }),
        false => json!(folder.join("*").to_str()?.replace(std::path::MAIN_SEPARATOR, "/")),
    })
}
