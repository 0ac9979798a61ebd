//! The parameterised modules that routers and links are built from.

use std::fmt::Display;

use askama::Template;

use super::endpoints::refuses_some;
use super::{Module, Style};
use crate::design::checked::{self, Queuing, Switching};
use crate::plan::{Join, Plan};
use crate::route::width_of;

macro_rules! blocks {
    ($($block:ident { $($size:ident),* }: $path:literal),* $(,)?) => {$(
        #[derive(Template)]
        #[template(path = $path)]
        pub struct $block<'a> {
            pub style: &'a Style,
            $($size: usize,)*
        }
    )*};
}

blocks!(
    SingleQueue {}: "blocks/queue_single.v",
    DoubleQueue {}: "blocks/queue_double.v",
    DeepQueue { depth }: "blocks/queue_deep.v",
    WormholeLedger { depth, bits }: "blocks/ledger_wormhole.v",
    CutThroughLedger { depth, bits, longest }: "blocks/ledger_cut_through.v",
    StoreAndForwardLedger { depth, bits }: "blocks/ledger_store_and_forward.v",
    PacketQueue {}: "blocks/packet_queue.v",
    VirtualOutputQueue { depth }: "blocks/virtual_output_queue.v",
    Pool {}: "blocks/pool.v",
    Replicator { longest }: "blocks/replicator.v",
    PairArbiter {}: "blocks/pair_arbiter.v",
    Arbiter {}: "blocks/arbiter.v",
    PriorityArbiter {}: "blocks/priority_arbiter.v",
    WeightedArbiter {}: "blocks/weighted_arbiter.v",
    Mux {}: "blocks/mux.v",
    ChannelMux {}: "blocks/channel_mux.v",
    Stage {}: "blocks/stage.v",
    LinkStages {}: "blocks/link_stages.v",
    CreditLink {}: "blocks/credit_link.v",
    Limiter { longest, bits }: "blocks/limiter.v",
    Ingress {}: "blocks/ingress.v",
    Chooser {}: "choice/chooser.v",
    PromptRoundRobin {}: "choice/prompt_round_robin.v",
    PromptPriority {}: "choice/prompt_priority.v",
    PromptWeighted {}: "choice/prompt_weighted.v",
    Select {}: "choice/select.v",
    LinkScheduler {}: "choice/link_scheduler.v",
    OnePacket {}: "choice/one_packet.v",
    AdaptiveLinkStages {}: "choice/adaptive_link_stages.v",
    AdaptiveCreditLink { bits }: "choice/adaptive_credit_link.v",
    Dice {}: "choice/dice.v",
);

#[derive(Template)]
#[template(path = "blocks/buses.v")]
struct Buses<'a> {
    style: &'a Style,
    is_fixed: bool,
}

/// Whether the plan uses a block, its name, and its text.
type Block<'a> = (bool, &'static str, Box<dyn Display + 'a>);

/// Only the blocks that the plan uses, since lint takes a spare module for a second top.
pub fn emit(plan: &Plan, style: &Style) -> Vec<Module> {
    let blocks = [for_inputs, for_outputs, for_links, for_choosing].map(|group| group(plan, style));
    let used = blocks.into_iter().flatten().filter(|&(is_used, ..)| is_used);
    used.map(|(_, name, text)| style.module(name, &text)).collect()
}

pub fn queue(style: &Style, depth: usize) -> Box<dyn Display + '_> {
    match depth {
        1 => Box::new(SingleQueue { style }),
        2 => Box::new(DoubleQueue { style }),
        _ => Box::new(DeepQueue { style, depth }),
    }
}

pub fn arbiter(style: &Style) -> Module {
    style.module("arbiter", &Arbiter { style })
}

pub fn mux(style: &Style) -> Module {
    style.module("mux", &Mux { style })
}

pub fn limiter(style: &Style, longest: usize) -> Module {
    style.module("limiter", &Limiter { style, longest, bits: width_of(longest as u32 - 1) })
}

fn for_inputs<'a>(plan: &Plan, style: &'a Style) -> Vec<Block<'a>> {
    let options = &plan.network.design.options;
    let depth = options.queuing.capacity(plan.network.design.buffer_depth);
    let (bits, longest) = (width_of(depth as u32), options.max_packet_length.unwrap_or(1));
    let ledger: Box<dyn Display> = match options.switching {
        Switching::Wormhole | Switching::Circuit | Switching::Central => {
            Box::new(WormholeLedger { style, depth, bits })
        }
        Switching::CutThrough => Box::new(CutThroughLedger { style, depth, bits, longest }),
        Switching::StoreAndForward => Box::new(StoreAndForwardLedger { style, depth, bits }),
    };
    let holds_packets = options.switching.holds_packets();
    let is_virtual = options.queuing == Queuing::VirtualOutput;
    let mut lanes = plan.classes.iter().flat_map(|class| &class.input_lanes);
    vec![
        (!is_virtual, "queue", queue(style, depth)),
        (holds_packets || is_virtual || options.uses_credits, "ledger", ledger),
        (holds_packets && !is_virtual, "packet_queue", Box::new(PacketQueue { style })),
        (is_virtual, "virtual_output_queue", Box::new(VirtualOutputQueue { style, depth })),
        (options.queuing == Queuing::Shared, "pool", Box::new(Pool { style })),
        (
            lanes.any(|lane| plan.replicates(lane)),
            "replicator",
            Box::new(Replicator { style, longest }),
        ),
    ]
}

