//! `prove`: what it proves, and that it says what it does not.

use serde_json::Value;

use crate::support::{Project, Run};

/// So that a busy machine makes no test fail.
pub const PATIENT: &str = "--time-limit 3000";
const PAIR: &str = "topology: {kind: mesh, size: [2, 1]}";
const LARGER: [&str; 3] = [
    "topology: {kind: mesh, size: [2, 2]}",
    "topology: {kind: omega, size: 4}",
    "topology: {kind: crossbar, size: 3}",
];
pub const ADAPTIVE: &str =
    "{topology: {kind: mesh, size: [2, 1]}, routing: adaptive, ordering: none}";

/// Designs whose weights take 8 bits, each with the kind of block that counts them.
pub const HEAVY: [(&str, &str); 2] = [
    (
        "{topology: {kind: ring, size: 2}, broadcast: true, \
         router: {max_packet_length: 2, arbiter: weighted, weights: [63, 200]}}",
        "weighted_arbiter",
    ),
    (
        "{topology: {kind: mesh, size: [3, 1]}, routing: adaptive, ordering: none, \
         router: {arbiter: weighted, weights: [1, 200, 1]}}",
        "vc_allocator",
    ),
];

/// Designs that between them hold every kind of block that has properties, each with the kinds
/// for which it is here.
pub const BLOCKS: &[(&str, &str)] = &[
    ("topology: {kind: crossbar, size: 3}", "queue,arbiter,ingress"),
    ("topology: {kind: crossbar, size: 4}", "mux"),
    (
        "{topology: {kind: crossbar, size: 2}, broadcast: true, router: {switching: cut_through, \
         max_packet_length: 2, buffer_depth: 3, arbiter: weighted, weights: [2, 1]}}",
        "queue,packet_queue,occupancy,weighted_arbiter,limiter,replicator",
    ),
    (
        "{topology: {kind: crossbar, size: 2}, reset: {active: low, synchronous: false}, router: \
         {switching: store_and_forward, max_packet_length: 2, queuing: virtual_output, \
         arbiter: fixed_priority}}",
        "virtual_output_queue,occupancy,priority_arbiter",
    ),
    (
        "{topology: {kind: bus, size: 3, buses: 2}, router: {queuing: shared}}",
        "shared_buffer,buses",
    ),
    (
        "{topology: {kind: crossbar, size: 2}, router: {queuing: virtual_output, buffer_depth: 3}}",
        "virtual_output_shifter",
    ),
    ("topology: {kind: bus, size: 3}", "bus_locks"),
    ("{topology: {kind: crossbar, size: 2}, technology: lut6}", "open_queue"),
    ("{topology: {kind: crossbar, size: [8, 5]}, technology: lut6, data_width: 2}", "swapped_mux"),
    ("{topology: {kind: crossbar, size: 2}, router: {shallow_sources: [0]}}", "shallow_queue"),
    (
        "{topology: {kind: ring, size: 6}, link: {pipeline: 1}, router: {buffer_depth: 1}}",
        "queue,pair_arbiter,channel_mux,channel_arbiter,stage,link_stages",
    ),
    (
        "{topology: {kind: mesh, size: [2, 2]}, routing: adaptive, ordering: none, \
         link: {pipeline: 1}}",
        "output_selector,vc_allocator,onehot_mux,link_scheduler,atomic_gate,atomic_queue,\
         adaptive_link_stages",
    ),
    (
        "{topology: {kind: mesh, size: [2, 2]}, routing: adaptive, ordering: none, \
         link: {pipeline: 1}, router: {flow_control: credit}}",
        "credit_link,link_registers,adaptive_credit_link,occupancy",
    ),
    ("{topology: {kind: mesh, size: [2, 2]}, routing: valiant, ordering: none}", "prng"),
    ("{topology: {kind: crossbar, size: 3}, router: {switching: circuit}}", "ingress,arbiter"),
    (
        "{topology: {kind: line, size: 2}, link: {data_width: 11, pipeline: 1}, \
         router: {queuing: output}}",
        "serial_link,link_buffer",
    ),
    (
        "topology: {kind: mesh, size: [3, 1]}\nlink: {pipeline: 1}\nendpoints:\n\
         - {name: cpu, protocol: axi4, role: manager, priority: 1}\n\
         - {name: dma, protocol: axi4, role: manager, max_bandwidth: 0.3}\n\
         - {name: ram, protocol: axi4, role: subordinate, base: 0, size: 4KiB, latency: 2}",
        "level_filter,packet_gate,token_bucket,requester,scheduler,delay_line",
    ),
    ("{topology: {kind: line, size: 3}, routing: programmable}", "route_table,drain_monitor"),
    (
        "{topology: {kind: line, size: 3}, link: {data_width: 16}, \
         flows: [{from: [0, 1], to: 2, bandwidth: 0.2, guaranteed: true}, {from: 2, to: 2}]}",
        "slot_launcher,slot_register,piece_queue,piece_merge",
    ),
    ("topology: {kind: gemini, size: 2}", "splitter_queue,arbiter"),
    (
        "topology: {kind: crossbar}\nendpoints:\n\
         - {name: cpu, protocol: axi4, role: manager}\n\
         - {name: ram, protocol: axi4, role: subordinate, base: 0, size: 4KiB, in_flight: 5}\n\
         - {name: rom, protocol: axi4_lite, role: subordinate, base: 0x1000, size: 4KiB}\n\
         - {name: uart, protocol: apb, role: subordinate, base: 0x2000, size: 64, clock: slow}",
        "register_slice,write_join,write_fork,burst_fork,id_tracker,decode_error,fifo,apb_phases,\
         gray_pointer,id_queue,skid_buffer,in_flight_limiter,switch_output,shared_bus",
    ),
    (
        "topology: {kind: crossbar}\nendpoints:\n\
         - {name: cpu, protocol: axi4, role: manager, isolate: true}\n\
         - {name: dma, protocol: axi4, role: manager, read_interleaving: false}\n\
         - {name: ram, protocol: axi4, role: subordinate, base: 0, size: 4KiB, data_width: 16}\n\
         - {name: ddr, protocol: axi4, role: subordinate, base: 4KiB, size: 4KiB, data_width: 64}",
        "write_converter,read_converter,id_table,id_merge,exclusive_guard,write_buffer,\
         response_buffer,reorder_buffer,burst_slice",
    ),
    (
        "topology: {kind: crossbar}\nendpoints:\n\
         - {name: cpu, count: 2, protocol: wishbone, role: manager}\n\
         - {name: ram, count: 2, protocol: wishbone, role: subordinate, base: 0, size: 4KiB, in_flight: 2}",
        "wishbone_entry,wishbone_cycle,request_demux,request_mux",
    ),
    (
        "topology: {kind: line}\nendpoints:\n\
         - {name: cpu, protocol: wishbone, role: manager}\n\
         - {name: ram, protocol: wishbone, role: subordinate, base: 0, size: 4KiB}",
        "wishbone_port,wishbone_lanes",
    ),
    (
        "topology: {kind: crossbar}\nendpoints:\n\
         - {name: cpu, protocol: ahb_lite, role: manager}\n\
         - {name: nios, protocol: avalon, role: manager}\n\
         - {name: cached, protocol: wishbone, role: manager, bursts: true, in_flight: 2}\n\
         - {name: sram, protocol: ahb_lite, role: subordinate, base: 0, size: 4KiB}\n\
         - {name: ram, protocol: avalon, role: subordinate, base: 4KiB, size: 4KiB}\n\
         - {name: rom, protocol: wishbone, role: subordinate, base: 8KiB, size: 4KiB, bursts: true}",
        "ahb_port,ahb_phases,avalon_port,avalon_commands,lane_splitter,wishbone_burst_port,\
         wishbone_burst_cycle,register",
    ),
    (
        "topology: {kind: bus}\nendpoints:\n\
         - {name: cpu, count: 2, protocol: axi4, role: manager}\n\
         - {name: ram, count: 2, protocol: axi4, role: subordinate, base: 0, size: 4KiB, id_width: 5}",
        "bus_allocator,bus_command,bus_beats,bus_read_port,bus_write_port",
    ),
    (
        "topology: {kind: crossbar}\ndata_width: 16\nendpoints:\n\
         - {name: wide, data_width: 32}\n- {name: narrow, data_width: 8, clock: slow}\n- {name: plain}",
        "stream_split,stream_gather,ingress",
    ),
];

