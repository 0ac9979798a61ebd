//! The self-checking testbench: a model from `sim/system/` on each endpoint, and a Makefile.

use askama::Template;
use itertools::Itertools;

use super::Interconnect;
use super::endpoint::Role;
use super::layout::bits_for;
use super::top::Rtl;
use crate::hardware::syntax::{literal, pack};
use crate::hardware::{Port, Style, Wire};
use crate::output::File;
use crate::testbench::{self, ICARUS, OPTIMISATION, VERILATOR_START};

/// What the names in `sim/system/` begin with. It is replaced by the top module's name.
const PLACEHOLDER: &str = "flitwright_tb";

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../sim/system/", $name, ".v")))),*]
    };
}

const HELPERS: [(&str, &str); 5] = sources!("board", "dice", "picker", "store", "watch");
const MODELS: [(&str, &str); 7] = sources!(
    "apb_subordinate",
    "axi_manager",
    "axi_subordinate",
    "stream_sink",
    "stream_source",
    "wishbone_manager",
    "wishbone_subordinate"
);

/// The network's, then the other clocks' in turn: slower and faster, and none a multiple of another.
const HALF_PERIODS: [usize; 6] = [50, 73, 31, 113, 47, 59];

#[derive(Template)]
#[template(path = "system/testbench.v")]
struct TopModule<'a> {
    name: &'a str,
    top: &'a str,
    active_low: bool,
    clocks: Vec<Clock>,
    wires: Vec<&'a Wire>,
    stream_places: usize,
    models: &'a [Model],
}

struct Clock {
    port: String,
    reset: String,
    half_period: usize,
    reset_ends: usize,
}

struct Model {
    module: String,
    instance: String,
    clock: String,
    parameters: Vec<String>,
    connections: Vec<String>,
}

#[derive(Template)]
#[template(path = "system/testbench.mk")]
struct Makefile<'a> {
    name: &'a str,
    top: &'a str,
    verilator: [String; 3],
}

impl Interconnect {
    pub fn testbench_name(&self) -> String {
        format!("{}_tb", self.name())
    }

    /// The testbench's modules, the list of them, and the Makefile.
    pub fn testbench_files(&self, rtl: &Rtl) -> Vec<File> {
        let (name, top) = (self.name(), &self.testbench_name());
        let models = (0..self.endpoints.len())
            .flat_map(|index| self.models(index, &rtl.ports[index]))
            .collect_vec();
        let clocks = self.all_clock_ports().into_iter().zip(HALF_PERIODS.into_iter().cycle());
        let clocks = clocks.enumerate().map(|(index, ([port, reset], half_period))| Clock {
            port,
            reset,
            half_period,
            reset_ends: 700 + 400 * (index % 3),
        });
        let top_module = TopModule {
            name,
            top,
            active_low: self.design.reset.active_low,
            clocks: clocks.collect(),
            wires: rtl.data_ports().iter().map(|port| &port.wire).collect(),
            stream_places: self.stream_places(),
            models: &models,
        };

        let style = Style::new(&self.design);
        let in_use =
            MODELS.iter().filter(|(name, _)| models.iter().any(|model| model.module == *name));
        let fixed = HELPERS.iter().chain(in_use).map(|(name, text)| {
            style.file(format!("{top}_{name}"), &text.trim_end().replace(PLACEHOLDER, top))
        });
        let modules = fixed.chain([style.file(top.clone(), &top_module)]);
        let mut files = modules
            .map(|module| File::new(format!("tb/{}.v", module.name), module.text))
            .collect_vec();
        let list = files.iter().map(|file| format!("{}\n", file.path)).collect();
        files.push(File::new(format!("tb/{top}.f"), list));
        let verilator = testbench::verilator(self.topology());
        files.push(File::new("Makefile", format!("{}\n", Makefile { name, top, verilator })));
        files
    }

