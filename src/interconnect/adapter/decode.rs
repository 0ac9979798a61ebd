//! A manager's address decoder.

use itertools::Itertools;

use super::convert::PAGE;
use super::{Adapter, Channel};
use crate::hardware::Signal;
use crate::hardware::blocks::BURST_SPAN;
use crate::interconnect::MessageClass;
use crate::interconnect::field::Field::*;

/// The low bits within which two addresses differ.
fn differing(one: u128, other: u128) -> usize {
    (one ^ other).checked_ilog2().map_or(0, |bit| bit as usize + 1)
}

/// The condition `low <= value <= high`, on no more bits than decide it.
fn within(value: &Signal, low: u128, high: u128) -> Signal {
    let varying = differing(low, high);
    let compare = |from: usize, to: usize, operator, limit: u128| {
        let width = to.checked_sub(from).filter(|&width| width > 0)?;
        let limit = Signal::hex(value.width(), limit).slice(from, width);
        Some(value.slice(from, width).compare(operator, limit))
    };
    let terms = [
        compare(varying, value.width(), "==", low),
        compare(low.trailing_zeros() as usize, varying, ">=", low),
        compare(high.trailing_ones() as usize, varying, "<=", high),
    ];
    Signal::all_of(terms.into_iter().flatten())
}

impl Adapter<'_> {
    /// Adds `Dest` and `Mapped` to a request, and keeps only the address bits that are carried.
    /// On a compact switch, `Dest` has a bit for each subordinate that the manager reaches.
    pub fn decode(&mut self, name: &str, request: &mut Channel) {
        self.module.comment("The address map.");
        let (system, address) = (self.system, request.get(Addr));
        let regions =
            system.targets(self.index).filter_map(|target| Some((target, target.region()?)));
        let ends_in_a_page = |last: u128| (last.trailing_ones() as usize) < PAGE;
        let has_ragged_edge = regions.clone().any(|(_, region)| {
            ends_in_a_page(region.last) || (region.base.trailing_zeros() as usize) < PAGE
        });
        let (first, last) = match request.has_bursts() && has_ragged_edge {
            true => self.span(name, request),
            false => (address.clone(), None),
        };

        // The bits that all regions share decide only whether an address is mapped, and not where.
        let edges =
            regions.clone().flat_map(|(_, region)| [region.base, region.last]).collect_vec();
        let shared = edges.iter().map(|edge| differing(*edge, edges[0])).fold(0, usize::max);
        let low_bits = !(u128::MAX << shared);
        let mut hits = Vec::new();
        for (target, region) in regions {
            let mut test =
                within(&first.slice(0, shared), region.base & low_bits, region.last & low_bits);
            let reach = region.in_words(target.data_width).last;
            if let Some(last) = last.as_ref().filter(|_| ends_in_a_page(reach)) {
                let fits = within(last, 0, reach % (1 << PAGE));
                test = test
                    & match (region.base >> PAGE, reach >> PAGE) {
                        (first_page, last_page) if first_page == last_page => fits,
                        (_, page) => !within(&first.above(PAGE), page, page) | fits,
                    };
            }
            hits.push((
                self.module.define(format!("{name}_{}_hit", target.name), test),
                target.index,
            ));
        }
        let is_near = within(&first, edges[0] & !low_bits, edges[0] | low_bits);
        let dest = if system.compact.is_some() {
            let targets = Signal::pack(hits.iter().map(|(hit, _)| hit)).gated(is_near.clone());
            self.module.define(format!("{name}_targets"), targets)
        } else {
            let width = self.tap_width(MessageClass::Reads, "s_axis_tdest");
            self.choose(format!("{name}_dest"), width, &hits)
        };
        request.set(Dest, dest);
        let mapped = is_near & Signal::any_of(hits.into_iter().map(|(hit, _)| hit));
        request.set(Mapped, self.module.define(format!("{name}_mapped"), mapped));
        request.set(Addr, address.slice(0, system.layout.offset));
    }

    /// The number that goes with the first test that holds. The last is taken for granted.
    fn choose(&mut self, name: String, width: usize, cases: &[(Signal, usize)]) -> Signal {
        let choices =
            cases.iter().map(|(test, value)| (test.clone(), Signal::constant(width, *value)));
        let value = Signal::first_of(choices);
        if cases.len() == 1 { value } else { self.module.define(name, value) }
    }

    /// The value that a table gives for a key.
    pub(super) fn translate(
        &mut self,
        name: String,
        key: &Signal,
        width: usize,
        table: &[(usize, usize)],
    ) -> Signal {
        if table.len() > 1 && table.iter().all(|(key, value)| key == value) {
            return key.resized(width);
        }
        self.choose(
            name,
            width,
            &table.iter().map(|&(from, to)| (key.is("==", from), to)).collect_vec(),
        )
    }

    /// A burst's lowest address, and its highest within the page.
    fn span(&mut self, name: &str, request: &Channel) -> (Signal, Option<Signal>) {
        let address = request.get(Addr);
        let mut block = self.module.block(&BURST_SPAN, format!("{name}_span"), &[]);
        let (lowest, highest) = (block.net("lowest_o"), block.net("highest_o"));
        let ports = [("len_i", Len), ("size_i", Size), ("burst_i", Burst)]
            .map(|(port, it)| (port, request.get(it)));
        block.connect("addr_i", &address.resized(PAGE));
        self.module.add(block, ports);
        (Signal::concat([address.above(PAGE), lowest]), Some(highest))
    }
}
