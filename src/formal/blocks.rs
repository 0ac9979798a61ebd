//! Which blocks the RTL holds, and the properties of each kind.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::Task;
use super::checker::PRELUDE;
use crate::design::checked::{Arbiter, Switching};
use crate::error::Result;
use crate::network::Network;
use crate::plan::Plan;
use crate::tools::yosys::{self, Mapped};
use crate::verilog::Style;

/// A block is proved with this many bits in each field that it only carries.
const NARROW: u64 = super::network::MARK_BITS as u64;
/// The parameters that give the widths of such fields. `WIDTH` may include a `HEADER`.
const CARRIED: &[&str] = &["WIDTH", "HEADER", "COMMAND", "BEAT", "TAG", "ID"];

struct Kind {
    /// What follows the design's name in the module's.
    name: &'static str,
    properties: &'static str,
    /// Parameters that the properties have, and this kind lacks.
    implied: &'static [(&'static str, usize)],
}

macro_rules! kinds {
    ($($name:literal: $file:literal $([$($parameter:ident = $value:literal),*])?,)*) => {
        const KINDS: &[Kind] = &[$(Kind {
            name: $name,
            properties: include_str!(concat!("../../sim/formal/", $file)),
            implied: &[$($((stringify!($parameter), $value)),*)?],
        }),*];
    };
}

kinds! {
    "queue": "queue.v",
    "packet_queue": "queue.v",
    "splitter_queue": "queue.v",
    "virtual_output_queue": "virtual_output_queue.v",
    "ledger": "ledger.v",
    "pool": "pool.v",
    "replicator": "replicator.v",
    "arbiter": "arbiter.v" [BITS = 1],
    "pair_arbiter": "arbiter.v" [N = 2, BITS = 1],
    "priority_arbiter": "arbiter.v" [BITS = 1],
    "weighted_arbiter": "arbiter.v",
    "mux": "mux.v",
    "buses": "buses.v",
    "channel_mux": "channel_mux.v",
    "stage": "buffer.v" [DEPTH = 2],
    "link_stages": "link_stages.v",
    "credit_link": "credit_link.v",
    "limiter": "limiter.v",
    "ingress": "ingress.v",
    "chooser": "chooser.v",
    "prompt_arbiter": "prompt_arbiter.v" [BITS = 1],
    "select": "select.v",
    "link_scheduler": "channel_mux.v" [WIDTH = 1],
    "one_packet": "one_packet.v",
    "adaptive_link_stages": "link_stages.v",
    "adaptive_credit_link": "credit_link.v",
    "dice": "dice.v",
    "fifo": "buffer.v",
    "hold": "buffer.v" [DEPTH = 1],
    "stream_filter": "ingress.v",
    "stream_split": "stream_split.v",
    "stream_gather": "stream_gather.v",
    "tracker": "tracker.v",
    "order": "order.v",
    "decode_error": "decode_error.v",
    "write_fork": "write_fork.v",
    "write_join": "write_join.v",
    "burst_fork": "burst_fork.v",
    "apb_phases": "apb_phases.v",
    "gray_pointer": "gray_pointer.v",
}

/// A module, with the parameters that some instance gives it, in binary.
pub struct Used {
    pub module: String,
    parameters: BTreeMap<String, String>,
}

/// Yosys elaborates the top module, so this misses nothing that is emitted.
pub fn in_use(folder: &Path, top: &str) -> Result<Vec<Used>> {
    let commands = [
        format!("read_verilog rtl/{top}.v"),
        format!("hierarchy -check -libdir rtl -top {top}"),
        "blackbox =*; write_json modules.json".into(),
    ];
    yosys::run(folder, "modules", &commands)?;
    let modules = Mapped::read(&folder.join("modules.json"), top)?.modules;
    // A module with its parameters set is called `$paramod...\name` or `$paramod\name\N=...`.
    let used = modules.into_iter().map(|(name, module)| Used {
        module: name.split('\\').nth(1).unwrap_or(&name).to_owned(),
        parameters: module.parameter_default_values,
    });
    Ok(used.sorted_by_key(|used| (used.module.clone(), used.parameters.clone())).collect())
}

