//! Routings that pick their paths, and spare virtual channels.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::bench::{Packet, STORM, Simulator};
use crate::conformance::assert_conforms;
use crate::support::{Project, refusal};

const MESH: &str = "mesh, size: [3, 3]";

fn unordered(topology: &str, keys: &str) -> String {
    format!("{{topology: {{kind: {topology}}}, ordering: none, {keys}}}")
}

#[track_caller]
fn assert_survives_a_storm(design: &str) {
    let project = Project::generated(design);
    // Yosys takes longer than all the rest, so it sees only the designs that must conform in full.
    let strict = ["--lint-only", "-Wall", "--default-language", "1364-2005", "-f", "noc.f"];
    project.tool("verilator", &strict).succeeded();
    let run = project.passes(Simulator::Icarus, STORM);
    assert_eq!(run.figure("paths_checked"), run.figure("packets_received"), "{design}");
}

#[test]
fn each_routing_conforms_on_a_mesh() {
    for routing in ["west_first", "odd_even", "adaptive", "valiant"] {
        assert_conforms(&unordered(MESH, &format!("routing: {routing}")));
    }
}

#[test]
#[ignore = "too slow for every run"]
fn each_routing_survives_a_storm_on_each_kind() {
    for (topology, routing) in [
        ("mesh, size: [2, 1, 3], concentration: 2", "adaptive"),
        ("torus, size: [5, 2]", "adaptive"),
        ("torus, size: [3, 2], one_way: true", "adaptive"),
        ("hypercube, size: 8", "adaptive"),
        ("benes, size: 7", "adaptive"),
        ("clos, edge_ports: 2, middle_switches: 3, edge_switches: 3", "adaptive"),
        ("fat_tree, switch_ports: 4", "adaptive"),
        ("torus, size: [5, 2]", "valiant"),
        ("torus, size: [3, 2], one_way: true", "valiant"),
        ("hypercube, size: 8", "valiant"),
        ("dragonfly, groups: 4, group_size: 2", "valiant"),
    ] {
        assert_survives_a_storm(&unordered(topology, &format!("routing: {routing}")));
    }
}

#[test]
#[ignore = "too slow for every run"]
fn spare_channels_survive_a_storm_in_either_ordering() {
    for (ordering, (topology, keys, channels)) in ["per_pair", "none"].iter().cartesian_product([
        ("mesh, size: [3, 2]", "data_width: 1", 2),
        ("ring, size: 6", "link: {pipeline: 1}", 3),
        ("omega, size: 6", "routing: xor_tag", 2),
        ("shuffle_exchange, size: 8", "routing: up_down", 2),
    ]) {
        assert_survives_a_storm(&format!(
            "{{topology: {{kind: {topology}}}, ordering: {ordering}, {keys}, \
             router: {{virtual_channels: {channels}}}}}"
        ));
    }
}

/// The testbench fails if an adaptive lane ever holds two packets.
#[test]
fn adaptive_routing_works_with_the_other_options() {
    for keys in [
        "router: {virtual_channels: 3, buffer_depth: 1}, reset: {active: low, synchronous: false}",
        "router: {register_outputs: true, arbiter: weighted}, link: {pipeline: 2}",
        "router: {flow_control: credit, arbiter: fixed_priority}, sideband: {user_width: 3}",
        "router: {flow_control: credit, buffer_depth: 5}, link: {pipeline: 2}",
        "router: {switching: cut_through, max_packet_length: 3, buffer_depth: 5}",
        "router: {switching: store_and_forward, max_packet_length: 4, buffer_depth: 4}",
        "router: {queuing: shared}",
        // The sideband differs from flit to flit, so it is no part of the header that is stored once.
        "router: {buffer_depth: 3}, sideband: {user_width: 3}",
    ] {
        let keys = format!("routing: adaptive, {keys}");
        assert_survives_a_storm(&unordered("mesh, size: [3, 2]", &keys));
    }
}

#[test]
#[ignore = "too slow for every run"]
fn both_simulators_draw_the_same_random_numbers_and_pick_the_same_lanes() {
    let design = unordered("mesh, size: [3, 2]", "routing: valiant, router: {virtual_channels: 3}");
    Project::generated(&design).passes_in_both(&format!("{STORM} RESET_AT=200"));
}

