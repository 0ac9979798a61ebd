//! `sweep`, `merge` and `compare`, and what `simulate` and `report` draw of their runs.

use itertools::Itertools;
use serde_json::Value;

use crate::support::Project;

const MESH: &str = "topology: {kind: mesh, size: [2, 2]}\ndata_width: 8";
const QUICK: &str = "--cycles 300 --seeds 2";

pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

fn saturation(design: &str, options: &str) -> f64 {
    let sweep = format!("sweep noc.yaml --rate 0.01 --seeds 2 {options}");
    number(&Project::new(design).json(&sweep)["saturation"])
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, part: f64) {
    assert!((found / expected - 1.0).abs() < part, "{found} is not near {expected}");
}

/// The text of each element with this tag.
pub fn texts(svg: &str, tag: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let tagged = document.descendants().filter(|node| node.has_tag_name(tag));
    tagged.map(|node| node.text().unwrap_or_default().into()).collect()
}

#[test]
fn crossbars_saturate_where_queueing_theory_says() {
    let crossbar = |size: usize| format!("topology: {{kind: crossbar, size: {size}}}");
    for (size, limit) in [(2, 0.75), (4, 0.655), (8, 0.618)] {
        assert_near(saturation(&crossbar(size), "--packet-length 1"), limit, 0.02);
    }
    let queued = crossbar(4) + "\nrouter: {queuing: output, buffer_depth: 32}";
    assert!(saturation(&queued, "--packet-length 1") > 0.95);
}

#[test]
fn half_as_many_buses_and_one_more_nearly_match_a_crossbar() {
    let buses = |count: usize| {
        let design = format!("topology: {{kind: bus, size: 8, buses: {count}}}");
        saturation(&design, "--packet-length 1 --cycles 2000")
    };
    assert_near(buses(1), 1.0 / 8.0, 0.05);
    assert_near(buses(2), 2.0 / 8.0, 0.05);
    assert_near(buses(5), 0.618, 0.1);
}

#[test]
fn a_few_starved_inputs_are_saturation_too() {
    // Three sources share the busiest link, while those on the diagonal could send at any rate.
    let mesh = "topology: {kind: mesh, size: [4, 4]}";
    assert_near(saturation(mesh, "--traffic transpose --cycles 2000"), 1.0 / 3.0, 0.07);
    // Input 1 gets only what input 0 leaves of output 0, and its shortfall is under 1% of the total.
    let project =
        Project::new("topology: {kind: crossbar, size: 6}\nrouter: {arbiter: fixed_priority}");
    project.write("m.csv", "source,dest,rate\n0,0,1\n1,0,0.04\n2,2,1\n3,3,1\n4,4,1\n5,5,1\n");
    let found =
        project.json("sweep noc.yaml --matrix m.csv --packet-length 1 --rate 0.5 --seeds 1");
    assert_near(number(&found["saturation"]), 1.0 / 1.04, 0.015);
}

#[test]
fn a_point_is_the_mean_of_what_simulate_gives_for_each_seed() {
    let project = Project::new(MESH);
    let options =
        "--rate 0.3 --cycles 400 --warmup 50 --stall 0.1 --pause 0.1 --packet-length 2..5";
    let point = &project.json(&format!("sweep noc.yaml {options} --seed 7 --seeds 2"))["points"][0];
    let runs =
        [7, 8].map(|seed| project.json(&format!("simulate noc.yaml {options} --seed {seed}")));
    for (key, path) in [("throughput", "/throughput"), ("latency", "/latency/mean")] {
        let [first, second] = runs.each_ref().map(|run| number(run.pointer(path).unwrap()));
        assert_near(number(&point[key]), (first + second) / 2.0, 1e-9);
        // Student's t for one degree of freedom.
        assert_near(
            number(&point[format!("{key}_error")]),
            12.706 * (first - second).abs() / 2.0,
            1e-4,
        );
    }
    assert_near(number(&point["offered"]), number(&point["throughput"]), 0.03);
}

