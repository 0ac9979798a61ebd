//! What the commands print for a design with named endpoints, and how it is simulated.

use std::collections::BTreeMap;
use std::path::Path;

use clap::CommandFactory;
use clap::parser::ValueSource;
use serde_json::json;

use super::{Cli, Outcome, say};
use crate::error::{Error, Result};
use crate::system::Interconnect;
use crate::system::Role;
use crate::testbench::Failure;
use crate::text::count;
use crate::tools::{Simulation, Simulator};
use crate::traffic::Latency;

/// The arguments of `simulate` that a system's testbench heeds.
pub const SIMULATE_ARGUMENTS: &[&str] = &[
    "simulator",
    "vcd",
    "rate",
    "packet_length",
    "cycles",
    "seed",
    "stall",
    "pause",
    "misaddress",
];

/// Refuses every argument on the command line but these, so that none is ever ignored.
pub fn accept_only(accepted: &[&str]) -> Result<()> {
    let (cli, matches) = (Cli::command(), Cli::command().get_matches());
    let Some((name, given)) = matches.subcommand() else { return Ok(()) };
    let arguments =
        cli.find_subcommand(name).into_iter().flat_map(|command| command.get_arguments());
    let mut refused = arguments.filter(|argument| {
        let id = argument.get_id().as_str();
        let is_accepted = accepted.contains(&id) || matches!(id, "design" | "set");
        !is_accepted && given.value_source(id) == Some(ValueSource::CommandLine)
    });
    refused.find_map(|argument| argument.get_long()).map_or(Ok(()), |flag| {
        Err(Error::Input(format!("--{flag} is not built for a design with named endpoints")))
    })
}

pub fn simulate(
    system: &Interconnect,
    simulator: Simulator,
    mut plusargs: Vec<String>,
    vcd: Option<&Path>,
) -> Result<Outcome> {
    say(&format!("simulating with {}", simulator.name()));
    let simulation = Simulation::of_files(
        simulator,
        &crate::output::all_files(&system.lower()),
        &system.testbench_name(),
        system.topology(),
        &[],
        vcd.is_some(),
    )?;
    plusargs.push("+latencies".into());
    let printed = simulation.print(&plusargs)?;
    vcd.map_or(Ok(()), |path| crate::output::copy_file(&simulation.waves(), path))?;

    let unfinished = || Error::Tool(format!("the run ended without a verdict:\n{printed}"));
    let number = |key: &str| {
        let found =
            printed.lines().find_map(|line| line.strip_prefix(key)?.trim().parse::<u64>().ok());
        found.ok_or_else(unfinished)
    };
    let failure = Failure::parse(&printed);
    let last_word = if failure.is_some() { "FAILED" } else { "PASSED" };
    printed.lines().find(|&line| line == last_word).ok_or_else(unfinished)?;
    let (sent, received, refused) =
        (number("packets_sent")?, number("packets_received")?, number("packets_refused")?);
    let senders =
        system.endpoints.iter().filter(|each| matches!(each.role, Role::Manager | Role::Stream));
    let throughput = number("measured_beats")? as f64
        / (number("measured_cycles")? * senders.count() as u64) as f64;
    let latency = Latency::of_counts(&latencies(&printed));

    let mut lines = vec![
        system.summary(),
        format!(
            "transfers   {sent} begun, {received} ended, of which {refused} unmapped or misaddressed"
        ),
    ];
    if let Some(failure) = &failure {
        lines.push(format!("FAILED: {}", failure.message));
    } else {
        lines.push(format!("throughput  {throughput:.3} beats per cycle per manager or source"));
        if let Latency { mean: Some(mean), p99: Some(p99), max: Some(max) } = latency {
            lines.push(format!("latency     mean {mean:.1}, p99 {p99}, max {max} cycles"));
        }
        lines.push(format!("PASSED in {}", count(number("cycles")? as usize, "cycle")));
    }
    let json = json!({
        "passed": failure.is_none(),
        "failure": failure,
        "simulator": simulator.name(),
        "cycles": number("cycles")?,
        "packets_sent": sent,
        "packets_received": received,
        "packets_refused": refused,
        "throughput": throughput,
        "latency": latency,
    });
    Ok(Outcome { text: lines.join("\n"), json, passed: failure.is_none() })
}

/// How often each latency occurred.
fn latencies(printed: &str) -> BTreeMap<u32, u64> {
    let row = |line: &str| {
        let (latency, times) = line.strip_prefix("latency ")?.split_once(' ')?;
        latency.parse().ok().zip(times.parse().ok())
    };
    printed.lines().filter_map(row).collect()
}
