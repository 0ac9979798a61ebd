//! Finding the switch that a design refers to, by name or by index.

use std::collections::HashMap;

use itertools::Itertools;

use crate::design::{Field, Id, Problem};
use crate::support::text::suggest;

pub struct SwitchNames<'a> {
    names: Vec<&'a str>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> SwitchNames<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>) -> Self {
        let names = names.into_iter().collect_vec();
        Self { indices: names.iter().copied().zip(0..).collect(), names }
    }

    /// A name that looks like a number is a name first.
    pub fn find(&self, node: &Field<Id>) -> Result<usize, Problem> {
        let (last, text) = (self.names.len() - 1, node.value.0.as_str());
        let index =
            self.indices.get(text).copied().or(node.value.number().filter(|&it| it <= last));
        index.ok_or_else(|| {
            let help = match text.parse::<f64>() {
                Ok(_) => format!("the switches are numbered from 0 to {last}"),
                Err(_) => suggest(text, &self.names),
            };
            node.problem(format!("there is no switch `{}`", text.escape_debug())).help(help)
        })
    }
}
