//! The routing language. It knows no topology and no Verilog.
//!
//! A topology states its routing once, as a [`Decision`] over [`Expr`]s. The proof evaluates it,
//! and the emitter prints the same expressions as wires.

mod decision;
mod expr;
mod simplify;

pub use decision::{Decision, Hop};
pub use expr::{Expr, Lookup, Op, RandomBits, Situation};
pub use simplify::{Bounds, width_of};
