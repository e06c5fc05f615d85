//! All that touches wgpu. It is compiled once for each major, which it knows as `super::wgpu`.

mod adapter;
mod blocks;
mod bound;
mod buffers;
mod context;
mod engine;
mod gpu;
#[cfg(not(target_family = "wasm"))]
mod one_liners;
mod pieces;
mod pipelines;
mod sorter;
mod status;
mod threads;
mod transfer;
mod waiting;

use super::wgpu;
pub use adapter::accelerate;
pub use bound::BoundSort;
pub use buffers::Buffers;
pub use gpu::Gpu;
pub use sorter::{Plan, Sorter};
