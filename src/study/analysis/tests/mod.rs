//! Each algorithm and bound against brute force, on small random graphs.

mod cuts;
mod graphs;
mod paths;
mod stages;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::budget::Budget;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn ample() -> Budget {
    Budget::of(usize::MAX)
}
