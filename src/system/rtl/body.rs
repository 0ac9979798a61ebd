//! A module that only wires blocks together, written line by line.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::bits::Bits;
use crate::verilog::syntax::Wire;

#[derive(Clone)]
pub struct Port {
    pub wire: Wire,
    pub is_input: bool,
}

/// A clock and its reset.
#[derive(Clone)]
pub struct Domain {
    pub clock: Bits,
    pub reset: Bits,
}

pub struct Body {
    /// What the blocks' names begin with, and what they call their reset.
    prefix: String,
    reset: &'static str,
    pub ports: Vec<Port>,
    pub blocks: BTreeSet<String>,
    /// The inputs and wires, in order, and the bits of each that nothing has read.
    wires: Vec<Wire>,
    unread: HashMap<String, FixedBitSet>,
    lines: Vec<String>,
}

impl Body {
    pub fn new(style: &crate::verilog::Style) -> Self {
        Self {
            prefix: style.prefix.clone(),
            reset: style.reset,
            ports: Vec::new(),
            blocks: BTreeSet::new(),
            wires: Vec::new(),
            unread: HashMap::new(),
            lines: Vec::new(),
        }
    }

    /// A port. It is not made if it has no bits.
    pub fn port(&mut self, name: &str, width: usize, is_input: bool) -> Bits {
        let wire = Wire::new(name, width);
        self.ports.extend((width > 0).then(|| Port { wire: wire.clone(), is_input }));
        if is_input { self.track(wire) } else { Bits::of(wire) }
    }

    /// The input `<signal>_i`.
    pub fn input(&mut self, signal: &str, width: usize) -> Bits {
        self.port(&format!("{signal}_i"), width, true)
    }

    /// The output `<signal>_o`, still to be driven.
    pub fn output(&mut self, signal: &str, width: usize) -> Bits {
        self.port(&format!("{signal}_o"), width, false)
    }

    /// The output `<signal>_o`, with this value.
    pub fn emit(&mut self, signal: &str, value: &Bits) {
        let port = self.output(signal, value.width());
        self.assign(&port, value);
    }

    /// A wire that is still to be driven.
    pub fn wire(&mut self, name: &str, width: usize) -> Bits {
        let wire = Wire::new(name, width);
        self.lines.extend((width > 0).then(|| format!("  wire {wire};")));
        self.track(wire)
    }

    /// A wire with the value of an expression.
    pub fn define(&mut self, name: &str, width: usize, expression: &str) -> Bits {
        let wire = Wire::new(name, width);
        self.lines.push(format!("  wire {wire} = {expression};"));
        self.track(wire)
    }

    pub fn assign(&mut self, target: &Bits, value: &Bits) {
        if target.width() > 0 {
            let value = self.read(&value.resized(target.width()));
            self.lines.push(format!("  assign {} = {value};", target.text()));
        }
    }

    /// The text of a value, which then counts as used.
    pub fn read(&mut self, value: &Bits) -> String {
        for (name, range) in value.slices() {
            if let Some(unread) = self.unread.get_mut(name) {
                unread.remove_range(range);
            }
        }
        value.text()
    }

    /// Begins a paragraph.
    pub fn comment(&mut self, text: &str) {
        self.lines.extend([String::new(), format!("  // {text}")]);
    }

    /// An instance of the module `<prefix>_<block>`. Nothing is written until it is finished.
    pub fn instance(&mut self, block: &str, name: &str) -> Instance<'_> {
        self.blocks.insert(block.to_owned());
        let module = format!("{}_{block}", self.prefix);
        Instance {
            body: self,
            module,
            name: name.into(),
            parameters: Vec::new(),
            ports: Vec::new(),
        }
    }

    fn track(&mut self, wire: Wire) -> Bits {
        let mut unread = FixedBitSet::with_capacity(wire.width);
        unread.insert_range(..);
        self.unread.insert(wire.name.clone(), unread);
        self.wires.push(wire.clone());
        Bits::of(wire)
    }

    /// The module from its list of ports to its end.
    pub fn text(&self) -> String {
        let ports = self.ports.iter().map(|Port { wire, is_input }| {
            format!("  {} wire {wire}", if *is_input { "input " } else { "output" })
        });
        let unread = self.wires.iter().flat_map(|wire| {
            let bits = self.unread[&wire.name].ones().collect_vec();
            let runs = bits.chunk_by(|low, high| low + 1 == *high);
            runs.map(|run| wire.slice(run[0], run.len())).collect_vec()
        });
        let unused = match unread.collect_vec() {
            unread if unread.is_empty() => String::new(),
            unread => format!(
                "\n  // Nothing in this design depends on these.\n  wire unused = &{{{}}};\n",
                unread.join(", ")
            ),
        };
        format!("(\n{}\n);\n{}\n{unused}\nendmodule", ports.format(",\n"), self.lines.join("\n"))
    }
}

#[must_use]
pub struct Instance<'a> {
    pub body: &'a mut Body,
    module: String,
    name: String,
    parameters: Vec<String>,
    ports: Vec<String>,
}

impl Instance<'_> {
    pub fn set(&mut self, parameter: &str, value: impl Display) -> &mut Self {
        self.parameters.push(format!(".{parameter}({value})"));
        self
    }

    /// Connects a clock and a reset. `side` goes before the ports' names.
    pub fn clock(&mut self, side: &str, domain: &Domain) -> &mut Self {
        let reset = format!("{side}{}", self.body.reset);
        self.connect(&format!("{side}clk_i"), &domain.clock).connect(&reset, &domain.reset)
    }

    /// Connects an input by its full name.
    pub fn connect(&mut self, port: &str, value: &Bits) -> &mut Self {
        let value = self.body.read(value);
        self.ports.push(format!(".{port}({value})"));
        self
    }

    /// Connects an output, by its full name, to wires that exist.
    pub fn attach(&mut self, port: &str, target: &Bits) -> &mut Self {
        self.ports.push(format!(".{port}({})", target.text()));
        self
    }

    pub fn input(&mut self, signal: &str, value: &Bits) -> &mut Self {
        self.connect(&format!("{signal}_i"), value)
    }

    pub fn drive(&mut self, signal: &str, target: &Bits) -> &mut Self {
        self.attach(&format!("{signal}_o"), target)
    }

    /// A new wire, named after this instance.
    pub fn wire(&mut self, signal: &str, width: usize) -> Bits {
        self.body.wire(&format!("{}_{signal}", self.name), width)
    }

    /// An output, on a new wire.
    pub fn output(&mut self, signal: &str, width: usize) -> Bits {
        let wire = self.wire(signal, width);
        self.drive(signal, &wire);
        wire
    }

    /// An input from a new wire, which is still to be driven.
    pub fn expect(&mut self, signal: &str, width: usize) -> Bits {
        let wire = self.wire(&format!("{signal}_in"), width);
        self.input(signal, &wire);
        wire
    }

    /// An output that drives `target`, or a new wire if that has no bits.
    pub fn offer(&mut self, signal: &str, target: &Bits, width: usize) {
        match target.width() {
            0 => _ = self.output(signal, width),
            _ => _ = self.drive(signal, target),
        }
    }

    pub fn finish(self) {
        let Self { body, module, name, parameters, ports } = self;
        let parameters = match parameters.is_empty() {
            true => String::new(),
            false => format!(" #({})", parameters.join(", ")),
        };
        let ports = ports.join(",\n    ");
        body.lines.push(format!("  {module}{parameters} {name} (\n    {ports}\n  );"));
    }
}
