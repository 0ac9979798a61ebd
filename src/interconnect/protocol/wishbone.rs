//! Wishbone B4, pipelined or classic.

use super::{Protocol, Traits};
use crate::hardware::Signal;
use crate::hardware::blocks::{READ_LANES, WISHBONE_ENTRY};
use crate::interconnect::adapter::{Adapter, Bus, Path, Transfer};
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
            has_one_path: true,
            model: "wishbone",
            ..Traits::BUS
        }
    }

    fn adapt(&self, adapter: &mut Adapter) {
        if adapter.endpoint.role == Role::Manager {
            let (transfer, handshake, dat_r) = manager_ports(adapter);
            if adapter.is_direct() {
                return manager_on_one_path(adapter, &transfer, handshake, dat_r);
            }
            let paths = adapter.in_own_clock(|adapter| {
                let mut command = adapter.command_of(&transfer);
                adapter.decode("adr", &mut command);
                let is_pipelined = adapter.endpoint.pipelined;
                let paths = adapter.paths_of(&transfer, &command, is_pipelined, handshake, &dat_r);
                paths.map(|path| adapter.pipeline_path(path))
            });
            adapter.manager(paths, None);
        } else if adapter.is_direct() {
            let bus = adapter.bus_from_one_path(0);
            subordinate_ports(adapter, bus);
        } else {
            let paths = adapter.subordinate();
            let bus = adapter.in_own_clock(|adapter| {
                let paths = paths.map(|path| adapter.pipeline_path(path));
                bus_of(adapter, &paths)
            });
            subordinate_ports(adapter, bus);
        }
    }
}

/// A manager's handshake, by the names of a block's ports.
type Handshake = [(&'static str, Signal); 5];

/// Its request, its handshake and its read data.
fn manager_ports(adapter: &mut Adapter) -> (Transfer, Handshake, Signal) {
    let (system, endpoint, module) = (adapter.system, adapter.endpoint, &mut adapter.module);
    let width = endpoint.data_width;
    let [cyc, stb, we] = ["cyc", "stb", "we"].map(|signal| module.input(signal, 1));
    let (address, lanes) =
        (module.input("adr", system.address_width), module.input("sel", width / 8));
    let (data, dat_r) = (module.input("dat_w", width), module.output("dat_r", width));
    let handshake = [
        ("cyc_i", cyc),
        ("stb_i", stb),
        ("ack_o", module.output("ack", 1)),
        ("err_o", module.output("err", 1)),
        ("stall_o", module.output("stall", endpoint.pipelined.into())),
    ];
    (Transfer { we, address, lanes, data }, handshake, dat_r)
}

fn manager_on_one_path(
    adapter: &mut Adapter,
    transfer: &Transfer,
    ports: Handshake,
    dat_r: Signal,
) {
    adapter.module.comment("The Wishbone handshake.");
    let parameters =
        [("PIPELINED", adapter.endpoint.pipelined.into()), ("LIMIT", adapter.in_flight())];
    let mut block = adapter.module.block(&WISHBONE_ENTRY, "port", &parameters);
    for word in ["ready", "done", "ok"] {
        block.connect(&format!("{word}_i"), &adapter.link_in(word, 1));
    }
    let (valid, idle) = (block.net("valid_o"), block.net("idle_o"));
    adapter.module.add(block, ports);
    adapter.link_out("valid", &valid);
    adapter.link_out("idle", &idle);
    let data = adapter.link_in("data", dat_r.width());
    adapter.module.assign(dat_r, data);
    adapter.transfer_to_one_path(transfer);
}

fn bus_of(adapter: &mut Adapter, paths: &[Path; 2]) -> Bus {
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
    adapter.shared_bus(paths, lanes, 0)
}

fn subordinate_ports(adapter: &mut Adapter, bus: Bus) {
    let (endpoint, module) = (adapter.endpoint, &mut adapter.module);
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
