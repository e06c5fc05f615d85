//! Holds wgsort to Rust's stable sort. It uses the public API alone, and is shared by the tests,
//! the harness and the demo.

#![allow(dead_code, unused_imports, reason = "each of those takes only some of it")]

pub mod case;
pub mod data;
mod image;
pub mod layout;
pub mod reference;
pub mod run;
pub mod suite;
mod turns;
