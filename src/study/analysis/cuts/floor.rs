//! Proved lower bounds on the links that a cut must cross.

use itertools::Itertools;

use super::{Cut, Known};
use crate::study::analysis::graph::Graph;

/// A relative tolerance, so that rounding error in summed loads cannot raise a lower bound.
const TOLERANCE: f64 = 1e-9;

/// For each number of endpoints that the smaller side of a cut can hold, its fewest links.
pub struct Floor(Vec<Cut>);

impl Floor {
    pub fn new(graph: &Graph, sizes: Vec<usize>, known: &Known) -> Self {
        let pieces = graph.pieces(|_| true).into_iter().zip(&graph.vertices);
        let is_whole =
            pieces.filter(|(_, v)| v.endpoints() > 0).map(|(piece, _)| piece).all_equal();
        let least = known.edge_connectivity.max(usize::from(is_whole));
        // Each endpoint of the smaller side can be given a partner across the cut, all at once.
        let is_wide = known.passes_every_permutation && graph.inputs() == graph.outputs();
        let cut =
            |endpoints| Cut { endpoints, links: least.max(if is_wide { endpoints } else { 0 }) };
        let mut floor = Self(sizes.into_iter().map(cut).collect());
        if let Some(loads) = &known.congestion {
            floor.raise_by_congestion(graph, loads.clone());
        }
        floor
    }

    /// The congestion bound: a cut carries every pair that it separates, so it needs at least as
    /// many links as the busiest ones would take to carry those pairs. `loads` may come from any
    /// routing.
    pub fn raise_by_congestion(&mut self, graph: &Graph, mut loads: Vec<f64>) {
        loads.sort_by(|a, b| b.total_cmp(a));
        let carried =
            loads.into_iter().scan(0.0, |sum, load| Some(std::mem::replace(sum, *sum + load)));
        let carried = carried.collect_vec();
        let pairs_across = pairs_across(graph);
        for cut in &mut self.0 {
            let pairs = pairs_across(cut.endpoints as f64);
            cut.links =
                cut.links.max(carried.partition_point(|sum| sum * (1.0 + TOLERANCE) < pairs));
        }
    }

    pub fn raise_bisection(&mut self, width: usize) {
        if let Some(cut) = self.0.last_mut() {
            cut.links = cut.links.max(width);
        }
    }

    pub fn is_in_pieces(&self) -> bool {
        self.0[0].links == 0
    }

    pub fn bisection(&self) -> usize {
        self.0[self.0.len() - 1].links
    }

    /// No cut is narrower.
    pub fn narrowness(&self) -> f64 {
        self.0.iter().map(|cut| cut.ratio()).fold(0.0, f64::max)
    }
}

/// The fewest pairs that are parted by a cut with so many endpoints on one side.
fn pairs_across(graph: &Graph) -> impl Fn(f64) -> f64 {
    let (inputs, outputs, is_paired) =
        (graph.inputs() as f64, graph.outputs() as f64, graph.is_paired());
    move |side| {
        // The side's mix of inputs and outputs that parts the fewest.
        let mix = ((2.0 * side + inputs - outputs) / 4.0)
            .clamp((side - outputs).max(0.0), side.min(inputs));
        let (own_inputs, own_outputs) = if is_paired { (side, side) } else { (mix, side - mix) };
        own_inputs * (outputs - own_outputs) + own_outputs * (inputs - own_inputs)
    }
}

/// The pairs on each link if, at every vertex, they split evenly over the shortest ways on.
pub fn spread_evenly(graph: &Graph) -> Vec<f64> {
    let mut loads = vec![0.0; graph.links.len()];
    let mut nearer = Vec::new();
    for dest in graph.vertices.iter().positions(|vertex| vertex.receives > 0) {
        let (found, distance) = graph.search(&graph.into, dest);
        let mut passing = vec![0.0; graph.order()];
        for &vertex in found[1..].iter().rev() {
            nearer.clear();
            for edge in &graph.out[vertex] {
                if distance[edge.to] < distance[vertex] {
                    nearer.push(edge);
                }
            }
            let own = graph.vertices[vertex].sends * graph.vertices[dest].receives;
            let share = (passing[vertex] + own as f64) / nearer.len() as f64;
            for edge in &nearer {
                loads[edge.link] += share;
                passing[edge.to] += share;
            }
        }
    }
    loads
}
