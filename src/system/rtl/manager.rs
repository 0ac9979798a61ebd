//! From a manager's port to the planes: decode, register, cross, convert, and keep order.

use super::bits::Bits;
use super::channel::{Adapter, Channel, Path};
use super::command_signals;
use crate::design::checked::Protocol;
use crate::system::Cargo;
use crate::system::layout::bits_for;

impl Adapter<'_> {
    pub fn manager(&mut self) {
        let endpoint = self.endpoint();
        let paths = match endpoint.protocol {
            Protocol::Wishbone => self.wishbone_port(),
            _ => [self.axi_write_port(), self.axi_read_port()],
        };
        let widths = [endpoint.data_width, self.system.design.data_width];
        for path in paths {
            let mut path = self.cross_path(path, true);
            if widths[0] != widths[1] {
                path = self.convert(path, widths, endpoint.protocol != Protocol::Axi4, 4);
            }
            self.dispatch(path);
        }
    }

    /// The inputs of AW or AR, decoded.
    fn axi_command(&mut self, prefix: &str) -> Channel {
        let endpoint = self.endpoint();
        let mut command = Channel::single_beat(endpoint.data_width);
        for (field, width) in command_signals(endpoint, self.system.address_width) {
            let value = self.body.input(&format!("{prefix}{field}"), width);
            let is_optional = matches!(field, "lock" | "cache" | "prot" | "qos");
            if !is_optional || self.system.layout.carries(Cargo::Reads, field) {
                command.set(field, value);
            }
        }
        command.valid = self.body.input(&format!("{prefix}valid"), 1);
        command.ready = self.body.output(&format!("{prefix}ready"), 1);
        self.decode(prefix, &mut command);
        command
    }

    /// The outputs of B or R.
    fn axi_answer(&mut self, prefix: &str) -> Channel {
        let mut answer = Channel::default();
        for (field, width) in super::answer_signals(self.endpoint(), prefix == "b") {
            answer.set(field, self.body.output(&format!("{prefix}{field}"), width));
        }
        answer.valid = self.body.output(&format!("{prefix}valid"), 1);
        answer.ready = self.body.input(&format!("{prefix}ready"), 1);
        answer
    }

    fn axi_write_port(&mut self) -> Path {
        let (endpoint, command) = (self.endpoint(), self.axi_command("aw"));
        let mut beat = Channel::default();
        beat.set("data", self.body.input("wdata", endpoint.data_width));
        beat.set("strb", self.body.input("wstrb", endpoint.data_width / 8));
        beat.set(
            "last",
            match endpoint.protocol {
                Protocol::Axi4 => self.body.input("wlast", 1),
                _ => Bits::constant(1, 1),
            },
        );
        (beat.valid, beat.ready) = (self.body.input("wvalid", 1), self.body.output("wready", 1));

        let mut block = self.body.instance("write_join", "write");
        let (mut request, held) = (command.beyond(&mut block), beat.beyond(&mut block));
        block.set("COMMAND", command.packed().width()).set("BEAT", beat.packed().width());
        block.clock("", &self.own);
        block.input("awvalid", &command.valid).drive("awready", &command.ready);
        block.input("command", &command.packed());
        block
            .input("wvalid", &beat.valid)
            .drive("wready", &beat.ready)
            .input("beat", &beat.packed());
        (request.valid, request.ready) = (block.output("valid", 1), block.expect("ready", 1));
        block.drive("command", &request.packed()).drive("beat", &held.packed());
        block.input("last", &held.get("last"));
        block.finish();
        held.fields.into_iter().for_each(|(field, value)| request.set(field, value));
        Path { is_write: true, request, answer: self.axi_answer("b") }
    }

    fn axi_read_port(&mut self) -> Path {
        let command = self.axi_command("ar");
        Path { is_write: false, request: self.hold("read", &command), answer: self.axi_answer("r") }
    }

    fn hold(&mut self, name: &str, request: &Channel) -> Channel {
        let mut block = self.body.instance("hold", name);
        let mut held = request.beyond(&mut block);
        block.set("WIDTH", request.packed().width()).clock("", &self.own);
        (held.valid, held.ready) = (request.valid.clone(), request.ready.clone());
        held.pass_through(&mut block);
        block.input("data", &request.packed()).drive("data", &held.packed());
        block.finish();
        held
    }

    fn wishbone_port(&mut self) -> [Path; 2] {
        let (endpoint, body) = (self.endpoint(), &mut self.body);
        let (width, size) = (endpoint.data_width, bits_for(endpoint.data_width / 8));
        let [cyc, stb, we] = ["cyc", "stb", "we"].map(|signal| body.input(signal, 1));
        let (address, sel) =
            (body.input("adr", self.system.address_width), body.input("sel", width / 8));
        let (dat_w, dat_r) = (body.input("dat_w", width), body.output("dat_r", width));
        let (ack, err) = (body.output("ack", 1), body.output("err", 1));
        let stall = body.output("stall", endpoint.pipelined.into());

        body.comment("The Wishbone handshake.");
        let mut block = body.instance("wishbone_port", "port");
        block.set("SIZE", size).set("PIPELINED", u8::from(endpoint.pipelined)).clock("", &self.own);
        block.input("cyc", &cyc).input("stb", &stb).input("we", &we).input("sel", &sel);
        block.drive("ack", &ack).drive("err", &err).offer("stall", &stall, 1);
        let mut command = Channel::single_beat(width);
        command.set(
            "addr",
            Bits::join([&address.above(size), &block.output("offset", 3).slice(0, size)]),
        );
        command.set("size", block.output("size", 3));
        let gaps = block.output("gaps", width / 8);
        let ends = [("write", "written"), ("read", "read")].map(|(name, done)| {
            let (valid, ready) = (format!("{name}_valid"), format!("{name}_ready"));
            let handshake = (block.output(&valid, 1), block.expect(&ready, 1));
            let (valid, resp) = (block.expect(done, 1), block.wire(&format!("{name}_resp"), 2));
            block.input(&format!("{name}_error"), &resp.above(1));
            (
                handshake,
                Channel { valid, ready: Bits::constant(1, 1), fields: vec![("resp", resp)] },
            )
        });
        block.finish();
        self.decode("adr", &mut command);

        let layout = &self.system.layout;
        let has_gaps =
            layout.carries(Cargo::Reads, "gaps") || width > self.system.design.data_width;
        let [write, read] = ends;
        [(true, write), (false, read)].map(|(is_write, ((valid, ready), mut answer))| {
            let mut request = Channel { valid, ready, ..command.clone() };
            if is_write {
                request.fields.extend([("data", dat_w.clone()), ("strb", sel.clone())]);
            } else {
                answer.set("data", dat_r.clone());
                request.fields.extend(has_gaps.then(|| ("gaps", gaps.clone())));
            }
            let request = self.hold(if is_write { "write" } else { "read" }, &request);
            Path { is_write, request, answer }
        })
    }
}
