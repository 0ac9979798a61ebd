//! Comparisons with constant ranges, and the address decoder that is made of them.

use itertools::Itertools;

use super::bits::{Bits, extract, number};
use super::body::Body;
use super::channel::{Adapter, Channel};
use crate::system::Cargo;

/// A burst stays within a page of this many address bits.
const PAGE: usize = 12;

/// The condition `low <= value <= high`, on no more bits than decide it.
pub fn within(body: &mut Body, value: &Bits, low: u128, high: u128) -> String {
    let varying = (low ^ high).checked_ilog2().map_or(0, |bit| bit as usize + 1);
    let mut compare = |from: usize, to: usize, operator: &str, limit: u128| {
        let width = to.checked_sub(from).filter(|&width| width > 0)?;
        let bits = body.read(&value.slice(from, width));
        Some(format!("{bits} {operator} {}", number(width, extract(limit, from, width))))
    };
    let terms = [
        compare(varying, value.width(), "==", low),
        compare(low.trailing_zeros() as usize, varying, ">=", low),
        compare(high.trailing_ones() as usize, varying, "<=", high),
    ];
    terms.into_iter().flatten().reduce(|a, b| format!("{a} && {b}")).unwrap_or("1'b1".into())
}

/// A chain of conditions that picks a constant. The last condition is taken for granted.
pub fn choose(body: &mut Body, name: &str, width: usize, cases: &[(String, usize)]) -> Bits {
    let ((_, otherwise), others) = cases.split_last().expect("every endpoint has a partner");
    if others.is_empty() {
        return Bits::constant(width, *otherwise as u128);
    }
    let tests =
        others.iter().map(|(test, value)| format!("{test} ? {} : ", number(width, *value as u128)));
    body.define(name, width, &format!("{}{}", tests.format(""), number(width, *otherwise as u128)))
}

impl Adapter<'_> {
    /// Adds `dest` and `mapped` to a request, and keeps only the address bits that are carried.
    pub fn decode(&mut self, name: &str, request: &mut Channel) {
        self.body.comment("The address map.");
        let system = self.system;
        let regions =
            system.targets(self.index).filter_map(|target| Some((target, target.region()?)));
        let ends_in_a_page = |last: u128| (last.trailing_ones() as usize) < PAGE;
        let has_ragged_edge = regions.clone().any(|(_, region)| {
            ends_in_a_page(region.last) || (region.base.trailing_zeros() as usize) < PAGE
        });
        let address = request.get("addr");
        let is_burst = !request.get("len").is_constant();
        let (first, last) = match is_burst && has_ragged_edge {
            true => self.span(name, request),
            false => (address.clone(), None),
        };

        let mut cases = Vec::new();
        let mut hits = Vec::new();
        for (target, region) in regions {
            let mut test = within(&mut self.body, &first, region.base, region.last);
            let reach = region.in_words(target.data_width).last;
            if let Some(last) = last.as_ref().filter(|_| ends_in_a_page(reach)) {
                let fits = within(&mut self.body, last, 0, extract(reach, 0, PAGE));
                test += &match (region.base >> PAGE, reach >> PAGE) {
                    (first_page, last_page) if first_page == last_page => format!(" && {fits}"),
                    (_, page) => {
                        let is_last_page = within(&mut self.body, &first.above(PAGE), page, page);
                        format!(" && (!({is_last_page}) || {fits})")
                    }
                };
            }
            let hit = self.body.define(&format!("{name}_{}_hit", target.name), 1, &test);
            let hit = self.body.read(&hit);
            cases.push((hit.clone(), target.index));
            hits.push(hit);
        }
        let [width, _] = self.index_widths(Cargo::Reads);
        request.set("dest", choose(&mut self.body, &format!("{name}_dest"), width, &cases));
        request.set("mapped", self.body.define(&format!("{name}_mapped"), 1, &hits.join(" | ")));
        request.set("addr", address.slice(0, system.layout.offset));
    }

    /// A burst's lowest address, and its highest within the page.
    fn span(&mut self, name: &str, request: &Channel) -> (Bits, Option<Bits>) {
        let address = request.get("addr");
        let mut block = self.body.instance("burst_span", &format!("{name}_span"));
        block.input("addr", &address.resized(PAGE));
        for field in ["len", "size", "burst"] {
            block.input(field, &request.get(field));
        }
        let (lowest, highest) = (block.output("lowest", PAGE), block.output("highest", PAGE));
        block.finish();
        (Bits::join([&address.above(PAGE), &lowest]), Some(highest))
    }
}
