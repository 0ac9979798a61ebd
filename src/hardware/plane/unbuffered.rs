//! One switch without queues, for a plane of a bus: an arbiter and a mux at each output.

use itertools::Itertools;

use super::ports::{Packed, index_width};
use crate::hardware::blocks::SWITCH_OUTPUT;
use crate::hardware::builder::Builder;
use crate::hardware::graph::Signal;
use crate::network::Network;

/// Every packet must have a permitted destination. A source that has only one is ready whether or
/// not it is valid, so it may be an AXI port; any other must be a register.
pub fn wire(module: &mut Builder, ports: &mut Packed, network: &Network) {
    let flows = &network.verified.flows;
    let mut sources = vec![Vec::new(); network.outputs()];
    let mut has_choice = Vec::new();
    for source in 0..network.inputs() {
        let dests = flows.destinations(source).iter().cloned().flatten();
        dests.clone().for_each(|dest| sources[dest].push(source));
        has_choice.push(dests.count() > 1);
    }
    let (id, data) = (index_width(network.inputs()), network.design.data_width);
    let mut readies = vec![Vec::new(); network.inputs()];
    for (output, sources) in sources.iter().enumerate().filter(|it| !it.1.is_empty()) {
        module.comment(format!("Output {output}."));
        let port = |source, signal: &str| ports.get(&format!("s_axis_t{signal}"), source);
        let is_for_it = |source: usize| {
            has_choice[source].then(|| port(source, "dest").is("==", output)).into_iter()
        };
        let those = |signal| {
            let each = |&it: &usize| Signal::all_of(is_for_it(it).chain([port(it, signal)]));
            Signal::pack(sources.iter().map(each))
        };
        let flits = sources.iter().map(|&it| {
            Signal::concat([port(it, "last"), Signal::constant(id, it), port(it, "data")])
        });
        let (mut valid, mut flit) = (those("valid"), Signal::pack(flits));
        let mut ready = ports.get("m_axis_tready", output);
        if sources.len() > 1 {
            let parameters = [("N", sources.len()), ("WIDTH", 1 + id + data)];
            let mut block = module.block(&SWITCH_OUTPUT, format!("output{output}"), &parameters);
            block.connect("pending_i", &those("pending"));
            let inputs = [("request_i", valid), ("flit_i", flit), ("ready_i", ready)];
            [valid, flit, ready] = ["valid_o", "flit_o", "ready_o"].map(|it| block.net(it));
            module.add(block, inputs);
        }
        for (place, &source) in sources.iter().enumerate() {
            readies[source].push(Signal::all_of(is_for_it(source).chain([ready.bit(place)])));
        }
        let parts = [flit.top(), flit.slice(data, id), flit.slice(0, data), valid];
        for (signal, value) in ["last", "id", "data", "valid"].into_iter().zip_eq(parts) {
            ports.set(&format!("m_axis_t{signal}"), output, value);
        }
    }
    for (source, terms) in readies.into_iter().enumerate().filter(|it| !it.1.is_empty()) {
        let ready = module.define(format!("source{source}_ready"), Signal::any_of(terms));
        ports.set("s_axis_tready", source, ready);
    }
}
