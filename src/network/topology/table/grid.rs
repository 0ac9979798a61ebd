//! Dimension order on a graph that is nearly a mesh or a torus, numbered row by row.
//!
//! No other routes load a grid as evenly, block each other as little, or make tables as small.

use std::collections::HashSet;

use itertools::Itertools;

use super::graph::{Graph, NOWHERE, Span, Tree};
use super::turns::Turns;

/// The part of its links that an axis must have.
const NEARLY_ALL: f64 = 0.7;
/// How many places are tried for the rings to change channel.
const ORIGINS: usize = 4;
const FAR: u32 = u32::MAX;

pub struct Grid<'a> {
    graph: &'a Graph,
    /// For each span, its axis and whether it runs backwards. A shortcut has none.
    headings: Vec<Option<(usize, bool)>>,
    /// For each switch, the spans that leave it along an axis, in the order of their headings.
    ways: Vec<Vec<&'a Span>>,
    /// For each switch, the sum of its coordinates.
    sums: Vec<usize>,
    /// Switches along the diagonal of the rings.
    origins: [usize; ORIGINS],
    /// The pairs that dimension order would put on the busiest link, if no link were missing.
    pub even_load: u32,
}

impl<'a> Grid<'a> {
    pub fn find(graph: &'a Graph) -> Option<Self> {
        let switches = graph.switches();
        let ends = |span: &Span| (span.from.min(span.to), span.from.max(span.to));
        let joined: HashSet<_> = graph.spans.iter().map(ends).collect();
        let (mut headings, mut sums) = (vec![None; graph.spans.len()], vec![0; switches]);
        let (mut stride, mut axis, mut origins, mut busiest) = (1, 0, [0; ORIGINS], 0);
        while stride < switches {
            // The links from each layer across this axis to the one so many steps on.
            let links = |layer: usize, steps: usize, side: usize| {
                let rows = (layer * stride..switches).step_by(stride * side);
                let own = rows.flat_map(move |first| first..first + stride);
                own.map(move |switch| (switch, switch + steps * stride))
            };
            let is_there = |links: &[(usize, usize)]| {
                let found = links.iter().filter(|link| joined.contains(link)).count();
                found as f64 >= NEARLY_ALL * links.len() as f64
            };
            let layers = switches / stride;
            let inside = |side| (0..side - 1).flat_map(|at| links(at, 1, side)).collect_vec();
            let misfit = |&side: &usize| {
                inside(side)
                    .iter()
                    .map(|link| if joined.contains(link) { -1 } else { 1 })
                    .sum::<i32>()
            };
            let side =
                (2..=layers).filter(|&side| layers.is_multiple_of(side)).min_by_key(misfit)?;
            let closing = Some(links(0, side - 1, side).collect_vec()).filter(|all| is_there(all));
            let is_ring = side > 2 && closing.is_some();
            let inside = Some(inside(side)).filter(|all| is_there(all))?;
            let along: HashSet<_> =
                inside.into_iter().chain(closing.into_iter().flatten()).collect();
            for span in graph.spans.iter().filter(|span| along.contains(&ends(span))) {
                let is_back = span.to / stride % side != (span.from / stride + 1) % side;
                headings[span.index] = Some((axis, is_back));
            }
            sums.iter_mut().zip(0..).for_each(|(sum, switch)| *sum += switch / stride % side);
            if is_ring {
                origins
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(at, part)| *at += side * part / ORIGINS * stride);
            }
            // The pairs of one row that cross its busiest link. Only half of them cross a ring's.
            let across = (side / 2 * side.div_ceil(2)).div_ceil(1 + usize::from(is_ring));
            busiest = busiest.max(across * switches / side);
            (stride, axis) = (stride * side, axis + 1);
        }
        let pairs =
            graph.sources.iter().sum::<u32>() as usize * graph.goals.iter().flatten().count();
        let even_load = (busiest * pairs).div_ceil(switches * switches) as u32;
        let ways = |switch| {
            let along = graph.leaving(switch).filter(|span| headings[span.index].is_some());
            along.sorted_by_key(|span| headings[span.index]).collect()
        };
        let ways = (0..switches).map(ways).collect();
        let grid = Self { graph, headings, ways, sums, origins, even_load };
        // Too small or too thin a grid may be there by chance, and is no reason to leave links out.
        (!grid.has_shortcuts() || axis > 1 && switches >= 8).then_some(grid)
    }

    pub fn has_shortcuts(&self) -> bool {
        self.headings.contains(&None)
    }

    /// Some sets of routes that leave the shortcuts out, or none if these channels are too few.
    pub fn routes(&self, channels: usize) -> impl Iterator<Item = (Vec<Tree>, Turns)> {
        self.origins.iter().dedup().filter_map(move |&origin| self.routes_from(origin, channels))
    }

    /// A ring changes channel at the turn that closes it, which depends on the goal that comes
    /// first. The way round a fault may be barred by one such place and not by another.
    fn routes_from(&self, origin: usize, channels: usize) -> Option<(Vec<Tree>, Turns)> {
        let graph = self.graph;
        let goals = graph.goals.iter().enumerate().filter_map(|(dest, &goal)| Some((dest, goal?)));
        let goals = goals.sorted_by_key(|&(_, goal)| goal < origin).collect_vec();
        let mut turns = Turns::none(graph, channels);
        let mut trees = vec![vec![NOWHERE; graph.switches()]; graph.goals.len()];
        // The routes that meet no fault come first, so that the others cannot bar their turns.
        for keeps_order in [true, false] {
            for &(dest, goal) in &goals {
                let tree = &mut trees[dest];
                let is_whole = |tree: &Tree| {
                    let mut hosts = graph.sources.iter().positions(|&sources| sources > 0);
                    hosts.all(|switch| switch == goal || tree[switch] != NOWHERE)
                };
                if !is_whole(tree) {
                    let earlier = graph.goals[..dest].iter().filter(|&&other| other == Some(goal));
                    let tie = self.sums[goal] + earlier.count();
                    self.grow(tree, goal, tie, &mut turns, keeps_order);
                }
                (keeps_order || is_whole(tree)).then_some(())?;
            }
        }
        Some((trees, turns))
    }

    /// Adds to a tree each switch that has a shortest way on, along the lowest axis that is open.
    fn grow(&self, tree: &mut Tree, goal: usize, tie: usize, turns: &mut Turns, keeps_order: bool) {
        let (graph, (order, distances)) = (self.graph, self.search(goal));
        let mut known = vec![0; graph.switches()];
        let axis = |span: &Span| self.headings[span.index].map(|(axis, _)| axis);
        let mut ways = Vec::new();
        for &switch in &order[1..] {
            if tree[switch] != NOWHERE {
                continue;
            }
            let is_nearer = |span: &&Span| distances[span.to] < distances[switch];
            ways.clear();
            ways.extend(self.ways[switch].iter().copied().filter(is_nearer));
            // Neighbouring destinations take turns at parallel links, and at both ways round a ring.
            let ties = ways.iter().take_while(|span| axis(span) == axis(ways[0])).count();
            if ties > 1 {
                ways[..ties].rotate_left(tie % ties);
            }
            if !keeps_order && graph.is_large() && turns.channels > 1 {
                // Routes that leave their order at once fan out, instead of crowding by the fault.
                // On one channel their turns would bar the others that balancing needs.
                ways.sort_by_key(|span| std::cmp::Reverse(axis(span)));
            }
            for span in ways.iter().take(if keeps_order { 1 } else { usize::MAX }) {
                let leads_on = graph
                    .onward(tree, span.to)
                    .map_or(span.to == goal, |next| !keeps_order || axis(span) <= axis(next));
                if leads_on && turns.steer(graph, tree, &mut known, span) {
                    break;
                }
            }
        }
    }

    /// The switches from which the grid leads to `goal`, nearest first, and each one's distance.
    fn search(&self, goal: usize) -> (Vec<usize>, Vec<u32>) {
        let (mut order, mut distances) = (vec![goal], vec![FAR; self.graph.switches()]);
        distances[goal] = 0;
        let mut done = 0;
        while let Some(&switch) = order.get(done) {
            for span in self.graph.arriving(switch) {
                if distances[span.from] == FAR && self.headings[span.index].is_some() {
                    distances[span.from] = distances[switch] + 1;
                    order.push(span.from);
                }
            }
            done += 1;
        }
        (order, distances)
    }
}
