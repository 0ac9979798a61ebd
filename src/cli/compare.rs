//! `flitwright compare`

use std::path::PathBuf;

use itertools::{Itertools, izip};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::design::DesignArgs;
use super::study::{self, FileArgs, StudyArgs};
use super::{Outcome, say, workload};
use crate::interconnect::Interconnect;
use crate::simulation::testbench::senders;
use crate::simulation::traffic::{Offer, Workload};
use crate::study::draw::printable;
use crate::study::{Curve, Rig, Sweep, plot, significant};
use crate::support::error::{Error, Result};
use crate::toolchain::fpga::{self, Findings, Fit};
use crate::toolchain::tools::{Chip, Family};

/// As `synth` has it, so that the two agree.
const PLACEMENTS: usize = 3;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flitwright compare mesh.yaml torus.yaml --synth -o curves.svg")]
pub struct Args {
    /// The design files
    #[arg(required = true, value_name = "DESIGN")]
    designs: Vec<PathBuf>,
    /// Override a key in every design, as in router.buffer_depth=4 (repeatable)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The rate at which the table gives latency [default: half the lowest saturation]
    #[arg(long, value_name = "R", value_parser = workload::rate)]
    rate: Option<f64>,
    /// Also measure area and clock rate, as `synth` does
    #[arg(long)]
    synth: bool,
    /// The FPGA family [default: ice40]
    #[arg(long, ignore_case = true, requires = "synth")]
    target: Option<Family>,
    /// Use no block RAM
    #[arg(long, requires = "synth")]
    no_bram: bool,
    #[command(flatten)]
    files: FileArgs,
    #[command(flatten)]
    study: StudyArgs,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let inputs = args.designs.iter().chain(&args.study.shared.matrix);
    args.files.check(&FileArgs::FORMATS, inputs.map(PathBuf::as_path))?;
    let names = args.designs.iter().map(|path| path.display().to_string()).collect_vec();
    let load = |path: &PathBuf| DesignArgs::new(path, &args.set).load();
    let networks: Vec<Interconnect> = args.designs.iter().map(load).try_collect()?;
    let traffic = |(name, network)| {
        args.study
            .load(network, &networks)
            .map_err(|cause| Error::Input(format!("{name}: {cause}")))
    };
    let workloads: Vec<Workload> = names.iter().zip(&networks).map(traffic).try_collect()?;
    study::rates(args.rate.as_slice(), &workloads[0])?;
    warn_if_unlike(&networks, &workloads[0]);

    let (rate, curves) = simulate(args, &networks, &workloads)?;
    if let Some(failed) = izip!(&names, &curves).find_map(|(name, it)| study::failure(name, it)) {
        return Ok(failed);
    }
    let chip = Chip::new(args.target.unwrap_or(Family::Ice40), None, None)?;
    let synthesize =
        |network: &Interconnect| fpga::measure(network, &chip, !args.no_bram, PLACEMENTS, &say);
    let hardware = networks.par_iter().map(|it| args.synth.then(|| synthesize(it)).transpose());
    let hardware: Vec<Option<Findings>> = hardware.collect::<Result<_>>()?;
    let entries = izip!(&names, &networks, curves, hardware)
        .map(|(name, network, curve, hardware)| Entry { name, network, curve, hardware, rate })
        .collect_vec();

    let method = study::describe(&workloads[0], args.study.seeds);
    let figures = entries.iter().map(Entry::figures).collect_vec();
    let mut json =
        json!({"passed": true, "traffic": workloads[0].offer.name(), "designs": figures});
    for (nth, entry) in entries.iter().enumerate() {
        json["designs"][nth]["points"] = entry.curve.points.iter().map(study::point_json).collect();
    }
    let named = entries.iter().map(|entry| (entry.name, &entry.curve)).collect_vec();
    args.files.write(&study::csv(&figures), &plot(&named, &method), &json)?;

