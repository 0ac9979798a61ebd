//! The bandwidth of bus systems where others lose it, and their size and speed beside hand-written
//! crossbars, as Markdown tables. Arguments pick the rows whose names hold them.
//!
//!     cargo bench --bench buses [-- cliff|size|shared|NAME]

pub mod support;
#[path = "buses/traffic.rs"]
mod traffic;

use std::fs;
use std::path::Path;

use itertools::Itertools;
use support::{Design, in_parallel, is_wanted, number, print_table};
use traffic::{System, Traffic};

fn main() {
    let header = ["case", "beats a cycle", "goal"];
    print_rows(&header, &cliffs(), |it| format!("cliff/{}", it.name), measure_cliff);
    let header = [
        "design",
        "beats",
        "LUTs",
        "flip-flops",
        "MHz",
        "added cycles",
        "read / written",
        "peer: LUTs, MHz, read / written",
        "merit",
        "goal",
    ];
    print_rows(&header, CROSSBARS, |it| format!("size/{}", it.design), measure_crossbar);
    let header = ["design", "LUTs", "flip-flops", "peer", "its LUTs"];
    print_rows(&header, SHARED_BUSES, |it| format!("shared/{}", it.0), measure_shared_bus);
}

/// Each case gives some rows, without their first column.
fn print_rows<T: Sync>(
    header: &[&str],
    cases: &[T],
    name: fn(&T) -> String,
    measure: fn(&T) -> Vec<Vec<String>>,
) {
    let cases = cases.iter().filter(|it| is_wanted(&name(it))).collect_vec();
    let rows = in_parallel(&cases, |case| {
        let named = |row| [vec![format!("`{}`", name(case))], row].concat();
        measure(case).into_iter().map(named).collect_vec()
    });
    if !rows.is_empty() {
        print_table(header, &rows.concat());
    }
}

fn optional(figure: Option<f64>, decimals: usize) -> String {
    figure.map_or(String::new(), |it| format!("{it:.decimals$}"))
}

struct Cliff {
    name: &'static str,
    design: String,
    traffic: Traffic,
    goal: Option<f64>,
}

/// Two managers and two memories on a crossbar, unless their keys give another `count`.
fn crossbar(protocol: &str, width: usize, manager: &str, memory: &str) -> String {
    let [manager, memory] = [manager, memory].map(|keys| match keys.contains("count") {
        true => keys.into(),
        false => format!("count: 2, {keys}"),
    });
    format!(
        "topology: {{kind: crossbar}}\ndata_width: {width}\nendpoints:
  - {{name: cpu, protocol: {protocol}, role: manager, {manager}}}
  - {{name: ram, protocol: {protocol}, role: subordinate, base: 0, size: 64KiB, {memory}}}"
    )
}

