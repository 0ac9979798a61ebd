//! What any design describes: one or more proved networks, the planes, and for named endpoints the
//! hardware that adapts each one's protocol, width and clock to them.

mod adapter;
mod boundary;
mod checks;
mod classes;
mod compact;
mod elaborate;
mod endpoint;
mod entries;
mod field;
mod flows;
mod groups;
mod guarantee;
mod islands;
mod isolation;
mod layout;
mod map;
mod movable;
mod packing;
mod pair;
mod plane;
mod protocol;
mod recovery;
mod region;
mod registers;
mod requirements;
mod schedule;
mod schedulers;
mod service;
mod shortfalls;
mod sidebands;
mod signals;
mod sizing;
mod status;
mod switch;
mod tables;
mod top;
mod traits;
mod vivado;

use itertools::Itertools;

pub use boundary::{AVALON, Boundary, Bus, Clock, Names, Pin, WISHBONE};
pub use endpoint::Recovery;
pub use endpoint::{Endpoint, Role};
pub use guarantee::Guarantee;
pub use map::{Sight, Span, View};
pub use packing::Packing;
pub use pair::{Message, Pair, PortLoad};
pub use plane::{MessageClass, Plane};
pub use region::Region;
pub use registers::{Register, WriteEffect};
pub use requirements::Requirement;
pub use schedule::Schedule;
pub use sizing::PIECE;
pub use top::Rtl;

use crate::design::{Problem, Settings};
use crate::network::Network;
use crate::support::error::{Error, Result};
use crate::support::text::{count, suggest};
use compact::Compact;
use layout::Layout;

#[derive(Clone)]
pub struct Interconnect {
    pub design: Settings,
    pub address_width: usize,
    /// Empty if the ports are packed.
    pub endpoints: Vec<Endpoint>,
    pub planes: Vec<Plane>,
    /// What the flows ask for, in the design's order.
    pub requirements: Vec<Requirement>,
    /// What is proved of those that are guaranteed, in the same order.
    pub guarantees: Vec<Guarantee>,
    /// For each endpoint, those that it sends packets or requests to.
    reach: Vec<Vec<usize>>,
    layout: Layout,
    /// What is built in place of the planes of the buses, if anything is.
    compact: Option<Compact>,
    /// Empty unless managers of different priorities meet.
    pub schedules: Vec<Schedule>,
    /// Where the hardware does less than the design suggests.
    pub shortfalls: Vec<String>,
    all_classes: Option<Box<Interconnect>>,
}

impl Interconnect {
    pub fn name(&self) -> &str {
        &self.design.name
    }

    /// Whether each endpoint has ports of its own. If not, the one plane is the top module.
    pub fn has_named_ports(&self) -> bool {
        !self.endpoints.is_empty()
    }

    /// Whether more than routers lies between its ports: some endpoint is a bus, or a stream whose
    /// width, clock or sideband is not the network's, some flow has queues and time slots, or some
    /// link crosses to another clock.
    pub fn has_adapters(&self) -> bool {
        let options = &self.topology().design.options;
        let needs_adapter = |it: &Endpoint| {
            it.role != Role::Stream
                || it.signals.keep != (options.keep_width > 0)
                || it.signals.user_width != options.user_width
                || it.data_width != self.design.data_width
                || it.clock.is_some()
                || it.pipeline > 0
        };
        self.endpoints.iter().any(needs_adapter)
            || !self.guarantees.is_empty()
            || !self.design.switch_clocks.is_empty()
    }

    /// The plane of streams, if there is one.
    pub fn stream_plane(&self) -> Option<&Network> {
        self.planes.iter().find(|plane| plane.class == MessageClass::Streams).map(|it| &it.network)
    }

    /// The plane that knows all the inputs of the traffic: that of streams, or else any.
    pub fn traffic_plane(&self) -> &Network {
        self.stream_plane().unwrap_or(self.topology())
    }

    /// How many message classes the streams have. At least 1.
    pub fn classes(&self) -> usize {
        self.design.options.classes.len().max(1)
    }

    pub fn virtual_channels(&self) -> usize {
        self.planes.iter().map(|plane| plane.network.virtual_channels()).max().unwrap_or(1)
    }

    pub fn is_deadlock_free(&self) -> bool {
        self.planes.iter().all(|plane| plane.network.is_deadlock_free())
    }

    pub fn warnings(&self) -> Vec<&String> {
        let of_planes = self.planes.iter().flat_map(|plane| plane.network.warnings());
        of_planes.unique().chain(&self.shortfalls).collect()
    }

    /// The pairs of a source and a destination, or of a manager and a subordinate.
    pub fn pair_count(&self) -> usize {
        match self.has_named_ports() {
            true => self
                .reach
                .iter()
                .zip(&self.endpoints)
                .filter(|it| it.1.class == 0)
                .map(|it| it.0.len())
                .sum(),
            false => self.topology().verified.flows.pair_count(),
        }
    }

    /// Any plane: all have the same topology.
    pub fn topology(&self) -> &Network {
        &self.planes[0].network
    }

    /// The one plane, unless there are managers and subordinates.
    pub fn streams(&self) -> Result<&Network> {
        self.planes.iter().exactly_one().map(|plane| &plane.network).map_err(|_| {
            let name = self.name();
            Error::Input(format!(
                "`{name}` has managers and subordinates, and this is only for streams"
            ))
        })
    }

    pub fn stream_packing(&self) -> Packing {
        self.layout.packing
    }

