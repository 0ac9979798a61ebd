//! A fabric under central control: muxes, with a handshake only where a stream enters or leaves.

use std::collections::HashSet;

use askama::Template;
use itertools::Itertools;

use super::blocks::Stage;
use super::syntax::{Wire, concat, literal, pack};
use super::{Module, StreamPorts, Style};
use crate::design::checked::Reset;
use crate::fabric::{Fabric, Muxes};
use crate::netlist::{End, LinkId};

#[derive(Template)]
#[template(path = "central/entry.v")]
struct EntryModule<'a> {
    style: &'a Style,
}

#[derive(Template)]
#[template(path = "central/exit.v")]
struct ExitModule<'a> {
    style: &'a Style,
}

#[derive(Template)]
#[template(path = "central/registers.v")]
struct RegistersModule<'a> {
    style: &'a Style,
}

#[derive(Template)]
#[template(path = "central/switch.v")]
struct SwitchModule<'a> {
    name: &'a str,
    muxes: &'a Muxes,
    select: Wire,
    /// What drives each output, and what goes back to each input.
    flits: Vec<String>,
    backs: Vec<String>,
}

#[derive(Template)]
#[template(path = "central/top.v")]
struct TopModule<'a> {
    style: &'a Style,
    summary: String,
    reset: &'static str,
    edge: &'static str,
    ports: &'a StreamPorts,
    settings: Wire,
    /// The bits of a beat.
    width: usize,
    /// What the wires' names begin with.
    streams: Vec<String>,
    links: Vec<String>,
    /// Wires that take a part of an input port, and output ports, each with its value.
    inward: Vec<(String, String)>,
    outward: Vec<(String, String)>,
    /// Each stream that enters the muxes, and its link.
    entries: Vec<(String, String)>,
    switches: Vec<Instance>,
    exits: Vec<Exit>,
    unused: Vec<String>,
}

struct Instance {
    module: String,
    name: String,
    select: Option<String>,
    inputs: Vec<String>,
    outputs: Vec<String>,
}

struct Exit {
    link: String,
    enable: String,
    stream: String,
    /// The stages that follow, and the stream that leaves them.
    registers: Option<(usize, String)>,
}

pub fn emit(fabric: &Fabric, style: &Style) -> Vec<Module> {
    let ports = StreamPorts::new(fabric.network);
    let mut top = TopModule::new(fabric, style, &ports);
    top.add_links(fabric);
    top.add_endpoints(fabric);
    let mut modules = vec![
        style.module("entry", &EntryModule { style }),
        style.module("exit", &ExitModule { style }),
    ];
    if top.exits.iter().any(|exit| exit.registers.is_some()) {
        modules.push(style.module("stage", &Stage { style }));
        modules.push(style.module("registers", &RegistersModule { style }));
    }
    let built = fabric.switches.iter().filter(|muxes| !muxes.outputs.is_empty());
    for (name, muxes) in built.map(|it| (module_name(style, it), it)).unique_by(|it| it.0.clone()) {
        modules.push(style.file(name.clone(), &SwitchModule::new(&name, muxes)));
    }
    modules.push(style.file(style.prefix.clone(), &top));
    modules
}

/// A switch's instance in the top module, if it is built.
pub fn instance_name(fabric: &Fabric, switch: usize) -> Option<String> {
    let name = &fabric.network.netlist().switches[switch].name;
    (!fabric.switches[switch].outputs.is_empty()).then(|| format!("switch_{name}"))
}

fn module_name(style: &Style, muxes: &Muxes) -> String {
    let noun = if muxes.is_straight { "straight" } else { "switch" };
    format!("{}_{noun}_{}x{}", style.prefix, muxes.inputs.len(), muxes.outputs.len())
}

impl<'a> SwitchModule<'a> {
    fn new(name: &'a str, muxes: &'a Muxes) -> Self {
        let (inputs, outputs, bits) = (muxes.inputs.len(), muxes.outputs.len(), muxes.select_bits);
        let select = Wire::new("select_i", outputs * bits);
        let flit = |output: usize| match muxes.is_straight {
            true => format!("in{output}_flit_i"),
            false => tree(&|bit| select.bit(output * bits + bit), bits, 0, inputs),
        };
        let back = |input: usize| {
            let from = |output: usize| match bits {
                0 => format!("out{output}_back_i"),
                _ => {
                    let (own, number) = (select.slice(output * bits, bits), literal(bits, input));
                    format!("({own} == {number} ? out{output}_back_i : 2'b00)")
                }
            };
            if muxes.is_straight { from(input) } else { (0..outputs).map(from).join(" | ") }
        };
        let (flits, backs) = ((0..outputs).map(flit).collect(), (0..inputs).map(back).collect());
        Self { name, muxes, select, flits, backs }
    }
}

/// Chooses among the inputs from `first` on, by the lowest `bits` of a select. A number that is no
/// input's gives zeros, which are never valid.
fn tree(select: &dyn Fn(usize) -> String, bits: usize, first: usize, inputs: usize) -> String {
    match bits.checked_sub(1) {
        _ if first >= inputs => "{WIDTH{1'b0}}".into(),
        None => format!("in{first}_flit_i"),
        Some(bit) => {
            let [high, low] = [first + (1 << bit), first].map(|first| {
                let branch = tree(select, bit, first, inputs);
                if branch.contains('?') { format!("({branch})") } else { branch }
            });
            format!("{} ? {high} : {low}", select(bit))
        }
    }
}

