//! Hardware decisions: what a flit carries on each link, and which switches share a module.

mod choice;
mod classify;
mod header;
mod queues;
mod route;
mod router;
mod tile;
pub mod weights;

pub use header::{Field, FieldSet, Header, Role};
pub use route::Route;
pub use router::{Fixed, InputLane, Join, OutputLane, Port, Router, RouterClass};
pub use tile::{Order, Tile};

use crate::design::checked::{Arbiter, Queuing, Switching};
use crate::network::Network;

pub struct Plan<'a> {
    /// With all its message classes, and without the routes of its guaranteed flows.
    pub network: &'a Network,
    pub header: Header,
    pub classes: Vec<RouterClass>,
    /// The switches that some route crosses, in order.
    pub routers: Vec<Router>,
    /// With `router.uniform`, what is built in place of all the classes.
    pub tile: Option<Tile>,
}

impl<'a> Plan<'a> {
    pub fn new(network: &'a Network) -> Self {
        let network = network.with_classes().routed();
        let verified = &network.verified;
        let routes = route::Routes::new(verified);
        let mut header = Header::new(network, &routes);
        let outline = network.design.given.router.uniform.then(|| tile::Outline::new(network));
        outline.iter().for_each(|outline| outline.widen(&mut header));
        let (mut classes, mut routers) = classify::classify(network, &header, &routes);
        let tile = outline.map(|it| Tile::new(network, &header, &it, &mut classes, &mut routers));
        Self { network, header, classes, routers, tile }
    }

    /// The classes that become modules.
    pub fn modules(&self) -> &[RouterClass] {
        self.tile.as_ref().map_or(&self.classes, |tile| std::slice::from_ref(&tile.class))
    }

    /// A router's index among those, and the values of that module's constants.
    pub fn module_of<'r>(&'r self, router: &'r Router) -> (usize, &'r [u32]) {
        match &self.tile {
            Some(tile) => (0, &tile.constants[tile.row(router.switch)]),
            None => (router.class, &router.constants),
        }
    }

    pub fn join(&self, lane: &OutputLane) -> Join {
        match (lane.sources.len(), self.network.design.options.arbiter) {
            (1, _) => Join::Direct,
            (2, Arbiter::RoundRobin) if !lane.is_ranked => Join::Pair,
            _ => Join::Many,
        }
    }

    /// Whether a switch's one bus also does the arbitration of its outputs. That is fair only while
    /// each output is always open to the next packet, which a link to another switch is not.
    pub fn has_one_arbiter(&self, class: &RouterClass) -> bool {
        let options = &self.network.design.options;
        class.buses == Some(1)
            && options.arbiter != Arbiter::Weighted
            && !options.queuing.is_per_output()
            && class.output_lanes.iter().all(|lane| !lane.is_ranked)
            && class.outputs.iter().all(|port| !port.is_internal)
    }

    /// Whether each input lane has one plain queue of two flits, unless its port asks for less.
    pub fn has_skid_queues(&self) -> bool {
        let design = &self.network.design;
        (design.buffer_depth, design.options.switching, design.options.queuing)
            == (2, Switching::Wormhole, Queuing::Input)
    }

    /// Whether an input lane makes several copies of some multicast.
    pub fn replicates(&self, lane: &InputLane) -> bool {
        lane.copies.iter().any(|copies| copies.len() > 1)
    }

    /// The bits of a flit: the mark on a packet's last beat, these fields, and the payload.
    pub fn flit_width(&self, fields: FieldSet) -> usize {
        let header: usize = fields.iter().map(|field| self.header.fields[field].width).sum();
        1 + header + fields.data_width()
    }

    /// The top bits of such a flit, which routers read: the mark and the destination.
    pub fn steering_width(&self, fields: FieldSet) -> usize {
        let fields = fields.iter().map(|field| &self.header.fields[field]);
        let digits = fields.filter(|field| matches!(field.role, Role::Dest { .. } | Role::Label));
        1 + digits.map(|field| field.width).sum::<usize>()
    }
}
