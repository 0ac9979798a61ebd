//! `place`: where endpoints sit, and one network in another.

use std::collections::HashMap;

use itertools::{Itertools, iproduct};
use serde_json::Value;

use crate::support::Project;

type Edge = (usize, usize, f64);

fn design(topology: &str, endpoints: &str, edges: &[Edge]) -> Project {
    let flow = |(from, to, rate): &Edge| format!("{{from: n{from}, to: n{to}, bandwidth: {rate}}}");
    let flows = edges.iter().map(flow).join(", ");
    Project::new(&format!("topology: {topology}\nendpoints: [{endpoints}]\nflows: [{flows}]"))
}

fn places(result: &Value) -> Vec<usize> {
    result["at"].as_object().unwrap().values().map(|at| at.as_u64().unwrap() as usize).collect()
}

fn scattered(nodes: usize) -> Vec<Edge> {
    let pairs = iproduct!(0..nodes, 0..nodes).filter(|(a, b)| a != b && (a * 5 + b * b) % 3 != 1);
    pairs.map(|(a, b)| (a, b, 0.002 * (1 + (a * 7 + b * 3) % 9) as f64)).collect()
}

#[test]
fn the_cost_is_the_least_of_all_placements() {
    let in_mesh: fn(usize, usize) -> usize =
        |a, b| (a % 4).abs_diff(b % 4) + (a / 4).abs_diff(b / 4);
    let in_one_way_ring: fn(usize, usize) -> usize = |a, b| (b + 8 - a) % 8;
    let edges = scattered(7);
    for (topology, distance) in [
        ("{kind: mesh, size: [4, 2]}", in_mesh),
        ("{kind: ring, size: 8, one_way: true}", in_one_way_ring),
    ] {
        let cost = |at: &[usize]| {
            edges.iter().map(|&(a, b, rate)| rate * distance(at[a], at[b]) as f64).sum::<f64>()
        };
        let least = (0..8).permutations(7).map(|at| cost(&at)).fold(f64::MAX, f64::min);
        let project = design(topology, "{name: n, count: 7}", &edges);
        let result = project.json("place noc.yaml -o placed.yaml");
        assert!((result["cost"].as_f64().unwrap() - least).abs() < 1e-9, "{result}, not {least}");
        assert!((cost(&places(&result)) - least).abs() < 1e-9);
        assert_eq!(project.json("check placed.yaml")["endpoints"], result["at"]);
        assert_eq!(project.json("place noc.yaml")["at"], result["at"]);
        assert_eq!(project.json("place placed.yaml --seed 2")["at"], result["at"]);
    }
}

#[test]
fn an_endpoint_with_a_place_keeps_it_and_draws_its_partners() {
    let endpoints = "{name: n0, at: 15}, {name: n1}, {name: n2}";
    let project = design("{kind: mesh, size: [4, 4]}", endpoints, &[(0, 1, 0.5), (2, 0, 0.25)]);
    let result = project.json("place noc.yaml");
    assert_eq!(places(&result).into_iter().sorted().collect_vec(), [11, 14, 15]);
    assert_eq!((&result["at"]["n0"], &result["cost"]), (&15.into(), &0.75.into()));
}

#[test]
#[ignore = "anneals 256 endpoints"]
fn a_scrambled_stencil_is_laid_out_without_a_twist() {
    let scrambled = |(x, y): (usize, usize)| (x + 32 * y) * 101 % 256;
    let across = iproduct!(0..31, 0..8).map(|(x, y)| [(x, y), (x + 1, y)]);
    let pairs = across.chain(iproduct!(0..32, 0..7).map(|(x, y)| [(x, y), (x, y + 1)]));
    let edge = |[a, b]: [_; 2]| (scrambled(a), scrambled(b), 0.01 * (1 + (a.0 * a.1) % 3) as f64);
    let edges = pairs.map(edge).collect_vec();
    let project = design("{kind: mesh, size: [8, 32]}", "{name: n, count: 256}", &edges);
    let least: f64 = edges.iter().map(|edge| edge.2).sum();
    assert!((project.json("place noc.yaml")["cost"].as_f64().unwrap() - least).abs() < 1e-6);
}

#[test]
fn a_failed_switch_gets_no_endpoint() {
    let topology = "{kind: mesh, size: [3, 3]}\nfaults: {switches: [0]}";
    let result = design(topology, "{name: n, count: 8}", &scattered(8)).json("place noc.yaml");
    assert_eq!(places(&result).into_iter().sorted().collect_vec(), (1..9).collect_vec());
}

#[test]
fn a_longer_way_is_taken_where_the_shortest_would_overload_a_link() {
    // Beside its partner at 0, either free place would put n3's flow on the link that n1 fills.
    let graph = "{kind: custom, switches: 5, links: [[0, 1], [0, 2], [2, 3], [3, 4]], attach: [0, 0, 1, 1, 4]}";
    let endpoints = "{name: n0, at: 0}, {name: n1, at: 2}, {name: n2, at: 1}, {name: n3}";
    let at = |rate| {
        let result = design(graph, endpoints, &[(1, 0, 0.7), (3, 2, rate)]).json("place noc.yaml");
        result["at"]["n3"].as_u64().unwrap()
    };
    assert_eq!((at(0.2), at(0.4)), (3, 4));
}

#[test]
fn flows_that_no_placement_carries_fail_with_the_place_named() {
    let project = design("{kind: ring}", "{name: n, count: 3}", &[(0, 2, 0.6), (1, 2, 0.6)]);
    project.run("place noc.yaml").exited(1).said("`n2`: offered 1.2").said("no placement");
    project.run("place noc.yaml -o noc.yaml").exited(2).said("would be overwritten");
    Project::new("topology: {kind: ring, size: 4}")
        .run("place noc.yaml")
        .exited(2)
        .said("nothing to place");
}

