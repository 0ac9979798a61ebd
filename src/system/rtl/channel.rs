//! Handshaken channels of named fields, and the stages that all endpoints share.

use super::bits::Bits;
use super::body::{Body, Domain, Instance};
use crate::route::width_of;
use crate::system::layout::bits_for;
use crate::system::{Cargo, System};
use crate::verilog::Style;

/// AXI's code for an incrementing burst.
const INCR: u128 = 1;

#[derive(Clone, Default)]
pub struct Channel {
    pub valid: Bits,
    pub ready: Bits,
    pub fields: Vec<(&'static str, Bits)>,
}

impl Channel {
    /// The fields of a plain request: one beat, as wide as its bus.
    pub fn single_beat(data_width: usize) -> Self {
        let size = bits_for(data_width / 8) as u128;
        let fields = [
            ("len", 8, 0),
            ("size", 3, size),
            ("burst", 2, INCR),
            ("lock", 1, 0),
            ("cache", 4, 0),
            ("prot", 3, 0),
            ("qos", 4, 0),
            ("last", 1, 1),
        ];
        let fields = fields.map(|(name, width, value)| (name, Bits::constant(width, value)));
        Self { fields: fields.into(), ..Self::default() }
    }

    /// A field, which has no bits if the channel lacks it.
    pub fn get(&self, name: &str) -> Bits {
        let found = self.fields.iter().find(|(field, _)| *field == name);
        found.map(|(_, bits)| bits.clone()).unwrap_or_default()
    }

    pub fn set(&mut self, name: &'static str, value: Bits) {
        match self.fields.iter_mut().find(|(field, _)| *field == name) {
            Some((_, old)) => *old = value,
            None => self.fields.push((name, value)),
        }
    }

    /// The fields that are not constant, as one vector.
    pub fn packed(&self) -> Bits {
        Bits::join(self.fields.iter().map(|(_, bits)| bits).filter(|bits| !bits.is_constant()))
    }

    /// The same fields on the other side of a block: a new wire for each that is not constant.
    pub fn beyond(&self, block: &mut Instance) -> Self {
        let fields = self.fields.iter().map(|(name, bits)| match bits.is_constant() {
            true => (*name, bits.clone()),
            false => (*name, block.wire(name, bits.width())),
        });
        Self { fields: fields.collect(), ..Self::default() }
    }

    /// Feeds a block's `valid_i` and `ready_o`, and takes its `valid_o` and `ready_i` instead.
    pub fn pass_through(&mut self, block: &mut Instance) {
        block.input("valid", &self.valid).drive("ready", &self.ready);
        self.valid = block.output("valid", 1);
        self.ready = block.expect("ready", 1);
    }
}

/// Reads or writes, at some point between a port and a plane. Stages are built in the direction
/// of the request: each is handed the request's values, and the answer's wires to drive.
pub struct Path {
    pub is_write: bool,
    pub request: Channel,
    pub answer: Channel,
}

impl Path {
    pub fn name(&self) -> &'static str {
        if self.is_write { "write" } else { "read" }
    }

    /// The planes of the requests and of the answers.
    pub fn cargoes(is_write: bool) -> [Cargo; 2] {
        match is_write {
            true => [Cargo::Writes, Cargo::WriteResponses],
            false => [Cargo::Reads, Cargo::ReadResponses],
        }
    }
}

/// A port of an endpoint's module that connects to a plane.
pub struct Tap {
    pub port: String,
    pub cargo: Cargo,
    pub plane_port: &'static str,
}

/// One endpoint's module, as it is built.
pub struct Adapter<'a> {
    pub system: &'a System,
    pub index: usize,
    pub body: Body,
    pub network: Domain,
    /// The endpoint's own clock, which may be the network's.
    pub own: Domain,
    pub taps: Vec<Tap>,
    /// Each crossing's instance, and whether it leads from the endpoint's clock to the network's.
    pub crossings: Vec<(String, bool)>,
}

