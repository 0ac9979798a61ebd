//! Finding a cycle of lanes that wait for each other, and packets that would close it.

use std::collections::{HashMap, VecDeque};

use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::usage::Usage;
use super::walk::walk_all;
use crate::network::netlist::{Flows, Lane, Netlist};

/// A packet that holds one lane and needs the next.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    pub source: usize,
    pub dest: usize,
    pub holds: Lane,
    pub needs: Lane,
}

/// A shortest cycle through the first lane that lies on one. Adaptive lanes do not count, since a
/// packet in one can always turn to an escape channel.
pub fn find(netlist: &Netlist, usage: &Usage) -> Option<Vec<Lane>> {
    let vertex = |lane: Lane| lane.index(usage.channels) as u32;
    let edges_from = |from| usage.turns(from).iter().map(move |&to| (vertex(from), vertex(to)));
    let lanes = usage.all_lanes().filter(|lane| !netlist.channels.is_adaptive(lane.channel));
    let graph = DiGraph::<(), ()>::from_edges(lanes.flat_map(edges_from));
    let tangles = kosaraju_scc(&graph).into_iter().filter(|component| component.len() > 1);
    let first = tangles.flatten().min()?.index() as u32;
    let start = usage.all_lanes().find(|&lane| vertex(lane) == first)?;

    let mut came_from = HashMap::new();
    let mut pending = VecDeque::from([start]);
    while !came_from.contains_key(&start) {
        let lane = pending.pop_front()?;
        for &next in usage.turns(lane) {
            came_from.entry(next).or_insert_with(|| {
                pending.push_back(next);
                lane
            });
        }
    }
    let backwards = std::iter::successors(Some(came_from[&start]), |lane| Some(came_from[lane]));
    let mut cycle = backwards.take_while_inclusive(|&lane| lane != start).collect_vec();
    cycle.reverse();
    Some(cycle)
}

/// For each step of a cycle, a packet that takes it.
pub fn explain(netlist: &Netlist, flows: &Flows, channels: u32, cycle: &[Lane]) -> Vec<Wait> {
    let mut needed = vec![None; netlist.links.len() * channels as usize];
    for (position, (holds, &needs)) in cycle.iter().circular_tuple_windows().enumerate() {
        needed[holds.index(channels)] = Some((position, needs));
    }
    let mut waits = vec![None; cycle.len()];
    let walked = walk_all(netlist, flows, channels, |turn| {
        let (source, dest, holds) = (turn.source, turn.dest, turn.from);
        if let Some((position, needs)) = needed[holds.index(channels)]
            && needs == turn.to
        {
            waits[position].get_or_insert(Wait { source, dest, holds, needs });
        }
    });
    debug_assert!(walked.is_ok(), "the same walk found the cycle");
    waits.into_iter().flatten().collect()
}
