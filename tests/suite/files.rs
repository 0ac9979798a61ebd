//! No command loses a file, whether the disk is full or the user has edited it.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{Project, Run};

const CROSSBAR: &str = "topology: {kind: crossbar, size: 3}";

/// A script in `out`, where `$0` is Flitwright.
fn shell(project: &Project, script: &str) -> Run {
    project.tool("sh", &["-c", script, env!("CARGO_BIN_EXE_flitwright")])
}

#[test]
fn a_write_that_fails_changes_nothing() {
    let project = Project::new(CROSSBAR);
    fs::create_dir(project.path("out")).unwrap();
    project.write("out/good.svg", "good");
    symlink("good.svg", project.path("out/link.svg")).unwrap();
    for (blocks, command) in [
        (0, "init new.yaml"),
        (4, "init new.yaml"),
        (1, "simulate ../noc.yaml --trace good.svg"),
        (1, "simulate ../noc.yaml --trace link.svg"),
        (1, "draw ../noc.yaml -o link.svg"),
        (0, "permute ../noc.yaml --permutation 1,2,0 --readmemh good.svg"),
    ] {
        let run = shell(&project, &format!("ulimit -f {blocks}; exec \"$0\" {command}"));
        run.exited(3).said("cannot write");
        assert_eq!(project.read("out/good.svg"), "good", "{command}");
        assert_eq!(shell(&project, "ls -A").stdout, "good.svg\nlink.svg\n", "{command}");
    }
    // Here it is the simulator's own write that fails, which it would not report.
    let command = "simulate ../noc.yaml --simulator icarus --vcd good.svg --cycles 20000";
    shell(&project, &format!("trap '' XFSZ; ulimit -f 2000; \"$0\" {command}"))
        .exited(3)
        .said("vvp");
    assert_eq!(project.read("out/good.svg"), "good");
}

#[test]
fn a_trace_may_go_to_a_link_a_pipe_or_standard_output() {
    let project = Project::new(CROSSBAR);
    fs::create_dir(project.path("out")).unwrap();
    for simulator in ["model", "icarus"] {
        let run =
            format!("\"$0\" simulate ../noc.yaml --simulator {simulator} --cycles 50 --trace");
        let script = format!(
            "set -e; rm -f *; ln -s real link; mkfifo pipe; {run} link >result; chmod 600 real
            {run} link; test -L link; cat pipe >piped & {run} pipe; wait
            {run} /dev/stdout >both; {run} /dev/stdout | cat >both_piped"
        );
        shell(&project, &script).succeeded();
        let trace = project.read("out/real");
        assert!(trace.starts_with("source,dest") && trace.lines().count() > 2);
        assert_eq!(
            project.path("out/real").metadata().unwrap().permissions().mode() & 0o777,
            0o600
        );
        assert_eq!(project.read("out/piped"), trace);
        let both = trace + &project.read("out/result");
        assert_eq!(project.read("out/both"), both);
        assert_eq!(project.read("out/both_piped"), both);
    }
}

#[test]
fn each_edit_is_kept_under_a_name_of_its_own() {
    let project = Project::generated(CROSSBAR);
    for number in 1..=2 {
        project.write("out/rtl/noc.v", format!("edit {number}"));
        let run = project.run("generate noc.yaml -o out").succeeded();
        run.said(&format!("was edited; it is kept as out/rtl/noc.v.edited-{number}"));
    }
    assert_eq!(project.read("out/rtl/noc.v.edited-1"), "edit 1");
    assert_eq!(project.read("out/rtl/noc.v.edited-2"), "edit 2");
    assert!(project.read("out/rtl/noc.v").contains("module noc"));

    // Other line ends are no edit, and an edited file that is no longer needed is kept too.
    project.write("out/README.md", project.read("out/README.md").replace('\n', "\r\n"));
    project.write("out/rtl/noc_arbiter.v", "mine");
    let smaller = ["topology.size=2".into()];
    let warnings = flitwright::generate(project.path("noc.yaml"), &smaller, project.path("out"));
    let [warning] = &warnings.unwrap()[..] else { panic!("one file was edited") };
    assert!(warning.ends_with("noc_arbiter.v.edited-1"), "{warning}");
    assert_eq!(project.read("out/rtl/noc_arbiter.v.edited-1"), "mine");
    assert!(!project.path("out/rtl/noc_arbiter.v").exists());
}

#[test]
fn a_folder_without_checksums_loses_no_edit() {
    let project = Project::generated(CROSSBAR);
    let manifest = project.read("out/.flitwright-files");
    project.write("out/.flitwright-files", manifest.split_once("# fnv1a").unwrap().0);
    project.write("out/Makefile", "mine");
    project.run("generate noc.yaml -o out").succeeded().said("Makefile may have been edited");
    assert_eq!(shell(&project, "find . -name '*.edited-*' | xargs cat").stdout, "mine");
    assert_eq!(project.read("out/.flitwright-files"), manifest);
}

#[test]
fn explore_keeps_an_edited_design() {
    let project = Project::new(CROSSBAR);
    let command = "explore --endpoints 2 --no-synth --seeds 1 --cycles 1000 -o out";
    let design = project.json(command)["front"][0]["design"].as_str().unwrap().to_owned();
    project.write(&design, "mine");
    project.run(command).succeeded().said("was edited");
    assert_eq!(project.read(&format!("{design}.edited-1")), "mine");
}

#[test]
fn permute_checks_its_files_before_anything_else() {
    let project = Project::new(CROSSBAR);
    project.run("permute noc.yaml --permutation 9 --header noc.yaml").exited(2).said("named twice");
}
