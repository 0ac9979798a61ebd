//! Random graphs, and the plainest ways to measure them.

use itertools::{Itertools, iproduct};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::network::Network;
use crate::study::analysis::distance::Distances;
use crate::study::analysis::graph::{Graph, Vertex};

pub type Arcs = Vec<(usize, usize)>;

/// Links among some switches, parallel ones too: all two-way, or a third of them one-way.
fn wiring(switches: usize) -> impl Strategy<Value = Arcs> {
    let links = vec((0..switches, 0..switches, 0..3), 0..4 * switches);
    (links, any::<bool>()).prop_map(|(links, is_two_way)| {
        let links = links.into_iter().filter(|(a, b, _)| a != b);
        let ways = |kind| if is_two_way || kind > 0 { 2 } else { 1 };
        links.flat_map(|(a, b, kind)| [(a, b), (b, a)].into_iter().take(ways(kind))).collect()
    })
}

fn both_ways(links: impl IntoIterator<Item = (usize, usize)>) -> Arcs {
    links.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).collect()
}

pub fn with_endpoints(hosted: &[usize], arcs: &[(usize, usize)]) -> Graph {
    let vertices = hosted.iter().map(|&count| Vertex { sends: count, receives: count }).collect();
    Graph::new(hosted.len(), vertices, arcs).0
}

/// The switch of each input and output. If `exits` is `None`, each input is an output too.
pub fn with_terminals(
    switches: usize,
    mut arcs: Arcs,
    entries: &[usize],
    exits: Option<&[usize]>,
) -> Graph {
    let mut vertices = vec![Vertex::default(); switches];
    for &entry in entries {
        arcs.push((vertices.len(), entry));
        arcs.extend(exits.is_none().then_some((entry, vertices.len())));
        vertices.push(Vertex { sends: 1, receives: usize::from(exits.is_none()) });
    }
    for &exit in exits.unwrap_or_default() {
        arcs.push((exit, vertices.len()));
        vertices.push(Vertex { sends: 0, receives: 1 });
    }
    Graph::new(switches, vertices, &arcs).0
}

pub fn direct() -> impl Strategy<Value = Graph> {
    let parts = (2..9usize, 1..4usize)
        .prop_flat_map(|(switches, most)| (vec(1..=most, switches), wiring(switches)));
    parts.prop_map(|(hosted, arcs)| with_endpoints(&hosted, &arcs))
}

pub fn indirect() -> impl Strategy<Value = Graph> {
    let parts = (1..6usize).prop_flat_map(|switches| {
        let ends = || vec(0..switches, 2..5);
        (Just(switches), wiring(switches), ends(), proptest::option::of(ends()))
    });
    parts.prop_map(|(switches, arcs, entries, exits)| {
        with_terminals(switches, arcs, &entries, exits.as_deref())
    })
}

pub fn any_graph() -> impl Strategy<Value = Graph> {
    prop_oneof![direct(), indirect()]
}

pub fn tree() -> impl Strategy<Value = Graph> {
    (vec((0..99usize, 1..4usize), 2..8), any::<bool>()).prop_map(|(nodes, is_direct)| {
        let arcs = both_ways((1..nodes.len()).map(|node| (nodes[node].0 % node, node)));
        let (picks, hosted): (Vec<_>, Vec<_>) = nodes.into_iter().unzip();
        let entries = picks.iter().map(|pick| pick / 7 % picks.len()).take(5).collect_vec();
        if is_direct {
            with_endpoints(&hosted, &arcs)
        } else {
            with_terminals(picks.len(), arcs, &entries, None)
        }
    })
}

/// The graph of `topology: {kind: ...}`.
pub fn built(topology: &str) -> Graph {
    let network = Network::from_text("noc.yaml", &format!("topology: {{kind: {topology}}}"), &[]);
    Graph::of(network.unwrap().netlist()).0
}

pub fn arcs(graph: &Graph) -> Arcs {
    (0..)
        .zip(&graph.out)
        .flat_map(|(from, own)| own.iter().map(move |edge| (from, edge.to)))
        .collect()
}

/// By Floyd and Warshall, over the arcs that are left, and endpoint by endpoint.
pub fn distances(graph: &Graph, arcs: &[(usize, usize)], lost: &[usize]) -> Option<Distances> {
    const FAR: usize = 999;
    let order = graph.order();
    let mut table = vec![vec![FAR; order]; order];
    for &(from, to) in arcs.iter().filter(|(a, b)| !lost.contains(a) && !lost.contains(b)) {
        table[from][to] = 1;
    }
    (0..order).for_each(|vertex| table[vertex][vertex] = 0);
    for (via, from, to) in iproduct!(0..graph.switches, 0..order, 0..order) {
        table[from][to] = table[from][to].min(table[from][via] + table[via][to]);
    }
    let each = |count: fn(&Vertex) -> usize| {
        let left = (0..order).filter(|vertex| !lost.contains(vertex));
        left.flat_map(|vertex| iproduct!([vertex], 0..count(&graph.vertices[vertex]))).collect_vec()
    };
    let pairs = iproduct!(each(|v| v.sends), each(|v| v.receives)).filter(|(a, b)| a != b);
    let lengths = pairs.map(|(from, to)| table[from.0][to.0]).collect_vec();
    let diameter = lengths.iter().copied().max().unwrap_or(0);
    (diameter < FAR).then(|| Distances {
        diameter,
        total: lengths.iter().sum(),
        pairs: lengths.len(),
    })
}
