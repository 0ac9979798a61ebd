//! Whether some path passes through every switch once.

use itertools::Itertools;
use petgraph::algo::articulation_points::articulation_points;
use petgraph::graph::{NodeIndex, UnGraph};

use super::budget::{ALWAYS_ENUMERATED, Budget};
use super::graph::{FAR, Graph};
use crate::support::hash::mix;

type Neighbours = [Vec<usize>];

pub fn has_path(graph: &Graph, budget: Budget) -> Option<bool> {
    let out = graph.neighbours(&graph.out);
    if is_obstructed(graph) {
        Some(false)
    } else if out == graph.neighbours(&graph.into) && by_rotation(&out, budget).is_some() {
        Some(true)
    } else if graph.switches <= ALWAYS_ENUMERATED {
        Some(by_subsets(&out))
    } else {
        by_backtracking(&out, budget)
    }
}

/// Whether a Hamiltonian path is plainly impossible: the graph is disconnected, has too many forced
/// path ends, or is bipartite with sides that differ by more than one.
pub fn is_obstructed(graph: &Graph) -> bool {
    let without = |edges| graph.neighbours(edges).iter().filter(|own| own.is_empty()).count();
    let (_, distance) = graph.search(&graph.around, 0);
    let distance = &distance[..graph.switches];
    let mut links = graph.links.iter().filter(|link| link.from.max(link.to) < graph.switches);
    let odd = distance.iter().filter(|&&steps| steps % 2 == 1).count();
    distance.contains(&FAR)
        || without(&graph.into) > 1
        || without(&graph.out) > 1
        || dead_ends(graph) > 2
        || odd.abs_diff(graph.switches - odd) > 1
            && links.all(|link| distance[link.from] != distance[link.to])
}

/// The pieces that hang from a single switch. A path that enters one cannot leave it.
fn dead_ends(graph: &Graph) -> usize {
    let links = graph.links.iter().filter(|link| link.from.max(link.to) < graph.switches);
    let wiring =
        UnGraph::<(), (), usize>::from_edges(links.clone().map(|link| (link.from, link.to)));
    let joints = articulation_points(&wiring);
    let is_joint = |switch: usize| joints.contains(&NodeIndex::new(switch));
    let pieces = graph.pieces(|vertex| vertex < graph.switches && !is_joint(vertex));
    let ends = links.flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
    let exits = ends.filter(|&(from, to)| !is_joint(from) && is_joint(to));
    let exits = exits.map(|(from, joint)| (pieces[from], joint)).unique();
    exits.counts_by(|(piece, _)| piece).into_values().filter(|&joints| joints == 1).count()
}

/// For each set of switches, where a path through just those can end.
pub fn by_subsets(out: &Neighbours) -> bool {
    let masks = out.iter().map(|own| own.iter().map(|to| 1 << to).sum()).collect::<Vec<u32>>();
    let mut ends = vec![0u32; 1 << out.len()];
    for switch in 0..out.len() {
        ends[1 << switch] = 1 << switch;
    }
    let bits = |mask: u32| {
        let rests = std::iter::successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
    };
    for set in 1..ends.len() {
        let onward = bits(ends[set]).fold(0, |onward, end| onward | masks[end]);
        for next in bits(onward & !(set as u32)) {
            ends[set | 1 << next] |= 1 << next;
        }
    }
    ends[ends.len() - 1] != 0
}

/// The unvisited neighbours of `end`. Those with the fewest onward links come last, to go first.
fn choices(
    out: &Neighbours,
    place: &[usize],
    end: usize,
    budget: &mut Budget,
) -> Option<Vec<usize>> {
    let free = |switch: usize| out[switch].iter().copied().filter(|&to| place[to] == FAR);
    budget.spend(80 + out[end].len() * out[end].len())?;
    let mut choices = free(end).collect_vec();
    choices.sort_by_cached_key(|&to| std::cmp::Reverse((free(to).count(), to)));
    Some(choices)
}

/// Pósa's method, for two-way links: a path that is stuck turns back at a neighbour of its end.
pub fn by_rotation(out: &Neighbours, mut budget: Budget) -> Option<Vec<usize>> {
    let mut path = vec![(0..out.len()).min_by_key(|&switch| out[switch].len())?];
    let mut place = vec![FAR; out.len()];
    place[path[0]] = 0;
    for turn in 1..=200 * out.len() as u64 {
        let Some(&end) = path.last().filter(|_| path.len() < out.len()) else { return Some(path) };
        if let Some(next) = choices(out, &place, end, &mut budget)?.pop() {
            place[next] = path.len();
            path.push(next);
            continue;
        }
        let pivot = out[end].get((mix(turn) % out[end].len().max(1) as u64) as usize)?;
        // Turning at the switch before the end would change nothing, so try the other end instead.
        let from = Some(place[*pivot] + 1).filter(|&from| from + 1 < path.len());
        let Some(from) = from.or((mix(turn) >> 61 == 0).then_some(0)) else { continue };
        budget.spend((path.len() - from) / 2)?;
        path[from..].reverse();
        for index in from..path.len() {
            place[path[index]] = index;
        }
    }
    None
}

pub fn by_backtracking(out: &Neighbours, mut budget: Budget) -> Option<bool> {
    let mut ways_in = vec![0; out.len()];
    out.iter().flatten().for_each(|&to| ways_in[to] += 1);
    let starts = (0..out.len()).sorted_by_key(|&switch| ways_in[switch]).rev().collect_vec();
    let (mut path, mut place, mut untried) = (Vec::new(), vec![FAR; out.len()], vec![starts]);
    while path.len() < out.len() {
        if let Some(next) = untried[path.len()].pop() {
            place[next] = path.len();
            path.push(next);
            untried.push(choices(out, &place, next, &mut budget)?);
        } else {
            let Some(last) = path.pop() else { return Some(false) };
            place[last] = FAR;
            untried.pop();
        }
    }
    Some(true)
}
