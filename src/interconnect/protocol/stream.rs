//! AXI4-Stream. An endpoint has its own width, sideband and clock.

use super::{Protocol, Traits};
use crate::design::MAX_WIDTH;
use crate::hardware::Signal;
use crate::hardware::plane::{Admitted, admit};
use crate::interconnect::MessageClass::Streams;
use crate::interconnect::adapter::{Adapter, Channel};
use crate::interconnect::field::Field::*;

/// A crossing of this many entries keeps the full rate.
pub const CROSSING: usize = 8;

pub struct Stream;

impl Protocol for Stream {
    fn traits(&self) -> &'static Traits {
        &Traits {
            name: "stream",
            widths: 1..=MAX_WIDTH,
            is_bus: false,
            has_user: true,
            model: "stream",
            ..Traits::BUS
        }
    }

    fn adapt(&self, adapter: &mut Adapter) {
        let (index, network) = (adapter.endpoint.index, &adapter.system.plane(Streams).network);
        let signals = adapter.endpoint.signals;
        if signals.sends && index < network.inputs() {
            source(adapter);
        }
        if signals.receives && index < network.outputs() {
            sink(adapter);
        }
    }

    fn assert_rules(&self, adapter: &mut Adapter) {
        adapter.module.assert_streams(&adapter.system.plane(Streams).network);
    }
}

fn source(adapter: &mut Adapter) {
    let endpoint = adapter.endpoint;
    let (valid, ready) =
        (adapter.module.input("s_axis_tvalid", 1), adapter.module.output("s_axis_tready", 1));
    let mut beat = Channel { valid, ready, fields: Vec::new() };
    for field in [Last, Data, Dest, Keep, User, Broadcast] {
        let port = format!("s_axis_t{field}");
        let width = match field {
            Data => endpoint.data_width,
            Keep => usize::from(endpoint.signals.keep) * endpoint.data_width / 8,
            User => endpoint.signals.user_width,
            _ => adapter.tap_width(Streams, &port),
        };
        beat.set(field, adapter.module.input(&port, width));
    }
    beat = adapter.in_own_clock(|adapter| adapter.pipeline("source", beat, true));
    let error = adapter.module.output("route_error", adapter.tap_width(Streams, "route_error"));
    if endpoint.crossed_clock().is_some() {
        adapter.in_own_clock(|adapter| filter(adapter, &mut beat, &error));
        beat = adapter.cross("source", &beat, true, true, CROSSING);
        beat = adapter.guard_stream(beat, true);
    }
    adapter.count_stream(&beat);
    adapter.pack_stream(&mut beat);
    adapter.send(Streams, &beat, beat.get(Last));
    if endpoint.crossed_clock().is_none() {
        let refused = adapter.tap(Streams, "route_error");
        adapter.module.assign(error, refused);
    }
}

/// Refuses packets before they cross, since pulses of `route_error` could not cross back.
fn filter(adapter: &mut Adapter, beat: &mut Channel, error: &Signal) {
    adapter.module.comment("Permitted packets cross into the network's clock.");
    let mut admitted = Admitted {
        valid: beat.valid.clone(),
        ready: Signal::net("source_ready", 1),
        last: beat.get(Last),
        dest: beat.get(Dest),
        broadcast: beat.get(Broadcast),
    };
    let (network, index) = (&adapter.system.plane(Streams).network, adapter.endpoint.index);
    let [ready, refused] =
        admit(&mut adapter.module, "source", network, index, &mut admitted, false);
    adapter.module.assign(&beat.ready, ready);
    adapter.module.assign(error, refused);
    (beat.valid, beat.ready) = (admitted.valid, admitted.ready);
    beat.set(Last, admitted.last);
}

fn sink(adapter: &mut Adapter) {
    let mut beat = adapter.receive(Streams, Channel::default(), "arrived");
    let taps = [
        (Last, "m_axis_tlast"),
        (Id, "m_axis_tid"),
        (Keep, "m_axis_tkeep"),
        (User, "m_axis_tuser"),
    ];
    taps.into_iter().for_each(|(field, port)| beat.set(field, adapter.tap(Streams, port)));
    adapter.unpack_stream(&mut beat);
    adapter.count_stream(&beat);
    beat = adapter.guard_stream(beat, false);
    if adapter.endpoint.crossed_clock().is_some() {
        adapter.module.comment("Packets cross into the endpoint's clock.");
        beat = adapter.cross("sink", &beat, true, false, CROSSING);
    }
    beat = adapter.in_own_clock(|adapter| adapter.pipeline("sink", beat, true));
    adapter.module.emit("m_axis_tvalid", &beat.valid);
    let ready = adapter.module.input("m_axis_tready", 1);
    adapter.module.assign(&beat.ready, ready);
    for field in [Last, Data, Id, Keep, User] {
        adapter.module.emit(&format!("m_axis_t{field}"), &beat.get(field));
    }
}
