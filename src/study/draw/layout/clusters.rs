//! A hierarchy: the top in its own layout, with a whole cluster in the place of each endpoint.

use itertools::Itertools;

use super::arrangement::Sizes;
use super::families::columns;
use super::placement::{self, Placement};
use crate::network::netlist::Layout;
use crate::study::draw::geometry::{Point, Rect, point};
use crate::study::draw::wiring::{Terminal, Wiring};

/// The room round a cluster's boxes, which its shading and its wrap-around links take.
const BORDER: f64 = 16.0;

pub fn place(wiring: &Wiring, sizes: Sizes) -> Placement {
    let Layout::Clusters { top, cluster } = &wiring.netlist.layout else {
        return placement::place(wiring, sizes);
    };
    let inner = place(&Wiring::new(cluster, &[]), sizes);
    let frame = bounds(&inner, sizes).grown(BORDER);
    let outer = place_top(&Wiring::new(top, &[]), Sizes { endpoint: frame.size, ..sizes });
    let mut whole = Placement::default();
    for &(Terminal { index, .. }, centre) in outer.terminals.iter().sorted_by_key(|it| it.0.index) {
        let shift = centre - frame.centre;
        whole.areas.push(Rect { centre, ..frame }.grown(-BORDER - 8.0).corners().into());
        whole.add_switches(&inner, shift);
        whole.terminals.extend(inner.terminals.iter().map(|&(member, at)| {
            (Terminal { index: index * cluster.outputs() + member.index, ..member }, at + shift)
        }));
    }
    whole.add_switches(&outer, Point::default());
    whole
}

/// A cluster both sends and receives, so it cannot stand at one end of a top that has stages.
/// The clusters then form a row below the top.
fn place_top(top: &Wiring, sizes: Sizes) -> Placement {
    let mut placement = match top.stages() {
        Some(stages) => {
            let switches = columns(&stages, top.switches(), sizes.switch.x + 60.0).switches;
            Placement { switches, ..Default::default() }
        }
        None if top.entries == top.exits => return place(top, sizes),
        None => place(top, Sizes { endpoint: Point::default(), ..sizes }),
    };
    let (above, clusters) = (bounds(&placement, sizes), top.entries.len());
    let half = sizes.endpoint.x * (clusters - 1) as f64 / 2.0;
    let below = above.high().y + sizes.endpoint.y / 2.0 + 24.0 + half / 5.0;
    let in_row = |index| {
        let across = above.centre.x - half + sizes.endpoint.x * index as f64;
        (Terminal { index, sends: true, receives: true }, point(across, below))
    };
    placement.terminals = (0..clusters).map(in_row).collect();
    placement
}

fn bounds(placement: &Placement, sizes: Sizes) -> Rect {
    let switches = placement.switches.iter().map(|&centre| Rect { centre, size: sizes.switch });
    let terminals =
        placement.terminals.iter().map(|it| Rect { centre: it.1, size: sizes.endpoint });
    let tags = placement.wraps.values().flat_map(|wrap| wrap.tags()).copied();
    Rect::around(switches.chain(terminals).flat_map(Rect::corners).chain(tags))
}

impl Placement {
    fn add_switches(&mut self, part: &Self, shift: Point) {
        let (first, moved) = (self.switches.len(), |at: Point| at + shift);
        self.switches.extend(part.switches.iter().copied().map(moved));
        self.areas.extend(part.areas.iter().map(|area| area.iter().copied().map(moved).collect()));
        self.wraps.extend(
            part.wraps.iter().map(|(&(a, b), wrap)| ((first + a, first + b), wrap.moved(moved))),
        );
    }
}
