//! The leaf blocks. Each is declared here once: its template, the blocks inside it, and the file
//! in `sim/formal` with its properties. Its ports are read from the template.

use askama::Template;

use super::style::Style;
use crate::design::checked::{Arbiter, Settings, Switching};
use crate::network::route::width_of;

pub struct Block {
    /// What follows the design's name in the module's.
    pub name: &'static str,
    /// Other values of `prove --only` that select it.
    pub aliases: &'static [&'static str],
    pub text: fn(&Context) -> String,
    pub inside: &'static [&'static Block],
    pub properties: Option<&'static str>,
    /// Parameters that the properties have, and this block lacks.
    pub implied: &'static [(&'static str, usize)],
    /// Parameters that are cut down to these values for its proof, which would take too long.
    pub proved_up_to: &'static [(&'static str, u64)],
}

/// What a block's text depends on. It is the same for all the planes of a design.
pub struct Context {
    pub style: Style,
    pub switching: Switching,
    pub arbiter: Arbiter,
    /// The most flits in a queue.
    pub depth: usize,
    /// The most beats in a packet, or 0 for no limit.
    pub longest: usize,
    /// The most beats on a Gemini's packet plane, or 0.
    pub short: usize,
}

impl Context {
    pub fn new(design: &Settings, short: Option<usize>) -> Self {
        let options = &design.options;
        Self {
            style: Style::new(design),
            switching: options.switching,
            arbiter: options.arbiter,
            depth: options.queuing.capacity(design.buffer_depth),
            longest: options.max_packet_length.unwrap_or(0),
            short: short.unwrap_or(0),
        }
    }
}

/// Renders a template, which may read the `style` and these numbers.
macro_rules! render {
    ($style:expr, $path:literal $(, $number:ident = $value:expr)*) => {{
        #[derive(Template)]
        #[template(path = $path)]
        struct Text<'a> {
            #[allow(dead_code, reason = "a block without registers may not read all of it")]
            style: &'a Style,
            $($number: usize,)*
        }
        Text { style: &$style, $($number: $value,)* }.to_string()
    }};
}

macro_rules! blocks {
    (@text $path:literal) => { |context| render!(context.style, $path) };
    (@text $function:ident) => { $function };
    (@proof) => { None };
    (@proof $file:literal) => { Some(include_str!(concat!("../../sim/formal/", $file))) };
    ($(
        $block:ident $name:literal $(or $alias:literal)*: $text:tt $(, inside [$($inner:ident),*])?
        $(, proof $file:literal $([$($parameter:ident = $value:literal),*])?)?
        $(, up to [$($size:ident = $most:literal),*])?;
    )*) => {
        pub static ALL: &[&Block] = &[$(&$block),*];
        $(pub static $block: Block = Block {
            name: $name,
            aliases: &[$($alias),*],
            text: blocks!(@text $text),
            inside: &[$($(&$inner),*)?],
            properties: blocks!(@proof $($file)?),
            implied: &[$($($((stringify!($parameter), $value)),*)?)?],
            proved_up_to: &[$($((stringify!($size), $most)),*)?],
        };)*
    };
}

