//! The muxes of a router that chooses, in 4-input LUTs: chains of one LUT for each two legs.
//!
//! They work as those of the `mux` block do. But their selects are decoded after the grant's
//! register, because the path into it is the critical one, and a pair of legs may be the two
//! registers of an [open queue](super::open_queues).

use itertools::Itertools;

use super::Router;
use crate::design::Technology;
use crate::hardware::blocks::ONEHOT_MUX;
use crate::hardware::graph::Signal;
use crate::hardware::plan::{Plan, Port, RouterClass};

/// A longer chain would be the critical path.
const MOST_LEGS: usize = 8;

/// The legs that one LUT of each bit serves.
struct Pair {
    is_granted: Signal,
    first: Signal,
    /// Whether the second leg is the one granted, and that leg.
    second: Option<(Signal, Signal)>,
}

/// Which of the input lanes that `may_open` have an open queue. That saves the queue's mux, and adds
/// a leg at each target, which is free where the legs are odd.
pub(super) fn choose_open(
    plan: &Plan,
    class: &RouterClass,
    may_open: impl Fn(usize) -> bool,
) -> Vec<bool> {
    let mut is_open = vec![false; class.input_lanes.len()];
    if plan.network.design.given.technology != Technology::Lut4 {
        return is_open;
    }
    let mut legs = class.outputs.iter().map(|it| class.whole_port(it).sources.len()).collect_vec();
    let ports = class.input_lanes.iter().map(|lane| {
        lane.targets.iter().map(|&to| class.output_lanes[to].port).dedup().collect_vec()
    });
    for (index, ports) in ports.enumerate().sorted_by_key(|it| it.1.len()) {
        // At a lone target the leg costs no more than it saves, and may leave another to spare.
        let fits = |&port: &usize| {
            (2..MOST_LEGS).contains(&legs[port]) && (legs[port] % 2 == 1 || ports.len() == 1)
        };
        if may_open(index) && ports.iter().all(fits) {
            ports.iter().for_each(|&port| legs[port] += 1);
            is_open[index] = true;
        }
    }
    is_open
}

impl Router<'_> {
    /// Drives `flit` with the head of the one among `sources` that `grant` names.
    pub(super) fn chosen_mux(
        &mut self,
        port: &Port,
        sources: &[usize],
        grant: &Signal,
        flit: Signal,
    ) {
        let heads = sources.iter().map(|&it| self.flit_from(it, 0, port.fields)).collect_vec();
        let is_lut4 = self.plan.network.design.given.technology == Technology::Lut4;
        // An AND-OR of 2, 3 or 5 legs is as small as a chain, and faster.
        let is_chain = sources.iter().any(|&it| self.is_open[it])
            || is_lut4 && !matches!(sources.len(), 2 | 3 | 5);
        let body = if is_chain { self.body_width(port.lanes.start) } else { 0 };

        let parameters = [("N", sources.len()), ("WIDTH", flit.width() - body)];
        let ports = [
            ("select_i", grant.clone()),
            ("data_i", Signal::pack(heads.iter().map(|head| head.above(body)))),
            ("data_o", flit.above(body)),
        ];
        self.module.instantiate(&ONEHOT_MUX, format!("{}_mux", port.name), &parameters, ports);
        if body == 0 {
            return;
        }

        let (open, closed): (Vec<_>, Vec<_>) =
            (0..sources.len()).partition(|&at| self.is_open[sources[at]]);
        let closed = closed.chunks(2).map(|legs| Pair {
            is_granted: one_of(legs.iter().map(|&at| grant.bit(at))),
            first: heads[legs[0]].slice(0, body),
            second: legs.get(1).map(|&at| (grant.bit(at), heads[at].slice(0, body))),
        });
        let open = open.into_iter().map(|at| {
            let [newer, older] = self.bodies(sources[at], port.lanes.start);
            let second = Some((grant.bit(at) & !self.is_newer(sources[at]), older));
            Pair { is_granted: grant.bit(at), first: newer, second }
        });
        let pairs = closed.chain(open).sorted_by_key(|pair| pair.second.is_none()).collect_vec();
        let chains = pairs.chunks(MOST_LEGS / 2).enumerate();
        let chains =
            chains.map(|(nth, pairs)| self.chain(&format!("{}_chain{nth}", port.name), pairs));
        let bodies = chains.reduce(|sum, chain| sum | chain).expect("a port has a source");
        self.module.assign(flit.slice(0, body), bodies);
    }

    /// It starts as the bit "a second leg is granted". The granted pair uses that to pick its leg,
    /// and every other pair passes it on.
    fn chain(&mut self, name: &str, pairs: &[Pair]) -> Signal {
        let seconds = pairs.iter().filter_map(|pair| Some(pair.second.as_ref()?.0.clone()));
        let start = self.module.define(format!("{name}_odd"), one_of(seconds));
        let mut chain = start.repeated(pairs[0].first.width());
        for (nth, Pair { is_granted, first, second }) in pairs.iter().enumerate() {
            let picked = match second {
                Some((_, second)) => (&chain & second) | (!&chain & first),
                None => first.clone(),
            };
            chain = self.module.define(format!("{name}_{nth}"), is_granted.select(picked, chain));
        }
        chain
    }
}

/// Whether one of some exclusive bits is set. From an OR, synthesis would undo the chain.
fn one_of(bits: impl Iterator<Item = Signal>) -> Signal {
    bits.reduce(|sum, bit| sum.infix("^", bit)).unwrap_or_else(|| Signal::zeros(1))
}
