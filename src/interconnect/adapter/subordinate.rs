//! From the planes to a subordinate's port: note who asked, convert, and cross.

use itertools::Itertools;

use super::{Adapter, Capacity, Channel, Path};
use crate::hardware::Signal;
use crate::hardware::blocks::ID_QUEUE;
use crate::interconnect::field::Field::*;
use crate::interconnect::layout::bits_for;

impl Adapter<'_> {
    /// The writes and the reads, at the endpoint's own clock and width.
    pub fn subordinate(&mut self, takes_bursts: bool, capacity: Capacity) -> [Path; 2] {
        let layout = &self.system.layout;
        let widths = [self.system.design.data_width, self.endpoint.data_width];
        [true, false].map(|is_write| {
            let mut path = self.arrive(is_write);
            if !layout.keeps_ids[self.index] {
                path = match widths[0] != widths[1] || layout.bursts {
                    true => self.convert(path, widths, !(takes_bursts && layout.bursts), capacity),
                    false => self.track(path, capacity.converter),
                };
            }
            self.cross_path(path, false, capacity)
        })
    }

    /// The full address, from the low bits that the network carries.
    pub fn whole_address(&self, offset: Signal) -> Signal {
        let base = self.endpoint.region().map_or(0, |region| region.base);
        Signal::concat([Signal::hex(self.system.address_width, base).above(offset.width()), offset])
    }

    /// A plane's requests, with the manager's number above each ID, and the way back by that number.
    fn arrive(&mut self, is_write: bool) -> Path {
        let (system, name) = (self.system, if is_write { "write" } else { "read" });
        let [inward, homeward] = Path::classes(is_write);
        let mut request =
            self.receive(inward, Channel::single_beat(system.design.data_width), name);
        if is_write && system.layout.bursts {
            request.set(Last, self.tap(inward, "m_axis_tlast"));
        }
        request.set(Addr, request.get(Addr).slice(0, system.layout.offset_in(self.endpoint)));
        let indices = system.senders(self.index).map(|manager| manager.index).collect_vec();
        let bits = bits_for(indices.len());
        let source = if bits > 0 { self.tap(inward, "m_axis_tid") } else { Signal::default() };
        let numbers = indices.iter().copied().zip(0..).collect_vec();
        let manager = self.translate(format!("{name}_manager"), &source, bits, &numbers);
        request.set(Id, Signal::concat([manager, request.get(Id)]));

        let net = |signal: &dyn std::fmt::Display, width| {
            Signal::net(format!("{name}_response_{signal}"), width)
        };
        let mut response =
            Channel { valid: net(&"valid", 1), ready: net(&"ready", 1), fields: Vec::new() };
        let others = system.layout.fields(homeward).into_iter().filter(|it| it.0 != Id);
        for (field, width) in [(Id, request.get(Id).width())].into_iter().chain(others) {
            response.set(field, net(&field, width));
        }
        let (mut sent, manager) = (response.clone(), response.get(Id).above(system.layout.id));
        let (width, indices) = (
            self.tap_width(homeward, "s_axis_tdest"),
            indices.into_iter().enumerate().collect_vec(),
        );
        sent.set(Dest, self.translate(format!("{name}_response_dest"), &manager, width, &indices));
        self.send(homeward, &sent, Signal::high());
        Path { is_write, request, response }
    }

    /// The value that a table gives for a key.
    fn translate(
        &mut self,
        name: String,
        key: &Signal,
        width: usize,
        table: &[(usize, usize)],
    ) -> Signal {
        if table.len() > 1 && table.iter().all(|(key, value)| key == value) {
            return key.resized(width);
        }
        self.choose(
            name,
            width,
            &table.iter().map(|&(from, to)| (key.is("==", from), to)).collect_vec(),
        )
    }

    /// Keeps the IDs of single beats here, for a subordinate that answers in order.
    fn track(&mut self, mut path: Path, depth: usize) -> Path {
        let (name, tag) = (path.name(), path.request.get(Id));
        if tag.width() == 0 {
            return path;
        }
        self.module
            .comment(format!("The {name}s are answered in order, so a queue tells whose each is."));
        let responded = self
            .module
            .define(format!("{name}_responded"), &path.response.valid & &path.response.ready);
        let parameters = [("TAG", tag.width()), ("DEPTH", depth)];
        let mut block = self.module.block(&ID_QUEUE, format!("{name}_tracker"), &parameters);
        path.request.pass_through(&mut block);
        self.module.add(
            block,
            [("tag_i", tag), ("responded_i", responded), ("tag_o", path.response.get(Id))],
        );
        path.request.set(Id, Signal::default());
        path.response.set(Id, Signal::default());
        path
    }
}