blocks! {
    // A router's inputs.
    QUEUE "queue": input_queue, proof "queue.v";
    OPEN_QUEUE "open_queue": open_queue, proof "queue.v";
    SHALLOW_QUEUE "shallow_queue": shallow_queue, proof "queue.v" [QUEUE_DEPTH = 1];
    OCCUPANCY "occupancy" or "ledger": occupancy, proof "occupancy.v";
    PACKET_QUEUE "packet_queue": "router/packet_queue.v", inside [OCCUPANCY, QUEUE], proof "queue.v";
    VIRTUAL_OUTPUT_QUEUE "virtual_output_queue": virtual_output_queue, inside [ARBITER, OCCUPANCY], proof "virtual_output_queue.v";
    VIRTUAL_OUTPUT_SHIFTER "virtual_output_shifter" or "virtual_output_queue" or "ledger": virtual_output_shifter, inside [ARBITER, MUX], proof "virtual_output_queue.v";
    SHARED_BUFFER "shared_buffer" or "pool" or "queue": "router/shared_buffer.v", inside [FIFO, MUX, ONEHOT_MUX], proof "shared_buffer.v", up to [N = 3, WAYS = 3, DEPTH = 1, ROUTES = 1];
    REPLICATOR "replicator": replicator, proof "replicator.v";

    // A router's outputs.
    ARBITER "arbiter": "router/arbiter.v", proof "arbiter.v" [BITS = 1];
    PAIR_ARBITER "pair_arbiter": "router/pair_arbiter.v", proof "arbiter.v" [N = 2, BITS = 1];
    PRIORITY_ARBITER "priority_arbiter": "router/priority_arbiter.v", inside [ARBITER], proof "arbiter.v" [BITS = 1];
    WEIGHTED_ARBITER "weighted_arbiter": "router/weighted_arbiter.v", inside [ARBITER], proof "arbiter.v";
    MUX "mux": "router/mux.v", proof "mux.v";
    SWAPPED_MUX "swapped_mux" or "mux": "router/swapped_mux.v", proof "mux.v";
    SWITCH_OUTPUT "switch_output": "router/switch_output.v", inside [ARBITER, MUX], proof "switch_output.v";
    BUSES "buses": buses, proof "buses.v";
    BUS_LOCKS "bus_locks": "router/bus_locks.v", proof "bus_locks.v";
    CHANNEL_MUX "channel_mux": "router/channel_mux.v", proof "channel_mux.v";
    CHANNEL_ARBITER "channel_arbiter" or "channel_mux": "router/channel_arbiter.v", proof "channel_mux.v";

    // Programmable routing.
    ROUTE_TABLE "route_table": "tables/route_table.v", proof "route_table.v", up to [READS = 2];
    DRAIN_MONITOR "drain_monitor": "tables/drain_monitor.v", proof "drain_monitor.v", up to [PORTS = 2, BITS = 6];

    // Links, and where packets enter.
    STAGE "stage": "router/stage.v", proof "buffer.v" [DEPTH = 2];
    LINK_STAGES "link_stages": "router/link_stages.v", inside [STAGE, CHANNEL_MUX], proof "link_stages.v";
    LINK_REGISTERS "link_registers": "router/link_registers.v", proof "link_registers.v";
    CREDIT_LINK "credit_link": "router/credit_link.v", inside [OCCUPANCY, LINK_REGISTERS], proof "credit_link.v";
    SERIALIZER "serializer": "router/serializer.v";
    DESERIALIZER "deserializer": "router/deserializer.v";
    SERIAL_LINK "serial_link": "router/serial_link.v", inside [SERIALIZER, LINK_REGISTERS, DESERIALIZER], proof "serial_link.v", up to [FLIT = 7, PHITS = 4];
    LINK_BUFFER "link_buffer": "router/link_buffer.v", inside [FIFO, CHANNEL_MUX], proof "link_buffer.v", up to [DEPTH = 8];
    LIMITER "limiter": limiter, proof "limiter.v";
    INGRESS "ingress" or "stream_filter": "router/ingress.v", proof "ingress.v";
    REGISTER "register": "router/register.v", proof "register.v";

    // Networks without queues.
    DROP_ARBITER "drop_arbiter": "bufferless/drop_arbiter.v", proof "drop_arbiter.v";
    DISCARDER "discarder": "bufferless/discarder.v", proof "discarder.v";
    DEFLECT_INPUT "deflect_input": "bufferless/deflect_input.v", proof "deflect_input.v";
    DEFLECT_LINK "deflect_link": "bufferless/deflect_link.v", proof "deflect_link.v";
    DEFLECTOR "deflector": "bufferless/deflector.v", proof "deflector.v";
    THROTTLE "throttle": "bufferless/throttle.v", proof "throttle.v", up to [BITS = 5];

    // Routers whose packets pick among lanes.
    OUTPUT_SELECTOR "output_selector" or "chooser": "adaptive/output_selector.v", proof "output_selector.v";
    VC_ALLOCATOR "vc_allocator" or "prompt_arbiter": vc_allocator, proof "vc_allocator.v" [BITS = 1], up to [N = 5];
    ONEHOT_MUX "onehot_mux" or "select": "adaptive/onehot_mux.v", proof "onehot_mux.v";
    LINK_SCHEDULER "link_scheduler": "adaptive/link_scheduler.v", inside [ONEHOT_MUX], proof "link_scheduler.v", up to [N = 3];
    ATOMIC_GATE "atomic_gate" or "one_packet": "adaptive/atomic_gate.v", proof "atomic_gate.v";
    ATOMIC_QUEUE "atomic_queue": "adaptive/atomic_queue.v", inside [ATOMIC_GATE, QUEUE], proof "atomic_queue.v";
    ADAPTIVE_LINK_STAGES "adaptive_link_stages": "adaptive/adaptive_link_stages.v", inside [ATOMIC_GATE, LINK_STAGES], proof "link_stages.v";
    ADAPTIVE_CREDIT_LINK "adaptive_credit_link": adaptive_credit_link, inside [ATOMIC_GATE, CREDIT_LINK], proof "credit_link.v";
    PRNG "prng" or "dice": "adaptive/prng.v", proof "prng.v";

    // Circuits, and central control.
    CIRCUIT_INGRESS "circuit_ingress" or "ingress": "circuit/ingress.v", proof "ingress.v";
    SPLITTER_QUEUE "splitter_queue": splitter_queue, proof "queue.v";
    SPLITTER "splitter": splitter, inside [SPLITTER_QUEUE];
    MERGER "merger": "circuit/merger.v";
    ENTRY "entry": "central/entry.v";
    EXIT "exit": "central/exit.v";
    REGISTERS "registers": "central/registers.v", inside [STAGE];

    // Named endpoints.
    FIFO "fifo": "adapter/fifo.v", proof "buffer.v", up to [DEPTH = 17];
    REGISTER_SLICE "register_slice" or "hold": "adapter/register_slice.v", proof "buffer.v" [DEPTH = 1];
    GRAY_POINTER "gray_pointer": "adapter/gray_pointer.v", proof "gray_pointer.v";
    CDC_FIFO "cdc_fifo" or "crossing": "adapter/cdc_fifo.v", inside [GRAY_POINTER];
    STREAM_SPLIT "stream_split": "adapter/stream_split.v", proof "stream_split.v";
    STREAM_GATHER "stream_gather": "adapter/stream_gather.v", proof "stream_gather.v";
    STREAM_GEARBOX "stream_gearbox": "adapter/stream_gearbox.v", proof "stream_gearbox.v", up to [WIDTH = 1];
    BURST_SPAN "burst_span": "adapter/burst_span.v";
    BURST_WALKER "burst_walker": "adapter/burst_walker.v";
    READ_CONVERTER "read_converter": "adapter/read_converter.v", inside [BURST_WALKER], proof "converter.v";
    WRITE_CONVERTER "write_converter": "adapter/write_converter.v", inside [BURST_WALKER], proof "converter.v";
    DECODE_ERROR "decode_error": "adapter/decode_error.v", proof "decode_error.v";
    ID_TRACKER "id_tracker" or "order": "adapter/id_tracker.v", proof "id_tracker.v", up to [COUNT = 3, TAG = 1, SLOTS = 2, SLOT = 1];
    ID_QUEUE "id_queue" or "tracker": "adapter/id_queue.v", inside [FIFO], proof "id_queue.v", up to [DEPTH = 4];
    ID_TABLE "id_table": "adapter/id_table.v", proof "id_table.v", up to [DEPTH = 3, KEY = 1];
    ID_MERGE "id_merge": "adapter/id_merge.v", proof "id_merge.v", up to [COUNT = 3];
    EXCLUSIVE_GUARD "exclusive_guard": "adapter/exclusive_guard.v", proof "exclusive_guard.v", up to [INDEX = 2, OWNER = 2];
    IN_FLIGHT_LIMITER "in_flight_limiter": "adapter/in_flight_limiter.v", proof "in_flight_limiter.v", up to [LIMIT = 16];
    WRITE_BUFFER "write_buffer": "adapter/write_buffer.v", inside [FIFO], proof "write_buffer.v", up to [BEATS = 2];
    RESPONSE_BUFFER "response_buffer": "adapter/response_buffer.v", inside [FIFO], proof "response_buffer.v", up to [BITS = 2];
    REORDER_BUFFER "reorder_buffer": "adapter/reorder_buffer.v", inside [FIFO], proof "reorder_buffer.v", up to [BITS = 1, LEN = 1, LISTS = 2, LIST = 1, REQUESTS = 2];
    SKID_BUFFER "skid_buffer": "adapter/skid_buffer.v", proof "skid_buffer.v";
    BURST_SLICE "burst_slice": "adapter/burst_slice.v", inside [REGISTER_SLICE], proof "burst_slice.v";
    WRITE_JOIN "write_join": "adapter/write_join.v", inside [REGISTER_SLICE], proof "write_join.v";
    WRITE_FORK "write_fork": "adapter/write_fork.v", proof "write_fork.v";
    BURST_FORK "burst_fork": "adapter/burst_fork.v", proof "burst_fork.v";
    SHARED_BUS "shared_bus": "adapter/shared_bus.v", inside [FIFO, WISHBONE_CYCLE], proof "wishbone_cycle.v" [OVERLAPS = 0];
    READ_LANES "read_lanes": "adapter/read_lanes.v";
    APB_PHASES "apb_phases": "adapter/apb_phases.v", proof "apb_phases.v";
    WISHBONE_LANES "wishbone_lanes": "adapter/wishbone_lanes.v", proof "wishbone_lanes.v";
    TILELINK_PORT "tilelink_port": "protocol/tilelink_port.v", inside [FIFO], proof "tilelink_port.v", up to [SIZE = 1, SOURCE = 1, DEPTH = 2];
    TILELINK_SOURCES "tilelink_sources": "protocol/tilelink_sources.v", proof "tilelink_sources.v", up to [SLOTS = 4, SLOT = 2];
    WISHBONE_PORT "wishbone_port": "adapter/wishbone_port.v", proof "wishbone_port.v";

    // AHB-Lite, Avalon-MM and Wishbone's bursts.
    AHB_PORT "ahb_port": "protocol/ahb_port.v", proof "ahb_port.v";
    AHB_PHASES "ahb_phases": "protocol/ahb_phases.v", proof "ahb_phases.v";
    AVALON_PORT "avalon_port": "protocol/avalon_port.v", proof "avalon_port.v";
    AVALON_COMMANDS "avalon_commands": "protocol/avalon_commands.v", proof "avalon_commands.v";
    LANE_SPLITTER "lane_splitter": "protocol/lane_splitter.v", proof "lane_splitter.v", up to [SIZE = 4];
    WISHBONE_BURST_PORT "wishbone_burst_port": "protocol/wishbone_burst_port.v", inside [FIFO], proof "wishbone_burst_port.v", up to [LIMIT = 4];
    WISHBONE_BURST_CYCLE "wishbone_burst_cycle": "protocol/wishbone_burst_cycle.v", proof "wishbone_burst_cycle.v";

    // Timeouts, detaching and status.
    FLAG "flag": "recovery/flag.v", proof "flag.v";
    SYNCHRONIZER "synchronizer": "recovery/synchronizer.v", proof "flag.v";
    CDC_FLAG "cdc_flag": "recovery/cdc_flag.v", inside [FLAG, SYNCHRONIZER];
    TALLY "tally": "recovery/tally.v", proof "tally.v", up to [BITS = 4];
    TIMER "timer": "recovery/timer.v", proof "timer.v", up to [CYCLES = 20];
    WATCHDOG "watchdog": "recovery/watchdog.v", inside [TIMER], proof "watchdog.v", up to [CYCLES = 2];
    BURST_GATE "burst_gate": "recovery/burst_gate.v", proof "burst_gate.v", up to [HEADER = 2];
    PENDING_TABLE "pending_table": "recovery/pending_table.v", proof "pending_table.v", up to [DEPTH = 3, KEY = 1];
    SUBORDINATE_GUARD "subordinate_guard": "recovery/subordinate_guard.v", inside [BURST_GATE, PENDING_TABLE, TALLY], proof "subordinate_guard.v", up to [DEPTH = 2, KEY = 1];
    DETACHER "detacher": "recovery/detacher.v", proof "detacher.v";
    ADDRESS_LOG "address_log": "recovery/address_log.v", inside [FIFO, ID_TABLE], proof "address_log.v", up to [DEPTH = 2, KEY = 1, ADDRESS = 2];
    EVENT_COUNTER "event_counter": "recovery/event_counter.v", proof "event_counter.v", up to [BITS = 4];
    FIRST_ERROR "first_error": "recovery/first_error.v", proof "first_error.v", up to [N = 4];

    // Priorities, and limits on bandwidth.
    LEVEL_FILTER "level_filter": "qos/level_filter.v", proof "level_filter.v", up to [N = 3, PATIENCE = 1];
    PACKET_GATE "packet_gate": "qos/packet_gate.v", proof "packet_gate.v";
    TOKEN_BUCKET "token_bucket": "qos/token_bucket.v", proof "token_bucket.v", up to [RATE = 3, FRACTION = 2, SAVED = 1, DEBT = 3, COST = 2];
    REQUESTER "requester": "qos/requester.v", inside [PACKET_GATE], proof "requester.v";
    SCHEDULER "scheduler": "qos/scheduler.v", proof "scheduler.v", up to [N = 2, WINDOW = 4, BITS = 10, PATIENCE = 1];
    DELAY_LINE "delay_line": "qos/delay_line.v", proof "delay_line.v";

    // Guaranteed flows.
    SLOT_LAUNCHER "slot_launcher": "qos/slot_launcher.v", proof "slot_launcher.v", up to [RATE = 3, FRACTION = 2, BURST = 3, CREDITS = 3];
    SLOT_REGISTER "slot_register": "qos/slot_register.v", proof "slot_register.v", up to [FLOWS = 3, NOTICE = 3];
    PIECE_QUEUE "piece_queue": "qos/piece_queue.v", inside [FIFO], proof "piece_queue.v", up to [DEPTH = 3, PIECE = 2];
    PIECE_MERGE "piece_merge": "qos/piece_merge.v", inside [FIFO], proof "piece_merge.v", up to [FLOWS = 2, PIECES = 3];

    // A switch with one request path.
    WISHBONE_ENTRY "wishbone_entry": "bus/wishbone_entry.v", proof "wishbone_port.v";
    WISHBONE_CYCLE "wishbone_cycle": "bus/wishbone_cycle.v", proof "wishbone_cycle.v" [DEPTH = 0, REQUEST = 1, DATA = 1];
    REQUEST_DEMUX "request_demux": "bus/request_demux.v", inside [MUX], proof "request_demux.v";
    REQUEST_MUX "request_mux": "bus/request_mux.v", inside [ONEHOT_MUX], proof "request_mux.v";

    // A shared AXI bus.
    BUS_ALLOCATOR "bus_allocator": "bus/bus_allocator.v", proof "bus_allocator.v";
    BUS_COMMAND "bus_command": "bus/bus_command.v", proof "bus_command.v";
    BUS_BEATS "bus_beats": "bus/bus_beats.v", inside [ARBITER, MUX], proof "bus_beats.v";
    BUS_READ_PORT "bus_read_port": "bus/bus_read_port.v", proof "bus_read_port.v";
    BUS_WRITE_PORT "bus_write_port": "bus/bus_write_port.v", proof "bus_write_port.v";

    // What watches the ports in simulation.
    STREAM_ASSERTIONS "stream_assertions": "assertions/stream.v";
    SINK_ASSERTIONS "sink_assertions": "assertions/sink.v";
    HANDSHAKE_ASSERTIONS "handshake_assertions": "assertions/handshake.v";
    BURST_ASSERTIONS "burst_assertions": "assertions/burst.v";
    WRITE_DATA_ASSERTIONS "write_data_assertions": "assertions/write_data.v";
    RESPONSE_ASSERTIONS "response_assertions": "assertions/response.v";
}

