//! A design with named endpoints: one or more proved networks, the planes, and the hardware that
//! adapts each endpoint's protocol, width and clock to them.

mod checks;
mod files;
mod flows;
mod layout;
mod plane;
mod rtl;
mod shortfalls;
mod testbench;

use std::sync::Arc;

use itertools::Itertools;

pub use plane::{Cargo, Plane};
pub use rtl::{Port, Rtl};

use crate::design::checked::{Endpoint, Role, Settings};
use crate::design::{Draft, Ports, Problem, Problems, field};
use crate::error::{Error, Result};
use crate::network::{Network, build_topology};
use crate::plan::Plan;
use crate::text::{count, suggest};
use crate::topology::{Topology, implied_size};
use crate::verilog::{self, Clash, Module};
use layout::Layout;

/// What a design file describes.
pub enum Built {
    Network(Box<Network>),
    System(Box<System>),
}

pub struct System {
    pub design: Settings,
    pub address_width: usize,
    pub endpoints: Vec<Endpoint>,
    pub planes: Vec<Plane>,
    /// For each endpoint, those that it sends packets or requests to.
    reach: Vec<Vec<usize>>,
    layout: Layout,
    /// Where the hardware does less than the design suggests.
    shortfalls: Vec<String>,
}

impl Built {
    /// A name that clashes in the Verilog is refused, but one from the file's stem gets a prefix.
    pub fn elaborate(draft: &Draft) -> Result<Self> {
        let built = Self::build(draft)?;
        let (design, endpoints) = match &built {
            Self::Network(network) => (&network.design, &[][..]),
            Self::System(system) => (&system.design, &system.endpoints[..]),
        };
        let Some(clash) = verilog::clash(&design.name, &built.outline()) else { return Ok(built) };
        let (cause, other) = (clash.to_string(), format!("noc_{}", design.name));
        let problem = match &clash {
            Clash::HidesTop(_) if draft.is_named_by_stem => {
                let mut renamed = draft.clone();
                (renamed.design.name, renamed.is_named_by_stem) = (Some(other), false);
                return Self::elaborate(&renamed);
            }
            Clash::HidesTop(_) => {
                design.problem_at(&["name"], cause).help(format!("try `{other}`"))
            }
            Clash::Twice(signal) => {
                let owners = endpoints.iter().filter(|each| signal.starts_with(&each.name));
                match owners.max_by_key(|each| each.name.len()) {
                    Some(owner) => owner.problem("name", cause).help("give it another name"),
                    None => design.problem_at(&["endpoints"], cause),
                }
            }
        };
        Err(draft.error(problem))
    }

    /// The modules in which a user's name could meet a generated one.
    fn outline(&self) -> Vec<Module> {
        let outline = |network| verilog::outline(&Plan::new(network));
        match self {
            Self::Network(network) => outline(network),
            Self::System(system) => {
                let planes = system.planes.iter().flat_map(|plane| outline(&plane.network));
                planes.chain(Rtl::new(system).modules).collect()
            }
        }
    }

    fn build(draft: &Draft) -> Result<Self> {
        if draft.design.system_key().is_none() {
            return Ok(Self::Network(Box::new(Network::elaborate(draft)?)));
        }
        let mut problems = draft.mistakes.clone();
        let mut design = Settings::new(&draft.design, &mut problems);
        let Some(Placed { topology, endpoints, reach, address_width }) =
            Placed::new(&mut design, &mut problems).filter(|_| problems.is_empty())
        else {
            return Err(draft.error(problems));
        };
        if design.given.ports == Some(Ports::Packed) {
            let flows = Cargo::Streams.flows(&endpoints, &reach, topology.netlist.inputs());
            let network = Network::prove(draft, design, topology, flows, false)?;
            return Ok(Self::Network(Box::new(network)));
        }
        let layout = Layout::new(design.data_width, address_width, &endpoints, &reach);
        let shortfalls = shortfalls::find(design.data_width, &endpoints, &reach, &layout);
        let planes = Vec::new();
        let mut system =
            System { design, address_width, endpoints, planes, reach, layout, shortfalls };
        checks::sizes(&system).map_err(|problem| draft.error(problem))?;
        system.planes = plane::prove_all(&system, draft, &topology)?;
        Ok(Self::System(Box::new(system)))
    }

    pub fn warnings(&self) -> Vec<&String> {
        match self {
            Self::Network(network) => network.warnings().iter().collect(),
            Self::System(system) => system.warnings(),
        }
    }
}

/// The endpoints, checked against each other and against the topology.
struct Placed {
    topology: Topology,
    endpoints: Vec<Endpoint>,
    reach: Vec<Vec<usize>>,
    address_width: usize,
}

