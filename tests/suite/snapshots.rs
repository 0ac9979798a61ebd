//! What `generate` writes, for designs small enough to read.

use itertools::Itertools;

use crate::support::Project;

fn rtl(project: &Project, wanted: impl Fn(&str) -> bool) -> String {
    let list = project.read("out/noc.f");
    let text = list
        .lines()
        .filter(|file| wanted(file))
        .map(|file| project.read(&format!("out/{file}")))
        .join("\n");
    text.replace(env!("CARGO_PKG_VERSION"), "VERSION")
}

/// The blocks are the same in every design, so one snapshot has them.
fn is_particular(file: &str) -> bool {
    ["rtl/noc.v", "rtl/noc_router", "rtl/noc_switch", "rtl/noc_address"]
        .iter()
        .any(|start| file.starts_with(start))
}

#[test]
fn crossbar() {
    let project = Project::generated("{topology: {kind: crossbar, size: [2, 3]}, data_width: 8}");
    insta::assert_snapshot!("crossbar_verilog", rtl(&project, |_| true));
    insta::assert_snapshot!(
        "crossbar_readme",
        project.read("out/README.md").replace(env!("CARGO_PKG_VERSION"), "VERSION")
    );
}

#[test]
fn omega() {
    let project = Project::generated(
        "{topology: {kind: omega, size: 4}, data_width: 8, reset: {active: low}}",
    );
    insta::assert_snapshot!("omega_verilog", rtl(&project, is_particular));
    insta::assert_snapshot!("omega_netlist", project.read("out/netlist.json"));
}

#[test]
fn mesh() {
    let project = Project::generated(
        "{topology: {kind: mesh, size: [2, 2]}, data_width: 8, loopback: false}",
    );
    insta::assert_snapshot!(
        "mesh_verilog",
        rtl(&project, |file| ["rtl/noc.v", "rtl/noc_router_x0_y0.v"].contains(&file))
    );
    insta::assert_snapshot!("mesh_netlist", project.read("out/netlist.json"));
}

#[test]
fn system() {
    let project = Project::generated(
        "
topology: {kind: crossbar}
address_width: 16
endpoints:
  - {name: cpu, protocol: axi4_lite, role: manager}
  - {name: uart, protocol: apb, role: subordinate, base: 0x1000, size: 64, clock: slow}
  - {name: camera, data_width: 8}
  - {name: screen}
flows: [{from: cpu, to: uart}, {from: camera, to: screen}]
",
    );
    insta::assert_snapshot!("system_top", rtl(&project, |file| file == "rtl/noc.v"));
    let is_endpoint =
        |file: &str| ["cpu", "uart", "camera", "screen"].iter().any(|name| file.contains(name));
    insta::assert_snapshot!("system_endpoints", rtl(&project, is_endpoint));
    insta::assert_snapshot!(
        "system_readme",
        project.read("out/README.md").replace(env!("CARGO_PKG_VERSION"), "VERSION")
    );
}
