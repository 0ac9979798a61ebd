//! The module of a compact switch, which joins the endpoints' adapters with no planes between.

mod axi_bus;
mod one_path;
mod wiring;

use std::rc::Rc;

pub use wiring::Link;

use super::Interconnect;
use super::compact::Compact;
use crate::hardware::{Interface, Library};
use wiring::Wiring;

/// Its ports are the clock, the reset, and one for each link in turn.
pub fn module(
    library: &Library,
    system: &Interconnect,
    compact: Compact,
    links: &[Link],
) -> Rc<Interface> {
    let mut wiring = Wiring::new(library, system, links);
    match compact {
        Compact::Crossbar => one_path::crossbar(&mut wiring),
        Compact::Bus => one_path::bus(&mut wiring),
        Compact::AxiBus => axi_bus::build(&mut wiring),
    }
    let about = format!("Joins the endpoints by {}.", system.compact_switch().unwrap_or_default());
    library.add(wiring.module.finish(format!("{}_switch", system.name()), about))
}
