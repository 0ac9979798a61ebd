//! A simulation of the plan that agrees with the Verilog and its testbench in every cycle.
//!
//! `datapath` stands for `templates/`, and the other modules for `sim/`. A change to the timing of
//! either must be made here too, or the tests that compare traces fail.

mod datapath;
mod run;
mod scoreboard;
mod sinks;
mod sources;
mod stuck;
#[cfg(test)]
mod tests;

pub use scoreboard::Delivery;

use crate::hardware::plan::Plan;
use crate::interconnect::Interconnect;
use crate::simulation::testbench::{Driver, Timeouts, Verdict};
use crate::simulation::traffic::{Backlog, Latency, Workload};
use crate::support::error::{Error, Result};
use datapath::{Datapath, Routes};

/// A network that is ready for any number of runs, on any number of threads.
pub struct Model<'a> {
    plan: Plan<'a>,
    /// As a reset leaves it. Each run takes a copy.
    datapath: Datapath,
    routes: Routes,
    timeouts: Timeouts,
}

/// What a run gave. No path is compared with `route`, so the verdict's `paths_checked` is 0.
pub struct Measured {
    pub verdict: Verdict,
    pub latency: Latency,
    /// `None` after a failure, which cuts the traffic short.
    pub backlog: Option<Backlog>,
    /// For each link of the netlist, the flits per cycle that it carried in the measured cycles.
    pub link_loads: Vec<f64>,
}

impl<'a> Model<'a> {
    /// What this design has that the model lacks, if anything.
    pub fn lacks(interconnect: &Interconnect) -> Option<&'static str> {
        let network = interconnect.topology();
        Driver::of(interconnect)
            .closed_loop_cause()
            .or(network.short_packet().map(|_| "the two planes of a `gemini`"))
            .or(network.is_circuit_switched().then_some("circuit switching"))
    }

    /// The error for a run that needs something which the model lacks.
    pub fn refusal(lacking: &str) -> Error {
        Error::Input(format!(
            "the model does not cover {lacking}: use `--simulator icarus` or `verilator`"
        ))
    }

    pub fn new(interconnect: &'a Interconnect) -> Result<Self> {
        if let Some(lacking) = Self::lacks(interconnect) {
            return Err(Self::refusal(lacking));
        }
        let plan = Plan::new(interconnect.topology());
        let (datapath, routes) = (datapath::build(&plan), Routes::new(&plan));
        Ok(Self { timeouts: Timeouts::of(plan.network), plan, datapath, routes })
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
