//! Whether the graph looks the same from every vertex.
//!
//! It does if automorphisms, each checked link by link, map vertex 0 to every vertex. The search
//! uses colour refinement. Colours are hashes and only prune it, so a collision costs only time.

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use super::budget::Budget;
use super::graph::{Edge, Graph};
use crate::support::hash::mix;

pub fn is_vertex_symmetric(graph: &Graph, budget: Budget) -> Option<bool> {
    let degrees = graph.out.iter().zip(&graph.into).map(|(out, into)| (out.len(), into.len()));
    if !graph.is_direct() || !degrees.into_iter().all_equal() {
        return Some(false);
    }
    let mut search = Search { graph, budget };
    let blank = vec![0; graph.order()];
    let from_first = search.single_out(&blank, 0)?;
    let mut orbits = UnionFind::new(graph.order());
    for vertex in (1..graph.order()).rev() {
        if !orbits.equiv(0, vertex) {
            let from_here = search.single_out(&blank, vertex)?;
            let Some(images) = search.pair(&from_first, &from_here)? else { return Some(false) };
            for (from, to) in images.into_iter().enumerate() {
                orbits.union(from, to);
            }
        }
    }
    Some(true)
}

struct Search<'a> {
    graph: &'a Graph,
    budget: Budget,
}

/// The colour of a vertex that has been singled out is below this, and every other is not.
const HASHED: u64 = 1 << 63;

impl Search<'_> {
    /// Gives `vertex` a colour of its own, and then tells the others apart by their surroundings.
    fn single_out(&mut self, colours: &[u64], vertex: usize) -> Option<Vec<u64>> {
        let graph = self.graph;
        let rehash = |colour: u64, with: u64| match colour {
            1..HASHED => colour,
            _ => mix(mix(colour).wrapping_add(with)) | HASHED,
        };
        let singles = colours.iter().filter(|colour| (1..HASHED).contains(*colour)).count();
        let (_, distances) = graph.search(&graph.around, vertex);
        let mut colours =
            colours.iter().zip(distances).map(|(&c, d)| rehash(c, d as u64)).collect_vec();
        colours[vertex] = singles as u64 + 1;
        let mut classes = 0;
        loop {
            self.budget.spend(graph.search_steps() + 8 * graph.order())?;
            let before = classes;
            classes = colours.iter().copied().sorted_unstable().dedup().count();
            if classes <= before {
                return Some(colours);
            }
            let sum = |edges: &[Edge]| {
                edges.iter().fold(0u64, |sum, edge| sum.wrapping_add(colours[edge.to]))
            };
            let surroundings = |v: usize| mix(sum(&graph.out[v])) ^ sum(&graph.into[v]);
            colours = (0..graph.order()).map(|v| rehash(colours[v], surroundings(v))).collect();
        }
    }

    /// An automorphism that takes the first colouring to the second, if there is one.
    fn pair(&mut self, left: &[u64], right: &[u64]) -> Option<Option<Vec<usize>>> {
        self.budget.spend(self.graph.search_steps() + 16 * left.len())?;
        let by_colour = |colours: &[u64]| colours.iter().copied().zip(0..).sorted_unstable();
        let sorted = by_colour(left).zip(by_colour(right)).collect::<Vec<((u64, usize), _)>>();
        if sorted.iter().any(|(left, right)| left.0 != right.0) {
            return Some(None);
        }
        let mut images = vec![0; left.len()];
        for &((_, from), (_, to)) in &sorted {
            images[from] = to;
        }
        if self.is_automorphism(&images) {
            return Some(Some(images));
        }
        let classes = sorted.chunk_by(|a, b| a.0.0 == b.0.0).filter(|class| class.len() > 1);
        let Some(class) = classes.max_by_key(|class| class.len()) else { return Some(None) };
        let left = self.single_out(left, class[0].0.1)?;
        for &(_, (_, image)) in class {
            let right = self.single_out(right, image)?;
            if let Some(images) = self.pair(&left, &right)? {
                return Some(Some(images));
            }
        }
        Some(None)
    }

    fn is_automorphism(&self, images: &[usize]) -> bool {
        let out = &self.graph.out;
        images.iter().enumerate().all(|(vertex, &image)| {
            let moved = out[vertex].iter().map(|edge| images[edge.to]).sorted_unstable();
            moved.eq(out[image].iter().map(|edge| edge.to).sorted_unstable())
        })
    }
}
