//! Area, clock rate, latency and throughput of the emitted hardware, as Markdown tables.
//!
//!     cargo bench --bench hardware [-- peers|fabrics|scaling|generality|plain]
//!
//! It needs Yosys, nextpnr for both families, OpenSTA and the OSU 0.18 um cells.

pub mod support;

use support::{Design, in_parallel, number, print_table, run_parts};

const ICE40: &str = "--target ice40 --device hx8k --package ct256 --no-bram";
const ECP5: &str = "--target ecp5 --device 85k --package CABGA381 --no-bram";
const CELLS: &str = "--target cells --liberty /usr/share/qflow/tech/osu018/osu018_stdcells.lib";
const SATURATION: &str = "--traffic uniform --rate 1 --warmup 2000 --cycles 20000";

fn main() {
    run_parts(&[
        ("peers", peers),
        ("fabrics", fabrics),
        ("scaling", scaling),
        ("generality", generality),
        ("plain", plain_flip_flops),
    ]);
}

#[derive(Clone, Copy)]
struct Figures {
    luts: f64,
    flip_flops: f64,
    mhz: f64,
    /// In cycles: through the network, or for a mesh through one switch.
    latency: f64,
    /// With packets of 1 beat and of 4.
    throughput: [f64; 2],
}

impl Figures {
    const fn new(luts: u32, flip_flops: u32, mhz: f64, latency: u32, throughput: [f64; 2]) -> Self {
        let (luts, flip_flops, latency) = (luts as f64, flip_flops as f64, latency as f64);
        Self { luts, flip_flops, mhz, latency, throughput }
    }

    /// Millions of beats per second per input, per LUT.
    fn merit(&self) -> f64 {
        (self.throughput[0] + self.throughput[1]) / 2.0 * self.mhz / self.luts
    }

    fn row(&self, name: &str, best_peer: &Self) -> Vec<String> {
        let Self { luts, flip_flops, mhz, latency, throughput: [short, long] } = self;
        vec![
            name.into(),
            luts.to_string(),
            flip_flops.to_string(),
            format!("{mhz:.1}"),
            latency.to_string(),
            format!("{short:.3} / {long:.3}"),
            format!("{:.2}", self.merit() / best_peer.merit()),
        ]
    }
}

struct Contest {
    name: &'static str,
    topology: &'static str,
    /// The best first.
    peers: &'static [(&'static str, Figures)],
}

const CONTESTS: &[Contest] = &[
    Contest {
        name: "crossbar 4x4",
        topology: "crossbar, size: 4",
        peers: &[
            ("PULP `stream_xbar` (62a689b)", Figures::new(700, 316, 112.4, 1, [0.654, 0.596])),
            (
                "verilog-axis `axis_switch` (48ff7a7)",
                Figures::new(679, 352, 118.5, 3, [0.325, 0.547]),
            ),
        ],
    },
    Contest {
        name: "crossbar 8x8",
        topology: "crossbar, size: 8",
        peers: &[
            ("PULP `stream_xbar` (62a689b)", Figures::new(2552, 688, 87.8, 1, [0.618, 0.558])),
            (
                "verilog-axis `axis_switch` (48ff7a7)",
                Figures::new(2516, 800, 79.5, 3, [0.317, 0.523]),
            ),
        ],
    },
    Contest {
        name: "omega 8",
        topology: "omega, size: 8",
        peers: &[(
            "PULP `stream_omega_net` (62a689b)",
            Figures::new(2084, 1892, 101.5, 3, [0.544, 0.457]),
        )],
    },
    Contest {
        name: "mesh 4x4",
        topology: "mesh, size: [4, 4]",
        peers: &[
            (
                "BaseJump `bsg_wormhole_router` (b7788905)",
                Figures::new(9558, 5638, 68.0, 1, [0.539, 0.472]),
            ),
            ("FlooNoC `floo_router` (2fa02eb)", Figures::new(10746, 6052, 51.9, 1, [0.552, 0.483])),
        ],
    },
];

const PEERS_METHOD: &str = "\
iCE40 HX8K, 32-bit payload, no block RAM, median clock of seeds 1 to 3. Throughput is beats per cycle
per input at saturation, under uniform traffic. The last column is the mean of the two throughputs
x MHz / LUTs, over the best peer's. The meshes have no loopback and no source index, their latency is
for one switch, and their clock is a 3x2 mesh's, since no peer's 4x4 fits the chip.

The peers' rows are reference figures, not measured by this run. They were taken at the commits shown,
with Yosys 0.23 and nextpnr-ice40 0.4, in the same wrapper, with round-robin arbiters.
";

fn peers() {
    println!("## Beside open peers\n\n{PEERS_METHOD}");
    let ours = in_parallel(CONTESTS, |contest| measure_contestant(contest.topology));
    let mut rows = Vec::new();
    for (Contest { name, peers, .. }, ours) in CONTESTS.iter().zip(ours) {
        let best = &peers[0].1;
        rows.push(ours.row(&format!("**{name}: Flitwright**"), best));
        rows.extend(
            peers.iter().map(|(peer, figures)| figures.row(&format!("{name}: {peer}"), best)),
        );
    }
    let merit = "beats/s per LUT, relative";
    let header =
        ["design", "LUTs", "flip-flops", "MHz", "latency", "throughput, 1 / 4 beats", merit];
    print_table(&header, &rows);
}

