//! The router's options, and which of them go together.

use crate::design::router::MAX_PACKET_LENGTH;
use crate::design::{
    self, Arbiter, Control, Design, Field, FlowControl, Key, MAX_WIDTH, Problems, Queuing, field,
};

/// A shared pool lets one input hold this many times `buffer_depth`.
const POOL_SHARE: usize = 4;
/// Every input of every switch stores a broadcast.
const MAX_BROADCAST_LENGTH: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Switching {
    Wormhole,
    CutThrough,
    StoreAndForward,
    Circuit,
    /// Circuits that `cfg_settings` sets, and not packets.
    Central,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub switching: Switching,
    pub max_packet_length: Option<usize>,
    pub uses_credits: bool,
    pub queuing: Queuing,
    pub arbiter: Arbiter,
    pub broadcast: bool,
    /// The bits of `tkeep` and of `tuser`, which may be 0.
    pub keep_width: usize,
    pub user_width: usize,
}

impl Switching {
    /// Whether a queue must have room for a whole packet.
    pub fn holds_packets(self) -> bool {
        matches!(self, Self::CutThrough | Self::StoreAndForward)
    }
}

impl Queuing {
    /// Whether an input has a queue for each of its outputs.
    pub(crate) fn is_per_output(self) -> bool {
        matches!(self, Self::VirtualOutput | Self::Output)
    }

    /// The most flits in one queue.
    pub(crate) fn capacity(self, buffer_depth: usize) -> usize {
        if self == Self::Shared { POOL_SHARE * buffer_depth } else { buffer_depth }
    }
}

struct Reader<'a>(&'a Design, &'a mut Problems);

impl Reader<'_> {
    fn refuse(&mut self, path: &str, cause: &str, help: &str) {
        self.1.push(Key::from(path).problem(cause).help(help));
    }
}

impl Options {
    pub(super) fn new(
        design: &Field<Design>,
        data_width: usize,
        buffer_depth: usize,
        problems: &mut Problems,
    ) -> Self {
        let router = &design.value.router;
        let length = field!(design, router.max_packet_length).optional(1..=MAX_PACKET_LENGTH);
        let user_width = field!(design, sideband.user_width).integer(0..=MAX_WIDTH);
        let keep = field!(design, sideband.keep);
        if *keep.value && !data_width.is_multiple_of(8) {
            let cause = format!("`tkeep` marks bytes, and {data_width} bits are not whole bytes");
            problems.push(keep.problem(cause).help("make `data_width` a multiple of 8"));
        }
        let options = Self {
            switching: match router.switching {
                _ if router.control == Control::Central => Switching::Central,
                design::Switching::Wormhole => Switching::Wormhole,
                design::Switching::CutThrough => Switching::CutThrough,
                design::Switching::StoreAndForward => Switching::StoreAndForward,
                design::Switching::Circuit => Switching::Circuit,
            },
            max_packet_length: problems.note(length).flatten(),
            uses_credits: router.flow_control == FlowControl::Credit,
            queuing: router.queuing,
            arbiter: router.arbiter,
            broadcast: design.value.broadcast,
            keep_width: if *keep.value { data_width / 8 } else { 0 },
            user_width: problems.note(user_width).unwrap_or(0),
        };
        let reader = &mut Reader(design.value, problems);
        if router.control == Control::Central && router.switching != design::Switching::Circuit {
            let cause = "only circuits can be set centrally: packets find their own way";
            reader.refuse("router.control", cause, "add `switching: circuit`");
        }
        options.check_lengths(reader, buffer_depth);
        options.check_together(reader);
        options
    }

    fn check_lengths(&self, reader: &mut Reader, buffer_depth: usize) {
        let holds_packets = self.switching.holds_packets();
        let add_length = "add `router.max_packet_length`, in beats";
        match self.max_packet_length {
            None if reader.0.router.max_packet_length.is_some() => {}
            None if holds_packets => reader.refuse(
                "router.switching",
                "this switching keeps a whole packet in a queue, so it must know the longest",
                add_length,
            ),
            None if self.broadcast => reader.refuse(
                "broadcast",
                "switches store a broadcast to copy it, so they must know the longest packet",
                add_length,
            ),
            Some(length) if holds_packets && length > buffer_depth => reader.refuse(
                "router.max_packet_length",
                &format!(
                    "this switching keeps a whole packet in a queue, which holds {buffer_depth}"
                ),
                &format!("make `router.buffer_depth` at least {length}, or the packets shorter"),
            ),
            Some(length) if self.broadcast && length > MAX_BROADCAST_LENGTH => reader.refuse(
                "router.max_packet_length",
                &format!(
                    "switches store a broadcast, and at most {MAX_BROADCAST_LENGTH} beats of it"
                ),
                "make the packets shorter",
            ),
            _ => {}
        }
    }

    fn check_together(&self, reader: &mut Reader) {
        if self.uses_credits && self.queuing != Queuing::Input {
            let cause =
                "a credit is a place in one queue of fixed depth, which this `queuing` lacks";
            reader.refuse("router.flow_control", cause, "use `ready_valid`, or `queuing: input`");
        }
        if self.uses_credits && self.broadcast {
            let cause =
                "an input stalls its link while it copies a broadcast, which credits cannot do";
            reader.refuse("router.flow_control", cause, "use `ready_valid`");
        }
        if self.queuing == Queuing::Shared && self.switching.holds_packets() {
            let cause =
                "this `switching` needs room for a packet at each input; a pool reserves a flit";
            reader.refuse(
                "router.queuing",
                cause,
                "use `switching: wormhole`, or another `queuing`",
            );
        }
        if self.arbiter != Arbiter::Weighted && !reader.0.router.weights.is_empty() {
            let cause = "only the weighted arbiter reads `weights`";
            reader.refuse("router.weights", cause, "add `arbiter: weighted`");
        }
    }
}
