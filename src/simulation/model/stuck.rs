//! The watchdog's message: the oldest packet, where its head is, and the chain of waits from there.

use std::collections::HashSet;

use super::datapath::{Running, Wait};
use super::scoreboard::{Fault, Scoreboard};
use super::sources::Sources;
use crate::hardware::plan::Plan;
use crate::network::netlist::{End, Lane};

pub fn explain(
    plan: &Plan,
    datapath: &Running,
    sources: &Sources,
    scoreboard: &Scoreboard,
    stalled: usize,
) -> Fault {
    let Some(packet) = scoreboard.oldest() else {
        let (source, flit) = sources.first_busy().expect("something is outstanding");
        let dest = flit.dest;
        return (
            "stuck",
            format!("input {source} does not consume a packet misaddressed to {dest}"),
        );
    };
    let mut lines =
        vec![format!("{packet} is stuck or lost: no port has moved for {stalled} cycles")];
    let mut next = datapath.find_head(packet.serial as u32);
    if sources.is_waiting_to_begin(packet) {
        lines.push("its input has not accepted it".into());
        next = plan.network.netlist().first_lane(packet.source as usize);
    } else {
        let nowhere = || "its head is in no queue".into();
        lines
            .push(next.map_or_else(nowhere, |lane| format!("its head is in {}", name(plan, lane))));
    }
    let mut seen = HashSet::new();
    while let Some(Wait { lane, flit, wants }) = next.and_then(|lane| datapath.wait_in(lane)) {
        if !seen.insert(lane) {
            lines.push("which closes a cycle: this is a deadlock".into());
            break;
        }
        let why = match wants {
            Some((wanted, Some(holder))) => {
                format!("waits for {} (held by packet {})", name(plan, wanted), holder.serial)
            }
            Some((wanted, None)) => format!("waits for room in {}", name(plan, wanted)),
            None => "asks for no lane".into(),
        };
        lines.push(format!("in {}, {} {why}", name(plan, lane), scoreboard.name(&flit)));
        next = wants.map(|(wanted, _)| wanted);
    }
    ("stuck", lines.join("\n  "))
}

/// What the Verilog calls the lane at the end that drives it.
fn name(plan: &Plan, lane: Lane) -> String {
    let (switch, port) = match plan.network.netlist().link(lane.link).from {
        End::Endpoint(source) => return format!("input_{source}"),
        End::Port { switch, port } => (switch, port),
    };
    let router = &plan.routers[plan.routers.partition_point(|router| router.switch < switch)];
    let class = &plan.classes[router.class];
    let mut lanes = class.output_lanes.iter();
    let own = lanes.find(|it| class.outputs[it.port].number == port && it.channel == lane.channel);
    format!("{}.{}", router.instance, own.expect("a lane in use is planned").name)
}
