//! The modules of circuit-switched networks, and those that join the two planes of a Gemini.

use askama::Template;

use super::endpoints::refuses_some;
use super::{Module, Style, blocks, router};
use crate::plan::{Plan, RouterClass};
use crate::route::width_of;

/// What the names of a Gemini's links begin with. Those of its circuit switches do too.
pub const PACKET_PLANE: &str = "packet_";
pub const CIRCUIT_PLANE: &str = "circuit_";

#[derive(Template)]
#[template(path = "circuit/ingress.v")]
struct Ingress<'a> {
    style: &'a Style,
}

#[derive(Template)]
#[template(path = "circuit/splitter.v")]
struct Splitter<'a> {
    style: &'a Style,
    short: usize,
    bits: usize,
    setup_bit: usize,
}

#[derive(Template)]
#[template(path = "circuit/merger.v")]
struct Merger<'a> {
    style: &'a Style,
    setup_bit: usize,
}

/// The blocks and the switches of a network in which every packet travels by circuit.
pub fn network(plan: &Plan, classes: &[RouterClass], style: &Style) -> Vec<Module> {
    let network = plan.network;
    let longest = network.design.options.max_packet_length;
    let refuses =
        longest.is_some() || (0..network.inputs()).any(|source| refuses_some(network, source));
    let mut lanes = plan.classes.iter().flat_map(|class| &class.output_lanes);
    let blocks = [
        Some(blocks::arbiter(style)),
        lanes.any(|lane| lane.sources.len() > 2).then(|| blocks::mux(style)),
        longest.map(|longest| blocks::limiter(style, longest)),
        refuses.then(|| style.module("ingress", &Ingress { style })),
    ];
    blocks.into_iter().flatten().chain(switches(plan, classes, style, "")).collect()
}

/// What a Gemini has besides its packet plane.
pub fn gemini(plan: &Plan, classes: &[RouterClass], style: &Style, short: usize) -> Vec<Module> {
    let (bits, setup_bit) = (width_of(short as u32 + 1), plan.network.design.data_width);
    let inner = Style { prefix: format!("{}_splitter", style.prefix), ..*style };
    let blocks = [
        blocks::arbiter(style),
        style.module("splitter_queue", &blocks::queue(&inner, short + 1)),
        style.module("splitter", &Splitter { style, short, bits, setup_bit }),
        style.module("merger", &Merger { style, setup_bit }),
    ];
    blocks.into_iter().chain(switches(plan, classes, style, CIRCUIT_PLANE)).collect()
}

fn switches(
    plan: &Plan,
    classes: &[RouterClass],
    style: &Style,
    plane: &str,
) -> impl Iterator<Item = Module> {
    classes.iter().map(move |class| {
        router::circuit::emit(plan, class, &format!("{plane}{}", class.name), style)
    })
}
