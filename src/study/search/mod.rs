//! The search for the smallest networks that meet a design's flows.
//!
//! Every graph at every width is a seed. The smallest candidate that is still open is simulated next.
//! If it misses a flow, it comes back with deeper queues and more in flight.

mod graphs;
mod sizing;

use itertools::{Itertools, iproduct};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::analysis::{Overload, Utilization};
use super::explore::{self, Limits};
use super::{Margin, Mean, Shard, Tally, placement};
use crate::design::{Design, Router, Topology};
use crate::interconnect::Interconnect;
use crate::simulation::model::{Estimate, Model};
use crate::simulation::traffic::{Matrix, Offer, Workload};
use crate::support::error::Result;
use crate::support::progress::Task;
use sizing::{Needs, Rung};

/// Candidates are simulated this many at a time, whatever the threads, so that those change nothing.
const BATCH: usize = 4;
const MOST_RUNS: usize = 120;
const MOST_RESULTS: usize = 4;
/// A larger design is a result only if it beats each smaller one by this factor, in headroom or clock rate.
const GAIN: f64 = 1.25;
/// An estimated clock rate may be too low by this factor.
const CLOCK_DOUBT: f64 = 1.3;
/// A placement among many gets this part of the work that `place` spends.
const PLACING_EFFORT: f64 = 0.02;

/// What the tools measured.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Synthesis {
    pub luts: usize,
    pub flip_flops: usize,
    /// `None` if it was not timed.
    pub mhz: Option<f64>,
}

/// Something that the caller works out for a candidate.
type Probe<'a, T> = &'a (dyn Fn(&Interconnect) -> Result<T> + Sync);

pub struct Search<'a> {
    pub base: &'a Interconnect,
    /// What the busiest source offers. All flows are scaled alike.
    pub rate: f64,
    /// The traffic of a candidate, as `simulate` would send it.
    pub workload: Probe<'a, Workload>,
    pub estimate: Probe<'a, Estimate>,
    /// Without this, the estimates stand.
    pub synthesize: Option<Probe<'a, Synthesis>>,
    /// Whether the clock rates are those of the target, so that `clocks.clk` can rule a design out.
    pub has_timing: bool,
    pub seeds: u32,
    pub limits: Limits,
    pub shard: Shard,
}

/// A candidate that has been simulated.
#[derive(Clone, Deserialize, Serialize)]
pub struct Trial {
    /// Fit for a file's name.
    pub name: String,
    pub design: Design,
    pub estimate: Estimate,
    pub synthesis: Option<Synthesis>,
    pub flows: Vec<Margin>,
    pub latency: Option<f64>,
    pub saturation: Option<Mean>,
    /// Those that `check` gives for the design. An older shard has none.
    #[serde(default)]
    pub warnings: Vec<String>,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Findings {
    pub tried: usize,
    /// Those that meet everything.
    pub met: Vec<Trial>,
    /// Of the others, the one that misses fewest flows.
    pub nearest: Option<Trial>,
    /// Of the candidates that were too slow or too large, the best clock rate and the least area.
    pub fastest_mhz: Option<f64>,
    pub smallest_luts: Option<usize>,
}

struct Candidate {
    name: String,
    /// With no rung applied.
    seed: Design,
    /// This one's, and those above it.
    rungs: Vec<Rung>,
    keys: Design,
    estimate: Estimate,
    headroom: f64,
}

impl Trial {
    pub fn luts(&self) -> usize {
        self.synthesis.map_or(self.estimate.luts, |it| it.luts)
    }

    pub fn mhz(&self) -> f64 {
        self.synthesis.and_then(|it| it.mhz).unwrap_or(self.estimate.mhz)
    }

    pub fn headroom(&self) -> f64 {
        self.flows.iter().map(|flow| flow.headroom).fold(f64::INFINITY, f64::min)
    }

    fn misses(&self) -> usize {
        self.flows.iter().filter(|flow| !flow.met).count()
    }

