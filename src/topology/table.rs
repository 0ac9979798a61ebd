//! Routing for any graph, by a table in each switch.
//!
//! `up_down` takes the routes of [`ranked`] as they are. `table` starts from those, or on a [`grid`]
//! from dimension order, and then moves routes off the busiest links.

mod balance;
mod graph;
mod grid;
mod ranked;
mod turns;

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::request::product;
use crate::design::{Key, Problem};
use crate::netlist::{Address, End, Netlist, Rule};
use crate::route::{Decision, Expr};
use graph::{Graph, Slope, Tree};
use turns::Turns;

pub const TABLE: &str = "table";
pub const UP_DOWN: &str = "up_down";

/// The most switches times destinations.
const MAX_ENTRIES: usize = 1 << 22;

/// Replaces every switch's rule with tables. Ports and places stay. `blame` is where to say that
/// the tables are too large. A pair with no route gets no entry, and the proof names it.
pub fn route(netlist: &mut Netlist, routing: &str, blame: &Key) -> Result<(), Problem> {
    let (switches, outputs) = (netlist.switches.len(), netlist.outputs());
    if product([switches, outputs]) > MAX_ENTRIES {
        let cause = format!(
            "routing tables for {switches} switches and {outputs} destinations have over \
             {MAX_ENTRIES} entries, the limit"
        );
        let help =
            "make it smaller, or use a kind such as `mesh` with its own routing and no `faults`";
        return Err(blame.problem(cause).help(help));
    }
    let graph = Graph::new(netlist);
    let decisions =
        if routing == UP_DOWN { up_down(netlist, &graph) } else { table(netlist, &graph) };
    let rule = |(switch, decision)| Arc::new(Rule { decision, ..netlist.rule_of(switch).clone() });
    netlist.rules = decisions.into_iter().enumerate().map(rule).collect();
    netlist.switches.iter_mut().zip(0..).for_each(|(switch, rule)| switch.rule = rule);
    netlist.address = Address::whole(outputs);
    Ok(())
}

fn table(netlist: &Netlist, graph: &Graph) -> Vec<Decision> {
    let (mut trees, turns) = balance::routes(graph);
    for tree in &mut trees {
        // An entry that no packet reads is left open, for synthesis to choose.
        let flows = graph.flows(tree);
        flows.iter().positions(|&flow| flow == 0).for_each(|idle| tree[idle] = graph::NOWHERE);
    }
    let decision = |(switch, ports)| {
        let port = Expr::Dest(0).look_up("port", ports).named("port");
        Decision::take_on(&port, channel(netlist.rule_of(switch), graph, &turns, switch, &port))
    };
    ports(netlist, graph, &trees, graph.switches()).into_iter().enumerate().map(decision).collect()
}

/// The way in and the way out settle the channel, so none of this becomes hardware.
fn channel(rule: &Rule, graph: &Graph, turns: &Turns, switch: usize, port: &Expr) -> Expr {
    let (outputs, channels) = (rule.outputs.len(), turns.channels);
    let mut table = Vec::new();
    for from in graph.arriving(switch).filter(|_| channels > 1) {
        for (to, channel) in iproduct!(graph.leaving(switch), 0..channels) {
            if let Some(onward @ 1..) = turns.channel(from, channel, to) {
                table.resize(rule.inputs.len() * outputs * channels, Some(0));
                table[(from.in_port * outputs + to.out_port) * channels + channel] =
                    Some(onward as u32);
            }
        }
    }
    let turn = (Expr::InPort * outputs + port) * channels + Expr::InChannel;
    if table.is_empty() { 0.into() } else { turn.look_up("channel", table) }
}

fn up_down(netlist: &Netlist, graph: &Graph) -> Vec<Decision> {
    let mut free = ports(netlist, graph, &ranked::trees(graph, true), 2 * graph.switches());
    let descending = free.split_off(graph.switches());
    let decision = |(switch, (free, descending))| {
        let table = |name: &str, ports| Expr::Dest(0).look_up(name, ports).named(name);
        let mut came_down = vec![Some(0); netlist.rule_of(switch).inputs.len()];
        for span in graph.arriving(switch).filter(|span| span.slope == Slope::Down) {
            came_down[span.in_port] = Some(1);
        }
        let came_down = Expr::InPort.look_up("came_down", came_down);
        Decision::take(came_down.select(table("port_down", descending), table("port", free)))
    };
    free.into_iter().zip(descending).enumerate().map(decision).collect()
}

/// For each of the trees' `states`, the port for each destination.
fn ports(netlist: &Netlist, graph: &Graph, trees: &[Tree], states: usize) -> Vec<Vec<Option<u32>>> {
    let port = |tree: &Tree, state| Some(graph.onward(tree, state)?.out_port as u32);
    let table = |state| trees.iter().map(|tree| port(tree, state)).collect_vec();
    let mut ports = (0..states).map(table).collect_vec();
    for (dest, link) in netlist.egress.iter().enumerate() {
        if let Some(End::Port { switch, port }) = link.map(|link| netlist.link(link).from) {
            for state in (switch..states).step_by(graph.switches()) {
                ports[state][dest] = Some(port as u32);
            }
        }
    }
    ports
}
