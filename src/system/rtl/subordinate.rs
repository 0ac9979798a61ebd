//! From the planes to a subordinate's port: note who asked, convert, cross, and speak its protocol.

use itertools::Itertools;

use super::bits::{Bits, number};
use super::channel::{Adapter, Channel, Path};
use super::decode::choose;
use super::{answer_signals, command_signals};
use crate::design::checked::{Protocol, Region};
use crate::system::layout::bits_for;

impl Adapter<'_> {
    pub fn subordinate(&mut self, region: Region) {
        let (endpoint, layout) = (self.endpoint(), &self.system.layout);
        let widths = [self.system.design.data_width, endpoint.data_width];
        let is_axi = matches!(endpoint.protocol, Protocol::Axi4 | Protocol::Axi4Lite);
        let depth = if is_axi { 4 } else { endpoint.in_flight };
        let [write, read] = [true, false].map(|is_write| {
            let mut path = self.arrive(is_write);
            if !layout.keeps_ids[self.index] {
                let single = endpoint.protocol != Protocol::Axi4 || !layout.bursts;
                path = match widths[0] != widths[1] || layout.bursts {
                    true => self.convert(path, widths, single, depth),
                    false => self.track(path, depth),
                };
            }
            self.cross_path(path, false)
        });
        let whole = Bits::constant(self.system.address_width, region.base);
        let address = |offset: &Bits| Bits::join([&whole.above(offset.width()), offset]);
        if is_axi {
            self.axi_writes(&write, address);
            self.axi_reads(&read, address);
        } else {
            self.shared_bus(&write, &read, address);
        }
    }

    /// A plane's requests, with the manager's number above each ID, and the way back by that number.
    fn arrive(&mut self, is_write: bool) -> Path {
        let (system, name) = (self.system, if is_write { "write" } else { "read" });
        let [inward, homeward] = Path::cargoes(is_write);
        let mut request =
            self.receive(inward, Channel::single_beat(system.design.data_width), name);
        if is_write && system.layout.bursts {
            request.set("last", self.tap(inward, "m_axis_tlast", 1));
        }
        request.set("addr", request.get("addr").slice(0, system.layout.offset_in(self.endpoint())));
        let places = system.senders(self.index).map(|manager| manager.index).collect_vec();
        let (bits, [dest_width, source_width]) =
            (bits_for(places.len()), self.index_widths(inward));
        let source =
            if bits > 0 { self.tap(inward, "m_axis_tid", source_width) } else { Bits::default() };
        let numbers = places.iter().copied().zip(0..).collect_vec();
        let manager = self.translate(&format!("{name}_manager"), &source, bits, &numbers);
        request.set("id", Bits::join([&manager, &request.get("id")]));

        let mut wire =
            |field: &str, width| self.body.wire(&format!("{name}_answer_{field}"), width);
        let mut answer =
            Channel { valid: wire("valid", 1), ready: wire("ready", 1), fields: Vec::new() };
        answer.set("id", wire("id", request.get("id").width()));
        for (field, width) in
            system.layout.fields(homeward).into_iter().filter(|field| field.0 != "id")
        {
            answer.set(field, wire(field, width));
        }
        let (mut sent, manager) = (answer.clone(), answer.get("id").above(system.layout.id));
        let places = places.into_iter().enumerate().collect_vec();
        sent.set(
            "dest",
            self.translate(&format!("{name}_answer_dest"), &manager, dest_width, &places),
        );
        self.send(homeward, &sent, &Bits::constant(1, 1));
        Path { is_write, request, answer }
    }

    /// The value that a table gives for a key.
    fn translate(
        &mut self,
        name: &str,
        key: &Bits,
        width: usize,
        table: &[(usize, usize)],
    ) -> Bits {
        match table {
            [(_, only)] => Bits::constant(width, *only as u128),
            _ if table.iter().all(|(key, value)| key == value) => key.resized(width),
            _ => {
                let text = self.body.read(key);
                let case = |&(from, to): &(usize, usize)| {
                    (format!("{text} == {}", number(key.width(), from as u128)), to)
                };
                choose(&mut self.body, name, width, &table.iter().map(case).collect_vec())
            }
        }
    }

    /// Keeps the IDs of single beats here, for a subordinate that answers in order.
    fn track(&mut self, mut path: Path, depth: usize) -> Path {
        let (name, tag) = (path.name(), path.request.get("id"));
        if tag.width() == 0 {
            return path;
        }
        self.body.comment(&format!(
            "The {name}s are answered in order, so a queue tells whose each is."
        ));
        let [valid, ready] =
            [&path.answer.valid, &path.answer.ready].map(|bit| self.body.read(bit));
        let answered =
            self.body.define(&format!("{name}_answered"), 1, &format!("{valid} & {ready}"));
        let mut block = self.body.instance("tracker", &format!("{name}_tracker"));
        block.set("TAG", tag.width()).set("DEPTH", depth).clock("", &self.network);
        path.request.pass_through(&mut block);
        block.input("tag", &tag).input("answered", &answered).drive("tag", &path.answer.get("id"));
        block.finish();
        path.request.set("id", Bits::default());
        path.answer.set("id", Bits::default());
        path
    }

    /// The outputs of AW or AR.
    fn axi_command_out(
        &mut self,
        prefix: &str,
        command: &Channel,
        address: impl Fn(&Bits) -> Bits,
    ) {
        for (field, width) in command_signals(self.endpoint(), self.system.address_width) {
            let value = command.get(field);
            let value = if field == "addr" { address(&value) } else { value.resized(width) };
            self.body.emit(&format!("{prefix}{field}"), &value);
        }
    }

    /// The inputs of B or R.
    fn axi_answer_in(&mut self, prefix: &str, path: &Path) {
        for (field, width) in answer_signals(self.endpoint(), path.is_write) {
            let value = self.body.input(&format!("{prefix}{field}"), width);
            self.body.assign(&path.answer.get(field), &value);
        }
        let valid = self.body.input(&format!("{prefix}valid"), 1);
        self.body.assign(&path.answer.valid, &valid);
        self.body.emit(&format!("{prefix}ready"), &path.answer.ready);
    }

    fn axi_writes(&mut self, path: &Path, address: impl Fn(&Bits) -> Bits) {
        let (request, is_burst) = (&path.request, !path.request.get("len").is_constant());
        let mut command = request.clone();
        command.fields.retain(|(field, _)| !matches!(*field, "data" | "strb" | "last"));
        self.body.comment("The port's AW, W and B.");
        let mut block =
            self.body.instance(if is_burst { "burst_fork" } else { "write_fork" }, "port");
        block.clock("", &self.own).input("valid", &request.valid).drive("ready", &request.ready);
        if is_burst {
            block.set("COMMAND", command.packed().width());
            block.input("last", &request.get("last")).input("command", &command.packed());
            command = command.beyond(&mut block);
            block.drive("command", &command.packed());
        }
        for channel in ["aw", "w"] {
            let (valid, ready) = (format!("{channel}valid"), format!("{channel}ready"));
            let (valid_port, ready_port) =
                (block.body.output(&valid, 1), block.body.input(&ready, 1));
            block.drive(&valid, &valid_port).input(&ready, &ready_port);
        }
        block.finish();
        self.axi_command_out("aw", &command, address);
        self.body.emit("wdata", &request.get("data"));
        self.body.emit("wstrb", &request.get("strb"));
        if self.endpoint().protocol == Protocol::Axi4 {
            self.body.emit("wlast", &request.get("last"));
        }
        self.axi_answer_in("b", path);
    }

    fn axi_reads(&mut self, path: &Path, address: impl Fn(&Bits) -> Bits) {
        self.body.comment("The port's AR and R.");
        self.body.emit("arvalid", &path.request.valid);
        let ready = self.body.input("arready", 1);
        self.body.assign(&path.request.ready, &ready);
        self.axi_command_out("ar", &path.request, address);
        self.axi_answer_in("r", path);
    }
}