fn measure_contestant(topology: &str) -> Figures {
    let is_mesh = topology.starts_with("mesh");
    let design = design(topology, 32, &format!("loopback: {}", !is_mesh));
    let (area, timed) = if is_mesh {
        let synth =
            |options| design.json("synth", &format!("{ICE40} --ignore m_axis_tid {options}"));
        (synth("--seeds 0"), synth("--seeds 3 --set topology.size=3x2"))
    } else {
        let result = design.json("synth", &format!("{ICE40} --seeds 3"));
        (result.clone(), result)
    };
    let switches = match is_mesh {
        true => design.json("route", "0 15")["switches"].as_array().map_or(0, Vec::len),
        false => 1,
    };
    Figures {
        luts: number(&area["luts"]),
        flip_flops: number(&area["flip_flops"]),
        mhz: number(&timed["fmax_mhz"]),
        latency: idle_latency(&design) / switches as f64,
        throughput: [1, 4].map(|beats| throughput(&design, SATURATION, beats)),
    }
}

/// A name, a topology, and PULP's LUT6s, square micrometres and MHz.
const FABRICS: &[(&str, &str, Option<[f64; 3]>)] = &[
    ("mesh 4x4", "mesh, size: [4, 4]", None),
    ("omega 8", "omega, size: 8", Some([1761.0, 594_153.0, 244.0])),
    ("crossbar 8x8", "crossbar, size: 8", Some([2190.0, 311_578.0, 254.0])),
    ("crossbar 4x4", "crossbar, size: 4", Some([530.0, 114_427.0, 280.0])),
];

fn fabrics() {
    println!("## In 6-input LUTs and in cells\n\nPULP's are reference figures, at 62a689b.\n");
    let rows = in_parallel(FABRICS, |&(name, topology, peer)| {
        let synth = |technology: &str, target: &str| {
            let design = design(topology, 32, &format!("technology: {technology}"));
            let bare = if peer.is_none() { "--set loopback=false --ignore m_axis_tid" } else { "" };
            design.json("synth", &format!("{target} {bare}"))
        };
        let mut row = vec![name.into(), synth("lut6", "--target xilinx")["luts"].to_string()];
        row.extend(peer.into_iter().flat_map(|[luts, their_area, their_mhz]| {
            let cells = synth("cells", CELLS);
            let (area, mhz) = (number(&cells["area_um2"]), number(&cells["fmax_mhz"]));
            [
                luts.to_string(),
                format!("{area:.0} / {mhz:.0}"),
                format!("{their_area} / {their_mhz}"),
                format!("{:.2}", mhz / area / (their_mhz / their_area)),
            ]
        }));
        row.resize(6, String::new());
        row
    });
    let header = ["design", "LUT6", "PULP's", "um2 / MHz", "PULP's", "MHz per area, relative"];
    print_table(&header, &rows);

    let rows = in_parallel(&[2, 16, 32, 256], |depth| {
        let keys = format!("technology: lut6\nrouter: {{buffer_depth: {depth}}}");
        let result = design("crossbar, size: 4", 32, &keys).json("synth", "--target xilinx");
        let figures = ["luts", "flip_flops", "block_rams"].map(|key| result[key].to_string());
        [depth.to_string()].into_iter().chain(figures).collect()
    });
    print_table(&["crossbar 4x4, `buffer_depth`", "LUT6", "flip-flops", "block RAMs"], &rows);
}

const SCALING_WIDTH: usize = 8;

/// nextpnr had routed less than a third of this one after ten minutes.
const TOO_SLOW_TO_ROUTE: &str = "crossbar 32";

/// The largest first, so that the cores finish together.
const SCALING: &[(&str, &str, &str)] = &[
    ("crossbar 32", "crossbar, size: 32", ""),
    ("crossbar 32, `tile: 8`", "crossbar, size: 32, tile: 8", ""),
    ("Clos 32", "clos, edge_ports: 4, middle_switches: 4, edge_switches: 8", ""),
    ("omega 32", "omega, size: 32", ""),
    ("mesh 8x4", "mesh, size: [8, 4]", ""),
    ("crossbar 16", "crossbar, size: 16", ""),
    ("crossbar 16, registered outputs", "crossbar, size: 16", "router: {register_outputs: true}"),
    ("bus 16", "bus, size: 16", ""),
    ("omega 16", "omega, size: 16", ""),
    ("mesh 4x4", "mesh, size: [4, 4]", ""),
    ("crossbar 4", "crossbar, size: 4", ""),
    ("omega 4", "omega, size: 4", ""),
    ("mesh 2x2", "mesh, size: [2, 2]", ""),
];

