//! The port of an APB or Wishbone subordinate, on which reads and writes take turns.

use super::bits::Bits;
use super::channel::{Adapter, Channel, Path};
use crate::design::checked::Protocol;
use crate::system::layout::bits_for;

/// The wires on the port's side of the block `shared_bus`. The last four are still to be driven.
struct Bus {
    cyc: Bits,
    stb: Bits,
    we: Bits,
    address: Bits,
    prot: Bits,
    lanes: Bits,
    data: Bits,
    stall: Bits,
    ack: Bits,
    err: Bits,
    read_data: Bits,
}

impl Adapter<'_> {
    pub fn shared_bus(&mut self, write: &Path, read: &Path, address: impl Fn(&Bits) -> Bits) {
        let endpoint = self.endpoint();
        let (width, is_apb) = (endpoint.data_width, endpoint.protocol == Protocol::Apb);
        let (word, offset) = (bits_for(width / 8), write.request.get("addr").width());
        self.body.comment("Reads and writes share the port.");
        let read_lanes =
            if is_apb { Bits::constant(width / 8, 0) } else { self.read_lanes(&read.request) };
        let prot_width = if is_apb { 3 } else { 0 };
        let packed = |request: &Channel, lanes: &Bits| {
            let (prot, data) =
                (request.get("prot").resized(prot_width), request.get("data").resized(width));
            Bits::join([&request.get("addr").above(word), &prot, lanes, &data])
        };
        let written = packed(&write.request, &write.request.get("strb"));

        let mut block = self.body.instance("shared_bus", "bus");
        block.set("REQUEST", written.width()).set("DATA", width);
        block.set("PIPELINED", u8::from(endpoint.pipelined)).set("DEPTH", endpoint.in_flight);
        block.clock("", &self.own);
        block.input("write", &written).input("read", &packed(&read.request, &read_lanes));
        let errors = [("b", write), ("r", read)].map(|(channel, path)| {
            let (name, Path { request, answer, .. }) = (path.name(), path);
            block
                .input(&format!("{name}_valid"), &request.valid)
                .drive(&format!("{name}_ready"), &request.ready);
            block
                .drive(&format!("{channel}_valid"), &answer.valid)
                .input(&format!("{channel}_ready"), &answer.ready);
            (answer.get("resp"), block.output(&format!("{channel}_error"), 1))
        });
        block.drive("r_data", &read.answer.get("data"));
        let [cyc, stb, we] = ["cyc", "stb", "we"].map(|signal| block.output(signal, 1));
        let fields =
            [("word", offset - word), ("prot", prot_width), ("lanes", width / 8), ("data", width)];
        let [word_address, prot, lanes, data] =
            fields.map(|(field, width)| block.wire(field, width));
        block.drive("request", &Bits::join([&word_address, &prot, &lanes, &data]));
        let [stall, ack, err] = ["stall", "ack", "err"].map(|signal| block.expect(signal, 1));
        let read_data = block.expect("data", width);
        block.finish();
        for (resp, error) in errors {
            self.body.assign(&resp, &Bits::join([&error, &Bits::constant(1, 0)]));
        }

        let address = address(&Bits::join([&word_address, &Bits::constant(word, 0)]));
        let bus = Bus { cyc, stb, we, address, prot, lanes, data, stall, ack, err, read_data };
        if is_apb { self.apb_signals(&bus) } else { self.wishbone_signals(&bus) }
    }

    fn apb_signals(&mut self, bus: &Bus) {
        let body = &mut self.body;
        body.emit("psel", &bus.stb);
        body.emit("pwrite", &bus.we);
        body.emit("paddr", &bus.address);
        body.emit("pprot", &bus.prot);
        body.emit("pstrb", &bus.lanes);
        body.emit("pwdata", &bus.data);
        let (penable, prdata) = (body.output("penable", 1), body.input("prdata", bus.data.width()));
        let (pready, pslverr) = (body.input("pready", 1), body.input("pslverr", 1));
        body.assign(&bus.read_data, &prdata);
        body.assign(&bus.stall, &Bits::constant(1, 0));
        let mut block = body.instance("apb_phases", "phases");
        block.clock("", &self.own).input("psel", &bus.stb).drive("penable", &penable);
        block.input("pready", &pready).input("pslverr", &pslverr);
        block.drive("ack", &bus.ack).drive("err", &bus.err);
        block.finish();
    }

    fn wishbone_signals(&mut self, bus: &Bus) {
        let (pipelined, body) = (self.endpoint().pipelined, &mut self.body);
        body.emit("cyc", &bus.cyc);
        body.emit("stb", &bus.stb);
        body.emit("we", &bus.we);
        body.emit("adr", &bus.address);
        body.emit("sel", &bus.lanes);
        body.emit("dat_w", &bus.data);
        for (signal, width, target) in [
            ("dat_r", bus.data.width(), &bus.read_data),
            ("ack", 1, &bus.ack),
            ("err", 1, &bus.err),
            ("stall", pipelined.into(), &bus.stall),
        ] {
            let value = body.input(signal, width);
            body.assign(target, &value);
        }
    }

    fn read_lanes(&mut self, request: &Channel) -> Bits {
        let bytes = self.endpoint().data_width / 8;
        let mut block = self.body.instance("read_lanes", "read_select");
        block.set("BYTES", bytes).input("size", &request.get("size"));
        block.input("offset", &request.get("addr").slice(0, bits_for(bytes)).resized(3));
        block.input("gaps", &request.get("gaps").resized(bytes));
        let lanes = block.output("lanes", bytes);
        block.finish();
        lanes
    }
}
