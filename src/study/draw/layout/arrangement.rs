//! Where a family puts its switches, before they are spread out.

use std::collections::BTreeMap;

use crate::study::draw::geometry::Point;

#[derive(Clone, Copy)]
pub struct Sizes {
    pub switch: Point,
    pub endpoint: Point,
}

/// Switches as near together as they look well. They are spread further if anything overlaps.
#[derive(Default)]
pub struct Arrangement {
    /// No two are the same.
    pub switches: Vec<Point>,
    /// The direction of each switch's row of endpoints. By default, the widest gap between links.
    pub facing: Vec<Option<Point>>,
    /// How much further out a row stands for each pixel that it reaches sideways.
    pub steepness: f64,
    /// The room to keep round every box, for links to pass.
    pub margin: f64,
    pub wraps: Wraps,
    /// The switches of each shaded area.
    pub groups: Vec<Vec<usize>>,
}

/// The links that are not between neighbours on the page, by their switches, the lower first.
pub type Wraps = BTreeMap<(usize, usize), Wrap>;

#[derive(Clone, Copy)]
pub enum Wrap {
    /// Out of one end of a row, back along it, and in at the other.
    Loop,
    /// From one copy of a grid to the next.
    Across,
    /// Two stubs, which end in the same letter at these points.
    Stubs([Point; 2]),
}

impl Wrap {
    pub fn moved(self, to: impl Fn(Point) -> Point) -> Self {
        match self {
            Self::Loop | Self::Across => self,
            Self::Stubs(tags) => Self::Stubs(tags.map(to)),
        }
    }

    pub fn tags(&self) -> &[Point] {
        match self {
            Self::Loop | Self::Across => &[],
            Self::Stubs(tags) => tags,
        }
    }
}
