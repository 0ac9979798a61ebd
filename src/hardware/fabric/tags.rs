//! Passes for a network with one path a pair, where only the choice of pass is left.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Circuit, Fabric, Pair};
use crate::support::hash::mix;

/// Limits on the search for a shorter schedule: attempts, and comparisons of two circuits.
const MOST_TRIES: u64 = 200;
const MOST_WORK: usize = 20_000_000;

/// First fit, the most crowded circuits first. Taking whole passes in another order can never add a
/// pass, and often saves one (Culberson's iterated greedy colouring).
pub fn passes(fabric: &Fabric, pairs: &[Pair]) -> Vec<Vec<Circuit>> {
    let verified = &fabric.network.verified;
    let circuit = |&pair: &Pair| Circuit {
        pair,
        links: verified.lanes(pair.0, pair.1).iter().map(|lane| lane.link).collect(),
    };
    let mut circuits = pairs.iter().sorted().map(circuit).collect_vec();
    let mut loads = vec![0; verified.netlist.links.len()];
    for own in circuits.chunk_by(|a, b| a.pair.0 == b.pair.0) {
        own.iter().flat_map(|it| &it.links).unique().for_each(|link| loads[link.index()] += 1);
    }
    let crowding = |it: &Circuit| it.links.iter().map(|link| loads[link.index()]).sum::<usize>();
    circuits.sort_by_cached_key(|it| Reverse(crowding(it)));
    let tries = MOST_TRIES.min((MOST_WORK / circuits.iter().map(crowding).sum::<usize>()) as u64);
    let least = loads.iter().copied().max().unwrap_or(1);

    let mut passes = first_fit(circuits, loads.len());
    for attempt in 0..tries {
        if passes.len() == least {
            break;
        }
        passes.sort_by_cached_key(|pass| mix(attempt << 32 | pass[0].pair.1 as u64));
        let mut circuits = passes.into_iter().flatten().collect_vec();
        circuits.reverse();
        passes = first_fit(circuits, loads.len());
    }
    passes
}

fn first_fit(circuits: Vec<Circuit>, links: usize) -> Vec<Vec<Circuit>> {
    // For each link, the passes in which it is taken, and by which input.
    let mut taken: Vec<Vec<(usize, usize)>> = vec![Vec::new(); links];
    let mut passes: Vec<Vec<Circuit>> = Vec::new();
    for circuit in circuits {
        let input = circuit.pair.0;
        let mut is_barred = vec![false; passes.len()];
        for &(pass, owner) in circuit.links.iter().flat_map(|link| &taken[link.index()]) {
            is_barred[pass] |= owner != input;
        }
        let pass = is_barred.iter().position(|&is_barred| !is_barred).unwrap_or(passes.len());
        passes.resize_with(passes.len().max(pass + 1), Vec::new);
        for link in &circuit.links {
            if !taken[link.index()].contains(&(pass, input)) {
                taken[link.index()].push((pass, input));
            }
        }
        passes[pass].push(circuit);
    }
    passes
}
