//! The module of one class of switches: a router, or a circuit switch with the same ports.

mod bufferless;
mod chains;
mod choosing;
mod circuit;
mod decoder;
mod input;
mod levels;
mod multicast;
mod one_bus;
mod open_queues;
mod output;
mod shared;
mod swaps;
mod table;
mod tile;

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

pub use circuit::circuit_switch;
pub use input::entry_name;
pub use table::connect_table;

use super::builder::Builder;
use super::graph::{Interface, Signal, Table};
use super::library::Library;
use crate::design::checked::{OnConflict, Options};
use crate::hardware::plan::{Field, FieldSet, Fixed, OutputLane, Plan, Port, RouterClass};
use crate::network::route::{RandomBits, width_of};

const MEMBERS_NAMED: usize = 8;
pub const SEED_BITS: usize = RandomBits::WORD_BITS as usize;

pub fn router(library: &Library, plan: &Plan, class: &RouterClass) -> Rc<Interface> {
    match plan.network.on_conflict() {
        OnConflict::Wait => {}
        OnConflict::Retry | OnConflict::Lose => {
            return bufferless::drop_switch(library, plan, class);
        }
        OnConflict::Deflect => return bufferless::deflection_router(library, plan, class),
    }
    let mut router = Router::new(library, plan, class);
    router.random_word();
    router.table();
    router.declare_route_tables();
    class.inputs.iter().for_each(|port| router.input(port));
    router.pool();
    if plan.has_one_arbiter(class) {
        router.one_bus();
        return router.finish(&class.name, "A bus", "");
    }
    router.buses();
    router.swaps();
    for port in &class.outputs {
        if class.chooses() { router.chosen_output(port) } else { router.output(port) }
    }
    router.finish(&class.name, "A router", "")
}

/// The port by which a class is told one of its constants.
pub fn constant_port(class: &RouterClass, index: usize) -> (String, usize) {
    (format!("{}_i", class.constants[index]), width_of(class.bounds.place[index]))
}

struct Router<'a> {
    plan: &'a Plan<'a>,
    class: &'a RouterClass,
    options: &'a Options,
    module: Builder<'a>,
    constants: Vec<Signal>,
    /// For each input lane, with a bit for each target: its request now, and in the next cycle.
    requests: Vec<[Signal; 2]>,
    /// For each output lane, with a bit for each source.
    grants: Vec<Signal>,
    /// For each output lane, whether it takes a flit.
    readies: Vec<Signal>,
    /// A cache of each input lane's head flit, which a large crossbar reads once for each output.
    heads: HashMap<(usize, FieldSet), Signal>,
    /// For each input lane that has a queue for each target, the flits at their heads.
    output_queues: Vec<Vec<Signal>>,
    /// For each input lane, whether outputs read its queue's registers.
    is_open: Vec<bool>,
    /// How many of the first input lanes are in pairs that swap their legs.
    paired: usize,
    /// The input lanes, if their queues are in a pool.
    pooled: Vec<input::Pooled>,
    tables: HashMap<String, Rc<Table>>,
    is_circuit: bool,
}

/// The net `<owner>_<signal>`.
fn net(owner: &str, signal: &str, width: usize) -> Signal {
    Signal::net(format!("{owner}_{signal}"), width)
}

/// One lane's bit of a port's handshake.
fn handshake(port: &Port, lane: usize, signal: &str) -> Signal {
    net(&port.name, signal, port.lanes.len()).bit(lane - port.lanes.start)
}

/// One bit of each of these lanes, as a vector.
fn each(lanes: &[OutputLane], signal: &str) -> Signal {
    Signal::pack(lanes.iter().map(|lane| net(&lane.name, signal, 1)))
}

impl<'a> Router<'a> {
    fn new(library: &'a Library, plan: &'a Plan, class: &'a RouterClass) -> Self {
        let mut module = Builder::clocked(library);
        module.input("seed", if class.needs_prng() { SEED_BITS } else { 0 });
        let constants = (0..class.constants.len()).map(|index| constant_port(class, index));
        let constants = constants.map(|(name, width)| module.port(name, width, true)).collect();
        let inputs = class.inputs.iter().map(|port| (port, true));
        for (port, is_input) in inputs.chain(class.outputs.iter().map(|port| (port, false))) {
            let backpressure = if is_input && port.has_credits { "credit" } else { "ready" };
            for (signal, width, comes_in) in [
                ("valid", port.lanes.len(), is_input),
                (backpressure, port.lanes.len(), !is_input),
                ("flit", plan.flit_width(port.fields), is_input),
            ] {
                let side = if comes_in { "i" } else { "o" };
                module.port(format!("{}_{signal}_{side}", port.name), width, comes_in);
            }
        }
        let requests = class.input_lanes.iter().map(|lane| {
            ["request", "next_request"].map(|signal| net(&lane.name, signal, lane.targets.len()))
        });
        let outputs = class.output_lanes.iter();
        let grants =
            outputs.clone().map(|it| net(&it.name, "grant", it.sources.len())).collect_vec();
        let readies = outputs.map(|lane| net(&lane.name, "ready", 1)).collect_vec();
        let (is_open, paired) = open_queues::choose(plan, class);
        module.comment("");
        module.declare(grants.iter().chain(&readies));
        Self {
            plan,
            class,
            options: &plan.network.design.options,
            module,
            constants,
            requests: requests.collect(),
            grants,
            readies,
            heads: HashMap::new(),
            output_queues: vec![Vec::new(); class.input_lanes.len()],
            is_open,
            paired,
            pooled: Vec::new(),
            tables: HashMap::new(),
            is_circuit: false,
        }
    }

