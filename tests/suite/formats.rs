//! The files for other tools, each read by a program that is not ours. The ports that they name are
//! held against Yosys's reading of the top module, and their addresses against the C headers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Project, Run, python_tool, repository};

const MANAGERS: [&str; 8] = ["cpu", "reg", "class", "clk", "proc", "None", "set", "irq"];
/// It has one map, which fills the addresses, and no streams.
const ONE_VIEW: &str = "{name: all, topology: {kind: crossbar}, endpoints: [
    {name: cpu, protocol: wishbone, role: manager, data_width: 8, access: write_only},
    {name: ram, protocol: apb, role: subordinate, base: 0, size: 4GiB}]}";

/// Whether each is an input, and its width.
type Ports = BTreeMap<String, (bool, usize)>;

pub fn reader(file: &str) -> String {
    repository().join("tests/readers").join(file).to_str().unwrap().into()
}

fn from_file(design: &str) -> Project {
    Project::generated(&fs::read_to_string(reader(design)).unwrap())
}

fn designs() -> [Project; 4] {
    [
        from_file("system.yaml"),
        Project::generated(ONE_VIEW),
        from_file("streams.yaml"),
        from_file("tables.yaml"),
    ]
}

pub fn python(project: &Project, script: &str, arguments: &[&str]) -> Run {
    let (python, script) = (python_tool("python"), reader(script));
    project.tool("env", &[&["PYTHONPATH=.", &python, "-B", &script], arguments].concat())
}

fn module(project: &Project, script: &str, name: &str) -> Value {
    let run = project.tool("yosys", &["-q", "-p", &format!("{script}; write_json")]);
    run.succeeded().json()["modules"][name].take()
}

fn top(project: &Project) -> Value {
    module(project, "read_verilog -lib rtl/all.v", "all")
}

fn ports(top: &Value) -> Ports {
    let port = |it: &Value| (it["direction"] == "input", it["bits"].as_array().unwrap().len());
    top["ports"].as_object().unwrap().iter().map(|(name, it)| (name.clone(), port(it))).collect()
}

/// The constants of a C header, without the design's name.
fn constants(project: &Project, header: &str) -> BTreeMap<String, u64> {
    let constant = |line: &str| {
        let (name, value) = line.strip_prefix("#define ALL_")?.split_once(" ALL_UNSIGNED(0x")?;
        Some((name.into(), u64::from_str_radix(value.trim_end_matches(')'), 16).ok()?))
    };
    project.read(&format!("out/{header}")).lines().filter_map(constant).collect()
}

/// The base and the size of each region in a C header.
fn regions(project: &Project, header: &str) -> BTreeSet<[u64; 2]> {
    let all = constants(project, header);
    let bases = all.iter().filter(|(name, _)| name.contains("_BASE"));
    bases.map(|(name, &base)| [base, all[&name.replace("_BASE", "_SIZE")]]).collect()
}

/// Holds a manager's blocks against its header. The default subordinate must fill the rest.
#[track_caller]
fn assert_map(project: &Project, manager: &str, blocks: &Value) {
    let range = |it: &Value| ["base", "size"].map(|key| it[key].as_u64().unwrap());
    let blocks = blocks.as_object().expect(manager);
    let own = blocks.iter().filter(|(name, _)| !name.starts_with("default"));
    let own: BTreeSet<_> = own.map(|(_, it)| range(it)).collect();
    assert_eq!(own, regions(project, &format!("all_{manager}.h")), "{manager}");
    // A narrow region leaves a hole up to the end of the manager's word.
    let all = blocks.values().map(range).sorted().chain([[1 << 40, 0]]);
    let gaps = [[0, 0]].into_iter().chain(all).tuple_windows().map(|(a, b)| b[0] - (a[0] + a[1]));
    assert!(gaps.into_iter().all(|it| it < 4), "{manager}: {blocks:?}");
}

#[track_caller]
fn assert_registers(project: &Project, status: &Value) {
    let (header, registers) =
        (constants(project, "all.h"), status["registers"].as_object().unwrap());
    let addresses = header.iter().filter(|(_, it)| (0xf000_0000..0xf000_1000).contains(*it));
    let addresses = addresses.filter_map(|(name, &it)| Some((name.strip_prefix("STATUS_")?, it)));
    let expected = addresses.filter(|(name, _)| !["BASE", "LAST"].contains(name)).collect_vec();
    let read = registers.iter().map(|(name, it)| (name.as_str(), it.as_u64().unwrap()));
    assert_eq!(read.sorted().collect_vec(), expected);
    assert!(registers.contains_key("SIGNAL_STALLS"));
}

