//! The self-checking testbench: fixed modules from `sim/`, a top module, and tables as text.

mod central;
mod commands;
mod hops;
mod lanes;
mod patience;
mod tables;
mod verdict;

use askama::Template;

pub use commands::{ICARUS, OFFER_FILE, OPTIMISATION, VERILATOR_START, plusargs, verilator};
pub use patience::Patience;
pub use verdict::{Failure, Verdict};

use crate::design::checked::Options;
use crate::hardware::syntax::concat;
use crate::hardware::{Style, Verilog, Wire};
use crate::network::Network;
use crate::plan::Plan;
use crate::route::width_of;
use crate::traffic::{Lengths, Pattern};
use lanes::Lanes;
use tables::Routes;

/// What the names in `sim/` begin with. It is replaced by the top module's name.
const PLACEHOLDER: &str = "flitwright_tb";

const FIXED_MODULES: [(&str, &str); 8] = [
    ("control", include_str!("../../sim/control.v")),
    ("options", include_str!("../../sim/options.v")),
    ("packets", include_str!("../../sim/packets.v")),
    ("paths", include_str!("../../sim/paths.v")),
    ("sinks", include_str!("../../sim/sinks.v")),
    ("sources", include_str!("../../sim/sources.v")),
    ("tables", include_str!("../../sim/tables.v")),
    ("traffic", include_str!("../../sim/traffic.v")),
];

/// The rows that a replay or a matrix may have, unless the build defines another number.
const REPLAY_ROWS: usize = 65_536;

pub struct Testbench {
    pub modules: Vec<Verilog>,
    /// The name and the text of each file that it reads when it runs.
    pub tables: Vec<(String, String)>,
    pub makefile: String,
    /// It knows the path of every n-th permitted pair.
    pub route_stride: usize,
}

#[derive(Template)]
#[template(path = "testbench.v")]
struct TopModule<'a> {
    network: &'a Network,
    options: &'a Options,
    /// What a beat carries: the sideband, if any, and the data.
    parts: Vec<Wire>,
    top: &'a str,
    dest_bits: usize,
    id_bits: usize,
    slots: usize,
    ranges: usize,
    cycles: u32,
    settle: usize,
    watchdog: usize,
    lanes: &'a Lanes,
    routes: &'a Routes,
}

#[derive(Template)]
#[template(path = "testbench.mk")]
struct Makefile<'a> {
    network: &'a Network,
    top: &'a str,
    cycles: u32,
    lengths: Lengths,
    can_broadcast: bool,
}

impl TopModule<'_> {
    fn width(&self) -> usize {
        self.parts.iter().map(|part| part.width).sum()
    }
}

/// Endpoint k's parts, side by side.
fn joined(parts: &[Wire], side: &str) -> String {
    concat(parts.iter().map(|Wire { name, width }| format!("{side}_{name}[k*{width} +: {width}]")))
}

impl Testbench {
    pub fn new(plan: &Plan) -> Self {
        let network = plan.network;
        if network.is_central() {
            return Self::central(network, Pattern::Uniform, 0, 1).expect("it fits any fabric");
        }
        let (top, cycles) = (&top_name(network), default_cycles(network));
        let lanes = Lanes::new(plan);
        let routes = match network.netlist().has_choice() {
            true => Routes::of_hops(&network.verified, &lanes),
            false => Routes::new(&network.verified),
        };
        let options = &network.design.options;
        let Patience { settle, watchdog } = Patience::new(network, routes.longest);
        let parts = [
            ("keep", options.keep_width),
            ("user", options.user_width),
            ("data", network.design.data_width),
        ];
        let flows = &network.verified.flows;
        let top_module = TopModule {
            network,
            options,
            parts: parts
                .iter()
                .filter(|part| part.1 > 0)
                .map(|&(name, width)| Wire::new(name, width))
                .collect(),
            top,
            dest_bits: width_of(network.outputs() as u32 - 1),
            id_bits: width_of(network.inputs() as u32 - 1),
            slots: capacity(network) + 256,
            ranges: (0..network.inputs()).map(|source| flows.destinations(source).len()).sum(),
            cycles,
            settle,
            watchdog,
            lanes: &lanes,
            routes: &routes,
        };

        let style = Style::new(&network.design);
        let fixed = FIXED_MODULES.map(|(name, text)| {
            style.file(format!("{top}_{name}"), &text.trim_end().replace(PLACEHOLDER, top))
        });
        let tables = [
            ("flows", tables::flows(network)),
            ("lanes", lanes.table()),
            ("patterns", tables::patterns(network.netlist())),
            ("routes", routes.table()),
        ];
        Self {
            modules: fixed.into_iter().chain([style.file(top.clone(), &top_module)]).collect(),
            tables: tables.map(|(name, text)| (format!("{top}_{name}.txt"), text)).into(),
            makefile: format!(
                "{}\n",
                Makefile {
                    network,
                    top,
                    cycles,
                    lengths: default_lengths(network),
                    can_broadcast: options.broadcast
                }
            ),
            route_stride: routes.stride,
        }
    }
}

/// The testbench's top module.
pub fn top_name(network: &Network) -> String {
    format!("{}_tb", network.name())
}

/// Fewer for a larger network, so that a first run ends soon.
pub fn default_cycles(network: &Network) -> u32 {
    let hundreds = 1500 / network.verified.usage.all_lanes().count();
    100 * hundreds.clamp(1, 20) as u32
}

/// Short packets, and none that the network would cut. A Gemini gets as many long ones.
pub fn default_lengths(network: &Network) -> Lengths {
    let usual = network.short_packet().map_or(4, |short| 2 * short);
    let max = network.design.options.max_packet_length.unwrap_or(usual).min(usual);
    Lengths { min: 1, max: max as u32 }
}

/// No more packets than this fit in the network and at its ports. A broadcast counts once for
/// each destination.
fn capacity(network: &Network) -> usize {
    let (usage, options) = (&network.verified.usage, &network.design.options);
    let depth = options.queuing.capacity(network.design.buffer_depth);
    let queues = |lane| if options.queuing.is_per_output() { usage.turns(lane).len() } else { 1 };
    let lanes =
        usage.all_lanes().map(|lane| queues(lane) * depth + 2 * network.link(lane.link).stages + 2);
    let splitters = network.short_packet().map_or(0, |short| network.inputs() * (short + 1));
    splitters + lanes.sum::<usize>() * if options.broadcast { network.outputs() } else { 1 }
}
