//! Multicast groups, among the names of a design's endpoints.

use itertools::Itertools;

use super::Interconnect;
use crate::support::text::{excerpt, suggest};

impl Interconnect {
    /// The multicast group that a word stands for, by its name or its tdest, unless it is an endpoint's.
    pub fn find_group(&self, word: &str) -> Result<Option<usize>, String> {
        let streams = self.traffic_plane();
        if let Ok(dest) = word.parse() {
            return Ok(streams.group_at(dest));
        }
        let groups = streams.groups.iter().map(|group| group.name.as_str());
        let found = groups.clone().position(|name| name == word);
        if found.is_some() || streams.groups.is_empty() || self.index_of(word).is_ok() {
            return Ok(found);
        }
        let endpoints = self.design.endpoint_names.values().flat_map(|it| it.split('/'));
        let help = suggest(word, &groups.chain(endpoints).collect_vec());
        Err(format!("there is no endpoint or group `{}`; {help}", excerpt(word)))
    }
}
