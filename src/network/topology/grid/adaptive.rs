//! Minimal routings of a grid that leave the order of the dimensions to the load.

use super::{Axis, DimensionOrder};
use crate::network::netlist::Channels;
use crate::network::route::{Decision, Expr};

/// The ports of a mesh of two dimensions.
const EAST: usize = 0;
const WEST: usize = 1;
const NORTH: usize = 2;
const SOUTH: usize = 3;

const DEST_X: Expr = Expr::Dest(0);
const X: Expr = Expr::Place(0);
const DEST_Y: Expr = Expr::Dest(1);
const Y: Expr = Expr::Place(1);

/// Glass and Ni's turn model: no packet turns to the west.
pub fn west_first(arrived: Decision) -> Decision {
    let onward = turning(DEST_X.above(X), 0.into(), 1.into(), arrived);
    Decision::when(DEST_X.below(X), Decision::take(WEST), onward)
}

/// Chiu's turn model: a packet that goes east turns only in an odd column, and one that will go
/// west goes north or south only in an even one.
pub fn odd_even(arrived: Decision) -> Decision {
    let is_odd = |column: Expr| (column % 2).equals(1);
    // The step into an even column must not be the last to the east while a turn is still due.
    let could_not_turn = DEST_Y.differs(Y) & is_odd(DEST_X).negated() & DEST_X.equals(X + 1);
    let goes_east = Expr::InPort.equals(WEST);
    let may_turn = DEST_X.below(X).select(is_odd(X).negated(), is_odd(X) | goes_east.negated());
    let may_turn = (DEST_X.equals(X) | may_turn).named("may_turn");
    turning(DEST_X.above(X) & could_not_turn.negated(), DEST_X.below(X), may_turn, arrived)
}

fn turning(east: Expr, west: Expr, may_turn: Expr, arrived: Decision) -> Decision {
    Decision::any_of([
        (east, Decision::take(EAST)),
        (west, Decision::take(WEST)),
        (DEST_Y.above(Y) & &may_turn, Decision::take(NORTH)),
        (DEST_Y.below(Y) & &may_turn, Decision::take(SOUTH)),
        (DEST_X.equals(X) & DEST_Y.equals(Y), arrived),
    ])
}

/// As many escape channels as dimension order needs, and one more.
pub fn channels(axes: &[Axis]) -> Channels {
    let escape = 1 + u32::from(axes.iter().any(Axis::has_dateline));
    Channels { least: escape + 1, escape }
}

/// Duato's scheme: any step closer on the adaptive channel, or else dimension order on the escape
/// channels, which a packet then keeps to.
pub fn with_escape(axes: &[Axis], plain: &DimensionOrder) -> Decision {
    let first_adaptive = channels(axes).escape as usize;
    let has_escaped = Expr::InChannel.below(first_adaptive) & Expr::InPort.below(plain.local);
    let steps = plain.steps.iter();
    let adaptive =
        steps.map(|(test, step)| (test.clone(), step.map_channels(&|_| first_adaptive.into())));
    let escape = plain.resumed(&has_escaped, &Expr::InChannel, 0);
    let either = Decision::Any(vec![Decision::any_of(adaptive), escape.clone()]);
    Decision::when(has_escaped, escape, either)
}
