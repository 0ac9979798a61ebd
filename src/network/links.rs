//! What each link is built with. The hardware, the model and the studies ask the link, and never
//! the design, whose keys only give the defaults.

use super::Network;
use crate::design::Settings;
use crate::network::netlist::LinkId;
use crate::network::proof::Verified;

#[derive(Clone)]
pub struct LinkSettings {
    /// The bits of payload in a flit.
    pub data_width: usize,
    /// `None` is `clk`.
    pub clock: Option<Box<str>>,
    /// Register stages, each of which takes a cycle.
    pub stages: usize,
    /// The virtual channels that some route takes. A link without any is not built.
    pub channels: usize,
    /// Whether its far end returns credits, in place of saying that it is ready.
    pub has_credits: bool,
}

pub fn settle(design: &Settings, Verified { netlist, usage, .. }: &Verified) -> Vec<LinkSettings> {
    let settings = netlist.link_ids().zip(&netlist.links).map(|(id, link)| {
        let pipeline = link.switches().map_or(0, |_| link.pipeline.unwrap_or(design.link_pipeline));
        LinkSettings {
            data_width: design.data_width,
            clock: None,
            stages: pipeline + usize::from(design.register_outputs && link.from.switch().is_some()),
            channels: usage.lanes(id).count(),
            has_credits: design.options.uses_credits && link.switches().is_some(),
        }
    });
    settings.collect()
}

impl Network {
    pub(crate) fn link(&self, id: LinkId) -> &LinkSettings {
        &self.links[id.index()]
    }

    /// Cuts the payload down to `bits`, and the sideband to one bit of each sort.
    pub(crate) fn narrow(&mut self, bits: usize) {
        self.design.data_width = bits;
        self.design.options.keep_width = self.design.options.keep_width.min(1);
        self.design.options.user_width = self.design.options.user_width.min(1);
        self.links = settle(&self.design, &self.verified);
    }
}
