//! Shortest distances between all endpoints, searched from 64 sources at a time.

use itertools::Itertools;

use super::graph::Graph;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Distances {
    pub diameter: usize,
    /// The sum over all pairs.
    pub total: usize,
    /// The ordered pairs of distinct endpoints.
    pub pairs: usize,
}

impl Distances {
    pub fn average(self) -> Option<f64> {
        (self.pairs > 0).then(|| self.total as f64 / self.pairs as f64)
    }
}

/// Measures one graph again and again, with other switches taken out.
pub struct Surveyor<'a> {
    graph: &'a Graph,
    /// The sources of a batch have equally many inputs, and a bit each in the masks below.
    batches: Vec<Vec<usize>>,
    seen: Vec<u64>,
    arriving: Vec<u64>,
    frontier: Vec<(usize, u64)>,
    reached: Vec<usize>,
    /// The work of the last measurement.
    pub steps: usize,
}

impl<'a> Surveyor<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let sends = |&vertex: &usize| graph.vertices[vertex].sends;
        let sources =
            (0..graph.order()).filter(|v| sends(v) > 0).sorted_by_key(sends).collect_vec();
        let alike = sources.chunk_by(|a, b| sends(a) == sends(b));
        Self {
            graph,
            batches: alike.flat_map(|alike| alike.chunks(64)).map(Vec::from).collect(),
            seen: vec![0; graph.order()],
            arriving: vec![0; graph.order()],
            frontier: Vec::new(),
            reached: Vec::new(),
            steps: 0,
        }
    }

    /// `None` if some endpoint cannot reach another.
    pub fn measure(&mut self, removed: &[usize]) -> Option<Distances> {
        let vertices = &self.graph.vertices;
        let lost: usize = removed.iter().map(|&switch| vertices[switch].receives).sum();
        let outputs = self.graph.outputs() - lost;
        let mut distances = Distances::default();
        self.steps = 0;
        for batch in 0..self.batches.len() {
            self.seen.fill(0);
            self.frontier.clear();
            for &switch in removed {
                self.seen[switch] = u64::MAX;
            }
            let mut missing = 0;
            for (bit, &source) in self.batches[batch].iter().enumerate() {
                if self.seen[source] == 0 {
                    let own = vertices[source];
                    self.seen[source] = 1 << bit;
                    self.frontier.push((source, 1 << bit));
                    missing += outputs - own.receives;
                    distances.pairs += own.sends * (outputs - own.receives.min(1));
                }
            }
            let (sends, mut distance) = (vertices[self.batches[batch][0]].sends, 0);
            while missing > 0 {
                let found = self.advance()?;
                distance += 1;
                missing -= found;
                distances.total += distance * found * sends;
            }
            distances.diameter = distances.diameter.max(distance);
            self.steps += vertices.len();
        }
        Some(distances)
    }

    /// Goes one link further, and counts the new pairs of a source and an output.
    fn advance(&mut self) -> Option<usize> {
        let graph = self.graph;
        for &(vertex, sources) in &self.frontier {
            self.steps += 2 + graph.out[vertex].len();
            for edge in &graph.out[vertex] {
                let fresh = sources & !self.seen[edge.to];
                if fresh != 0 {
                    if self.arriving[edge.to] == 0 {
                        self.reached.push(edge.to);
                    }
                    self.arriving[edge.to] |= fresh;
                }
            }
        }
        self.reached.first()?;
        self.frontier.clear();
        let mut found = 0;
        while let Some(vertex) = self.reached.pop() {
            let sources = std::mem::take(&mut self.arriving[vertex]);
            self.seen[vertex] |= sources;
            found += sources.count_ones() as usize * graph.vertices[vertex].receives;
            if vertex < graph.switches {
                self.frontier.push((vertex, sources));
            }
        }
        Some(found)
    }
}
