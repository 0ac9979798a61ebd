//! The packets that were still queued at their sources when a run's traffic ended.

use std::iter;
use std::ops::Range;

use super::{Generator, Random, Workload, chance};
use crate::network::Network;
use crate::support::error::Result;

/// A network that keeps up leaves no more than this part of the packets, and a few for each source.
const USUAL_PART: f64 = 0.01;
const FEW_PACKETS: u64 = 4;

/// Packets count as in a verdict: a broadcast once for each copy, and a misaddressed one not at all.
pub struct Backlog {
    pub unsent: u64,
    /// Whether that is more than chance explains.
    pub is_growing: bool,
}

impl Backlog {
    /// After a whole run, in which `sent` packets entered the network.
    pub fn new(network: &Network, workload: &Workload, sent: u64) -> Result<Self> {
        let flows = &network.verified.flows;
        let mut generator = Generator::new(&network.verified, workload)?;
        let random = Random::new(workload.seed);
        let broadcast = chance(workload.broadcast_share(network));
        let (mut created, mut slack) = (0, 0);
        for source in 0..network.inputs() {
            let copies: usize = flows.destinations(source).iter().map(Range::len).sum();
            let before = created;
            for packet in iter::from_fn(|| generator.next(source)) {
                let dest = if network.netlist().exits_anywhere { 0 } else { packet.dest };
                created += match random.happens(broadcast, b'b', source, packet.cycle) {
                    true => copies as u64,
                    false => flows.permits(source, dest as usize).into(),
                };
            }
            slack += FEW_PACKETS.min(created - before);
        }
        let unsent = created.saturating_sub(sent);
        Ok(Self { unsent, is_growing: unsent > slack + (created as f64 * USUAL_PART) as u64 })
    }
}
