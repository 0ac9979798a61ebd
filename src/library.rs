//! The library's way in for any design, with or without named endpoints.

use std::path::Path;

use crate::design::{Design, Draft, Source};
use crate::interconnect::Interconnect;
use crate::network::topology;
use crate::support::error::Result;
use crate::toolchain::output;

/// Proves a design file and writes its folder, as the command `generate` does. Each override is
/// `KEY=VALUE`, as for `--set`. Returns the design's warnings.
///
/// Files from an earlier call are replaced or removed, but one that was edited since is kept under
/// another name, which a further warning gives. No other file is touched.
pub fn generate(
    design: impl AsRef<Path>,
    overrides: &[String],
    folder: impl AsRef<Path>,
) -> Result<Vec<String>> {
    write(&topology::read(Source::read(design.as_ref(), overrides)?)?, folder.as_ref())
}

impl Design {
    /// Reads a design file, with each override as for `--set`. Its values are not checked yet.
    pub fn from_file(path: impl AsRef<Path>, overrides: &[String]) -> Result<Self> {
        read(Source::read(path.as_ref(), overrides)?)
    }

    /// The same for a design's text. `file_name` shows in messages and gives the default name.
    pub fn from_text(file_name: &str, text: &str, overrides: &[String]) -> Result<Self> {
        read(Source::new(file_name, text, overrides))
    }

    /// Checks and proves the design, as the command `check` does. Returns its warnings.
    pub fn check(&self) -> Result<Vec<String>> {
        Ok(warnings(&Interconnect::checked(&self.clone().into())?))
    }

    /// Does what [`generate`] does for a file.
    pub fn generate(&self, folder: impl AsRef<Path>) -> Result<Vec<String>> {
        write(&self.clone().into(), folder.as_ref())
    }
}

fn read(source: Source) -> Result<Design> {
    match topology::read(source)? {
        draft if draft.mistakes.is_empty() => Ok(draft.design),
        draft => Err(draft.error(draft.mistakes.clone())),
    }
}

fn write(draft: &Draft, folder: &Path) -> Result<Vec<String>> {
    Interconnect::lowered(draft, |rtl| {
        let changes = output::write(folder, "generate", &output::all_files(&rtl))?;
        Ok([warnings(rtl.interconnect), changes.warnings].concat())
    })
}

fn warnings(built: &Interconnect) -> Vec<String> {
    built.warnings().into_iter().cloned().collect()
}