/// Two routers that are alike get a packet in the same cycles, each for its neighbour. With the
/// same numbers, both would take a way round of the same length every time.
#[test]
fn each_router_draws_its_own_random_numbers() {
    let design = unordered("hypercube, size: 8", "routing: valiant, reset: {synchronous: false}");
    let project = Project::generated(&design);
    let top = project.read("out/rtl/noc.v");
    let seeds = top.split(".seed_i(").skip(1).map(|rest| &rest[..12]);
    assert_eq!(seeds.unique().count(), 8);
    assert!(project.read("out/noc.f").matches("noc_router").count() < 8);

    let rows = (0..200).map(|packet| format!("{0},0,4,1\n{0},3,7,1\n", 20 * packet));
    project.write("in.csv", format!("cycle,source,dest,length\n{}", rows.format("")));
    for simulator in ["icarus", "model"] {
        let files = format!("--replay in.csv --trace {simulator}.csv");
        project.json(&format!("simulate noc.yaml --simulator {simulator} {files}"));
    }
    assert_eq!(project.read("icarus.csv"), project.read("model.csv"));
    let trace = project.trace("icarus.csv");
    let pairs = trace.iter().into_group_map_by(|packet| packet.created);
    let ways = pairs.values().map(|two| two.iter().map(|it| it.delivered - it.created).sorted());
    // The shortest way beside the longest: one pair in eight, if the two are independent.
    let unlike = ways.filter(|two| two.clone().eq([2, 6])).count();
    assert!((12..=40).contains(&unlike), "{unlike}");
}

/// How many packets arrive after a younger one of their pair.
fn overtaken(trace: &[Packet]) -> usize {
    let pairs = trace.iter().into_group_map_by(|packet| (packet.source, packet.dest));
    let arrivals = pairs.values().flat_map(|packets| packets.iter().tuple_windows());
    arrivals.filter(|(first, second)| first.created > second.created).count()
}

const CROWD: &str = "RATE=1 PACKET_LENGTH=1..3 STALL=0.5 CYCLES=300";

#[test]
fn packets_overtake_under_none_and_never_under_per_pair() {
    let overtaken = ["per_pair", "none"].map(|ordering| {
        let project = Project::generated(&format!(
            "{{topology: {{kind: line, size: 4}}, router: {{virtual_channels: 2}}, ordering: {ordering}}}"
        ));
        assert_eq!(project.json("check noc.yaml")["virtual_channels"], 2);
        project.passes(Simulator::Icarus, CROWD);
        overtaken(&project.trace("out/trace.csv"))
    });
    assert!(overtaken[0] == 0 && overtaken[1] > 5, "{overtaken:?}");
}

fn edit(project: &Project, file: &str, from: &str, to: &str) {
    let text = project.read(file);
    assert!(text.contains(from), "{file} lacks `{from}`");
    project.write(file, text.replace(from, to));
}

#[test]
fn without_probes_packets_are_told_apart_by_a_payload_of_one_bit() {
    let design = unordered(
        "line, size: 4",
        "data_width: 1, technology: cells, router: {virtual_channels: 2}",
    );
    let project = Project::generated(&design);
    edit(&project, "out/tb/noc_tb.v", "`ifndef NO_PROBES", "`ifdef NEVER");
    edit(&project, "out/tb/noc_tb_paths.v", "ENABLED = 1'b1", "ENABLED = 1'b0");
    assert_eq!(project.passes(Simulator::Icarus, CROWD).figure("paths_checked"), 0.0);
    assert!(overtaken(&project.trace("out/trace.csv")) > 0);

    let flipped = "data_o = ~data_o ^ {{(WIDTH - 1) {1'b1}}, 1'b0};\n  end";
    edit(&project, "out/rtl/noc_onehot_mux.v", "\n  end", &format!("\n    if (N > 2) {flipped}"));
    project.make(Simulator::Icarus, CROWD).exited(2).said("FAIL payload");
}

#[test]
fn a_hop_that_the_routing_forbids_is_caught() {
    let project = Project::generated(&unordered(MESH, "routing: odd_even"));
    // The turn is built, and the hop is a step closer, but it is not for packets that go west.
    let file = "out/rtl/noc_router_x1_y1.v";
    edit(&project, file, "wire from_local_may_turn = ", "wire from_local_may_turn = 1'b1 | ");
    project.make(Simulator::Icarus, STORM).said("FAIL path").said("its routing does not permit");
}

#[test]
fn a_second_packet_in_an_adaptive_lane_is_caught() {
    let project = Project::generated(&unordered(MESH, "routing: adaptive"));
    edit(&project, "out/rtl/noc_atomic_gate.v", "closed_q & ~drained_i", "1'b0 & ~drained_i");
    project.make(Simulator::Icarus, STORM).said("FAIL path").said("which still holds a packet");
}

