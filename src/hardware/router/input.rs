//! A router's input unit: for each lane, the route decoder and the queues.

use itertools::Itertools;

use super::{Router, handshake, net};
use crate::design::checked::{Queuing, Switching};
use crate::hardware::blocks::{
    ATOMIC_GATE, ATOMIC_QUEUE, OPEN_QUEUE, PACKET_QUEUE, QUEUE, SHALLOW_QUEUE,
    VIRTUAL_OUTPUT_QUEUE, VIRTUAL_OUTPUT_SHIFTER,
};
use crate::hardware::graph::Signal;
use crate::hardware::plan::{FieldSet, InputLane, Plan, Port, RouterClass};

/// Flits on their way into a lane's queues.
#[derive(Clone)]
pub(super) struct Stream {
    pub valid: Signal,
    pub ready: Signal,
    pub route: Signal,
}

/// What an input lane would connect to a queue of its own, if it is in a pool.
pub(super) struct Pooled {
    pub stream: Stream,
    /// As it enters, and at the head.
    pub flits: [Signal; 2],
    /// Now, and in the next cycle.
    pub requests: [Signal; 2],
}

/// What the parts of a flit are called as it enters a lane's queues.
pub fn entry_name(plan: &Plan, class: &RouterClass, lane: &InputLane) -> String {
    match plan.replicates(lane) {
        true => format!("{}_entry", lane.name),
        false => class.inputs[lane.port].name.clone(),
    }
}

