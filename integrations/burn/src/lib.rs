#![doc = include_str!("../README.md")]

mod devices;
mod engine;
mod extension;
mod job;
mod movers;
mod operation;
mod workspace;

#[cfg(not(target_family = "wasm"))]
pub use devices::init;
pub use devices::{init_async, init_on, release_memory};
pub use extension::GpuSort;
