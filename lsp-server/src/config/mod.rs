//! Finds the `.amdhsa-lsp.yaml` that governs a file, and works out the file's options.

mod completion;
mod edit;
mod schema;
mod settings;
pub mod values;

use std::collections::HashMap;
use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use amdhsa_analysis::{Host, Options};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub use completion::{Offer, completions, meaning};
pub use edit::add_include_dir;
pub use schema::json_schema;
pub use settings::Settings;

use crate::files;

pub const FILE_NAME: &str = amdhsa_analysis::model::origin::CONFIGURATION_FILE;

/// Far above any real file. The YAML library's time grows with the square of the nesting.
const MOST_BYTES: usize = 256 << 10;
const MOST_NESTING: usize = 64;

/// The configuration files met so far, each read once.
#[derive(Default)]
pub struct Configs {
    by_folder: Mutex<HashMap<PathBuf, Nearest>>,
}

type Nearest = Result<Option<Arc<Config>>, Mistake>;

pub struct Config {
    folder: PathBuf,
    settings: Settings,
    overrides: Vec<(Gitignore, Settings)>,
}

/// Why a configuration file cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub path: PathBuf,
    /// Counted from 0.
    pub line: usize,
    /// What stands on that line before the word at fault.
    pub before: String,
    pub word: String,
    pub message: String,
}

impl Configs {
    /// The options for `file`, where `chosen`, the flags or the editor's settings, win over the configuration.
    pub fn options(&self, file: &Path, chosen: &Settings, host: &impl Host) -> Result<Options, Mistake> {
        let file = files::absolute(file);
        let mut options = Options::default();
        if let Some(config) = self.nearest(&file, host)? {
            config.apply(&file, &mut options);
        }
        chosen.apply(Path::new(""), &mut options);
        chosen.keys().for_each(|key| _ = options.origins.from_file.remove(&key));
        Ok(options)
    }

    fn nearest(&self, file: &Path, host: &impl Host) -> Nearest {
        let mut by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        let nearest = file.ancestors().skip(1).map(|folder| {
            by_folder.entry(folder.to_owned()).or_insert_with(|| Config::read(&folder.join(FILE_NAME), host)).clone()
        });
        nearest.filter_map(Result::transpose).next().transpose()
    }
}

/// The places where a configuration for `file` could be, nearest first.
pub fn candidates(file: &Path) -> impl Iterator<Item = PathBuf> {
    file.ancestors().skip(1).map(|folder| folder.join(FILE_NAME))
}

pub fn is_config(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == FILE_NAME)
}

impl Config {
    fn read(path: &Path, host: &impl Host) -> Nearest {
        match host.read(path) {
            Ok(text) => Config::parse(path, &text).map(|config| Some(Arc::new(config))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Mistake::of_file(path, format!("the file cannot be read: {error}"))),
        }
    }

    pub fn parse(path: &Path, text: &str) -> Result<Config, Mistake> {
        let text = text.trim_start_matches('\u{feff}');
        if text.len() > MOST_BYTES || bracket_depth(text) > MOST_NESTING {
            let limits = format!("{} KiB and {MOST_NESTING} levels of brackets", MOST_BYTES >> 10);
            return Err(Mistake::of_file(path, format!("the file is past the limits for a configuration, {limits}")));
        }
        let (settings, overrides) = settings::read_file(text).map_err(|error| Mistake::in_yaml(path, text, &error))?;
        let overrides = overrides.into_iter().map(|(patterns, settings)| Ok((matcher(&patterns)?, settings)));
        let overrides = overrides.collect::<Result<_, String>>().map_err(|message| Mistake::of_file(path, message))?;
        Ok(Config { folder: path.parent().unwrap_or(path).to_owned(), settings, overrides })
    }

    fn apply(&self, file: &Path, options: &mut Options) {
        let relative = file.strip_prefix(&self.folder).ok();
        let matches =
            |files: &Gitignore| relative.is_some_and(|it| files.matched_path_or_any_parents(it, false).is_ignore());
        let overrides = self.overrides.iter().filter(|(files, _)| matches(files)).map(|(_, settings)| settings);
        for settings in [&self.settings].into_iter().chain(overrides) {
            settings.apply(&self.folder, options);
            options.origins.from_file.extend(settings.keys());
        }
    }
}

/// Patterns mean what they do in `.gitignore`.
fn matcher(patterns: &[String]) -> Result<Gitignore, String> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for pattern in patterns {
        let anchored = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
        builder.add_line(None, anchored.unwrap_or(pattern)).map_err(|error| error.to_string())?;
    }
    builder.build().map_err(|error| error.to_string())
}

fn bracket_depth(text: &str) -> usize {
    let depths = text.bytes().scan(0_usize, |depth, byte| {
        match byte {
            b'[' | b'{' => *depth += 1,
            b']' | b'}' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

impl Mistake {
    fn of_file(path: &Path, message: String) -> Mistake {
        Mistake { path: path.to_owned(), line: 0, before: String::new(), word: String::new(), message }
    }

    fn in_yaml(path: &Path, text: &str, error: &serde_yaml::Error) -> Mistake {
        let (line, column) = error.location().map_or((1, 1), |place| (place.line(), place.column()));
        let message = error.to_string().replacen(&format!(" at line {line} column {column}"), "", 1);
        let (line, column) = (line.saturating_sub(1), column.saturating_sub(1));
        let mut rest = text.lines().nth(line).unwrap_or_default().chars();
        let before = rest.by_ref().take(column).collect();
        let message = match rest.clone().next() {
            Some('\t') => "YAML is indented with spaces, and this is a tab".to_owned(),
            _ => message,
        };
        let word = rest.take_while(|character| !character.is_whitespace() && !":,]}".contains(*character));
        Mistake { path: path.to_owned(), line, before, word: word.collect(), message }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = (self.line + 1, self.before.chars().count() + 1);
        write!(formatter, "{}:{line}:{column}: {}", files::from_current_folder(&self.path).display(), self.message)
    }
}

impl std::error::Error for Mistake {}