#[test]
fn the_example_puts_each_port_on_a_wire_of_its_own() {
    let packed = "{name: all, topology: {kind: crossbar, size: 2}}";
    let central = "{name: all, topology: {kind: benes, size: 4}, \
                   router: {switching: circuit, control: central}}";
    for project in designs().into_iter().chain([packed, central].map(Project::generated)) {
        let example = module(&project, "read_verilog all_example.v", "all_example");
        let connections = example["cells"]["network"]["connections"].as_object().unwrap();
        let widths = connections.iter().map(|(port, bits)| {
            assert_eq!(example["netnames"][port]["bits"], *bits);
            (port.clone(), bits.as_array().unwrap().len())
        });
        let expected = ports(&top(&project)).into_iter().map(|(port, (_, width))| (port, width));
        assert_eq!(widths.sorted().collect_vec(), expected.collect_vec());
    }
    let lint = ["--lint-only", "-Wall", "-f", "all.f", "all_example.v"];
    Project::generated(ONE_VIEW).tool("verilator", &lint).succeeded();
}

#[test]
fn vivado_finds_each_port_in_an_interface_on_its_own_clock() {
    let top = top(&from_file("system.yaml"));
    let attribute = |port: &str, name: &str| {
        top["netnames"][port]["attributes"][format!("X_INTERFACE_{name}")].as_str().map(str::trim)
    };
    let mut clocks = BTreeMap::new();
    for (clock, reset) in
        [("clk", "rst_n"), ("class_clk", "class_rst_n"), ("fast_clk", "fast_rst_n")]
    {
        let settings = attribute(clock, "PARAMETER").unwrap().split(", ");
        let settings: BTreeMap<_, _> = settings.filter_map(|it| it.split_once(' ')).collect();
        assert_eq!(settings["ASSOCIATED_RESET"], reset);
        assert!(attribute(reset, "PARAMETER").unwrap().ends_with("POLARITY ACTIVE_LOW"));
        for bus in settings["ASSOCIATED_BUSIF"].split(':') {
            assert_eq!(clocks.insert(bus, clock), None, "{bus} has two clocks");
        }
    }
    let (all, mut seen) = (ports(&top), BTreeSet::new());
    for port in all.keys().filter(|port| attribute(port, "IGNORE").is_none()) {
        let (kind, bus, signal) =
            attribute(port, "INFO").expect(port).split(' ').collect_tuple().unwrap();
        assert!(seen.insert((bus, signal)), "{bus} has {signal} twice");
        assert_eq!(kind.contains(":interface:"), clocks.contains_key(bus), "{port}");
    }
    let mut own =
        clocks.iter().filter(|(_, clock)| **clock != "clk").map(|(bus, it)| format!("{bus} {it}"));
    assert_eq!(own.join(", "), "class class_clk, field class_clk, in_s_axis fast_clk, w class_clk");
    for (port, name, expected) in [
        ("cpu_awuser", "INFO", "xilinx.com:interface:aximm:1.0 cpu AWUSER"),
        ("clk_psel", "INFO", "xilinx.com:interface:apb:1.0 clk_bus PSEL"),
        ("memory_hreadyout", "INFO", "xilinx.com:interface:ahblite:2.0 memory HREADY_OUT"),
        ("lambda_m_axis_tvalid", "MODE", "master"),
        ("reg_araddr", "MODE", "slave"),
        ("reg_araddr", "PARAMETER", "PROTOCOL AXI4LITE, READ_WRITE_MODE READ_ONLY"),
        ("irq", "PARAMETER", "SENSITIVITY LEVEL_HIGH"),
        ("class_detach", "IGNORE", "true"),
    ] {
        assert!(attribute(port, name).is_some_and(|it| it.contains(expected)), "{port}: {name}");
    }
}

