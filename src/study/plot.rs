//! Curves as SVG: latency on the left, and throughput on the right.

use askama::Template;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use super::curve::{Curve, Point};
use super::statistics::{Mean, significant};
use crate::study::draw::{PATH_COLOURS, printable};

/// A panel's area for data, and the room to the left of it.
const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 260.0;
const MARGIN: f64 = 66.0;
/// The height of a line of text, and the width of a character.
const ROW: f64 = 17.0;
const CHARACTER: f64 = 6.7;
/// The latency axis shows at least the first of these times a curve's lowest latency, and at
/// most the second.
const LATENCY_SPAN: (f64, f64) = (2.0, 8.0);
/// These tell curves apart once the colours have run out.
const DASHES: [&str; 3] = ["none", "7 3", "2 3"];

#[derive(Template)]
#[template(path = "study/plot.svg")]
struct Plot {
    width: f64,
    height: f64,
    panels: [Panel; 2],
    /// Each line of text with its height, and the pen of the curve that it names.
    legend: Vec<(f64, Option<Pen>, String)>,
}

struct Panel {
    left: f64,
    name: &'static str,
    unit: &'static str,
    axis: Axis,
    rates: Axis,
    rates_label: &'static str,
    lines: Vec<Line>,
}

struct Line {
    pen: Pen,
    dots: Vec<Dot>,
    saturation_x: f64,
}

struct Dot {
    x: f64,
    y: f64,
    /// The ends of its confidence interval.
    span: (f64, f64),
    tooltip: String,
}

#[derive(Clone, Copy)]
struct Pen {
    colour: &'static str,
    dashes: &'static str,
}

/// What a panel has along its foot.
#[derive(Clone, Copy)]
struct Load {
    label: &'static str,
    of_point: fn(&Point) -> f64,
    at_saturation: fn(&Curve) -> f64,
}

const RATE: Load = Load {
    label: "offered rate, beats per cycle per input",
    of_point: |point| point.rate,
    at_saturation: |curve| curve.saturation.value,
};
const BUSIEST_RATE: Load =
    Load { label: "offered rate, beats per cycle at the busiest input", ..RATE };
const MEAN_RATE: Load = Load {
    label: "offered, mean beats per cycle per input",
    of_point: |point| point.offered,
    at_saturation: Curve::mean_saturation,
};

/// From 0 to a round number.
struct Axis {
    step: f64,
    steps: u32,
    pixels: f64,
}

/// Each curve has a name. The caption's lines stand below.
pub fn plot(curves: &[(&str, &Curve)], caption: &[String]) -> String {
    let points = || curves.iter().flat_map(|(_, curve)| &curve.points);
    let panel = |nth: f64, name, unit, top, load: Load, figure: fn(&Point) -> Option<Mean>| {
        let rates = Axis::up_to(greatest(points().map(load.of_point)), WIDTH);
        let axis = Axis::up_to(top, HEIGHT);
        let line = |(nth, named)| Line::new(Pen::new(nth), named, (load, figure), (&rates, &axis));
        let lines = curves.iter().copied().enumerate().map(line).collect();
        let left = MARGIN + nth * (WIDTH + MARGIN);
        Panel { left, name, unit, axis, rates, rates_label: load.label, lines }
    };
    // Throughput is a mean over the inputs, and so must be the load that it is drawn against.
    let (rate, offered, unit, whose) = match curves.iter().any(|(_, curve)| curve.is_uneven) {
        true => {
            (BUSIEST_RATE, MEAN_RATE, "mean beats per cycle per input", " at the busiest input")
        }
        false => (RATE, RATE, "beats per cycle per input", ""),
    };
    let latency_top = greatest(curves.iter().map(|(_, curve)| latency_top(curve)));
    let throughput_top = greatest(points().map(|point| point.throughput.value));
    let panels = [
        panel(0.0, "latency", "mean cycles", latency_top, rate, |point| point.latency),
        panel(1.0, "throughput", unit, throughput_top, offered, |point| Some(point.throughput)),
    ];

    let named = curves.iter().enumerate().map(|(nth, (name, curve))| {
        let saturation = curve.saturation.show_rate();
        (Some(Pen::new(nth)), format!("{name}: saturates at {saturation}{whose}"))
    });
    let texts = named.chain(caption.iter().map(|line| (None, line.clone()))).enumerate();
    let row = |nth: usize| HEIGHT + ROW * (nth + 5) as f64;
    let legend = texts.map(|(nth, (pen, text))| (row(nth), pen, printable(&text))).collect_vec();
    let longest = greatest(legend.iter().map(|(_, _, text)| text.width() as f64 * CHARACTER));
    let width = (2.0 * (MARGIN + WIDTH) + 24.0).max(2.0 * MARGIN + longest).ceil();
    format!("{}\n", Plot { width, height: row(legend.len()), panels, legend })
}

/// Past saturation latency has no bound, so the curve leaves the panel.
fn latency_top(curve: &Curve) -> f64 {
    let latency = |point: &Point| Some(point.latency?.value);
    let lowest = curve.points.iter().filter_map(latency).reduce(f64::min).unwrap_or(0.0);
    let steady = curve.points.iter().filter(|point| !point.is_saturated).filter_map(latency);
    greatest(steady).max(LATENCY_SPAN.0 * lowest).min(LATENCY_SPAN.1 * lowest)
}

fn greatest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(0.0, f64::max)
}

impl Line {
    fn new(
        pen: Pen,
        (name, curve): (&str, &Curve),
        (load, figure): (Load, fn(&Point) -> Option<Mean>),
        (rates, axis): (&Axis, &Axis),
    ) -> Self {
        let y = |value| axis.place(axis.top() - value);
        let dot = |point: &Point| {
            let mean @ Mean { value, error } = figure(point)?;
            let error = error.unwrap_or(0.0);
            let at = significant((load.of_point)(point), 4);
            Some(Dot {
                x: rates.place((load.of_point)(point)),
                y: y(value),
                span: (y(value - error), y(value + error)),
                tooltip: printable(&format!("{name} at {at}: {}", mean.show_rate())),
            })
        };
        let dots = curve.points.iter().filter_map(dot).collect();
        Self { pen, dots, saturation_x: rates.place((load.at_saturation)(curve)) }
    }
}

impl Pen {
    fn new(nth: usize) -> Self {
        let (round, colour) = (nth / PATH_COLOURS.len(), nth % PATH_COLOURS.len());
        Self { colour: PATH_COLOURS[colour], dashes: DASHES[round % DASHES.len()] }
    }
}

impl Axis {
    fn up_to(top: f64, pixels: f64) -> Self {
        const MOST_STEPS: f64 = 7.0;
        let top = if top > 0.0 { top } else { 1.0 };
        let unit = 10f64.powf((top / MOST_STEPS).log10().floor());
        let fits = [1.0, 2.0, 5.0].into_iter().find(|times| times * unit * MOST_STEPS >= top);
        let step = fits.unwrap_or(10.0) * unit;
        Self { step, steps: significant(top / step, 6).ceil() as u32, pixels }
    }

    fn top(&self) -> f64 {
        self.step * f64::from(self.steps)
    }

    /// In pixels from 0, to a tenth.
    fn place(&self, value: f64) -> f64 {
        (value / self.top() * self.pixels * 10.0).round() / 10.0
    }

    /// Each one's value, and its place from either end.
    fn ticks(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let values = (0..=self.steps).map(|nth| significant(self.step * f64::from(nth), 3));
        values.map(|value| (value, self.place(value), self.place(self.top() - value).abs()))
    }
}
