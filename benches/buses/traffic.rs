//! Puts the models of `traffic.v` on a generated system, and runs them in Icarus Verilog.
//!
//! It needs 32-bit addresses, buses of 32 bits or more, and regions of 64 KiB. Every manager must
//! reach every subordinate.

use std::collections::HashMap;
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;

use crate::support::{Design, number};

const WARMUP: usize = 1_000;
/// Half periods. An endpoint's `clock` is one of these.
const CLOCKS: [(&str, usize); 4] = [("", 100), ("faster_", 93), ("slower_", 107), ("half_", 200)];

#[derive(Clone, Copy)]
pub struct Traffic {
    pub writes: bool,
    /// In an AXI4 burst or a Wishbone cycle.
    pub beats: usize,
    /// They are used in turn.
    pub ids: usize,
    /// The transactions that a manager may have open.
    pub depth: usize,
    /// Of AXI memories. With 1 they answer in the cycle after the request.
    pub latency: usize,
    pub w_after_aw: bool,
    /// Only the first so many managers send, each at random to the first so many subordinates.
    pub pairs: usize,
    pub cycles: usize,
}

impl Traffic {
    pub const READS: Self = Self {
        writes: false,
        beats: 1,
        ids: 1,
        depth: 256,
        latency: 1,
        w_after_aw: false,
        pairs: usize::MAX,
        cycles: 4_000,
    };
    pub const WRITES: Self = Self { writes: true, ..Self::READS };
}

pub struct Figures {
    /// In each cycle of a manager's own clock, as the mean of those that send.
    pub beats: f64,
    /// From a request to its last answer. On a wire, a single beat's is the latency.
    pub round_trip: f64,
}

/// A generated system.
pub struct System {
    pub design: Design,
    endpoints: Vec<Value>,
    /// The top module's ports, each with its width.
    ports: HashMap<String, usize>,
}

impl System {
    pub fn new(text: &str) -> Self {
        let design = Design::new(text);
        design.json("generate", "-o .");
        design.write("traffic.v", include_str!("traffic.v"));
        let mut netlist: Value = serde_json::from_str(&design.read("netlist.json")).expect("JSON");
        let endpoints = serde_json::from_value(netlist["endpoints"].take()).expect("a list");
        let ports = design.read("rtl/noc.v").lines().filter_map(port).collect();
        Self { design, endpoints, ports }
    }

    pub fn measure(&self, traffic: Traffic) -> Figures {
        self.design.write("top.v", &self.top(traffic));
        self.run(
            "iverilog",
            &["-g2012", "-s", "top", "-o", "run", "-f", "noc.f", "traffic.v", "top.v"],
        );
        let printed = self.run("vvp", &["-n", "run"]);
        let results = printed.lines().filter_map(|line| line.strip_prefix("RESULT "));
        let counts = results.flat_map(str::split_whitespace).map(|it| it.parse().expect("a count"));
        let senders: Vec<(f64, f64, f64)> = counts.tuples().collect();
        let sum = |part: fn(&(f64, f64, f64)) -> f64| senders.iter().map(part).sum::<f64>();
        assert!(sum(|it| it.1) > 0.0, "no transaction ended:\n{printed}");
        let managers = self.with_role("manager").take(traffic.pairs).count();
        Figures {
            beats: sum(|it| it.0) / (managers * traffic.cycles) as f64,
            round_trip: sum(|it| it.2) / sum(|it| it.1),
        }
    }

    fn run(&self, program: &str, arguments: &[&str]) -> String {
        let output = Command::new(program).current_dir(self.design.path()).args(arguments).output();
        let output = output.unwrap_or_else(|cause| panic!("cannot run {program}: {cause}"));
        let [printed, errors] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(output.status.success(), "{program}:\n{printed}{errors}");
        printed.into()
    }

    fn with_role(&self, role: &str) -> impl Iterator<Item = &Value> {
        self.endpoints.iter().filter(move |it| it["role"] == role)
    }