    fn finish(self, name: &str, noun: &str, details: &str) -> Rc<Interface> {
        let (members, network) = (&self.class.members, self.plan.network);
        let names = members.iter().map(|&it| format!("`{}`", network.netlist().switches[it].name));
        let names = names.take(MEMBERS_NAMED).join(", ");
        let more = if members.len() > MEMBERS_NAMED { ", ..." } else { "" };
        let turns = match network.tables {
            Some(_) => "every turn that a table may ask for",
            None if self.plan.tile.is_some() => "every turn that some route takes at any node",
            None => "only the turns that some route takes",
        };
        let about = format!("{noun}, with {turns}. Used for {names}{more}.{details}");
        let library = self.module.library;
        library.add(self.module.finish(format!("{}_{name}", network.name()), about))
    }

    /// The nets of a flit's parts, from its high end.
    fn parts(&self, prefix: &str, fields: FieldSet) -> Vec<Signal> {
        let header = fields.iter().map(|field| &self.plan.header.fields[field]);
        let header = header.map(|field| (field.name.as_str(), field.width));
        let data = ("data", fields.data_width());
        let parts = [("last", 1)].into_iter().chain(header).chain([data]);
        parts.map(|(name, width)| net(prefix, name, width)).collect()
    }

    /// Names the parts of the flit that comes in at a port.
    fn unpack(&mut self, port: &Port) {
        let parts = Signal::concat(self.parts(&port.name, port.fields));
        self.module.comment("");
        self.module.assign(&parts, net(&port.name, "flit_i", parts.width()));
    }

    /// A flit of `fields` from an input lane. `stored` gives each part that the lane stores, by its
    /// name and width, from the high end.
    fn flit_of(
        &self,
        source: usize,
        fields: FieldSet,
        mut stored: impl FnMut(&str, usize) -> Signal,
    ) -> Signal {
        let (source, mut parts) = (&self.class.input_lanes[source], vec![stored("last", 1)]);
        for field in fields.iter() {
            let Field { name, width, .. } = &self.plan.header.fields[field];
            parts.push(match source.fixed.get(&field) {
                Some(&value) => self.fixed(value, *width),
                None if source.stored.contains(field) => stored(name, *width),
                // A bus has room for fields that none of this lane's targets needs.
                None => Signal::zeros(*width),
            });
        }
        parts.push(stored("data", fields.data_width()));
        Signal::concat(parts)
    }

    fn fixed(&self, value: Fixed, width: usize) -> Signal {
        match value {
            Fixed::Literal(value) => Signal::constant(width, value as usize),
            Fixed::Constant(index) => self.constants[index].clone(),
        }
    }

    /// The bit of an output lane's grant that is for this input lane.
    fn grant(&self, target: usize, source: usize) -> Signal {
        self.grants[target].bit(self.position(target, source))
    }

    /// Where an input lane is among an output lane's sources.
    fn position(&self, target: usize, source: usize) -> usize {
        let sources = &self.class.output_lanes[target].sources;
        // The sources are a rotated sorted list (see `RouterClass::stagger`), so search from the
        // first.
        let from_first = |lane: usize| lane.wrapping_sub(sources[0].0);
        sources.partition_point(|&(lane, _)| from_first(lane) < from_first(source))
    }

    /// Whether a target takes an input lane's flit, if it has one.
    fn taken_by(&self, target: usize, source: usize) -> Signal {
        self.grant(target, source) & &self.readies[target]
    }

    /// The requests for an output lane, now and in the next cycle.
    fn requests_for(&self, lane: &OutputLane) -> [Signal; 2] {
        [0, 1].map(|when| {
            Signal::pack(lane.sources.iter().map(|&(from, at)| self.requests[from][when].bit(at)))
        })
    }

    /// The weights of an output lane's sources. It has no bits unless arbiters are weighted.
    fn weights_for(&self, lane: &OutputLane) -> Signal {
        let weights = lane.sources.iter().filter_map(|it| self.class.input_lanes[it.0].weight);
        Signal::pack(weights.map(|weight| self.fixed(weight, self.class.weight_bits)))
    }

    fn describe_output(&mut self, lane: &OutputLane) {
        let sources = lane.sources.iter().map(|&(source, _)| &self.class.input_lanes[source].name);
        self.module.comment(format!("{} takes from {}.", lane.name, sources.format(", ")));
    }
}
