//! Latency figures from a trace.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Cycles from a packet's creation until its last beat is taken. `None` if no packet counts.
#[derive(Debug, Default, Serialize)]
pub struct Latency {
    pub mean: Option<f64>,
    /// The least that 99% of the packets do not exceed.
    pub p99: Option<u32>,
    pub max: Option<u32>,
}

#[derive(Deserialize)]
struct Row {
    created: u32,
    delivered: u32,
}

impl Latency {
    /// Over the packets that were delivered after the warm-up.
    pub fn of_trace(path: &Path, warmup: u32) -> csv::Result<Self> {
        let mut counts = BTreeMap::new();
        for row in csv::Reader::from_path(path)?.deserialize() {
            let Row { created, delivered } = row?;
            if delivered >= warmup {
                *counts.entry(delivered - created).or_default() += 1;
            }
        }
        Ok(Self::of_counts(&counts))
    }

    /// From the number of packets that had each latency.
    pub fn of_counts(counts: &BTreeMap<u32, u64>) -> Self {
        let total: u64 = counts.values().sum();
        let sum: u64 = counts.iter().map(|(&latency, count)| u64::from(latency) * count).sum();
        let mut so_far = 0;
        let p99 = counts.iter().find_map(|(&latency, count)| {
            so_far += count;
            (so_far * 100 >= total * 99).then_some(latency)
        });
        let mean = (total > 0).then(|| sum as f64 / total as f64);
        Self { mean, p99, max: counts.keys().last().copied() }
    }
}
