//! The `router` section.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Id, PerEndpoint, schema, values};

pub(super) const MAX_BUFFER_DEPTH: usize = 1024;
pub(super) const MAX_PACKET_LENGTH: usize = 1 << 20;

/// What each switch is built of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Router {
    /// Flits in each queue. A depth of 1 halves a link's rate.
    #[schemars(range(min = 1, max = MAX_BUFFER_DEPTH))]
    pub buffer_depth: usize,
    /// The streams whose queue in their first switch holds one flit, which halves their rate.
    #[serde(deserialize_with = "values::list")]
    pub shallow_sources: Vec<Id>,
    /// For each link. By default, or with `auto`, the fewest that cannot deadlock.
    #[serde(deserialize_with = "values::channels")]
    #[schemars(schema_with = "schema::channels")]
    pub virtual_channels: Option<usize>,
    /// A register stage after each switch output.
    pub register_outputs: bool,
    /// When a packet may move on to the next switch.
    pub switching: Switching,
    /// Beats after which a packet is ended and reported.
    #[schemars(range(min = 1, max = MAX_PACKET_LENGTH))]
    pub max_packet_length: Option<usize>,
    /// What keeps a flit from overrunning the next switch.
    pub flow_control: FlowControl,
    /// With `flow_control: drop`, whether a dropped packet is sent again. If not, `route_error`
    /// reports it.
    pub retry: bool,
    /// Where flits wait in a switch.
    pub queuing: Queuing,
    /// Who gets an output that several inputs want.
    pub arbiter: Arbiter,
    /// One for each source, or some by name, for the weighted arbiter. By default each is 1.
    pub weights: Option<PerEndpoint<usize>>,
    /// Who sets the switches in circuit switching.
    pub control: Control,
    /// Every node of a direct network is the same module, so that a tile is laid out once.
    pub uniform: bool,
    /// Writes the enables and the reset of the control registers as logic. On an iCE40 that speeds up
    /// a network of many small switches.
    pub plain_flip_flops: bool,
}

impl Default for Router {
    fn default() -> Self {
        Self {
            buffer_depth: 2,
            shallow_sources: Vec::new(),
            virtual_channels: None,
            register_outputs: false,
            switching: Switching::Wormhole,
            max_packet_length: None,
            flow_control: FlowControl::ReadyValid,
            retry: true,
            queuing: Queuing::Input,
            arbiter: Arbiter::RoundRobin,
            weights: None,
            control: Control::Distributed,
            uniform: false,
            plain_flip_flops: false,
        }
    }
}

/// When a packet may move on to the next switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Switching {
    /// When there is room for a flit.
    Wormhole,
    /// When there is room for the whole packet.
    CutThrough,
    /// When there is room for the whole packet, and all of it has arrived.
    StoreAndForward,
    /// When its whole path is held.
    Circuit,
}

/// What keeps a flit from overrunning the next switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FlowControl {
    /// A ready signal.
    ReadyValid,
    /// A count of the free slots.
    Credit,
    /// There are no queues, and the loser of a conflict is dropped.
    Drop,
    /// There are no queues, and the loser of a conflict takes another link. Packets have one beat.
    Deflect,
}

/// Where flits wait in a switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Queuing {
    /// In one queue at each input.
    Input,
    /// At each input, in a queue for each output.
    VirtualOutput,
    /// At the outputs.
    Output,
    /// In one pool for the whole switch, whose inputs lend each other banks.
    Shared,
}

/// Who gets an output that several inputs want.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Arbiter {
    /// Each in turn.
    RoundRobin,
    /// Always the same one first.
    FixedPriority,
    /// Each in proportion to `weights`.
    Weighted,
}

/// Who sets the switches in circuit switching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Control {
    /// Each packet, for itself.
    Distributed,
    /// The port `cfg_settings`.
    Central,
}
