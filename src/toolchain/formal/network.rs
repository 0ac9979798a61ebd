//! The end-to-end proof: each link's contract, as `sim/formal/network.v` describes it.
//!
//! The contracts come from the routes. A wrong one can only make the proof fail, since each is
//! claimed of the router that sends as well as assumed by the one that receives.

use askama::Template;
use itertools::Itertools;

use super::checker::{CUT, PRELUDE};
use super::switches::{self, End, Switch};
use super::{DELIVERY, NETWORK, Task};
use crate::design::checked::OnConflict;
use crate::hardware::plan::{Field, Plan, Role};
use crate::hardware::plane::{StreamPorts, link_names};
use crate::hardware::syntax::concat;
use crate::hardware::{Signal, Wire};
use crate::network::Network;
use crate::network::netlist::{Lane, LinkId};

/// The most endpoints on a side for which the proof is tried unasked, and at all.
const USUAL_ENDPOINTS: usize = 4;
const MOST_ENDPOINTS: usize = 32;
/// The low bits of the payload, which hold a beat's mark.
pub const MARK_BITS: usize = 2;

#[derive(Template)]
#[template(path = "formal/network.v")]
struct Harness<'a> {
    top: &'a str,
    reset: String,
    is_delivery: bool,
    picks: bool,
    pairs: usize,
    longest: usize,
    has_tables: bool,
    /// The pairs from this one on are multicasts.
    first_multicast: usize,
    wires: Vec<Wire>,
    /// The top module's ports, each with the wire of its name.
    connections: Vec<String>,
    ends: Vec<End>,
    sinks: Vec<End>,
    switches: Vec<Switch>,
}

/// A source, a value of tdest, and the lanes that its packets may take, each with its label there.
struct Pair {
    source: usize,
    dest: usize,
    group: Option<usize>,
    lanes: Vec<(Lane, u32)>,
}

/// Multicasts come last. A contract speaks of one copy, so those that cross a link twice are left out.
fn pairs(network: &Network) -> Vec<Pair> {
    let (verified, netlist) = (&network.verified, network.netlist());
    let (sources, [_, outputs]) = (0..network.inputs(), netlist.class_size());
    let dests = (0..netlist.addresses()).filter(|&dest| network.group_at(dest).is_none());
    let ordinary = sources.clone().cartesian_product(dests).map(|(source, dest)| {
        let lanes = (dest < outputs)
            .then(|| verified.all_lanes(source, netlist.first_output(source) + dest));
        Pair {
            source,
            dest,
            group: None,
            lanes: lanes.into_iter().flatten().map(|it| (it, 0)).collect(),
        }
    });
    let groups = 0..network.groups.len() + usize::from(network.design.options.broadcast);
    let multicasts = sources.cartesian_product(groups).map(|(source, group)| {
        let lanes = network.trees.copies(verified, source, group);
        Pair { source, dest: network.group_dest(group), group: Some(group), lanes }
    });
    ordinary
        .chain(multicasts.filter(|pair| pair.lanes.iter().map(|it| it.0.link).all_unique()))
        .collect()
}

/// The proof, which covers the modules in `wiring`, or why there is none.
pub fn safety(plan: &Plan, wiring: &[String], is_asked: bool) -> Result<Task, String> {
    obstacle(plan, is_asked).map_or_else(|| Ok(task(plan, NETWORK, wiring.into())), Err)
}

/// The proof that beats arrive, which rests on that one, or why there is none.
pub fn delivery(plan: &Plan, is_asked: bool) -> Result<Task, String> {
    switches::obstacle(plan, is_asked)
        .map_or_else(|| Ok(task(plan, DELIVERY, Vec::new())), |why| Err(why.into()))
}

