//! The stages that change a channel's clock or width, or only register it.

use super::{Adapter, Capacity, Channel, Path};
use crate::hardware::Signal;
use crate::hardware::blocks::{CDC_FIFO, READ_CONVERTER, REGISTER_SLICE, WRITE_CONVERTER};
use crate::interconnect::field::Field::*;
use crate::interconnect::layout::bits_for;

/// A burst stays within a page of this many address bits.
pub const PAGE: usize = 12;

impl Adapter<'_> {
    pub fn hold(&mut self, name: &str, request: &Channel) -> Channel {
        let mut block =
            self.module.block(&REGISTER_SLICE, name, &[("WIDTH", request.packed().width())]);
        let mut held = request.beyond(&block);
        held.pass_through(&mut block);
        self.module.add(block, [("data_i", request.packed()), ("data_o", held.packed())]);
        held
    }

    /// Takes a channel across to the other clock, and returns its far side. `is_driven` is false
    /// for a channel whose nets the crossing is to drive: the far side then feeds it.
    pub fn cross(
        &mut self,
        name: &str,
        near: &Channel,
        is_driven: bool,
        inward: bool,
        entries: usize,
    ) -> Channel {
        let parameters = [("WIDTH", near.packed().width()), ("BITS", bits_for(entries))];
        let mut block = self.module.block(&CDC_FIFO, format!("{name}_crossing"), &parameters);
        let [own, network] =
            if inward { ["in_clk_i", "out_clk_i"] } else { ["out_clk_i", "in_clk_i"] };
        self.own.drive(&mut block, own);
        self.module.domain.drive(&mut block, network);
        let (valid, ready) = (block.part("valid", 1), block.part("ready", 1));
        let far = Channel { valid, ready, ..near.beyond(&block) };
        let (before, after) = if is_driven { (near, &far) } else { (&far, near) };
        block.connect("valid_i", &before.valid).connect("ready_o", &before.ready);
        block.connect("valid_o", &after.valid).connect("ready_i", &after.ready);
        self.module.add(block, [("data_i", before.packed()), ("data_o", after.packed())]);
        far
    }

    /// Takes a path across, if the endpoint has a clock of its own.
    pub(super) fn cross_path(&mut self, path: Path, inward: bool, capacity: Capacity) -> Path {
        let (Some(clock), name) = (&self.endpoint.clock, path.name()) else { return path };
        self.module
            .comment(format!("The {name}s cross between the clock `{clock}` and the network's."));
        let [data, other] = capacity.crossing;
        let (request, response) = if path.is_write { (data, other) } else { (other, data) };
        Path {
            request: self.cross(name, &path.request, true, inward, request),
            response: self.cross(
                &format!("{name}_response"),
                &path.response,
                false,
                !inward,
                response,
            ),
            is_write: path.is_write,
        }
    }

    /// Takes a path from one data width to another, in the network's clock and under one ID.
    /// With `single`, bursts become single beats.
    pub(super) fn convert(
        &mut self,
        path: Path,
        [from, to]: [usize; 2],
        single: bool,
        capacity: Capacity,
    ) -> Path {
        let (name, Path { is_write, mut request, response }) = (path.name(), path);
        let beats = if single { ", one beat each" } else { "" };
        self.module.comment(format!("The {name}s go from {from} bits to {to}{beats}, in order."));
        let (id, address, gaps) = (request.get(Id).padded(), request.get(Addr), request.get(Gaps));
        let mut parameters = vec![
            ("ID", id.width()),
            ("IN_SIZE", bits_for(from / 8)),
            ("OUT_SIZE", bits_for(to / 8)),
            ("BURSTS", request.has_bursts().into()),
            ("SINGLE", single.into()),
            ("DEPTH", capacity.converter),
        ];
        parameters.extend((!is_write).then_some(("GAPS", (gaps.width() > 0).into())));
        let block = if is_write { &WRITE_CONVERTER } else { &READ_CONVERTER };
        let mut block = self.module.block(block, block.name, &parameters);
        request.pass_through(&mut block);
        block.connect("id_i", &id).connect("addr_i", &address.resized(PAGE));
        let offset = block.net("addr_o").slice(0, address.width());
        request.set(Addr, Signal::concat([address.above(PAGE), offset]));
        request.set(Id, Signal::default());
        request.set(Lock, Signal::zeros(1));
        [Len, Size, Burst].into_iter().for_each(|field| request.transform(field, &mut block));

        let (valid, ready) = (block.net("response_valid_i"), block.net("response_ready_o"));
        let mut inner =
            Channel { valid, ready, fields: vec![(Resp, block.net("response_resp_i"))] };
        block
            .connect("response_valid_o", &response.valid)
            .connect("response_ready_i", &response.ready);
        block
            .connect("response_resp_o", &response.get(Resp))
            .connect("response_id_o", &response.get(Id));
        if is_write {
            let mapped = Some(request.get(Mapped)).filter(|mapped| mapped.width() > 0);
            block.connect("mapped_i", &mapped.unwrap_or(Signal::high()));
            [Data, Strb].into_iter().for_each(|field| request.transform(field, &mut block));
            request.set(Last, block.net("last_o"));
        } else {
            let moved = block.connect("gaps_i", &gaps.resized(from / 8)).net("gaps_o");
            request.set(Gaps, if gaps.width() > 0 { moved } else { gaps });
            inner.set(Data, block.net("response_data_i"));
            block
                .connect("response_data_o", &response.get(Data))
                .connect("response_last_o", &response.get(Last));
        }
        self.module.add(block, []);
        if single {
            [Len, Burst, Last]
                .into_iter()
                .for_each(|it| request.set(it, Channel::single_beat(to).get(it)));
        }
        Path { is_write, request, response: inner }
    }
}
