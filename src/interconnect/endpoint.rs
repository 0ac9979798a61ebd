//! A named endpoint: who it is, what it speaks, and which addresses it owns.

use std::ops::RangeInclusive;

use crate::design::{Key, Problem, Protocol};

/// What the rest of the program needs to know of a protocol.
#[derive(Debug)]
pub struct Traits {
    pub name: &'static str,
    /// The data widths that its specification allows. For a bus, only the powers of two.
    pub widths: RangeInclusive<usize>,
    /// Whether it has addresses, and so managers and subordinates.
    pub is_bus: bool,
    pub can_manage: bool,
    /// Whether it has bursts, and with them IDs, sizes and locks.
    pub has_bursts: bool,
    pub has_prot: bool,
    /// Whether a read says which bytes of the word it wants.
    pub selects_bytes: bool,
    /// Whether the design chooses, by `pipelined`, if transfers may overlap.
    pub has_pipelined_mode: bool,
    /// What the names of its bus models in `sim/` begin with.
    pub model: &'static str,
}

impl Traits {
    /// A bus of single transfers. A protocol states how it differs from this.
    pub const BUS: Self = Self {
        name: "",
        widths: 8..=1024,
        is_bus: true,
        can_manage: true,
        has_bursts: false,
        has_prot: true,
        selects_bytes: false,
        has_pipelined_mode: false,
        model: "",
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Stream,
    Manager,
    Subordinate(Region),
}

/// The addresses from `base` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    pub base: u128,
    pub last: u128,
}

impl Region {
    /// Grown to whole words of a bus this many bits wide.
    pub fn in_words(self, data_width: usize) -> Self {
        let within = data_width as u128 / 8 - 1;
        Self { base: self.base & !within, last: self.last | within }
    }

    pub fn size(self) -> u128 {
        self.last - self.base + 1
    }
}

#[derive(Clone, Debug)]
pub struct Endpoint {
    pub name: String,
    /// The entry's name, which all the endpoints of a `count` share.
    pub group: String,
    pub protocol: Protocol,
    pub traits: &'static Traits,
    pub role: Role,
    /// Its index in the network.
    pub index: usize,
    pub data_width: usize,
    /// `None` is the network's clock.
    pub clock: Option<String>,
    /// 0 unless its protocol has IDs.
    pub id_width: usize,
    pub pipelined: bool,
    /// The transfers that a Wishbone or APB subordinate is given at a time.
    pub in_flight: usize,
    /// Whether the design gives its index.
    pub(super) is_placed: bool,
    pub(super) entry: Key,
}

impl Endpoint {
    pub fn region(&self) -> Option<Region> {
        match self.role {
            Role::Subordinate(region) => Some(region),
            Role::Stream | Role::Manager => None,
        }
    }

    pub fn role_name(&self) -> &'static str {
        match self.role {
            Role::Stream => "stream",
            Role::Manager => "manager",
            Role::Subordinate(_) => "subordinate",
        }
    }

    /// `stream`, or as in `axi4 manager`.
    pub fn kind(&self) -> String {
        match self.role {
            Role::Stream => self.role_name().into(),
            _ => format!("{} {}", self.traits.name, self.role_name()),
        }
    }

    /// A problem placed at one of its keys, or at its entry if that key is left out.
    pub fn problem(&self, key: &str, cause: impl Into<String>) -> Problem {
        self.entry.join(&key.into()).problem(cause)
    }
}
