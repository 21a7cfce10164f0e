//! Reads includes and configuration files once, however many files use them, and tells when they have changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;
use std::{fs, io};

use amdhsa_analysis::Host;
use amdhsa_analysis::text;

use crate::files;

#[derive(Default)]
pub struct Disk(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// By absolute path, whether or not a file was there.
    files: HashMap<PathBuf, Arc<Entry>>,
    /// Those that were read again, since they had changed, and that [`Disk::take_changed`] has yet to report.
    replaced: Vec<PathBuf>,
}

struct Entry {
    /// Taken before the text, so that a write during the reading counts as a change.
    stamp: Option<Stamp>,
    text: OnceLock<Result<Arc<String>, (io::ErrorKind, String)>>,
}

/// What differs once a file has been written or replaced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    created: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Stamp> {
        let metadata = fs::metadata(path).ok()?;
        Some(Stamp { modified: metadata.modified().ok(), created: metadata.created().ok(), length: metadata.len() })
    }
}

impl Host for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<String>> {
        let entry = self.entry(files::absolute(path));
        let read = || match files::read_regular(path) {
            Ok(bytes) => Ok(Arc::new(text::decode(bytes))),
            Err(error) => Err((error.kind(), error.to_string())),
        };
        let text = entry.text.get_or_init(read).clone();
        text.map_err(|(kind, message)| io::Error::new(kind, message))
    }
}

impl Disk {
    /// Every path that has been asked for.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.seen().files.keys().cloned().collect()
    }

    /// Forgets and returns the paths that no longer hold what was read there.
    pub fn take_changed(&self) -> Vec<PathBuf> {
        let stamps: Vec<_> = self.seen().files.iter().map(|(path, entry)| (path.clone(), entry.stamp)).collect();
        // The disk may be slow, so it is asked without the lock.
        let changed = stamps.into_iter().filter(|(path, stamp)| Stamp::of(path) != *stamp);
        let mut changed: Vec<_> = changed.map(|(path, _)| path).collect();
        let mut seen = self.seen();
        changed.iter().for_each(|path| drop(seen.files.remove(path)));
        changed.append(&mut seen.replaced);
        changed
    }

    pub fn retain(&self, is_kept: impl Fn(&Path) -> bool) {
        self.seen().files.retain(|path, _| is_kept(path));
    }

    fn entry(&self, path: PathBuf) -> Arc<Entry> {
        let stamp = Stamp::of(&path);
        let mut seen = self.seen();
        match seen.files.get(&path) {
            Some(entry) if entry.stamp == stamp => return entry.clone(),
            Some(_) => seen.replaced.push(path.clone()),
            None => {}
        }
        let entry = Arc::new(Entry { stamp, text: OnceLock::new() });
        seen.files.insert(path, entry.clone());
        entry
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
