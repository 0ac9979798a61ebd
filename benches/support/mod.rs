//! What the benchmarks share: running the built command, and printing Markdown.

use std::env;
use std::fs;
use std::num::NonZero;
use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::thread;
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

/// A part of a benchmark: its name, and the function that prints it.
pub type Part = (&'static str, fn());

/// Whether a name holds one of the arguments, or there is none.
pub fn is_wanted(name: &str) -> bool {
    let filters: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    filters.is_empty() || filters.iter().any(|it| name.contains(it))
}

pub fn run_parts(parts: &[Part]) {
    for (name, print) in parts.iter().filter(|(name, _)| is_wanted(name)) {
        let start = Instant::now();
        print();
        eprintln!("`{name}` took {:.0} s", start.elapsed().as_secs_f64());
    }
}

/// A design file, `noc.yaml`, in a temporary folder.
pub struct Design(TempDir);

impl Design {
    pub fn new(text: &str) -> Self {
        let design = Self(TempDir::new().expect("a temporary folder"));
        design.write("noc.yaml", text);
        design
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).expect("a writable folder");
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).expect("a file that a command wrote")
    }

    /// `flitwright NAME noc.yaml OPTIONS --json`. The options are split at spaces.
    pub fn command(&self, name: &str, options: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flitwright"));
        command.current_dir(self.0.path()).args([name, "noc.yaml", "--json"]);
        command.args(options.split_whitespace());
        command
    }

    /// The result of a command, which must succeed.
    pub fn json(&self, name: &str, options: &str) -> Value {
        let output = self.command(name, options).output().expect("the command was built");
        let [result, messages] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(output.status.success(), "{name} {options}:\n{result}{messages}");
        serde_json::from_str(&result).expect("one JSON object")
    }
}

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// Prints a table whose first column is text, and whose others are figures.
pub fn print_table(header: &[&str], rows: &[Vec<String>]) {
    println!("| {} |", header.join(" | "));
    println!("|---|{}", "--:|".repeat(header.len() - 1));
    for row in rows {
        println!("| {} |", row.join(" | "));
    }
    println!();
}

/// Measures as many cases at a time as there are cores, and keeps their order.
pub fn in_parallel<T: Sync, R: Send>(cases: &[T], measure: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = cases.iter().map(|_| None).collect();
    let waiting = Mutex::new(cases.iter().zip(&mut results));
    let next = || waiting.lock().expect("nothing panics under the lock").next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            scope.spawn(|| {
                while let Some((case, result)) = next() {
                    *result = Some(measure(case));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