    fn is_beaten_by(&self, headroom: f64, mhz: f64) -> bool {
        headroom >= GAIN * self.headroom() || mhz >= GAIN * self.mhz()
    }
}

impl Findings {
    /// Takes in those of another shard, or of one more candidate.
    pub fn absorb(&mut self, other: Self) {
        self.tried += other.tried;
        self.met.extend(other.met);
        let nearest = self.nearest.take().into_iter().chain(other.nearest);
        self.nearest = nearest.min_by_key(|it| (it.misses(), it.luts(), it.name.clone()));
        self.fastest_mhz = self.fastest_mhz.into_iter().chain(other.fastest_mhz).reduce(f64::max);
        self.smallest_luts = self.smallest_luts.into_iter().chain(other.smallest_luts).min();
    }

    /// The smallest first, and after it each that has more to give.
    pub fn front(&self) -> Vec<&Trial> {
        let mut front: Vec<&Trial> = Vec::new();
        for trial in self.met.iter().sorted_by_key(|it| (it.luts(), &it.name)) {
            if front.iter().all(|smaller| smaller.is_beaten_by(trial.headroom(), trial.mhz())) {
                front.push(trial);
            }
        }
        front.truncate(MOST_RESULTS);
        front
    }
}

fn build(keys: &Design) -> Result<Interconnect> {
    Interconnect::elaborate(&keys.clone().into())
}

/// The same, even if it cannot keep its guarantees.
fn sketch(keys: &Design) -> Result<Interconnect> {
    Interconnect::unreserved(&keys.clone().into())
}

fn utilization(built: &Interconnect, rate: f64) -> Utilization {
    let matrix = Matrix::of_requirements(built).expect("every candidate has the flows");
    Utilization::new(built, &matrix, rate)
}

impl Search<'_> {
    pub fn run(&self) -> Result<Findings> {
        let matrix = Matrix::of_requirements(self.base).expect("the flows have rates");
        let needs = Needs::new(self.base, &matrix, self.rate);
        let (mut findings, seeds) = (Findings::default(), self.seeds());
        findings.tried = seeds.len();
        let task = Task::counted("sizing", seeds.len(), "designs");
        let first = |(name, seed): (String, Design)| {
            let rungs = needs.ladder(&seed);
            self.climb(name, seed, &rungs, &needs).inspect(|_| task.advance())
        };
        let open: Vec<_> =
            seeds.into_par_iter().with_max_len(1).map(first).collect::<Result<_>>()?;
        let mut open = open.into_iter().flatten().collect_vec();
        drop(task);

        let task = Task::counted("simulating", MOST_RUNS, "designs at most");
        for _ in 0..MOST_RUNS / BATCH {
            open.retain(|it| self.is_promising(it, &mut findings));
            open.sort_by(|a, b| (a.estimate.luts, &a.name).cmp(&(b.estimate.luts, &b.name)));
            // Seeds that differ in name alone often build the same hardware.
            open.dedup_by(|a, b| (a.estimate, a.headroom) == (b.estimate, b.headroom));
            let batch = open.drain(..open.len().min(BATCH)).collect_vec();
            let judge = |candidate| self.judge(candidate, &needs).inspect(|_| task.advance());
            let judged: Vec<_> =
                batch.into_par_iter().with_max_len(1).map(judge).collect::<Result<_>>()?;
            for (found, next) in judged {
                findings.absorb(found);
                open.extend(next);
            }
        }
        Ok(findings)
    }

    /// What no network could carry: the places that are overloaded even on the widest crossbar.
    pub fn overloads(&self) -> Vec<Overload> {
        let built = self.crossbars().find_map(|design| sketch(&design).ok());
        utilization(built.as_ref().unwrap_or(self.base), self.rate).overloads()
    }

    /// Why no crossbar keeps the guarantees, if none does: the refusal of the widest.
    pub fn refusal(&self) -> Option<String> {
        self.base.requirements.iter().find(|it| it.is_guaranteed)?;
        let sound = self.crossbars().filter(|design| sketch(design).is_ok());
        let refusals: Option<Vec<_>> = sound.map(|design| build(&design).err()).collect();
        refusals?.first().map(ToString::to_string)
    }

