//! Banyan, delta and the blocking class, against a list of every path.

use std::collections::HashSet;

use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;

use super::graphs::{arcs, built, distances, indirect, with_terminals};
use super::seeded;
use crate::study::analysis::blocking::{self, Class};
use crate::study::analysis::budget::Budget;
use crate::study::analysis::connections;
use crate::study::analysis::graph::{Graph, Vertex};
use crate::study::analysis::multistage::{Staged, has_unique_paths};

/// Each step is a vertex, and which of its links it is left by.
type Path = Vec<(usize, usize)>;

/// For each input and output, every path that crosses no vertex twice.
fn all_paths(graph: &Graph) -> Vec<Vec<Vec<Path>>> {
    fn extend(graph: &Graph, path: Path, at: usize, goal: usize) -> Vec<Path> {
        if at == goal && !path.is_empty() {
            return vec![path];
        }
        let is_new = path.iter().all(|&(vertex, _)| vertex != at);
        let ports = graph.out[at].iter().enumerate().filter(|_| is_new);
        ports
            .flat_map(|(port, edge)| {
                extend(graph, [&path[..], &[(at, port)]].concat(), edge.to, goal)
            })
            .collect()
    }
    let outputs = || graph.vertices.iter().positions(|vertex| vertex.receives > 0);
    let from = |input| outputs().map(|output| extend(graph, Vec::new(), input, output)).collect();
    graph.vertices.iter().positions(|vertex| vertex.sends > 0).map(from).collect()
}

/// Stages of 2x2 switches, with the lines between them in the given orders.
fn staged(shuffles: &[Vec<usize>]) -> Graph {
    let (lines, stages) = (shuffles[0].len(), shuffles.len() + 1);
    let switch = |stage: usize, line: usize| (stage * lines + line) / 2;
    let links = iproduct!(0..stages - 1, 0..lines);
    let arcs = links.map(|(at, line)| (switch(at, line), switch(at + 1, shuffles[at][line])));
    let ends = |stage| (0..lines).map(|line| switch(stage, line)).collect_vec();
    with_terminals(stages * lines / 2, arcs.collect(), &ends(0), Some(&ends(stages - 1)))
}

fn shuffled(lines: usize, stages: std::ops::Range<usize>) -> impl Strategy<Value = Graph> {
    let shuffle = Just((0..lines).collect_vec()).prop_shuffle();
    vec(shuffle, stages.start - 1..stages.end - 1).prop_map(|shuffles| staged(&shuffles))
}

/// Whether some numbering of the 2x2 switches' ports gives each output one list of digits.
fn is_delta(graph: &Graph, paths: &[Vec<Vec<Path>>]) -> bool {
    (0..1usize << graph.switches).any(|swapped| {
        let digits = |path: &Path| {
            path[1..].iter().map(|&(at, port)| port ^ swapped >> at & 1).collect_vec()
        };
        (0..paths.len()).all(|output| paths.iter().map(|own| digits(&own[output][0])).all_equal())
    })
}