    fn stream_places(&self) -> usize {
        let streams = self.endpoints.iter().filter(|endpoint| endpoint.role == Role::Stream);
        streams.map(|stream| stream.index + 1).max().unwrap_or(1)
    }

    /// One model for a bus, and up to two for a stream.
    fn models(&self, index: usize, ports: &[Port]) -> Vec<Model> {
        let endpoint = &self.endpoints[index];
        let model = |module: String, ports: Vec<&Port>, own: Vec<(&str, String)>| {
            let common =
                [("NAME", format!("\"{}\"", endpoint.name)), ("PLACE", endpoint.index.to_string())];
            let connect = |port: &Port| format!(".{0}({1}_{0})", port.wire.name, endpoint.name);
            Model {
                instance: format!(
                    "{}_{}",
                    endpoint.name,
                    module.rsplit('_').next().unwrap_or_default()
                ),
                module,
                clock: self.clock_ports(endpoint.clock.as_deref())[0].clone(),
                parameters: common
                    .into_iter()
                    .chain(own)
                    .map(|(name, value)| format!(".{name}({value})"))
                    .collect(),
                connections: ports.into_iter().map(connect).collect(),
            }
        };
        if endpoint.role != Role::Stream {
            let module = format!("{}_{}", endpoint.traits.model, endpoint.role_name());
            return vec![model(module, ports.iter().collect(), self.bus_parameters(index))];
        }

        let (sink, source): (Vec<_>, Vec<_>) =
            ports.iter().partition(|port| port.wire.name.starts_with("m_"));
        let width_of = |name: &str| {
            ports.iter().find(|port| port.wire.name == name).map(|port| port.wire.width)
        };
        let places = self.stream_places();
        let common = [("PLACES", places.to_string()), ("WIDTH", endpoint.data_width.to_string())];
        let source = width_of("s_axis_tdest").map(|dest| {
            let bit = |place| {
                if self.targets(index).any(|target| target.index == place) { '1' } else { '0' }
            };
            let permitted =
                format!("{}'b{}", 1 << dest, (0..1 << dest).rev().map(bit).collect::<String>());
            let own = [("DEST", dest.to_string()), ("PERMITTED", permitted)];
            model("stream_source".into(), source, [common.clone(), own].concat())
        });
        let sink = width_of("m_axis_tid").map(|id| {
            let at = |place| self.endpoints.iter().find(|each| each.index == place);
            let widths =
                (0..places).map(|place| literal(16, at(place).map_or(0, |each| each.data_width)));
            let own = [("ID", id.to_string()), ("SOURCE_WIDTHS", pack(widths))];
            model("stream_sink".into(), sink, [common.clone(), own].concat())
        });
        source.into_iter().chain(sink).collect()
    }

    fn bus_parameters(&self, index: usize) -> Vec<(&'static str, String)> {
        let endpoint = &self.endpoints[index];
        let mut numbers =
            vec![("ADDRESS", self.address_width), ("SIZE", bits_for(endpoint.data_width / 8))];
        if endpoint.traits.has_bursts {
            numbers.extend([("ID", endpoint.id_width), ("BURSTS", 1)]);
        }
        if endpoint.traits.has_pipelined_mode {
            numbers.push(("PIPELINED", endpoint.pipelined.into()));
        }
        let hex = |address: u128| format!("64'h{address:x}");
        let map = match endpoint.region() {
            Some(region) => [("BASE", hex(region.base)), ("LAST", hex(region.last))],
            None => {
                let rows = self.targets(index).filter_map(|target| {
                    let region = target.region()?;
                    let word_end = region.last | (target.data_width as u128 / 8 - 1);
                    Some([region.base, region.last, word_end].map(hex).join(", "))
                });
                let rows = rows.collect_vec();
                [("REGIONS", rows.len().to_string()), ("MAP", format!("{{{}}}", rows.join(", ")))]
            }
        };
        numbers.into_iter().map(|(name, number)| (name, number.to_string())).chain(map).collect()
    }
}
