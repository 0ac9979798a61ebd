//! The leaf blocks. Each is declared here once: its template, the blocks inside it, and the file
//! in `sim/formal` with its properties. Its ports are read from the template.

use askama::Template;

use super::style::Style;
use crate::design::checked::{Arbiter, Settings, Switching};
use crate::route::width_of;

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
        $(, proof $file:literal $([$($parameter:ident = $value:literal),*])?)?;
    )*) => {$(
        pub static $block: Block = Block {
            name: $name,
            aliases: &[$($alias),*],
            text: blocks!(@text $text),
            inside: &[$($(&$inner),*)?],
            properties: blocks!(@proof $($file)?),
            implied: &[$($($((stringify!($parameter), $value)),*)?)?],
        };
    )*};
}

blocks! {
    // A router's inputs.
    QUEUE "queue": input_queue, proof "queue.v";
    LEDGER "ledger": ledger, proof "ledger.v";
    PACKET_QUEUE "packet_queue": "blocks/packet_queue.v", inside [LEDGER, QUEUE], proof "queue.v";
    VIRTUAL_OUTPUT_QUEUE "virtual_output_queue": virtual_output_queue, inside [ARBITER, LEDGER], proof "virtual_output_queue.v";
    POOL "pool": "blocks/pool.v", proof "pool.v";
    REPLICATOR "replicator": replicator, proof "replicator.v";

    // A router's outputs.
    ARBITER "arbiter": "blocks/arbiter.v", proof "arbiter.v" [BITS = 1];
    PAIR_ARBITER "pair_arbiter": "blocks/pair_arbiter.v", proof "arbiter.v" [N = 2, BITS = 1];
    PRIORITY_ARBITER "priority_arbiter": "blocks/priority_arbiter.v", inside [ARBITER], proof "arbiter.v" [BITS = 1];
    WEIGHTED_ARBITER "weighted_arbiter": "blocks/weighted_arbiter.v", inside [ARBITER], proof "arbiter.v";
    MUX "mux": "blocks/mux.v", proof "mux.v";
    BUSES "buses": buses, proof "buses.v";
    CHANNEL_MUX "channel_mux": "blocks/channel_mux.v", proof "channel_mux.v";

    // Links, and where packets enter.
    STAGE "stage": "blocks/stage.v", proof "buffer.v" [DEPTH = 2];
    LINK_STAGES "link_stages": "blocks/link_stages.v", inside [STAGE, CHANNEL_MUX], proof "link_stages.v";
    CREDIT_LINK "credit_link": "blocks/credit_link.v", inside [LEDGER], proof "credit_link.v";
    LIMITER "limiter": limiter, proof "limiter.v";
    INGRESS "ingress" or "stream_filter": "blocks/ingress.v", proof "ingress.v";
    REGISTER "register": "blocks/register.v", proof "register.v";

    // Routers whose packets pick among lanes.
    CHOOSER "chooser": "choice/chooser.v", proof "chooser.v";
    PROMPT_ARBITER "prompt_arbiter": prompt_arbiter, proof "prompt_arbiter.v" [BITS = 1];
    SELECT "select": "choice/select.v", proof "select.v";
    LINK_SCHEDULER "link_scheduler": "choice/link_scheduler.v", proof "channel_mux.v" [WIDTH = 1];
    ONE_PACKET "one_packet": "choice/one_packet.v", proof "one_packet.v";
    ADAPTIVE_LINK_STAGES "adaptive_link_stages": "choice/adaptive_link_stages.v", inside [ONE_PACKET, LINK_STAGES], proof "link_stages.v";
    ADAPTIVE_CREDIT_LINK "adaptive_credit_link": adaptive_credit_link, inside [ONE_PACKET, CREDIT_LINK], proof "credit_link.v";
    DICE "dice": "choice/dice.v", proof "dice.v";

    // Circuits, and central control.
    CIRCUIT_INGRESS "circuit_ingress" or "ingress": "circuit/ingress.v", proof "ingress.v";
    SPLITTER_QUEUE "splitter_queue": splitter_queue, proof "queue.v";
    SPLITTER "splitter": splitter, inside [SPLITTER_QUEUE];
    MERGER "merger": "circuit/merger.v";
    ENTRY "entry": "central/entry.v";
    EXIT "exit": "central/exit.v";
    REGISTERS "registers": "central/registers.v", inside [STAGE];

    // Named endpoints.
    FIFO "fifo": "system/fifo.v", proof "buffer.v";
    HOLD "hold": "system/hold.v", proof "buffer.v" [DEPTH = 1];
    GRAY_POINTER "gray_pointer": "system/gray_pointer.v", proof "gray_pointer.v";
    CROSSING "crossing": "system/crossing.v", inside [GRAY_POINTER];
    STREAM_SPLIT "stream_split": "system/stream_split.v", proof "stream_split.v";
    STREAM_GATHER "stream_gather": "system/stream_gather.v", proof "stream_gather.v";
    BURST_SPAN "burst_span": "system/burst_span.v";
    BURST_WALKER "burst_walker": "system/burst_walker.v";
    READ_CONVERTER "read_converter": "system/read_converter.v", inside [BURST_WALKER, FIFO];
    WRITE_CONVERTER "write_converter": "system/write_converter.v", inside [BURST_WALKER, FIFO];
    DECODE_ERROR "decode_error": "system/decode_error.v", proof "decode_error.v";
    ORDER "order": "system/order.v", proof "order.v";
    TRACKER "tracker": "system/tracker.v", inside [FIFO], proof "tracker.v";
    WRITE_JOIN "write_join": "system/write_join.v", inside [HOLD], proof "write_join.v";
    WRITE_FORK "write_fork": "system/write_fork.v", proof "write_fork.v";
    BURST_FORK "burst_fork": "system/burst_fork.v", proof "burst_fork.v";
    SHARED_BUS "shared_bus": "system/shared_bus.v", inside [FIFO];
    READ_LANES "read_lanes": "system/read_lanes.v";
    APB_PHASES "apb_phases": "system/apb_phases.v", proof "apb_phases.v";
    WISHBONE_PORT "wishbone_port": "system/wishbone_port.v";
}

