//! A netlist as the graph that the figures are defined on.

use std::collections::HashMap;

use itertools::Itertools;
use petgraph::unionfind::UnionFind;

use crate::network::netlist::{End, LinkId, Netlist};

/// The distance to a vertex that cannot be reached.
pub const FAR: usize = usize::MAX;

/// The switches come first. In an indirect network the endpoints follow, each with one link.
/// Either every endpoint both sends and receives, or none does.
#[derive(Clone, Debug)]
pub struct Graph {
    pub switches: usize,
    pub vertices: Vec<Vertex>,
    /// A link each way between two vertices is one two-way link.
    pub links: Vec<Link>,
    pub out: Vec<Vec<Edge>>,
    pub into: Vec<Vec<Edge>>,
    /// Each link at a vertex once, whichever way it runs.
    pub around: Vec<Vec<Edge>>,
}

/// The inputs and the outputs at a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Vertex {
    pub sends: usize,
    pub receives: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub is_two_way: bool,
}

/// A link as seen from one of its ends.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: usize,
    pub link: usize,
}

/// Where the parts of a graph lie in its netlist.
pub struct Origin {
    /// For each of the graph's switches.
    pub switches: Vec<usize>,
    /// For each vertex, one of its endpoints.
    pub endpoints: Vec<Option<usize>>,
    /// For each of the netlist's links, the graph's link that it is part of.
    pub links: Vec<Option<usize>>,
}

impl Vertex {
    pub fn endpoints(self) -> usize {
        self.sends.max(self.receives)
    }
}

impl Graph {
    /// From one-way links. Also gives the link that each of them became.
    pub fn new(
        switches: usize,
        vertices: Vec<Vertex>,
        arcs: &[(usize, usize)],
    ) -> (Self, Vec<usize>) {
        let lists = || vec![Vec::new(); vertices.len()];
        let (out, into, around) = (lists(), lists(), lists());
        let mut graph = Self { switches, vertices, links: Vec::new(), out, into, around };
        let mut unpaired: HashMap<(usize, usize), Vec<usize>> = HashMap::new();
        let mut add = |&(from, to): &(usize, usize)| {
            let partner = unpaired.get_mut(&(to, from)).and_then(Vec::pop);
            let link = partner.unwrap_or(graph.links.len());
            if partner.is_some() {
                graph.links[link].is_two_way = true;
            } else {
                unpaired.entry((from, to)).or_default().push(link);
                graph.links.push(Link { from, to, is_two_way: false });
                graph.around[from].push(Edge { to, link });
                graph.around[to].push(Edge { to: from, link });
            }
            graph.out[from].push(Edge { to, link });
            graph.into[to].push(Edge { to: from, link });
            link
        };
        let links = arcs.iter().map(&mut add).collect();
        (graph, links)
    }

    /// Failed switches and their endpoints are left out.
    pub fn of(netlist: &Netlist) -> (Self, Origin) {
        let is_wired = |switch: &usize| {
            let switch = &netlist.switches[*switch];
            switch.inputs.iter().chain(&switch.outputs).any(Option::is_some)
        };
        let switches = (0..netlist.switches.len()).filter(is_wired).collect_vec();
        let index = |switch: usize| switches.partition_point(|&other| other < switch);
        let is_paired = is_paired(netlist);
        let is_direct = is_paired && has_endpoints_everywhere(netlist, &switches);
        let mut vertices = vec![Vertex::default(); switches.len()];
        let mut endpoints = vec![None; switches.len()];
        let mut own_vertex = HashMap::new();
        let mut vertex = |end: End, other: End, is_input: bool| {
            let endpoint = match end {
                End::Port { switch, .. } => return index(switch),
                End::Endpoint(endpoint) => endpoint,
            };
            let vertex = match other.switch() {
                Some(switch) if is_direct => index(switch),
                _ => *own_vertex.entry((endpoint, is_input || is_paired)).or_insert(vertices.len()),
            };
            vertices.resize(vertices.len().max(vertex + 1), Vertex::default());
            endpoints.resize(vertices.len(), None);
            endpoints[vertex].get_or_insert(endpoint);
            vertices[vertex].sends += usize::from(is_input);
            vertices[vertex].receives += usize::from(!is_input);
            vertex
        };
        let ends = netlist
            .links
            .iter()
            .map(|link| (vertex(link.from, link.to, true), vertex(link.to, link.from, false)));
        let (ids, arcs): (Vec<_>, Vec<_>) = ends.enumerate().filter(|(_, (a, b))| a != b).unzip();
        let (graph, became) = Self::new(switches.len(), vertices, &arcs);
        let mut links = vec![None; netlist.links.len()];
        for (id, link) in ids.into_iter().zip(became) {
            links[id] = Some(link);
        }
        (graph, Origin { switches, endpoints, links })
    }

