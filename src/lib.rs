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
//! The steps around a sort run in the same two ways: [`Scan`], [`Reduce`] and [`Compact`].
//! [`Sort::key_table`] and [`Sort::runs`] say where each key's items start, and [`DispatchArgs`] turns a count into
//! a dispatch.
//!
//! # What every sort promises
//!
//! - **One answer.** A sort is stable, descending too, and gives the same bits on every device.
//!   Keys keep all their bits, NaN payloads and the sign of zero included.
//! - **Your buffers as they are.** Any length, in whole words of 4 bytes, at any offset that is a multiple
//!   of 4. The result lands in place, or in the outputs you name. Nothing else changes.
//! - **Any device.** No optional feature is needed, and WebGPU's default limits are enough. No
//!   workgroup waits without bound for another, and no subgroup width is assumed.
//! - **Recording only records.** Sorts may share a pass, an encoder or a submit. On Metal, wgpu allows
//!   only about 2,000 passes before a submit.
//! - **Misuse is an [`Error`]** that names the cause and the remedy, before the GPU sees anything.
//!   wgpu itself reports another device's encoder or queue, and a buffer that is mapped or destroyed
//!   by the time of the submit.
//! - **Nothing is cut short in silence.** What only the GPU can find wrong shows in the [status](BoundSort::status).
//!
//! The steps around a sort promise the same, but for [the rounding of float sums](Scan#sums).
//!
//! # Features
//!
//! | Feature | |
//! |---|---|
//! | `wgpu31`, the default | The module `wgpu31`, whose items are also at the crate's root |
//! | `wgpu30` | The module `wgpu30`: the same items, for wgpu 30's devices and buffers |
//! | `backends` | Turns on wgpu's default backends. Otherwise wgsort has those that your own dependency on wgpu chose |
//! | `wasm-wgsl` | On wasm, adds naga, which [`Sort::key_function`], [`Sort::comparison`] and `Sorter::workgroup_wgsl` need. Elsewhere they always work |
//! | `half` | Makes that crate's `f16` and `bf16` [key types](KeyType) |
//! | `cli` | The `wgsort` command |
//!
//! With neither major, the crate has the descriptions alone.
//!
//! wgpu's types do not mix across majors, so each major has its module, and a later one will add
//! another. The crate's root stays with 31. Import from a major's module by name: two globs would
//! clash once another crate turned on `wgpu31`.

// With no major of wgpu the crate plans, but nothing runs the plans.
#![cfg_attr(not(any(feature = "wgpu30", feature = "wgpu31")), allow(dead_code, unused_imports))]

// The layers, from the bottom up. Each imports only from those before it, and `backend` or `executor` comes last.
mod api;

mod device;

mod array;

mod kernels;

mod policy;

mod graph;

mod job;

mod algorithms;

mod strategy;

mod schedule;

#[cfg(feature = "__executor")]
#[doc(hidden)]
#[path = "executor/mod.rs"]
pub mod __executor;

#[cfg(feature = "wgpu31")]
#[doc(inline)]
pub use self::wgpu31::*;
pub use api::by::{By, Place};
pub use api::compact::Compact;
pub use api::dispatch_args::DispatchArgs;
pub use api::error::{Error, ErrorKind};
pub use api::fault::{Cause, Fault};
pub use api::gather::{Gather, Scatter};
pub use api::key::{FloatOrder, Key, KeyType, Sortable};
pub use api::merge::Merge;
pub use api::operation::Operation;
pub use api::search::Search;
pub use api::slices::Slices;
pub use api::sort::{Algorithm, Sort};
pub use api::sums::{Reduce, Scan};

/// Whether `Sorter::__with_tuning` takes this name and value. Not part of the API.
#[doc(hidden)]
pub fn __check_tuning(name: &str, value: u32) -> Result<(), Error> {
    policy::setter(name, value).map(drop)
}

/// Compiles `backend/` against one major of wgpu.
macro_rules! major {
    ($name:ident, $feature:literal, $version:literal) => {
        #[doc = concat!("All that touches a device, for wgpu ", $version, ".")]
        #[cfg(feature = $feature)]
        #[path = "."]
        #[allow(clippy::duplicate_mod, reason = "once for each major")]
        pub mod $name {
            mod backend;
            #[doc = concat!("wgpu ", $version, ".")]
            pub use ::$name as wgpu;
            pub use backend::{BoundSort, Buffers, Gpu, Plan, Sorter, accelerate};
        }
    };
}

major!(wgpu30, "wgpu30", "30");
major!(wgpu31, "wgpu31", "31");

#[cfg(test)]
#[path = "../tests/plans/mod.rs"]
mod plans;

#[cfg(feature = "__conformance")]
#[doc(hidden)]
#[path = "../tests/conformance/mod.rs"]
pub mod __conformance;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../docs/migrating.md")]
struct Migrating;
