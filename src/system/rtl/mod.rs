//! The Verilog around the planes: a module for each kind of endpoint, and the top module.

mod bits;
mod blocks;
mod body;
mod channel;
mod decode;
mod dispatch;
mod manager;
mod shared_bus;
mod stream;
mod subordinate;

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

pub use body::Port;

use super::{Cargo, Plane, System};
use crate::design::checked::{Endpoint, Protocol, Role};
use crate::verilog::syntax::Wire;
use crate::verilog::{Module, StreamPorts, Style};
use bits::Bits;
use body::{Body, Domain};
use channel::Adapter;

#[derive(Default)]
pub struct Rtl {
    /// The top module last.
    pub modules: Vec<Module>,
    /// The top module's ports. The first `clock_ports` are clocks, each before its reset.
    pub top_ports: Vec<Port>,
    pub clock_ports: usize,
    /// For each endpoint, its ports without its name.
    pub ports: Vec<Vec<Port>>,
    pub crossings: Vec<Crossing>,
}

/// A crossing's instance, and the top module's clocks on either side of it.
pub struct Crossing {
    pub path: String,
    pub from: String,
    pub to: String,
}

/// The fields of AW and AR, with their widths.
fn command_signals(endpoint: &Endpoint, address_width: usize) -> Vec<(&'static str, usize)> {
    let (id, addr, prot) = (("id", endpoint.id_width), ("addr", address_width), ("prot", 3));
    match endpoint.protocol {
        Protocol::Axi4 => vec![
            id,
            addr,
            ("len", 8),
            ("size", 3),
            ("burst", 2),
            ("lock", 1),
            ("cache", 4),
            prot,
            ("qos", 4),
        ],
        _ => vec![addr, prot],
    }
}

/// The fields of B or R, with their widths.
fn answer_signals(endpoint: &Endpoint, is_write: bool) -> Vec<(&'static str, usize)> {
    let data = if is_write { 0 } else { endpoint.data_width };
    let last = usize::from(!is_write && endpoint.protocol == Protocol::Axi4);
    let all = [("id", endpoint.id_width), ("data", data), ("resp", 2), ("last", last)];
    all.into_iter().filter(|&(_, width)| width > 0).collect()
}

/// The top module's clock and reset ports for one of the design's clocks.
pub fn clock_ports(system: &System, clock: Option<&str>) -> [String; 2] {
    let side = clock.map_or(String::new(), |clock| format!("{clock}_"));
    [format!("{side}clk"), format!("{side}{}", system.design.reset.port())]
}

/// The top module, as it is built.
struct Top<'a> {
    system: &'a System,
    body: Body,
    domains: HashMap<Option<&'a str>, Domain>,
    /// The planes' packed outputs.
    outputs: HashMap<(usize, String), Bits>,
    /// What the endpoints give to each plane's input, by place.
    inputs: HashMap<(usize, String, usize), Bits>,
}

impl Rtl {
    pub fn new(system: &System) -> Self {
        let style = Style::new(&system.design);
        let mut top = Top::new(system, &style);
        let mut rtl = Self { clock_ports: top.body.ports.len(), ..Self::default() };
        let (mut blocks, mut known) = (BTreeSet::new(), HashMap::new());
        for (index, endpoint) in system.endpoints.iter().enumerate() {
            let mut adapter = Adapter::new(system, index, &style);
            match endpoint.role {
                Role::Stream => adapter.stream(),
                Role::Manager => adapter.manager(),
                Role::Subordinate(region) => adapter.subordinate(region),
            }
            // Alike endpoints share the module of the first.
            let module = known.entry(adapter.body.text()).or_insert_with_key(|text| {
                let module = format!("endpoint_{}", endpoint.name);
                let name = format!("{}_{module}", style.prefix);
                let about = format!(
                    "// Joins `{}`, and any endpoint just like it, to the network.",
                    endpoint.name
                );
                rtl.modules
                    .push(style.file(name.clone(), &format!("{about}\nmodule {name} {text}")));
                module
            });
            rtl.ports.push(top.add_endpoint(&adapter, module));
            let [own, network] = [endpoint.clock.as_deref(), None]
                .map(|clock| clock_ports(system, clock)[0].clone());
            rtl.crossings.extend(adapter.crossings.iter().map(|(name, inward)| {
                let (from, to) = if *inward { (&own, &network) } else { (&network, &own) };
                Crossing {
                    path: format!("{}_endpoint/{name}", endpoint.name),
                    from: from.clone(),
                    to: to.clone(),
                }
            }));
            blocks.extend(adapter.body.blocks);
        }
        system.planes.iter().for_each(|plane| top.add_plane(plane));
        rtl.modules.splice(..0, blocks::emit(&blocks, &style));
        let text = format!(
            "// System {}.\nmodule {} {}",
            system.summary(),
            system.name(),
            top.body.text()
        );
        rtl.modules.push(style.file(system.name().into(), &text));
        rtl.top_ports = top.body.ports;
        rtl
    }

