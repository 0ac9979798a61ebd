//! The README of a generated folder.

use askama::Template;

use super::folder::File;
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
    has_bus_definitions: bool,
}

/// `files` are the others in the folder.
pub fn render(Rtl { interconnect, hardware, .. }: &Rtl, files: &[File]) -> String {
    let (name, network, ports) =
        (interconnect.name(), interconnect.topology(), &hardware.top().ports);
    let packed = StreamPorts::new(network);
    let has_bus_definitions = files.iter().any(|file| file.path.starts_with("ipxact/"));
    format!("{}\n", Readme { interconnect, name, network, ports, packed, has_bus_definitions })
}