fn task(plan: &Plan, kind: &'static str, covers: Vec<String>) -> Task {
    let (network, is_delivery) = (plan.network, kind == DELIVERY);
    let ports = StreamPorts::new(network);
    let mut pairs = pairs(network);
    // A refused beat is not owed to anyone.
    pairs.retain(|pair| !(is_delivery && pair.lanes.is_empty()));
    let (reset, options) = (network.design.reset, &network.design.options);
    let wires = ports.0.iter().map(|port| port.wire.clone()).collect_vec();
    let mut harness = Harness {
        top: network.name(),
        reset: format!(".{}({}rst)", reset.port(), if reset.active_low { "!" } else { "" }),
        is_delivery,
        pairs: pairs.len(),
        picks: switches::picks(plan),
        switches: Vec::new(),
        longest: options.max_packet_length.unwrap_or(0),
        has_tables: network.tables.is_some(),
        first_multicast: pairs.partition_point(|pair| pair.group.is_none()),
        connections: wires.iter().map(|wire| wire.name.clone()).collect(),
        wires,
        ends: (0..network.inputs()).map(|index| source(plan, &ports, &pairs, index)).collect(),
        sinks: (0..network.outputs()).map(|index| sink(network, &ports, &pairs, index)).collect(),
    };
    let mut cuts = Vec::new();
    for (link, name) in link_names(plan) {
        if network.netlist().link(link).switches().is_some() {
            cuts.extend(harness.cut(plan, &pairs, link, &name));
        }
    }
    harness.switches = switches::gather(plan, harness.ends.iter().chain(&harness.sinks));
    let [picks, tables, delivery] = [harness.picks, harness.has_tables, is_delivery].map(u8::from);
    let has_cycle = u8::from(switches::picks_in_a_cycle(plan));
    let properties = [
        &*format!("`define PICKS {picks}\n`define TABLES {tables}\n`define DELIVERY {delivery}\n"),
        &format!("`define PICKS_IN_A_CYCLE {has_cycle}\n"),
        PRELUDE,
        include_str!("../../../sim/formal/network.v"),
        if is_delivery { include_str!("../../../sim/formal/delivery.v") } else { "" },
        &harness.to_string(),
    ];
    let (module, properties) = (network.name().to_owned(), properties.join("\n"));
    let is_hard = is_delivery || harness.picks;
    Task { kind, aliases: &[], is_hard, module, covers, parameters: Vec::new(), properties, cuts }
}

fn obstacle(plan: &Plan, is_asked: bool) -> Option<String> {
    let network = plan.network;
    let [inputs, outputs] = network.netlist().class_size();
    let endpoints = inputs.max(outputs);
    Some(if network.is_central() || network.has_circuits() {
        "it is not built for circuit switching".into()
    } else if !network.design.switch_clocks.is_empty() {
        "it has one clock, and some switches have their own".into()
    } else if !network.reservations().is_empty() {
        "it follows packets through routers, which guaranteed flows bypass".into()
    } else if network.on_conflict() == OnConflict::Lose {
        "it claims that no beat is lost, which `retry: false` does not promise".into()
    } else if network.netlist().deflection.is_some() || network.netlist().exits_anywhere {
        "it is not built for packets that are deflected or have no destination".into()
    } else if network.design.data_width < MARK_BITS {
        format!("it needs {MARK_BITS} bits of payload")
    } else if endpoints > MOST_ENDPOINTS {
        format!("it takes at most {MOST_ENDPOINTS} endpoints")
    } else if endpoints > USUAL_ENDPOINTS && !is_asked {
        format!("with over {USUAL_ENDPOINTS} endpoints it runs only for `--only {NETWORK}`")
    } else if switches::picks(plan) && !switches::are_small(plan) && !is_asked {
        format!("where large switches pick a packet's way it runs only for `--only {NETWORK}`")
    } else {
        return None;
    })
}

/// The table `WAYS`, from each pair's mask of channels and its header, if it comes this way.
fn ways(
    pairs: &[Pair],
    (channels, header_width): (usize, usize),
    way: impl Fn(&Pair) -> Option<(usize, usize)>,
) -> String {
    let words = pairs
        .iter()
        .map(way)
        .map(|way| way.map_or(0, |(mask, header)| (mask as u128) << header_width | header as u128));
    let bits = |word: u128| (0..channels + header_width).map(move |bit| word >> bit & 1 == 1);
    Signal::mask(words.flat_map(bits)).to_string()
}

/// The end at an endpoint's ports, whose names begin with `side`.
fn endpoint(ports: &StreamPorts, side: &str, index: usize, header: &[&str]) -> End {
    let found =
        |signal: &str| ports.find(&format!("{side}_axis_t{signal}"), index).expect("a stream port");
    let (port, endpoint) = (|signal: &str| found(signal).0, found("valid").1);
    let is_source = side == "s";
    End {
        module: if is_source { "feed" } else { "drain" },
        name: format!("{}{index}", if is_source { "source" } else { "sink" }),
        link: None,
        is_link: false,
        channels: 1,
        header_width: header.iter().map(|signal| port(signal).each).sum(),
        ways: String::new(),
        digits: 0,
        valid: port("valid").of(endpoint),
        ready: port("ready").of(endpoint),
        last: port("last").of(endpoint),
        header: concat(header.iter().map(|signal| port(signal).of(endpoint))),
        mark: port("data").wire.slice(endpoint * port("data").each, MARK_BITS),
    }
}

