//! Pairs of queues that may swap their legs, so that each output of a crossbar has one leg fewer.
//!
//! One 6-input LUT a bit picks among the four registers of two [open queues](super::open_queues), so
//! their two muxes are also a 2x2 switch at no cost. One output then needs only the first leg of the
//! pair, and another only the second. Muxes of 7, 10, 13... legs fill their LUTs, so that saves a LUT
//! a bit in each output of 8, 11, 14... inputs. With 5 it would make the payload the critical path.

use itertools::Itertools;

use super::output::next_grant;
use super::{Router, net};
use crate::hardware::blocks::{REGISTER, SWAPPED_MUX};
use crate::hardware::graph::Signal;
use crate::hardware::plan::RouterClass;

/// How many of the first input lanes are in pairs. Output lane k, if it is below that too, does
/// without the other leg of input lane k's pair.
pub(super) fn paired_lanes(class: &RouterClass) -> usize {
    let (inputs, outputs) = (class.input_lanes.len(), &class.output_lanes);
    let is_crossbar = outputs.iter().all(|lane| lane.sources.len() == inputs)
        && class.outputs.iter().map(|port| port.fields).all_equal();
    let gains = inputs >= 8 && inputs % 3 == 2 && outputs.len() >= 4;
    if is_crossbar && gains { inputs.min(outputs.len()) & !1 } else { 0 }
}

impl Router<'_> {
    /// Defines the two legs of each pair. A queue has one grant at most, so no two outputs disagree.
    pub(super) fn swaps(&mut self) {
        for (first, second) in (0..self.paired).tuples() {
            let [one, other] = [first, second].map(|it| &self.class.input_lanes[it].name);
            self.module.comment(format!(
                "{one} and {other} swap legs while one has an output that reads only the other's."
            ));
            let crossed = [(first, second), (second, first)];
            let swaps = self.swap_register(one, crossed);
            // The same, from the grants. If synthesis could tell, it would build both queues' muxes again.
            let alike = Signal::any_of(crossed.map(|(to, from)| self.grant(to, from)));
            let alike = self.module.define(format!("{other}_swaps"), alike);
            for (own, partner) in crossed {
                let name = &self.class.input_lanes[own].name;
                let is_newer = alike.select(self.is_newer(partner), self.is_newer(own));
                let is_newer = self.module.define(format!("{name}_leg_is_newer"), is_newer);
                let [straight, swapped] = [own, partner].map(|lane| {
                    let [newer, older] = self.bodies(lane, 0);
                    is_newer.select(newer, older)
                });
                self.module.define(format!("{name}_leg"), swaps.select(swapped, straight));
            }
        }
    }

    /// A register that is high while one of these outputs grants its input.
    fn swap_register(&mut self, name: &str, crossed: [(usize, usize); 2]) -> Signal {
        let next = crossed.map(|(to, from)| {
            let [free, winner] = next_grant(&self.class.output_lanes[to]);
            self.module.declare([&free, &winner]);
            free.select(winner.bit(self.position(to, from)), self.grant(to, from))
        });
        let swaps = net(name, "swaps", 1);
        let ports =
            [("load_i", Signal::high()), ("d_i", Signal::any_of(next)), ("q_o", swaps.clone())];
        self.module.instantiate(&REGISTER, format!("{name}_swap"), &[("WIDTH", 1)], ports);
        swaps
    }

    /// The body of an output lane's owner.
    pub(super) fn body_from_legs(&mut self, output: usize) -> Signal {
        let (lanes, lane) = (&self.class.input_lanes, &self.class.output_lanes[output]);
        let (width, [free, winner]) = (self.body_width(output), next_grant(lane));
        // The inputs of each leg. The leg of two comes after the pairs, which must stay aligned.
        let is_merged = |input: usize| output < self.paired && input / 2 == output / 2;
        let mut legs =
            (0..self.paired).filter(|&it| !is_merged(it)).map(|it| vec![it]).collect_vec();
        let pairs = legs.len() / 2;
        legs.extend((output < self.paired).then(|| vec![output, output ^ 1]));
        legs.extend((self.paired..lanes.len()).map(|it| vec![it]));

        let of_legs = |bits: &Signal| {
            let bit = |&input: &usize| bits.bit(self.position(output, input));
            Signal::pack(legs.iter().map(|inputs| Signal::any_of(inputs.iter().map(bit))))
        };
        let (grant, winner) = (of_legs(&self.grants[output]), of_legs(&winner));
        let swaps = (0..pairs).map(|pair| net(&lanes[legs[2 * pair][0]].name, "swaps", 1));
        let swaps = Signal::pack(swaps);
        let bodies = legs.iter().map(|inputs| match inputs[0] {
            input if input < self.paired => net(&lanes[input].name, "leg", width),
            input => self.flit_from(input, 0, self.fields_of(output)).slice(0, width),
        });
        let body = net(&lane.name, "body", width);
        let ports = [
            ("flit_i", Signal::pack(bodies.collect_vec())),
            ("grant_i", grant),
            ("free_i", free),
            ("winner_i", winner),
            ("swapped_i", swaps),
            ("flit_o", body.clone()),
        ];
        let parameters = [("N", legs.len()), ("WIDTH", width), ("PAIRS", pairs)];
        self.module.instantiate(&SWAPPED_MUX, format!("{}_mux", lane.name), &parameters, ports);
        body
    }
}
