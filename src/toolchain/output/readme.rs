//! The README of a generated folder.

use askama::Template;

use crate::hardware::Port;
use crate::hardware::plane::StreamPorts;
use crate::interconnect::{Interconnect, Rtl};
use crate::network::Network;

#[derive(Template)]
#[template(path = "README.md", escape = "none")]
struct Readme<'a> {
    interconnect: &'a Interconnect,
    name: &'a str,
    network: &'a Network,
    ports: &'a [Port],
    packed: StreamPorts,
}

pub fn render(Rtl { interconnect, hardware, .. }: &Rtl) -> String {
    let (name, network, ports) =
        (interconnect.name(), interconnect.topology(), &hardware.top().ports);
    format!(
        "{}\n",
        Readme { interconnect, name, network, ports, packed: StreamPorts::new(network) }
    )
}