    /// One line on what this is.
    pub fn summary(&self) -> String {
        if !self.has_named_ports() {
            return self.topology().summary();
        }
        let roles =
            [("manager", "manager"), ("subordinate", "subordinate"), ("stream", "stream endpoint")];
        let roles = roles.into_iter().filter_map(|(role, noun)| {
            let number =
                self.listed().filter(|each| each.role_name() == role && each.class == 0).count();
            (number > 0).then(|| count(number, noun))
        });
        let (kind, manner) = (self.topology().kind.name, self.topology().manner());
        let (name, width) = (self.name(), self.design.data_width);
        format!("{name}: {kind} of {}, {manner}, {width}-bit data", roles.format(", "))
    }

    /// The clocks besides the network's.
    pub fn clocks(&self) -> Vec<&str> {
        let own = self.endpoints.iter().flat_map(|endpoint| &endpoint.clock);
        own.chain(&self.design.switch_clocks).map(String::as_str).unique().collect()
    }

    /// The top module's clock ports, each with its reset port. The network's come first.
    pub fn all_clock_ports(&self) -> Vec<[String; 2]> {
        let clocks = [None].into_iter().chain(self.clocks().into_iter().map(Some));
        clocks.map(|clock| self.clock_ports(clock)).collect()
    }

    /// The same for one clock. `None` is the network's.
    pub fn clock_ports(&self, clock: Option<&str>) -> [String; 2] {
        self.design.clock_ports(clock)
    }

    /// The names of the endpoints that one sends to.
    pub fn target_names(&self, index: usize) -> Vec<&str> {
        let sender = &self.endpoints[index];
        let ports = self.targets(index).flat_map(Endpoint::ports);
        let seen = ports.filter(|it| it.role == Role::Stream || it.is_seen_by(sender.index));
        seen.map(|it| it.name.as_str()).collect()
    }

    /// The plane and the indices for packets between two endpoints, given by name or by index.
    /// From a manager they are reads, and to one the data that it reads. A pair that has
    /// no reads shows its writes.
    pub fn journey(&self, from: &str, to: &str) -> Result<(&Network, usize, usize)> {
        if !self.has_named_ports() {
            let number = |word: &str| {
                let cause = "is no number, and packed ports have no names";
                word.parse().map_err(|_| Error::Input(format!("`{}` {cause}", word.escape_debug())))
            };
            return Ok((self.topology(), number(from)?, number(to)?));
        }
        // An index may stand for several endpoints.
        let pairs = self.find(from)?.into_iter().cartesian_product(self.find(to)?).collect_vec();
        let talks = |a: usize, b: usize| self.reach[a].contains(&b);
        let &(from, to) = (pairs.iter().find(|it| talks(it.0, it.1)))
            .or(pairs.iter().find(|it| talks(it.1, it.0)))
            .unwrap_or(&pairs[0]);
        let answers = self.endpoints[from].region().is_some() && talks(to, from);
        let is_pair = talks(from, to) || answers;
        let (from, to) = (&self.endpoints[from], &self.endpoints[to]);
        let class = match from.role {
            Role::Stream => MessageClass::Streams,
            Role::Manager if !from.shares(to, false) => MessageClass::Writes,
            Role::Subordinate(_) if !from.shares(to, false) => MessageClass::WriteResponses,
            Role::Manager => MessageClass::Reads,
            Role::Subordinate(_) => MessageClass::ReadResponses,
        };
        let plane = self.planes.iter().find(|plane| plane.class == class && is_pair);
        if let Some(Plane { network, .. }) = plane
            && network.check_pair(from.index, to.index).is_ok()
        {
            return Ok((network, from.index, to.index));
        }
        Err(Error::Input(format!(
            "nothing goes from the {} `{}` to the {} `{}`: `flows`, `loopback` and their roles decide",
            from.role_name(),
            from.name,
            to.role_name(),
            to.name
        )))
    }

    fn find(&self, word: &str) -> Result<Vec<usize>> {
        let is_named = |each: &Endpoint| each.name == word;
        let is_it = |each: &Endpoint| {
            is_named(each) || each.members.iter().any(is_named) || word.parse() == Ok(each.index)
        };
        let found = self.endpoints.iter().positions(is_it).collect_vec();
        Some(found).filter(|it| !it.is_empty()).ok_or_else(|| {
            let names = self.listed().map(|each| each.name.as_str()).collect_vec();
            let shown = word.escape_debug();
            Error::Input(format!("there is no endpoint `{shown}`; {}", suggest(word, &names)))
        })
    }

    fn plane(&self, class: MessageClass) -> &Plane {
        let plane = self.planes.iter().find(|plane| plane.class == class);
        plane.expect("every endpoint is in some flow, so its planes exist")
    }

    /// The endpoints that one sends to.
    pub fn targets(&self, index: usize) -> impl Iterator<Item = &Endpoint> + Clone {
        self.reach[index].iter().map(|&target| &self.endpoints[target])
    }

    /// The endpoints that send to one.
    fn senders(&self, index: usize) -> impl Iterator<Item = &Endpoint> + Clone {
        senders(&self.reach, index).map(|sender| &self.endpoints[sender])
    }

    fn problem(&self, key: &str, cause: String) -> Problem {
        self.design.problem_at(&[key], cause)
    }
}

fn senders(reach: &[Vec<usize>], index: usize) -> impl Iterator<Item = usize> + Clone {
    reach.iter().positions(move |targets| targets.binary_search(&index).is_ok())
}
