//! Circuits that packets set up for themselves, and the networks on which that is safe.
//!
//! A set-up holds the links behind it while it waits for the next, as a wormhole packet does. So
//! the same proof shows that it cannot deadlock, provided that it holds with one channel: a circuit
//! takes a whole link. The proof also rules out a combinational loop, which would be a cycle of turns.

use super::Network;
use crate::design::checked::{Arbiter, Queuing, Settings, Switching};
use crate::design::{Problem, Problems};
use crate::netlist::{End, LinkId, Netlist};
use crate::proof::Verified;
use crate::topology::gemini;

const SWITCHING: &str = "router.switching";
const DEFAULT_DEPTH: usize = 2;
const NO_STAGE: &str = "a register stage would take beats before their path is held";

impl Network {
    /// Whether every packet sets up a circuit, so that no beat is ever stored.
    pub(crate) fn is_circuit_switched(&self) -> bool {
        is_circuit_switched(&self.design)
    }

    /// Whether any packet does.
    pub(crate) fn has_circuits(&self) -> bool {
        has_circuits(&self.design)
    }

    /// In a Gemini network, the most beats of a packet that takes the packet plane.
    pub(crate) fn short_packet(&self) -> Option<usize> {
        short_packet(&self.design)
    }

    /// The cycles that a lone beat spends on a link: in its stages, or in a Gemini input's queue.
    pub(crate) fn delay(&self, id: LinkId) -> usize {
        let is_input = matches!(self.netlist().link(id).from, End::Endpoint(_));
        self.stages(id) + usize::from(is_input && self.short_packet().is_some())
    }
}

fn short_packet(design: &Settings) -> Option<usize> {
    gemini::short_packet(&design.given.topology)
}

fn is_circuit_switched(design: &Settings) -> bool {
    design.options.switching == Switching::Circuit
}

fn has_circuits(design: &Settings) -> bool {
    is_circuit_switched(design) || short_packet(design).is_some()
}

/// Notes each key that is set to something that circuits have no use for.
pub fn check_keys(design: &Settings, problems: &mut Problems) {
    if !has_circuits(design) {
        return;
    }
    let (options, short_packet) = (&design.options, short_packet(design));
    let is_gemini = short_packet.is_some();
    let no_queues = match is_gemini {
        true => "its packet plane has the default routers",
        false => "a circuit has no queues",
    };
    let refusals = [
        (
            SWITCHING,
            is_gemini && options.switching != Switching::Wormhole,
            "each plane has its own",
        ),
        (
            "router.control",
            options.switching == Switching::Central,
            "its packets set up their own circuits",
        ),
        ("router.buffer_depth", !is_gemini && design.buffer_depth != DEFAULT_DEPTH, no_queues),
        ("router.queuing", options.queuing != Queuing::Input, no_queues),
        ("router.flow_control", options.uses_credits, no_queues),
        (
            "router.virtual_channels",
            design.virtual_channels > Some(1),
            "a circuit takes a whole link",
        ),
        ("router.register_outputs", design.register_outputs, NO_STAGE),
        ("link.pipeline", design.link_pipeline > 0, NO_STAGE),
        (
            "router.arbiter",
            options.arbiter != Arbiter::RoundRobin,
            "a source asks again only once its circuit is freed, so none can keep its turn",
        ),
        ("broadcast", options.broadcast, "set-ups that each held several outputs could deadlock"),
    ];
    let feature = if is_gemini { "kind: gemini" } else { "switching: circuit" };
    for (path, _, why) in refusals.into_iter().filter(|&(_, is_set, _)| is_set) {
        let cause = format!("`{path}` has no meaning with `{feature}`: {why}");
        problems.push(design.problem_at(&[path], cause).help("leave this key out"));
    }
    if let Some((short, longest)) = short_packet.zip(options.max_packet_length)
        && longest <= short
    {
        let cause = format!("only packets of over {short} beats take the circuit plane");
        let help = "lower `topology.short_packet`, or use `kind: banyan` for short packets alone";
        problems.push(design.problem_at(&["router.max_packet_length"], cause).help(help));
    }
}

/// Refuses wiring or routing that a circuit cannot follow.
pub fn check_netlist(design: &Settings, netlist: &Netlist) -> Result<(), Problem> {
    let (path, cause, help) = if !has_circuits(design) {
        return Ok(());
    } else if netlist.rules.iter().any(|rule| rule.buses.is_some()) {
        (SWITCHING, "a bus is shared beat by beat, so no circuit can hold it", "use a `crossbar`")
    } else if netlist.has_choice() {
        let cause = "a circuit follows its pair's one route, and this routing picks among several";
        ("routing", cause, "leave this key out")
    } else if netlist.links.iter().any(|link| link.pipeline > Some(0)) {
        (SWITCHING, NO_STAGE, "take `pipeline` off the links")
    } else {
        return Ok(());
    };
    Err(design.problem_at(&[path], cause).help(help))
}

/// Refuses routes that are safe only with virtual channels, even under `allow_deadlock`.
pub fn check_proof(design: &Settings, verified: &Verified) -> Result<(), Problem> {
    if !has_circuits(design) || (verified.cycle.is_none() && verified.usage.channels == 1) {
        return Ok(());
    }
    let cause = "circuits on these routes could wait for each other in a cycle\n\
        packets avoid that with virtual channels, but a circuit takes a whole link";
    let help = "use `routing: up_down` if all links are two-way, or else a mesh, a crossbar or \
        a multistage network";
    Err(design.problem_at(&[SWITCHING], cause).help(help))
}
