//! The planes: ordinary networks of the design's topology, each with its own links and queues.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::System;
use crate::error::Result;
use crate::network::Network;
use crate::spec::{Endpoint, Role, Source};
use crate::verilog::StreamPorts;

/// The ports that the endpoints' hardware drives and reads.
const PORTS: [&str; 11] = [
    "s_axis_tvalid",
    "s_axis_tready",
    "s_axis_tlast",
    "s_axis_tdata",
    "s_axis_tdest",
    "m_axis_tvalid",
    "m_axis_tready",
    "m_axis_tlast",
    "m_axis_tdata",
    "m_axis_tid",
    "route_error",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cargo {
    Writes,
    WriteResponses,
    Reads,
    ReadResponses,
    Streams,
}

pub struct Plane {
    pub cargo: Cargo,
    pub network: Network,
}

/// For each source's place, its destinations' places.
type Pairs = BTreeMap<usize, Vec<usize>>;

impl Cargo {
    const ALL: [Self; 5] =
        [Self::Writes, Self::WriteResponses, Self::Reads, Self::ReadResponses, Self::Streams];

    pub fn name(self) -> &'static str {
        ["writes", "write_responses", "reads", "read_responses", "streams"][self as usize]
    }

    pub(super) fn pairs(self, endpoints: &[Endpoint], reach: &[Vec<usize>]) -> Pairs {
        let mut pairs = Pairs::new();
        for (from, targets) in endpoints.iter().zip(reach) {
            for to in targets.iter().map(|&to| &endpoints[to]) {
                let (source, dest) = match (self, from.role) {
                    (Self::Streams, Role::Stream) | (Self::Writes | Self::Reads, Role::Manager) => {
                        (from, to)
                    }
                    (Self::WriteResponses | Self::ReadResponses, Role::Manager) => (to, from),
                    _ => continue,
                };
                pairs.entry(source.place).or_default().push(dest.place);
            }
        }
        pairs
    }
}

/// The design as one with packed ports, and with this name, width and flows.
pub(super) fn derive(design: &Source, name: &str, width: usize, pairs: &Pairs) -> Source {
    let flows = pairs.iter().map(|(source, dests)| {
        let dests = dests.iter().copied().sorted().collect_vec();
        let runs = dests
            .chunk_by(|a, b| a + 1 == *b)
            .map(|run| format!("{}..{}", run[0], run[run.len() - 1]));
        format!("{{from: {source}, to: [{}]}}", runs.format(", "))
    });
    let removed = ["endpoints", "ports", "address_width"].map(|key| format!("{key}=null"));
    let given = [
        format!("name='{name}'"),
        format!("data_width={width}"),
        format!("flows=[{}]", flows.format(", ")),
    ];
    design.with(removed.into_iter().chain(given))
}

pub(super) fn prove_all(system: &System, design: &Source) -> Result<Vec<Plane>> {
    let mut planes = Vec::new();
    for cargo in Cargo::ALL {
        let pairs = cargo.pairs(&system.endpoints, &system.reach);
        if !pairs.is_empty() {
            let name = format!("{}_{}", system.name(), cargo.name());
            let source = derive(design, &name, system.layout.width(cargo), &pairs);
            planes.push(Plane { cargo, network: Network::elaborate_plane(&source)? });
        }
    }
    // An option is idle only if no plane has a use for it.
    let idle: Option<Vec<_>> = planes.iter().map(|plane| plane.network.idle_option()).collect();
    if let Some(problem) = idle.and_then(|problems| problems.into_iter().next()) {
        return Err(design.error(problem));
    }
    let ports = planes.iter().flat_map(|plane| StreamPorts::new(&plane.network).0);
    let names = ports.map(|port| port.wire.name).sorted().dedup().collect_vec();
    if !names.iter().eq(PORTS.iter().sorted()) {
        let cause = "named endpoints are not built for a network with these ports".to_owned();
        let problem = system.problem("topology", cause).help("choose a packet-switched kind");
        return Err(design.error(problem));
    }
    Ok(planes)
}
