//! The list of the files that a command wrote into a folder, with a checksum of each.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::hash::Hasher;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path};

use fnv::FnvHasher;

use crate::support::error::{Error, Result};

pub const MANIFEST: &str = ".flitwright-files";
const HEADING: &str = "# flitwright ";
/// Checksums are comments, so that the other lines stay a plain list of paths.
const CHECKSUM: &str = "# fnv1a ";

#[derive(Clone, PartialEq, Eq)]
pub struct Manifest<'a> {
    command: &'a str,
    pub paths: BTreeSet<String>,
    /// A path has two while it is being replaced, and none in the first release's manifests.
    checksums: BTreeSet<(String, u64)>,
}

impl<'a> Manifest<'a> {
    pub fn new(command: &'a str) -> Self {
        Self { command, paths: BTreeSet::new(), checksums: BTreeSet::new() }
    }

    /// Fails if the folder is another command's. One without a heading is that of `generate`.
    pub fn read(folder: &Path, command: &'a str) -> Result<Self> {
        let (mut manifest, path) = (Self::new(command), folder.join(MANIFEST));
        let Some(text) = absent_is_fine(std::fs::read(&path)).map_err(Error::writing(&path))?
        else {
            return Ok(manifest);
        };
        let text = String::from_utf8_lossy(&text);
        let headed = text.strip_prefix(HEADING).and_then(|rest| rest.split_once('\n'));
        let (owner, lines) = headed.unwrap_or(("generate", &text));
        let owner = owner.trim_end();
        if owner != command {
            return Err(Error::Input(format!(
                "{} holds the files of `{owner}`, which `{command}` would remove: choose another folder",
                folder.display()
            )));
        }
        let is_inside =
            |path| Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        for line in lines.lines().filter(|line| !line.is_empty()) {
            if let Some((sum, path)) = line.strip_prefix(CHECKSUM).and_then(|it| it.split_once(' '))
            {
                let sum = u64::from_str_radix(sum, 16);
                manifest.checksums.extend(sum.map(|sum| (path.into(), sum)));
            } else if is_inside(line) {
                manifest.paths.insert(line.into());
            }
        }
        Ok(manifest)
    }

    pub fn add(&mut self, path: &str, contents: Digest) {
        self.paths.insert(path.into());
        self.checksums.insert((path.into(), contents.checksum));
    }

    pub fn union(&self, other: &Self) -> Self {
        let (paths, checksums) = (&self.paths | &other.paths, &self.checksums | &other.checksums);
        Self { command: self.command, paths, checksums }
    }

    /// Whether these contents are known to be what the command wrote there.
    pub fn vouches_for(&self, path: &str, contents: Digest) -> bool {
        self.checksums.contains(&(path.into(), contents.checksum))
    }

    pub fn has_checksums(&self) -> bool {
        !self.checksums.is_empty()
    }
}

impl Display for Manifest<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{HEADING}{}", self.command)?;
        self.paths.iter().try_for_each(|path| writeln!(formatter, "{path}"))?;
        let mut checksums = self.checksums.iter();
        checksums.try_for_each(|(path, sum)| writeln!(formatter, "{CHECKSUM}{sum:016x} {path}"))
    }
}

/// Stands for a file's contents, which may be too large to hold twice.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest {
    /// Without carriage returns: Git may add those, and that is no edit.
    checksum: u64,
    length: u64,
}

impl Digest {
    pub fn of(mut contents: impl Read) -> io::Result<Self> {
        let mut summer = Summer(FnvHasher::default());
        let length = io::copy(&mut contents, &mut summer)?;
        Ok(Self { checksum: summer.0.finish(), length })
    }
}

struct Summer(FnvHasher);

impl Write for Summer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match bytes.contains(&b'\r') {
            true => bytes.split(|&byte| byte == b'\r').for_each(|piece| self.0.write(piece)),
            false => self.0.write(bytes),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn absent_is_fine<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}
