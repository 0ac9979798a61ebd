//! What does not combine, and why. The errors and the manual's copy both come from this table.

use itertools::iproduct;

use crate::design::checked::{Arbiter, OnConflict, Queuing, Switching};
use crate::design::{self, Problem, Problems, Protocol, Router, Settings, Topology};
use crate::network::netlist::Netlist;
use crate::network::topology::{self, Kind, picks_path, widths};
use crate::support::text::fold;

/// None of the first features goes with any of the second. Then the reason, and the cure.
struct Row(&'static [Feature], &'static [Feature], &'static str, &'static str);

const LEAVE_OUT: &str = "leave this key out";

/// The error is placed at the first feature. Rows whose cure adds a key come last: they are skipped
/// if an earlier row has named their feature, so that no advice leads to another refusal.
#[rustfmt::skip]
const TABLE: &[Row] = &[
    Row(&[PICKS_PATHS, UNORDERED], &[BUS_ENDPOINTS],
        "AXI needs each pair's requests and responses in order", LEAVE_OUT),
    Row(&[CIRCUIT, CENTRAL], &[BUS_ENDPOINTS],
        "a bus's adapters need every plane to queue packets and to route them itself", LEAVE_OUT),
    Row(&[GEMINI], &[BUS_ENDPOINTS],
        "long bursts would take its circuits, and a bus's adapters need queues", "use `kind: banyan`"),
    Row(&[CONCENTRATOR], &[BUS_ENDPOINTS],
        "a request must reach the subordinate that owns its address", "use `kind: crossbar`"),
    Row(&[HOLDS_PACKETS], &[BUS_ENDPOINTS],
        "a burst is one packet, and its manager decides how long it is", LEAVE_OUT),
    Row(&[SIDEBAND, BROADCAST, MULTICAST, CLASSES, LENGTH_LIMIT, NO_LOOPBACK, SHALLOW], &[NO_STREAMS],
        "it applies only to the plane of streams", LEAVE_OUT),
    Row(&[LENGTH_LIMIT], &[RESIZED_AND_CLOCKED_STREAM],
        "the limit counts the network's beats, and its `route_error` cannot cross back",
        "give that stream the network's `data_width`, or its clock"),

    Row(&[GEMINI_LEVEL], &[HIERARCHY],
        "its circuits run from endpoint to endpoint", "use `kind: banyan`"),
    Row(&[CONCENTRATOR_LEVEL], &[HIERARCHY],
        "it ignores a packet's destination", "use `kind: crossbar`"),
    Row(&[CIRCUIT], &[CONCENTRATOR],
        "a circuit is set up to its tdest, which a concentrator ignores", "use `wormhole`"),
    Row(&[FLOWS, NO_LOOPBACK, MULTICAST], &[CONCENTRATOR],
        "it ignores tdest, so it cannot keep to pairs", "leave this key out, or use `kind: crossbar`"),

    Row(&[CENTRAL], &[CONCENTRATOR, GEMINI],
        "this kind sets its own switches, packet by packet",
        "use a `crossbar`, or a multistage kind such as `benes`"),
    Row(&[CENTRAL], &[BUS],
        "the inputs of a bus take turns, so it has no settings to hold", "use `kind: crossbar`"),
    Row(&[DEPTH, QUEUING, CREDITS, LENGTH_LIMIT, CHANNELS], &[CENTRAL],
        "there are no queues", LEAVE_OUT),
    Row(&[ARBITER, WEIGHTS], &[CENTRAL], "there are no arbiters", LEAVE_OUT),
    Row(&[ROUTING, UNORDERED, NO_LOOPBACK, FLOWS_WITHOUT_FAULTS], &[CENTRAL],
        "the settings decide where beats go", LEAVE_OUT),
    Row(&[STREAM_PRIORITY, STREAM_LIMIT], &[CENTRAL], "connections share no link", LEAVE_OUT),
    Row(&[BROADCAST, MULTICAST], &[CENTRAL], "the settings can always connect an input to many", LEAVE_OUT),

    Row(&[CIRCUIT, HOLDS_PACKETS], &[GEMINI], "each plane has its own switching", LEAVE_OUT),
    Row(&[QUEUING, CREDITS], &[GEMINI], "its packet plane has the default routers", LEAVE_OUT),
    Row(&[DEPTH, QUEUING, CREDITS], &[CIRCUIT], "a circuit has no queues", LEAVE_OUT),
    Row(&[CHANNELS], &[CIRCUIT, GEMINI], "a circuit takes a whole link", LEAVE_OUT),
    Row(&[OUTPUT_STAGES, LINK_STAGES], &[CIRCUIT, GEMINI],
        "a register stage would take beats before their path is held", "leave the stages out"),
    Row(&[ARBITER, WEIGHTS], &[CIRCUIT, GEMINI],
        "a source asks again only once its circuit is freed, so none can keep its turn", LEAVE_OUT),
    Row(&[BROADCAST, MULTICAST], &[CIRCUIT, GEMINI],
        "set-ups that each held several outputs could deadlock", LEAVE_OUT),
    Row(&[CHOICE], &[CIRCUIT, GEMINI], "a circuit follows its pair's one route", LEAVE_OUT),
    Row(&[CIRCUIT], &[BUS],
        "a bus is shared beat by beat, so no circuit can hold it", "use a `crossbar`"),

    Row(&[DROP, DEFLECT], &[CIRCUIT, CENTRAL, GEMINI],
        "a circuit has its path before a beat moves, so no beat meets a conflict", LEAVE_OUT),
    Row(&[DEPTH, QUEUING, HOLDS_PACKETS, CHANNELS], &[DROP, DEFLECT], "there are no queues", LEAVE_OUT),
    Row(&[CLASSES], &[DROP, DEFLECT],
        "there are no virtual channels, so a stalled class would take the links from the others", LEAVE_OUT),
    Row(&[BROADCAST, MULTICAST], &[DROP, DEFLECT], "a switch stores a packet to copy it, and these store none", LEAVE_OUT),
    Row(&[NARROW_LINK], &[DROP, DEFLECT],
        "a flit would have to wait for the link, and there is no queue to wait in", LEAVE_OUT),
    Row(&[ARBITER, WEIGHTS, STREAM_PRIORITY, MANAGER_PRIORITY], &[DROP],
        "a loser has no place in a queue, so only strict turns keep it from starving", LEAVE_OUT),
    Row(&[OUTPUT_STAGES, LINK_STAGES], &[DROP],
        "a source must learn in the same cycle whether its flit got through", "leave the stages out"),
    Row(&[CHOICE], &[DROP], "a flit has one cycle for its whole way, and no queue's level to choose by", LEAVE_OUT),
    Row(&[DROP], &[BUS, CONCENTRATOR],
        "this kind picks a bus or an output for a packet that waits in a queue", "use a `crossbar`"),
    Row(&[NO_RETRY], &[BUS_ENDPOINTS], "a manager would wait for ever for a lost request or response", LEAVE_OUT),
    Row(&[NO_RETRY], &[ADAPTED_STREAM],
        "its beats pass an adapter first, so `route_error` could not tell which packet is lost", LEAVE_OUT),
    Row(&[DEFLECT], &[BUS_ENDPOINTS],
        "AXI needs whole bursts, in order, and deflected flits pass each other", LEAVE_OUT),
    Row(&[DEFLECT], &[RESIZED_STREAM],
        "a packet is one flit, so there are no beats to split or gather", "give the streams the network's `data_width`"),
    Row(&[LONG_PACKETS], &[DEFLECT], "each flit finds its own way, so a packet is one beat", LEAVE_OUT),
    Row(&[ARBITER, WEIGHTS, STREAM_PRIORITY], &[DEFLECT],
        "the bound on delivery rests on a fixed order of the inputs", LEAVE_OUT),
    Row(&[OUTPUT_STAGES], &[DEFLECT],
        "each exit has a register already, and a stage between routers is a link's", "use `link.pipeline`"),
    Row(&[PICKS_PATHS, ROUTES], &[DEFLECT],
        "a deflected flit needs one way on from wherever it lands, on one channel", LEAVE_OUT),

    Row(&[CREDITS], &[QUEUING],
        "a credit is a place in one queue of fixed depth", "use `ready_valid`, or `queuing: input`"),
    Row(&[CREDITS], &[BROADCAST, MULTICAST],
        "an input stalls its link while it copies a packet, which credits cannot do",
        "use `ready_valid`"),
    Row(&[SHALLOW], &[CIRCUIT, CENTRAL, GEMINI, DROP, DEFLECT, HOLDS_PACKETS, QUEUING],
        "it shortens the one input queue of a wormhole router", LEAVE_OUT),
    Row(&[SHALLOW], &[UNIFORM],
        "the routers of those sources would differ from the others", LEAVE_OUT),
    Row(&[SHARED_POOL], &[HOLDS_PACKETS],
        "each input needs room for a packet, and a pool reserves a flit",
        "use `switching: wormhole`, or another `queuing`"),
    Row(&[VIRTUAL_QUEUES_IN_SERIES], &[STREAM_PRIORITY],
        "an input's queues take turns at one read port before any output sees their priority",
        "use `queuing: output`"),
    Row(&[OUTPUT_QUEUES], &[BUS],
        "output queues take flits from all inputs at once, which a bus cannot carry",
        "use `virtual_output`"),
    Row(&[QUEUE_PER_OUTPUT, BROADCAST, MULTICAST, BUS], &[CHOICE],
        "a packet's output must be known as it comes in, and here it is picked as the packet leaves",
        "leave this key out, or keep `ordering: per_pair` with a `routing` that has one path"),

    Row(&[CLASSES], &[CIRCUIT, GEMINI, CENTRAL],
        "a circuit takes a whole link, so a stalled class would block the others", LEAVE_OUT),
    Row(&[CLASSES], &[BUS],
        "a beat keeps the bus until its endpoint takes it, so a stalled class would block the others",
        "use a `crossbar`"),
    Row(&[STREAM_LIMIT], &[CLASSES],
        "an endpoint's classes would share one token bucket, which one could keep empty", LEAVE_OUT),

    Row(&[NARROW_LINK], &[CIRCUIT, GEMINI, CENTRAL],
        "the pieces of a flit are gathered into a queue, and a circuit has none", LEAVE_OUT),
    Row(&[WIDE_LINK], &[GEMINI, BETA], "its switches have two inputs and two outputs", LEAVE_OUT),
    Row(&[NARROW_LINK], &[ADAPTIVE_POOL],
        "an adaptive channel holds one packet, and the link would end in a second queue for it",
        "use `queuing: input`"),
    Row(&[ROUTES], &[CENTRAL, CONCENTRATOR], "no switch reads a packet's destination", LEAVE_OUT),
    Row(&[ROUTES], &[PICKS_PATHS],
        "its virtual channels have meanings of their own, and none is free for a pinned route",
        "leave out `routes` or `routing`"),

    Row(&[PROGRAMMABLE], &[CIRCUIT, GEMINI, DROP],
        "every turn is built, and without queues the turns of a mesh or a ring would close combinational loops", "use `routing: table`"),
    Row(&[PROGRAMMABLE], &[DEFLECT],
        "the bound on delivery holds only for the routes that it was proved with", "use `routing: table`"),
    Row(&[PROGRAMMABLE], &[ONE_SWITCH],
        "there is no link to route round", LEAVE_OUT),
    Row(&[BROADCAST, MULTICAST], &[PROGRAMMABLE],
        "the trees of copies are fixed in logic, and would still cross a failed link", "use `routing: table`"),
    Row(&[ROUTES], &[PROGRAMMABLE],
        "a table has one entry for a destination, so it cannot tell a pinned pair from the others", "leave out `routes` or `routing`"),
    Row(&[WEIGHTED], &[PROGRAMMABLE],
        "an input's weight is that of the sources routed through it, which other tables would change", "use `round_robin`"),

    Row(&[UNIFORM], &[NOT_DIRECT, BUS],
        "it makes the nodes of a direct network alike, and this has no such nodes", LEAVE_OUT),
    Row(&[UNIFORM], &[CIRCUIT, CENTRAL, DROP],
        "a path through these switches is combinational, and the turns of other nodes could close a loop", LEAVE_OUT),
    Row(&[UNIFORM], &[DEFLECT],
        "each router's order of deflections is worked out for the links that it has", LEAVE_OUT),
    Row(&[UNIFORM], &[BROADCAST, MULTICAST],
        "each switch has its own part of the trees of copies, in logic", LEAVE_OUT),
    Row(&[PLAIN_FLOPS], &[CENTRAL, DROP, DEFLECT],
        "these switches have none of the queues and arbiters that it changes", LEAVE_OUT),
    Row(&[PLAIN_FLOPS], &[ASYNCHRONOUS_RESET],
        "an asynchronous reset needs the flip-flop's own pin", LEAVE_OUT),

    Row(&[SWITCH_CLOCK], &[CIRCUIT, CENTRAL, DROP, DEFLECT],
        "a flit crosses to another clock in a queue, and there are none", "run all switches on `clk`"),
    Row(&[SWITCH_CLOCK], &[ESCAPE_CHANNELS],
        "an adaptive channel holds one packet, and a CDC FIFO would be a second queue for it",
        "run all switches on `clk`, or leave `routing` out"),
    Row(&[SWITCH_CLOCK], &[PROGRAMMABLE],
        "the tables are loaded, and the packets counted, in `clk`", "run all switches on `clk`, or use `routing: table`"),

    Row(&[GUARANTEED], &[CIRCUIT, GEMINI, CENTRAL],
        "a circuit takes all of a link's cycles, so none is left for a time slot", LEAVE_OUT),
    Row(&[GUARANTEED], &[DROP, DEFLECT],
        "other flits must wait during a time slot, and there is no queue to wait in", LEAVE_OUT),
    Row(&[GUARANTEED], &[CLASSES], "a flow names no class, so it has no one port to reserve from", LEAVE_OUT),
    Row(&[GUARANTEED], &[PROGRAMMABLE],
        "time slots are fixed in logic, and would still cross a failed link", "leave out `guaranteed`, or use `routing: table`"),

    Row(&[PICKS_PATHS], &[ORDERED],
        "one packet could overtake another on a different path",
        "add `ordering: none` if the endpoints can take packets out of order, or leave `routing` out"),
    Row(&[DEFLECT], &[ORDERED],
        "a deflected flit is overtaken by those behind it",
        "add `ordering: none` if the endpoints can take packets out of order"),
    Row(&[NO_RETRY], &[NO_DROP], "only `drop` sends a packet again", "add `flow_control: drop`"),
    Row(&[HOLDS_PACKETS], &[NO_LENGTH_LIMIT],
        "a queue keeps a whole packet, so it must know the longest",
        "add `router.max_packet_length`, in beats"),
    Row(&[BROADCAST, MULTICAST], &[NO_LENGTH_LIMIT],
        "switches store a packet to copy it, so they must know the longest",
        "add `router.max_packet_length`, in beats"),
    Row(&[CENTRAL], &[PACKETS],
        "only circuits can be set centrally: packets find their own way", "add `switching: circuit`"),
    Row(&[WEIGHTS], &[UNWEIGHTED],
        "only the weighted arbiter reads them", "add `arbiter: weighted`"),
];

