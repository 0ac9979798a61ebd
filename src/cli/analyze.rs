//! `flitwright analyze`

use itertools::Itertools;
use serde_json::json;

use super::Outcome;
use super::design::DesignArgs;
use crate::network::Network;
use crate::simulation::traffic::Pattern;
use crate::study::analysis::{Analysis, Figure, Traffic, Value};
use crate::study::draw::Subject;
use crate::support::error::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flitwright analyze noc.yaml --traffic transpose")]
pub struct Args {
    #[command(flatten)]
    design: DesignArgs,
    #[command(flatten)]
    traffic: TrafficArgs,
}

/// The arguments that say where packets go, as `simulate` has them.
#[derive(clap::Args)]
pub struct TrafficArgs {
    /// uniform, transpose, bit_complement, bit_reverse, shuffle, tornado, neighbor, hotspot,
    /// permutation or all_pairs [default: uniform]
    #[arg(long, value_name = "NAME")]
    traffic: Option<Pattern>,
    /// The output that hotspot traffic floods [default: 0]
    #[arg(long, value_name = "DEST")]
    hotspot: Option<usize>,
    /// Chooses the permutation of permutation traffic [default: 1]
    #[arg(long, value_name = "S")]
    seed: Option<u32>,
}

impl TrafficArgs {
    pub fn is_given(&self) -> bool {
        self.traffic.is_some()
    }

    /// Warns of options that can have no effect.
    pub fn load(&self) -> Traffic {
        let chosen = self.traffic.unwrap_or(Pattern::Uniform);
        for (flag, is_given, pattern) in [
            ("hotspot", self.hotspot.is_some(), Pattern::Hotspot),
            ("seed", self.seed.is_some(), Pattern::Permutation),
        ] {
            if is_given && chosen != pattern {
                let name = pattern.name();
                super::say(&format!("warning: --{flag} has no effect without --traffic {name}"));
            }
        }
        let (hotspot, seed) = (self.hotspot.unwrap_or(0), self.seed.unwrap_or(1));
        Traffic { pattern: chosen, hotspot, seed }
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let built = args.design.load()?;
    let Subject { network, plane, caption, .. } = Subject::new(&built);
    let traffic = args.traffic.load();
    let analysis = Analysis::new(network, traffic)?;
    let mut json = object(network, traffic, &analysis);
    let mut heading = caption;
    if let Some(plane) = plane {
        heading += &format!("\nThe figures are those of the plane `{plane}`.");
        json["plane"] = plane.into();
    }
    Ok(Outcome::done(table(heading, &analysis), json))
}

fn table(heading: String, analysis: &Analysis) -> String {
    let width = analysis.figures().map(|figure| figure.label.len()).max().unwrap_or(0);
    let mut lines = vec![heading];
    for group in &analysis.groups {
        let shown = group.figures.iter().filter(|figure| figure.value != Value::Absent);
        lines.push(group.title.clone());
        lines.extend(shown.map(|Figure { label, value, note, .. }| {
            format!("  {label:width$}  {value:6}  {note}").trim_end().to_owned()
        }));
    }
    if analysis.figures().any(|figure| figure.value == Value::Infinite) {
        lines.push("infinite: the wiring has no path from some endpoint to another".into());
    }
    if analysis.figures().any(|figure| figure.value == Value::Undecided) {
        lines.push("undecided: no proof either way was found within the limit on work".into());
    }
    lines.join("\n")
}

fn object(network: &Network, traffic: Traffic, analysis: &Analysis) -> serde_json::Value {
    let mut object = json!({
        "name": network.name(),
        "kind": network.kind.name,
        "routing": network.routing,
        "traffic": traffic.pattern.name(),
        "direct": analysis.is_direct,
    });
    for figure in analysis.figures() {
        object[figure.key] = figure.value.json();
    }
    for (key, value) in [("undecided", Value::Undecided), ("infinite", Value::Infinite)] {
        let figures = analysis.figures().filter(|figure| figure.value == value);
        object[key] = figures.map(|figure| figure.key).collect_vec().into();
    }
    let netlist = network.netlist();
    let entry = |(id, &load)| json!({"link": netlist.describe_link(id), "load": Value::Number(load).json()});
    let loads =
        analysis.loads.as_ref().map(|loads| netlist.link_ids().zip(&loads.links).map(entry));
    object["channel_loads"] = loads.map(Iterator::collect).unwrap_or_default();
    object
}
