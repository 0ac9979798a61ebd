//! Failed links and switches, which a network is built without.

use std::collections::{BTreeSet, HashSet};

use itertools::Itertools;

use super::names::SwitchNames;
use crate::design::{Field, Pair, Problem, Problems, Settings, field};
use crate::network::netlist::{Link, Netlist};
use crate::support::text::suggest;

#[derive(Clone, Debug, Default)]
pub struct Faults {
    pub switches: BTreeSet<usize>,
    /// The two switches of each failed link, the lower index first.
    pub links: BTreeSet<(usize, usize)>,
    /// The one-way links that the netlist has lost, those of the failed switches among them.
    pub removed: Vec<Link>,
}

impl Faults {
    /// Takes the design's faults out of the netlist, or notes each that names nothing in it.
    pub(super) fn apply(
        design: &Settings,
        netlist: &mut Netlist,
        problems: &mut Problems,
    ) -> Option<Self> {
        let faults = field!(design.keys(), faults);
        (!problems.is_misread(&faults)).then_some(())?;
        let names = SwitchNames::new(netlist.switches.iter().map(|switch| switch.label()));
        let joined = netlist.links.iter().filter_map(Link::switches).map(ordered).collect();
        let link = |node| find_link(&node, &names, netlist, &joined);
        let links = problems.note_all(field!(faults, links).items().map(link));
        let switches =
            problems.note_all(field!(faults, switches).items().map(|it| names.find(&it)));
        let (links, switches) = (BTreeSet::from_iter(links?), BTreeSet::from_iter(switches?));

        let has_failed = |link: &Link| {
            let mut ends = [link.from, link.to].into_iter().filter_map(|end| end.switch());
            ends.any(|switch| switches.contains(&switch))
                || link.switches().is_some_and(|ends| links.contains(&ordered(ends)))
        };
        let removed = netlist.links.iter().copied().filter(has_failed).collect();
        netlist.retain_links(|link| !has_failed(link));
        Some(Self { switches, links, removed })
    }

    pub fn is_empty(&self) -> bool {
        self.switches.is_empty() && self.links.is_empty()
    }
}

fn ordered((a, b): (usize, usize)) -> (usize, usize) {
    (a.min(b), a.max(b))
}

fn find_link(
    node: &Field<Pair>,
    names: &SwitchNames,
    netlist: &Netlist,
    joined: &HashSet<(usize, usize)>,
) -> Result<(usize, usize), Problem> {
    let end = |at, value| names.find(&Field { key: node.item(at), value });
    let (a, b) = (end(0, &node.value.0)?, end(1, &node.value.1)?);
    if joined.contains(&ordered((a, b))) {
        return Ok(ordered((a, b)));
    }
    let label = |switch: usize| netlist.switches[switch].label();
    let switches = 0..netlist.switches.len();
    let neighbours = switches.filter(|&other| joined.contains(&ordered((a, other))));
    let help = match neighbours.map(label).collect_vec() {
        none if none.is_empty() => format!("`{}` has no link to another switch", label(a)),
        neighbours => format!("for a neighbour of `{}`, {}", label(a), suggest("", &neighbours)),
    };
    let cause = format!("there is no link between `{}` and `{}`", label(a), label(b));
    Err(node.problem(cause).help(help))
}