impl Placed {
    /// Gives the design its endpoints' names, and a `size` if it leaves that to them.
    fn new(design: &mut Settings, problems: &mut Problems) -> Option<Self> {
        let list = field!(design.keys(), endpoints);
        let listed = Endpoint::read_all(&list, design.data_width, problems);
        let address_width = field!(design.keys(), address_width).integer_or(8..=64, 32);
        let address_width = problems.note(address_width);
        let Some((listed, address_width)) = listed.zip(address_width) else {
            // The topology has mistakes of its own to tell, unless it waits for its size.
            if implied_size(&design.given.topology, 1).is_none() {
                build_topology(design, problems);
            }
            return None;
        };

        let needed = listed.iter().map(|endpoint| endpoint.index + 1).max();
        if let Some(size) = needed.and_then(|needed| implied_size(&design.given.topology, needed)) {
            Arc::make_mut(&mut design.given).topology.size = Some(size.into());
        }
        let topology = build_topology(design, problems)?;
        let netlist = &topology.netlist;
        let all = 0..netlist.inputs().max(netlist.outputs());
        let endpoints = match listed.is_empty() {
            true => all.map(|index| Endpoint::plain(index, design.data_width)).collect(),
            false => listed,
        };
        design.endpoint_names = endpoints.iter().map(|it| (it.index, it.name.clone())).collect();

        let findings = [
            checks::places(design, &endpoints, netlist),
            checks::widths(design, &endpoints),
            checks::map(design, &endpoints, address_width),
        ];
        problems.note_all(findings.into_iter())?;
        let reach = flows::reach(design, &endpoints, netlist, problems)?;
        Some(Self { topology, endpoints, reach, address_width })
    }
}

impl System {
    pub fn name(&self) -> &str {
        &self.design.name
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
        self.reach.iter().map(Vec::len).sum()
    }

    /// Any plane: all have the same topology.
    pub fn topology(&self) -> &Network {
        &self.planes[0].network
    }

    /// One line on what this system is.
    pub fn summary(&self) -> String {
        let roles =
            [("manager", "manager"), ("subordinate", "subordinate"), ("stream", "stream endpoint")];
        let roles = roles.into_iter().filter_map(|(role, noun)| {
            let number = self.endpoints.iter().filter(|each| each.role_name() == role).count();
            (number > 0).then(|| count(number, noun))
        });
        let (kind, routing) = (self.topology().kind.name, self.topology().routing);
        let (name, width) = (self.name(), self.design.data_width);
        format!("{name}: {kind} of {}, {routing} routing, {width}-bit data", roles.format(", "))
    }

    /// The clocks besides the network's.
    pub fn clocks(&self) -> Vec<&str> {
        self.endpoints.iter().filter_map(|endpoint| endpoint.clock.as_deref()).unique().collect()
    }

    /// The top module's clock ports, each with its reset port. The network's come first.
    pub fn all_clock_ports(&self) -> Vec<[String; 2]> {
        let clocks = [None].into_iter().chain(self.clocks().into_iter().map(Some));
        clocks.map(|clock| rtl::clock_ports(self, clock)).collect()
    }

    /// The plane and the places for packets between two endpoints, given by name or by index.
    /// From a manager they are reads, and to one the data that it reads.
    pub fn journey(&self, from: &str, to: &str) -> Result<(&Network, usize, usize)> {
        let (from, to) = (self.find(from)?, self.find(to)?);
        let cargo = match from.role {
            Role::Stream => Cargo::Streams,
            Role::Manager => Cargo::Reads,
            Role::Subordinate(_) => Cargo::ReadResponses,
        };
        let network = &self.plane(cargo).network;
        if from.index < network.inputs() && network.verified.flows.permits(from.index, to.index) {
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

    fn find(&self, word: &str) -> Result<&Endpoint> {
        let is_it = |each: &&Endpoint| each.name == word || word.parse() == Ok(each.index);
        self.endpoints.iter().find(is_it).ok_or_else(|| {
            let names = self.endpoints.iter().map(|each| each.name.as_str()).collect_vec();
            let shown = word.escape_debug();
            Error::Input(format!("there is no endpoint `{shown}`; {}", suggest(word, &names)))
        })
    }

    fn plane(&self, cargo: Cargo) -> &Plane {
        let plane = self.planes.iter().find(|plane| plane.cargo == cargo);
        plane.expect("every endpoint is in some flow, so its planes exist")
    }

    /// The endpoints that one sends to.
    fn targets(&self, index: usize) -> impl Iterator<Item = &Endpoint> + Clone {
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
