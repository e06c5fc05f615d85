//! How large each kernel's workgroups are on one device, and where one algorithm overtakes another.
//!
//! `numbers.rs` has what was measured. The rules here fit it to the device's limits.

pub(crate) mod allowed;
mod around;
mod classes;
mod filter;
pub(crate) mod fitting;
mod nth;
mod numbers;
mod radix;
mod sample;
mod select;
mod shape;
mod tiles;
mod tunable;

pub(crate) use filter::Sampling;
pub(crate) use fitting::{Policy, setter};
pub(crate) use radix::Item;
pub(crate) use sample::{Cut, Cuts, Ranges};
pub(crate) use shape::Shape;
pub(crate) use tiles::WIDE_TILE;
