//! Edge and vertex connectivity: the fewest links, or switches, whose loss disconnects the network.
//!
//! Both take the switches in some order and count disjoint paths from each to those before it.
//! In a scattered order one of those is soon close by, so the searches stay small.
//! The graph must be connected, and have two vertices.

use itertools::Itertools;

use super::budget::Budget;
use super::disjoint::DisjointPaths;
use super::graph::{Edge, Graph};
use crate::support::hash::mix;

pub fn of_links(graph: &Graph, mut budget: Budget) -> Option<usize> {
    // An endpoint of an indirect network hangs by one link, from one switch.
    if !graph.is_direct() {
        return Some(1);
    }
    let mut least = graph.out.iter().chain(&graph.into).map(Vec::len).min()?;
    let order = scattered(0..graph.switches);
    for edges in directions(graph) {
        let arcs = (0..).zip(edges).flat_map(|(from, own)| own.iter().map(move |e| (from, e.to)));
        let mut paths = DisjointPaths::new(graph.switches, arcs);
        for (&earlier, &switch) in order.iter().tuple_windows() {
            paths.is_sink[earlier] = true;
            least = paths.count(&[switch], least, &mut budget)?;
        }
    }
    Some(least)
}

/// By Even's test. A network with a link between every two of its N switches has N - 1.
pub fn of_switches(graph: &Graph, mut budget: Budget) -> Option<usize> {
    if !graph.is_direct() {
        return Some(1);
    }
    let lists = directions(graph).map(|edges| graph.neighbours(edges)).collect_vec();
    let mut least = lists.iter().flatten().map(Vec::len).min()?;
    let (nearest, _) = graph.search(&graph.around, 0);
    let (first, rest) = nearest.split_at(least);
    for neighbours in &lists {
        let mut paths = through_switches(neighbours);
        for [&a, &b] in first.iter().array_combinations() {
            if neighbours[a].binary_search(&b).is_err() {
                least = paths.between((exit(a), entry(b)), least, &mut budget)?;
            }
        }
        for &switch in first {
            paths.is_sink[exit(switch)] = true;
        }
        for switch in scattered(rest.iter().copied()) {
            least = paths.count(&[exit(switch)], least, &mut budget)?;
            paths.is_sink[exit(switch)] = true;
        }
    }
    Some(least)
}

/// For each pair of switches, the length of the longest of `ways` vertex-disjoint paths. It is 1
/// for neighbours, which no loss of other switches can separate.
pub fn detours(
    neighbours: &[Vec<usize>],
    pairs: impl Iterator<Item = (usize, usize)>,
    ways: usize,
    budget: &mut Budget,
) -> Option<Vec<usize>> {
    let mut paths = through_switches(neighbours);
    let length = |(from, to): (usize, usize)| {
        if neighbours[from].binary_search(&to).is_ok() {
            return Some(1);
        }
        paths.between((exit(from), entry(to)), ways, budget)?;
        Some(paths.longest(exit(from)).div_ceil(2))
    };
    pairs.filter(|(from, to)| from != to).map(length).collect()
}

/// The links as they run and, if that is any different, backwards.
pub fn directions(graph: &Graph) -> impl Iterator<Item = &Vec<Vec<Edge>>> {
    [&graph.out, &graph.into].into_iter().take(if graph.is_two_way() { 1 } else { 2 })
}

fn scattered(switches: impl Iterator<Item = usize>) -> Vec<usize> {
    switches.sorted_by_key(|&switch| mix(switch as u64)).collect()
}

/// Each switch becomes an arc from its entry to its exit, which only one path can take.
fn through_switches(neighbours: &[Vec<usize>]) -> DisjointPaths {
    let arcs = neighbours.iter().enumerate().flat_map(|(switch, onward)| {
        let links = onward.iter().map(move |&to| (exit(switch), entry(to)));
        links.chain([(entry(switch), exit(switch))])
    });
    DisjointPaths::new(2 * neighbours.len(), arcs)
}

fn entry(switch: usize) -> usize {
    2 * switch
}

fn exit(switch: usize) -> usize {
    2 * switch + 1
}
