//! Latency and throughput against the offered rate, over all seeds.

use super::results::Results;
use super::rig::Sample;
use super::statistics::Mean;

pub struct Curve {
    pub points: Vec<Point>,
    /// The highest rate that the network keeps up with.
    pub saturation: Mean,
    /// Of the first run that failed. The figures mean nothing then.
    pub failure: Option<String>,
    /// Whether the inputs may differ, so that a rate is the busiest one's and not their mean.
    pub is_uneven: bool,
}

#[derive(Clone)]
pub struct Point {
    pub rate: f64,
    /// Beats per cycle per input: those created, and those delivered.
    pub offered: f64,
    pub throughput: Mean,
    /// `None` if no packet arrived.
    pub latency: Option<Mean>,
    pub latency_p99: Option<f64>,
    pub is_saturated: bool,
}

impl Curve {
    /// `None` unless every run is there.
    pub fn new(results: Results) -> Option<Self> {
        let Results { rates, saturations, samples, is_uneven, .. } = results;
        let saturations: Vec<_> = saturations.into_iter().collect::<Option<_>>()?;
        let saturation = Mean::of(saturations.iter().map(|found| found.rate))?.tidy();
        let failure = saturations.iter().find_map(|found| found.failure.clone());
        Self { points: Vec::new(), saturation, failure, is_uneven }.with(
            &rates,
            saturations.len(),
            samples,
        )
    }

    /// With points at more rates, from the runs of so many seeds at each.
    pub fn with(
        mut self,
        rates: &[f64],
        seeds: usize,
        samples: Vec<Option<Sample>>,
    ) -> Option<Self> {
        let samples: Vec<Sample> = samples.into_iter().collect::<Option<_>>()?;
        (samples.len() == rates.len() * seeds).then_some(())?;
        self.failure = self.failure.or(samples.iter().find_map(|sample| sample.failure.clone()));
        for (&rate, samples) in rates.iter().zip(samples.chunks(seeds)) {
            let mean =
                |figure: fn(&Sample) -> Option<f64>| Mean::of(samples.iter().filter_map(figure));
            self.points.push(Point {
                rate,
                offered: mean(|sample| Some(sample.offered))?.tidy().value,
                throughput: mean(|sample| Some(sample.throughput))?.tidy(),
                latency: mean(|sample| sample.latency),
                latency_p99: mean(|sample| sample.latency_p99.map(f64::from)).map(|it| it.value),
                is_saturated: rate > self.saturation.value,
            });
        }
        self.points.sort_by(|a, b| a.rate.total_cmp(&b.rate));
        self.points.dedup_by_key(|point| point.rate);
        Some(self)
    }

    /// What the inputs offer on average at saturation.
    pub fn mean_saturation(&self) -> f64 {
        let sum = |figure: fn(&Point) -> f64| self.points.iter().map(figure).sum::<f64>();
        self.saturation.value * sum(|point| point.offered) / sum(|point| point.rate)
    }

    /// The headings and a row for each point. Where the rate is not what throughput should be held
    /// against, the offered load stands between them.
    pub fn table(&self) -> (&'static [&'static str], Vec<Vec<String>>) {
        let row = |point: &Point| {
            let offered = Mean { value: point.offered, error: None };
            let cells = [
                Some(point.rate.to_string()),
                self.is_uneven.then(|| offered.show_rate()),
                Some(point.throughput.show_rate()),
                Some(point.latency.map_or("-".into(), |latency| latency.show(1))),
                Some(point.latency_p99.map_or("-".into(), |p99| format!("{p99:.0}"))),
                Some(if point.is_saturated { "saturated" } else { "" }.into()),
            ];
            cells.into_iter().flatten().collect()
        };
        let headings: &[_] = match self.is_uneven {
            true => &["rate", "offered", "throughput", "latency", "p99", ""],
            false => &["rate", "throughput", "latency", "p99", ""],
        };
        (headings, self.points.iter().map(row).collect())
    }

    /// The mean latency at one of its rates, unless the network does not keep up with that.
    pub fn latency_at(&self, rate: f64) -> Option<Mean> {
        self.points.iter().find(|point| point.rate == rate && !point.is_saturated)?.latency
    }
}
