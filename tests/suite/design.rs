//! A design as a value: read, written, and built by hand.

use std::fs;

use flitwright::Network;
use flitwright::design::{Design, Endpoint, Flow, Id, Link, Protocol, Switches, Topology};
use itertools::Itertools;

use crate::support::{Project, examples, refusal};

fn read(text: &str) -> Design {
    Design::from_text("noc.yaml", text, &[]).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

#[test]
fn serde_yaml_reads_what_our_reader_does_and_writing_loses_nothing() {
    let list = Project::new("").json("list");
    let samples = list["kinds"].as_array().unwrap().iter().map(|kind| &kind["samples"]);
    let samples = samples.flat_map(|all| all.as_array().unwrap()).map(|it| it.as_str().unwrap());
    let files = examples().into_iter().map(|file| fs::read_to_string(file).unwrap());
    let odd_names = "topology: {kind: custom, switches: ['0x10', 'true', '~', 'a: b', 007, 1.50]}";
    for text in files.chain(samples.map(String::from)) {
        let mut theirs: Design = serde_yaml::from_str(&text).expect(&text);
        theirs.name.get_or_insert("noc".into());
        assert_eq!(theirs, read(&text));
        assert_eq!(read(&theirs.to_yaml()), theirs);
    }
    assert_eq!(read(&read(odd_names).to_yaml()), read(odd_names));
}

fn system() -> Design {
    let mut design = Design::new(Topology::sized("mesh", [2, 2]));
    design.router.buffer_depth = 4;
    design.endpoints = vec![
        Endpoint::manager("cpu", Protocol::Axi4Lite),
        Endpoint::subordinate("ram", Protocol::Axi4Lite, 0x8000, 256),
    ];
    design.flows = vec![Flow::new(["cpu"], [1])];
    design
}

#[test]
fn a_design_built_by_hand_is_written_short_and_gives_the_hardware_of_its_file() {
    let design = system();
    insta::assert_snapshot!(design.to_yaml());
    let project = Project::generated(&design.to_yaml());
    design.generate(project.path("own")).unwrap();
    for file in ["rtl/noc.v", "netlist.json"] {
        assert_eq!(project.read(&format!("own/{file}")), project.read(&format!("out/{file}")));
    }
    let mut graph = Topology::new("custom");
    graph.switches = Some(Switches::Names(["a", "b", "c"].map(Id::from).into()));
    graph.links = vec![Link::new("a", "b"), Link::new(1, "c")];
    assert_eq!(Network::from_design(&Design::new(graph)).unwrap().route(0, 2).unwrap(), [0, 1, 2]);
}

#[test]
fn a_mistake_in_a_design_built_by_hand_is_named_by_its_key() {
    let slips: [fn(&mut Design); 10] = [
        |design| *design = Design::default(),
        |design| (design.data_width, design.router.buffer_depth) = (0, usize::MAX),
        |design| design.topology.radix = Some(2),
        |design| design.topology.size = Some([].into()),
        |design| design.topology = Topology::sized("mesh", [4, 0]),
        |design| design.routing = Some("zx".into()),
        |design| design.endpoints[1].at = vec![4],
        |design| design.endpoints[1].size = Some(u128::MAX),
        |design| design.endpoints[0].count = Some(0),
        |design| design.flows[0].to.push("rom".into()),
    ];
    let refused = |slip: fn(&mut Design)| {
        let mut design = system();
        slip(&mut design);
        format!("error: {}", design.check().unwrap_err())
    };
    insta::assert_snapshot!(slips.map(refused).join("\n\n"));
}

/// No two destinations are neighbours, so the flows have half a million ranges.
#[test]
fn many_managers_may_alternate_with_many_subordinates() {
    let at = |first: usize| (first..1440).step_by(2).join(", ");
    let (even, odd) = (at(0), at(1));
    let design = |from: &str, to: &str| {
        format!(
            "topology: {{kind: tree, arity: 38, levels: 3, leaves_only: true}}
flows: {{from: m, to: s}}
endpoints: [{{name: m, count: 720, at: [{even}]{from}}}, {{name: s, count: 720, at: [{odd}]{to}}}]\n"
        )
    };
    let streams = Project::new(&(design("", "") + "ports: packed"));
    assert_eq!(streams.json("check noc.yaml")["pairs"], 720 * 720);
    // Wiring so many decoders is slow. The weights are counted once a plane has been proved.
    let (manager, subordinate) = ("role: manager", "role: subordinate, base: 0, size: 64");
    let [from, to] = [manager, subordinate].map(|role| format!(", protocol: axi4_lite, {role}"));
    let said = refusal(&(design(&from, &to) + "router: {arbiter: weighted, weights: 1}"));
    assert!(said.contains("`weights` must be a list of 1444"), "{said}");
}

#[test]
fn a_failed_proof_names_the_endpoints() {
    let streams = "endpoints: [{name: cam}, {name: dsp}, {name: lcd}]";
    let said =
        refusal(&format!("topology: {{kind: custom, switches: 3, links: [[0, 1]]}}\n{streams}"));
    assert!(said.contains("no route from `cam` to `lcd`"), "{said}");
    let ring = "topology: {kind: ring, one_way: true}\nrouter: {virtual_channels: 1}";
    let said = refusal(&format!("{ring}\n{streams}"));
    assert!(
        said.contains("a packet from `dsp` to `cam` holds") && !said.contains("--set"),
        "{said}"
    );
}

#[test]
fn no_refusal_advises_a_key_that_would_be_refused() {
    let buses = system().to_yaml().replace("router:\n  buffer_depth: 4\n", "");
    let mesh = "topology: {kind: mesh, size: 2x2}\n";
    for (start, keys, reason, bad_advice) in [
        (&*buses, "routing: adaptive", "in order", "ordering: none"),
        (&buses, "routing: adaptiv", "unknown value", "adaptive"),
        (&buses, "router: {virtual_channels: 9}", "keeps to its channel", "ordering: none"),
        (&buses, "router: {switching: cut_through}", "a burst is one packet", "max_packet_length"),
        (&buses, "router: {control: central}", "route them itself", "switching: circuit"),
        (&buses, "broadcast: true", "plane of streams", "max_packet_length"),
        (mesh, "routing: adaptive\nrouter: {switching: circuit}", "one route", "ordering: none"),
        (mesh, "routing: adaptive\nrouter: {queuing: output}", "must be known", "ordering: none"),
        (mesh, "router: {switching: circuit, weights: 1}", "keep its turn", "weighted"),
    ] {
        let said = refusal(&format!("{start}{keys}"));
        assert!(said.contains(reason) && !said.contains(bad_advice), "{said}");
    }
}
