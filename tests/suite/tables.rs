//! How evenly `table` routing loads the links of meshes and tori.

use flitwright::Network;
use itertools::{Itertools, iproduct};
use serde_json::json;

use crate::graph::{Graph, network};
use crate::support::Project;

/// The most pairs on any link, those of the endpoints included.
fn peak(network: &Network) -> f64 {
    let pairs = iproduct!(0..network.inputs(), 0..network.outputs());
    let hops =
        pairs.flat_map(|(a, b)| network.route(a, b).unwrap().into_iter().tuple_windows::<(_, _)>());
    hops.counts().into_values().fold(network.inputs(), usize::max) as f64
}

fn grid(kind: &str, size: &str) -> String {
    format!("topology: {{kind: {kind}, size: {size}}}\n")
}

fn links(design: &str) -> Vec<[usize; 2]> {
    let next = Graph::of(design).next.into_iter().enumerate();
    next.flat_map(|(a, next)| next.into_iter().map(move |b| [a, b]))
        .filter(|[a, b]| a < b)
        .collect()
}

fn with_links(size: &str, added: &[[usize; 2]]) -> String {
    let mesh = grid("mesh", size);
    let (switches, links) = (network(&mesh).inputs(), [&links(&mesh), added].concat());
    json!({"topology": {"kind": "custom", "switches": switches, "links": links}}).to_string()
}

#[test]
fn whole_grids_match_dimension_order() {
    for (kind, size) in
        iproduct!(["mesh", "torus"], ["4x4", "5x5", "8x8", "7x4", "3x10", "12x12", "4x3x5"])
    {
        let design = grid(kind, size);
        let (own, tabled) = (network(&design), network(&format!("{design}routing: table")));
        assert!(peak(&tabled) <= peak(&own), "{design}");
        assert!(tabled.virtual_channels() <= own.virtual_channels(), "{design}");
    }
}

#[test]
fn any_one_failed_link_leaves_three_quarters() {
    for (kind, size) in [("mesh", "5x5"), ("mesh", "7x6"), ("mesh", "8x8"), ("torus", "9x5")] {
        let design = grid(kind, size);
        let whole = peak(&network(&design));
        for link in links(&design) {
            let faulty = network(&format!("{design}faults: {{links: [{link:?}]}}"));
            assert!(whole / peak(&faulty) >= 0.75, "{design}{link:?}");
            assert!(faulty.virtual_channels() <= 2, "{design}{link:?}");
        }
    }
}

#[test]
fn a_failed_corner_link_costs_next_to_nothing() {
    let faulty = network(&format!("{}faults: {{links: [[0, 1]]}}", grid("mesh", "8x8")));
    assert!(64.0 / peak(&faulty) >= 0.48);
    assert_eq!(faulty.virtual_channels(), 1);
}

#[test]
fn added_links_are_taken_and_overload_nothing() {
    for (size, added) in [
        ("4x4", &[[0, 15], [3, 12]][..]),
        ("8x8", &[[18, 45]]),
        ("8x8", &[[0, 63], [7, 56], [25, 30]]),
        ("5x7", &[[2, 32], [6, 13]]),
    ] {
        let (mesh, design) = (grid("mesh", size), with_links(size, added));
        let richer = network(&design);
        assert!(peak(&richer) <= peak(&network(&mesh)), "{size} {added:?}");
        assert!(
            added.iter().all(|&[a, b]| richer.route(a, b).unwrap() == [a, b]),
            "{size} {added:?}"
        );
        let carried = |design: &str| {
            let run = Project::new(design)
                .json("simulate noc.yaml --simulator model --rate 1 --cycles 2000");
            run["throughput"].as_f64().unwrap()
        };
        // Runs of this length differ by a percent or so.
        assert!(carried(&design) >= 0.98 * carried(&mesh), "{size} {added:?}");
    }
}

/// Tables of this size are balanced in fewer passes, and proved in batches.
#[test]
fn large_tables_leave_three_quarters_too() {
    let design = grid("mesh", "20x20");
    for (link, channels) in [([9, 10], 1), ([189, 190], 2)] {
        let faulty = network(&format!("{design}faults: {{links: [{link:?}]}}"));
        // Dimension order puts 10 * 10 * 20 pairs on the middle link of a row.
        assert!(2000.0 / peak(&faulty) >= 0.75, "{link:?}");
        assert_eq!(faulty.virtual_channels(), channels, "{link:?}");
    }
}

#[test]
fn a_proof_in_batches_counts_each_lost_pair() {
    let design = format!("{}faults: {{links: [[0, 1], [0, 12]]}}", grid("mesh", "12x12"));
    let error = Network::from_text("noc.yaml", &design, &[]).unwrap_err().to_string();
    assert!(error.contains(&format!("for {} pairs", 2 * 143)), "{error}");
}

#[test]
fn balancing_costs_some_flows_no_channel_and_no_refusal() {
    let few = "topology: {kind: mesh, size: 3x4}\nfaults: {links: [[1, 4], [3, 4]]}\nflows: [\
        {from: [1, 3, 4, 6], to: [1, 2, 4, 5, 8, 11]}, {from: 0..2, to: [5, 9]}, \
        {from: 1, to: [3, 6, 7, 10]}]\n";
    let broadcast = "topology: {kind: mesh, size: 4x5}\n\
        faults: {links: [[7, 11], [18, 19], [5, 6]]}\nflows: [{from: [7, 10], to: [0, 2, 15, 19]}]\n\
        broadcast: true\nrouter: {max_packet_length: 4}";
    for design in [
        few,
        &format!("{few}router: {{virtual_channels: 1}}"),
        &format!("{few}router: {{switching: circuit}}"),
        broadcast,
    ] {
        assert_eq!(network(design).virtual_channels(), 1, "{design}");
    }
}

#[test]
fn balancing_leaves_a_system_its_use_for_spare_channels() {
    let manager = |at| format!("{{name: m{at}, protocol: axi4_lite, role: manager, at: {at}}}");
    let subordinate = |at, base| {
        let place = format!("at: {at}, base: {base}, size: 4096");
        format!("{{name: s{at}, protocol: axi4_lite, role: subordinate, {place}}}")
    };
    let endpoints = [manager(4), manager(6), manager(1), subordinate(14, 0), subordinate(0, 4096)];
    let design = format!(
        "topology: {{kind: shuffle_exchange, size: 16}}\nrouter: {{virtual_channels: 3}}\n\
        endpoints: [{}]",
        endpoints.join(", ")
    );
    assert_eq!(Project::new(&design).json("check noc.yaml")["virtual_channels"], 3);
}
