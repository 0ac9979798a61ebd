//! Every two option values that may be combined pass the conformance suite together.

use std::collections::BTreeSet;

use flitwright::Network;
use itertools::Itertools;

use crate::conformance::assert_conforms;

/// Each option's values, as overrides with `;` between them. The first is the plainest.
const OPTIONS: &[&[&str]] = &[
    &[
        "topology={kind: mesh, size: [3, 2]}",
        "topology={kind: omega, size: 3}",
        "topology={kind: ring, size: 5}",
        "topology={kind: bus, size: 3, buses: 2}",
    ],
    &[
        "router.switching=wormhole",
        "router.switching=cut_through",
        "router.switching=store_and_forward",
    ],
    &[
        "router.queuing=input",
        "router.queuing=virtual_output",
        "router.queuing=output",
        "router.queuing=shared",
    ],
    &["router.arbiter=round_robin", "router.arbiter=fixed_priority", "router.arbiter=weighted"],
    &[
        "router.buffer_depth=5; router.max_packet_length=4",
        "router.buffer_depth=2; router.max_packet_length=2",
        "router.buffer_depth=1; router.max_packet_length=1",
        "router.buffer_depth=3",
    ],
    &[
        "ordering=per_pair",
        "router.virtual_channels=3",
        "ordering=none; router.virtual_channels=3",
        "ordering=none; routing=adaptive",
        "ordering=none; routing=valiant",
        "ordering=none; routing=west_first",
        "ordering=none; routing=odd_even",
        "routing=programmable",
    ],
    &["router.uniform=false", "router.uniform=true"],
    &["router.plain_flip_flops=false", "router.plain_flip_flops=true"],
    &["router.flow_control=ready_valid", "router.flow_control=credit"],
    &["link.pipeline=0", "link.pipeline=2", "router.register_outputs=true"],
    &["broadcast=false", "broadcast=true"],
    &["data_width=9", "data_width=16; sideband={keep: true, user_width: 3}"],
    &["reset.active=high", "reset={active: low, synchronous: false}"],
];

/// A value's index for each option.
type Choice = Vec<usize>;
/// Two options, each with a value's index.
type Pair = [(usize, usize); 2];

fn overrides(choice: &Choice) -> Vec<String> {
    let values = OPTIONS.iter().zip(choice).map(|(values, &value)| values[value]);
    values.flat_map(|value| value.split("; ")).map(String::from).collect()
}

fn is_accepted(choice: &Choice) -> bool {
    Network::from_text("noc.yaml", "", &overrides(choice)).is_ok()
}

fn pairs(choice: &Choice) -> impl Iterator<Item = Pair> {
    choice.iter().copied().enumerate().array_combinations()
}

fn with(choice: &Choice, (option, value): (usize, usize)) -> Choice {
    let mut changed = choice.clone();
    changed[option] = value;
    changed
}

/// An accepted design that has both values: the plainest, or that with one more value changed.
fn witness([a, b]: Pair) -> Option<Choice> {
    let plainest = with(&with(&vec![0; OPTIONS.len()], a), b);
    let others = values().filter(|&(option, _)| option != a.0 && option != b.0);
    [plainest.clone()]
        .into_iter()
        .chain(others.map(|other| with(&plainest, other)))
        .find(is_accepted)
}

fn values() -> impl Iterator<Item = (usize, usize)> + Clone {
    OPTIONS
        .iter()
        .enumerate()
        .flat_map(|(option, values)| (0..values.len()).map(move |value| (option, value)))
}

/// Few designs that hold, between them, every pair that Flitwright accepts.
fn covering_set() -> Vec<Choice> {
    let mut left: BTreeSet<Pair> =
        values().array_combinations().filter(|[a, b]: &Pair| a.0 != b.0).collect();
    let mut designs = Vec::new();
    while let Some(pair) = left.pop_first() {
        let Some(mut choice) = witness(pair) else { continue };
        let gain = |choice: &Choice| pairs(choice).filter(|pair| left.contains(pair)).count();
        for value in
            values().chain(values()).filter(|value| value.0 != pair[0].0 && value.0 != pair[1].0)
        {
            let changed = with(&choice, value);
            if gain(&changed) > gain(&choice) && is_accepted(&changed) {
                choice = changed;
            }
        }
        for pair in pairs(&choice) {
            left.remove(&pair);
        }
        designs.push(choice);
    }
    designs
}

/// The overrides as a design file.
fn design(choice: &Choice) -> String {
    let settings = overrides(choice);
    let settings = settings.iter().map(|setting| setting.split_once('=').unwrap());
    let sections = settings.into_group_map_by(|(path, _)| path.split('.').next().unwrap());
    let section = |(name, settings): (&str, Vec<(&str, &str)>)| {
        let entry = |&(path, value): &(&str, &str)| match path.split_once('.') {
            Some((_, key)) => format!("\n  {key}: {value}"),
            None => format!(" {value}"),
        };
        format!("{name}:{}\n", settings.iter().map(entry).join(""))
    };
    sections.into_iter().sorted().map(section).collect()
}

#[test]
fn each_value_conforms() {
    let mut covered = BTreeSet::new();
    for choice in covering_set() {
        let before = covered.len();
        covered.extend(choice.iter().copied().enumerate());
        if covered.len() > before {
            assert_conforms(&design(&choice));
        }
    }
    assert_eq!(covered.len(), values().count(), "some value is never accepted");
}

#[test]
#[ignore = "takes minutes"]
fn each_pair_of_values_conforms() {
    let designs = covering_set();
    let covered: BTreeSet<_> =
        designs.iter().flat_map(|choice| choice.iter().copied().enumerate()).collect();
    assert_eq!(covered.len(), values().count(), "some value is never accepted");
    for choice in &designs {
        assert_conforms(&design(choice));
    }
}
