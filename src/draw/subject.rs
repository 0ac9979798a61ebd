//! What a picture of a design shows.

use crate::network::Network;
use crate::system::Built;

pub struct Subject<'a> {
    /// All the planes of a system are wired alike. This is one that could deadlock, or the first.
    pub network: &'a Network,
    pub plane: Option<&'static str>,
    pub caption: String,
    /// The name of each endpoint that has one.
    pub names: Vec<Option<&'a str>>,
}

impl<'a> Subject<'a> {
    pub fn of_network(network: &'a Network) -> Self {
        Self { network, plane: None, caption: network.summary(), names: vec![] }
    }

    pub fn new(built: &'a Built) -> Self {
        let system = match built {
            Built::System(system) => system,
            Built::Network(network) => return Self::of_network(network),
        };
        let at_risk = system.planes.iter().find(|plane| !plane.network.is_deadlock_free());
        let plane = at_risk.unwrap_or(&system.planes[0]);
        let mut names = vec![None; plane.network.inputs().max(plane.network.outputs())];
        for endpoint in &system.endpoints {
            names[endpoint.index] = Some(endpoint.name.as_str());
        }
        let (network, caption) = (&plane.network, system.summary());
        Self { network, plane: Some(plane.cargo.name()), caption, names }
    }
}
