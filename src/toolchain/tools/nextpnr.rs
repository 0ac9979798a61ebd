//! Running nextpnr, and reading what it reports.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output};

use serde::Deserialize;

use super::Chip;
use crate::support::error::{Error, Result};

/// Words of the errors with which nextpnr gives up on a chip that is too full.
const GAVE_UP: &[&str] = &[
    "unable to place",
    "unable to find legal placement",
    "unable to find placement",
    "failed to place",
    "failed to expand region",
    "failed to route",
    "routing design failed",
];

/// nextpnr, set up for one chip in one folder. All file names are relative to that folder, as the
/// WebAssembly builds need.
pub struct Nextpnr<'a> {
    pub chip: &'a Chip,
    pub folder: &'a Path,
    pub goal_mhz: f64,
    pub pin_file: Option<&'a str>,
}

/// How many cells of one kind a netlist takes.
#[derive(Clone, Debug)]
pub struct Demand {
    pub cell: String,
    pub used: usize,
    pub available: usize,
}

impl Demand {
    /// The kind in plain words, if it is one that a network takes many of.
    pub fn noun(&self) -> &str {
        match self.cell.as_str() {
            "ICESTORM_LC" => "logic cell",
            "ICESTORM_RAM" | "DP16KD" => "block RAM",
            "TRELLIS_COMB" => "LUT",
            "TRELLIS_FF" => "flip-flop",
            "TRELLIS_RAMW" => "LUT RAM",
            other => other,
        }
    }

    pub fn percent(&self) -> usize {
        100 * self.used / self.available.max(1)
    }
}

#[derive(Deserialize)]
struct Report {
    fmax: BTreeMap<String, Clock>,
    critical_paths: Vec<TimedPath>,
}

#[derive(Deserialize)]
struct Clock {
    achieved: f64,
}

#[derive(Deserialize)]
struct TimedPath {
    from: String,
    to: String,
    path: Vec<Segment>,
}

/// The delay through one cell or along one net.
#[derive(Deserialize)]
pub struct Segment {
    #[serde(rename = "type")]
    pub kind: String,
    /// In nanoseconds.
    pub delay: f64,
    pub net: Option<String>,
    pub to: Pin,
}

#[derive(Deserialize)]
pub struct Pin {
    pub cell: String,
    pub port: String,
}

/// One placed and routed result.
pub struct Layout {
    pub seed: usize,
    pub mhz: f64,
    pub critical_path: Vec<Segment>,
}

impl Nextpnr<'_> {
    /// Fails at once if nextpnr is missing or broken, or knows no such package.
    pub fn check_chip(&self) -> Result<()> {
        let program = self.chip.family.tools().nextpnr;
        let output = program.output(&mut self.command()?)?;
        let Chip { family, device, package } = self.chip;
        match error_in(&output, &["package"]) {
            Some(_) => Err(Error::Input(format!(
                "nextpnr knows no package `{package}` for the {family} {device}"
            ))),
            None if output.status.success() => Ok(()),
            None => Err(program.failure(&output)),
        }
    }

    /// Packs `<netlist>.json` into the chip's cells, whether or not there are enough.
    pub fn demands(&self, netlist: &str) -> Result<Vec<Demand>> {
        let program = self.chip.family.tools().nextpnr;
        let mut command = self.command_on(netlist, &format!("{netlist}_packed.log"))?;
        let output = program.output(command.arg("--pack-only"))?;
        if self.pin_file.is_some()
            && let Some(error) = error_in(&output, &["pcf", "lpf", "pin", "(on line"])
        {
            return Err(Error::Input(format!("nextpnr refuses the pin file: {error}")));
        }
        let demands = utilisation(&String::from_utf8_lossy(&output.stderr));
        if demands.is_empty() { Err(program.failure(&output)) } else { Ok(demands) }
    }

    /// Places and routes `<netlist>.json`. The inner error is nextpnr's reason for giving up.
    pub fn lay_out(&self, netlist: &str, seed: usize) -> Result<Result<Layout, String>> {
        let tools = self.chip.family.tools();
        let report = format!("seed{seed}.json");
        let mut command = self.command_on(netlist, &format!("seed{seed}.log"))?;
        command.args(["--seed", &seed.to_string(), "--report", &report]);
        command.args(["--freq", &self.goal_mhz.to_string(), "--timing-allow-fail"]);
        if self.pin_file.is_some() {
            command.arg(format!("--{}", tools.layout_format)).arg(self.layout_file(seed));
        }
        let output = tools.nextpnr.output(&mut command)?;
        if !output.status.success() {
            return error_in(&output, GAVE_UP)
                .map(Err)
                .ok_or_else(|| tools.nextpnr.failure(&output));
        }
        let report: Report = tools.nextpnr.read_json(&self.folder.join(report))?;
        let mhz = report.fmax.values().map(|clock| clock.achieved).min_by(f64::total_cmp);
        let path = report.critical_paths.into_iter().find(|path| path.is_between_registers());
        let Some((mhz, path)) = mhz.zip(path) else {
            return Err(Error::Tool("nextpnr timed no path between two registers".into()));
        };
        Ok(Ok(Layout { seed, mhz, critical_path: path.path }))
    }

    /// Packs a seed's layout, which was made with a pin file, into a bitstream.
    pub fn pack(&self, seed: usize, bitstream: &str) -> Result<()> {
        let packer = self.chip.family.tools().packer;
        let mut command = packer.command()?;
        packer.run(command.current_dir(self.folder).args([&self.layout_file(seed), bitstream]))?;
        match self.folder.join(bitstream).is_file() {
            true => Ok(()),
            false => Err(Error::Tool(format!("`{}` wrote no bitstream", packer.names[0]))),
        }
    }

    fn layout_file(&self, seed: usize) -> String {
        format!("seed{seed}.{}", self.chip.family.tools().layout_format)
    }

    fn command(&self) -> Result<Command> {
        let mut command = self.chip.family.tools().nextpnr.command()?;
        command.current_dir(self.folder).arg(format!("--{}", self.chip.device));
        command.args(["--package", &self.chip.package]);
        Ok(command)
    }

    fn command_on(&self, netlist: &str, log: &str) -> Result<Command> {
        let mut command = self.command()?;
        command.args(["--json", &format!("{netlist}.json"), "--log", log]);
        if let Some(pin_file) = self.pin_file {
            command.arg(format!("--{}", self.chip.family.tools().pin_format)).arg(pin_file);
        }
        Ok(command)
    }
}

impl TimedPath {
    fn is_between_registers(&self) -> bool {
        self.from == self.to && self.from != "<async>"
    }
}

/// The first error that has one of these words.
fn error_in(output: &Output, words: &[&str]) -> Option<String> {
    let log = String::from_utf8_lossy(&output.stderr);
    let mut errors = log.lines().filter_map(|line| line.strip_prefix("ERROR: "));
    errors
        .find(|error| words.iter().any(|word| error.to_lowercase().contains(word)))
        .map(Into::into)
}

/// Reads the log's lines like `Info:  ICESTORM_LC:  138/ 7680  1%`.
fn utilisation(log: &str) -> Vec<Demand> {
    let demand = |line: &str| {
        let (cell, counts) = line.strip_prefix("Info:")?.split_once(':')?;
        let (used, rest) = counts.split_once('/')?;
        Some(Demand {
            cell: cell.trim().into(),
            used: used.trim().parse().ok()?,
            available: rest.split_whitespace().next()?.parse().ok()?,
        })
    };
    let table = log.lines().skip_while(|line| !line.contains("Device utilisation")).skip(1);
    table.map_while(demand).collect()
}
