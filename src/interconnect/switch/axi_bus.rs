//! A shared AXI bus. Each transaction links its manager to its subordinate, and the linked pairs
//! share one path for commands and one for data, in each direction.

use itertools::Itertools;

use super::wiring::Wiring;
use crate::hardware::blocks::{
    BUS_ALLOCATOR, BUS_BEATS, BUS_COMMAND, BUS_READ_PORT, BUS_WRITE_PORT, MUX, REGISTER_SLICE,
};
use crate::hardware::{Instance, Signal};

/// The nets of the allocator for writes or for reads. Each has a bit for each manager.
struct Links {
    starts: Signal,
    active: Signal,
    answered: Signal,
    /// For each manager, a bit for each subordinate.
    rows: Vec<Signal>,
}

pub fn build(wiring: &mut Wiring) {
    writes(wiring);
    reads(wiring);
}

fn writes(wiring: &mut Wiring) {
    let (managers, subordinates) = (wiring.managers.clone(), wiring.subordinates.clone());
    let has_bursts = wiring.system.layout.bursts;
    wiring.module.comment("Write commands.");
    let links = commands(wiring, if has_bursts { &["aw"] } else { &["aw", "w"] }, "bready");

    wiring.module.comment("Each manager's write data and response.");
    let (mut valid, mut ready) = (Vec::new(), Vec::new());
    for (at, &manager) in managers.iter().enumerate() {
        let port = |word| wiring.port(manager, word);
        let id = port("awid").padded();
        let parameters =
            [("S", subordinates.len()), ("ID", id.width()), ("BURSTS", has_bursts.into())];
        let mut block =
            wiring.module.block(&BUS_WRITE_PORT, wiring.name(manager, "writer"), &parameters);
        if has_bursts {
            valid.push(block.net("wvalid_o"));
            ready.push(block.net("wready_i"));
            block.connect("wlast_i", &port("w").top());
        } else {
            block.connect("wready_i", &Signal::zeros(1)).connect("wlast_i", &Signal::high());
        }
        let ports = [
            ("starts_i", links.starts.bit(at)),
            ("active_i", links.active.bit(at)),
            ("link_i", links.rows[at].clone()),
            ("id_i", id),
            ("empty_i", port("awempty").padded()),
            ("wvalid_i", port("wvalid").padded()),
            ("wready_o", port("wready")),
            ("bvalid_i", wiring.ports(&subordinates, "bvalid")),
            ("bresp_i", wiring.ports(&subordinates, "bresp")),
            ("bvalid_o", links.answered.bit(at)),
            ("bready_i", port("bready")),
            ("bid_o", port("bid")),
            ("bresp_o", port("bresp")),
        ];
        wiring.module.add(block, ports);
        wiring.module.assign(wiring.port(manager, "bvalid"), links.answered.bit(at));
    }
    if has_bursts {
        write_data(wiring, &links, Signal::pack(valid), Signal::pack(ready));
    }
}

fn write_data(wiring: &mut Wiring, links: &Links, valid: Signal, ready: Signal) {
    wiring.module.comment("Write data.");
    let groups = groups(wiring);
    let rows =
        links.rows.iter().map(|row| if groups.len() == 1 { row.any_set() } else { row.clone() });
    let data = wiring.ports(&wiring.managers, "w");
    let mut block = beats(wiring, "write_data", Signal::pack(rows), valid, ready, data);
    let [full, room, push, beat] = ["full_i", "room_i", "push_o", "beat_o"].map(|it| block.net(it));
    wiring.module.add(block, []);
    for (at, group) in groups.iter().enumerate() {
        let name = wiring.name(group[0], "beat");
        let mut block = wiring.module.block(&REGISTER_SLICE, name, &[("WIDTH", beat.width())]);
        let [valid, ready] = ["wvalid", "wready"].map(|word| wiring.ports(group, word));
        let (offer, is_taken) = match &links.rows[..] {
            [row] if group.len() > 1 => (row.gated(full.bit(at)), (row & ready).any_set()),
            _ => (full.bit(at), ready),
        };
        let held = block.net("data_o");
        let ports = [
            ("valid_i", push.bit(at)),
            ("ready_o", room.bit(at)),
            ("data_i", beat.clone()),
            ("valid_o", full.bit(at)),
            ("ready_i", is_taken),
        ];
        wiring.module.add(block, ports);
        wiring.module.assign(valid, offer);
        group.iter().for_each(|&it| wiring.module.assign(wiring.port(it, "w"), &held));
    }
}

