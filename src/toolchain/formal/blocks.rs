//! Which blocks the RTL holds, and the proof of each.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::Task;
use super::checker::PRELUDE;
use crate::design::checked::{Arbiter, Switching};
use crate::hardware::Hardware;
use crate::hardware::blocks::{Block, Context, SPLITTER_QUEUE};
use crate::support::error::Result;
use crate::toolchain::tools::yosys::{self, Mapped};

/// A block is proved with this many bits in each field that it only carries.
const NARROW: u64 = super::network::MARK_BITS as u64;
/// The parameters that give the widths of such fields. `WIDTH` may include a `HEADER`.
const CARRIED: &[&str] = &["WIDTH", "HEADER", "COMMAND", "BEAT", "TAG", "ID", "REQUEST", "DATA"];

/// A module, with the parameters that some instance gives it, in binary.
pub struct Used {
    pub module: String,
    parameters: BTreeMap<String, String>,
}

/// Yosys elaborates the top module, so this misses nothing that is emitted.
pub fn in_use(folder: &Path, top: &str) -> Result<Vec<Used>> {
    let commands = [
        "read_verilog -defer rtl/*.v".into(),
        format!("hierarchy -check -top {top}"),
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
pub fn task(used: &Used, hardware: &Hardware) -> Option<Task> {
    let suffix = used.module.strip_prefix(&hardware.context.style.prefix)?.strip_prefix('_')?;
    let &(block, _) = hardware.blocks.iter().find(|(block, _)| block.name == suffix)?;
    let parameters = narrowed(&used.parameters, block);
    let macros = macros(block, &used.module, &parameters, &hardware.context);
    let properties = [&macros, PRELUDE, block.properties?].join("\n");
    let (kind, aliases, module) = (block.name, block.aliases, used.module.clone());
    let (covers, cuts) = (vec![module.clone()], Vec::new());
    Some(Task { kind, aliases, is_hard: false, module, covers, parameters, properties, cuts })
}

fn narrowed(parameters: &BTreeMap<String, String>, block: &Block) -> Vec<(String, String)> {
    // Yosys makes an integer 32 bits wide. Any other parameter is a mask.
    let number = |bits: &String| u64::from_str_radix(bits, 2).ok().filter(|_| bits.len() == 32);
    let header = parameters.get("HEADER").and_then(number).unwrap_or(0);
    let narrow = |(name, bits): (&String, &String)| {
        let narrowed = number(bits).map(|number| match name.as_str() {
            "WIDTH" => header.min(NARROW) + (number - header).min(NARROW),
            name if CARRIED.contains(&name) => number.min(NARROW),
            _ => number,
        });
        let limits = block.proved_up_to.iter().filter(|it| it.0 == name).map(|it| it.1);
        let value = match narrowed {
            Some(number) => limits.fold(number, u64::min).to_string(),
            None => format!("{}'b{bits}", bits.len()),
        };
        (name.clone(), value)
    };
    parameters.iter().map(narrow).collect()
}

/// The macro definitions that the header of `sim/formal/claims.v` lists.
fn macros(
    block: &Block,
    module: &str,
    parameters: &[(String, String)],
    context: &Context,
) -> String {
    let depth = if block.name == SPLITTER_QUEUE.name { context.short + 1 } else { context.depth };
    let lut_ram_depth = context.style.technology.lut_ram_depth();
    let settings =
        [("QUEUE_DEPTH", depth), ("LUT_RAM_DEPTH", lut_ram_depth), ("LONGEST", context.longest)];
    let others = block.implied.iter().chain(&settings);
    let others = others.map(|(name, value)| (name.to_string(), value.to_string()));
    let all = parameters.iter().cloned().chain(others).unique_by(|(name, _)| name.clone());
    let declared = all.map(|(name, value)| format!("parameter {name} = {value}")).join(", ");
    let passed = parameters.iter().map(|(name, _)| format!(".{name}({name})")).join(", ");
    let switching = match context.switching {
        Switching::Wormhole => "wormhole",
        Switching::CutThrough => "cut_through",
        Switching::StoreAndForward => "store_and_forward",
        Switching::Circuit => "circuit",
        Switching::Central => "central",
    };
    let arbiter = match context.arbiter {
        Arbiter::RoundRobin => "round_robin",
        Arbiter::FixedPriority => "fixed_priority",
        Arbiter::Weighted => "weighted",
    };
    let reset = context.style.reset;
    let not = if context.style.in_reset == reset { "" } else { "!" };
    let packets = u8::from(context.switching != Switching::Circuit);
    let circuits = u8::from(block.name == "arbiter" && (packets == 0 || context.short > 0));
    format!(
        "`define PARAMETERS {declared}\n`define BLOCK {module} #({passed})\n\
         `define CLOCKING .clk_i(clk), .{reset}({not}rst)\n\
         `define IS_{}\n`define IS_{switching}\n`define IS_{arbiter}\n\
         `define SERVES_CIRCUITS {circuits}\n`define SERVES_PACKETS {packets}\n",
        block.name
    )
}
