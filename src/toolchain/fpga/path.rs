//! The critical path, in the names that the design's Verilog has.
//!
//! Mapping to LUTs dissolves most wires. A net that has lost its name is counted into the next
//! one on the path that has kept it.

use std::collections::HashMap;

use serde::Serialize;

use super::wrapper::{INSTANCE, Wrapper};
use crate::toolchain::tools::nextpnr::{Pin, Segment};
use crate::toolchain::tools::yosys::{Bit, Cell, Module};

/// What nextpnr adds to a cell's name when it packs it.
const PACKED_ENDINGS: &[&str] = &["_DFFLC", "_LC", "_RAM", "$CARRY"];

/// Marks a signal that is no part of the network.
const OUTSIDE: &str = "(wrapper)";

/// The way from one named signal to the next.
#[derive(Serialize)]
pub struct Step {
    pub signal: String,
    /// The LUTs, carries and wide multiplexers on the way.
    pub cells: usize,
    pub logic_ns: f64,
    pub routing_ns: f64,
    /// From the clock edge.
    pub arrival_ns: f64,
}

pub fn name_steps(segments: &[Segment], netlist: &Module, wrapper: &Wrapper) -> Vec<Step> {
    let names = Names::new(netlist, wrapper);
    let mut steps: Vec<Step> = Vec::new();
    let mut start = 0;
    for (index, segment) in segments.iter().enumerate() {
        let is_last = index + 1 == segments.len();
        let next_net = segments.get(index + 1).and_then(|next| next.net.as_deref());
        let signal = match next_net.and_then(|net| names.of_net(net)) {
            _ if is_last => names.of_end(&segment.to),
            Some(name) => name,
            None if segment.kind == "clk-to-q" => names.of_register(&segment.to.cell),
            None => continue,
        };
        let arrival = steps.last().map_or(0.0, |step| step.arrival_ns);
        steps.push(Step::new(signal, &segments[start..=index], arrival));
        start = index + 1;
    }
    steps
}

impl Step {
    fn new(signal: String, segments: &[Segment], start_ns: f64) -> Self {
        let picoseconds = |ns: f64| (ns * 1000.0).round() / 1000.0;
        let delay = |is_routing: bool| {
            let parts = segments.iter().filter(|part| (part.kind == "routing") == is_routing);
            picoseconds(parts.fold(0.0, |sum, part| sum + part.delay))
        };
        let (logic_ns, routing_ns) = (delay(false), delay(true));
        // An iCE40 times the LUT in front of a flip-flop as that flip-flop's setup.
        let is_cell = |part: &&Segment| {
            let is_lut_input = part.to.cell.ends_with("_LC") && part.to.port.starts_with('I');
            part.kind == "logic" || (part.kind == "setup" && is_lut_input)
        };
        let cells = segments.iter().filter(is_cell).count();
        let arrival_ns = picoseconds(start_ns + logic_ns + routing_ns);
        Self { signal, cells, logic_ns, routing_ns, arrival_ns }
    }
}

struct Names<'a> {
    netlist: &'a Module,
    wrapper: &'a Wrapper,
    /// Every name of every signal, as nextpnr spells it.
    bits: HashMap<String, &'a Bit>,
}

impl<'a> Names<'a> {
    fn new(netlist: &'a Module, wrapper: &'a Wrapper) -> Self {
        let mut bits = HashMap::new();
        for (name, net) in &netlist.netnames {
            for (index, bit) in (net.offset..).zip(&net.bits) {
                let is_scalar = net.bits.len() == 1 && net.offset == 0;
                bits.insert(if is_scalar { name.clone() } else { format!("{name}[{index}]") }, bit);
            }
        }
        Self { netlist, wrapper, bits }
    }

    fn of_net(&self, net: &str) -> Option<String> {
        match self.bits.get(net) {
            Some(bit) => self.of_bit(bit),
            None => self.written(net),
        }
    }

    /// A signal's best name: the network's before the wrapper's, a register's, and then a short one.
    fn of_bit(&self, bit: &Bit) -> Option<String> {
        let aliases = self.bits.iter().filter(|&(_, &other)| other == bit);
        aliases.filter_map(|(name, _)| self.written(name)).min_by_key(|name| {
            (name.starts_with(OUTSIDE), !name.contains("_q"), name.len(), name.clone())
        })
    }

    /// A name as the design has it, or `None` for one that a tool made up.
    fn written(&self, name: &str) -> Option<String> {
        if name.contains('$') || name.split('.').any(|part| part.starts_with('_')) {
            return None;
        }
        let inside = name.strip_prefix(INSTANCE).and_then(|rest| rest.strip_prefix('.'));
        Some(match (inside, self.wrapper.captures.get(name)) {
            (Some(inside), _) => inside.into(),
            (None, Some(port)) => format!("{OUTSIDE} register on {port}"),
            (None, None) => format!("{OUTSIDE} {name}"),
        })
    }

    fn of_end(&self, pin: &Pin) -> String {
        let role = match pin.port.as_str() {
            "CEN" | "CE" => " (enable)",
            "SR" | "LSR" => " (set or reset)",
            _ => "",
        };
        format!("{}{role}", self.of_register(&pin.cell))
    }

    /// The flip-flop or the memory in one of nextpnr's cells.
    fn of_register(&self, packed: &str) -> String {
        let unpacked = PACKED_ENDINGS.iter().find_map(|ending| packed.strip_suffix(ending));
        let name = unpacked.unwrap_or(packed.split("$DPRAM").next().unwrap_or(packed));
        let flip_flop = self.netlist.cells.get(name).and_then(|cell| self.flip_flop_of(cell));
        let named = match flip_flop {
            Some(flip_flop) => flip_flop.bit("Q").and_then(|output| self.of_bit(output)),
            // Yosys numbers the pieces of a memory: `entries_q.0.1`.
            None => self.written(name.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit())),
        };
        named.unwrap_or_else(|| "(a register that Yosys made, such as a read address)".into())
    }

    /// The cell itself, or the flip-flop that a LUT feeds.
    fn flip_flop_of(&self, cell: &'a Cell) -> Option<&'a Cell> {
        if cell.bit("Q").is_some() {
            return Some(cell);
        }
        let output = cell.bit("O")?;
        self.netlist.cells.values().find(|other| other.bit("D") == Some(output))
    }
}