fn for_outputs<'a>(plan: &Plan, style: &'a Style) -> Vec<Block<'a>> {
    let (classes, options) = (&plan.classes, &plan.network.design.options);
    let lanes = || {
        classes
            .iter()
            .filter(|class| !class.chooses())
            .flat_map(|class| class.output_lanes.iter().map(move |lane| (class, plan.join(lane))))
    };
    let has = |wanted: Join| lanes().any(|(_, join)| join == wanted);
    let is_fixed = options.arbiter == checked::Arbiter::FixedPriority;
    let has_mux = lanes().any(|(class, join)| join == Join::Many && class.buses.is_none());
    vec![
        (has(Join::Pair), "pair_arbiter", Box::new(PairArbiter { style })),
        (
            has(Join::Many) || options.queuing == Queuing::VirtualOutput,
            "arbiter",
            Box::new(Arbiter { style }),
        ),
        (has(Join::Many) && is_fixed, "priority_arbiter", Box::new(PriorityArbiter { style })),
        (
            has(Join::Many) && options.arbiter == checked::Arbiter::Weighted,
            "weighted_arbiter",
            Box::new(WeightedArbiter { style }),
        ),
        (has_mux, "mux", Box::new(Mux { style })),
        (
            classes.iter().any(|class| class.buses.is_some()),
            "buses",
            Box::new(Buses { style, is_fixed }),
        ),
    ]
}

fn for_links<'a>(plan: &Plan, style: &'a Style) -> Vec<Block<'a>> {
    let network = plan.network;
    let (usage, options) = (&network.verified.usage, &network.design.options);
    let links = || network.netlist().link_ids().filter(|&link| usage.is_used(link));
    let has_stages = links().any(|link| network.stages(link) > 0 && !network.has_credits(link));
    let plain = plan.classes.iter().filter(|class| !class.chooses());
    let has_channels = plain.flat_map(|class| &class.outputs).any(|port| port.lanes.len() > 1);
    let has_refusals = (0..network.inputs()).any(|source| refuses_some(network, source));
    let (is_limited, longest) =
        (options.max_packet_length.is_some(), options.max_packet_length.unwrap_or(1));
    let bits = width_of(longest as u32 - 1);
    vec![
        (has_channels || has_stages, "channel_mux", Box::new(ChannelMux { style })),
        (has_stages, "stage", Box::new(Stage { style })),
        (has_stages, "link_stages", Box::new(LinkStages { style })),
        (options.uses_credits, "credit_link", Box::new(CreditLink { style })),
        (is_limited, "limiter", Box::new(Limiter { style, longest, bits })),
        (has_refusals || is_limited, "ingress", Box::new(Ingress { style })),
    ]
}

/// The blocks of routers whose packets pick among lanes.
fn for_choosing<'a>(plan: &Plan, style: &'a Style) -> Vec<Block<'a>> {
    let (network, design) = (plan.network, &plan.network.design);
    let classes = || plan.classes.iter().filter(|class| class.chooses());
    let chooses = classes().next().is_some();
    let has_links = classes().flat_map(|class| &class.outputs).any(|port| port.is_internal);
    let lanes = network.verified.usage.all_lanes();
    let adaptive = lanes.filter(|lane| network.netlist().channels.is_adaptive(lane.channel));
    let most_stages = adaptive.map(|lane| network.stages(lane.link)).max();
    let (is_adaptive, has_credits) = (most_stages.is_some(), design.options.uses_credits);
    let (has_stages, bits) = (most_stages > Some(0), width_of(design.buffer_depth as u32));
    let arbiter: Box<dyn Display> = match design.options.arbiter {
        checked::Arbiter::RoundRobin => Box::new(PromptRoundRobin { style }),
        checked::Arbiter::FixedPriority => Box::new(PromptPriority { style }),
        checked::Arbiter::Weighted => Box::new(PromptWeighted { style }),
    };
    vec![
        (chooses, "chooser", Box::new(Chooser { style })),
        (chooses, "prompt_arbiter", arbiter),
        (chooses, "select", Box::new(Select { style })),
        (has_links, "link_scheduler", Box::new(LinkScheduler { style })),
        (classes().any(|class| class.throws_dice()), "dice", Box::new(Dice { style })),
        (is_adaptive, "one_packet", Box::new(OnePacket { style })),
        (
            has_stages && !has_credits,
            "adaptive_link_stages",
            Box::new(AdaptiveLinkStages { style }),
        ),
        (
            is_adaptive && has_credits,
            "adaptive_credit_link",
            Box::new(AdaptiveCreditLink { style, bits }),
        ),
    ]
}
