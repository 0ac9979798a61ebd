//! Wiring the blocks that watch a module's ports in simulation, and report the rules that the logic
//! outside breaks.

use itertools::Itertools;

use super::blocks::{
    HANDSHAKE_ASSERTIONS, RESPONSE_ASSERTIONS, SINK_ASSERTIONS, STREAM_ASSERTIONS,
};
use super::builder::Builder;
use super::graph::{Port, Signal};
use crate::network::Network;

/// A request that is accepted, and the responses that it is owed.
#[derive(Default)]
pub struct Exchange {
    pub request: Signal,
    pub valid: Signal,
    /// The fields from here on have no bits if the bus lacks them.
    pub ready: Signal,
    pub ids: [Signal; 2],
    pub len: Signal,
    pub last: Signal,
    /// Whether a response may come in its request's own cycle.
    pub is_at_once: bool,
}

/// A port's name, without the `_i` or `_o` of an inner module.
fn bare(port: &Port) -> &str {
    let name = &port.wire.name;
    name.strip_suffix(if port.is_input { "_i" } else { "_o" }).unwrap_or(name)
}

fn or_high(signal: Signal) -> Signal {
    if signal.width() == 0 { Signal::high() } else { signal }
}

impl Builder<'_> {
    /// The port of this name, in either direction. It has no bits if there is none.
    pub fn watched(&self, name: &str) -> Signal {
        self.ports().iter().find(|port| bare(port) == name).map(Port::signal).unwrap_or_default()
    }

    /// With a `payload`, an offer must stay until it is taken. Without, only X and Z are reported.
    pub fn assert_handshake(
        &mut self,
        channel: &str,
        handshake: [Signal; 2],
        payload: Option<Signal>,
    ) {
        self.assert_abortable(channel, handshake, payload, Signal::zeros(1));
    }

    /// Like that, but an offer may be given up while `abort` is high.
    pub fn assert_abortable(
        &mut self,
        channel: &str,
        [valid, ready]: [Signal; 2],
        payload: Option<Signal>,
        abort: Signal,
    ) {
        let holds = usize::from(payload.is_some());
        let payload = payload.unwrap_or_default().padded();
        let parameters = [("WIDTH", payload.width()), ("HOLDS", holds)];
        let ports =
            [("valid_i", valid), ("ready_i", ready), ("abort_i", abort), ("payload_i", payload)];
        self.instantiate(&HANDSHAKE_ASSERTIONS, format!("{channel}_rules"), &parameters, ports);
    }

    pub fn assert_responses(&mut self, name: &str, exchange: Exchange) {
        let Exchange { request, valid, ready, ids, len, last, is_at_once } = exchange;
        let [request_id, id] = ids.map(|it| it.padded());
        let parameters = [("ID", id.width()), ("AT_ONCE", is_at_once.into())];
        let ports = [
            ("request_i", request),
            ("request_id_i", request_id),
            ("len_i", len.resized(8)),
            ("valid_i", valid),
            ("ready_i", or_high(ready)),
            ("id_i", id),
            ("last_i", or_high(last)),
        ];
        self.instantiate(&RESPONSE_ASSERTIONS, format!("{name}_rules"), &parameters, ports);
    }

    /// Of each set of `s_axis` or `m_axis` ports, whatever comes before those names.
    pub fn assert_streams(&mut self, network: &Network) {
        // A centrally set network is only muxes, and relies on no rule of the handshake.
        if network.is_central() {
            return;
        }
        let reads_tdest = !network.netlist().exits_anywhere;
        let sides = self.ports().iter().filter_map(|port| bare(port).strip_suffix("_tvalid"));
        for side in sides.filter(|it| it.ends_with("_axis")).map(String::from).collect_vec() {
            let port = |signal: &str| self.watched(&format!("{side}_t{signal}"));
            let (name, lanes) = (format!("{side}_rules"), port("valid").width());
            let handshake = [("tvalid_i", port("valid")), ("tready_i", port("ready"))];
            if side.ends_with("m_axis") {
                self.instantiate(&SINK_ASSERTIONS, name, &[("N", lanes)], handshake);
                continue;
            }
            let [last, broadcast, dest, data, keep, user] =
                ["last", "broadcast", "dest", "data", "keep", "user"].map(|signal| {
                    let is_read = port(signal).width() > 0 && (reads_tdest || signal != "dest");
                    if is_read { port(signal) } else { Signal::zeros(lanes) }
                });
            let [data_bits, dest_bits, keep_bits, user_bits] =
                [&data, &dest, &keep, &user].map(|it| it.width() / lanes);
            let parameters = [
                ("N", lanes),
                ("DATA", data_bits),
                ("DEST", dest_bits),
                ("KEEP", keep_bits),
                ("USER", user_bits),
            ];
            let fields = [
                ("tlast_i", last),
                ("tbroadcast_i", broadcast),
                ("tdest_i", dest),
                ("tdata_i", data),
                ("tkeep_i", keep),
                ("tuser_i", user),
            ];
            self.instantiate(
                &STREAM_ASSERTIONS,
                name,
                &parameters,
                handshake.into_iter().chain(fields),
            );
        }
    }
}