fn texts<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

fn proves_whole(design: &str) -> Value {
    let result = Project::new(design).json(&format!("prove noc.yaml {PATIENT}"));
    assert_eq!(result["proved"], true);
    assert_eq!(result["verdict"], "proved");
    assert_eq!(result["not_proved"], Value::Array(Vec::new()), "{design}");
    assert_eq!(result["proofs"].as_array().unwrap().last().unwrap()["end_to_end"], true);
    result
}

fn proves_delivery(design: &str) -> Value {
    let result = proves_whole(design);
    assert!(result["proofs"].to_string().contains("arrives in the end"), "{design}");
    assert!(!result["limits"].to_string().contains("eventual delivery"), "{design}");
    result
}

#[test]
fn a_small_network_is_proved_block_by_block_and_end_to_end() {
    let run = Project::new(PAIR).run(&format!("prove noc.yaml {PATIENT}")).succeeded();
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn small_networks_are_proved_end_to_end() {
    for design in [
        "{topology: {kind: mesh, size: [2, 1]}, link: {pipeline: 1}, reset: {active: low}, \
         router: {flow_control: credit}, sideband: {keep: true}, loopback: false}",
        "{topology: {kind: crossbar, size: 2}, broadcast: true, router: {max_packet_length: 2}}",
    ] {
        proves_whole(design);
    }
    for design in [LARGER[2], "{topology: {kind: line, size: 2}, routing: programmable}"] {
        let result = Project::new(design).json(&format!("prove noc.yaml --only network {PATIENT}"));
        assert_eq!(result["proofs"][0]["result"], "proved", "{design}");
    }
}

#[test]
fn every_beat_arrives_in_the_end() {
    proves_delivery("topology: {kind: bus, size: 2}");
    proves_delivery(
        "{topology: {kind: line, size: 2}, loopback: false, router: {buffer_depth: 1}}",
    );
}

#[test]
#[ignore = "takes minutes"]
fn every_beat_arrives_in_the_end_in_larger_networks() {
    for design in LARGER {
        proves_delivery(design);
    }
}

#[test]
fn an_adaptive_network_is_proved_end_to_end() {
    let result = proves_delivery(ADAPTIVE);
    for claim in ["at most once", "earlier ones of its packet"] {
        assert!(result["proofs"].to_string().contains(claim), "{claim}");
    }
}

#[test]
#[ignore = "takes minutes"]
fn every_beat_arrives_in_the_end_where_packets_pick_among_paths() {
    for network in
        ["{kind: benes, size: 4}", "{kind: mesh, size: [2, 2]}, flows: [{from: 0, to: 3}]"]
    {
        let design = format!("{{topology: {network}, routing: adaptive, ordering: none}}");
        let result =
            Project::new(&design).json(&format!("prove noc.yaml --only delivery {PATIENT}"));
        assert!(result["proofs"].to_string().contains("arrives in the end"), "{design}");
        assert!(!result["limits"].to_string().contains("eventual delivery"), "{design}");
    }
}

#[test]
fn delivery_is_not_claimed_where_adaptive_routes_form_a_cycle() {
    let project =
        Project::new("{topology: {kind: mesh, size: [2, 2]}, routing: adaptive, ordering: none}");
    // The proofs would take minutes, but their properties are written first.
    project.run("prove noc.yaml --only delivery --time-limit 1 -o proof").exited(1);
    assert!(project.read("proof/2_delivery.v").contains("`define PICKS_IN_A_CYCLE 1"));
}

#[test]
#[ignore = "takes a minute"]
fn the_report_says_what_is_left_of_delivery_where_routes_form_a_cycle() {
    let ring = "{topology: {kind: ring, size: 3, one_way: true}, ordering: none, loopback: false, \
                router: {buffer_depth: 1, virtual_channels: 2}}";
    let result = Project::new(ring).json(&format!("prove noc.yaml --only delivery {PATIENT}"));
    let proofs = result["proofs"].to_string();
    assert!(proofs.contains("no switch loses a beat") && !proofs.contains("arrives in the end"));
    assert!(result["limits"].to_string().contains("eventual delivery: the routes form a cycle"));
}

#[test]
fn arbiters_are_proved_at_the_full_width_of_large_weights() {
    for (design, kind) in HEAVY {
        let result = Project::new(design).json(&format!("prove noc.yaml --only {kind} {PATIENT}"));
        assert_eq!(result["proved"], true);
        assert_eq!(result["proofs"][0]["parameters"]["BITS"], "8", "{design}");
    }
}

#[test]
fn every_kind_of_block_is_proved() {
    for (design, kinds) in BLOCKS {
        let result = Project::new(design).json(&format!("prove noc.yaml --only {kinds} {PATIENT}"));
        assert_eq!(result["proved"], true);
        let modules = texts(&result["proofs"], "module");
        for kind in kinds.split(',') {
            assert!(modules.iter().any(|module| module.ends_with(kind)), "{kind}: {modules:?}");
        }
    }
}

#[test]
fn what_has_no_proof_is_listed_from_the_files() {
    let project = Project::generated("topology: {kind: crossbar, size: 5}");
    project
        .write("out/rtl/noc_extra.v", "module noc_extra (output wire o); assign o = 0; endmodule");
    project.write("out/noc.f", project.read("out/noc.f") + "rtl/noc_extra.v\n");
    let top = project.read("out/rtl/noc.v").replace("endmodule", "noc_extra extra (); endmodule");
    project.write("out/rtl/noc.v", top);

    let result = project.json(&format!("prove noc.yaml --rtl out --only mux {PATIENT}"));
    assert_eq!(texts(&result["proofs"], "module"), ["noc_mux"]);
    assert_eq!(result["proofs"][0]["parameters"]["N"], "5");
    let gaps = &result["not_proved"];
    let gaps: Vec<_> = texts(gaps, "module").into_iter().zip(texts(gaps, "reason")).collect();
    let reason = |module: &str| gaps.iter().find(|gap| gap.0 == module).unwrap().1;
    assert!(reason("noc_extra").contains("no property"));
    assert!(reason("noc_queue").contains("--only"));
    assert!(reason("noc").contains("end-to-end"));
    let files = project.read("out/noc.f");
    let synthesized = files.lines().filter(|file| !file.ends_with("_assertions.v"));
    assert_eq!(gaps.len() + 1, synthesized.count());
    assert_eq!(result["verdict"], "proved_in_part");
    for limit in ["narrowed to 2 bits", "sideband", "route_error", "eventual delivery", "as given"]
    {
        assert!(result["limits"].to_string().contains(limit), "{limit}");
    }
}

#[test]
fn a_module_without_a_proof_shows_in_the_last_line() {
    let project =
        Project::new("{topology: {kind: crossbar, size: 2}, router: {switching: circuit}}");
    let report = project.run(&format!("prove noc.yaml {PATIENT}")).succeeded().stdout;
    assert!(report.lines().last().unwrap().starts_with("PROVED IN PART."), "{report}");
}

#[test]
fn a_time_out_is_not_a_pass() {
    let project = Project::new("{topology: {kind: crossbar, size: 3}, router: {buffer_depth: 6}}");
    let result =
        project.run("prove noc.yaml --only network --time-limit 1 --json").exited(1).json();
    assert_eq!(result["proved"], false);
    assert_eq!(result["proofs"][0]["result"], "timed_out");
}

#[test]
fn bad_requests_and_missing_tools_are_told_apart() {
    let project = Project::new(PAIR);
    project.run("prove noc.yaml --only qeueu").exited(2).said("did you mean `queue`?");
    Project::new("{topology: {kind: crossbar, size: 1}, router: {switching: circuit}}")
        .run("prove noc.yaml --only mux")
        .said("has no `mux`, so all its blocks are proved");
    project.run("prove noc.yaml --rtl nowhere").exited(2).said("noc.f");
    Project::new("{topology: {kind: crossbar, size: 2}, router: {switching: circuit}}")
        .run("prove noc.yaml --only network")
        .exited(2)
        .said("not built for circuit switching");
    Run::of(project.command("prove noc.yaml").env("PATH", "")).exited(3).said("is not on PATH");
}
