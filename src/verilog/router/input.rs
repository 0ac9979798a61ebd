//! A router's input unit: for each lane, the route decoder, the replicator and the queues.

use askama::Template;
use itertools::Itertools;

use super::choosing::{Chooser, stored_route};
use super::{Layout, Writer, for_each_target, handshake};
use crate::design::checked::{Queuing, Switching};
use crate::plan::{FieldSet, InputLane, Plan, Port, RouterClass};
use crate::verilog::Style;
use crate::verilog::expr::Definition;
use crate::verilog::syntax::{Wire, concat, concat_wires, literal};

#[derive(Template)]
#[template(path = "router/input.v")]
pub struct Input<'a> {
    style: &'a Style,
    name: &'a str,
    pub parts: Vec<Wire>,
    lanes: Vec<Lane<'a>>,
}

struct Lane<'a> {
    name: &'a str,
    targets: String,
    decoder: Vec<Definition>,
    replicator: Option<Replicator>,
    request: Wire,
    glue: Glue,
    /// The flits on either side of an adaptive channel's gate.
    gate: Option<(Stream, Stream)>,
    queues: Vec<Queue>,
    chooser: Option<Chooser<'a>>,
}

/// Wires around a lane's queues: those that a block drives, those that have a value, and values
/// for wires that stand elsewhere.
#[derive(Default)]
struct Glue {
    wires: Vec<Wire>,
    definitions: Vec<Definition>,
    assignments: Vec<(String, String)>,
}

/// Flits on their way into a lane's queues.
#[derive(Clone)]
struct Stream {
    valid: String,
    ready: String,
    route: Wire,
    /// What the names of the flit's parts begin with.
    prefix: String,
}

struct Replicator {
    from: Stream,
    to: Stream,
    broadcast: String,
    flit: String,
    parts: Vec<Wire>,
}

struct Queue {
    module: &'static str,
    name: String,
    layout: Layout,
    routes: usize,
    valid: String,
    ready: String,
    /// `None` for virtual output queues, whose `valid` is one-hot instead.
    route: Option<String>,
    entry: String,
    request: String,
    next_request: String,
    take: String,
    head: Vec<Wire>,
}

/// What the parts of a flit are called as it enters a lane's queues.
pub fn entry_name(plan: &Plan, class: &RouterClass, lane: &InputLane) -> String {
    match plan.replicates(lane) {
        true => format!("{}_entry", lane.name),
        false => class.inputs[lane.port].name.clone(),
    }
}

