//! AXI4 and AXI4-Lite.

use super::{Protocol, Traits};
use crate::hardware::Signal;
use crate::hardware::blocks::{BURST_FORK, WRITE_FORK, WRITE_JOIN};
use crate::interconnect::MessageClass;
use crate::interconnect::adapter::{Adapter, Capacity, Channel, Path};
use crate::interconnect::endpoint::Role;
use crate::interconnect::field::Field::{self, *};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axi {
    Full,
    Lite,
}

impl Protocol for Axi {
    fn traits(&self) -> &'static Traits {
        match self {
            Self::Full => &Traits { name: "axi4", has_bursts: true, model: "axi", ..Traits::BUS },
            Self::Lite => {
                &Traits { name: "axi4_lite", widths: 32..=64, model: "axi", ..Traits::BUS }
            }
        }
    }

    fn adapt(&self, adapter: &mut Adapter) {
        // Eight entries cover a pointer's round trip, and so keep a burst at its full rate.
        let crossing = if *self == Self::Full { [8, 4] } else { [4, 4] };
        let capacity = Capacity { converter: 4, crossing };
        if adapter.endpoint.role == Role::Manager {
            let paths = adapter.in_own_clock(|it| [self.writes_in(it), self.reads_in(it)]);
            adapter.manager(paths, capacity);
        } else {
            let [write, read] = adapter.subordinate(*self == Self::Full, capacity);
            adapter.in_own_clock(|adapter| self.writes_out(adapter, &write));
            self.reads_out(adapter, &read);
        }
    }
}

impl Axi {
    /// The fields of a channel, with their widths. Those that this bus lacks have none.
    fn fields(self, adapter: &Adapter, channel: &str) -> Vec<(Field, usize)> {
        let (endpoint, full) = (adapter.endpoint, usize::from(self == Self::Full));
        let (id, data) = ((Id, endpoint.id_width), (Data, endpoint.data_width));
        let mut fields = match channel {
            "w" => vec![data, (Strb, endpoint.data_width / 8), (Last, full)],
            "b" => vec![id, (Resp, 2)],
            "r" => vec![id, data, (Resp, 2), (Last, full)],
            _ => vec![
                id,
                (Addr, adapter.system.address_width),
                (Len, 8 * full),
                (Size, 3 * full),
                (Burst, 2 * full),
                (Lock, full),
                (Cache, 4 * full),
                (Prot, 3),
                (Qos, 4 * full),
            ],
        };
        fields.retain(|&(_, width)| width > 0);
        fields
    }

    /// The ports of a channel's fields, laid over `base`.
    fn payload(
        self,
        adapter: &mut Adapter,
        channel: &str,
        is_input: bool,
        mut base: Channel,
    ) -> Channel {
        for (field, width) in self.fields(adapter, channel) {
            let side = if is_input { "i" } else { "o" };
            base.set(
                field,
                adapter.module.port(format!("{channel}{field}_{side}"), width, is_input),
            );
        }
        base
    }

    /// All the ports of a channel.
    fn ports(self, adapter: &mut Adapter, channel: &str, is_input: bool, base: Channel) -> Channel {
        let payload = self.payload(adapter, channel, is_input, base);
        let [valid, ready] = handshake(adapter, channel, is_input);
        Channel { valid, ready, ..payload }
    }

    /// A manager's AW or AR, decoded.
    fn command_in(self, adapter: &mut Adapter, channel: &str) -> Channel {
        let plain = Channel::single_beat(adapter.endpoint.data_width);
        let mut command = self.ports(adapter, channel, true, plain.clone());
        for field in [Lock, Cache, Prot, Qos] {
            if !adapter.system.layout.carries(MessageClass::Reads, field) {
                command.set(field, plain.get(field));
            }
        }
        adapter.decode(channel, &mut command);
        command
    }

