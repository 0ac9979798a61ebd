//! `technology` changes how a network is written and nothing that it does, and `synth` counts it
//! in 6-input LUTs and in standard cells.

use serde_json::Value;

use crate::lint::assert_silent;
use crate::support::{Project, Run};

const CELLS: &str = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib";
const TINY: &str = "{topology: {kind: crossbar, size: 3}, data_width: 4, technology: cells}";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

/// Those of the model and of Icarus, at saturation.
fn traces(project: &Project) -> [String; 2] {
    ["model", "icarus"].map(|simulator| {
        let load = "--rate 1 --cycles 150 --stall 0.3 --pause 0.1 --packet-length 1..3";
        project.json(&format!("simulate noc.yaml {load} --simulator {simulator} --trace t.csv"));
        project.read("t.csv")
    })
}

/// The model knows nothing of technologies.
#[test]
fn each_technology_is_silent_and_gives_the_trace_of_the_model() {
    let mesh = "topology: {kind: mesh, size: [3, 2]}";
    let deep = "topology: {kind: crossbar, size: [5, 2]}, router: {buffer_depth: 18}";
    for (design, technology) in [(mesh, "lut6"), (deep, "cells")] {
        let project =
            Project::generated(&format!("{{{design}, technology: {technology}, data_width: 8}}"));
        assert_silent(&project);
        let [model, verilog] = traces(&project);
        assert!(model.lines().count() > 20 && model == verilog, "{design} in {technology}");
    }
}

/// The arbiters differ in what they make of a last flit while an output has no owner.
#[test]
fn outputs_that_read_open_queues_give_the_trace_of_the_model() {
    for (size, technology, arbiter, open) in [
        ("[3, 2]", "lut4", "weighted", 1),
        ("[3, 3]", "lut4", "round_robin", 1),
        ("[3, 2]", "lut6", "fixed_priority", 1),
        ("[2, 3]", "lut6", "weighted", 2),
        ("[4, 2]", "lut6", "round_robin", 0),
        ("[11, 5]", "lut6", "weighted", 4),
        ("[8, 3]", "lut6", "fixed_priority", 0),
        ("[8, 8]", "lut6", "round_robin", 8),
    ] {
        let project = Project::generated(&format!(
            "{{topology: {{kind: crossbar, size: {size}}}, technology: {technology}, \
             router: {{arbiter: {arbiter}}}, data_width: 8}}"
        ));
        let switch = project.read("out/rtl/noc_switch.v");
        assert_eq!(switch.matches("noc_open_queue").count(), open, "{size} in {technology}");
        assert_silent(&project);
        let [model, verilog] = traces(&project);
        assert!(model.lines().count() > 20 && model == verilog, "{size} in {technology}");
    }
}

#[test]
fn the_blocks_of_each_technology_are_proved() {
    for (keys, blocks) in [
        ("topology: {kind: crossbar, size: [9, 1]}, technology: lut6", "mux"),
        ("topology: {kind: crossbar, size: [1, 2]}, router: {buffer_depth: 17}", "queue"),
        ("topology: {kind: crossbar, size: [3, 1]}, technology: cells", "mux"),
    ] {
        let result =
            Project::new(&format!("{{{keys}}}")).json(&format!("prove noc.yaml --only {blocks}"));
        assert_eq!(result["proved"], true, "{keys}");
    }
}

#[test]
fn a_2x2_switch_takes_one_lut6_a_bit_for_each_output() {
    let project = Project::new("{topology: {kind: crossbar, size: 2}, technology: lut6}");
    let result = project.json("synth noc.yaml --target xilinx --keep out");
    assert!((64.0..110.0).contains(&number(&result["luts"])), "{result}");
    let netlist = project.read("out/network.v");
    let flip_flops = netlist.lines().filter(|line| line.trim_start().starts_with("FD")).count();
    assert_eq!(result["flip_flops"], flip_flops);
    assert_eq!((&result["target"], &result["fmax_mhz"]), (&"xilinx".into(), &Value::Null));
}

/// Two of the three queues need a mux, and the output one LUT6 a bit or two LUT4.
#[test]
#[ignore = "maps four designs"]
fn an_output_of_three_inputs_saves_the_mux_of_one_queue() {
    for (technology, target, luts_a_bit) in
        [("lut6", "xilinx", 3.0), ("lut4", "ice40 --seeds 0", 4.0)]
    {
        let [narrow, wide] = [8, 40].map(|width| {
            let project = Project::new(&format!(
                "{{topology: {{kind: crossbar, size: [3, 1]}}, technology: {technology}, data_width: {width}}}"
            ));
            number(&project.json(&format!("synth noc.yaml --target {target}"))["luts"])
        });
        assert_eq!(((wide - narrow) / 32.0).round(), luts_a_bit, "{technology}: {narrow}, {wide}");
    }
}

/// That is one for each queue, and two for each output. A mux of eight legs would take three.
#[test]
#[ignore = "maps two large designs"]
fn a_crossbar_of_8_takes_three_lut6_a_bit_for_each_port() {
    let [narrow, wide] = [8, 40].map(|width| {
        let design = format!("{{topology: {{kind: crossbar, size: 8}}, data_width: {width}}}");
        let command = "synth noc.yaml --set technology=lut6 --target xilinx";
        number(&Project::new(&design).json(command)["luts"])
    });
    assert_eq!(((wide - narrow) / 32.0 / 8.0).round(), 3.0, "{narrow}, {wide}");
}

