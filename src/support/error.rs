//! The errors, grouped by cause: the input, a deadlock, an outside tool or a failed write.

use std::io;
use std::path::{Path, PathBuf};

/// A failure, with a message that is ready to show.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The design, or another input, is wrong.
    #[error("{0}")]
    Input(String),
    /// The design could deadlock. The message spells out the cycle.
    #[error("{0}")]
    Deadlock(String),
    /// An outside tool is missing or broke.
    #[error("{0}")]
    Tool(String),
    /// A file could not be written.
    #[error("cannot write {}: {source}", path.display())]
    Write {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
}

impl Error {
    /// For `map_err` on a write to `path`.
    pub(crate) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Write { path: path.to_owned(), source }
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