    /// One of each width, the widest first.
    fn crossbars(&self) -> impl Iterator<Item = Design> {
        let design = Design { topology: Topology::new("crossbar"), ..self.kept() };
        let widths = sizing::widths(self.base).into_iter().rev();
        widths.map(move |width| sizing::with_width(self.base, design.clone(), width))
    }

    /// The design without what the search chooses.
    fn kept(&self) -> Design {
        let mut given = self.base.movable_design();
        let of_switches = &self.base.design.switch_clocks;
        given
            .clocks
            .retain(|it, _| !of_switches.contains(it) || self.base.on_clock(it).next().is_some());
        let router =
            Router { max_packet_length: given.router.max_packet_length, ..Router::default() };
        let (link, faults, routes) = Default::default();
        Design { router, routing: None, link, faults, routes, allow_deadlock: false, ..given }
    }

    /// This shard's share of all graphs at all widths, with their endpoints placed.
    fn seeds(&self) -> Vec<(String, Design)> {
        let (base, network) = (self.base, self.base.topology());
        let places = base.endpoints.iter().map(|it| it.index + 1).max();
        let (regular, grown) = match places {
            Some(places) => (graphs::regular(places), graphs::grown(base)),
            None => (Vec::new(), explore::topologies(network.inputs(), network.outputs())),
        };
        let graphs =
            regular.into_iter().map(|it| (it, true)).chain(grown.into_iter().map(|it| (it, false)));
        let graphs =
            graphs.enumerate().filter(|(nth, _)| self.shard.has(*nth)).map(|it| it.1).collect_vec();
        let place = |((name, topology), is_unplaced): ((String, Topology), bool)| {
            let design = Design { topology, ..self.kept() };
            let built = sketch(&design).ok()?;
            if !is_unplaced || built.topology().netlist().switches.len() == 1 {
                return Some((name, design));
            }
            Some((name, placement::place(&built, 1, PLACING_EFFORT).ok()?))
        };
        let placed: Vec<_> = graphs.into_par_iter().with_max_len(1).filter_map(place).collect();
        let seed = |((name, design), width): (&(String, Design), usize)| {
            (format!("{name}_{width}bit"), sizing::with_width(base, design.clone(), width))
        };
        iproduct!(&placed, sizing::widths(base)).map(seed).collect()
    }

    /// A seed on the first of these rungs at which nothing is overloaded.
    fn climb(
        &self,
        name: String,
        seed: Design,
        rungs: &[Rung],
        needs: &Needs,
    ) -> Result<Option<Candidate>> {
        for (nth, &rung) in rungs.iter().enumerate() {
            let keys = needs.apply(rung, seed.clone());
            let Ok(built) = build(&keys) else { continue };
            let (utilization, is_single) =
                (utilization(&built, self.rate), keys.router.buffer_depth == 1);
            let overloads = utilization.overloads();
            // Beyond queues of one flit no rung mends these, but a link between switches can be wider.
            if let Some(place) = overloads.iter().find(|it| it.kind != "in_flight" && !is_single) {
                let wider =
                    (place.kind == "link").then(|| graphs::widened(seed, &built, self.rate));
                return wider
                    .flatten()
                    .map_or(Ok(None), |it| self.climb(name, it, &rungs[nth..], needs));
            } else if !overloads.is_empty() {
                continue;
            }
            // Buses on one switch get leaner hardware with the default router than with smaller queues.
            let is_lone =
                built.design.has_buses() && built.topology().netlist().switches.len() == 1;
            let above = (is_single && is_lone)
                .then(|| self.climb(name.clone(), seed.clone(), &rungs[nth + 1..], needs));
            let fullest = utilization.places().next().expect("a flow uses some place");
            let (estimate, headroom) = ((self.estimate)(&built)?, 1.0 / fullest.share());
            let own =
                Candidate { name, seed, rungs: rungs[nth..].into(), keys, estimate, headroom };
            let both = above.transpose()?.flatten().into_iter().chain([own]);
            return Ok(both.min_by_key(|it| it.estimate.luts));
        }
        Ok(None)
    }

    fn stated_mhz(&self) -> Option<f64> {
        self.base
            .design
            .clocks
            .frequency(None)
            .filter(|_| self.has_timing)
            .map(|clock| clock.hertz / 1e6)
    }