    let latency = format!("latency at {rate}");
    let header =
        ["design", "inputs", &latency, "saturation", "LUTs", "flip-flops", "block RAMs", "MHz"];
    let rows = entries.iter().map(Entry::cells).collect_vec();
    let header = header.into_iter().take(rows[0].len()).map(String::from).collect();
    let units = entries.iter().any(|it| it.curve.is_uneven).then(|| study::OF_BUSIEST.into());
    let chip = args.synth.then(|| format!("on an {chip}"));
    let lines = method.into_iter().chain(units).chain(chip).join("\n");
    Ok(Outcome::done(
        format!("{lines}\n\n{}", study::table(&[vec![header], rows].concat(), &[0])),
        json,
    ))
}

/// Each design's curve, and a rate that is on all of them.
fn simulate(
    args: &Args,
    networks: &[Interconnect],
    workloads: &[Workload],
) -> Result<(f64, Vec<Curve>)> {
    let rig = |(network, workload)| study::rig(network, None, workload).map(|(_, rig)| rig);
    let rigs: Vec<Rig> = izip!(networks, workloads).map(rig).try_collect()?;
    args.study.begin()?;
    let seeds = args.study.seeds;
    let sweeps = izip!(&rigs, workloads).map(|(rig, workload)| Sweep { rig, workload, seeds });
    let sweeps = sweeps.collect_vec();
    let curves: Vec<Curve> =
        sweeps.par_iter().map(|sweep| sweep.curve(None)).collect::<Result<_>>()?;
    let saturations = curves.iter().map(|curve| curve.saturation.value).filter(|&rate| rate > 0.0);
    let rate = args.rate.unwrap_or(significant(saturations.fold(1.0, f64::min) / 2.0, 2));
    let curves = sweeps.par_iter().zip(curves).map(|(sweep, curve)| sweep.extend(curve, &[rate]));
    Ok((rate, curves.collect::<Result<_>>()?))
}

fn warn_if_unlike(networks: &[Interconnect], workload: &Workload) {
    let Offer::Pattern(pattern) = workload.offer else { return };
    if !networks.iter().map(|network| pattern.table(network.topology().netlist()).ok()).all_equal()
    {
        say(&format!(
            "warning: `{}` follows each design's own size and grid, so their pairs differ; \
             --matrix gives all the same",
            pattern.name()
        ));
    }
}

struct Entry<'a> {
    name: &'a str,
    network: &'a Interconnect,
    curve: Curve,
    hardware: Option<Findings>,
    /// The one at which latencies are compared.
    rate: f64,
}

impl Entry<'_> {
    fn mhz(&self) -> Option<f64> {
        match &self.hardware.as_ref()?.fit {
            Fit::Routed(timing) => Some(timing.mhz),
            _ => None,
        }
    }

    fn figures(&self) -> Value {
        let latency = self.curve.latency_at(self.rate);
        let mut json = json!({
            "design": self.name,
            "inputs": senders(self.network),
            "rate": self.rate,
            "latency": latency.map(|latency| latency.value),
            "latency_error": latency.and_then(|latency| latency.error),
            "saturation": self.curve.saturation.value,
            "saturation_error": self.curve.saturation.error,
        });
        if let Some(Findings { area, .. }) = &self.hardware {
            json["luts"] = json!(area.luts);
            json["flip_flops"] = json!(area.flip_flops);
            json["block_rams"] = json!(area.block_rams);
            json["fmax_mhz"] = json!(self.mhz());
        }
        json
    }

    fn cells(&self) -> Vec<String> {
        let mut cells = vec![
            printable(self.name),
            senders(self.network).to_string(),
            self.curve.latency_at(self.rate).map_or("saturated".into(), |latency| latency.show(1)),
            self.curve.saturation.show_rate(),
        ];
        if let Some(Findings { area, .. }) = &self.hardware {
            cells.extend([area.luts, area.flip_flops, area.block_rams].map(|it| it.to_string()));
            cells.push(self.mhz().map_or("does not fit".into(), |mhz| format!("{mhz:.1}")));
        }
        cells
    }
}