fn cliffs() -> Vec<Cliff> {
    let axi4 = |width, manager: &str, memory: &str| crossbar("axi4", width, manager, memory);
    let lite = |manager: &str, memory: &str| crossbar("axi4_lite", 32, manager, memory);
    let [reads, writes] = [Traffic::READS, Traffic::WRITES].map(|it| Traffic { pairs: 1, ..it });
    let [long_reads, long_writes] = [reads, writes].map(|it| Traffic { beats: 16, ..it });
    let all = |traffic| Traffic { pairs: usize::MAX, ..traffic };
    let (far, farther) =
        (Traffic { beats: 4, latency: 64, ..reads }, Traffic { latency: 100, ..reads });
    let (narrow, deep) = ("data_width: 32", "in_flight: 128");
    let sharing = |managers| axi4(128, &format!("count: {managers}, {narrow}"), "count: 1");
    let half_clock = axi4(64, "", "data_width: 128, clock: half");
    let cases = [
        ("single_writes", axi4(32, "", ""), writes, Some(0.98)),
        (
            "w_after_aw",
            axi4(32, "", ""),
            Traffic { beats: 4, w_after_aw: true, ..writes },
            Some(0.98),
        ),
        // Reads of 4 beats from a memory that is 64 cycles away, with default keys.
        ("far_plain", axi4(32, "", ""), far, Some(0.85)),
        ("far_16_ids", axi4(32, "", ""), Traffic { ids: 16, ..far }, Some(0.85)),
        ("far_wide_memory", axi4(32, "", "data_width: 64"), far, Some(0.85)),
        ("far_narrow_manager", axi4(64, narrow, ""), far, Some(0.85)),
        ("far_wide_network", axi4(64, narrow, narrow), Traffic { ids: 16, ..far }, Some(0.85)),
        ("far_memory_clock", axi4(32, "", "clock: faster"), far, Some(0.85)),
        ("far_manager_clock", axi4(32, "clock: slower", ""), far, Some(0.85)),
        (
            "far_two_memories",
            axi4(32, "count: 1", "latency: 64"),
            all(Traffic { ids: 16, ..far }),
            None,
        ),
        // Single reads from one that is 100 cycles away.
        ("in_flight_axi4", axi4(32, deep, deep), farther, Some(0.9)),
        ("in_flight_16_ids", axi4(32, deep, deep), Traffic { ids: 16, ..farther }, Some(0.9)),
        ("in_flight_lite", lite(deep, deep), farther, Some(0.9)),
        (
            "eight_targets",
            lite("count: 1, in_flight: 32", "count: 8, latency: 8"),
            Traffic { latency: 8, ..all(reads) },
            Some(0.8),
        ),
        // 32-bit managers share one memory of 128 bits. Four fill it.
        ("packed_reads_2", sharing(2), all(long_reads), Some(0.9)),
        ("packed_writes_2", sharing(2), all(long_writes), Some(0.9)),
        ("packed_reads_4", sharing(4), all(long_reads), Some(0.9)),
        ("packed_writes_4", sharing(4), all(long_writes), Some(0.9)),
        ("half_clock_reads", half_clock.clone(), long_reads, Some(0.9)),
        ("half_clock_writes", half_clock, long_writes, Some(0.9)),
        ("max_burst_reads", axi4(32, "", "max_burst: 4"), long_reads, None),
        ("max_burst_writes", axi4(32, "", "max_burst: 4"), long_writes, None),
        (
            "whole_bursts",
            axi4(32, "read_interleaving: false", ""),
            Traffic { ids: 16, ..far },
            None,
        ),
        ("pipeline", axi4(32, "pipeline: 2", "pipeline: 2"), writes, None),
        ("isolated_reads", axi4(32, "isolate: true", ""), far, None),
        ("isolated_writes", axi4(32, "isolate: true", ""), long_writes, None),
    ];
    cases.map(|(name, design, traffic, goal)| Cliff { name, design, traffic, goal }).into()
}

fn measure_cliff(cliff: &Cliff) -> Vec<Vec<String>> {
    let beats = System::new(&cliff.design).measure(cliff.traffic).beats;
    vec![vec![format!("{beats:.3}"), optional(cliff.goal, 2)]]
}

/// A design of `designs/systems` beside the best peer. The peers' figures were recorded with the
/// same traffic and tools: verilog-axi 516bd5da, wb2axip df8e7649 with `OPT_LOWPOWER=0`, and LiteX
/// 2024.12, each with its upper address bits tied off.
struct Crossbar {
    design: &'static str,
    peer: &'static str,
    luts: f64,
    mhz: Option<f64>,
    /// The beats of a transaction, what the peer reads and writes in a cycle, and the merit wanted.
    loads: &'static [(usize, [f64; 2], Option<f64>)],
}

