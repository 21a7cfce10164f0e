//! Finds and reads files within the limits, replaces them atomically, and tells when two paths are one file.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};

use amdhsa_analysis::{binary, limits};

/// Reads a file that the user did not name, which must not be able to block us or to have no end.
pub fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotADirectory => io::ErrorKind::NotFound.into(),
        _ => error,
    })?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Err(io::Error::other("it is a pipe or a device, not a file"));
    }
    read(path)
}

/// Whether a file has just these bytes. It is compared piece by piece, with no copy of the whole.
pub fn holds(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    const PIECE_BYTES: usize = 64 << 10;
    if !fs::metadata(path)?.is_file() {
        return Ok(false);
    }
    let (mut file, mut rest) = (BufReader::with_capacity(PIECE_BYTES, File::open(path)?), bytes);
    loop {
        let piece = file.fill_buf()?;
        let (length, Some(after)) = (piece.len(), rest.strip_prefix(piece)) else { return Ok(false) };
        if length == 0 {
            return Ok(after.is_empty());
        }
        rest = after;
        file.consume(length);
    }
}

/// Reads a file or a pipe.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder, not a file"));
    }
    read_stream(File::open(path)?, metadata.len())
}

/// As [`read`]. Most of the time for a large file goes into fresh pages, which the cores can share.
#[cfg(unix)]
pub fn read_on_all_cores(path: &Path) -> io::Result<Vec<u8>> {
    use std::os::unix::fs::FileExt;

    use rayon::prelude::*;
    const PIECE_BYTES: usize = 256 << 10;
    if !path.is_file() {
        return read(path);
    }
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if !(2 * PIECE_BYTES as u64..=limits::FILE_BYTES as u64).contains(&size) {
        return read_stream(file, size);
    }
    let mut bytes = vec![0; size as usize];
    let pieces = bytes.par_chunks_mut(PIECE_BYTES).with_max_len(1).enumerate();
    pieces.try_for_each(|(index, piece)| file.read_exact_at(piece, (index * PIECE_BYTES) as u64))?;
    Ok(bytes)
}

#[cfg(not(unix))]
pub use read as read_on_all_cores;

/// Reads to the end, or to the limit for what the first bytes show it to be.
pub fn read_stream(mut stream: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = head(&mut stream)?;
    let limit = if binary::is_binary(&bytes) { limits::BINARY_BYTES } else { limits::FILE_BYTES as u64 };
    if expected_size <= limit {
        bytes.try_reserve_exact(usize::try_from(expected_size).unwrap_or(0))?;
        stream.take(limit).read_to_end(&mut bytes)?;
        if bytes.len() as u64 <= limit {
            return Ok(bytes);
        }
    }
    let message = format!("it is larger than the limit on file size, {} MiB", limit >> 20);
    Err(io::Error::new(io::ErrorKind::FileTooLarge, message))
}

