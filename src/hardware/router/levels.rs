//! Priorities in a router: each packet's level, and the filter before an arbiter that reads them.

use super::input::entry_name;
use super::{Router, net};
use crate::design::checked::Arbiter;
use crate::hardware::blocks::LEVEL_FILTER;
use crate::hardware::graph::Signal;
use crate::hardware::plan::{InputLane, OutputLane};

impl Router<'_> {
    /// The bits of the level that a lane stores for an arbiter. It has none if they never change.
    pub(super) fn stored_level_bits(&self, lane: &InputLane) -> usize {
        let is_read = lane.targets.iter().any(|&it| self.class.output_lanes[it].is_ranked);
        let field = self.plan.header.level().filter(|&it| is_read && lane.stored.contains(it));
        field.map_or(0, |it| self.plan.header.fields[it].width)
    }

    /// An arbiter looks a cycle ahead, and only a queue's routes are known so early. So the level
    /// goes through a lane's queues as more bits of the route. `first` and `count` say which of
    /// the lane's queues these `requests` are of.
    pub(super) fn level_with_route(
        &self,
        lane: &InputLane,
        [first, count]: [usize; 2],
        route: &mut Signal,
        requests: [Signal; 2],
    ) -> [Signal; 2] {
        let bits = self.stored_level_bits(lane);
        if bits == 0 {
            return requests;
        }
        let entering = net(&entry_name(self.plan, self.class, lane), "level", bits);
        *route = Signal::concat([&entering, &*route]);
        let widened = |request: &Signal, signal| {
            let each = request.width() / count;
            Signal::pack((0..count).map(|nth| {
                let level = self.queued_level(lane, first + nth, signal);
                Signal::concat([level, request.slice(nth * each, each)])
            }))
        };
        [widened(&requests[0], "request_level"), widened(&requests[1], "next_level")]
    }

    fn queued_level(&self, lane: &InputLane, position: usize, signal: &str) -> Signal {
        let bits = self.stored_level_bits(lane);
        match self.options.queuing.is_per_output() {
            true => net(&lane.name, signal, lane.targets.len() * bits).slice(position * bits, bits),
            false => net(&lane.name, signal, bits),
        }
    }

    /// Those of `requests` that may compete for an output lane. While `grants` is high, `winner` is
    /// the one that gets it.
    pub(super) fn highest(
        &mut self,
        lane: &OutputLane,
        requests: Signal,
        [grants, winner]: [Signal; 2],
    ) -> Signal {
        let field = self.plan.header.level().expect("only levels make a lane ranked");
        let bits = self.plan.header.fields[field].width;
        let levels = lane.sources.iter().map(|&(source, position)| {
            let source = &self.class.input_lanes[source];
            match source.fixed.get(&field) {
                Some(&level) => self.fixed(level, bits),
                None if self.is_circuit => net(&source.name, "level", bits),
                None => self.queued_level(source, position, "next_level"),
            }
        });
        let parameters = [
            ("N", lane.sources.len()),
            ("BITS", bits),
            ("TAKES_TURNS", (self.options.arbiter == Arbiter::RoundRobin).into()),
        ];
        let highest = net(&lane.name, "highest", lane.sources.len());
        let ports = [
            ("request_i", requests),
            ("level_i", Signal::pack(levels)),
            ("request_o", highest.clone()),
            ("grants_i", grants),
            ("winner_i", winner),
        ];
        self.module.instantiate(&LEVEL_FILTER, format!("{}_filter", lane.name), &parameters, ports);
        highest
    }
}
