//! The cuts of an indirect network, counted so that every kind compares with every other.
//!
//! A multistage network's links run one way, so a two-way link counts as two here. A cut may also
//! pass through a switch that has only a few buses.

use itertools::Itertools;

use super::{Cuts, Known, cuts};
use crate::study::analysis::budget::Budget;
use crate::study::analysis::figure::Bounds;
use crate::study::analysis::graph::Graph;

/// `buses` has each switch that is narrower than its links, and the beats that it passes at once.
pub fn of(graph: &Graph, known: &Known, buses: &[(usize, usize)], budget: Budget) -> Option<Cuts> {
    let Cuts { mut bisection, mut narrowness } = by_direction(graph, known, budget)?;
    let ports = (graph.inputs() + graph.outputs()) / 2;
    for &(switch, buses) in buses {
        let ratio = ports as f64 / buses as f64;
        (bisection.min, narrowness.max) = (bisection.min.min(buses), narrowness.max.max(ratio));
        if parts_halves(graph, switch) {
            (bisection.max, narrowness.min) = (bisection.max.min(buses), narrowness.min.max(ratio));
        }
    }
    Some(Cuts { bisection, narrowness })
}

fn by_direction(graph: &Graph, known: &Known, budget: Budget) -> Option<Cuts> {
    if graph.is_two_way() {
        let Cuts { bisection: Bounds { min, max }, narrowness } = cuts(graph, known, budget)?;
        // An odd endpoint out has its input on one side and its output on the other.
        let odd = usize::from(known.passes_every_permutation) * (graph.endpoints() % 2);
        return Some(Cuts {
            bisection: Bounds { min: 2 * min + odd, max: 2 * max + odd },
            narrowness,
        });
    }
    if !graph.links.iter().any(|link| link.is_two_way) {
        return cuts(graph, known, budget);
    }
    let known =
        Known { is_connected: known.is_connected, axes: known.axes.clone(), ..Known::default() };
    let Cuts { bisection, narrowness } = cuts(&graph.one_way(), &known, budget)?;
    let ports = if graph.is_paired() { 2.0 } else { 1.0 };
    Some(Cuts {
        bisection,
        narrowness: Bounds { min: ports * narrowness.min, max: ports * narrowness.max },
    })
}

/// Whether the pieces that are left without a switch are seen to make up two halves.
fn parts_halves(graph: &Graph, switch: usize) -> bool {
    let pieces = graph.pieces(|vertex| vertex != switch).into_iter();
    let sizes = pieces.zip(graph.vertices.iter().map(|vertex| vertex.endpoints()));
    let sizes = sizes.into_grouping_map().sum().into_values().sorted_unstable().rev();
    sizes.fold(graph.endpoints() / 2, |room, size| room.checked_sub(size).unwrap_or(room)) == 0
}
