//! Looking for good cuts: along coordinates and outwards from single vertices, and then by moving
//! vertices across, as Fiduccia and Mattheyses do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::{Best, Progress};
use crate::study::analysis::budget::Budget;
use crate::study::analysis::disjoint::DisjointPaths;
use crate::study::analysis::graph::Graph;
use crate::support::hash::mix;

/// How many vertices a side is grown from.
const STARTS: u64 = 48;
/// The budget's steps for visiting one link through a heap.
const HEAP_STEPS: usize = 20;

/// Always finds some bisection, even without a budget.
pub fn improve(graph: &Graph, axes: &[Vec<usize>], progress: &mut Progress, mut budget: Budget) {
    let mut split = Split::new(graph);
    progress.even_side.iter().for_each(|&vertex| split.flip(vertex));
    progress.best.note(split.endpoints, split.links);
    let mut found = vec![split];
    for axis in behind_first_stage(graph).iter().chain(axes) {
        if progress.is_settled() {
            return;
        }
        let order = along(graph, axis, progress.best.half, &mut budget);
        found.extend(order.and_then(|order| sweep(graph, &order, &mut progress.best)));
    }
    found.sort_by_key(|split| Reverse(split.links));
    for start in 0..STARTS + found.len() as u64 {
        if progress.is_settled() || budget.spend(HEAP_STEPS * graph.search_steps()).is_none() {
            return;
        }
        // Alternate between cuts along an axis and grown ones, so both are tried within the budget.
        let split = found.pop_if(|_| start % 2 == 0).or_else(|| {
            let order = grown(graph, (mix(start) % graph.order() as u64) as usize);
            sweep(graph, &order, &mut progress.best)
        });
        let Some(mut split) = split else { continue };
        while budget.spend(HEAP_STEPS * graph.search_steps()).is_some()
            && split.refine(&mut progress.best)
        {}
    }
}

/// For a multistage network: each input's switch, and each output's piece behind the first stage.
fn behind_first_stage(graph: &Graph) -> Option<Vec<usize>> {
    let is_first =
        |vertex: usize| graph.into[vertex].iter().any(|edge| graph.vertices[edge.to].sends > 0);
    (!graph.is_paired()).then(|| {
        let pieces = graph.pieces(|vertex| !is_first(vertex));
        let own = |vertex: usize| graph.around[vertex].first().map_or(0, |edge| pieces[edge.to]);
        (0..graph.order()).map(own).collect()
    })
}

/// The vertices by their coordinate. In an indirect network that sorts only the endpoints, and the
/// switches go wherever they cut the fewest links.
fn along(graph: &Graph, axis: &[usize], half: usize, budget: &mut Budget) -> Option<Vec<usize>> {
    budget.spend(graph.search_steps())?;
    let sorted = (0..graph.order()).sorted_by_key(|&vertex| axis[vertex]);
    if graph.is_direct() {
        return Some(sorted.collect());
    }
    let endpoints = sorted.filter(|&vertex| vertex >= graph.switches);
    let (inputs, others): (Vec<_>, Vec<_>) =
        endpoints.partition(|&vertex| graph.vertices[vertex].sends > 0);
    let sorted = inputs.into_iter().interleave(others).collect_vec();
    let arcs = graph.links.iter().flat_map(|link| [(link.from, link.to), (link.to, link.from)]);
    let mut paths = DisjointPaths::new(graph.order(), arcs);
    sorted[half..].iter().for_each(|&endpoint| paths.is_sink[endpoint] = true);
    paths.count(&sorted[..half], usize::MAX, budget)?;
    Some((0..graph.order()).sorted_by_key(|&vertex| !paths.is_before_cut(vertex)).collect())
}

