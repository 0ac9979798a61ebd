//! A design that refers to its endpoints by name, so that they can change places.

use itertools::Itertools;

use super::{Interconnect, Role};
use crate::design::{Design, Field, Id, Key, MAX_ENDPOINTS, PerEndpoint};

impl Interconnect {
    /// The design as given, with names for its endpoints' indices.
    pub fn movable_design(&self) -> Design {
        let mut design = Design::clone(&self.design.given);
        if design.endpoints.is_empty() {
            return design;
        }
        let flows = design.flows.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]);
        let regions = design.endpoints.iter_mut().flat_map(|it| &mut it.regions);
        let lists = flows
            .chain(regions.map(|it| &mut it.managers))
            .chain(design.multicast.0.iter_mut().map(|(_, members)| members))
            .chain([&mut design.router.shallow_sources]);
        for list in lists {
            let names = list.iter().flat_map(|id| self.by_name(id)).collect_vec();
            // A group of vacant places alone may not become empty.
            if !names.is_empty() {
                *list = names;
            }
        }
        for id in design.routes.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]) {
            if let Some(name) = self.by_name(id).pop() {
                *id = name;
            }
        }
        if let Some(PerEndpoint::Listed(weights)) = design.router.weights.clone() {
            let named = self.endpoints.iter().filter(|it| !matches!(it.role, Role::Subordinate(_)));
            let named = named.filter_map(|it| Some((it.name.clone(), *weights.get(it.index)?)));
            design.router.weights = Some(PerEndpoint::Named(named.collect()));
        }
        design
    }

    /// The names for an index or a range, without its vacant places. A word stays as it is. A shared
    /// place keeps its index, since only `at` gives one.
    fn by_name(&self, id: &Id) -> Vec<Id> {
        let indices = Field { key: Key::default(), value: id }.indices(MAX_ENDPOINTS);
        let Some(indices) = indices.ok().filter(|_| !id.is("all")) else { return vec![id.clone()] };
        let name = |(&index, name): (&usize, &String)| match name.contains('/') {
            true => Id::from(index),
            false => Id(name.clone()),
        };
        self.design.endpoint_names.range(indices).map(name).collect()
    }
}
