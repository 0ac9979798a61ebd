//! What multistage networks share: stages of square switches, joined by permutations of digits.
//!
//! A line's number is written in the switches' radix. A switch joins the lines that differ only in
//! their lowest digit, so each stage rewrites one digit, and the wiring decides which.

use itertools::Itertools;

use super::Request;
use super::request::product;
use crate::design::{MAX_ENDPOINTS, Problem, field};
use crate::network::netlist::{Address, Builder, End, Netlist, Rule};
use crate::network::route::Decision;

/// For each position in a line's number, lowest first, which digit of the source's number it was.
pub type Order = Vec<usize>;

pub struct Multistage {
    size: usize,
    pub radix: usize,
    /// The digits of a line's number.
    pub digits: usize,
}

impl Multistage {
    /// From the keys `size` and `radix`. A size between powers is cut from the next power.
    pub fn new(request: &Request) -> Result<Self, Problem> {
        let size = request.size()?;
        let radix = field!(request.keys, radix).integer_or(2..=MAX_ENDPOINTS, 2)?;
        let digits = (size - 1).checked_ilog(radix).map_or(1, |log| log as usize + 1);
        Ok(Self { size, radix, digits })
    }

    pub fn address(&self) -> Address {
        Address::new((0..self.digits).map(|digit| (digit.to_string(), self.radix)))
    }

    /// Each stage is its order of digits, and the rule of its switches.
    pub fn build(
        &self,
        request: &Request,
        address: Address,
        stages: Vec<(Order, Decision)>,
        exit: &Order,
    ) -> Result<Netlist, Problem> {
        let (radix, lines) = (self.radix, self.radix.pow(self.digits as u32));
        request.check_limits(self.size, product([stages.len(), lines, radix]))?;
        let mut builder = Builder::new(self.size, self.size, address);
        let mut drivers = (0..self.size).map(End::Endpoint).collect_vec();
        let mut before: Order = (0..self.digits).collect();
        for (stage, (order, decision)) in stages.into_iter().enumerate() {
            let rule = builder.rule(Rule::numbered(radix, radix, decision));
            for row in 0..lines / radix {
                builder.switch(format!("s{stage}_r{row}"), rule, &[]);
            }
            let port = |line: usize| End::Port {
                switch: (stage * lines + line) / radix,
                port: line % radix,
            };
            for (line, driver) in self.rewire(&before, &order).zip(drivers) {
                builder.link(driver, port(line));
            }
            (drivers, before) = ((0..lines).map(port).collect(), order);
        }
        for (line, driver) in
            self.rewire(&before, exit).zip(drivers).filter(|&(line, _)| line < self.size)
        {
            builder.link(driver, End::Endpoint(line));
        }
        Ok(builder.finish_pruned())
    }

    /// The new number of each line, when its digits go from one order to another.
    fn rewire(&self, from: &Order, to: &Order) -> impl Iterator<Item = usize> + use<> {
        let radix = self.radix;
        let weights = from.iter().map(|&digit| radix.pow(position(to, digit) as u32)).collect_vec();
        (0..radix.pow(self.digits as u32)).map(move |line| {
            let digits = std::iter::successors(Some(line), |rest| Some(rest / radix));
            digits.zip(&weights).map(|(rest, weight)| rest % radix * weight).sum()
        })
    }
}

pub fn position(order: &Order, digit: usize) -> usize {
    order.iter().position(|&other| other == digit).expect("an order holds every digit")
}

/// The order after `depth` halvings: each sends the lowest digit up to choose a sub-network.
pub fn recursive(digits: usize, depth: usize) -> Order {
    (depth..digits).chain((0..depth).rev()).collect()
}
