//! A long command shows its progress on a terminal, or leaves out what would take too long.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::support::Project;

/// Runs a command on a pseudo-terminal until a line satisfies `is_awaited`, and then types Ctrl-C.
#[track_caller]
fn watch(arguments: &str, mut is_awaited: impl FnMut(&str) -> bool) {
    let project = Project::new("topology: {kind: mesh, size: [3, 3]}");
    let mut terminal = Command::new("script")
        .args([
            "-qc",
            &format!("mkfifo pipe; exec timeout --foreground 60 \"$PROGRAM\" {arguments}"),
        ])
        .arg("/dev/null")
        .envs([
            ("PROGRAM", env!("CARGO_BIN_EXE_flitwright")),
            ("SHELL", "/bin/sh"),
            ("TERM", "dumb"),
        ])
        .current_dir(project.path(""))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let screen = BufReader::new(terminal.stdout.take().unwrap());
    let mut lines = screen.split(b'\r').map(|line| String::from_utf8(line.unwrap()).unwrap());
    assert!(lines.any(|line| is_awaited(line.trim())), "{arguments}");
    terminal.stdin.as_mut().unwrap().write_all(b"\x03").unwrap();
    lines.for_each(drop);
    terminal.wait().unwrap();
}

#[test]
fn a_simulation_counts_its_cycles() {
    for simulator in ["model", "icarus"] {
        let mut first = None;
        let run = format!("simulate noc.yaml --simulator {simulator} --warmup 0 --cycles 20000000");
        watch(&run, |line| {
            let count = line.strip_suffix(" of 20000000 cycles").and_then(|it| it.rsplit_once(' '));
            let count = count.map(|(_, count)| count.parse::<u32>().unwrap());
            count.is_some_and(|count| count > *first.get_or_insert(count))
        });
    }
}

#[test]
fn a_sweep_counts_its_seeds() {
    let sweep = "sweep noc.yaml --cycles 10000000 --seeds 3 -j 1";
    watch(sweep, |line| line.ends_with("seeking saturation: 0 of 3 seeds"));
}

#[test]
fn work_without_a_count_shows_the_time() {
    watch("check pipe", |line| line == "[0:01] working");
}

#[test]
fn a_data_sheet_has_no_curves_for_a_large_switch() {
    let project = Project::new("topology: {kind: crossbar, size: 182}");
    project
        .run("report noc.yaml -o noc.html")
        .succeeded()
        .said("no curves for a network of this size");
}
