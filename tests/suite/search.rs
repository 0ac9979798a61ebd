//! `explore` on designs whose flows have rates.

use serde_json::Value;

use crate::support::Project;

const QUICK: &str = "--no-synth --seeds 1 --cycles 1500";

const STREAMS: &str = "clocks: {clk: 50MHz}
data_width: 64
endpoints:
  - {name: sensor, count: 3, data_width: 32}
  - {name: filter, data_width: 8}
  - {name: store, data_width: 16}
flows:
  - {from: sensor, to: [filter, store], bandwidth: 4MB/s, latency: 2us}
  - {from: filter, to: store, bandwidth: 0.025}
";

const SYSTEM: &str = "endpoints:
  - {name: cpu, count: 2, protocol: axi4_lite, role: manager}
  - {name: ram, protocol: axi4_lite, role: subordinate, base: 0, size: 4KiB, latency: 10}
";

fn luts(project: &Project, design: &str) -> f64 {
    let area = project.json(&format!("synth {design} --target ice40 --no-bram --seeds 0"));
    area["luts"].as_f64().unwrap()
}

fn first(found: &Value) -> &str {
    found["front"][0]["design"].as_str().unwrap()
}

#[test]
fn the_result_keeps_the_ports_meets_the_flows_in_verilog_and_is_small() {
    let project = Project::new(STREAMS);
    let found = project.json(&format!("explore noc.yaml {QUICK}"));
    let (best, entry) = (first(&found), &found["front"][0]);
    let run = project.json(&format!("simulate {best} --cycles 1500 --simulator icarus"));
    assert_eq!(run["flows"], entry["flows"]);

    // The last flow's 0.025 beats of 64 bits are as many bits on any other network.
    let width =
        project.json(&format!("check {best}"))["planes"][0]["payload_width"].as_f64().unwrap();
    assert!(width < 64.0, "{}", project.read(best));
    project
        .run(&format!("simulate {best} --cycles 8000"))
        .succeeded()
        .said("filter   store    10MB/s");
    project.run(&format!("generate {best} -o found")).succeeded();
    assert!(project.read("found/rtl/noc.v").contains("[31:0] sensor2_s_axis_tdata"));

    let (measured, estimate) = (luts(&project, best), entry["estimated_luts"].as_f64().unwrap());
    assert!((estimate / measured - 1.0).abs() < 0.25, "{estimate} for {measured}");
    assert!(measured < luts(&project, "noc.yaml --set topology.kind=crossbar --set data_width=32"));
}

#[test]
fn a_light_load_gets_a_shared_bus_and_a_heavy_one_more_in_flight() {
    let search = |rate| {
        let project =
            Project::new(&format!("{SYSTEM}flows: [{{from: cpu, to: ram, read: {rate}}}]"));
        let found = project.json(&format!("explore noc.yaml {QUICK}"));
        (project.read(first(&found)), found["front"][0]["estimated_luts"].as_u64().unwrap())
    };
    let ((light, small), (heavy, large)) = (search(0.01), search(0.4));
    assert!(light.contains("kind: bus") && !light.contains("in_flight"), "{light}");
    assert!(heavy.contains("in_flight") && small < large, "{heavy}");
}

#[test]
fn only_the_source_that_needs_it_keeps_a_second_flit() {
    let project = Project::new(
        "endpoints: [{name: busy, data_width: 8}, {name: calm, data_width: 8}, {name: out, count: 2, data_width: 8}]
data_width: 8
router: {max_packet_length: 4}
flows: [{from: busy, to: out0, bandwidth: 0.9}, {from: calm, to: out1, bandwidth: 0.3}]",
    );
    let best = project.read(first(&project.json(&format!("explore noc.yaml {QUICK}"))));
    assert!(best.contains("shallow_sources: [calm]"), "{best}");
}

