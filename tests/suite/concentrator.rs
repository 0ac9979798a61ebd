//! The concentrator, whose packets take whichever output is idle.

use itertools::Itertools;

use crate::bench::Simulator;
use crate::support::{Project, refusal};

const DESIGN: &str = "{topology: {kind: concentrator, size: [6, 3]}, data_width: 24}";

#[test]
fn packets_for_one_output_fill_them_all_and_inputs_get_equal_shares() {
    let project = Project::new(DESIGN);
    let options = "--traffic hotspot --rate 1 --packet-length 4 --cycles 300";
    let [model, icarus] = ["model", "icarus"].map(|simulator| {
        let run =
            format!("simulate noc.yaml {options} --simulator {simulator} --trace {simulator}.csv");
        let throughput = project.json(&run)["throughput"].as_f64().unwrap();
        assert!(throughput > 0.95 * 3.0 / 6.0, "{throughput}");
        project.trace(&format!("{simulator}.csv"))
    });
    assert_eq!(model, icarus);
    let shares = icarus.iter().counts_by(|packet| packet.source);
    let (least, most) = shares.values().minmax().into_option().unwrap();
    assert!(shares.len() == 6 && 2 * least > *most, "{shares:?}");
}

#[test]
fn no_packet_waits_behind_a_long_one_while_an_output_is_idle() {
    let project = Project::new("topology: {kind: concentrator, size: [3, 2]}");
    let short = (0..6).map(|packet| format!("5,{},0,2\n", 1 + packet % 2)).join("");
    project.write("rows.csv", format!("cycle,source,dest,length\n0,0,0,200\n{short}"));
    let [model, icarus] = ["model", "icarus"].map(|simulator| {
        let options = format!("--replay rows.csv --simulator {simulator} --trace trace.csv");
        project.run(&format!("simulate noc.yaml {options}")).succeeded();
        project.trace("trace.csv")
    });
    assert_eq!(model, icarus);
    assert_eq!(icarus.iter().filter(|packet| packet.delivered <= 5 + 6 * 2).count(), 6);
}

#[test]
fn the_testbench_needs_no_probes_and_still_sees_a_wrong_source() {
    let project = Project::generated(DESIGN);
    let options = "RATE=1 STALL=0.3 MISADDRESS=0.3 CYCLES=100 PROBES=0";
    assert_eq!(project.passes(Simulator::Icarus, options).figure("packets_refused"), 0.0);
    let top = project.read("out/rtl/noc.v");
    project.write("out/rtl/noc.v", top.replace("assign m_axis_tid = ", "assign m_axis_tid = 1 ^ "));
    project.make(Simulator::Icarus, options).exited(2).said("FAIL source");
}

#[test]
fn what_needs_a_destination_is_refused() {
    let own = "topology: {kind: concentrator, size: [4, 2]}";
    for (design, cause) in [
        (format!("{own}\nflows: [{{from: 0, to: 1}}]"), "cannot keep to pairs"),
        (format!("{own}\nloopback: false"), "cannot keep to pairs"),
        (format!("{own}\nrouting: table"), "has no meaning for `kind: concentrator`"),
        (format!("{own}\nrouter: {{switching: circuit, control: central}}"), "its own switches"),
        (format!("{own}\nrouter: {{switching: circuit}}"), "which a concentrator ignores"),
        ("topology: {kind: concentrator, size: 200}".into(), "at most 128 outputs"),
        (
            "topology: {kind: hierarchy, top: {kind: ring, size: 2}, \
             cluster: {kind: concentrator, size: 2}}"
                .into(),
            "a level that is a `concentrator`",
        ),
    ] {
        let message = refusal(&design);
        assert!(message.contains(cause), "{message}");
    }
}
