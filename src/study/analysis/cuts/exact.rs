//! Exact minimum cuts: by enumeration for a small graph, and by dynamic programming for a tree.

use itertools::Itertools;

use super::Best;
use crate::study::analysis::graph::Graph;

/// Enumerates all sets of switches in Gray-code order. An indirect network's endpoints need no
/// enumeration: each stays with its switch, or changes sides at the cost of its own links.
pub fn by_enumeration(graph: &Graph, best: &mut Best) {
    let switches = graph.switches;
    let parts = |switch: usize| {
        let ends = graph.around[switch].iter().map(|edge| edge.to);
        let (neighbours, endpoints): (Vec<_>, Vec<_>) = ends.partition(|&to| to < switches);
        (neighbours, endpoints.iter().unique().count() + graph.vertices[switch].endpoints())
    };
    let parts = (0..switches).map(parts).collect_vec();
    let price = graph.around.get(switches).map_or(0, Vec::len);
    let (mut inside, mut endpoints, mut links) = (0usize, 0, 0);
    for step in 1..=1usize << (switches - 1) {
        best.note(endpoints, links);
        if !graph.is_direct() {
            best.note(
                best.half,
                links + price * (best.half - endpoints.min(best.total - endpoints)),
            );
        }
        let switch = step.trailing_zeros() as usize;
        inside ^= 1 << switch;
        let (side, (neighbours, own)) = (inside >> switch & 1, &parts[switch]);
        let mut together = 0;
        for &to in neighbours {
            together += usize::from(inside >> to & 1 == side);
        }
        links = links + neighbours.len() - 2 * together;
        endpoints = if side == 1 { endpoints + own } else { endpoints - own };
    }
}

pub fn in_tree(graph: &Graph, best: &mut Best) {
    const NONE: usize = usize::MAX / 4;
    // For each vertex: the fewest links cut below it, by the endpoints below it on its own side.
    let alone = |endpoints: usize| [vec![NONE; endpoints], vec![0]].concat();
    let mut least = graph.vertices.iter().map(|vertex| alone(vertex.endpoints())).collect_vec();
    let mut order = vec![(0, 0)];
    for next in 0..graph.order() {
        let (vertex, parent) = order[next];
        let children = graph.around[vertex].iter().filter(|edge| edge.to != parent);
        order.extend(children.map(|edge| (edge.to, vertex)));
    }
    for &(child, parent) in order[1..].iter().rev() {
        let below = std::mem::take(&mut least[child]);
        let mut merged = vec![NONE; least[parent].len() + below.len() - 1];
        for (added, (&kept, &parted)) in below.iter().zip(below.iter().rev()).enumerate() {
            let price = kept.min(parted + 1);
            for (merged, &own) in merged[added..].iter_mut().zip(&least[parent]) {
                *merged = (own + price).min(*merged);
            }
        }
        least[parent] = merged;
    }
    for (endpoints, &links) in least[0].iter().enumerate().filter(|&(_, &links)| links < NONE) {
        best.note(endpoints, links);
    }
}
