//! Compares with burn's own sorts, on the adapter at hand.

mod calls;
mod common;
mod gradients;
mod loops;
mod refusals;
mod results;
mod threads;
