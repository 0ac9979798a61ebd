//! Routes by the ranking of the switches, which suit any graph.
//!
//! Routes that never turn up after going down cannot wait for each other in a cycle. `up_down` takes
//! only such routes. `table` takes shortest ones with the fewest such turns, since each of those
//! moves a packet to the next virtual channel.

use super::graph::{Graph, NOWHERE, Slope, Span, Tree};

const FAR: u32 = u32::MAX;

/// A tree for each destination, over the *states*: the switches, and with `is_up_down` each switch
/// once more, for the packets that have gone down and may not climb again.
pub fn trees(graph: &Graph, is_up_down: bool) -> Vec<Tree> {
    let states = graph.switches() << usize::from(is_up_down);
    let mut router = Router { graph, is_up_down, states, load: vec![0; graph.spans.len()] };
    let tree = |goal: &Option<usize>| goal.map_or(vec![NOWHERE; states], |goal| router.tree(goal));
    graph.goals.iter().map(tree).collect()
}

struct Router<'a> {
    graph: &'a Graph,
    is_up_down: bool,
    states: usize,
    /// For each span, the pairs that are routed over it so far.
    load: Vec<u32>,
}

impl Router<'_> {
    fn switch(&self, state: usize) -> usize {
        state.checked_sub(self.graph.switches()).unwrap_or(state)
    }

    /// Where a packet is after a span.
    fn after(&self, span: &Span) -> usize {
        span.to + usize::from(self.is_up_down && span.slope == Slope::Down) * self.graph.switches()
    }

    /// The states of a switch from which a packet may take a span of this slope.
    fn before(&self, switch: usize, slope: Slope) -> impl Iterator<Item = usize> + use<> {
        let states = if self.is_up_down && slope != Slope::Up { 2 } else { 1 };
        [switch, switch + self.graph.switches()].into_iter().take(states)
    }

    /// The states from which `goal` can be reached, nearest first, and every state's distance.
    fn search(&self, goal: usize) -> (Vec<usize>, Vec<u32>) {
        let mut distances = vec![FAR; self.states];
        let mut reached: Vec<_> = self.before(goal, Slope::Level).collect();
        reached.iter().for_each(|&state| distances[state] = 0);
        let mut done = 0;
        while let Some(&state) = reached.get(done) {
            for span in self.graph.arriving(self.switch(state)).filter(|s| self.after(s) == state) {
                for earlier in self.before(span.from, span.slope) {
                    if distances[earlier] == FAR {
                        distances[earlier] = distances[state] + 1;
                        reached.push(earlier);
                    }
                }
            }
            done += 1;
        }
        (reached, distances)
    }

    fn tree(&mut self, goal: usize) -> Tree {
        let (graph, (mut reached, distances)) = (self.graph, self.search(goal));
        reached.retain(|&state| distances[state] > 0);
        // For each state, the turns that remain at best, and whether the best way on is up.
        let mut outlook = vec![(0, false); self.states];
        // The best spans of each state in turn, and where those of each begin.
        let (mut choices, mut firsts) = (Vec::<&Span>::new(), Vec::new());
        for &state in &reached {
            let first = choices.len();
            firsts.push(first);
            outlook[state] = (u32::MAX, true);
            for span in graph.leaving(self.switch(state)) {
                let is_allowed = state == span.from || span.slope != Slope::Up;
                if !is_allowed || distances[self.after(span)] != distances[state] - 1 {
                    continue;
                }
                // Of equals it prefers not to go up, so one table is best however a packet came in.
                let (turns, goes_up) = outlook[self.after(span)];
                let turns = turns + u32::from(span.slope == Slope::Down && goes_up);
                let cost = (turns, span.slope == Slope::Up && !self.is_up_down);
                if cost < outlook[state] {
                    outlook[state] = cost;
                    choices.truncate(first);
                }
                choices.extend((cost == outlook[state]).then_some(span));
            }
        }

        // Farthest first, so that all the pairs that come to a switch are known when it chooses.
        let (mut tree, mut pairs) = (vec![NOWHERE; self.states], graph.sources.clone());
        pairs.resize(self.states, 0);
        for (&state, &first) in reached.iter().zip(&firsts).rev() {
            let chosen = choices.drain(first..).min_by_key(|span| self.load[span.index]);
            // Balancing may yet send packets through a switch that has none now.
            if let Some(span) = chosen.filter(|_| pairs[state] > 0 || !self.is_up_down) {
                self.load[span.index] += pairs[state];
                pairs[self.after(span)] += pairs[state];
                tree[state] = span.index as u32;
            }
        }
        tree
    }
}
