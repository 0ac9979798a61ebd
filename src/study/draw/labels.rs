//! What switches and endpoints are called in a picture, and the room that takes.

use itertools::Itertools;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::geometry::{Point, point};
use crate::network::netlist::Netlist;

/// The advance of a monospaced font of 11 pixels, with a little to spare.
pub const CHARACTER: f64 = 6.7;
pub const LINE: f64 = 12.0;
/// A longer name is cut short. Its tooltip has all of it.
const MAX_COLUMNS: usize = 24;
/// Switches with longer generated names show their numbers, which keeps the picture compact.
const MAX_GENERATED: usize = 7;

pub struct Labels {
    pub switches: Vec<String>,
    pub endpoints: Vec<String>,
}

impl Labels {
    /// `names` are those of the endpoints that have one. `has_room` is for any switch's name.
    pub fn new(netlist: &Netlist, names: &[Option<&str>], has_room: bool) -> Self {
        let mut generated = netlist.switches.iter().filter(|switch| switch.written_name.is_none());
        let by_name = has_room || generated.all(|switch| switch.name.len() <= MAX_GENERATED);
        let switches = netlist.switches.iter().enumerate().map(|(index, switch)| match by_name {
            true => shortened(switch.label()),
            false => index.to_string(),
        });
        let endpoints = (0..netlist.inputs().max(netlist.outputs()))
            .map(|index| shortened(&endpoint_label(names, index)));
        Self { switches: switches.collect(), endpoints: endpoints.collect() }
    }

    pub fn switch_size(&self) -> Point {
        point((widest(&self.switches) + 8.0).max(22.0), 22.0)
    }

    pub fn endpoint_size(&self) -> Point {
        point((widest(&self.endpoints) + 6.0).max(18.0), 18.0)
    }
}

/// `3`, or `3 uart`.
pub fn endpoint_label(names: &[Option<&str>], index: usize) -> String {
    [index.to_string().as_str()].into_iter().chain(names.get(index).copied().flatten()).join(" ")
}

pub fn width(text: &str) -> f64 {
    text.width() as f64 * CHARACTER
}

pub fn widest(labels: &[String]) -> f64 {
    labels.iter().map(|label| width(label)).fold(0.0, f64::max).ceil()
}

/// With a stand-in for each character that XML cannot hold, even as a reference.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}

fn shortened(text: &str) -> String {
    let (text, mut columns) = (printable(text), 0);
    if text.width() <= MAX_COLUMNS {
        return text;
    }
    let fits = |c: &char| {
        columns += c.width().unwrap_or(1);
        columns < MAX_COLUMNS
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
