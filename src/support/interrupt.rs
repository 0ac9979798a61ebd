//! The programs and folders that must not outlive a command, even one that Ctrl-C ends.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;

use shared_child::SharedChild;
use tempfile::TempDir;

use crate::support::error::{Error, Result};

struct Live {
    programs: Vec<Weak<SharedChild>>,
    folders: Vec<PathBuf>,
}

static LIVE: Mutex<Live> = Mutex::new(Live { programs: Vec::new(), folders: Vec::new() });

fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A folder for work files, which is removed with this value.
pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Result<Self> {
        Self::within(&std::env::temp_dir())
    }

    pub fn within(parent: &Path) -> Result<Self> {
        let mut live = live();
        let folder = tempfile::Builder::new().prefix(".flitwright-").tempdir_in(parent);
        let folder = folder.map_err(Error::writing(parent))?;
        live.folders.push(folder.path().into());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl AsRef<Path> for Scratch {
    fn as_ref(&self) -> &Path {
        self.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        live().folders.retain(|folder| folder != self.path());
    }
}

/// Starts a program that an interrupt will end.
pub fn spawn(command: &mut Command) -> io::Result<Arc<SharedChild>> {
    let mut live = live();
    let child = Arc::new(SharedChild::spawn(command)?);
    live.programs.retain(|program| program.strong_count() > 0);
    live.programs.push(Arc::downgrade(&child));
    Ok(child)
}

/// Like `Command::output`, for a program that an interrupt will end.
pub fn output(command: &mut Command) -> io::Result<Output> {
    fn drain(pipe: Option<impl Read>) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        pipe.map(|mut pipe| pipe.read_to_end(&mut bytes)).transpose()?;
        Ok(bytes)
    }
    let child = spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
    let (stdout, stderr) = thread::scope(|scope| {
        let stderr = scope.spawn(|| drain(child.take_stderr()));
        (drain(child.take_stdout()), stderr.join().expect("reading does not panic"))
    });
    Ok(Output { status: child.wait()?, stdout: stdout?, stderr: stderr? })
}

/// Does `work`. On SIGINT or SIGTERM it clears up instead, and the process dies of that signal.
#[cfg(unix)]
pub fn guard<T>(work: impl FnOnce() -> T) -> T {
    use shared_child::unix::SharedChildExt;
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // A write past `ulimit -f` then fails like any other, and its draft is removed.
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else {
        return work();
    };
    let handle = signals.handle();
    let watcher = thread::spawn(move || {
        // Ctrl-C also reaches the programs, so `work` may fail and close the handle first.
        let first = signals.forever().next();
        let Some(signal) = first.or_else(|| signals.pending().next()) else { return };
        // The lock is never released, so nothing new starts. Errors are ignored: the process is
        // exiting.
        let live = live();
        for program in live.programs.iter().filter_map(Weak::upgrade) {
            let _ = program.send_signal(SIGTERM);
        }
        for folder in &live.folders {
            // A program that is ending may still add a file.
            let _ = (0..10).any(|_| std::fs::remove_dir_all(folder).is_ok());
        }
        crate::support::progress::stop();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
    let result = work();
    handle.close();
    let _ = watcher.join();
    // Printing the result may wait on a pipe, and must be interruptible too.
    for signal in [SIGINT, SIGTERM] {
        let _ = signal_hook::flag::register_conditional_default(signal, Arc::new(true.into()));
    }
    result
}

/// Windows ends all the programs of a console together.
#[cfg(not(unix))]
pub fn guard<T>(work: impl FnOnce() -> T) -> T {
    work()
}
