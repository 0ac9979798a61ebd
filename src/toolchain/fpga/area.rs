//! Counting a mapped netlist's cells.

use serde::Serialize;

use crate::toolchain::tools::yosys::Mapped;

#[derive(Clone, Copy, Default, Serialize)]
pub struct Area {
    pub luts: usize,
    pub flip_flops: usize,
    pub block_rams: usize,
}

impl Area {
    pub fn of(mapped: &Mapped, top: &str) -> Self {
        let mut area = Self::default();
        area.add(mapped, top);
        area
    }

    fn add(&mut self, mapped: &Mapped, kind: &str) {
        match kind {
            "SB_LUT4" | "LUT4" => self.luts += 1,
            // An ECP5 makes its adders and small memories of LUTs: these are nextpnr's counts.
            "CCU2C" => self.luts += 2,
            "TRELLIS_DPR16X4" => self.luts += 6,
            "DP16KD" | "PDPW16KD" => self.block_rams += 1,
            _ if kind.starts_with("SB_RAM") => self.block_rams += 1,
            _ if kind.starts_with("SB_DFF") || kind == "TRELLIS_FF" => self.flip_flops += 1,
            _ => {
                for cell in mapped.modules.get(kind).iter().flat_map(|module| module.cells.values())
                {
                    self.add(mapped, &cell.kind);
                }
            }
        }
    }
}
