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