fn queue(style: &Style, depth: usize) -> String {
    match depth {
        1 => render!(style, "router/queue_single.v", is_open = 0),
        2 => render!(style, "router/queue_double.v", is_open = 0),
        _ => render!(style, "router/queue_deep.v", is_open = 0, depth = depth),
    }
}

fn input_queue(Context { style, depth, .. }: &Context) -> String {
    queue(style, *depth)
}

fn open_queue(Context { style, .. }: &Context) -> String {
    render!(style, "router/queue_double.v", is_open = 1)
}

fn shallow_queue(Context { style, .. }: &Context) -> String {
    queue(&Style { prefix: format!("{}_shallow", style.prefix), ..*style }, 1)
}

fn splitter_queue(Context { style, short, .. }: &Context) -> String {
    queue(&Style { prefix: format!("{}_splitter", style.prefix), ..*style }, short + 1)
}

fn splitter(&Context { ref style, short, .. }: &Context) -> String {
    render!(style, "circuit/splitter.v", short = short, bits = width_of(short as u32 + 1))
}

fn occupancy(&Context { ref style, switching, depth, longest, .. }: &Context) -> String {
    let bits = width_of(depth as u32);
    match switching {
        Switching::CutThrough => {
            render!(
                style,
                "router/occupancy_cut_through.v",
                depth = depth,
                bits = bits,
                longest = longest
            )
        }
        Switching::StoreAndForward => {
            render!(style, "router/occupancy_store_and_forward.v", depth = depth, bits = bits)
        }
        _ => render!(style, "router/occupancy_wormhole.v", depth = depth, bits = bits),
    }
}

