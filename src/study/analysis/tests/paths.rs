//! Distances, connectivity, faults, Hamiltonian paths and symmetry.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::graphs::{any_graph, arcs, built, direct, distances, with_endpoints};
use super::{ample, seeded};
use crate::study::analysis::budget::Budget;
use crate::study::analysis::distance::Surveyor;
use crate::study::analysis::figure::Bounds;
use crate::study::analysis::graph::Graph;
use crate::study::analysis::{connectivity, faults, hamilton, kinds, symmetry};

fn connected() -> impl Strategy<Value = Graph> {
    direct().prop_filter("connected", |graph| distances(graph, &arcs(graph), &[]).is_some())
}

/// Each vertex has a link to its image under each of some permutations, so all degrees are equal.
fn regular() -> impl Strategy<Value = Graph> {
    let shuffles =
        (2..8usize).prop_flat_map(|n| vec(Just((0..n).collect_vec()).prop_shuffle(), 1..3));
    (shuffles, any::<bool>()).prop_map(|(shuffles, is_two_way)| {
        let cycles =
            shuffles.iter().flat_map(|order| order.iter().copied().circular_tuple_windows());
        let mut arcs: Vec<(usize, usize)> = cycles.collect();
        arcs.extend(arcs.clone().into_iter().filter(|_| is_two_way).map(|(a, b)| (b, a)));
        with_endpoints(&vec![1; shuffles[0].len()], &arcs)
    })
}

