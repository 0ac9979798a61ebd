//! What all of a router's lanes may share: a pool of payload slots, and buses.

use askama::Template;
use itertools::Itertools;

use super::input::{entry_name, pop};
use super::{Writer, for_each_source, for_each_target, handshake};
use crate::design::checked::Queuing;
use crate::plan::{FieldSet, InputLane, OutputLane, Port};
use crate::route::width_of;
use crate::verilog::Style;
use crate::verilog::syntax::{Wire, concat_wires, pack};

#[derive(Template)]
#[template(path = "router/pool.v")]
pub struct Pool<'a> {
    style: &'a Style,
    lanes: &'a [InputLane],
    slots: usize,
    bits: usize,
    width: usize,
    entries: String,
    pops: String,
}

#[derive(Template)]
#[template(path = "router/buses.v")]
pub struct Buses<'a> {
    style: &'a Style,
    carried: Wire,
    width: usize,
    wants: Vec<String>,
    takes: String,
    flits: Vec<String>,
    /// Each bus's owner, and the parts of its flit.
    buses: Vec<(Wire, Vec<Wire>)>,
}

impl Pool<'_> {
    fn each(&self, signal: &str) -> String {
        each(self.lanes, signal)
    }
}

impl Buses<'_> {
    fn owners(&self) -> String {
        pack(self.buses.iter().map(|(owner, _)| &owner.name))
    }

    fn parts(&self) -> String {
        pack(self.buses.iter().map(|(_, parts)| concat_wires(parts)))
    }
}

/// One signal of each input lane, as a vector.
fn each(lanes: &[InputLane], signal: &str) -> String {
    pack(lanes.iter().map(|lane| format!("{}_{signal}", lane.name)))
}

impl<'a> Writer<'a> {
    fn slots(&self) -> usize {
        self.class.input_lanes.len() * self.plan.network.design.buffer_depth
    }

    pub(super) fn slot_bits(&self) -> usize {
        width_of(self.slots() as u32 - 1)
    }

    pub(super) fn pool(&self) -> Option<Pool<'a>> {
        let lanes = &self.class.input_lanes;
        let entry = |lane| format!("{}_data", entry_name(self.plan, self.class, lane));
        (self.options.queuing == Queuing::Shared).then(|| Pool {
            style: self.style,
            lanes,
            slots: self.slots(),
            bits: self.slot_bits(),
            width: self.plan.network.design.data_width,
            entries: pack(lanes.iter().map(entry)),
            pops: pack(lanes.iter().map(pop)),
        })
    }

    pub(super) fn buses(&mut self) -> Option<Buses<'a>> {
        let (count, lanes) = (self.class.buses?, &self.class.input_lanes);
        let fields = self
            .class
            .outputs
            .iter()
            .map(|port| port.fields)
            .fold(FieldSet::default(), FieldSet::union);
        let bus = |bus: usize| {
            (
                self.for_each_lane(&format!("bus{bus}_owner")),
                self.parts(&format!("bus{bus}"), fields),
            )
        };
        let buses = (0..count).map(bus).collect_vec();
        // An output whose owner is on no other bus takes the last one's flit.
        self.unused.extend(buses.last().map(|(owner, _)| owner.name.clone()));
        Some(Buses {
            style: self.style,
            carried: self.for_each_lane("on_bus"),
            width: self.plan.flit_width(fields),
            wants: (0..lanes.len()).map(|lane| self.wants_bus(lane)).collect(),
            takes: each(lanes, "take"),
            flits: lanes.iter().map(|lane| self.flit_from(lane, 0, fields)).collect(),
            buses,
        })
    }

    /// A flit for another switch waits for room there first. If it waited on the bus, it could
    /// block the very packets that would make the room.
    fn wants_bus(&self, index: usize) -> String {
        let lane = &self.class.input_lanes[index];
        let wants = lane.targets.iter().enumerate().map(|(position, &target)| {
            let port = &self.class.outputs[self.class.output_lanes[target].port];
            let room = port.is_internal.then(|| handshake(port, target, "ready_i"));
            [self.grant(target, index), for_each_target(lane, "request").bit(position)]
                .into_iter()
                .chain(room)
                .join(" & ")
        });
        wants.format(" | ").to_string()
    }

    fn for_each_lane(&self, name: &str) -> Wire {
        Wire::new(name, self.class.input_lanes.len())
    }

    /// The bits of a wire for all input lanes that belong to this output lane's sources.
    fn of_sources(&self, name: &str, lane: &OutputLane) -> String {
        pack(lane.sources.iter().map(|&(source, _)| self.for_each_lane(name).bit(source)))
    }

    pub(super) fn carried(&self, lane: &OutputLane) -> String {
        self.of_sources("on_bus", lane)
    }

    pub(super) fn flit_from_bus(&self, port: &Port, lane: &OutputLane) -> String {
        let last = self.class.buses.unwrap_or(1) - 1;
        let flit = |bus: usize| concat_wires(&self.parts(&format!("bus{bus}"), port.fields));
        let choices = (0..last).map(|bus| {
            let (grant, owner) = (
                for_each_source(lane, "grant").name,
                self.of_sources(&format!("bus{bus}_owner"), lane),
            );
            format!("|({grant} & {owner}) ? {}", flit(bus))
        });
        choices.chain([flit(last)]).join(" : ")
    }
}