fn scaling() {
    println!(
        "## Crossbar, omega and mesh\n\n\
         ECP5 85k, {SCALING_WIDTH}-bit payload, seed 1. Latency is in cycles, from the first input \
         to the last output of an\nidle network. Throughput is at saturation, with uniform packets \
         of 4 beats.\n"
    );
    let rows = in_parallel(SCALING, |&(name, topology, more)| {
        let design = design(topology, SCALING_WIDTH, more);
        let seeds = u8::from(name != TOO_SLOW_TO_ROUTE);
        let result = design.json("synth", &format!("{ECP5} --seeds {seeds}"));
        let throughput = throughput(&design, "--traffic uniform --rate 1 --cycles 2000", 4);
        let with_clock = |factor: f64| {
            result["fmax_mhz"].as_f64().map_or(String::new(), |mhz| format!("{:.1}", factor * mhz))
        };
        vec![
            name.into(),
            result["luts"].to_string(),
            result["flip_flops"].to_string(),
            with_clock(1.0),
            idle_latency(&design).to_string(),
            format!("{throughput:.3}"),
            with_clock(throughput),
        ]
    });
    let header =
        ["design", "LUTs", "flip-flops", "MHz", "latency", "throughput", "Mbeats/s per input"];
    print_table(&header, &rows);
}

/// A name, a topology, a payload's width and a chip.
const GENERALITY: &[(&str, &str, usize, &str)] = &[
    ("crossbar 4x4", "crossbar, size: 4", 8, ICE40),
    ("crossbar 4x4", "crossbar, size: 4", 128, ICE40),
    ("omega 8", "omega, size: 8", 8, ICE40),
    ("omega 4", "omega, size: 4", 128, ICE40),
    ("mesh 3x2", "mesh, size: [3, 2]", 8, ICE40),
    ("mesh 2x2", "mesh, size: [2, 2]", 128, ECP5),
    ("crossbar 3x5", "crossbar, size: [3, 5]", 32, ICE40),
    ("crossbar 7x7", "crossbar, size: 7", 32, ICE40),
    ("omega 6", "omega, size: 6", 32, ICE40),
    ("crossbar 4x4", "crossbar, size: 4", 32, ECP5),
    ("omega 8", "omega, size: 8", 32, ECP5),
    ("mesh 3x2", "mesh, size: [3, 2]", 32, ECP5),
];

fn generality() {
    println!("## Other widths, sizes and chips\n\nNo block RAM, seed 1.\n");
    let rows = in_parallel(GENERALITY, |&(name, topology, width, chip)| {
        let result = design(topology, width, "").json("synth", &format!("{chip} --seeds 1"));
        let word = |key: &str| result[key].as_str().expect("a word");
        vec![
            name.into(),
            width.to_string(),
            format!("{} {}", word("target"), word("device")),
            result["luts"].to_string(),
            result["flip_flops"].to_string(),
            format!("{:.1}", number(&result["fmax_mhz"])),
            format!("{:.1}", number(&result["luts"]) / width as f64),
        ]
    });
    print_table(&["design", "bits", "chip", "LUTs", "flip-flops", "MHz", "LUTs a bit"], &rows);
}

fn plain_flip_flops() {
    println!("## Plain flip-flops\n\nA 32-bit payload, and the median clock of seeds 1 to 3.\n");
    let designs = [
        ("omega 8", "omega, size: 8", ICE40),
        ("mesh 3x2", "mesh, size: [3, 2]", ICE40),
        ("crossbar 4x4", "crossbar, size: 4", ICE40),
        ("omega 8", "omega, size: 8", ECP5),
    ];
    let rows = in_parallel(&designs, |&(name, topology, chip)| {
        let is_mesh = topology.starts_with("mesh");
        let bare = if is_mesh { "--set loopback=false --ignore m_axis_tid" } else { "" };
        let results = [false, true].map(|is_plain| {
            let keys = format!("router: {{plain_flip_flops: {is_plain}}}");
            design(topology, 32, &keys).json("synth", &format!("{chip} {bare} --seeds 3"))
        });
        let chip = results[0]["target"].as_str().expect("a word").to_owned();
        let figures = results.map(|it| format!("{} / {:.0}", it["luts"], number(&it["fmax_mhz"])));
        [name.into(), chip].into_iter().chain(figures).collect()
    });
    print_table(&["design", "chip", "LUTs / MHz", "with `plain_flip_flops`"], &rows);
}

fn design(topology: &str, width: usize, more: &str) -> Design {
    eprintln!("measuring {topology}, {width} bits {more}");
    Design::new(&format!("topology: {{kind: {topology}}}\ndata_width: {width}\n{more}"))
}

fn throughput(design: &Design, traffic: &str, beats: usize) -> f64 {
    number(&design.json("simulate", &format!("{traffic} --packet-length {beats}"))["throughput"])
}

/// The cycles that a lone beat takes from the first input to the last output.
fn idle_latency(design: &Design) -> f64 {
    let last = number(&design.json("check", "")["outputs"]) - 1.0;
    design.write("lone.csv", &format!("cycle,source,dest,length\n0,0,{last},1\n"));
    number(&design.json("simulate", "--replay lone.csv")["latency"]["max"])
}
