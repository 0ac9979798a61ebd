//! Where a manager's requests enter their plane, and its answers leave theirs.

use itertools::Itertools;

use super::bits::Bits;
use super::channel::{Adapter, Channel, Path};
use crate::design::checked::Protocol;
use crate::system::layout::SLOT_BITS;

impl Adapter<'_> {
    /// Sends mapped requests into their plane when order allows, and answers the others.
    pub fn dispatch(&mut self, mut path: Path) {
        let (name, id) = (path.name(), path.request.get("id"));
        let carried = id.width().min(self.system.layout.id);
        let kept_id = id.above(carried);
        let mut arrived = self.arrivals(&path);

        self.body.comment(&format!("Unmapped {name}s end here. The others keep their order."));
        let tag = Bits::join([&path.request.get("dest"), &kept_id]);
        let answer_tag = self.body.wire(&format!("{name}_answer_tag"), tag.width());
        let idle = self.body.wire(&format!("{name}_idle"), 1);
        let carried_id = arrived.get("id").slice(0, carried);
        arrived.set("id", Bits::join([&answer_tag.slice(0, kept_id.width()), &carried_id]));
        self.refuse_unmapped(&mut path, &arrived, &idle);

        let ends = [arrived.valid.clone(), path.answer.ready.clone(), arrived.get("last")];
        let ends = ends.iter().filter(|bit| !bit.is_constant());
        let ends = ends.map(|bit| self.body.read(bit)).join(" & ");
        let answered = self.body.define(&format!("{name}_answered"), 1, &ends);
        let (request, slot_bits) = (&mut path.request, carried.min(SLOT_BITS));
        let count_bits = if self.endpoint().protocol == Protocol::Axi4 { 4 } else { 3 };
        let mut block = self.body.instance("order", &format!("{name}_order"));
        block.set("SLOTS", 1 << slot_bits).set("SLOT", slot_bits.max(1)).set("TAG", tag.width());
        block.set("COUNT", count_bits).clock("", &self.network);
        request.pass_through(&mut block);
        block.input("last", &request.get("last")).input("tag", &tag);
        block.input("slot", &id.slice(0, slot_bits).padded()).input("answered", &answered);
        block.input("answer_slot", &carried_id.slice(0, slot_bits).padded());
        block.drive("answer_tag", &answer_tag).drive("idle", &idle);
        block.finish();

        if kept_id.width() > 0 && !request.get("lock").is_constant() {
            self.body.comment("IDs that look alike must not share an exclusive monitor.");
            let (lock, kept) = (self.body.read(&request.get("lock")), self.body.read(&kept_id));
            let exclusive = format!("{lock} & ~|{kept}");
            request.set("lock", self.body.define(&format!("{name}_exclusive"), 1, &exclusive));
        }
        self.send(Path::cargoes(path.is_write)[0], request, &request.get("last"));
    }

    /// The answers from the plane. Read data goes straight on, and is zero with a DECERR.
    fn arrivals(&mut self, path: &Path) -> Channel {
        let (cargo, name) = (Path::cargoes(path.is_write)[1], format!("{}_answer", path.name()));
        let mut arrived = self.receive(cargo, Channel::default(), &name);
        if !has_long_answers(path) {
            arrived.set("last", Bits::constant(1, 1));
        }
        self.body.assign(&arrived.ready, &path.answer.ready);
        if !path.is_write {
            let (valid, data) = (self.body.read(&arrived.valid), arrived.get("data"));
            let masked = format!("{} & {{{}{{{valid}}}}}", self.body.read(&data), data.width());
            let masked = self.body.define("read_data_or_zero", data.width(), &masked);
            self.body.assign(&path.answer.get("data"), &masked);
        }
        arrived
    }

    fn refuse_unmapped(&mut self, path: &mut Path, arrived: &Channel, idle: &Bits) {
        let (name, is_long) = (path.name(), has_long_answers(path));
        // In a system with bursts, the subordinates' converters leave out writes without strobes.
        let has_empties = path.is_write && !self.system.layout.bursts;
        let Path { request, answer, .. } = path;
        let mut empty = Bits::constant(1, 0);
        if has_empties {
            let strobes = self.body.read(&request.get("strb"));
            empty = self.body.define("write_is_empty", 1, &format!("~|{strobes}"));
        }
        let id = request.get("id").padded();
        let mut block = self.body.instance("decode_error", &format!("{name}_error"));
        block.set("ID", id.width()).set("BURSTS", u8::from(is_long)).clock("", &self.network);
        block.set("EMPTIES", u8::from(has_empties)).input("empty", &empty);
        request.pass_through(&mut block);
        block.input("mapped", &request.get("mapped")).input("last", &request.get("last"));
        block.input("len", &if is_long { request.get("len") } else { Bits::constant(8, 0) });
        block.input("id", &id).input("idle", idle).input("answer_valid", &arrived.valid);
        for field in ["id", "resp", "last"] {
            let port = format!("answer_{field}");
            block.input(&port, &arrived.get(field).padded()).offer(&port, &answer.get(field), 1);
        }
        block.drive("answer_valid", &answer.valid).input("answer_ready", &answer.ready);
        block.finish();
    }
}

fn has_long_answers(path: &Path) -> bool {
    !path.is_write && !path.request.get("len").is_constant()
}