/// Enough bytes to tell a binary's format.
pub fn head(stream: impl Read) -> io::Result<Vec<u8>> {
    const LENGTH: usize = 64;
    let mut bytes = Vec::with_capacity(LENGTH);
    stream.take(LENGTH as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The files below a folder, by name, but for hidden ones and those that `.gitignore` or `.ignore` lists.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf, ignore::Error>> {
    // Only when told to expect a repository does the library stop at its root, and leave out what is listed above it.
    let in_repository = identity(folder).ancestors().any(|above| above.join(".git").exists());
    let entries = ignore::WalkBuilder::new(folder).require_git(in_repository).sort_by_file_name(Ord::cmp).build();
    entries.filter_map(|entry| match entry {
        Ok(entry) => {
            // A link to a folder is not followed, since it can form a loop.
            let kind = entry.file_type()?;
            (kind.is_file() || (kind.is_symlink() && entry.path().is_file())).then(|| Ok(entry.into_path()))
        }
        // Git, too, passes over a pattern that it cannot read.
        Err(error) => error.is_io().then_some(Err(error)),
    })
}

pub fn has_source_name(path: &Path) -> bool {
    has_extension(path, &["s", "asm", "inc", "gcn", "amdgcn", "yaml", "yml", "json"])
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Writes `path` so that a reader, or a crash, meets either the old content or the new.
/// A symbolic link stays a link, and the file keeps its mode. A file with hard links is refused.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let existing = match fs::metadata(path) {
        // Such as `/dev/stdout`, which has no content to lose.
        Ok(metadata) if !metadata.is_file() => return fs::write(path, content),
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        Ok(_) if count_names(path)? > 1 => {
            return Err(io::Error::other("it has a hard link, whose other name would keep the old text"));
        }
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = link_target(path);
    let folder = target.parent().unwrap_or(Path::new(""));
    // Opened by us, since the library's own files are private to their owner whatever the umask.
    let mut file = tempfile::Builder::new().prefix(".amdhsa-lsp-").make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        keep_owner(file.as_file(), &existing);
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.write_all(content)?;
    file.as_file().sync_all()?;
    file.persist(target).map(drop).map_err(|error| error.error)
}

/// Where a chain of links ends, whether or not a file is there.
fn link_target(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

#[cfg(unix)]
fn count_names(path: &Path) -> io::Result<u64> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&fs::metadata(path)?))
}

#[cfg(windows)]
fn count_names(path: &Path) -> io::Result<u64> {
    Ok(winapi_util::file::information(File::open(path)?)?.number_of_links())
}

#[cfg(unix)]
fn keep_owner(file: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    // Only root may give a file away, but its owner may keep it in a shared group.
    let _ =
        fchown(file, Some(original.uid()), Some(original.gid())).or_else(|_| fchown(file, None, Some(original.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}

/// A key that is equal for all paths to one file, even one that has just been deleted with its folder.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| {
        let path = absolute(path);
        let through = |folder| Some(fs::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
        path.ancestors().skip(1).find_map(through).unwrap_or_else(|| path.clone())
    })
}

/// The absolute form of `path`, without `.` and `..`.
pub fn absolute(path: &Path) -> PathBuf {
    without_dots(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()))
}

/// The shorter form of a path that lies in the current folder.
pub fn from_current_folder(path: &Path) -> &Path {
    std::env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path)
}

/// How many of their first parts are the same.
pub fn shared_depth(one: &Path, other: &Path) -> usize {
    one.components().zip(other.components()).take_while(|(one, other)| one == other).count()
}

/// Takes out each `.`, and each `..` that does not lead out of a link.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() && !plain.is_symlink() => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_leave_a_path() {
        for (path, plain) in [("./a/b.s", "a/b.s"), ("a/../b/./c.s", "b/c.s"), ("../../a.s", "../../a.s")] {
            assert_eq!(without_dots(Path::new(path)), Path::new(plain));
        }
    }

    #[test]
    fn a_file_holds_neither_more_nor_less_nor_other_bytes() {
        let (file, bytes) = (tempfile::NamedTempFile::new().unwrap(), b"s_nop 0\n".repeat(20_000));
        fs::write(&file, &bytes).unwrap();
        let (longer, other) = ([&bytes[..], b" "].concat(), [&bytes[..bytes.len() - 1], b" "].concat());
        let verdicts = [&bytes[..], &bytes[..100_000], &longer, &other].map(|it| holds(file.path(), it).unwrap());
        assert_eq!(verdicts, [true, false, false, false]);
    }

    #[test]
    fn the_pieces_of_a_large_file_come_together_in_order() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let bytes: Vec<u8> = (0..300_001u32).flat_map(u32::to_le_bytes).collect();
        fs::write(&file, &bytes).unwrap();
        assert!(read_on_all_cores(file.path()).unwrap() == bytes);
    }

    #[test]
    fn a_size_past_the_limit_is_refused_unread() {
        let error = read_stream(io::repeat(b' '), limits::FILE_BYTES as u64 + 1).unwrap_err();
        assert_eq!(error.to_string(), "it is larger than the limit on file size, 256 MiB");
    }
}
