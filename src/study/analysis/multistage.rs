//! What the wiring of an indirect network says of its paths: stages, banyan, delta and bidelta.

use std::collections::HashMap;

use itertools::Itertools;

use super::graph::{Edge, Graph};

/// An indirect network in which no path returns to a switch.
pub struct Staged<'a> {
    graph: &'a Graph,
    /// The switches, each after all that lead to it.
    order: Vec<usize>,
}

impl<'a> Staged<'a> {
    pub fn new(graph: &'a Graph) -> Option<Self> {
        let onward = graph.neighbours(&graph.out);
        let mut waiting = graph.neighbours(&graph.into).iter().map(Vec::len).collect_vec();
        let mut order = waiting.iter().positions(|&count| count == 0).collect_vec();
        let mut next = 0;
        while let Some(&switch) = order.get(next) {
            for &to in &onward[switch] {
                waiting[to] -= 1;
                order.extend((waiting[to] == 0).then_some(to));
            }
            next += 1;
        }
        (!graph.is_direct() && order.len() == graph.switches).then_some(Self { graph, order })
    }

    /// The most switches in a row.
    pub fn stages(&self) -> usize {
        let depths = self.fold(true, |_| 0, |before| 1 + before.max().unwrap_or(0));
        depths.into_iter().max().unwrap_or(0)
    }

    /// Whether every input has exactly one path to every output.
    pub fn is_banyan(&self) -> bool {
        let graph = self.graph;
        let inputs = graph.vertices.iter().positions(|vertex| vertex.sends > 0).collect_vec();
        inputs.chunks(64).all(|batch| {
            // The inputs that have at least one path to a vertex, and at least two.
            let mut paths = vec![(0u64, 0u64); graph.order()];
            for (bit, &input) in batch.iter().enumerate() {
                paths[input].0 = 1 << bit;
            }
            for &switch in &self.order {
                let (mut once, mut twice) = (0, 0);
                for edge in &graph.into[switch] {
                    let arriving = paths[edge.to];
                    twice |= arriving.1 | once & arriving.0;
                    once |= arriving.0;
                }
                paths[switch] = (once, twice);
            }
            let mut last_switches = graph.into[graph.switches..].iter().flatten();
            last_switches.all(|edge| paths[edge.to] == (u64::MAX >> (64 - batch.len()), 0))
        })
    }

    /// Whether, in a banyan, the ports can be numbered so that a path's ports depend only on its
    /// destination. That is so if every input sees the same tree of choices.
    pub fn is_delta(&self) -> bool {
        self.has_one_tree(false)
    }

    /// The same, from the outputs back to the inputs.
    pub fn is_reverse_delta(&self) -> bool {
        self.has_one_tree(true)
    }

    /// Whether, in a banyan, some link lies between two inputs and two outputs.
    pub fn has_shared_link(&self) -> bool {
        let [inputs, outputs] = [true, false]
            .map(|forwards| self.fold(forwards, |_| 1, |ends| ends.sum::<usize>().min(2)));
        self.graph.links.iter().any(|link| inputs[link.from] > 1 && outputs[link.to] > 1)
    }

    fn has_one_tree(&self, forwards: bool) -> bool {
        let graph = self.graph;
        let mut names = HashMap::new();
        let trees = self.fold(forwards, Some, |branches| {
            let branches = branches.flatten().sorted_unstable().collect_vec();
            let name = graph.order() + names.len();
            (!branches.is_empty()).then(|| *names.entry(branches).or_insert(name))
        });
        self.behind(forwards)[graph.switches..].iter().flatten().map(|e| trees[e.to]).all_equal()
    }

    fn behind(&self, forwards: bool) -> &[Vec<Edge>] {
        if forwards { &self.graph.into } else { &self.graph.out }
    }

    /// A value for each vertex: given for an endpoint, and for a switch made of those behind it.
    fn fold<T: Copy>(
        &self,
        forwards: bool,
        of_endpoint: impl Fn(usize) -> T,
        mut combine: impl FnMut(&mut dyn Iterator<Item = T>) -> T,
    ) -> Vec<T> {
        let mut values = (0..self.graph.order()).map(of_endpoint).collect_vec();
        for step in 0..self.order.len() {
            let switch = self.order[if forwards { step } else { self.order.len() - 1 - step }];
            let value = combine(&mut self.behind(forwards)[switch].iter().map(|e| values[e.to]));
            values[switch] = value;
        }
        values
    }
}

/// For a connected network whose links form loops: true if it is a tree, and false if the first
/// endpoint has two shortest paths to another.
pub fn has_unique_paths(graph: &Graph) -> Option<bool> {
    let (found, distance) = graph.search(&graph.out, graph.switches);
    let mut paths = vec![0; graph.order()];
    paths[graph.switches] = 1;
    for &vertex in found.iter().filter(|&&vertex| vertex <= graph.switches) {
        for edge in graph.out[vertex].iter().filter(|e| distance[e.to] == distance[vertex] + 1) {
            paths[edge.to] = (paths[edge.to] + paths[vertex]).min(2);
        }
    }
    if paths[graph.switches..].contains(&2) { Some(false) } else { graph.is_tree().then_some(true) }
}
