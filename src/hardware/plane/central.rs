//! The inside of a network under central control: muxes, with a handshake only where a stream
//! enters or leaves them.

use std::collections::HashMap;
use std::rc::Rc;

use itertools::Itertools;

use super::links::stems;
use super::ports::Packed;
use crate::design::checked::Settings;
use crate::hardware::blocks::{ENTRY, EXIT, REGISTER, REGISTERS};
use crate::hardware::builder::Builder;
use crate::hardware::fabric::{Fabric, Muxes};
use crate::hardware::graph::{Interface, Signal, Wire};
use crate::hardware::library::Library;
use crate::network::netlist::{End, LinkId};

/// The width of the forward control bits, {valid, stays}, and of the backward, {wanted, held}.
const CONTROL: usize = 2;

/// What a beat holds, from the high end: `last` stands for `tlast`.
fn beat_parts(design: &Settings) -> impl Iterator<Item = Wire> + use<> {
    let (keep, user) = (design.options.keep_width, design.options.user_width);
    let parts = [("last", 1), ("keep", keep), ("user", user), ("data", design.data_width)];
    parts.into_iter().filter(|part| part.1 > 0).map(|(name, width)| Wire::new(name, width))
}

/// A switch's instance in the network's module, if it is built.
pub fn instance_name(fabric: &Fabric, switch: usize) -> Option<String> {
    let name = &fabric.network.netlist().switches[switch].name;
    (!fabric.switches[switch].outputs.is_empty()).then(|| format!("switch_{name}"))
}

struct Wiring<'a, 'b> {
    module: &'b mut Builder<'a>,
    ports: &'b mut Packed,
    fabric: &'b Fabric<'b>,
    settings: Signal,
    parts: Vec<Wire>,
    /// The bits of a beat.
    width: usize,
}

pub fn wire(module: &mut Builder, ports: &mut Packed, fabric: &Fabric) {
    let settings = Signal::net("settings", fabric.width);
    let [load, given] = ["cfg_load", "cfg_settings"].map(|port| ports.get(port, 0));
    module.comment("");
    let connections = [("load_i", load), ("d_i", given), ("q_o", settings.clone())];
    module.instantiate(&REGISTER, "settings_register", &[("WIDTH", fabric.width)], connections);
    module.comment(
        "A stream is valid, ready and a beat. Between muxes it is a flit, {valid, stays, beat}, and \
         what comes back, {wanted, held}.",
    );
    let parts = beat_parts(&fabric.network.design).collect_vec();
    let (netlist, width) = (fabric.network.netlist(), parts.iter().map(|part| part.width).sum());
    let mut wiring = Wiring { module, ports, fabric, settings, parts, width };
    let stems = netlist.link_ids().zip(stems(netlist, |id| fabric.is_built(id)));
    let ends = stems.map(|(id, stem)| stem.map(|stem| wiring.link(id, &stem)).unwrap_or_default());
    let ends = ends.collect_vec();

    let mut known = HashMap::new();
    for (switch, muxes) in fabric.switches.iter().enumerate() {
        let Some(name) = instance_name(fabric, switch) else { continue };
        let noun = if muxes.is_straight { "straight" } else { "switch" };
        let size = format!(
            "{}_{noun}_{}x{}",
            fabric.network.name(),
            muxes.inputs.len(),
            muxes.outputs.len()
        );
        let interface = known.entry(size).or_insert_with_key(|name| {
            switch_module(wiring.module.library, name, muxes, width + CONTROL)
        });
        let select =
            wiring.settings.slice(muxes.first_bit, muxes.select_bits * muxes.outputs.len());
        let inputs = muxes.inputs.iter().flat_map(|link| wiring.flit(&ends[link.index()][1]));
        let outputs = muxes.outputs.iter().flat_map(|link| wiring.flit(&ends[link.index()][0]));
        let nets = [select].into_iter().filter(|it| it.width() > 0).chain(inputs).chain(outputs);
        let connections =
            interface.ports.iter().map(|port| &*port.wire.name).zip(nets).collect_vec();
        wiring.module.comment("");
        wiring.module.add(wiring.module.instance(interface.clone(), name), connections);
    }
}

impl Wiring<'_, '_> {
    fn stream(&self, name: &str) -> [Signal; 3] {
        let signals = [("valid", 1), ("ready", 1), ("beat", self.width)];
        signals.map(|(signal, width)| Signal::net(format!("{name}_{signal}"), width))
    }

    fn flit(&self, name: &str) -> [Signal; 2] {
        let signals = [("flit", self.width + CONTROL), ("back", CONTROL)];
        signals.map(|(signal, width)| Signal::net(format!("{name}_{signal}"), width))
    }

