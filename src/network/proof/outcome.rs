//! What a walk of the routes finds: the turns taken, and the pairs that do not arrive.

use crate::network::netlist::{Lane, Netlist};
use crate::network::route::Hop;

/// How many lost pairs are kept by name.
const LOST_NAMED: usize = 12;

/// The permitted pairs whose packets do not arrive.
#[derive(Debug, Default)]
pub struct Undelivered {
    pub pairs: usize,
    /// The first few.
    pub examples: Vec<LostPair>,
}

#[derive(Debug)]
pub struct LostPair {
    pub source: usize,
    pub dest: usize,
    pub fate: Fate,
    /// The names of the source's switch and the destination's.
    pub switches: [String; 2],
    /// Whether links join them, so that another routing would do.
    pub has_path: bool,
}

impl LostPair {
    fn new(netlist: &Netlist, source: usize, dest: usize, fate: Fate) -> Self {
        let first = netlist.ingress[source].and_then(|link| netlist.link(link).to.switch());
        let last = netlist.egress[dest].and_then(|link| netlist.link(link).from.switch());
        let label = |switch: Option<usize>| switch.map_or("", |at| netlist.switches[at].label());
        let has_path = last.is_some_and(|last| netlist.reached_from(first)[last]);
        Self { source, dest, fate, switches: [first, last].map(|at| label(at).into()), has_path }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    NoRoute,
    Loops,
    ExitsAt(usize),
    /// It can reach a switch that offers it only adaptive channels.
    NoEscape,
    /// It can go from an escape channel back to an adaptive one.
    LeavesEscape,
}

impl Undelivered {
    #[inline]
    pub(super) fn note(&mut self, netlist: &Netlist, source: usize, dest: usize, fate: Fate) {
        if fate != Fate::ExitsAt(dest) {
            self.pairs += 1;
            if self.examples.len() < LOST_NAMED {
                self.examples.push(LostPair::new(netlist, source, dest, fate));
            }
        }
    }

    pub(super) fn into_result(self) -> Result<(), Self> {
        if self.pairs == 0 { Ok(()) } else { Err(self) }
    }
}

/// A packet crossing a switch.
pub struct Turn {
    pub source: usize,
    pub dest: usize,
    pub from: Lane,
    pub hop: Hop,
    pub to: Lane,
}
