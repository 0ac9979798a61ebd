//! One-to-one connections through a Clos network, from the outside in.
//!
//! A connection is an edge from its first switch to its last. Edges that meet get different
//! colours, and a colour names a middle network, in which the same is done again.

use std::collections::HashMap;

use itertools::{Itertools, izip};

use super::{Circuit, Fabric, Pair};
use crate::network::netlist::LinkId;

/// The links by which a connection enters and leaves the part that is still to be routed.
type Edge = [LinkId; 2];

/// The fewest passes that there are: one, unless the middle is narrower than the edge.
pub fn passes(fabric: &Fabric, pairs: &[Pair]) -> Vec<Vec<Circuit>> {
    let netlist = fabric.network.netlist();
    let ends = |&(input, output): &Pair| Some([netlist.ingress[input]?, netlist.egress[output]?]);
    let mut inner: Vec<Edge> = pairs.iter().filter_map(ends).collect();
    let (mut levels, mut pass_of) = (Vec::new(), vec![0; pairs.len()]);
    let mut users = vec![None; netlist.links.len()];
    loop {
        levels.push(inner.clone());
        // In the links' order, each middle network's edges lie together in memory, as its switches do.
        let sorted = inner.iter().copied().zip(0..).sorted_unstable_by_key(|(edge, _)| edge[0]);
        let (edges, owners): (Vec<Edge>, Vec<usize>) = sorted.unzip();
        let vertices = |&[entry, exit]: &Edge| {
            [netlist.link(entry).to, netlist.link(exit).from]
                .map(|end| end.switch().expect("an edge lies inside the network"))
        };
        let switches = edges.iter().map(vertices).collect_vec();
        let [first, last] = switches[0];
        if first == last {
            break;
        }
        let middles = fabric.switches[first].outputs.len();
        let colours = match middles == 2 && netlist.switches[first].inputs.len() == 2 {
            true => colour_by_looping(fabric, &edges, &switches, &mut users),
            false => colour_by_swapping(&switches),
        };
        for ([first, last], colour, owner) in izip!(switches, colours, owners) {
            let (first, last) = (&fabric.switches[first], &fabric.switches[last]);
            inner[owner] = [first.outputs[colour % middles], last.inputs[colour % middles]];
            pass_of[owner] += colour / middles;
        }
    }

    let mut passes = Vec::new();
    passes.resize_with(pass_of.iter().max().map_or(1, |last| last + 1), Vec::new);
    for (index, &pair) in pairs.iter().enumerate() {
        let inward = levels.iter().map(|edges| edges[index][0]);
        let outward = levels.iter().rev().map(|edges| edges[index][1]);
        passes[pass_of[index]].push(Circuit { pair, links: inward.chain(outward).collect() });
    }
    passes
}

/// The looping algorithm. At most two edges meet at a switch, so they form chains and even loops,
/// along which two colours alternate. `users` is room to note the edge on each link.
fn colour_by_looping(
    fabric: &Fabric,
    edges: &[Edge],
    switches: &[[usize; 2]],
    users: &mut [Option<u32>],
) -> Vec<usize> {
    for (index, links) in (0..).zip(edges) {
        links.iter().for_each(|link| users[link.index()] = Some(index));
    }
    let partner = |edge: usize, side: usize| {
        let switch = &fabric.switches[switches[edge][side]];
        let links = if side == 0 { &switch.inputs } else { &switch.outputs };
        let other = links.iter().find(|&&link| link != edges[edge][side])?;
        users[other.index()].map(|user| user as usize)
    };
    // A network has one straight switch at most, so no chain has two that might disagree.
    let forced = (0..edges.len()).filter(|&edge| fabric.switches[switches[edge][0]].is_straight);
    let mut colours = vec![None; edges.len()];
    for start in forced.chain(0..edges.len()) {
        if colours[start].is_some() {
            continue;
        }
        let (_, own) = fabric.places[edges[start][0].index()];
        colours[start] = Some(own);
        for first_side in 0..2 {
            let (mut edge, mut side, mut colour) = (start, first_side, own);
            while let Some(next) = partner(edge, side).filter(|&next| colours[next].is_none()) {
                (edge, side, colour) = (next, 1 - side, 1 - colour);
                colours[edge] = Some(colour);
            }
        }
    }
    colours.into_iter().flatten().collect()
}

/// König's method, which needs only as many colours as the busiest switch has edges. An edge takes
/// a colour that is free at its first switch, after that is swapped away from its last.
fn colour_by_swapping(switches: &[[usize; 2]]) -> Vec<usize> {
    let degrees = switches.iter().flatten().counts();
    let palette = degrees.values().copied().max().unwrap_or(0);
    let mut edge_at: HashMap<usize, Vec<Option<usize>>> =
        degrees.into_keys().map(|&switch| (switch, vec![None; palette])).collect();
    let mut colours = vec![0; switches.len()];
    for (edge, ends) in switches.iter().enumerate() {
        let [wanted, spare] = ends.map(|switch| {
            edge_at[&switch].iter().position(Option::is_none).expect("a colour for each edge")
        });
        let mut next = Some(ends[1]).filter(|last| edge_at[last][wanted].is_some());
        let (mut old, mut new) = (wanted, spare);
        while let Some(switch) = next {
            let slots = edge_at.get_mut(&switch).expect("every end has slots");
            next = slots[old].map(|moved| {
                colours[moved] = new;
                switches[moved][usize::from(switches[moved][0] == switch)]
            });
            slots.swap(old, new);
            (old, new) = (new, old);
        }
        colours[edge] = wanted;
        for switch in ends {
            edge_at.get_mut(switch).expect("every end has slots")[wanted] = Some(edge);
        }
    }
    colours
}