#[test]
fn an_overloaded_link_of_a_grown_graph_is_made_wider() {
    // Each pair shares a switch, and 1.04 flits a cycle cross between them.
    let project = Project::new(
        "endpoints: [{name: a, count: 2}, {name: b, count: 2}]
data_width: 8
router: {max_packet_length: 1}
flows:
  - {from: a, to: b, bandwidth: 0.26}
  - {from: a0, to: a1, bandwidth: 0.3}
  - {from: b0, to: b1, bandwidth: 0.3}",
    );
    // A shard lists all designs that meet the flows, and not just the best.
    let shard = project.json(&format!("explore noc.yaml {QUICK} --shard 1/1"));
    let met = shard["findings"]["met"].as_array().unwrap();
    let tree = &met.iter().find(|it| it["name"] == "tree_of2_8bit").unwrap()["design"];
    assert_eq!(tree["topology"]["links"][0]["data_width"], 16);
}

#[test]
fn wishbone_gets_its_small_crossbar_and_the_estimate_of_that_holds() {
    let project = Project::new(
        "endpoints:
  - {name: cpu, count: 2, protocol: wishbone, role: manager, data_width: 32}
  - {name: ram, count: 2, protocol: wishbone, role: subordinate, base: 0, size: 64KiB, data_width: 32}
flows: [{from: cpu, to: ram}, {from: cpu0, to: ram0, read: 0.4}, {from: cpu1, to: ram1, read: 0.4}]",
    );
    let found = project.json(&format!("explore noc.yaml {QUICK}"));
    project.run(&format!("check {}", first(&found))).said("one crossbar for reads and writes");
    let estimate = found["front"][0]["estimated_luts"].as_f64().unwrap();
    let measured = luts(&project, first(&found));
    assert!((estimate / measured - 1.0).abs() < 0.2, "{estimate} for {measured}");
}

#[test]
fn shards_find_what_one_search_does() {
    let project = Project::new(STREAMS);
    for shard in [1, 2] {
        let part = project.run(&format!("explore noc.yaml {QUICK} --shard {shard}/2")).succeeded();
        project.write(&format!("{shard}.json"), part.stdout);
    }
    project.run("merge 2.json").exited(2).said("these are missing: 1");
    let merged = project.json("merge 2.json 1.json -o found");
    let whole = project.json(&format!("explore noc.yaml {QUICK} --jobs 1 -o found"));
    assert_eq!((&merged["tried"], &merged["front"][0]), (&whole["tried"], &whole["front"][0]));
}

#[test]
fn what_cannot_be_met_is_named() {
    for (from, to, advice) in [
        ("4MB/s", "40MB/s", "the sink `filter`: offered 2.4"),
        ("2us", "40ns", "its way is too long"),
        ("50MHz", "2GHz", "lower `clocks.clk`"),
    ] {
        let project = Project::new(&STREAMS.replace(from, to));
        project.run(&format!("explore noc.yaml {QUICK}")).exited(1).said(advice);
    }
}

#[test]
fn subordinates_on_a_bus_keep_their_width_on_a_narrower_network() {
    let project = Project::new(
        "endpoints:
  - {name: cpu, protocol: wishbone, role: manager, data_width: 8}
  - {name: timer, count: 2, protocol: apb, role: subordinate, bus: io, base: 0, size: 4KiB}
flows: [{from: cpu, to: timer, read: 0.002, burst: 2}]",
    );
    let part = project.run(&format!("explore noc.yaml {QUICK} --shard 1/1")).succeeded();
    project.write("part.json", part.stdout);
    let found = project.json("merge part.json");
    assert!(first(&found).ends_with("_8bit.yaml"), "{found}");
    project.run(&format!("generate {} -o found", first(&found))).succeeded();
    assert!(project.read("found/rtl/noc.v").contains("[31:0] timer1_pwdata"));
}

#[test]
fn the_search_heeds_the_rate_and_the_bursts_that_are_given() {
    let project = Project::new(
        "endpoints: [{name: in, count: 2}, {name: out}]\nflows: [{from: in, to: out, bandwidth: 0.8}]",
    );
    project.run(&format!("explore noc.yaml {QUICK}")).exited(1).said("no network can carry");
    let traffic = "--rate 0.1 --burstiness 4";
    let found = project.json(&format!("explore noc.yaml {QUICK} {traffic}"));
    let run = project.json(&format!("simulate {} --cycles 1500 {traffic}", first(&found)));
    assert_eq!(run["flows"], found["front"][0]["flows"]);
}
