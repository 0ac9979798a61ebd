//! What every stage uses: errors, text, CSV files, progress and scratch folders.

pub mod csv_file;
pub mod error;
pub mod hash;
pub mod interrupt;
pub mod progress;
pub mod text;
