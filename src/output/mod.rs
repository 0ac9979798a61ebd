//! The folder that `generate` writes.

mod file;
mod folder;
pub mod fusesoc;
mod manifest;
mod netlist_json;
mod readme;

use std::path::Path;

pub use file::{Drafts, copy_file, write_file, write_with};
pub use folder::File;
pub use netlist_json::render as netlist_json;

use crate::error::{Error, Result};
use crate::network::Network;
use crate::plan::Plan;
use crate::testbench::{self, Testbench};
use crate::verilog;

/// The RTL files, and last the list of them, `<name>.f`.
pub fn rtl_files(plan: &Plan) -> Vec<File> {
    let file = |module: verilog::Module| File::new(format!("rtl/{}.v", module.name), module.text);
    let mut files: Vec<File> = verilog::emit(plan).into_iter().map(file).collect();
    let list = files.iter().map(|file| format!("{}\n", file.path)).collect();
    files.push(File::new(format!("{}.f", plan.network.name()), list));
    files
}

/// The testbench's modules, the list of them, its tables and the Makefile.
pub fn testbench_files(network: &Network, testbench: Testbench) -> Vec<File> {
    let file = |module: verilog::Module| File::new(format!("tb/{}.v", module.name), module.text);
    let mut files: Vec<File> = testbench.modules.into_iter().map(file).collect();
    let list = files.iter().map(|file| format!("{}\n", file.path)).collect();
    files.push(File::new(format!("tb/{}.f", testbench::top_name(network)), list));
    let tables = testbench.tables.into_iter();
    files.extend(tables.map(|(name, text)| File::new(format!("tb/{name}"), text)));
    files.push(File::new("Makefile", testbench.makefile));
    files
}

/// All that `generate` writes.
pub fn all_files(plan: &Plan) -> Vec<File> {
    // First, so that its working memory is free again before the RTL takes its own.
    let testbench = Testbench::new(plan);
    let mut files = rtl_files(plan);
    files.extend(testbench_files(plan.network, testbench));
    files.push(File::new("netlist.json", netlist_json::render(plan)));
    files.push(File::new("README.md", readme::render(plan.network)));
    files
}

pub use folder::{earlier_files, write};

impl Network {
    /// Writes the Verilog, the netlist and the testbench into a folder, as `generate` does.
    ///
    /// Files from an earlier call are replaced or removed, but one that was edited since is kept
    /// as `FILE.edited-1`, or with the next free number. No other file is touched.
    pub fn generate(&self, folder: impl AsRef<Path>) -> Result<()> {
        let plan = Plan::new(self);
        if let Some(clash) = verilog::clash(self.name(), &verilog::outline(&plan)) {
            return Err(Error::Input(format!("{clash}; give the design another `name`")));
        }
        write(folder.as_ref(), "generate", &all_files(&plan)).map(drop)
    }
}
