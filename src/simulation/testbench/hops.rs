//! The table of permitted hops, for a routing that gives a pair more than one route.

use std::collections::HashMap;

use super::lanes::Lanes;
use super::tables::{Routes, coprime_from};
use crate::network::netlist::Lane;
use crate::network::proof::Verified;

/// A network that would need more bits has only a sample of its destinations listed.
const MOST_BITS: usize = 1 << 23;

impl Routes {
    /// For each turn, some words with a bit for every `stride`-th tag, set if it may take the turn.
    /// Then for each lane, whether it may hold only one packet.
    pub fn of_hops(verified: &Verified, lanes: &Lanes) -> Self {
        let (netlist, address) = (&verified.netlist, &verified.netlist.address);
        let turns: HashMap<_, usize> = lanes.each_turn().zip(0..).collect();
        let tags = address.tags(netlist.outputs());
        let stride =
            coprime_from(tags.div_ceil((MOST_BITS / turns.len()).max(32)), netlist.outputs());
        let words = tags.div_ceil(stride).div_ceil(32);
        let mut numbers = vec![0; turns.len() * words];
        verified.for_each_turn(|turn| {
            let tag = address.tag(turn.source, turn.dest);
            if tag.is_multiple_of(stride) {
                let column = tag / stride;
                numbers[turns[&(turn.from, turn.to)] * words + column / 32] |= 1 << (column % 32);
            }
        });
        let is_adaptive = |lane: Lane| netlist.channels.is_adaptive(lane.channel);
        numbers.extend(lanes.each().map(|lane| i32::from(lane.is_some_and(is_adaptive))));
        Self { stride, numbers, longest: Self::new(verified).longest, lists_hops: true }
    }
}
