//! `flitwright simulate`

use std::path::PathBuf;

use serde_json::json;

use super::design::DesignArgs;
use super::draw::extension;
use super::files::check_files;
use super::workload::WorkloadArgs;
use super::{Outcome, overload, say, system};
use crate::analysis::{Overload, Value, tidy};
use crate::draw::{Drawing, Overlay, Subject};
use crate::error::{Error, Result};
use crate::model::{Delivery, Measured, Model};
use crate::network::Network;
use crate::output;
use crate::plan::Plan;
use crate::testbench::{Testbench, Verdict};
use crate::text::{self, count};
use crate::tools::{Simulation, Simulator};
use crate::traffic::{Backlog, Latency, Offer, Workload};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flitwright simulate noc.yaml --traffic transpose --rate 0.2")]
pub struct Args {
    #[command(flatten)]
    design: DesignArgs,
    /// model, or icarus or verilator to run the Verilog [default: model, where it covers the run]
    #[arg(long, value_name = "NAME", value_parser = simulator)]
    simulator: Option<Engine>,
    /// Write a row for each packet: source,dest,length,created,delivered
    #[arg(long, value_name = "FILE.csv")]
    trace: Option<PathBuf>,
    /// Write the network's waveforms
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// Draw the network, with each link coloured by its measured use
    #[arg(long, value_name = "FILE.svg", conflicts_with = "vcd")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    workload: WorkloadArgs,
}

/// What runs a simulation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Model,
    Rtl(Simulator),
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Rtl(simulator) => simulator.name(),
        }
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let built = args.design.load_any()?;
    if built.has_named_ports() {
        system::accept_only(system::SIMULATE_ARGUMENTS)?;
        check_outputs(args)?;
        let simulator = rtl_for("named endpoints", args.simulator, Simulator::Icarus)?;
        return system::simulate(&built, simulator, args.workload.plusargs(), args.vcd.as_deref());
    }
    let network = built.topology().clone();
    let workload = args.workload.load(&network)?;
    check_outputs(args)?;
    let engine = match Model::lacks(&network).or(args.vcd.as_ref().map(|_| "--vcd")) {
        None => args.simulator.unwrap_or(Engine::Model),
        Some(lacking) => {
            Engine::Rtl(rtl_for(lacking, args.simulator, quickest(&network, &workload))?)
        }
    };
    if let Some(path) = &args.draw {
        extension(path, &["svg"])?;
        if engine != Engine::Model {
            return Err(Error::Input(
                "--draw needs the model: only that counts flits on links".into(),
            ));
        }
    }
    say(&format!("simulating with {}", engine.name()));

    let plan = Plan::new(&network);
    let (verdict, latency) = match engine {
        Engine::Model => run_model(&plan, &workload, args)?,
        Engine::Rtl(simulator) => run_rtl(simulator, &plan, &workload, args)?,
    };
    warn_if_ended_early(&workload, &verdict, &latency);
    report(&network, &workload, engine, &verdict, &latency)
}

/// The simulator for a run that needs something which the model lacks.
pub fn rtl_for(lacking: &str, asked: Option<Engine>, default: Simulator) -> Result<Simulator> {
    match asked {
        Some(Engine::Rtl(simulator)) => Ok(simulator),
        Some(Engine::Model) => Err(Model::refusal(lacking)),
        None => {
            say(&format!("note: the model does not cover {lacking}, so this runs the Verilog"));
            Ok(default)
        }
    }
}

fn run_model(plan: &Plan, workload: &Workload, args: &Args) -> Result<(Verdict, Latency)> {
    let model = Model::new(plan)?;
    let Measured { verdict, latency, link_loads } = match &args.trace {
        None => model.run(workload)?,
        Some(path) => output::write_with(path, |file| {
            writeln!(file, "{}", Delivery::COLUMNS).map_err(Error::writing(path))?;
            model.trace(workload, |row| writeln!(file, "{row}").map_err(Error::writing(path)))
        })?,
    };
    if let Some(path) = &args.draw {
        let overlay = Overlay::Measured(describe_load(workload), link_loads);
        let picture = Drawing::new(&Subject::new(&plan.network.clone().into()), &overlay).svg()?;
        output::write_file(path, &picture)?;
    }
    Ok((verdict, latency))
}

fn run_rtl(
    simulator: Simulator,
    plan: &Plan,
    workload: &Workload,
    args: &Args,
) -> Result<(Verdict, Latency)> {
    let testbench = match workload.offer {
        Offer::Pattern(traffic) if plan.network.is_central() => {
            Testbench::central(plan.network, traffic, workload.hotspot, workload.seed)?
        }
        _ => Testbench::new(plan),
    };
    if testbench.route_stride > 1 {
        say(&format!("note: paths are checked for 1 pair in {}", testbench.route_stride));
    }
    let rows = workload.offer.rows();
    let simulation = Simulation::build(simulator, plan, testbench, rows, args.vcd.is_some())?;
    let result = simulation.run(workload)?;
    for (made, wanted) in [(simulation.trace(), &args.trace), (simulation.waves(), &args.vcd)] {
        wanted.iter().try_for_each(|path| output::copy_file(&made, path))?;
    }
    Ok(result)
}

/// A fixed set of packets may be through before the cycle that an option names.
fn warn_if_ended_early(workload: &Workload, verdict: &Verdict, latency: &Latency) {
    if verdict.failure.is_none() && latency.mean.is_none() {
        say("warning: no packet arrived after the warm-up, so nothing was measured");
    }
    if verdict.failure.is_none() && workload.reset_at.is_some() && verdict.packets_flushed == 0 {
        say("warning: the network was empty when it was reset");
    }
}

