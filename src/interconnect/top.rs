//! Lowering an interconnect: its planes, and around them an adapter for each named endpoint.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::adapter::{Adapter, LINK, REPORT, SCHEDULING};
use super::boundary::Boundary;
use super::switch::{self, Link};
use super::{Endpoint, Interconnect, MessageClass, protocol, vivado};
use crate::hardware::blocks::Context;
use crate::hardware::plan::Plan;
use crate::hardware::plane::{self, StreamPort, StreamPorts};
use crate::hardware::{Builder, Domain, Hardware, Interface, Library, Port, Signal, Wire};

/// An interconnect, lowered.
pub struct Rtl<'a> {
    /// With an endpoint for each stream and message class.
    pub interconnect: &'a Interconnect,
    /// With the endpoints that the design lists.
    pub given: &'a Interconnect,
    /// One for each plane.
    pub plans: Vec<Plan<'a>>,
    pub hardware: Hardware,
    /// For each named endpoint, its ports without its name.
    pub ports: Vec<Vec<Port>>,
    /// The outputs that `access` has taken away, each after its endpoint's name.
    pub idle_outputs: Vec<(String, Wire)>,
}

/// The top module, as it is built.
struct Top<'a> {
    module: Builder<'a>,
    domains: HashMap<Option<&'a str>, Domain>,
    /// The net at each plane's port for each message class and index.
    taps: HashMap<(usize, &'a str, [usize; 2]), Signal>,
    links: Vec<Link>,
    idle_outputs: Vec<(String, Wire)>,
}

impl Interconnect {
    pub fn lower(&self) -> Rtl<'_> {
        Rtl { given: self, ..self.with_classes().lower_endpoints() }
    }

    fn lower_endpoints(&self) -> Rtl<'_> {
        let library = Library::new(Context::new(&self.design, self.topology().short_packet()));
        let plans = self.planes.iter().map(|plane| Plan::new(&plane.network)).collect_vec();
        let built = self.planes.iter().zip(&plans).filter(|(plane, _)| self.is_built(plane.class));
        let planes = built
            .map(|(_, plan)| plane::module(&library, plan, !self.has_named_ports()))
            .collect_vec();
        let (ports, idle_outputs) =
            if self.has_named_ports() { self.top(&library, &planes) } else { Default::default() };
        let hardware = library.finish();
        let mut rtl = Rtl { interconnect: self, given: self, plans, hardware, ports, idle_outputs };
        if self.has_named_ports() {
            let attributes = vivado::attributes(self, &rtl.boundary());
            rtl.hardware.annotate_top(attributes);
        }
        rtl
    }

    /// The module around the planes. Returns each endpoint's ports, and the idle outputs.
    fn top(
        &self,
        library: &Library,
        modules: &[Rc<Interface>],
    ) -> (Vec<Vec<Port>>, Vec<(String, Wire)>) {
        let planes = self.planes.iter().filter(|plane| self.is_built(plane.class));
        let planes = planes.map(|it| (it.class, StreamPorts::new(&it.network))).collect_vec();
        let mut module = Builder::new(library);
        let clocks = [None].into_iter().chain(self.clocks().into_iter().map(Some));
        let domains: HashMap<_, _> =
            clocks.map(|it| (it, module.clock_ports(self.clock_ports(it)))).collect();
        module.domain = domains[&None].clone();
        let mut top = Top {
            module,
            domains,
            taps: HashMap::new(),
            links: Vec::new(),
            idle_outputs: Vec::new(),
        };
        let adapters = (0..self.endpoints.len()).map(|it| Adapter::new(library, self, &planes, it));
        let ports = adapters.map(|adapter| top.add_endpoint(adapter)).collect();
        let table_ports = self.add_table_ports(&mut top.module);
        for ((interface, (class, ports)), tables) in modules.iter().zip(&planes).zip(table_ports) {
            let fields = self.layout.fields(*class).into_iter().map(|it| it.0);
            top.module.comment(format!("tdata is {{{}}}.", fields.format(", ")));
            top.add_plane(*class, interface.clone(), ports, &tables);
        }
        self.add_schedulers(&mut top.module);
        if let Some(compact) = self.compact {
            top.module.comment("");
            let interface = switch::module(library, self, compact, &top.links);
            let mut instance = top.module.instance(interface.clone(), "switch");
            for (port, link) in interface.ports[2..].iter().zip(&top.links) {
                instance.connect(&port.wire.name, &link.net);
            }
            top.module.add(instance, []);
        }
        library.add(top.module.finish(self.name().into(), format!("System {}.", self.summary())));
        (ports, top.idle_outputs)
    }
}

