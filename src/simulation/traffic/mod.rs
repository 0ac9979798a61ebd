//! What a simulation offers to a network, whichever simulator runs it.

mod backlog;
mod generator;
mod matrix;
mod pattern;
mod random;
mod replay;
mod trace;
mod workload;

pub use backlog::{Backlog, Queued, SourceQueues};
pub use generator::Generator;
pub use matrix::Matrix;
pub use pattern::{Pattern, Targets};
pub use random::{Random, chance};
pub use replay::{Packet, Replay};
pub use trace::Latency;
pub use workload::{Lengths, Offer, Workload};

/// Keeps every cycle's number within a Verilog integer.
pub const MAX_CYCLES: u32 = 500_000_000;
/// The most beats in a packet.
pub const MAX_LENGTH: u32 = 1 << 20;