/// From every way of setting up calls, input by input.
fn class(graph: &Graph) -> Class {
    let paths = all_paths(graph);
    let outputs = paths[0].len();
    let mut states = vec![(Vec::<Option<usize>>::new(), Path::new())];
    let fits = |path: &Path, taken: &Path| path.iter().all(|step| !taken.contains(step));
    for own in &paths {
        let calls =
            (0..outputs).flat_map(|to| own[to].iter().map(move |path| (Some(to), path.clone())));
        let calls = calls.chain([(None, Path::new())]).collect_vec();
        let onward = iproduct!(&states, &calls).filter(|(state, call)| fits(&call.1, &state.1));
        states = onward
            .map(|(state, call)| {
                ([&state.0[..], &[call.0]].concat(), [&state.1[..], &call.1].concat())
            })
            .collect();
    }
    let is_open = |(calls, taken): &(Vec<Option<usize>>, Path)| {
        let idle = iproduct!(0..calls.len(), 0..outputs);
        let mut idle =
            idle.filter(|&(from, to)| calls[from].is_none() && !calls.contains(&Some(to)));
        idle.all(|(from, to)| paths[from][to].iter().any(|path| fits(path, taken)))
    };
    let (few, many) = (paths.len().min(outputs), paths.len().max(outputs));
    let full: HashSet<_> = states
        .iter()
        .map(|state| &state.0)
        .filter(|calls| calls.iter().flatten().count() == few)
        .collect();
    match full.len() == (many - few + 1..=many).product::<usize>() {
        false => Class::Blocking,
        true if states.iter().all(is_open) => Class::NonBlocking,
        true => Class::Rearrangeable,
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn banyans_have_one_path_a_pair(graph in prop_oneof![indirect(), shuffled(4, 2..4), shuffled(8, 3..4)]) {
        let is_unique = all_paths(&graph).iter().flatten().all(|paths| paths.len() == 1);
        match Staged::new(&graph) {
            Some(staged) => assert_eq!(staged.is_banyan(), is_unique),
            None if distances(&graph, &arcs(&graph), &[]).is_none() => assert!(!is_unique),
            None => assert_eq!(has_unique_paths(&graph).unwrap_or(is_unique), is_unique),
        }
    }

    #[test]
    fn every_claimed_class_holds(graph in prop_oneof![indirect(), shuffled(4, 2..4)]) {
        prop_assume!(graph.links.len() <= 16);
        let truth = class(&graph);
        assert_eq!(blocking::of_clos(&graph).unwrap_or(truth), truth);
        assert_eq!(connections::class(&graph, Budget::for_endpoints(1)), Some(truth));
        assert!(!blocking::has_too_few_settings(&graph) || truth == Class::Blocking);
        if let Some(staged) = Staged::new(&graph).filter(Staged::is_banyan) {
            assert_eq!(staged.has_shared_link(), truth == Class::Blocking);
        }
    }
}

#[test]
fn clos_networks_have_the_class_that_trying_all_calls_gives() {
    let clos = iproduct!(1..=2, 1..=3, 1..=2).map(|(n, m, r)| {
        format!("clos, edge_ports: {n}, middle_switches: {m}, edge_switches: {r}")
    });
    let others =
        ["benes, size: 3", "benes, size: 4", "benes, size: 5", "fat_tree, switch_ports: 2"];
    for topology in clos.chain(others.map(String::from)) {
        let graph = built(&topology);
        assert_eq!(blocking::of_clos(&graph), Some(class(&graph)), "{topology}");
        let searched = connections::class(&graph, Budget::for_endpoints(1));
        assert_eq!(searched, blocking::of_clos(&graph), "{topology}");
    }
}

/// The last two stages are two banyans of four lines. Every way of feeding them is a banyan too.
#[test]
fn delta_and_its_reverse_match_trying_every_numbering() {
    let mut seen = HashSet::new();
    for feeds in (0..4).permutations(4).step_by(3) {
        let first = (0..8).map(|line| if line % 2 == 0 { line / 2 } else { 4 + feeds[line / 2] });
        let graph = staged(&[first.collect(), vec![0, 2, 1, 3, 4, 6, 5, 7]]);
        let swap = |v: &Vertex| Vertex { sends: v.receives, receives: v.sends };
        let backwards = arcs(&graph).into_iter().map(|(a, b)| (b, a)).collect_vec();
        let (mirror, _) =
            Graph::new(graph.switches, graph.vertices.iter().map(swap).collect(), &backwards);
        let truth = [&graph, &mirror].map(|graph| is_delta(graph, &all_paths(graph)));
        let (staged, mirrored) = (Staged::new(&graph).unwrap(), Staged::new(&mirror).unwrap());
        assert!(staged.is_banyan());
        assert_eq!([staged.is_delta(), staged.is_reverse_delta()], truth);
        assert_eq!([mirrored.is_reverse_delta(), mirrored.is_delta()], truth);
        seen.insert(truth);
    }
    assert_eq!(seen, HashSet::from([[true, true], [true, false]]));
}
