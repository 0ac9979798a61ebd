//! Bugs planted in the emitted RTL, which `prove` must refute.

use serde_json::Value;

use crate::prove::{ADAPTIVE, BLOCKS, HEAVY, PATIENT};
use crate::support::Project;

/// A kind of block, its right text, the wrong text, and words of the claim that then fails.
type Bug = (&'static str, &'static str, &'static str, &'static str);

const COMMON_BUGS: &[Bug] = &[
    ("queue", "if (head_is_newer_q) older_q", "older_q", "unchanged and in order"),
    ("queue", "      valid_q <= 1'b0;\n", "", ""),
    ("arbiter", "next_request_i & ~served", "next_request_i", "nobody starves"),
    ("arbiter", "done_i | ~|grant_o", "done_i | ~|(grant_o & request_i)", "keeps the grant"),
    ("credit_link", ".pop_i(credit[c])", ".pop_i(valid_o[c])", "never overflow"),
];

const OTHER_BUGS: &[Bug] = &[
    ("mux", "(chain & odd) | (~chain & even)", "even", "passes unchanged"),
    ("swapped_mux", "if (swapped_i[k])", "if (swapped_i[0])", "passes unchanged"),
    ("ingress", "valid_i & ready_i & last_i", "valid_i & last_i", "reported once"),
    ("link_registers", "valid_i, credit_i};", "credit_i, valid_i};", "come out unchanged"),
    ("slot_launcher", "valid_i & is_owned_q", "valid_i", "its own slots"),
    ("slot_register", "claims_o = |due_q", "claims_o = due_q[0]", "claims the link"),
    ("piece_queue", "valid_o = |pieces_q", "valid_o = unused_valid", ""),
    ("piece_merge", "|held_q ? held_q : next", "next", ""),
    ("packet_queue", "take_i & offer", "take_i", ""),
    ("occupancy", "<= DEPTH - LONGEST", "< DEPTH", "longest would fit"),
    ("weighted_arbiter", "packets_q != weight_i[k*BITS +: BITS]", "1'b1", "nobody starves"),
    ("limiter", "excess_o <= 1'b1", "excess_o <= 1'b0", "beyond the limit"),
    ("replicator", "if (!replaying_q) copy_q", "copy_q", "same beats"),
    ("virtual_output_queue", "ready_o = &room", "ready_o = |room", ""),
    ("priority_arbiter", ".request_i({N{1'b0}})", ".request_i({N{1'b1}})", ""),
    ("virtual_output_shifter", "if (ready_o) entry_q", "entry_q", "unchanged and in order"),
    ("shared_buffer", " & ~|(filled & older[w*WAYS +: WAYS])", "", ""),
    ("buses", "want_i & ~carried", "want_i", "one bus at a time"),
    ("bus_locks", "holds_q[k] | ", "", "only its owner"),
    ("pair_arbiter", "next_request_i & ~other_waits", "next_request_i", "nobody starves"),
    ("channel_mux", "able = valid_i & ready_i", "able = valid_i", "flit and room"),
    ("channel_arbiter", "rivals_q & ready_i", "rivals_q", "holds up no other"),
    ("stage", "if (ready_o) spare_q", "spare_q", "unchanged and in order"),
    ("link_stages", "ready[s] = has_room", "ready[s] = {CHANNELS{1'b1}}", ""),
    ("output_selector", "escape_i[k] & ~|rivals", "escape_i[k]", ""),
    ("vc_allocator", "swapped_q <= swapped", "swapped_q <= 1'b0", "nobody starves"),
    ("onehot_mux", "k = 0; k < N", "k = 1; k < N", "passes unchanged"),
    ("link_scheduler", "(vacant_q | (turn_q", "(~turn_q | (turn_q", ""),
    ("atomic_gate", "valid_o = valid_i & ~closed_q", "valid_o = valid_i", "behind a last flit"),
    ("atomic_queue", "if (!has_flit) fields_q", "fields_q", "unchanged and in order"),
    ("adaptive_link_stages", "handed_over_q & ready_i[c]", "handed_over_q", "one packet at a time"),
    ("adaptive_credit_link", " & (flits_q == 2'd1)", "", "empty queue"),
    ("prng", "difference_q <= 32'd0", "difference_q <= seed_i", "never sticks"),
    ("route_table", "idle_i && load_i", "load_i", ""),
    ("drain_monitor", "held_q[DEPTH+1] & ", "", "held and empty"),
    ("register", "if (load_i) q_o", "q_o", "last loaded"),
    ("register_slice", "if (ready_o) data_o", "data_o", "unchanged and in order"),
    ("fifo", "push = valid_i & ~full_q", "push = valid_i", ""),
    ("write_join", "taken & last_i", "taken", ""),
    ("write_fork", "valid_i & ~data_taken_q", "valid_i", "once"),
    ("apb_phases", "psel_i & ~ack_o", "psel_i", "one cycle of setup"),
    ("gray_pointer", "next ^ (next >> 1)", "next", ""),
    ("stream_split", "last_i & is_final", "last_i", "highest part"),
    ("stream_gather", "part * UNITS + UNITS - 1", "RATIO * UNITS - 1", "its fill"),
    ("level_filter", "if (|ones) highest = ones;", "", "a lower level goes first only"),
    ("packet_gate", "valid_i & (may_begin_i | has_begun_q)", "valid_i & may_begin_i", ""),
    ("token_bucket", "is_full = has_credit_o", "is_full = 1'b0", ""),
    ("requester", "? turn_i : open_i", "? open_i : turn_i", "its scheduler allows"),
    ("scheduler", "~is_outranked & {N{has_room}}", "{N{has_room}}", "none above it"),
    ("delay_line", "stages_q <= stages_d", "stages_q <= stages_q | stages_d", "cycles later"),
    ("ingress", "valid_i & permitted_i", "valid_i", "permitted beats"),
];

