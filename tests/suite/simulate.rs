//! The `simulate` command, and the Makefile that does without it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use itertools::Itertools;

use crate::bench::{STORM, Simulator};
use crate::support::{Project, Run};

const IN_ICARUS: &str = "simulate noc.yaml --simulator icarus";
const MESH: &str = "topology: {kind: mesh, size: [3, 2]}";

#[test]
fn the_figures_follow_from_the_trace() {
    let project = Project::new(MESH);
    let options = "--rate 0.3 --packet-length 1 --warmup 100 --cycles 500 --trace t.csv";
    let result = project.json(&format!("{IN_ICARUS} {options}"));
    assert!(project.read("t.csv").starts_with("source,dest,length,created,delivered\n"));
    let trace = project.trace("t.csv");
    assert!(trace.is_sorted_by_key(|packet| (packet.delivered, packet.dest)));
    assert_eq!(result["passed"], true);
    for key in ["packets_sent", "packets_received", "paths_checked"] {
        assert_eq!(result[key], trace.len());
    }

    let measured = trace.iter().filter(|packet| (100..600).contains(&packet.delivered)).count();
    let throughput = result["throughput"].as_f64().unwrap();
    assert!((throughput - measured as f64 / 3000.0).abs() < 1e-9);
    assert!((throughput - 0.3).abs() < 0.03, "{throughput}");
    let late = trace.iter().filter(|packet| packet.delivered >= 100);
    let latencies = late.map(|packet| packet.delivered - packet.created).sorted().collect_vec();
    let mean = latencies.iter().sum::<usize>() as f64 / latencies.len() as f64;
    assert!((result["latency"]["mean"].as_f64().unwrap() - mean).abs() < 1e-9);
    assert_eq!(result["latency"]["p99"], latencies[(latencies.len() * 99).div_ceil(100) - 1]);
    assert_eq!(result["latency"]["max"], latencies[latencies.len() - 1]);
}

#[test]
fn both_simulators_and_make_give_one_trace_and_waveforms() {
    let project = Project::generated(MESH);
    let options = "--rate 1 --packet-length 1..12 --stall 0.3 --pause 0.2 --misaddress 0.1 \
        --cycles 300 --reset-at 150 --ready-after-valid --seed 4000000000";
    let variables = format!("{STORM} RESET_AT=150 READY_AFTER_VALID=1 SEED=4000000000");
    let made = project.passes(Simulator::Icarus, &variables);
    for name in ["icarus", "verilator"] {
        let files = format!("--simulator {name} --trace {name}.csv --vcd {name}.vcd --json");
        let run = project.run(&format!("simulate noc.yaml {options} {files}")).succeeded();
        let result = run.said(&format!("simulating with {name}")).json();
        assert_eq!(project.read(&format!("{name}.csv")), project.read("out/trace.csv"));
        for key in ["packets_refused", "packets_flushed"] {
            assert!(made.figure(key) > 0.0 && result[key].as_f64() == Some(made.figure(key)));
        }
        let mean = result["latency"]["mean"].as_f64().unwrap();
        assert!((mean - made.figure("latency_mean")).abs() < 0.01);
        let waves = project.read(&format!("{name}.vcd"));
        assert!(waves.contains("router_x2_y1") && waves.matches("\n#").count() > 600);
    }
}

#[test]
fn make_has_the_same_defaults_and_each_option_has_an_effect() {
    let project = Project::generated("topology: {kind: crossbar, size: 3}");
    project.run(&format!("{IN_ICARUS} --trace t.csv")).succeeded().said("PASSED");
    project.passes(Simulator::Icarus, "").said("Building");
    let mut seen = vec![project.read("t.csv")];
    assert_eq!(project.read("out/trace.csv"), seen[0]);
    for option in ["SEED=2", "STALL=0.1", "PAUSE=0.1", "READY_AFTER_VALID=1", "MISADDRESS=0.1"] {
        assert!(!project.passes(Simulator::Icarus, option).stdout.contains("Building"));
        assert!(!seen.contains(&project.read("out/trace.csv")), "{option} changes nothing");
        seen.push(project.read("out/trace.csv"));
    }
    project.tool("make", &["CYCLES=50", "TRACE=it's a trace.csv"]).succeeded();
    assert!(!project.trace("out/it's a trace.csv").is_empty());
    for option in
        ["RATE=2", "TRAFFIC=bit_reverse", "PACKET_LENGTH=0", "SEED=x", "REPLAY=noc.f", "HOTSPOT=3"]
    {
        project.make(Simulator::Icarus, option).exited(2).said("FAIL setup");
    }
}

#[test]
fn plain_make_also_runs_under_stress() {
    let project = Project::generated("topology: {kind: crossbar, size: 3}");
    project.tool("make", &[]).succeeded().said("Again with");
    let deaf = project.read("out/rtl/noc.v").replace("m_axis_tready[1]", "1'b1");
    project.write("out/rtl/noc.v", deaf);
    project.tool("make", &[]).exited(2).said("PASSED").said("FAIL handshake");
}

