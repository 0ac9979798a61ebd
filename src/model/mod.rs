//! A simulation of the plan that agrees with the Verilog and its testbench in every cycle.
//!
//! `fabric` stands for `templates/`, and the other modules for `sim/`. A change to the timing of
//! either must be made here too, or the tests that compare traces fail.

mod fabric;
mod run;
mod scoreboard;
mod sinks;
mod sources;
mod stuck;
#[cfg(test)]
mod tests;

pub use scoreboard::Delivery;

use crate::design::checked::Switching;
use crate::error::{Error, Result};
use crate::network::Network;
use crate::plan::Plan;
use crate::testbench::{Patience, Verdict};
use crate::traffic::{Latency, Workload};
use fabric::{Fabric, Routes};

/// A network that is ready for any number of runs, on any number of threads.
pub struct Model<'a> {
    plan: &'a Plan<'a>,
    /// As a reset leaves it. Each run takes a copy.
    fabric: Fabric,
    routes: Routes,
    patience: Patience,
}

/// What a run gave. No path is compared with `route`, so the verdict's `paths_checked` is 0.
pub struct Measured {
    pub verdict: Verdict,
    pub latency: Latency,
    /// For each link of the netlist, the flits per cycle that it carried in the measured cycles.
    pub link_loads: Vec<f64>,
}

impl<'a> Model<'a> {
    /// What this network has that the model lacks, if anything.
    pub fn lacks(network: &Network) -> Option<&'static str> {
        let options = &network.design.options;
        match options.switching {
            _ if network.short_packet().is_some() => Some("the two planes of a `gemini`"),
            Switching::Central => Some("central control"),
            Switching::Circuit => Some("circuit switching"),
            Switching::Wormhole | Switching::CutThrough | Switching::StoreAndForward => None,
        }
    }

    /// The error for a run that needs something which the model lacks.
    pub fn refusal(lacking: &str) -> Error {
        Error::Input(format!(
            "the model does not cover {lacking}: use `--simulator icarus` or `verilator`"
        ))
    }

    pub fn new(plan: &'a Plan<'a>) -> Result<Self> {
        if let Some(lacking) = Self::lacks(plan.network) {
            return Err(Self::refusal(lacking));
        }
        let (fabric, routes) = (fabric::build(plan), Routes::new(plan));
        Ok(Self { plan, fabric, routes, patience: Patience::of(plan.network) })
    }

    /// An error if the traffic does not fit the network, not if the network fails the test.
    pub fn run(&self, workload: &Workload) -> Result<Measured> {
        run::run(self, workload, None)
    }

    /// Also shows `trace` each delivered packet, in the order of a trace.
    pub fn trace(
        &self,
        workload: &Workload,
        mut trace: impl FnMut(&Delivery) -> Result<()>,
    ) -> Result<Measured> {
        run::run(self, workload, Some(&mut trace))
    }
}