#[test]
fn threads_and_shards_change_nothing() {
    let project = Project::new(MESH);
    let results = |command: &str| {
        let table =
            project.run(&format!("{command} -o a.csv -o a.svg -o a.json")).succeeded().stdout;
        (table, ["a.csv", "a.svg", "a.json"].map(|file| project.read(file)))
    };
    let sweep = format!("sweep noc.yaml {QUICK}");
    let expected = results(&format!("{sweep} --jobs 1"));
    assert_eq!(results(&format!("{sweep} --jobs 5")), expected);
    project.run(&format!("{sweep} --shard 1/3 -o 1.json")).succeeded();
    project.run(&format!("{sweep} --shard 2/3 -o 2.json")).succeeded();
    project.write("3.json", project.run(&format!("{sweep} --shard 3/3")).succeeded().stdout);
    assert_eq!(results("merge 3.json 1.json 2.json"), expected);

    let (table, [csv, svg, json]) = expected;
    insta::assert_snapshot!(table);
    let json: Value = serde_json::from_str(&json).unwrap();
    let points = json["points"].as_array().unwrap();
    let rows: Vec<_> =
        csv::Reader::from_reader(csv.as_bytes()).into_records().try_collect().unwrap();
    assert!(csv.starts_with("rate,offered,throughput,throughput_error,latency,"));
    assert_eq!((rows.len(), texts(&svg, "circle").len()), (points.len(), 2 * points.len()));
    for (row, point) in rows.iter().zip(points) {
        assert_eq!(row[4].parse::<f64>().unwrap(), number(&point["latency"]));
    }
}

#[test]
fn merge_refuses_shards_that_are_missing_foreign_or_damaged() {
    let project = Project::new(MESH);
    let shard = |file: &str, options: &str| {
        project.run(&format!("sweep noc.yaml {QUICK} -o {file} {options}")).succeeded()
    };
    shard("1.json", "--shard 1/2 --rate 0.1");
    project.run("merge 1.json 1.json").exited(2).said("of the 2 shards, these are missing: 2");
    for (options, difference) in [
        ("2/2 --rate 0.1 --set router.buffer_depth=4", "design or matrix"),
        ("2/2 --rate 0.1 --seed 2", "traffic, cycles, seeds"),
        ("2/2 --rate 0.2", "rates or number of shards"),
        ("2/3 --rate 0.1", "rates or number of shards"),
    ] {
        shard("2.json", &format!("--shard {options}"));
        project.run("merge 1.json 2.json").exited(2).said(difference);
    }
    project.write("2.json", project.read("1.json").replace("\"shards\":[1]", "\"shards\":[2]"));
    project.run("merge 1.json 2.json").exited(2).said("a shard is damaged");
    project.write("2.json", &project.read("1.json")[..100]);
    project.run("merge 1.json 2.json").exited(2).said("2.json is not what `sweep --shard` writes");
}

#[test]
fn icarus_gives_the_models_sweep() {
    let project = Project::new("topology: {kind: crossbar, size: 2}\ndata_width: 8");
    project.write("m.csv", "source,dest,rate\n0,0,300\n0,1,100\n1,0,200\n");
    let sweep = |simulator: &str| {
        let options = format!("--matrix m.csv --rate 0.2,0.9 {QUICK} --simulator {simulator}");
        let mut json = project.json(&format!("sweep noc.yaml {options}"));
        assert_eq!(json["simulator"].take(), simulator);
        json
    };
    assert_eq!(sweep("icarus"), sweep("model"));
}

#[test]
fn a_run_that_deadlocks_fails_the_study() {
    let project = Project::new(
        "topology: {kind: ring, size: 4, one_way: true}\n\
         router: {virtual_channels: 1}\nallow_deadlock: true",
    );
    for command in ["sweep", "compare"] {
        let run = project.run(&format!("{command} noc.yaml {QUICK} -o a.csv"));
        run.exited(1).said("at rate 1 with seed 1: stuck");
        assert!(!project.path("a.csv").exists());
    }
}

#[test]
fn runs_too_short_to_find_saturation_get_a_warning() {
    let project = Project::new(MESH);
    let sweep = |options| project.run(&format!("sweep noc.yaml --seeds 1 {options}")).succeeded();
    sweep("--cycles 300 --warmup 0").said("seem too low").said("seem too high");
    assert_eq!(sweep("--cycles 1000").stderr, "");
}