fn reads(wiring: &mut Wiring) {
    let (managers, subordinates) = (wiring.managers.clone(), wiring.subordinates.clone());
    let (has_bursts, width) = (wiring.system.layout.bursts, wiring.system.design.data_width);
    wiring.module.comment("Read commands.");
    let links = commands(wiring, &["ar"], "rready");

    wiring.module.comment("Read data.");
    let columns =
        (0..subordinates.len()).flat_map(|at| links.rows.iter().map(move |row| row.bit(at)));
    let [valid, ready, data] = ["rvalid", "rready", "r"].map(|it| wiring.ports(&subordinates, it));
    let mut block = beats(wiring, "read_data", Signal::pack(columns), valid, ready, data);
    let [full, room, push, beat] = ["full_i", "room_i", "push_o", "beat_o"].map(|it| block.net(it));
    wiring.module.add(block, []);
    for (at, &manager) in managers.iter().enumerate() {
        let port = |word| wiring.port(manager, word);
        let id = port("arid").padded();
        let parameters = [("ID", id.width()), ("DATA", width), ("BURSTS", has_bursts.into())];
        let ports = [
            ("active_i", links.active.bit(at)),
            ("linked_i", links.rows[at].any_set()),
            ("id_i", id),
            ("len_i", port("arlen")),
            ("answered_o", links.answered.bit(at)),
            ("push_i", push.bit(at)),
            ("room_o", room.bit(at)),
            ("data_i", beat.slice(0, width)),
            ("resp_i", beat.slice(width, 2)),
            ("last_i", if has_bursts { beat.top() } else { Signal::high() }),
            ("valid_o", full.bit(at)),
            ("ready_i", port("rready")),
            ("id_o", port("rid")),
            ("data_o", port("rdata")),
            ("resp_o", port("rresp")),
            ("last_o", port("rlast")),
        ];
        wiring.module.instantiate(
            &BUS_READ_PORT,
            wiring.name(manager, "reader"),
            &parameters,
            ports,
        );
        wiring.module.assign(wiring.port(manager, "rvalid"), full.bit(at));
    }
}

/// Carries the commands of the first of `channels`. A subordinate is offered each on all of them.
fn commands(wiring: &mut Wiring, channels: &[&str], taken: &str) -> Links {
    let (managers, name) = (wiring.managers.clone(), channels[0]);
    let (count, targets) = (managers.len(), wiring.subordinates.len());
    let parameters = [("M", count), ("S", targets)];
    let mut block = wiring.module.block(&BUS_ALLOCATOR, format!("{name}_allocator"), &parameters);
    let [starts, ready, active, answered, links, claimed] =
        ["winner_o", "ready_o", "active_o", "answered_i", "link_o", "claimed_o"]
            .map(|it| block.net(it));
    let asked = managers.iter().map(|&it| wiring.targets(it, &format!("{name}target")));
    let ports = [
        ("valid_i", wiring.ports(&managers, &format!("{name}valid"))),
        ("target_i", Signal::pack(asked)),
        ("taken_i", wiring.ports(&managers, taken)),
    ];
    wiring.module.add(block, ports);
    wiring.module.assign(wiring.ports(&managers, &format!("{name}ready")), &ready);

    let mut command = wiring.ports(&managers, name);
    if count > 1 {
        let parameters = [("N", count), ("WIDTH", command.width() / count), ("HEADER", 1)];
        let mut block = wiring.module.block(&MUX, format!("{name}_bus"), &parameters);
        block.connect("flit_i", &command);
        command = block.net("flit_o");
        let ports = [("grant_i", ready), ("free_i", Signal::high()), ("winner_i", starts.clone())];
        wiring.module.add(block, ports);
    }
    for (at, group) in groups(wiring).iter().enumerate() {
        let parameters = [("N", channels.len() * group.len()), ("COMMAND", command.width())];
        let instance = wiring.name(group[0], &format!("{name}command"));
        let mut block = wiring.module.block(&BUS_COMMAND, instance, &parameters);
        let all = |word| {
            Signal::pack(channels.iter().map(|it| wiring.ports(group, &format!("{it}{word}"))))
        };
        let ports = [
            ("claimed_i", Signal::pack(channels.iter().map(|_| claimed.slice(at, group.len())))),
            ("command_i", command.clone()),
            ("valid_o", all("valid")),
            ("ready_i", all("ready")),
        ];
        let held = block.net("command_o");
        wiring.module.add(block, ports);
        group.iter().for_each(|&it| wiring.module.assign(wiring.port(it, name), &held));
    }
    let rows = (0..count).map(|at| links.slice(at * targets, targets)).collect();
    Links { starts, active, answered, rows }
}

/// The subordinates that share a register. A lone manager keeps only one of them busy at a time.
fn groups(wiring: &Wiring) -> Vec<Vec<usize>> {
    let size = if wiring.managers.len() == 1 { wiring.subordinates.len() } else { 1 };
    wiring.subordinates.chunks(size).map(Vec::from).collect_vec()
}

/// A data path whose destinations' side is still to be connected.
fn beats(
    wiring: &Wiring,
    name: &str,
    links: Signal,
    valid: Signal,
    ready: Signal,
    data: Signal,
) -> Instance {
    let parameters = [
        ("SOURCES", valid.width()),
        ("DESTS", links.width() / valid.width()),
        ("WIDTH", data.width() / valid.width()),
        ("BURSTS", wiring.system.layout.bursts.into()),
        ("SHARED", (wiring.managers.len() > 1).into()),
    ];
    let mut block = wiring.module.block(&BUS_BEATS, name, &parameters);
    block.connect("link_i", &links).connect("valid_i", &valid);
    block.connect("ready_o", &ready).connect("beat_i", &data);
    block
}
