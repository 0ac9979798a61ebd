//! The testbench of a centrally set fabric, and the rounds of settings that it loads.

use askama::Template;
use itertools::Itertools;

use super::{Makefile, PLACEHOLDER, Testbench, default_cycles, default_lengths, top_name};
use crate::error::Result;
use crate::fabric::{Circuit, Fabric, Pair};
use crate::hardware::plane::beat_parts;
use crate::hardware::{Style, Wire};
use crate::network::Network;
use crate::traffic::{Pattern, mix};

const FIXED_MODULES: [(&str, &str); 5] = [
    ("control", include_str!("../../sim/central/control.v")),
    ("options", include_str!("../../sim/options.v")),
    ("sinks", include_str!("../../sim/central/sinks.v")),
    ("sources", include_str!("../../sim/central/sources.v")),
    ("tables", include_str!("../../sim/tables.v")),
];

/// The random sets of each sort. Beyond so many links there is one, so that a first run ends soon.
const SETS: u64 = 4;
const MANY_LINKS: usize = 5_000;
/// The most inputs that share the outputs in a random broadcast, to keep its search short.
const MOST_BROADCASTERS: usize = 32;

#[derive(Template)]
#[template(path = "central/testbench.v")]
struct TopModule<'a> {
    network: &'a Network,
    top: &'a str,
    parts: Vec<Wire>,
    width: usize,
    settings: usize,
    cycles: u32,
    crossing_time: usize,
}

impl Testbench {
    /// Its rounds are the passes that the traffic takes.
    pub fn central(network: &Network, traffic: Pattern, hotspot: usize, seed: u32) -> Result<Self> {
        let fabric = Fabric::new(network);
        let mut rounds = Vec::new();
        for mut pairs in connections(&fabric, traffic, hotspot, seed)? {
            pairs.retain(|&(input, output)| network.verified.flows.permits(input, output));
            rounds.extend(fabric.schedule(&pairs)?.passes);
        }
        let stages = |it: &Circuit| it.links.iter().map(|&link| network.link(link).stages).sum();
        let crossing_time = rounds.iter().flatten().map(stages).max().unwrap_or(0);

        let (top, cycles) = (&top_name(network), default_cycles(network));
        let parts = beat_parts(&network.design).skip(1).collect_vec();
        let (width, settings) = (parts.iter().map(|part| part.width).sum(), fabric.width);
        let top_module = TopModule { network, top, parts, width, settings, cycles, crossing_time };
        let style = Style::new(&network.design);
        let fixed = FIXED_MODULES.map(|(name, text)| {
            style.file(format!("{top}_{name}"), &text.trim_end().replace(PLACEHOLDER, top))
        });
        let lengths = default_lengths(network);
        Ok(Self {
            modules: fixed.into_iter().chain([style.file(top.clone(), &top_module)]).collect(),
            tables: vec![(format!("{top}_rounds.txt"), table(&fabric, traffic, &rounds))],
            makefile: format!(
                "{}\n",
                Makefile { network, top, cycles, lengths, can_broadcast: false }
            ),
            route_stride: 1,
        })
    }
}

/// Sets of connections, in none of which an output comes twice.
fn connections(
    fabric: &Fabric,
    traffic: Pattern,
    hotspot: usize,
    seed: u32,
) -> Result<Vec<Vec<Pair>>> {
    let network = fabric.network;
    let (inputs, outputs) = (network.inputs(), network.outputs());
    let targets = traffic.targets(&network.verified, hotspot, seed)?;
    let pairs = (0..inputs).flat_map(|input| targets.weights(input).map(move |to| (input, to.0)));
    Ok(match traffic {
        Pattern::Uniform => random_sets(fabric, seed),
        Pattern::Hotspot => pairs.map(|pair| vec![pair]).collect(),
        Pattern::AllPairs => {
            let ring = inputs.max(outputs);
            let mut shifts = vec![Vec::new(); ring];
            pairs.for_each(|pair| shifts[(ring + pair.1 - pair.0) % ring].push(pair));
            shifts
        }
        _ => vec![pairs.collect()],
    })
}

/// Permutations, partial ones, and broadcasts from some inputs and from one.
fn random_sets(fabric: &Fabric, seed: u32) -> Vec<Vec<Pair>> {
    let network = fabric.network;
    let mut state = u64::from(seed);
    let mut draw = || {
        state = mix(state.wrapping_add(1));
        state as u32 as usize
    };
    // So that something is sent, however few pairs the design permits.
    let flows = &network.verified.flows;
    let first = |input| Some((input, flows.destinations(input).first()?.start));
    let mut sets = vec![Vec::from_iter((0..network.inputs()).find_map(first))];
    let is_small = network.netlist().links.len() <= MANY_LINKS;
    for set in 0..if is_small { SETS } else { 1 } {
        let [inputs, outputs] = [network.inputs(), network.outputs()]
            .map(|count| (0..count).sorted_by_cached_key(|_| draw()).collect_vec());
        let permutation = inputs.iter().copied().zip(outputs.iter().copied());
        sets.push(permutation.clone().filter(|_| set != 1 || draw() % 2 == 0).collect());
        if fabric.broadcasts() {
            let senders =
                if set == 1 { 1 } else { inputs.len().div_ceil(2).min(MOST_BROADCASTERS) };
            sets.push(outputs.iter().map(|&output| (inputs[draw() % senders], output)).collect());
        }
    }
    sets
}

fn table(fabric: &Fabric, traffic: Pattern, rounds: &[Vec<Circuit>]) -> String {
    let row = |circuits: &Vec<Circuit>| {
        let mut sources = vec![-1; fabric.network.outputs()];
        circuits.iter().for_each(|it| sources[it.pair.1] = it.pair.0 as i64);
        let words = fabric.settings(circuits).words(32);
        let words = words.iter().rev().map(|word| format!("{word:08x}"));
        format!("{}  {}\n", words.format(" "), sources.iter().format(" "))
    };
    format!(
        "# The traffic, the number of rounds, and for each: cfg_settings in 32-bit words from the \
         high end, then each output's input or -1\n{} {}\n{}",
        traffic.name(),
        rounds.len(),
        rounds.iter().map(row).format("")
    )
}
