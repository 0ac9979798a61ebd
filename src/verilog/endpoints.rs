//! Where the packed stream ports meet the links.

use askama::Template;
use itertools::Itertools;

use super::syntax::{Wire, concat, literal};
use super::{Module, Style};
use crate::design::checked::Options;
use crate::fabric::Fabric;
use crate::netlist::{Digit, LinkId, Netlist};
use crate::network::Network;
use crate::plan::{Field, Plan, Role};
use crate::route::width_of;

/// Up to this many destinations, a table splits an index into digits in less logic than a divider.
const MAX_ADDRESS_TABLE: usize = 256;

/// One signal of all sources or of all destinations.
pub struct StreamPort {
    pub wire: Wire,
    pub is_input: bool,
    /// The bits of one endpoint.
    pub each: usize,
    pub meaning: &'static str,
}

impl StreamPort {
    pub fn of(&self, endpoint: usize) -> String {
        self.wire.slice(endpoint * self.each, self.each)
    }
}

/// The top module's ports, besides clock and reset.
pub struct StreamPorts(pub Vec<StreamPort>);

impl StreamPorts {
    pub fn new(network: &Network) -> Self {
        let (inputs, outputs, data) =
            (network.inputs(), network.outputs(), network.design.data_width);
        let port = |name: &str, is_input, endpoints: usize, each, meaning| StreamPort {
            wire: Wire::new(name, endpoints * each),
            is_input,
            each,
            meaning,
        };
        let Options { keep_width, user_width, broadcast, .. } = network.design.options;
        let ports = [
            port("s_axis_tvalid", true, inputs, 1, "the source offers a beat"),
            port("s_axis_tready", false, inputs, 1, "the network takes it"),
            port("s_axis_tlast", true, inputs, 1, "it is its packet's last"),
            port("s_axis_tdata", true, inputs, data, "its payload"),
            port(
                "s_axis_tdest",
                true,
                inputs,
                index_width(outputs),
                match network.netlist().exits_anywhere {
                    true => "ignored: a packet takes whichever output is idle",
                    false => "the destination, held for the whole packet",
                },
            ),
            port("s_axis_tkeep", true, inputs, keep_width, "which of its bytes count"),
            port("s_axis_tuser", true, inputs, user_width, "bits that travel with it"),
            port(
                "s_axis_tbroadcast",
                true,
                inputs,
                broadcast.into(),
                "the packet is for all; held like tdest",
            ),
            port("m_axis_tvalid", false, outputs, 1, "the network offers a beat"),
            port("m_axis_tready", true, outputs, 1, "the destination takes it"),
            port("m_axis_tlast", false, outputs, 1, "it is its packet's last"),
            port("m_axis_tdata", false, outputs, data, "its payload"),
            port("m_axis_tid", false, outputs, index_width(inputs), "the source"),
            port("m_axis_tkeep", false, outputs, keep_width, "which of its bytes count"),
            port("m_axis_tuser", false, outputs, user_width, "bits that travel with it"),
            port("route_error", false, inputs, 1, "high for one cycle after each refused packet"),
            port(
                "circuit_settings",
                false,
                network.netlist().switches.len(),
                network.short_packet().is_some().into(),
                "a bit for each switch, not endpoint: its circuit element is crossed",
            ),
        ];
        let mut ports = ports.into_iter().filter(|port| port.each > 0).collect_vec();
        if network.is_central() {
            let addressing = ["s_axis_tdest", "m_axis_tid", "route_error"];
            ports.retain(|port| !addressing.contains(&port.wire.name.as_str()));
            ports.extend([
                port("cfg_settings", true, 1, Fabric::new(network).width, "for the whole network"),
                port("cfg_load", true, 1, 1, "the settings are stored at this clock edge"),
            ]);
        }
        Self(ports)
    }

    pub fn get(&self, name: &str) -> &StreamPort {
        self.0.iter().find(|port| port.wire.name == name).expect("the name of a stream port")
    }
}

