//! The two promises: what version 0.1.0 offered keeps working, and the files stored with it open
//! whole. `released_library.rs` does the same for the library.
//!
//! The data in `tests/released` is of version 0.1.0 and is never regenerated: a failure here is a
//! break for users. More keys, flags and files may come. Inner modules and instances may change
//! their names, and messages their words.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use itertools::Itertools;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::support::{Project, Run, repository};

/// Names parted by spaces.
type Words = String;

fn data<T: DeserializeOwned>(file: &str) -> T {
    let text = fs::read_to_string(repository().join("tests/released").join(file)).unwrap();
    serde_json::from_str(&text).unwrap()
}

/// A folder with the released designs and stored files.
fn project() -> Project {
    let project = Project::new("");
    for folder in ["designs", "stored"] {
        for entry in fs::read_dir(repository().join("tests/released").join(folder)).unwrap() {
            let entry = entry.unwrap();
            project.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    project
}

fn generated(design: &str) -> Project {
    let project = project();
    project.run(&format!("generate {design}.yaml -o out")).succeeded();
    project
}

/// Asserts that each key of `released` has the same value in `now`.
fn assert_holds(released: &Value, now: &Value, at: &str) {
    match (released, now) {
        (Value::Object(released), Value::Object(now)) => {
            for (key, value) in released {
                let at = format!("{at}.{key}");
                assert_holds(value, now.get(key).unwrap_or_else(|| panic!("{at} is gone")), &at);
            }
        }
        (Value::Array(released), Value::Array(now)) => {
            assert_eq!(released.len(), now.len(), "the length of {at}");
            for (index, (released, now)) in released.iter().zip(now).enumerate() {
                assert_holds(released, now, &format!("{at}[{index}]"));
            }
        }
        (Value::String(_), Value::String(_)) if is_inner_name(at) => {}
        (Value::Number(released), _) if is_rate(at) => {
            let rounded: f64 = format!("{:.10e}", released.as_f64().unwrap()).parse().unwrap();
            assert_eq!(now.as_f64(), Some(rounded), "{at}");
        }
        _ => assert_eq!(released, now, "{at}"),
    }
}

/// A sweep's rates have 11 digits, where version 0.1.0 printed 0.30175 as 0.30174999999999996.
fn is_rate(at: &str) -> bool {
    at.starts_with("merge ")
        && [".offered", ".throughput", ".saturation"].iter().any(|key| at.ends_with(key))
}

/// Whether a key of netlist.json names a switch's instance or a plane's module.
fn is_inner_name(at: &str) -> bool {
    let path = at.split('.').collect_vec();
    matches!(path[..], [.., "instance"] | [.., "planes", _, "name"])
}

#[test]
fn designs_keep_their_top_module_ports_and_files() {
    #[derive(Deserialize)]
    struct Interface {
        top: String,
        /// In order. `<name` is an input and `>name` an output, with `:width` if that is over 1.
        ports: Words,
        /// With `*` for the top module's name.
        files: Words,
    }
    let project = project();
    for (design, Interface { top, ports, files }) in data::<BTreeMap<String, _>>("interfaces.json")
    {
        project.run(&format!("generate {design}.yaml -o out")).succeeded();
        for file in files.replace('*', &top).split(' ') {
            assert!(project.path("out").join(file).is_file(), "{design} lacks {file}");
        }
        let script = format!("read_verilog -lib rtl/{top}.v; write_json");
        let read = project.tool("yosys", &["-q", "-p", &script]).succeeded().json();
        let now = read["modules"][&top]["ports"].as_object().expect(&top).iter();
        let now = now.map(|(name, port)| {
            let direction = match port["direction"].as_str().unwrap() {
                "input" => "<",
                "output" => ">",
                other => other,
            };
            match port["bits"].as_array().unwrap().len() {
                1 => format!("{direction}{name}"),
                width => format!("{direction}{name}:{width}"),
            }
        });
        assert_eq!(now.format(" ").to_string(), ports, "the ports of {design}");
    }
}

#[test]
fn makefiles_keep_their_variables_and_targets() {
    #[derive(Deserialize)]
    struct Makefile {
        targets: Words,
        /// Each one's default, or null if that is not promised.
        variables: BTreeMap<String, Option<String>>,
    }
    for (design, Makefile { targets, variables }) in data::<BTreeMap<String, _>>("makefiles.json") {
        let project = generated(&design);
        for target in targets.split(' ') {
            let plan = project.tool("make", &["-ns", target]).succeeded().stdout;
            assert!(!plan.is_empty(), "{design}: {target} does nothing");
        }
        for (name, default) in variables {
            let plan = |goal: &[&str], value: &str| {
                project.tool("make", &[&["-n", &format!("{name}={value}")], goal].concat()).stdout
            };
            let [one, other] = match name.as_str() {
                "SIM" => ["icarus", "verilator"],
                "RTL" => ["Makefile", "README.md"],
                _ => ["0", "1"],
            };
            let matters = |goal: &[&str]| plan(goal, one) != plan(goal, other);
            assert!(matters(&[]) || matters(&["verilator"]), "{design}: {name} has no effect");
            if let Some(default) = default {
                let rule = format!("default-value: ; @echo '$({name})'");
                let now = project.tool("make", &["-s", "--eval", &rule, "default-value"]).stdout;
                assert_eq!(now.trim(), default, "{design}: the default of {name}");
            }
        }
    }
}

#[test]
fn commands_keep_their_flags() {
    #[derive(Deserialize)]
    struct Flags {
        bare: Words,
        with_value: Words,
        /// The words that a flag takes, as `--flag=word`.
        choices: Words,
    }
    let project = Project::new("");
    project.run("--version").succeeded().said(env!("CARGO_PKG_VERSION"));
    for (command, Flags { bare, with_value, choices }) in data::<BTreeMap<String, _>>("flags.json")
    {
        // Arguments are read in order, so a wrong one is refused before `--help` is reached.
        project.run(&format!("{command} --nonesuch --help")).exited(2);
        for flag in bare.split_whitespace().chain(choices.split_whitespace()) {
            project.run(&format!("{command} {flag} --help")).succeeded();
        }
        for flag in with_value.split_whitespace() {
            project.run(&format!("{command} {flag}")).exited(2).said("a value is required");
        }
    }
}

/// Adds each path in `value`, such as `.planes[].name`, with each type that it passes for.
fn add_types(value: &Value, at: &str, found: &mut BTreeSet<(&'static str, String)>) {
    let types: &[_] = match value {
        Value::Null => &[],
        Value::Bool(_) => &["boolean"],
        Value::Number(number) if number.is_f64() => &["number"],
        Value::Number(_) => &["number", "integer"],
        Value::String(_) => &["string"],
        Value::Array(items) => {
            items.iter().for_each(|item| add_types(item, &format!("{at}[]"), found));
            &["array"]
        }
        Value::Object(keys) => {
            keys.iter().for_each(|(key, item)| add_types(item, &format!("{at}.{key}"), found));
            &["object"]
        }
    };
    found.extend(types.iter().chain(&["any"]).map(|&kind| (kind, at.to_owned())));
}

/// The runs include central settings, a matrix, a replay and the merging of stored shards.
#[test]
fn commands_keep_their_exit_statuses_keys_and_results() {
    #[derive(Deserialize)]
    struct Outcome {
        status: i32,
        /// The paths of each type.
        keys: BTreeMap<String, Words>,
        /// The keys whose values are promised too.
        values: Option<Value>,
    }
    let project = project();
    for (command, Outcome { status, keys, values }) in data::<BTreeMap<String, _>>("runs.json") {
        let run = project.run(&format!("{command} --json"));
        assert_eq!(run.status, status, "{command}\n{}", run.stderr);
        let (now, mut found) = (run.json(), BTreeSet::new());
        add_types(&now, "", &mut found);
        for (kind, paths) in &keys {
            for path in paths.split(' ') {
                assert!(found.contains(&(kind, path.into())), "{command}: no {kind} at {path}");
            }
        }
        values.inspect(|values| assert_holds(values, &now, &format!("{command}: ")));
    }
    let mut without_tools = project.command("simulate bus.yaml --simulator icarus");
    Run::of(without_tools.env("PATH", "")).exited(3);
}

#[test]
fn kinds_keep_their_names_keys_and_routings() {
    let now = Project::new("").json("list");
    for (name, lists) in data::<BTreeMap<String, BTreeMap<String, Words>>>("kinds.json") {
        let kinds = now["kinds"].as_array().unwrap();
        let kind = kinds.iter().find(|kind| kind["name"] == name).expect(&name);
        for (list, words) in lists {
            for word in words.split_whitespace() {
                assert!(kind[&list].as_array().unwrap().contains(&word.into()), "{name}: {word}");
            }
        }
    }
}

#[test]
fn netlists_keep_their_values() {
    for design in ["sideband", "central", "named_streams", "small_system"] {
        let now = serde_json::from_str(&generated(design).read("out/netlist.json")).unwrap();
        assert_holds(&data(&format!("netlists/{design}.json")), &now, design);
    }
}

#[test]
fn a_trace_is_reproduced_by_the_model_the_verilog_and_make() {
    let project = generated("sideband");
    let run = "simulate sideband.yaml --cycles 100 --rate 0.4 --stall 0.2 --pause 0.1 --seed 7";
    for simulator in ["model", "icarus"] {
        project.run(&format!("{run} --simulator {simulator} --trace {simulator}.csv")).succeeded();
    }
    let options = ["CYCLES=100", "RATE=0.4", "STALL=0.2", "PAUSE=0.1", "SEED=7", "TRACE=make.csv"];
    project.tool("make", &options).succeeded();
    for file in ["model.csv", "icarus.csv", "out/make.csv"] {
        assert_eq!(project.read(file), project.read("trace.csv"), "{file}");
    }
}

#[test]
fn files_for_software_keep_their_settings_and_addresses() {
    let project = generated("small_system");
    project.run("permute omega.yaml --file pairs.csv --readmemh out/settings.hex --header out/settings.h").succeeded();
    let words = |file: &str| {
        let text = project.read(file);
        let code = text.lines().filter(|line| !line.trim_start().starts_with(['/', '*']));
        code.flat_map(str::split_whitespace).map(String::from).collect_vec()
    };
    for file in ["settings.hex", "settings.h", "small_system.h", "small_system.ld"] {
        let mut now = words(&format!("out/{file}")).into_iter();
        for word in words(file) {
            assert!(now.contains(&word), "{file} has lost `{word}`, or has it in another place");
        }
    }
}

/// `prove` names the first kind that the design lacks, before it proves anything. So a refusal of
/// the last word shows that all the others are known.
#[test]
fn prove_knows_the_released_kinds_of_block() {
    let project = project();
    for (design, kinds) in data::<BTreeMap<String, Words>>("proofs.json") {
        let only = kinds.replace(' ', ",");
        let run = project.run(&format!("prove {design} --only {only},nonesuch --json"));
        let refusal = run.exited(2).json();
        let first_named = refusal["error"].as_str().unwrap().split('`').nth(1);
        assert_eq!(first_named, Some("nonesuch"), "{design}: {refusal}");
    }
}