    /// The same graph with each two-way link as two links.
    pub fn one_way(&self) -> Self {
        let mut graph = self.clone();
        for (old, &Link { from, to, .. }) in
            self.links.iter().enumerate().filter(|(_, link)| link.is_two_way)
        {
            let link = graph.links.len();
            graph.links[old].is_two_way = false;
            graph.links.push(Link { from: to, to: from, is_two_way: false });
            graph.around[from].push(Edge { to, link });
            graph.around[to].push(Edge { to: from, link });
            let back = graph.out[to].iter_mut().chain(&mut graph.into[from]);
            back.filter(|edge| edge.link == old).for_each(|edge| edge.link = link);
        }
        graph
    }

    pub fn order(&self) -> usize {
        self.vertices.len()
    }

    /// The steps in one search of the whole graph.
    pub fn search_steps(&self) -> usize {
        self.order() + 2 * self.links.len()
    }

    pub fn is_direct(&self) -> bool {
        self.order() == self.switches
    }

    pub fn is_two_way(&self) -> bool {
        self.links.iter().all(|link| link.is_two_way)
    }

    /// Whether there is one way between any two vertices, if the links' directions are ignored.
    pub fn is_tree(&self) -> bool {
        self.links.len() + 1 == self.order() && self.pieces(|_| true).iter().all_equal()
    }

    pub fn endpoints(&self) -> usize {
        self.vertices.iter().map(|vertex| vertex.endpoints()).sum()
    }

    pub fn inputs(&self) -> usize {
        self.vertices.iter().map(|vertex| vertex.sends).sum()
    }

    pub fn outputs(&self) -> usize {
        self.vertices.iter().map(|vertex| vertex.receives).sum()
    }

    /// Whether every endpoint both sends and receives.
    pub fn is_paired(&self) -> bool {
        self.vertices.iter().all(|vertex| vertex.sends == vertex.receives)
    }

    pub fn degree(&self) -> usize {
        self.around.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// For each vertex, a name for the piece that it is in, when only some vertices are kept.
    pub fn pieces(&self, keep: impl Fn(usize) -> bool) -> Vec<usize> {
        let mut pieces = UnionFind::new(self.order());
        for link in self.links.iter().filter(|link| keep(link.from) && keep(link.to)) {
            pieces.union(link.from, link.to);
        }
        pieces.into_labeling()
    }

    /// The vertices that `edges` lead to from `start`, nearest first, and every vertex's distance.
    pub fn search(&self, edges: &[Vec<Edge>], start: usize) -> (Vec<usize>, Vec<usize>) {
        let (mut found, mut distance) = (vec![start], vec![FAR; self.order()]);
        distance[start] = 0;
        let mut next = 0;
        while let Some(&vertex) = found.get(next) {
            for edge in &edges[vertex] {
                if distance[edge.to] == FAR {
                    distance[edge.to] = distance[vertex] + 1;
                    found.push(edge.to);
                }
            }
            next += 1;
        }
        (found, distance)
    }

    /// For each switch, the switches that `edges` lead to, once each and in order.
    pub fn neighbours(&self, edges: &[Vec<Edge>]) -> Vec<Vec<usize>> {
        let list = |edges: &Vec<Edge>| {
            let switches = edges.iter().map(|edge| edge.to).filter(|&to| to < self.switches);
            switches.sorted_unstable().dedup().collect()
        };
        edges[..self.switches].iter().map(list).collect()
    }
}

/// Whether input k and output k are on one switch, for every k. Then they are one endpoint.
fn is_paired(netlist: &Netlist) -> bool {
    let entry = |link: &Option<LinkId>| netlist.link((*link)?).to.switch();
    let exit = |link: &Option<LinkId>| netlist.link((*link)?).from.switch();
    netlist.ingress.iter().map(entry).eq(netlist.egress.iter().map(exit))
}

/// A lone switch does not count: it is a crossbar, unless it is a network of one router.
fn has_endpoints_everywhere(netlist: &Netlist, switches: &[usize]) -> bool {
    let hosts = netlist.ingress.iter().flatten().map(|&link| netlist.link(link).to.switch());
    hosts.unique().count() == switches.len()
        && (switches.len() > 1 || netlist.rule_of(switches[0]).noun == "router")
}
