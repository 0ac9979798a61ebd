//! Bisection width and narrowness: upper bounds from a search, against proved lower bounds.

pub(super) mod exact;
pub(super) mod floor;
pub(super) mod indirect;
pub(super) mod search;

use itertools::Itertools;

use super::budget::{ALWAYS_ENUMERATED, Budget};
use super::figure::Bounds;
use super::graph::Graph;
use floor::Floor;

pub struct Cuts {
    pub bisection: Bounds<usize>,
    /// Infinite if the endpoints lie in separate pieces.
    pub narrowness: Bounds<f64>,
}

/// What is already known of the graph.
#[derive(Default)]
pub struct Known {
    /// Whether every endpoint can reach every other.
    pub is_connected: bool,
    pub edge_connectivity: usize,
    pub passes_every_permutation: bool,
    /// For each link, the pairs that cross it when every pair of endpoints is routed.
    pub congestion: Option<Vec<f64>>,
    pub closed_form: Option<usize>,
    /// Each gives every vertex a coordinate, along which a good cut may lie.
    pub axes: Vec<Vec<usize>>,
}

/// `None` if all the endpoints are at one vertex.
pub fn cuts(graph: &Graph, known: &Known, budget: Budget) -> Option<Cuts> {
    let mut cuts = Progress::new(graph, known)?;
    search::improve(graph, &known.axes, &mut cuts, budget);
    if cuts.is_settled() {
        return Some(cuts.bounds());
    }
    let enumeration = 2usize.saturating_pow(graph.switches as u32 - 1);
    if graph.is_tree() {
        exact::in_tree(graph, &mut cuts.best);
    } else if graph.switches <= ALWAYS_ENUMERATED || budget.covers(enumeration.saturating_mul(4)) {
        exact::by_enumeration(graph, &mut cuts.best);
    } else {
        if known.is_connected && budget.covers(graph.endpoints() * graph.search_steps()) {
            cuts.floor.raise_by_congestion(graph, floor::spread_evenly(graph));
        }
        return Some(cuts.bounds());
    }
    let Best { bisection, narrowest, .. } = cuts.best;
    Some(Cuts {
        bisection: Bounds::exactly(bisection),
        narrowness: Bounds::exactly(narrowest.ratio()),
    })
}

/// A cut, by the endpoints on its smaller side and the links that it crosses.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    pub endpoints: usize,
    pub links: usize,
}

impl Cut {
    pub fn ratio(self) -> f64 {
        self.endpoints as f64 / self.links as f64
    }
}

/// The best cuts seen so far.
#[derive(Clone, Copy, Debug)]
pub struct Best {
    pub total: usize,
    /// The smaller side of the most even split that the vertices allow.
    pub half: usize,
    pub bisection: usize,
    pub narrowest: Cut,
}

impl Best {
    /// Takes note of a cut with `endpoints` on either of its sides. True if it is a bisection.
    #[inline]
    pub fn note(&mut self, endpoints: usize, links: usize) -> bool {
        let endpoints = endpoints.min(self.total - endpoints);
        if endpoints * self.narrowest.links > self.narrowest.endpoints * links {
            self.narrowest = Cut { endpoints, links };
        }
        if endpoints == self.half {
            self.bisection = self.bisection.min(links);
        }
        endpoints == self.half
    }
}

/// The best cuts found so far, and the lower bounds proved so far.
pub struct Progress {
    pub best: Best,
    pub floor: Floor,
    /// Vertices that hold exactly `half` endpoints.
    pub even_side: Vec<usize>,
}

impl Progress {
    pub fn new(graph: &Graph, known: &Known) -> Option<Self> {
        let total = graph.endpoints();
        let last_added = side_sizes(graph);
        let half = last_added.iter().rposition(Option::is_some)?;
        let rest = |&size: &usize| Some(size - graph.vertices[last_added[size]?].endpoints());
        let even_side = std::iter::successors(Some(half), rest).filter_map(|size| last_added[size]);
        let sizes = last_added.iter().positions(Option::is_some).collect();
        let narrowest = Cut { endpoints: 0, links: 1 };
        let mut best = Best { total, half, bisection: usize::MAX, narrowest };
        let mut floor = Floor::new(graph, sizes, known);
        if floor.is_in_pieces() {
            best.narrowest = Cut { endpoints: 1, links: 0 };
        }
        if let Some(width) = known.closed_form {
            best.note(half, width);
            floor.raise_bisection(width);
        }
        Some(Self { best, floor, even_side: even_side.collect() })
    }

    pub fn bounds(&self) -> Cuts {
        Cuts {
            bisection: Bounds { min: self.floor.bisection(), max: self.best.bisection },
            narrowness: Bounds { min: self.best.narrowest.ratio(), max: self.floor.narrowness() },
        }
    }

    fn is_settled(&self) -> bool {
        let Cuts { bisection, narrowness } = self.bounds();
        bisection.is_exact() && narrowness.is_exact()
    }
}

/// Subset sum: for each count of endpoints up to half, the last vertex of a set with that count.
fn side_sizes(graph: &Graph) -> Vec<Option<usize>> {
    let mut last_added = vec![None; graph.endpoints() / 2 + 1];
    let mut sizes = vec![0];
    // Only the sizes that a vertex has just made can be new after one more of the same weight.
    let (mut fresh, mut last_weight) = (0, 0);
    let weights = graph.vertices.iter().map(|vertex| vertex.endpoints()).zip(0..);
    for (weight, vertex) in weights.filter(|&(weight, _)| weight > 0).sorted_unstable() {
        let from = if weight == last_weight { fresh } else { 0 };
        (fresh, last_weight) = (sizes.len(), weight);
        for index in from..fresh {
            let size = sizes[index] + weight;
            if let Some(slot @ None) = last_added.get_mut(size) {
                *slot = Some(vertex);
                sizes.push(size);
            }
        }
    }
    last_added
}