fn index_width(endpoints: usize) -> usize {
    width_of(endpoints as u32 - 1)
}

/// Whether some value of a source's tdest is not permitted.
pub fn refuses_some(network: &Network, source: usize) -> bool {
    let permitted = network.verified.flows.destinations(source).iter().map(|range| range.len());
    !network.netlist().exits_anywhere
        && permitted.sum::<usize>() < 1 << index_width(network.outputs())
}

/// The hardware between one source and its link.
pub struct Source {
    pub name: String,
    pub valid: String,
    pub last: String,
    /// This source's part of `s_axis_tdest`, and the wire that takes it.
    pub tdest: (String, Wire),
    /// Whether it has a limiter, which ends a packet that is too long.
    pub is_limited: bool,
    /// Whether to accept a packet, unless all are accepted.
    pub permitted: Option<String>,
    /// The outputs of the address decoder, each after its port's name. Empty if it needs none.
    pub digits: Vec<(String, Wire)>,
    /// `None` if it may send to nobody.
    pub flit: Option<String>,
    pub unused: Vec<String>,
    /// Whether its link is ready only while it holds a circuit.
    sets_up_circuits: bool,
}

impl Source {
    /// Whether its ingress takes a refused packet itself, since its link never would.
    pub fn drains(&self) -> bool {
        self.sets_up_circuits && self.permitted.is_some()
    }

    /// Its bit of `s_axis_tready`.
    pub fn ready(&self) -> String {
        match self.flit {
            _ if self.drains() => format!("{}_takes", self.name),
            Some(_) => format!("{}_ready", self.name),
            None => literal(1, 1),
        }
    }

    pub fn new(plan: &Plan, ports: &StreamPorts, index: usize) -> Self {
        let (network, options) = (plan.network, &plan.network.design.options);
        let name = format!("source{index}");
        let port = |signal: &str| ports.get(&format!("s_axis_t{signal}")).of(index);
        let dest = Wire::new(format!("{name}_dest"), index_width(network.outputs()));
        let link = used(network, network.netlist().ingress[index]);
        let broadcast = options.broadcast.then(|| port("broadcast"));
        let payload = sideband_fields(plan).map(|field| port(&field.name)).chain([port("data")]);
        let mut source = Self {
            valid: port("valid"),
            last: port("last"),
            is_limited: options.max_packet_length.is_some() && link.is_some(),
            permitted: refuses_some(network, index).then(|| permitted(network, index, &dest)),
            tdest: (port("dest"), dest),
            digits: Vec::new(),
            flit: None,
            unused: Vec::new(),
            sets_up_circuits: network.is_circuit_switched(),
            name,
        };
        let Some(link) = link else {
            let own = [source.tdest.1.name.clone(), format!("{}_valid", source.name)];
            source.unused = payload.chain(broadcast).chain(own).collect();
            return source;
        };

        let mut parts =
            vec![if source.is_limited { format!("{}_last", source.name) } else { port("last") }];
        parts.extend(source.dest_parts(plan, link, index));
        if let Some(broadcast) = broadcast {
            source.permitted = source.permitted.map(|test| format!("{broadcast} || {test}"));
            let is_carried = plan
                .header
                .with_role(Role::Broadcast)
                .any(|field| plan.header.carried(link).contains(field));
            if is_carried { &mut parts } else { &mut source.unused }.push(broadcast);
        }
        if source.is_limited {
            let test = source.permitted.iter().map(|test| format!(" && ({test})")).join("");
            source.permitted = Some(format!("!{}_excess{test}", source.name));
        }
        let mut payload = payload.collect_vec();
        if network.short_packet().is_some() {
            payload.insert(payload.len() - 1, literal(1, 0));
        }
        source.flit = Some(concat(parts.into_iter().chain(payload)));
        source
    }

