//! `flitwright check`

use serde_json::json;

use super::Outcome;
use super::design::DesignArgs;
use crate::design::field;
use crate::error::Result;
use crate::fabric::Fabric;
use crate::network::Network;
use crate::system::Built;
use crate::text::count;
use crate::topology::beta::{BETA, Stuck, Wiring};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  flitwright check noc.yaml --set topology.size=8x8")]
pub struct Args {
    #[command(flatten)]
    design: DesignArgs,
}

pub fn run(args: &Args) -> Result<Outcome> {
    Ok(match args.design.load_any()? {
        Built::Network(network) => findings(&network),
        Built::System(system) => super::system::findings(&system),
    })
}

/// What the proof showed.
pub fn findings(network: &Network) -> Outcome {
    let pairs = network.verified.flows.pair_count();
    let verdict =
        if network.is_deadlock_free() { "free of deadlock" } else { "NOT free of deadlock" };
    let channels = count(network.virtual_channels(), "virtual channel");
    let settings = network.is_central().then(|| Fabric::new(network).width);
    let found = match settings {
        Some(bits) => format!("can be connected; cfg_settings has {}", count(bits, "bit")),
        None => format!("delivered, {verdict}, {channels}"),
    };
    let mut text = format!("{}\n{} {found}\n", network.summary(), count(pairs, "pair"));
    let mut json = json!({
        "name": network.name(),
        "kind": network.kind.name,
        "routing": network.routing,
        "inputs": network.inputs(),
        "outputs": network.outputs(),
        "switches": network.netlist().switches.len(),
        "pairs": pairs,
        "deadlock_free": network.is_deadlock_free(),
        "virtual_channels": network.virtual_channels(),
        "warnings": network.warnings(),
    });
    if let Some(bits) = settings {
        json["settings_width"] = json!(bits);
    }
    if let Some(wiring) = beta_wiring(network) {
        let (critical, faults) = (wiring.critical_faults(), 2 * wiring.elements());
        let survived = faults - critical.len();
        text += &format!("dynamic full access survives {survived} of {faults} stuck faults\n");
        let line =
            |stuck: &Stuck| format!("  lost if {} is stuck {}\n", stuck.switch(), stuck.state());
        text.extend(critical.iter().map(line));
        let entry = |stuck: &Stuck| json!({"switch": stuck.switch(), "stuck": stuck.state()});
        json["fault_tolerant"] = json!(critical.is_empty());
        json["critical_faults"] = critical.iter().map(entry).collect();
    }
    Outcome::done(text, json)
}

/// That of a beta network, unless `faults` has changed it.
fn beta_wiring(network: &Network) -> Option<Wiring> {
    (network.kind.name == BETA.name && network.faults.is_empty()).then_some(())?;
    Wiring::read(&field!(network.design.keys(), topology)).ok()
}
