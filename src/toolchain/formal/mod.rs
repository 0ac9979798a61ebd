//! Proofs about the emitted RTL, without bound. The properties are in `sim/formal`.

mod blocks;
mod checker;
mod network;
mod switches;

use std::path::Path;

use itertools::Itertools;
use serde::Serialize;

pub use checker::{CLOCKED, Claims, Verdict};

use crate::hardware::Hardware;
use crate::hardware::blocks::ALL;
use crate::hardware::plan::Plan;
use crate::interconnect::Interconnect;
use crate::support::error::{Error, Result};
use crate::support::interrupt::Scratch;
use crate::support::progress;
use crate::support::text::suggest;
use crate::toolchain::output::{self, File};
use crate::toolchain::tools::abc::ABC;
use checker::Checker;

/// What `only` calls the end-to-end proof.
const NETWORK: &str = "network";
/// And the proof that beats arrive, which includes that one.
const DELIVERY: &str = "delivery";

pub struct Prover<'a> {
    pub hardware: &'a Hardware,
    /// Its files, which may have been edited: one module each, as `rtl/<module>.v`.
    pub rtl: &'a [File],
    /// The network, or each plane of a system.
    pub plans: &'a [Plan<'a>],
    /// The kinds of block to prove, or none for all.
    pub only: &'a [String],
    pub seconds: u32,
}

/// One thing to prove, ready for the checker.
struct Task {
    /// A kind of block, or [`NETWORK`] or [`DELIVERY`].
    kind: &'static str,
    aliases: &'static [&'static str],
    /// Such a proof may well run out of time, which is a failure only if it was asked for.
    is_hard: bool,
    module: String,
    /// The modules that are gaps without it.
    covers: Vec<String>,
    parameters: Vec<(String, String)>,
    /// Verilog, whose top module is `proof`.
    properties: String,
    /// The module's wires to cut.
    cuts: Vec<String>,
}

pub struct Proof {
    pub module: String,
    pub parameters: Vec<(String, String)>,
    kind: &'static str,
    pub claims: Claims,
    pub verdict: Verdict,
}

/// A module of which nothing is proved.
#[derive(Serialize)]
pub struct Gap {
    pub module: String,
    pub reason: String,
}

impl Gap {
    fn of_wiring(module: &str, obstacle: &str) -> Self {
        let reason = format!("only an end-to-end proof covers this, and {obstacle}");
        Self { module: module.into(), reason }
    }
}

pub struct Findings {
    pub proofs: Vec<Proof>,
    pub gaps: Vec<Gap>,
    /// What the proofs leave open, even of the modules that they cover.
    pub limits: Vec<String>,
}

/// Leaves packed ports just the payload that the end-to-end proof needs.
pub fn narrow(interconnect: &mut Interconnect) {
    if !interconnect.has_named_ports() {
        interconnect.planes[0].network.narrow(network::MARK_BITS);
    }
}

impl Task {
    fn is(&self, kind: &str) -> bool {
        self.kind == kind || self.aliases.contains(&kind)
    }

    fn title(&self) -> String {
        title(&self.module, &self.parameters, self.kind)
    }
}

impl Proof {
    pub fn title(&self) -> String {
        title(&self.module, &self.parameters, self.kind)
    }

    pub fn is_end_to_end(&self) -> bool {
        [NETWORK, DELIVERY].contains(&self.kind)
    }
}

fn title(module: &str, parameters: &[(String, String)], kind: &str) -> String {
    let parameters = parameters.iter().map(|(name, value)| format!(" {name}={value}")).join("");
    match kind {
        NETWORK => format!("{module}, end to end"),
        DELIVERY => format!("{module}, delivery"),
        _ => format!("{module}{parameters}"),
    }
}

