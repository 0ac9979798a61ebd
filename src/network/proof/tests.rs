//! The proof must fail for each way in which a routing with choices can be wrong.

use super::*;
use crate::network::netlist::{Address, Builder, Channels, End, Rule};
use crate::network::route::{Decision, Expr, RandomBits};

const NODES: usize = 5;
const UP: usize = 0;
const DOWN: usize = 1;
const LOCAL: usize = 2;
const UNWIRED: usize = 3;
const DEST: Expr = Expr::Dest(0);
const HERE: Expr = Expr::Place(0);

/// Proves a two-way ring with two channels, on which packets that are not home yet go `onward`.
fn prove(escape: u32, onward: Decision) -> Result<Verified, Undelivered> {
    let mut builder = Builder::new(NODES, NODES, Address::whole(NODES));
    builder.channels(Channels { least: 2, escape });
    let decision = Decision::when(DEST.equals(HERE), Decision::take(LOCAL), onward);
    let rule = builder.rule(Rule { places: vec!["x".into()], ..Rule::numbered(4, 4, decision) });
    let at = |node: usize, port| End::Port { switch: node % NODES, port };
    for node in 0..NODES {
        builder.switch(format!("n{node}"), rule, &[node]);
        builder.link(End::Endpoint(node), at(node, LOCAL));
        builder.link(at(node, LOCAL), End::Endpoint(node));
        builder.link(at(node, UP), at(node + 1, DOWN));
        builder.link(at(node + 1, DOWN), at(node, UP));
    }
    let flows = Flows::new((0..NODES).map(|_| std::iter::once(0..NODES).collect()));
    verify(builder.finish(), flows, None)
}

#[track_caller]
fn fates(escape: u32, onward: Decision) -> Vec<Fate> {
    let Err(lost) = prove(escape, onward) else { panic!("the proof held") };
    lost.examples.iter().map(|pair| pair.fate).dedup().collect()
}

/// On channel 0, and never over the link that closes the ring.
fn along_the_row() -> Decision {
    Decision::take(DEST.above(HERE).select(UP, DOWN))
}

/// Round the ring on channel 1, or else `escape` from then on.
fn round_or(escape: Decision) -> Decision {
    let has_escaped = Expr::InChannel.equals(0) & Expr::InPort.differs(LOCAL);
    Decision::when(
        has_escaped,
        escape.clone(),
        Decision::Any(vec![Decision::take_on(UP, 1), escape]),
    )
}

fn toss(detour: Decision, otherwise: Decision) -> Decision {
    Decision::by_chance(vec![(RandomBits::NONE.next(2), 1.into(), detour)], otherwise)
}

#[test]
fn a_cycle_of_adaptive_lanes_is_safe_only_with_escape_channels() {
    assert!(prove(1, round_or(along_the_row())).unwrap().cycle.is_none());
    let cycle = prove(0, round_or(along_the_row())).unwrap().cycle.unwrap();
    assert_eq!(cycle.iter().map(|wait| wait.holds.channel).collect_vec(), [1; NODES]);
}

#[test]
fn a_cycle_of_escape_lanes_is_found() {
    let cycle = prove(1, round_or(Decision::take(UP))).unwrap().cycle.unwrap();
    assert_eq!(cycle.iter().map(|wait| wait.holds.channel).collect_vec(), [0; NODES]);
}

#[test]
fn a_packet_that_could_wander_for_ever_is_found() {
    let wander = Decision::Any(vec![along_the_row(), Decision::take(UP), Decision::take(DOWN)]);
    assert_eq!(fates(0, wander), [Fate::Loops]);
    assert_eq!(fates(0, toss(Decision::take(DOWN), along_the_row())), [Fate::Loops]);
}

#[test]
fn a_dead_end_behind_one_choice_is_found() {
    let either = Decision::Any(vec![along_the_row(), Decision::take_on(UP, 1)]);
    let stranded = Decision::when(Expr::InChannel, Decision::take(UNWIRED), either);
    assert_eq!(fates(0, stranded), [Fate::NoRoute]);
    // A packet can pass over a port that has no link, unless chance sends it there.
    assert!(prove(0, Decision::Any(vec![Decision::take(UNWIRED), along_the_row()])).is_ok());
    assert_eq!(fates(0, toss(Decision::take(UNWIRED), along_the_row())), [Fate::NoRoute]);
}

#[test]
fn a_choice_that_leaves_at_the_wrong_endpoint_is_found() {
    let early =
        Decision::any_of([(1.into(), along_the_row()), (HERE.equals(2), Decision::take(LOCAL))]);
    assert_eq!(fates(0, early), [Fate::ExitsAt(2)]);
}

#[test]
fn a_missing_escape_is_found() {
    let at_one_node = HERE.equals(2) & Expr::InChannel;
    let rule = Decision::when(at_one_node, Decision::take_on(UP, 1), round_or(along_the_row()));
    assert_eq!(fates(1, rule), [Fate::NoEscape]);
    let by_chance = toss(Decision::take_on(UP, 1), along_the_row());
    let rule = Decision::when(Expr::InPort.equals(LOCAL), by_chance, along_the_row());
    assert_eq!(fates(1, rule), [Fate::NoEscape]);
}

#[test]
fn a_way_back_from_the_escape_channels_is_found() {
    let either = Decision::Any(vec![along_the_row().map_channels(&|_| 1.into()), along_the_row()]);
    assert_eq!(fates(1, either), [Fate::LeavesEscape]);
}