/// `None` for a module that has no properties.
pub fn task(used: &Used, top: &str, plans: &[Plan]) -> Option<Task> {
    // A system's own blocks read only its reset, which its planes share.
    let networks = plans.iter().map(|plan| (plan.network.name(), plan.network));
    let mut networks = networks.chain(plans.first().map(|plan| (top, plan.network)));
    let (kind, network) = networks.find_map(|(prefix, network)| {
        let suffix = used.module.strip_prefix(prefix)?.strip_prefix('_')?;
        Some((KINDS.iter().find(|kind| kind.name == suffix)?, network))
    })?;
    let parameters = narrowed(&used.parameters);
    let macros = macros(kind, &used.module, &parameters, network);
    let properties = [&macros, PRELUDE, kind.properties].join("\n");
    let module = used.module.clone();
    Some(Task { kind: kind.name, module, parameters, properties, cuts: Vec::new() })
}

fn narrowed(parameters: &BTreeMap<String, String>) -> Vec<(String, String)> {
    // Yosys makes an integer 32 bits wide. Any other parameter is a mask.
    let number = |bits: &String| u64::from_str_radix(bits, 2).ok().filter(|_| bits.len() == 32);
    let header = parameters.get("HEADER").and_then(number).unwrap_or(0);
    let narrow = |(name, bits): (&String, &String)| {
        let value = match number(bits) {
            Some(width) if name == "WIDTH" => {
                (header.min(NARROW) + (width - header).min(NARROW)).to_string()
            }
            Some(width) if CARRIED.contains(&name.as_str()) => width.min(NARROW).to_string(),
            Some(number) => number.to_string(),
            None => format!("{}'b{bits}", bits.len()),
        };
        (name.clone(), value)
    };
    parameters.iter().map(narrow).collect()
}

/// What `claims.v` describes.
fn macros(kind: &Kind, module: &str, parameters: &[(String, String)], network: &Network) -> String {
    let (design, options) = (&network.design, &network.design.options);
    let depth = match network.short_packet() {
        Some(short) if kind.name == "splitter_queue" => short + 1,
        _ => options.queuing.capacity(design.buffer_depth),
    };
    let settings = [("QUEUE_DEPTH", depth), ("LONGEST", options.max_packet_length.unwrap_or(0))];
    let others = kind.implied.iter().chain(&settings);
    let others = others.map(|(name, value)| (name.to_string(), value.to_string()));
    let all = parameters.iter().cloned().chain(others).unique_by(|(name, _)| name.clone());
    let declared = all.map(|(name, value)| format!("parameter {name} = {value}")).join(", ");
    let passed = parameters.iter().map(|(name, _)| format!(".{name}({name})")).join(", ");
    let switching = match options.switching {
        Switching::Wormhole => "wormhole",
        Switching::CutThrough => "cut_through",
        Switching::StoreAndForward => "store_and_forward",
        Switching::Circuit => "circuit",
        Switching::Central => "central",
    };
    let arbiter = match options.arbiter {
        Arbiter::RoundRobin => "round_robin",
        Arbiter::FixedPriority => "fixed_priority",
        Arbiter::Weighted => "weighted",
    };
    let (reset, not) = (Style::new(design).reset, if design.reset.active_low { "!" } else { "" });
    let circuits = u8::from(kind.name == "arbiter" && network.has_circuits());
    let packets = u8::from(!network.is_circuit_switched());
    format!(
        "`define PARAMETERS {declared}\n`define BLOCK {module} #({passed})\n\
         `define CLOCKING .clk_i(clk), .{reset}({not}rst)\n\
         `define IS_{}\n`define IS_{switching}\n`define IS_{arbiter}\n\
         `define SERVES_CIRCUITS {circuits}\n`define SERVES_PACKETS {packets}\n",
        kind.name
    )
}
