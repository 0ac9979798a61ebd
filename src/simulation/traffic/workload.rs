//! The options of one run.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::{MAX_LENGTH, Matrix, Pattern, Replay};
use crate::network::Network;

/// The share of broadcasts, unless the workload gives one.
const DEFAULT_BROADCAST: f64 = 0.05;

#[derive(Clone)]
pub struct Workload {
    pub offer: Offer,
    pub hotspot: usize,
    /// Beats per cycle per input. Under a matrix, at the busiest input.
    pub rate: f64,
    pub lengths: Lengths,
    /// Chances: that a sink is not ready, that a source pauses within a packet, and that a packet
    /// is sent where it may not go.
    pub stall: f64,
    pub pause: f64,
    pub misaddress: f64,
    /// The inputs that no endpoint is attached to, in order. They misaddress nothing.
    pub vacant_inputs: Vec<usize>,
    /// The chance that a packet is a broadcast, unless it is left to the testbench.
    pub broadcast: Option<f64>,
    pub ready_after_valid: bool,
    pub reset_at: Option<u32>,
    /// Packets are created for `warmup` and then `cycles` cycles, unless the offer is finite.
    pub warmup: u32,
    pub cycles: u32,
    pub seed: u32,
}

impl Workload {
    /// Words for a run that has reached some cycle.
    pub fn status(&self) -> impl Fn(usize) -> String + use<> {
        let end = (!self.offer.is_finite()).then_some((self.warmup + self.cycles) as usize);
        move |cycle| match end {
            Some(end) if cycle <= end => format!("simulating: {cycle} of {end} cycles"),
            _ => format!("simulating until all have arrived: {cycle} cycles"),
        }
    }

    /// At full load, after a fifth as many cycles of warm-up, with nothing that upsets the traffic.
    pub fn steady(offer: Offer, lengths: Lengths, cycles: u32) -> Self {
        Self {
            offer,
            hotspot: 0,
            rate: 1.0,
            lengths,
            stall: 0.0,
            pause: 0.0,
            misaddress: 0.0,
            vacant_inputs: Vec::new(),
            broadcast: Some(0.0),
            ready_after_valid: false,
            reset_at: None,
            warmup: cycles / 5,
            cycles,
            seed: 1,
        }
    }

    /// The chance that a packet is a broadcast, in this network.
    pub fn broadcast_share(&self, network: &Network) -> f64 {
        let broadcasts = network.design.options.broadcast && !self.offer.is_finite();
        if broadcasts { self.broadcast.unwrap_or(DEFAULT_BROADCAST) } else { 0.0 }
    }
}

#[derive(Clone)]
pub enum Offer {
    Pattern(Pattern),
    Matrix(Arc<Matrix>),
    Replay(Replay),
}

impl Offer {
    /// True if the run ends when a known set of packets is through.
    pub fn is_finite(&self) -> bool {
        matches!(self, Self::Pattern(Pattern::AllPairs) | Self::Replay(_))
    }

    /// The rows of its file.
    pub fn rows(&self) -> usize {
        match self {
            Self::Pattern(_) => 0,
            Self::Matrix(matrix) => matrix.flow_count(),
            Self::Replay(replay) => replay.packets.len(),
        }
    }

    /// The file that the testbench reads, if it needs one.
    pub fn to_csv(&self) -> Option<String> {
        match self {
            Self::Pattern(_) => None,
            Self::Matrix(matrix) => Some(matrix.to_csv()),
            Self::Replay(replay) => Some(replay.to_csv()),
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Pattern(pattern) => pattern.name(),
            Self::Matrix(_) => "matrix",
            Self::Replay(_) => "replay",
        }
    }
}

/// Beats in a packet, drawn evenly from `min` to `max`, both included.
#[derive(Clone, Copy, Debug)]
pub struct Lengths {
    pub min: u32,
    pub max: u32,
}

impl Lengths {
    pub fn mean(self) -> f64 {
        f64::from(self.min + self.max) / 2.0
    }
}

impl FromStr for Lengths {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (min, max) = text.split_once("..").unwrap_or((text, text));
        match (min.trim().parse(), max.trim().parse()) {
            (Ok(min), Ok(max)) if 1 <= min && min <= max && max <= MAX_LENGTH => {
                Ok(Self { min, max })
            }
            _ => Err(format!("write N or MIN..MAX, with 1 <= MIN <= MAX <= {MAX_LENGTH}")),
        }
    }
}

impl fmt::Display for Lengths {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.min == self.max {
            true => write!(formatter, "{}", self.min),
            false => write!(formatter, "{}..{}", self.min, self.max),
        }
    }
}
