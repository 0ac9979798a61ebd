//! The folder that `generate` writes.

mod address_map;
mod file;
mod folder;
mod formats;
pub mod fusesoc;
mod integration;
mod manifest;
mod netlist_json;
mod readme;

use std::path::Path;

pub use file::{StagedFiles, copy_file, write_file, write_with};
pub use folder::File;

use crate::hardware::{Hardware, Verilog};
use crate::interconnect::{Interconnect, Rtl};
use crate::network::Network;
use crate::simulation::testbench::Testbench;
use crate::support::error::{Error, Result};

/// The RTL files, and last the list of them, `<name>.f`.
pub fn rtl_files(hardware: &Hardware) -> Vec<File> {
    let file = |module: Verilog| File::new(format!("rtl/{}.v", module.name), module.text);
    let mut files: Vec<File> = hardware.verilog().map(file).collect();
    let list = files.iter().map(|file| format!("{}\n", file.path)).collect();
    files.push(File::new(format!("{}.f", hardware.top().name), list));
    files
}

/// The testbench's modules, the list of them, its tables and the Makefile.
pub fn testbench_files(testbench: Testbench) -> Vec<File> {
    let file = |module: Verilog| File::new(format!("tb/{}.v", module.name), module.text);
    let top = testbench.top().to_owned();
    let mut files: Vec<File> = testbench.modules.into_iter().map(file).collect();
    let list = files.iter().map(|file| format!("{}\n", file.path)).collect();
    files.push(File::new(format!("tb/{top}.f"), list));
    let tables = testbench.tables.into_iter();
    files.extend(tables.map(|(name, text)| File::new(format!("tb/{name}"), text)));
    files.push(File::new("Makefile", testbench.makefile));
    files
}

/// All that `generate` writes.
pub fn all_files(rtl: &Rtl) -> Vec<File> {
    let mut files = rtl_files(&rtl.hardware);
    files.extend(testbench_files(Testbench::new(rtl)));
    files.extend(integration::files(rtl, &files));
    files.extend(formats::files(rtl, &files).into_iter().map(File::optional));
    files.push(File::new("netlist.json", netlist_json::render(rtl)));
    files.push(File::new("README.md", readme::render(rtl, &files)));
    files
}

pub use folder::{earlier_files, write};

impl Network {
    /// Writes the Verilog, the netlist and the testbench into a folder, as `generate` does.
    ///
    /// Files from an earlier call are replaced or removed, but one that was edited since is kept
    /// as `FILE.edited-1`, or with the next free number. No other file is touched.
    pub fn generate(&self, folder: impl AsRef<Path>) -> Result<()> {
        let interconnect = Interconnect::from(self.clone());
        let rtl = interconnect.lower();
        rtl.check_name()
            .map_err(|it| Error::Input(format!("{it}; give the design another `name`")))?;
        write(folder.as_ref(), "generate", &all_files(&rtl)).map(drop)
    }
}
