//! All that touches wgpu. It is compiled once for each major, which it knows as `super::wgpu`.

mod adapter;
mod blocks;
mod buffers;
mod engine;
mod gpu;
mod sorter;

use super::wgpu;
pub use adapter::accelerate;
pub use buffers::Buffers;
pub use engine::BoundSort;
pub use gpu::Gpu;
pub use sorter::{Plan, Sorter};
