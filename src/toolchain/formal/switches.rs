//! Each switch as the end-to-end proofs see it: between the feeds and the drains of its links.

use std::collections::BTreeSet;

use itertools::Itertools;
use petgraph::algo::toposort;
use petgraph::graph::DiGraph;

use crate::design::checked::Arbiter;
use crate::hardware::Signal;
use crate::hardware::plan::Plan;
use crate::hardware::plan::weights::lane_weights;
use crate::hardware::syntax::concat;
use crate::network::netlist::{Lane, LinkId};

/// Where flits enter the proof's circuit, at a `feed`, or leave it, at a `drain`.
pub struct End {
    pub module: &'static str,
    pub name: String,
    pub link: Option<LinkId>,
    /// Whether that link is between two switches.
    pub is_link: bool,
    pub channels: usize,
    pub header_width: usize,
    pub ways: String,
    /// The bits of the header that hold the destination, which a multicast leaves open.
    pub digits: usize,
    pub valid: String,
    pub ready: String,
    pub last: String,
    pub header: String,
    pub mark: String,
}

/// The parameters and the connections of its `token` and its `progress`.
pub struct Switch {
    pub ends: String,
    pub token: String,
    pub lanes: String,
    pub progress: String,
}

/// Whether packets pick their way.
pub fn picks(plan: &Plan) -> bool {
    plan.classes.iter().any(|class| class.chooses())
}

/// Whether they do, and their turns lead from some link back to it. The lanes of a link then share an
/// allocator, so each may wait for the others, and the argument of `delivery.v` would be circular.
pub fn picks_in_a_cycle(plan: &Plan) -> bool {
    picks(plan) && {
        let mut turns = BTreeSet::new();
        plan.network.verified.for_each_turn(|turn| {
            turns.insert((turn.from.link.0, turn.to.link.0));
        });
        toposort(&DiGraph::<(), ()>::from_edges(turns), None).is_err()
    }
}

fn has_buses(plan: &Plan) -> bool {
    let netlist = plan.network.netlist();
    (0..netlist.switches.len()).any(|switch| netlist.rule_of(switch).buses.is_some())
}

/// Whether no switch is harder to prove than one of three inputs with queues of two flits.
pub fn are_small(plan: &Plan) -> bool {
    const ROUNDS: usize = 36;
    let (netlist, usage) = (plan.network.netlist(), &plan.network.verified.usage);
    let lanes = netlist.link_ids().flat_map(|link| usage.lanes(link));
    let inputs = lanes.filter_map(|lane| Some((netlist.link(lane.link).to.switch()?, lane)));
    inputs.into_group_map().values().all(|inputs| rounds(plan, inputs) <= ROUNDS)
}

/// Why delivery is not proved.
pub fn obstacle(plan: &Plan, is_asked: bool) -> Option<&'static str> {
    let (network, options) = (plan.network, &plan.network.design.options);
    let (netlist, usage) = (network.netlist(), &network.verified.usage);
    Some(if options.arbiter == Arbiter::FixedPriority {
        "under `fixed_priority` an input can starve"
    } else if network.verified.cycle.is_some() {
        "its routes can deadlock"
    } else if options.copies_packets() {
        "it is not built for packets that are copied"
    } else if netlist.link_ids().any(|link| usage.lanes(link).count() > 2) {
        "it is not built for links with over two virtual channels"
    } else if options.on_conflict.drops() {
        "it is not built for packets that are dropped"
    } else if network.levels().iter().any(|&level| level > 0) {
        "it is not built for priorities"
    } else if has_buses(plan) && netlist.switches.len() > 1 {
        "it is not built for a bus among other switches"
    } else if !is_asked && !are_small(plan) {
        "with large switches or queues it runs only for `--only delivery`"
    } else {
        return None;
    })
}