    fn top(&self, traffic: Traffic) -> String {
        let mut lines = vec!["module top;".to_owned()];
        lines.extend(
            self.ports.iter().map(|(name, width)| format!("wire [{}:0] {name};", width - 1)),
        );
        for (side, half) in
            CLOCKS.iter().filter(|it| self.ports.contains_key(&format!("{}clk", it.0)))
        {
            lines.push(format!(
                "reg {side}tick = 0, {side}held = 1;
                 always #{half} {side}tick = !{side}tick;
                 always @(posedge {side}clk) {side}held <= $time < 2000;
                 assign {side}clk = {side}tick, {side}rst = {side}held;"
            ));
        }
        lines.push("noc dut (.*);".into());
        for role in ["manager", "subordinate"] {
            lines.extend(
                self.with_role(role).enumerate().map(|(nth, it)| self.model(it, nth, traffic)),
            );
        }
        let done =
            self.with_role("manager").map(|it| format!("{}.tally.is_done", text(it, "name")));
        lines.push(format!("initial wait ({}) $finish;\nendmodule\n", done.format(" && ")));
        lines.join("\n")
    }

    fn model(&self, endpoint: &Value, nth: usize, traffic: Traffic) -> String {
        let (name, role) = (text(endpoint, "name"), text(endpoint, "role"));
        let width_of = |signal| self.ports.get(&format!("{name}_{signal}")).copied();
        let family = if width_of("cyc").is_some() { "wishbone" } else { "axi" };
        let size = (number(&endpoint["data_width"]) as usize / 8).ilog2() as usize;
        let mut numbers = vec![("SIZE", size)];
        numbers.extend(match family {
            "axi" => vec![
                ("ID", width_of("arid").unwrap_or(1)),
                ("BURSTS", width_of("arlen").is_some().into()),
            ],
            _ => vec![("PIPELINED", width_of("stall").is_some().into())],
        });
        let mut bases = None;
        if role == "manager" {
            let targets = self.with_role("subordinate").take(traffic.pairs);
            let targets = targets.map(|it| text(it, "base").replace("0x", "32'h")).collect_vec();
            bases = Some(format!(".BASES({{{}}})", targets.join(", ")));
            numbers.extend([
                ("SEED", 7919 * (nth + 1)),
                ("BEATS", traffic.beats),
                ("TARGETS", targets.len()),
                ("WARMUP", WARMUP),
                ("CYCLES", traffic.cycles),
                ("WRITES", traffic.writes.into()),
                ("DEPTH", if nth < traffic.pairs { traffic.depth } else { 0 }),
            ]);
            numbers.extend((family == "axi").then_some(("IDS", traffic.ids)));
        } else if family == "axi" {
            numbers
                .extend([("LATENCY", traffic.latency), ("W_AFTER_AW", traffic.w_after_aw.into())]);
        }
        let parameters = numbers.iter().map(|(key, value)| format!(".{key}({value})")).chain(bases);
        let side = endpoint["clock"].as_str().map_or(String::new(), |clock| format!("{clock}_"));
        let prefix = format!("{name}_");
        let signals = self.ports.keys().filter_map(|port| port.strip_prefix(&prefix));
        let signals = signals.map(|signal| format!(".{signal}({name}_{signal})")).join(", ");
        format!(
            "{family}_{role} #({}) {name} (.clk({side}clk), .reset({side}rst), {signals});",
            parameters.format(", ")
        )
    }
}

fn text<'a>(endpoint: &'a Value, key: &str) -> &'a str {
    endpoint[key].as_str().unwrap_or_else(|| panic!("{endpoint} has no {key}"))
}

/// The name and the width, if this line declares a port.
fn port(line: &str) -> Option<(String, usize)> {
    let words =
        line.split("//").next()?.split([' ', ',']).filter(|it| !it.is_empty()).collect_vec();
    let ["input" | "output", .., before, name] = words[..] else { return None };
    let highest = before.strip_prefix('[').and_then(|it| it.strip_suffix(":0]"));
    Some((name.into(), highest.map_or(0, |it| it.parse().expect("a number")) + 1))
}
