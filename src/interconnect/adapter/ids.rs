//! The stages that keep something of each request until its response, and that remap IDs.

use itertools::Itertools;

use super::{Adapter, Channel, Path};
use crate::hardware::Signal;
use crate::hardware::blocks::{EXCLUSIVE_GUARD, ID_MERGE, ID_QUEUE, ID_TABLE};
use crate::interconnect::endpoint::Buffers;
use crate::interconnect::field::Field::*;
use crate::interconnect::layout::bits_for;

/// IDs are sorted into slots by this many bits. Requests in different slots are independent.
pub const SLOT_BITS: usize = 2;
/// A guard tells apart the exclusive monitors of this many ID bits.
const MONITOR_BITS: usize = 4;
const EXOKAY: usize = 1;

#[derive(Clone, Copy)]
pub struct Table {
    /// The low bits of an ID that go on. The others are kept, and put back in its response.
    pub id_bits: usize,
    pub depth: usize,
    /// Whether a later stage puts the responses of all IDs in order.
    pub is_reordered: bool,
    /// Whether only one ID for each slot may be outstanding.
    pub has_slots: bool,
}

impl Table {
    pub fn new(id_bits: usize, depth: usize) -> Self {
        Self { id_bits, depth, is_reordered: false, has_slots: false }
    }

    pub fn is_in_order(&self) -> bool {
        self.is_reordered || self.id_bits == 0 || self.depth == 1
    }
}

/// At most `width` bits to which every bit of an ID contributes.
pub fn fold(id: &Signal, width: usize) -> Signal {
    let higher =
        (width..id.width()).step_by(width).map(|from| id.slice(from, width).resized(width));
    higher.fold(id.slice(0, width), |sum, part| sum.infix("^", part))
}

impl Adapter<'_> {
    /// The table of a manager's converter or cutter, which passes every ID on.
    pub(super) fn own_table(&self) -> Table {
        let table = Table::new(self.endpoint.id_width, self.system.requests_in_flight(self.index));
        Table { is_reordered: self.endpoint.buffers == Buffers::Reordering, ..table }
    }

    /// Moves the fields `Shape`, `Final` and `Skip`, and the ID bits that do not go on, from each
    /// request to its response.
    pub(super) fn remember(&mut self, name: &str, path: Path, table: Table) -> Path {
        let Path { is_write, mut request, mut response } = path;
        let merges = table.has_slots && table.id_bits > SLOT_BITS;
        let passed = if table.is_in_order() || merges { 0 } else { table.id_bits };
        // An earlier table may have kept the whole ID already.
        let kept = response.get(Id).above(passed).width();
        let [(tag, skip), (found, skipped)] = [&mut request, &mut response].map(|channel| {
            let parts =
                [channel.take(Shape), channel.get(Id).slice(passed, kept), channel.take(Final)];
            (Signal::concat(parts), channel.take(Skip))
        });
        if tag.width() == 0 {
            return Path { is_write, request, response };
        }
        request.set(Id, request.get(Id).slice(0, table.id_bits));
        let has_pieces = is_write && found.width() > kept;
        let mut parameters =
            vec![("TAG", tag.width()), ("DEPTH", table.depth), ("PIECES", has_pieces.into())];
        let (outer, id) = (response.clone(), response.take(Id));
        let mut block;
        if table.is_in_order() {
            parameters.push(("SKIPS", skip.width()));
            block = self.module.block(&ID_QUEUE, format!("{name}_queue"), &parameters);
            (response.valid, response.ready) =
                (block.net("response_valid_i"), block.net("response_ready_o"));
            block
                .connect("response_valid_o", &outer.valid)
                .connect("response_ready_i", &outer.ready);
            block.connect("response_last_i", &response.last());
            block.connect("skip_i", &skip.padded()).connect("skipped_o", &skipped);
        } else {
            let borrowed = Signal::net(format!("{name}_borrowed_id"), table.id_bits);
            response.set(Id, if merges { borrowed } else { id.slice(0, passed) });
            let key_bits = if merges { SLOT_BITS } else { passed };
            let [key, response_key] = [&request, &response].map(|it| fold(&it.get(Id), key_bits));
            if merges {
                self.merge_ids(name, &mut request, &response, table.depth);
            }
            parameters.push(("KEY", key_bits));
            block = self.module.block(&ID_TABLE, format!("{name}_table"), &parameters);
            block.connect("key_i", &key).connect("response_key_i", &response_key);
            block.connect("responded_i", &response.ends());
        }
        request.pass_through(&mut block);
        response.set(Resp, block.net("resp_i"));
        let ports = [
            ("last_i", request.last()),
            ("tag_i", tag),
            ("tag_o", found),
            ("resp_o", outer.get(Resp)),
        ];
        self.module.add(block, ports);
        Path { is_write, request, response }
    }

    /// Leaves one ID outstanding in each slot, of at most `depth` requests in all.
    pub(super) fn merge_ids(
        &mut self,
        name: &str,
        request: &mut Channel,
        response: &Channel,
        depth: usize,
    ) {
        let parameters = [("ID", request.get(Id).width()), ("COUNT", bits_for(depth))];
        let mut block = self.module.block(&ID_MERGE, format!("{name}_merge"), &parameters);
        let ports = [
            ("last_i", request.last()),
            ("lock_i", request.get(Lock)),
            ("slot_i", fold(&request.get(Id), SLOT_BITS)),
            ("responded_i", response.ends()),
            ("response_slot_i", fold(&response.get(Id), SLOT_BITS)),
        ];
        request.pass_through(&mut block);
        request.transform(Id, &mut block);
        self.module.add(block, ports);
    }

    /// Keeps exclusive accesses right where only the low `id_bits` reach the subordinate.
    pub(super) fn guard_exclusives(&mut self, paths: &mut [Path; 2], id_bits: usize) {
        self.module
            .comment("IDs that look alike must not pass for each other's exclusive accesses.");
        let index = id_bits.min(MONITOR_BITS);
        let parameters = [("INDEX", index), ("OWNER", paths[0].request.get(Id).width() - index)];
        let mut block = self.module.block(&EXCLUSIVE_GUARD, "guard", &parameters);
        for path in paths.iter_mut() {
            let (name, request) = (path.name(), &mut path.request);
            let (id, lock) = (request.get(Id), request.get(Lock));
            let values =
                [request.valid.clone(), lock, fold(&id.slice(0, id_bits), index), id.above(index)];
            for (port, value) in ["valid", "lock", "index", "owner"].into_iter().zip_eq(values) {
                block.connect(&format!("{name}_{port}_i"), &value);
            }
            block.connect(&format!("{name}_ready_o"), &request.ready);
            request.valid = block.net(&format!("{name}_valid_o"));
            request.ready = block.net(&format!("{name}_ready_i"));
        }
        let [Path { request, response, .. }, read] = paths;
        // An exclusive write is marked in an ID bit that does not go on, and so comes back.
        let (fails, is_marked) = (block.net("fails_o"), block.part("is_marked", 1));
        request.set(Id, Signal::concat([request.get(Lock), request.get(Id)]));
        response.set(Id, Signal::concat([is_marked.clone(), response.get(Id)]));
        let ports = [
            ("write_last_i", request.last()),
            ("exokay_i", &read.response.valid & read.response.get(Resp).is("==", EXOKAY)),
            ("written_i", response.ends() & is_marked),
        ];
        self.module.add(block, ports);
        for field in [Lock, Strb] {
            let value = request.get(field).gated(!&fails);
            request.set(field, self.module.define(format!("guard_{field}"), value));
        }
    }
}
