//! The top module: one set of wires for each link, and one instance for each router.

use std::collections::HashSet;

use askama::Template;
use itertools::Itertools;

use super::endpoints::{Sink, Source, StreamPorts};
use super::expr::constant_port;
use super::syntax::{Wire, literal, mask, pack};
use super::{CIRCUIT_PLANE, Module, PACKET_PLANE, Style};
use crate::netlist::{End, LinkId};
use crate::plan::{Plan, Port, Router};

#[derive(Template)]
#[template(path = "top.v")]
struct TopModule<'a> {
    style: &'a Style,
    summary: String,
    is_circuit_switched: bool,
    reset: &'static str,
    ports: &'a StreamPorts,
    links: Vec<&'a LinkWires>,
    sources: Vec<Source>,
    forks: Vec<Fork<'a>>,
    routers: Vec<Instance<'a>>,
    /// In a Gemini, whether each switch's circuit element is crossed.
    settings: Option<Vec<String>>,
    sinks: Vec<Sink>,
    unused: Vec<String>,
}

/// The wires of a link are `<name>_valid`, `_ready` and `_flit`.
#[derive(Clone)]
struct LinkWires {
    /// The name at the end that sends, and at the end that receives. They differ across stages.
    near: String,
    far: String,
    /// What the link's names are made from.
    stem: String,
    channels: usize,
    width: usize,
    stages: usize,
    /// `ready`, or `credit`: what the far end sends back.
    answer: &'static str,
    /// Which of its channels are adaptive, if any is.
    adaptive: Option<String>,
}

/// Where an endpoint's link meets the two planes of a Gemini.
struct Fork<'a> {
    part: &'static str,
    link: &'a LinkWires,
    /// The suffix of the part's ports that go the way of the link's flits, and of the others.
    along: &'static str,
    against: &'static str,
}

struct Instance<'a> {
    name: String,
    class: String,
    /// The wire that tells how a Gemini's circuit element is set.
    crossed: Option<String>,
    constants: Vec<(String, String)>,
    /// Each port's name, and its link.
    inputs: Vec<(&'a str, &'a LinkWires)>,
    outputs: Vec<(&'a str, &'a LinkWires)>,
}

impl LinkWires {
    /// The same link in one plane of a Gemini, where it has no stages.
    fn in_plane(&self, plane: &str) -> Self {
        let name = format!("{plane}{}", self.far);
        Self { near: name.clone(), far: name, ..self.clone() }
    }

    fn declared(&self) -> impl Iterator<Item = [Wire; 3]> {
        [(&self.near, "ready"), (&self.far, self.answer)].into_iter().dedup().map(
            |(name, answer)| {
                let signals =
                    [("valid", self.channels), (answer, self.channels), ("flit", self.width)];
                signals.map(|(signal, width)| Wire::new(format!("{name}_{signal}"), width))
            },
        )
    }
}

impl TopModule<'_> {
    /// Each packed output and its value. One concatenation simulates far faster than slices.
    fn packed_outputs(&self) -> Vec<(String, String)> {
        let sources = |signal: fn(&Source) -> String| pack(self.sources.iter().map(signal));
        let sinks = |signal: fn(&Sink) -> &String| pack(self.sinks.iter().map(signal));
        let error = |source: &Source| match source.permitted {
            Some(_) => format!("{}_error", source.name),
            None => literal(1, 0),
        };
        let always = [
            ("s_axis_tready", sources(Source::ready)),
            ("m_axis_tvalid", sinks(|sink| &sink.valid)),
            ("m_axis_tlast", sinks(|sink| &sink.last)),
            ("m_axis_tdata", sinks(|sink| &sink.data)),
            ("m_axis_tid", sinks(|sink| &sink.id)),
            ("route_error", sources(error)),
        ];
        let sideband = self.sinks[0].sideband.iter().enumerate().map(|(index, (port, _))| {
            (port.clone(), pack(self.sinks.iter().map(|sink| &sink.sideband[index].1)))
        });
        let settings = self.settings.as_ref().map(|bits| ("circuit_settings", pack(bits)));
        let fixed = always.into_iter().chain(settings);
        fixed.map(|(port, value)| (port.to_owned(), value)).chain(sideband).collect()
    }
}

pub fn emit(plan: &Plan, style: &Style) -> Module {
    let network = plan.network;
    let ports = StreamPorts::new(network);
    let mut taken = HashSet::new();
    let links =
        network.netlist().link_ids().map(|link| link_wires(plan, link, &mut taken)).collect_vec();
    let sources = (0..network.inputs()).map(|index| Source::new(plan, &ports, index)).collect_vec();
    let sinks = (0..network.outputs()).map(|index| Sink::new(plan, &ports, index)).collect_vec();
    let idle_sinks = sinks.iter().filter(|sink| sink.parts.is_empty()).map(|sink| &sink.ready);
    let unused =
        sources.iter().flat_map(|source| &source.unused).chain(idle_sinks).cloned().collect();
    let planes = [PACKET_PLANE, CIRCUIT_PLANE].map(|plane| {
        let links = links.iter().filter(|_| network.short_packet().is_some());
        links.map(|link| Some(link.as_ref()?.in_plane(plane))).collect_vec()
    });
    let mut module = TopModule {
        style,
        is_circuit_switched: network.is_circuit_switched(),
        summary: network.summary(),
        reset: network.design.reset.port(),
        ports: &ports,
        links: links.iter().flatten().collect(),
        sources,
        routers: plan.routers.iter().map(|router| instance(plan, router, &links)).collect(),
        forks: Vec::new(),
        settings: None,
        sinks,
        unused,
    };
    if network.short_packet().is_some() {
        module.split_into_planes(plan, &links, &planes);
    }
    style.file(style.prefix.clone(), &module)
}