impl Prover<'_> {
    /// Leaves the RTL, the properties and the counterexamples in `keep`.
    pub fn run(&self, keep: &Path) -> Result<Findings> {
        ABC.command()?;
        let scratch = Scratch::new()?;
        let folder = scratch.path();
        output::write(folder, "prove", self.rtl)?;
        let (tasks, mut gaps) = self.tasks(folder)?;

        let names = (1..).zip(&tasks).map(|(number, task)| format!("{number}_{}", task.kind));
        let names = names.collect_vec();
        let rtl = self.rtl.iter().map(|file| File::new(&file.path, file.text.clone()));
        let properties = names.iter().zip(&tasks);
        let properties =
            properties.map(|(name, task)| File::new(format!("{name}.v"), task.properties.clone()));
        let mut kept = rtl.chain(properties).collect_vec();
        // Writing to `keep` now shows a bad folder early, and removes older counterexamples.
        for place in [keep, folder] {
            output::write(place, "prove", &kept)?.warn();
        }

        let mut proofs = Vec::new();
        let counter = progress::Task::counted("proving", tasks.len(), "modules");
        for (name, task) in names.iter().zip(tasks) {
            let is_sound = |it: &Proof| it.kind == NETWORK && it.verdict == Verdict::Proved;
            if task.kind == DELIVERY && !proofs.iter().any(is_sound) {
                continue;
            }
            progress::say(&format!("proving {}", task.title()));
            let checker = Checker { folder, name, seconds: self.seconds };
            let (claims, verdict) = checker.check(&task)?;
            if let Verdict::Refuted { waves, .. } = &verdict {
                kept.push(File::new(waves, checker.read(waves)?));
                output::write(keep, "prove", &kept)?.warn();
            }
            let Task { kind, module, covers, parameters, is_hard, .. } = task;
            if is_hard && self.only.is_empty() && verdict == Verdict::TimedOut {
                progress::say("note: that proof ran out of time; --time-limit allows more");
                gaps.extend(
                    covers.iter().map(|module| Gap::of_wiring(module, "it ran out of time")),
                );
            } else {
                proofs.push(Proof { module, parameters, kind, claims, verdict });
            }
            counter.advance();
        }
        let limits = self.limits(&proofs);
        Ok(Findings { proofs, gaps, limits })
    }

    fn limits(&self, proofs: &[Proof]) -> Vec<String> {
        let options = || self.plans.iter().map(|plan| &plan.network.design.options);
        let payload = format!(
            "the full payload: it is narrowed to {} bits, so a fault in a higher bit is not seen",
            network::MARK_BITS
        );
        let has_delivery =
            proofs.iter().any(|it| it.kind == DELIVERY && it.verdict == Verdict::Proved);
        let others = [
            (true, "that sideband bits (tkeep, tuser) arrive unchanged"),
            (true, "that the route_error port is right"),
            (!has_delivery, "eventual delivery: that a beat arrives in the end"),
            (
                has_delivery && switches::picks_in_a_cycle(&self.plans[0]),
                "eventual delivery: the routes form a cycle of links, and only `check` shows that \
                 outputs go on taking packets",
            ),
            (
                self.hardware.blocks.iter().any(|(block, _)| !block.proved_up_to.is_empty()),
                "deep tables and buffers of endpoints: they are cut down to the sizes shown",
            ),
            (
                options().any(|it| it.copies_packets()),
                "a multicast that crosses one link twice, and order between a multicast and other packets",
            ),
            (
                options().any(|it| it.max_packet_length.is_some()),
                "what arrives of a packet over max_packet_length",
            ),
            (
                !proofs.iter().any(|proof| proof.is_end_to_end()),
                "that a block's neighbours do what it takes as given, and give it the right clock",
            ),
        ];
        let others = others.into_iter().filter(|(applies, _)| *applies);
        [payload].into_iter().chain(others.map(|(_, limit)| limit.into())).collect()
    }

    /// The kinds to prove, or none for all.
    fn selection(&self, tasks: &[Task]) -> Result<&[String]> {
        let is_here = |asked: &str| {
            [NETWORK, DELIVERY].contains(&asked) || tasks.iter().any(|task| task.is(asked))
        };
        // Which blocks a design needs differs between releases, and a script must keep working.
        let is_block =
            |asked: &str| ALL.iter().any(|it| it.name == asked || it.aliases.contains(&asked));
        let missing = self.only.iter().filter(|asked| !is_here(asked)).collect_vec();
        if let Some(unknown) = missing.iter().find(|asked| !is_block(asked)) {
            let kinds = tasks
                .iter()
                .map(|task| task.kind)
                .chain([NETWORK, DELIVERY])
                .unique()
                .collect_vec();
            let advice = suggest(unknown, &kinds);
            return Err(Error::Input(format!("this design has no proof `{unknown}`; {advice}")));
        }
        let Some(kind) = missing.first() else { return Ok(self.only) };
        progress::say(&format!("note: this design has no `{kind}`, so all its blocks are proved"));
        Ok(&[])
    }

    /// Every module that the top one uses ends up in a task or in a gap.
    fn tasks(&self, folder: &Path) -> Result<(Vec<Task>, Vec<Gap>)> {
        let (mut tasks, mut wiring, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
        let top = &self.hardware.top().name;
        let is_wiring =
            |name: &str| self.hardware.modules.iter().any(|it| it.interface.name == name);
        for used in blocks::in_use(folder, top)? {
            match blocks::task(&used, self.hardware) {
                Some(task) => tasks.push(task),
                None if is_wiring(&used.module) => wiring.push(used.module),
                None => {
                    let reason = "no property is written for this block".into();
                    gaps.push(Gap { module: used.module, reason });
                }
            }
        }
        let mut tasks = tasks.into_iter().unique_by(Task::title).collect_vec();

        let only = self.selection(&tasks)?;
        let is_asked = |kind: &str| only.iter().any(|asked| asked == kind);
        let is_whole_asked = is_asked(NETWORK) || is_asked(DELIVERY);
        let whole = match self.plans {
            [plan] if plan.network.name() == top => network::safety(plan, &wiring, is_whole_asked),
            _ => Err("it is not built for named endpoints".into()),
        };
        let whole = match whole {
            Err(obstacle) if is_whole_asked => {
                return Err(Error::Input(format!("there is no end-to-end proof: {obstacle}")));
            }
            Ok(_) if !only.is_empty() && !is_whole_asked => Err("--only leaves it out".into()),
            whole => whole,
        };
        let unasked =
            tasks.extract_if(.., |task| !only.is_empty() && !only.iter().any(|it| task.is(it)));
        let reason = "--only leaves it out";
        let uncovered = unasked.flat_map(|task| task.covers);
        gaps.extend(uncovered.map(|module| Gap { module, reason: reason.into() }));
        match whole {
            Ok(task) => {
                tasks.push(task);
                match network::delivery(&self.plans[0], is_asked(DELIVERY)) {
                    Err(obstacle) if is_asked(DELIVERY) => {
                        return Err(Error::Input(format!(
                            "there is no proof of delivery: {obstacle}"
                        )));
                    }
                    Ok(task) if only.is_empty() || is_asked(DELIVERY) => tasks.push(task),
                    _ => {}
                }
            }
            Err(obstacle) => gaps.extend(wiring.iter().map(|it| Gap::of_wiring(it, &obstacle))),
        }
        Ok((tasks, gaps.into_iter().unique_by(|gap| gap.module.clone()).collect()))
    }
}
