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

use itertools::Itertools;

pub use plane::{Cargo, Plane};
pub use rtl::{Port, Rtl};

use crate::error::{Error, Result};
use crate::network::Network;
use crate::plan::Plan;
use crate::spec::{Design, Endpoint, Problem, Problems, Role, Source};
use crate::text::{count, suggest};
use crate::topology::{self, Kind};
use crate::verilog::{self, Clash, Module};
use layout::Layout;

/// What a design file describes.
pub enum Built {
    Network(Box<Network>),
    System(Box<System>),
}

pub struct System {
    pub design: Design,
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
    pub fn elaborate(source: &Source) -> Result<Self> {
        let built = Self::build(source)?;
        let (design, endpoints) = match &built {
            Self::Network(network) => (&network.design, &[][..]),
            Self::System(system) => (&system.design, &system.endpoints[..]),
        };
        let Some(clash) = verilog::clash(&design.name, &built.outline()) else { return Ok(built) };
        let (cause, other) = (clash.to_string(), format!("noc_{}", design.name));
        let problem = match &clash {
            Clash::HidesTop(_)
                if source.parse()?.table().is_ok_and(|it| it.get("name").is_none()) =>
            {
                return Self::elaborate(&source.with([format!("name={other}")]));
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
        Err(source.error(problem))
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

    fn build(source: &Source) -> Result<Self> {
        let mut problems = Problems::default();
        let design = Design::read(source.parse()?, source.stem(), &mut problems);
        let network = |source| Ok(Self::Network(Box::new(Network::elaborate(source)?)));
        if design.system_key().is_none() {
            return network(source);
        }
        let Some(Draft { sized, endpoints, reach, address_width }) =
            Draft::read(source, &design, &mut problems).filter(|_| problems.is_empty())
        else {
            return Err(source.error(problems));
        };
        if design.ports_are("packed") {
            let flows = Cargo::Streams.pairs(&endpoints, &reach);
            return network(&plane::derive(&sized, &design.name, design.data_width, &flows));
        }
        let layout = Layout::new(design.data_width, address_width, &endpoints, &reach);
        let shortfalls = shortfalls::find(design.data_width, &endpoints, &reach, &layout);
        let planes = Vec::new();
        let mut system =
            System { design, address_width, endpoints, planes, reach, layout, shortfalls };
        checks::sizes(&system).map_err(|problem| source.error(problem))?;
        system.planes = plane::prove_all(&system, &sized)?;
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
struct Draft {
    /// The design, with a `size` if it leaves that to the endpoints.
    sized: Source,
    endpoints: Vec<Endpoint>,
    reach: Vec<Vec<usize>>,
    address_width: usize,
}

impl Draft {
    fn read(source: &Source, design: &Design, problems: &mut Problems) -> Option<Self> {
        let read = |list| Endpoint::read_all(list, design.data_width, problems);
        let listed = design.node("endpoints").map(read).map_or(Some(None), |all| all.map(Some));
        let address_width =
            design.node("address_width").map_or(Ok(32), |node| node.integer(8..=64));
        let address_width = problems.note(address_width);
        problems.note(checks::options(design))?;
        let Some((listed, address_width)) = listed.zip(address_width) else {
            // The topology has mistakes of its own to tell, unless it waits for its size.
            if implied_size(design, 1).is_none() {
                topology::elaborate(design, problems);
            }
            return None;
        };

        let places = listed.iter().flatten().map(|endpoint| endpoint.place + 1).max();
        let size = places.and_then(|places| implied_size(design, places));
        let sized = source.with(size.map(|size| format!("topology.size={size}")));
        let shaped = size.map_or(design.clone(), |size| design.with_size(size));
        let netlist = topology::elaborate(&shaped, problems)?.netlist;
        let plain = |place| {
            Endpoint::plain(place, design.data_width, design.system_key().expect("a system"))
        };
        let endpoints = listed
            .unwrap_or_else(|| (0..netlist.inputs().max(netlist.outputs())).map(plain).collect());

        let findings = [
            checks::places(design, &endpoints, &netlist),
            checks::widths(design, &endpoints),
            checks::loopback(design, &endpoints),
            checks::map(design, &endpoints, address_width),
        ];
        problems.note_all(findings.into_iter())?;
        let reach = flows::reach(design, &endpoints, &netlist, problems)?;
        Some(Self { sized, endpoints, reach, address_width })
    }
}

/// The `size` that has this many places, if it is left out and is just a number for this kind.
fn implied_size(design: &Design, places: usize) -> Option<usize> {
    let keys = design.topology().ok()?.table().ok()?;
    let kind = Kind::find(keys.get("kind")?.text().ok()?)?;
    let is_a_number =
        kind.starter.strip_prefix("size: ")?.starts_with(|c: char| c.is_ascii_digit());
    let each = keys.integer_or("concentration", 1..=usize::MAX, 1).ok()?;
    (is_a_number && keys.get("size").is_none()).then(|| places.div_ceil(each))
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
        if from.place < network.inputs() && network.verified.flows.permits(from.place, to.place) {
            return Ok((network, from.place, to.place));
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
        let is_it = |each: &&Endpoint| each.name == word || word.parse() == Ok(each.place);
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
