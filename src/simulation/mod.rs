//! Traffic, the self-checking testbench, and the model that runs in step with it.

pub mod model;
pub mod testbench;
pub mod traffic;
