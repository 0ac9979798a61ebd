//! A compact switch as it is built, with its ports to the endpoints' adapters.

use std::collections::HashMap;

use itertools::Itertools;

use crate::hardware::{Builder, Library, Signal};
use crate::interconnect::Interconnect;

/// A net between an endpoint's adapter and the switch.
pub struct Link {
    pub endpoint: usize,
    pub word: String,
    pub net: Signal,
    /// Whether the adapter drives it.
    pub is_sent: bool,
}

pub struct Wiring<'a> {
    pub system: &'a Interconnect,
    pub module: Builder<'a>,
    pub managers: Vec<usize>,
    pub subordinates: Vec<usize>,
    ports: HashMap<(usize, String), Signal>,
}

impl<'a> Wiring<'a> {
    pub fn new(library: &'a Library, system: &'a Interconnect, links: &[Link]) -> Self {
        let mut module = Builder::clocked(library);
        let ports = links.iter().map(|Link { endpoint, word, net, is_sent }| {
            let (name, side) =
                (&system.endpoints[*endpoint].name, if *is_sent { "i" } else { "o" });
            let port = module.port(format!("{name}_{word}_{side}"), net.width(), *is_sent);
            ((*endpoint, word.clone()), port)
        });
        let ports = ports.collect();
        let (managers, subordinates) =
            (system.managers().collect(), system.subordinates().collect());
        Self { system, module, managers, subordinates, ports }
    }

    /// An endpoint's port, which has no bits if its adapter lacks it.
    pub fn port(&self, endpoint: usize, word: &str) -> Signal {
        self.ports.get(&(endpoint, word.to_owned())).cloned().unwrap_or_default()
    }

    /// That port of each of these endpoints, with the first one's lowest.
    pub fn ports(&self, endpoints: &[usize], word: &str) -> Signal {
        Signal::pack(endpoints.iter().map(|&endpoint| self.port(endpoint, word)))
    }

    /// A name for an endpoint's instance or net. It is unique if `word` has no `_`.
    pub fn name(&self, endpoint: usize, word: &str) -> String {
        format!("{}_{word}", self.system.endpoints[endpoint].name)
    }

    /// A manager's port with a bit for each of its targets, spread over all the subordinates.
    pub fn targets(&self, manager: usize, word: &str) -> Signal {
        let (bits, reach) = (self.port(manager, word), &self.system.reach[manager]);
        if *reach == self.subordinates {
            return bits;
        }
        let bit = |it| reach.binary_search(it).map_or(Signal::zeros(1), |at| bits.bit(at));
        Signal::pack(self.subordinates.iter().map(bit).collect_vec())
    }
}
