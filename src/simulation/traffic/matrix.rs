//! Flows and their rates, from a CSV file.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::Targets;
use super::random::{chance, scale};
use crate::network::Network;
use crate::support::csv_file::{Row, Sheet, Warn};
use crate::support::error::{Error, Result};
use crate::support::text;

const COLUMNS: [&str; 3] = ["source", "dest", "rate"];
/// No unit of rate needs more, and sums of these stay finite.
const MAX_RATE: f64 = 1e30;

/// At least one flow has a rate above 0. The arithmetic is that of `sim/traffic.v`, step for step.
pub struct Matrix {
    /// For each source, in order of destination.
    flows: Vec<Vec<Flow>>,
    /// The sum of the rates of the source that offers most.
    pub busiest: f64,
}

struct Flow {
    dest: usize,
    rate: f64,
    /// Of this flow and its source's earlier ones.
    sum: f64,
}

/// A source, a destination and a rate.
type Entry = (usize, usize, f64);

impl Matrix {
    /// Reads rows of `source,dest,rate`, or a row of rates for each source.
    pub fn read(path: &Path, network: &Network, warn: Warn) -> Result<Self> {
        let sheet = Sheet::read(path, &COLUMNS, warn)?;
        let entries = match sheet.headings().any(|row| heads_a_list(&row)) {
            true => read_list(&sheet, network)?,
            false => read_grid(&sheet, path, network)?,
        };
        let matrix = Self::new(network.inputs(), entries);
        match matrix.busiest > 0.0 {
            true => Ok(matrix),
            false => Err(Error::Input(format!("{} has no rate above 0", path.display()))),
        }
    }

    /// The flows of a pattern, with each source that sends at `rate`.
    pub fn of_targets(targets: &Targets, inputs: usize, rate: f64) -> Self {
        let flows =
            |source| targets.weights(source).map(move |(dest, share)| (source, dest, share * rate));
        Self::new(inputs, (0..inputs).flat_map(flows).collect())
    }

    /// The rates of a pair that comes twice add up.
    fn new(inputs: usize, entries: Vec<Entry>) -> Self {
        let mut rates = BTreeMap::new();
        for (source, dest, rate) in entries.into_iter().filter(|entry| entry.2 > 0.0) {
            *rates.entry((source, dest)).or_default() += rate;
        }
        let mut matrix = Self { flows: (0..inputs).map(|_| Vec::new()).collect(), busiest: 0.0 };
        for ((source, dest), rate) in rates {
            let sum = matrix.total(source) + rate;
            matrix.flows[source].push(Flow { dest, rate, sum });
            matrix.busiest = matrix.busiest.max(sum);
        }
        matrix
    }

    fn total(&self, source: usize) -> f64 {
        self.flows[source].last().map_or(0.0, |flow| flow.sum)
    }

    /// Each destination of `source`, with its rate as a part of all that the busiest source offers.
    pub fn weights(&self, source: usize) -> impl Iterator<Item = (usize, f64)> {
        self.flows[source].iter().map(|flow| (flow.dest, flow.rate / self.busiest))
    }

    /// One of those weights, if the pair has a flow.
    pub fn weight(&self, source: usize, dest: usize) -> Option<f64> {
        let flows = &self.flows[source];
        let found = flows.binary_search_by_key(&dest, |flow| flow.dest).ok()?;
        Some(flows[found].rate / self.busiest)
    }

    pub fn flow_count(&self) -> usize {
        self.flows.iter().map(Vec::len).sum()
    }

    /// The chance that `source` creates a packet in a cycle, from that of the busiest source.
    pub fn create_chance(&self, source: usize, of_busiest: u32) -> u32 {
        scale(of_busiest as usize, chance(self.total(source) / self.busiest)) as u32
    }

    /// The destination that a draw picks, unless the source has no flow.
    pub fn dest(&self, source: usize, drawn: u32) -> Option<usize> {
        let (flows, total) = (&self.flows[source], self.total(source));
        let passed = flows.partition_point(|flow| chance(flow.sum / total) <= drawn);
        flows.get(passed).map(|flow| flow.dest)
    }