    /// The digits of the destination that its link carries.
    fn dest_parts(&mut self, plan: &Plan, link: LinkId, index: usize) -> Vec<String> {
        let (dest, is_decoded) = (&self.tdest.1, needs_decoder(plan, link));
        let (mut parts, mut bits_read) = (Vec::new(), 0);
        for (position, field, digit) in dest_fields(plan) {
            let decoded = Wire::new(format!("{}_{}", self.name, field.name), field.width);
            match (plan.header.carried(link).contains(position), is_decoded) {
                (true, true) => parts.push(decoded.name.clone()),
                (true, false) => {
                    let bits = dest.slice(digit.stride.ilog2() as usize, field.width);
                    parts.push(match digit.of(plan.network.netlist().address.tag(index, 0)) {
                        0 => bits,
                        own => format!("{bits} ^ {}", literal(field.width, own)),
                    });
                    bits_read += field.width;
                }
                (false, true) => self.unused.push(decoded.name.clone()),
                (false, false) => {}
            }
            self.digits.extend(is_decoded.then(|| (format!("{}_o", field.name), decoded)));
        }
        if self.permitted.is_none() && !is_decoded && bits_read < dest.width {
            self.unused.push(dest.name.clone());
        }
        parts
    }
}

fn permitted(network: &Network, source: usize, dest: &Wire) -> String {
    let ranges = network.verified.flows.destinations(source);
    let compare =
        |op: &str, value: usize| format!("{} {op} {}", dest.name, literal(dest.width, value));
    // Ranges with a single index between them read better as one, less that index.
    let spans = ranges.chunk_by(|before, after| after.start == before.end + 1).map(|span| {
        let (start, end) = (span[0].start, span[span.len() - 1].end);
        if end == start + 1 {
            return compare("==", start);
        }
        let low = (start > 0).then(|| {
            compare(if start == 1 { "!=" } else { ">=" }, start - usize::from(start == 1))
        });
        let high = match (1 << dest.width) - end {
            0 => None,
            1 => Some(compare("!=", end)),
            _ => Some(compare("<", end)),
        };
        let holes = span[1..].iter().map(|range| compare("!=", range.start - 1));
        low.into_iter().chain(holes).chain(high).join(" && ")
    });
    if ranges.is_empty() { "1'b0".into() } else { spans.format(" || ").to_string() }
}

/// The hardware between one destination and its link.
pub struct Sink {
    pub name: String,
    pub ready: String,
    /// What its flit holds, from the high end. Empty if nobody sends to it.
    pub parts: Vec<Wire>,
    pub valid: String,
    pub last: String,
    pub data: String,
    pub id: String,
    /// Each sideband port, and this sink's part of it.
    pub sideband: Vec<(String, String)>,
}

impl Sink {
    pub fn new(plan: &Plan, ports: &StreamPorts, index: usize) -> Self {
        let (network, header) = (plan.network, &plan.header);
        let (name, ready) = (format!("sink{index}"), ports.get("m_axis_tready").of(index));
        let zero = |port: &str| literal(ports.get(port).each, 0);
        let sideband = |value: &dyn Fn(&Field) -> String| {
            sideband_fields(plan)
                .map(|field| (format!("m_axis_t{}", field.name), value(field)))
                .collect()
        };
        let Some(link) = used(network, network.netlist().egress[index]) else {
            let [valid, last, data, id] =
                ["m_axis_tvalid", "m_axis_tlast", "m_axis_tdata", "m_axis_tid"].map(zero);
            return Self {
                name,
                ready,
                parts: Vec::new(),
                valid,
                last,
                data,
                id,
                sideband: sideband(&|field| literal(field.width, 0)),
            };
        };
        let [valid, last, data] =
            ["valid", "last", "data"].map(|signal| format!("{name}_{signal}"));
        let mut parts = vec![Wire::new(&last, 1)];
        let mut id = Vec::new();
        for position in header.source_fields() {
            let field = &header.fields[position];
            let wire = Wire::new(format!("{name}_{}", field.name), field.width);
            match header.constant(&network.verified, link, position) {
                Some(value) => id.push(literal(field.width, value)),
                None => {
                    id.push(wire.name.clone());
                    parts.push(wire);
                }
            }
        }
        let wire = |field: &Field| Wire::new(format!("{name}_{}", field.name), field.width);
        parts.extend(sideband_fields(plan).map(wire));
        let sideband = sideband(&|field| wire(field).name);
        parts.extend(header.with_role(Role::Setup).map(|field| wire(&header.fields[field])));
        parts.push(Wire::new(&data, network.design.data_width));
        let id = if id.is_empty() { zero("m_axis_tid") } else { concat(id) };
        Self { name, ready, parts, valid, last, data, id, sideband }
    }
}