impl Crossbar {
    const fn new(
        design: &'static str,
        (peer, luts, mhz): (&'static str, f64, Option<f64>),
        loads: &'static [(usize, [f64; 2], Option<f64>)],
    ) -> Self {
        Self { design, peer, luts, mhz, loads }
    }
}

#[rustfmt::skip]
const CROSSBARS: &[Crossbar] = &[
    Crossbar::new("axi4_2x2", ("axixbar", 1213.0, Some(99.0)), &[(1, [0.31; 2], Some(1.6)), (16, [0.70; 2], Some(1.3))]),
    Crossbar::new("axi4_4x4", ("axixbar", 3569.0, None), &[(1, [0.19; 2], None)]),
    Crossbar::new("axi4_lite_2x2", ("axilxbar", 910.0, Some(103.0)), &[(1, [0.27, 0.24], Some(1.9))]),
    Crossbar::new("axi4_lite_4x4", ("axilxbar", 2652.0, Some(85.0)), &[(1, [0.15, 0.13], Some(1.9))]),
    Crossbar::new("axi4_lite_1x8", ("axilxbar", 741.0, Some(86.0)), &[(1, [0.22, 0.19], Some(1.6))]),
    Crossbar::new("wishbone_2x4", ("wbxbar", 781.0, Some(108.0)), &[(16, [0.68; 2], Some(1.1))]),
    Crossbar::new("wishbone_classic_2x4", ("LiteX", 462.0, Some(215.0)), &[(16, [0.42; 2], None)]),
    Crossbar::new("axi4_bus_2x2", ("axi_interconnect", 421.0, Some(114.0)), &[(16, [0.38; 2], Some(1.1))]),
];

/// A design, a peer, and that peer's LUTs.
const SHARED_BUSES: &[(&str, &str, usize)] = &[
    ("axi4_bus_4x4", "axi_interconnect", 795),
    ("axi4_lite_bus_2x2", "axil_interconnect", 282),
    ("axi4_lite_bus_4x4", "axil_interconnect", 576),
    ("axi4_lite_bus_1x8", "axil_interconnect", 397),
    ("wishbone_bus_2x4", "LiteX", 214),
];

fn example(name: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("designs/systems/{name}.yaml"));
    fs::read_to_string(path).expect("an example")
}

/// The merit is beats a cycle times MHz over LUTs, relative to the peer's.
fn measure_crossbar(case: &Crossbar) -> Vec<Vec<String>> {
    let system = System::new(&example(case.design));
    let seeds = u8::from(case.mhz.is_some());
    let chip = system.design.json("synth", &format!("--target ice40 --no-bram --seeds {seeds}"));
    let (luts, mhz) = (number(&chip["luts"]), chip["fmax_mhz"].as_f64());
    let alone = Traffic { depth: 1, pairs: 1, cycles: 500, ..Traffic::READS };
    let added = system.measure(alone).round_trip - alone.latency as f64;
    let rows = case.loads.iter().map(|&(beats, theirs, goal)| {
        let ours = [Traffic::READS, Traffic::WRITES]
            .map(|it| system.measure(Traffic { beats, cycles: 20_000, ..it }).beats);
        let worth = |[read, written]: [f64; 2], mhz: f64, luts: f64| (read + written) * mhz / luts;
        let merit =
            mhz.zip(case.mhz).map(|it| worth(ours, it.0, luts) / worth(theirs, it.1, case.luts));
        let rates = |[read, written]: [f64; 2]| format!("{read:.2} / {written:.2}");
        let peer_mhz = case.mhz.map_or("-".into(), |it| it.to_string());
        vec![
            beats.to_string(),
            luts.to_string(),
            chip["flip_flops"].to_string(),
            optional(mhz, 0),
            format!("{added:.1}"),
            rates(ours),
            format!("`{}`: {}, {peer_mhz}, {}", case.peer, case.luts, rates(theirs)),
            optional(merit, 2),
            optional(goal, 1),
        ]
    });
    rows.collect()
}

fn measure_shared_bus(&(design, peer, luts): &(&str, &str, usize)) -> Vec<Vec<String>> {
    let chip = Design::new(&example(design)).json("synth", "--target ice40 --no-bram --seeds 0");
    let ours = ["luts", "flip_flops"].map(|key| chip[key].to_string());
    vec![[ours, [format!("`{peer}`"), luts.to_string()]].concat()]
}
