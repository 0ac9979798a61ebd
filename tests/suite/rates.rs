//! How rates are printed, and whose they are.

use itertools::Itertools;

use crate::studies::{assert_near, number, texts};
use crate::support::Project;

const SWEEP: &str = "sweep x2.yaml --matrix m.csv --seeds 1 --cycles 1000";
/// What version 0.1.0 wrote for `SWEEP` with `--rate 0.30000000000000004 --shard 1/1`.
const STORED_SHARD: &str = r#"{"version":"0.1.0","fingerprint":"af3ad2fe323b0dd3","subject":{"name":"x2","summary":"x2: crossbar of 2 endpoints on 1 switch, destination routing, 32-bit payload","traffic":"matrix","simulator":"model","method":["matrix traffic, packet length 1..4, stall 0, pause 0","1000 cycles after 200 of warm-up; seed 1"]},"results":{"shard_count":1,"shards":[1],"rates":[0.30000000000000004],"saturations":[{"rate":0.821740490049381,"failure":null}],"samples":[{"offered":0.176,"throughput":0.176,"latency":2.9555555555555557,"latency_p99":6,"keeps_up":true,"failure":null}]}}"#;

/// Only input 0 sends, at 0.1 + 0.2.
fn project() -> Project {
    let project = Project::new("");
    project.write("x2.yaml", "topology: {kind: crossbar, size: 2}");
    project.write("m.csv", "source,dest,rate\n0,0,0.1\n0,1,0.2\n");
    project
}

#[track_caller]
fn assert_tidy(text: &str) {
    assert!(!text.contains("00000000") && !text.contains("99999999"), "{text}");
}

#[test]
fn no_output_shows_the_noise_of_a_sum() {
    let project = project();
    project.run("simulate x2.yaml --matrix m.csv").succeeded().said("busiest input's rate 0.3,");
    let explore = "explore x2.yaml --matrix m.csv --no-synth --seeds 1 --cycles 300";
    project.run(explore).succeeded().said("latency at 0.3 ");
    assert_eq!(project.json(explore)["rate"], 0.3);
    for command in ["sweep", "compare"] {
        let options = "--rate 0.30000000000000004 --cycles 1000 -o a.csv -o a.json -o a.svg";
        assert_tidy(&project.run(&format!("{command} x2.yaml {options}")).succeeded().stdout);
        ["a.csv", "a.json", "a.svg"].iter().for_each(|file| assert_tidy(&project.read(file)));
    }
}

#[test]
fn a_stored_shard_merges_into_what_a_sweep_gives() {
    let project = project();
    project.write("stored.json", STORED_SHARD);
    let results = |command: &str| {
        let table = project.run(&format!("{command} -o a.json -o a.svg")).succeeded().stdout;
        [table, project.read("a.json"), project.read("a.svg")]
    };
    assert_eq!(results("merge stored.json"), results(&format!("{SWEEP} --rate 0.3")));
}

#[test]
fn throughput_is_drawn_against_the_mean_load_where_inputs_differ() {
    let project = project();
    project.write("idle.yaml", "topology: {kind: mesh, size: [2, 2]}\nloopback: false");
    // In both, half of the inputs send.
    for sweep in [SWEEP, "sweep idle.yaml --traffic transpose --seeds 1 --cycles 1000"] {
        let run = project.run(&format!("{sweep} --rate 0.2,0.4 -o a.svg -o a.json")).succeeded();
        run.said("rate  offered  throughput").said("beats per cycle at the busiest input");
        let json: serde_json::Value = project.read("a.json").parse().unwrap();
        assert_near(number(&json["points"][1]["offered"]), 0.2, 0.2);

        let svg = project.read("a.svg");
        let labels =
            texts(&svg, "text").into_iter().filter(|it| it.contains("beats")).collect_vec();
        let expected = [
            "offered rate, beats per cycle at the busiest input",
            "offered, mean beats per cycle per input",
            "throughput, mean beats per cycle per input",
        ];
        assert_eq!(labels, expected);
        // Below saturation the curve is the diagonal, and both axes end at the same round number.
        let document = roxmltree::Document::parse(&svg).unwrap();
        let dot = document.descendants().rfind(|node| node.has_tag_name("circle")).unwrap();
        let place = |name| dot.attribute(name).unwrap().parse::<f64>().unwrap();
        assert_near(place("cx") / 340.0, 1.0 - place("cy") / 260.0, 0.02);
    }
}
