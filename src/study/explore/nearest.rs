//! The design that comes nearest to limits which none meets.

use serde::Serialize;

use super::{Design, Limits};

/// A limit that a design misses.
#[derive(Serialize)]
pub struct Miss {
    /// The flag that sets it, without the dashes in front.
    pub limit: &'static str,
    pub wanted: f64,
    pub found: f64,
}

impl Miss {
    /// How many times too large or too small the figure is.
    fn factor(&self) -> f64 {
        (self.found / self.wanted).max(self.wanted / self.found)
    }
}

impl Limits {
    /// The design whose misses, multiplied together, are least. One that was too large to be
    /// simulated might miss anything, so it is named only if all were.
    pub fn nearest(self, designs: &[Design], rate: f64) -> Option<(&Design, Vec<Miss>)> {
        let has_run = designs.iter().any(Design::is_simulated);
        let known = designs.iter().filter(|design| design.is_simulated() == has_run);
        let distance = |misses: &[Miss]| misses.iter().map(Miss::factor).product::<f64>();
        known
            .map(|design| (design, self.misses(design, rate)))
            .min_by(|a, b| distance(&a.1).total_cmp(&distance(&b.1)))
    }

    fn misses(self, design: &Design, rate: f64) -> Vec<Miss> {
        let miss = |limit, wanted: Option<f64>, found: Option<f64>| {
            Some(Miss { limit, wanted: wanted?, found: found? })
        };
        let saturation = design.is_simulated().then_some(design.saturation.value);
        let ceilings = [
            miss("max-luts", self.luts.map(|luts| luts as f64), Some(design.luts() as f64)),
            miss("max-latency", self.latency, design.latency.map(|latency| latency.value)),
        ];
        let floors = [
            miss("min-throughput", self.throughput, saturation),
            miss("rate", Some(rate), saturation),
        ];
        let over = ceilings.into_iter().flatten().filter(|it| it.found > it.wanted);
        over.chain(floors.into_iter().flatten().filter(|it| it.found < it.wanted)).collect()
    }
}