const BUS_BUGS: &[Bug] = &[
    (
        "burst_fork",
        "valid_i & ~command_sent_q",
        "valid_i & ready_o & ~command_sent_q",
        "one address",
    ),
    ("burst_slice", "ready_o && !in_burst_q", "ready_o", "unchanged and in order"),
    ("skid_buffer", "if (ready_o) data_q", "data_q", "offers its item"),
    ("switch_output", "|pending_i & ~in_packet_q", "|pending_i", "never interleave"),
    ("id_tracker", "tag_q == tag_i && ", "", "same tag"),
    ("decode_error", "beat_q == len_i", "beat_q == 8'd0", "as many beats"),
    ("id_queue", "valid_i & has_room", "valid_i", ""),
    ("id_table", "waiting_by_age & -waiting_by_age", "waiting_by_age", ""),
    ("id_merge", "(!lock_i || id_o == id_i)", "1'b1", "keeps its ID"),
    ("exclusive_guard", "write_lock_i && checks_q", "1'b0 && checks_q", "armed the monitor"),
    ("in_flight_limiter", "LIMIT - 1", "LIMIT", "fewer than the limit"),
    ("write_buffer", " & ~(is_filling_q & has_room)", "", ""),
    ("response_buffer", "free_q >", "free_q >=", "has room"),
    ("reorder_buffer", "extends_list = awaited_q[list_i]", "extends_list = 1'b0", "in the order"),
    ("write_converter", "step & ends_beat", "step", ""),
    ("read_converter", "sent & final_o", "sent", "final piece"),
    ("wishbone_port", "~is_idle & ~is_wanted", "1'b0", ""),
    ("wishbone_entry", "~is_full & ~given_up_q", "~is_full", "waits for the last"),
    ("wishbone_cycle", "(cyc_o & err_i) | mute_o", "1'b0", ""),
    ("wishbone_lanes", "size = SIZE; size >= 0", "size = SIZE; size > 0", ""),
    ("shared_bus", "read_valid_i & ~reads_q[COUNT-1]", "read_valid_i", ""),
    ("ahb_port", "err_i | failed_q", "failed_q", ""),
    ("ahb_phases", "hresp_i | failed_q", "hresp_i", "fails if any piece did"),
    ("avalon_port", "may_turn_i || write_i == writes_q", "1'b1", ""),
    ("avalon_commands", "we_i & idle_i", "we_i", ""),
    ("lane_splitter", "&(left | ~group)", "|(left & ~lanes_o)", ""),
    ("wishbone_burst_port", "increments && bte_i != 2'd0", "increments", ""),
    ("wishbone_burst_cycle", " && command_i == command_o", "", "what it announces"),
    ("request_demux", "target_i & allowed", "target_i", ""),
    ("request_mux", "valid_i & ~served_q) ?", "valid_i & served_q) ?", ""),
    ("bus_allocator", "target_q[m*S +: S] & claimed_o", "1'b0", ""),
    ("bus_command", "if (free_q) command_o", "command_o", ""),
    ("bus_beats", "if (can_skid) skid_q", "skid_q", "unchanged and in order"),
    ("bus_read_port", "left_q == 8'd0", "1'b1", ""),
    ("bus_write_port", " & ~|link_i & ~is_open", " & ~|link_i", ""),
];

