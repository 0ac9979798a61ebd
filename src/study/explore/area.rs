//! An estimate of a plan's iCE40 LUTs without block RAM, as a weighted sum of its parts.

use itertools::Itertools;

use crate::design::checked::Queuing;
use crate::hardware::plan::{FieldSet, InputLane, Plan, Port, RouterClass};

#[derive(Clone, Copy)]
enum Part {
    Queue,
    /// A bit of the route that a queue decodes and keeps.
    RouteBit,
    /// A bit of the flits in a queue of two.
    DoubleBit,
    /// A place for a flit in a memory, and a bit of such a place.
    Slot,
    SlotBit,
    VirtualQueue,
    /// An arbiter of two inputs, an input of a larger one, and one that a packet may choose.
    Pair,
    Leg,
    ChoiceLeg,
    /// A bit of two inputs of a mux.
    MuxBit,
    /// A bit of one input of a one-hot mux: among channels, among choices, and on or off a bus.
    ChannelBit,
    ChoiceBit,
    BusBit,
    /// An input's place at a bus, and at an output of a bus.
    BusTap,
    BusLeg,
}

const PARTS: usize = Part::BusLeg as usize + 1;

/// The LUTs of each part: the best fit to the designs in `fitted.txt`, as the test below finds it.
const WEIGHTS: [f64; PARTS] =
    [2.91, 1.12, 1.07, 6.76, 0.50, 17.98, 8.85, 7.41, 15.17, 0.96, 0.68, 0.95, 0.56, 2.88, 9.80];

pub fn estimate(plan: &Plan) -> usize {
    weigh(&count_parts(plan), &WEIGHTS).round() as usize
}

fn weigh(counts: &[f64; PARTS], weights: &[f64; PARTS]) -> f64 {
    counts.iter().zip(weights).map(|(count, weight)| count * weight).sum()
}

fn count_parts(plan: &Plan) -> [f64; PARTS] {
    let mut counts = [0.0; PARTS];
    for class in &plan.classes {
        let mut tally = Tally { plan, class, counts: &mut counts };
        class.input_lanes.iter().for_each(|lane| tally.input(lane));
        match class.buses {
            Some(buses) => tally.buses(buses),
            None if class.chooses() => class.outputs.iter().for_each(|port| tally.choice(port)),
            None => class.outputs.iter().for_each(|port| tally.output(port)),
        }
    }
    counts
}

/// Counts the parts of all routers of one class.
struct Tally<'a> {
    plan: &'a Plan<'a>,
    class: &'a RouterClass,
    counts: &'a mut [f64; PARTS],
}

impl Tally<'_> {
    fn add(&mut self, part: Part, count: usize) {
        self.counts[part as usize] += (count * self.class.members.len()) as f64;
    }

    /// The bits that an input lane gives to a link, less those that are constants.
    fn bits(&self, lane: usize, wanted: FieldSet) -> usize {
        self.plan.flit_width(self.class.input_lanes[lane].stored.intersection(wanted))
    }

    fn input(&mut self, lane: &InputLane) {
        let design = &self.plan.network.design;
        let (bits, targets) = (self.plan.flit_width(lane.stored), lane.targets.len());
        self.add(Part::RouteBit, lane.route_width());
        match design.options.queuing {
            Queuing::Input | Queuing::Shared => self.queue(bits),
            Queuing::VirtualOutput => {
                self.add(Part::VirtualQueue, targets);
                self.memory(targets * design.buffer_depth, bits);
            }
            Queuing::Output => {
                for &target in &lane.targets {
                    let wanted = self.class.outputs[self.class.output_lanes[target].port].fields;
                    self.queue(self.plan.flit_width(lane.stored.intersection(wanted)));
                }
            }
        }
        let copied = design.options.max_packet_length.filter(|_| self.plan.replicates(lane));
        self.memory(copied.unwrap_or(0), bits);
    }

    fn queue(&mut self, bits: usize) {
        self.add(Part::Queue, 1);
        match self.plan.network.design.buffer_depth {
            1 => {}
            2 => self.add(Part::DoubleBit, bits),
            depth => self.memory(depth, bits),
        }
    }

    fn memory(&mut self, slots: usize, bits: usize) {
        self.add(Part::Slot, slots);
        self.add(Part::SlotBit, slots * bits);
    }

    fn output(&mut self, port: &Port) {
        for lane in &self.class.output_lanes[port.lanes.clone()] {
            let legs = lane.sources.len();
            match legs {
                1 => continue,
                2 => self.add(Part::Pair, 1),
                _ => self.add(Part::Leg, legs),
            }
            let bits: usize =
                lane.sources.iter().map(|&(from, _)| self.bits(from, port.fields)).sum();
            self.add(Part::MuxBit, bits * legs.div_ceil(2) / legs);
        }
        self.add(Part::ChannelBit, (port.lanes.len() - 1) * self.plan.flit_width(port.fields));
    }

    fn choice(&mut self, port: &Port) {
        let lanes = &self.class.output_lanes[port.lanes.clone()];
        let legs = lanes.iter().flat_map(|lane| &lane.sources).map(|&(from, _)| from);
        self.add(Part::ChoiceLeg, legs.clone().count());
        self.add(
            Part::ChoiceBit,
            legs.unique().skip(1).map(|from| self.bits(from, port.fields)).sum(),
        );
    }

    fn buses(&mut self, buses: usize) {
        let RouterClass { input_lanes, output_lanes, .. } = self.class;
        let bits = 1 + input_lanes[0].stored.data_width();
        let readers = if buses > 1 { output_lanes.len() } else { 0 };
        self.add(Part::BusBit, buses * (input_lanes.len() + readers) * bits);
        let legs: usize = output_lanes.iter().map(|lane| lane.sources.len()).sum();
        self.add(Part::BusTap, (buses - 1) * legs);
        self.add(Part::BusLeg, legs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::Network;

    /// Least squares of the relative error, with no weight below 0, by coordinate descent.
    fn fit(designs: &[[f64; PARTS]]) -> [f64; PARTS] {
        let mut weights = [0.0; PARTS];
        for part in (0..PARTS).cycle().take(2000 * PARTS) {
            let pull: f64 = designs.iter().map(|it| it[part] * (1.0 - weigh(it, &weights))).sum();
            let inertia: f64 = designs.iter().map(|it| it[part].powi(2)).sum();
            weights[part] = (weights[part] + pull / inertia).max(0.0);
        }
        weights
    }

    #[test]
    fn the_weights_are_the_best_fit() {
        let parts_per_lut = |line: &str| {
            let (luts, design) = line.split_once(' ').unwrap();
            let network = Network::from_text("noc.yaml", design, &[]).unwrap();
            count_parts(&Plan::new(&network)).map(|count| count / luts.parse::<f64>().unwrap())
        };
        let lines = include_str!("fitted.txt").lines().filter(|line| !line.starts_with('#'));
        let designs = lines.map(parts_per_lut).collect_vec();
        let best = fit(&designs);
        let errors = designs.iter().map(|it| format!("{:.2}", weigh(it, &best))).join(" ");
        assert_eq!(
            format!("{WEIGHTS:.2?}"),
            format!("{best:.2?}"),
            "estimated / measured: {errors}"
        );
    }
}