fn source(plan: &Plan, ports: &StreamPorts, pairs: &[Pair], index: usize) -> End {
    let header: &[_] =
        if plan.network.design.options.broadcast { &["broadcast", "dest"] } else { &["dest"] };
    let end = endpoint(ports, "s", index, header);
    let (addresses, broadcast) =
        (plan.network.netlist().addresses(), plan.network.broadcast_group());
    let way = |pair: &Pair| {
        (pair.source == index)
            .then_some((1, if pair.group == Some(broadcast) { addresses } else { pair.dest }))
    };
    let link = plan.network.netlist().ingress[index];
    End { link, ways: ways(pairs, (1, end.header_width), way), ..end }
}

fn sink(network: &Network, ports: &StreamPorts, pairs: &[Pair], index: usize) -> End {
    let end = endpoint(ports, "m", index, &["id"]);
    let (exit, [inputs, _]) = (network.netlist().egress[index], network.netlist().class_size());
    let way = |pair: &Pair| {
        pair.lanes.iter().any(|it| Some(it.0.link) == exit).then_some((1, pair.source % inputs))
    };
    End { link: exit, ways: ways(pairs, (1, end.header_width), way), ..end }
}

impl Harness<'_> {
    /// Puts a drain and a feed in place of a link's wires, and returns the names of those.
    fn cut(&mut self, plan: &Plan, pairs: &[Pair], link: LinkId, name: &str) -> [String; 3] {
        let (lanes, carried) = (plan.network.verified.usage.lanes(link), plan.header.carried(link));
        let (lanes, width) = (lanes.collect_vec(), plan.flit_width(carried));
        let fields = carried.iter().map(|field| &plan.header.fields[field]);
        let fields = fields.filter(|field| field.role != Role::Sideband).collect_vec();
        let bits: usize = fields.iter().map(|field| field.width).sum();
        let (channels, header_width) = (lanes.len(), bits.max(1));
        let ways = ways(pairs, (channels, header_width), |pair| {
            let here = pair.lanes.iter().filter(|it| it.0.link == link).collect_vec();
            let label = here.first()?.1;
            let taken = lanes.iter().positions(|&lane| here.iter().any(|it| it.0 == lane));
            let join =
                |header, field: &&Field| header << field.width | value(plan, field, pair, label);
            Some((taken.map(|channel| 1 << channel).sum(), fields.iter().fold(0, join)))
        });
        let is_digit = |field: &Field| usize::from(matches!(field.role, Role::Dest { .. }));
        let digits = fields
            .iter()
            .fold(0, |mask, it| (mask << it.width) + (is_digit(it) << it.width) - is_digit(it));

        let signals = [("valid", channels), ("ready", channels), ("flit", width)];
        let driven = signals.map(|(signal, width)| Wire::new(format!("{name}_{signal}"), width));
        let read = driven.clone().map(|wire| Wire::new(wire.name + CUT, wire.width));
        // A contract's header has at least one bit.
        let spare = Wire::new(format!("{name}_no_header"), 1);
        for (module, [valid, _, flit], [_, ready, _], no_header) in
            [("drain", &driven, &read, "1'b0"), ("feed", &read, &driven, &spare.name)]
        {
            self.ends.push(End {
                module,
                name: format!("{name}_{module}"),
                link: Some(link),
                is_link: true,
                channels,
                header_width,
                ways: ways.clone(),
                digits,
                valid: valid.name.clone(),
                ready: ready.name.clone(),
                last: flit.bit(width - 1),
                header: if bits == 0 {
                    no_header.into()
                } else {
                    flit.slice(width - 1 - bits, bits)
                },
                mark: flit.slice(0, MARK_BITS),
            });
        }
        self.connections.extend(driven.iter().chain(&read).map(|wire| wire.name.clone()));
        self.wires.extend(driven.iter().cloned().chain(read).chain((bits == 0).then_some(spare)));
        driven.map(|wire| wire.name)
    }
}

/// What a header field holds for a pair's packets.
fn value(plan: &Plan, field: &Field, pair: &Pair, label: u32) -> usize {
    let (address, [inputs, _]) =
        (&plan.network.netlist().address, plan.network.netlist().class_size());
    match field.role {
        Role::Dest { digit } => {
            address.digits[digit].of(address.tag(pair.source, pair.dest)) as usize
        }
        Role::Source { lowest_bit } => {
            (pair.source % inputs) >> lowest_bit & ((1 << field.width) - 1)
        }
        Role::Level => plan.network.levels()[pair.source] as usize,
        Role::Label => label as usize,
        Role::Sideband | Role::Setup => 0,
    }
}