    /// The plain form that the testbench reads.
    pub fn to_csv(&self) -> String {
        let rows = self.flows.iter().enumerate().flat_map(|(source, flows)| {
            flows.iter().map(move |Flow { dest, rate, .. }| format!("{source},{dest},{rate:?}\n"))
        });
        [COLUMNS.join(",") + "\n"].into_iter().chain(rows).collect()
    }
}

/// Even with the wrong names, so that a list of three flows is not taken for a grid.
fn heads_a_list(row: &Row) -> bool {
    row.has_title("rate") || row.has_title("source") && row.has_title("dest")
}

/// Labels are not looked up, so the rows and the columns must have them in one order.
fn check_labels(sheet: &Sheet, rows: &[Row]) -> Result<()> {
    let Some(header) = sheet.headings().last() else { return Ok(()) };
    let across = header.cells().skip(1).take(rows.len()).collect_vec();
    let down = rows.iter().map(|row| row.cell(0)).collect_vec();
    if across != down && across.iter().sorted().eq(down.iter().sorted()) {
        return Err(sheet.error(&header, "the columns must be in the order of the rows"));
    }
    Ok(())
}

fn read_list(sheet: &Sheet, network: &Network) -> Result<Vec<Entry>> {
    let [source, dest, rate] = sheet.columns(COLUMNS)?;
    sheet.read_each(sheet.body(), |row| {
        let source = row.whole(source, "source", 0..=network.inputs() as u32 - 1)?;
        let dest = row.whole(dest, "dest", 0..=network.outputs() as u32 - 1)?;
        entry(row, rate, (source as usize, dest as usize), network)
    })
}

/// With a row of labels on top there is a column of them on the left too, as data frames have it.
fn read_grid(sheet: &Sheet, path: &Path, network: &Network) -> Result<Vec<Entry>> {
    let (inputs, outputs) = (network.inputs(), network.outputs());
    let mut rows = sheet.body().collect_vec();
    let has_numbered_columns = rows.len() == inputs + 1
        && rows[0].number(0).is_none()
        && (0..outputs).all(|dest| rows[0].number(dest + 1) == Some(dest as f64));
    if has_numbered_columns {
        rows.remove(0);
    }
    let has_labels = has_numbered_columns || sheet.headings().any(|row| row.width() > outputs);
    let first = usize::from(has_labels);
    // An empty cell is a rate of 0 within the grid, and nothing beyond it.
    let width = |row: &Row| row.width().max(row.cells().count().min(first + outputs));
    let widest = rows.iter().map(width).max().unwrap_or(0);
    if (rows.len(), widest) != (inputs, first + outputs) {
        let found = (text::count(rows.len(), "row"), text::count(widest, "column"));
        return Err(Error::Input(format!(
            "{} has {} and {}: write the header {} and a row for each flow, or else {inputs} rows \
             of {outputs} rates",
            path.display(),
            found.0,
            found.1,
            COLUMNS.join(",")
        )));
    }
    check_labels(sheet, &rows)?;
    let mut sources = 0..;
    let entries = sheet.read_each(rows.into_iter(), |row| {
        let source = sources.next().unwrap_or_default();
        if has_labels && row.number(0).is_some_and(|label| label != source as f64) {
            return Err(format!("this must be the row of source {source}"));
        }
        if row.cells().count() < widest {
            return Err(format!("this row must have {outputs} rates"));
        }
        let filled = (0..outputs).filter(|dest| !row.cell(first + dest).is_empty());
        filled.map(|dest| entry(row, first + dest, (source, dest), network)).collect()
    });
    entries.map(|rows: Vec<Vec<Entry>>| rows.concat())
}

fn entry(
    row: &Row,
    column: usize,
    (source, dest): (usize, usize),
    network: &Network,
) -> Result<Entry, String> {
    if row.is_ambiguous(column) {
        let found = text::excerpt(row.cell(column));
        return Err(format!(
            "the rate \"{found}\" may mean thousands: leave out the mark, or add a 0 for a fraction"
        ));
    }
    let rate = row.number(column).filter(|rate| (0.0..=MAX_RATE).contains(rate)).ok_or_else(|| {
        let found = text::excerpt(row.cell(column));
        format!("the rate from {source} to {dest} is \"{found}\", but must be from 0 to {MAX_RATE:e}")
    })?;
    if rate > 0.0 {
        network.route(source, dest).map_err(|refusal| refusal.to_string())?;
    }
    Ok((source, dest, rate))
}
