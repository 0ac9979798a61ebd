//! The turns that routes may take, and the virtual channel that each leads onto.
//!
//! A new turn is let in only if the lanes still cannot wait for each other in a cycle. A packet
//! starts on channel 0.

use itertools::Itertools;
use petgraph::algo::toposort;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::{Dfs, Reversed, Walker};

use super::graph::{Graph, Slope, Span, Tree};
use crate::design::MAX_CHANNELS;

/// Letting a turn in takes a search of all the lanes, so it is not done again for each destination.
const RETRIES: u8 = 1;

/// For each switch, a bit for each channel on which packets are known to get through from there,
/// along the tree at hand.
pub type Known = [u32];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    /// With the times that it was let in for a route which then met a refusal.
    Open(u8),
    Refused,
    Onto(u8),
}

pub struct Turns {
    pub channels: usize,
    /// For each span, where its turns begin: one for each port ahead and each channel.
    first: Vec<usize>,
    turns: Vec<Turn>,
    /// Which lane waits for which. `None` if the first turns already had a cycle.
    waits: Option<DiGraph<(), ()>>,
}

impl Turns {
    pub fn none(graph: &Graph, channels: usize) -> Self {
        Self::of(graph, channels, [])
    }

    /// Those of [`ranked`](super::ranked) routes, on the fewest channels that leave no cycle.
    pub fn of_ranked(graph: &Graph, trees: &[Tree]) -> Self {
        let (first, total) = offsets(graph, 1);
        let rise = |from: &Span, to: &Span| {
            usize::from(from.slope == Slope::Down && to.slope == Slope::Up)
        };
        // For each turn, a bit for each channel on which packets come to it.
        let mut arrivals = vec![0u32; total];
        for tree in trees {
            let mut leaving = graph.sources.iter().map(|&sources| sources.min(1)).collect_vec();
            for from in graph.downstream(tree) {
                let switch = from.from;
                let Some(to) = graph.onward(tree, from.to) else { continue };
                arrivals[first[from.index] + to.out_port] |= leaving[switch];
                if to.slope != Slope::Level {
                    // The last bit stands for all the channels beyond it.
                    leaving[from.to] |=
                        leaving[switch] << rise(from, to) | leaving[switch] & 1 << 31;
                }
                leaving[from.to] |= u32::from(to.slope == Slope::Level && leaving[switch] != 0);
            }
        }
        let with = |channels: usize| {
            let pairs = graph
                .spans
                .iter()
                .flat_map(|from| graph.leaving(from.to).map(move |to| (from, to)));
            let turns = pairs.flat_map(|(from, to)| {
                let arrivals = arrivals[first[from.index] + to.out_port];
                let used = (0..32 - arrivals.leading_zeros() as usize)
                    .filter(move |bit| arrivals >> bit & 1 == 1);
                used.map(move |channel| {
                    let onto = if to.slope == Slope::Level { 0 } else { channel + rise(from, to) };
                    (from, channel.min(channels - 1), to, onto.min(channels - 1))
                })
            });
            Self::of(graph, channels, turns)
        };
        // With one channel too many, the proof refuses the design and shows why.
        let fewest = (1..=MAX_CHANNELS + 1).map(with).find_or_last(|turns| turns.waits.is_some());
        fewest.expect("the range is not empty")
    }

