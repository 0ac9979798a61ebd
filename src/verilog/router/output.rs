//! A router's output unit: for each lane an arbiter and a mux, and the mux among the lanes.

use askama::Template;
use itertools::Itertools;

use super::{Layout, Writer, for_each_source, for_each_target};
use crate::design::checked::Arbiter;
use crate::plan::{Join, OutputLane, Port};
use crate::verilog::Style;
use crate::verilog::syntax::{Wire, pack};

#[derive(Template)]
#[template(path = "router/output.v")]
pub struct Output<'a> {
    style: &'a Style,
    name: &'a str,
    layout: Layout,
    arbiter: Arbiter,
    weight_bits: usize,
    lanes: Vec<Merge<'a>>,
}

struct Merge<'a> {
    name: &'a str,
    sources: String,
    join: Join,
    wanted: Wire,
    winner: Wire,
    grant: Wire,
    requests: String,
    next_requests: String,
    weights: String,
    data: Data,
}

/// Where an output lane's flits come from.
enum Data {
    /// The head of each source's queue.
    Heads(Vec<String>),
    /// Which sources are on a bus, and the flit of the bus that the owner is on.
    Bus { carried: String, flit: String },
}

impl Output<'_> {
    /// One signal of each lane, as a vector.
    fn each(&self, signal: &str) -> String {
        pack(self.lanes.iter().map(|lane| format!("{}_{signal}", lane.name)))
    }
}

impl<'a> Writer<'a> {
    pub(super) fn output(&mut self, port: &'a Port) -> Output<'a> {
        let lanes = self.class.output_lanes[port.lanes.clone()].iter();
        Output {
            style: self.style,
            name: &port.name,
            layout: self.layout(port.fields),
            arbiter: self.options.arbiter,
            weight_bits: self.class.weight_bits,
            lanes: lanes.map(|lane| self.merge(port, lane)).collect(),
        }
    }

    fn merge(&mut self, port: &Port, lane: &'a OutputLane) -> Merge<'a> {
        let (class, name, join) = (self.class, &lane.name, self.plan.join(lane));
        let sources =
            lane.sources.iter().map(|&(source, position)| (&class.input_lanes[source], position));
        let requests = |signal: &str| {
            pack(
                sources
                    .clone()
                    .map(|(source, position)| for_each_target(source, signal).bit(position)),
            )
        };
        let weights =
            sources.clone().filter_map(|(source, _)| source.weight).filter(|_| join == Join::Many);
        let weights =
            pack(weights.map(|weight| self.fixed(weight, class.weight_bits)).collect_vec());
        let data = match class.buses {
            Some(_) => {
                Data::Bus { carried: self.carried(lane), flit: self.flit_from_bus(port, lane) }
            }
            None => Data::Heads(
                sources
                    .clone()
                    .map(|(source, position)| self.flit_from(source, position, port.fields))
                    .collect(),
            ),
        };
        let (grant, winner) = (for_each_source(lane, "grant"), for_each_source(lane, "winner"));
        self.early.extend([Wire::new(format!("{name}_valid, {name}_ready"), 1), grant.clone()]);
        match (join, &data) {
            (Join::Direct, _) => {
                self.unused.extend([requests("next_request"), format!("{name}_last")])
            }
            (Join::Many, Data::Bus { .. }) => {
                self.unused.extend([winner.name.clone(), format!("{name}_free")])
            }
            _ => {}
        }
        Merge {
            name,
            sources: sources.clone().map(|(source, _)| &source.name).join(", "),
            join,
            wanted: for_each_source(lane, "wanted"),
            winner,
            grant,
            requests: requests("request"),
            next_requests: requests("next_request"),
            weights,
            data,
        }
    }
}
