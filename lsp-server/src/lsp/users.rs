//! Keeps some closed files analysed for each open include, so that it is understood through them.

use std::path::PathBuf;

use tower_lsp::lsp_types::Url;

use super::server::Server;
use super::unit::Unit;
use super::workspace::Workspace;
use crate::files;

/// Each takes every edit to the include. References and rename read all the others when asked.
const MOST_CLOSED_USERS: usize = 4;

pub async fn seek_forever(server: Server) {
    loop {
        let (includes, folders, index) = server
            .when(|workspace| {
                let needy = || workspace.units.values().filter(|unit| unit.needs_users());
                if !workspace.users_may_differ && needy().all(|unit| unit.users_sought) {
                    return None;
                }
                let includes: Vec<_> = needy().map(|unit| (unit.uri.clone(), unit.path.clone())).collect();
                workspace.users_may_differ = false;
                Some((includes, workspace.settings.folders(), workspace.index.clone()))
            })
            .await;
        let sought: Vec<Url> = includes.iter().map(|(uri, _)| uri.clone()).collect();
        let search = move || {
            let files = includes.iter().filter(|(uri, _)| uri.scheme() == "file");
            let paths: Vec<_> = files.map(|(_, path)| path.clone()).collect();
            index.likeliest_users(&paths, &folders, MOST_CLOSED_USERS)
        };
        let users = tokio::task::spawn_blocking(search).await.unwrap_or_default();
        server.update(|workspace| adopt(workspace, &sought, users));
    }
}

fn adopt(workspace: &mut Workspace, sought: &[Url], users: Vec<PathBuf>) {
    workspace.remove_units(|unit| !unit.is_open && !users.contains(&unit.path));
    for path in users {
        let identity = files::identity(&path);
        if workspace.units.values().all(|unit| unit.identity != identity)
            && let Ok(uri) = Url::from_file_path(&path)
        {
            workspace.units.insert(uri.clone(), Unit::closed(uri.clone(), path, identity));
            workspace.reconfigure(|unit| unit.uri == uri);
        }
    }
    workspace.units.values_mut().filter(|unit| sought.contains(&unit.uri)).for_each(|unit| unit.users_sought = true);
}
