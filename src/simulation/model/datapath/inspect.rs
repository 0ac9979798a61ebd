//! Where a packet is, and what it waits for.

use std::iter::successors;

use super::Running;
use super::flits::Flit;
use super::parts::{Queue, Selection, Socket};
use super::table::Id;
use crate::network::netlist::Lane;

/// The packet at the head of a lane, and why it does not move.
pub struct Wait {
    pub lane: Lane,
    pub flit: Flit,
    /// The lane that it asks for or holds, and the packet that holds it if that is another.
    pub wants: Option<(Lane, Option<Flit>)>,
}

impl Running<'_> {
    fn flits_in(&self, queue: &Queue) -> impl Iterator<Item = Flit> {
        let list = successors(Some(queue.head), |&flit| Some(self.flits.behind[flit]));
        list.take(queue.occupancy.flits()).map(|flit| self.flits.all[flit])
    }

    /// The lane that holds a packet's first flit.
    pub fn find_head(&self, serial: u32) -> Option<Lane> {
        let is_head = |flit: Flit| flit.serial == serial && flit.is_first;
        let queue = self.parts.queues.0.iter().find(|queue| self.flits_in(queue).any(is_head))?;
        Some(self.parts.places[queue.inlet])
    }

    /// `None` if the lane is empty.
    pub fn wait_in(&self, lane: Lane) -> Option<Wait> {
        let parts = &self.parts;
        let front = |queue: Id| self.flits_in(&parts.queues[queue]).next();
        let queues =
            (0..parts.queues.end()).filter(|&id| parts.places[parts.queues[id].inlet] == lane);
        let waits = queues.filter_map(|queue| {
            let flit = front(queue)?;
            let wants = self.wanted_by(queue).map(|wanted| {
                let wanted = &parts.lanes[wanted];
                let rival = wanted.arbiter.owner.filter(|&owner| owner != queue);
                (parts.places[wanted.far], rival.and_then(front))
            });
            Some(Wait { lane, flit, wants })
        });
        // A register stage waits for the next on its own lane, which tells nothing.
        waits.min_by_key(|wait| wait.wants.is_none_or(|(wanted, _)| wanted == lane))
    }

    /// The lane that a queue holds or asks for. Of several on offer, the first.
    fn wanted_by(&self, id: Id) -> Option<Id> {
        let queue = &self.parts.queues[id];
        let turn = match queue.selection {
            _ if !queue.has_asked => return None,
            Selection::ViaReadPort(_) => queue.turns,
            Selection::Adaptive { .. } if queue.holds == Socket::NONE => {
                let (_, offer) = self.work.undecided.iter().find(|(own, _)| *own == id)?;
                queue.turns + self.decoder.offered(*offer).first()?
            }
            _ => queue.request.turn,
        };
        Some(self.parts.turns[turn].to)
    }
}

/// Faults, for the tests of the model's own checks.
#[cfg(test)]
impl super::Datapath {
    pub fn swap_sinks(&mut self) {
        for port in &mut self.ports.0 {
            if let super::PortKind::ToSink(dest) = &mut port.kind {
                *dest ^= 1;
            }
        }
    }

    /// The first router's inlet swallows its flits.
    pub fn cut_first_inlet(&mut self) {
        self.inlets[0].kind = super::parts::InletKind::Sink;
    }

    /// The first router's inlet is never ready.
    pub fn block_first_inlet(&mut self) {
        self.ports[self.inlets[0].fed_by.port].ready = 0;
    }
}
