//! What is checked of a command's files before its work begins.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::error::{Error, Result};

/// Finds out before a long run that its files have no folder to go to, or would replace an input.
pub fn check_files<'a, 'b>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = &'b PathBuf> + Clone,
) -> Result<()> {
    for path in outputs.clone() {
        let full = std::path::absolute(path).map_err(Error::writing(path))?;
        fs::read_dir(full.parent().unwrap_or(&full)).map_err(Error::writing(path))?;
    }
    check_distinct(inputs, outputs)
}

/// Refuses an output that is also an input, or another output.
pub fn check_distinct<'a, 'b>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = &'b PathBuf>,
) -> Result<()> {
    let mut in_use: Vec<PathBuf> =
        inputs.into_iter().filter_map(|path| path.canonicalize().ok()).collect();
    for path in outputs {
        let full = path.canonicalize().or_else(|_| std::path::absolute(path));
        let full = full.map_err(Error::writing(path))?;
        if in_use.contains(&full) {
            let path = path.display();
            return Err(Error::Input(format!("{path} is named twice, and would be overwritten")));
        }
        in_use.push(full);
    }
    Ok(())
}