#[test]
fn icarus_reads_the_attributes_of_a_clock_with_very_many_interfaces() {
    let name = "long".repeat(8);
    let project = Project::generated(&format!(
        "{{topology: {{kind: bus}}, data_width: 1, endpoints: [{{name: {name}, count: 256}}]}}"
    ));
    let top = project.read("out/rtl/noc.v");
    project.write("out/ports.v", format!("{}); endmodule", top.split_once("\n);").unwrap().0));
    project.tool("iverilog", &["-t", "null", "ports.v"]).succeeded();
}

#[test]
fn ip_xact_is_valid_and_has_the_ports_and_the_maps() {
    let designs = designs();
    let reads =
        designs.each_ref().map(|it| python(it, "ip_xact.py", &["all.xml"]).succeeded().json());
    for project in &designs {
        let text = project.read("out/all.xml");
        let document = roxmltree::Document::parse(&text).unwrap();
        let all = |tag| document.descendants().filter(move |it| it.has_tag_name(tag));
        let inner = |node: roxmltree::Node, tag| {
            node.descendants().find(|it| it.has_tag_name(tag))?.text().map(String::from)
        };
        let read = all("port").map(|it| {
            let width = inner(it, "left").map_or(1, |left| left.parse::<usize>().unwrap() + 1);
            (inner(it, "name").unwrap(), (inner(it, "direction").unwrap() == "in", width))
        });
        let expected = ports(&top(project));
        assert_eq!(read.collect::<Ports>(), expected);
        assert!(all("physicalPort").all(|it| expected.contains_key(&inner(it, "name").unwrap())));
        // The schema does not follow a reference to a segment.
        for link in all("subspaceMap") {
            let named = |tag, key| {
                all(tag).filter(move |it| inner(*it, "name").as_deref() == link.attribute(key))
            };
            let space = named("addressSpace", "masterRef").next();
            assert!(
                named("segment", "segmentRef").any(|it| it.ancestors().any(|it| Some(it) == space))
            );
        }
    }
    let (project, read) = (&designs[0], &reads[0]);
    assert_eq!(read["defined"], serde_json::json!(["None", "chosen", "default", "set"]));
    assert_eq!(read["buses"].as_object().unwrap().len(), 8 + 10 + 3);
    assert_eq!((&read["buses"]["class"], &read["buses"]["w"]), (&"AXI".into(), &"APB4".into()));
    assert_eq!(read["files"], project.read("out/all.f").lines().collect::<Value>());
    for manager in ["cpu", "reg", "class"] {
        assert_map(project, manager, &read["maps"][manager]);
    }
    assert_registers(project, &read["maps"]["cpu"]["status"]);
    let text = project.read("out/all.xml").split_whitespace().join("");
    let remapped = "cpu.rom_1</ipxact:name><ipxact:addressOffset>'h1000<";
    assert!(text.contains(remapped));
    assert!(project.read("out/README.md").contains("| `ipxact/` |"));
}

#[test]
fn system_rdl_elaborates_to_each_managers_map() {
    let [project, one_view, streams, _] = &designs();
    let run = python(project, "system_rdl.py", &["all.rdl"]).succeeded();
    let read = run.json();
    assert_eq!(run.stderr, "");
    MANAGERS.iter().for_each(|manager| assert_map(project, manager, &read[manager]));
    let status = &read["cpu"]["status"];
    assert_registers(project, status);
    for bit in ["VALID", "WRITE", "UNMAPPED", "MORE"] {
        let expected = constants(project, "all.h")[&format!("STATUS_ERROR_{bit}")];
        assert_eq!(status["fields"][format!("ERROR_{bit}")], expected);
    }
    let read = python(one_view, "system_rdl.py", &["all.rdl"]).succeeded().json();
    assert_eq!(read["all"]["ram"]["size"], 1u64 << 32);
    assert!(!streams.path("out/all.rdl").exists());
}

