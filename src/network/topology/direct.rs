//! What direct networks share: endpoints on each node, and `concentration`.

use std::ops::Range;

use super::request::{Request, product};
use crate::design::{MAX_ENDPOINTS, Problem, field};
use crate::network::netlist::{Address, Builder, Channels, Digit, End, Netlist, Rule};
use crate::network::route::{Decision, Expr};

/// Builds a network of nodes. A kind gives the ports between nodes; this adds the local ones.
pub struct Direct {
    builder: Builder,
    concentration: usize,
    /// The digit that tells the endpoints of a node apart.
    local: Expr,
    /// For each rule, its local ports.
    locals: Vec<Range<usize>>,
    endpoints: usize,
}

impl Direct {
    /// `address` splits a node's index. `degree` is the most neighbours that a node has.
    pub fn new(
        request: &Request,
        nodes: usize,
        degree: usize,
        address: impl FnOnce() -> Address,
    ) -> Result<Self, Problem> {
        Self::uneven(request, nodes, &[(nodes, degree)], address)
    }

    /// For nodes of unlike degrees, given as how many have each. `hosts` of them have endpoints.
    pub fn uneven(
        request: &Request,
        hosts: usize,
        degrees: &[(usize, usize)],
        address: impl FnOnce() -> Address,
    ) -> Result<Self, Problem> {
        let concentration = field!(request.keys, concentration).integer_or(1..=MAX_ENDPOINTS, 1)?;
        let endpoints = product([hosts, concentration]);
        let crosspoints = degrees.iter().map(|&(nodes, degree)| {
            product([nodes, degree + concentration, degree + concentration])
        });
        request.check_limits(endpoints, crosspoints.fold(0, usize::saturating_add))?;
        let mut address = address();
        for digit in &mut address.digits {
            digit.stride *= concentration;
        }
        let local = Expr::Dest(address.digits.len());
        let max = concentration as u32 - 1;
        address.digits.push(Digit { name: "local".into(), stride: 1, max });
        let builder = Builder::new(endpoints, endpoints, address);
        Ok(Self { builder, concentration, local, locals: Vec::new(), endpoints: 0 })
    }

    /// Declares that the nodes form a grid. A node's endpoints lie along its first dimension.
    pub fn shape(&mut self, sides: &[usize]) {
        let mut shape = sides.to_vec();
        shape[0] *= self.concentration;
        self.builder.shape(shape);
    }

    /// Declares what the rules ask of the virtual channels.
    pub fn channels(&mut self, channels: Channels) {
        self.builder.channels(channels);
    }

    /// Adds a rule and returns its index. The port `east` is the input `from_east` and the output
    /// `to_east`. `decide` is given the decision for a packet that has reached its node.
    pub fn rule(
        &mut self,
        ports: &[String],
        places: &[String],
        decide: impl FnOnce(Decision) -> Decision,
    ) -> usize {
        let locals = (0..self.concentration).map(|index| match self.concentration {
            1 => "local".to_owned(),
            _ => format!("local{index}"),
        });
        let names: Vec<String> = ports.iter().cloned().chain(locals).collect();
        let arrived = match self.concentration {
            1 => Decision::take(ports.len()),
            _ => Decision::take(&self.local + ports.len()),
        };
        let rule = self.transit_rule(&names, places, decide(arrived));
        self.locals[rule] = ports.len()..names.len();
        rule
    }

    /// Adds a rule for nodes that have no endpoints.
    pub fn transit_rule(
        &mut self,
        ports: &[String],
        places: &[String],
        decision: Decision,
    ) -> usize {
        self.locals.push(0..0);
        self.builder
            .rule(Rule { places: places.to_vec(), ..Rule::two_way("router", ports, decision) })
    }

    /// Adds the next node, with its endpoints.
    pub fn node(&mut self, name: String, rule: usize, place: &[usize]) {
        let switch = self.builder.switch(name, rule, place);
        for port in self.locals[rule].clone() {
            let port = End::Port { switch, port };
            self.builder.link(End::Endpoint(self.endpoints), port);
            self.builder.link(port, End::Endpoint(self.endpoints));
            self.endpoints += 1;
        }
    }

    /// A one-way link. Each end is a node and its port.
    pub fn link(&mut self, from: (usize, usize), to: (usize, usize)) {
        let end = |(switch, port)| End::Port { switch, port };
        self.builder.link(end(from), end(to));
    }

    /// A link each way.
    pub fn join(&mut self, a: (usize, usize), b: (usize, usize)) {
        self.link(a, b);
        self.link(b, a);
    }

    pub fn finish(self) -> Netlist {
        self.builder.finish()
    }
}

/// The bits of a node's label, where `size` must be a power of two.
pub fn label_bits(request: &Request) -> Result<usize, Problem> {
    let size = request.size()?;
    if !size.is_power_of_two() {
        let (below, above) = (1 << size.ilog2(), size.next_power_of_two());
        let problem = field!(request.keys, size).require("8")?.must_be("a power of two");
        return Err(problem.help(format!("it counts the switches: write {below} or {above}")));
    }
    Ok(size.ilog2() as usize)
}

/// `b0`, `b1`, ...
pub fn bit_names(bits: usize) -> Vec<String> {
    numbered("b", 0..bits)
}

/// `n0110`.
pub fn binary_name(node: usize, bits: usize) -> String {
    format!("n{node:0bits$b}")
}

pub fn numbered(stem: &str, numbers: Range<usize>) -> Vec<String> {
    numbers.map(|number| format!("{stem}{number}")).collect()
}

/// Which of some adjoining spans holds `value`, by binary search. `start` gives where each begins.
pub fn span_of(value: &Expr, spans: Range<usize>, start: &impl Fn(usize) -> usize) -> Expr {
    if spans.len() == 1 {
        return spans.start.into();
    }
    let middle = spans.start.midpoint(spans.end);
    let [low, high] =
        [spans.start..middle, middle..spans.end].map(|half| span_of(value, half, start));
    value.below(start(middle)).select(low, high)
}
