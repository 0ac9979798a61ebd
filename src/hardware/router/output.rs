//! A router's output unit: for each lane an arbiter and a mux, and the mux among the lanes.

use super::{Router, each, net};
use crate::design::Technology;
use crate::design::checked::Arbiter;
use crate::hardware::blocks::{
    ARBITER, CHANNEL_ARBITER, CHANNEL_MUX, MUX, PAIR_ARBITER, PRIORITY_ARBITER, WEIGHTED_ARBITER,
};
use crate::hardware::graph::Signal;
use crate::hardware::plan::{Join, OutputLane, Port};

impl Router<'_> {
    pub(super) fn output(&mut self, port: &Port) {
        port.lanes.clone().for_each(|lane| self.output_lane(port, lane));
        let (name, lanes) = (&port.name, &self.class.output_lanes[port.lanes.clone()]);
        let width = self.plan.flit_width(port.fields);
        let flits = Signal::pack(lanes.iter().map(|lane| net(&lane.name, "flit", width)));
        let [valid_o, ready_i] = ["valid_o", "ready_i"].map(|it| net(name, it, lanes.len()));
        let (valid, ready, flit_o) =
            (each(lanes, "valid"), each(lanes, "ready"), net(name, "flit_o", width));
        if lanes.len() == 1 {
            self.module.assign(valid_o, &valid);
            let has_buses = self.class.buses.is_some();
            self.module.assign(ready, if has_buses { ready_i & valid } else { ready_i });
            return self.module.assign(flit_o, flits);
        }
        let (name, parameters) =
            (format!("{name}_channels"), [("CHANNELS", lanes.len()), ("WIDTH", width)]);
        let (flits, flit_o) = self.around_common_source(port).unwrap_or((flits, flit_o));
        let link = [
            ("flit_i", flits),
            ("valid_o", valid_o.clone()),
            ("ready_i", ready_i),
            ("flit_o", flit_o),
        ];
        self.module.comment("");
        if self.class.buses.is_some() {
            // Whether a flit gets a bus is not known a cycle ahead.
            let ports = link.into_iter().chain([("valid_i", valid), ("ready_o", ready)]);
            return self.module.instantiate(&CHANNEL_MUX, name, &parameters, ports);
        }
        let ahead = [("next_valid_i", each(lanes, "next_valid")), ("offer_o", valid)];
        let ports = link.into_iter().chain(ahead);
        self.module.instantiate(&CHANNEL_ARBITER, name, &parameters, ports);
        self.module.assign(ready, valid_o);
    }

    /// If each channel of a link has two sources and they have one in common, that one's body joins
    /// after the mux among the channels. So the choice of a channel, which comes late, passes one LUT
    /// fewer. Returns what that mux then reads and drives.
    fn around_common_source(&mut self, port: &Port) -> Option<(Signal, Signal)> {
        let (name, lanes) = (&port.name, &self.class.output_lanes[port.lanes.clone()]);
        let is_plain = |&(from, _): &(usize, usize)| {
            !self.is_open[from] && self.output_queues[from].is_empty()
        };
        let are_pairs =
            lanes.iter().all(|it| it.sources.len() == 2 && it.sources.iter().all(is_plain));
        let is_lut4 = self.plan.network.design.given.technology == Technology::Lut4;
        let width = self.plan.flit_width(port.fields);
        let body = self.body_width(port.lanes.start);
        if !are_pairs || !is_lut4 || body == 0 || self.class.buses.is_some() {
            return None;
        }
        let place = |lane: &OutputLane, source| lane.sources.iter().position(|it| it.0 == source);
        let mut sources = lanes[0].sources.iter().map(|it| it.0);
        let common = sources.find(|&it| lanes.iter().all(|lane| place(lane, it).is_some()))?;

        let (mut flits, mut cases) = (Vec::new(), Vec::new());
        for (channel, (index, lane)) in port.lanes.clone().zip(lanes).enumerate() {
            let at = place(lane, common)?;
            let other = self.flit_from(lane.sources[1 - at].0, 0, port.fields);
            let header = net(&lane.name, "flit", width).above(body);
            flits.push(Signal::concat([header, other.slice(0, body)]));
            // A pair's first grant comes straight from a register.
            let first = self.grants[index].bit(0);
            let sends = net(name, "valid_o", lanes.len()).bit(channel);
            cases.push((sends, if at == 0 { first } else { !first }));
        }
        let (is_common, others) =
            (Signal::first_of(cases.into_iter().rev()), net(name, "others", width));
        let common = self.flit_from(common, 0, port.fields).slice(0, body);
        let flit = [others.above(body), is_common.select(common, others.slice(0, body))];
        self.module.assign(net(name, "flit_o", width), Signal::concat(flit));
        Some((Signal::pack(flits), others))
    }

    fn output_lane(&mut self, port: &Port, index: usize) {
        let (lane, grant) = (&self.class.output_lanes[index], self.grants[index].clone());
        let (name, [requests, next_requests]) = (&lane.name, self.requests_for(lane));
        self.describe_output(lane);
        let wanted = self.module.define(format!("{name}_wanted"), requests);
        let flit = net(name, "flit", self.plan.flit_width(port.fields));
        let last = self.module.define(format!("{name}_last"), flit.top());
        let done = &self.readies[index] & last;
        match self.plan.join(lane) {
            Join::Direct => self.module.assign(&grant, &wanted),
            join => self.arbiter(index, join, [wanted.clone(), next_requests], done.clone()),
        }
        if self.class.buses.is_some() {
            let carried = self.of_sources("on_bus", lane);
            self.module.assign(net(name, "valid", 1), (grant & carried & wanted).any_set());
            return self.module.assign(flit, self.flit_from_bus(port, index));
        }
        match port.lanes.len() > 1 {
            true => self.valid_ahead(index, done),
            false => self.module.assign(net(name, "valid", 1), (grant & wanted).any_set()),
        }
        self.owners_flit(port, index, flit);
    }

    /// Drives `flit` with the head flit of an output lane's owner.
    pub(super) fn owners_flit(&mut self, port: &Port, index: usize, flit: Signal) {
        let lane = &self.class.output_lanes[index];
        let sources: Vec<_> = lane.sources.iter().map(|it| it.0).collect();
        if self.class.chooses() && sources.iter().any(|&it| self.is_open[it]) {
            return self.chosen_mux(port, &sources, &self.grants[index].clone(), flit);
        }
        if let Some(owners) = self.flit_from_registers(index) {
            return self.module.assign(flit, owners);
        }
        let heads = lane.sources.iter().map(|&(from, at)| self.flit_from(from, at, port.fields));
        let heads = heads.collect();
        self.mux(index, self.plan.join(lane), heads, flit);
    }

    /// A link's choice among its channels comes before all else in a cycle. So whether a channel
    /// has a flit is worked out a cycle ahead, as its grant is.
    fn valid_ahead(&mut self, index: usize, done: Signal) {
        let (lane, grant) = (&self.class.output_lanes[index], &self.grants[index]);
        let [_, next] = self.requests_for(lane);
        let next_valid = match lane.sources.len() {
            1 => next,
            _ => (grant.any_set() & !done).select((grant & &next).any_set(), next.any_set()),
        };
        self.module.assign(net(&lane.name, "next_valid", 1), next_valid);
    }

    pub(super) fn arbiter(
        &mut self,
        index: usize,
        join: Join,
        [mut now, mut next]: [Signal; 2],
        done: Signal,
    ) {
        let lane = &self.class.output_lanes[index];
        let (name, inputs) = (format!("{}_arbiter", lane.name), ("N", lane.sources.len()));
        let mut policy = self.options.arbiter;
        if lane.is_ranked {
            next = self.highest(lane, next, next_grant(lane));
            now = now & &next;
            // The filter keeps the round, which an arbiter would restart after each higher packet.
            if policy == Arbiter::RoundRobin {
                policy = Arbiter::FixedPriority;
            }
        }
        let mut arbiter = match (join, policy) {
            (Join::Pair, _) => self.module.block(&PAIR_ARBITER, name, &[]),
            (_, Arbiter::RoundRobin) => self.module.block(&ARBITER, name, &[inputs]),
            (_, Arbiter::FixedPriority) => self.module.block(&PRIORITY_ARBITER, name, &[inputs]),
            (_, Arbiter::Weighted) => {
                let parameters = [inputs, ("BITS", self.class.weight_bits)];
                let mut arbiter = self.module.block(&WEIGHTED_ARBITER, name, &parameters);
                arbiter.connect("weight_i", &self.weights_for(lane));
                arbiter
            }
        };
        if policy != Arbiter::FixedPriority {
            arbiter.connect("request_i", &now);
        }
        if join == Join::Many {
            let [free, winner] = next_grant(lane);
            arbiter.connect("free_o", &free).connect("winner_o", &winner);
        }
        let grant = self.grants[index].clone();
        self.add_in_order(
            index,
            arbiter,
            [("next_request_i", next), ("done_i", done), ("grant_o", grant)],
        );
    }

    /// Drives `flit` with the one of `flits` whose source owns the lane.
    pub(super) fn mux(&mut self, index: usize, join: Join, flits: Vec<Signal>, flit: Signal) {
        let (lane, grant) = (&self.class.output_lanes[index], self.grants[index].clone());
        match join {
            Join::Direct => self.module.assign(flit, &flits[0]),
            Join::Pair => {
                self.module.assign(flit, grant.bit(0).select(flits[0].clone(), flits[1].clone()))
            }
            Join::Many => {
                let header = self.plan.steering_width(self.class.outputs[lane.port].fields);
                let parameters = [("N", flits.len()), ("WIDTH", flit.width()), ("HEADER", header)];
                let [free, winner] = next_grant(lane);
                let ports = [
                    ("grant_i", grant),
                    ("free_i", free),
                    ("winner_i", winner),
                    ("flit_i", Signal::pack(flits)),
                    ("flit_o", flit),
                ];
                self.module.instantiate(&MUX, format!("{}_mux", lane.name), &parameters, ports);
            }
        }
    }
}

/// Whether a lane's grant changes at the end of this cycle, and to what.
pub(super) fn next_grant(lane: &OutputLane) -> [Signal; 2] {
    [net(&lane.name, "free", 1), net(&lane.name, "winner", lane.sources.len())]
}
