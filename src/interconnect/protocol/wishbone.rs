//! Wishbone B4, pipelined or classic.

use super::{Protocol, Traits};
use crate::hardware::Signal;
use crate::hardware::blocks::{READ_LANES, WISHBONE_PORT};
use crate::interconnect::MessageClass;
use crate::interconnect::adapter::{Adapter, Channel, Path};
use crate::interconnect::endpoint::Role;
use crate::interconnect::field::Field::*;
use crate::interconnect::layout::bits_for;

pub struct Wishbone;

impl Protocol for Wishbone {
    fn traits(&self) -> &'static Traits {
        &Traits {
            name: "wishbone",
            widths: 8..=64,
            has_prot: false,
            selects_bytes: true,
            has_pipelined_mode: true,
            model: "wishbone",
            ..Traits::BUS
        }
    }

    fn adapt(&self, adapter: &mut Adapter) {
        if adapter.endpoint.role == Role::Manager {
            let paths = adapter.in_own_clock(manager);
            adapter.manager(paths, None);
        } else {
            let paths = adapter.subordinate();
            adapter.in_own_clock(|adapter| {
                let paths = paths.map(|path| adapter.pipeline_path(path));
                subordinate(adapter, &paths);
            });
        }
    }
}

fn manager(adapter: &mut Adapter) -> [Path; 2] {
    let limit = adapter.in_flight();
    let (system, endpoint, module) = (adapter.system, adapter.endpoint, &mut adapter.module);
    let (width, size) = (endpoint.data_width, bits_for(endpoint.data_width / 8));
    let [cyc, stb, we] = ["cyc", "stb", "we"].map(|signal| module.input(signal, 1));
    let (address, sel) =
        (module.input("adr", system.address_width), module.input("sel", width / 8));
    let (dat_w, dat_r) = (module.input("dat_w", width), module.output("dat_r", width));
    let ports = [
        ("cyc_i", cyc),
        ("stb_i", stb),
        ("we_i", we),
        ("sel_i", sel.clone()),
        ("ack_o", module.output("ack", 1)),
        ("err_o", module.output("err", 1)),
        ("stall_o", module.output("stall", endpoint.pipelined.into())),
    ];

    module.comment("The Wishbone handshake.");
    let parameters = [("SIZE", size), ("PIPELINED", endpoint.pipelined.into()), ("LIMIT", limit)];
    let mut block = module.block(&WISHBONE_PORT, "port", &parameters);
    let mut command = Channel::single_beat(width);
    command.set(Addr, Signal::concat([address.above(size), block.net("offset_o").slice(0, size)]));
    command.set(Size, block.net("size_o"));
    let gaps = block.net("gaps_o");
    let ends =
        [(true, "write", "written_i"), (false, "read", "read_i")].map(|(is_write, name, done)| {
            let handshake = ["valid_o", "ready_i"].map(|it| block.net(&format!("{name}_{it}")));
            let (valid, resp) = (block.net(done), block.part(&format!("{name}_resp"), 2));
            block.connect(&format!("{name}_error_i"), &resp.top());
            (
                is_write,
                handshake,
                Channel { valid, ready: Signal::high(), fields: vec![(Resp, resp)] },
            )
        });
    module.add(block, ports);
    adapter.decode("adr", &mut command);

    let has_gaps =
        system.layout.carries(MessageClass::Reads, Gaps) || width > system.design.data_width;
    ends.map(|(is_write, [valid, ready], mut response)| {
        let mut request = Channel { valid, ready, ..command.clone() };
        if is_write {
            request.fields.extend([(Data, dat_w.clone()), (Strb, sel.clone())]);
        } else {
            response.set(Data, dat_r.clone());
            request.fields.extend(has_gaps.then(|| (Gaps, gaps.clone())));
        }
        adapter.pipeline_path(Path { is_write, request, response })
    })
}

fn subordinate(adapter: &mut Adapter, paths: &[Path; 2]) {
    let (endpoint, read) = (adapter.endpoint, &paths[1].request);
    let bytes = endpoint.data_width / 8;
    adapter.module.comment("The bytes that a read selects.");
    let mut block = adapter.module.block(&READ_LANES, "read_select", &[("BYTES", bytes)]);
    let lanes = block.net("lanes_o");
    let offset = read.get(Addr).slice(0, bits_for(bytes)).resized(3);
    let ports = [
        ("size_i", read.get(Size)),
        ("offset_i", offset),
        ("gaps_i", read.get(Gaps).resized(bytes)),
    ];
    adapter.module.add(block, ports);

    let (bus, module) = (adapter.shared_bus(paths, lanes, 0), &mut adapter.module);
    for (signal, value) in [
        ("cyc", bus.cyc),
        ("stb", bus.stb),
        ("we", bus.we),
        ("adr", bus.address),
        ("sel", bus.lanes),
        ("dat_w", bus.data),
    ] {
        module.emit(signal, &value);
    }
    for (signal, width, target) in [
        ("dat_r", endpoint.data_width, bus.read_data),
        ("ack", 1, bus.ack),
        ("err", 1, bus.err),
        ("stall", endpoint.pipelined.into(), bus.stall),
    ] {
        let value = module.input(signal, width);
        module.assign(target, value.padded());
    }
}
