//! The output side of an adaptive router: output selection, VC allocation and link scheduling.
//!
//! All three work a cycle ahead, as the plain router's arbiters do. The virtual channels of a link
//! share one allocator and one mux. An endpoint's port is the plain router's.

use itertools::Itertools;

use super::{Router, each, net};
use crate::design::checked::Arbiter;
use crate::hardware::blocks::{LINK_SCHEDULER, OUTPUT_SELECTOR, VC_ALLOCATOR};
use crate::hardware::graph::Signal;
use crate::hardware::plan::{InputLane, Join, OutputLane, Port, Route};
use crate::network::route::{Decision, Expr};

/// For each target, whether the route of the flit at the head of a queue offers it.
fn offered(lane: &InputLane, route: &Signal) -> Vec<Signal> {
    let Route::AnyOf { bits, .. } = &lane.route else { return Vec::new() };
    bits.iter().map(|&bit| route.bit(bit)).collect()
}

impl Router<'_> {
    /// The ports that an input lane selects among, each with the positions of its lanes among the targets.
    fn selected_ports(&self, lane: &InputLane) -> Vec<(usize, Vec<usize>)> {
        let by_port = (0..lane.targets.len())
            .chunk_by(|&position| self.class.output_lanes[lane.targets[position]].port);
        let by_port = by_port.into_iter().map(|(port, positions)| (port, positions.collect()));
        by_port.filter(|&(port, _)| self.plan.is_selected(&self.class.outputs[port])).collect()
    }

    /// Whether an input lane's head flit of the next cycle asks for a port.
    fn asks_for(&self, source: usize, port: usize) -> Signal {
        let lane = &self.class.input_lanes[source];
        let ports = self.selected_ports(lane);
        let position =
            ports.iter().position(|it| it.0 == port).expect("it is a source of the port");
        net(&lane.name, "selection", ports.len()).bit(position)
    }

    /// Turns the routes in a queue into its requests.
    pub(super) fn selector(&mut self, index: usize) {
        let (class, channels) = (self.class, self.plan.network.netlist().channels);
        let lane = &class.input_lanes[index];
        let name = &lane.name;
        let [now, next] = ["head_route", "next_route"]
            .map(|it| offered(lane, &net(name, it, lane.route_width())));
        if now.is_empty() {
            return;
        }
        let (ports, in_packet) = (self.selected_ports(lane), net(name, "in_packet", 1));
        let is_link =
            |at: usize| class.outputs[class.output_lanes[lane.targets[at]].port].is_internal;
        // Each flit draws a random route, and only that of the head counts.
        let follows = &in_packet & net(name, "head_route", lane.route_width()).any_set();
        let wanted = now.into_iter().enumerate().map(|(at, is_offered)| {
            if lane.is_random() && is_link(at) { is_offered | &follows } else { is_offered }
        });
        self.module.assign(&self.requests[index][0], Signal::pack(wanted));
        self.module.assign(&self.requests[index][1], Signal::pack(next.iter()));
        let Some(&(first_port, _)) = ports.first() else { return };

        // Whether the flit leaves is known late, and the selector looks at that last.
        let is_atomic = self.plan.is_atomic(class, lane);
        let early = net(name, "early_route", lane.route_width() + self.stored_level_bits(lane));
        let next = if is_atomic { offered(lane, &early) } else { next };
        let [usable, escape] = [false, true].map(|is_escape| {
            Signal::pack(ports.iter().map(|(_, positions)| {
                let lanes = positions.iter().map(|&at| (at, &class.output_lanes[lane.targets[at]]));
                let lanes = lanes.filter(|(_, to)| (to.channel < channels.escape) == is_escape);
                Signal::any_of(lanes.map(|(at, to)| &next[at] & net(&to.name, "open", 1)))
            }))
        });
        let to_links = class.outputs[first_port].is_internal;
        let taken = Signal::pack(ports.iter().map(|(_, positions)| {
            Signal::any_of(positions.iter().map(|&at| match to_links {
                true => self.taken_by(lane.targets[at], index),
                false => self.grant(lane.targets[at], index),
            }))
        }));
        let last = net(name, "head_last", 1);
        let parameters = [
            ("N", ports.len()),
            ("ONE_PORT", self.offers_one_port().into()),
            ("ATOMIC", is_atomic.into()),
        ];
        let ports = [
            ("usable_i", usable),
            ("escape_i", escape),
            ("request_o", net(name, "selection", ports.len())),
            ("taken_i", taken),
            ("done_i", if to_links { last } else { net(name, "take", 1) & last }),
            ("in_packet_o", in_packet),
        ];
        self.module.instantiate(&OUTPUT_SELECTOR, format!("{name}_selector"), &parameters, ports);
    }

    fn offers_one_port(&self) -> bool {
        let netlist = self.plan.network.netlist();
        let rules = self.class.members.iter().map(|&switch| netlist.switches[switch].rule);
        rules.dedup().all(|rule| offers_one_port(&netlist.rules[rule].decision))
    }

    pub(super) fn chosen_output(&mut self, port: &Port) {
        match (port.is_internal, self.plan.is_selected(port)) {
            (true, _) => self.chosen_link(port),
            (false, true) => self.chosen_exit(port),
            (false, false) => self.output(port),
        }
    }

    fn chosen_link(&mut self, port: &Port) {
        let (class, name) = (self.class, &port.name);
        let lanes = &class.output_lanes[port.lanes.clone()];
        let whole = class.whole_port(port);
        let sources = whole.sources.iter().map(|it| it.0).collect_vec();
        let [grant, winner] = ["owner", "winner"].map(|it| net(name, it, sources.len()));
        let free = net(name, "free", 1);
        let [valid_o, ready_i] = ["valid_o", "ready_i"].map(|it| net(name, it, lanes.len()));
        let flit = net(name, "flit_o", self.plan.flit_width(port.fields));

        let mut wanted = Vec::new();
        for (index, lane) in port.lanes.clone().zip(lanes) {
            self.describe_output(lane);
            let [now, _] = self.requests_for(lane);
            let mut all = vec![Signal::zeros(1); sources.len()];
            let granted =
                Signal::pack(lane.sources.iter().enumerate().map(|(leg, &(source, _))| {
                    let place = sources.partition_point(|&it| it < source);
                    all[place] = now.bit(leg);
                    match self.may_take_any_lane(source, port) {
                        true => grant.bit(place),
                        false => grant.bit(place) & now.bit(leg),
                    }
                }));
            wanted.extend(all);
            self.module.assign(&self.grants[index], granted);
            self.module.assign(net(&lane.name, "last", 1), flit.top());
            self.name_askers(lane);
        }

        self.module.comment("");
        let asking = Signal::pack(sources.iter().map(|&source| self.asks_for(source, whole.port)));
        let asking = self.module.define(format!("{name}_heads"), asking);
        let channels = self.plan.network.netlist().channels;
        let parameters =
            [("N", sources.len()), ("CHANNELS", lanes.len()), ("SURE", whole.is_ranked.into())];
        let mut scheduler =
            self.module.block(&LINK_SCHEDULER, format!("{name}_scheduler"), &parameters);
        if lanes.iter().any(|lane| channels.is_adaptive(lane.channel)) {
            scheduler.set(
                "ATOMIC",
                Signal::mask(lanes.iter().map(|it| channels.is_adaptive(it.channel))),
            );
        }
        let ports = [
            ("wanted_i", Signal::pack(wanted)),
            ("last_i", flit.top()),
            ("grant_o", grant.clone()),
            ("clear_o", each(lanes, "ready")),
            ("valid_o", valid_o.clone()),
            ("ready_i", ready_i),
            ("offer_o", each(lanes, "valid")),
            ("open_o", each(lanes, "open")),
            ("free_o", free.clone()),
            ("request_i", asking.clone()),
            ("winner_i", winner.clone()),
        ];
        self.module.add(scheduler, ports);

        if let [source] = sources[..] {
            let head = self.flit_from(source, 0, port.fields);
            self.module.assign(winner, asking);
            return self.module.assign(flit, head);
        }
        let asking = match whole.is_ranked {
            true => self.highest(&whole, asking, [free, winner.clone()]),
            false => asking,
        };
        let is_weighted = usize::from(self.options.arbiter == Arbiter::Weighted);
        let parameters = [("N", sources.len()), ("BITS", class.weight_bits)];
        let ports = [
            ("request_i", asking),
            ("done_i", grant.gated(valid_o.any_set() & flit.top())),
            ("winner_o", winner),
            ("weight_i", self.weights_for(&whole)),
        ];
        let (parameters, ports) =
            (&parameters[..1 + is_weighted], ports.into_iter().take(3 + is_weighted));
        self.module.instantiate(&VC_ALLOCATOR, format!("{name}_arbiter"), parameters, ports);
        self.chosen_mux(port, &sources, &grant, flit);
    }

    /// Whether an input lane's routes offer all the lanes of a port, or none. It then has no need
    /// to look which are clear.
    fn may_take_any_lane(&self, source: usize, port: &Port) -> bool {
        let lane = &self.class.input_lanes[source];
        let Route::AnyOf { bits, .. } = &lane.route else { return false };
        let own = lane.targets.iter().zip(bits).filter(|it| port.lanes.contains(it.0));
        own.clone().count() == port.lanes.len() && own.map(|it| it.1).all_equal()
    }

    /// The testbench checks priorities against this net.
    fn name_askers(&mut self, lane: &OutputLane) {
        if lane.is_ranked {
            let asking = lane.sources.iter().map(|&(source, _)| self.asks_for(source, lane.port));
            self.module.define(format!("{}_askers", lane.name), Signal::pack(asking));
        }
    }

    /// An output of a concentrator. An endpoint may wait for valid before it is ready, so a packet
    /// does not wait for room to ask, and keeps its grant.
    fn chosen_exit(&mut self, port: &Port) {
        let (index, name) = (port.lanes.start, &port.name);
        let (lane, grant) = (&self.class.output_lanes[index], self.grants[index].clone());
        self.describe_output(lane);
        self.name_askers(lane);
        let asking = Signal::pack(lane.sources.iter().map(|it| self.asks_for(it.0, lane.port)));
        let asking = self.module.define(format!("{name}_heads"), asking);
        let flit = net(name, "flit_o", self.plan.flit_width(port.fields));
        let done = &self.readies[index] & self.module.define(format!("{name}_last"), flit.top());
        self.module.assign(net(name, "open", 1), &done | !grant.any_set());
        let [now, _] = self.requests_for(lane);
        let valid = self.module.define(format!("{name}_valid"), (grant & now).any_set());
        self.module.assign(net(name, "valid_o", 1), valid);
        self.module.assign(&self.readies[index], net(name, "ready_i", 1));
        // Even a lone input must hold its grant in a register, and these requests are not foretold.
        self.arbiter(index, Join::Many, [asking.clone(), asking], done);
        self.owners_flit(port, index, flit);
    }
}

/// Whether the hops that a decision offers at once are surely of one port.
fn offers_one_port(decision: &Decision) -> bool {
    let branches = branches(decision);
    let ports = branches.iter().map(|it| ports_of(it)).filter(|it| !it.is_empty());
    let is_one = match decision {
        Decision::Any(_) => ports.clone().count() <= 1 || ports.flatten().all_equal(),
        _ => true,
    };
    is_one && branches.iter().all(|branch| offers_one_port(branch))
}

/// The port of each hop.
fn ports_of(decision: &Decision) -> Vec<&Expr> {
    match decision {
        Decision::Take { port, .. } => vec![port],
        _ => branches(decision).into_iter().flat_map(ports_of).collect(),
    }
}

fn branches(decision: &Decision) -> Vec<&Decision> {
    match decision {
        Decision::Take { .. } => Vec::new(),
        Decision::If { then, otherwise, .. } | Decision::Chance { detour: then, otherwise, .. } => {
            vec![then, otherwise]
        }
        Decision::Any(options) => options.iter().collect(),
    }
}
