//! The data sheet's tables for a design with named endpoints.

use super::tables::{self, Table};
use crate::design::checked::{Endpoint, Region};
use crate::network::Network;
use crate::system::{Cargo, Plane, Port, Rtl, System};

/// The planes whose routes the page shows. Writes go the same ways as reads.
pub fn routed_planes(system: &System) -> Vec<&Network> {
    let is_shown = |plane: &&Plane| !matches!(plane.cargo, Cargo::Writes | Cargo::WriteResponses);
    system.planes.iter().filter(is_shown).map(|plane| &plane.network).collect()
}

pub fn sections(system: &System) -> Vec<Table> {
    let of_each_plane = |table: fn(&Network) -> Table| {
        system.planes.iter().map(move |plane| {
            let table = table(&plane.network);
            Table { title: format!("{}: {}", table.title, plane.cargo.name()), ..table }
        })
    };
    let map = Some(address_map(system)).filter(|map| !map.rows.is_empty());
    (map.into_iter().chain([endpoints(system)]))
        .chain(of_each_plane(tables::proof))
        .chain([ports(system)])
        .chain(of_each_plane(tables::flit))
        .collect()
}

fn address_map(system: &System) -> Table {
    let digits = system.address_width.div_ceil(4);
    let row = |(name, region): (&str, Region)| {
        let [base, last] = [region.base, region.last].map(|at| format!("0x{at:0digits$x}"));
        vec![name.to_owned(), base, last, bytes(region.size())]
    };
    Table {
        title: "Address map".into(),
        headings: &["Subordinate", "First", "Last", "Size"],
        rows: system.regions().into_iter().map(row).collect(),
        ..Table::default()
    }
}

/// In the largest unit that keeps it exact.
fn bytes(size: u128) -> String {
    let units = ["B", "KiB", "MiB", "GiB", "TiB"];
    let power = (size.trailing_zeros() as usize / 10).min(units.len() - 1);
    format!("{} {}", size >> (10 * power), units[power])
}

fn endpoints(system: &System) -> Table {
    let row = |it: &Endpoint| {
        let clock = it.clock.as_deref().unwrap_or("the network's").to_owned();
        vec![it.index.to_string(), it.name.clone(), it.kind(), it.data_width.to_string(), clock]
    };
    Table {
        title: "Endpoints".into(),
        headings: &["Number", "Name", "Protocol", "Data bits", "Clock"],
        rows: system.endpoints.iter().map(row).collect(),
        ..Table::default()
    }
}

fn ports(system: &System) -> Table {
    let row = |Port { wire, is_input }: Port| {
        vec![wire.name, if is_input { "in" } else { "out" }.into(), wire.width.to_string()]
    };
    Table {
        title: "Ports".into(),
        notes: vec![format!("The top module is {}.", system.name())],
        headings: &["Port", "Direction", "Width"],
        rows: Rtl::new(system).top_ports.into_iter().map(row).collect(),
        ..Table::default()
    }
}
