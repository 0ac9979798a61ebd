//! `explore` for a design whose flows have rates, and what `merge` makes of its shards.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::gauge::{Gauge, Units};
use super::study::{self, StudyArgs, table};
use super::{Outcome, margins, overload, say};
use crate::design::{Design, Problems, Settings};
use crate::interconnect::Interconnect;
use crate::simulation::traffic::{Matrix, Workload};
use crate::study::search::{Findings, Search, Trial};
use crate::study::{Limits, Shard, significant};
use crate::support::error::{Error, Result};
use crate::support::text::count;
use crate::toolchain::output::{self, File};

/// The options of `explore` that a search heeds.
pub struct Request<'a> {
    pub study: &'a StudyArgs,
    pub gauge: Gauge,
    pub limits: Limits,
    pub no_synth: bool,
    pub shard: Option<Shard>,
    pub output: &'a Path,
}

impl Request<'_> {
    /// The design's busiest source offers `rate`.
    pub fn run(&self, base: &Interconnect, rate: f64) -> Result<Outcome> {
        let (shared, gauge) = (&self.study.shared, &self.gauge);
        let workload = |built: &Interconnect| {
            let flows = Matrix::of_requirements(built).expect("every candidate has the flows");
            let (cycles, lengths) = (shared.cycles.unwrap_or(flows.cycles()), flows.lengths());
            let steady = Workload::steady(shared.offer(built, lengths, say)?, lengths, cycles);
            shared.apply(built, Workload { rate, warmup: cycles / 10, ..steady })
        };
        let is_timed = base.design.clocks.frequency(None).is_some();
        let synthesize = |built: &Interconnect| gauge.measure(built, is_timed);
        let search = Search {
            base,
            rate,
            workload: &workload,
            estimate: &|built| gauge.estimate(built),
            has_timing: gauge.has_timing(),
            synthesize: (!self.no_synth).then_some(&synthesize),
            seeds: self.study.seeds,
            limits: self.limits,
            shard: self.shard.unwrap_or(Shard::WHOLE),
        };
        let part = Part::find(&search, rate, gauge.units(), self.describe(&workload(base)?))?;
        match self.shard {
            Some(_) => Ok(Outcome::done(json!(part).to_string(), json!(part))),
            None => part.present(self.output),
        }
    }

    /// All the options that the result depends on.
    fn describe(&self, workload: &Workload) -> String {
        let flags = [
            ("max-luts", self.limits.luts.map(|it| it as f64)),
            ("max-latency", self.limits.latency),
            ("min-throughput", self.limits.throughput),
            ("burstiness", self.study.shared.burstiness.map(f64::from)),
        ];
        let given = flags.into_iter().filter_map(|(flag, it)| Some(format!(", --{flag} {}", it?)));
        let [traffic, runs] = study::describe_runs(workload, self.study.seeds);
        format!("{traffic}{}\n{runs}", given.collect::<String>())
    }
}

/// A search's findings, and all that is needed to present them. A shard's file is one of these.
#[derive(Deserialize, Serialize)]
pub struct Part {
    search: Subject,
    shards: BTreeSet<usize>,
    findings: Findings,
}

/// What all shards of one search have in common.
#[derive(Deserialize, PartialEq, Serialize)]
struct Subject {
    version: String,
    design: String,
    options: String,
    units: Units,
    shard_count: usize,
    rate: f64,
    overloaded: Value,
    /// The same in words.
    overloads: Vec<String>,
    /// Why not even a crossbar keeps the guarantees.
    refusal: Option<String>,
}

impl Part {
    fn find(search: &Search, rate: f64, units: Units, options: String) -> Result<Self> {
        let overloads = search.overloads();
        let subject = Subject {
            version: env!("CARGO_PKG_VERSION").into(),
            design: search.base.design.given.to_yaml(),
            options,
            units,
            shard_count: search.shard.count,
            rate,
            overloaded: json!(overloads),
            overloads: overload::describe(&overloads).collect(),
            refusal: search.refusal(),
        };
        Ok(Self { search: subject, shards: [search.shard.number].into(), findings: search.run()? })
    }

    pub fn merge(parts: Vec<(&PathBuf, Self)>) -> Result<Self> {
        let mut parts = parts.into_iter();
        let (first, mut whole) = parts.next().expect("there is a shard");
        for (path, part) in parts {
            if part.search != whole.search {
                let (path, first) = (path.display(), first.display());
                return Err(Error::Input(format!(
                    "{path} and {first} differ in their design, options or version"
                )));
            } else if !part.shards.is_subset(&whole.shards) {
                whole.shards.extend(part.shards);
                whole.findings.absorb(part.findings);
            }
        }
        let all = whole.search.shard_count;
        match (1..=all).filter(|it| !whole.shards.contains(it)).join(",") {
            missing if missing.is_empty() => Ok(whole),
            missing => Err(Error::Input(format!(
                "of the {}, these are missing: {missing}",
                count(all, "shard")
            ))),
        }
    }

