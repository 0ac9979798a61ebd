//! Time and memory of `generate`, beside floogen if that is on PATH, of `analyze`, and of
//! `check` on routing tables.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use wait4::Wait4;

const RUNS: usize = 3;
const COMPARED: &str = "{kind: mesh, size: [32, 32]}";

const TOPOLOGIES: [&str; 5] = [
    COMPARED,
    "{kind: mesh, size: [64, 64]}",
    "{kind: omega, size: 4096}",
    "{kind: torus, size: [16, 16, 16]}",
    "{kind: hypercube, size: 4096}",
];

/// Each has 1,024 endpoints.
const ANALYZED: [&str; 8] = [
    COMPARED,
    "{kind: torus, size: [32, 32]}",
    "{kind: hypercube, size: 1024}",
    "{kind: ring, size: 1024}",
    "{kind: omega, size: 1024}",
    "{kind: benes, size: 1024}",
    "{kind: fat_tree, switch_ports: 16, levels: 3}",
    "{kind: crossbar, size: 1024}",
];

/// The same 32x32 mesh, in floogen's format.
const FLOOGEN_MESH: &str = "
name: mesh
description: a mesh
network_type: axi
routing: {route_algo: XY, use_id_table: true}
protocols:
  - {name: into, protocol: AXI4, data_width: 32, addr_width: 32, id_width: 2, user_width: 1}
  - {name: from, protocol: AXI4, data_width: 32, addr_width: 32, id_width: 2, user_width: 1}
endpoints:
  - name: tile
    array: [32, 32]
    addr_range: {base: 0, size: 4096}
    mgr_port_protocol: [into]
    sbr_port_protocol: [from]
routers: [{name: router, array: [32, 32], degree: 5}]
connections:
  - {src: tile, dst: router, src_range: [[0, 31], [0, 31]], dst_range: [[0, 31], [0, 31]], dst_dir: Eject}
";

struct Cost {
    cpu_seconds: f64,
    megabytes: u64,
}

fn main() {
    let flitwright = Path::new(env!("CARGO_BIN_EXE_flitwright"));
    println!("| Network | CPU seconds | Peak MB |\n|---|---|---|");
    let mut ours = 0.0;
    for topology in TOPOLOGIES {
        let cost = median(flitwright, "generate noc.yaml -o out", &format!("topology: {topology}"));
        println!("| `{topology}` | {:.2} | {} |", cost.cpu_seconds, cost.megabytes);
        if topology == COMPARED {
            ours = cost.cpu_seconds;
        }
    }
    match which::which("floogen") {
        Ok(floogen) => {
            let cost = median(&floogen, "rtl --no-format -c noc.yaml -o out", FLOOGEN_MESH);
            println!("| floogen, the 32x32 mesh | {:.2} | {} |", cost.cpu_seconds, cost.megabytes);
            println!("\nOn that mesh Flitwright is {:.0} times as fast.", cost.cpu_seconds / ours);
        }
        Err(_) => println!("\nfloogen is not on PATH, so it was not run: `pip install floogen`."),
    }

    let arguments = "simulate noc.yaml --simulator verilator --cycles 100";
    let cost = measure(flitwright, arguments, "topology: {kind: mesh, size: [8, 8]}");
    println!("Verilator builds an 8x8 mesh's testbench in {:.1} CPU seconds.", cost.cpu_seconds);

    println!("\n| Network for `analyze` | CPU seconds | Peak MB |\n|---|---|---|");
    for topology in ANALYZED {
        let cost = median(flitwright, "analyze noc.yaml", &format!("topology: {topology}"));
        println!("| `{topology}` | {:.2} | {} |", cost.cpu_seconds, cost.megabytes);
    }

    // The last column stays level if the time grows with the square of the nodes.
    println!(
        "\n| Mesh with a failed switch, for `check` | CPU seconds | Microseconds a pair |\n|---|---|---|"
    );
    for side in [14u32, 23, 32, 45] {
        let (mesh, middle) =
            (format!("{{kind: mesh, size: {side}x{side}}}"), side / 2 * (side + 1));
        let design = format!("topology: {mesh}\nfaults: {{switches: [{middle}]}}");
        let seconds = median(flitwright, "check noc.yaml", &design).cpu_seconds;
        println!(
            "| {side}x{side} | {seconds:.2} | {:.2} |",
            1e6 * seconds / f64::from(side.pow(4))
        );
    }
}

fn median(program: &Path, arguments: &str, design: &str) -> Cost {
    let mut costs: Vec<Cost> = (0..RUNS).map(|_| measure(program, arguments, design)).collect();
    costs.sort_by(|a, b| a.cpu_seconds.total_cmp(&b.cpu_seconds));
    costs.swap_remove(RUNS / 2)
}

/// One run in a new folder, with the programs that it starts.
fn measure(program: &Path, arguments: &str, design: &str) -> Cost {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("noc.yaml"), design).unwrap();
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(folder.path()).stdout(Stdio::null());
    let ended = command.spawn().and_then(|child| child.wait4()).unwrap();
    assert!(ended.status.success(), "{program:?} {arguments} failed on {design}");
    let usage = ended.rusage;
    Cost {
        cpu_seconds: (usage.utime + usage.stime).as_secs_f64(),
        megabytes: usage.maxrss / 1_000_000,
    }
}
