//! The `wgsort` binary, as a script would use it.

mod adapter;
mod folder;
#[cfg(target_os = "linux")]
#[path = "../mock/mod.rs"]
mod mock;
mod nth;
mod refusals;
mod sides;
mod sort;
mod timing;
