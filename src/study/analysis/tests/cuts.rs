//! Bisection width and narrowness.

use itertools::Itertools;
use proptest::prelude::*;

use super::graphs::{any_graph, arcs, built, distances, tree};
use super::{ample, seeded};
use crate::study::analysis::budget::Budget;
use crate::study::analysis::cuts::{Best, Known, Progress, cuts, exact, floor, search};
use crate::study::analysis::figure::Bounds;
use crate::study::analysis::graph::Graph;
use crate::study::analysis::kinds;

/// The bisection width and the narrowness, from every set of vertices.
fn brute_force(graph: &Graph) -> (usize, f64) {
    let all = (0..1usize << graph.order()).map(|set| {
        let side = |vertex: usize| set >> vertex & 1;
        let held: usize = (0..graph.order()).map(|v| side(v) * graph.vertices[v].endpoints()).sum();
        let links = graph.links.iter().filter(|link| side(link.from) != side(link.to)).count();
        (held.min(graph.endpoints() - held), links)
    });
    let all = all.filter(|&(held, _)| held > 0).collect_vec();
    let (_, bisection) =
        all.iter().min_by_key(|&&(held, links)| (usize::MAX - held, links)).unwrap();
    (*bisection, all.iter().map(|&(held, links)| held as f64 / links as f64).fold(0.0, f64::max))
}

fn start(graph: &Graph) -> Progress {
    Progress::new(graph, &Known::default()).unwrap()
}

fn by(method: fn(&Graph, &mut Best), graph: &Graph) -> (usize, f64) {
    let mut best = start(graph).best;
    method(graph, &mut best);
    (best.bisection, best.narrowest.ratio())
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn enumeration_is_exact(graph in any_graph()) {
        let (bisection, narrowness) = brute_force(&graph);
        assert_eq!(by(exact::by_enumeration, &graph), (bisection, narrowness));
        let found = cuts(&graph, &Known::default(), Budget::of(0)).unwrap();
        assert_eq!(found.bisection, Bounds::exactly(bisection));
        assert_eq!(found.narrowness, Bounds::exactly(narrowness));
    }

    #[test]
    fn trees_are_exact(graph in tree()) {
        assert!(graph.is_tree());
        assert_eq!(by(exact::in_tree, &graph), brute_force(&graph));
    }

    #[test]
    fn floors_and_found_cuts_enclose_the_truth(graph in any_graph(), steps in 0..20_000usize) {
        let mut progress = start(&graph);
        let axis = (0..graph.order()).map(|vertex| vertex * steps % 5).collect();
        search::improve(&graph, &[axis], &mut progress, Budget::of(steps));
        if distances(&graph, &arcs(&graph), &[]).is_some() {
            progress.floor.raise_by_congestion(&graph, floor::spread_evenly(&graph));
        }
        let (found, (bisection, narrowness)) = (progress.bounds(), brute_force(&graph));
        assert!((found.bisection.min..=found.bisection.max).contains(&bisection));
        assert!(found.bisection.max <= graph.links.len());
        assert!((found.narrowness.min..=found.narrowness.max).contains(&narrowness));
    }
}

#[test]
fn local_search_finds_the_best_cut_without_coordinates() {
    for (topology, width) in
        [("mesh, size: 12x10", 10), ("torus, size: 8x8", 16), ("honeycomb, rings: 4", 8)]
    {
        let graph = built(topology);
        let mut progress = start(&graph);
        search::improve(&graph, &[], &mut progress, ample());
        assert_eq!(progress.best.bisection, width, "{topology}");
    }
}

#[test]
fn the_closed_forms_of_grids_match_enumeration() {
    let grids = (1..=3).flat_map(|dimensions| (2..=7).combinations_with_replacement(dimensions));
    for sides in grids.filter(|sides| sides.iter().product::<usize>() <= 21) {
        for (kind, known) in [("mesh", kinds::mesh(&sides)), ("torus", kinds::torus(&sides, true))]
        {
            let (width, _) = by(exact::by_enumeration, &built(&format!("{kind}, size: {sides:?}")));
            assert_eq!(known.bisection.unwrap_or(width), width, "{kind} {sides:?}");
        }
    }
}