fn used(network: &Network, link: Option<LinkId>) -> Option<LinkId> {
    link.filter(|&link| network.verified.usage.is_used(link))
}

fn sideband_fields<'a>(plan: &'a Plan) -> impl Iterator<Item = &'a Field> {
    plan.header.with_role(Role::Sideband).map(|field| &plan.header.fields[field])
}

/// Each field that holds a digit of the destination, with its position in the header.
fn dest_fields<'a>(plan: &'a Plan) -> impl Iterator<Item = (usize, &'a Field, &'a Digit)> {
    let digits = &plan.network.netlist().address.digits;
    plan.header.fields.iter().enumerate().filter_map(|(position, field)| match field.role {
        Role::Dest { digit } => Some((position, field, &digits[digit])),
        _ => None,
    })
}

fn is_highest(netlist: &Netlist, digit: &Digit) -> bool {
    digit.stride * (digit.max as usize + 1) >= netlist.outputs()
}

/// Whether a source's link carries a digit that is no slice of tdest.
fn needs_decoder(plan: &Plan, link: LinkId) -> bool {
    dest_fields(plan).any(|(position, _, digit)| {
        let ends_on_a_bit =
            (digit.max + 1).is_power_of_two() || is_highest(plan.network.netlist(), digit);
        plan.header.carried(link).contains(position)
            && !(digit.stride.is_power_of_two() && ends_on_a_bit)
    })
}

#[derive(Template)]
#[template(path = "address.v")]
struct AddressDecoder<'a> {
    style: &'a Style,
    index: Wire,
    digits: Vec<Wire>,
    /// Each index and its digits. Empty if there are too many.
    rows: Vec<(String, String)>,
    /// Otherwise each digit as wide as the index, and the arithmetic that gives it.
    quotients: Vec<(Wire, String)>,
}

pub fn address_decoder(plan: &Plan, style: &Style) -> Option<Module> {
    let netlist = plan.network.netlist();
    netlist.ingress.iter().flatten().find(|&&link| needs_decoder(plan, link))?;
    let width = index_width(netlist.outputs());
    let row = |index: usize| {
        let digits =
            dest_fields(plan).map(|(_, field, digit)| literal(field.width, digit.of(index)));
        (literal(width, index), concat(digits))
    };
    let quotient = |(_, field, digit): (usize, &Field, &Digit)| {
        let divide = (digit.stride > 1).then(|| format!(" / {}", literal(width, digit.stride)));
        let reduce =
            (!is_highest(netlist, digit)).then(|| format!(" % {}", literal(width, digit.max + 1)));
        (
            Wire::new(&field.name, width),
            format!("index_i{}", divide.into_iter().chain(reduce).join("")),
        )
    };
    let (rows, quotients) = match netlist.outputs() {
        count @ ..=MAX_ADDRESS_TABLE => ((0..count).map(row).collect(), Vec::new()),
        _ => (Vec::new(), dest_fields(plan).map(quotient).collect()),
    };
    let digits =
        dest_fields(plan).map(|(_, field, _)| Wire::new(format!("{}_o", field.name), field.width));
    let index = Wire::new("index_i", width);
    Some(style.module(
        "address",
        &AddressDecoder { style, index, digits: digits.collect(), rows, quotients },
    ))
}
