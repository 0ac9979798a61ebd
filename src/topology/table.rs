//! Routing for any graph, by a table in each switch.
//!
//! The switches are ranked, so that each link leads up or down. Routes that never turn up after
//! going down cannot wait for each other in a cycle. `up_down` takes only such routes. `table`
//! takes shortest ones, and moves to the next virtual channel at each such turn.

use std::collections::VecDeque;
use std::sync::Arc;

use itertools::Itertools;

use super::ranking::{Graph, Slope, Span};
use super::request::product;
use crate::design::{Key, Problem};
use crate::netlist::{Address, End, Netlist, Rule};
use crate::route::{Decision, Expr};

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
    let mut tables = Tables::new(netlist, &graph, routing == UP_DOWN);
    for (dest, link) in netlist.egress.iter().enumerate() {
        if let Some(End::Port { switch, port }) = link.map(|link| netlist.link(link).from) {
            tables.fill(dest, switch, port);
        }
    }
    let rule = |switch| {
        let decision = tables.decision(netlist, switch);
        Arc::new(Rule { decision, ..netlist.rule_of(switch).clone() })
    };
    netlist.rules = (0..switches).map(rule).collect();
    netlist.switches.iter_mut().zip(0..).for_each(|(switch, rule)| switch.rule = rule);
    netlist.address = Address::whole(outputs);
    Ok(())
}

/// A switch, and whether a packet in it is barred from going up.
#[derive(Clone, Copy)]
struct State {
    switch: usize,
    must_descend: bool,
}

impl State {
    fn index(self) -> usize {
        2 * self.switch + usize::from(self.must_descend)
    }
}

struct Tables<'a> {
    graph: &'a Graph,
    is_up_down: bool,
    outputs: usize,
    /// For each state, the sources that start in it.
    sources: Vec<usize>,
    /// For each span, the pairs that are routed over it so far.
    load: Vec<usize>,
    /// For each state, the port for each destination. Empty until a packet gets there.
    ports: Vec<Vec<Option<u32>>>,
}

impl<'a> Tables<'a> {
    fn new(netlist: &Netlist, graph: &'a Graph, is_up_down: bool) -> Self {
        let states = 2 * netlist.switches.len();
        let mut sources = vec![0; states];
        for switch in netlist.ingress.iter().filter_map(|&id| netlist.link(id?).to.switch()) {
            sources[State { switch, must_descend: false }.index()] += 1;
        }
        let (load, ports) = (vec![0; graph.spans.len()], vec![Vec::new(); states]);
        Self { graph, is_up_down, outputs: netlist.outputs(), sources, load, ports }
    }

    /// Where a packet is after a span.
    fn after(&self, span: &Span) -> State {
        State { switch: span.to, must_descend: self.is_up_down && span.slope == Slope::Down }
    }

    /// The states of a switch from which a packet may take a span of this slope.
    fn before(&self, switch: usize, slope: Slope) -> impl Iterator<Item = State> + use<> {
        let states = if self.is_up_down && slope != Slope::Up { 2 } else { 1 };
        [false, true].map(|must_descend| State { switch, must_descend }).into_iter().take(states)
    }

    /// The states from which `goal` can be reached, nearest first, and every state's distance.
    fn search(&self, goal: usize) -> (Vec<State>, Vec<Option<usize>>) {
        let mut distances = vec![None; self.ports.len()];
        let mut pending: VecDeque<State> = self.before(goal, Slope::Level).collect();
        pending.iter().for_each(|state| distances[state.index()] = Some(0));
        let mut reached = Vec::new();
        while let Some(state) = pending.pop_front() {
            let further = distances[state.index()].map(|distance| distance + 1);
            let spans = self.graph.arriving(state.switch);
            for span in spans.filter(|span| self.after(span).index() == state.index()) {
                for earlier in self.before(span.from, span.slope) {
                    if distances[earlier.index()].is_none() {
                        distances[earlier.index()] = further;
                        pending.push_back(earlier);
                    }
                }
            }
            reached.push(state);
        }
        (reached, distances)
    }

    /// Routes every source to a destination, which is at port `exit` of the switch `goal`.
    fn fill(&mut self, dest: usize, goal: usize, exit: usize) {
        let (reached, distances) = self.search(goal);
        // For each state, the turns that remain at best, and whether the best way on is up.
        let mut outlook = vec![(0, false); distances.len()];
        let mut choices = Vec::with_capacity(reached.len());
        for &state in &reached {
            let nearer = distances[state.index()].and_then(|distance| distance.checked_sub(1));
            let is_onward = |span: &&Span| {
                let is_allowed = !state.must_descend || span.slope != Slope::Up;
                is_allowed && nearer.is_some() && distances[self.after(span).index()] == nearer
            };
            // Of equals it prefers not to go up, so one table is best however a packet came in.
            let cost = |span: &Span| {
                let (turns, goes_up) = outlook[self.after(span).index()];
                let turns = turns + usize::from(span.slope == Slope::Down && goes_up);
                (turns, span.slope == Slope::Up && !self.is_up_down)
            };
            let best =
                self.graph.leaving(state.switch).filter(is_onward).min_set_by_key(|s| cost(s));
            outlook[state.index()] = best.first().map_or((0, false), |span| cost(span));
            choices.push(best);
        }

        // Farthest first, so that all the pairs that come to a switch are known when it chooses.
        let mut pairs = self.sources.clone();
        for (state, choices) in reached.iter().map(|state| state.index()).zip(choices).rev() {
            if pairs[state] == 0 {
                continue;
            }
            let chosen = choices.into_iter().min_by_key(|span| self.load[span.index]);
            if let Some(span) = chosen {
                self.load[span.index] += pairs[state];
                pairs[self.after(span).index()] += pairs[state];
            }
            self.ports[state].resize(self.outputs, None);
            self.ports[state][dest] = Some(chosen.map_or(exit, |span| span.out_port) as u32);
        }
    }

    fn decision(&mut self, netlist: &Netlist, switch: usize) -> Decision {
        let mut table = |name: &str, must_descend: bool| {
            let mut ports = std::mem::take(&mut self.ports[State { switch, must_descend }.index()]);
            ports.resize(self.outputs, None);
            Expr::Dest(0).look_up(name, ports).named(name)
        };
        let rule = netlist.rule_of(switch);
        let mut came_down = vec![Some(0); rule.inputs.len()];
        for span in self.graph.arriving(switch).filter(|span| span.slope == Slope::Down) {
            came_down[span.in_port] = Some(1);
        }
        let came_down = Expr::InPort.look_up("came_down", came_down);
        let port = table("port", false);
        if self.is_up_down {
            return Decision::take(came_down.select(table("port_down", true), port));
        }
        let leads = |name: &str, slope: Slope| {
            let mut flags = vec![Some(0); rule.outputs.len()];
            for span in self.graph.leaving(switch).filter(|span| span.slope == slope) {
                flags[span.out_port] = Some(1);
            }
            port.look_up(name, flags)
        };
        // The way in and the way out settle the channel, so none of this becomes hardware.
        let onward = Expr::InChannel + came_down.select(leads("leads_up", Slope::Up), 0);
        Decision::take_on(&port, leads("leads_away", Slope::Level).select(0, onward))
    }
}