fn known(graph: &Graph) -> faults::Known {
    faults::Known {
        intact: Surveyor::new(graph).measure(&[]).unwrap(),
        connectivity: connectivity::of_switches(graph, ample()).unwrap(),
        is_symmetric: graph.vertices.iter().all_equal()
            && symmetry::is_vertex_symmetric(graph, ample()).unwrap(),
        closed_form: None,
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn distances_match_floyd_and_warshall(graph in any_graph()) {
        assert_eq!(Surveyor::new(&graph).measure(&[]), distances(&graph, &arcs(&graph), &[]));
    }

    #[test]
    fn connectivity_is_the_smallest_loss_that_parts(graph in prop_oneof![connected(), regular()]) {
        let (order, arcs) = (graph.order(), arcs(&graph));
        let leaving = |set: usize| arcs.iter().filter(|&&(a, b)| set >> a & 1 > set >> b & 1).count();
        assert_eq!(connectivity::of_links(&graph, ample()), (1..(1 << order) - 1).map(leaving).min());
        let parting = (0..order).powerset().find(|lost| distances(&graph, &arcs, lost).is_none());
        let switches = parting.map_or(order - 1, |lost| lost.len());
        assert_eq!(connectivity::of_switches(&graph, ample()), Some(switches));
    }

    #[test]
    fn fault_figures_are_the_worst_and_stay_below_each_ceiling(
        graph in prop_oneof![connected(), regular()],
    ) {
        let known = known(&graph);
        let losses = (0..graph.order()).powerset().filter(|lost| lost.len() < known.connectivity);
        let all = losses.map(|lost| distances(&graph, &arcs(&graph), &lost).unwrap()).collect_vec();
        let diameter = all.iter().map(|each| each.diameter).max().unwrap();
        let average = all.iter().filter_map(|each| each.average()).fold(0.0, f64::max);
        let worst = faults::worst(&graph, known, Budget::of(0));
        assert_eq!(worst.diameter, Bounds::exactly(diameter));
        assert_eq!(worst.average, Bounds::exactly(average));
        let ceilings = [faults::by_all_pairs, faults::by_roots, faults::by_bypasses]
            .map(|argument| argument(&graph, known, ample()).unwrap());
        for ceiling in ceilings.into_iter().chain([faults::ceiling(&graph, known, Budget::of(0))]) {
            assert!(ceiling.diameter >= diameter && ceiling.average >= average, "{ceiling:?}");
        }
    }

    #[test]
    fn hamiltonian_paths_match_trying_every_order(graph in any_graph()) {
        let out = graph.neighbours(&graph.out);
        let is_path = |path: &[usize]| path.windows(2).all(|step| out[step[0]].contains(&step[1]));
        let exists = (0..out.len()).permutations(out.len()).any(|order| is_path(&order));
        assert_eq!(hamilton::has_path(&graph, Budget::of(0)), Some(exists));
        assert_eq!(hamilton::by_subsets(&out), exists);
        assert_eq!(hamilton::by_backtracking(&out, ample()), Some(exists));
        if graph.is_two_way() && let Some(path) = hamilton::by_rotation(&out, ample()) {
            assert!(is_path(&path) && path.into_iter().sorted().eq(0..out.len()));
        }
    }

    #[test]
    fn symmetry_matches_trying_every_permutation(graph in regular()) {
        let arcs = arcs(&graph).into_iter().sorted().collect_vec();
        let keeps_links = |to: &Vec<usize>| {
            arcs.iter().map(|&(a, b)| (to[a], to[b])).sorted().eq(arcs.iter().copied())
        };
        let automorphisms = (0..graph.order()).permutations(graph.order()).filter(keeps_links);
        let is_symmetric = automorphisms.map(|to| to[0]).unique().count() == graph.order();
        assert_eq!(symmetry::is_vertex_symmetric(&graph, ample()), Some(is_symmetric));
    }
}

/// Counting neighbours tells the vertices of these two graphs on 4 x 4 points nothing: both have
/// degree 6, and any two vertices have two neighbours in common.
#[test]
fn symmetry_tells_the_rooks_graph_from_shrikhandes() {
    let cayley = |first: usize, steps: [(usize, usize); 3]| {
        itertools::iproduct!(0..16, steps).flat_map(move |(at, (x, y))| {
            let (from, to) = (first + at, first + (at + x) % 4 + (at / 4 + y) % 4 * 4);
            [(from, to), (to, from)]
        })
    };
    let shrikhande = |first| cayley(first, [(1, 0), (0, 1), (1, 1)]).collect_vec();
    let in_line = |&(a, b): &(usize, usize)| a != b && (a / 4 == b / 4 || a % 4 == b % 4);
    let rook = itertools::iproduct!(0..16, 0..16).filter(in_line).collect_vec();
    for (other, is_symmetric) in [(shrikhande(0), true), (rook, false)] {
        let graph = with_endpoints(&[1; 32], &[other, shrikhande(16)].concat());
        assert_eq!(symmetry::is_vertex_symmetric(&graph, ample()), Some(is_symmetric));
    }
}

#[test]
fn the_closed_fault_diameters_match_enumeration() {
    let grids = (1..=4).flat_map(|dimensions| (2..=7).combinations_with_replacement(dimensions));
    for sides in grids.filter(|sides| sides.iter().product::<usize>() <= 36) {
        for (kind, form) in [("mesh", kinds::mesh(&sides)), ("torus", kinds::torus(&sides, true))] {
            let Some(diameter) = form.fault_diameter else { continue };
            let graph = built(&format!("{kind}, size: {sides:?}"));
            let worst = faults::worst(&graph, known(&graph), ample());
            assert_eq!(worst.diameter, Bounds::exactly(diameter), "{kind} {sides:?}");
        }
    }
}

#[test]
fn search_confirms_that_shuffle_exchange_networks_have_a_hamiltonian_path() {
    for size in [2, 4, 8, 16, 32, 64] {
        let graph = built(&format!("shuffle_exchange, size: {size}"));
        assert_eq!(hamilton::has_path(&graph, Budget::for_endpoints(size)), Some(true), "{size}");
    }
}

#[test]
fn three_clusters_on_single_links_rule_out_a_hamiltonian_path() {
    let graph = built("hierarchy, top: {kind: ring, size: 3}, cluster: {kind: ring, size: 9}");
    assert_eq!(hamilton::has_path(&graph, Budget::of(0)), Some(false));
}

#[test]
fn without_steps_to_spend_nothing_is_claimed() {
    let (graph, none) = (built("torus, size: 6x6"), Budget::of(0));
    assert_eq!(connectivity::of_links(&graph, none), None);
    assert_eq!(connectivity::of_switches(&graph, none), None);
    assert_eq!(hamilton::has_path(&graph, none), None);
    assert_eq!(symmetry::is_vertex_symmetric(&graph, none), None);
    assert!(!faults::worst(&graph, known(&graph), none).diameter.is_exact());
}
