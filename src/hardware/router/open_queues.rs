//! Outputs that read the two registers of a queue themselves, so that the queue needs no mux.
//!
//! A mux of up to four legs takes one 6-input LUT a bit, and one of three or four takes two 4-input
//! LUTs. So an output of few inputs has a leg to spare, and an *open* queue's second register takes it.

use itertools::Itertools;

use super::{Router, chains, net, swaps};
use crate::design::Technology;
use crate::hardware::graph::Signal;
use crate::hardware::plan::{FieldSet, Plan, RouterClass};

/// For each input lane, whether its queue is open, and how many of those [swap their legs](swaps).
/// All targets of the others must have a leg to spare.
pub(super) fn choose(plan: &Plan, class: &RouterClass) -> (Vec<bool>, usize) {
    let technology = plan.network.design.given.technology;
    let mut is_open = vec![false; class.input_lanes.len()];
    if technology == Technology::Cells || !plan.has_skid_queues() || class.buses.is_some() {
        return (is_open, 0);
    }
    let may_open = |index: usize| {
        let lane = &class.input_lanes[index];
        lane.stored.data_width() > 0
            && !class.inputs[lane.port].is_shallow
            && !plan.is_atomic(class, lane)
    };
    if class.chooses() {
        return (chains::choose_open(plan, class, may_open), 0);
    }
    let is_lut6 = technology == Technology::Lut6;
    let paired = swaps::paired_lanes(class);
    if is_lut6 && paired > 0 && (0..paired).all(may_open) {
        is_open[..paired].fill(true);
        return (is_open, paired);
    }
    let spare = if is_lut6 { 2..=3 } else { 3..=3 };
    let mut legs = class.output_lanes.iter().map(|lane| lane.sources.len()).collect_vec();
    // The lanes with the fewest targets use up the fewest legs.
    for (index, lane) in class.input_lanes.iter().enumerate().sorted_by_key(|it| it.1.targets.len())
    {
        let fits = lane.targets.iter().all(|&to| spare.contains(&legs[to]));
        if fits && may_open(index) {
            lane.targets.iter().for_each(|&to| legs[to] += 1);
            is_open[index] = true;
        }
    }
    (is_open, 0)
}

impl Router<'_> {
    /// The flit of an output lane's owner, if one of its sources has an open queue.
    pub(super) fn flit_from_registers(&mut self, output: usize) -> Option<Signal> {
        let (lane, grant) = (&self.class.output_lanes[output], self.grants[output].clone());
        let open = lane.sources.iter().position(|&(from, _)| self.is_open[from])?;
        let (fields, width) = (self.fields_of(output), self.body_width(output));
        let heads = lane.sources.iter().map(|&(from, at)| self.flit_from(from, at, fields));
        let heads = heads.collect_vec();
        let body = match self.paired {
            0 => self.body_from_registers(output, open, &heads),
            _ => self.body_from_legs(output),
        };
        let headers = heads.iter().map(|head| head.above(width)).collect_vec();
        let header = match &headers[..] {
            [first, second] => grant.bit(0).select(first.clone(), second.clone()),
            _ => {
                let terms = headers.iter().enumerate().map(|(at, it)| it.gated(grant.bit(at)));
                terms.reduce(|sum, term| sum | term).expect("an output has a source")
            }
        };
        Some(Signal::concat([header, body]))
    }

    /// The body of an output lane's owner, where source number `open` takes the spare leg.
    fn body_from_registers(&mut self, output: usize, open: usize, heads: &[Signal]) -> Signal {
        let (lane, grant) = (&self.class.output_lanes[output], self.grants[output].clone());
        let (name, body) = (&lane.name, self.body_width(output));

        // Each half of the mux has two legs, and a signal that is high for the first.
        let registers = |at: usize| {
            let source = lane.sources[at].0;
            (self.is_newer(source), self.bodies(source, output))
        };
        let others = (0..heads.len()).filter(|&at| at != open).collect_vec();
        let (is_newer, [newer, older]) = registers(open);
        let (is_first, [first, second]) = match others[..] {
            [other] if self.is_open[lane.sources[other].0] => registers(other),
            _ => {
                let ends = [others[0], others[others.len() - 1]];
                (grant.bit(others[0]), ends.map(|at| heads[at].slice(0, body)))
            }
        };
        let owns = grant.bit(open);
        let is_lut6 = self.module.library.context.style.is_lut6();
        let leg = match others[..] {
            // Without `owns`, or synthesis would see through it, and build the queue's mux again.
            [_, second] if is_lut6 => is_first | (!grant.bit(second) & is_newer),
            _ => owns.select(is_newer, is_first),
        };
        let leg = self.module.define(format!("{name}_leg"), leg);
        let rest = if heads.len() == 2 && !self.is_open[lane.sources[others[0]].0] {
            first
        } else {
            leg.select(first, second)
        };
        if is_lut6 {
            owns.select(leg.select(newer, older), rest)
        } else {
            // A chain, as in the mux block. Its first LUT is bypassed by the other grants and not by
            // `owns`, or synthesis would see how the two are related, and undo it.
            let passes = Signal::any_of(others.iter().map(|&at| grant.bit(at)));
            let chain = passes.select(rest, leg.repeated(body));
            let chain = self.module.define(format!("{name}_chain"), chain);
            owns.select((&chain & newer) | (!&chain & older), chain)
        }
    }

    pub(super) fn fields_of(&self, output: usize) -> FieldSet {
        self.class.outputs[self.class.output_lanes[output].port].fields
    }

    /// The bits of an output lane's flit that no router reads.
    pub(super) fn body_width(&self, output: usize) -> usize {
        let fields = self.fields_of(output);
        self.plan.flit_width(fields) - self.plan.steering_width(fields)
    }

    /// Whether the body of an open queue's head is in its newer register.
    pub(super) fn is_newer(&self, source: usize) -> Signal {
        net(&self.class.input_lanes[source].name, "queue_is_newer", 1)
    }

    /// The bodies in an open queue's newer and older register, as an output lane needs them.
    pub(super) fn bodies(&self, source: usize, output: usize) -> [Signal; 2] {
        let width = self.body_width(output);
        ["newer", "older"].map(|it| self.register(source, it, output).slice(0, width))
    }

    /// One register of an input lane's queue, as a flit for an output lane.
    fn register(&self, source: usize, which: &str, output: usize) -> Signal {
        let lane = &self.class.input_lanes[source];
        let stored = net(&lane.name, &format!("queue_{which}"), self.plan.flit_width(lane.stored));
        let header = lane.stored.iter().map(|field| &self.plan.header.fields[field]);
        let parts = [("last", 1)].into_iter().chain(header.map(|it| (it.name.as_str(), it.width)));
        self.flit_of(source, self.fields_of(output), |name, width| {
            let above: usize = parts.clone().take_while(|it| it.0 != name).map(|it| it.1).sum();
            stored.slice(stored.width() - above - width, width)
        })
    }
}
