//! The worst distances after the loss of fewer switches than the node connectivity.

use std::collections::HashSet;

use itertools::{Itertools, iproduct};

use super::budget::{ALWAYS_ENUMERATED, Budget};
use super::connectivity::{detours, directions};
use super::distance::{Distances, Surveyor};
use super::figure::Bounds;
use super::graph::Graph;

/// How many switches `isolate` tries to cut off.
const MOST_ISOLATED: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Worst {
    pub diameter: Bounds<usize>,
    pub average: Bounds<f64>,
}

/// What is already known of a connected graph.
#[derive(Clone, Copy)]
pub struct Known {
    pub intact: Distances,
    pub connectivity: usize,
    pub is_symmetric: bool,
    pub closed_form: Option<usize>,
}

pub fn worst(graph: &Graph, known: Known, budget: Budget) -> Worst {
    let losses = known.connectivity - 1;
    let mut trials = Trials {
        surveyor: Surveyor::new(graph),
        diameter: known.intact.diameter,
        average: known.intact.average().unwrap_or(0.0),
    };
    let is_symmetric = known.is_symmetric && graph.vertices.iter().all_equal();
    if losses > 0 {
        trials.isolate(graph, losses, budget);
        // Where all switches are alike, the first loss may as well be switch 0.
        let fixed = usize::from(is_symmetric);
        let sets = subsets(graph.switches - fixed, losses - fixed);
        let steps = sets.saturating_mul(trials.surveyor.steps);
        if graph.switches > ALWAYS_ENUMERATED && !budget.covers(steps / 2) {
            let Ceiling { diameter, average } =
                ceiling(graph, Known { is_symmetric, ..known }, budget);
            let found = Bounds { min: trials.diameter, max: diameter };
            let diameter = known.closed_form.map_or(found, Bounds::exactly);
            let max = average.min(diameter.max as f64);
            return Worst { diameter, average: Bounds { min: trials.average, max } };
        }
        trials.enumerate(&mut (0..fixed).collect(), fixed..graph.switches, losses);
    }
    Worst { diameter: Bounds::exactly(trials.diameter), average: Bounds::exactly(trials.average) }
}

/// The worst that has been seen.
struct Trials<'a> {
    surveyor: Surveyor<'a>,
    diameter: usize,
    average: f64,
}

impl Trials<'_> {
    fn lose(&mut self, switches: &[usize]) {
        let distances = self.surveyor.measure(switches).expect("too few are lost to part the rest");
        self.diameter = self.diameter.max(distances.diameter);
        self.average = self.average.max(distances.average().unwrap_or(0.0));
    }

    fn enumerate(&mut self, lost: &mut Vec<usize>, rest: std::ops::Range<usize>, losses: usize) {
        self.lose(lost);
        if lost.len() < losses {
            for switch in rest.clone() {
                lost.push(switch);
                self.enumerate(lost, switch + 1..rest.end, losses);
                lost.pop();
            }
        }
    }

    /// Takes away the neighbours of a switch that has few, which forces the longest detours.
    fn isolate(&mut self, graph: &Graph, losses: usize, mut budget: Budget) -> Option<()> {
        let neighbours = graph.neighbours(&graph.out);
        for own in neighbours.iter().sorted_by_key(|own| own.len()).take(MOST_ISOLATED) {
            for first in 0..own.len().min(4) {
                self.lose(&own.iter().copied().cycle().skip(first).take(losses).collect_vec());
                budget.spend(4 * self.surveyor.steps)?;
            }
        }
        Some(())
    }
}

/// The subsets of `things` that have at most `most` members.
fn subsets(things: usize, most: usize) -> usize {
    let of_size = (0..most).scan(1.0, |count, size| {
        *count *= (things - size) as f64 / (size + 1) as f64;
        Some(*count)
    });
    (1.0 + of_size.sum::<f64>()) as usize
}

/// Upper bounds on the distances under any such faults.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    pub diameter: usize,
    pub average: f64,
}

impl Ceiling {
    fn of_diameter(diameter: usize) -> Self {
        Self { diameter, average: diameter as f64 }
    }
}