fn virtual_output_queue(Context { style, depth, .. }: &Context) -> String {
    render!(style, "router/virtual_output_queue.v", depth = *depth)
}

fn virtual_output_shifter(Context { style, depth, .. }: &Context) -> String {
    render!(style, "router/virtual_output_shifter.v", depth = *depth)
}

fn replicator(Context { style, longest, .. }: &Context) -> String {
    render!(style, "router/replicator.v", longest = *longest)
}

fn limiter(&Context { ref style, longest, .. }: &Context) -> String {
    render!(style, "router/limiter.v", longest = longest, bits = width_of(longest as u32 - 1))
}

fn buses(Context { style, arbiter, .. }: &Context) -> String {
    #[derive(Template)]
    #[template(path = "router/buses.v")]
    struct Text<'a> {
        style: &'a Style,
        is_fixed: bool,
    }
    Text { style, is_fixed: *arbiter == Arbiter::FixedPriority }.to_string()
}

fn vc_allocator(Context { style, arbiter, .. }: &Context) -> String {
    match arbiter {
        Arbiter::RoundRobin => render!(style, "adaptive/vc_allocator_round_robin.v"),
        Arbiter::FixedPriority => render!(style, "adaptive/vc_allocator_priority.v"),
        Arbiter::Weighted => render!(style, "adaptive/vc_allocator_weighted.v"),
    }
}

fn adaptive_credit_link(Context { style, depth, .. }: &Context) -> String {
    render!(style, "adaptive/adaptive_credit_link.v", bits = width_of(*depth as u32))
}
