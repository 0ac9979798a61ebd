//! Atomic writes: a file is written to a temporary folder and then renamed into place. Every file
//! that the user gets is written here.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Result};
use crate::support::interrupt::Scratch;
use crate::support::progress;

/// As on Linux. A longer chain is a loop.
const MOST_LINKS: usize = 40;

/// Files that are all written before any is moved into place, so a full disk changes nothing.
#[derive(Default)]
pub struct StagedFiles {
    /// One in each folder, since a move cannot cross file systems.
    asides: HashMap<PathBuf, Scratch>,
    moves: Vec<(PathBuf, PathBuf)>,
}

impl StagedFiles {
    pub fn add(&mut self, path: &Path, contents: &[u8]) -> Result<()> {
        let file = self.open(path)?;
        fill(file, path, |file| file.write_all(contents).map_err(Error::writing(path)))
    }

    pub fn publish(self) -> Result<()> {
        let mut moves = self.moves.iter();
        moves.try_for_each(|(draft, path)| fs::rename(draft, path).map_err(Error::writing(path)))
    }

    fn open(&mut self, path: &Path) -> Result<File> {
        let full = std::path::absolute(path).map_err(Error::writing(path))?;
        let folder = full.parent().unwrap_or(&full);
        if !self.asides.contains_key(folder) {
            fs::create_dir_all(folder).map_err(Error::writing(path))?;
            self.asides.insert(folder.into(), Scratch::within(folder)?);
        }
        let draft = self.asides[folder].path().join(self.moves.len().to_string());
        let file = File::create(&draft).map_err(Error::writing(path))?;
        if let Ok(earlier) = path.metadata() {
            // Some file systems have no permissions.
            let _ = file.set_permissions(earlier.permissions());
        }
        self.moves.push((draft, path.into()));
        Ok(file)
    }
}

pub fn write_file(path: &Path, text: &str) -> Result<()> {
    write_with(path, |file| file.write_all(text.as_bytes()).map_err(Error::writing(path)))
}

pub fn copy_file(from: &Path, to: &Path) -> Result<()> {
    let copy = |file: &mut dyn Write| io::copy(&mut File::open(from)?, file);
    write_with(to, |file| copy(file).map(drop).map_err(Error::writing(to)))
}

/// Writes a file that the user named. A link is followed, and a pipe or device is written through.
pub fn write_with<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let target = follow_links(path).map_err(Error::writing(path))?;
    // Standard output may be a file, whose position the command's result must share.
    if is_descriptor(&target) && target.ends_with("1") {
        return write_through(io::stdout(), path, write);
    }
    if target.symlink_metadata().is_ok() {
        // This also refuses a file that is read-only.
        let there = File::options().append(true).open(path).map_err(Error::writing(path))?;
        if is_descriptor(&target) || !target.is_file() {
            return write_through(there, path, write);
        }
    }
    let mut drafts = StagedFiles::default();
    let made = fill(drafts.open(&target)?, path, write)?;
    drafts.publish().map(|()| made)
}

fn fill<T>(file: File, path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let made = buffered(&file, path, write)?;
    // NFS may report a full disk only on sync. That is worth the wait when replacing a file.
    if path.exists() {
        file.sync_data().map_err(Error::writing(path))?;
    }
    Ok(made)
}

fn write_through<T>(
    stream: impl Write + IsTerminal,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    if stream.is_terminal() {
        progress::stop();
    }
    buffered(stream, path, write)
}

fn buffered<T>(
    stream: impl Write,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
) -> Result<T> {
    let mut stream = BufWriter::new(stream);
    let made = write(&mut stream)?;
    stream.flush().map(|()| made).map_err(Error::writing(path))
}

/// The end of a chain of links, which need not exist.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            break;
        }
        path = path.with_file_name("").join(path.read_link()?);
    }
    Ok(path)
}

/// Whether this names a file that the process already has open, as `/dev/fd/1` does.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some() && folder == Path::new("/dev/fd").canonicalize().ok()
}