/// On an idle network a packet takes a cycle for each switch, which tells where it turned back.
#[test]
#[ignore = "too slow for every run"]
fn valiant_draws_each_node_equally_often() {
    const PACKETS: usize = 600;
    // The switches crossed by way of each node. A walk ends early if it comes by the destination.
    for (topology, source, dest, lengths) in [
        ("mesh, size: [5]", 3, 4, &[8, 6, 4, 2, 2][..]),
        ("mesh, size: [3, 2]", 0, 3, &[2, 4, 6, 2, 4, 6]),
        ("hypercube, size: 8", 0, 4, &[2, 4, 4, 6, 2, 4, 4, 6]),
        ("torus, size: [7]", 0, 1, &[2, 2, 2, 2, 7, 6, 4]),
        ("dragonfly, groups: 4, group_size: 1", 0, 1, &[2, 2, 3, 3]),
    ] {
        let project = Project::new(&unordered(topology, "routing: valiant, data_width: 1"));
        let rows = (0..PACKETS).map(|packet| format!("{},{source},{dest},1\n", 3 * packet));
        project.write("in.csv", format!("cycle,source,dest,length\n{}", rows.format("")));
        project.json("simulate noc.yaml --simulator icarus --replay in.csv --trace out.csv");
        let trace = project.trace("out.csv");
        let seen = trace.iter().map(|packet| packet.delivered - packet.created).counts();
        for (length, nodes) in lengths.iter().counts() {
            let share = *seen.get(length).unwrap_or(&0) as f64 / PACKETS as f64;
            let due = nodes as f64 / lengths.len() as f64;
            assert!((share - due).abs() < 0.07, "{topology}: {seen:?}");
        }
    }
}

#[test]
fn auto_gives_each_routing_the_channels_that_it_is_built_on() {
    for (topology, routing, channels) in [
        (MESH, "west_first", 1),
        (MESH, "odd_even", 1),
        (MESH, "adaptive", 2),
        (MESH, "valiant", 2),
        ("torus, size: [4, 4]", "adaptive", 2),
        ("torus, size: [8, 7]", "adaptive", 3),
        ("torus, size: [4, 3]", "valiant", 3),
        ("torus, size: [8, 7]", "valiant", 4),
        ("dragonfly, groups: 9, group_size: 4", "valiant", 3),
        ("benes, size: 64", "adaptive", 1),
    ] {
        let project = Project::new(&unordered(topology, &format!("routing: {routing}")));
        let found = project.json("check noc.yaml");
        assert_eq!(found["virtual_channels"], channels, "{topology}, {routing}");
        project
            .run("check noc.yaml --set ordering=per_pair")
            .exited(2)
            .said("could overtake another");
    }
}

#[test]
fn what_cannot_work_is_refused_with_the_reason() {
    let messages = [
        "{topology: {kind: mesh, size: [3, 3]}, routing: valiant}".into(),
        unordered("ring, size: 5", "routing: adaptive"),
        unordered("mesh, size: [2, 2, 2]", "routing: west_first"),
        unordered("torus, size: [5]", "routing: adaptive, router: {virtual_channels: 2}"),
        unordered(MESH, "routing: valiant, router: {virtual_channels: 1}"),
        unordered(MESH, "routing: odd_even, router: {queuing: output}"),
        unordered("crossbar, size: 4", "router: {virtual_channels: 2}"),
        "{topology: {kind: line, size: 2}, router: {virtual_channels: 3}}".into(),
    ];
    insta::assert_snapshot!(messages.map(|design: String| refusal(&design)).join("\n"));
}

#[test]
fn commands_say_that_there_are_other_paths() {
    let project = Project::new(&unordered(MESH, "routing: adaptive"));
    let route = project.json("route noc.yaml 0 4");
    assert_eq!((&route["switches"], &route["other_paths"]), (&json!([0, 1, 4]), &json!(true)));
    project.run("route noc.yaml 0 4").said("may take other paths");
    project.run("route noc.yaml 0 2").said("the only path");
    project.run("check noc.yaml --set routing=xy").succeeded().said("gains nothing");

    project.run("draw noc.yaml -o noc.svg --route 0 4").succeeded();
    assert!(project.read("noc.svg").contains("first choice of route from 0 to 4"));
    project.run("draw noc.yaml -o noc.svg --traffic uniform").exited(2).said("no fixed loads");
    project.run("report noc.yaml -o noc.html").succeeded();
    assert!(project.read("noc.html").contains("a packet may take another"));

    let figures = |options: &str| {
        let found = project.json(&format!("analyze noc.yaml {options}"));
        ["zero_load_latency", "ideal_throughput", "channel_loads"].map(|key| found[key].clone())
    };
    let fixed = figures("--set routing=xy");
    assert!(fixed.iter().all(|figure| !figure.is_null()));
    assert_eq!(figures("--set routing=xy --set router.virtual_channels=3"), fixed);
    assert_eq!(figures(""), [fixed[0].clone(), Value::Null, Value::Null]);
    assert_eq!(figures("--set routing=valiant"), [Value::Null, Value::Null, Value::Null]);
}