fn queue(style: &Style, depth: usize) -> String {
    match depth {
        1 => render!(style, "blocks/queue_single.v"),
        2 => render!(style, "blocks/queue_double.v"),
        _ => render!(style, "blocks/queue_deep.v", depth = depth),
    }
}

fn input_queue(Context { style, depth, .. }: &Context) -> String {
    queue(style, *depth)
}

fn splitter_queue(Context { style, short, .. }: &Context) -> String {
    queue(&Style { prefix: format!("{}_splitter", style.prefix), ..*style }, short + 1)
}

fn splitter(&Context { ref style, short, .. }: &Context) -> String {
    render!(style, "circuit/splitter.v", short = short, bits = width_of(short as u32 + 1))
}

fn ledger(&Context { ref style, switching, depth, longest, .. }: &Context) -> String {
    let bits = width_of(depth as u32);
    match switching {
        Switching::CutThrough => {
            render!(
                style,
                "blocks/ledger_cut_through.v",
                depth = depth,
                bits = bits,
                longest = longest
            )
        }
        Switching::StoreAndForward => {
            render!(style, "blocks/ledger_store_and_forward.v", depth = depth, bits = bits)
        }
        _ => render!(style, "blocks/ledger_wormhole.v", depth = depth, bits = bits),
    }
}

fn virtual_output_queue(Context { style, depth, .. }: &Context) -> String {
    render!(style, "blocks/virtual_output_queue.v", depth = *depth)
}

fn replicator(Context { style, longest, .. }: &Context) -> String {
    render!(style, "blocks/replicator.v", longest = *longest)
}

fn limiter(&Context { ref style, longest, .. }: &Context) -> String {
    render!(style, "blocks/limiter.v", longest = longest, bits = width_of(longest as u32 - 1))
}

fn buses(Context { style, arbiter, .. }: &Context) -> String {
    #[derive(Template)]
    #[template(path = "blocks/buses.v")]
    struct Text<'a> {
        style: &'a Style,
        is_fixed: bool,
    }
    Text { style, is_fixed: *arbiter == Arbiter::FixedPriority }.to_string()
}

fn prompt_arbiter(Context { style, arbiter, .. }: &Context) -> String {
    match arbiter {
        Arbiter::RoundRobin => render!(style, "choice/prompt_round_robin.v"),
        Arbiter::FixedPriority => render!(style, "choice/prompt_priority.v"),
        Arbiter::Weighted => render!(style, "choice/prompt_weighted.v"),
    }
}

fn adaptive_credit_link(Context { style, depth, .. }: &Context) -> String {
    render!(style, "choice/adaptive_credit_link.v", bits = width_of(*depth as u32))
}
