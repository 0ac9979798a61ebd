//! What all of a router's lanes may share: a pool of payload slots, and buses.

use super::input::entry_name;
use super::{Router, handshake, net};
use crate::design::checked::Queuing;
use crate::hardware::blocks::{BUSES, SHARED_BUFFER};
use crate::hardware::graph::Signal;
use crate::hardware::plan::{FieldSet, OutputLane, Port};
use crate::network::route::width_of;

impl Router<'_> {
    fn slots(&self) -> usize {
        self.class.input_lanes.len() * self.plan.network.design.buffer_depth
    }

    pub(super) fn slot_bits(&self) -> usize {
        width_of(self.slots() as u32 - 1)
    }

    /// One signal of each input lane, as a vector.
    fn each_input(&self, signal: &str, width: usize) -> Signal {
        Signal::pack(self.class.input_lanes.iter().map(|lane| net(&lane.name, signal, width)))
    }

    pub(super) fn pool(&mut self) {
        if self.options.queuing != Queuing::Shared {
            return;
        }
        let (lanes, bits) = (&self.class.input_lanes, self.slot_bits());
        let width = lanes[0].stored.data_width();
        let entry = |lane| net(&entry_name(self.plan, self.class, lane), "data", width);
        let ports = [
            ("room_o", self.each_input("has_slot", 1)),
            ("slot_o", self.each_input("slot", bits)),
            ("write_i", self.each_input("push", 1)),
            ("data_i", Signal::pack(lanes.iter().map(entry))),
            ("head_i", self.each_input("head_slot", bits)),
            ("release_i", Signal::pack((0..lanes.len()).map(|lane| self.pop(lane)))),
            ("data_o", self.each_input("head_data", width)),
        ];
        let parameters =
            [("N", lanes.len()), ("SLOTS", self.slots()), ("BITS", bits), ("WIDTH", width)];
        self.module.comment("");
        self.module.instantiate(&SHARED_BUFFER, "pool", &parameters, ports);
    }

    pub(super) fn buses(&mut self) {
        let (Some(count), lanes) = (self.class.buses, self.class.input_lanes.len()) else { return };
        let fields = self.class.outputs.iter().map(|port| port.fields);
        let fields = fields.fold(FieldSet::default(), FieldSet::union);
        let owners = (0..count).map(|bus| Signal::net(format!("bus{bus}_owner"), lanes));
        let ports = [
            ("want_i", Signal::pack((0..lanes).map(|lane| self.wants_bus(lane)))),
            ("take_i", self.each_input("take", 1)),
            ("flit_i", Signal::pack((0..lanes).map(|lane| self.flit_from(lane, 0, fields)))),
            ("carried_o", Signal::net("on_bus", lanes)),
            ("owner_o", Signal::pack(owners)),
            ("flit_o", Signal::pack((0..count).map(|bus| self.bus_flit(bus, fields)))),
        ];
        let parameters = [("N", lanes), ("BUSES", count), ("WIDTH", self.plan.flit_width(fields))];
        self.module.comment("");
        self.module.instantiate(&BUSES, "buses", &parameters, ports);
    }

    /// A flit for another switch waits for room there first. If it waited on the bus, it could
    /// block the very packets that would make the room.
    fn wants_bus(&self, index: usize) -> Signal {
        let targets = self.class.input_lanes[index].targets.iter().enumerate();
        Signal::any_of(targets.map(|(position, &target)| {
            let port = &self.class.outputs[self.class.output_lanes[target].port];
            let room = port.is_internal.then(|| handshake(port, target, "ready_i"));
            let owns = [self.grant(target, index), self.requests[index][0].bit(position)];
            Signal::all_of(owns.into_iter().chain(room))
        }))
    }

    fn bus_flit(&self, bus: usize, fields: FieldSet) -> Signal {
        Signal::concat(self.parts(&format!("bus{bus}"), fields))
    }

    /// The bits of a net for all input lanes that belong to this output lane's sources.
    pub(super) fn of_sources(&self, name: &str, lane: &OutputLane) -> Signal {
        let all = Signal::net(name, self.class.input_lanes.len());
        Signal::pack(lane.sources.iter().map(|&(source, _)| all.bit(source)))
    }

    /// The flit of the bus that an output lane's owner is on.
    pub(super) fn flit_from_bus(&self, port: &Port, index: usize) -> Signal {
        Signal::first_of((0..self.class.buses.unwrap_or(1)).map(|bus| {
            let owner =
                self.of_sources(&format!("bus{bus}_owner"), &self.class.output_lanes[index]);
            ((&self.grants[index] & owner).any_set(), self.bus_flit(bus, port.fields))
        }))
    }
}
