//! Whether the wiring of an indirect network can join any inputs to any distinct outputs at once,
//! each pair on links of its own. The routing in use may achieve less.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::graph::{Edge, Graph};
use super::{Figure, Value};
use crate::hardware::fabric::Fabric;
use crate::network::Network;
use crate::simulation::traffic::Pattern;

const RANDOM_TRIES: u32 = 8;
/// A longer permutation is given by its name.
const MOST_LISTED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Blocking,
    /// Every permutation fits, though a new pair may have to move others.
    Rearrangeable,
    NonBlocking,
}

impl Class {
    pub fn name(self) -> &'static str {
        match self {
            Self::Blocking => "blocking",
            Self::Rearrangeable => "rearrangeable",
            Self::NonBlocking => "non_blocking",
        }
    }
}

/// The class of a crossbar, or of a Clos network of them, whether folded or recursive.
pub fn of_clos(graph: &Graph) -> Option<Class> {
    let ends =
        |edges: &[Vec<Edge>]| edges[graph.switches..].concat().iter().map(|e| e.to).collect();
    let part = Part { entries: ends(&graph.out), exits: ends(&graph.into) };
    part.classify(graph, &(0..graph.switches).collect(), 0)
}

/// For a network that `figures` call blocking, a permutation that no settings pass at once, as
/// `permute` reads it.
pub fn witness(network: &Network, figures: &[Figure]) -> Figure {
    let blocking = Value::Text(Class::Blocking.name().into());
    let is_blocking = figures.iter().any(|figure| figure.value == blocking);
    let fabric = is_blocking.then(|| Fabric::of_wiring(network).ok()).flatten();
    let found = fabric.and_then(|fabric| {
        let named = [Pattern::BitReverse, Pattern::Shuffle, Pattern::Transpose];
        let named = named.map(|it| (it.name().to_owned(), it.table(network.netlist())));
        let random = (1..=RANDOM_TRIES).map(|seed| {
            (format!("random:{seed}"), Pattern::Permutation.seeded_table(network.netlist(), seed))
        });
        let identity = ("identity".to_owned(), Pattern::Permutation.table(network.netlist()));
        [identity].into_iter().chain(named).chain(random).find_map(|(name, outputs)| {
            let pairs = outputs.ok()?.into_iter().enumerate().collect_vec();
            let is_short = pairs.len() <= MOST_LISTED;
            let text = if is_short { pairs.iter().map(|pair| pair.1).join(",") } else { name };
            fabric.surely_blocks(&pairs).then_some(text)
        })
    });
    Figure::new(
        "blocked_permutation",
        "blocked permutation",
        found.map_or(Value::Absent, Value::Text),
    )
}

/// Whether the switches have fewer settings between them than there are permutations.
pub fn has_too_few_settings(graph: &Graph) -> bool {
    // The logarithm of the ways to join each port on the smaller side to its own on the larger.
    let settings = |a: usize, b: usize| -> f64 {
        (a.abs_diff(b) + 1..=a.max(b)).map(|choices| (choices as f64).ln()).sum()
    };
    let ports =
        (0..graph.switches).map(|switch| (graph.into[switch].len(), graph.out[switch].len()));
    let available: f64 = ports.map(|(inputs, outputs)| settings(inputs, outputs)).sum();
    available + 1e-3 < settings(graph.inputs(), graph.outputs())
}

/// No Clos network within the limit on endpoints is nested deeper.
const MAX_DEPTH: usize = 32;

/// A subnetwork, given by the switch at each of its inputs and outputs.
struct Part {
    entries: Vec<usize>,
    exits: Vec<usize>,
}

impl Part {
    fn classify(&self, graph: &Graph, members: &HashSet<usize>, depth: usize) -> Option<Class> {
        let edge: HashSet<usize> = self.entries.iter().chain(&self.exits).copied().collect();
        if edge.len() == 1 {
            return Some(Class::NonBlocking);
        }
        let middles = self.middles(graph, members, &edge).filter(|_| depth < MAX_DEPTH)?;
        let busiest = |ends: &[usize]| ends.iter().counts().into_values().max().unwrap_or(0);
        let (inputs, outputs) = (busiest(&self.entries), busiest(&self.exits));
        let pairs = self.entries.len().min(self.exits.len());
        if middles.len() < inputs.max(outputs).min(pairs) {
            // In a folded network, pairs on one switch need no middle.
            let is_folded = self.entries.iter().any(|switch| self.exits.contains(switch));
            return (depth == 0 && !is_folded).then_some(Class::Blocking);
        }
        let classes = middles.iter().map(|(part, own)| part.classify(graph, own, depth + 1));
        let weakest = classes.min()??;
        let is_ample = middles.len() >= (inputs + outputs - 1).min(pairs);
        Some(if is_ample { weakest } else { Class::Rearrangeable })
    }

    /// The middle subnetworks, if the wiring is that of a Clos network: each has exactly one link
    /// from every input switch and to every output switch, and those switches have no other links.
    fn middles(
        &self,
        graph: &Graph,
        members: &HashSet<usize>,
        edge: &HashSet<usize>,
    ) -> Option<Vec<(Part, HashSet<usize>)>> {
        let mut inner: HashSet<usize> = members - edge;
        let mut middles = Vec::new();
        for start in inner.iter().copied().sorted_unstable() {
            let mut own = Vec::from_iter(inner.take(&start));
            let mut next = 0;
            while let Some(&switch) = own.get(next) {
                own.extend(graph.around[switch].iter().filter_map(|edge| inner.take(&edge.to)));
                next += 1;
            }
            if own.is_empty() {
                continue;
            }
            let joints = |edges: &[Vec<Edge>], outer: &[usize]| {
                let all = own.iter().flat_map(|&own| edges[own].iter().map(move |e| (e.to, own)));
                let all = all.filter(|(far, _)| edge.contains(far)).collect_vec();
                let each_once: BTreeMap<usize, usize> = all.iter().copied().collect();
                let is_full = each_once.keys().eq(outer.iter().sorted_unstable().dedup());
                (is_full && each_once.len() == all.len()).then(|| each_once.into_values().collect())
            };
            let entries = joints(&graph.into, &self.entries)?;
            let exits = joints(&graph.out, &self.exits)?;
            middles.push((Part { entries, exits }, own.into_iter().collect()));
        }
        let mut onward = edge.iter().flat_map(|&switch| &graph.out[switch]);
        onward.all(|next| !edge.contains(&next.to)).then_some(middles)
    }
}
