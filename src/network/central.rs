//! What central control asks of a network's wiring.

use std::sync::Arc;

use itertools::Itertools;
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use super::Network;
use crate::design::checked::{Arbiter, Queuing, Settings, Switching};
use crate::design::{Problem, Problems};
use crate::netlist::{LinkId, Netlist, Rule};
use crate::route::{Decision, Expr};
use crate::text::fold;
use crate::topology::{Faults, Kind};

const DEFAULT_DEPTH: usize = 2;

/// Notes each key that is set to something that muxes have no use for.
pub fn check_keys(design: &Settings, problems: &mut Problems) {
    let options = &design.options;
    if options.switching != Switching::Central {
        return;
    }
    let given = &design.given;
    let routing = given.routing.as_ref().zip(Kind::find(&given.topology.kind));
    let has_routing = routing.is_some_and(|(asked, kind)| fold(asked) != fold(kind.routings[0]));
    // With faults, `flows` says which pairs may be lost.
    let has_faults = given.faults != Default::default();
    let (no_queues, by_settings) = ("there are no queues", "the settings decide where beats go");
    let refusals = [
        ("router.buffer_depth", design.buffer_depth != DEFAULT_DEPTH, no_queues),
        ("router.queuing", options.queuing != Queuing::Input, no_queues),
        ("router.flow_control", options.uses_credits, no_queues),
        ("router.max_packet_length", options.max_packet_length.is_some(), no_queues),
        ("router.virtual_channels", design.virtual_channels > Some(1), no_queues),
        ("router.arbiter", options.arbiter != Arbiter::RoundRobin, "there are no arbiters"),
        ("routing", has_routing, by_settings),
        ("ordering", !design.keep_order, by_settings),
        ("loopback", !design.loopback, by_settings),
        ("flows", !given.flows.is_empty() && !has_faults, by_settings),
        ("broadcast", options.broadcast, "the settings can always connect an input to many"),
    ];
    for (path, _, why) in refusals.into_iter().filter(|&(_, is_set, _)| is_set) {
        let cause = format!("`{path}` has no meaning with `control: central`: {why}");
        problems.push(design.problem_at(&[path], cause).help("leave this key out"));
    }
}

/// The switches that a Benes network needs no setting for (Waksman, 1968): the first of the whole,
/// and the first of each inner network but the innermost.
pub fn straight_switches(kind: &Kind, faults: &Faults, netlist: &Netlist) -> Vec<usize> {
    let far = |link: &Option<LinkId>| netlist.link((*link)?).to.switch();
    let onward = |&switch: &usize| netlist.switches[switch].outputs.iter().filter_map(far);
    let first = far(&netlist.ingress[0]).filter(|_| kind.name == "benes" && faults.is_empty());
    let levels = std::iter::successors(Some(Vec::from_iter(first)), |level| {
        Some(level.iter().flat_map(onward).collect())
    });
    let outer_levels = netlist.inputs().next_power_of_two().ilog2().saturating_sub(1);
    let is_whole = |&switch: &usize| netlist.switches[switch].inputs.iter().all(Option::is_some);
    levels.take(outer_levels as usize).flatten().filter(is_whole).collect()
}

/// Sends every route straight through these switches, so that the proof is of the fabric as built.
pub fn straighten(design: &Settings, kind: &Kind, faults: &Faults, netlist: &mut Netlist) {
    let switches = straight_switches(kind, faults, netlist);
    let is_central = design.options.switching == Switching::Central;
    let Some(&first) = switches.first().filter(|_| is_central) else { return };
    let rule = Rule { decision: Decision::take(Expr::InPort), ..netlist.rule_of(first).clone() };
    for switch in switches {
        netlist.switches[switch].rule = netlist.rules.len();
    }
    netlist.rules.push(Arc::new(rule));
}

impl Network {
    /// Whether it is only muxes, which `cfg_settings` sets.
    pub(crate) fn is_central(&self) -> bool {
        self.design.options.switching == Switching::Central
    }

    /// The cycles that a beat takes to cross an idle switch.
    pub(crate) fn switch_time(&self) -> usize {
        usize::from(!self.is_central())
    }

    /// The switches, each after all that lead to it over the links that `counts` picks. If those
    /// form a loop, one of its switches.
    pub(crate) fn switch_order(
        &self,
        counts: impl Fn(LinkId) -> bool,
    ) -> Result<Vec<usize>, usize> {
        let netlist = self.netlist();
        let mut graph = DiGraph::<(), ()>::new();
        let nodes = netlist.switches.iter().map(|_| graph.add_node(())).collect_vec();
        let links = netlist.link_ids().filter(|&link| counts(link));
        let ends = links.filter_map(|link| netlist.link(link).switches());
        graph.extend_with_edges(ends.map(|(from, to)| (nodes[from], nodes[to])));
        let order = toposort(&graph, None).map_err(|cycle| cycle.node_id().index())?;
        Ok(order.into_iter().map(|node| node.index()).collect())
    }

    /// Why this wiring cannot be built of muxes alone, and the cure.
    pub(crate) fn unfit_for_muxes(&self) -> Option<(String, &'static str)> {
        let netlist = self.netlist();
        if netlist.rules.iter().any(|rule| rule.buses.is_some()) {
            let cause = "the inputs of a bus take turns, so it has no settings to hold";
            return Some((cause.into(), "use `kind: crossbar`"));
        }
        if netlist.exits_anywhere || self.short_packet().is_some() {
            let cause = format!("a {} sets its own switches, packet by packet", self.kind.name);
            return Some((cause, "use a `crossbar`, or a multistage kind such as `benes`"));
        }
        let switch = self.switch_order(|link| self.stages(link) == 0).err()?;
        let name = netlist.switches[switch].label();
        let cause =
            format!("links lead from `{name}` back to it, so muxes alone would form a loop");
        Some((cause, "add `link: {pipeline: 1}`, or use a multistage kind such as `benes`"))
    }
}

pub fn check(network: &Network) -> Result<(), Problem> {
    match network.is_central().then(|| network.unfit_for_muxes()).flatten() {
        Some((cause, cure)) => {
            Err(network.design.problem_at(&["router.control"], cause).help(cure))
        }
        None => Ok(()),
    }
}
