//! The search for the highest rate that a network keeps up with.

use serde::{Deserialize, Serialize};

use super::rig::Sample;
use crate::study::analysis::tidy;
use crate::support::error::Result;

/// The search ends when its bounds are within this part of each other.
const PRECISION: f64 = 0.01;
const FIRST_STRIDE: f64 = 0.04;
const LOWEST_RATE: f64 = 1e-6;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Saturation {
    pub rate: f64,
    /// Of the run that ended the search early.
    pub failure: Option<String>,
}

/// What a network carries at full load is most often close to the answer. So the search strides
/// away from there, ever faster, until it has passed the answer, and then bisects.
pub fn search(run_at: impl Fn(f64) -> Result<Sample>) -> Result<Saturation> {
    let full = run_at(1.0)?;
    if full.keeps_up || full.failure.is_some() {
        return Ok(Saturation { rate: f64::from(full.keeps_up), failure: full.failure });
    }
    let (mut low, mut high, mut stride) = (0.0, 1.0, FIRST_STRIDE);
    let mut rate = (full.throughput / full.offered).clamp(LOWEST_RATE, 1.0 - PRECISION);
    while high - low > PRECISION * high && high > LOWEST_RATE {
        let Sample { keeps_up, failure, .. } = run_at(rate)?;
        if failure.is_some() {
            return Ok(Saturation { rate: tidy(low), failure });
        }
        if keeps_up {
            low = rate;
            rate = f64::midpoint(low, high).min(low * (1.0 + stride));
        } else {
            high = rate;
            rate = f64::midpoint(low, high).max(high / (1.0 + stride));
        }
        stride *= 2.0;
    }
    Ok(Saturation { rate: tidy(low), failure: None })
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;

    #[test]
    fn the_limit_is_found_whatever_full_load_carries() {
        for (limit, carried) in iproduct!([0.0004, 0.14, 0.618, 0.995, 1.0], [0.0, 0.3, 1.0]) {
            let run_at = |rate| {
                let keeps_up = rate <= limit;
                Ok(Sample { offered: rate, throughput: carried, keeps_up, ..Sample::default() })
            };
            let found = search(run_at).unwrap().rate;
            assert!(found <= limit && found >= limit * (1.0 - PRECISION), "{found} for {limit}");
        }
    }
}
