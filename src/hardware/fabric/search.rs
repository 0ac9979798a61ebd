//! Passes for any wiring and any connections, by negotiation (McMurchie and Ebeling's PathFinder).
//!
//! Each input grows a tree of links to its outputs. Trees may overlap at first, at a price that
//! rises until they part. What still overlaps then waits for a later pass.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use itertools::Itertools;

use super::{Circuit, Fabric, Pair};
use crate::network::netlist::LinkId;

/// A pass negotiates for so many rounds, or until its searches have visited so many links.
const MOST_ROUNDS: u64 = 300;
const MOST_WORK: usize = 3_000_000;

/// One input's circuits, and for each of their links the one before it.
#[derive(Default)]
struct Tree {
    circuits: Vec<Circuit>,
    upstream: HashMap<LinkId, Option<LinkId>>,
}

struct Search<'a> {
    fabric: &'a Fabric<'a>,
    /// For each link, the lowest and the highest input that can reach it.
    reach: Vec<(usize, usize)>,
    /// For each link, the trees on it, and how often it has had several.
    load: Vec<u64>,
    history: Vec<u64>,
    /// For each link, the last search that came to it, and from which link.
    visits: Vec<(usize, Option<LinkId>)>,
    searches: usize,
    work: usize,
}

pub fn passes(fabric: &Fabric, pairs: &[Pair]) -> Vec<Vec<Circuit>> {
    let mut search = Search::new(fabric);
    let (mut waiting, mut passes) = (pairs.to_vec(), Vec::new());
    while !waiting.is_empty() {
        waiting.sort_unstable();
        let trees = search.negotiate(&waiting);
        waiting.clear();
        passes.push(search.settle(trees, &mut waiting));
    }
    passes
}

impl<'a> Search<'a> {
    fn new(fabric: &'a Fabric<'a>) -> Self {
        let netlist = fabric.network.netlist();
        let links = netlist.links.len();
        let mut reach = vec![(usize::MAX, 0); links];
        for (input, link) in netlist.ingress.iter().enumerate() {
            link.inspect(|link| reach[link.index()] = (input, input));
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for &link in fabric.switches.iter().flat_map(|switch| &switch.outputs) {
                let before = fabric.feeders(link).iter().map(|feeder| reach[feeder.index()]);
                let hull = before.fold(reach[link.index()], |a, b| (a.0.min(b.0), a.1.max(b.1)));
                has_grown |= std::mem::replace(&mut reach[link.index()], hull) != hull;
            }
        }
        let (load, history, visits) = (vec![0; links], vec![0; links], vec![(0, None); links]);
        Self { fabric, reach, load, history, visits, searches: 0, work: 0 }
    }

    fn negotiate(&mut self, pairs: &[Pair]) -> Vec<Tree> {
        self.load.fill(0);
        self.history.fill(0);
        self.work = 0;
        let groups = pairs.chunk_by(|a, b| a.0 == b.0).sorted_by_key(|own| Reverse(own.len()));
        let mut trees = groups.map(|own| (own, Tree::default())).collect_vec();
        for round in 0..MOST_ROUNDS {
            for (own, tree) in &mut trees {
                if round == 0 || tree.upstream.keys().any(|link| self.load[link.index()] > 1) {
                    let old = std::mem::take(tree);
                    old.upstream.keys().for_each(|link| self.load[link.index()] -= 1);
                    for &pair in own.iter().cycle().skip(round as usize).take(own.len()) {
                        let links = self.find(pair, tree, true).expect("the proof found a path");
                        self.add(Circuit { pair, links }, tree);
                    }
                }
            }
            if self.work > MOST_WORK || self.load.iter().all(|&trees| trees <= 1) {
                break;
            }
            for (history, &trees) in self.history.iter_mut().zip(&self.load) {
                *history += u64::from(trees > 1);
            }
        }
        trees.into_iter().map(|(_, tree)| tree).collect()
    }

    /// Keeps the circuits that fit, and looks for free links for the rest. Those that find none
    /// are left `waiting`.
    fn settle(&mut self, trees: Vec<Tree>, waiting: &mut Vec<Pair>) -> Vec<Circuit> {
        self.load.fill(0);
        let (mut kept, mut ousted) = (Vec::new(), Vec::new());
        for tree in trees {
            let mut own = Tree::default();
            for circuit in tree.circuits {
                let is_free =
                    |link: &LinkId| self.load[link.index()] == 0 || own.upstream.contains_key(link);
                match circuit.links.iter().all(is_free) {
                    true => self.add(circuit, &mut own),
                    false => ousted.push((kept.len(), circuit.pair)),
                }
            }
            kept.push(own);
        }
        for (tree, pair) in ousted {
            match self.find(pair, &kept[tree], false) {
                Some(links) => self.add(Circuit { pair, links }, &mut kept[tree]),
                None => waiting.push(pair),
            }
        }
        kept.into_iter().flat_map(|tree| tree.circuits).collect()
    }

    fn add(&mut self, circuit: Circuit, tree: &mut Tree) {
        let before = [None].into_iter().chain(circuit.links.iter().copied().map(Some));
        for (&link, before) in circuit.links.iter().zip(before) {
            if tree.upstream.insert(link, before).is_none() {
                self.load[link.index()] += 1;
            }
        }
        tree.circuits.push(circuit);
    }

    /// The cheapest way back from the output to its input's tree, and through that to the input.
    /// A link costs the same however it is reached, so the first way to it is the best.
    fn find(&mut self, (input, output): Pair, tree: &Tree, may_share: bool) -> Option<Vec<LinkId>> {
        let netlist = self.fabric.network.netlist();
        let (entry, exit) = (netlist.ingress[input]?, netlist.egress[output]?);
        self.searches += 1;
        self.visits[exit.index()] = (self.searches, None);
        let mut open = BinaryHeap::from([(Reverse(0), exit)]);
        while let Some((Reverse(cost), link)) = open.pop() {
            for &feeder in self.fabric.feeders(link) {
                self.work += 1;
                let at = feeder.index();
                let (lowest, highest) = self.reach[at];
                if !(lowest..=highest).contains(&input) || self.visits[at].0 == self.searches {
                    continue;
                }
                self.visits[at] = (self.searches, Some(link));
                if feeder == entry || (self.load[at] > 0 && tree.upstream.contains_key(&feeder)) {
                    let back = std::iter::successors(Some(feeder), |it| *tree.upstream.get(it)?);
                    let mut links = back.collect_vec();
                    links.reverse();
                    links.extend(std::iter::successors(Some(link), |it| self.visits[it.index()].1));
                    return Some(links);
                }
                if may_share || self.load[at] == 0 {
                    let price = (4 + self.history[at]) * (1 + 4 * self.load[at]);
                    open.push((Reverse(cost + price), feeder));
                }
            }
        }
        None
    }
}
