//! Packets listed in a CSV file.

use std::path::Path;

use super::{MAX_CYCLES, MAX_LENGTH};
use crate::network::Network;
use crate::support::csv_file::{Row, Sheet, Warn};
use crate::support::error::{Error, Result};

const COLUMNS: [&str; 4] = ["cycle", "source", "dest", "length"];

/// Packets in order of cycle, and then of the file. There is at least one.
#[derive(Clone)]
pub struct Replay {
    pub packets: Vec<Packet>,
}

#[derive(Clone, Copy)]
pub struct Packet {
    pub cycle: u32,
    pub source: u32,
    pub dest: u32,
    pub length: u32,
}

impl Replay {
    pub fn read(path: &Path, network: &Network, warn: Warn) -> Result<Self> {
        let sheet = Sheet::read(path, &COLUMNS, warn)?;
        let columns = sheet.columns(COLUMNS)?;
        let mut packets =
            sheet.read_each(sheet.body(), |row| Packet::read(row, columns, network))?;
        if packets.is_empty() {
            let (path, columns) = (path.display(), COLUMNS.join(","));
            return Err(Error::Input(format!("{path} lists no packet: write rows of {columns}")));
        }
        packets.sort_by_key(|packet| packet.cycle);
        Ok(Self { packets })
    }

    /// The plain form that the testbench reads.
    pub fn to_csv(&self) -> String {
        let row = |Packet { cycle, source, dest, length }: &Packet| {
            format!("{cycle},{source},{dest},{length}\n")
        };
        [COLUMNS.join(",") + "\n"].into_iter().chain(self.packets.iter().map(row)).collect()
    }
}

impl Packet {
    fn read(row: &Row, columns: [usize; 4], network: &Network) -> Result<Self, String> {
        let field = |index: usize, range| row.whole(columns[index], COLUMNS[index], range);
        let packet = Self {
            cycle: field(0, 0..=MAX_CYCLES)?,
            source: field(1, 0..=network.inputs() as u32 - 1)?,
            dest: field(2, 0..=network.outputs() as u32 - 1)?,
            length: field(3, 1..=MAX_LENGTH)?,
        };
        let route = network.route(packet.source as usize, packet.dest as usize);
        route.map(|_| packet).map_err(|refusal| refusal.to_string())
    }
}
