//! Publishes diagnostics, each on the file where it lies.
//!
//! One task sends them all, and works each list out just before it goes. So none overtakes a newer
//! one, and a burst of edits gives one publication.

use std::collections::{BTreeMap, HashSet};
use std::mem::take;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use tower_lsp::lsp_types::{Diagnostic, PublishDiagnosticsParams, Url};

use super::server::Server;
use super::to_proto;
use super::unit::Unit;
use super::workspace::Workspace;
use crate::config::{self, Config, Mistake};
use crate::files;

/// The diagnostics that one unit gives rise to, by the identity of the file where they lie.
type Findings = BTreeMap<PathBuf, FileFindings>;

#[derive(Clone, PartialEq)]
struct FileFindings {
    uri: Url,
    diagnostics: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Outbox {
    /// What each unit last had to say about other files.
    said: BTreeMap<Url, Findings>,
    /// The identities of the files whose diagnostics must be sent again.
    due: HashSet<PathBuf>,
    /// The URIs under which the editor may be showing diagnostics, with the identities of their files.
    shown: BTreeMap<Url, PathBuf>,
    /// A document's settings or includes have changed.
    pub refresh: bool,
}

pub async fn publish_forever(server: Server) {
    loop {
        for PublishDiagnosticsParams { uri, diagnostics, version } in server.when(next_publications).await {
            server.client.publish_diagnostics(uri, diagnostics, version).await;
        }
    }
}

/// An editor asks for lenses, hints and colours again after an edit. When something else changed them, it must be told.
pub async fn refresh_forever(server: Server) {
    loop {
        let abilities =
            server.when(|workspace| take(&mut workspace.outbox.refresh).then(|| workspace.abilities.clone())).await;
        // If the editor refuses, they catch up at the next edit.
        if abilities.lens_refresh {
            let _ = server.client.code_lens_refresh().await;
        }
        if abilities.hint_refresh {
            let _ = server.client.inlay_hint_refresh().await;
        }
        if abilities.colour_refresh {
            let _ = server.client.semantic_tokens_refresh().await;
        }
    }
}

impl Outbox {
    pub fn forget(&mut self, unit: &Unit) {
        self.due.insert(unit.identity.clone());
        self.due.extend(self.said.remove(&unit.uri).unwrap_or_default().into_keys());
    }
}

fn next_publications(workspace: &mut Workspace) -> Option<Vec<PublishDiagnosticsParams>> {
    while collect_findings(workspace).is_some() {}
    let is_ready = |identity: &&PathBuf| {
        workspace.units.values().all(|unit| {
            let has_spoken = workspace.outbox.said.get(&unit.uri).is_some_and(|said| said.contains_key(*identity));
            let bears_on_it = unit.identity == **identity || unit.depends_on(identity) || has_spoken;
            // What a fragment says alone may be wrong, and must not flash up.
            !bears_on_it || (unit.is_settled() && !(unit.is_fragment() && workspace.awaits_users(unit)))
        })
    };
    let identity = workspace.outbox.due.iter().find(is_ready)?.clone();
    workspace.outbox.due.remove(&identity);
    Some(publications(workspace, &identity))
}

/// Brings one more unit's findings up to date, or returns `None`.
fn collect_findings(workspace: &mut Workspace) -> Option<()> {
    let unit = workspace.units.values().find(|unit| unit.is_settled() && unit.findings.is_none())?;
    let uri = unit.uri.clone();
    let (own, mut others) = findings(workspace, unit);
    // A closed file is analysed only for the sake of the open ones.
    others.retain(|identity, _| unit.is_open || workspace.files.buffer_of(identity).is_some());
    let unit = workspace.units.get_mut(&uri)?;
    unit.findings = Some(own);

    let outbox = &mut workspace.outbox;
    let before = outbox.said.remove(&uri).unwrap_or_default();
    let changed = before.keys().chain(others.keys()).filter(|file| before.get(*file) != others.get(*file));
    outbox.due.extend(changed.chain(Some(&unit.identity).filter(|_| unit.is_open)).cloned());
    outbox.said.insert(uri, others);
    Some(())
}

/// The diagnostics in the unit's own file, and those in others.
fn findings(workspace: &Workspace, unit: &Unit) -> (Vec<Diagnostic>, Findings) {
    let of_mistake = |mistake: &Mistake| to_proto::mistake(mistake, workspace.abilities.encoding);
    let mut others = Findings::new();
    if unit.is_judged_by_users {
        return (Vec::new(), others);
    }
    if let Some(buffer) = workspace.files.buffers.get(&unit.uri).filter(|_| config::is_config(&unit.path)) {
        let mistake = Config::parse(&unit.path, &String::from(&buffer.text)).err();
        return (mistake.iter().map(of_mistake).collect(), others);
    }
    let found = catch_unwind(AssertUnwindSafe(|| {
        let analysed = unit.analysed.as_ref()?;
        let convert = |diagnostic: &amdhsa_analysis::Diagnostic| {
            (analysed.file(diagnostic.at.file), to_proto::diagnostic(&workspace.abilities, analysed, diagnostic))
        };
        Some((analysed.analysis.is_relevant(), analysed.analysis.diagnostics().iter().map(convert).collect::<Vec<_>>()))
    }));
    let Ok(Some((is_relevant, found))) = found else { return (vec![to_proto::internal_failure()], others) };

    let mut own = Vec::new();
    let mut add = |identity: &Path, uri: &Url, diagnostic| {
        let new = || FileFindings { uri: uri.clone(), diagnostics: Vec::new() };
        others.entry(identity.to_owned()).or_insert_with(new).diagnostics.push(diagnostic);
    };
    for (file, diagnostic) in found {
        if file.identity == unit.identity {
            own.push(diagnostic);
        } else {
            add(&file.identity, &file.uri, diagnostic);
        }
    }
    if let Some(mistake) = unit.mistake.as_ref().filter(|_| is_relevant)
        && let Ok(uri) = Url::from_file_path(&mistake.path)
    {
        add(&files::identity(&mistake.path), &uri, of_mistake(mistake));
    }
    (own, others)
}

/// A file's diagnostics go to each URI that it is open under or, if it is not open, to its plain URI.
fn publications(workspace: &mut Workspace, identity: &Path) -> Vec<PublishDiagnosticsParams> {
    let Workspace { units, files, outbox, .. } = workspace;
    let from_others: Vec<&FileFindings> = outbox.said.values().filter_map(|findings| findings.get(identity)).collect();
    let merged = |own: &[Diagnostic]| merge(own, from_others.iter().flat_map(|findings| &findings.diagnostics));

    let open = files.buffers.values().filter(|buffer| buffer.identity == identity).map(|buffer| {
        let own = units.get(&buffer.uri).and_then(|unit| unit.findings.as_deref());
        PublishDiagnosticsParams::new(buffer.uri.clone(), merged(own.unwrap_or_default()), Some(buffer.version))
    });
    let mut publications: Vec<_> = open.collect();
    if let Some(first) = from_others.first().filter(|_| publications.is_empty()) {
        publications.push(PublishDiagnosticsParams::new(first.uri.clone(), merged(&[]), None));
    }

    let current: Vec<Url> = publications.iter().map(|publication| publication.uri.clone()).collect();
    let left = outbox.shown.extract_if(.., |uri, file| file == identity && !current.contains(uri));
    // First, since the editor may take two spellings of a URI for the same.
    publications.splice(0..0, left.map(|(uri, _)| PublishDiagnosticsParams::new(uri, Vec::new(), None)));
    outbox.shown.extend(current.into_iter().map(|uri| (uri, identity.to_owned())));
    publications
}

/// Shows a fault once, however many files include it. What they say replaces what the file says of
/// the same place when taken alone, since they know the macros' arguments.
fn merge<'a>(own: &[Diagnostic], from_others: impl Iterator<Item = &'a Diagnostic>) -> Vec<Diagnostic> {
    let place = |it: &Diagnostic| (it.range.start.line, it.range.start.character, it.code.clone());
    let mut seen = HashSet::new();
    let from_others: Vec<_> = from_others.filter(|it| seen.insert((place(it), &it.message))).collect();
    let taken: HashSet<_> = from_others.iter().map(|it| place(it)).collect();
    own.iter().filter(|it| taken.is_empty() || !taken.contains(&place(it))).chain(from_others).cloned().collect()
}
