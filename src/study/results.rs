//! What a sweep's shards found, as it is stored, and putting the shards together.

use std::collections::BTreeSet;

use serde::{Deserialize, Deserializer, Serialize};

use super::analysis::tidy;
use super::rig::Sample;
use super::saturation::Saturation;

pub const MAX_SHARDS: usize = 100_000;

/// What some shards of a sweep found. The others' places are empty.
#[derive(Deserialize, Serialize)]
pub struct Results {
    pub shard_count: usize,
    pub shards: BTreeSet<usize>,
    #[serde(deserialize_with = "tidy_rates")]
    pub rates: Vec<f64>,
    /// For each seed.
    pub saturations: Vec<Option<Saturation>>,
    /// For each rate, for each seed.
    pub samples: Vec<Option<Sample>>,
    /// Whether the rates are those of the busiest input only. Some stored shards do not say.
    #[serde(default)]
    pub is_uneven: bool,
}

/// A stored shard may hold its rates as they were typed.
fn tidy_rates<'de, D: Deserializer<'de>>(stored: D) -> Result<Vec<f64>, D::Error> {
    Ok(Vec::deserialize(stored)?.into_iter().map(tidy).collect())
}

impl Results {
    /// Adds other shards of the same sweep. False if they are not laid out alike.
    pub fn absorb(&mut self, other: Self) -> bool {
        fn fill<T>(places: &mut [Option<T>], from: Vec<Option<T>>) {
            places.iter_mut().zip(from).for_each(|(place, found)| *place = place.take().or(found));
        }
        let layout = |it: &Self| (it.shard_count, it.rates.clone(), it.saturations.len());
        let is_alike = layout(self) == layout(&other);
        self.shards.extend(other.shards);
        self.is_uneven |= other.is_uneven;
        fill(&mut self.saturations, other.saturations);
        fill(&mut self.samples, other.samples);
        is_alike
    }

    pub fn missing_shards(&self) -> impl Iterator<Item = usize> {
        (1..=self.shard_count.min(MAX_SHARDS)).filter(|number| !self.shards.contains(number))
    }
}