fn failure(design: &str, only: &str, ending: &str, right: &str, wrong: &str) -> (Project, Value) {
    failure_after(design, only, ending, &[(right, wrong)])
}

/// The first proof that fails, after edits to the file whose name ends in `ending`.
fn failure_after(
    design: &str,
    only: &str,
    ending: &str,
    edits: &[(&str, &str)],
) -> (Project, Value) {
    let project = Project::generated(design);
    let list = project.read("out/noc.f");
    let files = list.lines().filter(|file| file.ends_with(&format!("{ending}.v")));
    let path = format!("out/{}", files.min_by_key(|file| file.len()).unwrap());
    for (right, wrong) in edits {
        let text = project.read(&path);
        assert!(text.contains(right), "no `{right}` in {path}");
        project.write(&path, text.replacen(right, wrong, 1));
    }
    let command = format!("prove noc.yaml --rtl out --only {only} {PATIENT} --json");
    let result = project.run(&command).exited(1).json();
    assert_eq!(result["proved"], false);
    let proofs = result["proofs"].as_array().unwrap();
    (project, proofs.iter().find(|proof| proof["result"] != "proved").unwrap().clone())
}

/// The counterexample must show a claim that breaks, and no sooner than the proof says.
fn check_refuted(project: &Project, proof: &Value, claim: &str) {
    assert_eq!(proof["result"], "refuted", "{proof}");
    assert!(proof["failed"].as_str().unwrap().contains(claim), "{proof}");
    let waves = project.read(proof["vcd"].as_str().unwrap());
    let flags = waves.lines().filter(|line| line.ends_with(" broken $end"));
    let raised: Vec<_> =
        flags.map(|line| format!("b1 {}", line.split(' ').nth(3).unwrap())).collect();
    let before = waves.lines().take_while(|line| !raised.iter().any(|flag| flag == line));
    let time: u64 =
        before.filter_map(|line| line.strip_prefix('#')).last().unwrap().parse().unwrap();
    assert_eq!(Some(time / 10), proof["cycle"].as_u64(), "{proof}");
}

fn refute(bugs: &[Bug]) {
    for (kind, right, wrong, claim) in bugs {
        let has_it = |(_, kinds): &&(&str, &str)| kinds.split(',').any(|each| each == *kind);
        let (design, _) = BLOCKS.iter().find(has_it).unwrap();
        let (project, proof) = failure(design, kind, &format!("_{kind}"), right, wrong);
        check_refuted(&project, &proof, claim);
    }
}

#[test]
fn bugs_in_queues_arbiters_and_credits_are_refuted() {
    refute(COMMON_BUGS);
}

#[test]
fn a_bug_in_each_other_block_is_refuted() {
    refute(OTHER_BUGS);
}

#[test]
#[ignore = "takes minutes"]
fn a_bug_in_each_block_of_a_bus_is_refuted() {
    refute(BUS_BUGS);
}

#[test]
fn an_arbiter_that_ignores_a_weights_highest_bit_is_refuted() {
    let (design, kind) = HEAVY[0];
    let right = "packets_q != weight_i[k*BITS +: BITS]";
    let wrong = "packets_q[BITS-2:0] != weight_i[k*BITS +: BITS-1]";
    let (project, proof) = failure(design, kind, kind, right, wrong);
    check_refuted(&project, &proof, "as many packets in a row as its weight");
}

#[test]
#[ignore = "takes half a minute"]
fn a_count_that_wraps_after_128_packets_is_refuted() {
    for (design, kind) in HEAVY {
        let (project, proof) =
            failure(design, kind, kind, "reg [BITS-1:0] packets_q", "reg [BITS-2:0] packets_q");
        check_refuted(&project, &proof, "nobody starves");
    }
}

