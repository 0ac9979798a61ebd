//! A network-on-chip generator: a few lines of YAML in, deadlock-free Verilog-2005 out.
//!
#![doc = include_str!("../docs/library.md")]
#![allow(clippy::needless_doctest_main, reason = "the examples are whole files")]
#![warn(missing_docs)]

mod analysis;
#[doc(hidden)]
pub mod cli;
pub mod design;
mod draw;
mod error;
mod fabric;
mod formal;
mod fpga;
mod hardware;
mod interrupt;
mod library;
mod model;
mod netlist;
mod network;
mod output;
mod plan;
mod progress;
mod proof;
mod report;
mod route;
mod sheet;
mod study;
mod system;
mod testbench;
mod text;
mod tools;
mod topology;
mod traffic;

pub use design::Design;
pub use error::Error;
pub use library::generate;
pub use network::Network;
