//! Finds and reads included files.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use amdhsa_schemas::generic::GenericDirective;
use amdhsa_syntax::fault::FaultKind;
use amdhsa_syntax::limits;
use amdhsa_syntax::text::{ExpansionKind, FileId, MappedText, Span, UNKNOWN, has_unknown};
use amdhsa_syntax::words::quoted;
use rustc_hash::FxHashMap;

use super::Include;
use super::code::Content;
use super::reader::{OpenStatement, Progress, Reader, Stop};

#[derive(Debug, Default)]
pub(super) struct Includes {
    pub depth: usize,
    /// The include in the main file that is being read.
    pub outermost: Option<Span>,
    /// Every path tried, and what came of it.
    tried: FxHashMap<PathBuf, Result<FileId, Option<String>>>,
    bytes: usize,
}

impl Reader<'_> {
    pub(super) fn include(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) -> Progress {
        let range = self.operands(directive, statement).0.pop().map(|name| name.range);
        let name = range.as_ref().map_or(UNKNOWN.into(), |range| statement.cursor.slice(range).replace("\\\\", "\\"));
        let at = range.map_or(statement.span(), |range| statement.source.span(range));
        statement.cursor.next_statement();
        let Some(text) = self.enter_include(&name, at)? else {
            return Ok(());
        };
        let has_passages = self.calls.is_empty();
        if has_passages {
            self.passage.input.extend_to(statement.cursor.at);
        } else {
            self.out.included_by_calls.insert(self.sources.file_of(text.span(0..0)));
        }
        let seen_until = self.passage.seen_until;
        let flow = self.file(&Arc::new(text));
        self.includes.depth -= 1;
        if has_passages {
            self.start_passage(statement.source, statement.cursor.at);
            self.passage.seen_until = seen_until;
        }
        flow
    }

    /// If this returns a text, the caller lowers `includes.depth` after reading it.
    pub(super) fn enter_include(&mut self, name: &str, at: Span) -> Result<Option<MappedText>, Stop> {
        if self.includes.depth >= limits::INCLUDE_DEPTH {
            let message = format!(
                "includes nest deeper than the limit of {}; does a file include itself?",
                limits::INCLUDE_DEPTH
            );
            return Err(self.limit(at, message));
        }
        let file = if has_unknown(name) { None } else { self.find(name, at)? };
        self.passage.is_fixed = true;
        Arc::make_mut(&mut self.out.includes).push(Include { span: at, file });
        let Some(file) = file else {
            self.out.is_incomplete = true;
            self.add_code(Content::Unknown(at));
            return Ok(None);
        };
        self.charge(self.sources.len(file), at)?;
        if self.includes.depth == 0 {
            self.includes.outermost = Some(at);
        }
        self.includes.depth += 1;
        let expansion = self.sources.add_expansion(ExpansionKind::Include, at);
        Ok(Some(self.sources.mapped(file, expansion)))
    }

    pub(super) fn has_include(&mut self, name: &str, at: Span) -> Result<bool, Stop> {
        Ok(self.search(name, at)?.is_ok())
    }

    /// The assembler searches the folder that it runs in, which we take to be a source's own or ours.
    fn search(&mut self, name: &str, at: Span) -> Result<Result<FileId, Option<String>>, Stop> {
        let beside =
            [self.sources.locate(at).file, FileId::MAIN].map(|file| self.sources.path(file).with_file_name(""));
        let folders = beside.iter().chain(&self.options.include_dirs).map(PathBuf::as_path).chain([Path::new("")]);
        let mut failure = None;
        for path in folders.map(|folder| folder.join(name)) {
            match self.read_once(path, at)? {
                Ok(file) => return Ok(Ok(file)),
                Err(reason) => failure = failure.or(reason),
            }
        }
        Ok(Err(failure))
    }

    fn find(&mut self, name: &str, at: Span) -> Result<Option<FileId>, Stop> {
        let failure = match self.search(name, at)? {
            Ok(file) => return Ok(Some(file)),
            Err(failure) => failure,
        };
        let message = match failure {
            Some(reason) => format!("cannot read {}: {reason}; name the right folder with `-I`", quoted(name)),
            None => format!(
                "cannot find {}; name its folder with `-I`, or `include-dirs` in the configuration",
                quoted(name)
            ),
        };
        self.report.add(FaultKind::MissingInclude, at, message);
        Ok(None)
    }

    /// A failure has a reason unless the file does not exist.
    fn read_once(&mut self, path: PathBuf, at: Span) -> Result<Result<FileId, Option<String>>, Stop> {
        if let Some(known) = self.includes.tried.get(&path) {
            return Ok(known.clone());
        }
        self.charge(path.as_os_str().len(), at)?;
        Arc::make_mut(&mut self.out.looked_for).push(path.clone());
        let result = match self.host.read(&path) {
            Ok(text) => {
                self.includes.bytes += text.len();
                let fits = self.includes.bytes + self.sources.len(FileId::MAIN) <= limits::FILE_BYTES;
                let Some(file) = fits.then(|| self.sources.add_file(&path, text)).flatten() else {
                    let message = format!(
                        "the file and its includes pass the limit of {} MiB or {} files",
                        limits::FILE_BYTES >> 20,
                        u16::MAX
                    );
                    self.limit(at, message);
                    return Err(Stop::End);
                };
                Ok(file)
            }
            Err(error) => Err((error.kind() != ErrorKind::NotFound).then(|| error.to_string())),
        };
        self.includes.tried.insert(path, result.clone());
        Ok(result)
    }
}