pub fn simulator(word: &str) -> Result<Engine, String> {
    match text::fold(word).as_str() {
        "icarus" | "iverilog" => Ok(Engine::Rtl(Simulator::Icarus)),
        "verilator" => Ok(Engine::Rtl(Simulator::Verilator)),
        "model" => Ok(Engine::Model),
        _ => Err(text::suggest(word, &["model", "icarus", "verilator"])),
    }
}

/// Icarus starts at once. Verilator runs far faster, but after a build that grows with the network.
fn quickest(network: &Network, workload: &Workload) -> Simulator {
    let cycles = match &workload.offer {
        Offer::Replay(replay) => replay.packets.last().map_or(0, |packet| packet.cycle).into(),
        offer if offer.is_finite() => {
            network.outputs() as f64 * workload.lengths.mean() / workload.rate
        }
        _ => f64::from(workload.warmup + workload.cycles),
    };
    let lanes = network.verified.usage.all_lanes().count() as f64;
    if cycles > 2_000.0 + 1e6 / lanes { Simulator::Verilator } else { Simulator::Icarus }
}

fn check_outputs(args: &Args) -> Result<()> {
    let inputs = args.workload.file().into_iter().chain([args.design.path()]);
    check_files(inputs, args.trace.iter().chain(&args.vcd).chain(&args.draw))
}

fn report(
    network: &Network,
    workload: &Workload,
    engine: Engine,
    verdict: &Verdict,
    latency: &Latency,
) -> Result<Outcome> {
    let throughput = tidy(verdict.beats_per_cycle / network.inputs() as f64);
    let overloads = Overload::find(network, workload)?;
    // A failure cuts the traffic short, and a centrally set fabric's sources have no queues.
    let backlog = (verdict.failure.is_none() && !network.is_central())
        .then(|| Backlog::new(network, workload, verdict.packets_sent))
        .transpose()?;
    let is_saturated = !overloads.is_empty() || backlog.as_ref().is_some_and(|it| it.is_growing);
    let unsent = backlog.map(|backlog| backlog.unsent);
    let json = json!({
        "passed": verdict.failure.is_none(),
        "failure": verdict.failure,
        "simulator": engine.name(),
        "traffic": workload.offer.name(),
        "cycles": verdict.cycles,
        "packets_sent": verdict.packets_sent,
        "packets_received": verdict.packets_received,
        "packets_refused": verdict.packets_refused,
        "packets_flushed": verdict.packets_flushed,
        "paths_checked": verdict.paths_checked,
        "throughput": throughput,
        "latency": latency,
        "saturated": is_saturated,
        "overloaded": overloads,
        "packets_unsent": unsent,
    });
    let mut lines = vec![network.summary(), describe_traffic(workload), describe_packets(verdict)];
    if let Some(unsent) = unsent.filter(|_| is_saturated) {
        lines[2] += &format!(", {unsent} left waiting at the sources");
    }
    if engine != Engine::Model {
        lines[2] += &format!("; {} checked", count(verdict.paths_checked as usize, "path"));
    }
    if let Some(failure) = &verdict.failure {
        lines.push(format!("FAILED: {}", failure.message));
    } else {
        lines.push(format!("throughput  {throughput:.3} beats per cycle per input"));
        if let Latency { mean: Some(mean), p99: Some(p99), max: Some(max) } = latency {
            lines.push(format!("latency     mean {mean:.1}, p99 {p99}, max {max} cycles"));
        }
        lines.extend(overload::describe(&overloads));
        let cycles = count(verdict.cycles as usize, "cycle");
        lines.push(match is_saturated {
            true => format!("SATURATED: the network cannot keep up; no check failed in {cycles}"),
            false => format!("PASSED in {cycles}"),
        });
    }
    Ok(Outcome { text: lines.join("\n"), json, passed: verdict.failure.is_none() })
}

fn describe_traffic(workload: &Workload) -> String {
    let Workload { offer, rate, lengths, seed, .. } = workload;
    let name = offer.name();
    match offer {
        Offer::Replay(replay) => {
            format!("traffic     {name} of {}", count(replay.packets.len(), "packet"))
        }
        Offer::Pattern(_) | Offer::Matrix(_) => {
            let chances = format!("stall {}, pause {}", workload.stall, workload.pause);
            let whose = if matches!(offer, Offer::Matrix(_)) { "busiest input's " } else { "" };
            let rate = tidy(*rate);
            format!(
                "traffic     {name}, {whose}rate {rate}, packet length {lengths}, {chances}, seed {seed}"
            )
        }
    }
}

fn describe_load(workload: &Workload) -> String {
    match &workload.offer {
        Offer::Replay(_) => "a replay".into(),
        offer => format!("{} traffic at rate {}", offer.name(), Value::Number(workload.rate)),
    }
}

fn describe_packets(verdict: &Verdict) -> String {
    let Verdict { packets_sent, packets_received, .. } = verdict;
    let mut line = format!("packets     {packets_sent} sent, {packets_received} received");
    for (number, fate) in [
        (verdict.packets_flushed, "lost to the reset"),
        (verdict.packets_refused, "refused or cut short"),
    ] {
        if number > 0 {
            line += &format!(", {number} {fate}");
        }
    }
    line
}