#[test]
fn a_spreadsheets_broken_cell_is_not_taken_for_a_comment_or_a_number() {
    let project = Project::new(MESH);
    for (row, cause) in
        [("#REF!;0;1;2", "r.csv:3: `cycle` is \"#REF!\""), ("1.000;2;2;1", "thousands")]
    {
        project.write("r.csv", format!("# by hand; twice\n0;0;1;1\n{row}\n"));
        project.run("simulate noc.yaml --replay r.csv").exited(2).said(cause);
    }
}

#[test]
fn each_pattern_sends_where_it_should() {
    let project = Project::generated("topology: {kind: mesh, size: [4, 2]}");
    for (pattern, dests) in [
        ("transpose", [0, 2, 4, 6, 1, 3, 5, 7]),
        ("bit_complement", [7, 6, 5, 4, 3, 2, 1, 0]),
        ("bit_reverse", [0, 4, 2, 6, 1, 5, 3, 7]),
        ("shuffle", [0, 2, 4, 6, 1, 3, 5, 7]),
        ("tornado", [1, 2, 3, 0, 5, 6, 7, 4]),
        ("neighbor", [5, 6, 7, 4, 1, 2, 3, 0]),
        ("hotspot HOTSPOT=5", [5; 8]),
    ] {
        project.passes(Simulator::Icarus, &format!("RATE=0.5 CYCLES=50 TRAFFIC={pattern}"));
        assert_eq!(pairs(&project, "out/trace.csv"), (0..8).zip(dests).collect_vec(), "{pattern}");
    }
}

fn pairs(project: &Project, trace: &str) -> Vec<(usize, usize)> {
    let pairs = project.trace(trace).into_iter().map(|packet| (packet.source, packet.dest));
    pairs.sorted().dedup().collect()
}

/// The command works the permutation out too, to say which inputs it leaves silent.
#[test]
fn the_seed_fixes_a_permutation_on_which_command_and_testbench_agree() {
    let project = Project::new("{topology: {kind: crossbar, size: 7}, loopback: false}");
    let permutations = (1..9).map(|seed| {
        let options = "--traffic permutation --rate 1 --cycles 40 --trace t.csv";
        let run = project.run(&format!("{IN_ICARUS} {options} --seed {seed}")).succeeded();
        let pairs = pairs(&project, "t.csv");
        assert!(pairs.iter().map(|pair| pair.0).all_unique());
        assert!(pairs.iter().map(|pair| pair.1).all_unique());
        match 7 - pairs.len() {
            0 => assert!(!run.stderr.contains("no permitted destination")),
            silent => drop(run.said(&format!("no permitted destination for {silent} input"))),
        }
        pairs
    });
    assert!(permutations.collect_vec().iter().all_unique());
}

#[test]
fn a_replay_reads_the_same_however_it_was_saved() {
    let project = Project::new(MESH);
    let utf16 = "\u{feff}cycle\tsource\tdest\tlength\r\n0\t0\t5\t2\r\n7\t4\t4\t1\r\n";
    let files: [&[u8]; 7] = [
        b"cycle,source,dest,length\n0,0,5,2\n7,4,4,1\n",
        b"\xEF\xBB\xBFCycle;Source;Dest;Length\r\n7;4;4;1\r\n0;0;5;2\r\n;;;\r\n",
        b"# caf\xE9, by hand\n\n\"length\", dest ,note,source,cycle\n2, 5,\"a, b\",0,0\n\n1,4,,4,7",
        b",cycle,source,dest,length\r0,0.0,0,5,2.0\r1,7.0,4,4,1.0\r",
        b"0,0,5,2\n7,4,4,1\n",
        b"sep=;\nBoot traffic, second try\n\ncycle;source;dest;length\n0,0;0;5;2,0\n7,0;4;4;1,0\n",
        &utf16.encode_utf16().flat_map(u16::to_le_bytes).collect_vec(),
    ];
    for file in files {
        project.write("r.csv", file);
        project.run(&format!("{IN_ICARUS} --replay r.csv --trace t.csv")).succeeded();
        let expected = "source,dest,length,created,delivered\n0,5,2,0,5\n4,4,1,7,8\n";
        assert_eq!(project.read("t.csv"), expected);
    }
}