#[test]
fn bugs_between_the_blocks_are_refuted_end_to_end() {
    let design = "{topology: {kind: mesh, size: [2, 1]}, data_width: 2}";
    for (ending, right, wrong, claim) in [
        ("noc", ".x_i(1'b0)", ".x_i(1'b1)", "only to its destination"),
        ("router_x1_y0", "to_local_grant[1] & to_local_ready", "to_local_grant[1]", ""),
    ] {
        let (project, proof) = failure(design, "network", ending, right, wrong);
        check_refuted(&project, &proof, claim);
    }
}

#[test]
fn an_arbiter_is_proved_as_circuit_switches_wire_it() {
    // Harmless in a router, where a new owner still asks. In a circuit switch it does not.
    let right = "assign free_o = done_i | ~|grant_o;";
    let wrong = "reg fresh; always @(posedge clk_i) fresh <= free_o;\n\
                 assign free_o = done_i | ~|grant_o | fresh & ~|(grant_o & request_i);";
    for design in [
        "{topology: {kind: crossbar, size: 3}, router: {switching: circuit}}",
        "topology: {kind: gemini, size: 2}",
    ] {
        let (project, proof) = failure(design, "arbiter", "noc_arbiter", right, wrong);
        check_refuted(&project, &proof, "");
    }
}

#[test]
fn a_beat_that_nobody_sent_is_refuted() {
    let design = "{topology: {kind: crossbar, size: 1}, data_width: 2}";
    let right = "assign sink0_ready = m_axis_tready;";
    let wrong = "reg ghost; always @(posedge clk) ghost <= rst | ghost & ~m_axis_tready;\n\
                 assign sink0_ready = m_axis_tready & ~ghost;";
    let edits = [
        (right, wrong),
        ("tvalid = sink0_valid", "tvalid = sink0_valid | ghost"),
        ("tlast = sink0_last", "tlast = sink0_last | ghost"),
        ("tdata = sink0_data", "tdata = ghost ? 2'd0 : sink0_data"),
    ];
    let (project, proof) = failure_after(design, "network", "noc", &edits);
    check_refuted(&project, &proof, "no source sent");
}

#[test]
fn an_input_that_starves_is_refuted_by_the_proof_of_delivery_alone() {
    let design = "{topology: {kind: crossbar, size: 2}, data_width: 2}";
    let (project, proof) = failure(design, "delivery", "_pair_arbiter", " & ~other_waits", "");
    check_refuted(&project, &proof, "arrives in the end");
}

#[test]
#[ignore = "takes a minute"]
fn an_adaptive_channel_that_never_reopens_is_refuted_by_the_proof_of_delivery() {
    let (project, proof) = failure(ADAPTIVE, "delivery", "_atomic_gate", " & ~drained_i", "");
    check_refuted(&project, &proof, "arrives in the end");
}

#[test]
fn a_register_on_another_clock_or_edge_is_refuted() {
    let design = "{topology: {kind: crossbar, size: 2}, data_width: 2}";
    let unread = "reg unread; always @(negedge clk) unread <= rst;\nendmodule";
    let latch =
        "reg open; always @* if (clk_i) open = done_i;\n  always @(posedge clk_i) if (open)";
    for (only, ending, right, wrong, register) in [
        ("network", "noc", ".clk_i(clk)", ".clk_i(rst)", "network.switch_main."),
        ("network", "noc", "endmodule", unread, "network.unread"),
        ("pair_arbiter", "_pair_arbiter", "posedge", "negedge", "block.candidates_q"),
        ("pair_arbiter", "_pair_arbiter", "always @(posedge clk_i)", latch, "block.open"),
    ] {
        let (_, proof) = failure(design, only, ending, right, wrong);
        assert_eq!(proof["result"], "refuted", "{proof}");
        assert!(proof["failed"].as_str().unwrap().contains("rising edge"), "{proof}");
        assert!(proof["register"].as_str().unwrap().starts_with(register), "{proof}");
    }
}

#[test]
fn a_network_that_never_delivers_is_an_empty_proof() {
    let design = "{topology: {kind: crossbar, size: 1}, data_width: 2}";
    let (_, proof) = failure(design, "network", "noc", "tvalid = sink0_valid", "tvalid = 1'b0");
    assert_eq!(proof["result"], "empty", "{proof}");
}
