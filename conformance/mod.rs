//! Holds wgsort to Rust's stable sort. It uses the public API alone, and is shared by the tests
//! and the harness.

pub mod case;
pub mod data;
mod image;
pub mod layout;
pub mod reference;
pub mod run;
pub mod suite;
mod turns;
