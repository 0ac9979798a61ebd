//! The module of one class of routers: input units, output units, and what they share.

mod choosing;
pub mod circuit;
mod input;
mod output;
mod shared;

use std::fmt::{self, Display};

use askama::Template;
use itertools::Itertools;

pub use input::entry_name;

use super::expr::{Printer, Table, constant_port, dice};
use super::syntax::{Wire, literal};
use super::{Module, Style};
use crate::design::checked::Options;
use crate::plan::{FieldSet, Fixed, InputLane, OutputLane, Plan, Port, RouterClass};

const MEMBERS_NAMED: usize = 8;

#[derive(Template)]
#[template(path = "router/module.v")]
struct RouterModule<'a> {
    style: &'a Style,
    name: &'a str,
    members: String,
    ports: Vec<String>,
    tables: Vec<Table>,
    dice: Option<Wire>,
    /// Wires that are read before the unit that drives them.
    early: Vec<Wire>,
    plan: &'a Plan<'a>,
    class: &'a RouterClass,
    pool: Option<shared::Pool<'a>>,
    buses: Option<shared::Buses<'a>>,
    unused: Vec<String>,
}

/// The units are made again as they are printed: a large switch's would not fit in memory together.
impl RouterModule<'_> {
    fn inputs(&self) -> impl Iterator<Item = input::Input<'_>> {
        let mut writer = Writer::new(self.plan, self.class, self.style);
        self.class.inputs.iter().map(move |port| writer.input(port))
    }

    fn outputs(&self) -> impl Iterator<Item = Box<dyn Display + '_>> {
        let mut writer = Writer::new(self.plan, self.class, self.style);
        self.class.outputs.iter().map(move |port| writer.any_output(port))
    }
}

/// Prints as the parameters of a block that handles flits.
struct Layout {
    width: usize,
    header: usize,
}

impl Display for Layout {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, ".WIDTH({}), .HEADER({})", self.width, self.header)
    }
}

pub fn emit(plan: &Plan, class: &RouterClass, style: &Style) -> Module {
    let mut writer = Writer::new(plan, class, style);
    // A first pass finds what is declared above the units.
    let parts = class.inputs.iter().flat_map(|port| writer.input(port).parts).collect_vec();
    let (pool, buses) = (writer.pool(), writer.buses());
    class.outputs.iter().for_each(|port| drop(writer.any_output(port)));
    let dice = class.throws_dice().then(dice);
    writer.unused.extend(dice.iter().map(|word| word.name.clone()));
    let module = RouterModule {
        style,
        name: &class.name,
        members: writer.members(),
        ports: writer.ports(),
        unused: writer.unread(parts.iter()),
        tables: writer.printer.tables.into_values().collect(),
        dice,
        early: writer.early,
        plan,
        class,
        pool,
        buses,
    };
    style.module(&class.name, &module)
}

fn link_ports(plan: &Plan, port: &Port, is_input: bool) -> [String; 3] {
    let declare = |signal: &str, width: usize, comes_in: bool| match comes_in {
        true => format!("input  wire {}", Wire::new(format!("{}_{signal}_i", port.name), width)),
        false => format!("output wire {}", Wire::new(format!("{}_{signal}_o", port.name), width)),
    };
    let answer = if is_input && plan.returns_credits(port) { "credit" } else { "ready" };
    [
        declare("valid", port.lanes.len(), is_input),
        declare(answer, port.lanes.len(), !is_input),
        declare("flit", plan.flit_width(port.fields), is_input),
    ]
}

struct Writer<'a> {
    plan: &'a Plan<'a>,
    class: &'a RouterClass,
    style: &'a Style,
    options: &'a Options,
    printer: Printer<'a>,
    early: Vec<Wire>,
    /// Outputs of blocks that this router has no use for.
    unused: Vec<String>,
}

