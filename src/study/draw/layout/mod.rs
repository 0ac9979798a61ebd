//! Where everything goes in a picture.

mod arrangement;
mod clusters;
mod families;
mod links;
mod placement;
mod springs;
mod stages;

use super::geometry::{Curve, Point, Rect, point};
use super::labels::Labels;
use super::wiring::{Terminal, Wiring};

#[derive(Default)]
pub struct Picture {
    pub switches: Vec<Rect>,
    /// The middle of each switch's label.
    pub switch_labels: Vec<Point>,
    pub terminals: Vec<(Terminal, Rect)>,
    /// One for each link of the wiring.
    pub wires: Vec<Wire>,
    /// The corners of the shaded area behind each group or cluster.
    pub areas: Vec<Vec<Point>>,
    /// The letters that match up the two ends of a broken wire.
    pub tags: Vec<(Point, String)>,
    pub inside: Inside,
}

#[derive(Clone, Default)]
pub struct Wire {
    /// One curve, or two if it leaves at one rim and comes back at another.
    pub parts: Vec<Curve>,
    /// Whether it shares its line with the link that runs back.
    pub is_paired: bool,
    /// Whether it passes over a grid, and is drawn paler so as not to hide it.
    pub is_faint: bool,
}

/// How a connection runs through a switch.
#[derive(Default)]
pub enum Inside {
    /// Switches are too small to show it.
    #[default]
    Hidden,
    Straight,
    /// Along its input's row, and down its output's column.
    Crossbar,
    /// Along one of the buses, at these heights.
    Buses(Vec<f64>),
}

impl Picture {
    pub fn new(wiring: &Wiring, names: &[Option<&str>]) -> (Self, Labels) {
        let stages = wiring.stages();
        let labels = Labels::new(wiring.netlist, names, stages.is_some());
        let picture = match stages {
            Some(_) if wiring.switches() == 1 => stages::one_switch(wiring, &labels),
            Some(stages) => stages::in_columns(wiring, &stages, &labels),
            None => {
                let sizes = arrangement::Sizes {
                    switch: labels.switch_size(),
                    endpoint: labels.endpoint_size(),
                };
                links::join(wiring, clusters::place(wiring, sizes), sizes)
            }
        };
        (picture, labels)
    }

    /// The way through a switch from one link to the next, for the `nth` connection that it makes.
    pub fn connection(&self, from: usize, to: usize, nth: usize) -> Option<Curve> {
        let (from, to) = (self.wires[from].parts[0].end(), self.wires[to].parts[0].start());
        let corners = match &self.inside {
            Inside::Hidden => return None,
            Inside::Straight => vec![],
            Inside::Crossbar => vec![point(to.x, from.y)],
            Inside::Buses(heights) => {
                [from, to].map(|at| point(at.x, heights[nth % heights.len()])).into()
            }
        };
        Some(Curve::new([vec![from], corners, vec![to]].concat(), 0.0))
    }
}
