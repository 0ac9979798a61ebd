//! The module of one network, with packed stream ports. It is the top module of a design that has
//! no named endpoints, and one plane of a design that has.

mod address;
mod bufferless;
mod central;
mod clocks;
mod endpoints;
mod hold;
mod limits;
mod links;
mod ports;
mod reserved;
mod tile;
mod unbuffered;

use std::rc::Rc;

pub use central::instance_name;
pub use endpoints::{Admitted, admit};
pub use links::{CIRCUIT_PLANE, PACKET_PLANE, link_names};
pub use ports::{StreamPort, StreamPorts, TABLE_PORTS, index_width};

use super::builder::Builder;
use super::graph::Interface;
use super::library::Library;
use crate::hardware::fabric::Fabric;
use crate::hardware::plan::Plan;
use ports::Packed;

pub fn module(library: &Library, plan: &Plan, is_top: bool) -> Rc<Interface> {
    let (network, mut module) = (plan.network, Builder::new(library));
    let domains = clocks::Domains::declare(&mut module, network);
    let mut ports = Packed::declare(&mut module, network);
    let limited = limits::gate_valids(&mut module, &mut ports, network);
    hold::gate_valids(&mut module, &mut ports, network);
    let note = if network.is_central() {
        central::wire(&mut module, &mut ports, &Fabric::new(network));
        "\n`flitwright permute` works out cfg_settings. A reset connects nothing."
    } else if network.design.options.is_unbuffered {
        unbuffered::wire(&mut module, &mut ports, network);
        "\n\nIt has no queues: those are in the endpoints' modules."
    } else {
        links::wire(&mut module, &mut ports, plan, &domains);
        match network.is_circuit_switched() {
            true => {
                "\n\nNo beat is stored, so there are combinational paths from the s_axis inputs to the m_axis\n\
                 outputs, and from m_axis_tready to s_axis_tready."
            }
            false => "",
        }
    };
    hold::monitor(&mut module, &mut ports, plan);
    limits::gate_readies(&mut module, &mut ports, limited);
    ports.drive(&mut module);
    if is_top {
        module.assert_streams(network);
    }
    let about = format!(
        "Network {}.\n\nThe ports are AXI4-Stream, packed: endpoint k owns bits [k*width +: width] of each.{note}",
        network.summary()
    );
    library.add(module.finish(network.name().into(), about))
}
