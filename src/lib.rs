//! Fast, stable and exact sorting on any GPU that [wgpu] runs on.
//!
//! There is one description of a sort, [`Sort`], and two ways to run it:
//!
//! - [`Gpu`] sorts slices in one line, for a program with no device of its own.
//! - [`Sorter`] sorts the buffers of your own device: [plan](Sorter::plan) once,
//!   [bind](Plan::bind) once, and [record](BoundSort::record) every frame.
//!
//! ```
//! let mut numbers = [3, -1, 2];
//! wgsort::Gpu::new()?.sort(&mut numbers)?;
//! assert_eq!(numbers, [-1, 2, 3]);
//! # Ok::<(), wgsort::Error>(())
//! ```
//!
//! # What every sort promises
//!
//! - **One answer.** A sort is stable, descending too, and gives the same bits on every device.
//!   Keys keep all their bits, NaN payloads and the sign of zero included.
//! - **Your buffers as they are.** Any length, no padding, any offset that is a multiple of 4 bytes.
//!   The result lands in place, or in the outputs you name. Nothing else changes.
//! - **Any device.** No optional feature is needed, and WebGPU's default limits are enough. No
//!   workgroup waits for another, and no subgroup width is assumed.
//! - **Recording only records.** Any number of sorts may share an encoder or a submit.
//! - **Misuse is an [`Error`]** that names the cause and the remedy, before the GPU sees anything.

mod blocks;
mod buffers;
mod by;
mod capabilities;
mod custom;
mod engine;
mod error;
mod gpu;
mod key;
mod operands;
mod plan;
mod shader;
mod slices;
mod sort;
mod sorter;
mod tuning;

pub use buffers::Buffers;
pub use by::By;
pub use capabilities::accelerate;
pub use engine::BoundSort;
pub use error::{Error, ErrorKind};
pub use gpu::Gpu;
pub use key::{FloatOrder, Key, KeyType};
pub use slices::Slices;
pub use sort::{Algorithm, Sort};
pub use sorter::{Plan, Sorter};
/// The wgpu that this crate was built against.
pub use wgpu;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