pub fn gather<'a>(plan: &Plan, ends: impl Iterator<Item = &'a End>) -> Vec<Switch> {
    let (netlist, usage) = (plan.network.netlist(), &plan.network.verified.usage);
    let placed = ends.filter_map(|end| {
        let link = netlist.link(end.link.filter(|&it| usage.is_used(it))?);
        Some((if end.module == "feed" { link.to } else { link.from }.switch()?, end))
    });
    let groups = placed.into_group_map().into_iter().sorted_by_key(|(switch, _)| *switch);
    let split =
        |(_, ends): (usize, Vec<&'a End>)| ends.into_iter().partition(|it| it.module == "feed");
    groups
        .map(split)
        .map(|(feeds, drains): (Vec<_>, Vec<_>)| switch(plan, &feeds, &drains))
        .collect()
}

/// The longest that a beat may wait in a switch. Each packet that is queued before it waits for a
/// turn of every input, and a packet that has ended at its input leaves with the flits that are held.
fn rounds(plan: &Plan, inputs: &[Lane]) -> usize {
    let (network, weights) = (plan.network, lane_weights(plan.network));
    let channels = network.verified.usage.channels;
    let share = |lane: &Lane| weights.as_ref().map_or(1, |it| it[lane.index(channels)] as usize);
    let links = network.netlist().link_ids().map(|link| network.link(link));
    let flight = links.map(|link| link.flight()).max().unwrap_or(0);
    let held = network.design.buffer_depth + 2 * flight;
    (held + 1) * inputs.iter().map(share).sum::<usize>() * (held + 2)
}

fn switch(plan: &Plan, feeds: &[&End], drains: &[&End]) -> Switch {
    let usage = &plan.network.verified.usage;
    let packed =
        |ends: &[&End], each: &dyn Fn(&End) -> String| concat(ends.iter().rev().map(|it| each(it)));
    let nets = |ends, net: &str| packed(ends, &|end| format!("{}_{net}", end.name));
    let lanes = |ends: &[&End]| -> Vec<Lane> {
        ends.iter().filter_map(|end| end.link).flat_map(|link| usage.lanes(link)).collect()
    };
    let (inputs, outputs) = (lanes(feeds), lanes(drains));
    // Not the turns that are built: those that no route takes might close a cycle.
    let mut turns = vec![false; inputs.len() * outputs.len()];
    // Where packets pick their way, a turn waits on every lane of its link.
    let picks = picks(plan);
    plan.network.verified.for_each_turn(|turn| {
        let Some(from) = inputs.iter().position(|it| *it == turn.from) else { return };
        let is_awaited = |lane: &Lane| *lane == turn.to || picks && lane.link == turn.to.link;
        for to in outputs.iter().positions(is_awaited) {
            turns[from * outputs.len() + to] = true;
        }
    });
    let sinks = drains.iter().flat_map(|end| vec![!end.is_link; end.channels]);
    let token = [
        nets(feeds, "first"),
        nets(drains, "first"),
        packed(drains, &|end| format!("|({} & {})", end.valid, end.ready)),
        nets(feeds, "token"),
        nets(drains, "token"),
    ];
    // At an endpoint, tready may wait for tvalid.
    let has_room = |end: &End| match end.is_link {
        true => end.ready.clone(),
        false => format!("({} || !{})", end.ready, end.valid),
    };
    let goes = |end: &End| {
        format!("{{{}{{{}_first}}}} & {} & {}", end.channels, end.name, end.valid, end.ready)
    };
    let progress = [
        nets(feeds, "marked"),
        format!("|{}", nets(feeds, "first")),
        packed(drains, &goes),
        packed(feeds, &has_room),
        nets(feeds, "open"),
        packed(drains, &has_room),
        nets(drains, "open"),
    ];
    Switch {
        ends: format!("{}, {}", feeds.len(), drains.len()),
        token: token.join(", "),
        lanes: format!(
            "{}, {}, {}, {}, {}, {}, {}",
            inputs.len(),
            outputs.len(),
            rounds(plan, &inputs),
            Signal::mask(turns.into_iter()),
            Signal::mask(sinks),
            u8::from(plan.network.design.options.switching.holds_packets()),
            u8::from(has_buses(plan)),
        ),
        progress: progress.join(", "),
    }
}