#[test]
fn a_manager_sits_beside_the_memory_that_it_uses_most() {
    let project = Project::new(
        "topology: {kind: line, size: 4}
clocks: {clk: 100MHz}
endpoints:
  - {name: cpu, protocol: axi4, role: manager, at: 0}
  - {name: rom, protocol: axi4, role: subordinate, base: 0, size: 4KiB}
  - {name: uart, protocol: apb, role: subordinate, base: 4KiB, size: 4KiB}
  - {name: ram, protocol: axi4, role: subordinate, base: 8KiB, size: 4KiB}
flows:
  - {from: cpu, to: ram, read: 200MB/s, write: 100MB/s}
  - {from: cpu, to: rom, read: 40MB/s}
  - {from: cpu, to: uart}",
    );
    let result = project.json("place noc.yaml");
    assert_eq!((places(&result), &result["cost"]), (vec![0, 2, 3, 1], &0.95.into()));
}

#[test]
fn guests_go_into_hosts_with_the_known_dilation() {
    let sized = |kind: &str, size: &str| format!("topology: {{kind: {kind}, size: {size}}}");
    for (host, guest, dilation, expansion) in [
        (sized("hypercube", "64"), sized("ring", "64"), 1, 1.0),
        (sized("hypercube", "16"), sized("ring", "10"), 1, 1.6),
        (sized("hypercube", "32"), sized("mesh", "3x5"), 1, 32.0 / 15.0),
        (sized("hypercube", "64"), sized("torus", "4x4x4"), 1, 1.0),
        (sized("mesh", "6x6"), sized("ring", "36"), 1, 1.0),
        (sized("torus", "4x4"), sized("hypercube", "16"), 1, 1.0),
        // A hypercube has no cycle of odd length, and a line none at all.
        (sized("hypercube", "8"), sized("ring", "7"), 2, 8.0 / 7.0),
        (sized("line", "8"), sized("ring", "8"), 2, 1.0),
    ] {
        let project = Project::new(&host);
        project.write("guest.yaml", &guest);
        let result = project.json("place noc.yaml --guest guest.yaml -o both.yaml");
        assert_eq!(result["dilation"], dilation, "{guest} in {host}");
        assert!((result["expansion"].as_f64().unwrap() - expansion).abs() < 1e-9);
        assert!(places(&result).iter().all_unique());

        // The written design has the guest's links as its flows, so its routes are the measure.
        let analysis = project.json("analyze both.yaml");
        assert_eq!(analysis["zero_load_latency_max"], dilation + 1, "{guest} in {host}");
    }
}

#[test]
fn congestion_counts_the_guests_links_on_the_busiest_link() {
    let project = Project::new("topology: {kind: line, size: 4}");
    project.write("guest.yaml", "topology: {kind: full, size: 4}");
    let result = project.json("place noc.yaml --guest guest.yaml");
    let figures: HashMap<_, _> =
        ["dilation", "congestion"].map(|key| (key, result[key].as_u64().unwrap())).into();
    assert_eq!(figures, [("dilation", 3), ("congestion", 4)].into());
    project.write("guest.yaml", "topology: {kind: ring, size: 5}");
    project.run("place noc.yaml --guest guest.yaml").exited(2).said("5 nodes, and the host only 4");
    project.write("guest.yaml", "topology: {kind: omega, size: 4}");
    project.run("place noc.yaml --guest guest.yaml").exited(2).said("cannot be a guest");
}

#[test]
fn the_bridge_of_a_bus_is_placed_too() {
    let project = Project::new(
        "topology: {kind: line, size: 3}\nendpoints:
  - {name: cpu, protocol: axi4_lite, role: manager, at: 0}
  - {name: rom, protocol: apb, role: subordinate, base: 0, size: 4KiB}
  - {name: timer, count: 3, protocol: apb, role: subordinate, bus: io, base: 4KiB, size: 4KiB}
  - {name: uart, protocol: apb, role: subordinate, bus: io, base: 1MiB, size: 4KiB}
flows: [{from: cpu, to: io, read: 0.05}, {from: cpu, to: rom, read: 0.1}]",
    );
    let result = project.json("place noc.yaml -o placed.yaml");
    assert_eq!((&result["at"]["io"], &result["cost"]), (&1.into(), &0.4.into()));
    assert_eq!(project.json("place placed.yaml")["at"], result["at"]);
}

#[test]
fn indices_move_with_their_endpoints() {
    let project = Project::new(
        "topology: {kind: line}
router: {shallow_sources: [1], max_packet_length: 4}
multicast: {some: [0, 2..3], every: all}
endpoints: [{name: a}, {name: b}, {name: c}, {name: d}]
flows: [{from: 0, to: 3, bandwidth: 0.9}, {from: 1, to: 2, bandwidth: 0.1}]",
    );
    project.run("place noc.yaml -o placed.yaml").succeeded();
    let flows = &project.json("simulate placed.yaml --cycles 2000")["flows"];
    let mut pairs =
        flows.as_array().unwrap().iter().map(|it| format!("{}{}", it["from"], it["to"]));
    assert_eq!(pairs.join(" "), r#""a""d" "b""c""#);
    let placed = project.read("placed.yaml");
    for list in ["shallow_sources: [b]", "some: [a, c, d]", "every: [all]"] {
        assert!(placed.contains(list), "{placed}");
    }
}