impl<'a> Adapter<'a> {
    pub fn new(system: &'a System, index: usize, style: &Style) -> Self {
        let mut body = Body::new(style);
        let mut domain = |side: &str| Domain {
            clock: body.input(&format!("{side}clk"), 1),
            reset: body.port(&format!("{side}{}", style.reset), 1, true),
        };
        let network = domain("");
        let own =
            system.endpoints[index].clock.as_ref().map_or(network.clone(), |_| domain("own_"));
        Self { system, index, body, network, own, taps: Vec::new(), crossings: Vec::new() }
    }

    pub fn endpoint(&self) -> &'a crate::design::checked::Endpoint {
        &self.system.endpoints[self.index]
    }

    /// The widths of a plane's tdest and tid.
    pub fn index_widths(&self, cargo: Cargo) -> [usize; 2] {
        let network = &self.system.plane(cargo).network;
        [network.outputs(), network.inputs()].map(|places| width_of(places as u32 - 1))
    }

    /// A port to a plane's port. Its name has one word for the channel, so that it cannot
    /// collide in the top module with a name that a user chose.
    pub fn tap(&mut self, cargo: Cargo, plane_port: &'static str, width: usize) -> Bits {
        let is_sent = !plane_port.starts_with("m_");
        let channel = ["w", "b", "ar", "r", if is_sent { "tx" } else { "rx" }][cargo as usize];
        let signal = plane_port.rsplit('_').next().unwrap_or(plane_port);
        let is_input = is_sent == matches!(signal, "tready" | "error");
        let port = format!("{channel}_{signal}_{}", if is_input { "i" } else { "o" });
        self.taps.push(Tap { port: port.clone(), cargo, plane_port });
        self.body.port(&port, width, is_input)
    }

    /// Sends a channel into a plane.
    pub fn send(&mut self, cargo: Cargo, channel: &Channel, last: &Bits) {
        self.body.comment(&format!("Into the plane of {}.", cargo.name().replace('_', " ")));
        let fields = self.system.layout.fields(cargo).into_iter();
        let fields: Vec<_> = fields.map(|(name, width)| channel.get(name).resized(width)).collect();
        for (port, value) in [
            ("s_axis_tvalid", channel.valid.clone()),
            ("s_axis_tlast", last.clone()),
            ("s_axis_tdata", Bits::join(&fields)),
            ("s_axis_tdest", channel.get("dest")),
        ] {
            let tap = self.tap(cargo, port, value.width());
            self.body.assign(&tap, &value);
        }
        let ready = self.tap(cargo, "s_axis_tready", 1);
        self.body.assign(&channel.ready, &ready);
    }

    /// What comes out of a plane, laid over the fields of `channel`.
    pub fn receive(&mut self, cargo: Cargo, mut channel: Channel, name: &str) -> Channel {
        self.body.comment(&format!("Out of the plane of {}.", cargo.name().replace('_', " ")));
        channel.valid = self.tap(cargo, "m_axis_tvalid", 1);
        channel.ready = self.tap(cargo, "m_axis_tready", 1);
        let mut end = self.system.layout.width(cargo);
        let payload = self.tap(cargo, "m_axis_tdata", end);
        for (field, width) in self.system.layout.fields(cargo) {
            end -= width;
            let value = self.body.read(&payload.slice(end, width));
            channel.set(field, self.body.define(&format!("{name}_{field}"), width, &value));
        }
        channel
    }

    /// Takes a channel across to the other clock, and returns its far side. `is_driven` is false
    /// for a channel whose wires the crossing is to drive: the far side then feeds it.
    pub fn cross(
        &mut self,
        name: &str,
        near: &Channel,
        is_driven: bool,
        inward: bool,
        bits: usize,
    ) -> Channel {
        let name = format!("{name}_crossing");
        let (from, to) =
            if inward { (&self.own, &self.network) } else { (&self.network, &self.own) };
        let mut block = self.body.instance("crossing", &name);
        let mut far = near.beyond(&mut block);
        (far.valid, far.ready) = (block.wire("valid", 1), block.wire("ready", 1));
        let (before, after) = if is_driven { (near, &far) } else { (&far, near) };
        block.set("WIDTH", near.packed().width()).set("BITS", bits);
        block.clock("in_", from).input("valid", &before.valid).drive("ready", &before.ready);
        block.input("data", &before.packed());
        block.clock("out_", to).drive("valid", &after.valid).input("ready", &after.ready);
        block.drive("data", &after.packed());
        block.finish();
        self.crossings.push((name, inward));
        far
    }

    /// Takes a path across, if the endpoint has a clock of its own.
    pub fn cross_path(&mut self, path: Path, inward: bool) -> Path {
        let (endpoint, name) = (self.endpoint(), path.name());
        let Some(clock) = &endpoint.clock else { return path };
        self.body
            .comment(&format!("The {name}s cross between the clock `{clock}` and the network's."));
        // Eight entries cover a pointer's round trip, and so keep a burst at its full rate.
        let (data, other) = match endpoint.protocol {
            crate::design::checked::Protocol::Axi4 => (3, 2),
            crate::design::checked::Protocol::Axi4Lite => (2, 2),
            _ if endpoint.pipelined => (2, 2),
            _ => (1, 1),
        };
        let (request, answer) = if path.is_write { (data, other) } else { (other, data) };
        Path {
            request: self.cross(name, &path.request, true, inward, request),
            answer: self.cross(&format!("{name}_answer"), &path.answer, false, !inward, answer),
            is_write: path.is_write,
        }
    }

    /// Takes a path from one data width to another, in the network's clock and under one ID.
    /// With `single`, bursts become single beats.
    pub fn convert(
        &mut self,
        path: Path,
        [from, to]: [usize; 2],
        single: bool,
        depth: usize,
    ) -> Path {
        let (name, Path { is_write, mut request, answer }) = (path.name(), path);
        let beats = if single { ", one beat each" } else { "" };
        self.body.comment(&format!("The {name}s go from {from} bits to {to}{beats}, in order."));
        let (id, address) = (request.get("id").padded(), request.get("addr"));
        let mut block =
            self.body.instance(&format!("{name}_converter"), &format!("{name}_converter"));
        block
            .set("ID", id.width())
            .set("IN_SIZE", bits_for(from / 8))
            .set("OUT_SIZE", bits_for(to / 8));
        block.set("BURSTS", u8::from(!request.get("len").is_constant()));
        block.set("SINGLE", u8::from(single)).set("DEPTH", depth).clock("", &self.network);
        request.pass_through(&mut block);
        block.input("id", &id).input("addr", &address.resized(12));
        let offset = block.output("addr", 12).slice(0, address.width());
        request.set("addr", Bits::join([&address.above(12), &offset]));
        request.set("id", Bits::default());
        request.set("lock", Bits::constant(1, 0));

        if is_write {
            let mapped = request.get("mapped");
            block.input("mapped", &if mapped.width() > 0 { mapped } else { Bits::constant(1, 1) });
        } else {
            let gaps = request.get("gaps");
            block.set("GAPS", u8::from(gaps.width() > 0)).input("gaps", &gaps.resized(from / 8));
            let moved = block.output("gaps", to / 8);
            request.set("gaps", if gaps.width() > 0 { moved } else { gaps });
        }

        let plain = Channel::single_beat(to);
        let data = [("data", to), ("strb", to / 8), ("last", 1)].into_iter().filter(|_| is_write);
        for (field, width) in [("len", 8), ("size", 3), ("burst", 2)].into_iter().chain(data) {
            if field != "last" {
                block.input(field, &request.get(field));
            }
            let value = block.output(field, width);
            let is_known = single && matches!(field, "len" | "burst" | "last");
            request.set(field, if is_known { plain.get(field) } else { value });
        }

        let mut inner = Channel { valid: block.expect("answer_valid", 1), ..Channel::default() };
        inner.ready = block.output("answer_ready", 1);
        inner.set("resp", block.expect("answer_resp", 2));
        block.drive("answer_valid", &answer.valid).input("answer_ready", &answer.ready);
        block.drive("answer_resp", &answer.get("resp"));
        block.offer("answer_id", &answer.get("id"), 1);
        if !is_write {
            inner.set("data", block.expect("answer_data", to));
            block.drive("answer_data", &answer.get("data"));
            block.offer("answer_last", &answer.get("last"), 1);
        }
        block.finish();
        Path { is_write, request, answer: inner }
    }
}
