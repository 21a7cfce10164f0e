//! Follows changes to configuration files and includes, wherever they lie.
//!
//! The editor's reports are prompt, but its watch on a folder ends when that is deleted, as by a
//! clean build, and some editors watch nothing. So the files that were read are also polled.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};
use tower_lsp::lsp_types::notification::{DidChangeWatchedFiles, Notification};
use tower_lsp::lsp_types::{Registration, Url};

use super::server::Server;
use crate::{config, files};

/// Each takes one of the watches that the system rations.
const MOST_FOLDERS: usize = 500;
const POLL_INTERVAL: Duration = Duration::from_secs(1);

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

pub async fn poll_forever(server: Server) {
    loop {
        tokio::time::sleep(POLL_INTERVAL).await;
        let disk = {
            let workspace = server.workspace();
            // A running analysis has yet to say what it has read.
            if workspace.units.values().all(|unit| unit.job.is_none()) {
                let is_used = |path: &Path| workspace.units.values().any(|unit| unit.depends_on(path));
                workspace.files.disk.retain(|path| config::is_config(path) || is_used(path));
            }
            workspace.files.disk.clone()
        };
        let changed = tokio::task::spawn_blocking(move || disk.take_changed()).await.unwrap_or_default();
        if !changed.is_empty() {
            server.update(|workspace| workspace.changed_on_disk(changed));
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
        // If the editor refuses, polling is left.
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