impl Router<'_> {
    pub(super) fn input(&mut self, port: &Port) {
        self.unpack(port);
        port.lanes.clone().for_each(|lane| self.input_lane(port, lane));
    }

    /// The head of the queue that an input lane has for one of its targets, as a flit of `fields`.
    pub(super) fn flit_from(&mut self, source: usize, position: usize, fields: FieldSet) -> Signal {
        if let Some(head) = self.output_queues[source].get(position) {
            let mut end = head.width();
            return self.flit_of(source, fields, |_, width| {
                end -= width;
                head.slice(end, width)
            });
        }
        self.heads.get(&(source, fields)).cloned().unwrap_or_else(|| {
            let prefix = format!("{}_head", self.class.input_lanes[source].name);
            let flit = self.flit_of(source, fields, |part, width| net(&prefix, part, width));
            self.heads.entry((source, fields)).or_insert(flit).clone()
        })
    }

    /// Whether a flit leaves a lane's one queue.
    pub(super) fn pop(&self, index: usize) -> Signal {
        net(&self.class.input_lanes[index].name, "take", 1) & self.requests[index][0].any_set()
    }

    fn input_lane(&mut self, port: &Port, index: usize) {
        let (class, lane) = (self.class, &self.class.input_lanes[index]);
        let targets = lane.targets.iter().map(|&target| &class.output_lanes[target].name);
        self.module.comment(format!("{} feeds {}.", lane.name, targets.format(", ")));
        let (valid, ready) = (handshake(port, index, "valid_i"), handshake(port, index, "ready_o"));
        let valid = self.unless_closed(port, valid);
        let mut stream = Stream { valid, ready, route: self.route(index) };
        if port.has_credits {
            // The sender must then know when to stop, so an adaptive channel's gate is at its end.
            stream.ready = net(&lane.name, "room", 1);
            self.module.assign(handshake(port, index, "credit_o"), self.pop(index));
        } else if self.plan.network.netlist().channels.is_adaptive(lane.channel)
            && !self.plan.is_atomic(class, lane)
        {
            self.gate(port, lane, &mut stream);
        }
        self.multicast(port, lane, &mut stream);
        match self.options.queuing {
            Queuing::Output => self.output_queues(index, &stream),
            _ => self.lane_queue(index, stream),
        }
        self.selector(index);
    }

    fn gate(&mut self, port: &Port, lane: &InputLane, stream: &mut Stream) {
        let [valid, ready, take, last] =
            ["admitted", "has_room", "take", "head_last"].map(|signal| net(&lane.name, signal, 1));
        let ports = [
            ("valid_i", std::mem::replace(&mut stream.valid, valid.clone())),
            ("ready_o", std::mem::replace(&mut stream.ready, ready.clone())),
            ("last_i", net(&port.name, "last", 1)),
            ("valid_o", valid),
            ("ready_i", ready),
            ("drained_i", take & last),
        ];
        self.module.instantiate(&ATOMIC_GATE, format!("{}_gate", lane.name), &[], ports);
    }

    /// One queue for all of a lane's targets.
    fn lane_queue(&mut self, index: usize, mut stream: Stream) {
        let lane = &self.class.input_lanes[index];
        let name = &lane.name;
        let mut takes = Signal::any_of(lane.targets.iter().map(|&to| self.taken_by(to, index)));
        if self.plan.has_one_arbiter(self.class) {
            takes = self.taken_from_bus(index);
            stream.route = self.numbered(lane, &stream.route);
            self.requests[index] = self.numbered_requests(lane);
        }
        let take = self.module.define(format!("{name}_take"), takes);
        let requests = match self.class.chooses() {
            true => ["head_route", "next_route"].map(|it| net(name, it, lane.route_width())),
            false => self.requests[index].clone(),
        };
        let head = self.parts(&format!("{name}_head"), lane.stored);
        let flits = [self.entering(lane, lane.stored), head].map(Signal::concat);
        if self.options.queuing == Queuing::VirtualOutput {
            return self.virtual_output_queues(index, stream, flits);
        }
        let requests = self.level_with_route(lane, [0, 1], &mut stream.route, requests);
        if !self.plan.has_pool() {
            return self.queue(index, name, lane.stored, stream, flits, requests, take);
        }
        self.pooled.push(Pooled { stream, flits, requests });
    }

    /// A queue for each target, which take turns to send.
    fn virtual_output_queues(&mut self, index: usize, stream: Stream, [entry, head]: [Signal; 2]) {
        let lane = &self.class.input_lanes[index];
        let parameters = [("WIDTH", entry.width()), ("ROUTES", lane.targets.len())];
        let [request, next_request] = self.requests[index].clone();
        let ports = [
            ("push_i", self.push(lane, &stream)),
            ("ready_o", stream.ready),
            ("flit_i", entry),
            ("request_o", request),
            ("next_request_o", next_request),
            ("take_i", Signal::pack(lane.targets.iter().map(|&to| self.taken_by(to, index)))),
            ("flit_o", head),
        ];
        let block =
            if self.plan.shifts(lane) { &VIRTUAL_OUTPUT_SHIFTER } else { &VIRTUAL_OUTPUT_QUEUE };
        self.module.instantiate(block, format!("{}_queue", lane.name), &parameters, ports);
    }

    /// A queue for each target, which that target reads whatever the others do.
    fn output_queues(&mut self, index: usize, stream: &Stream) {
        let (class, lane) = (self.class, &self.class.input_lanes[index]);
        let room = net(&lane.name, "room", lane.targets.len());
        self.module.assign(&stream.ready, room.all_set());
        let push = self.push(lane, stream);
        let grants = Signal::pack(lane.targets.iter().map(|&target| self.grant(target, index)));
        let readies = Signal::pack(lane.targets.iter().map(|&target| &self.readies[target]));
        let takes = self.module.define(format!("{}_take", lane.name), grants & readies);
        let fields = |&target: &usize| {
            lane.stored.intersection(class.outputs[class.output_lanes[target].port].fields)
        };
        // Targets that need the same fields have one array of queues, which keeps a large switch short.
        for alike in lane.targets.chunk_by(|a, b| fields(a) == fields(b)) {
            let (first, fields) = (self.output_queues[index].len(), fields(&alike[0]));
            let own = |all: &Signal| all.slice(first, alike.len());
            let name = format!("{}_{}", lane.name, class.output_lanes[alike[0]].name);
            let entry = Signal::concat(self.entering(lane, fields));
            let (width, heads) = (entry.width(), net(&name, "heads", alike.len() * entry.width()));
            self.output_queues[index]
                .extend((0..alike.len()).map(|at| heads.slice(at * width, width)));
            let mut stream = Stream { valid: own(&push), ready: own(&room), route: Signal::high() };
            let requests = self.requests[index].each_ref().map(own);
            let requests =
                self.level_with_route(lane, [first, alike.len()], &mut stream.route, requests);
            self.queue(index, &name, fields, stream, [entry, heads], requests, own(&takes));
        }
    }

    /// One-hot: the target for which a flit enters, or zero.
    fn push(&mut self, lane: &InputLane, Stream { valid, ready, route }: &Stream) -> Signal {
        self.module.define(format!("{}_push", lane.name), route.gated(valid & ready))
    }

    /// There is a queue for each bit of `take`.
    #[allow(clippy::too_many_arguments, reason = "a queue has this many sides")]
    fn queue(
        &mut self,
        index: usize,
        name: &str,
        fields: FieldSet,
        stream: Stream,
        [entry, head]: [Signal; 2],
        [request, next_request]: [Signal; 2],
        take: Signal,
    ) {
        let name = format!("{name}_queue");
        let (width, routes) =
            (("WIDTH", entry.width()), ("ROUTES", request.width() / take.width()));
        let lane = &self.class.input_lanes[index];
        let (port, is_atomic) =
            (&self.class.inputs[lane.port], self.plan.is_atomic(self.class, lane));
        let block = match self.options.switching {
            Switching::Wormhole if is_atomic => &ATOMIC_QUEUE,
            Switching::Wormhole if port.is_shallow => &SHALLOW_QUEUE,
            Switching::Wormhole if self.is_open[index] => &OPEN_QUEUE,
            Switching::Wormhole => &QUEUE,
            _ => &PACKET_QUEUE,
        };
        let header = match is_atomic {
            true => self.plan.packet_header_width(fields),
            false => self.plan.steering_width(fields),
        };
        let parameters = [width, ("HEADER", header), routes];
        let mut queue = self.module.block(block, name, &parameters);
        queue.copies = take.width();
        if is_atomic {
            queue.connect("early_route_o", &net(&lane.name, "early_route", request.width()));
        }
        let ports = [
            ("valid_i", stream.valid),
            ("route_i", stream.route),
            ("ready_o", stream.ready),
            ("flit_i", entry),
            ("request_o", request),
            ("next_request_o", next_request),
            ("take_i", take),
            ("flit_o", head),
        ];
        self.module.add(queue, ports);
    }
}
