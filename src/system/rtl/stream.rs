//! Between a stream endpoint's two ports and their plane.

use itertools::Itertools;

use super::bits::Bits;
use super::channel::{Adapter, Channel};
use super::decode::within;
use crate::system::Cargo;
use crate::system::layout::bits_for;

/// A crossing of 2**3 entries keeps the full rate.
const CROSSING_BITS: usize = 3;

impl Adapter<'_> {
    pub fn stream(&mut self) {
        let (place, network) = (self.endpoint().index, &self.system.plane(Cargo::Streams).network);
        if place < network.inputs() {
            self.source();
        }
        if place < network.outputs() {
            self.sink();
        }
    }

    fn source(&mut self) {
        let (endpoint, [dest_width, _]) = (self.endpoint(), self.index_widths(Cargo::Streams));
        let (valid, ready) =
            (self.body.input("s_axis_tvalid", 1), self.body.output("s_axis_tready", 1));
        let mut beat = Channel { valid, ready, fields: Vec::new() };
        for (field, width) in [("last", 1), ("data", endpoint.data_width), ("dest", dest_width)] {
            beat.set(field, self.body.input(&format!("s_axis_t{field}"), width));
        }
        let error = self.body.output("route_error", 1);
        if endpoint.clock.is_some() {
            self.filter(&mut beat, &error);
            beat = self.cross("source", &beat, true, true, CROSSING_BITS);
        }
        let width = self.system.design.data_width;
        let (unit, fill) = (self.system.layout.unit, self.system.layout.fill);
        beat.set("fill", Bits::constant(fill, (width / unit - 1) as u128));
        self.resize("source", &mut beat, width);
        self.send(Cargo::Streams, &beat, &beat.get("last"));
        if endpoint.clock.is_none() {
            let refused = self.tap(Cargo::Streams, "route_error", 1);
            self.body.assign(&error, &refused);
        }
    }

    /// Refuses packets before they cross, since pulses of `route_error` could not cross back.
    fn filter(&mut self, beat: &mut Channel, error: &Bits) {
        self.body.comment("Permitted packets cross into the network's clock.");
        let places = self
            .system
            .targets(self.index)
            .map(|target| target.index as u128)
            .sorted()
            .collect_vec();
        let dest = beat.get("dest");
        let runs = places.chunk_by(|low, high| low + 1 == *high);
        let tests = runs.map(|run| within(&mut self.body, &dest, run[0], run[run.len() - 1]));
        let test = tests.reduce(|a, b| format!("{a} || {b}")).unwrap_or("1'b0".into());
        let permitted = self.body.define("permitted", 1, &test);
        let ready = self.body.wire("source_ready", 1);
        self.body.assign(&beat.ready, &ready);
        let mut block = self.body.instance("stream_filter", "filter");
        block.clock("", &self.own).input("permitted", &permitted).input("valid", &beat.valid);
        block.input("last", &beat.get("last")).input("ready", &ready).drive("error", error);
        (beat.valid, beat.ready) = (block.output("valid", 1), ready);
        block.finish();
    }

    fn sink(&mut self) {
        let (endpoint, [_, id_width]) = (self.endpoint(), self.index_widths(Cargo::Streams));
        let mut beat = self.receive(Cargo::Streams, Channel::default(), "arrived");
        beat.set("last", self.tap(Cargo::Streams, "m_axis_tlast", 1));
        beat.set("id", self.tap(Cargo::Streams, "m_axis_tid", id_width));
        self.resize("sink", &mut beat, endpoint.data_width);
        beat.set("fill", Bits::default());
        if endpoint.clock.is_some() {
            self.body.comment("Packets cross into the endpoint's clock.");
            beat = self.cross("sink", &beat, true, false, CROSSING_BITS);
        }
        self.body.emit("m_axis_tvalid", &beat.valid);
        let ready = self.body.input("m_axis_tready", 1);
        self.body.assign(&beat.ready, &ready);
        for field in ["last", "data", "id"] {
            self.body.emit(&format!("m_axis_t{field}"), &beat.get(field));
        }
    }

    fn resize(&mut self, name: &str, beat: &mut Channel, to: usize) {
        let (from, layout) = (beat.get("data").width(), &self.system.layout);
        if from == to {
            return;
        }
        self.body.comment(&format!("From {from} bits to {to}."));
        let (narrow, ratio) = (from.min(to), from.max(to) / from.min(to));
        // Only the network's own beats say how full they are. A wide endpoint's are always full.
        let is_counted = from.max(to) == self.system.design.data_width;
        let (units, fill) =
            if is_counted { (narrow / layout.unit, layout.fill) } else { (1, bits_for(ratio)) };
        let mut block = self.body.instance(
            if from > to { "stream_split" } else { "stream_gather" },
            &format!("{name}_resize"),
        );
        block.set("WIDTH", narrow).set("RATIO", ratio).set("UNITS", units).set("FILL", fill);
        block.clock("", &self.network);
        beat.pass_through(&mut block);
        for (field, width) in [("last", 1), ("data", to)] {
            block.input(field, &beat.get(field));
            beat.set(field, block.output(field, width));
        }
        match (from > to, is_counted) {
            (true, true) => _ = block.input("fill", &beat.get("fill")),
            (true, false) => _ = block.input("fill", &Bits::constant(fill, ratio as u128 - 1)),
            (false, _) => beat.set("fill", block.output("fill", fill)),
        }
        block.finish();
    }
}