#[test]
fn dtc_compiles_each_device_tree_without_a_warning() {
    let compiled = |project: &Project, file: &str, more: &str| {
        project.write("out/board.dts", format!("/dts-v1/;\n/include/ \"{file}\"\n{more}"));
        assert_eq!(project.tool("dtc", &["-o", "board.dtb", "board.dts"]).succeeded().stderr, "");
        let get = |arguments: &[&str]| project.tool("fdtget", arguments).succeeded().stdout;
        let nodes = get(&["-l", "board.dtb", "/bus-all"]);
        let region = |node| {
            let cells = get(&["-tu", "board.dtb", &format!("/bus-all/{node}"), "reg"]);
            let cells = cells.split_whitespace().map(|it| it.parse::<u64>().unwrap()).collect_vec();
            [cells[0] << 32 | cells[1], cells[2] << 32 | cells[3]]
        };
        nodes.lines().map(region).collect::<BTreeSet<_>>()
    };
    let [project, one_view, ..] = &designs();
    for manager in MANAGERS {
        let read = compiled(project, &format!("all_{manager}.dtsi"), "");
        assert_eq!(read, regions(project, &format!("all_{manager}.h")), "{manager}");
    }
    // The managers disagree about address 0.
    let agreed = regions(project, "all.h").into_iter().filter(|[base, _]| *base > 0).collect();
    assert_eq!(compiled(project, "all.dtsi", "&all_field { compatible = \"ns16550a\"; };"), agreed);
    let get = |node, key| project.tool("fdtget", &["board.dtb", node, key]).succeeded().stdout;
    let (uart, clock) = ("/bus-all/field@10000000", "/clock-all-class_clk");
    assert_eq!([get(uart, "compatible"), get(uart, "reg-shift")], ["ns16550a\n", "2\n"]);
    assert_eq!(get(uart, "clocks"), get(clock, "phandle"));
    assert_eq!(get(clock, "clock-frequency"), "25000000\n");
    assert_eq!(compiled(one_view, "all.dtsi", ""), [[0, 1 << 32]].into());
}

#[test]
fn the_platform_designer_script_adds_each_port_once() {
    let runs = designs().map(|project| {
        let run =
            project.tool("tclsh", &[&reader("platform_designer.tcl"), "all_hw.tcl"]).succeeded();
        let rows = |kind| run.stdout.lines().filter_map(move |line| line.strip_prefix(kind));
        let read = rows("port ").map(|row| {
            let (name, direction, width) = row.split(' ').next_tuple().unwrap();
            (name.to_owned(), (direction == "input", width.parse::<usize>().unwrap()))
        });
        assert_eq!(read.sorted().collect_vec(), ports(&top(&project)).into_iter().collect_vec());
        assert!(rows("file ").unique().eq(project.read("out/all.f").lines()));
        run
    });
    for line in [
        "interface cpu axi4 end",
        "interface rom axi4lite start",
        "interface lambda_s_axis axi4stream end",
        "interface in_s_axis conduit end",
        "interface irq interrupt end",
        "port fast_rst_n input 1 fast_rst_n reset_n",
        "property field associatedClock class_clk",
        "property class_detach associatedClock clk",
        "property None addressUnits SYMBOLS",
        "property clk_pstrb TERMINATION_VALUE 15",
    ] {
        assert!(runs[0].stdout.lines().contains(&line), "{line}");
    }
}

#[test]
fn litex_connects_each_port_and_the_module_is_clean_python() {
    let designs = designs();
    for (nth, project) in designs.iter().enumerate() {
        let maps = python(project, "litex_ports.py", &["all_litex"]).succeeded().json();
        let wrapper = module(project, "read_verilog top.v; proc", "top");
        let cells = wrapper["cells"].as_object().unwrap();
        let instance = cells.values().find(|it| it["type"] == "all").unwrap();
        let widths = instance["connections"].as_object().unwrap().iter();
        let widths = widths.map(|(port, bits)| (port.clone(), bits.as_array().unwrap().len()));
        let expected = ports(&top(project)).into_iter().map(|(port, (_, width))| (port, width));
        assert_eq!(widths.sorted().collect_vec(), expected.collect_vec());
        if nth == 0 {
            MANAGERS.iter().for_each(|manager| assert_map(project, manager, &maps[manager]));
        }
        let ruff = python_tool("ruff");
        project.tool(&ruff, &["check", "all_litex.py"]).succeeded();
        project.tool(&ruff, &["format", "--diff", "all_litex.py"]).succeeded();
    }
    // LiteX has no annotations.
    let strict =
        ["--strict", "--ignore-missing-imports", "--allow-subclassing-any", "all_litex.py"];
    designs[0].tool(&python_tool("mypy"), &strict).succeeded();
}