    fn of<'a>(
        graph: &Graph,
        channels: usize,
        taken: impl IntoIterator<Item = (&'a Span, usize, &'a Span, usize)>,
    ) -> Self {
        let (first, total) = offsets(graph, channels);
        let mut turns = Self { channels, first, turns: vec![Turn::Open(0); total], waits: None };
        let mut waits = DiGraph::new();
        for _ in 0..graph.spans.len() * channels {
            waits.add_node(());
        }
        for (from, channel, to, onto) in taken {
            let index = turns.index(from, channel, to);
            turns.turns[index] = Turn::Onto(onto as u8);
            waits.add_edge(turns.lane(from, channel), turns.lane(to, onto), ());
        }
        Self { waits: toposort(&waits, None).is_ok().then_some(waits), ..turns }
    }

    fn index(&self, from: &Span, channel: usize, to: &Span) -> usize {
        self.first[from.index] + to.out_port * self.channels + channel
    }

    fn lane(&self, span: &Span, channel: usize) -> NodeIndex {
        NodeIndex::new(span.index * self.channels + channel)
    }

    /// The channel that a turn leads onto, if it has been let in.
    pub fn channel(&self, from: &Span, channel: usize, to: &Span) -> Option<usize> {
        match self.turns[self.index(from, channel, to)] {
            Turn::Onto(channel) => Some(channel.into()),
            Turn::Open(_) | Turn::Refused => None,
        }
    }

    /// Makes a tree go on by `span`, if the turns that this calls for can all be let in. Otherwise
    /// it changes nothing.
    pub fn steer(
        &mut self,
        graph: &Graph,
        tree: &mut [u32],
        known: &mut Known,
        span: &Span,
    ) -> bool {
        let (switch, mut undo) = (span.from, Undo::default());
        let before = (tree[switch], known[switch]);
        (tree[switch], known[switch]) = (span.index as u32, 1);
        let is_open = self.follow(graph, tree, known, (span, 0), &mut undo)
            && graph.branches(tree, switch).all(|branch| {
                (0..self.channels).all(|channel| {
                    known[branch.from] >> channel & 1 == 0
                        || self.follow(graph, tree, known, (branch, channel), &mut undo)
                })
            });
        if !is_open {
            for (index, tries, edge) in undo.turns.into_iter().rev() {
                self.turns[index] =
                    if tries < RETRIES { Turn::Open(tries + 1) } else { Turn::Refused };
                self.waits.as_mut().and_then(|waits| waits.remove_edge(edge));
            }
            undo.known.into_iter().for_each(|(switch, channel)| known[switch] &= !(1 << channel));
            (tree[switch], known[switch]) = before;
        }
        is_open
    }

    /// The turns of these trees alone, if they fit. Without those that routes have since given up,
    /// fewer need a channel above 0.
    pub fn afresh(&self, graph: &Graph, trees: &[Tree]) -> Option<Self> {
        let mut turns = Self::none(graph, self.channels);
        let fits = trees.iter().all(|tree| {
            let (mut known, mut undo) = (vec![0; graph.switches()], Undo::default());
            let mut firsts = graph.downstream(tree).into_iter().rev();
            firsts.all(|span| {
                graph.sources[span.from] == 0
                    || turns.follow(graph, tree, &mut known, (span, 0), &mut undo)
            })
        });
        fits.then_some(turns)
    }

    /// What is known of a tree whose routes have all been let in.
    pub fn known(&self, graph: &Graph, tree: &[u32]) -> Vec<u32> {
        let mut known = graph.sources.iter().map(|&sources| sources.min(1)).collect_vec();
        for from in graph.downstream(tree) {
            let Some(to) = graph.onward(tree, from.to) else { continue };
            for channel in 0..self.channels {
                if known[from.from] >> channel & 1 == 1
                    && let Some(onto) = self.channel(from, channel, to)
                {
                    known[from.to] |= 1 << onto;
                }
            }
        }
        known
    }

    /// Lets in the turns from a lane to the end of the tree. False if one is refused.
    fn follow<'a>(
        &mut self,
        graph: &'a Graph,
        tree: &[u32],
        known: &mut Known,
        (mut from, mut channel): (&'a Span, usize),
        undo: &mut Undo,
    ) -> bool {
        while let Some(to) = graph.onward(tree, from.to) {
            let index = self.index(from, channel, to);
            if let Turn::Open(tries) = self.turns[index] {
                self.turns[index] = Turn::Refused;
                if let Some((onto, edge)) = self.let_in(self.lane(from, channel), to) {
                    self.turns[index] = Turn::Onto(onto as u8);
                    undo.turns.push((index, tries, edge));
                }
            }
            let Turn::Onto(onto) = self.turns[index] else { return false };
            (from, channel) = (to, onto.into());
            if known[to.from] >> channel & 1 == 1 {
                break;
            }
            known[to.from] |= 1 << channel;
            undo.known.push((to.from, channel));
        }
        true
    }

    /// Takes the lowest channel that closes no cycle, since each lane in use costs a buffer.
    fn let_in(&mut self, from: NodeIndex, to: &Span) -> Option<(usize, EdgeIndex)> {
        (0..self.channels).find_map(|onto| {
            let lane = self.lane(to, onto);
            let waits = self.waits.as_mut()?;
            // From both ends at once, since in dimension order one of them soon runs out.
            let onward = Dfs::new(&*waits, lane).iter(&*waits);
            let back = Dfs::new(&*waits, from).iter(Reversed(&*waits));
            let closes_cycle = onward.zip(back).any(|ends| ends.0 == from || ends.1 == lane);
            (!closes_cycle).then(|| (onto, waits.add_edge(from, lane, ())))
        })
    }
}

#[derive(Default)]
struct Undo {
    turns: Vec<(usize, u8, EdgeIndex)>,
    known: Vec<(usize, usize)>,
}

/// Where each span's turns begin, and how many there are in all.
fn offsets(graph: &Graph, channels: usize) -> (Vec<usize>, usize) {
    let ports = |switch| graph.leaving(switch).map(|span| span.out_port + 1).max().unwrap_or(0);
    let (ports, mut total) = ((0..graph.switches()).map(ports).collect_vec(), 0);
    let mut first = Vec::with_capacity(graph.spans.len());
    for span in &graph.spans {
        first.push(total);
        total += ports[span.to] * channels;
    }
    (first, total)
}
