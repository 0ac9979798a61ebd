//! The library's way in for any design, with or without named endpoints.

use std::path::Path;

use crate::error::Result;
use crate::output::{self, File};
use crate::plan::Plan;
use crate::spec::Source;
use crate::system::Built;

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
    let built = Built::elaborate(&Source::read(design.as_ref(), overrides)?)?;
    let changes = output::write(folder.as_ref(), "generate", &files(&built))?;
    Ok(built.warnings().into_iter().cloned().chain(changes.warnings).collect())
}

pub fn files(built: &Built) -> Vec<File> {
    match built {
        Built::Network(network) => output::all_files(&Plan::new(network)),
        Built::System(system) => system.files(),
    }
}
