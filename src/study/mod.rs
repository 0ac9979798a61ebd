//! Studies made of many runs: load sweeps, their plots, and the search for the best design.

mod curve;
mod explore;
mod plot;
mod rig;
mod saturation;
mod statistics;
mod sweep;

pub use curve::{Curve, Point};
pub use explore::{Design, Exploration, Limits, Miss};
pub use plot::plot;
pub use rig::{Engine, Rig};
pub use statistics::{Mean, significant};
pub use sweep::{Results, Shard, Sweep};