    fn writes_in(self, adapter: &mut Adapter) -> Path {
        let command = self.command_in(adapter, "aw");
        let mut beat = self.ports(adapter, "w", true, Channel::default());
        if self == Self::Lite {
            beat.set(Last, Signal::high());
        }
        let parameters = [("COMMAND", command.packed().width()), ("BEAT", beat.packed().width())];
        let mut block = adapter.module.block(&WRITE_JOIN, "write", &parameters);
        let (mut request, held) = (command.beyond(&block), beat.beyond(&block));
        (request.valid, request.ready) = (block.net("valid_o"), block.net("ready_i"));
        let ports = [
            ("command_i", command.packed()),
            ("awvalid_i", command.valid),
            ("awready_o", command.ready),
            ("beat_i", beat.packed()),
            ("wvalid_i", beat.valid),
            ("wready_o", beat.ready),
            ("command_o", request.packed()),
            ("beat_o", held.packed()),
            ("last_i", held.get(Last)),
        ];
        adapter.module.add(block, ports);
        held.fields.into_iter().for_each(|(field, value)| request.set(field, value));
        Path {
            is_write: true,
            request,
            response: self.ports(adapter, "b", false, Channel::default()),
        }
    }

    fn reads_in(self, adapter: &mut Adapter) -> Path {
        let command = self.command_in(adapter, "ar");
        let request = adapter.hold("read", &command);
        Path {
            is_write: false,
            request,
            response: self.ports(adapter, "r", false, Channel::default()),
        }
    }

    /// A subordinate's AW, W or AR, without its handshake.
    fn request_out(self, adapter: &mut Adapter, channel: &str, request: &Channel) {
        for (field, port) in self.payload(adapter, channel, false, Channel::default()).fields {
            let value = request.get(field);
            let value = if field == Addr { adapter.whole_address(value) } else { value };
            adapter.module.assign(&port, value.resized(port.width()));
        }
    }

    /// A subordinate's B or R.
    fn response_in(self, adapter: &mut Adapter, channel: &str, response: &Channel) {
        let ports = self.ports(adapter, channel, true, Channel::default());
        for (field, port) in ports.fields {
            adapter.module.assign(response.get(field), port.resized(response.get(field).width()));
        }
        adapter.module.assign(&response.valid, ports.valid);
        adapter.module.assign(ports.ready, &response.ready);
    }

    fn writes_out(self, adapter: &mut Adapter, Path { request, response, .. }: &Path) {
        let mut command = request.clone();
        command.fields.retain(|(field, _)| !matches!(field, Data | Strb | Last));
        adapter.module.comment("The port's AW, W and B.");
        let mut fork;
        if request.has_bursts() {
            fork =
                adapter.module.block(&BURST_FORK, "port", &[("COMMAND", command.packed().width())]);
            fork.connect("last_i", &request.get(Last)).connect("command_i", &command.packed());
            command = command.beyond(&fork);
            fork.connect("command_o", &command.packed());
        } else {
            fork = adapter.module.block(&WRITE_FORK, "port", &[]);
        }
        fork.connect("valid_i", &request.valid).connect("ready_o", &request.ready);
        let handshakes = ["aw", "w"].map(|channel| handshake(adapter, channel, false)).concat();
        adapter.module.add(
            fork,
            ["awvalid_o", "awready_i", "wvalid_o", "wready_i"].into_iter().zip(handshakes),
        );
        self.request_out(adapter, "aw", &command);
        self.request_out(adapter, "w", request);
        self.response_in(adapter, "b", response);
    }

    fn reads_out(self, adapter: &mut Adapter, Path { request, response, .. }: &Path) {
        adapter.module.comment("The port's AR and R.");
        let [valid, ready] = handshake(adapter, "ar", false);
        adapter.module.assign(valid, &request.valid);
        adapter.module.assign(&request.ready, ready);
        self.request_out(adapter, "ar", request);
        self.response_in(adapter, "r", response);
    }
}

/// The ports of a channel's valid and ready.
fn handshake(adapter: &mut Adapter, channel: &str, is_input: bool) -> [Signal; 2] {
    [("valid", is_input), ("ready", !is_input)].map(|(signal, is_input)| {
        adapter.module.port(
            format!("{channel}{signal}_{}", if is_input { "i" } else { "o" }),
            1,
            is_input,
        )
    })
}
