//! Emitted Verilog draws no word from Verilator, Icarus or Yosys.

use std::fs;

use crate::support::{Project, Run, examples, python_tool};

/// Compiles the design in each folder with its testbench, and prints what slang has to say.
const SLANG: &str = "
import os, sys
from pyslang.driver import Driver
for folder in sys.argv[1:]:
    os.chdir(folder)
    driver = Driver()
    driver.addStandardArgs()
    for_testbench = '-Wno-unconnected-input-port -Wno-unconnected-output-port -f tb/noc_tb.f'
    assert driver.parseCommandLine('slang --std 1364-2005 -Werror -f noc.f ' + for_testbench)
    assert driver.processOptions() and driver.parseAllSources(), folder
    assert driver.runFullCompilation(True), folder
";

/// Lints the design that `project` has generated.
#[track_caller]
pub fn assert_silent(project: &Project) {
    let strict = ["--lint-only", "-Wall", "--default-language", "1364-2005", "-f", "noc.f"];
    let runs = [
        project.tool("verilator", &strict),
        project.tool("iverilog", &["-g2005", "-Wall", "-t", "null", "-f", "noc.f"]),
        project.yosys("hierarchy -check -top noc; proc; flatten; check -assert; select -assert-none t:$*latch*"),
    ];
    for run in runs {
        // Newer Verilators print statistics, in lines that begin with a dash.
        let words =
            run.stdout.lines().chain(run.stderr.lines()).filter(|line| !line.starts_with("- "));
        let design = project.read("noc.yaml");
        assert_eq!(
            (run.status, words.collect::<Vec<_>>().join("\n")),
            (0, String::new()),
            "{design}"
        );
    }
    for file in project.read("out/noc.f").lines() {
        assert!(!project.read(&format!("out/{file}")).contains("lint_off"), "{file} has a waiver");
    }
}

#[test]
fn options_and_odd_corners_are_silent() {
    for design in [
        "{topology: {kind: omega, size: 6}, link: {pipeline: 2}, router: {register_outputs: true}}",
        "{topology: {kind: crossbar, size: [3, 5]}, flows: [{from: 0..1, to: [0, 2, 3]}]}",
        "{topology: {kind: mesh, size: [3, 3]}, flows: [{from: 0, to: 8}], data_width: 1}",
        "{topology: {kind: mesh, size: [4, 4]}, flows: [{from: 0, to: [1, 3]}, {from: 5, to: all}]}",
        "{topology: {kind: mesh, size: [3, 1], concentration: 3}, router: {buffer_depth: 1}}",
        "{topology: {kind: mesh, size: [17, 17]}, flows: [{from: 0, to: [18, 19, 35]}]}",
        "{topology: {kind: mesh, size: [2, 1]}, routing: adaptive, ordering: none}",
        "{topology: {kind: butterfly, size: 1}, data_width: 4096, router: {buffer_depth: 3}}",
        "{topology: {kind: crossbar, size: 2}, reset: {active: low, synchronous: false}, loopback: no}",
    ] {
        assert_silent(&Project::generated(design));
    }
}

fn generated_examples() -> impl Iterator<Item = Project> {
    examples().into_iter().map(|file| {
        let project = Project::new(&fs::read_to_string(file).unwrap());
        project.run("generate noc.yaml -o out --set name=noc").succeeded();
        project
    })
}

#[test]
fn slang_takes_every_example_without_a_warning() {
    let projects: Vec<Project> = generated_examples().collect();
    let mut slang = std::process::Command::new(python_tool("python"));
    Run::of(slang.args(["-c", SLANG]).args(projects.iter().map(|it| it.path("out")))).succeeded();
}

#[test]
#[ignore = "takes minutes; run it with other versions of the tools on PATH"]
fn every_example_is_silent_and_passes_its_testbench() {
    for project in generated_examples() {
        assert_silent(&project);
        project.tool("make", &["CYCLES=50"]).succeeded();
    }
}