impl<'a> TopModule<'a> {
    fn new(fabric: &Fabric, style: &'a Style, ports: &'a StreamPorts) -> Self {
        let design = &fabric.network.design;
        let edge = match design.reset {
            Reset { synchronous: true, .. } => "posedge clk",
            Reset { active_low: true, .. } => "posedge clk or negedge rst_n",
            Reset { .. } => "posedge clk or posedge rst",
        };
        Self {
            style,
            summary: fabric.network.summary(),
            reset: design.reset.port(),
            edge,
            ports,
            settings: Wire::new("settings_q", fabric.width),
            width: beat_parts(design).map(|part| part.width).sum(),
            streams: Vec::new(),
            links: Vec::new(),
            inward: Vec::new(),
            outward: Vec::new(),
            entries: Vec::new(),
            switches: Vec::new(),
            exits: Vec::new(),
            unused: Vec::new(),
        }
    }

    fn add_links(&mut self, fabric: &Fabric) {
        let netlist = fabric.network.netlist();
        let mut taken = HashSet::new();
        // For each link, its wires where it leaves a switch and where it enters one.
        let mut ends = vec![(String::new(), String::new()); netlist.links.len()];
        for id in netlist.link_ids().filter(|&id| fabric.is_built(id)) {
            let mut stem = match netlist.link(id).from {
                End::Endpoint(source) => format!("source{source}"),
                End::Port { switch, port } => {
                    let port = &netlist.rule_of(switch).outputs[port];
                    format!("{}_{port}", netlist.switches[switch].name)
                }
            };
            while !taken.insert(stem.clone()) {
                stem = format!("{stem}_{}", id.index());
            }
            ends[id.index()] = self.add_link(fabric, id, &stem);
        }
        for (switch, muxes) in fabric.switches.iter().enumerate() {
            let Some(name) = instance_name(fabric, switch) else { continue };
            let bits = muxes.select_bits * muxes.outputs.len();
            self.switches.push(Instance {
                module: module_name(self.style, muxes),
                name,
                select: (bits > 0).then(|| self.settings.slice(muxes.first_bit, bits)),
                inputs: muxes.inputs.iter().map(|link| ends[link.index()].1.clone()).collect(),
                outputs: muxes.outputs.iter().map(|link| ends[link.index()].0.clone()).collect(),
            });
        }
    }

    fn add_link(&mut self, fabric: &Fabric, id: LinkId, stem: &str) -> (String, String) {
        let (link, stages) = (fabric.network.netlist().link(id), fabric.network.stages(id));
        let near = format!("link_{stem}");
        self.links.push(near.clone());
        if let End::Endpoint(source) = link.from {
            self.streams.push(format!("source{source}"));
            self.entries.push((format!("source{source}"), near.clone()));
        }
        let Some(enable) = fabric.enables[id.index()] else { return (near.clone(), near) };
        let far = match link.to {
            End::Endpoint(sink) => format!("sink{sink}"),
            End::Port { .. } => {
                let far = format!("staged_{stem}");
                self.links.push(far.clone());
                self.entries.push((far.clone(), far.clone()));
                far
            }
        };
        let stream = if stages > 0 { near.clone() } else { far.clone() };
        self.streams.extend([stream.clone(), far.clone()].into_iter().dedup());
        let (enable, registers) = (self.settings.bit(enable), (stages > 0).then(|| far.clone()));
        let registers = registers.map(|far| (stages, far));
        self.exits.push(Exit { link: near.clone(), enable, stream, registers });
        (near, far)
    }

    fn add_endpoints(&mut self, fabric: &Fabric) {
        let (netlist, ports) = (fabric.network.netlist(), self.ports);
        let parts = beat_parts(&fabric.network.design).collect_vec();
        let built = |links: &[Option<LinkId>]| {
            links.iter().map(|link| link.is_some_and(|link| fabric.is_built(link))).collect_vec()
        };
        let (sources, sinks) = (built(&netlist.ingress), built(&netlist.egress));
        for (index, &is_built) in sources.iter().enumerate() {
            let port = |signal: &str| ports.get(&format!("s_axis_t{signal}")).of(index);
            let beat = concat(parts.iter().map(|part| port(&part.name)));
            match is_built {
                true => self.inward.extend([
                    (format!("source{index}_valid"), port("valid")),
                    (format!("source{index}_beat"), beat),
                ]),
                false => self.unused.extend([port("valid"), beat]),
            }
        }
        for (index, &is_built) in sinks.iter().enumerate() {
            let ready = ports.get("m_axis_tready").of(index);
            match is_built {
                true => self.inward.push((format!("sink{index}_ready"), ready)),
                false => self.unused.extend([ready, self.settings.bit(index)]),
            }
        }

        let each = |built: &[bool], width: usize, value: &dyn Fn(usize) -> String| {
            pack((0..built.len()).map(|it| if built[it] { value(it) } else { literal(width, 0) }))
        };
        self.outward = vec![
            ("s_axis_tready".into(), each(&sources, 1, &|it| format!("source{it}_ready"))),
            ("m_axis_tvalid".into(), each(&sinks, 1, &|it| format!("sink{it}_valid"))),
        ];
        let mut lowest = self.width;
        for Wire { name, width } in parts {
            lowest -= width;
            let slice = |it| Wire::new(format!("sink{it}_beat"), self.width).slice(lowest, width);
            let value = each(&sinks, width, &slice);
            self.outward.push((format!("m_axis_t{name}"), value));
        }
    }
}

/// What a beat holds, from the high end: `last` stands for `tlast`.
pub fn beat_parts(design: &crate::design::Settings) -> impl Iterator<Item = Wire> + use<> {
    let (keep, user) = (design.options.keep_width, design.options.user_width);
    let parts = [("last", 1), ("keep", keep), ("user", user), ("data", design.data_width)];
    parts.into_iter().filter(|part| part.1 > 0).map(|(name, width)| Wire::new(name, width))
}