impl Rtl<'_> {
    /// Why the top module cannot have its name, if it cannot.
    pub fn check_name(&self) -> Result<(), String> {
        let (name, cause) = (
            self.interconnect.name(),
            "is also the name of one of the signals or functions in the Verilog",
        );
        if self.hardware.hides_top() { Err(format!("`{name}` {cause}")) } else { Ok(()) }
    }

    /// Each that has ports at an endpoint, with those ports without its name. Only the bridge of a
    /// `bus` has several.
    pub fn ports_of(&self, nth: usize) -> Vec<(&Endpoint, Vec<Port>)> {
        let endpoint = &self.interconnect.endpoints[nth];
        let of_one = |one: &Endpoint| {
            let own = self.ports[nth].iter().filter_map(|Port { wire, is_input }| {
                let (owner, signal) = endpoint.owner_of(&wire.name);
                let port = Port { wire: Wire::new(signal, wire.width), is_input: *is_input };
                (owner.name == one.name).then_some(port)
            });
            own.collect()
        };
        endpoint.ports().iter().map(|it| (it, of_one(it))).collect()
    }

    pub fn boundary(&self) -> Boundary<'_> {
        Boundary::new(self.interconnect, &self.hardware.top().ports, &self.ports)
    }

    /// The top module's ports, besides clocks and resets.
    pub fn data_ports(&self) -> &[Port] {
        &self.hardware.top().ports[2 * self.interconnect.all_clock_ports().len()..]
    }
}

impl<'a> Top<'a> {
    /// Returns the ports that the endpoint gives the top module.
    fn add_endpoint(&mut self, mut adapter: Adapter<'a>) -> Vec<Port> {
        let (endpoint, name, library) =
            (adapter.endpoint, &adapter.endpoint.name, self.module.library);
        match endpoint.is_status {
            true => adapter.status_registers(),
            false => {
                let protocol = protocol::of(endpoint.protocol);
                protocol.adapt(&mut adapter);
                adapter.in_own_clock(|adapter| protocol.assert_rules(adapter));
            }
        }
        adapter.finish_link();
        adapter.finish_report();
        let module_name = format!("{}_endpoint_{name}", library.context.style.prefix);
        let about = format!("Joins `{name}`, and any endpoint just like it, to the network.");
        let interface = library.share(adapter.module.finish(module_name, about));

        self.module.comment(format!(
            "Endpoint `{name}`: {} at index {}.",
            endpoint.kind(),
            endpoint.index
        ));
        let mut instance = self.module.instance(interface.clone(), format!("{name}_endpoint"));
        let own_clock = if endpoint.is_on_switch_clock { "clk_i" } else { "own_clk_i" };
        self.domains[&endpoint.clock.as_deref()].drive(&mut instance, own_clock);
        let mut outside = Vec::new();
        for Port { wire, is_input } in
            &interface.ports[if endpoint.crossed_clock().is_some() { 4 } else { 2 }..]
        {
            let signal = &wire.name[..wire.name.len() - "_i".len()];
            let (owner, own_signal) = endpoint.owner_of(signal);
            let is_report = signal.ends_with(REPORT);
            let outer = match endpoint.is_status && (is_report || signal == "irq") {
                true => signal.into(),
                false => format!("{}_{own_signal}", owner.name),
            };
            let net = Signal::net(&outer, wire.width);
            instance.connect(&wire.name, &net);
            if let Some(tap) = adapter.taps.iter().find(|tap| tap.port == wire.name) {
                self.taps.insert(
                    (tap.class as usize, tap.plane_port, [endpoint.class, endpoint.index]),
                    net,
                );
            } else if let Some(word) = signal.strip_suffix(LINK) {
                let (endpoint, word) = (adapter.index, word.into());
                self.links.push(Link { endpoint, word, net, is_sent: !is_input });
            } else if let Some(is_high) = endpoint.signals.tie(endpoint.traits, own_signal) {
                if *is_input {
                    instance.connect(&wire.name, &Signal::constant(wire.width, is_high.into()));
                } else {
                    self.idle_outputs.push((owner.name.clone(), Wire::new(own_signal, wire.width)));
                }
            } else if !is_report && !signal.ends_with(SCHEDULING) {
                self.module.port(outer, wire.width, *is_input);
                outside.push(Port { wire: Wire::new(signal, wire.width), is_input: *is_input });
            }
        }
        self.module.add(instance, []);
        outside
    }

    fn add_plane(
        &mut self,
        class: MessageClass,
        interface: Rc<Interface>,
        ports: &StreamPorts,
        tables: &[(&str, Signal)],
    ) {
        let mut instance = self.module.instance(interface, format!("{}_plane", class.name()));
        for domain in self.domains.values() {
            domain.drive(&mut instance, &domain.clock().to_string());
        }
        for port @ StreamPort { wire, is_input, each, .. } in &ports.0 {
            if let Some((name, net)) = tables.iter().find(|it| it.0 == wire.name) {
                instance.connect(name, net);
                continue;
            } else if !port.is_per_endpoint() {
                instance.connect(&wire.name, &self.module.port(&wire.name, wire.width, *is_input));
                continue;
            }
            let taps = (0..wire.width / each)
                .map(|at| (at, self.taps.get(&(class as usize, &*port.signal, [port.class, at]))));
            let taps = taps.collect_vec();
            let parts =
                taps.chunk_by(|a, b| a.1.is_none() && b.1.is_none()).map(|run| match run[0] {
                    (_, Some(net)) => net.clone(),
                    _ if *is_input => Signal::zeros(run.len() * each),
                    (at, None) => Signal::net(
                        format!("{}_{}_idle{at}", class.name(), wire.name),
                        run.len() * each,
                    ),
                });
            instance.connect(&wire.name, &Signal::pack(parts));
        }
        self.module.add(instance, []);
    }
}