    /// Writes the front's design files into `folder`.
    pub fn present(&self, folder: &Path) -> Result<Outcome> {
        let (Subject { rate, overloaded, options, units, .. }, front) =
            (&self.search, self.findings.front());
        let (tried, entries) =
            (self.findings.tried, front.iter().map(|it| entry(it, folder, units)));
        let mut json = json!({"rate": rate, "tried": tried, "front": entries.collect_vec(), "overloaded": overloaded, "nearest": null});
        let heading = format!("{options}\n{} tried", count(tried, "design"));
        let Some(first) = front.first() else {
            if let Some(Trial { name, flows, .. }) = &self.findings.nearest {
                json["nearest"] = json!({"name": name, "misses": [], "flows": flows});
            }
            let advice = self.advice();
            let text = format!("{heading}, and none meets the flows\n{}", advice.join("\n"));
            json["relax"] = advice.into();
            return Ok(Outcome { text, json, passed: false });
        };
        let files = front.iter().map(|it| File::new(file_name(it), it.design.to_yaml()));
        output::write(folder, "explore", &files.collect_vec())?.warn();
        for trial in &front {
            for warning in &trial.warnings {
                say(&format!("warning: in {}, {warning}", trial.name));
            }
        }
        let settings = settings(&first.design);
        let stated = settings.clocks.frequency(None).map(|clock| clock.hertz / 1e6);
        let mut text = format!(
            "{heading}; {}\n\n{}\n\nThe flows on {}:\n{}\n\nThe design files are in {}",
            units.basis,
            results(&front, units),
            first.name,
            margins::describe(&settings, &first.flows),
            folder.display()
        );
        for trial in front.iter().filter(|it| stated.is_some_and(|stated| it.mhz() < stated)) {
            text += &format!(
                "\n{} may not close at the stated clock: time it with `synth`",
                trial.name
            );
        }
        Ok(Outcome::done(text, json))
    }

    /// Which requirements to relax.
    fn advice(&self) -> Vec<String> {
        let Findings { nearest, fastest_mhz, smallest_luts, .. } = &self.findings;
        if !self.search.overloads.is_empty() {
            let heading =
                "no network can carry them; ask for less here, or widen or speed up that endpoint:";
            return [heading.into()].into_iter().chain(self.search.overloads.clone()).collect();
        }
        let refusal = self.search.refusal.iter();
        let mut lines = refusal
            .map(|it| format!("not even a crossbar keeps its guarantees:\n{it}"))
            .collect_vec();
        if let Some(trial) = nearest {
            let missed = trial.flows.iter().filter(|flow| !flow.met).cloned().collect_vec();
            lines.push(match missed.is_empty() {
                true => {
                    format!("{} meets them, but not --max-latency or --min-throughput", trial.name)
                }
                false => format!(
                    "relax these, which the nearest design, {}, misses:\n{}",
                    trial.name,
                    margins::describe(&settings(&trial.design), &missed)
                ),
            });
        }
        lines.extend(fastest_mhz.map(|mhz| {
            format!("lower `clocks.clk`: of the designs that are too slow for it, the fastest runs at about {mhz:.0} MHz; bandwidths and latencies in real units may have to give with it")
        }));
        lines.extend(
            smallest_luts.map(|luts| {
                format!("raise --max-luts: the smallest design over it has about {luts}")
            }),
        );
        lines
    }
}

fn settings(design: &Design) -> Settings {
    Settings::new(design, &mut Problems::default())
}

fn file_name(trial: &Trial) -> String {
    format!("{}.yaml", trial.name)
}

fn entry(trial: &Trial, folder: &Path, Units { area_key, .. }: &Units) -> Value {
    json!({
        "design": folder.join(file_name(trial)).to_string_lossy(),
        format!("estimated_{area_key}"): trial.estimate.luts,
        area_key: trial.synthesis.map(|it| it.luts),
        "flip_flops": trial.synthesis.map(|it| it.flip_flops),
        "latency": trial.latency,
        "latency_error": null,
        "saturation": trial.saturation.map(|it| it.value),
        "saturation_error": null,
        "estimated_mhz": trial.estimate.mhz,
        "fmax_mhz": trial.synthesis.and_then(|it| it.mhz),
        "headroom": trial.headroom(),
        "flows": trial.flows,
    })
}

fn results(front: &[&Trial], units: &Units) -> String {
    let about = |is_measured: bool, figure: f64| {
        format!("{}{figure:.0}", if is_measured { "" } else { "about " })
    };
    let row = |it: &&Trial| {
        vec![
            file_name(it),
            about(it.synthesis.is_some(), it.luts() as f64),
            about(it.synthesis.is_some_and(|it| it.mhz.is_some()), it.mhz()),
            format!("{}x", significant(it.headroom(), 2)),
        ]
    };
    let header = ["design", &units.area, &units.clock, "headroom"].map(String::from).into();
    table(&[header].into_iter().chain(front.iter().map(row)).collect_vec(), &[0])
}