impl<'a> Writer<'a> {
    fn new(plan: &'a Plan, class: &'a RouterClass, style: &'a Style) -> Self {
        let (options, printer) =
            (&plan.network.design.options, Printer::new(class, &plan.header, &style.prefix));
        Self { plan, class, style, options, printer, early: Vec::new(), unused: Vec::new() }
    }

    fn any_output(&mut self, port: &'a Port) -> Box<dyn Display + 'a> {
        match self.class.chooses() {
            true => Box::new(self.chosen_output(port)),
            false => Box::new(self.output(port)),
        }
    }

    /// The first few switches of the class.
    fn members(&self) -> String {
        let (members, switches) = (&self.class.members, &self.plan.network.netlist().switches);
        let names = members.iter().map(|&switch| format!("`{}`", switches[switch].name));
        let more = if members.len() > MEMBERS_NAMED { ", ..." } else { "" };
        names.take(MEMBERS_NAMED).join(", ") + more
    }

    fn constants(&self) -> impl Iterator<Item = Wire> {
        (0..self.class.constants.len()).map(|index| constant_port(self.class, index))
    }

    /// The module's ports, besides clock and reset.
    fn ports(&self) -> Vec<String> {
        let Self { plan, class, .. } = self;
        let mut ports = self.constants().map(|wire| format!("input  wire {wire}")).collect_vec();
        ports.extend(class.inputs.iter().flat_map(|port| link_ports(plan, port, true)));
        ports.extend(class.outputs.iter().flat_map(|port| link_ports(plan, port, false)));
        ports
    }

    /// What nothing reads, among the `parts` of incoming flits, the constants and blocks' outputs.
    fn unread<'p>(&self, parts: impl Iterator<Item = &'p Wire>) -> Vec<String> {
        let declared = parts.cloned().chain(self.constants()).map(|wire| wire.name);
        let unread = declared.filter(|name| !self.printer.read.contains(name));
        unread.chain(self.unused.iter().cloned()).collect()
    }

    /// The parts of a flit, from its high end.
    fn parts(&self, prefix: &str, fields: FieldSet) -> Vec<Wire> {
        let fields = fields.iter().map(|field| &self.plan.header.fields[field]);
        let header = fields.map(|field| (field.name.as_str(), field.width));
        let parts = [("last", 1)]
            .into_iter()
            .chain(header)
            .chain([("data", self.plan.network.design.data_width)]);
        parts.map(|(name, width)| Wire::new(format!("{prefix}_{name}"), width)).collect()
    }

    fn layout(&self, fields: FieldSet) -> Layout {
        Layout { width: self.plan.flit_width(fields), header: self.plan.steering_width(fields) }
    }

    fn fixed(&mut self, value: Fixed, width: usize) -> String {
        match value {
            Fixed::Literal(value) => literal(width, value),
            Fixed::Constant(index) => self.printer.constant(index).name,
        }
    }

    /// The bit of an output lane's grant that is for this input lane.
    fn grant(&self, target: usize, source: usize) -> String {
        let target = &self.class.output_lanes[target];
        // The sources are in order, but for a rotation.
        let from_first = |lane: usize| lane.wrapping_sub(target.sources[0].0);
        let position =
            target.sources.partition_point(|&(lane, _)| from_first(lane) < from_first(source));
        for_each_source(target, "grant").bit(position)
    }
}

/// A wire of an output lane, with a bit for each of its sources.
fn for_each_source(lane: &OutputLane, signal: &str) -> Wire {
    Wire::new(format!("{}_{signal}", lane.name), lane.sources.len())
}

/// A wire of an input lane, with a bit for each of its targets.
fn for_each_target(lane: &InputLane, signal: &str) -> Wire {
    Wire::new(format!("{}_{signal}", lane.name), lane.targets.len())
}

/// One lane's bit of a port's handshake.
fn handshake(port: &Port, lane: usize, signal: &str) -> String {
    Wire::new(format!("{}_{signal}", port.name), port.lanes.len()).bit(lane - port.lanes.start)
}