/// Its name, the keys that may have asked for it, and whether a design has it. The netlist is given
/// once it has been built.
#[derive(Clone, Copy)]
struct Feature(&'static str, &'static [&'static str], fn(&Settings, Option<&Netlist>) -> bool);

macro_rules! features {
    ($($name:ident: $words:literal at $keys:expr, $has:expr;)*) => {
        $(const $name: Feature = Feature($words, &$keys, $has);)*
    };
}

features! {
    BUS_ENDPOINTS: "managers and subordinates" at ["endpoints"], |it, _| it.has_buses();
    NO_STREAMS: "`endpoints` without a stream" at ["endpoints"],
        |it, _| it.has_buses() && !has_streams(it);
    RESIZED_AND_CLOCKED_STREAM: "a stream with another `data_width` and a `clock`" at ["endpoints"],
        |it, _| resized_streams(it).any(|stream| stream.clock.is_some());

    BUS: "a `bus`" at ["topology.kind"],
        |_, netlist| netlist.is_some_and(|it| it.rules.iter().any(|rule| rule.buses.is_some()));
    GEMINI: "`kind: gemini`" at ["topology.kind"], |it, _| is(&it.given.topology, "gemini");
    CONCENTRATOR: "`kind: concentrator`" at ["topology.kind"],
        |it, _| is(&it.given.topology, "concentrator");
    BETA: "`kind: beta`" at ["topology.kind"], |it, _| is(&it.given.topology, "beta");
    HIERARCHY: "`kind: hierarchy`" at ["topology.kind"], |it, _| is(&it.given.topology, "hierarchy");
    GEMINI_LEVEL: "a level that is a `gemini`" at ["topology"],
        |it, _| has_level(&it.given.topology, "gemini");
    CONCENTRATOR_LEVEL: "a level that is a `concentrator`" at ["topology"],
        |it, _| has_level(&it.given.topology, "concentrator");

    ROUTING: "a `routing` other than the default" at ["routing"],
        |it, _| routing(it).is_some_and(|(kind, asked)| asked != kind.routings[0]);
    PICKS_PATHS: "a `routing` that picks paths" at ["routing"], |it, _| picks_paths(it);
    CHOICE: "a choice of paths or channels" at ["routing", "ordering"],
        |it, netlist| picks_paths(it) || netlist.is_some_and(Netlist::has_choice);
    PROGRAMMABLE: "`routing: programmable`" at ["routing"],
        |it, _| routing(it).is_some_and(|(_, asked)| asked == topology::PROGRAMMABLE);
    ONE_SWITCH: "a network of one switch" at ["topology"],
        |_, netlist| netlist.is_some_and(|it| it.switches.len() == 1);
    WEIGHTED: "`arbiter: weighted`" at ["router.arbiter"], |it, _| it.options.arbiter == Arbiter::Weighted;
    UNIFORM: "`uniform: true`" at ["router.uniform"], |it, _| it.given.router.uniform;
    PLAIN_FLOPS: "`plain_flip_flops: true`" at ["router.plain_flip_flops"], |it, _| it.given.router.plain_flip_flops;
    ASYNCHRONOUS_RESET: "`synchronous: false`" at ["reset.synchronous"], |it, _| !it.reset.synchronous;
    NOT_DIRECT: "a multistage network, or one switch" at ["topology"],
        |_, netlist| netlist.is_some_and(|it| !it.is_direct());
    ORDERED: "`ordering: per_pair`" at ["ordering"], |it, _| it.keep_order;
    UNORDERED: "`ordering: none`" at ["ordering"], |it, _| !it.keep_order;
    NO_LOOPBACK: "`loopback: false`" at ["loopback"], |it, _| !it.loopback;
    FLOWS: "`flows`" at ["flows"], |it, _| !it.given.flows.is_empty();
    // With faults, `flows` says which pairs may be lost.
    FLOWS_WITHOUT_FAULTS: "`flows` without `faults`" at ["flows"],
        |it, _| !it.given.flows.is_empty() && it.given.faults == design::Faults::default();
    SWITCH_CLOCK: "a switch's `clock`" at ["topology.switches", "topology"], |it, _| !it.switch_clocks.is_empty();
    ESCAPE_CHANNELS: "a `routing` with escape channels" at ["routing"],
        |_, netlist| netlist.is_some_and(|it| it.channels.escape > 0);
    GUARANTEED: "a flow with `guaranteed`" at ["flows"], |it, _| it.given.flows.iter().any(|flow| flow.guaranteed);
    BROADCAST: "`broadcast`" at ["broadcast"], |it, _| it.options.broadcast;
    MULTICAST: "`multicast`" at ["multicast"], |it, _| it.options.groups > 0;
    CLASSES: "`classes`" at ["classes"], |it, _| !it.options.classes.is_empty();
    SIDEBAND: "`sideband`" at ["sideband"], |it, _| it.given.sideband != design::Sideband::default();

    PACKETS: "a `switching` other than `circuit`" at ["router.switching"],
        |it, _| it.given.router.switching != design::Switching::Circuit;
    HOLDS_PACKETS: "a `switching` that holds whole packets" at ["router.switching"],
        |it, _| it.options.switching.holds_packets();
    CIRCUIT: "`switching: circuit`" at ["router.switching"],
        |it, _| it.options.switching == Switching::Circuit;
    CENTRAL: "`control: central`" at ["router.control"],
        |it, _| it.options.switching == Switching::Central;
    DEPTH: "`buffer_depth`" at ["router.buffer_depth"],
        |it, _| it.buffer_depth != Router::default().buffer_depth;
    SHALLOW: "`shallow_sources`" at ["router.shallow_sources"],
        |it, _| !it.given.router.shallow_sources.is_empty();
    CHANNELS: "`virtual_channels` above 1" at ["router.virtual_channels"],
        |it, _| it.virtual_channels > Some(1);
    LENGTH_LIMIT: "`max_packet_length`" at ["router.max_packet_length"],
        |it, _| it.options.max_packet_length.is_some();
    NO_LENGTH_LIMIT: "packets of any length" at ["router.max_packet_length"],
        |it, _| it.given.router.max_packet_length.is_none();
    CREDITS: "`flow_control: credit`" at ["router.flow_control"], |it, _| it.options.uses_credits;
    DROP: "`flow_control: drop`" at ["router.flow_control"], |it, _| it.options.on_conflict.drops();
    NO_DROP: "a `flow_control` other than `drop`" at ["router.flow_control"],
        |it, _| !it.options.on_conflict.drops();
    NO_RETRY: "`retry: false`" at ["router.retry"], |it, _| !it.given.router.retry;
    DEFLECT: "`flow_control: deflect`" at ["router.flow_control"],
        |it, _| it.options.on_conflict == OnConflict::Deflect;
    LONG_PACKETS: "`max_packet_length` above 1" at ["router.max_packet_length"],
        |it, _| it.options.max_packet_length > Some(1);
    RESIZED_STREAM: "a stream with another `data_width`" at ["endpoints"],
        |it, _| resized_streams(it).next().is_some();
    ADAPTED_STREAM: "a stream with its own width, clock, sideband or `pipeline`" at ["endpoints"], |it, _| {
        let has_own = |it: &design::Endpoint| it.clock.is_some() || it.keep.is_some() || it.user_width.is_some() || it.pipeline > Some(0);
        resized_streams(it).next().is_some() || streams(it).any(has_own)
    };
    MANAGER_PRIORITY: "a manager's `priority`" at ["endpoints"], |it, _| {
        let mut managers = it.given.endpoints.iter().filter(|it| it.protocol != Protocol::Stream);
        managers.any(|manager| manager.priority.unwrap_or_default() != Default::default())
    };
    QUEUING: "a `queuing` other than `input`" at ["router.queuing"],
        |it, _| it.options.queuing != Queuing::Input;
    QUEUE_PER_OUTPUT: "`queuing: output` or `virtual_output`" at ["router.queuing"],
        |it, _| it.options.queuing.is_per_output();
    OUTPUT_QUEUES: "`queuing: output`" at ["router.queuing"],
        |it, _| it.options.queuing == Queuing::Output;
    VIRTUAL_QUEUES_IN_SERIES: "`queuing: virtual_output` on several switches" at ["router.queuing"],
        |it, netlist| {
            it.options.queuing == Queuing::VirtualOutput && netlist.is_some_and(|it| it.switches.len() > 1)
        };
    STREAM_PRIORITY: "a stream's `priority`" at ["endpoints"],
        |it, _| streams(it).any(|stream| stream.priority.unwrap_or_default() != Default::default());
    STREAM_LIMIT: "a stream's `max_bandwidth`" at ["endpoints"],
        |it, _| streams(it).any(|stream| stream.max_bandwidth.is_some());
    SHARED_POOL: "`queuing: shared`" at ["router.queuing"],
        |it, _| it.options.queuing == Queuing::Shared;
    ARBITER: "an `arbiter` other than `round_robin`" at ["router.arbiter"],
        |it, _| it.options.arbiter != Arbiter::RoundRobin;
    UNWEIGHTED: "an `arbiter` other than `weighted`" at ["router.arbiter"],
        |it, _| it.options.arbiter != Arbiter::Weighted;
    WEIGHTS: "`weights`" at ["router.weights"], |it, _| it.given.router.weights.is_some();
    OUTPUT_STAGES: "`register_outputs`" at ["router.register_outputs"], |it, _| it.register_outputs;
    ROUTES: "`routes`" at ["routes"], |it, _| !it.given.routes.is_empty();
    ADAPTIVE_POOL: "`queuing: shared` with escape channels" at ["router.queuing"], |it, netlist| {
        it.options.queuing == Queuing::Shared && netlist.is_some_and(|it| it.channels.escape > 0)
    };
    NARROW_LINK: "a link narrower than a flit" at ["link.data_width", "topology.link", "topology.links"],
        |it, _| widths::given(it).iter().any(|width| *width.value < it.given.data_width);
    WIDE_LINK: "a link wider than a flit" at ["link.data_width", "topology.link", "topology.links"],
        |it, _| widths::given(it).iter().any(|width| *width.value > it.given.data_width);
    LINK_STAGES: "a link's `pipeline`" at ["link.pipeline", "topology.link", "topology.links"], |it, netlist| {
        it.link_pipeline > 0
            || netlist.is_some_and(|it| it.links.iter().any(|link| link.pipeline > Some(0)))
    };
}

fn is(topology: &Topology, kind: &str) -> bool {
    Kind::find(&topology.kind).is_some_and(|found| found.name == kind)
}

fn has_level(topology: &Topology, kind: &str) -> bool {
    let mut levels = topology.top.iter().chain(&topology.cluster);
    levels.any(|level| is(level, kind) || has_level(level, kind))
}

fn streams(design: &Settings) -> impl Iterator<Item = &design::Endpoint> {
    design.given.endpoints.iter().filter(|it| it.protocol == Protocol::Stream)
}

fn has_streams(design: &Settings) -> bool {
    streams(design).next().is_some()
}

fn resized_streams(design: &Settings) -> impl Iterator<Item = &design::Endpoint> {
    let streams = design.given.endpoints.iter().filter(|it| it.protocol == Protocol::Stream);
    streams.filter(|it| it.data_width.is_some_and(|width| width != design.data_width))
}

/// The routing that the design asks for, if its kind has it.
fn routing(design: &Settings) -> Option<(&'static Kind, &'static str)> {
    let (kind, asked) = (Kind::find(&design.given.topology.kind)?, design.given.routing.as_ref()?);
    Some((kind, kind.all_routings().into_iter().find(|known| fold(known) == fold(asked))?))
}

/// A concentrator's one routing picks an output, to which there is one path.
fn picks_paths(design: &Settings) -> bool {
    routing(design).is_some_and(|(kind, it)| it != kind.routings[0] && picks_path(it).is_some())
}

/// Refuses each pair of the design's features that is in the table, and each key once.
pub fn check(design: &Settings, netlist: Option<&Netlist>) -> Result<(), Problem> {
    let (mut problems, mut named) = (Problems::default(), Vec::new());
    let is_there = |Feature(.., has): &&Feature| has(design, netlist);
    for &Row(these, those, why, cure) in TABLE {
        for (this, that) in iproduct!(these.iter().filter(is_there), those.iter().filter(is_there))
        {
            if !named.contains(&this.1[0]) {
                named.extend([this.1[0], that.1[0]]);
                let cause = format!("{} does not combine with {}: {why}", this.0, that.0);
                problems.push(design.problem_at(this.1, cause).help(cure));
            }
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.into_one()) }
}

/// Why this kind of network could not be set centrally, and the cure.
pub fn bars_central_control(design: &Settings, netlist: &Netlist) -> Option<[&'static str; 2]> {
    let is_its_kind = |kind: &Feature| kind.1 == ["topology.kind"] && kind.2(design, Some(netlist));
    let mut rows = TABLE.iter().filter(|row| row.0[0].0 == CENTRAL.0);
    rows.find(|row| row.1.iter().any(is_its_kind)).map(|row| [row.2, row.3])
}

#[test]
fn the_manual_has_this_table() {
    use itertools::Itertools;
    let names = |features: &[Feature]| features.iter().map(|feature| feature.0).join("; ");
    let line = |Row(these, those, why, cure): &Row| {
        format!("| {} | {} | {why} | {cure} |\n", names(these), names(those))
    };
    let table = TABLE.iter().map(line).join("");
    let page = include_str!("../../docs/reference/combinations.md");
    let rows = page.split_once("|---|---|---|---|\n").map(|(_, rows)| rows);
    assert!(
        rows == Some(&table),
        "docs/reference/combinations.md must end in these rows:\n{table}"
    );
}
