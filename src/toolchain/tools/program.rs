//! Finding an outside program, and running it to its end.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde::de::DeserializeOwned;

use crate::support::error::{Error, Result};
use crate::support::interrupt;
use crate::support::progress::Task;

/// How much of a failed program's output a message shows.
const LINES_SHOWN: usize = 20;

pub struct Program {
    /// The names that it goes by, the preferred one first.
    pub names: &'static [&'static str],
    /// How to get it, to follow "install it with".
    pub install: &'static str,
}

impl Program {
    /// A command that runs the first of the names that is on PATH.
    pub fn command(&self) -> Result<Command> {
        let path = self.names.iter().find_map(|name| which::which(name).ok()).ok_or_else(|| {
            Error::Tool(format!(
                "`{}` is not on PATH; install it with {}",
                self.names[0], self.install
            ))
        })?;
        let mut command = Command::new(path);
        command.stdin(Stdio::null());
        Ok(command)
    }

    /// Runs one of this program's commands, whatever its exit status.
    pub fn output(&self, command: &mut Command) -> Result<Output> {
        let name = self.names[0];
        let _task = Task::new(move |_| format!("running {name}"));
        let output = interrupt::output(command)
            .map_err(|cause| Error::Tool(format!("cannot run `{name}`: {cause}")))?;
        command.get_current_dir().map_or(Ok(()), check_room)?;
        Ok(output)
    }

    /// Runs one of this program's commands, which must succeed.
    pub fn run(&self, command: &mut Command) -> Result<Output> {
        let output = self.output(command)?;
        if output.status.success() { Ok(output) } else { Err(self.failure(&output)) }
    }

    /// Reads a JSON file that this program wrote.
    pub fn read_json<T: DeserializeOwned>(&self, path: &Path) -> Result<T> {
        let parsed = fs::read(path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        parsed.map_err(|cause| {
            Error::Tool(format!("cannot read what `{}` wrote: {cause}", self.names[0]))
        })
    }

    /// The error for a run that went wrong, with the end of what it printed.
    pub fn failure(&self, output: &Output) -> Error {
        let printed = [&output.stdout[..], &output.stderr].concat();
        let printed = String::from_utf8_lossy(&printed);
        let lines: Vec<&str> = printed.lines().collect();
        let end = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("\n");
        Error::Tool(format!("`{}` failed ({}):\n{end}", self.names[0], output.status))
    }
}

/// A simulator that fills the disk cuts its files short, and still ends as if all were well.
fn check_room(folder: &Path) -> Result<()> {
    let probe = tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; 4096]));
    probe.map_err(Error::writing(folder))
}
