//! The editor's `amdhsa` settings: those that it sends, and those that it gives for each folder when asked.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use amdhsa_analysis::{Host, Options};
use serde_json::Value;
use tower_lsp::lsp_types::{ConfigurationItem, MessageType, Url};

use super::buffer::file_path;
use super::server::Server;
use crate::config::{Configs, Mistake, Settings};

const SECTION: &str = "amdhsa";

/// Analyses wait this long for the first settings, so that wrong diagnostics do not flash up.
const FIRST_ANSWER: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub struct EditorSettings {
    folders: Vec<(Url, PathBuf)>,
    /// From `initializationOptions` or `workspace/didChangeConfiguration`.
    sent: Settings,
    /// From `workspace/configuration`, by folder. The key `None` is for files outside every folder.
    answered: BTreeMap<Option<Url>, Settings>,
    awaited: bool,
    /// Numbers the questions, so that a late answer does not replace a newer one.
    questions: u64,
    /// The mistakes to show, and those shown already.
    mistakes: Vec<String>,
    told: HashSet<String>,
}

impl EditorSettings {
    pub fn change_folders(&mut self, added: impl Iterator<Item = Url>, removed: &[Url]) {
        self.folders.retain(|(uri, _)| !removed.contains(uri));
        self.folders.extend(added.filter_map(|uri| file_path(&uri).map(|path| (uri, path))));
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.folders.iter().map(|(_, path)| path.clone()).collect()
    }

    /// The folder that stands in for a document's own when it has none.
    pub fn home(&self) -> &Path {
        self.folders.first().map_or(Path::new(""), |(_, path)| path)
    }

    pub fn are_awaited(&self) -> bool {
        self.awaited
    }

    /// Takes the section, or a map that holds it. Editors also send an empty map just to say that something changed.
    pub fn receive(&mut self, value: &Value) {
        match value.get(SECTION) {
            Some(section) => self.sent = self.read(section).unwrap_or_default(),
            None => self.sent = self.read(value).unwrap_or_else(|| self.sent.clone()),
        }
    }

    /// A configuration file with a mistake is left out.
    pub fn options(&self, file: &Path, configs: &Configs, host: &impl Host) -> (Options, Option<Mistake>) {
        let chosen = self.for_file(file);
        let (mut options, mistake) = match configs.options(file, &chosen, host) {
            Ok(options) => (options, None),
            Err(mistake) => (chosen.alone(), Some(mistake)),
        };
        options.origins.is_in_editor = true;
        (options, mistake)
    }

    pub fn for_file(&self, file: &Path) -> Settings {
        let around = self.folders.iter().filter(|(_, folder)| file.starts_with(folder));
        let folder = around.max_by_key(|(_, folder)| folder.as_os_str().len());
        let mut settings = self.answered.get(&folder.map(|(uri, _)| uri.clone())).unwrap_or(&self.sent).clone();
        let base = folder.map_or(self.home(), |(_, path)| path);
        settings.include_dirs.iter_mut().for_each(|folder| *folder = base.join(&folder));
        settings
    }

    /// `None` if nothing is set.
    fn read(&mut self, section: &Value) -> Option<Settings> {
        let (settings, mistakes) = Settings::from_editor(section.as_object()?);
        self.mistakes.extend(mistakes.into_iter().filter(|mistake| self.told.insert(mistake.clone())));
        (settings != Settings::default()).then_some(settings)
    }
}

/// Asks the editor for its settings, if it can be asked, and applies them to every document.
pub fn refresh(server: &Server) {
    let (can_ask, is_first) = {
        let workspace = server.workspace();
        (workspace.abilities.configuration, workspace.settings.questions == 0)
    };
    if !can_ask {
        return apply(server);
    }
    let (question, scopes) = server.update(|workspace| {
        let settings = &mut workspace.settings;
        settings.questions += 1;
        settings.awaited |= is_first;
        (settings.questions, settings.folders.iter().map(|(uri, _)| Some(uri.clone())).chain([None]).collect())
    });
    tokio::spawn(ask(server.clone(), question, scopes));
    if is_first {
        let server = server.clone();
        tokio::spawn(async move {
            tokio::time::sleep(FIRST_ANSWER).await;
            server.update(|workspace| workspace.settings.awaited = false);
        });
    }
}

async fn ask(server: Server, question: u64, scopes: Vec<Option<Url>>) {
    let item = |scope: &Option<Url>| ConfigurationItem { scope_uri: scope.clone(), section: Some(SECTION.to_owned()) };
    let answers = server.client.configuration(scopes.iter().map(item).collect()).await.unwrap_or_default();
    {
        let settings = &mut server.workspace().settings;
        if settings.questions != question {
            return;
        }
        let answers = scopes.into_iter().zip(&answers);
        settings.answered = answers.filter_map(|(scope, answer)| Some((scope, settings.read(answer)?))).collect();
        settings.awaited = false;
    }
    apply(&server);
}

fn apply(server: &Server) {
    let mistakes = server.update(|workspace| {
        workspace.reconfigure(|_| true);
        // The setting for hints changes no analysis.
        workspace.outbox.refresh |= workspace.units.values().any(|unit| unit.analysed.is_some());
        std::mem::take(&mut workspace.settings.mistakes)
    });
    for mistake in mistakes {
        server.show(MessageType::WARNING, &mistake);
    }
}