impl<'a> Writer<'a> {
    pub(super) fn input(&mut self, port: &'a Port) -> Input<'a> {
        let lanes = port.lanes.clone().map(|lane| self.input_lane(port, lane)).collect();
        Input {
            style: self.style,
            name: &port.name,
            parts: self.parts(&port.name, port.fields),
            lanes,
        }
    }

    /// The head of the queue that an input lane has for one of its targets, as a flit of `fields`.
    pub(super) fn flit_from(
        &mut self,
        source: &InputLane,
        position: usize,
        fields: FieldSet,
    ) -> String {
        self.flit_of(&format!("{}_head", self.queue_name(source, position)), source, fields)
    }

    /// A flit of `fields`, from an input lane's wires whose names begin with `prefix`.
    pub(super) fn flit_of(&mut self, prefix: &str, source: &InputLane, fields: FieldSet) -> String {
        let mut parts = self.parts(prefix, fields);
        for (part, field) in parts[1..].iter_mut().zip(fields.iter()) {
            match source.fixed.get(&field) {
                Some(&value) => part.name = self.fixed(value, part.width),
                // A bus has room for fields that none of this lane's targets needs.
                None if !source.stored.contains(field) => part.name = literal(part.width, 0),
                None => {}
            }
        }
        concat(parts.iter().map(|part| &part.name))
    }

    fn queue_name(&self, lane: &InputLane, position: usize) -> String {
        match self.options.queuing {
            Queuing::Output => {
                format!("{}_{}", lane.name, self.class.output_lanes[lane.targets[position]].name)
            }
            _ => lane.name.clone(),
        }
    }

    fn input_lane(&mut self, port: &Port, index: usize) -> Lane<'a> {
        let lane = &self.class.input_lanes[index];
        self.printer
            .read
            .extend(self.parts(&port.name, lane.stored).into_iter().map(|wire| wire.name));
        let decoder = if lane.route_width() > 1 { self.printer.route(index) } else { Vec::new() };
        let route =
            decoder.last().map_or_else(|| Wire::new(literal(1, 1), 1), |route| route.wire.clone());
        let (valid, ready) = (handshake(port, index, "valid_i"), handshake(port, index, "ready_o"));
        let mut stream = Stream { valid, ready, route, prefix: port.name.clone() };

        let mut glue = Glue::default();
        if self.plan.returns_credits(port) {
            stream.ready = glue.wire(format!("{}_room", lane.name), 1);
            self.unused.push(stream.ready.clone());
            glue.assignments.push((handshake(port, index, "credit_o"), pop(lane)));
        }
        // Under credits the sender must know when to stop, so the gate is at its end of the link.
        let is_adaptive = self.plan.network.netlist().channels.is_adaptive(lane.channel);
        let gate = (is_adaptive && !self.plan.returns_credits(port)).then(|| {
            let [valid, ready] = ["admitted", "has_room"]
                .map(|signal| glue.wire(format!("{}_{signal}", lane.name), 1));
            let inside = Stream { valid, ready, ..stream.clone() };
            (std::mem::replace(&mut stream, inside.clone()), inside)
        });
        let replicator = self.plan.replicates(lane).then(|| self.replicator(lane, &stream));
        let stream = replicator.as_ref().map_or(stream, |replicator| replicator.to.clone());
        let queues = match self.options.queuing {
            Queuing::Input => vec![self.queue(index, &stream, &mut glue)],
            Queuing::VirtualOutput => vec![self.virtual_output_queue(index, &stream, &mut glue)],
            Queuing::Output => self.output_queues(index, &stream, &mut glue),
            Queuing::Shared => vec![self.queue_of_slots(index, &stream, &mut glue)],
        };
        let targets =
            lane.targets.iter().map(|&target| &self.class.output_lanes[target].name).join(", ");
        let request = for_each_target(lane, "request");
        let chooser = self.chooser(index);
        Lane {
            name: &lane.name,
            targets,
            decoder,
            replicator,
            request,
            glue,
            gate,
            queues,
            chooser,
        }
    }

    fn replicator(&mut self, lane: &InputLane, from: &Stream) -> Replicator {
        let prefix = entry_name(self.plan, self.class, lane);
        let broadcast = format!("{}_broadcast", from.prefix);
        self.printer.read.insert(broadcast.clone());
        let parts = self.parts(&prefix, lane.stored);
        let [valid, ready, route] =
            ["valid", "ready", "route"].map(|signal| format!("{prefix}_{signal}"));
        let to = Stream { valid, ready, route: Wire::new(route, lane.targets.len()), prefix };
        let flit = concat_wires(&self.parts(&from.prefix, lane.stored));
        Replicator { from: from.clone(), to, broadcast, flit, parts }
    }

    /// Whether a target takes the lane's flit, if it has one.
    pub(super) fn taken_by(&self, target: usize, index: usize) -> String {
        format!("{} & {}_ready", self.grant(target, index), self.class.output_lanes[target].name)
    }

    /// One queue for all of a lane's targets.
    fn queue(&self, index: usize, stream: &Stream, glue: &mut Glue) -> Queue {
        let lane = &self.class.input_lanes[index];
        let takes = lane.targets.iter().map(|&target| self.taken_by(target, index));
        let take = glue.define(format!("{}_take", lane.name), 1, takes.format(" | ").to_string());
        let [request, next_request] = match self.class.chooses() {
            true => ["head", "next"]
                .map(|when| glue.wire(stored_route(lane, when).name, lane.route_width())),
            false => ["request", "next_request"].map(|signal| for_each_target(lane, signal).name),
        };
        Queue {
            routes: lane.route_width(),
            request,
            next_request,
            ..self.plain_queue(lane.name.clone(), lane.stored, stream, take)
        }
    }

