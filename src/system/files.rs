//! The folder that `generate` writes for a system.

use askama::Template;
use itertools::Itertools;
use serde_json::json;

use super::System;
use super::rtl::{Crossing, Port, Rtl};
use crate::design::checked::Region;
use crate::output::{self, File, fusesoc};
use crate::plan::Plan;

#[derive(Template)]
#[template(path = "system/README.md", escape = "none")]
struct Readme<'a> {
    system: &'a System,
    ports: &'a [Port],
}

#[derive(Template)]
#[template(path = "system/map.h", escape = "none")]
struct Header<'a> {
    name: &'a str,
    address_width: usize,
    regions: &'a [(&'a str, Region)],
}

impl Header<'_> {
    /// An `unsigned` is taken to hold an address of up to 32 bits, but no more: the end of a region
    /// at the very top is one past that.
    fn suffix(&self) -> &'static str {
        let is_at_top = |(_, region): &(_, Region)| (region.last + 1) >> self.address_width > 0;
        if self.address_width > 32 || self.regions.iter().any(is_at_top) { "ull" } else { "u" }
    }

    /// A size of 2^64 is left out, since C has no such constant.
    fn constants(region: &Region) -> Vec<(&'static str, u64)> {
        let all = [("BASE", region.base), ("SIZE", region.size()), ("LAST", region.last)];
        all.into_iter().filter_map(|(part, value)| Some((part, value.try_into().ok()?))).collect()
    }
}

#[derive(Template)]
#[template(path = "system/map.ld", escape = "none")]
struct LinkerScript<'a> {
    name: &'a str,
    regions: &'a [(&'a str, Region)],
}

#[derive(Template)]
#[template(path = "system/crossings.sdc", escape = "none")]
struct Sdc<'a> {
    name: &'a str,
    clocks: &'a [String],
    crossings: &'a [Crossing],
}

#[derive(Template)]
#[template(path = "system/crossings.xdc", escape = "none")]
struct Xdc<'a> {
    name: &'a str,
    clocks: &'a [String],
    crossings: &'a [Crossing],
}

impl System {
    /// The RTL files, and last the list of them, `<name>.f`.
    pub fn rtl_files(&self, rtl: &Rtl) -> Vec<File> {
        let planes =
            self.planes.iter().flat_map(|plane| output::rtl_files(&Plan::new(&plane.network)));
        let own = rtl
            .modules
            .iter()
            .map(|module| File::new(format!("rtl/{}.v", module.name), module.text.clone()));
        let mut files = planes.filter(|file| file.path.ends_with(".v")).chain(own).collect_vec();
        let list = files.iter().map(|file| format!("{}\n", file.path)).collect();
        files.push(File::new(format!("{}.f", self.name()), list));
        files
    }

    /// All that `generate` writes.
    pub fn files(&self) -> Vec<File> {
        let (name, rtl, regions) = (self.name(), Rtl::new(self), &self.regions());
        let mut files = self.rtl_files(&rtl);
        files.extend(self.testbench_files(&rtl));
        let verilog =
            files.iter().map(|file| file.path.as_str()).filter(|path| path.ends_with(".v"));
        let (design, testbench) = verilog.partition(|path| path.starts_with("rtl/"));
        let core = fusesoc::core(name, &self.summary(), design, testbench);
        let mut texts = vec![
            (format!("{name}.core"), core),
            ("netlist.json".into(), self.netlist_json()),
            ("README.md".into(), Readme { system: self, ports: &rtl.top_ports }.to_string()),
        ];
        if !regions.is_empty() {
            let header = Header { name, address_width: self.address_width, regions };
            texts.push((format!("{name}.h"), header.to_string()));
            texts.push((format!("{name}.ld"), LinkerScript { name, regions }.to_string()));
        }
        if let crossings @ [_, ..] = &rtl.crossings[..] {
            let clocks = &self.all_clock_ports().into_iter().map(|[clock, _]| clock).collect_vec();
            texts.push((format!("rtl/{name}.sdc"), Sdc { name, clocks, crossings }.to_string()));
            texts.push((format!("rtl/{name}.xdc"), Xdc { name, clocks, crossings }.to_string()));
        }
        files.extend(texts.into_iter().map(|(path, text)| File::new(path, text + "\n")));
        files
    }

    /// Each subordinate's name and addresses, lowest first.
    pub fn regions(&self) -> Vec<(&str, Region)> {
        let regions =
            self.endpoints.iter().filter_map(|each| Some((each.name.as_str(), each.region()?)));
        regions.sorted_by_key(|(_, region)| region.base).collect()
    }

    fn target_names(&self, index: usize) -> Vec<&str> {
        self.targets(index).map(|target| target.name.as_str()).collect()
    }

    /// The endpoints, one a line, and each plane as it would be written alone.
    fn netlist_json(&self) -> String {
        let endpoints = self.endpoints.iter().enumerate().map(|(index, endpoint)| {
            let hex = |address: u128| format!("{address:#x}");
            json!({
                "name": endpoint.name,
                "index": endpoint.index,
                "protocol": endpoint.protocol.name(),
                "role": endpoint.role_name(),
                "data_width": endpoint.data_width,
                "clock": endpoint.clock,
                "base": endpoint.region().map(|region| hex(region.base)),
                "size": endpoint.region().map(|region| hex(region.size())),
                "sends_to": self.target_names(index),
            })
        });
        let planes = self.planes.iter().map(|plane| {
            let text = output::netlist_json(&Plan::new(&plane.network));
            format!("\"{}\": {}", plane.cargo.name(), text.trim_end().replace('\n', "\n    "))
        });
        format!(
            "{{\n  \"format\": 1,\n  \"name\": {},\n  \"deadlock_free\": {},\n  \
             \"endpoints\": [\n    {}\n  ],\n  \"planes\": {{\n    {}\n  }}\n}}",
            json!(self.name()),
            self.is_deadlock_free(),
            endpoints.format(",\n    "),
            planes.format(",\n    "),
        )
    }
}