#[test]
fn a_bad_replay_is_refused_with_its_line() {
    let project = Project::new(&format!("{MESH}\nloopback: false"));
    for (rows, message) in [
        (
            "0,0,1,1\r\n\r\n# why\r\n1,6,0,1",
            "r.csv:5: `source` is \"6\", but must be a whole number from 0 to 5",
        ),
        ("0,0,1,0", "r.csv:2: `length` is \"0\""),
        ("1.5,0,1,1", "r.csv:2: `cycle` is \"1.5\""),
        ("-1,0,1,1", "r.csv:2: `cycle` is \"-1\""),
        ("0,0,1", "r.csv:2: `length` is missing"),
        ("0,3,3,1", "r.csv:2: 3 may not send to 3: the design says `loopback: false`"),
        ("0,9,1,1\n0,0,1,1\n0,0,1,x", "0 to 5\nerror: r.csv:4: `length` is \"x\""),
        ("1,200,2,0,1", "r.csv:2: this row has more cells than the header"),
        ("cycles,,,beats\n0,0,1,1", "r.csv:2: this row is below the header"),
        ("#REF!,#REF!,#REF!,#REF!\n0,0,1,1", "r.csv:2: `cycle` is \"#REF!\""),
        ("0\0", "r.csv is not plain text"),
        ("", "r.csv lists no packet"),
    ] {
        project.write("r.csv", format!("cycle,source,dest,length\n{rows}"));
        project.run("simulate noc.yaml --replay r.csv").exited(2).said(message);
    }
    project.write("r.csv", "cycle,sender,dest,length\n0,0,1,1\n");
    let run = project.run("simulate noc.yaml --replay r.csv");
    run.exited(2).said("r.csv:1: the header has no column `source`");
}

#[test]
fn bad_options_are_refused_and_idle_ones_are_pointed_out() {
    let project = Project::new(MESH);
    for (options, status, message) in [
        ("--simulator modle", 2, "did you mean `model`?"),
        ("--traffic unifrom", 2, "did you mean `uniform`?"),
        ("--traffic bit_reverse", 2, "needs a power of two of endpoints, not 6"),
        ("--traffic transpose --set topology.size=[6]", 2, "a square number of endpoints"),
        ("--traffic shuffle --set topology={kind:~crossbar,size:~[2,3]}", 2, "as many outputs"),
        ("--traffic hotspot --hotspot 6", 2, "there is no output 6"),
        ("--traffic tornado --set topology.size=2x2 --set loopback=no", 2, "permits none"),
        ("--rate 1.5", 2, "up to 1"),
        ("--rate -1", 2, "above 0"),
        ("--stall 1", 2, "below 1"),
        ("--packet-length 4..2", 2, "MIN..MAX"),
        ("--cycles 100 --reset-at 110", 2, "below 110"),
        ("--trace noc.yaml", 2, "would be overwritten"),
        ("--trace missing/t.csv", 3, "cannot write missing/t.csv"),
        ("--traffic all_pairs --cycles 5 --simulator icarus", 0, "--cycles has no effect"),
        (
            "--set topology.size=2x2 --misaddress 0.5 --cycles 50 --simulator icarus",
            0,
            "--misaddress has no effect",
        ),
    ] {
        let arguments = options.split(' ').map(|argument| argument.replace('~', " "));
        Run::of(project.command("simulate noc.yaml").args(arguments)).exited(status).said(message);
    }
}

#[test]
fn a_run_that_checks_no_packet_fails() {
    let run = Project::new(MESH).run(&format!("{IN_ICARUS} --rate 0.00001 --cycles 5 --json"));
    let result = run.exited(1).json();
    assert_eq!(result["passed"], false);
    assert_eq!(result["failure"]["reason"], "empty");
}

#[test]
fn a_missing_simulator_is_named_with_how_to_install_it() {
    let project = Project::new(MESH);
    for (simulator, package) in [("icarus", "iverilog"), ("verilator", "verilator")] {
        let mut command = project.command(&format!("simulate noc.yaml --simulator {simulator}"));
        let run = Run::of(command.env("PATH", project.path("nothing")));
        run.exited(3).said(&format!("apt install {package}"));
    }
}

#[test]
fn a_simulator_that_gives_no_verdict_is_no_pass() {
    let project = Project::generated(MESH);
    project.write("vvp", "#!/bin/sh\necho packets_sent 5\n");
    fs::set_permissions(project.path("vvp"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path("").display(), std::env::var("PATH").unwrap());
    let run = Run::of(project.command(IN_ICARUS).env("PATH", &path));
    run.exited(3).said("without a verdict");
    project.tool("env", &[&format!("PATH={path}"), "make"]).exited(2).said("packets_sent 5");
}

#[test]
fn a_synthesised_netlist_passes_without_probes() {
    let project = Project::generated("{topology: {kind: omega, size: 3}, data_width: 4}");
    project.passes(Simulator::Icarus, STORM);
    let trace = project.read("out/trace.csv");
    project.yosys("synth -flatten -top noc; write_verilog -noattr gates.v").succeeded();
    let run = project.passes(Simulator::Icarus, &format!("{STORM} RTL=gates.v PROBES=0 NOISE=1"));
    assert_eq!(run.figure("paths_checked"), 0.0);
    assert_eq!(project.read("out/trace.csv"), trace);
}

#[test]
fn a_large_network_has_a_sample_of_its_paths_checked() {
    let design = "{topology: {kind: mesh, size: [6, 6], concentration: 8}, loopback: false}";
    let run = Project::new(design).run(&format!("{IN_ICARUS} --cycles 15 --json")).succeeded();
    let result = run.said("paths are checked for 1 pair in 5").json();
    let share =
        result["paths_checked"].as_f64().unwrap() / result["packets_sent"].as_f64().unwrap();
    assert!((0.1..0.3).contains(&share), "{share}");
}