impl<'a> TopModule<'a> {
    /// Makes a Gemini: all but the endpoints' own links are built twice.
    fn split_into_planes(
        &mut self,
        plan: &'a Plan,
        links: &'a [Option<LinkWires>],
        [packets, circuits]: &'a [Vec<Option<LinkWires>>; 2],
    ) {
        let netlist = plan.network.netlist();
        let forks = |ends: &'a [Option<LinkId>], part, along, against| {
            let links = ends.iter().flatten().filter_map(|id| links[id.index()].as_ref());
            links.map(move |link| Fork { part, link, along, against })
        };
        let mergers = forks(&netlist.egress, "merger", "o", "i");
        self.unused.extend(mergers.clone().map(|fork| format!("{}_setup", fork.link.far)));
        self.forks = forks(&netlist.ingress, "splitter", "i", "o").chain(mergers).collect();
        let inner = packets.iter().chain(circuits).flatten();
        self.links = self.forks.iter().map(|fork| fork.link).chain(inner).collect();

        let mut settings = vec![literal(1, 0); netlist.switches.len()];
        self.routers = plan.routers.iter().map(|router| instance(plan, router, packets)).collect();
        for router in &plan.routers {
            let twin = instance(plan, router, circuits);
            let [name, class] = [&twin.name, &twin.class].map(|it| format!("{CIRCUIT_PLANE}{it}"));
            let crossed = format!("{name}_crossed");
            settings[router.switch] = crossed.clone();
            self.routers.push(Instance { name, class, crossed: Some(crossed), ..twin });
        }
        self.settings = Some(settings);
    }
}

/// Each link that is built, with the name of its wires at the end that sends.
pub fn link_names(plan: &Plan) -> Vec<(LinkId, String)> {
    let mut taken = HashSet::new();
    let links = plan.network.netlist().link_ids();
    links.filter_map(|id| Some((id, link_wires(plan, id, &mut taken)?.near))).collect()
}

fn link_wires(plan: &Plan, id: LinkId, taken: &mut HashSet<String>) -> Option<LinkWires> {
    let (netlist, usage) = (plan.network.netlist(), &plan.network.verified.usage);
    let link = usage.is_used(id).then(|| netlist.link(id))?;
    let mut stem = match link.from {
        End::Endpoint(source) => format!("source{source}"),
        End::Port { switch, port } => {
            format!("{}_{}", netlist.switches[switch].name, netlist.rule_of(switch).outputs[port])
        }
    };
    while !taken.insert(stem.clone()) {
        stem = format!("{stem}_{}", id.index());
    }
    let stages = plan.network.stages(id);
    let far = match (link.from, link.to) {
        (End::Endpoint(_), _) => stem.clone(),
        (_, End::Endpoint(sink)) => format!("sink{sink}"),
        _ => format!("link_{stem}"),
    };
    let has_credits = plan.network.has_credits(id);
    let answer = if has_credits { "credit" } else { "ready" };
    let near = if stages == 0 && !has_credits { far.clone() } else { format!("launch_{stem}") };
    let (channels, width) = (usage.lanes(id).count(), plan.flit_width(plan.header.carried(id)));
    let adaptive = || usage.lanes(id).map(|lane| netlist.channels.is_adaptive(lane.channel));
    let adaptive = adaptive().contains(&true).then(|| mask(adaptive()));
    Some(LinkWires { near, far, stem, channels, width, stages, answer, adaptive })
}

fn instance<'a>(
    plan: &'a Plan,
    router: &'a Router,
    links: &'a [Option<LinkWires>],
) -> Instance<'a> {
    let (class, switch) =
        (&plan.classes[router.class], &plan.network.netlist().switches[router.switch]);
    let connect = |ports: &'a [Port], ids: &[Option<LinkId>]| {
        let wires = |port: &Port| links[ids[port.number]?.index()].as_ref();
        ports.iter().filter_map(|port| Some((port.name.as_str(), wires(port)?))).collect()
    };
    let constants = router.constants.iter().enumerate().map(|(index, value)| {
        let port = constant_port(class, index);
        (port.name, literal(port.width, value))
    });
    let seed = router.seed.map(|seed| ("seed_i".into(), format!("32'h{seed:08x}")));
    Instance {
        name: router.instance.clone(),
        class: class.name.clone(),
        crossed: None,
        constants: seed.into_iter().chain(constants).collect(),
        inputs: connect(&class.inputs, &switch.inputs),
        outputs: connect(&class.outputs, &switch.outputs),
    }
}