const PLAIN: &str = "router: {plain_flip_flops: true}";

/// The only enable left is that of each queue's payload, which fills its blocks of flip-flops.
#[test]
fn plain_flip_flops_leave_no_control_register_with_an_enable_or_reset_pin() {
    for (size, queues) in [("2", 2), ("[4, 1]", 4)] {
        let topology = format!("topology: {{kind: crossbar, size: {size}}}");
        let project = Project::new(&format!("{{{topology}, data_width: 1, {PLAIN}}}"));
        project.json("synth noc.yaml --seeds 0 --keep out --ignore route_error");
        let netlist = project.read("out/network.v");
        let count = |cell: &str| netlist.lines().filter(|it| it.trim().starts_with(cell)).count();
        assert_eq!(count("SB_DFFE "), queues, "{size}");
        assert_eq!(count("SB_DFF"), count("SB_DFF ") + queues, "{size}");
    }
}

#[test]
fn plain_flip_flops_are_proved_and_give_the_trace_of_the_model() {
    let mesh = "topology: {kind: mesh, size: [3, 3]}, reset: {active: low}, data_width: 8";
    let project = Project::generated(&format!("{{{mesh}, {PLAIN}}}"));
    assert_silent(&project);
    let [model, verilog] = traces(&project);
    assert!(model.lines().count() > 20 && model == verilog);
    let blocks = "--set topology.size=3x2 --set data_width=1 --only queue,arbiter,pair_arbiter,mux";
    assert_eq!(project.json(&format!("prove noc.yaml {blocks}"))["proved"], true);
    let refusal = project.run("check noc.yaml --set reset.synchronous=false");
    refusal.exited(2).said("an asynchronous reset needs");
}

#[test]
fn a_deep_queue_takes_one_block_ram() {
    let design =
        "{topology: {kind: crossbar, size: [1, 2]}, data_width: 8, router: {buffer_depth: 200}}";
    assert_eq!(Project::new(design).json("synth noc.yaml --seeds 0")["block_rams"], 1);
}

#[test]
fn cells_give_an_area_a_clock_rate_and_the_ends_of_the_critical_path() {
    let project = Project::new(TINY);
    project.write("my cells.lib", std::fs::read(CELLS).unwrap());
    let synth = |more: &str| {
        let mut command = project.command(&format!("synth noc.yaml --json --target cells {more}"));
        Run::of(command.args(["--liberty", "my cells.lib"])).succeeded().json()
    };
    let result = synth("--keep out");
    let flip_flops = project.read("out/network.v").matches("DFFPOSX1 ").count();
    assert_eq!(result["flip_flops"], flip_flops);
    // Each of this library's flip-flops takes 96, and the gates take less than twice as much.
    let share = 96.0 * flip_flops as f64 / number(&result["area_um2"]);
    assert!((0.33..1.0).contains(&share), "{result}");
    assert!((200.0..900.0).contains(&number(&result["fmax_mhz"])), "{result}");

    // With this much outside them, the ports are on the critical path.
    let slow = synth("--port-delay 5");
    assert!(number(&slow["fmax_mhz"]) < 200.0, "{slow}");
    assert!(slow["critical_path"].to_string().contains("_axis_t"), "{slow}");
}

#[test]
fn flags_that_do_not_suit_the_target_are_refused() {
    let project = Project::new(TINY);
    project.write("gates.lib", "library (gates) { cell (INV) { area : 1; } }");
    for (flags, message) in [
        ("--target cells", "needs --liberty"),
        ("--liberty gates.lib", "needs --target cells"),
        ("--target cells --liberty noc.yaml", "not a Liberty file"),
        ("--target cells --liberty gates.lib", "has no flip-flop"),
        ("--target cells --liberty none.lib", "cannot read none.lib"),
        ("--target xilinx --seeds 2", "--seeds is for a chip"),
        ("--target xilinx --self-test --board icebreaker", "--self-test is for a chip"),
        ("--target xilinx --ignore m_axis_tidd", "did you mean `m_axis_tid`"),
    ] {
        project.run(&format!("synth noc.yaml {flags}")).exited(2).said(message);
    }
}

#[test]
fn explore_counts_in_cells_and_writes_its_designs_for_them() {
    let project = Project::new("{topology: {kind: crossbar, size: 2}, data_width: 2}");
    let target = format!("--target cells --liberty {CELLS}");
    let result = project.json(&format!("explore noc.yaml {target} --cycles 200 --max-area 7000"));
    let first = &result["front"][0];
    let file = first["design"].as_str().unwrap();
    assert!(project.read(file).contains("technology: cells"));
    let mapped = project.json(&format!("synth {file} {target} --seeds 0"));
    assert_eq!(number(&first["area_um2"]), number(&mapped["area_um2"]).round());
    let error = number(&first["estimated_area_um2"]) / number(&first["area_um2"]);
    assert!((0.5..2.0).contains(&error), "{first}");
}
