//! One line on the terminal, which says what a command is doing and for how long it has run.
//!
//! `show` puts it up for any command. Work that has a name or a count holds a `Task` meanwhile.
//! The oldest task is the one shown, so a sweep hides the cycles of its runs.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

/// A command that is done sooner shows nothing.
const QUIET: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);

/// Words for how far a task is.
type Status = dyn Fn(usize) -> String + Send + Sync;

struct Screen {
    tasks: Vec<Weak<State>>,
    /// The columns that the line takes now.
    drawn: usize,
    is_stopped: bool,
}

static SCREEN: Mutex<Screen> =
    Mutex::new(Screen { tasks: Vec::new(), drawn: 0, is_stopped: false });

fn screen() -> MutexGuard<'static, Screen> {
    SCREEN.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Screen {
    /// Only spaces and carriage returns, which the dumbest terminal knows.
    fn draw(&mut self, line: &str) {
        if self.drawn + line.len() > 0 {
            let _ = io::stderr().write_all(format!("\r{line:0$}\r", self.drawn).as_bytes());
            self.drawn = line.len();
        }
    }
}

/// Work that goes on until this is dropped.
pub struct Task(Arc<State>);

struct State {
    done: AtomicUsize,
    status: Box<Status>,
}

impl Task {
    /// `status` is called only when the line is drawn, with the count so far.
    pub fn new(status: impl Fn(usize) -> String + Send + Sync + 'static) -> Self {
        let state = Arc::new(State { done: AtomicUsize::new(0), status: Box::new(status) });
        let mut screen = screen();
        screen.tasks.retain(|task| task.strong_count() > 0);
        screen.tasks.push(Arc::downgrade(&state));
        Self(state)
    }

    pub fn counted(doing: &'static str, total: usize, units: &'static str) -> Self {
        Self::new(move |done| format!("{doing}: {done} of {total} {units}"))
    }

    pub fn advance(&self) {
        self.0.done.fetch_add(1, Relaxed);
    }

    pub fn reach(&self, done: usize) {
        self.0.done.store(done, Relaxed);
    }
}

/// Does `work`, with the line up if standard error is a terminal.
pub fn show<T>(work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let start = Instant::now();
    thread::scope(|scope| {
        // Dropped when the work ends, even by a panic.
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                refresh(start.elapsed());
            }
            stop();
        });
        work()
    })
}

fn refresh(elapsed: Duration) {
    let mut screen = screen();
    if elapsed < QUIET || screen.is_stopped {
        return;
    }
    let task = screen.tasks.iter().find_map(Weak::upgrade);
    let status = task.map_or("working".into(), |task| (task.status)(task.done.load(Relaxed)));
    let line = format!("[{}:{:02}] {status}", elapsed.as_secs() / 60, elapsed.as_secs() % 60);
    // A line that wraps could not be drawn over.
    let columns = terminal_size::terminal_size_of(io::stderr()).map_or(80, |size| size.0.0);
    screen.draw(&format!("{line:.0$}", usize::from(columns) - 1));
}

/// Takes the line down for good.
pub fn stop() {
    let mut screen = screen();
    screen.draw("");
    screen.is_stopped = true;
}

/// A message on standard error, above the line. If that is closed, there is nobody left to tell.
pub fn say(message: &str) {
    let mut screen = screen();
    screen.draw("");
    let _ = writeln!(io::stderr(), "{message}");
}