    fn plain_queue(&self, name: String, fields: FieldSet, stream: &Stream, take: String) -> Queue {
        Queue {
            module: if self.options.switching == Switching::Wormhole {
                "queue"
            } else {
                "packet_queue"
            },
            layout: self.layout(fields),
            routes: 1,
            valid: stream.valid.clone(),
            ready: stream.ready.clone(),
            route: Some(stream.route.name.clone()),
            entry: concat_wires(&self.parts(&stream.prefix, fields)),
            request: String::new(),
            next_request: String::new(),
            take,
            head: self.parts(&format!("{name}_head"), fields),
            name,
        }
    }

    fn virtual_output_queue(&self, index: usize, stream: &Stream, glue: &mut Glue) -> Queue {
        let push = glue.push(&self.class.input_lanes[index], stream);
        Queue {
            module: "virtual_output_queue",
            valid: push.name,
            route: None,
            ..self.queue(index, stream, glue)
        }
    }

    /// A queue for each target, which that target reads whatever the others do.
    fn output_queues(&self, index: usize, stream: &Stream, glue: &mut Glue) -> Vec<Queue> {
        let lane = &self.class.input_lanes[index];
        let room = for_each_target(lane, "room");
        glue.wires.push(room.clone());
        glue.assignments.push((stream.ready.clone(), format!("&{}", room.name)));
        let push = glue.push(lane, stream);
        let queue = |(position, &target): (usize, &usize)| {
            let wanted = self.class.outputs[self.class.output_lanes[target].port].fields;
            let (valid, ready, route) =
                (push.bit(position), room.bit(position), Wire::new(literal(1, 1), 1));
            let own = Stream { valid, ready, route, prefix: stream.prefix.clone() };
            let (name, take) = (self.queue_name(lane, position), self.taken_by(target, index));
            Queue {
                request: for_each_target(lane, "request").bit(position),
                next_request: for_each_target(lane, "next_request").bit(position),
                ..self.plain_queue(name, lane.stored.intersection(wanted), &own, take)
            }
        };
        lane.targets.iter().enumerate().map(queue).collect()
    }

    /// A queue that holds, in place of each payload, the number of its slot in the pool.
    fn queue_of_slots(&self, index: usize, stream: &Stream, glue: &mut Glue) -> Queue {
        let lane = &self.class.input_lanes[index];
        let (name, bits) = (&lane.name, self.slot_bits());
        let room = glue.wire(format!("{name}_room"), 1);
        let has_slot = glue.wire(format!("{name}_has_slot"), 1);
        let slot = Wire::new(glue.wire(format!("{name}_slot"), bits), bits);
        glue.assignments.push((stream.ready.clone(), format!("{room} & {has_slot}")));
        let valid =
            glue.define(format!("{name}_push"), 1, format!("{} & {}", stream.valid, stream.ready));

        let mut queue = self.queue(index, &Stream { valid, ready: room, ..stream.clone() }, glue);
        let mut entry = self.parts(&stream.prefix, lane.stored);
        entry.pop();
        entry.push(slot);
        glue.wires.extend(queue.head.pop());
        queue.head.push(Wire::new(format!("{name}_head_slot"), bits));
        queue.layout.width = entry.iter().map(|part| part.width).sum();
        Queue { entry: concat_wires(&entry), ..queue }
    }
}

/// Whether a flit leaves a lane's one queue.
pub fn pop(lane: &InputLane) -> String {
    format!("{0}_take & (|{0}_request)", lane.name)
}

impl Glue {
    fn wire(&mut self, name: String, width: usize) -> String {
        self.wires.push(Wire::new(&name, width));
        name
    }

    fn define(&mut self, name: String, width: usize, value: String) -> String {
        self.definitions.push(Definition { wire: Wire::new(&name, width), value });
        name
    }

    /// One-hot: the target for which a flit enters, or zero.
    fn push(&mut self, lane: &InputLane, Stream { valid, ready, route, .. }: &Stream) -> Wire {
        let push = for_each_target(lane, "push");
        let value = format!("{} & {{{}{{{valid} & {ready}}}}}", route.name, push.width);
        self.define(push.name.clone(), push.width, value);
        push
    }
}

impl Replicator {
    fn width(&self) -> usize {
        self.parts.iter().map(|part| part.width).sum()
    }
}
