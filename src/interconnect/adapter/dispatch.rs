//! From a manager's port to the planes: cross, convert, answer unmapped requests, and keep order.

use super::{Adapter, Capacity, Channel, Path};
use crate::hardware::Signal;
use crate::hardware::blocks::{DECODE_ERROR, ID_TRACKER};
use crate::interconnect::field::Field::*;
use crate::interconnect::layout::SLOT_BITS;

impl Adapter<'_> {
    /// Takes decoded requests from the endpoint's own clock and width into the planes.
    pub fn manager(&mut self, paths: [Path; 2], capacity: Capacity) {
        let widths = [self.endpoint.data_width, self.system.design.data_width];
        for path in paths {
            let has_bursts = path.request.has_bursts();
            let mut path = self.cross_path(path, true, capacity);
            if widths[0] != widths[1] {
                path = self.convert(path, widths, !has_bursts, capacity);
            }
            self.dispatch(path, if has_bursts { 4 } else { 3 });
        }
    }

    /// Sends mapped requests into their plane when order allows, and answers the others.
    fn dispatch(&mut self, mut path: Path, count_bits: usize) {
        let (name, id) = (path.name(), path.request.get(Id));
        let carried = id.width().min(self.system.layout.id);
        let kept_id = id.above(carried);
        let mut arrived = self.arrivals(&path);

        self.module.comment(format!("Unmapped {name}s end here. The others keep their order."));
        let tag = Signal::concat([&path.request.get(Dest), &kept_id]);
        let response_tag = Signal::net(format!("{name}_response_tag"), tag.width());
        let idle = Signal::net(format!("{name}_idle"), 1);
        let carried_id = arrived.get(Id).slice(0, carried);
        arrived.set(Id, Signal::concat([&response_tag.slice(0, kept_id.width()), &carried_id]));
        self.refuse_unmapped(&mut path, &arrived, &idle);

        let ends = [arrived.valid.clone(), path.response.ready.clone(), arrived.get(Last)];
        let ends = Signal::all_of(ends.into_iter().filter(|bit| !bit.is_constant()));
        let responded = self.module.define(format!("{name}_responded"), ends);
        let (request, slot_bits) = (&mut path.request, carried.min(SLOT_BITS));
        let parameters = [
            ("SLOTS", 1 << slot_bits),
            ("SLOT", slot_bits.max(1)),
            ("TAG", tag.width()),
            ("COUNT", count_bits),
        ];
        let mut block = self.module.block(&ID_TRACKER, format!("{name}_order"), &parameters);
        request.pass_through(&mut block);
        let ports = [
            ("last_i", request.get(Last)),
            ("tag_i", tag),
            ("slot_i", id.slice(0, slot_bits).padded()),
            ("responded_i", responded),
            ("response_slot_i", carried_id.slice(0, slot_bits).padded()),
            ("response_tag_o", response_tag),
            ("idle_o", idle),
        ];
        self.module.add(block, ports);

        if kept_id.width() > 0 && !request.get(Lock).is_constant() {
            self.module.comment("IDs that look alike must not share an exclusive monitor.");
            let exclusive = request.get(Lock) & !kept_id.any_set();
            request.set(Lock, self.module.define(format!("{name}_exclusive"), exclusive));
        }
        self.send(Path::classes(path.is_write)[0], request, request.get(Last));
    }

    /// The responses from the plane. Read data goes straight on, and is zero with a DECERR.
    fn arrivals(&mut self, path: &Path) -> Channel {
        let (class, name) = (Path::classes(path.is_write)[1], format!("{}_response", path.name()));
        let mut arrived = self.receive(class, Channel::default(), &name);
        if !has_long_responses(path) {
            arrived.set(Last, Signal::high());
        }
        self.module.assign(&arrived.ready, &path.response.ready);
        if !path.is_write {
            self.module
                .assign(path.response.get(Data), arrived.get(Data).gated(arrived.valid.clone()));
        }
        arrived
    }

    fn refuse_unmapped(&mut self, path: &mut Path, arrived: &Channel, idle: &Signal) {
        let (name, is_long) = (path.name(), has_long_responses(path));
        // In a system with bursts, the subordinates' converters leave out writes without strobes.
        let has_empties = path.is_write && !self.system.layout.bursts;
        let Path { request, response, .. } = path;
        let id = request.get(Id).padded();
        let parameters =
            [("ID", id.width()), ("BURSTS", is_long.into()), ("EMPTIES", has_empties.into())];
        let mut block = self.module.block(&DECODE_ERROR, format!("{name}_error"), &parameters);
        request.pass_through(&mut block);
        for field in [Id, Resp, Last] {
            block.connect(&format!("response_{field}_i"), &arrived.get(field).padded());
            block.connect(&format!("response_{field}_o"), &response.get(field));
        }
        let ports = [
            ("mapped_i", request.get(Mapped)),
            ("empty_i", if has_empties { !request.get(Strb).any_set() } else { Signal::zeros(1) }),
            ("last_i", request.get(Last)),
            ("len_i", if is_long { request.get(Len) } else { Signal::zeros(8) }),
            ("id_i", id),
            ("idle_i", idle.clone()),
            ("response_valid_i", arrived.valid.clone()),
            ("response_valid_o", response.valid.clone()),
            ("response_ready_i", response.ready.clone()),
        ];
        self.module.add(block, ports);
    }
}

fn has_long_responses(path: &Path) -> bool {
    !path.is_write && path.request.has_bursts()
}