    /// Whether a candidate could still join the front. If a limit rules it out, notes how near it was.
    fn is_promising(&self, candidate: &Candidate, findings: &mut Findings) -> bool {
        let (Estimate { luts, mhz }, front) = (candidate.estimate, findings.front());
        let is_too_slow = self.stated_mhz().is_some_and(|stated| mhz * CLOCK_DOUBT < stated);
        let is_too_large = self.limits.luts.is_some_and(|most| luts > most + most / 7);
        let smaller = front.iter().filter(|it| it.estimate.luts <= luts).collect_vec();
        let has_more = smaller.len() < MOST_RESULTS
            && smaller.iter().all(|it| it.is_beaten_by(candidate.headroom, mhz));
        let (fastest_mhz, smallest_luts) =
            (is_too_slow.then_some(mhz), is_too_large.then_some(luts));
        findings.absorb(Findings { fastest_mhz, smallest_luts, ..Findings::default() });
        has_more && !is_too_slow && !is_too_large
    }

    /// What a candidate shows, and the next rung if it misses a flow.
    fn judge(&self, candidate: Candidate, needs: &Needs) -> Result<(Findings, Option<Candidate>)> {
        let Candidate { name, seed, rungs, keys, estimate, .. } = candidate;
        let built = build(&keys)?;
        let (flows, latency) = self.simulate(&built)?;
        let mut trial = Trial {
            name: name.clone(),
            design: keys,
            estimate,
            synthesis: None,
            flows,
            latency,
            saturation: None,
            warnings: built.warnings().into_iter().cloned().collect(),
        };
        let mut found = Findings::default();
        let is_quick = self.limits.latency.is_none_or(|most| latency.is_some_and(|it| it <= most));
        if trial.misses() == 0 && is_quick {
            let Workload { rate, seed, .. } = (self.workload)(&built)?;
            let offer =
                Offer::Matrix(Matrix::of_requirements(&built).expect("it has the flows").into());
            let brief = Workload {
                rate,
                seed,
                ..Workload::steady(offer, (self.workload)(&built)?.lengths, 2000)
            };
            trial.saturation = Some(explore::simulate(&built, &brief, 1)?.saturation);
        }
        let least = self.limits.throughput.unwrap_or(0.0);
        if trial.saturation.is_none_or(|it| it.value < least) {
            found.nearest = Some(trial);
            return Ok((found, self.climb(name, seed, &rungs[1..], needs)?));
        }
        trial.synthesis = self.synthesize.map(|it| it(&built)).transpose()?;
        let measured = trial.synthesis.and_then(|it| it.mhz);
        found.fastest_mhz =
            measured.filter(|&mhz| self.stated_mhz().is_some_and(|stated| mhz < stated));
        found.smallest_luts =
            Some(trial.luts()).filter(|&luts| self.limits.luts.is_some_and(|most| luts > most));
        found.met.extend(
            (found.fastest_mhz.is_none() && found.smallest_luts.is_none()).then_some(trial),
        );
        Ok((found, None))
    }

    /// The flows' margins and the mean latency: with the first seed that misses, or else with the first.
    fn simulate(&self, built: &Interconnect) -> Result<(Vec<Margin>, Option<f64>)> {
        let (model, first, mut kept) = (Model::new(built)?, (self.workload)(built)?, None);
        for nth in 0..self.seeds {
            let workload = Workload { seed: first.seed.wrapping_add(nth), ..first.clone() };
            let mut tally = Tally::new(built, &workload).expect("the traffic is the flows");
            let measured = model.trace(&workload, |row| {
                tally.add(&row.offered(), row.delivered);
                Ok(())
            })?;
            let mut margins = tally.margins();
            if let Some(failure) = measured.verdict.failure {
                margins
                    .iter_mut()
                    .for_each(|it| (it.met, it.blame) = (false, Some(failure.message.clone())));
            }
            if margins.iter().any(|margin| !margin.met) {
                return Ok((margins, measured.latency.mean));
            }
            kept.get_or_insert((margins, measured.latency.mean));
        }
        Ok(kept.expect("there is a seed"))
    }
}