/// The vertices in the order in which a side takes them, if it always takes the cheapest neighbour.
fn grown(graph: &Graph, start: usize) -> Vec<usize> {
    let (mut split, mut order) = (Split::new(graph), Vec::new());
    let mut rest = 0..graph.order();
    let mut heap = BinaryHeap::from([(0, Reverse(0), start)]);
    while let Some(vertex) = heap.pop().map(|(.., vertex)| vertex).or_else(|| rest.next()) {
        if !split.is_inside[vertex] {
            split.flip(vertex);
            order.push(vertex);
            let outside = graph.around[vertex].iter().filter(|edge| !split.is_inside[edge.to]);
            heap.extend(outside.map(|edge| (split.gain[edge.to], Reverse(order.len()), edge.to)));
        }
    }
    order
}

/// Notes the cut after each vertex of `order`, and gives the best of them that is a bisection.
fn sweep<'a>(graph: &'a Graph, order: &[usize], best: &mut Best) -> Option<Split<'a>> {
    let mut split = Split::new(graph);
    let bisections = order.iter().enumerate().filter_map(|(index, &vertex)| {
        split.flip(vertex);
        best.note(split.endpoints, split.links).then_some((split.links, index))
    });
    let (_, last) = bisections.min()?;
    order[last + 1..].iter().for_each(|&vertex| split.flip(vertex));
    Some(split)
}

/// The vertices in two sides.
struct Split<'a> {
    graph: &'a Graph,
    is_inside: Vec<bool>,
    /// How many fewer links would be cut if a vertex changed sides.
    gain: Vec<isize>,
    endpoints: usize,
    links: usize,
}

impl<'a> Split<'a> {
    fn new(graph: &'a Graph) -> Self {
        let gain = graph.around.iter().map(|edges| -(edges.len() as isize)).collect();
        Self { graph, is_inside: vec![false; graph.order()], gain, endpoints: 0, links: 0 }
    }

    fn flip(&mut self, vertex: usize) {
        let (side, own) = (!self.is_inside[vertex], self.graph.vertices[vertex].endpoints());
        self.is_inside[vertex] = side;
        self.endpoints = if side { self.endpoints + own } else { self.endpoints - own };
        self.links = (self.links as isize - self.gain[vertex]) as usize;
        self.gain[vertex] = -self.gain[vertex];
        for edge in &self.graph.around[vertex] {
            self.gain[edge.to] += if self.is_inside[edge.to] == side { -2 } else { 2 };
        }
    }

    /// Moves each vertex at most once, always from the fuller side, and goes back to the best
    /// bisection on the way. True if that is a new one.
    fn refine(&mut self, best: &mut Best) -> bool {
        let graph = self.graph;
        let mut heaps = [BinaryHeap::new(), BinaryHeap::new()];
        for (vertex, &side) in self.is_inside.iter().enumerate() {
            heaps[usize::from(side)].push((self.gain[vertex], 0, vertex));
        }
        let (mut moved, mut has_moved) = (Vec::new(), vec![false; graph.order()]);
        let (mut fewest, mut kept) = (self.links, 0);
        loop {
            let from_inside = match (2 * self.endpoints).cmp(&best.total) {
                std::cmp::Ordering::Equal => heaps[1].peek() > heaps[0].peek(),
                order => order.is_gt(),
            };
            let Some((gain, _, vertex)) = heaps[usize::from(from_inside)].pop() else { break };
            if has_moved[vertex] || gain != self.gain[vertex] {
                continue;
            }
            self.flip(vertex);
            has_moved[vertex] = true;
            moved.push(vertex);
            for edge in graph.around[vertex].iter().filter(|edge| !has_moved[edge.to]) {
                let side = usize::from(self.is_inside[edge.to]);
                heaps[side].push((self.gain[edge.to], moved.len(), edge.to));
            }
            if best.note(self.endpoints, self.links) && self.links < fewest {
                (fewest, kept) = (self.links, moved.len());
            }
        }
        moved[kept..].iter().for_each(|&vertex| self.flip(vertex));
        kept > 0
    }
}