/// The tightest of several upper bounds. All use Menger's theorem: two switches have as many
/// disjoint paths as the connectivity, so one path survives the faults.
pub fn ceiling(graph: &Graph, known: Known, budget: Budget) -> Ceiling {
    let by_count = Ceiling::of_diameter(graph.switches - known.connectivity);
    let by_paths = by_all_pairs(graph, known, budget).or_else(|| by_roots(graph, known, budget));
    let lower = |a: Ceiling, b: Ceiling| Ceiling {
        diameter: a.diameter.min(b.diameter),
        average: a.average.min(b.average),
    };
    by_paths.into_iter().chain(by_bypasses(graph, known, budget)).fold(by_count, lower)
}

/// The fewest ordered pairs of endpoints that the losses leave.
fn pairs_left(graph: &Graph, known: Known) -> f64 {
    let hosted = graph.vertices.iter().map(|vertex| vertex.endpoints()).sorted_unstable();
    let left: usize = hosted.rev().skip(known.connectivity - 1).sum();
    (left * (left - 1)) as f64
}

pub fn by_all_pairs(graph: &Graph, known: Known, mut budget: Budget) -> Option<Ceiling> {
    let switches = graph.switches;
    let roots = if known.is_symmetric { 1 } else { switches };
    budget.covers(roots * switches * graph.search_steps()).then_some(())?;
    let pairs = iproduct!(0..roots, 0..switches).filter(|(from, to)| from != to);
    let lengths =
        detours(&graph.neighbours(&graph.out), pairs.clone(), known.connectivity, &mut budget)?;
    let weights = pairs.map(|(from, to)| graph.vertices[from].sends * graph.vertices[to].receives);
    let total: usize = weights.zip(&lengths).map(|(weight, length)| weight * length).sum();
    let average = (total * (switches / roots)) as f64 / pairs_left(graph, known);
    Some(Ceiling { diameter: lengths.into_iter().max()?, average })
}

/// At least one of the first `connectivity` switches survives, and any pair can route through it.
pub fn by_roots(graph: &Graph, known: Known, mut budget: Budget) -> Option<Ceiling> {
    let ways = known.connectivity;
    budget.covers(ways * graph.switches * graph.search_steps()).then_some(())?;
    let leg = |edges: &Vec<_>| {
        let pairs = iproduct!(0..ways, 0..graph.switches);
        detours(&graph.neighbours(edges), pairs, ways, &mut budget)?.into_iter().max()
    };
    let legs: Vec<usize> = directions(graph).map(leg).collect::<Option<_>>()?;
    Some(Ceiling::of_diameter(legs[0] + legs[legs.len() - 1]))
}

/// A shortest path can be mended by going round each run of lost switches on it.
pub fn by_bypasses(graph: &Graph, known: Known, mut budget: Budget) -> Option<Ceiling> {
    let (neighbours, losses) = (graph.neighbours(&graph.out), known.connectivity - 1);
    // The switches before and after a run, and the run's length.
    let mut runs = Vec::new();
    for from in 0..if known.is_symmetric { 1 } else { graph.switches } {
        let mut ring = neighbours[from].clone();
        let mut seen: HashSet<usize> = ring.iter().copied().chain([from]).collect();
        for length in 1..=losses {
            budget
                .spend(20 * ring.iter().map(|&switch| neighbours[switch].len()).sum::<usize>())?;
            let onward = ring.iter().flat_map(|&switch| &neighbours[switch]);
            ring = onward.copied().filter(|&to| seen.insert(to)).collect();
            runs.extend(ring.iter().map(|&to| ((from, to), length)));
        }
    }
    let bypasses = detours(&neighbours, runs.iter().map(|run| run.0), losses + 1, &mut budget)?;
    let extra =
        |(&(_, length), bypass): (&(_, usize), usize)| (bypass - length - 1) * losses / length;
    let extra = runs.iter().zip(bypasses).map(extra).max().unwrap_or(0);
    let average = known.intact.total as f64 / pairs_left(graph, known) + extra as f64;
    Some(Ceiling { diameter: known.intact.diameter + extra, average })
}
