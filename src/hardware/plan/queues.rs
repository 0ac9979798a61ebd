//! Which hardware holds the flits of a router's inputs.

use super::header::Role;
use super::{FieldSet, InputLane, Plan, RouterClass};
use crate::design::Technology;
use crate::design::checked::{Queuing, Switching};

/// Deeper virtual output queues are worth a RAM.
const MOST_SHIFTED: usize = 4;
/// A deeper queue is a RAM, where a header for each flit costs little, and its proof as an atomic
/// queue would take minutes.
const MOST_ATOMIC: usize = 16;

impl Plan<'_> {
    /// Whether the inputs lend each other banks. A queue of one flit has nothing to lend.
    pub fn has_pool(&self) -> bool {
        let design = &self.network.design;
        design.options.queuing == Queuing::Shared && design.buffer_depth > 1
    }

    /// Whether a lane's queue admits one packet at a time, and stores its route and header once.
    pub fn is_atomic(&self, class: &RouterClass, lane: &InputLane) -> bool {
        let design = &self.network.design;
        self.network.netlist().channels.is_adaptive(lane.channel)
            && !class.inputs[lane.port].has_credits
            && design.options.switching == Switching::Wormhole
            && design.buffer_depth <= MOST_ATOMIC
            && !self.has_pool()
            && lane.stored.data_width() > 0
    }

    /// The bits at the top of a flit: the mark of a tail, and the fields that are constant in a packet.
    pub fn packet_header_width(&self, fields: FieldSet) -> usize {
        let fields = fields.iter().map(|field| &self.header.fields[field]);
        let constant = fields.take_while(|it| !matches!(it.role, Role::Sideband | Role::Setup));
        1 + constant.map(|field| field.width).sum::<usize>()
    }

    /// Whether a lane's virtual output queues are shift registers, and not one memory. That pays
    /// where a flip-flop has an enable for free, and a mux is dear.
    pub fn shifts(&self, lane: &InputLane) -> bool {
        let design = &self.network.design;
        design.given.technology == Technology::Lut4
            && design.options.switching == Switching::Wormhole
            && (2..=MOST_SHIFTED).contains(&design.buffer_depth)
            && lane.targets.len() > 1
    }
}