    /// The top module's ports, besides clocks and resets.
    pub fn data_ports(&self) -> &[Port] {
        &self.top_ports[self.clock_ports..]
    }
}

impl<'a> Top<'a> {
    fn new(system: &'a System, style: &Style) -> Self {
        let mut body = Body::new(style);
        let clocks = [None].into_iter().chain(system.clocks().into_iter().map(Some));
        let domains = clocks.map(|name| {
            let [clock, reset] = clock_ports(system, name).map(|port| body.port(&port, 1, true));
            (name, Domain { clock, reset })
        });
        let domains = domains.collect();
        body.comment(
            "What the planes put out. The endpoint at place k owns the k-th part of each.",
        );
        let mut outputs = HashMap::new();
        for Plane { cargo, network } in &system.planes {
            for port in StreamPorts::new(network).0.into_iter().filter(|port| !port.is_input) {
                let Wire { name, width } = port.wire;
                let short = name.replace("_axis", "").replace("route_", "");
                let wire = body.wire(&format!("{}_{short}", cargo.name()), width);
                outputs.insert((*cargo as usize, name), wire);
            }
        }
        Self { system, body, domains, outputs, inputs: HashMap::new() }
    }

    /// Returns the ports that the endpoint gives the top module.
    fn add_endpoint(&mut self, adapter: &Adapter, module: &str) -> Vec<Port> {
        let endpoint = adapter.endpoint();
        let Endpoint { name, index: place, .. } = endpoint;
        self.body.comment(&format!("Endpoint `{name}`: {} at place {place}.", endpoint.kind()));
        let mut instance = self.body.instance(module, &format!("{name}_endpoint"));
        instance.clock("", &self.domains[&None]);
        if endpoint.clock.is_some() {
            instance.clock("own_", &self.domains[&endpoint.clock.as_deref()]);
        }
        let mut outside = Vec::new();
        let clock_ports = if endpoint.clock.is_some() { 4 } else { 2 };
        for Port { wire: Wire { name: port, width }, is_input } in
            &adapter.body.ports[clock_ports..]
        {
            let signal = &port[..port.len() - "_i".len()];
            let tap = adapter.taps.iter().find(|tap| tap.port == *port);
            let key = tap.map(|tap| (tap.cargo as usize, tap.plane_port.to_owned()));
            let bits = match key {
                Some(key) if *is_input => self.outputs[&key].slice(place * width, *width),
                Some((cargo, plane_port)) => {
                    let wire = instance.body.wire(&format!("{name}_{signal}"), *width);
                    self.inputs.insert((cargo, plane_port, *place), wire.clone());
                    wire
                }
                None => {
                    outside.push(Port { wire: Wire::new(signal, *width), is_input: *is_input });
                    instance.body.port(&format!("{name}_{signal}"), *width, *is_input)
                }
            };
            if *is_input {
                instance.connect(port, &bits)
            } else {
                instance.attach(port, &bits)
            };
        }
        instance.finish();
        outside
    }

    fn add_plane(&mut self, Plane { cargo, network }: &Plane) {
        let fields = self.system.layout.fields(*cargo);
        self.body
            .comment(&format!("tdata is {{{}}}.", fields.iter().map(|field| field.0).format(", ")));
        let mut instance =
            self.body.instance(Cargo::name(*cargo), &format!("{}_plane", cargo.name()));
        let Domain { clock, reset } = &self.domains[&None];
        instance.connect("clk", clock).connect(self.system.design.reset.port(), reset);
        for port in StreamPorts::new(network).0 {
            let (cargo, name) = (*cargo as usize, &port.wire.name);
            if !port.is_input {
                instance.attach(name, &self.outputs[&(cargo, name.clone())]);
                continue;
            }
            let given = (0..port.wire.width / port.each)
                .rev()
                .map(|place| self.inputs.get(&(cargo, name.clone(), place)));
            let given = given.collect_vec();
            let parts = given.chunk_by(|a, b| a.is_none() && b.is_none()).map(|run| match run[0] {
                Some(wire) => wire.clone(),
                None => Bits::constant(run.len() * port.each, 0),
            });
            instance.connect(name, &Bits::join(&parts.collect_vec()));
        }
        instance.finish();
    }
}
