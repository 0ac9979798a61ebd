//! Paths that share no arc, by Dinic's method.
//!
//! A search touches only what it visits and ends at a given number of paths, so that thousands of
//! local questions about one large graph stay cheap.

use super::budget::Budget;
use super::graph::FAR;

pub struct DisjointPaths {
    /// The arcs that leave each vertex. Arc `2k` is given, and `2k + 1` undoes it.
    arcs: Vec<Vec<usize>>,
    head: Vec<usize>,
    is_free: Vec<bool>,
    taken: Vec<usize>,
    level: Vec<usize>,
    /// How many of a vertex's arcs are known to lead nowhere in this phase.
    tried: Vec<usize>,
    visited: Vec<usize>,
    pub is_sink: Vec<bool>,
}

impl DisjointPaths {
    pub fn new(vertices: usize, given: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let (mut arcs, mut head) = (vec![Vec::new(); vertices], Vec::new());
        for (from, to) in given.into_iter().flat_map(|(from, to)| [(from, to), (to, from)]) {
            arcs[from].push(head.len());
            head.push(to);
        }
        Self {
            is_free: (0..head.len()).map(|arc| arc % 2 == 0).collect(),
            arcs,
            head,
            taken: Vec::new(),
            level: vec![FAR; vertices],
            tried: vec![0; vertices],
            visited: Vec::new(),
            is_sink: vec![false; vertices],
        }
    }

    /// How many paths, up to `limit`, lead from the sources to the sinks.
    pub fn count(&mut self, sources: &[usize], limit: usize, budget: &mut Budget) -> Option<usize> {
        for arc in self.taken.drain(..) {
            (self.is_free[arc & !1], self.is_free[arc | 1]) = (true, false);
        }
        let mut found = 0;
        while found < limit && self.layer(sources, budget)? {
            for &source in sources {
                while found < limit && self.augment(source) {
                    found += 1;
                }
            }
        }
        Some(found)
    }

    /// The same for one source and one sink.
    pub fn between(
        &mut self,
        (source, sink): (usize, usize),
        limit: usize,
        budget: &mut Budget,
    ) -> Option<usize> {
        self.is_sink[sink] = true;
        let found = self.count(&[source], limit, budget);
        self.is_sink[sink] = false;
        found
    }

    /// After a count that fell short of its limit: the sources' side of a smallest cut.
    pub fn is_before_cut(&self, vertex: usize) -> bool {
        self.level[vertex] != FAR
    }

    /// The arcs on the longest of the paths just found, if they share no vertex but their ends.
    pub fn longest(&self, source: usize) -> usize {
        let used = |vertex: usize| {
            self.arcs[vertex].iter().filter(|&&arc| arc % 2 == 0 && !self.is_free[arc])
        };
        let length =
            |first| std::iter::successors(Some(first), |&&arc| used(self.head[arc]).next());
        used(source).map(|first| length(first).count()).max().unwrap_or(0)
    }

    /// Numbers the vertices by distance, as far as the nearest sink. False if there is none.
    fn layer(&mut self, sources: &[usize], budget: &mut Budget) -> Option<bool> {
        for vertex in self.visited.drain(..) {
            (self.level[vertex], self.tried[vertex]) = (FAR, 0);
        }
        for &source in sources {
            self.level[source] = 0;
            self.visited.push(source);
        }
        let (mut next, mut steps) = (0, 0);
        while next < self.visited.len() && !self.is_sink[self.visited[next]] {
            let vertex = self.visited[next];
            for &arc in &self.arcs[vertex] {
                let to = self.head[arc];
                if self.is_free[arc] && self.level[to] == FAR {
                    self.level[to] = self.level[vertex] + 1;
                    self.visited.push(to);
                }
            }
            steps += 2 + self.arcs[vertex].len();
            next += 1;
        }
        budget.spend(steps)?;
        Some(next < self.visited.len())
    }

    /// Takes one more path down the levels, if there is one.
    fn augment(&mut self, source: usize) -> bool {
        let (mut path, mut vertex) = (Vec::new(), source);
        while !self.is_sink[vertex] {
            match self.arcs[vertex].get(self.tried[vertex]) {
                Some(&arc)
                    if self.is_free[arc]
                        && self.level[self.head[arc]] == self.level[vertex] + 1 =>
                {
                    path.push(arc);
                    vertex = self.head[arc];
                }
                Some(_) => self.tried[vertex] += 1,
                None => {
                    let Some(arc) = path.pop() else { return false };
                    vertex = self.head[arc ^ 1];
                    self.tried[vertex] += 1;
                }
            }
        }
        for &arc in &path {
            self.is_free.swap(arc, arc ^ 1);
        }
        self.taken.extend(path);
        true
    }
}