    /// Returns the names of a link's nets where it leaves a switch, and where it enters one.
    fn link(&mut self, id: LinkId, stem: &str) -> [String; 2] {
        let (link, stages) =
            (self.fabric.network.netlist().link(id), self.fabric.network.link(id).stages);
        let near = format!("link_{stem}");
        if let End::Endpoint(index) = link.from {
            let port = |signal: &str| self.ports.get(&format!("s_axis_t{signal}"), index);
            let beat = Signal::concat(self.parts.iter().map(|part| port(&part.name)));
            let (valid, [_, ready, _]) = (port("valid"), self.stream(stem));
            self.ports.set("s_axis_tready", index, ready.clone());
            self.entry(stem, [valid, ready, beat], &near);
        }
        let Some(enable) = self.fabric.enables[id.index()] else { return [near.clone(), near] };
        let far = match link.to {
            End::Endpoint(sink) => format!("sink{sink}"),
            End::Port { .. } => format!("staged_{stem}"),
        };
        let (enable, width) = (("enable_i", self.settings.bit(enable)), ("WIDTH", self.width));
        let stream = if stages > 0 { &near } else { &far };
        let [from, to] = [stream, &far].map(|name| self.stream(name));
        let ports = ["flit_i", "back_o", "valid_o", "ready_i", "beat_o"];
        let ports = ports.into_iter().zip(self.flit(&near).into_iter().chain(from.clone()));
        self.module.comment("");
        self.module.instantiate(
            &EXIT,
            format!("{stream}_exit"),
            &[width],
            ports.chain([enable.clone()]),
        );
        if stages > 0 {
            let ports = ["valid_i", "ready_o", "beat_i", "valid_o", "ready_i", "beat_o"];
            let ports = ports.into_iter().zip(from.into_iter().chain(to.clone())).chain([enable]);
            self.module.instantiate(
                &REGISTERS,
                format!("{stream}_registers"),
                &[("STAGES", stages), width],
                ports,
            );
        }
        match link.to {
            End::Endpoint(index) => self.sink(index, to),
            End::Port { .. } => self.entry(&far, to, &far),
        }
        [near, far]
    }

    fn entry(&mut self, name: &str, stream: [Signal; 3], link: &str) {
        let ports = ["valid_i", "ready_o", "beat_i", "flit_o", "back_i"];
        let ports = ports.into_iter().zip(stream.into_iter().chain(self.flit(link)));
        self.module.comment("");
        self.module.instantiate(&ENTRY, format!("{name}_entry"), &[("WIDTH", self.width)], ports);
    }

    fn sink(&mut self, index: usize, [valid, ready, beat]: [Signal; 3]) {
        self.module.assign(ready, self.ports.get("m_axis_tready", index));
        self.ports.set("m_axis_tvalid", index, valid);
        let mut lowest = self.width;
        for Wire { name, width } in &self.parts {
            lowest -= width;
            self.ports.set(&format!("m_axis_t{name}"), index, beat.slice(lowest, *width));
        }
    }
}

fn switch_module(library: &Library, name: &str, muxes: &Muxes, width: usize) -> Rc<Interface> {
    let (mut module, bits) = (Builder::new(library), muxes.select_bits);
    let select = module.input("select", muxes.outputs.len() * bits);
    let selects =
        (0..muxes.outputs.len()).map(|output| select.slice(output * bits, bits)).collect_vec();
    let mut ports = |side: &str, count: usize, is_input: bool| -> (Vec<_>, Vec<_>) {
        let (along, against) = if is_input { ("i", "o") } else { ("o", "i") };
        let port = |it| {
            let flit = module.port(format!("{side}{it}_flit_{along}"), width, is_input);
            (flit, module.port(format!("{side}{it}_back_{against}"), CONTROL, !is_input))
        };
        (0..count).map(port).unzip()
    };
    let (flits_in, backs_out) = ports("in", muxes.inputs.len(), true);
    let (flits_out, backs_in) = ports("out", muxes.outputs.len(), false);
    module.comment("");
    for (output, (flit, select)) in flits_out.iter().zip(&selects).enumerate() {
        let choices = if muxes.is_straight { &flits_in[output..=output] } else { &flits_in };
        module.assign(flit, tree(select, choices, width));
    }
    module.comment("An input is wanted, or held, if an output that takes it is.");
    for (input, back) in backs_out.iter().enumerate() {
        let from = |(select, back): (&Signal, &Signal)| match bits {
            0 => back.clone(),
            _ => select.is("==", input).select(back.clone(), Signal::zeros(CONTROL)),
        };
        let all = selects.iter().zip(&backs_in).map(from).reduce(|a, b| a | b).unwrap_or_default();
        module.assign(back, if muxes.is_straight { backs_in[input].clone() } else { all });
    }
    let about = match bits {
        _ if muxes.is_straight => {
            "A switch that is always straight. The others can make up for that in every permutation."
        }
        0 => "A switch with one input, which every output takes.",
        _ => {
            "A mux for each output, whose select is the number of an input. Output 0 has the lowest bits."
        }
    };
    library.add(module.finish(name.into(), about.into()))
}

/// The choice that `select` numbers. A number beyond them gives zeros, which are never valid.
fn tree(select: &Signal, choices: &[Signal], width: usize) -> Signal {
    match (choices, select.width().checked_sub(1)) {
        ([], _) => Signal::zeros(width),
        ([first, ..], None) => first.clone(),
        (_, Some(bit)) => {
            let (low, high) = choices.split_at(choices.len().min(1 << bit));
            let [high, low] = [high, low].map(|half| tree(&select.slice(0, bit), half, width));
            select.top().select(high, low)
        }
    }
}