#[test]
fn bad_options_are_refused() {
    let project = Project::new(&format!("{MESH}\nrouter: {{max_packet_length: 3}}"));
    project.write("m.csv", "source,dest,rate\n0,1,0.1\n");
    for (options, message) in [
        ("--rate 0.1,1.5", "above 0 and up to 1"),
        ("--rate 1e-12", "too low"),
        ("--shard 0/2", "write I/N"),
        ("--shard 1/2 -o a.svg", "end its name in .json"),
        ("--seeds 0", "--seeds"),
        ("--traffic all_pairs", "use `uniform`"),
        ("--traffic hotspot --hotspot 4", "there is no output 4"),
        ("--packet-length 4", "`max_packet_length` of 3"),
        ("-o a.png", "end its name in .csv or .svg or .json"),
        ("--matrix m.csv -o m.csv", "would be overwritten"),
    ] {
        project.run(&format!("sweep noc.yaml {options}")).exited(2).said(message);
    }
    let central =
        "topology: {kind: omega, size: 4}\nrouter: {switching: circuit, control: central}";
    Project::new(central).run("sweep noc.yaml").exited(2).said("with central control");
}

#[test]
fn compare_gives_each_design_the_figures_of_sweep_and_synth() {
    let project = Project::new("topology: {kind: crossbar, size: 2}");
    let odd = "=<b>&,\"bus\".yaml";
    project.write(odd, "topology: {kind: bus, size: 2}");
    let options = format!("{QUICK} --set data_width=1");
    let json = project.json(&format!("compare noc.yaml {odd} {options} --synth -o a.svg -o a.csv"));
    let [crossbar, bus] = [0, 1].map(|nth| &json["designs"][nth]);
    assert!(number(&bus["saturation"]) < number(&crossbar["saturation"]));
    assert_near(number(&bus["rate"]), number(&bus["saturation"]) / 2.0, 0.05);

    let swept = project.json(&format!("sweep noc.yaml {options} --rate {}", bus["rate"]));
    assert_eq!(crossbar["saturation"], swept["saturation"]);
    assert_eq!(crossbar["latency"], swept["points"][0]["latency"]);
    let synthesised = project.json("synth noc.yaml --set data_width=1");
    for key in ["luts", "flip_flops", "fmax_mhz"] {
        assert_eq!(number(&crossbar[key]), number(&synthesised[key]));
    }

    let svg = project.read("a.svg");
    assert_eq!(texts(&svg, "polyline").len(), 4);
    assert!(texts(&svg, "text").iter().any(|text| text.starts_with(odd)));
    let mut rows = csv::Reader::from_path(project.path("a.csv")).unwrap();
    let names = rows.records().map(|row| row.unwrap()[0].to_owned()).collect_vec();
    assert_eq!(names, ["noc.yaml".into(), format!("'{odd}")]);
}

#[test]
fn compare_warns_of_a_pattern_that_differs_between_designs() {
    let project = Project::new(MESH);
    project.write("ring.yaml", "topology: {kind: ring, size: 4}");
    let compare = |traffic: &str| {
        project
            .run(&format!("compare noc.yaml ring.yaml --cycles 1000 --seeds 2 --traffic {traffic}"))
            .succeeded()
    };
    compare("neighbor").said("their pairs differ");
    assert_eq!(compare("bit_complement").stderr, "");
}

#[test]
fn the_picture_shows_the_measured_use_of_each_link() {
    let project = Project::new("topology: {kind: line, size: 3}");
    project.write("m.csv", "source,dest,rate\n0,2,0.4\n1,2,0.2\n");
    project.run("simulate noc.yaml --matrix m.csv --cycles 20000 --draw use.svg").succeeded();
    let titles = texts(&project.read("use.svg"), "title");
    let load = |link: &str| -> f64 {
        let prefix = format!("{link}: load ");
        titles.iter().find_map(|title| title.strip_prefix(&prefix)).unwrap().parse().unwrap()
    };
    assert_near(load("x0 → x1"), 0.4, 0.06);
    assert_near(load("x1 → x2"), 0.6, 0.06);
    assert_eq!(load("x2 → x1"), 0.0);
    project.run("simulate noc.yaml --draw use.svg --simulator icarus").exited(2).said("the model");
}

#[test]
fn the_data_sheet_has_the_curves_of_a_sweep() {
    let project = Project::new(MESH);
    project.run("report noc.yaml -o a.html --traffic tornado --no-curves").succeeded();
    assert!(!project.read("a.html").contains("class=\"plot\""));
    project.run("report noc.yaml -o a.html --traffic hotspot").succeeded();
    project.run("sweep noc.yaml --traffic hotspot --cycles 2000 --seeds 3 -o a.svg").succeeded();
    assert!(project.read("a.html").contains(&project.read("a.svg")));
}
