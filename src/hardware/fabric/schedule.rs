//! Sharing connections out over passes, and the reasons why one is not enough.

use itertools::Itertools;

use super::{Circuit, Fabric, Pair, clos, is_whole_clos, search, tags};
use crate::network::netlist::LinkId;
use crate::support::error::{Error, Result};
use crate::support::text::count;

pub struct Schedule {
    /// At least one. Within a pass, only circuits from one input share a link.
    pub passes: Vec<Vec<Circuit>>,
    has_one_path: bool,
}

/// No schedule has fewer passes, because of the link or the links that `at` names.
pub struct Bound {
    pub passes: usize,
    pub at: Option<String>,
}

impl Fabric<'_> {
    /// An error that names the entry, if no settings could make some connection.
    pub fn schedule(&self, pairs: &[Pair]) -> Result<Schedule> {
        self.check(pairs)?;
        let is_coloured =
            is_whole_clos(self.network) && pairs.iter().map(|pair| pair.0).all_unique();
        let has_one_path = !is_coloured && self.has_one_path();
        let mut passes = match () {
            () if pairs.is_empty() => vec![Vec::new()],
            () if is_coloured => clos::passes(self, pairs),
            () if has_one_path => tags::passes(self, pairs),
            () => search::passes(self, pairs),
        };
        passes.iter_mut().for_each(|pass| pass.sort_unstable_by_key(|circuit| circuit.pair));
        Ok(Schedule { passes, has_one_path })
    }

    /// Whether these pairs are known to need several passes. It makes no search, so it is quick.
    pub fn surely_blocks(&self, pairs: &[Pair]) -> bool {
        (is_whole_clos(self.network) || self.has_one_path())
            && self.schedule(pairs).is_ok_and(|schedule| schedule.passes.len() > 1)
    }

    fn check(&self, pairs: &[Pair]) -> Result<()> {
        let network = self.network;
        let (mut taken, mut sends) = (vec![None; network.outputs()], vec![None; network.inputs()]);
        for &(input, output) in pairs {
            let refuse = |cause| Error::Input(format!("cannot connect {input}:{output}: {cause}"));
            network.check_pair(input, output).map_err(|error| refuse(error.to_string()))?;
            if let Some(first) = taken[output].replace(input) {
                return Err(refuse(format!("output {output} is already taken by input {first}")));
            }
            if let Some(first) = sends[input].replace(output).filter(|_| !self.broadcasts()) {
                return Err(refuse(format!(
                    "input {input} already goes to output {first}, and a beta element only goes \
                     straight or across"
                )));
            }
        }
        Ok(())
    }

    /// Whether each pair has exactly one path. Each has at least one, so it is enough to count them
    /// all.
    fn has_one_path(&self) -> bool {
        let netlist = self.network.netlist();
        let Ok(order) = self.network.switch_order(|_| true) else { return false };
        let mut paths = vec![1usize; netlist.links.len()];
        let sum = |paths: &[usize], links: &[LinkId]| {
            links.iter().map(|link| paths[link.index()]).fold(0, usize::saturating_add)
        };
        for &link in order.iter().flat_map(|&switch| &self.switches[switch].outputs) {
            paths[link.index()] = sum(&paths, self.feeders(link));
        }
        let exits = netlist.egress.iter().flatten().copied().filter(|&link| self.is_built(link));
        sum(&paths, &exits.collect_vec()) == self.network.verified.flows.pair_count()
    }
}

impl Schedule {
    pub fn circuits(&self) -> impl Iterator<Item = &Circuit> {
        self.passes.iter().flatten()
    }

    /// Each link that circuits from different inputs take, and their pairs. The busiest is first.
    pub fn collisions(&self) -> Vec<(LinkId, Vec<Pair>)> {
        if self.passes.len() == 1 {
            return Vec::new();
        }
        let uses = self.circuits().flat_map(|it| it.links.iter().map(|&link| (link, it.pair)));
        let uses = uses.sorted_unstable().chunk_by(|&(link, _)| link);
        let users = uses.into_iter().map(|(link, uses)| (link, uses.map(|it| it.1).collect_vec()));
        let mut shared = users.filter(|(_, pairs)| senders(pairs) > 1).collect_vec();
        shared.sort_by_cached_key(|(_, pairs)| std::cmp::Reverse(senders(pairs)));
        shared
    }

    /// Where each pair has one path, from the busiest link. Elsewhere, from the links of the first
    /// or the last switch, which a pair cannot avoid.
    pub fn lower_bound(&self, fabric: &Fabric) -> Bound {
        let netlist = fabric.network.netlist();
        let mut bound = Bound { passes: 1, at: None };
        let mut raise = |passes: usize, at: &dyn Fn() -> String| {
            if passes > bound.passes {
                bound = Bound { passes, at: Some(at()) };
            }
        };
        if self.has_one_path {
            if let Some((link, pairs)) = self.collisions().first() {
                raise(senders(pairs), &|| netlist.describe_link(*link));
            }
            return bound;
        }
        let first = |it: &Circuit| netlist.link(it.links[0]).to.switch();
        let last = |it: &Circuit| netlist.link(*it.links.last()?).from.switch();
        for (side, end) in [("out of", &first as &dyn Fn(&Circuit) -> _), ("into", &last)] {
            let uses = self.circuits().filter_map(|it| Some((end(it)?, it.pair.0)));
            for (inputs, switch) in uses.sorted().dedup().map(|it| it.0).dedup_with_count() {
                let muxes = &fabric.switches[switch];
                let links = if side == "into" { muxes.inputs.len() } else { muxes.outputs.len() };
                let name = netlist.switches[switch].label();
                raise(inputs.div_ceil(links), &|| {
                    format!("the {} {side} {name}", count(links, "link"))
                });
            }
        }
        bound
    }
}

/// How many inputs some sorted pairs have.
fn senders(pairs: &[Pair]) -> usize {
    pairs.iter().map(|pair| pair.0).dedup().count()
}
