//! What `simulate` and `explore` say of traffic that cannot be carried.

use serde_json::{Value, json};

use crate::studies::{assert_near, number};
use crate::support::Project;

const CROSSBAR: &str = "topology: {kind: crossbar, size: 4}\ndata_width: 8";
const TWO_TO_ONE: &str = "source,dest,rate\n0,3,0.8\n1,3,0.8\n";

fn with_matrix(design: &str) -> Project {
    let project = Project::new(design);
    project.write("m.csv", TWO_TO_ONE);
    project
}

#[test]
fn an_overloaded_output_is_named_and_the_run_is_not_called_passed() {
    let project = with_matrix(CROSSBAR);
    let run = project.run("simulate noc.yaml --matrix m.csv").succeeded();
    assert!(!run.stdout.contains("PASSED"), "{}", run.stdout);
    run.said("output 3: offered 1.6 beats per cycle, carries at most 1\n").said("\nSATURATED");
    let json = project.json("simulate noc.yaml --matrix m.csv");
    assert_eq!((&json["passed"], &json["saturated"]), (&json!(true), &json!(true)));
    let place = json!({"kind": "output", "place": "output 3", "load": 1.6, "capacity": 1.0});
    assert_eq!(json["overloaded"], json!([place]));
    // 0.6 beats too many in each of 2,200 cycles, in packets of 2.5.
    assert_near(number(&json["packets_unsent"]), 528.0, 0.2);

    project.run("simulate noc.yaml --matrix m.csv --rate 0.4").succeeded().said("\nPASSED");
    let full = project.json("simulate noc.yaml --matrix m.csv --rate 0.5");
    assert_eq!(full["overloaded"], json!([]));
}

#[test]
fn each_kind_of_place_has_the_load_that_arithmetic_gives() {
    let mesh = "topology: {kind: mesh, size: [4, 4]}";
    let adaptive = &format!("{mesh}\nrouting: adaptive\nordering: none");
    let short = &format!("{CROSSBAR}\nrouter: {{max_packet_length: 2}}");
    let broadcast = &format!("{short}\nbroadcast: true");
    let three = "topology: {kind: crossbar, size: 3}";
    let hot = "--traffic hotspot --rate 1";
    for (design, options, place, load, capacity) in [
        (mesh, "--traffic hotspot --hotspot 5", "output 5", 1.6, 1.0),
        (adaptive, "--traffic hotspot", "output 0", 1.6, 1.0),
        (mesh, "--traffic transpose --rate 0.5", "link x", 1.5, 1.0),
        ("topology: {kind: line, size: 8}", "--rate 0.6", "link x", 1.2, 1.0),
        ("topology: {kind: bus, size: 8, buses: 2}", "--rate 0.3", "the 2 buses", 2.4, 2.0),
        ("topology: {kind: concentrator, size: [4, 2]}", "--rate 0.6", "the group of", 2.4, 2.0),
        (CROSSBAR, "--rate 0.5 --stall 0.6", "output 0", 0.5, 0.4),
        (CROSSBAR, "--rate 0.5 --pause 0.75 --packet-length 2", "input 0", 0.5, 0.4),
        (short, &format!("{hot} --packet-length 4"), "output 0", 2.0, 1.0),
        (three, &format!("{hot} --misaddress 0.5"), "output 0", 1.5, 1.0),
        (broadcast, "--rate 0.5 --broadcast 0.5", "output 0", 1.25, 1.0),
    ] {
        let json = Project::new(design).json(&format!("simulate noc.yaml --cycles 1000 {options}"));
        let worst = &json["overloaded"][0];
        assert!(
            worst["place"].as_str().is_some_and(|it| it.starts_with(place)),
            "{options}: {json}"
        );
        assert_eq!(
            (number(&worst["load"]), number(&worst["capacity"])),
            (load, capacity),
            "{json}"
        );
        assert!(number(&json["packets_unsent"]) > 50.0, "{options}: {json}");
    }
}

#[test]
fn an_overloaded_link_is_named_though_the_run_leaves_it_mostly_idle() {
    let project = Project::new("topology: {kind: line, size: 8}");
    // A stalled output holds up the others' packets, and a short run ends before links fill.
    for options in ["--stall 0.9 --cycles 1000", "--cycles 3 --warmup 0"] {
        let json = project.json(&format!("simulate noc.yaml --rate 0.6 {options}"));
        let places = json["overloaded"].as_array().unwrap();
        assert!(places.iter().any(|it| it["kind"] == "link"), "{options}: {json}");
    }
}

#[test]
fn saturation_is_measured_where_no_one_place_explains_it() {
    // Heads of line block each other from 0.66 on.
    let project = Project::new(CROSSBAR);
    let run = |options: &str| {
        let json = project.json(&format!("simulate noc.yaml --cycles 400 {options}"));
        ["saturated", "overloaded", "packets_unsent"].map(|key| json[key].clone())
    };
    let heavy = run("--rate 0.9");
    assert_eq!(heavy[..2], [json!(true), json!([])]);
    assert_eq!(run("--rate 0.9 --simulator icarus"), heavy);
    assert_eq!(run("--rate 0.3")[0], false);
    assert_eq!(run("--rate 1 --traffic all_pairs"), [json!(false), json!([]), json!(0)]);
}

#[test]
fn refused_copied_and_flushed_packets_are_no_backlog() {
    let design =
        "topology: {kind: crossbar, size: 3}\nbroadcast: true\nrouter: {max_packet_length: 2}";
    let options = "--rate 0.05 --misaddress 0.3 --broadcast 0.3 --packet-length 1..4 --reset-at 90";
    let json = Project::new(design).json(&format!("simulate noc.yaml {options}"));
    assert!(number(&json["packets_unsent"]) < 4.0 && json["saturated"] == false, "{json}");
}

#[test]
fn explore_says_why_nothing_meets_the_limits() {
    let project = with_matrix(CROSSBAR);
    let explore = |options: &str| {
        project
            .run(&format!("explore noc.yaml --no-synth --cycles 600 --seeds 1 {options}"))
            .exited(1)
    };
    explore("--matrix m.csv").said("output 3: offered 1.6").said("misses --rate 0.8 by 0.");
    let json = explore("--traffic hotspot --min-throughput 0.5 --max-luts 400 --json").json();
    assert_eq!(json["overloaded"][0]["load"], 2.0);

    let only_miss = |options: &str| -> Value {
        let json = explore(&format!("{options} --json")).json();
        assert_eq!(json["overloaded"], json!([]));
        assert_eq!(json["nearest"]["misses"].as_array().unwrap().len(), 1, "{json}");
        json["nearest"]["misses"][0].clone()
    };
    let luts = only_miss("--max-luts 10");
    assert_eq!(luts["limit"], "max-luts");
    let found = number(&luts["found"]);
    let miss = format!("misses --max-luts 10 by {}, at about {found}\n", found - 10.0);
    explore("--max-luts 10").said(&miss).said(&format!(", about {found} LUTs"));
    // One switch and a packet of 2.5 beats take 2.5 cycles.
    let latency = only_miss("--max-latency 1 --max-luts 600");
    assert_eq!(latency["limit"], "max-latency");
    assert_near(number(&latency["found"]), 2.6, 0.2);
}
